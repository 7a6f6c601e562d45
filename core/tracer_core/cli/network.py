"""Editing cameras, links and the map's background."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.arguments import SiteFolder
from tracer_core.cli.output import AsJson, print_json, progress_bar, remark
from tracer_core.cli.site import ColumnOptions, chosen_columns
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Point
from tracer_core.model.picture import Box
from tracer_core.model.wording import count
from tracer_core.site.camera_lists.degrees import heading_in, position_in
from tracer_core.site.camera_lists.reading import read_camera_list
from tracer_core.site.editing import cameras, placing
from tracer_core.site.roads import read_roads
from tracer_core.site.store import Site
from tracer_core.workflow.network import MapEdit, load_list, read_backdrop

app = typer.Typer()
benchmarks = typer.Typer()
_camera, _link, _map = typer.Typer(), typer.Typer(), typer.Typer()
app.add_typer(_camera, name="camera", help="Edit a site's cameras.", no_args_is_help=True)
app.add_typer(_link, name="link", help="Edit a site's links.", no_args_is_help=True)
app.add_typer(_map, name="map", help="Set the map's background.", no_args_is_help=True)

CameraId = Annotated[str, typer.Argument(metavar="CAMERA", help="The camera's id.")]
Source = Annotated[str, typer.Argument(metavar="FROM")]
Target = Annotated[str, typer.Argument(metavar="TO")]
OneWay = Annotated[bool, typer.Option("--one-way", help="Only from FROM to TO.")]
Areas = Annotated[
    list[str] | None,
    typer.Option(metavar="X1,Y1,X2,Y2", help="In shares of the frame, 0 to 1. Repeat for more."),
]
FileOrNone = Annotated[Path | None, typer.Argument(metavar="[FILE]")]
Remove = Annotated[bool, typer.Option("--remove", help="Take it off the map.")]


@contextmanager
def _editing(folder: Path) -> Iterator[MapEdit]:
    edit = MapEdit(Site.open(folder))
    yield edit
    edit.save()
    typer.echo(edit.to_undo or "Nothing changed.")


@_camera.command("add")
def add_camera(folder: SiteFolder, name: str) -> None:
    """Add a camera that has no footage yet."""
    with _editing(folder) as edit:
        edit.apply(f"Added {name}.", cameras.add(edit.map, name))


@_camera.command()
def place(
    folder: SiteFolder,
    camera: CameraId,
    at: Annotated[str | None, typer.Option(metavar="LAT,LON", help="In WGS 84.")] = None,
    spot: Annotated[
        str | None, typer.Option(metavar="X,Y", help="On a site with no coordinates.")
    ] = None,
    remove: Remove = False,
) -> None:
    """Put a camera on the map, or move it."""
    _exactly_one("--at, --spot or --remove", at, spot, remove)
    with _editing(folder) as edit:
        if spot:
            x, y = _numbers(spot, 2)
            edit.apply(f"Placed {camera}.", placing.place_by_hand(edit.map, camera, (x, y)))
        else:
            words = f"Placed {camera}." if at else f"Took {camera} off the map."
            edit.apply(words, placing.place(edit.map, camera, _position(at) if at else None))


@_camera.command()
def aim(
    folder: SiteFolder,
    camera: CameraId,
    heading: Annotated[str, typer.Argument(help="Degrees from north, a compass point, or none.")],
) -> None:
    """Say which way a camera looks."""
    heading_deg = heading_in(heading)
    if heading_deg is None and heading.lower() != "none":
        raise TracerError(f"'{heading}' is no heading. Write it like 135, SE or none.")
    with _editing(folder) as edit:
        edit.apply(f"Aimed {camera}.", cameras.aim(edit.map, camera, heading_deg))


@_camera.command()
def rename(folder: SiteFolder, camera: CameraId, name: str) -> None:
    """Change a camera's name. Its id stays."""
    with _editing(folder) as edit:
        edit.apply(f"Renamed {camera}.", cameras.rename(edit.map, camera, name))


@_camera.command()
def merge(folder: SiteFolder, camera: CameraId, into: str) -> None:
    """Give a camera's footage, history and links to another that is the same camera."""
    with _editing(folder) as edit:
        merged = cameras.merge(edit.map, camera, into, edit.filmed)
        edit.apply(f"Merged {camera} into {into}.", merged)


@_camera.command()
def delete(folder: SiteFolder, camera: CameraId) -> None:
    """Take a camera and its footage out of the site. The files stay as they are."""
    with _editing(folder) as edit:
        edit.apply(f"Deleted {camera}.", cameras.delete(edit.map, camera))


@_camera.command()
def mask(folder: SiteFolder, camera: CameraId, area: Areas = None, remove: Remove = False) -> None:
    """Set the parts of a camera's view to ignore."""
    _exactly_one("--area or --remove", area, remove)
    masks = [Box(*_numbers(each, 4)) for each in area or ()]
    with _editing(folder) as edit:
        edit.apply(
            f"{camera} has {count(len(masks), 'mask')}.", cameras.mask(edit.map, camera, masks)
        )


