"""Put on PYTHONPATH, this stops every connection and name lookup of every Python, and notes it.

It also notes each file that is deleted or renamed while in use.
"""

import os
import socket
import sys
import traceback
from pathlib import Path

from files_in_use import files_in_the_way

_NOTES = Path(os.environ["WATCH_NOTES"])
_LOOKUPS = ("getaddrinfo", "gethostbyname", "gethostbyaddr", "getnameinfo")
_SENDS = ("connect", "sendto", "sendmsg")
_LOCAL = getattr(socket, "AF_UNIX", None)


def _watch(event, arguments):
    module, _, call = event.partition(".")
    if module == "socket" and (
        call in _LOOKUPS or (call in _SENDS and arguments[0].family != _LOCAL)
    ):
        _note("attempts", event, arguments)
        raise OSError("The network is closed for this test.")
    if files := files_in_the_way(event, arguments):
        _note("in_use", event, files)


def _note(kind, event, subject):
    with (_NOTES / f"{os.getpid()}.{kind}").open("a", encoding="utf-8") as notes:
        print(event, subject, *traceback.format_stack(limit=12), sep="\n", file=notes)


(_NOTES / f"{os.getpid()}.started").write_text(" ".join(sys.orig_argv), "utf-8")
sys.addaudithook(_watch)
