"""From the speller's chances to a plate's characters, and how sure they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Floats, Image
from tracer_core.model.plate_text import ALPHABET, folded, plate_characters
from tracer_core.vision.plates.networks import TextNetworks

_SYMBOLS = ("", *ALPHABET)
_COLUMNS = {symbol: column for column, symbol in enumerate(_SYMBOLS)}
_FOLD = np.eye(len(_SYMBOLS))[[_COLUMNS[folded(symbol)] for symbol in _SYMBOLS]]
# Most registers leave out O and I, or use them less than 0 and 1.
_TWIN_WEIGHTS = np.array([0.25 if symbol in ("O", "I") else 1 for symbol in _SYMBOLS])
_MEANT = {"l": "I"}  # plates have no small letters, and this one is a bare stroke
_INKED = 0.9  # the chance from which a step surely shows some character
_FAINT = 0.02  # a symbol that is never likelier than this makes no rival worth trying
# A seal or a bolt scatters chance over many texts, which says less than one strong rival does.
_SCATTERED_WEIGHT = 0.25
_PER_CHARACTER = 0.4  # the speller takes a seal for a character more often than it loses one


@dataclass(frozen=True, eq=False)
class Spelling:
    """`said` has case and punctuation. `chances` are of a gap, then of each of ALPHABET."""

    said: str
    chances: Floats

    @cached_property
    def shapes(self) -> Floats:
        """The chances with O counted as 0, and I as 1."""
        return self.chances @ _FOLD

    @cached_property
    def text(self) -> str:
        shapes = self.shapes
        steps = _first_steps(shapes.argmax(axis=1))
        fitting = _FOLD[:, shapes[steps].argmax(axis=1)].T
        best = (self.chances[steps] * _TWIN_WEIGHTS * fitting).argmax(axis=1)
        return "".join(_SYMBOLS[each] for each in best)

    def chances_of(self, texts: Sequence[str]) -> Floats:
        """Of each folded text, over every way of laying it along the line: CTC's forward pass."""
        ends = np.array([2 * len(text) for text in texts])
        states = np.zeros((len(texts), ends.max() + 1), np.intp)
        for row, text in zip(states, texts, strict=True):
            row[1 : 2 * len(text) : 2] = [_COLUMNS[each] for each in text]
        may_skip = states[:, 2:] != states[:, :-2]
        reached = np.zeros(states.shape)
        reached[:, 0] = 1
        for step in self.shapes:
            before = reached.copy()
            reached[:, 1:] += before[:, :-1]
            reached[:, 2:] += before[:, :-2] * may_skip
            reached *= step[states]
        rows = np.arange(len(texts))
        chances: Floats = reached[rows, ends] + np.where(ends > 0, reached[rows, ends - 1], 0)
        return chances


class Speller:
    """Dashes, seals and characters of other scripts all count as gaps."""

    def __init__(self, networks: TextNetworks) -> None:
        self._networks = networks
        meant = [plate_characters(_MEANT.get(symbol, symbol)) for symbol in networks.symbols]
        self._columns = [column for column, each in enumerate(meant) if len(each) == 1]
        self._stroke = networks.symbols.index("|")
        self._merge = np.eye(len(_SYMBOLS))[[_COLUMNS[meant[c]] for c in self._columns]]

    def spell(self, strip: Image) -> Spelling:
        every = self._networks.spell(strip)
        best = every.argmax(axis=1)
        said = "".join(self._networks.symbols[each] for each in best[_first_steps(best)])
        chances = every[:, self._columns] @ self._merge
        # At either end a stroke may be the plate's rim. Between characters it is an I.
        inked = np.flatnonzero(chances.sum(axis=1) > _INKED)
        inner = slice(inked[0] + 1, inked[-1]) if len(inked) else slice(0)
        chances[inner, _COLUMNS["I"]] += every[inner, self._stroke]
        chances[:, 0] = np.maximum(1 - chances.sum(axis=1), 0)
        return Spelling(said.strip(), chances)


def joined(rows: Sequence[Spelling]) -> Spelling:
    gap = np.eye(1, len(_SYMBOLS))
    chances = np.vstack([part for row in rows for part in (row.chances, gap)])
    return Spelling(" ".join(row.said for row in rows), chances)


def consensus(spellings: Sequence[Spelling]) -> tuple[str, float]:
    """The text that several cuts of one plate support best, and how far it leads all others."""
    written = {folded(spelling.text): spelling.text for spelling in reversed(spellings)}
    seen = np.max([spelling.shapes.max(axis=0) for spelling in spellings], axis=0)
    symbols = [symbol for symbol in _SYMBOLS if seen[_COLUMNS[symbol]] > _FAINT]
    texts = sorted({near for text in written for near in _within_one_edit(text, symbols)})
    chances = np.mean([spelling.chances_of(texts) for spelling in spellings], axis=0)
    priors = _PER_CHARACTER ** np.array([len(text) for text in texts])
    row = max(map(texts.index, written), key=lambda row: chances[row] * priors[row])
    best, others = chances[row], np.delete(chances, row)
    rival = (others * np.delete(priors, row)).max(initial=0) / priors[row]
    scattered = max(1 - best - others.max(initial=0), 0)
    return written[texts[row]], float(best / (best + rival + _SCATTERED_WEIGHT * scattered))


def _within_one_edit(text: str, symbols: Sequence[str]) -> set[str]:
    places = range(len(text) + 1)
    return {
        text[:at] + each + text[at + cut :]
        for at in places
        for each in ("", *symbols)
        for cut in (0, 1)
    }


def _first_steps(best: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where each symbol starts. A symbol lasts until another, or a gap, follows."""
    return np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
