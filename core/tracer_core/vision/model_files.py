"""Tracer's own copies of the model files that a user chose, each named by its hash."""

import hashlib
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from tracer_core.model.errors import TracerError
from tracer_core.model.folders import data_folder

MOST_BYTES = 2 * 10**9  # ONNX's own limit, and ten times the largest detector
Suffix = Literal[".pt", ".onnx"]


@dataclass(frozen=True)
class ModelFile:
    """`name` is what the user's file was called."""

    name: str
    sha256: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
    suffix: Suffix

    @property
    def path(self) -> Path:
        return models_folder() / f"{self.sha256}{self.suffix}"

    def checked(self) -> Path:
        if not self.path.is_file() or sha256_of(self.path) != self.sha256:
            raise TracerError(
                f"Tracer’s copy of {self.name} is missing or damaged. Choose the file again under "
                "Models (Ctrl+,), or with 'tracer models set'."
            )
        return self.path


def models_folder() -> Path:
    return data_folder() / "models"


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def require_model_file(path: Path) -> None:
    try:
        if not path.is_file():
            raise TracerError(f"There is no file {path}. Choose a model’s file.")
        path.open("rb").close()
    except OSError as error:
        raise TracerError(f"Cannot read {path}: {error.strerror}.") from error
    if path.stat().st_size > MOST_BYTES:
        raise TracerError(f"{path} is too large for a model: the limit is 2 GB.")


def keep_copy(path: Path) -> ModelFile:
    """Of a torch checkpoint. The original may then move or change."""
    require_model_file(path)
    with draft_file() as draft:
        shutil.copyfile(path, draft)
        return keep_draft(draft, path.name, ".pt")


def keep_draft(draft: Path, name: str, suffix: Suffix) -> ModelFile:
    file = ModelFile(name, sha256_of(draft), suffix)
    draft.replace(file.path)
    return file


@contextmanager
def draft_file() -> Iterator[Path]:
    """A path in the models folder to write at. Whatever is still there afterwards is deleted."""
    draft = models_folder() / f"{uuid.uuid4().hex}.part"
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TracerError(
            f"Cannot write in {draft.parent}: {error.strerror or error}. Free some disk space, or "
            "set TRACER_HOME to a folder that you can write to."
        ) from error
