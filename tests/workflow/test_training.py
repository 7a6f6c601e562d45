import multiprocessing
import shutil
import subprocess
import sys
from itertools import chain

import pytest

from tests.case.staged import new_site
from tests.routes.traffic import TWO_FLOWS, links_of, trips_along
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.network import Camera, Link, SiteMap
from tracer_core.routes.lstm import Lstm
from tracer_core.routes.predictor import LocalFrequency, NGram
from tracer_core.site.history import StoredPredictor
from tracer_core.site.store import Site
from tracer_core.workflow.history import add_visits, list_history, remove_history
from tracer_core.workflow.training import site_network, train_site

LINKS = links_of(*TWO_FLOWS)
SITE_MAP = SiteMap(
    "Street", "UTC", tuple(Camera(c, c) for c in LINKS), tuple(Link(*e) for e in LINKS.edges)
)


def add(site, *routes):
    return add_visits(site, chain(*trips_along(*routes)), "traffic").batch.id


@pytest.fixture
def site(tmp_path):
    return new_site(tmp_path / "site", SITE_MAP)


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    site = new_site(tmp_path_factory.mktemp("trained") / "site", SITE_MAP)
    add(site, *TWO_FLOWS * 150)
    add_visits(site, trips_along(*["axy"] * 301)[-1], "another vehicle")
    shares = []
    return site, train_site(site, lambda progress: shares.append(progress.share)), shares


@pytest.fixture
def trained_site(training, tmp_path):
    return Site.open(shutil.copytree(training[0].folder, tmp_path / "copy"))


def test_training_reports_progress_and_every_predictor(training):
    _, report, shares = training
    assert (report.trips, report.held_out_trips, len(report.predictors)) == (301, 45, 4)
    assert (report.chosen.kind, report.chosen.accuracy) == ("lstm", 1)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1


def test_a_process_runs_the_stored_lstm_without_torch(trained_site):
    program = """
import pathlib, sys
from tracer_core.site.store import Site
from tracer_core.workflow import history, review, training
assert not {"scipy", "networkx"} & set(sys.modules)
network = training.site_network(Site.open(pathlib.Path(sys.argv[1])))
assert network.predictor.next_cameras("axyz")["c"] > 0.9
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program, trained_site.folder], check=True)


def test_the_lstm_outlasts_history_that_it_never_saw(trained_site):
    remove_history(trained_site, add(trained_site, "bxy"))
    assert isinstance(site_network(trained_site).predictor, Lstm)


def test_the_lstm_goes_with_any_batch_that_it_was_trained_on(trained_site):
    remove_history(trained_site, 2)
    assert isinstance(site_network(trained_site).predictor, NGram)
    assert trained_site.history_store.snapshot().predictor is None


def test_weights_are_not_stored_if_their_history_was_removed_meanwhile(site):
    add(site, "axy")
    trained_on = list_history(site)
    remove_history(site, 1)
    with pytest.raises(TracerError, match="during training"):
        site.history_store.store_predictor(StoredPredictor("lstm", b"weights"), trained_on)


def test_history_that_was_never_trained_on_is_used_by_the_n_gram(site):
    add(site, *["yzc"] * 50)
    predictor = site_network(site).predictor
    assert isinstance(predictor, NGram)
    assert predictor.next_cameras("yz")["c"] > 0.95


def test_a_chosen_counting_predictor_follows_history_without_training_again(site):
    site.history_store.store_predictor(StoredPredictor("local-frequency", None), [])
    add(site, *["yzd"] * 50)
    predictor = site_network(site).predictor
    assert isinstance(predictor, LocalFrequency)
    assert predictor.next_cameras("z")["d"] > 0.9


def test_cancelled_training_stores_nothing_and_leaves_no_process(site):
    def cancel(progress):
        raise Cancelled

    others = set(multiprocessing.active_children())
    with pytest.raises(Cancelled):
        train_site(site, cancel)
    assert site.history_store.snapshot().predictor is None
    assert set(multiprocessing.active_children()) <= others


@pytest.mark.parametrize("stored", [("lstm", b"PK"), ("lstm", None), ("oracle", None)])
def test_a_damaged_predictor_says_to_train_again(site, stored):
    site.history_store.store_predictor(StoredPredictor(*stored), [])
    with pytest.raises(TracerError, match=r"is damaged.*Train it again"):
        site_network(site)
