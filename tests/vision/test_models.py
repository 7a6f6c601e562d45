"""The real detector and embedder, against their libraries' own output and known vehicles."""

import csv

import av
import numpy as np
import pytest
import timm
import torch
from safetensors.torch import load_file

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box, overlaps
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site
from tracer_core.vision import detector
from tracer_core.vision.features import CROP_PX, FEATURE_SIZE
from tracer_core.vision.models import load_models
from tracer_core.vision.networks import load_detr
from tracer_core.vision.weights import DETECTOR, EMBEDDER, weights_file


def as_imagenet_input(picture):
    rgb = (picture[:, :, ::-1] / 255 - timm.data.IMAGENET_DEFAULT_MEAN) / (
        timm.data.IMAGENET_DEFAULT_STD
    )
    return torch.tensor(rgb, dtype=torch.float32).permute(2, 0, 1)[None]


def best_overlaps(boxes, found):
    return overlaps(np.reshape(boxes, (-1, 4)), found.boxes).max(axis=1, initial=0)


def decoded(path, numbers):
    with av.open(path) as video:
        frames = zip(range(max(numbers) + 1), video.decode(video=0), strict=False)
        return [frame.to_ndarray(format="bgr24") for n, frame in frames if n in numbers]


@pytest.fixture(scope="module")
def exact_models():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRACER_DEVICE", "cpu-fp32")
        return load_models()


@torch.no_grad()
def test_boxes_are_those_that_transformers_gives(exact_models, models, street):
    frame = detector.fit(street)
    height, width = frame.shape[:2]
    theirs = load_detr(weights_file(DETECTOR))(pixel_values=as_imagenet_input(frame))
    sure_vehicles = theirs.logits[0].softmax(-1)[:, [3, 4, 6, 8]].sum(-1) > 0.95
    x, y, w, h = theirs.pred_boxes[0, sure_vehicles].numpy().T
    boxes = np.stack([x - w / 2, y - h / 2, x + w / 2, y + h / 2], 1).clip(0, 1)
    boxes = boxes * [width, height, width, height]

    assert len(boxes)
    assert best_overlaps(boxes, exact_models.examine([frame])[0]).min() > 0.99
    assert best_overlaps(boxes, models.examine([frame])[0]).min() > 0.8


@torch.no_grad()
def test_detail_is_the_root_of_the_covariance_of_timms_fifth_stage(exact_models, models, street):
    crop = np.ascontiguousarray(street[200 : 200 + CROP_PX, 400 : 400 + CROP_PX])
    network = timm.create_model("mobilenetv3_large_100", pretrained=False).eval()
    network.load_state_dict(load_file(weights_file(EMBEDDER)))
    stage = network.forward_intermediates(as_imagenet_input(crop), indices=2)[1][0]
    patterns = torch.nn.functional.normalize(stage[0].flatten(1), dim=0).numpy()
    down, across = (np.exp(-0.5 * ((np.arange(14) - 6.5) / 14 / s) ** 2) for s in (0.24, 0.3))
    sizes, axes = np.linalg.eigh(np.cov(patterns, aweights=np.outer(down, across).ravel()))
    root = axes * np.sqrt(sizes.clip(0)) @ axes.T
    theirs = (root * (2**0.5 + (1 - 2**0.5) * np.eye(112)))[np.triu_indices(112)]

    exact, tuned = (each.describe([crop])[0, : len(theirs)] for each in (exact_models, models))
    assert np.corrcoef(exact, theirs)[0, 1] > 0.98  # five steps only approach the root
    assert np.corrcoef(tuned, exact)[0, 1] > 0.99


def test_nine_in_ten_unhidden_vehicles_of_the_town_are_found(models, small_town):
    shown = [
        (visit.camera, frame)
        for vehicle in small_town.truth.vehicles
        for visit in vehicle.visits
        for frame in visit.frames
        if frame.visible > 0.95 and Box(*frame.box).height >= 36
    ]
    sample = shown[:: len(shown) // 20]
    with Playback(Site.open(small_town.site)) as playback:
        images = [playback.read(playback.require(camera, true.time_s)) for camera, true in sample]
    fits = [
        best_overlaps(true.box, found).item()
        for (_, true), found in zip(sample, models.examine(images), strict=True)
    ]
    assert np.mean(np.array(fits) > 0.5) >= 0.9


@pytest.mark.shared_data
def test_four_in_five_labelled_vehicles_in_london_are_found(models, shared_data):
    fits = []
    for labels in sorted((shared_data / "labelled_clips").glob("*03601.csv")):
        rows = list(csv.DictReader(labels.read_text().splitlines()))
        numbers = range(0, 230, 32)
        frames = decoded(labels.with_suffix(".mp4"), numbers)
        for number, found in zip(numbers, models.examine(frames), strict=True):
            for row in (row for row in rows if int(row["frame"]) == number):
                box = Box(*(float(row[side]) for side in ("x1", "y1", "x2", "y2")))
                if min(box.width, box.height) >= 24:
                    fits.append(best_overlaps(box.corners, found).item())
    assert len(fits) > 100
    assert np.mean(np.array(fits) >= 0.5) >= 0.8


@pytest.mark.shared_data
def test_a_car_seen_from_above_is_found_and_the_empty_road_is_not(models, shared_data):
    frames = decoded(shared_data / "clips" / "car-detection.mp4", (10, 80))
    empty, with_car = models.examine(frames)
    assert len(empty) == 0
    assert best_overlaps([280, 70, 435, 335], with_car) > 0.7


@pytest.mark.shared_data
def test_low_precision_finds_the_vehicles_that_fp32_is_sure_of(exact_models, models, shared_data):
    frames = decoded(min((shared_data / "labelled_clips").glob("*03601.mp4")), (0, 70, 140, 210))
    fits = [
        best_overlaps(exact.boxes[exact.scores > 0.9], tuned)
        for exact, tuned in zip(exact_models.examine(frames), models.examine(frames), strict=True)
    ]
    assert len(np.concatenate(fits)) > 30
    assert np.mean(np.concatenate(fits) > 0.7) >= 0.95


def test_a_frame_gets_the_same_answer_in_any_company(models, street):
    [alone] = models.examine([street])
    company = [street[::-1], np.zeros_like(street), street, street[:, 100:], street[:, ::-1]]
    accompanied = models.examine(company)[2]

    assert len(alone)
    np.testing.assert_array_equal(accompanied.boxes, alone.boxes)
    np.testing.assert_array_equal(accompanied.features, alone.features)


def test_a_drawn_box_gets_the_features_of_the_same_box_detected(models, street):
    [found] = models.examine([street])
    drawn = models.describe([Box(*found.boxes[0]).crop(street)])
    np.testing.assert_array_equal(drawn[0], found.features[0])


def test_nothing_to_look_at_gives_empty_answers(models, street):
    [blank] = models.examine([np.full_like(street, 128)])
    assert blank.features.shape == models.describe([]).shape == (0, FEATURE_SIZE)
    assert models.examine([]) == []


def test_an_unknown_device_is_refused_with_the_choices(monkeypatch):
    monkeypatch.setenv("TRACER_DEVICE", "abacus")
    with pytest.raises(TracerError, match=r"'abacus'.*auto, cuda, cpu"):
        load_models()
