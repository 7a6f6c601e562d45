"""Dealing a document's blocks onto numbered A4 pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tracer_core.report.blocks import BlockSetter
from tracer_core.report.document import (
    TEXT_WIDTH_MM,
    Block,
    Bullets,
    Card,
    Contents,
    Document,
    Facts,
    Gallery,
    Heading,
    Notice,
    Paragraph,
    Table,
)
from tracer_core.report.fonts import Fonts
from tracer_core.report.shapes import ACCENT, MUTED, Drawing, Shape, moved, rule
from tracer_core.report.typesetting import Slab, Style, overlaid, stacked

_PAGE_MM = (210.0, 297.0)
_LEFT_MM, _TOP_MM, _ROOM_MM = (_PAGE_MM[0] - TEXT_WIDTH_MM) / 2, 21.0, 257.0
_BLOCK_GAP_MM, _HEADING_GAP_MM = 3.0, 6.0
_MARGINALIA = Style(7, MUTED)


@dataclass(frozen=True)
class Page:
    """`headings` are those on it, for a reader's list of bookmarks."""

    drawing: Drawing
    headings: tuple[Heading, ...] = ()


@dataclass(frozen=True)
class _Piece:
    """`gap` is dropped at the top of a page, where `again`, a table's titles, goes instead."""

    slab: Slab
    gap: float = 0.0
    stays_with_next: bool = False
    again: Slab | None = None
    block: Block | None = None


@dataclass(frozen=True)
class _Placed:
    y: float
    slab: Slab
    block: Block | None = None


def paginate(document: Document, fonts: Fonts) -> list[Page]:
    setter = BlockSetter(fonts)
    title = setter.paragraph(document.title, Style(24, ACCENT, bold=True), TEXT_WIDTH_MM)
    subtitle = setter.paragraph(document.subtitle, Style(12, MUTED), TEXT_WIDTH_MM)
    pieces = [_Piece(stacked([title, subtitle, Slab(1)]))]
    follows_heading = False
    for block in document.blocks:
        pieces += _pieces(block, follows_heading, document, setter)
        follows_heading = isinstance(block, Heading)
    sheets = _deal(pieces)
    headings = [tuple(p.block for p in sheet if isinstance(p.block, Heading)) for sheet in sheets]
    chapters = [(h, n) for n, on_page in enumerate(headings, 1) for h in on_page if h.level == 1]
    pages = []
    for number, sheet in enumerate(sheets, start=1):
        shapes = list(_margins(document, f"Page {number} of {len(sheets)}", setter))
        for placed in sheet:
            is_contents = isinstance(placed.block, Contents)
            slab = _contents(chapters, setter) if is_contents else placed.slab
            shapes += moved(slab.shapes, _LEFT_MM, _TOP_MM + placed.y)
        pages.append(Page(Drawing(*_PAGE_MM, tuple(shapes)), headings[number - 1]))
    return pages


def _pieces(
    block: Block, follows_heading: bool, document: Document, setter: BlockSetter
) -> Iterator[_Piece]:
    gap = _BLOCK_GAP_MM / 1.5 if follows_heading else _BLOCK_GAP_MM
    match block:
        case Heading():
            yield _Piece(setter.heading(block), _HEADING_GAP_MM, True, block=block)
        case Contents():
            yield _Piece(setter.heading(Heading(block.title)), _HEADING_GAP_MM, True)
            unnumbered = _contents([(each, 0) for each in document.chapters], setter)
            yield _Piece(unnumbered, gap / 1.5, block=block)
        case Table():
            titles = setter.table_titles(block)
            yield _Piece(titles, gap, True)
            yield from (_Piece(row, again=titles) for row in setter.table_rows(block))
        case _:
            slabs = _slabs(block, setter)
            for number, slab in enumerate(slabs, start=1):
                introduces = isinstance(block, Paragraph | Notice)
                stays = introduces or (isinstance(block, Facts) and number < len(slabs))
                yield _Piece(slab, gap if number == 1 else 0.0, stays)


def _slabs(
    block: Paragraph | Notice | Bullets | Facts | Card | Gallery | Drawing, setter: BlockSetter
) -> list[Slab]:
    match block:
        case Paragraph():
            return [setter.prose(block)]
        case Notice():
            return [setter.notice(block)]
        case Bullets():
            return list(setter.bullets(block))
        case Facts():
            return list(setter.facts(block))
        case Card():
            return [setter.card(block)]
        case Gallery():
            return list(setter.gallery(block))
        case Drawing():
            return [Slab(block.height, (block,))]


def _deal(pieces: Sequence[_Piece]) -> list[list[_Placed]]:
    sheets: list[list[_Placed]] = [[]]
    y = 0.0
    for number, piece in enumerate(pieces):
        needed = _needed_mm(pieces, number)
        opens_page = isinstance(piece.block, Heading) and piece.block.new_page
        if opens_page or (needed <= _ROOM_MM and y + piece.gap + needed > _ROOM_MM):
            sheets.append([_Placed(0, piece.again)] if piece.again else [])
            y = piece.again.height if piece.again else 0.0
        else:
            y += piece.gap
        slab = piece.slab
        while y + slab.height > _ROOM_MM:
            first, slab = slab.split(_ROOM_MM - y)
            sheets[-1].append(_Placed(y, first))
            sheets.append([])
            y = 0.0
        sheets[-1].append(_Placed(y, slab, piece.block))
        y += slab.height
    return sheets


def _needed_mm(pieces: Sequence[_Piece], first: int) -> float:
    """The height of a piece with those that it stays with, as far as half a page holds them."""
    needed = pieces[first].slab.height
    for before, piece in pairwise(pieces[first:]):
        if not before.stays_with_next or isinstance(piece.block, Heading) or needed > _ROOM_MM / 2:
            break
        needed += piece.gap + piece.slab.height
    return needed


def _contents(chapters: Sequence[tuple[Heading, int]], setter: BlockSetter) -> Slab:
    style = Style(9)
    return stacked(
        overlaid(
            setter.paragraph(heading.text, style, TEXT_WIDTH_MM - 12).at(12, 0),
            setter.paragraph(f"p. {page}", Style(9, MUTED), 12),
        )
        for heading, page in chapters
    )


def _margins(document: Document, numbering: str, setter: BlockSetter) -> tuple[Shape, ...]:
    right, foot = _LEFT_MM + TEXT_WIDTH_MM, _TOP_MM + _ROOM_MM + 5
    header = setter.shortened(document.header, _MARGINALIA, TEXT_WIDTH_MM - 3)
    return (
        setter.line(_LEFT_MM, 12, header, _MARGINALIA),
        rule(_LEFT_MM, 15, TEXT_WIDTH_MM),
        rule(_LEFT_MM, foot, TEXT_WIDTH_MM),
        setter.line(_LEFT_MM, foot + 3, document.footer, _MARGINALIA),
        setter.line(right, foot + 3, numbering, _MARGINALIA, align=1),
    )
