"""Checking and correcting recorders' clocks."""

from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.arguments import CaseFile
from tracer_core.cli.output import AsJson, print_json, remark
from tracer_core.model.clock import Clock
from tracer_core.model.clock_words import how_checked, parse_duration
from tracer_core.model.errors import TracerError
from tracer_core.model.times import format_time, parse_time
from tracer_core.site.clocks import clock_versions, recorder_of, recorders
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site
from tracer_core.workflow import clocks
from tracer_core.workflow.clock_suggestions import suggest_offsets
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.stale import stale_searches

Place = Annotated[Path, typer.Argument(metavar="SITE_OR_CASE", help="A site's folder, or a case.")]
Text = str | None
Length = Annotated[Text, typer.Option(metavar="LENGTH", help="Such as 7m30s, or seconds.")]

app, _clock = typer.Typer(), typer.Typer()
app.add_typer(_clock, name="clock", help="Check and correct clocks.", no_args_is_help=True)


@_clock.command()
def show(
    place: Place,
    history: Annotated[bool, typer.Option("--history", help="Earlier versions too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the recorders, and how each clock was checked."""
    site = _site(place)
    listed = [
        (each, clock_versions(site, each.clock.camera)[:-1] if history else [])
        for each in recorders(site.map, site.clocks)
    ]
    if as_json:
        print_json(
            [
                {"recorder": each.name, "cameras": each.cameras, **_described(site, each.clock)}
                | ({"earlier": [_described(site, old) for old in earlier]} if history else {})
                for each, earlier in listed
            ]
        )
        return
    for each, earlier in listed:
        zone = each.clock.zone(site.map.timezone)
        typer.echo(f"{each.name} ({', '.join(each.cameras)}; {zone}): {how_checked(each.clock)}")
        for old in reversed(earlier):
            typer.echo(f"  version {old.version}: {how_checked(old)}")


@_clock.command("set")
def set_clock(
    place: Place,
    recorder: Annotated[str, typer.Argument(help="Its name, or the id of one of its cameras.")],
    slow: Length = None,
    fast: Length = None,
    shown: Annotated[
        Text, typer.Option(metavar="TIME", help="On the recorder, at a check.")
    ] = None,
    actual: Annotated[Text, typer.Option(metavar="TIME", help="The true time then.")] = None,
    drift: Annotated[float | None, typer.Option(help="Seconds that it loses a day.")] = None,
    timezone: Annotated[Text, typer.Option(metavar="ZONE", help="What it was set to.")] = None,
    within: Length = None,
    note: Text = None,
    unchecked: Annotated[bool, typer.Option("--unchecked", help="Drop the correction.")] = False,
) -> None:
    """Type a recorder's offset, drift or time zone."""
    if slow is not None and fast is not None:
        raise TracerError("Give --slow or --fast, not both.")
    offset_s = _seconds(slow) if fast is None else 0.0 - parse_duration(fast)
    typed = clocks.Typed(offset_s, drift, shown, actual, timezone, _seconds(within), note)
    if unchecked == (typed != clocks.Typed()):
        raise TracerError("Give what to change, such as --slow 7m; or --unchecked alone.")
    site = _site(place)
    found = recorder_of(site, recorder)
    clock = clocks.unchecked_clock(found) if unchecked else clocks.typed_clock(site, found, typed)
    _correct(place, site, clock)


@_clock.command()
def match(
    place: Place,
    camera: Annotated[str, typer.Argument(help="The camera whose clock is corrected.")],
    time: Annotated[str, typer.Argument(help="The moment in it, as Tracer now times it.")],
    reference: Annotated[str, typer.Argument(help="The camera whose clock is trusted.")],
    reference_time: Annotated[str, typer.Argument(help="The same moment in that one.")],
    within: Length = None,
    drift: Annotated[bool, typer.Option("--drift", help="Keep the last check too.")] = False,
) -> None:
    """Correct a clock from one moment that two cameras show."""
    site = _site(place)
    with Playback(site) as playback:
        moment, trusted = (
            playback.require(id_, parse_time(text, site.map.timezone))
            for id_, text in ((camera, time), (reference, reference_time))
        )
    within_s = clocks.MARKING_S if within is None else parse_duration(within)
    _correct(place, site, clocks.matched_clock(site, moment, trusted, within_s, drift))


@_clock.command()
def suggest(
    case: CaseFile,
    apply: Annotated[bool, typer.Option("--apply", help="Store the first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say which offsets the confirmed hits imply."""
    with Investigation.open(case) as investigation:
        site, found = investigation.site, suggest_offsets(investigation)
    if as_json:
        print_json(
            [
                {"recorder": each.recorder.name, "reason": each.reason}
                | {"offset_s": each.clock.offset_s, "uncertainty_s": each.clock.uncertainty_s}
                for each in found
            ]
        )
    else:
        typer.echo(
            "\n".join(each.reason for each in found) or "The confirmed hits imply no offset."
        )
    if apply and found:
        _correct(case, site, found[0].clock, err=as_json)


def _site(place: Path) -> Site:
    if place.is_dir():
        return Site.open(place)
    with Investigation.open(place) as investigation:
        return investigation.site


def _correct(place: Path, site: Site, clock: Clock, err: bool = False) -> None:
    case, effect = None if place.is_dir() else place, clocks.effect_of(site, clock)
    typer.echo(f"{clocks.correct_clock(site, clock, case)}\n{effect}", err=err)
    if case:
        with Investigation.open(case) as investigation:
            for query in stale_searches(investigation):
                remark(f"Search {query} is out of date. `tracer rerun` makes it again.")


def _seconds(text: str | None) -> float | None:
    return None if text is None else parse_duration(text)


def _described(site: Site, clock: Clock) -> dict[str, object]:
    zone = clock.zone(site.map.timezone)
    return {
        "version": clock.version,
        "timezone": zone,
        "offset_s": clock.offset_s,
        "drift_s_per_day": clock.drift_s_per_day,
        "offset_at": format_time(clock.anchor_s, zone) if clock.anchor_s else None,
        "method": clock.method,
        "uncertainty_s": clock.uncertainty_s,
        "note": clock.note,
    }
