"""A case's own copy of its site. Each new copy is an edition, and the log says what it changed."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
from sqlite_utils import Database

from tracer_core.case import log
from tracer_core.model.audit import ClocksChanged, FootageChanged, SiteCopied, SourceCited
from tracer_core.model.clock import Clock
from tracer_core.model.network import SiteMap
from tracer_core.model.recording import Recording, Span


@dataclass(frozen=True)
class SiteCopy:
    map: SiteMap
    recordings: tuple[Recording, ...]
    clocks: dict[str, Clock]

    @cached_property
    def by_id(self) -> dict[int, Recording]:
        return {recording.id: recording for recording in self.recordings}

    def clock(self, camera: str) -> Clock:
        return self.clocks.get(camera) or Clock(camera)

    def keeping(self, cameras: set[str], older: "SiteCopy") -> "SiteCopy":
        """With those of an older copy's cameras that it lacks."""
        lacking = cameras - {camera.id for camera in self.map.cameras}
        kept = tuple(camera for camera in older.map.cameras if camera.id in lacking)
        clocks = {camera.id: older.clock(camera.id) for camera in kept} | self.clocks
        return SiteCopy(replace(self.map, cameras=self.map.cameras + kept), self.recordings, clocks)


def read_copy(db: Database) -> tuple[int, SiteCopy]:
    [(edition, copy)] = db.execute("SELECT edition, copy FROM site")
    return edition, msgspec.json.decode(copy, type=SiteCopy)


def store_copy(db: Database, copy: SiteCopy) -> int:
    """Within the caller's transaction. Returns its edition."""
    edition, old = read_copy(db)
    if edition and copy == old:
        return int(edition)
    changes = _changes(old, copy) if edition else SiteCopied("")
    edition += 1
    db.execute("UPDATE site SET edition = ?, copy = ?", [edition, encoded(copy)])
    log.add(db, edition, replace(changes, sha256=copy_digest(db)))
    if clocks := tuple(new for camera, new in copy.clocks.items() if new != old.clock(camera)):
        log.add(db, edition, ClocksChanged(clocks))
    for id_, recording in cited(db).items():
        if copy.by_id.get(id_, recording) != recording:
            log.add(db, edition, SourceCited(copy.by_id[id_]))
    return int(edition)


def encoded(copy: SiteCopy) -> str:
    return msgspec.json.encode(copy).decode()


def copy_digest(db: Database) -> str:
    rows = db.execute("SELECT id, edition, copy FROM site")
    return hashlib.sha256("\n".join(str(cell) for row in rows for cell in row).encode()).hexdigest()


def cited(db: Database, edition: float = float("inf")) -> dict[int, Recording]:
    """The recordings that the case rests on, as that edition had them."""
    rows = sorted(log.rows(db, log.names(SourceCited)), key=lambda row: row.edition)
    recordings = (row.value.recording for row in rows if row.edition <= edition)
    return {recording.id: recording for recording in recordings}


def _changes(old: SiteCopy, new: SiteCopy) -> SiteCopied:
    links = set(old.map.links) ^ set(new.map.links)
    masks = {camera.id: camera.masks for camera in old.map.cameras}
    return SiteCopied(
        "",
        tuple(_footage_changes(old, new)),
        tuple(sorted({camera for link in links for camera in (link.source, link.target)})),
        tuple(each.id for each in new.map.cameras if each.masks != masks.get(each.id, each.masks)),
    )


def _footage_changes(old: SiteCopy, new: SiteCopy) -> Iterator[FootageChanged]:
    """Moving a file, or noting who supplied it, changes no footage."""
    before, after = (
        {replace(each, path="", start_source="", exhibit="", supplier="") for each in c.recordings}
        for c in (old, new)
    )
    spans = defaultdict(list)
    for recording in before ^ after:
        spans[recording.camera].append(recording.span(new.clock(recording.camera)))
    for camera, each in sorted(spans.items()):
        yield FootageChanged(camera, Span(min(s.start_s for s in each), max(s.end_s for s in each)))
