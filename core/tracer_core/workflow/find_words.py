"""How the window, the command line and the case's log word a query's answer."""

from tracer_core.model.finding import Answer, Example, Result, Wanted
from tracer_core.model.plates import Agreement, agreement
from tracer_core.model.wording import count, likeness
from tracer_core.workflow.indexing_words import length, part_text

CAUTION = "A likeness is a lead to check, not an identification."
_AGREEMENTS = {
    Agreement.SAME: "reads the same",
    Agreement.NEARLY_THE_SAME: "nearly the same",
    Agreement.DIFFERENT: "reads differently",
    Agreement.PICTURES_ALIKE: "looks similar",
}


def headline(answer: Answer) -> str:
    shown, searched = len(answer.results), answer.searched
    if not searched.searched_s:
        return "No footage has been searched"
    if answer.wanted.example:
        return f"The {count(shown, 'closest vehicle')}" if shown else "No vehicle to compare with"
    if not searched.plates_fitting:
        return "No plate that could be read fits"
    fitting = f"{count(searched.plates_fitting, 'sighting')} with a plate that fits"
    return fitting if shown >= searched.plates_fitting else f"The first {shown} of {fitting}"


def searched_text(answer: Answer) -> str:
    searched, wanted = answer.searched, answer.wanted
    share = "all" if searched.is_complete else part_text(searched.share)
    text = f"Searched {share} of the {length(searched.footage_s)} of footage at these cameras and "
    text += f"times: {count(searched.tracks, 'vehicle track')}"
    if filters := " ".join(filter(None, (wanted.colour, wanted.kind))):
        text += f", of which {searched.compared:,} passed the filter “{filters}”"
    text += f". Readable plates: {searched.plates_read:,} of {searched.compared:,}."
    if wanted.pattern and not wanted.example:
        if searched.plates_read < searched.compared:
            text += " The vehicle may be among those whose plate could not be read."
        elif not searched.plates_fitting:
            text += " The vehicle may still have passed: Tracer can miss one, or misread its plate."
    if not searched.is_complete:
        left_s = max(searched.footage_s - searched.searched_s, 1.0)  # never "0 s"
        text += f" The other {length(left_s)} was not searched."
    return text


def example_plate_text(example: Example) -> str:
    if example.plate and example.plate.text:
        return f"The plate in the picture reads {example.plate.text}."
    return "No plate could be read in the picture."


def looks_text(result: Result) -> str:
    return f"Looks {likeness(result.candidate)}"


def vehicle_text(result: Result) -> str:
    return " ".join(filter(None, (result.colour, result.kind))).capitalize()


def plate_text(result: Result, wanted: Wanted) -> str:
    verdict = plate_verdict(result, wanted)
    return f"Plate {result.plate_text or 'unread'}{', ' if verdict else ''}{verdict}"


def plate_verdict(result: Result, wanted: Wanted) -> str:
    """How its plate compares with the one wanted. Empty where there is nothing to compare."""
    if (fit := result.plate_fit) is not None:
        return "fits" if fit == 1 else "fits if misread" if fit else "does not fit"
    own = wanted.example.plate if wanted.example else None
    return _AGREEMENTS.get(agreement(own, result.candidate.plate), "")
