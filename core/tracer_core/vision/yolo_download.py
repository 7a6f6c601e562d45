"""Fetching one of Ultralytics' published detectors, when the user asks for it by name."""

import os
import re
from collections.abc import Iterator
from http.client import HTTPException
from urllib.request import urlopen

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.vision.model_files import MOST_BYTES, ModelFile, draft_file, keep_draft

RELEASE_URL = "https://github.com/ultralytics/assets/releases/download/v8.4.0"
SUGGESTED = ("yolo26n", "yolo26s", "yolo26m", "yolo11n", "yolo11s", "yolo11m", "rtdetr-l")
_PUBLISHED = re.compile(
    r"yolo(v8|11|12|26)[nsmlx]|yolov8[nsmlx]-oiv7|yolov9[tsmce]|yolov10[nsmblx]|yolov5[nsmlx]6?u"
    r"|yolov3(-spp|-tiny)?u|rtdetr-[lx]"
)
_TIMEOUT_S = 15
_PIECE_BYTES = 2**18


def download_detector(name: str, on_progress: OnProgress) -> ModelFile:
    stem = name.strip().lower().removesuffix(".pt")
    if not _PUBLISHED.fullmatch(stem):
        raise TracerError(
            f"Ultralytics publishes no detector named {name!r}. Try one of: {', '.join(SUGGESTED)}."
        )
    if os.environ.get("TRACER_MODELS"):
        raise TracerError(
            f"TRACER_MODELS is set, so Tracer downloads nothing. Bring {stem}.pt as a file instead."
        )
    with draft_file() as draft:
        with draft.open("wb") as file:
            file.writelines(_pieces(f"{stem}.pt", on_progress))
        return keep_draft(draft, f"{stem}.pt", ".pt")


def _pieces(name: str, on_progress: OnProgress) -> Iterator[bytes]:
    stage, received = f"Downloading {name} from github.com", 0
    on_progress(Progress(stage))
    try:
        with urlopen(f"{RELEASE_URL}/{name}", timeout=_TIMEOUT_S) as response:
            size = response.length
            while received <= MOST_BYTES and (piece := response.read(_PIECE_BYTES)):
                received += len(piece)
                on_progress(Progress(stage, received / size if size else None))
                yield piece
            if response.length or received > MOST_BYTES:
                raise HTTPException("it was cut off")
    except (OSError, HTTPException) as error:
        raise TracerError(
            f"{name} could not be downloaded from github.com ({error}). Check the connection and "
            "try again, or fetch the file on another computer and choose it here."
        ) from error
