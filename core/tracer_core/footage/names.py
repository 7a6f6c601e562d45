"""What a video's name and folders say about when it starts and which camera made it."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import Enum, auto
from functools import lru_cache
from pathlib import PurePath

from tracer_core.footage.written_times import Stamp, WrittenTime, find_minute, find_stamp
from tracer_core.footage.written_zones import find_zone

_FLAGS = re.IGNORECASE | re.ASCII
_DATE = r"(?:19|20)\d\d[-_./]?[01]\d[-_./]?[0-3]\d"
_PLAIN_ENDING = re.compile(r"_\d{8}_\d{6}Z?$", _FLAGS)
_FRIGATE = re.compile(r"/(\d{4}-\d\d-\d\d)/(\d\d)/([^/]+)/(\d\d)\.(\d\d)$")
_DAHUA_CARD = re.compile(rf"/{_DATE}/(\d{{3}})/dav/", _FLAGS)
_DATE_FOLDER = re.compile(rf".*/({_DATE}|\d\d?[-_.]\d\d?[-_.]20\d\d)(?=/)")
_NUMBER_IN_DAY = re.compile(rf"{_DATE}/(\d{{1,3}})", _FLAGS)
_CLOCK_ALONE = re.compile(r"(?<![\da-z])\d\d([-_.]?)\d\d\1\d\d(?![\da-z])", _FLAGS)
_AXIS_FOLDER = re.compile(r"/\d{8}_\d{6}_[\dA-F]{4}_([\dA-F]{12})/", _FLAGS)
_UNIFI = re.compile(r"([\dA-F]{12})_\d(?:_[a-z]+)?_(?=\d{13})", _FLAGS)
_MAKERS = {
    "Reolink": re.compile(r"Rec[MS][\dA-F]{2}_", _FLAGS),
    "Axis": re.compile(r"\d{8}_\d{6}_[\dA-F]{4}$", _FLAGS),
    "IP camera": re.compile(r"[A-Z]\d{6}_\d{6}_\d{6}", _FLAGS),
}
_BLUE_IRIS = re.compile(r"(.+)\.\d{8}_\d{6}", _FLAGS)
_CHANNEL = re.compile(
    r"(?<![a-z\d])(?:ch(?:n|an|annel)?[-_ ]?\d{1,3}|^[AD]\d\d?|(?<=\.\d_)\d\d|(?<=\.\d\d_)\d\d"
    r"|(?<=\.\d{3}_)\d\d)(?![a-z\d])",
    _FLAGS,
)
_NUMBERED_CAMERA = re.compile(r"(?<![a-z])(?:ip)?cam(?:era)?[-_ ]?\d{1,4}(?![a-z\d])", _FLAGS)
_STREAM = re.compile(r"[-_ ](?:main|sub|extra\d?)(?:[-_ ]?stream)?(?![a-z\d])", _FLAGS)
_SUBSTREAM = re.compile(r"^RecS|\d_(?:sub|extra\d?)_", _FLAGS)
_COPY = re.compile(r"^copy of |(?: - copy| copy| ?\(\d+\))+$", _FLAGS)
_ANY_VIDEO = re.compile(r"clip|export|file|img|mov|part|rec(?:ord(?:ing)?)?|vid(?:eo)?", _FLAGS)
_COUNTED = re.compile(rf"(?:{_ANY_VIDEO.pattern})[-_ ]?{_DATE}[-_ ]\d{{4}}", _FLAGS)
_FILED_EARLY = timedelta(minutes=1)  # the first file of an hour may begin just before it
_PADDING = "-_.,@[]() "

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_NO_PLACE = re.compile(
    rf"{_DATE}(?:[-_T ]?\d[-_.\dA-F]*)?|20\d\d-[01]\d|\d\d?[-_.]\d\d?[-_.](?:20)?\d\d"
    rf"|(?:{_MONTH}[-_ ]*\d\d?|\d\d?[-_ ]*{_MONTH})(?:[-_, ]+20\d\d)?|{_MONTH}[-_ ]*20\d\d"
    r"|dav|dcim|mp4record|record(?:ings?|\d{3})?|footage|videos?|clips|exports?|cctv"
    r"|media player format",
    _FLAGS,
)
_DAY = re.compile(r"day[-_ ]?\d\d?|(?:mon|tues|wednes|thurs|fri|satur|sun)day", _FLAGS)
_YEAR_OR_MONTH = re.compile(rf"20\d\d|{_MONTH}", _FLAGS)


class Label(Enum):
    """How far a file's label can be trusted to tell one camera from another."""

    CHANNEL = auto()  # ch01: surely one camera of this recorder, but every recorder has one
    CAMERA = auto()  # the name that the recorder has for the camera
    TEXT = auto()  # whatever else the name holds, which may be a camera's name
    MAKER = auto()  # only the form of the name differs from other files'


@dataclass(frozen=True)
class FileName:
    """`place` is the folders above the file, less dates and a recorder's own filing.

    `recorder` is None unless the name comes from a recorder that several cameras share. It is
    then that recorder's name, or empty. A `substream` is a recorder's second, smaller picture.
    """

    place: tuple[str, ...]
    label: str
    kind: Label
    recorder: str | None = None
    starts: tuple[WrittenTime, ...] = ()
    length_s: float | None = None
    impossible_time: bool = False
    substream: bool = False
    to_the_minute: bool = False


