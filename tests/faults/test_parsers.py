"""Whatever is typed or named is read or explained. Whole files are fuzzed elsewhere."""

import math
from contextlib import suppress
from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracer_core.cli.search import parse_box
from tracer_core.footage.h264 import SliceReader
from tracer_core.footage.names import read_name
from tracer_core.footage.units import START_CODE
from tracer_core.model.clock_words import parse_duration
from tracer_core.model.errors import TracerError
from tracer_core.model.plate_pattern import PlatePattern
from tracer_core.model.times import format_time, parse_time
from tracer_core.simulate.grid import Grid
from tracer_core.workflow.models import parse_size

ZONES = ("UTC", "Europe/London", "Pacific/Kiritimati")
SLIPS = st.one_of(
    st.text("0123456789", max_size=12),
    st.text("0129:-+._ TZ/xhms?*[]²٣", max_size=4),
    st.text(max_size=3),
    st.sampled_from(("nan", "inf", "1e999", "9" * 400, "9" * 5000, "0000", "9999")),
)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=400)


@st.composite
def mistyped(draw, *examples):
    text = draw(st.sampled_from(examples))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(SLIPS) + text[at + draw(st.integers(0, 4)) :]
    return text


@seeded
@given(st.integers(86_400_000, 4_000_000_000_000), st.sampled_from(ZONES))
def test_any_printed_time_reads_back(milliseconds, zone):
    printed = format_time(milliseconds / 1000, zone)
    assert parse_time(printed, "UTC") == pytest.approx(milliseconds / 1000, abs=1e-4)


@seeded
@given(
    mistyped("2026-03-29T01:30:00+01:00", "9999-12-31 23:59", "13/05/2026 9:00 pm", "1772438400"),
    st.sampled_from(ZONES),
)
def test_a_time_is_explained_or_can_be_printed(text, zone):
    with suppress(TracerError):
        assert format_time(parse_time(text, zone), zone)


@seeded
@given(mistyped("-1h 7m 30s", "+0:07:00", "420.5"))
def test_a_duration_is_explained_or_finite(text):
    with suppress(TracerError):
        assert math.isfinite(parse_duration(text))


@seeded
@given(mistyped("15x14", "208×208"))
def test_a_size_is_explained_or_read(text):
    with suppress(TracerError):
        assert len(parse_size(text)) == 2
    with suppress(TracerError):
        assert isinstance(Grid.parse(text), Grid)


@seeded
@given(mistyped("80,260,270.5,400"))
def test_a_box_is_explained_or_read(text):
    with suppress(TracerError):
        assert len(parse_box(text).corners) == 4


@seeded
@given(st.binary(max_size=40), st.binary(max_size=20), st.sampled_from((66, 100)))
def test_any_h264_headers_give_a_slice_or_none(parameters, header, profile):
    reader = SliceReader(START_CODE + bytes([0x67, profile]) + parameters, 0)
    found = reader.first_slice(START_CODE + b"\x65" + header)
    assert found is None or found.leads_to(found)


@seeded
@given(mistyped("AB12 CDE", "A?1*"))
def test_a_plate_is_explained_or_read(text):
    with suppress(TracerError):
        assert PlatePattern(text)


@seeded
@given(
    mistyped(
        "gate/v_20260302_080000.mp4",
        "2026-03-02/001/dav/08/08.00.00-08.15.00[R][0@0][0].dav",
        "NVR_ch3_main_20260302080000_20260302081500.dav",
        "A231130_171422_171436.265",
        "front-1772438400.5-abc.mp4",
    )
)
def test_no_file_name_stops_an_import(name):
    assert read_name(PurePosixPath(name))
