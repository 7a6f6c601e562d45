"""The list of hashes at the root of a bundle."""

from dataclasses import dataclass
from typing import Literal

import msgspec

MANIFEST_NAME = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    """`files` gives the SHA-256 of every other member by its path, with "/" between folders.

    `log_head` is the head of the case's log when the bundle was made.
    """

    log_head: str
    files: dict[str, str]
    format: Literal["tracer-bundle"] = "tracer-bundle"
    version: Literal[1] = 1

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self))

    @classmethod
    def decode(cls, data: bytes) -> "Manifest":
        """Raises ValueError for anything else."""
        return msgspec.json.decode(data, type=cls)
