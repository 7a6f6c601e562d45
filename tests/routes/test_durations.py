import numpy as np
import pytest
from scipy import stats

from tracer_core.model.network import Visit
from tracer_core.routes.duration import Duration
from tracer_core.routes.durations import Durations

MIDNIGHT_S = 1_799_971_200.0
HOUR_S, DAY_S = 3600.0, 86_400.0
QUARTILES = np.array([0.25, 0.5, 0.75])


def moves(travel_s, at_s, count, cameras="ab"):
    first, second = cameras
    leaves_s = MIDNIGHT_S + at_s + np.arange(count)
    return [
        (Visit("v", first, t - 4, t), Visit("v", second, t + travel_s, t + travel_s + 4))
        for t in leaves_s
    ]


def median_s(trips, at_s=0.0, cameras="ab", timezone="UTC"):
    durations = Durations(trips, lambda *_: (300.0,), timezone)
    return durations.travel_at(*cameras, MIDNIGHT_S + at_s).duration.quantile(0.5)


def test_a_sum_of_durations_matches_sampled_sums():
    random = np.random.default_rng(0)
    sums = random.lognormal(np.log(20), 0.5, 50_000) + random.lognormal(np.log(4), 1.0, 50_000)
    total = Duration.around(20, 0.5) + Duration.around(4, 1.0)
    assert total.quantiles(QUARTILES) == pytest.approx(np.quantile(sums, QUARTILES), rel=0.03)


def test_what_is_left_of_a_duration_follows_its_survival_curve():
    whole = stats.lognorm(0.7, scale=10)
    left = Duration.around(10, 0.7).beyond(np.array([15.0]), np.ones(1))
    expected = whole.isf(whole.sf(15) * (1 - QUARTILES)) - 15
    assert left.quantiles(QUARTILES) == pytest.approx(expected, rel=0.03)


def test_with_no_history_travel_time_is_that_of_town_driving():
    assert 300 / (60 / 3.6) < median_s([]) < 300 / (20 / 3.6)


def test_the_rush_hour_slot_is_slower_than_the_night_on_the_same_link():
    trips = moves(60, 8 * HOUR_S, 80) + moves(20, 2 * HOUR_S, 80)
    assert median_s(trips, DAY_S + 8 * HOUR_S + 30) == pytest.approx(60, rel=0.15)
    assert median_s(trips, DAY_S + 2 * HOUR_S + 30) == pytest.approx(20, rel=0.15)


def test_one_slow_trip_hardly_moves_its_slot_from_the_links_usual_time():
    trips = moves(20, 2 * HOUR_S, 80) + moves(60, 8 * HOUR_S, 1)
    assert median_s(trips, 8 * HOUR_S + 30) < 26


def test_a_link_nobody_took_borrows_the_pace_of_the_site():
    assert median_s(moves(90, 0, 80, "xy")) == pytest.approx(90, rel=0.15)


def test_recent_trips_outweigh_older_ones():
    assert median_s(moves(20, -200 * DAY_S, 100) + moves(60, 0, 40), 12 * HOUR_S) > 45
