"""Painting pages into a PDF, with the fonts that they need and no others."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from fpdf import FPDF

from tracer_core.report.fonts import Fonts
from tracer_core.report.pages import Page
from tracer_core.report.shapes import Drawing, Outline, Photo, Pill, Shape, Text, texts_in

_MAIN = "font0"
_CELL_BASELINE = 0.3  # FPDF sets a cell's baseline this share of the font's size below its middle


def pdf_of(pages: Sequence[Page], fonts: Fonts, title: str = "") -> bytes:
    with TemporaryDirectory() as folder:
        painter = _Painter(fonts, texts_in(page.drawing for page in pages), Path(folder))
        pdf = painter.pdf
        pdf.set_title(fonts.printable(title))
        pdf.set_creator("Tracer")
        pdf.set_lang("en")
        for page in pages:
            pdf.add_page(format=(page.drawing.width, page.drawing.height))
            for heading in page.headings:
                pdf.start_section(fonts.printable(heading.text), heading.level - 1, strict=False)
            painter.paint(page.drawing.shapes, 0, 0)
        return bytes(pdf.output())


class _Painter:
    def __init__(self, fonts: Fonts, texts: Iterable[Text], folder: Path) -> None:
        pdf = self.pdf = FPDF()
        pdf.set_auto_page_break(False)
        pdf.alias_nb_pages("")  # or "{nb}" in a note would turn into a number
        pdf.c_margin = 0
        used = fonts.by_typeface(character for text in texts for character in text.text)
        for number, (typeface, characters) in enumerate(used.items()):
            for style in ("", "B"):
                file = folder / f"font{number}{style}.otf"  # FPDF takes fonts as files only
                file.write_bytes(typeface.subset(characters, bold=bool(style)))
                pdf.add_font(f"font{number}", style, file)
        pdf.set_fallback_fonts([f"font{number}" for number in range(1, len(used))])
        self._fonts = fonts
        self._families = {
            character: f"font{number}"
            for number, characters in reversed(list(enumerate(used.values())))
            for character in characters
        }

    def paint(self, shapes: Iterable[Shape], left: float, top: float) -> None:
        for shape in shapes:
            x, y = left + shape.x, top + shape.y
            match shape:
                case Text():
                    self._text(shape, x, y)
                case Outline():
                    self._outline(shape, x, y)
                case Pill():
                    self._pill(shape, x, y)
                case Photo():
                    self.pdf.image(BytesIO(shape.jpeg), x, y, shape.width, shape.height)
                case Drawing():
                    with (
                        self.pdf.local_context(),
                        self.pdf.rect_clip(x, y, shape.width, shape.height),
                    ):
                        self.paint(shape.shapes, x, y)

    def _text(self, text: Text, x: float, y: float) -> None:
        pdf, style = self.pdf, "B" if text.bold else ""
        pdf.set_text_color(text.colour)
        if not any(map(self._fonts.needs_shaping, text.text)):  # many times quicker
            for family, characters in groupby(text.text, self._families.__getitem__):
                run = "".join(characters)
                pdf.set_font(family, style, text.size_pt)
                pdf.text(x, y, run)
                x += self._fonts.width_mm(run, text.size_pt, text.bold) if run != text.text else 0
            return
        pdf.set_font(_MAIN, style, text.size_pt)
        pdf.set_text_shaping(True, direction="ltr", features={"kern": False})
        pdf.set_xy(x, y - _CELL_BASELINE * pdf.font_size - 0.5)
        pdf.cell(h=1, text=text.text)
        pdf.set_text_shaping(False)

    def _outline(self, outline: Outline, x: float, y: float) -> None:
        style = self._colours(outline.stroke, outline.fill, outline.width)
        self.pdf.set_dash_pattern(*outline.dash or (0, 0))
        points = [(x + right, y + down) for right, down in outline.points]
        self.pdf.polyline(points, polygon=points[0] == points[-1], style=style)

    def _pill(self, pill: Pill, x: float, y: float) -> None:
        style = self._colours(pill.stroke, pill.fill, 0.25)
        self.pdf.set_dash_pattern()
        corner = x - pill.width / 2, y - pill.height / 2
        self.pdf.rect(*corner, pill.width, pill.height, style, True, pill.height * 0.499)

    def _colours(self, stroke: str | None, fill: str | None, width: float) -> str:
        if stroke:
            self.pdf.set_draw_color(stroke)
            self.pdf.set_line_width(width)
        if fill:
            self.pdf.set_fill_color(fill)
        return ("D" if stroke else "") + ("F" if fill else "")
