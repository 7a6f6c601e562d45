import pytest

from tracer_core.model.errors import TracerError
from tracer_core.model.times import clock_time, format_time, local_time, parse_time

BERLIN = "Europe/Berlin"
NOON_UTC_S = 1_779_278_400  # date -u -d "2026-05-20 12:00" +%s


@pytest.mark.parametrize(
    "text",
    [
        "2026-05-20T12:00:00Z",
        "2026-05-20t12:00:00z",
        "2026-05-20T14:00:00.000+02:00",
        "2026-05-20T07:00:00−05:00",
        "2026-05-20 17:30:00 +0530",
        "2026-05-20 12:00:00 UTC",
        "2026-05-20 15:00:00 UTC+3",
        "2026-05-20 09:00 GMT-03:00",
        "2026-05-20 14:00:00 CEST",
        " 2026-05-20\u00a0 14:00 ",
        "2026/5/20 14:00:00",
        "20260520_140000",
        "20.05.2026 14:00:00,000",
        "20/05/2026, 14:00",
        "5/20/2026 2:00:00\u202fPM",
        "20-May-2026 14:00",
        "May 20, 2026 2 p.m.",
        "Wed, 20 May 2026 12:00:00 GMT",
    ],
)
def test_the_usual_spellings_give_one_time(text):
    assert parse_time(text, BERLIN) == NOON_UTC_S


def test_a_date_that_starts_with_its_year_is_never_ambiguous():
    assert parse_time("2026/05/04 12:00", "UTC") == NOON_UTC_S - 16 * 86_400


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("04/05/2026 09:00", "2026-04-05 or 2026-05-04"),
        ("20/05/26 09:00", "2020-05-26 or 2026-05-20"),
        ("2026-10-25 02:30", r"twice.*02:30:00\+02:00.*02:30:00\+01:00"),
        ("2026-03-29 02:30", "never happened"),
        ("2026-05-20 14:00 EST", "EST .* not the time kept in Europe/Berlin"),
        ("2026-05-20", "time of day"),
        ("2026-05-20+02:00", "time of day"),
        ("2026-05-20-05:00", "time of day"),
        ("46162.5", "time of day"),
        ("", "time of day"),
        ("14:00:00", "not a full date"),
        ("20 May 14:00", "not a full date"),
        ("2026-02-30 14:00", "not a full date"),
        ("2026-05-20 14:00 +99:00", "not a full date"),
        ("0001-01-01T00:00:00", "year"),
    ],
)
def test_an_unclear_time_is_never_guessed(text, message):
    with pytest.raises(TracerError, match=message):
        parse_time(text, BERLIN)


def test_an_abbreviation_settles_the_repeated_hour():
    summer_s, winter_s = (parse_time(f"2026-10-25 02:30 {z}", BERLIN) for z in ("CEST", "CET"))
    assert winter_s - summer_s == 3600
    assert format_time(winter_s, BERLIN) == "2026-10-25T02:30:00.000+01:00"


@pytest.mark.parametrize("zone", ["Mars/Olympus", "", "Europe", "../etc", "+02:00"])
def test_an_unknown_zone_gets_examples(zone):
    with pytest.raises(TracerError, match="such as Europe/Lisbon"):
        parse_time("2026-05-20 14:00", zone)


@pytest.mark.parametrize(
    ("after_s", "seconds"), [(0, "00.000"), (0.7, "00.700"), (1 / 12, "00.084"), (0.9996, "01.000")]
)
def test_a_printed_time_is_never_earlier_than_the_time_itself(after_s, seconds):
    assert format_time(NOON_UTC_S + after_s, BERLIN) == f"2026-05-20T14:00:{seconds}+02:00"


def test_clock_times_are_local_and_never_run_ahead():
    assert local_time(NOON_UTC_S, BERLIN).hour == 14
    assert clock_time(NOON_UTC_S + 83.99, BERLIN) == "14:01:23"
    shown = [clock_time(NOON_UTC_S + tenth / 10, BERLIN, tenths=True) for tenth in range(10)]
    assert shown == [f"14:00:00.{tenth}" for tenth in range(10)]
