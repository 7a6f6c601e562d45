"""Indexing a site, and reading and deleting what it holds."""

import multiprocessing
import os
from dataclasses import replace

import numpy as np
import pytest

from tests.index.street import START_S, BlockVision, contents, outline, three_files
from tracer_core.index import catalogue
from tracer_core.index.crawler import crawl_piece, pieces_of
from tracer_core.index.keeping import keep
from tracer_core.index.store import TrackStore
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.progress import ignore_progress
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Scope
from tracer_core.site.store import Site
from tracer_core.vision.choice import ModelChoice
from tracer_core.workflow.indexing import delete_index, index_apart, index_site

WHOLE = [("green", 0, 30), ("blue", 2, 6), ("red", 8, 12), ("blue", 22, 25)]


def during(start_s, end_s):
    return Scope(span=Span(START_S + start_s, START_S + end_s))


def file_bytes(store):
    return b"".join(file.read_bytes() for file in store.site.folder.rglob("tracks*"))


def test_a_site_with_no_index_reads_as_empty_and_gains_no_file(unindexed):
    assert (unindexed.ids(), unindexed.revision(), unindexed.indexed_spans("mill")) == (
        [],
        (0, 0),
        [],
    )
    assert len(unindexed.headings().ids) == len(unindexed.features_after(0, 9)[1]) == 0
    assert delete_index(unindexed.site, Scope()) == 0
    assert file_bytes(unindexed) == b""


def test_tracks_are_found_by_time_and_counted_once(indexed):
    assert outline(indexed.tracks()) == WHOLE
    assert outline(indexed.tracks(during(11, 21))) == [("green", 0, 30), ("red", 8, 12)]
    held = indexed.holdings(during(7, 15))
    assert (held.footage_s, held.indexed_s, held.tracks, held.plates_read) == (8, 8, 2, 1)
    assert indexed.indexed_spans("mill") == [Span(START_S, START_S + 30)]


def test_bulk_reads_agree_with_the_tracks(indexed):
    tracks = sorted(indexed.tracks(), key=lambda track: track.id)
    ids, features = indexed.features_after(tracks[0].id, 2)
    assert ids.tolist() == [track.id for track in tracks[1:3]]
    np.testing.assert_array_equal(features, [track.features for track in tracks[1:3]])
    np.testing.assert_array_equal(indexed.features([*ids, 999])[1], features)
    headings = indexed.headings()
    assert headings.starts_s.tolist() == [track.start_s for track in tracks]
    assert headings.plates == [track.plate_text or "" for track in tracks]
    assert len(indexed.fingerprints_after(0, 9)) == 2


def test_other_models_see_none_of_it(indexed):
    other = TrackStore(indexed.site, "other")
    with other.writing():
        pass
    assert (other.ids(), other.read(indexed.ids()), other.holdings().indexed_s) == ([], [], 0)
    assert len(other.features(indexed.ids())[0]) == 0


def test_tracks_follow_a_corrected_clock_and_a_renamed_camera(indexed):
    site = indexed.site
    later = Site(
        site.folder,
        site.id,
        replace(site.map, cameras=(replace(site.map.cameras[0], id="quay"),)),
        tuple(replace(recording, camera="quay") for recording in site.recordings),
        {"quay": replace(site.clocks["mill"], camera="quay", offset_s=100)},
    )
    store = TrackStore(later, "blocks")
    assert outline(store.tracks(during(121, 126))) == [("green", 100, 130), ("blue", 122, 125)]
    assert {track.camera for track in store.tracks()} == {"quay"}
    assert store.missing() == []


