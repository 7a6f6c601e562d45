"""From three recorders' exports and a wrong clock to the right route, with the real models."""

import shutil
from datetime import UTC, datetime

from tests.gui.analyst import MODELS_MS
from tracer_core.site.store import Site
from tracer_gui.clocks.dialog import ClocksDialog
from tracer_gui.importing.review import ReviewDialog

HIKVISION, DAHUA, BLUE_IRIS = (
    "Bakery/ch0{channel}_{at:%Y%m%d%H%M%S}.mp4",
    "Bank/NVR_ch{channel}_main_{at:%Y%m%d%H%M%S}_{end:%Y%m%d%H%M%S}.dav",
    "Garage/Pump{channel}.{at:%Y%m%d_%H%M%S}Z.mp4",
)
SLOW_S = 7 * 60


def export(site, styles, disk):
    """The bank's clock is slow. Returns each camera's files."""
    files = {}
    for channel, (camera, style) in enumerate(styles.items(), 1):
        for recording in site.recordings_of(camera):
            start_s = recording.recorder_start_s - (SLOW_S if style == DAHUA else 0)
            at, end = (
                datetime.fromtimestamp(s, UTC) for s in (start_s, start_s + recording.duration_s)
            )
            path = disk / style.format(channel=channel, at=at, end=end)
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(recording.path, path)
            files[str(path.resolve())] = camera
    return files


def write_list(site, styles, path):
    """Positions alone, under the names that the recorders' owners would give their cameras."""
    names = {HIKVISION: "Bakery ch{}", DAHUA: "Bank ch{}", BLUE_IRIS: "Pump{}"}
    ids = {c: names[style].format(channel) for channel, (c, style) in enumerate(styles.items(), 1)}
    rows = (f"{ids[c.id]},{c.latitude},{c.longitude}" for c in site.map.cameras)
    path.write_text("\n".join(["id,latitude,longitude", *rows]))
    return ids


def test_renamed_footage_with_a_corrected_clock_gives_the_same_route(analyst, small_town, tmp_path):
    town = Site.open(small_town.site)
    styles = dict.fromkeys((camera.id for camera in town.map.cameras), HIKVISION)
    styles |= dict(zip(small_town.later_cameras, (DAHUA, BLUE_IRIS), strict=False))
    true_cameras = export(town, styles, tmp_path / "disk")
    new_ids = write_list(town, styles, tmp_path / "list.csv")

    analyst.window.new_case.begin([tmp_path / "disk"])
    form = analyst.window.new_case.form
    form.timezone.setCurrentText("UTC")
    form.save_as.edit.setText(str(tmp_path / "case"))
    form.cameras.edit.setText(str(tmp_path / "list.csv"))
    analyst.click(form.create_button)
    analyst.click(analyst.dialog(ReviewDialog).confirm)
    analyst.wait_for_case()
    site = analyst.session.investigation.site
    cameras = {each.path: each.camera for each in site.recordings}
    assert cameras == {path: new_ids[camera] for path, camera in true_cameras.items()}

    uncorrected, bank = analyst.case, new_ids[small_town.later_cameras[0]]
    analyst.player.hold_at(bank, site.recordings_of(bank)[0].recorder_start_s)
    analyst.press("Ctrl+K")
    clocks = analyst.dialog(ClocksDialog)
    analyst.qtbot.keyClicks(clocks.typing.offset, "7 min")
    analyst.click(clocks.apply)
    analyst.wait(lambda: analyst.case not in (None, uncorrected))

    analyst.go_to(new_ids[small_town.camera], small_town.time_s)
    analyst.wait(lambda: analyst.session.readiness.device, MODELS_MS)
    analyst.click_picture(*small_town.box.centre)
    moments = [hit.candidate.sighting.moment for hit in analyst.wait_for_end().hits]
    assert [moment.camera for moment in moments] == [new_ids[c] for c in small_town.later_cameras]
    for moment, visit in zip(moments, small_town.vehicle.visits[1:], strict=True):
        assert visit.enter_s - 1 <= moment.time_s <= visit.leave_s + 1
