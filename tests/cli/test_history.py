import json

from typer.testing import CliRunner

from tests.case.staged import new_case, new_site, route
from tracer_core.cli.app import app


def tracer(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_a_table_is_added_once_listed_and_removed(tmp_path):
    site, table = new_site(tmp_path / "site").folder, tmp_path / "may.csv"
    table.write_text("vehicle,camera,enter,leave\n7,a,2026-05-04 09:00:00,2026-05-04 09:00:04\n")
    assert tracer("history", "add", site, table) == "Added batch 1, may.csv (visits: 1).\n"
    assert "Nothing was added" in tracer("history", "add", site, table)
    assert "batch 1, may.csv" in tracer("history", "list", site)
    assert "Removed batch 1" in tracer("history", "remove", site, 1)
    assert "no history" in tracer("history", "list", site)


def test_a_confirmed_route_is_learned_and_forgotten(tmp_path):
    case, site = new_case(tmp_path), tmp_path / "site"
    route(case, "Van")
    tracer("review", case.path, "Van", 1, "--confirm", "--basis", "plate")
    tracer("history", "learn", case.path, "Van")
    [batch] = json.loads(tracer("history", "list", site, "--json"))
    assert (batch["source"], batch["visits"]) == ("Van in row.tracer", 2)
    assert batch["confirmed_route"]
    assert "is no longer in history" in tracer("history", "forget", case.path, 1)
    assert "was not in history" in tracer("history", "forget", case.path, 1)
    assert json.loads(tracer("history", "list", site, "--json")) == []
