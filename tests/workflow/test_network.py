from dataclasses import replace

import numpy as np
import PIL.Image
import pytest

from tests.case.filmed import filmed_case
from tests.case.staged import NINE_S
from tests.videos import number_in, numbered_picture, write_video
from tracer_core.index.store import TrackStore
from tracer_core.model.audit import CaseDetails
from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.model.control import SearchControl
from tracer_core.model.errors import TracerError
from tracer_core.model.map_layout import lay_out
from tracer_core.model.network import Camera, Link, Visit
from tracer_core.model.picture import Box
from tracer_core.model.progress import ignore_progress
from tracer_core.model.times import format_time
from tracer_core.report.choices import Choices
from tracer_core.site.camera_lists.reading import CameraList
from tracer_core.site.clocks import store_clock
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.editing import cameras, placing
from tracer_core.site.importing.additions import draft_addition, save_addition
from tracer_core.site.links import link_graph
from tracer_core.site.store import Site
from tracer_core.workflow.export import Kind, export
from tracer_core.workflow.footage import (
    Corrections,
    add_footage,
    correct_recordings,
    label_recordings,
)
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.network import MapEdit, load_list, read_backdrop, sample_frame
from tracer_core.workflow.stale import stale_searches


@pytest.fixture
def case(tmp_path):
    return filmed_case(tmp_path, {"b": 1000})


@pytest.fixture
def site(case):
    return Site.open(case.parent / "site")


def saved(site, *changes):
    edit = MapEdit(Site.open(site.folder))
    for change in changes:
        edit.apply("Edit", change(edit))
    edit.save()
    return Site.open(site.folder)


def merging(camera, into):
    return lambda edit: cameras.merge(edit.map, camera, into, edit.filmed)


def cutting(camera):
    return lambda edit: cameras.cut(edit.map, camera, cameras.grid_panes(2, 2))


def deleting(camera):
    return lambda edit: cameras.delete(edit.map, camera)


def route(case):
    with Investigation.open(case) as investigation:
        [trajectory] = investigation.trajectories()
        known = {camera.id for camera in investigation.map.cameras}
    assert {bar.camera for each in trajectory.rounds for bar in each.belief.cameras} <= known
    moments = [hit.candidate.sighting.moment for hit in trajectory.hits]
    assert {each.camera for each in moments} <= known
    return {each.recording: (each.camera, round(each.time_s - NINE_S, 3)) for each in moments}


def test_nothing_is_written_before_saving_and_undo_takes_edits_back(site):
    edit = MapEdit(site)
    edit.apply("Rename", cameras.rename(edit.map, "A", "Gate"))
    edit.apply("Merge", merging("b", "a")(edit))
    assert Site.open(site.folder).map == site.map
    edit.undo()
    assert edit.to_redo == "Merge" and len(edit.site.recordings_of("b")) == 1
    edit.save()
    assert [c.name for c in Site.open(site.folder).map.cameras][:2] == [
        "Gate",
        site.camera("b").name,
    ]


def test_a_merge_keeps_wall_times_history_links_and_the_case(site, case):
    store_clock(site, Clock("b", offset_s=-400, method=ClockMethod.TYPED))
    site.history_store.add([Visit("v", "b", 1, 2), Visit("v", "c", 5, 6)], "Trips")
    before = route(case)
    merged = saved(site, merging("b", "a"))
    starts_s = [r.span(merged.clocks["a"]).start_s - NINE_S for r in merged.recordings_of("a")]
    assert starts_s == [0, 600]
    assert [visit.camera for visit in merged.history()] == ["a", "c"]
    assert Link("a", "c") in merged.map.links and Link("a", "a") not in merged.map.links
    assert route(case) == before | {2: ("a", before[2][1])}
    saved(merged, cutting("e"), merging("d", "e 1"))
    assert route(case)[5] == before[5]


def test_a_camera_without_footage_takes_the_clock_and_recorder_of_the_one_it_absorbs(site):
    store_clock(site, Clock("c", offset_s=7, method=ClockMethod.TYPED))
    merged = saved(site, lambda edit: cameras.add(edit.map, "Gate"), merging("c", "gate"))
    assert (merged.clocks["Gate"].offset_s, merged.camera("Gate").recorder) == (7, "Shop")
    assert merged.recordings_of("Gate")[0].recorder_start_s == NINE_S


def test_a_checked_clock_does_not_vouch_for_footage_from_an_unchecked_one(site):
    store_clock(site, Clock("a", offset_s=7, method=ClockMethod.TYPED))
    clock = saved(site, merging("b", "a")).clocks["a"]
    assert (clock.offset_s, clock.method) == (7, ClockMethod.UNCHECKED)


