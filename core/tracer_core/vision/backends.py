"""For each model that can be chosen: how its network is built, and how it may be run."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tracer_core.model.progress import OnProgress
from tracer_core.vision.choice import Embedder, ModelChoice
from tracer_core.vision.features import CROP_PX
from tracer_core.vision.model_files import ModelFile
from tracer_core.vision.weights import DETECTOR, EMBEDDER, Weights, weights_file

# Gets the files ready, which may mean a download. What it returns then builds the network.
Fetch = Callable[[OnProgress], Callable[[], Any]]


@dataclass(frozen=True)
class Backend:
    """A network from batches of height × width × BGR bytes: a torch module, unless `is_onnx`.

    `key` names its converted form. `size` is its pictures' width and height, or None for any.
    Only of Tracer's own networks is it known that they can be recorded as a CUDA graph.
    """

    role: str
    key: str
    fetch: Fetch
    size: tuple[int, int] | None
    is_onnx: bool = False
    is_recordable: bool = False
    suits_int8: bool = False


def detector_backend(choice: ModelChoice) -> Backend:
    if file := choice.detector:
        key = _key("ultralytics", choice.detector_identity)
        return Backend(DETECTOR.role, key, lambda _: partial(_yolo, file), None)
    fetch = partial(_pinned, DETECTOR, _detr)
    return Backend(DETECTOR.role, DETECTOR.key, fetch, None, is_recordable=True, suits_int8=True)


def embedder_backend(choice: ModelChoice) -> Backend:
    if chosen := choice.embedder:
        key, build = _key("embedder", chosen.identity), partial(_chosen_embedder, chosen)
        return Backend(EMBEDDER.role, key, lambda _: build, chosen.size, chosen.is_onnx)
    fetch = partial(_pinned, EMBEDDER, _mobilenet)
    return Backend(EMBEDDER.role, EMBEDDER.key, fetch, (CROP_PX, CROP_PX), is_recordable=True)


def _key(kind: str, identity: str) -> str:
    return f"{kind}-{hashlib.sha256(identity.encode()).hexdigest()[:24]}"


def _pinned(
    weights: Weights, build: Callable[[Path], Any], on_progress: OnProgress
) -> Callable[[], Any]:
    return partial(build, weights_file(weights, on_progress))


# Each of these imports seconds' worth of libraries, which a converted model does without.


def _detr(file: Path) -> Any:
    from tracer_core.vision.networks import DetectorNetwork

    return DetectorNetwork(file)


def _mobilenet(file: Path) -> Any:
    from tracer_core.vision.embedder import EmbedderNetwork

    return EmbedderNetwork(file)


def _yolo(file: ModelFile) -> Any:
    from tracer_core.vision.yolo import YoloNetwork

    return YoloNetwork(file)


def _chosen_embedder(embedder: Embedder) -> Any:
    if embedder.is_onnx:
        from tracer_core.vision.onnx_network import onnx_network

        return onnx_network(embedder)
    from tracer_core.vision.reid import ReidNetwork

    return ReidNetwork(embedder)
