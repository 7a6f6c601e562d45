import numpy as np
import pytest

from tracer_core.index.finding import level as module
from tracer_core.index.finding.level import Level, codes_of

CODES = codes_of(np.random.default_rng(0).standard_normal((500, 32)))
IDS = 3 * np.arange(1, 501)
# All, a few, most, and most but none of the nearest.
MASKS = IDS > 0, IDS % 7 == 0, IDS % 7 != 0, CODES @ CODES[3].astype(float) < 5000


def level_in(folder):
    level = Level(folder, "test", {"codes": 32})
    level.reload()
    return level


@pytest.mark.parametrize("rows", [*map(np.flatnonzero, MASKS)])
def test_the_nearest_of_the_chosen_rows_are_those_of_brute_force(tmp_path, monkeypatch, rows):
    monkeypatch.setattr(module, "_BLOCK_ROWS", 64)
    level = level_in(tmp_path)
    level.append(IDS, {"codes": CODES})
    cosines = CODES[rows] @ CODES[3].astype(float) / np.linalg.norm(CODES[rows], axis=1)
    assert level.nearest("codes", CODES[3], rows, 5).tolist() == np.argsort(-cosines)[:5].tolist()


def test_rows_that_a_kill_cut_short_are_written_again(tmp_path):
    level_in(tmp_path).append(IDS[:100], {"codes": CODES[:100]})
    with (tmp_path / "test.codes").open("ab") as file:
        file.write(bytes(50))
    level = level_in(tmp_path)
    assert level.last_id == 300
    level.append(IDS[100:], {"codes": CODES[100:]})
    again = level_in(tmp_path)
    assert np.array_equal(again.column("codes"), CODES)
    assert again.rows_of(np.array([3, 4, 1500, 9000])).tolist() == [0, -1, 499, -1]


@pytest.mark.parametrize("width", [8, 800])
def test_chosen_rows_come_back_as_they_were_written(tmp_path, width):
    codes = codes_of(np.random.default_rng(1).standard_normal((500, width)))
    level, rows = Level(tmp_path, "test", {"codes": width}), np.array([0, 7, 8, 499])
    level.append(IDS, {"codes": codes})
    assert np.array_equal(level.take("codes", rows), codes[rows])
