"""Editing a site's cameras, links and background, with undo. Nothing is written until `save`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import PIL.Image

from tracer_core.footage.photos import read_photo
from tracer_core.footage.stills import jpeg
from tracer_core.index.erasing import erase
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Backdrop, SiteMap
from tracer_core.model.picture import Image
from tracer_core.model.tracks import Scope
from tracer_core.model.wording import count
from tracer_core.site.camera_lists.reading import CameraList
from tracer_core.site.create import proposed_links
from tracer_core.site.editing import cameras, placing
from tracer_core.site.editing.saving import as_edited, write_edits
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site

_LONGEST_PICTURE_SIDE_PX = 4096  # every case keeps a copy


@dataclass(frozen=True)
class _Step:
    words: str
    map: SiteMap


class MapEdit:
    """`site.editing` has the edits. Each gives a map, which `apply` makes the current one."""

    def __init__(self, site: Site) -> None:
        self._opened = site
        self._done = [_Step("", site.map)]
        self._undone: list[_Step] = []
        self.site = site  # as it would be if saved

    @property
    def map(self) -> SiteMap:
        return self._done[-1].map

    @property
    def filmed(self) -> frozenset[str]:
        return frozenset(recording.camera for recording in self.site.recordings)

    @property
    def is_changed(self) -> bool:
        return self.map != self._opened.map

    @property
    def to_undo(self) -> str:
        return self._done[-1].words

    @property
    def to_redo(self) -> str:
        return self._undone[-1].words if self._undone else ""

    def apply(self, words: str, edited: SiteMap) -> None:
        """`words` say what was done. An edit that is refused changes nothing."""
        if edited != self.map:
            self.site = as_edited(self._opened, edited)
            self._done.append(_Step(words, edited))
            self._undone.clear()

    def amend(self, words: str, edited: SiteMap) -> None:
        """As `apply`, but one undo takes back a run of edits with the same words."""
        is_run = words == self.to_undo and edited != self.map
        self.apply(words, edited)
        if is_run:
            del self._done[-2]

    def undo(self) -> None:
        if self.to_undo:
            self._undone.append(self._done.pop())
            self.site = as_edited(self._opened, self.map)

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
            self.site = as_edited(self._opened, self.map)

    def save(self) -> None:
        """All of it or none. Open the site again afterwards."""
        if self.is_changed:
            write_edits(self._opened, self.map, self._erase_cut_tracks)

    def with_proposed_links(self, keep_others: bool) -> SiteMap:
        """The map with links from its roads or positions, and the moves in the site's history."""
        site_map, ids = self.map, {camera.id for camera in self.map.cameras}
        history = [visit for visit in self._opened.history() if visit.camera in ids]
        proposed = proposed_links(site_map, history)
        return cameras.with_links(site_map, [*proposed, *(site_map.links if keep_others else ())])

    def _erase_cut_tracks(self, old: Site) -> None:
        """Tracks of a whole split screen belong to none of its panes, nor a deleted camera's."""
        kept = {recording.id for recording in as_edited(old, self.map).recordings}
        if screens := {each.camera for each in old.recordings if each.id not in kept}:
            erase(old, Scope(tuple(screens)), plates_only=False)


def load_list(site: SiteMap, listed: CameraList, add_others: bool) -> tuple[SiteMap, str]:
    """The edited map, and what the list did to it."""
    edited, matched = placing.load_cameras(site, listed.cameras, add_others)
    added = len(edited.cameras) - len(site.cameras)
    if not matched and not added:
        examples = [each[0].id for each in (listed.cameras, site.cameras)]
        raise TracerError(
            f"No camera of the list (such as '{examples[0]}') has the id or name of one of the "
            f"site's (such as '{examples[1]}'). Pick another id column, rename the site's cameras, "
            "or add the list's and merge each with its footage."
        )
    return (
        edited,
        f"The list has {matched:,} of the site's {count(len(site.cameras), 'camera')}"
        + (f", and {added:,} more were added." if added else "."),
    )


def read_backdrop(path: Path) -> Backdrop:
    """Its size is that of the file, in pixels."""
    picture = PIL.Image.fromarray(read_photo(path))
    width, height = picture.size
    picture.thumbnail((_LONGEST_PICTURE_SIDE_PX, _LONGEST_PICTURE_SIDE_PX))
    return Backdrop(jpeg(np.asarray(picture)), float(width), float(height))


def sample_frame(site: Site, camera: str, share: float) -> Image:
    """The frame that far through the camera's longest stretch of footage."""
    with Playback(site) as playback:
        if spans := playback.spans(camera):
            span = max(spans, key=lambda each: each.end_s - each.start_s)
            time_s = span.start_s + min(share, 0.999) * (span.end_s - span.start_s)
            if found := playback.frame_at(camera, time_s):
                return found[1]
    raise TracerError(f"Camera '{camera}' has no footage to show there.")
