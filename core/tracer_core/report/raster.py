"""A PDF's pages as pictures, for the preview and for the captions of videos."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pypdfium2

from tracer_core.model.picture import Image

_PDFIUM = threading.Lock()  # it is not safe on two threads, even with two documents


@contextmanager
def opened_pdf(pdf: bytes | Path) -> Iterator[pypdfium2.PdfDocument]:
    """The only way to PDFium. Nothing taken from the document may be used after the block."""
    with _PDFIUM, closing(pypdfium2.PdfDocument(pdf)) as document:
        yield document


def page_count(pdf: bytes) -> int:
    with opened_pdf(pdf) as document:
        return len(document)


def page_picture(pdf: bytes, number: int, width_px: int) -> Image:
    """Pages count from 0."""
    with opened_pdf(pdf) as document:
        page = document[number]
        # PDFium rounds the size up.
        with closing(page.render(scale=(width_px - 0.01) / page.get_width())) as bitmap:
            return np.array(bitmap.to_numpy()[..., :3])
