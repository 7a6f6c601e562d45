import pytest

from tracer_core.simulate.demo import demo_scenario
from tracer_core.simulate.town import Town, simulate_town


@pytest.fixture(scope="session")
def town() -> Town:
    return simulate_town(demo_scenario())
