"""The default embedder, as a torch module that takes raw pixels."""

from pathlib import Path

import timm
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from tracer_core.vision.features import BANDS
from tracer_core.vision.normalise import Normalise


class EmbedderNetwork(nn.Module):
    """MobileNetV3's last three stages, each averaged over horizontal bands of the crop."""

    def __init__(self, weights: Path | None) -> None:
        super().__init__()
        self.normalise = Normalise()
        classifier = timm.create_model("mobilenetv3_large_100", pretrained=False)
        if weights is not None:
            classifier.load_state_dict(load_file(weights))
        self.stem = nn.Sequential(classifier.conv_stem, classifier.bn1)
        blocks = classifier.blocks
        self.stages = nn.ModuleList([blocks[:3], blocks[3:5], blocks[5:]])

    def forward(self, pixels: Tensor) -> Tensor:
        maps = self.stem(self.normalise(pixels))
        pooled = []
        for stage in self.stages:
            maps = stage(maps)
            pooled.append(nn.functional.adaptive_avg_pool2d(maps, (BANDS, 1)).flatten(1).float())
        return torch.cat(pooled, 1)
