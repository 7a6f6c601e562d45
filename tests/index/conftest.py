import shutil

import pytest

from tests.index.street import BlockVision, three_files
from tracer_core.index.store import TrackStore
from tracer_core.model.tracks import Scope
from tracer_core.site.store import Site
from tracer_core.workflow.indexing import index_site


@pytest.fixture(scope="session")
def originals(tmp_path_factory):
    """The folders of one site of three files, before and after indexing."""
    folder = tmp_path_factory.mktemp("street")
    shutil.copytree(three_files(folder).folder, folder / "indexed")
    index_site(Site.open(folder / "indexed"), Scope(), BlockVision())
    return folder / "site", folder / "indexed"


@pytest.fixture
def unindexed(originals, tmp_path):
    return TrackStore(Site.open(shutil.copytree(originals[0], tmp_path / "new")), "blocks")


@pytest.fixture
def indexed(originals, tmp_path):
    return TrackStore(Site.open(shutil.copytree(originals[1], tmp_path / "indexed")), "blocks")
