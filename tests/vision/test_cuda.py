"""The CUDA runtime against plain fp32 torch. Any weights show that, so none are downloaded."""

import numpy as np
import pytest
import torch

from tracer_core.vision.cuda import CudaNetwork
from tracer_core.vision.cuts import Cut
from tracer_core.vision.embedder import EmbedderNetwork
from tracer_core.vision.features import CROP_PX
from tracer_core.vision.networks import DetectorNetwork

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")


@pytest.mark.parametrize("network", [DetectorNetwork, EmbedderNetwork])
@pytest.mark.parametrize("is_recordable", [True, False])
def test_half_precision_agrees_with_fp32_in_any_company(network, is_recordable):
    torch.manual_seed(0)
    module = network(None).eval()
    random = np.random.default_rng(0)
    widths = [CROP_PX, 192 if network is DetectorNetwork else CROP_PX, *[CROP_PX] * 3]
    pictures = [random.integers(0, 256, (CROP_PX, width, 3), np.uint8) for width in widths]
    with torch.no_grad():
        expected = [module(torch.from_numpy(picture[None]))[0].numpy() for picture in pictures]

    on_gpu = CudaNetwork(module, 3, is_recordable)
    cuts = [Cut(picture, picture.shape[1::-1]) for picture in pictures]
    together = on_gpu(cuts)

    for cut, output, exact in zip(cuts, together, expected, strict=True):
        np.testing.assert_allclose(output, exact, atol=0.02 * np.abs(exact).max())
        np.testing.assert_array_equal(on_gpu([cut])[0], output)