def test_a_stopped_run_goes_on_to_the_result_of_an_unbroken_one(unindexed, indexed):
    def stop_midway(progress):
        if progress.share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        index_site(unindexed.site, Scope(), BlockVision(), stop_midway)
    assert unindexed.holdings().indexed_s == 10
    assert index_site(unindexed.site, Scope(), BlockVision()).added_s == 20
    assert contents(unindexed.tracks()) == contents(indexed.tracks())


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks, to spare each run the imports")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_process_that_dies_while_storing_loses_only_that_piece(unindexed, indexed):
    site = unindexed.site
    pieces = [crawl_piece(site, BlockVision(), each) for each in pieces_of(unindexed.missing())]

    def die_at(write):
        put, writes = catalogue.Catalogue._put, iter(range(write, -1, -1))
        catalogue.Catalogue._put = lambda *row: put(*row) if next(writes) else os._exit(9)
        for crawled in pieces:
            keep(unindexed, crawled)

    deaths = 0
    while unindexed.missing():
        process = multiprocessing.get_context("fork").Process(target=die_at, args=(deaths,))
        process.start()
        process.join()
        deaths += 1
        assert unindexed.holdings().indexed_s in (0, 10, 20, 30)
    assert deaths > 10
    assert contents(unindexed.tracks()) == contents(indexed.tracks())


def test_the_window_indexes_with_the_real_models_in_another_process(unindexed):
    report = index_apart(unindexed.site, during(9.5, 10.5), ModelChoice(), ignore_progress)
    assert (report.added_s, report.problems, report.holdings.is_complete) == (1, (), True)


def test_times_indexed_out_of_order_still_join(unindexed):
    for scope in (during(9, 23), Scope()):
        index_site(unindexed.site, scope, BlockVision())
    assert outline(unindexed.tracks()) == WHOLE


def test_an_unreadable_recording_is_listed_and_taken_up_once_it_is_back(tmp_path):
    site = three_files(tmp_path)
    [file] = (tmp_path / "footage").rglob("*080010.mp4")
    away = file.rename(tmp_path / "away")
    report = index_site(site, Scope(), BlockVision())
    assert [file.name in problem for problem in report.problems] == [True]
    assert report.holdings.indexed_s == 20
    away.rename(file)
    assert index_site(site, Scope(), BlockVision()).holdings.is_complete
    assert outline(TrackStore(site, "blocks").tracks()) == WHOLE


@pytest.mark.parametrize(
    ("scope", "words"), [(during(9, 3), "not after"), (during(50, 60), "no footage")]
)
def test_an_empty_scope_is_refused(unindexed, scope, words):
    with pytest.raises(TracerError, match=words):
        index_site(unindexed.site, scope, BlockVision())


def test_deleted_plates_are_gone_from_the_file_and_from_what_was_made_of_it(indexed):
    indexed.derived_folder.mkdir()
    (indexed.derived_folder / "plates").write_text("RED1234")
    assert delete_index(indexed.site, during(11, 30), plates_only=True) == 1
    assert b"RED1234" not in file_bytes(indexed)
    assert b"BLU5678" in file_bytes(indexed)
    assert not indexed.derived_folder.exists()
    assert outline(indexed.tracks()) == WHOLE
    assert (indexed.holdings().plates_read, indexed.revision()[0]) == (1, 1)


def test_deleted_times_are_gone_cut_a_parked_car_and_can_be_indexed_again(indexed):
    red = list(indexed.tracks())[2]
    assert delete_index(indexed.site, during(7.2, 16)) == 2
    before, blue, after, small = indexed.tracks()
    assert outline([blue, small]) == [WHOLE[1], WHOLE[3]]
    # A parked car has a point about every second.
    assert 6 < before.end_s - START_S < 7.2 and 16 <= after.start_s - START_S < 17.2
    assert after.clearest.crop_jpeg == b""
    assert indexed.holdings(during(7.2, 16)).indexed_s == 0
    assert b"RED1234" not in file_bytes(indexed)
    assert red.clearest.crop_jpeg not in file_bytes(indexed)
    assert index_site(indexed.site, Scope(), BlockVision()).added_s == pytest.approx(8.8)
    assert outline(indexed.tracks()) == WHOLE


def test_deleting_everything_covers_all_models(indexed):
    other = BlockVision()
    other.identity = "other"
    index_site(indexed.site, during(0, 7), other)
    assert delete_index(indexed.site, Scope()) == 6
    assert b"\xff\xd8\xff" not in file_bytes(indexed)
    assert TrackStore(indexed.site, "other").holdings().indexed_s == 0
