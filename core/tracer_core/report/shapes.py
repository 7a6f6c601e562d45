"""What a page, a map or a caption is drawn from. Lengths are millimetres, with y downward."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

Point = tuple[float, float]
MM_PER_PT = 25.4 / 72

INK, MUTED, FAINT, RULE = "#1a2130", "#586377", "#a7b0c0", "#d5dae3"
PAPER, WASH, ACCENT = "#ffffff", "#f3f5f8", "#17356b"


@dataclass(frozen=True)
class Outline:
    """A line through `points`, which count from (x, y). With a `fill` it is a closed area."""

    x: float
    y: float
    points: tuple[Point, ...]
    stroke: str | None = None
    fill: str | None = None
    width: float = 0.2
    dash: tuple[float, float] | None = None  # drawn, then left out


@dataclass(frozen=True)
class Pill:
    """A rectangle around (x, y) with round ends, and a disc where it is as wide as high."""

    x: float
    y: float
    width: float
    height: float
    fill: str
    stroke: str


@dataclass(frozen=True)
class Text:
    """One line, with the left end of its baseline at (x, y)."""

    x: float
    y: float
    text: str
    size_pt: float
    colour: str = INK
    bold: bool = False


@dataclass(frozen=True)
class Photo:
    x: float
    y: float
    width: float
    height: float
    jpeg: bytes


@dataclass(frozen=True)
class Drawing:
    """Its shapes count from its top left corner, and are cut off at its edges."""

    width: float
    height: float
    shapes: tuple["Shape", ...]
    description: str = ""
    x: float = 0.0
    y: float = 0.0


Shape = Outline | Pill | Text | Photo | Drawing


def rectangle(
    x: float, y: float, width: float, height: float, fill: str | None, stroke: str | None = None
) -> Outline:
    corners = ((0.0, 0.0), (width, 0.0), (width, height), (0.0, height), (0.0, 0.0))
    return Outline(x, y, corners, stroke, fill)


def rule(x: float, y: float, length: float, colour: str = RULE, width: float = 0.2) -> Outline:
    return Outline(x, y, ((0.0, 0.0), (length, 0.0)), colour, width=width)


def moved(shapes: Iterable[Shape], right: float, down: float) -> tuple[Shape, ...]:
    return tuple(replace(shape, x=shape.x + right, y=shape.y + down) for shape in shapes)


def texts_in(shapes: Iterable[Shape]) -> Iterator[Text]:
    for shape in shapes:
        if isinstance(shape, Text):
            yield shape
        elif isinstance(shape, Drawing):
            yield from texts_in(shape.shapes)
