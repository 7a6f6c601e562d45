"""The default embedder, as a torch module that takes raw pixels."""

from importlib.resources import files
from pathlib import Path

import timm
import torch
from safetensors.torch import load, load_file
from torch import Tensor, nn

from tracer_core.vision.features import CHANNELS, CROP_PX, DETAIL_SIZE, HEAD_SIZE, HEADS_FILE
from tracer_core.vision.normalise import Normalise

STAGES, STRIDE = 5, 16  # later stages know a car from a bus, and forget one car from the next
SPREAD_DOWN, SPREAD_ACROSS = 0.24, 0.3  # of the crop's side: the corners of a box are road
ROOT_STEPS = 5


class DetailNetwork(nn.Module):
    """Which of MobileNetV3's patterns occur together on the vehicle: their covariance.

    It keeps the small parts that an average washes out, wherever in the box they lie.
    """

    shares: Tensor
    identity: Tensor
    triangle: Tensor
    scales: Tensor

    def __init__(self, weights: Path | None) -> None:
        super().__init__()
        classifier = timm.create_model("mobilenetv3_large_100", pretrained=False)
        if weights is not None:
            classifier.load_state_dict(load_file(weights))
        self.stages = nn.Sequential(
            Normalise(), classifier.conv_stem, classifier.bn1, classifier.blocks[:STAGES]
        )
        cells = CROP_PX // STRIDE
        offsets = (torch.arange(cells) + 0.5) / cells - 0.5
        distances = (offsets[:, None] / SPREAD_DOWN) ** 2 + (offsets / SPREAD_ACROSS) ** 2
        rows, columns = torch.triu_indices(CHANNELS, CHANNELS)
        self.register_buffer("shares", (-0.5 * distances).flatten().softmax(0))
        self.register_buffer("identity", torch.eye(CHANNELS))
        self.register_buffer("triangle", rows * CHANNELS + columns)
        self.register_buffer("scales", torch.where(rows == columns, 1.0, 2**0.5))

    def forward(self, pixels: Tensor) -> Tensor:
        patterns = nn.functional.normalize(self.stages(pixels).flatten(2), dim=1, eps=1e-4)
        patterns = patterns - (patterns * self.shares).sum(2, keepdim=True)
        covariance = (patterns * self.shares) @ patterns.transpose(1, 2)
        root = self._root(covariance).flatten(1).index_select(1, self.triangle) * self.scales
        return nn.functional.normalize(root, eps=1e-4)

    def _root(self, covariance: Tensor) -> Tensor:
        """Its square root by Newton-Schulz steps, so that large parts do not drown small ones."""
        size = torch.linalg.vector_norm(covariance, dim=(1, 2), keepdim=True) + 1e-4
        root: Tensor = covariance / size
        inverse = self.identity
        for _ in range(ROOT_STEPS):
            step = 1.5 * self.identity - 0.5 * inverse @ root
            root, inverse = root @ step, step @ inverse
        return root


class EmbedderNetwork(nn.Module):
    """The detail, then the two heads that `bench.heads` learns: see `features.Layout`."""

    def __init__(self, weights: Path | None) -> None:
        super().__init__()
        self.detail = DetailNetwork(weights)
        self.heads = nn.Linear(DETAIL_SIZE, 2 * HEAD_SIZE, bias=False)
        self.heads.load_state_dict(load((files("tracer_resources") / HEADS_FILE).read_bytes()))

    def forward(self, pixels: Tensor) -> Tensor:
        detail = self.detail(pixels)
        return torch.cat([detail, self.heads(detail)], 1).float()
