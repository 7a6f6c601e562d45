import json
from itertools import chain

from typer.testing import CliRunner

from tests.case.staged import new_site
from tests.routes.traffic import trips_along
from tracer_core.cli.app import app
from tracer_core.workflow.history import add_visits


def train(site, *options):
    return CliRunner().invoke(app, ["train", str(site.folder), *options], catch_exceptions=False)


def test_no_history_is_no_error(tmp_path):
    result = train(new_site(tmp_path / "site"))
    assert result.exit_code == 0
    assert "Trips in history: 0" in result.stdout
    assert "too little" in result.stdout


def test_json_gives_each_predictors_accuracy_and_the_choice(tmp_path):
    site = new_site(tmp_path / "site")
    add_visits(site, chain(*trips_along(*["abcba"] * 100)), "traffic")
    report = json.loads(train(site, "--json").stdout)
    assert (report["trips"], report["held_out_trips"], report["chosen"]) == (100, 15, "n-gram")
    accuracies = {each["kind"]: each["accuracy"] for each in report["predictors"]}
    assert (accuracies["published-frequency"], accuracies["n-gram"]) == (0.75, 1)
