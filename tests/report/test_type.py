"""Shaping, direction and line breaks, judged from the page."""

from tracer_core.report.direction import isolated
from tracer_core.report.fonts import Fonts
from tracer_core.report.pages import Page
from tracer_core.report.pdf import pdf_of
from tracer_core.report.raster import opened_pdf, page_picture
from tracer_core.report.shapes import Drawing
from tracer_core.report.typesetting import Style, Typesetter


def typeset(text, width_mm=100, timezone="UTC"):
    fonts = Fonts(timezone)
    slab = Typesetter(fonts).paragraph(text, Style(20), width_mm)
    return pdf_of([Page(Drawing(120, slab.height, slab.shapes))], fonts)


def ink(pdf):
    """Which columns of the page, at 10 to the millimetre, have any."""
    return (page_picture(pdf, 0, 1200) < 128).any(axis=(0, 2))


def left_to_right(pdf):
    with opened_pdf(pdf) as document:
        text = document[0].get_textpage()
        placed = [
            (text.get_charbox(n)[0], text.get_text_range(n, 1))
            for n in range(len(text.get_text_range()))
        ]
    return "".join(character for _, character in sorted(placed) if character.isalnum())


def test_arabic_letters_join():
    def pieces(text):
        columns = ink(typeset(text))
        return (columns[1:] & ~columns[:-1]).sum() + columns[0]

    assert (pieces("سلم"), pieces("س ل م")) == (1, 3)


def test_a_hebrew_name_runs_right_to_left_and_leaves_the_time_after_it_alone():
    assert left_to_right(typeset(f"at {isolated('אבג')} 0901")) == "atגבא0901"


def test_a_devanagari_conjunct_is_one_sign():
    def width(text):
        return ink(typeset(text)).nonzero()[0].max()

    assert width("क्ष") < 0.7 * width("कष")


def test_chinese_takes_the_forms_of_the_sites_region():
    pictures = (page_picture(typeset("骨", timezone=z), 0, 1200) for z in ("Asia/Hong_Kong", "UTC"))
    assert (next(pictures) != next(pictures)).any()


def test_text_with_no_spaces_wraps_within_its_width():
    for text in ("彌敦道" * 9, "f" * 30 + "0" * 34, "ถนนสุขุมวิท" * 5):
        assert 400 < ink(typeset(text, 50)).nonzero()[0].max() <= 502
