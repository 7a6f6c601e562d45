"""What the published policies tell the analyst: their bars, and why they stopped."""

from collections.abc import Mapping

from tracer_core.model.events import Belief, CameraBelief
from tracer_core.model.recording import Span
from tracer_core.search.policy import Ending

MOST_LISTED = 12


def bars(shares: Mapping[str, float], windows: Mapping[str, Span]) -> Belief:
    """The odds of being read next, each over that camera's next window.

    They sum to 1 while anything is left to read: these policies have no "not seen again".
    """
    ranked = sorted(shares.items(), key=lambda item: -item[1])
    listed = tuple(CameraBelief(c, p, windows[c], (p, p)) for c, p in ranked[:MOST_LISTED])
    elsewhere = sum(share for _, share in ranked[MOST_LISTED:])
    return Belief(listed, float(elsewhere), 0.0 if ranked else 1.0)


def gave_up(searched: str, name: str, horizon_s: float) -> Ending:
    length = f"{horizon_s:.0f} seconds" if horizon_s < 120 else f"{horizon_s / 60:.0f} minutes"
    return Ending(
        f"No match in the footage read from {searched} in the {length} after {name}. The vehicle "
        "may have stopped, taken another road, or been missed. This method looks no further, and "
        "does not look back before the start."
    )
