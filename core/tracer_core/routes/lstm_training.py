"""Training the TRACER paper's LSTM. The only module of `routes` that imports torch."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx
import numpy as np
import torch
from torch import Tensor, nn

from tracer_core.model.picture import Floats
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.trips import Trip, cameras_of, recency_weights
from tracer_core.routes.lstm import TRAINING_STAGE, LstmWeights

HIDDEN_UNITS = 128
LEARNING_RATE = 0.001
EMBEDDING_SIZE = 64  # the paper names none; wider learns in fewer steps that each take longer
BATCH_TRIPS = 64
LONGEST_PATH = 100  # a longer trip is taught in pieces, which bounds a batch's memory
JOINED_SHARE = 0.75  # taught from a random camera on, as a search meets them; the rest whole
VALIDATION_SHARE = 0.1
MOST_VALIDATION_TRIPS = 1_500
# Work is counted in steps and visits, never in seconds, so that a seed gives the same weights on
# a busy machine. These trade the last point of accuracy on a large history for the wait.
MOST_STEPS = 5_000
MOST_VISITS = 3_500_000
STEPS_PER_CHECK = 100
PATIENCE_CHECKS = 4
LEAST_GAIN = 0.001  # in log loss a visit; less is not worth going on for

_PADDING = -100


@dataclass(frozen=True)
class _Example:
    """Rows of cameras in order, then what followed the last."""

    rows: tuple[int, ...]
    weight: float


class LstmNetwork(nn.Module):
    """`allowed` says which outputs may follow each camera. The last output is "no camera"."""

    def __init__(self, allowed: Tensor) -> None:
        super().__init__()
        self.allowed = allowed
        self.embedding = nn.Embedding(len(allowed), EMBEDDING_SIZE)
        self.lstm = nn.LSTM(EMBEDDING_SIZE, HIDDEN_UNITS, batch_first=True)
        self.output = nn.Linear(HIDDEN_UNITS, len(allowed) + 1)

    def forward(self, paths: Tensor) -> Tensor:
        """Logits after each camera of each path."""
        hidden, _ = self.lstm(self.embedding(paths))
        logits: Tensor = self.output(hidden)
        return logits.masked_fill(~self.allowed[paths], -math.inf)

    def weights(self, cameras: Sequence[str], visits: Floats) -> LstmWeights:
        arrays = {name: tensor.numpy().copy() for name, tensor in self.state_dict().items()}
        return LstmWeights(
            cameras=np.array(cameras),
            visits=visits,
            moves=np.argwhere(self.allowed.numpy()),
            embedding=arrays["embedding.weight"],
            input_weights=arrays["lstm.weight_ih_l0"],
            hidden_weights=arrays["lstm.weight_hh_l0"],
            gate_bias=arrays["lstm.bias_ih_l0"] + arrays["lstm.bias_hh_l0"],
            output_weights=arrays["output.weight"],
            output_bias=arrays["output.bias"],
        )


def train_lstm(
    links: "nx.DiGraph[str]",
    trips: Sequence[Trip],
    seed: int = 0,
    on_progress: OnProgress = ignore_progress,
) -> LstmWeights:
    """The weights that did best on a part of the trips set aside. It takes two trips or more."""
    rows = {camera: row for row, camera in enumerate(links)}
    examples = list(_examples(trips, rows))
    allowed = np.zeros((len(rows), len(rows) + 1), bool)
    allowed[:, -1] = True
    moves = {(rows[source], rows[target]) for source, target in links.edges}
    moves.update(move for example in examples for move in pairwise(example.rows))
    allowed[tuple(np.transpose(list(moves)))] = True
    random = np.random.default_rng(seed)
    examples = [examples[index] for index in random.permutation(len(examples))]
    set_aside = min(math.ceil(VALIDATION_SHARE * len(examples)), MOST_VALIDATION_TRIPS)
    visits = np.zeros(len(rows))
    for example in examples[set_aside:]:
        visits[list(example.rows[:-1])] += example.weight
    with _repeatable(seed):
        network = LstmNetwork(torch.from_numpy(allowed))
        _fit(network, examples[set_aside:], examples[:set_aside], random, on_progress)
    return network.weights(list(rows), visits)


def _examples(trips: Sequence[Trip], rows: dict[str, int]) -> Iterator[_Example]:
    for trip, weight in zip(trips, recency_weights(trips).tolist(), strict=True):
        path = (*(rows[camera] for camera in cameras_of(trip)), len(rows))
        for start in range(0, len(trip), LONGEST_PATH):
            yield _Example(path[start : start + LONGEST_PATH + 1], weight)


@contextmanager
def _repeatable(seed: int) -> Iterator[None]:
    """One thread, since sums depend on how they are split and a second gains little here."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