@pytest.mark.parametrize(("estimated", "checked"), [("a", "c"), ("b", "c"), ("b", "a")])
def test_an_estimate_from_hits_stays_one_through_a_merge(site, estimated, checked):
    store_clock(site, Clock(estimated, offset_s=7, method=ClockMethod.FROM_HITS))
    store_clock(site, Clock(checked, method=ClockMethod.TYPED))
    assert saved(site, merging("b", "a")).clocks["a"].method is ClockMethod.FROM_HITS


def test_an_exhibit_number_given_later_reaches_the_report_and_outdates_nothing(site, case):
    assert label_recordings(site, [2], " AB/7 ", None) == 1
    assert label_recordings(site, [2], None, "The inn") == 1
    with Investigation.open(case) as investigation:
        assert stale_searches(investigation) == {}
        export(investigation, case.with_name("report.html"), Kind.HTML, Choices(CaseDetails()))
    report = case.with_name("report.html").read_text(encoding="utf-8")
    assert "exhibit" in report and "AB/7" in report and "The inn" in report


def test_a_case_opens_after_its_camera_was_merged_and_then_cut(site, case):
    before = route(case)
    saved(site, merging("b", "a"))
    route(case)
    saved(site, cutting("a"))
    assert route(case)[2] == ("a", before[2][1])


def test_a_search_of_a_screen_that_was_cut_is_exported_but_not_continued(site, case):
    saved(site, cutting("a"), merging("c", "b"))
    with Investigation.open(case) as investigation:
        export(investigation, case.with_name("report.html"), Kind.HTML, Choices(CaseDetails()))
        with pytest.raises(TracerError, match="'a', which has since been cut"):
            next(investigation.keep_looking(1, SearchControl()))
    assert "out of date" in case.with_name("report.html").read_text(encoding="utf-8")


def test_the_index_follows_a_merge_and_forgets_a_screen_that_was_cut(site):
    store = TrackStore(site, "models")
    with store.writing() as catalogue:
        catalogue.mark(store.missing())
    edited = saved(site, merging("b", "a"), cutting("e"))
    store = TrackStore(edited, "models")
    assert {store.timetable.camera(each.recording) for each in store.missing()} == {
        "e 1",
        "e 2",
        "e 3",
        "e 4",
    }
    assert TrackStore(site, "models").indexed_spans("e") == []


def test_a_save_that_fails_writes_nothing(site):
    site.history_store.add([Visit("v", "c", 1, 2)], "Trips")
    with pytest.raises(TracerError, match=r"history has visits to 'c' \(batch 1\)"):
        saved(site, merging("b", "a"), cutting("c"))
    after = Site.open(site.folder)
    assert (after.map, after.recordings, after.clocks) == (site.map, site.recordings, site.clocks)


def test_edits_never_overwrite_those_saved_meanwhile(site):
    edit = MapEdit(site)
    edit.apply("Aim", cameras.aim(edit.map, "a", 90))
    saved(site, merging("b", "a"))
    with pytest.raises(TracerError, match="have changed since"):
        edit.save()


def write_screen(folder, name, first):
    def paint(_):
        panes = [numbered_picture(first + pane) for pane in range(4)]
        return np.vstack([np.hstack(panes[:2]), np.hstack(panes[2:])])

    (folder / "shop").mkdir(parents=True, exist_ok=True)
    write_video(folder / "shop" / name, 4, size=(192, 128), paint=paint)


@pytest.fixture
def screen(tmp_path):
    write_screen(tmp_path / "footage", "ch01_20260504_090000.mp4", 10)
    create_site(tmp_path / "shop site", SiteSources(None, footage=tmp_path / "footage"))
    return Site.open(tmp_path / "shop site")


def test_each_pane_becomes_a_camera_and_later_files_are_cut_too(screen, tmp_path):
    site = saved(
        screen, cutting("shop"), lambda e: cameras.add(e.map, "Till"), merging("shop 4", "Till")
    )
    ids = ["shop 1", "shop 2", "shop 3", "Till"]
    assert [number_in(sample_frame(site, id_, 0)) for id_ in ids] == [10, 11, 12, 13]
    write_screen(tmp_path / "footage", "ch01_20260504_080000.mp4", 20)
    for _ in range(2):
        save_addition(site, draft_addition(site, (), None, ignore_progress))
        site = Site.open(site.folder)
    assert [camera.id for camera in site.map.cameras] == ids
    assert [recording.id for recording in site.recordings] == [2, 3, 4, 5, 7, 8, 9, 10]
    assert [number_in(sample_frame(site, id_, 0)) for id_ in ids] == [20, 21, 22, 23]


