import shutil

import pytest

from tests.videos import number_in, write_video
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import ignore_progress
from tracer_core.site.create import SiteSources, create_site
from tracer_core.workflow.cases import draft_case, save_case
from tracer_core.workflow.investigation import Investigation


def new_case(path, sources):
    save_case(path, sources, draft_case(path, sources, ignore_progress), ignore_progress)


@pytest.fixture
def sources(tmp_path):
    write_video(tmp_path / "footage/gate/gate_20260504_090000.mp4", first_number=40)
    return SiteSources(None, footage=tmp_path / "footage")


@pytest.fixture
def case(sources, tmp_path):
    new_case(tmp_path / "desk/Theft.tracer", sources)
    return tmp_path / "desk/Theft.tracer"


def first_frame_number(case):
    with Investigation.open(case) as investigation, investigation.playback() as playback:
        start_s = investigation.spans["gate"][0].start_s
        return number_in(playback.read(playback.require("gate", start_s)))


def test_a_case_moved_with_its_site_finds_it(case, tmp_path):
    moved = case.parent.rename(tmp_path / "archive")
    assert first_frame_number(moved / case.name) == 40


def test_a_case_moved_alone_finds_the_site_where_it_was(case, tmp_path):
    assert first_frame_number(case.rename(tmp_path / "Mine.tracer")) == 40


def test_another_site_in_the_same_place_is_not_taken_for_its_own(case, sources):
    shutil.rmtree(case.with_name("Theft site"))
    create_site(case.with_name("Theft site"), sources)
    with Investigation.open(case) as investigation:
        assert "not the one this case was made on" in investigation.site_problem


def test_a_new_case_never_replaces_one(case, sources):
    before = case.read_bytes()
    with pytest.raises(TracerError, match="already exists"):
        new_case(case, sources)
    assert case.read_bytes() == before


def test_a_failed_import_leaves_nothing_behind(tmp_path):
    with pytest.raises(TracerError, match=r"absent\.csv"):
        new_case(tmp_path / "Theft.tracer", SiteSources(tmp_path / "absent.csv"))
    assert not list(tmp_path.iterdir())