@_camera.command()
def cut(
    folder: SiteFolder,
    camera: CameraId,
    grid: Annotated[str | None, typer.Option(help="Columns and rows, such as 2x2.")] = None,
    area: Areas = None,
) -> None:
    """Cut a split screen into a camera for each pane."""
    _exactly_one("--grid or --area", grid, area)
    panes = [Box(*_numbers(each, 4)) for each in area or ()]
    if grid:
        if not (sides := re.fullmatch(r"([0-9]{1,3})[x×]([0-9]{1,3})", grid.lower())):
            raise TracerError(f"'{grid}' is no grid. Write columns and rows like 2x2.")
        panes = cameras.grid_panes(int(sides[1]), int(sides[2]))
    with _editing(folder) as edit:
        edited = cameras.cut(edit.map, camera, panes)
        new = ", ".join(heir.camera for heir in edited.retired[-1].heirs)
        edit.apply(f"Cut {camera} into: {new}.", edited)


@_camera.command()
def load(
    folder: SiteFolder,
    file: Path,
    column: ColumnOptions = None,
    add: Annotated[bool, typer.Option("--add", help="Also add the list's other cameras.")] = False,
) -> None:
    """Take names, positions and headings from a camera list."""
    with _editing(folder) as edit:
        listed = read_camera_list(file, chosen_columns(column))
        edited, words = load_list(edit.map, listed, add)
        for each in listed.remarks:
            remark(each)
        edit.apply(f"{words} 'tracer link propose' fits the links to the positions.", edited)


@_link.command("add")
def add_link(folder: SiteFolder, source: Source, target: Target, one_way: OneWay = False) -> None:
    """Link two cameras."""
    words = f"Linked {source} to {target}, {'one way' if one_way else 'both ways'}."
    with _editing(folder) as edit:
        edit.apply(words, cameras.link(edit.map, source, target, not one_way))


@_link.command("remove")
def unlink(folder: SiteFolder, source: Source, target: Target, one_way: OneWay = False) -> None:
    """Remove the link between two cameras."""
    with _editing(folder) as edit:
        edit.apply("Removed the link.", cameras.unlink(edit.map, source, target, not one_way))


@_link.command()
def propose(
    folder: SiteFolder,
    keep: Annotated[bool, typer.Option("--keep", help="Also keep the present links.")] = False,
) -> None:
    """Replace the links with ones proposed from roads or positions, and history."""
    with _editing(folder) as edit:
        edited = edit.with_proposed_links(keep)
        edit.apply(f"The site has {count(len(edited.links), 'link')}, a direction each.", edited)


@_map.command()
def roads(folder: SiteFolder, file: FileOrNone = None, remove: Remove = False) -> None:
    """Put an OpenStreetMap extract or GeoJSON lines behind the cameras."""
    _exactly_one("a FILE or --remove", file, remove)
    with _editing(folder) as edit:
        lines = read_roads(file, edit.map.cameras) if file else ()
        edit.apply(f"The map has {count(len(lines), 'road')}.", placing.set_roads(edit.map, lines))


@_map.command()
def picture(
    folder: SiteFolder,
    file: FileOrNone = None,
    width: Annotated[float | None, typer.Option(help="How many metres wide it is.")] = None,
    centre: Annotated[str | None, typer.Option(metavar="LAT,LON", help="Of its middle.")] = None,
    remove: Remove = False,
) -> None:
    """Put your own picture behind the cameras, or scale or move the one that is there."""
    _exactly_one("a FILE, --width or --centre, or else --remove", file or centre or width, remove)
    with _editing(folder) as edit:
        edited = edit.map
        if file or remove:
            edited = placing.set_picture(edited, read_backdrop(file) if file else None)
        if centre:
            edited = placing.move_picture(edited, _position(centre))
        if width is not None:
            edited = placing.set_picture_width(edited, width)
        edit.apply("Removed the picture." if remove else "The picture is behind the map.", edited)


@benchmarks.command("links")
def bench_links(
    traces: Annotated[Path, typer.Option(help="GPS traces, as for 'tracer traces'.")],
    roads: Annotated[Path, typer.Option(help="OpenStreetMap XML or Overpass JSON.")],
    cameras: Annotated[int, typer.Option(min=2, help="At the busiest junctions.")] = 200,
    as_json: AsJson = False,
) -> None:
    """How many real moves between cameras the proposed links cover."""
    from tracer_core.bench import links

    with progress_bar() as on_progress:
        scores = links.bench_links(traces, roads, cameras, on_progress)
    if as_json:
        print_json({source: asdict(score) for source, score in scores.items()})
        return
    for source, score in scores.items():
        typer.echo(
            f"From {source}: of {score.moves:,} moves, {score.direct:.1%} directly and "
            f"{score.with_one_skipped:.1%} with one camera skipped. Per camera, "
            f"{score.links_per_camera:.1f} links, which with a skip reach "
            f"{score.reach_per_camera:.1f} of {cameras}. Proposed in {score.seconds:.1f} s."
        )


def _exactly_one(choices: str, *given: object) -> None:
    if sum(map(bool, given)) != 1:
        raise TracerError(f"Give {choices}, and only one of them.")


def _numbers(text: str, how_many: int) -> list[float]:
    parts = text.split(",")
    if len(parts) != how_many or not all(re.fullmatch(r" *-?[0-9]*\.?[0-9]+ *", p) for p in parts):
        raise TracerError(f"'{text}' is not {how_many} numbers with commas between them.")
    return [float(part) for part in parts]


def _position(text: str) -> Point:
    latitude, longitude = position_in(text, latitude_first=True) or _numbers(text, 2)
    return latitude, longitude
