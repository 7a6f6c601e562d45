import shutil

import pytest

pytest.register_assert_rewrite("tests.faults.jobs")

from tests.faults import jobs  # noqa: E402
from tests.gui import fork  # noqa: E402
from tests.index.street import BlockVision, contents, three_files  # noqa: E402
from tracer_core.index.crawler import crawl_piece, pieces_of  # noqa: E402
from tracer_core.index.store import TrackStore  # noqa: E402
from tracer_core.site.store import Site  # noqa: E402


@pytest.fixture
def scripted_models(monkeypatch):
    fork.use_script_for_models(monkeypatch)


@pytest.fixture(scope="session")
def fork_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fork")
    fork.write_sources(folder)
    return folder


@pytest.fixture(scope="session")
def work(fork_files, tmp_path_factory):
    """By name, each job and the folder that it starts from. Copy that before use."""
    empty, new, searched, street = map(tmp_path_factory.mktemp, ("a", "b", "c", "d"))
    create = jobs.Create(fork_files)
    list(create.run(new))
    with pytest.MonkeyPatch.context() as patch:
        fork.use_script_for_models(patch)
        list(jobs.Search().run(shutil.copytree(new, searched, dirs_exist_ok=True)))
    return {
        "create": (create, empty),
        "search": (jobs.Search(), new),
        "review": (jobs.Review(), searched),
        "migrate": (jobs.Migrate(), searched),
        "index": _index_job(street),
    }


@pytest.fixture
def searched(work, tmp_path):
    """A folder with a site, and a case that holds one search."""
    return shutil.copytree(work["review"][1], tmp_path / "searched")


def _index_job(folder):
    site = three_files(folder)
    start = shutil.copytree(site.folder, folder / "start" / "site").parent
    store = TrackStore(Site.open(site.folder), "blocks")
    pieces = [crawl_piece(site, BlockVision(), piece) for piece in pieces_of(store.missing())]
    list(jobs.Index(pieces, None).run(folder))
    whole = contents(store.tracks())
    assert len(whole) == 4
    return jobs.Index(pieces, whole), start
