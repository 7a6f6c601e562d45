"""One account of the route, read in the direction that the search is going."""

from dataclasses import dataclass

from tracer_core.search.track import Track


@dataclass(frozen=True, eq=False)
class Trail:
    """`probability` is its share of the belief among the trails that are live."""

    tracks: tuple[Track, ...]
    probability: float = 1.0

    @property
    def last(self) -> Track:
        return self.tracks[-1]
