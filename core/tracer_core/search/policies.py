"""The policies by name."""

from functools import partial

from tracer_core.model.errors import TracerError
from tracer_core.search.belief import BeliefPolicy
from tracer_core.search.policy import PolicyFactory
from tracer_core.search.published.scan import Scan
from tracer_core.search.published.schedule import GRAPH, SPATULA, TRACER
from tracer_core.search.published.traversal import Traversal

POLICIES: dict[str, PolicyFactory] = {
    "belief": BeliefPolicy,
    "tracer": partial(Traversal, strategy=TRACER),
    "spatula": partial(Traversal, strategy=SPATULA),
    "graph": partial(Traversal, strategy=GRAPH),
    "pp": partial(Scan, screens=True),
    "naive": partial(Scan, screens=False),
}


def policy_named(name: str) -> PolicyFactory:
    if name not in POLICIES:
        raise TracerError(
            f"There is no search policy {name!r}. Choose from: {', '.join(POLICIES)}."
        )
    return POLICIES[name]
