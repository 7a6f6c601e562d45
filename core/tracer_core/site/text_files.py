"""The content of a file that a user supplies, within the size limit."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from lzma import LZMAError
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from tracer_core.model.errors import TracerError
from tracer_core.site.limits import MAX_TEXT_FILE_MB


def read_bytes(path: Path, most_mb: int | None = None) -> bytes:
    try:
        _refuse_large(path, path.stat().st_size, most_mb)
        return path.read_bytes()
    except OSError as error:
        raise TracerError(f"Cannot read {path}: {error.strerror}. Check its path.") from error


def read_text(path: Path) -> str:
    """UTF-8, or UTF-16 as Excel's "Unicode Text" is."""
    content = read_bytes(path)
    try:
        return TextIOWrapper(BytesIO(content), json.detect_encoding(content)).read()
    except UnicodeDecodeError:
        raise TracerError(
            f"{path} is not UTF-8 text. Save it again as UTF-8; in a spreadsheet, choose CSV UTF-8."
        ) from None


def parse_xml(path: Path, content: bytes) -> Element:
    """Its tags lose their namespaces. Nothing that it refers to is opened."""
    try:
        root: Element = fromstring(content)
    except DefusedXmlException:
        raise TracerError(
            f"{path} declares XML entities, which Tracer never expands or opens. "
            "Export it again without them."
        ) from None
    except (ParseError, ValueError, LookupError) as error:
        raise TracerError(f"{path} is not sound XML: {error}. Export it again.") from error
    return without_namespaces(root)


def without_namespaces(root: Element) -> Element:
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


@contextmanager
def opened_zip(path: Path, kind: str) -> Iterator[ZipFile]:
    """For formats that are a ZIP inside. The limit holds for what it unpacks to."""
    try:
        with ZipFile(BytesIO(read_bytes(path))) as archive:
            _refuse_large(path, sum(member.file_size for member in archive.infolist()))
            yield archive
    except (BadZipFile, ZlibError, LZMAError, EOFError, RuntimeError, OSError, ValueError) as error:
        raise TracerError(
            f"{path} is not {kind}, or is damaged or locked with a password. Save it again."
        ) from error


def _refuse_large(path: Path, size: int, most_mb: int | None = None) -> None:
    most_mb = most_mb or MAX_TEXT_FILE_MB
    if size > most_mb * 10**6:
        raise TracerError(f"{path} is over the limit of {most_mb} MB. Use part of it.")
