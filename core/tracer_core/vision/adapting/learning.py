"""Learning metrics from examples. This imports torch, so the window's process must not call it."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from tracer_core.model.picture import Floats
from tracer_core.vision.adapting.examples import Example
from tracer_core.vision.calibration import Calibration
from tracer_core.vision.features import Layout
from tracer_core.vision.metric import Metric
from tracer_core.vision.whitening import Whitening

MOST_AXES = 100
STEPS, RATE = 150, 2e-3  # few and small, so that the heads stay near what they knew
VEHICLES_A_STEP, MARGIN = 8, 0.3


def learn_metrics(examples: Sequence[Example], calibration: Calibration) -> list[Metric]:
    """The ways worth testing: the detail changed, the heads changed, and both."""
    views = [example.each_view(calibration.centred) for example in examples]
    layout, plain = Layout.of(views[0].shape[1]), Metric.unchanged(views[0].shape[1])
    # What varies within one vehicle's views is viewpoint, background and light.
    changes = np.vstack([rows - rows.mean(axis=0) for rows in views])[:, layout.detail]
    detail = Whitening.of(changes, min(MOST_AXES, len(examples) // 2))
    if not layout.has_heads:
        return [replace(plain, detail=detail)]
    batches = _batches(examples)
    heads = np.stack(
        [
            _turned([rows[:, head] for rows in views], batches)
            for head in (layout.body, layout.shape)
        ]
    )
    return [replace(plain, detail=detail), replace(plain, heads=heads), Metric(detail, heads)]


def _batches(examples: Sequence[Example]) -> list[list[int]]:
    """Of different vehicles, from one camera where it has enough: its background tells nothing."""
    rng, batches = np.random.default_rng(0), []
    for _ in range(STEPS):
        first, *rest = rng.permutation(len(examples)).tolist()
        batch = [first]
        for row in sorted(rest, key=lambda row: not examples[row].is_beside(examples[first])):
            if all(examples[row].is_rival_of(examples[other]) for other in batch):
                batch.append(row)
            if len(batch) == VEHICLES_A_STEP:
                break
        if len(batch) > 1:
            batches.append(batch)
    return batches


def _turned(views: Sequence[Floats], batches: Sequence[list[int]]) -> Floats:
    """The matrix after which a vehicle's furthest view lies nearer than any other vehicle's."""
    with warnings.catch_warnings(action="ignore"):  # of a compiled part that is not used here
        from torchreid.reid.losses import TripletLoss

    matrix = torch.eye(views[0].shape[1], requires_grad=True)
    optimiser, loss = torch.optim.Adam([matrix], RATE), TripletLoss(MARGIN)
    for batch in batches:
        rows = torch.from_numpy(np.vstack([views[each] for each in batch]))
        vehicles = torch.tensor([each for each in batch for _ in views[each]])
        optimiser.zero_grad()
        loss(torch.nn.functional.normalize(rows @ matrix), vehicles).backward()
        optimiser.step()
    return matrix.detach().numpy()
