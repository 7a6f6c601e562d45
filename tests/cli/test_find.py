import json

import pytest
from typer.testing import CliRunner

from tracer_core.cli.app import app
from tracer_core.model.errors import TracerError
from tracer_core.workflow.investigation import Investigation


@pytest.fixture
def tracer(row_site, tmp_path):
    def run(command, *options):
        arguments = [command, str(row_site.folder), str(tmp_path / "case.tracer"), *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    return run


def test_a_result_is_what_search_and_follow_start_from(tracer, monkeypatch):
    options = "--plate", "BLU*", "--indexed-only", "--json"
    answer = json.loads(tracer("find", *options))
    [result] = answer["results"]
    assert (result["camera"], result["colour"], result["similarity"]) == ("b", "blue", None)
    assert answer["searched"]["share"] == pytest.approx(2 / 3, abs=0.01)
    starts = []

    def follow(_, moment, box, *rest):
        starts.append((moment, box))
        raise TracerError("far enough")

    monkeypatch.setattr(Investigation, "follow", follow)
    for command in (("search", *result["search"]), ("find", *options, "--follow", "1")):
        with pytest.raises(TracerError, match="far enough"):
            tracer(*command)
    assert starts[0] == starts[1]


def test_an_empty_answer_says_how_much_was_searched_and_read(tracer):
    text = tracer("find", "--plate", "ZZ99ZZZ", "--area", "52,0,120", "--colour", "Red")
    assert text.startswith("No plate that could be read fits.\nSearched all of the 20 s")
    assert "2 passed the filter “red”. Readable plates: 1 of 2. The vehicle may be among" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "Say what to find"),
        (("--plate", "*"), "at least one letter"),
        (("--plate", "A", "--box", "1,2,3,4"), "needs a picture"),
        (("--seen-at", "a"), "together"),
        (("--plate", "A", "--type", "tank"), "Choose from car"),
        (("--plate", "A", "--area", "10,10,5"), "No camera"),
        (("--plate", "A", "--from", "2030-01-01 00:00"), "no footage"),
        (("--image", "absent.jpg"), "absent.jpg"),
    ],
)
def test_a_wrong_query_is_refused_before_a_case_is_made(tracer, tmp_path, options, message):
    with pytest.raises(TracerError, match=message):
        tracer("find", *options)
    assert not (tmp_path / "case.tracer").exists()
