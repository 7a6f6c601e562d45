"""Chosen models against their own libraries' output on the same weights, and files to refuse."""

import warnings
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from tests.vision.made_models import FRAME, WritesMarker, write_onnx, write_torchreid, write_yolo
from tracer_core.model.detections import KINDS
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import overlaps
from tracer_core.vision.choice import Colours, Device, Embedder, ModelChoice, Scaling
from tracer_core.vision.features import TAIL_SIZE
from tracer_core.vision.model_files import keep_copy
from tracer_core.vision.models import load_models
from tracer_core.vision.onnx_file import keep_onnx, stated_size
from tracer_core.vision.onnx_network import onnx_network
from tracer_core.vision.reid import ReidNetwork
from tracer_core.vision.ultralytics_setup import import_ultralytics
from tracer_core.vision.whitening import unit
from tracer_core.vision.yolo import YoloNetwork, kind_of

KIND_OF_CLASS = {1: "car", 2: "truck", 4: "motorcycle"}


def exactly(**parts):
    return load_models(choice=ModelChoice(device=Device.CPU_FP32, **parts))


def described(embedder, picture):
    return exactly(embedder=embedder).describe([picture])[0, :-TAIL_SIZE]


@pytest.fixture(autouse=True)
def chosen_device(monkeypatch):
    monkeypatch.delenv("TRACER_DEVICE", raising=False)


def test_yolo_gives_the_librarys_vehicles_and_none_of_its_people(tmp_path):
    path = write_yolo(tmp_path / "mine.pt")
    [found] = exactly(detector=keep_copy(path)).detect([FRAME])
    predict = import_ultralytics().YOLO(path).predict
    theirs = predict(FRAME, conf=0.25, iou=1.0, max_det=5000, device="cpu")[0].boxes.numpy()

    fits = overlaps(found.boxes, theirs.xyxy)
    same = fits.argmax(axis=1)
    assert len(found) > 5 and 0 in theirs.cls
    assert fits.max(axis=1).min() > 0.99
    assert [KINDS[kind] for kind in found.kinds] == [KIND_OF_CLASS[c] for c in theirs.cls[same]]
    np.testing.assert_allclose(found.scores, 0.5 + (theirs.conf[same] - 0.25) / 1.5, atol=1e-3)
    assert found.scores[0] == pytest.approx(
        0.5 + (theirs.conf[np.isin(theirs.cls, [1, 2, 4])].max() - 0.25) / 1.5, abs=1e-3
    )


@torch.no_grad()
def test_a_yolo_with_only_its_end_to_end_head_gives_the_librarys_boxes(tmp_path):
    path = write_yolo(tmp_path / "mine.pt", "yolo26n.yaml")
    library = import_ultralytics().YOLO(path)
    library.model.end2end = True
    torch.save({"model": library.model.fuse(verbose=False), "train_args": {}}, path)
    theirs = library.predict(FRAME, classes=[1, 2, 4], device="cpu")[0].boxes.numpy()

    ours = YoloNetwork(keep_copy(path))(torch.from_numpy(FRAME[None]))[0].numpy()

    ours = ours[ours[:, 4:].sum(axis=1) > 0.25]
    corners = np.hstack([ours[:, :2] - ours[:, 2:4] / 2, ours[:, :2] + ours[:, 2:4] / 2])
    assert len(ours) == len(theirs) > 0
    np.testing.assert_allclose(corners.clip(0, 1), theirs.xyxyn, atol=1e-3)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("Cars", "car"), ("pickup_truck", "truck"), ("bus", "bus"), ("motor", "motorcycle")]
    + [(name, None) for name in ("person", "rider", "bicycle", "bus stop", "Vehicle plate", "0")],
)
def test_a_class_is_a_vehicle_by_its_whole_name(name, kind):
    assert kind_of(name) == kind


def test_a_detector_of_people_is_refused(tmp_path):
    path = write_yolo(tmp_path / "crowd.pt", classes=("person", "face"))
    with pytest.raises(TracerError, match=r"crowd\.pt knows no kind of vehicle"):
        YoloNetwork(keep_copy(path))


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return write_torchreid(tmp_path_factory.mktemp("reid"))


def test_a_torchreid_checkpoint_is_recognised_and_gives_the_librarys_features(checkpoint):
    from torchreid.reid.utils import FeatureExtractor

    picture = np.ascontiguousarray(FRAME[:96, :128])
    with warnings.catch_warnings(action="ignore"), pytest.MonkeyPatch.context() as patch:
        patch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")  # the library loads our own file
        library = FeatureExtractor(
            "osnet_x0_25", str(checkpoint), (96, 128), device="cpu", verbose=False
        )
    theirs = unit(library(picture[:, :, ::-1].copy()).numpy())[0]

    ours = described(Embedder(keep_copy(checkpoint), (128, 96)), picture)

    np.testing.assert_allclose(ours, theirs, atol=1e-4)
    assert np.abs(ours - unit(library(picture).numpy())[0]).max() > 1e-3  # so colour order tells


