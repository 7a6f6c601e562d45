"""Edits of cameras and links. Each takes a site's map and gives the edited one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, permutations, product

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, Heir, Link, Retired, SiteMap
from tracer_core.model.picture import Box
from tracer_core.site.camera_ids import CameraIds, id_key
from tracer_core.site.limits import MAX_CAMERAS
from tracer_core.site.sheets import cell_text

MOST_PANES = 36
MOST_MASKS = 50
_LONGEST_NAME = 200


def camera_of(site: SiteMap, written: str) -> Camera:
    return CameraIds(site.cameras).camera(written)


def with_camera(site: SiteMap, camera: Camera) -> SiteMap:
    """In place of the one with its id."""
    return replace(site, cameras=tuple(camera if c.id == camera.id else c for c in site.cameras))


def add(site: SiteMap, name: str) -> SiteMap:
    """It comes last, and its name is its id."""
    name = _checked_name(name)
    if id_key(name) in taken_ids(site):
        raise TracerError(f"This site has or had a camera '{name}'. Choose another name.")
    return with_more(site, [Camera(name, name)])


def rename(site: SiteMap, camera: str, name: str) -> SiteMap:
    """Its id stays, so that tables and cases still find it."""
    return with_camera(site, replace(camera_of(site, camera), name=_checked_name(name)))


def aim(site: SiteMap, camera: str, heading_deg: float | None) -> SiteMap:
    heading_deg = None if heading_deg is None else heading_deg % 360
    return with_camera(site, replace(camera_of(site, camera), heading_deg=heading_deg))


def mask(site: SiteMap, camera: str, masks: Sequence[Box]) -> SiteMap:
    _refuse_outside_frame(masks, MOST_MASKS)
    return with_camera(site, replace(camera_of(site, camera), masks=tuple(masks)))


def link(site: SiteMap, source: str, target: str, both_ways: bool) -> SiteMap:
    """A one-way link takes the place of one that ran the other way."""
    forth = _link(site, source, target)
    back = Link(forth.target, forth.source)
    others = (each for each in site.links if each not in (forth, back))
    return with_links(site, [*others, forth, *([back] if both_ways else [])])


def unlink(site: SiteMap, source: str, target: str, both_ways: bool) -> SiteMap:
    forth = _link(site, source, target)
    gone = {forth, Link(forth.target, forth.source)} if both_ways else {forth}
    if gone.isdisjoint(site.links):
        raise TracerError(f"There is no link from '{forth.source}' to '{forth.target}'.")
    return with_links(site, (each for each in site.links if each not in gone))


def with_links(site: SiteMap, links: Iterable[Link]) -> SiteMap:
    """In one order, so that the same links make an equal map."""
    unique = set(links)
    if unique == set(site.links):
        return site
    return replace(site, links=tuple(sorted(unique, key=lambda each: (each.source, each.target))))


def merge(site: SiteMap, camera: str, into: str, filmed: frozenset[str]) -> SiteMap:
    """`into` keeps its name, and gains what it lacks. `filmed` are the cameras with footage."""
    gone, kept = camera_of(site, camera), camera_of(site, into)
    if gone is kept:
        raise TracerError(f"'{gone.id}' cannot be merged into itself. Choose another camera.")
    if not kept.position:
        kept = replace(kept, latitude=gone.latitude, longitude=gone.longitude)
    if kept.heading_deg is None:
        kept = replace(kept, heading_deg=gone.heading_deg)
    if gone.id in filmed and kept.id not in filmed:
        kept = replace(kept, recorder=gone.recorder, masks=gone.masks)
    return _retire(with_camera(site, kept), Retired(gone, (Heir(kept.id),)))


def delete(site: SiteMap, camera: str) -> SiteMap:
    """The road is still there, so the cameras that led to it now lead to those beyond it."""
    gone = camera_of(site, camera)
    if len(site.cameras) == 1:
        raise TracerError(f"'{gone.id}' is the only camera, and a site needs one.")
    before = (each.source for each in site.links if each.target == gone.id)
    beyond = (each.target for each in site.links if each.source == gone.id)
    past = (Link(source, target) for source, target in product(before, beyond) if source != target)
    return _retire(with_links(site, [*site.links, *past]), Retired(gone, ()))


def cut(site: SiteMap, camera: str, panes: Sequence[Box]) -> SiteMap:
    """The new cameras start where the screen stood, share its clock, and lead to each other."""
    screen = camera_of(site, camera)
    _refuse_outside_frame(panes, MOST_PANES)
    if not panes:
        raise TracerError("Give at least one pane to cut out.")
    taken = taken_ids(site)
    numbers = (number for number in count(1) if id_key(f"{screen.id} {number}") not in taken)
    new = [
        replace(
            screen,
            id=f"{screen.id} {number}",
            name=f"{screen.name} {number}",
            heading_deg=None,
            recorder=screen.recorder or screen.id,
            masks=(),
        )
        for _, number in zip(panes, numbers, strict=False)
    ]
    heirs = tuple(Heir(each.id, pane) for each, pane in zip(new, panes, strict=True))
    among = (Link(first.id, second.id) for first, second in permutations(new, 2))
    site = with_links(with_more(site, new), [*site.links, *among])
    return _retire(site, Retired(screen, heirs))


def grid_panes(columns: int, rows: int) -> list[Box]:
    """Row by row."""
    if not 0 < columns * rows <= MOST_PANES or columns < 0:
        raise TracerError(f"A split screen has from 1 to {MOST_PANES} panes. Give a grid like 2x2.")
    return [
        Box(column / columns, row / rows, (column + 1) / columns, (row + 1) / rows)
        for row, column in product(range(rows), range(columns))
    ]


def taken_ids(site: SiteMap) -> set[str]:
    """A retired id is never used again, since a case may still cite it."""
    return {id_key(each.id) for each in (*site.cameras, *(gone.camera for gone in site.retired))}


def with_more(site: SiteMap, cameras: Sequence[Camera]) -> SiteMap:
    if len(site.cameras) + len(cameras) > MAX_CAMERAS:
        raise TracerError(f"That would make over {MAX_CAMERAS:,} cameras, the limit.")
    return replace(site, cameras=(*site.cameras, *cameras))


def _retire(site: SiteMap, retired: Retired) -> SiteMap:
    """Its heirs get its links, and its spot if they have none."""
    gone, heirs = retired.camera.id, [heir.camera for heir in retired.heirs]
    links = [each for each in site.links if gone not in (each.source, each.target)]
    for each, heir in product(site.links, heirs):
        if each.source == gone and each.target not in (gone, heir):
            links.append(Link(heir, each.target))
        elif each.target == gone and each.source not in (gone, heir):
            links.append(Link(each.source, heir))
    spots = dict(site.plan.spots)
    if spot := spots.pop(gone, None):
        spots = dict.fromkeys(heirs, spot) | spots
    return replace(
        with_links(site, links),
        cameras=tuple(each for each in site.cameras if each.id != gone),
        plan=replace(site.plan, spots=spots),
        retired=(*site.retired, retired),
    )


def _link(site: SiteMap, source: str, target: str) -> Link:
    ids = CameraIds(site.cameras)
    if ids.camera(source) is ids.camera(target):
        raise TracerError(f"A link needs two cameras, and both ends are '{source}'.")
    return Link(ids.camera(source).id, ids.camera(target).id)


def _checked_name(name: str) -> str:
    if not 0 < len(cell_text(name)) <= _LONGEST_NAME:
        raise TracerError(f"Give the camera a name of 1 to {_LONGEST_NAME} characters.")
    return cell_text(name)


def _refuse_outside_frame(areas: Sequence[Box], most: int) -> None:
    if len(areas) > most:
        raise TracerError(f"That is over {most} areas, the limit. Use fewer and larger ones.")
    for area in areas:
        if not (0 <= area.x1 < area.x2 <= 1 and 0 <= area.y1 < area.y2 <= 1):
            raise TracerError(
                f"The area {area.text} is empty or outside the frame. Give its left, top, right "
                "and bottom as shares of the frame, from 0 to 1."
            )
