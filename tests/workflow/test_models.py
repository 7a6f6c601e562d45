"""Choosing models: tried first, remembered, and never mixed."""

import hashlib
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from tests.videos import write_video
from tests.vision.made_models import write_onnx
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.plates import PlateView
from tracer_core.model.progress import ignore_progress
from tracer_core.report.method import _models
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.store import Site
from tracer_core.vision.choice import (
    Colours,
    Device,
    Embedder,
    ModelChoice,
    Scaling,
    Sensitivity,
    remember_choice,
    remembered_choice,
)
from tracer_core.vision.features import FEATURE_SIZE, TAIL_SIZE
from tracer_core.vision.model_files import ModelFile, models_folder
from tracer_core.vision.models import load_models
from tracer_core.vision.plates.files import reader_files
from tracer_core.vision.scatter import scatter
from tracer_core.vision.worker import VisionWorker
from tracer_core.workflow.calibrate import site_calibration
from tracer_core.workflow.models import ModelRequest, choose_models, reset_models

DETECTOR = ModelFile("mine.pt", "a" * 64, ".pt")
EMBEDDER = Embedder(ModelFile("mine.onnx", "b" * 64, ".onnx"), (208, 208))


def test_a_choice_outlives_its_file_and_leaves_open_workers_as_they_were(tmp_path):
    path = write_onnx(tmp_path / "reid.onnx")
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    write_video(tmp_path / "footage/gate/gate_20260504_090000.mp4")
    create_site(tmp_path / "site", SiteSources(None, footage=tmp_path / "footage"))
    site = Site.open(tmp_path / "site")

    with closing(VisionWorker()) as earlier, closing(VisionWorker()) as later:
        built_in = earlier.identity
        choose_models(ModelRequest(embedder=path), ignore_progress)
        path.unlink()

        assert earlier.identity == built_in and sha256 in later.identity
        assert earlier.describe([scatter(0)]).shape == (1, FEATURE_SIZE)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("tracer_core.workflow.calibrate.MOST_FRAMES", 2)
            _, calibration = site_calibration(site, later, ignore_progress)

    assert calibration.sample.features.shape[1] == 512 + TAIL_SIZE
    assert site.calibration(built_in) is None


def test_a_model_that_fails_its_trial_changes_nothing(tmp_path):
    with pytest.raises(TracerError, match=r"dead\.onnx does not tell two different pictures apart"):
        choose_models(ModelRequest(embedder=write_onnx(tmp_path / "dead.onnx", gain=0)), print)
    assert list(models_folder().iterdir()) == []


def test_a_cancelled_trial_changes_nothing(tmp_path):
    def cancel(progress):
        if progress.stage == "Starting the models" or "Trying" in progress.stage:
            raise Cancelled

    with pytest.raises(Cancelled):
        choose_models(ModelRequest(embedder=write_onnx(tmp_path / "reid.onnx")), cancel)
    assert list(models_folder().iterdir()) == []


@pytest.mark.parametrize(
    ("name", "shape", "more", "says"),
    [
        ("absent.onnx", None, {}, "There is no file"),
        ("text.onnx", None, {}, "is not an ONNX model"),
        ("a.onnx", (1, 1, 64, 64), {}, "does not take one colour picture"),
        ("a.onnx", (1, 3, 64, 32), {"size": (64, 32)}, "takes pictures of 32×64"),
        ("a.onnx", (1, 3, "h", "w"), {"size": (9000, 64)}, "from 16 to 1024"),
        ("a.onnx", (1, 3, 64, 64), {"architecture": "resnet50"}, "needs no architecture"),
    ],
)
def test_an_unusable_embedder_is_refused_before_any_trial(name, shape, more, says, tmp_path):
    (tmp_path / "text.onnx").write_text("<html>Not found</html>")
    if shape:
        write_onnx(tmp_path / name, shape)
    with pytest.raises(TracerError, match=says):
        choose_models(ModelRequest(embedder=tmp_path / name, **more), ignore_progress)


def test_all_that_changes_results_changes_the_identity_and_nothing_else_does():
    base = ModelChoice(DETECTOR, EMBEDDER)
    settings = [{"size": (256, 256)}, {"colours": Colours.BGR}, {"scaling": Scaling.BYTES}]
    others = [
        ModelChoice(),
        replace(base, detector=replace(DETECTOR, sha256="c" * 64)),
        replace(base, sensitivity=Sensitivity.HIGH),
        replace(base, read_plates=False),
        *(replace(base, embedder=replace(EMBEDDER, **each)) for each in settings),
    ]
    assert len({each.identity for each in (base, *others)}) == len(others) + 1
    renamed = replace(base, detector=replace(DETECTOR, name="copy.pt"), device=Device.CPU)
    assert renamed.identity == base.identity


def test_the_identity_needs_neither_torch_nor_the_files():
    remember_choice(ModelChoice(DETECTOR, EMBEDDER))
    code = (
        "import sys, tracer_core.workflow.models as m; "
        "print(m.VisionWorker().identity); print({'torch', 'openvino'} & set(sys.modules))"
    )
    identity, heavy = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert "a" * 64 in identity and "b" * 64 in identity
    assert heavy == "set()"


def test_a_damaged_choice_is_named_and_can_be_reset():
    models_folder().mkdir()
    (models_folder() / "choice.json").write_text('{"detector": {"sha256": "../x"')
    with pytest.raises(TracerError, match="tracer models reset"):
        remembered_choice()
    reset_models()
    assert remembered_choice() == ModelChoice()


def test_with_plates_off_none_is_read():
    from tests.vision.plates.test_reader import Van

    view = PlateView(Van().plate("KF48 ZTR").picture)
    on, off = (load_models(choice=ModelChoice(read_plates=it)) for it in (True, False))
    assert on.read_plates([view])[0].text == "KF48ZTR"
    assert off.read_plates([view]) == [None]


def test_the_report_gives_every_models_whole_hash():
    rows = dict(_models(ModelChoice(DETECTOR, EMBEDDER).identity))
    assert rows["Vehicle detector"].endswith("\n" + "a" * 64)
    assert rows["Appearance model"].endswith("\n" + "b" * 64)
    for role, path in zip(("Plate finder", "Plate reader"), reader_files(), strict=True):
        assert rows[role].endswith(hashlib.sha256(path.read_bytes()).hexdigest())
    assert "Plate reader" not in dict(_models(ModelChoice(read_plates=False).identity))
