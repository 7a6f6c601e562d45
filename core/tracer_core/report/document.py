"""A report as blocks of content, which the PDF and the web page each set in their own way."""

from dataclasses import dataclass
from enum import Enum

from tracer_core.report.shapes import Drawing

TEXT_WIDTH_MM = 174.0


class Tone(Enum):
    """The colour of words and that of their ground. The words always say the same as the colour."""

    PLAIN = ("#17356b", "#e9eef7")
    CONFIRMED = ("#0b6b49", "#e4f4ec")
    CAUTION = ("#8f4400", "#fff1dc")

    def __init__(self, ink: str, ground: str) -> None:
        self.ink, self.ground = ink, ground


@dataclass(frozen=True)
class Heading:
    """Those of level 1 make the table of contents."""

    text: str
    level: int = 2
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: str
    small: bool = False


@dataclass(frozen=True)
class Notice:
    """Something that the reader must not miss."""

    text: str
    tone: Tone = Tone.CAUTION


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Facts:
    """Pairs of a label and its value."""

    rows: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Tag:
    text: str
    tone: Tone


Cell = str | Tag | Drawing


@dataclass(frozen=True)
class Table:
    """`widths_mm` add up to the width of the text."""

    titles: tuple[str, ...]
    widths_mm: tuple[float, ...]
    rows: tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True)
class Picture:
    """`aspect` is its width over its height. With no `jpeg`, the caption stands alone."""

    jpeg: bytes
    aspect: float
    caption: str = ""


@dataclass(frozen=True)
class Card:
    """One sighting. `frame` is None where the case holds none."""

    title: str
    tag: Tag
    frame: Picture | None
    close_ups: tuple[Picture, ...]
    facts: Facts


@dataclass(frozen=True)
class Gallery:
    pictures: tuple[Picture, ...]


@dataclass(frozen=True)
class Contents:
    title: str = "Contents"


Block = Heading | Paragraph | Notice | Bullets | Facts | Table | Card | Gallery | Drawing | Contents


@dataclass(frozen=True)
class Document:
    """`header` and `footer` stand on every page."""

    title: str
    subtitle: str
    header: str
    footer: str
    blocks: tuple[Block, ...]

    @property
    def chapters(self) -> list[Heading]:
        return [each for each in self.blocks if isinstance(each, Heading) and each.level == 1]
