"""Mending arrays of timestamps that are missing, wrap, jump or repeat."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Ticks = NDArray[np.float64]  # NaN where the file gives no time
Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

MPEG_PERIOD = 2**33
# A step back of less than this is jitter. More is a clock that was reset, or files joined.
_JUMP_S = 0.5
# A frame may stay on screen this long, or this many usual steps, before that is a pause in the
# recording. Cameras that drop to a low rate while nothing moves stay well within it.
_LONGEST_HOLD_S = 5.0
_LONGEST_HOLD_STEPS = 4


def usual_step(ticks: Ticks, nominal_step: float) -> float:
    """The median time from one frame to the next. Too few frames leave it to the stated rate."""
    known = np.flatnonzero(~np.isnan(ticks))
    steps = np.diff(ticks[known]) / np.diff(known)
    steps = steps[steps > 0]
    return float(np.sort(steps)[(len(steps) - 1) // 2]) if len(steps) > 1 else nominal_step


def unwrapped(ticks: Ticks) -> Ticks:
    """MPEG timestamps start again every 26 hours. FFmpeg takes any long jump back for that."""
    ticks, known = ticks.copy(), ~np.isnan(ticks)
    ticks[known] = np.unwrap(ticks[known], period=MPEG_PERIOD)
    return ticks


def in_order_shown(pts: Ticks, dts: Ticks, keyframes: Numbers, delay: int) -> Ticks:
    """The times at which frames are shown, where not every packet says when its own is.

    Encoders decode each packet at the time when the frame `delay` places before it is shown.
    """
    times = np.append(dts[delay:], np.full(delay, np.nan))[: len(dts)]
    if not np.isnan(pts).all():
        for start, stop in pairwise([*keyframes, len(pts)]):
            stated = pts[start:stop]
            pooled = np.append(stated, times[start:stop]) if np.isnan(stated).any() else stated
            distinct = np.unique(pooled[~np.isnan(pooled)])
            if len(distinct) == stop - start:
                times[start:stop] = distinct
    return times


def filled_in(ticks: Ticks, step: float) -> tuple[Ticks, Flags]:
    """Times for frames that have none, and which of those are guesses.

    They are where the frames between two known times do not fill that interval at the usual rate.
    """
    numbers = np.arange(len(ticks))
    known = np.flatnonzero(~np.isnan(ticks))
    if not len(known):
        return numbers.astype(np.float64) * step, np.zeros(len(ticks), np.bool_)
    lateness = ticks[known] - known * step
    before = np.maximum(np.searchsorted(known, numbers, side="right") - 1, 0)
    after = np.minimum(np.searchsorted(known, numbers), len(known) - 1)
    is_guess = np.abs(lateness[after] - lateness[before]) > step / 2
    late_by = np.where(is_guess, lateness[before], np.interp(numbers, known, lateness))
    return np.where(np.isnan(ticks), numbers * step + late_by, ticks), is_guess


def straightened(shown: Ticks, decoded: Ticks, step: float, ticks_per_s: float) -> Ticks:
    """`shown` without the jumps back that `decoded`, the same packets' decoding times, reveals.

    A jump forward stays, as a pause, unless the next jump undoes it. Then the stamps between
    the two were wrong. After any other jump back, frames carry on from the last before it.
    """
    shown = shown.copy()
    leaps = np.diff(decoded, prepend=decoded[0] - step) - step
    tolerance = _JUMP_S * ticks_per_s + step
    jumps = [int(number) for number in np.flatnonzero(np.abs(leaps) > tolerance)]
    undone = -1
    for start, end in pairwise([*jumps, len(shown)]):
        if start == undone:
            continue
        if end < len(shown) and abs(leaps[start] + leaps[end]) <= tolerance:
            shown[start:end] -= leaps[start]
            undone = end
        elif leaps[start] < 0:
            shown[start:] += shown[:start].max() + step - shown[start:end].min()
    return shown


def strictly_rising(ticks: Ticks) -> Numbers:
    """Each that fails to rise comes one tick after the one before."""
    numbers = np.arange(len(ticks))
    return np.maximum.accumulate(np.rint(ticks).astype(np.int64) - numbers) + numbers


def is_pause(intervals: Numbers, step: float, ticks_per_s: float) -> Flags:
    return intervals > max(_LONGEST_HOLD_S * ticks_per_s, _LONGEST_HOLD_STEPS * step)
