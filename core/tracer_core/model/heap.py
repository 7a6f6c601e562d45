"""Keeping a process with many threads from holding memory that it has freed."""

import ctypes
import sys

_M_ARENA_MAX = -8  # from glibc's malloc.h


def share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each keeps the frames that it once held."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def return_freed_memory() -> None:
    """glibc keeps the gaps that frames leave between lasting objects, until it is asked."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
