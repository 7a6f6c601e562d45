"""A document as one web page that needs nothing outside itself."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from tracer_core.report.document import Document
from tracer_core.report.fonts import Fonts
from tracer_core.report.shapes import MM_PER_PT


def web_page_of(document: Document, fonts: Fonts) -> bytes:
    def printable(value: object) -> object:
        is_text = isinstance(value, str) and not isinstance(value, Markup)
        return fonts.printable(str(value)) if is_text else value

    pages = Environment(autoescape=True, undefined=StrictUndefined, finalize=printable)
    pages.trim_blocks = pages.lstrip_blocks = True
    pages.filters["base64"] = lambda data: Markup(b64encode(data).decode())
    pages.filters["kind"] = lambda value: type(value).__name__
    source = files("tracer_resources") / "report" / "report.html"
    used = fonts.by_typeface(fonts.printable("".join(set(_texts(document)))) + "[U+]")
    subsets = [
        (typeface.subset(characters, bold=False), typeface.subset(characters, bold=True))
        for typeface, characters in used.items()
    ]
    template = pages.from_string(source.read_text(encoding="utf-8"))
    return template.render(document=document, fonts=subsets, mm_per_pt=MM_PER_PT).encode()


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for each in value:
            yield from _texts(each)
    elif is_dataclass(value):
        for field in fields(value):
            yield from _texts(getattr(value, field.name))
