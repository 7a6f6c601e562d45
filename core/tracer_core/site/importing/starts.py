"""Settling each file's start from what it and its neighbours say, or asking where they cannot."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timezone
from itertools import pairwise
from zoneinfo import ZoneInfo

from tracer_core.footage.written_times import YEAR_FIRST, WrittenTime
from tracer_core.model.clock import DAY_S
from tracer_core.model.recording import Recording, Span
from tracer_core.site.importing.entry import Choice, Entry, StartSource

FIRST_TIME, SECOND_TIME = "before the clocks changed", "after the clocks changed"
NAMED_ZONE, OWN_ZONE = "zone in its name", "recorder’s zone"

_BY_NEIGHBOURS = "settled by neighbouring files"
# A recorder's files meet within a keyframe interval or so.
_MEETS_S = 10.0
# Swapping day and month moves a date by 27 days or more.
_NEAR_S = 3 * DAY_S
_GIVE = "Give its start, or have the clock in its picture read."
_WHY_OVERLAPPING = {
    StartSource.METADATA: "The time in its metadata overlaps another file's of this camera, so it "
    "may be when they were exported.",
    StartSource.NAME_MINUTE: "The minute in its name overlaps another file's of this camera, so it "
    "may be only a number.",
}


def settle_starts(
    entries: Sequence[Entry], zones: Mapping[str, ZoneInfo], known: Iterable[Recording] = ()
) -> None:
    """`zones` has each camera's. `known` are the recordings that the site already has."""
    by_camera = defaultdict(list)
    for entry in entries:
        _read(entry, zones[entry.camera])
        if not entry.left_out:
            by_camera[entry.camera].append(entry)
    for same_camera in by_camera.values():
        _doubt_overlaps(same_camera)
    if any(entry.choices for entry in entries):
        spans = defaultdict(list)
        for each in known:
            start_s = each.recorder_start_s
            spans[each.camera].append(Span(start_s, start_s + each.duration_s))
        _settle_dates(entries, [span.start_s for each in spans.values() for span in each])
        for camera, same_camera in by_camera.items():
            _settle_hours(same_camera, spans[camera])
    for entry in entries:
        entry.question = "" if entry.start_s is not None else entry.question or _question(entry)


def choices_of(readings: Iterable[WrittenTime], zone: ZoneInfo) -> tuple[Choice, ...]:
    """One for each instant that the readings could mean."""
    by_reading = [_choices(written, zone) for written in readings]
    return tuple(choice for each in by_reading for choice in each) if all(by_reading) else ()


