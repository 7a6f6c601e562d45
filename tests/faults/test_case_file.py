"""A case that is opened twice, damaged or too new."""

import random
from contextlib import suppress

import pytest

from tests.case.filmed import edit
from tests.faults import jobs
from tracer_core.model.errors import TracerError
from tracer_core.model.verification import Result
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import add_note
from tracer_core.workflow.verify import verify_case

PAGE = 4096


def test_another_program_may_review_while_this_one_searches(
    searched, scripted_models, tracer_program
):
    with Investigation.open(searched / jobs.CASE) as case:
        events = jobs.follow(case)
        shown = [next(events), next(events)]
        tracer_program.output("note", case.path, 2, "Theirs")
        shown += events
        add_note(case, 2, None, "Ours")
    stored = jobs.verified(searched).trajectory(2)
    assert stored.events == shown
    assert [note.text for note in stored.decisions] == ["Theirs", "Ours"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: edit(path, "PRAGMA user_version = 99"), "Update Tracer"),
        (lambda path: path.write_bytes(path.read_bytes()[: 3 * PAGE]), "Restore a copy"),
    ],
)
def test_a_newer_or_cut_case_is_refused_and_left_alone(searched, tracer_program, spoil, message):
    spoil(path := searched / jobs.CASE)
    before = path.read_bytes()
    refusal = tracer_program.refusal("note", path, 1, "A note")
    assert str(path) in refusal and message in refusal
    assert path.read_bytes() == before


def test_damage_anywhere_gives_a_message_or_fails_verifying_or_changes_nothing(searched):
    path, dice = searched / jobs.CASE, random.Random(3)
    sound, events = path.read_bytes(), jobs.verified(searched).trajectory(1).events
    refused = 0
    for _ in range(150):
        size = dice.choice((1, 1, 16, 512))
        at = dice.randrange(len(sound) - size)
        path.write_bytes(sound[:at] + dice.randbytes(size) + sound[at + size :])
        passed = False
        with suppress(TracerError):
            passed = not verify_case(path).having(Result.CHANGED)
        try:
            with Investigation.open(path) as case:
                found = [each.events for each in case.trajectories()]
        except TracerError as error:
            assert str(path) in str(error)
            refused += 1
        else:
            assert not passed or found == [events], f"{size} bytes at {at}"
    assert refused
