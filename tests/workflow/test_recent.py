import pytest

from tracer_core.workflow.recent import recent_cases, remember_case


@pytest.fixture
def cases(tmp_path):
    paths = [tmp_path / f"Roubo nº {number}.tracer" for number in range(12)]
    for path in paths:
        path.touch()
    return paths


def test_the_last_ten_are_listed_once_each_newest_first(cases):
    for case in [*cases, cases[5]]:
        remember_case(case)
    assert recent_cases() == [cases[number] for number in (5, 11, 10, 9, 8, 7, 6, 4, 3, 2)]


def test_a_case_on_an_absent_drive_is_hidden_until_it_returns(cases):
    remember_case(cases[0])
    cases[0].unlink()
    remember_case(cases[1])
    assert recent_cases() == [cases[1]]
    cases[0].touch()
    assert recent_cases() == [cases[1], cases[0]]


def test_a_list_that_cannot_be_written_is_no_error(cases, monkeypatch):
    monkeypatch.setenv("TRACER_HOME", str(cases[0]))
    remember_case(cases[1])
    assert recent_cases() == []
