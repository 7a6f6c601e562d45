"""Where a report's content comes from: its sources, their clocks, and the case's log."""

from collections.abc import Iterator

from tracer_core.model.audit import LookedFor
from tracer_core.model.clock_words import how_checked
from tracer_core.model.recording import Recording
from tracer_core.model.wording import count
from tracer_core.report.direction import isolated
from tracer_core.report.document import (
    Block,
    Facts,
    Gallery,
    Heading,
    Notice,
    Paragraph,
    Picture,
    Table,
)
from tracer_core.report.facts import CaseFacts
from tracer_core.report.pictures import close_up

NOT_STATED = "Not stated"
_SOURCE_TITLES = ("Camera", "File and SHA-256", "Exhibit and supplier")


def sources_chapter(facts: CaseFacts) -> Iterator[Block]:
    yield Heading("Sources and clocks", 1)
    yield Paragraph(
        "These are the files of which a frame was examined or is shown. Tracer never changes them. "
        "A file’s SHA-256 is its fingerprint: a copy with the same one is the same in every byte."
    )
    if facts.unhashed:
        yield Notice(
            f"No SHA-256 could be taken of {count(facts.unhashed, 'file')}: "
            "missing or changed before it was ever hashed."
        )
    sources = sorted(facts.sources.values(), key=lambda each: (each.camera, each.recorder_start_s))
    yield Table(_SOURCE_TITLES, (29, 114, 31), tuple(_source(facts, each) for each in sources))
    yield Heading("How each clock was checked")
    yield Paragraph(
        "The recorder’s time is what its own clock gave. The corrected time adds any correction "
        f"below, and is in the time zone {facts.map.timezone}."
    )
    cameras = dict.fromkeys(each.camera for each in sources)
    rows = tuple((facts.words.camera(id_), id_, how_checked(facts.clocks[id_])) for id_ in cameras)
    yield Table(("Camera", "ID", "Clock"), (50, 24, 100), rows)


def lookups_chapter(facts: CaseFacts) -> Iterator[Block]:
    if facts.looked_for:
        yield Heading("Queries by photo or plate", 1)
        yield Paragraph(
            "Each query ranked vehicles for the analyst to look at. A result is no sighting "
            "unless it appears above, so no result is pictured here."
        )
        numbered = list(enumerate(facts.looked_for, start=1))
        rows = tuple((str(number), *_lookup(facts, each)) for number, each in numbered)
        yield Table(("No.", "Looked for", "When", "Where", "Results"), (9, 52, 30, 27, 56), rows)
        if photos := tuple(filter(None, (_photo(facts, *each) for each in numbered))):
            yield from (Heading("The pictures that were looked for"), Gallery(photos))


def log_chapter(facts: CaseFacts) -> Iterator[Block]:
    yield Heading("The case’s log", 1)
    yield Paragraph(
        "Every query, review, clock change and export is added to a log in the case, where each "
        "entry carries a hash of all before it. The command “tracer verify” checks the log and the "
        "source files. That this head is still in the log shows that nothing before it was edited "
        "since this report. It does not prove who made an entry, or that a decision was right."
    )
    yield Facts((("Case file", facts.file_name), ("Head of the log", facts.log_head)))


def _source(facts: CaseFacts, recording: Recording) -> tuple[str, ...]:
    hashed = facts.hashes.get(recording.id)
    size = f", {count(hashed.size, 'byte')}" if hashed else ""
    origin = f" (start from: {recording.start_source})" if recording.start_source else ""
    lines = (
        f"{isolated(recording.file_name)}{size}",
        facts.words.span(recording.span(facts.clocks[recording.camera])) + origin,
        hashed.sha256 if hashed else "No SHA-256",
    )
    camera = facts.words.camera(recording.camera)
    custody = "\n".join(filter(None, (recording.exhibit, recording.supplier)))
    return camera, "\n".join(lines), custody or NOT_STATED


def _lookup(facts: CaseFacts, query: LookedFor) -> tuple[str, ...]:
    wanted = [f"Plate {isolated(query.plate)}"] if query.plate else []
    if query.photo:
        wanted.append(f"Photo {isolated(query.photo.name)}, SHA-256 {query.photo.sha256}")
    return (
        "\n".join(wanted),
        facts.words.span(query.span) if query.span else "Any time",
        "; ".join(map(facts.words.place, query.cameras)) or "All cameras",
        f"{len(query.results):,}\n{query.searched}".strip(),
    )


def _photo(facts: CaseFacts, number: int, query: LookedFor) -> Picture | None:
    caption = f"Query {number}"
    if facts.masking.unaltered or (query.photo_is_cropped and not facts.left_out):
        return close_up(query.photo_jpeg, caption)
    why = "it may be a vehicle left out" if query.photo_is_cropped else "no vehicle was boxed in it"
    return close_up(query.photo_jpeg, f"{caption}\nBlurred: {why}", blur=True)
