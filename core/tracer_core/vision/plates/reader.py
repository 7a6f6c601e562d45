"""Reading a vehicle's own plate: find lettering, keep what looks like a plate, spell it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2

from tracer_core.model.picture import Image
from tracer_core.model.plate_text import folded
from tracer_core.model.plates import SURE, Plate, PlateView, vote_on_one_picture
from tracer_core.vision.plates.fingerprint import fingerprint
from tracer_core.vision.plates.layout import rows_at
from tracer_core.vision.plates.lines import Line, cut_out, enclosing, find_lines, strip_of
from tracer_core.vision.plates.networks import TextNetworks
from tracer_core.vision.plates.ownership import is_cut_off, may_be_own
from tracer_core.vision.plates.panel import panel_behind, without_bands
from tracer_core.vision.plates.spelling import Speller, Spelling, consensus, joined
from tracer_core.vision.plates.wiping import wiped
from tracer_core.vision.plates.wording import plausibility

# The side of a square as large as the picture that the finder sees. Most plates show at the
# first; the second is for a lorry's, and is tried only on a picture with the detail for it.
_LOOKS_PX = (320, 640)
_FURTHER_LOOKS_PX = (320, 450, 640, 900)  # a line missed at one size may show at the next
_SOLE_ZOOMS = (1, 1.2, 1.45)
_MOST_ENLARGED = 2.5
_TEXT_PX, _TEXT_MOST_PX = 1280, 1920
_LEAST_SHARE, _WIDEST_BADGE = 0.04, 0.11  # of the vehicle's width
_SHORTEST = 1.3  # in heights. The finder takes wheels and badges for single characters.
_MOST_SEEDS = 8  # bounds the cost of a van that is covered in lettering
_CLEAR_LEAD = 1.3  # of the likeliest plate over another that reads differently
# Margins along and across in line heights, and stretch. Misreadings seldom survive all of them.
_CUTS = ((0.0, -0.2, 1.25), (0.2, -0.3, 1.0), (0.3, -0.15, 1.6), (0.1, -0.25, 1.45))
_BEYOND_DOUBT = 0.97  # after two cuts
_CLEAR_CHARACTER_PX = 8  # wide
_SLOPING = math.radians(5)
_CROP_HEIGHT_PX = 64


@dataclass(frozen=True)
class _Least:
    score: float
    enclosure: float


# Each further look is another chance for signwriting, so it must find a panel beyond doubt.
_USUAL, _FURTHER = _Least(0.45, 0.65), _Least(0.3, 0.95)


@dataclass(frozen=True)
class _Candidate:
    rows: Sequence[Line]
    spelling: Spelling
    enclosure: float

    @property
    def outline(self) -> Line:
        return enclosing(self.rows)

    @property
    def merit(self) -> float:
        size = math.sqrt(sum(row.width * row.height for row in self.rows))
        return plausibility(self.spelling.said) ** 2 * self.enclosure**2 * size


class PlateReader:
    def __init__(self, bf16: bool = False) -> None:
        self._networks = TextNetworks(bf16)
        self._speller = Speller(self._networks)

    def read_plates(self, views: Sequence[PlateView]) -> list[Plate | None]:
        return [self._read(view) for view in views]

    def read_text(self, picture: Image) -> list[str]:
        """Lines side by side come left to right."""
        side = max(picture.shape)
        scale = min(max(_TEXT_PX / side, 1), _MOST_ENLARGED, _TEXT_MOST_PX / side)
        found = find_lines(self._networks, picture, scale)
        lines = [line for line in found if line.score >= _USUAL.score]
        tops = {
            line: min(other.y for other in lines if abs(other.y - line.y) < line.height / 2)
            for line in lines
        }
        lines.sort(key=lambda line: (tops[line], line.x))
        said = (self._speller.spell(strip_of(picture, line)).said for line in lines)
        return [each for each in said if each]

    def _read(self, view: PlateView) -> Plate | None:
        """A sole picture is read at several sizes, as it has no other frames to outvote a slip."""
        is_large = math.prod(view.crop.shape[:2]) > _LOOKS_PX[0] ** 2
        looks_px = _LOOKS_PX if is_large else _LOOKS_PX[:1]
        plates = [
            self._best(view, self._search(view, [zoom * px for px in looks_px], _USUAL))
            for zoom in (_SOLE_ZOOMS if view.is_sole else (1,))
        ]
        if not view.is_sole:
            return plates[0]
        voted = vote_on_one_picture(plates)
        if plates[0] or (voted and voted.text):
            return voted
        return self._best(view, self._search(view, _FURTHER_LOOKS_PX, _FURTHER)) or voted

    def _best(self, view: PlateView, found: Sequence[_Candidate]) -> Plate | None:
        if not found:
            return None
        best, *rivals = sorted(found, key=lambda candidate: -candidate.merit)
        contested = any(
            _CLEAR_LEAD * rival.merit > best.merit
            and folded(rival.spelling.text) != folded(best.spelling.text)
            for rival in rivals
        )
        return self._plate(view, best, contested)

    def _search(
        self, view: PlateView, looks_px: Sequence[float], least: _Least
    ) -> list[_Candidate]:
        side_px = math.sqrt(view.crop.shape[0] * view.crop.shape[1])
        most = min(_MOST_ENLARGED, _TEXT_PX / max(view.crop.shape))
        found: list[_Candidate] = []
        for scale in dict.fromkeys(min(look_px / side_px, most) for look_px in looks_px):
            found = _widest(found + self._candidates(view, scale, least))
            if any(plausibility(each.spelling.said) == 1 for each in found):
                break
        return found

    def _candidates(self, view: PlateView, scale: float, least: _Least) -> list[_Candidate]:
        least_px = _LEAST_SHARE * view.crop.shape[1]
        seeds = [
            line
            for line in find_lines(self._networks, view.crop, scale)
            if line.score >= least.score and line.width >= least_px and may_be_own(view, line)
        ]
        # A plate's characters are tall for the length of their line.
        seeds.sort(key=lambda line: -line.score * min(line.height, line.width / 2))
        found = (self._candidate(view, seed, least) for seed in seeds[:_MOST_SEEDS])
        return [candidate for candidate in found if candidate]

    def _candidate(self, view: PlateView, seed: Line, least: _Least) -> _Candidate | None:
        if not (rows := rows_at(self._networks, view.crop, seed)):
            return None
        outline = enclosing(rows)
        if sum(row.width / row.height for row in rows) < _SHORTEST:
            return None
        panel = panel_behind(view.crop, outline)
        if panel.enclosure < least.enclosure or panel.overlaid or not may_be_own(view, outline):
            return None
        rows = [without_bands(view.crop, row) for row in rows]
        spelling = self._spell(view.crop, rows, 0)
        badge = spelling.text.isalpha() and outline.width < _WIDEST_BADGE * view.crop.shape[1]
        if badge or not plausibility(spelling.said):
            return None
        return _Candidate(rows, spelling, panel.enclosure)

    def _spell(self, picture: Image, rows: Sequence[Line], cut: int) -> Spelling:
        along, across, stretch = _CUTS[cut]
        upright = cut % 2 == 0 and abs(rows[0].angle) > _SLOPING
        strips = (strip_of(picture, row.grown(along, across), stretch, upright) for row in rows)
        return joined([self._speller.spell(strip) for strip in strips])

    def _plate(self, view: PlateView, candidate: _Candidate, contested: bool) -> Plate:
        spellings = [candidate.spelling, self._spell(view.crop, candidate.rows, 1)]
        if consensus(spellings)[1] < _BEYOND_DOUBT:
            spellings += [self._spell(view.crop, candidate.rows, n) for n in range(2, len(_CUTS))]
        text, confidence = consensus(spellings)
        likeness = plausibility(text)
        if contested or not likeness or is_cut_off(view, candidate.outline):
            text, confidence = "", 0.0
        else:
            # The smaller a text is, or the less like a registration, the surer it must be spelt.
            character_px = sum(row.width for row in candidate.rows) / len(text)
            strictness = max(_CLEAR_CHARACTER_PX / character_px, 1) ** 2 / likeness**3
            if confidence**strictness < SURE:
                confidence = max(confidence, self._second_opinion(view.crop, candidate.rows, text))
            confidence **= strictness
        crop, picture = _crop_jpeg(view.crop, candidate.outline), fingerprint(spellings)
        if confidence >= SURE:
            return Plate(text, confidence, crop, picture)
        return Plate(None, confidence, crop, picture, guess=text)

    def _second_opinion(self, picture: Image, rows: Sequence[Line], text: str) -> float:
        """Without seals and crests. Wiping can harm a character, so it only ever backs the text."""
        clean = [wiped(picture, row, abs(row.angle) > _SLOPING) for row in rows]
        if sum(each.characters for each in clean) != len(text):
            return 0.0
        spellings = [
            joined([self._spell(each.picture, [each.row], cut) for each in clean])
            for cut in range(len(_CUTS))
        ]
        again, confidence = consensus(spellings)
        return confidence if folded(again) == folded(text) else 0.0


def _widest(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """One for each place, since a part of a plate reads as well as the whole."""
    kept: list[_Candidate] = []
    for each in sorted(candidates, key=lambda each: -len(each.spelling.text)):
        if not any(other.outline.contains(each.outline) for other in kept):
            kept.append(each)
    return kept


def _crop_jpeg(picture: Image, outline: Line) -> bytes:
    around = outline.grown(0.9, 0.5)
    size = math.ceil(_CROP_HEIGHT_PX * around.width / around.height), _CROP_HEIGHT_PX
    crop = cut_out(picture, around, size)
    return cv2.imencode(".jpg", crop, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()
