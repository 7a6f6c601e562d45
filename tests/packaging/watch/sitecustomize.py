"""Put on PYTHONPATH, this stops every connection and name lookup of every Python, and notes it."""

import os
import socket
import sys
import traceback
from pathlib import Path

_NOTES = Path(os.environ["WATCH_NOTES"])
_LOOKUPS = ("getaddrinfo", "gethostbyname", "gethostbyaddr", "getnameinfo")
_SENDS = ("connect", "sendto", "sendmsg")
_LOCAL = getattr(socket, "AF_UNIX", None)


def _watch(event, arguments):
    module, _, call = event.partition(".")
    if module == "socket" and (
        call in _LOOKUPS or (call in _SENDS and arguments[0].family != _LOCAL)
    ):
        with (_NOTES / f"{os.getpid()}.attempts").open("a", encoding="utf-8") as notes:
            print(event, arguments, *traceback.format_stack(limit=12), sep="\n", file=notes)
        raise OSError("The network is closed for this test.")


(_NOTES / f"{os.getpid()}.started").write_text(" ".join(sys.orig_argv), "utf-8")
sys.addaudithook(_watch)
