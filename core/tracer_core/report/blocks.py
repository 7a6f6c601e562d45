"""How each block of a document looks on paper."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from tracer_core.report.document import (
    TEXT_WIDTH_MM,
    Bullets,
    Card,
    Cell,
    Facts,
    Gallery,
    Heading,
    Notice,
    Paragraph,
    Picture,
    Table,
    Tag,
)
from tracer_core.report.shapes import (
    ACCENT,
    MUTED,
    WASH,
    Drawing,
    Photo,
    Pill,
    rectangle,
    rule,
)
from tracer_core.report.typesetting import Slab, Style, Typesetter, overlaid, stacked

BODY, SMALL, ASIDE = Style(9.5), Style(8), Style(8, MUTED)
_CAPTION, _COLUMN_TITLE = Style(7, MUTED), Style(7.5, MUTED, bold=True)
_HEADINGS = {1: Style(15, ACCENT, bold=True), 2: Style(11, ACCENT, bold=True)}
_WIDTH = TEXT_WIDTH_MM
_FRAME_MM, _GALLERY_MM, _CLOSE_UP_MM = (78.0, 59.0), (32.4, 17.0), 18.0
_GUTTER_MM = 3.0
_GALLERY_COLUMNS = 5


class BlockSetter(Typesetter):
    def heading(self, heading: Heading) -> Slab:
        text = self.paragraph(heading.text, _HEADINGS[heading.level], _WIDTH)
        if heading.level == 1:
            return stacked([text, Slab(0.5, (rule(0, 0, _WIDTH, ACCENT, 0.4),))], 1)
        return text

    def prose(self, paragraph: Paragraph) -> Slab:
        return self.paragraph(paragraph.text, ASIDE if paragraph.small else BODY, _WIDTH)

    def notice(self, notice: Notice) -> Slab:
        text = self.paragraph(notice.text, Style(9, notice.tone.ink), _WIDTH - 8).at(4.5, 2)
        height = text.height + 2
        ground = rectangle(0, 0, _WIDTH, height, notice.tone.ground)
        return Slab(height, (ground, rectangle(0, 0, 1, height, notice.tone.ink), *text.shapes))

    def bullets(self, bullets: Bullets) -> Iterator[Slab]:
        dot = Slab(0, (Pill(1.5, BODY.line_mm * 0.52, 0.9, 0.9, ACCENT, ACCENT),))
        for item in bullets.items:
            text = self.paragraph(item, BODY, _WIDTH - 5).at(5, 0)
            yield stacked([overlaid(dot, text), Slab(1.2)])

    def facts(self, facts: Facts) -> Iterator[Slab]:
        for name, value in facts.rows:
            row = self._fact(name, value, Style(9), 40, _WIDTH).at(0, 0.7)
            yield stacked([row, Slab(0, (rule(0, 0, _WIDTH),))], 0.7)

    def table_titles(self, table: Table) -> Slab:
        titles = self._row(table.titles, table.widths_mm, _COLUMN_TITLE)
        return Slab(titles.height, (rectangle(0, 0, _WIDTH, titles.height, WASH), *titles.shapes))

    def table_rows(self, table: Table) -> Iterator[Slab]:
        return (self._row(row, table.widths_mm, SMALL) for row in table.rows)

    def card(self, card: Card) -> Slab:
        tag = self.tag(card.tag)
        title_width = _WIDTH - self._tag_width(card.tag) - 8
        title = self.paragraph(card.title, Style(10, bold=True), title_width).at(3.5, 1.2)
        height, tone = title.height + 1.2, card.tag.tone
        ground = rectangle(0, 0, _WIDTH, height, tone.ground), rectangle(0, 0, 1, height, tone.ink)
        tag = tag.at(_WIDTH - self._tag_width(card.tag) - 2, 1.7)
        pictures = [self._picture(card.frame, *_FRAME_MM)] if card.frame else []
        if card.close_ups:
            width = (_FRAME_MM[0] + _GUTTER_MM) / max(len(card.close_ups), 2) - _GUTTER_MM
            pictures.append(self._pictures(card.close_ups, width, _CLOSE_UP_MM))
        left = _FRAME_MM[0] + 4
        facts = (self._fact(*row, SMALL, 24, _WIDTH - left) for row in card.facts.rows)
        body = overlaid(stacked(pictures, 1.5), stacked(facts, 0.6).at(left, -0.6))
        return stacked([overlaid(Slab(height, ground), title, tag), body], 2)

    def gallery(self, gallery: Gallery) -> Iterator[Slab]:
        for first in range(0, len(gallery.pictures), _GALLERY_COLUMNS):
            row = gallery.pictures[first : first + _GALLERY_COLUMNS]
            yield stacked([self._pictures(row, *_GALLERY_MM), Slab(2)])

    def tag(self, tag: Tag) -> Slab:
        width, height, tone = self._tag_width(tag), SMALL.line_mm, tag.tone
        pill = Pill(width / 2, height / 2, width, height, tone.ground, tone.ink)
        return Slab(height, (pill, self.line(2, height / 2, tag.text, _tag_style(tag))))

    def _tag_width(self, tag: Tag) -> float:
        return self.width(tag.text, _tag_style(tag)) + 4

    def _fact(self, name: str, value: str, style: Style, indent: float, width: float) -> Slab:
        label = self.paragraph(name, Style(style.size_pt, MUTED), indent - 1)
        return overlaid(label, self.paragraph(value, style, width - indent).at(indent, 0))

    def _row(self, cells: Sequence[Cell], widths: Sequence[float], style: Style) -> Slab:
        lefts = accumulate(widths[:-1], initial=1.5)
        row = overlaid(
            *(
                self._cell(cell, style, width - _GUTTER_MM).at(left, 0.9)
                for cell, width, left in zip(cells, widths, lefts, strict=True)
            )
        )
        return stacked([row, Slab(0, (rule(0, 0, _WIDTH),))], 0.9)

    def _cell(self, cell: Cell, style: Style, width: float) -> Slab:
        if isinstance(cell, Drawing):
            return Slab(cell.height, (cell,))
        return self.tag(cell) if isinstance(cell, Tag) else self.paragraph(cell, style, width)

    def _pictures(self, pictures: Sequence[Picture], width: float, height: float) -> Slab:
        height = max(min(height, width / picture.aspect) for picture in pictures)
        columns = (
            stacked(
                [
                    overlaid(Slab(height), self._picture(picture, width, height)),
                    self.paragraph(picture.caption, _CAPTION, width),
                ],
                0.4,
            )
            for picture in pictures
        )
        return overlaid(*(each.at(n * (width + _GUTTER_MM), 0) for n, each in enumerate(columns)))

    def _picture(self, picture: Picture, width: float, height: float) -> Slab:
        height = min(height, width / picture.aspect)
        photo = Photo(0, 0, height * picture.aspect, height, picture.jpeg)
        return Slab(height, (photo,) if picture.jpeg else ())


def _tag_style(tag: Tag) -> Style:
    return Style(7, tag.tone.ink, bold=True)
