"""Recognising a group of files as a camera that a list or the site already has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from tracer_core.footage.names import FileName, Label, channel_in, read_name
from tracer_core.model.network import Camera
from tracer_core.model.recording import Recording
from tracer_core.site.camera_ids import id_key
from tracer_core.site.importing.groups import SURE, Group, loose_key, shared_time

# Channels whose periods share more than this were filming at once.
_AT_ONCE = 0.1

Earlier = Mapping[tuple[tuple[str, ...], str], tuple[FileName, Camera]]


def earlier_names(known: Iterable[Recording], listed: Sequence[Camera]) -> Earlier:
    """By place and label, a name that the site has and the camera that has most such files."""
    by_id = {camera.id: camera for camera in listed}
    names = [(read_name(PurePath(r.path)), r.camera) for r in known if not r.pane]
    files = Counter((_key(name), camera) for name, camera in names)
    names.sort(key=lambda each: files[_key(each[0]), each[1]])
    return {_key(name): (name, by_id[camera]) for name, camera in names}


def match_listed(groups: Sequence[Group], listed: Sequence[Camera], earlier: Earlier) -> None:
    """A place and label that the site knows keep their camera, whatever it is now called."""
    names = Counter(loose_key(camera.name) for camera in listed)
    loosely = {loose_key(c.name): c for c in listed if names[loose_key(c.name)] == 1}
    loosely |= {loose_key(camera.id): camera for camera in listed}
    exactly = {id_key(camera.id): camera for camera in listed}
    every = {key: name for key, (name, _) in earlier.items()} | {
        _key(g.name): g.name for g in groups
    }
    owners = Counter(loose_key(channel_in(name.label)) for name in every.values())
    for group in groups:
        if _key(group.name) in earlier:
            _, group.listed = earlier[_key(group.name)]
            continue
        clues = _clues(group, owners[loose_key(channel_in(group.name.label))] == 1)
        found = (
            exactly.get(id_key(clue)) or loosely.get(loose_key(clue)) for clue in clues if clue
        )
        group.listed = next(filter(None, found), None)
    _part_rival_channels(groups, earlier)


def _key(name: FileName) -> tuple[tuple[str, ...], str]:
    return name.place, loose_key(name.label)


def _clues(group: Group, only_such_channel: bool) -> list[str]:
    """What may name its camera in a list, the most telling first."""
    label, channel = group.name.label, channel_in(group.name.label)
    label = "" if group.name.kind is Label.MAKER else label
    clues = [f"{group.folder} {each}" for each in (label, channel) if each]
    clues += [label] if group.name.kind is Label.CAMERA else []
    clues += [group.first_folder, " ".join(group.name.place[-2:]), *group.folders]
    clues += [label] if label != channel else []
    clues += [channel] if only_such_channel else []
    return [*clues, "" if group.folders else group.folder]


def _part_rival_channels(groups: Sequence[Group], earlier: Earlier) -> None:
    """A listed camera's folder may hold a whole recorder. Its other channels stand beside it."""
    had = {(name.place, c.id) for name, c in earlier.values() if name.kind is Label.CHANNEL}
    kept: dict[str, list[Group]] = defaultdict(list)
    for group in groups:
        if group.listed and group.name.kind in SURE and _key(group.name) not in earlier:
            others, label = kept[group.listed.id], loose_key(group.name.label)
            rivals = (other for other in others if loose_key(other.name.label) != label)
            if (group.name.place, group.listed.id) in had or any(
                shared_time(rival, group) > _AT_ONCE for rival in rivals
            ):
                group.beside, group.listed = group.listed, None
            else:
                others.append(group)
