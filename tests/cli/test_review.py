import json
import shlex

import pytest
from typer.testing import CliRunner

from tests.case.filmed import edit, filmed_case, hit_events, remove_site, search
from tracer_core.case.store import Case
from tracer_core.cli.app import app
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Outcome, Scope, SearchContinued, SearchEnded
from tracer_core.workflow.details import hash_sources
from tracer_core.workflow.investigation import Investigation

TIME = "2026-05-04T09:00:20Z"


@pytest.fixture
def case(tmp_path):
    return filmed_case(tmp_path)


@pytest.fixture
def replans(monkeypatch):
    """Stands in for the models: each re-plan finds one more hit."""
    asked = []

    def replan(investigation, query, *_):
        asked.append(query)
        found = hit_events(investigation.site, 5, "e", 140)
        for event in (SearchContinued(Scope()), *found, SearchEnded(Outcome.DONE, "End", 9, 1.0)):
            investigation.case.append(query, event, ())
            yield event

    monkeypatch.setattr(Investigation, "replan", replan)
    return asked


def invoke(case, line):
    words = [str(case) if word == "CASE" else word for word in shlex.split(line)]
    return CliRunner().invoke(app, words, catch_exceptions=False)


def run(case, line):
    result = invoke(case, line)
    assert result.exit_code == 0, result.output
    return result.stdout


def hits(case):
    return json.loads(run(case, "hits CASE 1 --json"))["hits"]


def test_hits_are_reviewed_by_their_place_in_time(case):
    said = run(case, "review CASE Van 1 --confirm --basis plate")
    assert "camera b at 2026-05-04T09:00:40.000+00:00, is now confirmed" in said
    for words in ("2 --reject --no-replan", "3 --unsure", "4 --unsure", "4 --undo"):
        run(case, f"review CASE 1 {words}")
    shown = json.loads(run(case, "hits CASE 1 --json"))
    states = [(hit["number"], hit["state"]) for hit in shown["hits"] + shown["rejected"]]
    assert states == [(1, "confirmed"), (3, "unsure"), (4, "proposed"), (2, "rejected")]


def test_a_rejected_hit_is_no_part_of_a_route_in_json(case, replans, monkeypatch):
    monkeypatch.setattr(Investigation, "keep_looking", Investigation.replan)
    run(case, "review CASE 1 2 --reject --no-replan")
    [went_on] = json.loads(run(case, "keep-looking CASE 1 --json"))
    for shown in (went_on, json.loads(run(case, "hits CASE 1 --json"))):
        assert 2 not in [hit["number"] for hit in shown["hits"]]
        assert [hit["number"] for hit in shown["rejected"]] == [2]


@pytest.mark.parametrize("line", ["undo CASE 1", "review CASE 1 1 --undo"])
def test_taking_back_a_rejection_plans_again_and_taking_back_a_doubt_does_not(case, replans, line):
    run(case, "review CASE 1 1 --unsure")
    run(case, line)
    assert replans == []
    run(case, "review CASE 1 1 --reject --no-replan")
    run(case, line)
    assert replans == [1]


@pytest.mark.parametrize("words", ["--reject", "--runner-up 1"])
def test_a_rejection_or_a_runner_up_plans_again_where_the_site_is_there(case, replans, words):
    assert "09:02:20" in run(case, f"review CASE 1 1 {words}")
    remove_site(case)
    assert "not planned again" in invoke(case, "review CASE 1 3 --reject").stderr
    assert replans == [1]


def test_a_sighting_a_note_a_label_and_a_viewing_are_listed_logged_and_undone(case):
    run(case, f"add-hit CASE 1 --camera b --time {TIME} --box 5,5,40,40 --no-replan")
    run(case, "note CASE 1 'Roof rack' --hit 1")
    run(case, f"watched CASE 1 c {TIME} 2026-05-04T09:01:00Z")
    run(case, "label CASE 1 --name 'White van'")
    listed = run(case, "hits CASE 'White van'")
    for words in ("Added by the analyst", "Note: Roof rack", "Runner-up 1: camera b"):
        assert words in listed
    assert "Undone: named White van" in run(case, "undo CASE 1")
    log = json.loads(run(case, "log CASE --json"))
    assert [entry["what"] for entry in log["entries"][-5:]] == [
        "Search 1: candidate -1 at camera b added by hand",
        "Search 1: note on candidate -1: Roof rack",
        "Search 1: camera c watched for 40 s",
        "Search 1: named White van, in #0072b2",
        "Search 1: decision 4 undone",
    ]


