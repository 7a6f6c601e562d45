from dataclasses import replace

import numpy as np
import pytest

from tests.index.street import START_S
from tracer_core.index.finding.ranking import Ranking
from tracer_core.index.finding.searcher import Searcher
from tracer_core.index.store import TrackStore
from tracer_core.model.audit import HashedFile
from tracer_core.model.finding import Answer, Example, Origin, Searched, Wanted
from tracer_core.model.network import Link
from tracer_core.model.plate_pattern import PlatePattern
from tracer_core.model.plates import Plate, fingerprint_of
from tracer_core.model.progress import ignore_progress
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Scope
from tracer_core.routes.network import RouteNetwork
from tracer_core.vision.features import COLOUR_NAMES
from tracer_core.workflow.find_levels import stored_calibration
from tracer_core.workflow.find_words import looks_text, searched_text
from tracer_core.workflow.indexing import delete_index


class Desk:
    def __init__(self, site):
        self.store = TrackStore(site, "blocks")
        self.searcher = Searcher(self.store, *stored_calibration(self.store))
        site_map = replace(site.map, links=(Link("a", "b"), Link("b", "c")))
        self.ranking = Ranking(site_map, RouteNetwork(site_map), None)
        self.red = next(each for each in self.store.tracks() if each.plate_text == "RED1234")

    def answers(self, wanted):
        self.searcher.refresh(ignore_progress)
        return list(self.searcher.search(wanted, self.ranking))

    def ids(self, wanted):
        return [each.candidate.id for each in self.answers(wanted)[-1].results]

    def example(self, plate=None, origin=None):
        return Example(HashedFile("", 0, ""), b"", self.red.features, plate, origin)

    def add(self, changes):
        """Copies of the red track."""
        with self.store.writing() as catalogue:
            return [catalogue.insert(replace(self.red, **each)).id for each in changes]

    def at(self, camera, start_s):
        """The changes that move it to another camera for half a second."""
        recording = self.store.site.recordings_of(camera)[0].id
        times_s = START_S + start_s + np.array([0, 0.5])
        points = replace(self.red.points[[0, 1]], recordings=np.full(2, recording), times_s=times_s)
        moment = replace(self.red.clearest.moment, recording=recording, time_s=times_s[0])
        clearest = replace(self.red.clearest, moment=moment)
        return {"camera": camera, "points": points, "clearest": clearest, "plate": None}


@pytest.fixture
def desk(row_site):
    return Desk(row_site)


def unlike(desk, count, colour="red", seed=0):
    features = np.tile(desk.red.features, (count, 1))
    features[:, :-10] = np.random.default_rng(seed).standard_normal((count, features.shape[1] - 10))
    features[:, -10:-1] = np.array(COLOUR_NAMES) == colour
    return [{"features": row, "plate": None} for row in features]


def test_a_filter_finds_its_one_match_behind_hundreds_of_closer_tracks(desk):
    desk.add([{"plate": None}] * 400)
    [bus] = desk.add([unlike(desk, 1, "yellow")[0] | {"kind": 2}])
    assert desk.ids(Wanted(desk.example(), kind="bus")) == [bus]
    assert desk.ids(Wanted(desk.example(), colour="yellow")) == [bus]
    searched = desk.answers(Wanted(desk.example(), kind="bus"))[-1].searched
    assert (searched.tracks, searched.compared) == (405, 1)


def test_the_same_model_in_another_paint_is_not_called_very_alike(desk):
    features = np.concatenate(
        [desk.red.features[:-10], unlike(desk, 1, "blue")[0]["features"][-10:]]
    )
    [twin, resprayed] = desk.add([{}, {"features": features}])
    words = {r.candidate.id: looks_text(r) for r in desk.answers(Wanted(desk.example()))[0].results}
    assert words[twin] == "Looks very alike" != words[resprayed]


