"""Fitting similarity to one site's vehicles, with no labels, and weighing it as evidence."""

import io
import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Floats
from tracer_core.model.world import Likeness
from tracer_core.vision.features import COLOUR_TRUST, Layout, are_grey
from tracer_core.vision.metric import Metric
from tracer_core.vision.whitening import Whitening, unit

# The directions in which a site's vehicles differ most are viewpoint and light more than identity.
COMPONENTS, ROUGH_COMPONENTS = 45, 10
ROWS_PER_COMPONENT = 4  # fewer would fit single vehicles, and erase what tells them apart
REPEAT_SIMILARITY = 0.6  # above it, two rows are one vehicle, which must not count twice
CAMERA_ROWS = 15  # a camera with this many vehicles in the sample is corrected by half
# Against 1 for detail. More holds up from front to rear, and less tells look-alikes apart.
BODY_WEIGHT, SHAPE_WEIGHT = 0.42, 0.3
FOLDS = 4
USUAL_SPREAD, USUAL_PAIRS = 0.1, 10  # stands in where a sample has hardly a pair
LEAST_SPREAD = 0.03

# Two views of one vehicle show the same side, and then detail stands out from that of other
# vehicles, or they do not, and then only the heads agree. The likelihood ratio adds the two cases.
EVEN_STANDING, STANDING_POWER = 3.3, 7.0  # in spreads of the similarity between other vehicles
EVEN_OUTLINE, OUTLINE_SLOPE = 0.41, 15.0
# At one camera two vehicles share detail through the background, so it counts only where the heads
# do not object. One true pair in fifty has an outline this low.
VETO_OUTLINE, VETO_SLOPE = 0.18, 20.0
BODY_SAY = 2 / 3  # in the outline, where colour can be trusted
# Of other vehicles that look much the same. Past its inverse a ratio grows only by the last power:
# that bounds what looks can prove, and still prefers the closer of two look-alikes.
TWIN_SHARE, TWIN_SHARE_IN_GREY, POWER_AMONG_TWINS = 0.02, 0.07, 0.3


@dataclass(frozen=True, eq=False)
class SiteSample:
    """Uncalibrated features of vehicles in frames drawn at random from the site.

    `cameras` is empty or names each row's. `metric` is what adapting learned, if it was kept.
    """

    features: Floats
    vehicles_per_frame: float
    cameras: tuple[str, ...] = ()
    metric: Metric | None = None

    def to_bytes(self) -> bytes:
        arrays: dict[str, Floats] = {"features": self.features.astype(np.float16)}
        if self.metric:
            arrays |= self.metric.to_arrays()
        file, cameras = io.BytesIO(), np.array(self.cameras, str)
        np.savez(file, allow_pickle=False, busy=self.vehicles_per_frame, cameras=cameras, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, blob: bytes) -> "SiteSample":
        with np.load(io.BytesIO(blob), allow_pickle=False) as arrays:
            features, cameras = arrays["features"].astype(np.float32), arrays["cameras"].tolist()
            metric = Metric.from_arrays(arrays) if "axes" in arrays else None
            return cls(features, float(arrays["busy"]), tuple(cameras), metric)