def _choices(written: WrittenTime, zone: ZoneInfo) -> list[Choice]:
    if written.at.tzinfo:
        return [Choice("", written.at.timestamp(), written)]
    if written.zone:
        offset, sure = written.zone.offset_at(written.at, zone)
        if offset is None:
            return []
        named = WrittenTime(written.at.replace(tzinfo=timezone(offset)), written.order)
        own = replace(written, zone=None)
        named_s, own_s = named.at.timestamp(), own.at.replace(tzinfo=zone).timestamp()
        if sure or named_s == own_s:
            return [Choice("", named_s, named)]
        return [Choice(NAMED_ZONE, named_s, named), Choice(OWN_ZONE, own_s, own)]
    before, after = (written.at.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if before.timestamp() == after.timestamp():
        return [Choice("", before.timestamp(), written)]
    return [
        Choice(label, at.timestamp(), replace(written, summer=is_summer(at)))
        for label, at in ((FIRST_TIME, before), (SECOND_TIME, after))
        if written.summer in (None, is_summer(at))
    ]


def answered(entry: Entry, label: str) -> tuple[WrittenTime, ...]:
    """Its readings after an answer, which is an order of the date or the label of a choice.

    There are none if that was not asked of it.
    """
    if entry.start_s is not None:
        return ()
    if label == OWN_ZONE:
        return tuple(replace(each, zone=None) for each in entry.readings if each.zone)
    by_order = tuple(each for each in entry.readings if each.order == label)
    return by_order or tuple(each.written for each in entry.choices if each.label == label)


def is_summer(at: datetime) -> bool:
    """Of an hour that has two offsets, whether this is the larger. Ireland's dst() is negative."""
    offset, other = at.utcoffset(), at.replace(fold=1 - at.fold).utcoffset()
    return offset is not None and other is not None and offset > other


def _read(entry: Entry, zone: ZoneInfo) -> None:
    entry.start_s, entry.settled_by, entry.question = None, "", ""
    entry.choices = choices_of(entry.readings, zone)
    _narrow(entry, lambda _: True, "as answered" if entry.answered else "")


def _narrow(entry: Entry, fits: Callable[[Choice], bool], by: str = _BY_NEIGHBOURS) -> None:
    """Evidence that fits no choice is no evidence."""
    entry.choices = tuple(filter(fits, entry.choices)) or entry.choices
    if len(entry.choices) == 1:
        entry.start_s, entry.settled_by, entry.choices = entry.choices[0].start_s, by, ()


def _doubt_overlaps(entries: Sequence[Entry]) -> None:
    """One camera cannot have filmed two files at once, but they can be exported together."""
    stated = [(e.start_s, e) for e in entries if e.source in _WHY_OVERLAPPING and e.start_s]
    for (start_s, first), (next_s, second) in pairwise(sorted(stated, key=lambda each: each[0])):
        if next_s - start_s < first.duration_s / 2:
            for entry in (first, second):
                entry.start_s = None
                entry.question = f"{_WHY_OVERLAPPING[entry.source]} {_GIVE}"


def _settle_dates(entries: Sequence[Entry], known_s: list[float]) -> None:
    """A recorder writes all its dates one way, and a case's footage is of the same few days."""
    orders = defaultdict(set)
    for entry in entries:
        if len(entry.readings) == 1 and entry.readings[0].order:
            orders[_writer(entry)].add(entry.readings[0].order)
    doubtful = [entry for entry in entries if len(entry.readings) > 1]
    for entry in doubtful:
        _narrow_to_order(entry, orders[_writer(entry)])
    certain_s = sorted([*known_s, *(e.start_s for e in entries if e.start_s is not None)])
    by_writer = defaultdict(list)
    for entry in doubtful:
        if entry.choices:
            by_writer[_writer(entry)].append(entry)
    for siblings in by_writer.values():
        choices = [choice for entry in siblings for choice in entry.choices]
        near = {c.written.order for c in choices if _has_near(certain_s, c.start_s, _NEAR_S)}
        fitting = near or _orders_running_past_midnight(siblings)
        for entry in siblings:
            _narrow_to_order(entry, fitting)


def _writer(entry: Entry) -> tuple[object, ...]:
    return entry.source, entry.video.name.place


def _narrow_to_order(entry: Entry, orders: set[str]) -> None:
    if len(orders & {choice.written.order for choice in entry.choices}) == 1:
        _narrow(entry, lambda choice: choice.written.order in orders)


def _orders_running_past_midnight(entries: Sequence[Entry]) -> set[str]:
    starts = defaultdict(list)
    for entry in entries:
        for choice in entry.choices:
            starts[choice.written.order].append(
                (choice.start_s, entry.duration_s, choice.written.at)
            )
    return {
        order
        for order, files in starts.items()
        for (start_s, duration_s, at), (next_s, _, next_at) in pairwise(
            sorted(files, key=lambda file: file[0])
        )
        if at.date() != next_at.date() and next_s - start_s - duration_s < DAY_S / 24
    }


def _settle_hours(entries: Sequence[Entry], spans: list[Span]) -> None:
    """A file takes the one reading that joins a settled file without covering another."""
    doubtful = [e for e in entries if len({c.written.at for c in e.choices}) == 1]
    if not doubtful:
        return
    spans += [Span(e.start_s, e.start_s + e.duration_s) for e in entries if e.start_s is not None]
    doubtful_s = sorted(entry.choices[0].start_s for entry in doubtful)
    spans = [span for span in spans if _has_near(doubtful_s, span.start_s, DAY_S)]
    while doubtful:
        fits = {e: [c for c in e.choices if _joins(c.start_s, e, spans)] for e in doubtful}
        claims_s = [choice.start_s for choices in fits.values() for choice in choices]
        # Each hour may have a file of the same name, and nothing says which is which.
        sure = {
            entry: choices[0]
            for entry, choices in fits.items()
            if len(choices) == 1
            and sum(abs(each_s - choices[0].start_s) < _slack_s(entry) for each_s in claims_s) == 1
        }
        for entry, choice in sure.items():
            _narrow(entry, choice.__eq__)
            spans.append(Span(choice.start_s, choice.start_s + entry.duration_s))
        doubtful = [entry for entry in doubtful if entry.choices] if sure else []


def _slack_s(entry: Entry) -> float:
    return min(_MEETS_S, entry.duration_s / 2)


def _joins(start_s: float, entry: Entry, spans: Sequence[Span]) -> bool:
    end_s, slack_s = start_s + entry.duration_s, _slack_s(entry)
    if any(min(end_s, span.end_s) - max(start_s, span.start_s) > slack_s for span in spans):
        return False
    return any(
        min(abs(start_s - span.end_s), abs(span.start_s - end_s)) < slack_s for span in spans
    )


def _has_near(sorted_s: Sequence[float], time_s: float, within_s: float) -> bool:
    at = bisect_left(sorted_s, time_s - within_s)
    return at < len(sorted_s) and sorted_s[at] <= time_s + within_s


def _question(entry: Entry) -> str:
    if entry.bad_time:
        return entry.bad_time
    zone = entry.readings[0].zone if entry.readings else None
    if zone and not entry.choices:
        return (
            f"{zone.text} in its name can mean several time zones. Set the time zone of its "
            "recorder, or give its start."
        )
    if not entry.choices:
        if entry.video.name.impossible_time:
            return f"The date or time in its name does not exist. {_GIVE}"
        return f"Nothing in its name or metadata says when it starts. {_GIVE}"
    days = dict.fromkeys(f"{c.written.at.day} {c.written.at:%B %Y}" for c in entry.choices)
    if len(days) > 1:
        has_year_first = any(each.written.order == YEAR_FIRST for each in entry.choices)
        parts = "the day or the year" if has_year_first else "the day or the month"
        return f"Its date could be {' or '.join(days)}. Say whether {parts} is first."
    if zone:
        return (
            f"{zone.text} in its name may mean {entry.choices[0].written.at:%Z}, which is not the "
            "time in its recorder’s zone. Say which of the two zones its time is in."
        )
    return (
        f"Daylight saving repeats or skips {entry.choices[0].written.at:%H:%M} on that day. Say "
        "whether it starts before or after the clocks changed, or give its start in UTC."
    )
