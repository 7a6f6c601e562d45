import numpy as np
import pytest

from tracer_core.index.finding.learning import Learned, average_precision, learn
from tracer_core.index.finding.pairs import pairs_in
from tracer_core.index.finding.ranking import Ranking
from tracer_core.index.finding.training import train_networks
from tracer_core.index.store import TrackStore
from tracer_core.model.network import Visit
from tracer_core.model.trips import trips_in
from tracer_core.routes.network import RouteNetwork
from tracer_core.workflow.find_training import learned_text, stored_networks, train_ranking


def journeys(count):
    """From a to b in about 20 s, and on to c in about 40 s more."""
    random = np.random.default_rng(0)
    return [
        Visit(str(number), camera, at_s, at_s + 2)
        for number, start_s in enumerate(1.7e9 + random.uniform(0, 3000, count))
        for camera, at_s in zip("abc", start_s + random.normal([0, 22, 64], 2), strict=True)
    ]


def test_average_precision_is_the_papers_and_ties_do_not_flatter():
    right = np.array([True, False, True, False])
    assert average_precision(np.array([4, 3, 2, 1]), right) == pytest.approx((1 + 2 / 3) / 2)
    assert average_precision(np.zeros(4), right) == pytest.approx((1 / 3 + 2 / 4) / 2)


def test_the_networks_learn_each_distances_travel_time_and_how_far_to_trust_looks():
    random = np.random.default_rng(0)
    pairs = pairs_in(trips_in(journeys(150)), lambda a, b: 200 if "c" in a + b else 100, 0)
    pairs = pairs.pictured(lambda a, b: 10 * random.normal(a.vehicle == b.vehicle))
    networks = train_networks(pairs, 0, lambda: None)
    soon, usual, late = networks.space_time(np.full(3, 100), np.array([1, 20, 200]))
    assert soon < 0 < usual and late < 0
    assert networks.space_time(np.array([200]), np.array([45])) > 0
    assert networks.hidden.shape == (64, 2)
    assert networks.fusion[0, 0] == pytest.approx(0.1, abs=0.05)  # the true log ratio's slope


def test_networks_learned_from_a_sites_trips_rank_the_timely_track_first(row_site):
    learned = learn(TrackStore(row_site, "blocks"), None, trips_in(journeys(80)), lambda: None)
    assert learned.precision > 0.6  # a guess gets about a quarter
    ranking = Ranking(row_site.map, RouteNetwork(row_site.map), learned.networks)
    others = [Visit("", "b", at_s, at_s + 2) for at_s in (3, 22, 300)]
    assert ranking.scores(np.zeros(3), Visit("", "a", 0, 2), others).argmax() == 1


def test_with_little_history_travel_times_stay(row_site):
    row_site.history_store.add(journeys(10), "few")
    learned = train_ranking(row_site, "blocks")
    assert "holds 10 journeys" in learned_text(learned)
    assert stored_networks(row_site, row_site.history_store.batches()) is None


@pytest.mark.parametrize("precision", [0.4, 0.6])
def test_networks_are_kept_if_better_and_until_their_history_goes(
    row_site,
    monkeypatch,
    precision,
):
    networks = train_networks(pairs_in(trips_in(journeys(20)), lambda *_: 100, 0), 0, lambda: None)
    learned, history = Learned(50, networks, precision, 0.5), row_site.history_store
    monkeypatch.setattr("tracer_core.simulate.workers.Workers.run", lambda *_: [learned])
    first = history.add(journeys(50), "first").batch
    train_ranking(row_site, "blocks")
    history.add(journeys(5), "later")
    stored = stored_networks(row_site, history.batches())
    assert np.array_equal(stored.hidden, networks.hidden) if precision > 0.5 else stored is None
    history.remove(first.id)
    assert stored_networks(row_site, history.batches()) is None
