"""The policies by name."""

from tracer_core.model.errors import TracerError
from tracer_core.search.belief import BeliefPolicy
from tracer_core.search.policy import PolicyFactory

POLICIES: dict[str, PolicyFactory] = {"belief": BeliefPolicy}


def policy_named(name: str) -> PolicyFactory:
    if name not in POLICIES:
        raise TracerError(
            f"There is no search policy {name!r}. Choose from: {', '.join(POLICIES)}."
        )
    return POLICIES[name]
