import pytest
from typer.testing import CliRunner

from tests.case.staged import new_case, route
from tracer_core.cli.app import app
from tracer_core.model.errors import TracerError


@pytest.fixture
def case(tmp_path):
    case = new_case(tmp_path)
    for name in ("Van", "Taxi", "Taxi"):
        route(case, name, start="b")
    return case


def review(case, words):
    arguments = ["review", str(case.path), *words.split()]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_hits_are_reviewed_by_their_place_in_time(case):
    assert "camera a at 2026-05-04T09:00:10.000+00:00, is now confirmed" in review(
        case, "Van 1 --confirm"
    )
    for words in ("1 2 --reject", "1 3 --confirm", "Van 3 --undo"):
        review(case, words)
    states = [hit.state for hit in case.trajectory(1).hits]
    assert states == ["confirmed", "rejected", "proposed", "proposed"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("Van 1", "Give one of"),
        ("Van 1 --confirm --reject", "Give one of"),
        ("Van 0 --confirm", "numbered 1 to 4"),
        ("Van 5 --confirm", "numbered 1 to 4"),
        ("Bus 1 --confirm", r"no search 'Bus'. It has: 1 \(Van\)"),
        ("Taxi 1 --confirm", r"Give a number: 2 \(Taxi\), 3 \(Taxi\)"),
    ],
)
def test_a_wrong_request_says_what_to_give(case, words, message):
    with pytest.raises(TracerError, match=message):
        review(case, words)
