import pytest

from tracer_core.site.playback import Playback
from tracer_core.site.store import Site
from tracer_core.vision.models import load_models


@pytest.fixture(scope="session")
def models():
    return load_models()


@pytest.fixture(scope="session")
def street(small_town):
    """A frame of the generated town, in which `small_town.box` is a vehicle."""
    with Playback(Site.open(small_town.site)) as playback:
        return playback.read(playback.require(small_town.camera, small_town.time_s))