def read_name(path: PurePath) -> FileName:
    stem = without_copy_marks(path.stem.strip()).replace("−", "-")
    whole = f"/{path.parent.as_posix()}/{stem}"
    if frigate := _FRIGATE.search(whole):
        date, hour, camera, *within = frigate.groups()
        stamp = find_stamp(f"{date} {hour}:{':'.join(within)}Z")
        name = FileName(_place(path.parent.parent), camera, Label.CAMERA, "")
    else:
        stamp = _stamp_in(stem) or _stamp_under_date_folder(whole, stem)
        is_timed = (stamp and stamp.readings) or _COUNTED.fullmatch(stem)
        minute = None if is_timed else find_minute(stem)
        stamp = _with_zone(minute or stamp)
        name = _camera_in(whole, stem, stamp, _place_of(path, stamp))
        name = replace(name, to_the_minute=True) if minute else name
    name = replace(name, substream=bool(_SUBSTREAM.search(stem)))
    if stamp is None:
        return name
    return replace(
        name, starts=stamp.readings, length_s=stamp.length_s, impossible_time=not stamp.readings
    )


def without_copy_marks(name: str) -> str:
    """Less what a file manager adds to the name of a copy."""
    return _COPY.sub("", name)


def number_in_day(path: PurePath) -> str:
    """The '07' of '2026-05-04/07/a.mp4', or nothing."""
    found = _NUMBER_IN_DAY.fullmatch("/".join(path.parts[-3:-1]))
    return found[1] if found else ""


def channel_in(label: str) -> str:
    """The 'ch1' of 'NVR ch1', or nothing."""
    channel = _CHANNEL.search(label)
    return channel[0] if channel else ""


def _stamp_in(stem: str) -> Stamp | None:
    """A time that closes the name is the start, unless it is the end to one just before it."""
    stamp = find_stamp(stem)
    plain = stamp and _PLAIN_ENDING.search(stamp.after)
    if plain and (last := find_stamp(plain[0])):
        return replace(last, before=stem[: -len(plain[0])])
    return stamp


def _with_zone(stamp: Stamp | None) -> Stamp | None:
    """With the zone that the rest of the name mentions, if the time itself has none."""
    if stamp is None or not stamp.readings or stamp.readings[0].at.tzinfo:
        return stamp
    zone, before, after = find_zone(stamp.readings[0].at, stamp.before, stamp.after)
    readings = tuple(replace(each, zone=zone) for each in stamp.readings)
    return Stamp(readings, before, after, stamp.length_s)


def _stamp_under_date_folder(whole: str, stem: str) -> Stamp | None:
    date, clock = _DATE_FOLDER.match(whole), _CLOCK_ALONE.search(stem)
    stamp = date and clock and find_stamp(f"{date[1].replace('/', '')} {stem[clock.start() :]}")
    # Files numbered 000001, 000002 are not the first seconds after midnight.
    if not (stamp and clock and stamp.readings) or (clock[0][:3] == "000" and not stamp.length_s):
        return None
    return replace(stamp, before=stem[: clock.start()])


def _camera_in(whole: str, stem: str, stamp: Stamp | None, place: tuple[str, ...]) -> FileName:
    if card := _DAHUA_CARD.search(whole):
        return FileName(place, f"card ch{int(card[1])}", Label.CHANNEL, "card")
    if unifi := _UNIFI.match(stem):
        return FileName(place, unifi[1], Label.CAMERA, "")
    if axis := _AXIS_FOLDER.search(whole):
        return FileName(place, axis[1], Label.CAMERA)
    if maker := next((maker for maker, form in _MAKERS.items() if form.match(stem)), None):
        return FileName(place, maker, Label.MAKER)
    if blue_iris := _BLUE_IRIS.match(stem):
        return FileName(place, blue_iris[1], Label.CAMERA, "")
    before, after = (stamp.before, stamp.after) if stamp else (stem, "")
    before = _STREAM.sub("", before)
    for text in (before, after):
        if channel := _CHANNEL.search(text):
            recorder = _words(text[: channel.start()] if text is before else before)
            return FileName(place, f"{recorder} {channel[0]}".strip(), Label.CHANNEL, recorder)
    for text in (before, after):
        if camera := _NUMBERED_CAMERA.search(text):
            label = before if stamp and text is before else text[: camera.end()]
            return FileName(place, label.strip(_PADDING), Label.CHANNEL)
    # Numbers after a time, or at the end of a name that has none, count the files.
    counted = (after if stamp else before).rstrip(_PADDING + "0123456789").strip(_PADDING)
    label = (before.strip(_PADDING) if stamp else "") or ("" if "[" in after else counted)
    return FileName(place, "" if _ANY_VIDEO.fullmatch(label) else label, Label.TEXT)


def _words(text: str) -> str:
    return text.replace("_", " ").strip(_PADDING)


def _place_of(path: PurePath, stamp: Stamp | None) -> tuple[str, ...]:
    """A number in a day's folder is the file's hour or, if it is not that, its camera."""
    place, number = _place(path.parent), number_in_day(path)
    if number and stamp and stamp.readings:
        start = stamp.readings[0].at
        if not start.tzinfo and int(number) not in (start.hour, (start + _FILED_EARLY).hour):
            return (*place, number)
    return place


@lru_cache(maxsize=4096)
def _place(folder: PurePath) -> tuple[str, ...]:
    parts = folder.parts[1:] if folder.anchor else folder.parts
    parts = tuple(part for part in parts if not _DAY.fullmatch(part))
    kept, under_date = [], False
    for part, following in zip(parts, (*parts[1:], ""), strict=False):
        opens_date = _YEAR_OR_MONTH.fullmatch(part) and (
            following.isdigit() or _YEAR_OR_MONTH.fullmatch(following)
        )
        filing = _NO_PLACE.fullmatch(part)
        if not (filing or opens_date or (under_date and part.isdigit() and len(part) <= 3)):
            kept.append(part)
            under_date = False
        elif not filing or any(map(str.isdigit, part)):
            under_date = True
    return tuple(kept)
