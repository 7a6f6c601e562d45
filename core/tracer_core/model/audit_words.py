"""Each entry of a case's log in a line of plain words."""

from tracer_core.model import audit, events, review
from tracer_core.model.clock_words import how_checked
from tracer_core.model.evidence import BASES
from tracer_core.model.wording import count


def summary(entry: audit.LogEntry) -> str:
    words = words_for(entry.value)
    return f"Search {entry.query}: {words}" if entry.query else words


def words_for(value: audit.Logged) -> str:
    match value:
        case events.SearchStarted(query):
            return f"started for {query.name} at camera {query.sighting.moment.camera}"
        case events.SearchContinued():
            return "continued"
        case events.SearchEnded():
            return f"{value.outcome}, {count(value.frames_examined, 'frame')} examined"
        case review.Review(basis=basis):
            by = f" by {BASES[basis]}" if basis else ""
            return f"candidate {value.candidate} marked {value.state}{by}"
        case review.HitAdded(candidate=added):
            how = "added by hand" if added.is_by_hand else "put on the route"
            instead = "" if value.replaces is None else f", instead of candidate {value.replaces}"
            return f"candidate {added.id} at camera {added.sighting.moment.camera} {how}{instead}"
        case review.Note():
            on = "" if value.candidate is None else f" on candidate {value.candidate}"
            return f"note{on}: {value.text}"
        case review.VehicleLabelled():
            return f"named {value.name}, in {value.colour}"
        case review.Watched():
            return (
                f"camera {value.camera} watched for {value.span.end_s - value.span.start_s:.0f} s"
            )
        case review.RouteDecision():
            return f"route {'added to' if value.learned else 'taken out of'} the site's history"
        case review.Undo():
            return f"decision {value.decision + 1} undone"
    return _entry_words(value)


def _entry_words(value: audit.Logged) -> str:
    match value:
        case audit.CaseDetails():
            return "Case details changed"
        case audit.Exported():
            return f"Exported {value.kind} to {value.destination} ({value.masking})"
        case audit.OriginalsCopied():
            return f"{count(len(value.files), 'original')} copied to {value.folder}"
        case audit.LookedFor():
            asked = [f"plate {value.plate}"] * bool(value.plate)
            asked += [f"photo {value.photo.name}"] if value.photo else []
            found = f"Looked for {' and '.join(asked)}: {count(len(value.results), 'result')}"
            return f"{found}. {value.searched}" if value.searched else found
        case audit.SourceCited(recording):
            return f"Source cited: {recording.file_name}, camera {recording.camera}"
        case audit.SourcesHashed():
            return f"SHA-256 of {count(len(value.files), 'source')} recorded"
        case audit.ClocksChanged(clocks):
            return " ".join(f"Clock of {clock.camera}: {how_checked(clock)}" for clock in clocks)
        case audit.VersionUsed():
            return f"Searching with Tracer {value.version}"
        case audit.SiteCopied():
            changed = [name for name in ("footage", "links", "masks") if getattr(value, name)]
            return "Site copied into the case" + (f": new {', '.join(changed)}" if changed else "")
    return "a step"
