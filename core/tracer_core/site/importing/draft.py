"""Footage that has been read and not yet imported, with the analyst's corrections."""

import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tracer_core.footage.written_times import WrittenTime
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera
from tracer_core.model.times import local_time, parse_time, time_zone
from tracer_core.site.camera_ids import id_key
from tracer_core.site.importing.copies import Held, leave_out_copies, leave_out_substreams
from tracer_core.site.importing.entry import Entry, Skipped, StartSource
from tracer_core.site.importing.starts import answered, is_summer, settle_starts
from tracer_core.site.new_folders import remove_if_empty

BY_CHOICE = "It was left out by choice. Add the file itself to import it."


@dataclass
class Draft:
    """Every change works out the starts afresh, since one answer can settle other files.

    `cameras` has all that an entry may name. Those `listed` come from a list or the site, and
    those `unlisted` resemble none of them. `zones` has the recorders not set to `timezone`.
    """

    sources: tuple[Path, ...]
    timezone: str
    listed: frozenset[str]
    cameras: dict[str, Camera]
    held: Sequence[Held] = ()
    zones: dict[str, str] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    unreadable: list[Skipped] = field(default_factory=list)
    unlisted: frozenset[str] = frozenset()
    made_folders: list[Path] = field(default_factory=list)
    new_parents: list[Path] = field(default_factory=list)
    remarks: tuple[str, ...] = ()  # on the camera list

    @property
    def ready(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_ready]

    @property
    def cameras_kept(self) -> tuple[Camera, ...]:
        kept = self.listed | {entry.camera for entry in self.ready}
        return tuple(camera for camera in self.cameras.values() if camera.id in kept)

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        waiting = (
            Skipped(entry.path, entry.left_out or entry.question, bool(entry.left_out))
            for entry in self.entries
            if not entry.is_ready
        )
        return tuple(sorted((*self.unreadable, *waiting), key=lambda each: each.settled))

    def zone_of(self, camera: str) -> str:
        return self.zones.get(camera) or self.timezone

    def camera_called(self, text: str) -> Camera:
        """The one with that id or name, or else a new one."""
        text, key = " ".join(text.split()), id_key(text)
        if not key:
            raise TracerError("Give the camera a name.")
        by_id = (camera for camera in self.cameras.values() if id_key(camera.id) == key)
        by_name = (camera for camera in self.cameras.values() if id_key(camera.name) == key)
        camera = next(by_id, None) or next(by_name, None) or Camera(text, text)
        return self.cameras.setdefault(camera.id, camera)

    def unique_names(self) -> dict[str, str]:
        """By id, what `camera_called` finds each by: its name, unless another has that too."""
        cameras = self.cameras.values()
        uses = Counter(key for c in cameras for key in {id_key(c.id), id_key(c.name)})
        return {c.id: c.name if uses[id_key(c.name)] == 1 else c.id for c in cameras}

    def settle(self) -> None:
        zones = {id_: time_zone(self.zone_of(id_)) for id_ in self.cameras}
        settle_starts(self.entries, zones, (each.recording for each in self.held))

    def leave_out_repeats(self) -> None:
        leave_out_copies(self.entries, self.held)
        leave_out_substreams(self.entries)

    def set_camera(self, entries: Sequence[Entry], text: str) -> None:
        """A new camera keeps the recorder and time zone of the one that its files had."""
        camera = self.camera_called(text)
        if entries and not camera.recorder and not self._has_footage(camera.id):
            old = self.cameras[entries[0].camera]
            self.cameras[camera.id] = replace(camera, recorder=old.recorder)
            self.zones.setdefault(camera.id, self.zones.get(old.id, ""))
        for entry in entries:
            entry.camera = camera.id
        self.settle()

    def set_recorder(self, entries: Iterable[Entry], name: str) -> None:
        for id_ in {entry.camera for entry in entries}:
            self.cameras[id_] = replace(self.cameras[id_], recorder=name.strip())

    def set_zone(self, entries: Iterable[Entry], zone: str) -> None:
        """For their cameras, and every other camera of the same recorders."""
        zone = time_zone(zone.strip()).key
        ids = {entry.camera for entry in entries}
        recorders = {self.cameras[id_].recorder for id_ in ids} - {""}
        for camera in self.cameras.values():
            if camera.id in ids or camera.recorder in recorders:
                self.zones[camera.id] = "" if zone == self.timezone else zone
        self.settle()

    def set_start(self, entries: Sequence[Entry], text: str) -> None:
        """The first starts then, and the others move with it.

        One with no time of its own follows the file before it, or starts then if it is the first
        of its camera.
        """
        first = entries[0]
        start_s = parse_time(text, self.zone_of(first.camera))
        shift_s = None if first.start_s is None else start_s - first.start_s
        ends_s: dict[str, float] = {}
        for entry in entries:
            if entry.start_s is not None and shift_s is not None:
                at_s, source = entry.start_s + shift_s, StartSource.TYPED
            elif entry.camera in ends_s:
                at_s, source = ends_s[entry.camera], StartSource.FOLLOWS
            else:
                at_s, source = start_s, StartSource.TYPED
            local = local_time(at_s, self.zone_of(entry.camera))
            written = WrittenTime(local.replace(tzinfo=None, fold=0), summer=is_summer(local))
            entry.read_from(source, written)
            ends_s[entry.camera] = at_s + entry.duration_s
        self.settle()

    def answer(self, entries: Iterable[Entry], label: str) -> None:
        """Take the choice with that label or order, for each entry that has one."""
        for entry in entries:
            if readings := answered(entry, label):
                entry.readings, entry.answered = readings, True
        self.settle()

    def confirm_clock(self, entry: Entry, written: WrittenTime) -> None:
        entry.read_from(StartSource.PICTURE, written)
        self.settle()

    def set_exhibit(self, entries: Iterable[Entry], exhibit: str) -> None:
        for entry in entries:
            entry.exhibit = exhibit.strip()

    def set_supplier(self, entries: Iterable[Entry], supplier: str) -> None:
        for entry in entries:
            entry.supplier = supplier.strip()

    def set_wanted(self, entries: Iterable[Entry], wanted: bool) -> None:
        for entry in entries:
            entry.left_out = "" if wanted else entry.left_out or BY_CHOICE
        self.settle()

    def discard(self) -> None:
        """Remove what was unpacked for it."""
        for folder in reversed(self.made_folders):
            shutil.rmtree(folder, ignore_errors=True)
        self.made_folders.clear()
        remove_if_empty(self.new_parents)

    def _has_footage(self, camera: str) -> bool:
        return any(each.recording.camera == camera for each in self.held) or any(
            entry.camera == camera for entry in self.entries
        )
