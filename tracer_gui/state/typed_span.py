"""The stretch of time between two times that the analyst typed."""

import math

from tracer_core.model.recording import Span
from tracer_core.model.times import parse_time


def typed_span(start: str, end: str, zone: str) -> Span:
    """An end left empty is open. Raises TracerError for a time that cannot be read."""
    return Span(
        parse_time(start, zone) if start.strip() else -math.inf,
        parse_time(end, zone) if end.strip() else math.inf,
    )
