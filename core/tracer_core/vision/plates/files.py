"""Where the two PP-OCR networks lie in RapidOCR's wheel."""

from importlib.metadata import distribution
from pathlib import Path


def reader_files() -> tuple[Path, Path]:
    """The one that finds lines of lettering, and the one that reads a line."""
    folder = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))
    return folder / "PP-OCRv6_det_small.onnx", folder / "PP-OCRv6_rec_small.onnx"
