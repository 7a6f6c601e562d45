"""Training F and G with binary cross entropy. It imports torch, so not in the window's process."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from tracer_core.index.finding.networks import HIDDEN, Networks, inputs_of
from tracer_core.index.finding.pairs import Pairs
from tracer_core.model.picture import Floats

STEPS, RATE = 300, 0.02
DECAY = 1e-3  # keeps F smooth between the few distances that a site has
LEAST_PICTURED = 30  # of either kind of pair; with fewer, G adds its two inputs


def train_networks(pairs: Pairs, seed: int, on_step: Callable[[], None]) -> Networks:
    """`on_step` is called up to twice STEPS times."""
    torch.manual_seed(seed)
    space_time = nn.Sequential(nn.Linear(2, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 1))
    _fit(space_time, inputs_of(pairs.distances_m, pairs.gaps_s), pairs.are_same, on_step)
    hidden, hidden_bias, output, output_bias = _weights(space_time)
    networks = Networks(hidden, hidden_bias, output, output_bias, np.ones((1, 2)), np.zeros(1))
    known = ~np.isnan(pairs.visual)
    if np.bincount(pairs.are_same[known], minlength=2).min() < LEAST_PICTURED:
        return networks
    timing = networks.space_time(pairs.distances_m[known], pairs.gaps_s[known])
    fusion = nn.Linear(2, 1)
    nn.init.ones_(fusion.weight)
    _fit(fusion, np.column_stack([pairs.visual[known], timing]), pairs.are_same[known], on_step)
    weights, bias = _weights(fusion)
    # A weight below zero could only come of a freak sample, and would put the worst first.
    return replace(networks, fusion=weights, fusion_bias=bias) if weights.min() > 0 else networks


def _fit(
    network: nn.Module, inputs: Floats, are_same: NDArray[np.bool_], on_step: Callable[[], None]
) -> None:
    """Both kinds of pair weigh the same, so the output is the logarithm of a likelihood ratio."""
    rows, labels = torch.tensor(inputs).float(), torch.tensor(are_same).float()
    loss = nn.BCEWithLogitsLoss(pos_weight=(1 - labels).sum() / labels.sum())
    optimiser = torch.optim.Adam(network.parameters(), RATE, weight_decay=DECAY)
    for _ in range(STEPS):
        on_step()
        optimiser.zero_grad()
        loss(network(rows)[:, 0], labels).backward()
        optimiser.step()


def _weights(network: nn.Module) -> list[Floats]:
    return [each.detach().numpy() for each in network.parameters()]
