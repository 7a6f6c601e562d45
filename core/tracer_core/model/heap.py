"""Keeping a process with many threads from holding memory that it has freed."""

import ctypes
import sys

_M_ARENA_MAX = -8  # from glibc's malloc.h


def share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each keeps the frames that it once held."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