def test_only_footage_that_exists_is_logged_as_watched(case):
    with pytest.raises(TracerError, match="'c' has no footage between"):
        invoke(case, "watched CASE 1 c 2026-05-04T10:00Z 2026-05-04T11:00Z")
    said = run(case, "watched CASE 1 C 2026-05-04T09:02Z 2026-05-04T11:00Z")
    assert "30 s of footage" in said and "camera c watched for 30 s" in run(case, "log CASE")


def test_undoing_a_review_names_the_hit_as_it_is_listed(case):
    run(case, "review CASE 1 2 --unsure")
    assert "That is hit 2, at camera c" in run(case, "undo CASE 1")


def test_details_change_one_at_a_time_and_reading_them_logs_nothing(case):
    run(case, "details CASE --number 2026/114 --purpose Theft")
    run(case, "details CASE --purpose '' --authority 'Warrant 9'")
    head, shown = Case(case).log_head(), json.loads(run(case, "details CASE --json"))
    assert [shown[name] for name in ("number", "purpose", "authority")] == [
        "2026/114",
        "",
        "Warrant 9",
    ]
    assert Case(case).log_head() == head


def test_verify_exits_by_what_it_found(case):
    assert invoke(case, "verify CASE").exit_code == 3
    with Investigation.open(case) as investigation:
        hash_sources(investigation)
    assert "Passed" in run(case, f"verify CASE --head {Case(case).log_head()}")
    run(case, "review CASE 1 1 --unsure")
    edit(case, "UPDATE log SET data = replace(data, 'unsure', 'rejected')")
    failed = invoke(case, "verify CASE --json")
    assert (failed.exit_code, json.loads(failed.stdout)["result"]) == (1, "changed")


def test_a_clock_is_suggested_matched_typed_and_shown(tmp_path):
    case = filmed_case(tmp_path, {"b": 420})
    for number in range(1, 5):
        run(case, f"review CASE 1 {number} --confirm --basis mark")
    [found] = json.loads(run(case, "clock suggest CASE --apply --json"))
    assert (found["recorder"], round(found["offset_s"] / 60)) == ("B", -7)
    assert "no support" in hits(case)[0]["evidence"][1]["text"]
    assert "Search 1 is out of date" not in invoke(case, "clock set CASE b --unchecked").stderr
    matched = invoke(case, f"clock match CASE b 2026-05-04T09:07:20Z a {TIME}")
    assert "7 min fast" in matched.stdout and "Search 1 is out of date" in matched.stderr
    run(case.parent / "site", "clock set CASE B --fast 7m2s --within 1")
    assert hits(case)[0]["time"] == "2026-05-04T09:00:38.000+00:00"
    _, shown, shop, _ = json.loads(run(case, "clock show CASE --history --json"))
    assert (shown["offset_s"], shown["uncertainty_s"], shop["cameras"]) == (-422, 1, ["c", "d"])
    methods = [each["method"] for each in shown["earlier"]]
    assert methods == ["unchecked", "from hits", "unchecked", "same moment"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("review CASE 1 1", "Give one of"),
        ("review CASE 1 1 --unsure --reject", "Give one of"),
        ("review CASE 1 1 --confirm", "--basis go together"),
        ("review CASE 1 0 --unsure", "numbered 1 to 4"),
        ("review CASE 1 5 --unsure", "numbered 1 to 4"),
        ("review CASE 1 1 --runner-up 2", "no runner-up number 2"),
        ("review CASE Bus 1 --unsure", r"no search 'Bus'. It has: 1 \(Van\)"),
        ("review CASE Van 1 --unsure", r"Give a number: 1 \(Van\), 2 \(Van\)"),
        ("add-hit CASE 1 --camera a", "Give either"),
        ("add-hit CASE 1 --closest 1", "It has none"),
        ("clock set CASE b", "Give what to change"),
        ("clock set CASE q --slow 1", "no camera 'q'"),
    ],
)
def test_a_wrong_request_says_what_to_give(case, line, message):
    with Investigation.open(case) as investigation:
        search(investigation, cameras="")
    with pytest.raises(TracerError, match=message):
        run(case, line)