def test_weights_must_fit_the_architecture_in_full(checkpoint, tmp_path):
    embedder = Embedder(keep_copy(checkpoint), (64, 64), architecture="osnet_x1_0")
    with pytest.raises(TracerError, match=r"fit osnet_x0_25\. Give that"):
        ReidNetwork(embedder)

    weights = torch.load(checkpoint, weights_only=False)["state_dict"]
    del weights["module.conv5.conv.weight"]
    torch.save(weights, tmp_path / "short.pth")
    with pytest.raises(TracerError, match="fit none of"):
        ReidNetwork(replace(embedder, file=keep_copy(tmp_path / "short.pth")))


@pytest.mark.parametrize("is_zipped", [True, False])
@pytest.mark.parametrize("load", [YoloNetwork, lambda file: ReidNetwork(Embedder(file, (64, 64)))])
def test_loading_weights_never_runs_code_from_the_file(load, is_zipped, tmp_path):
    marker, path = tmp_path / "marker", tmp_path / "weights.pt"
    torch.save({"model": WritesMarker(marker)}, path, _use_new_zipfile_serialization=is_zipped)

    with pytest.raises(TracerError, match="would run code"):
        load(keep_copy(path))

    assert not marker.exists()
    torch.load(path, weights_only=False)
    assert marker.exists()


@pytest.mark.parametrize(
    ("shape", "colours", "scaling", "prepare"),
    [
        (("n", 3, 208, 208), "rgb", "0-255", lambda bgr: bgr[..., ::-1]),
        ((1, 64, 96, 3), "rgb", "centred", lambda bgr: bgr[..., ::-1] / 127.5 - 1),
        ((1, 3, 96, 64), "bgr", "0-1", lambda bgr: bgr / 255),
        (
            (1, 3, 64, 64),
            "bgr",
            "imagenet",
            lambda bgr: (bgr / 255 - [0.406, 0.456, 0.485]) / [0.225, 0.224, 0.229],
        ),
    ],
)
def test_onnx_gives_what_onnxruntime_does(shape, colours, scaling, prepare, tmp_path):
    path = write_onnx(tmp_path / "mine.onnx", shape)
    file = keep_onnx(path)
    width, height = size = stated_size(file)
    picture = np.ascontiguousarray(FRAME[:height, :width])
    given = prepare(picture)[None].astype(np.float32)
    given = given.transpose(0, 3, 1, 2) if shape[1] == 3 else given
    [theirs] = onnxruntime.InferenceSession(path).run(None, {"picture": given})

    ours = described(Embedder(file, size, Colours(colours), Scaling(scaling)), picture)

    np.testing.assert_allclose(ours, unit(theirs.ravel()), atol=1e-5)


def test_weights_beside_an_onnx_file_are_taken_in_and_hashed(tmp_path):
    apart = {"save_as_external_data": True, "location": "weights.data"}
    whole = keep_onnx(write_onnx(tmp_path / "whole.onnx"))
    first = keep_onnx(write_onnx(tmp_path / "apart.onnx", **apart))
    (tmp_path / "weights.data").unlink()
    with pytest.raises(TracerError, match=r"keeps in weights\.data"):
        keep_onnx(tmp_path / "apart.onnx")

    ours, expected = (described(Embedder(file, (208, 208)), FRAME) for file in (first, whole))
    np.testing.assert_array_equal(ours, expected)
    assert keep_onnx(write_onnx(tmp_path / "apart.onnx", gain=2, **apart)).sha256 != first.sha256


@pytest.mark.parametrize("is_absolute", [False, True])
def test_weights_outside_an_onnx_files_folder_are_refused(is_absolute, tmp_path):
    path = write_onnx(tmp_path / "a.onnx", save_as_external_data=True, location="weights.data")
    model = onnx.load(path, load_external_data=False)
    place = str(tmp_path / "weights.data") if is_absolute else "../weights.data"
    model.graph.initializer[0].external_data[0].value = place
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/a.onnx").write_bytes(model.SerializeToString())

    with pytest.raises(TracerError, match="outside its own folder"):
        keep_onnx(tmp_path / "inner/a.onnx")


def test_an_onnx_model_that_gives_a_map_is_refused(tmp_path):
    file = keep_onnx(write_onnx(tmp_path / "map.onnx", pooled=False))
    with pytest.raises(TracerError, match="not one row"):
        onnx_network(Embedder(file, (208, 208)))


def test_a_copy_that_has_changed_is_never_run(tmp_path):
    file = keep_onnx(write_onnx(tmp_path / "mine.onnx"))
    write_onnx(file.path, gain=2)
    with pytest.raises(TracerError, match=r"copy of mine\.onnx is missing or damaged"):
        onnx_network(Embedder(file, (208, 208)))
