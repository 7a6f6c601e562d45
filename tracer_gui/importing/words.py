"""How a draft's files and cameras are put into words."""

from collections.abc import Sequence

from tracer_core.model.times import local_time
from tracer_core.model.wording import count
from tracer_core.site.importing.draft import Draft
from tracer_core.site.importing.entry import Entry


def needs_answer(entry: Entry) -> bool:
    return entry.start_s is None and not entry.left_out


def start_of(draft: Draft, entry: Entry) -> str:
    """On its recorder's clock, as its name and its picture show it."""
    if entry.start_s is None:
        return ""
    return f"{local_time(entry.start_s, draft.zone_of(entry.camera)):%Y-%m-%d %H:%M:%S}"


def length_of(entry: Entry) -> str:
    minutes, seconds = divmod(max(round(entry.duration_s), 1), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def state_of(entry: Entry) -> str:
    if entry.left_out:
        return "Left out"
    if entry.start_s is None:
        return "Needs an answer" if entry.choices else "Needs a start"
    return entry.start_source.capitalize()


def period_of(draft: Draft, entries: Sequence[Entry]) -> str:
    """Of one camera's files."""
    timed = [(e.start_s, e.duration_s) for e in entries if e.start_s is not None and e.is_ready]
    if not timed:
        return ""
    zone = draft.zone_of(entries[0].camera)
    first = local_time(min(start_s for start_s, _ in timed), zone)
    last = local_time(max(start_s + length_s for start_s, length_s in timed), zone)
    until = f"{last:%H:%M}" if last.date() == first.date() else f"{last.day} {last:%b %Y}"
    return f"{first.day} {first:%b %Y, %H:%M} to {until}"


def summary_of(draft: Draft) -> str:
    ready, waiting = draft.ready, sum(map(needs_answer, draft.entries))
    cameras = count(len({entry.camera for entry in ready}), "camera")
    text = f"{count(len(ready), 'recording')} from {cameras} will be imported."
    if waiting:
        text += f" {count(waiting, 'file')} with no start will be listed for later."
    return text
