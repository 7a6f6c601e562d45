"""A whole or partial plate as a witness gives it: ? for one character, * for any number."""

import fnmatch
import re
import unicodedata

from tracer_core.model.errors import TracerError
from tracer_core.model.plate_text import (
    ALPHABET,
    LEAST_PART,
    MOST_CHARACTERS,
    folded,
    latin_capitals,
    look_alikes,
    plate_characters,
)

_CONFUSED_SCORE, _DROPPED_SCORE, _PART_SCORE = 0.85, 0.7, 0.55
# Each allowance lets in other plates, so it takes this many known characters to earn one.
_KNOWN_PER_ALLOWANCE = 3
_LEAST_KNOWN_TO_DROP = 6
_MOST_TYPED = 64
_SEPARATORS = ".·•:_"
_HOW = "Type letters and digits, with ? for one unknown character and * for any number of them."


class PlatePattern:
    """`text` is the pattern in capitals, without spaces or dashes."""

    def __init__(self, text: str) -> None:
        self.text = _tidied(text)
        pattern, known = folded(self.text), len(plate_characters(self.text))
        self._forms = {pattern: 1.0}
        self.most_dropped = int(known >= _LEAST_KNOWN_TO_DROP)  # characters that a fit may lack
        if self.most_dropped:
            for at in (at for at, character in enumerate(pattern) if character != "*"):
                self._forms[pattern[:at] + pattern[at + 1 :]] = _DROPPED_SCORE
        self._least = _CONFUSED_SCORE ** (min(known // _KNOWN_PER_ALLOWANCE, 2) + 0.5)
        # fnmatch's expressions never backtrack over a star.
        self._may_match = re.compile("|".join(fnmatch.translate(_lax(f)) for f in self._forms))
        # What a whole plate reads as when its other end is hidden, or missed.
        lengths = range(LEAST_PART, known) if self.text.isalnum() else ()
        self.parts = frozenset(end for n in lengths for end in (pattern[:n], pattern[-n:]))

    def score(self, text: str | None) -> float:
        """1 for a plate that fits, less for one that fits if slightly misread, otherwise 0."""
        if not text:
            return 0.0
        plain = text.isascii() and text.isalnum()
        plate = folded(text.upper() if plain else plate_characters(text))
        as_part = _PART_SCORE if plate in self.parts else 0.0
        if not self._may_match.match(plate):
            return as_part
        best = max(most * _fit(form, plate) for form, most in self._forms.items())
        return best if best >= self._least else as_part


def _tidied(typed: str) -> str:
    too_long = f"That is too long for a plate, which has at most {MOST_CHARACTERS} characters."
    if len(typed) > _MOST_TYPED:
        raise TracerError(too_long)
    kept = [character for character in latin_capitals(typed) if not _separates(character)]
    if odd := next((character for character in kept if character not in ALPHABET + "?*"), None):
        raise TracerError(f"Tracer does not read {odd!r} on plates. {_HOW}")
    text = re.sub(r"\*+", "*", "".join(kept))
    if not plate_characters(text):
        raise TracerError(f"The plate needs at least one letter or digit. {_HOW}")
    if len(text.replace("*", "")) > MOST_CHARACTERS:
        raise TracerError(too_long)
    return text


def _separates(character: str) -> bool:
    dash_or_unseen = unicodedata.category(character) in ("Pd", "Cf")
    return character.isspace() or dash_or_unseen or character in _SEPARATORS


def _lax(form: str) -> str:
    return "".join(each if each in "?*" else f"[{look_alikes(each)}]" for each in form)


def _fit(form: str, plate: str) -> float:
    fits = [1.0] + [0.0] * len(plate)  # of the form so far, to each length of the plate
    for wanted in form:
        if wanted == "*":
            fits = [max(fits[: end + 1]) for end in range(len(fits))]
        else:
            fits = [0.0, *(fits[at] * _likeness(wanted, got) for at, got in enumerate(plate))]
    return fits[-1]


def _likeness(wanted: str, got: str) -> float:
    if wanted in ("?", got):
        return 1.0
    return _CONFUSED_SCORE if got in look_alikes(wanted) else 0.0
