"""Files that share a place and a label, and whether two such groups are one camera."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC
from itertools import combinations
from pathlib import PurePath

from tracer_core.footage.names import FileName, Label, number_in_day, read_name
from tracer_core.model.network import Camera
from tracer_core.site.camera_ids import id_key
from tracer_core.site.importing.entry import Entry

SURE = (Label.CHANNEL, Label.CAMERA)
# Two sets of files whose periods share this much are two cameras, not one camera's two exports.
_SIDE_BY_SIDE = 0.8


@dataclass(eq=False)
class Group:
    """Files of one place and label. `folders` lie between the root and them, dates left out.

    It is the `listed` camera, or a new one that stands `beside` a listed one, or neither.
    """

    name: FileName
    root: PurePath
    first_folder: str
    folders: tuple[str, ...]
    entries: list[Entry] = field(default_factory=list)
    listed: Camera | None = None
    beside: Camera | None = None

    @property
    def folder(self) -> str:
        return "".join(self.name.place[-1:])


def groups_of(entries: Sequence[Entry]) -> list[Group]:
    groups: dict[object, Group] = {}
    for entry, name in zip(entries, _names(entries), strict=True):
        root = entry.found.root
        first = "".join(entry.path.parts[len(root.parts) : -1][:1])
        key = name.place, loose_key(name.label), first
        if key not in groups:
            above = read_name(root / "_").place
            groups[key] = Group(name, root, first, name.place[len(above) :])
        groups[key].entries.append(entry)
    return list(groups.values())


def _names(entries: Sequence[Entry]) -> Iterator[FileName]:
    """Where a day's numbered folders are cameras, so is the one that looks like its files' hour."""
    numbered = [(entry.video.name, number_in_day(entry.path)) for entry in entries]
    by_camera = {name.place[:-1] for name, number in numbered if name.place[-1:] == (number,)}
    for name, number in numbered:
        is_camera = number and name.place in by_camera
        yield replace(name, place=(*name.place, number)) if is_camera else name


def merged(together: list[Group]) -> list[Group]:
    """In a camera's own folder, the rest of a name may be anything."""
    by_label: dict[object, Group] = {}
    for group in together:
        first = by_label.setdefault((loose_key(group.name.label), group.listed), group)
        if first is not group:
            first.entries += group.entries
    groups = list(by_label.values())
    sure = [group for group in groups if group.name.kind in SURE]
    loose = [g for g in groups if g.folders and not g.listed and g.name.kind is Label.TEXT]
    alike = [*sure, *loose] if len(sure) == 1 else loose
    if len(alike) < 2 or _any_side_by_side(alike):
        return groups
    for group in alike[1:]:
        alike[0].entries += group.entries
    gone = set(alike[1:])
    return [group for group in groups if group not in gone]


def _any_side_by_side(groups: Sequence[Group]) -> bool:
    """Where every file has a label of its own, looking at a few is enough."""
    largest = sorted(groups, key=lambda group: -len(group.entries))[:32]
    return any(shared_time(*pair) > _SIDE_BY_SIDE for pair in combinations(largest, 2))


def shared_time(first: Group, second: Group) -> float:
    """The share of the longer one's period that the other's covers."""
    periods = _period(first), _period(second)
    shared_s = min(end_s for _, end_s in periods) - max(start_s for start_s, _ in periods)
    return shared_s / max(*(end_s - start_s for start_s, end_s in periods), 1e-3)


def _period(group: Group) -> tuple[float, float]:
    spans = [
        (
            start_s := entry.readings[0].at.replace(tzinfo=UTC).timestamp(),
            start_s + entry.duration_s,
        )
        for entry in group.entries
        if entry.readings
    ]
    return min((s for s, _ in spans), default=0.0), max((e for _, e in spans), default=0.0)


def loose_key(text: str) -> str:
    """'Shop 1, CH01' and 'shop1_ch1' are one."""
    return " ".join(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", id_key(text)))
