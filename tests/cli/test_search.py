"""`tracer search` with the real models, through the installed program."""

from datetime import UTC, datetime

import pytest

from tests.new_cases import new_case
from tests.videos import write_video
from tracer_core.case.store import Case
from tracer_core.model.picture import Box
from tracer_core.site.create import SiteSources


@pytest.fixture(scope="module")
def click(small_town):
    return {
        "camera": small_town.camera,
        "time": datetime.fromtimestamp(small_town.time_s, UTC).isoformat(),
        "box": ",".join(map(str, small_town.box.corners)),
    }


def options(click):
    return [f"--{name}={value}" for name, value in click.items()]


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    return tmp_path_factory.mktemp("search") / "a case.tracer"


@pytest.fixture(scope="module")
def result(small_town, case, click, tracer_program):
    [result] = tracer_program.json("search", small_town.site, case, *options(click))
    return result


def test_the_hits_are_the_vehicles_true_later_sightings_in_order(result, small_town):
    assert result["frames_examined"] > 0 and result["seconds"] > 0
    assert tuple(hit["camera"] for hit in result["hits"]) == small_town.later_cameras
    for hit, visit in zip(result["hits"], small_town.vehicle.visits[1:], strict=True):
        time_s = datetime.fromisoformat(hit["time"]).timestamp()
        [true] = [frame for frame in visit.frames if abs(frame.time_s - time_s) < 0.01]
        assert Box(*true.box).contains(*Box(*hit["box"]).centre)
        assert 0 < hit["similarity"] <= 1


def test_the_same_query_from_a_table_gives_the_same_result_in_the_same_case(
    result, small_town, case, click, tracer_program, tmp_path
):
    table = tmp_path / "queries.csv"
    table.write_text(f"query,camera,time,x1,y1,x2,y2\nagain,{','.join(click.values())}\n")

    [again] = tracer_program.json("search", small_town.site, case, "--queries", table)

    assert again["query"] == "again"
    assert again["hits"] == result["hits"]
    assert again["frames_examined"] == result["frames_examined"]
    hits = (hit for trajectory in Case(case).trajectories() for hit in trajectory.hits)
    stored = [hit.candidate.sighting.moment.camera for hit in hits]
    assert stored == 2 * list(small_town.later_cameras)


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"camera": "cam99"}, "cam99"),
        ({"time": "2026-06-15T12:00:00Z"}, "has no footage at 2026-06-15T12:00:00"),
        ({"box": "1000,600,1100,700"}, "outside the frame"),
        ({"box": "10,20,30"}, "not four numbers"),
        ({"policy": "hunch"}, "belief"),
        ({"queries": "table.csv"}, "either --queries"),
    ],
)
def test_a_bad_query_is_explained_and_makes_no_case(
    small_town, click, tracer_program, tmp_path, change, says
):
    arguments = "search", small_town.site, tmp_path / "a.tracer", *options(click | change), "--json"
    assert says in tracer_program.refusal(*arguments)
    assert not list(tmp_path.iterdir())


def test_a_missing_table_is_named(small_town, tracer_program, tmp_path):
    arguments = "search", small_town.site, tmp_path / "a.tracer", "--queries", tmp_path / "no.csv"
    assert "no.csv" in tracer_program.refusal(*arguments)


def test_a_file_that_is_no_case_is_named_and_left_alone(
    small_town, click, tracer_program, tmp_path
):
    notes = tmp_path / "notes.txt"
    notes.write_text("A witness saw a red van.")
    assert str(notes) in tracer_program.refusal("search", small_town.site, notes, *options(click))
    assert notes.read_text() == "A witness saw a red van."


def test_a_case_of_another_site_is_refused(small_town, click, tracer_program, tmp_path):
    write_video(tmp_path / "footage/gate/gate_20260504_090000.mp4")
    other = tmp_path / "other.tracer"
    new_case(other, SiteSources(None, footage=tmp_path / "footage"))
    message = tracer_program.refusal("search", small_town.site, other, *options(click))
    assert "made on another site" in message
