"""Sorting files into cameras, and naming the new ones. A camera is a recorder and a channel."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from tracer_core.footage.names import Label, channel_in
from tracer_core.model.network import Camera
from tracer_core.model.recording import Recording
from tracer_core.site.camera_ids import id_key
from tracer_core.site.importing.entry import Entry
from tracer_core.site.importing.groups import Group, groups_of, merged
from tracer_core.site.importing.listed_cameras import Earlier, earlier_names, match_listed


@dataclass(frozen=True)
class Grouping:
    """`cameras` are the listed ones and then the new. `unlisted` new ones resemble none listed."""

    cameras: tuple[Camera, ...]
    unlisted: frozenset[str]


def group_entries(
    entries: Sequence[Entry], listed: Sequence[Camera], known: Sequence[Recording]
) -> Grouping:
    """Gives each entry the id of its camera."""
    earlier = earlier_names(known if entries else (), listed)
    groups = groups_of(entries)
    match_listed(groups, listed, earlier)
    by_place = defaultdict(list)
    for group in groups:
        by_place[group.name.place].append(group)
    places = {place: merged(together) for place, together in by_place.items()}
    groups = [group for together in places.values() for group in together]

    cameras = {camera.id: camera for camera in listed}
    new = [group for group in groups if not group.listed]
    shared = {place for place, _ in earlier} | {p for p, each in places.items() if len(each) > 1}
    wishes = [_wished_ids(group, group.name.place not in shared) for group in new]
    new_ids = dict(zip(new, _distinct(wishes, cameras), strict=True))
    recorders = _recorder_names(groups, earlier)
    with_footage = {recording.camera for recording in known}
    for group in groups:
        camera = cameras[group.listed.id] if group.listed else _new_camera(group, new_ids[group])
        if not camera.recorder and camera.id not in with_footage:
            camera = replace(camera, recorder=recorders.get(group, ""))
        cameras[camera.id] = camera
        for entry in group.entries:
            entry.camera = camera.id
    unlisted = frozenset(id_ for group, id_ in new_ids.items() if not group.beside)
    return Grouping(tuple(cameras.values()), unlisted)


def _new_camera(group: Group, id_: str) -> Camera:
    channel = channel_in(group.name.label)
    name = id_ if channel in id_ else f"{id_} {channel}"
    if beside := group.beside:
        return Camera(id_, name, beside.latitude, beside.longitude, recorder=beside.recorder)
    return Camera(id_, name)


def _wished_ids(group: Group, alone: bool) -> list[str]:
    """The plainest first. The next is for when another group wants the same."""
    name, place = group.name, group.name.place
    folders = [" ".join(place[-depth:]) for depth in (1, 2, 3)]
    if group.beside:
        return [f"{group.beside.id} {name.label}"]
    in_full = [f"{folder} {name.label}".strip() or "camera" for folder in folders]
    if name.kind is Label.CAMERA:
        return [name.label, *in_full]
    if alone and place and (group.folders or not name.label or name.kind is Label.MAKER):
        return folders
    if name.recorder is not None and (group.folders or group.root.name == group.folder):
        return [f"{group.folder} {channel_in(name.label)}", *in_full]
    if group.folders or not name.label or name.kind is Label.MAKER:
        return in_full
    return [name.label, *(folders if alone and name.kind is Label.TEXT else in_full)]


def _distinct(wishes: Sequence[list[str]], taken_ids: Iterable[str]) -> list[str]:
    wanted = Counter(key for each in wishes for key in {id_key(id_) for id_ in each})
    taken, ids = {id_key(id_) for id_ in taken_ids}, []
    for each in wishes:
        own = [id_ for id_ in each if wanted[id_key(id_)] == 1]
        numbered = (f"{each[0]} ({number})" for number in count(2))
        free = (i for ids_ in (own, each[:1], numbered) for i in ids_ if id_key(i) not in taken)
        ids.append(next(free))
        taken.add(id_key(ids[-1]))
    return ids


def _recorder_names(groups: Sequence[Group], earlier: Earlier) -> dict[Group, str]:
    """Cameras of one name share a clock, so two recorders must never get the same."""
    names = {(name.place, name.recorder): camera.recorder for name, camera in earlier.values()}
    keys = {g: (g.name.place, g.name.recorder) for g in groups if g.name.recorder is not None}
    new = [key for key in dict.fromkeys(keys.values()) if key not in names]
    wishes = [
        [" ".join((*place[-depth:], name)).strip() or "recorder" for depth in (1, 2, 3)]
        for place, name in new
    ]
    names |= dict(zip(new, _distinct(wishes, names.values()), strict=True))
    return {group: names[key] for group, key in keys.items()}
