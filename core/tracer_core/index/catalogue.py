"""The tracks of one set of models, as rows of an open index file."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from tracer_core.index.sections import SLIVER_S, Section, Timetable
from tracer_core.model.detections import Light
from tracer_core.model.events import Sighting
from tracer_core.model.picture import Box
from tracer_core.model.plates import Plate
from tracer_core.model.recording import Moment, Span
from tracer_core.model.tracks import Points, Scope, Track

FEATURE_TYPE = np.dtype("<f2")
_POINT = np.dtype([("recording", "<i8"), ("pts", "<i8"), ("offset_s", "<f8"), ("box", "<f4", 4)])
IN_IDS = "IN (SELECT value FROM json_each(?))"
# CROSS JOIN keeps the sections as the outer loop, so that each is one range of the primary key.
_PARTS_IN = """
    FROM json_each(?) AS section CROSS JOIN parts
    WHERE catalogue = ? AND recording = json_extract(value, '$[0]')
    AND start_s < json_extract(value, '$[2]') AND end_s >= json_extract(value, '$[1]')
"""
_TRACKS = f"""
    SELECT id, kind, plate, length, views, light, points, clearest, details.crop, features,
        confidence, fingerprint, plates.crop
    FROM tracks JOIN details ON details.track = id JOIN features ON features.track = id
    LEFT JOIN plates ON plates.track = id WHERE catalogue = ? AND id {IN_IDS}
"""


@dataclass(frozen=True)
class Catalogue:
    db: Database
    id: int
    timetable: Timetable

    def sections(self, recordings: Iterable[int]) -> list[Section]:
        """What has been indexed of these recordings."""
        rows = self.db.execute(
            "SELECT recording, start_s, end_s FROM sections "
            f"WHERE catalogue = ? AND recording {IN_IDS}",
            [self.id, json.dumps(list(recordings))],
        )
        return [Section(*row) for row in rows]

    def mark(self, sections: Iterable[Section]) -> None:
        rows = ((self.id, each.recording, each.start_s, each.end_s) for each in sections)
        self.db.conn.executemany("INSERT INTO sections VALUES (?, ?, ?, ?)", rows)

    def unmark(self, recordings: Iterable[int]) -> None:
        self.db.execute(
            f"DELETE FROM sections WHERE catalogue = ? AND recording {IN_IDS}",
            [self.id, json.dumps(list(recordings))],
        )

    def ids_in(self, sections: Sequence[Section]) -> list[int]:
        """The tracks that run through the sections: in the sections' order, then in time order."""
        rows = self._parts(f"SELECT track {_PARTS_IN} ORDER BY key, start_s, track", sections)
        return list(dict.fromkeys(track for (track,) in rows))

    def count_in(self, sections: Sequence[Section]) -> tuple[int, int]:
        """How many tracks, and how many of them with a plate that was read."""
        counts = "count(DISTINCT track), count(DISTINCT CASE WHEN plate_read THEN track END)"
        [(tracks, plates)] = self._parts(f"SELECT {counts} {_PARTS_IN}", sections)
        return tracks, plates

    def read(self, ids: Sequence[int]) -> list[Track]:
        """In the order asked for, without those that are gone."""
        rows = self.db.execute(_TRACKS, [self.id, id_list(ids)])
        found = {row[0]: self._track(*row) for row in rows}
        return [found[id_] for id_ in ids if id_ in found]

    def insert(self, track: Track) -> Track:
        points = self._packed(track.points)
        ends = [point[key].item() for point in points[[0, -1]] for key in ("recording", "offset_s")]
        id_ = self.db.execute(
            "INSERT INTO tracks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [self.id, *ends, track.kind, track.plate_text],
        ).lastrowid
        assert id_ is not None
        view = track.clearest
        clearest = self._packed(Points.of([view.moment], np.array([view.box.corners])))
        counts = track.length, track.views, track.light.value
        self._put("details", id_, *counts, points.tobytes(), clearest.tobytes(), view.crop_jpeg)
        self._put("features", id_, track.features.astype(FEATURE_TYPE).tobytes())
        if plate := track.plate:
            self._put("plates", id_, plate.confidence, plate.fingerprint, plate.crop_jpeg)
        span = Span(track.start_s, track.end_s + SLIVER_S)
        for part in self.timetable.sections(Scope((track.camera,), span)):
            place = self.id, part.recording, self.timetable.offset_s(part.recording, track.start_s)
            self._put("parts", *place, id_, part.end_s, track.plate_text is not None)
        return replace(track, id=id_)

    def delete(self, ids: Sequence[int]) -> None:
        chosen = [id_list(ids)]
        self.db.execute(f"DELETE FROM tracks WHERE id {IN_IDS}", chosen)
        for table in ("parts", "features", "details", "plates"):
            self.db.execute(f"DELETE FROM {table} WHERE track {IN_IDS}", chosen)

    def delete_plates(self, ids: Sequence[int]) -> int:
        """How many of the tracks had one, read or not."""
        chosen = [id_list(ids)]
        self.db.execute(f"UPDATE tracks SET plate = NULL WHERE id {IN_IDS}", chosen)
        self.db.execute(f"UPDATE parts SET plate_read = 0 WHERE track {IN_IDS}", chosen)
        return self.db.execute(f"DELETE FROM plates WHERE track {IN_IDS}", chosen).rowcount

    def _put(self, table: str, *row: object) -> None:
        self.db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    def _parts(self, select: str, sections: Sequence[Section]) -> Iterator[Any]:
        rows = [(each.recording, each.start_s, each.end_s) for each in sections]
        return self.db.execute(select, [json.dumps(rows), self.id])

    def _packed(self, points: Points) -> NDArray[np.void]:
        rows = np.empty(len(points), _POINT)
        rows["recording"], rows["pts"], rows["box"] = points.recordings, points.pts, points.boxes
        rows["offset_s"] = list(
            map(self.timetable.offset_s, points.recordings.tolist(), points.times_s.tolist())
        )
        return rows

    def _unpacked(self, blob: bytes) -> Points:
        rows = np.frombuffer(blob, _POINT)
        times_s = self.timetable.wall_times_s(rows["recording"], rows["offset_s"])
        return Points(rows["recording"], rows["pts"], times_s, rows["box"])

    def _track(
        self, id_: int, kind: int, text: str | None, length: int, views: int, light: str, *rest: Any
    ) -> Track:
        points, clearest, crop, features, confidence, fingerprint, plate_crop = rest
        [(recording, pts, offset_s, box)] = np.frombuffer(clearest, _POINT).tolist()
        camera = self.timetable.camera(recording)
        moment = Moment(camera, recording, pts, self.timetable.wall_s(recording, offset_s))
        return Track(
            camera,
            self._unpacked(points),
            length,
            kind,
            np.frombuffer(features, FEATURE_TYPE).astype(np.float32),
            views,
            Light(light),
            Sighting(moment, Box(*(round(float(side), 1) for side in box)), crop),
            None if confidence is None else Plate(text, confidence, plate_crop, fingerprint),
            id_,
        )


def id_list(ids: Iterable[int]) -> str:
    """The argument of `IN_IDS`."""
    return json.dumps([int(id_) for id_ in ids])
