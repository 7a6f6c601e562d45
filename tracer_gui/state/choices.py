"""How the next search will run: which way in time, and by which method."""

from dataclasses import dataclass, replace

from tracer_core.model.events import Scope
from tracer_core.search.policy import DEFAULT_POLICY, WINDOW_POLICIES
from tracer_gui.state.notifier import Notifier


@dataclass(frozen=True)
class Direction:
    name: str
    meaning: str
    scope: Scope


@dataclass(frozen=True)
class Method:
    name: str
    meaning: str


BOTH = Direction("Both ways", "where it came from and where it went", Scope())
FORWARD = Direction("Forward only", "where it went", Scope(backward=False))
BACKWARD = Direction("Backward only", "where it came from", Scope(forward=False))
DIRECTIONS = (BOTH, FORWARD, BACKWARD)

METHODS = {
    "belief": Method("Standard", "the likeliest moments first (recommended)"),
    "tracer": Method("Predicted route", "stretches of video, likeliest camera first (TRACER)"),
    "spatula": Method("Usual traffic", "stretches of video, busiest camera first (Spatula)"),
}


class SearchChoices:
    def __init__(self) -> None:
        self.changed: Notifier[()] = Notifier()
        self.policy = DEFAULT_POLICY
        self.asks = False
        self.preferred_direction = BOTH

    @property
    def directions(self) -> tuple[Direction, ...]:
        """Those that the chosen method can search in."""
        return DIRECTIONS if self.policy == DEFAULT_POLICY else (FORWARD,)

    @property
    def direction(self) -> Direction:
        return self.preferred_direction if self.preferred_direction in self.directions else FORWARD

    @property
    def can_ask(self) -> bool:
        return self.policy == DEFAULT_POLICY

    @property
    def scope(self) -> Scope:
        return replace(self.direction.scope, ask=self.asks and self.can_ask)

    @property
    def summary(self) -> str:
        return describe(self.policy, self.scope)

    def toggle_asking(self) -> None:
        self.asks = not self.asks
        self.changed.notify()

    def set_direction(self, direction: Direction) -> None:
        self.preferred_direction = direction
        self.changed.notify()

    def set_policy(self, policy: str) -> None:
        self.policy = policy
        self.changed.notify()

    def next_direction(self) -> None:
        if self.directions == DIRECTIONS:
            self.set_direction(
                DIRECTIONS[(DIRECTIONS.index(self.preferred_direction) + 1) % len(DIRECTIONS)]
            )

    def next_policy(self) -> None:
        place = WINDOW_POLICIES.index(self.policy)
        self.set_policy(WINDOW_POLICIES[(place + 1) % len(WINDOW_POLICIES)])


def describe(policy: str, scope: Scope) -> str:
    """A standard search by its direction. The others have but one, and go by their name."""
    if policy != DEFAULT_POLICY:
        return METHODS[policy].name if policy in METHODS else policy
    direction = FORWARD if not scope.backward else BOTH if scope.forward else BACKWARD
    return direction.name + (", asks" if scope.ask else "")