class Calibration:
    """Implements `Matcher`, for the features of any embedder."""

    def __init__(self, sample: SiteSample) -> None:
        self.sample = sample
        self.vehicles_per_frame = sample.vehicles_per_frame
        self._layout = Layout.of(sample.features.shape[1])
        self._mean = sample.features.mean(axis=0)
        cameras = sample.cameras or (None,) * len(sample.features)
        self._offsets = _offsets(sample.features - self._mean, are_grey(sample.features), cameras)
        rows = np.vstack(
            [self.centred(row[None], at) for row, at in zip(sample.features, cameras, strict=True)]
        )
        details = _distinct(unit(self._adapted(rows)[:, self._layout.detail]))
        self._whitening = _whitening(details, COMPONENTS)
        self._spread = _spread(_held_out_similarities(details))

    def centred(self, features: Floats, camera: str | None) -> Floats:
        """Without what all vehicles share at that camera, by day or in its night mode."""
        offsets = np.array([self._offset(camera, is_grey) for is_grey in (False, True)])
        return np.asarray(features - offsets[are_grey(features).astype(np.intp)], np.float32)

    def vectors(self, features: Floats, camera: str | None = None) -> Floats:
        rows, layout = self._adapted(self.centred(features, camera)), self._layout
        trust = features[:, COLOUR_TRUST, None].clip(0, 1)
        detail = unit(self._whitening(rows[:, layout.detail]))
        body, shape = unit(rows[:, layout.body]), unit(rows[:, layout.shape])
        return unit(np.hstack([detail, BODY_WEIGHT * trust * body, SHAPE_WEIGHT * shape]))

    def compare(self, target: Floats, other: Floats, at_one_camera: bool = False) -> Likeness:
        first, second = unit(np.stack([target.mean(axis=0), other.mean(axis=0)]))
        [[ratio]] = self.ratios(first[None], second[None], at_one_camera=at_one_camera)
        return Likeness(float(first @ second), float(ratio))

    def ratios(
        self,
        targets: Floats,
        others: Floats,
        are_the_sample: bool = False,
        at_one_camera: bool = False,
    ) -> Floats:
        """The likelihood ratio of each of the first vectors with each of the second.

        The sample's own rows lie closer together than new ones, and need their own yardstick.
        """
        block, outline = self._layout.detail, slice(self._layout.body.start, None)
        detail = unit(targets[:, block]) @ unit(others[:, block]).T
        outlines = targets[:, outline], others[:, outline]
        return self.ratios_given(detail, *outlines, are_the_sample, at_one_camera)

    def ratios_given(
        self,
        detail: Floats,
        targets: Floats,
        others: Floats,
        are_the_sample: bool = False,
        at_one_camera: bool = False,
    ) -> Floats:
        """From the similarities in detail, and the rest of each vector: its body and shape."""
        halves = zip(np.hsplit(targets, 2), np.hsplit(others, 2), strict=True)
        body, shape = (unit(ours) @ unit(theirs).T for ours, theirs in halves)
        standing = np.maximum(detail, 0) / (_spread(detail) if are_the_sample else self._spread)
        ratios = ((1 + standing) / (1 + EVEN_STANDING)) ** STANDING_POWER
        trust = np.outer(self._colour_trust(targets), self._colour_trust(others))
        if self._layout.has_heads:
            outline = shape + BODY_SAY * trust * (body - shape)
            if at_one_camera:
                ratios /= 1 + np.exp(VETO_SLOPE * (VETO_OUTLINE - outline))
            ratios += np.exp(OUTLINE_SLOPE * (outline - EVEN_OUTLINE))
        twins = TWIN_SHARE_IN_GREY + trust * (TWIN_SHARE - TWIN_SHARE_IN_GREY)
        return np.asarray(ratios / (1 + ratios * twins) ** (1 - POWER_AMONG_TWINS))

    def _offset(self, camera: str | None, is_grey: bool) -> Floats:
        anywhere = self._offsets.get((None, is_grey), 0.0)
        return np.asarray(self._mean + self._offsets.get((camera, is_grey), anywhere))

    def _adapted(self, centred: Floats) -> Floats:
        return self.sample.metric(centred) if self.sample.metric else centred

    def _colour_trust(self, outlines: Floats) -> Floats:
        """Read back from the length that `vectors` gave the body."""
        body, shape = np.linalg.norm(np.hsplit(outlines, 2), axis=2)
        return np.asarray(
            np.minimum(body / BODY_WEIGHT / np.maximum(shape / SHAPE_WEIGHT, 1e-9), 1)
        )


def _offsets(
    rows: Floats, is_grey: NDArray[np.bool_], cameras: tuple[str | None, ...]
) -> dict[tuple[str | None, bool], Floats]:
    """By camera and by whether the picture is grey. A camera with few rows leans on the others."""
    offsets: dict[tuple[str | None, bool], Floats] = {}
    for grey in (False, True):
        members = defaultdict(list)
        for row in np.flatnonzero(is_grey == grey):
            members[cameras[row]].append(row)
        anywhere = offsets[None, grey] = _shrunk_mean(rows[is_grey == grey])
        for camera in filter(None, members):
            offsets[camera, grey] = anywhere + _shrunk_mean(rows[members[camera]] - anywhere)
    return offsets


def _shrunk_mean(rows: Floats) -> Floats:
    return np.asarray(rows.sum(axis=0) / (len(rows) + CAMERA_ROWS))


def _whitening(details: Floats, most: int) -> Whitening:
    return Whitening.of(details, min(most, len(details) // ROWS_PER_COMPONENT))


def _distinct(details: Floats) -> Floats:
    rough = unit(_whitening(details, ROUGH_COMPONENTS)(details))
    return details[~np.triu(rough @ rough.T > REPEAT_SIMILARITY, 1).any(axis=0)]


def _held_out_similarities(details: Floats) -> Floats:
    """Between rows that the whitening has not been fitted to."""
    similarities = []
    folds = np.arange(len(details)) % FOLDS
    for fold in range(FOLDS if len(details) > FOLDS else 0):
        held = unit(_whitening(details[folds != fold], COMPONENTS)(details[folds == fold]))
        similarities += (held @ held.T)[np.triu_indices(len(held), 1)].tolist()
    return np.array(similarities)


def _spread(similarities: Floats) -> float:
    """Between other vehicles. The top is left out, since those pairs may be one vehicle."""
    kept = np.sort(similarities, axis=None)[: int(0.98 * similarities.size)]
    square = (np.square(kept).sum() + USUAL_PAIRS * USUAL_SPREAD**2) / (len(kept) + USUAL_PAIRS)
    return math.sqrt((square + LEAST_SPREAD**2) / 2)