def _fit(
    network: LstmNetwork,
    taught: Sequence[_Example],
    set_aside: Sequence[_Example],
    random: np.random.Generator,
    on_progress: OnProgress,
) -> None:
    optimiser = torch.optim.Adam(network.parameters(), lr=LEARNING_RATE, fused=True)
    validation = _batches(set_aside, random)
    batch_visits = BATCH_TRIPS * np.mean([len(example.rows) - 1 for example in taught])
    steps = min(MOST_STEPS, math.ceil(MOST_VISITS / batch_visits))
    least_gain = LEAST_GAIN * sum(each.weight * (len(each.rows) - 1) for each in set_aside)
    best_loss, best_step, best_state = math.inf, 0, network.state_dict()
    waiting: list[Sequence[_Example]] = []
    for step in range(1, steps + 1):
        on_progress(Progress(TRAINING_STAGE, step / steps))
        waiting = waiting or _batches(taught, random)
        optimiser.zero_grad()
        # Not the batch's own mean, which would make a visit of a short trip count for more.
        torch.autograd.backward(_loss(network, waiting.pop()) / batch_visits)
        optimiser.step()
        if step % STEPS_PER_CHECK and step < steps:
            continue
        with torch.no_grad():
            loss = sum(float(_loss(network, batch)) for batch in validation)
        if loss < best_loss - least_gain:
            best_loss, best_step = loss, step
            best_state = {name: tensor.clone() for name, tensor in network.state_dict().items()}
        elif step - best_step >= PATIENCE_CHECKS * STEPS_PER_CHECK:
            break
    network.load_state_dict(best_state)


def _batches(examples: Sequence[_Example], random: np.random.Generator) -> list[Sequence[_Example]]:
    """One pass in random order. A batch holds paths of like length, so little of it is padding."""
    lengths = np.array([len(example.rows) - 1 for example in examples])
    starts = random.integers(lengths) * (random.random(len(lengths)) < JOINED_SHARE)
    order = np.argsort((lengths - starts) * random.uniform(1, 1.5, len(lengths)), kind="stable")
    joined = [_Example(examples[i].rows[starts[i] :], examples[i].weight) for i in order]
    firsts = random.permutation(np.arange(0, len(joined), BATCH_TRIPS))
    return [joined[first : first + BATCH_TRIPS] for first in firsts]


def _loss(network: LstmNetwork, batch: Sequence[_Example]) -> Tensor:
    """The weighted sum of the log losses of each next camera."""
    width = max(len(example.rows) for example in batch) - 1
    paths = np.zeros((len(batch), width), np.int64)
    labels = np.full_like(paths, _PADDING)
    for at, example in enumerate(batch):
        length = len(example.rows) - 1
        paths[at, :length], labels[at, :length] = example.rows[:-1], example.rows[1:]
    losses = nn.functional.cross_entropy(
        network(torch.from_numpy(paths)).flatten(0, 1),
        torch.from_numpy(labels).flatten(),
        ignore_index=_PADDING,
        reduction="none",
    )
    return losses.view(paths.shape).sum(1) @ torch.tensor([example.weight for example in batch])
