"""Keeping right-to-left text in its own order among English words and numbers."""

import unicodedata
from collections.abc import Iterable, Iterator

_ISOLATE, _END = "\u2068", "\u2069"
_RIGHT_TO_LEFT = ("R", "AL")


def isolated(name: str) -> str:
    """Or a right-to-left name would draw the numbers that follow it into its own order."""
    if any(unicodedata.bidirectional(character) in _RIGHT_TO_LEFT for character in name):
        return f"{_ISOLATE}{name}{_END}"
    return name


def in_own_direction(paragraph: str) -> str:
    """One that starts right to left reads so throughout, with its full stop at the left."""
    ways = map(unicodedata.bidirectional, paragraph)
    first = next((way for way in ways if way in ("L", "FSI", *_RIGHT_TO_LEFT)), None)
    return isolated(paragraph) if first in _RIGHT_TO_LEFT else paragraph


def carried_over(lines: Iterable[str]) -> Iterator[str]:
    """Each line is ordered alone, so what one leaves isolated the next must isolate again."""
    is_open = False
    for line in lines:
        line = _ISOLATE + line if is_open else line
        is_open = line.count(_ISOLATE) > line.count(_END)
        yield line
