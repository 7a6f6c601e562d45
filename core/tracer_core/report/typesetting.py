"""Breaking text into lines, and stacking what is set into slabs that a page can hold."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tracer_core.report.direction import carried_over, in_own_direction
from tracer_core.report.fonts import Fonts
from tracer_core.report.shapes import INK, MM_PER_PT, Shape, Text, moved

_LEADING = 1.42
_BASELINE = 0.73  # of a line's height
_CLOSING = "\u3001\u3002\u300d\u300f\uff09\uff0c"  # Chinese and Japanese stops and brackets
_WORDS = re.compile(r"[^ ]+ *| +")


@dataclass(frozen=True)
class Style:
    size_pt: float
    colour: str = INK
    bold: bool = False

    @property
    def line_mm(self) -> float:
        return self.size_pt * MM_PER_PT * _LEADING


@dataclass(frozen=True)
class Slab:
    """Shapes that stay together, counted from its top left corner."""

    height: float
    shapes: tuple[Shape, ...] = ()

    def at(self, x: float, y: float) -> "Slab":
        return Slab(self.height + y, moved(self.shapes, x, y))

    def split(self, y: float) -> tuple["Slab", "Slab"]:
        """For one that is higher than a page. Lines whose baselines lie past `y` go over."""
        rest = [shape for shape in self.shapes if shape.y > y]
        top = min((shape.y - _ascent(shape) for shape in rest), default=y)
        first = Slab(y, tuple(shape for shape in self.shapes if shape.y <= y))
        return first, Slab(self.height - top, moved(rest, 0, -top))


def _ascent(shape: Shape) -> float:
    return Style(shape.size_pt).line_mm * _BASELINE if isinstance(shape, Text) else 0.0


def overlaid(*slabs: Slab) -> Slab:
    shapes = tuple(shape for slab in slabs for shape in slab.shapes)
    return Slab(max(slab.height for slab in slabs), shapes)


def stacked(slabs: Iterable[Slab], gap: float = 0.0) -> Slab:
    shapes: list[Shape] = []
    y = 0.0
    for slab in slabs:
        shapes += moved(slab.shapes, 0, y)
        y += slab.height + gap
    return Slab(max(y - gap, 0.0), tuple(shapes))


class Typesetter:
    def __init__(self, fonts: Fonts) -> None:
        self.fonts = fonts

    def width(self, text: str, style: Style) -> float:
        return self.fonts.width_mm(self.fonts.printable(text), style.size_pt, style.bold)

    def paragraph(self, text: str, style: Style, width: float) -> Slab:
        lines = list(carried_over(self._lines(text, style, width)))
        shapes = (
            _text(0, (number + _BASELINE) * style.line_mm, line, style)
            for number, line in enumerate(lines)
        )
        return Slab(len(lines) * style.line_mm, tuple(shapes))

    def shortened(self, text: str, style: Style, width: float) -> str:
        """One line, which ends in an ellipsis if the text does not fit."""
        first, *rest = self._lines(" ".join(text.split()), style, width)
        return f"{first}…" if rest else first

    def line(self, x: float, middle: float, text: str, style: Style, align: float = 0.0) -> Text:
        """`align` is the share of its width that lies left of `x`."""
        text = self.fonts.printable(text)
        baseline = middle + (_BASELINE - 0.48) * style.line_mm
        return _text(x - align * self.width(text, style), baseline, text, style)

    def _lines(self, text: str, style: Style, width: float) -> Iterator[str]:
        def measure(piece: str) -> float:
            return self.fonts.width_mm(piece, style.size_pt, style.bold)

        for paragraph in self.fonts.printable("\n".join(text.splitlines())).split("\n"):
            line, used = "", 0.0
            for word in _WORDS.findall(in_own_direction(paragraph)):
                # Hashes, paths, and scripts that have no spaces break wherever the line ends.
                fits = measure(word.rstrip()) <= width
                for piece in [word] if fits else _clusters(word):
                    if line and used + measure(piece.rstrip()) > width:
                        yield line.rstrip()
                        line, used = "", 0.0
                    line, used = line + piece, used + measure(piece)
            yield line.rstrip()


def _clusters(word: str) -> list[str]:
    """Each character with the marks on it, and any punctuation that must not start a line."""
    clusters: list[str] = []
    for character in word:
        is_mark = clusters and (unicodedata.category(character)[0] == "M" or character in _CLOSING)
        clusters.append(clusters.pop() + character if is_mark else character)
    return clusters


def _text(x: float, y: float, text: str, style: Style) -> Text:
    return Text(x, y, text, style.size_pt, style.colour, style.bold)
