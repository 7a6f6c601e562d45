import io

import numpy as np
import pytest
import torch

from tests.routes.traffic import TWO_FLOWS, links_of, trips_along
from tracer_core.model.errors import Cancelled
from tracer_core.routes import lstm, lstm_training
from tracer_core.routes.lstm import Lstm, LstmWeights
from tracer_core.routes.lstm_training import LstmNetwork, train_lstm
from tracer_core.routes.predictor import NGram
from tracer_core.routes.selection import PredictorKind, accuracy, log_loss, train_predictors

LINKS = links_of(*TWO_FLOWS, "zefz", "fa")  # no one has driven to e or f
TRIPS = trips_along(*TWO_FLOWS * 300)


@pytest.fixture(scope="module")
def training():
    return train_predictors(LINKS, TRIPS)


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(lstm_training, "MOST_STEPS", 3)


def test_numpy_gives_what_torch_gives_whatever_is_cached(monkeypatch):
    monkeypatch.setattr(lstm, "MOST_CACHED_PATHS", 8)
    allowed = torch.ones(4, 5, dtype=torch.bool)
    allowed[:, :4].fill_diagonal_(False)
    torch.manual_seed(0)
    network = LstmNetwork(allowed)
    with torch.no_grad():
        network.output.weight *= 20  # so that a wrong state shows
    stored = LstmWeights.from_bytes(network.weights(list("abcd"), np.ones(4)).to_bytes())
    predictor = Lstm(links_of("abcd"), [], stored)
    for path in ("a", "abca", "abcad", "ab", "abcab", "dcbadcbadcba", "abcad", "bcad"):
        logits = network(torch.tensor([["abcd".index(camera) for camera in path]]))
        expected = dict(zip("abcd", logits[0, -1].softmax(0).tolist(), strict=False))
        del expected[path[-1]]
        assert predictor.network_output(path) == pytest.approx(expected, abs=1e-5)


def test_the_lstm_wins_where_a_long_memory_helps(training):
    accuracies = {each.kind: each.accuracy for each in training.predictors}
    assert training.best.kind is PredictorKind.LSTM
    assert accuracies.pop(PredictorKind.LSTM) == 1
    # Without that memory, one move in four is a coin's toss.
    assert list(accuracies.values()) == pytest.approx([0.875] * 3, abs=0.04)


def test_the_network_is_one_layer_of_128_units(training):
    assert training.weights.hidden_weights.shape == (4 * 128, 128)


def test_a_path_that_starts_mid_trip_gets_honest_odds(training):
    for path in ("z", "yz", "xyz"):
        shares = training.best.predictor.next_cameras(path)
        assert (shares["c"], shares["d"]) == pytest.approx((0.5, 0.5), abs=0.15)


def test_only_links_are_offered_and_none_is_ruled_out(training):
    shares = training.best.predictor.next_cameras("axyz")
    assert set(shares) == {"c", "d", "e"}
    assert shares["e"] > 0
    assert 0.95 < shares["c"] < sum(shares.values()) < 1


def test_at_a_camera_that_training_never_saw_the_links_decide(training):
    expected = NGram(LINKS, []).next_cameras("zef")
    assert training.best.predictor.next_cameras("zef") == pytest.approx(expected)


def test_a_move_first_seen_after_training_is_offered(training):
    predictor = Lstm(LINKS, TRIPS + trips_along("xd"), training.weights)
    assert predictor.next_cameras("x")["d"] > 0


def test_the_seed_alone_settles_the_weights(brief):
    first, again, other = (train_lstm(LINKS, TRIPS, seed).hidden_weights for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_training_stops_early_once_it_has_nothing_to_learn():
    shares = []
    train_lstm(LINKS, trips_along(*["yzc", "yzd", "yz"] * 20), 0, lambda p: shares.append(p.share))
    assert shares == sorted(shares)
    assert shares[-1] < 0.5


@pytest.mark.parametrize("route", ["a", "zef" * 90], ids=["no moves", "very long"])
def test_odd_trips_train_too(brief, route):
    weights = train_lstm(LINKS, trips_along(route, route))
    assert 0 < sum(Lstm(LINKS, [], weights).next_cameras(route).values()) < 1


def test_training_can_be_cancelled_and_leaves_torch_as_it_was():
    def cancel(progress):
        raise Cancelled

    threads, random = torch.get_num_threads(), torch.get_rng_state()
    with pytest.raises(Cancelled):
        train_predictors(LINKS, TRIPS, on_progress=cancel)
    assert torch.get_num_threads() == threads
    assert torch.equal(torch.get_rng_state(), random)


def test_weights_that_need_pickle_or_are_cut_off_are_refused(training):
    pickled = io.BytesIO()
    np.savez(pickled, **vars(training.weights) | {"cameras": np.array([{}], object)})
    for blob in (pickled.getvalue(), training.weights.to_bytes()[:5000], b"", b"text"):
        with pytest.raises(ValueError, match="cannot be read"):
            LstmWeights.from_bytes(blob)


@pytest.mark.parametrize("trips", [[], TRIPS[:1], TRIPS[:10]])
def test_too_little_history_leaves_the_n_gram_unscored(trips):
    training = train_predictors(LINKS, trips)
    assert (training.best.kind, training.best.accuracy) == (PredictorKind.NGRAM, None)
    assert training.weights is None
    assert training.best.predictor.next_cameras("a")["x"] > 0.5


def test_history_with_no_moves_has_no_accuracy():
    assert train_predictors(LINKS, trips_along(*"a" * 50)).best.accuracy is None


def test_scores_count_moves_and_endings():
    class Fixed:
        def next_cameras(self, path):
            return {"x": 0.5, "y": 0.25}

    trips = trips_along("axy")
    assert accuracy(Fixed(), trips) == 0.5
    assert log_loss(Fixed(), trips) == pytest.approx(np.log(2 * 4 * 4) / 3)
