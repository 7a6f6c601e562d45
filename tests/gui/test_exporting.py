"""The export dialog, worked as an analyst does."""

import threading

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from tests.report import cases
from tracer_core.case.store import Case
from tracer_core.model.picture import Box
from tracer_core.model.progress import Progress
from tracer_core.report.writer import Writer
from tracer_gui.exporting.areas import AreasDialog
from tracer_gui.exporting.dialog import ExportDialog
from tracer_gui.panels.work_dialog import WorkDialog


@pytest.fixture
def case(tmp_path, no_models):
    cases.write_footage(tmp_path / "footage")
    return cases.write_case(tmp_path)


def opened(analyst):
    analyst.press("Ctrl+E")
    dialog = analyst.dialog(ExportDialog)
    analyst.wait(lambda: not dialog.is_busy)
    return dialog


def export(analyst, dialog):
    analyst.click(dialog.export_button)
    analyst.wait(lambda: not dialog.is_busy)
    return dialog.message.text()


def test_what_is_typed_is_previewed_exported_and_kept(analyst, case):
    dialog = opened(analyst.open(case))
    assert dialog.minimumSizeHint().height() <= 700 and dialog.width() <= 1366
    QTest.keyClicks(dialog.form.fields["number"], "CR-17")
    preview = dialog.preview
    analyst.wait(lambda: preview.pages and "CR-17" in cases.pdf_pages(preview.pdf)[0])
    assert "PREVIEW" in cases.pdf_pages(preview.pdf)[0]
    assert preview.pages[0].pixelColor(3, 3) == Qt.GlobalColor.white

    assert "Not confirmed, and marked so: 1 hit" in export(analyst, dialog)
    text = cases.pdf_text(case.parent / "van report.pdf")
    assert "Case number CR-17" in text and "PREVIEW" not in text
    assert "Press Export again to replace it" in export(analyst, dialog)
    assert "Saved" in export(analyst, dialog)

    QTest.keyClicks(dialog.form.fields["purpose"], "Typed, not exported")
    dialog.reject()
    fields = opened(analyst).form.fields  # at once, while that is still being written
    assert Case(case).details().purpose == fields["purpose"].text() == "Typed, not exported"
    assert fields["number"].text() == "CR-17"


def test_areas_are_unmasked_with_the_mouse_or_the_keys(analyst, case):
    dialog = opened(analyst.open(case))
    dialog.form.kinds.setCurrentIndex(
        dialog.form.kinds.findText("A still", Qt.MatchFlag.MatchStartsWith)
    )
    analyst.click(dialog.form.unmask)
    areas = analyst.dialog(AreasDialog)
    canvas, box = areas.canvas, cases.SCENERY
    analyst.wait(lambda: not canvas.image.isNull())
    corners = (
        canvas.to_widget.map(QPointF(*xy)).toTuple() for xy in (box.corners[:2], box.corners[2:])
    )
    analyst.drag(canvas, *corners)
    for key in (Qt.Key.Key_A, Qt.Key.Key_Delete, Qt.Key.Key_A, Qt.Key.Key_Right):
        QTest.keyClick(canvas, key)
    analyst.click(areas.keep)
    dragged, keyed = (area.box for area in dialog.form.choices.masking.unmasked)
    assert dragged.corners == pytest.approx(box.corners, abs=1)
    assert keyed.corners == pytest.approx((268, 77, 396, 115), abs=1)

    export(analyst, dialog)
    still = cases.decoded(min((case.parent / "van stills").iterdir()).read_bytes())
    assert cases.sharpness(still, box) > 70 and cases.sharpness(still, Box(420, 140, 600, 180)) < 8


def test_a_refusal_is_shown_and_an_export_can_be_cancelled(analyst, case, monkeypatch):
    dialog = opened(analyst.open(case))
    dialog.form.save_as.edit.setText(str(case.parent / "footage" / "a" / "r"))
    assert "holds footage" in export(analyst, dialog)

    def endless(writer, kind, path):
        path.write_bytes(b"half")
        while not threading.Event().wait(0.01):
            writer._on_progress(Progress("Half way", 0.5))

    monkeypatch.setattr(Writer, "write", endless)
    dialog.form.save_as.edit.setText(str(case.parent / "r"))
    analyst.click(dialog.export_button)
    analyst.wait(lambda: dialog.message.text() == "Half way")
    analyst.click(dialog.dismiss)
    analyst.wait(lambda: dialog.message.text() == "Cancelled.")
    assert dialog.isVisible() and not list(case.parent.rglob("r.pdf"))


def test_the_menu_copies_the_originals(analyst, case):
    analyst.open(case).press("Ctrl+Shift+E")
    dialog = analyst.dialog(WorkDialog)
    analyst.wait(lambda: "checked copies of 4 originals" in dialog.message.text())
    assert len(list((case.parent / "van originals").glob("*/*.mp4"))) == 4
