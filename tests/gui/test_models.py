"""The Models dialog, and the notice that the graphics card has dropped out."""

import pytest

from tests.vision.made_models import write_onnx
from tracer_core.model.errors import TracerError
from tracer_core.vision import notices
from tracer_core.vision.choice import ModelChoice, Scaling, Sensitivity, remembered_choice
from tracer_core.vision.model_files import models_folder
from tracer_core.workflow import models
from tracer_gui.models.dialog import ModelsDialog
from tracer_gui.models.form import Source


@pytest.fixture
def trials(monkeypatch):
    tried = []
    monkeypatch.setattr(models, "_try_out", lambda choice, _: tried.append(choice))
    return tried


def opened(analyst):
    analyst.press("Ctrl+,")
    return analyst.dialog(ModelsDialog)


def save_and_reopen(analyst, dialog):
    before = analyst.session
    analyst.click(dialog.save)
    analyst.wait(lambda: analyst.case and analyst.session is not before)
    analyst.wait_for_case()


def test_a_saved_choice_reaches_the_open_case_and_shows_next_time(watching, trials, tmp_path):
    dialog = opened(watching)
    assert not dialog.form.scaling.isVisible()
    dialog.form.embedder.pick(Source.FILE)
    dialog.form.embedder_file.edit.setText(str(write_onnx(tmp_path / "reid.onnx")))
    dialog.form.scaling.pick(Scaling.BYTES)
    dialog.form.sensitivity.pick(Sensitivity.HIGH)
    dialog.form.plates.setChecked(False)
    assert dialog.form.scaling.isVisible() and not dialog.form.architecture.isVisible()

    save_and_reopen(watching, dialog)

    choice = watching.session.investigation.vision.choice
    assert [choice] == trials == [remembered_choice()]
    assert (choice.embedder.size, choice.embedder.scaling) == ((208, 208), Scaling.BYTES)
    assert (choice.sensitivity, choice.read_plates) == (Sensitivity.HIGH, False)
    dialog = opened(watching)
    assert dialog.form.embedder.currentText() == "reid.onnx (in use)"
    assert dialog.form.scaling.value is Scaling.BYTES

    watching.click(dialog.defaults)
    save_and_reopen(watching, dialog)
    assert watching.session.investigation.vision.choice == ModelChoice()


def test_a_failed_trial_is_explained_and_keeps_what_was_typed(watching, monkeypatch):
    def fail(*_):
        raise TracerError("<b>x</b> does not run.")

    monkeypatch.setattr(models, "_try_out", fail)
    dialog = opened(watching)
    dialog.form.detector.pick(Source.FILE)
    watching.click(dialog.save)
    assert dialog.problem.text() == "Choose the detector’s file."
    dialog.form.detector.pick(Source.BUILT_IN)
    dialog.form.plates.setChecked(False)

    watching.click(dialog.save)
    watching.wait(lambda: not dialog.is_busy)

    assert dialog.problem.text() == "<b>x</b> does not run. Nothing was changed."
    assert dialog.form.isEnabled() and not dialog.form.plates.isChecked()
    assert remembered_choice() == ModelChoice()
    dialog.reject()


def test_a_damaged_choice_is_mended_by_saving(analyst, staged_case, trials):
    models_folder().mkdir()
    (models_folder() / "choice.json").write_text("{")
    dialog = opened(analyst.open(staged_case))
    assert "Cannot read the choice of models" in dialog.problem.text()
    save_and_reopen(analyst, dialog)
    assert remembered_choice() == ModelChoice()


def test_leaving_the_graphics_card_is_shown(watching):
    readiness = watching.session.readiness
    watching.wait(lambda: readiness.device)
    readiness.device = "GPU"

    notices.tell(notices.Notice("The graphics card ran out of memory.", "CPU"))

    watching.wait(lambda: readiness.device == "CPU")
    assert "The graphics card ran out of memory." in watching.notice
