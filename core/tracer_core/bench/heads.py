"""Learning the default embedder's two heads, from rendered vehicles and nothing else."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor, nn

from tracer_core.bench import conditions
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Image
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.vision import Vision
from tracer_core.simulate.fleet import make_fleet
from tracer_core.simulate.portraits import backdrops, portraits
from tracer_core.vision.features import DETAIL_SIZE, HEAD_SIZE
from tracer_core.workflow.match import describe_all

SEED = 9000
TOWN_SEEDS = (9001, 9002)  # score on any others
VEHICLES, VIEWS, CONVOY = 1200, 6, 20
GLARE_SHARE, BLUR_SHARE = 0.08, 0.12
COMPONENTS, WHITENING = 1024, 0.75
STEPS, BATCH, RATE, NOISE = 500, 256, 2e-3, 0.3
TEMPERATURE = 0.07  # higher suits rendered vehicles, and carries over less to real ones
OUTPUT_SPREAD = 0.05


def write_heads(path: Path, vision: Vision, on_progress: OnProgress) -> None:
    rng = np.random.default_rng(SEED)
    torch.manual_seed(SEED)
    crops = [_filmed(crop, rng) for crop in _portraits(rng, on_progress)]
    greys = (conditions.grey(crop, rng) for crop in crops)
    details = np.stack(
        [describe_all(each, len(crops), vision, on_progress) for each in (crops, greys)]
    )[..., :DETAIL_SIZE]
    on_progress(Progress("Learning the heads"))
    weight = learn_heads(torch.from_numpy(details).reshape(2, VEHICLES, VIEWS, -1))
    try:
        path.write_bytes(save({"weight": weight.half().contiguous()}))
    except OSError as error:
        raise TracerError(f"Cannot write {path} ({error.strerror}).") from error


def learn_heads(details: Tensor) -> Tensor:
    """From details by light (colour, grey), vehicle and view: the body's rows, then the shape's."""
    centred = details - details.flatten(0, 2).mean(0)
    _, sizes, axes = torch.svd_lowrank(centred.flatten(0, 2), COMPONENTS, niter=1)
    reduction = axes / sizes**WHITENING
    reduced = centred @ reduction
    reduced = reduced / reduced.std()
    weight = torch.cat([_head(reduced, with_grey) for with_grey in (False, True)]) @ reduction.T
    scaled: Tensor = weight * OUTPUT_SPREAD / (centred[0] @ weight.T).std()
    return scaled


def _head(reduced: Tensor, with_grey: bool) -> Tensor:
    """Contrastive: among a batch's second views, each first view must pick out its own."""
    _, vehicles, views, size = reduced.shape
    weight = (0.002 * torch.randn(HEAD_SIZE, size)).requires_grad_()
    optimiser = torch.optim.AdamW([weight], RATE, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for step in range(STEPS):
        rows, (one, other) = torch.randperm(vehicles)[:BATCH], torch.randperm(views)[:2]
        lights = (1, step % 2) if with_grey else (0, 0)
        pair = torch.stack([reduced[lights[0], rows, one], reduced[lights[1], rows, other]])
        heads = nn.functional.normalize((pair + NOISE * torch.randn_like(pair)) @ weight.T, dim=2)
        logits = heads[0] @ heads[1].T / TEMPERATURE
        optimiser.zero_grad()
        torch.autograd.backward(nn.functional.cross_entropy(logits, torch.arange(len(rows))))
        optimiser.step()
        schedule.step()
    return weight.detach()


def _portraits(rng: np.random.Generator, on_progress: OnProgress) -> Iterator[Image]:
    """Vehicle by vehicle, each at VIEWS of the cameras."""
    cameras = [backdrop for seed in TOWN_SEEDS for backdrop in backdrops(seed)]
    fleet = make_fleet(VEHICLES, rng)
    for first in range(0, VEHICLES, CONVOY):
        on_progress(Progress("Drawing vehicles", first / VEHICLES))
        convoy, chosen = fleet[first : first + CONVOY], rng.permutation(len(cameras))[:VIEWS]
        by_camera = [list(portraits(convoy, cameras[camera], rng)) for camera in chosen]
        yield from (view for views in zip(*by_camera, strict=True) for view in views)


def _filmed(crop: Image, rng: np.random.Generator) -> Image:
    luck, crop = rng.random(), conditions.other_camera(crop, rng)
    if luck < GLARE_SHARE:
        return conditions.glare(crop, rng)
    return conditions.blur(crop, rng) if luck < GLARE_SHARE + BLUR_SHARE else crop
