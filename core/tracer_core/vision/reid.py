"""Any torchreid checkpoint as a torch module that takes raw pixels."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from tracer_core.model.errors import TracerError
from tracer_core.vision.choice import Colours, Embedder
from tracer_core.vision.model_files import ModelFile

with warnings.catch_warnings(action="ignore"):  # it misses an optional compiled part
    from torchreid.reid import models

ARCHITECTURES: tuple[str, ...] = tuple(vars(models)["__model_factory"])
# The library saves its rank-1 score beside the weights, as one of numpy's numbers.
_SCALAR: Any = np.float64(0).__reduce__()[0]
_NUMBERS: list[Any] = [
    *((_SCALAR, f"numpy.{core}.multiarray.scalar") for core in ("core", "_core")),
    np.dtype,
    np.dtypes.Float32DType,
    np.dtypes.Float64DType,
]


class ReidNetwork(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, embedder: Embedder) -> None:
        super().__init__()
        weights = _weights(embedder.file)
        self.model = _build(_architecture(embedder, weights))
        self.model.load_state_dict({**self.model.state_dict(), **weights})
        self._is_rgb = embedder.colours is Colours.RGB
        for name, values in zip(("mean", "deviation"), embedder.standard, strict=True):
            self.register_buffer(name, torch.tensor(values).view(3, 1, 1))

    def forward(self, pixels: Tensor) -> Tensor:
        planes = pixels.to(self.mean.dtype).permute(0, 3, 1, 2)
        planes = planes.flip(1) if self._is_rgb else planes
        features: Tensor = self.model((planes - self.mean) / self.deviation)
        return features.float()


def _build(architecture: str) -> nn.Module:
    with warnings.catch_warnings(action="ignore"):
        model: nn.Module = models.build_model(architecture, 1, pretrained=False, use_gpu=False)
    return model.eval()


def _architecture(embedder: Embedder, weights: Mapping[str, Tensor]) -> str:
    """One that the weights fit exactly. The library would keep random ones where they do not."""
    name, named = embedder.file.name, embedder.architecture
    if named and named not in ARCHITECTURES:
        raise TracerError(
            f"torchreid has no architecture {named!r}. Leave it out to have it recognised."
        )
    if named and _fits(named, weights):
        return named
    fitting = [each for each in ARCHITECTURES if _fits(each, weights)]
    if not fitting:
        raise TracerError(
            f"The weights in {name} fit none of torchreid’s architectures. Export the model to "
            "ONNX, and choose that file."
        )
    if named or len(fitting) > 1:
        raise TracerError(
            f"The weights in {name} fit {' or '.join(fitting)}. Give that as the architecture."
        )
    return fitting[0]


def _fits(architecture: str, weights: Mapping[str, Tensor]) -> bool:
    with torch.device("meta"):  # shapes alone
        wanted = _needed(_build(architecture).state_dict())
    return wanted.keys() == weights.keys() and all(
        wanted[name].shape == weights[name].shape for name in wanted
    )


def _weights(file: ModelFile) -> dict[str, Tensor]:
    path = file.checked()
    try:
        with torch.serialization.safe_globals(_NUMBERS), warnings.catch_warnings(action="ignore"):
            saved = torch.load(path, "cpu", weights_only=True, encoding="latin1")
        named = saved.get("state_dict", saved).items()
        return _needed({name.removeprefix("module."): each.detach() for name, each in named})
    except Exception as error:  # unpickling raises whatever the file leads it to
        raise TracerError(
            f"{file.name} is not a torchreid checkpoint that Tracer can load: it is damaged, of "
            "another kind, or would run code. Choose a file of weights that torchreid saved."
        ) from error


def _needed(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Without those that only training uses."""
    return {
        name: each
        for name, each in weights.items()
        if not name.startswith("classifier") and not name.endswith("num_batches_tracked")
    }
