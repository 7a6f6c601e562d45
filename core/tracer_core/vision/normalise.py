"""The first step of every network here."""

import torch
from torch import Tensor, nn


class Normalise(nn.Module):
    """Batches of height × width × BGR bytes as the input that ImageNet networks expect."""

    mean: Tensor
    deviation: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1))
        self.register_buffer("deviation", 255 * torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1))

    def forward(self, pixels: Tensor) -> Tensor:
        rgb = pixels.to(self.mean.dtype).flip(3).permute(0, 3, 1, 2)
        return (rgb - self.mean) / self.deviation
