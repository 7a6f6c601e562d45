"""Finding the pinned model files: in a folder the user names, on disk, or by one download."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.vision.model_files import sha256_of

WEIGHTS_FILE = "model.safetensors"


@dataclass(frozen=True)
class Weights:
    """One file of a Hugging Face repository. `role` names it to the user.

    Raise `recipe` whenever the same picture would get other boxes or features.
    """

    role: str
    repository: str
    revision: str
    sha256: str
    recipe: int = 1

    @property
    def name(self) -> str:
        return self.repository.split("/")[1]

    @property
    def key(self) -> str:
        return f"{self.name}-{self.sha256[:12]}-{self.recipe}"

    @property
    def identity(self) -> str:
        return f"{self.name}@{self.sha256[:12]} recipe {self.recipe}"


DETECTOR = Weights(
    "vehicle detector",
    "facebook/detr-resnet-50",
    "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
    recipe=3,
)
EMBEDDER = Weights(
    "appearance model",
    "timm/mobilenetv3_large_100.ra_in1k",
    "96f46a1c52932f27492dff66c72378eb99b443a7",
    "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85",
    recipe=4,
)


def weights_file(weights: Weights, on_progress: OnProgress = ignore_progress) -> Path:
    """The file, checked against its hash. With TRACER_MODELS set, nothing is ever downloaded."""
    if folder := os.environ.get("TRACER_MODELS"):
        return _in_folder(weights, Path(folder))
    for is_retry in (False, True):
        path = _download(weights, on_progress, is_retry)
        if sha256_of(path) == weights.sha256:
            return path
    raise TracerError(
        f"The {weights.role} ({weights.repository}) arrived damaged. Something on the network may "
        "be changing downloads. Try again, or set TRACER_MODELS to a folder made with "
        "'tracer models copy'."
    )


def copy_weights(folder: Path, on_progress: OnProgress = ignore_progress) -> None:
    """Lay the files out as TRACER_MODELS expects them."""
    for weights in (DETECTOR, EMBEDDER):
        source, target = weights_file(weights, on_progress), folder / weights.name / WEIGHTS_FILE
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        except OSError as error:
            raise TracerError(f"Cannot copy the {weights.role} to {target}: {error}") from error


def _in_folder(weights: Weights, folder: Path) -> Path:
    path = folder / weights.name / WEIGHTS_FILE
    if not path.is_file():
        raise TracerError(
            f"The {weights.role} is not in the models folder: {path} is missing. Run "
            "'tracer models copy FOLDER' on a computer with a network and bring that folder."
        )
    if sha256_of(path) != weights.sha256:
        raise TracerError(
            f"The {weights.role} at {path.resolve()} is damaged or is another model. "
            "Delete that file and fetch it again."
        )
    return path


def _download(weights: Weights, on_progress: OnProgress, is_retry: bool) -> Path:
    """`is_retry` replaces the copy on disk."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the library is imported
    import huggingface_hub as hub
    from tqdm import tqdm

    repository, revision = weights.repository, weights.revision
    on_disk = hub.try_to_load_from_cache(repository, WEIGHTS_FILE, revision=revision)
    if isinstance(on_disk, str) and not is_retry:
        return Path(on_disk)
    stage = f"Downloading the {weights.role} ({'again, as it was damaged' if is_retry else 'once'})"

    class Reporter(tqdm):  # type: ignore[type-arg]  # generic in its stubs only
        def display(self, *_: Any, **__: Any) -> None:
            on_progress(Progress(stage, self.n / self.total if self.total else None))

    on_progress(Progress(stage))
    try:
        # With no network this fails at once, where the download retries for half a minute or more.
        url = hub.hf_hub_url(repository, WEIGHTS_FILE, revision=revision)
        hub.get_hf_file_metadata(url, token=False)
        return Path(
            hub.hf_hub_download(
                repository,
                WEIGHTS_FILE,
                revision=revision,
                token=False,
                tqdm_class=Reporter,
                force_download=is_retry,
            )
        )
    except Cancelled:
        raise
    except Exception as error:  # the hub, its HTTP client and its transfer layer share no base
        raise TracerError(
            f"The {weights.role} ({repository}) could not be downloaded from "
            "huggingface.co. Tracer needs a network for this once. Check the connection and the "
            "free disk space, or set TRACER_MODELS to a folder made with 'tracer models copy'. "
            f"({type(error).__name__})"
        ) from error
