"""Commands that make a site from simulated traffic or GPS traces.

They import their work when called, because SciPy and networkx would slow every other command.
"""

from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

from tracer_core.cli.arguments import SiteFolder
from tracer_core.cli.output import AsJson, print_json, progress_bar, remark
from tracer_core.model.errors import TracerError
from tracer_core.simulate.demo import DEMO_SEED
from tracer_core.site.store import Site

if TYPE_CHECKING:
    from tracer_core.simulate.networks import TrafficRecord

_TRACES_HELP = "CSV: vehicle, time, latitude, longitude; or TIMESTAMP, POLYLINE."


def simulate(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The folder for the files and site.")],
    roads: Annotated[Path | None, typer.Option(help="OpenDRIVE, OSM XML or Overpass JSON.")] = None,
    grid: Annotated[str | None, typer.Option(help="A grid of junctions, such as 15x14.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="The demo town's streets.")] = False,
    traces: Annotated[Path | None, typer.Option(help=f"GPS traces. {_TRACES_HELP}")] = None,
    cameras: Annotated[int | None, typer.Option(help="[default: all junctions, to 200]")] = None,
    seed: Annotated[int, typer.Option(help="Sets the popular places and the trips.")] = DEMO_SEED,
    trips: Annotated[int | None, typer.Option(help="Of history.  [default: 2000]")] = None,
    skew: Annotated[float | None, typer.Option(help="Zipf exponent.  [default: 1.25]")] = None,
    per_minute: Annotated[float | None, typer.Option(help="New trips.  [default: 15]")] = None,
    video: Annotated[bool, typer.Option("--video", help="Film other trips as well.")] = False,
    minutes: Annotated[float | None, typer.Option(help="Of video.  [default: 3]")] = None,
    timezone: Annotated[str | None, typer.Option(help="Of the traces.  [default: UTC]")] = None,
    as_json: AsJson = False,
) -> None:
    """Make a site from simulated traffic or from GPS traces."""
    from tracer_core.simulate.grid import Grid
    from tracer_core.workflow import simulation

    given = {"--grid": grid, "--demo": demo or None, "--trips": trips, "--skew": skew}
    given |= {"--per-minute": per_minute, "--video": video or None, "--minutes": minutes}
    if traces:
        if unused := [name for name, value in given.items() if value is not None]:
            raise TracerError(f"{unused[0]} is for simulated traffic. Leave it out with --traces.")
    elif (roads is not None) + (grid is not None) + demo != 1:
        raise TracerError("Give one of --roads FILE, --grid 15x14, --demo or --traces FILE.")
    elif minutes is not None and not video:
        raise TracerError("--minutes is the length of the video. Add --video, or use --trips.")
    elif timezone is not None:
        raise TracerError("--timezone is for --traces. Simulated traffic is in UTC.")
    with progress_bar() as on_progress:
        if traces:
            zone = timezone or "UTC"
            record = simulation.site_from_traces(out, traces, roads, cameras, zone, on_progress)
        else:
            source = roads if grid is None else Grid.parse(grid)
            wanted = simulation.Simulation(
                source, seed, trips, skew, per_minute, cameras, video, minutes
            )
            record = simulation.simulate_site(out, wanted, on_progress)
    _report(out, record, None if traces else trips or simulation.DEFAULT_TRIPS, as_json)


def traces(
    folder: SiteFolder, file: Annotated[Path, typer.Argument(metavar="FILE", help=_TRACES_HELP)]
) -> None:
    """Add GPS traces to a site's history."""
    from tracer_core.workflow.simulation import add_traces

    with progress_bar() as on_progress:
        addition = add_traces(Site.open(folder), file, on_progress)
    batch = addition.batch
    if addition.is_new:
        typer.echo(f"Added batch {batch.id}. Trips: {batch.vehicles:,}. Visits: {batch.visits:,}.")
    else:
        typer.echo(f"Nothing was added: the site has these visits as batch {batch.id}.")


def _report(out: Path, record: "TrafficRecord", trips_wanted: int | None, as_json: bool) -> None:
    site_map, visits = record.site_map, record.visits
    trips = len({visit.vehicle for visit in visits})
    figures = {
        "cameras": len(site_map.cameras),
        "links": len(site_map.links),
        "trips": trips,
        "cameras_per_trip": round(len(visits) / trips, 1),
        "in_view_s": round(fmean(visit.leave_s - visit.enter_s for visit in visits), 1),
    }
    if trips_wanted and trips < trips_wanted:
        remark(
            f"Left out {trips_wanted - trips} of {trips_wanted} trips, which jammed or were never "
            "in view. A lower --per-minute makes fewer jams."
        )
    if as_json:
        print_json(figures)
        return
    summary = (
        "Cameras: {cameras}. Links: {links}. Trips: {trips}, on average past "
        "{cameras_per_trip} cameras and {in_view_s} s in each view."
    )
    typer.echo(f"Created {out}. {summary.format(**figures)}")