def test_a_plate_brings_up_a_track_that_its_looks_would_leave_out(desk):
    picture = fingerprint_of(np.random.default_rng(0).standard_normal(256))
    desk.add(unlike(desk, 400))
    away = {"features": desk.red.features * np.repeat([-1, 1], [96, 10])}
    read, unread = desk.add(
        [away | {"plate": Plate("XY12ABC", 1)}, away | {"plate": Plate(None, 0, b"", picture)}]
    )
    assert desk.ids(Wanted(desk.example(Plate("XY12ABC", 1)), most=5))[0] == read
    assert unread in desk.ids(Wanted(desk.example(Plate(None, 0, b"", picture)), most=40))
    assert desk.ids(Wanted(desk.example(), PlatePattern("XY12 ABC"), most=3))[0] == read


@pytest.mark.parametrize("typed", ["AB12CDE", "A?1*", "*C0E", "A812CDE", "AB12CDEX", "*2*", "ZZZ"])
def test_a_plate_query_misses_no_plate_that_fits(desk, typed):
    texts = ["AB12CDE", "AB12CD", "A812CDE", "B12CDE", "AB12COE", "EDC21BA", "AZ19XXX"]
    desk.add({"plate": Plate(text, 1)} for text in texts)
    pattern = PlatePattern(typed)
    fitting = [text for text in (*texts, "RED1234", "BLU5678") if pattern.score(text)]
    [answer] = desk.answers(Wanted(pattern=pattern))
    assert sorted(each.plate_text for each in answer.results) == sorted(fitting)
    assert [r.plate_fit for r in answer.results] == sorted(map(pattern.score, fitting))[::-1]
    assert (answer.searched.plates_read, answer.searched.plates_fitting) == (9, len(fitting))


def test_a_plate_of_which_only_one_end_was_read_is_found_after_the_whole(desk):
    desk.add({"plate": Plate(text, 1)} for text in ("AA85", "5YMD", "AA85YMD", "A85Y", "AA58"))
    [answer] = desk.answers(Wanted(pattern=PlatePattern("AA85 YMD")))
    whole, *parts = (each.plate_text for each in answer.results)
    assert (whole, sorted(parts)) == ("AA85YMD", ["5YMD", "AA85"])


def test_near_cameras_answer_first_and_a_twin_that_comes_too_soon_ranks_lower(desk):
    too_soon, on_time, distant = desk.add([desk.at("b", 0), desk.at("b", 9), desk.at("c", 0)])
    origin = Origin(desk.red.clearest, Span(desk.red.start_s, desk.red.end_s))
    near, whole = (
        [each.candidate.id for each in answer.results]
        for answer in desk.answers(Wanted(desk.example(origin=origin)))
    )
    assert distant in whole and distant not in near
    assert whole.index(on_time) < whole.index(too_soon)
    assert desk.red.id not in whole


def test_only_the_chosen_cameras_and_times_count(desk):
    scope = Scope(("b", "c"), Span(START_S + 6, START_S + 10))
    [answer] = desk.answers(Wanted(desk.example(), scope=scope))
    assert [(r.sighting.moment.camera, r.colour) for r in answer.results] == [("b", "red")]
    assert answer.searched.share == pytest.approx(0.5)


def test_a_track_that_grew_counts_once_and_a_deleted_one_leaves_no_trace(desk):
    wanted = Wanted(pattern=PlatePattern("RED*"))
    assert desk.ids(wanted) == [desk.red.id]
    with desk.store.writing() as catalogue:
        catalogue.delete([desk.red.id])
    [grown] = desk.add([{}])
    assert desk.ids(wanted) == [grown]
    assert desk.answers(wanted)[0].searched.tracks == 4
    delete_index(desk.store.site, Scope(("a",)))
    assert desk.ids(wanted) == []
    [ids] = desk.store.derived_folder.rglob("coarse.ids")
    assert np.fromfile(ids, np.int64).tolist() == sorted(desk.store.ids())


def test_indexing_leaves_nothing_for_the_first_query_to_prepare(desk):
    stages = []
    desk.searcher.refresh(stages.append)
    assert stages == []


def test_an_empty_answer_never_reads_as_not_there_even_if_every_plate_was_read():
    answer = Answer(Wanted(pattern=PlatePattern("ZZ99ZZZ")), (), Searched(60, 60, 2, 2, 2, 0))
    assert "may still have passed" in searched_text(answer)