def test_a_layout_by_hand_gives_distances_once_scaled_and_never_latitudes(screen, tmp_path):
    PIL.Image.new("RGB", (400, 200)).save(tmp_path / "plan.png")
    site = saved(
        screen,
        cutting("shop"),
        lambda edit: placing.set_picture(edit.map, read_backdrop(tmp_path / "plan.png")),
        lambda edit: placing.place_by_hand(edit.map, "shop 1", (100, 50)),
        lambda edit: placing.place_by_hand(edit.map, "shop 2", (300, 50)),
    )
    assert link_graph(site.map).edges["shop 1", "shop 2"]["distance_m"] is None
    site = saved(site, lambda edit: placing.set_picture_width(edit.map, 100))
    assert link_graph(site.map).edges["shop 1", "shop 2"]["distance_m"] == 50
    layout = lay_out(site.map)
    assert (layout.cameras["shop 1"], layout.picture) == ((25, 12.5), Box(0, 0, 100, 50))
    assert not layout.to_scale and not any(camera.position for camera in site.map.cameras)


def test_a_list_positions_the_cameras_with_its_ids_or_names(site):
    named = cameras.rename(site.map, "b", "Mill St")
    listed = CameraList(
        (Camera("A", "Gate", 1, 2, 90), Camera("7", "mill st", 3, 4), Camera("x", "x"))
    )
    edited, words = load_list(named, listed, add_others=False)
    assert edited.cameras[0] == replace(
        site.camera("a"), name="Gate", latitude=1, longitude=2, heading_deg=90
    )
    assert (edited.cameras[1].position, edited.cameras[2:]) == ((3, 4), site.map.cameras[2:])
    assert "2 of the site's 5" in words
    assert [c.id for c in load_list(named, listed, add_others=True)[0].cameras] == list("abcdex")


def test_commands_edit_the_site(site, tracer_program):
    tracer_program.output("camera", "place", site.folder, "a", "--at", "-0.001,0.002")
    tracer_program.output("camera", "mask", site.folder, "a", "--area", "0,0,1,.25")
    tracer_program.output("link", "add", site.folder, "b", "a", "--one-way")
    assert "outside the frame" in tracer_program.refusal(
        "camera", "cut", site.folder, "a", "--area", "0,0,96,64"
    )
    after = Site.open(site.folder)
    assert (after.camera("a").position, after.camera("a").masks) == (
        (-0.001, 0.002),
        (Box(0, 0, 1, 0.25),),
    )
    assert Link("b", "a") in after.map.links and Link("a", "b") not in after.map.links


def test_a_deleted_camera_is_bridged_and_its_hits_stay_in_the_case(site, case):
    before = route(case)
    after = saved(site, deleting("c"))
    assert [each.camera for each in after.recordings] == list("abde")
    assert {Link("b", "d"), Link("d", "b")} <= set(after.map.links)
    assert route(case) == before
    with Investigation.open(case) as investigation:
        export(investigation, case.with_name("report.html"), Kind.HTML, Choices(CaseDetails()))
        assert list(stale_searches(investigation)) == [1]


def test_a_rescan_leaves_a_deleted_camera_out_and_adding_it_brings_it_back(screen, tmp_path):
    def cameras_after_adding(*paths):
        add_footage(Site.open(screen.folder), paths, None, Corrections(), ignore_progress)
        return [each.camera for each in Site.open(screen.folder).recordings]

    with pytest.raises(TracerError, match="only camera"):
        saved(screen, deleting("shop"))
    saved(screen, lambda edit: cameras.add(edit.map, "Till"), deleting("shop"))
    assert cameras_after_adding() == []
    assert cameras_after_adding(tmp_path / "footage") == ["shop"]


def test_hits_follow_a_corrected_recording_and_it_is_indexed_again(site, case):
    before, store = route(case), TrackStore(site, "models")
    with store.writing() as catalogue:
        catalogue.mark(store.missing())
    start = format_time(NINE_S + 400, "UTC")
    assert correct_recordings(site, [3], "a", start) == 1
    assert route(case) == before | {3: ("a", before[3][1] + 400)}
    assert [each.recording for each in TrackStore(Site.open(site.folder), "models").missing()] == [
        3
    ]
    with Investigation.open(case) as investigation:
        assert "footage of" in stale_searches(investigation)[1]


def test_the_panes_of_one_file_start_together(screen):
    site = saved(screen, cutting("shop"))
    with pytest.raises(TracerError, match="one pane"):
        correct_recordings(site, [2], "shop 2", None)
    correct_recordings(site, [2], None, "1970-01-02 00:00")
    assert [each.recorder_start_s for each in Site.open(site.folder).recordings] == [86_400] * 4
