"""Writing each kind of export at a path that is safe to write to."""

import unicodedata
import zipfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from tracer_core.footage.stills import png
from tracer_core.model.manifest import MANIFEST_NAME, Manifest
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.route import Waypoint
from tracer_core.model.times import local_time
from tracer_core.report.choices import Kind
from tracer_core.report.compose import compose
from tracer_core.report.document import Document
from tracer_core.report.facts import CaseFacts, Vehicle
from tracer_core.report.pages import paginate
from tracer_core.report.pdf import pdf_of
from tracer_core.report.scenes import Scenes
from tracer_core.report.tables import route_csv, route_geojson, route_kml
from tracer_core.report.video import Videos
from tracer_core.report.web_page import web_page_of
from tracer_core.report.words import state_name
from tracer_core.site.hashes import hash_file

_TABLES = {Kind.CSV: route_csv, Kind.GEOJSON: route_geojson, Kind.KML: route_kml}
_REPORTS = {"report.pdf": Kind.PDF, "report.html": Kind.HTML}
_OF_ROUTES = {f"route{kind.suffix}": kind for kind in (*_TABLES, Kind.VIDEO)}
_LONGEST_NAME = 24  # two of these, at four bytes a character, keep a file name within 255 bytes


def report_pdf(document: Document, facts: CaseFacts, on_progress: OnProgress) -> bytes:
    on_progress(Progress("Laying out the pages"))
    return pdf_of(paginate(document, facts.fonts), facts.fonts, document.header)


class Writer:
    def __init__(self, facts: CaseFacts, scenes: Scenes, on_progress: OnProgress) -> None:
        self._facts, self._scenes, self._on_progress = facts, scenes, on_progress
        self._videos = Videos(facts, scenes, on_progress)

    def write(self, kind: Kind, path: Path) -> None:
        match kind:
            case Kind.PDF:
                path.write_bytes(report_pdf(self._document, self._facts, self._on_progress))
            case Kind.HTML:
                path.write_bytes(web_page_of(self._document, self._facts.fonts))
            case Kind.VIDEO:
                self._videos.routes(path)
            case Kind.STILLS:
                for _, waypoint, file, progress in self._each_sighting(path, "still", ".png"):
                    self._on_progress(progress)
                    file.write_bytes(png(self._scenes.still(waypoint)))
            case Kind.CLIPS:
                for vehicle, waypoint, file, progress in self._each_sighting(path, "clip", ".mp4"):
                    self._videos.clip(vehicle, waypoint, file, progress)
            case Kind.BUNDLE:
                self._bundle(path)
            case _:
                path.write_bytes(_TABLES[kind](self._facts))

    @cached_property
    def _document(self) -> Document:
        return compose(self._facts, self._on_progress)

    def _each_sighting(
        self, folder: Path, noun: str, suffix: str
    ) -> Iterator[tuple[Vehicle, Waypoint, Path, Progress]]:
        folder.mkdir()
        stops = self._facts.sightings
        for done, (vehicle, waypoint) in enumerate(stops):
            moment, trajectory = waypoint.moment, vehicle.trajectory
            name = (
                f"{trajectory.query.id}-{waypoint.number:02} {_plain(trajectory.name)}, "
                f"{_plain(moment.camera)}, "
                f"{local_time(moment.time_s, self._facts.map.timezone):%Y-%m-%d %H.%M.%S}, "
                f"{state_name(waypoint)}{suffix}"
            )
            progress = Progress(f"Making {noun} {done + 1} of {len(stops)}", done / len(stops))
            yield vehicle, waypoint, folder / name, progress

    def _bundle(self, file: Path) -> None:
        """The case file stays out, since its pictures are not masked."""
        parts = _REPORTS | _OF_ROUTES | {"stills": Kind.STILLS, "clips": Kind.CLIPS}
        with TemporaryDirectory(dir=file.parent) as scratch, zipfile.ZipFile(file, "w") as bundle:
            folder, hashes = Path(scratch), {}
            for name, kind in parts.items():
                self.write(kind, folder / name)
            for member in sorted(each for each in folder.rglob("*") if each.is_file()):
                name = member.relative_to(folder).as_posix()
                hashes[name] = hash_file(member, self._on_progress).sha256
                bundle.write(member, name)
            bundle.writestr(MANIFEST_NAME, Manifest(self._facts.log_head, hashes).encode())


def _plain(name: str) -> str:
    """Letters and digits of any script, and nothing that a path, a shell or a page would read."""
    kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in name)
    return " ".join("".join(kept).split())[:_LONGEST_NAME].strip()
