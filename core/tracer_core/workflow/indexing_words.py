"""How the window and the command line word what an index holds."""

from tracer_core.model.tracks import Holdings
from tracer_core.model.wording import count


def length(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"


def part_text(share: float) -> str:
    """Of footage that is not all done. It never rounds to 0% or 100%."""
    if share < 0.01:
        return "under 1%" if share else "none"
    return f"{min(share, 0.99):.0%}"


def holdings_text(held: Holdings) -> str:
    if not held.footage_s:
        return "There is no footage at these cameras and times."
    if not held.indexed_s:
        return f"None of this {length(held.footage_s)} of footage is indexed."
    share = "All" if held.is_complete else part_text(held.indexed_s / held.footage_s).capitalize()
    return (
        f"{share} of this {length(held.footage_s)} of footage is indexed: "
        f"{count(held.tracks, 'vehicle track')}, {held.plates_read:,} with a readable plate."
    )


def deleted_text(deleted: int, plates_only: bool) -> str:
    return f"Deleted {count(deleted, 'plate' if plates_only else 'vehicle track')} from the index."
