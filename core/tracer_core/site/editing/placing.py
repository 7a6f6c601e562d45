"""Edits of where cameras stand and of what is drawn behind them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tracer_core.model.errors import TracerError
from tracer_core.model.ground import Ground
from tracer_core.model.map_layout import bounds_of, placed_points
from tracer_core.model.network import Backdrop, Camera, Plan, Point, Road, SiteMap
from tracer_core.site.camera_ids import id_key
from tracer_core.site.editing.cameras import camera_of, taken_ids, with_camera, with_more

_WIDEST_M = 1_000_000.0


def place(site: SiteMap, camera: str, position: Point | None) -> SiteMap:
    """At a latitude and longitude, or with None off the map."""
    found = camera_of(site, camera)
    if position and site.plan.spots.keys() - {found.id}:
        raise TracerError(
            "This site is laid out by hand, without coordinates. To give it coordinates, load a "
            "camera list or roads, or first take its other cameras off the map."
        )
    latitude, longitude = _on_earth(position) if position else (None, None)
    spots = {id_: spot for id_, spot in site.plan.spots.items() if id_ != found.id}
    moved = with_camera(site, replace(found, latitude=latitude, longitude=longitude))
    return _settled(replace(moved, plan=replace(site.plan, spots=spots)))


def place_by_hand(site: SiteMap, camera: str, spot: Point) -> SiteMap:
    if Ground.under(site):
        raise TracerError("This site has coordinates. Give the camera a latitude and a longitude.")
    if not all(abs(side) <= _WIDEST_M for side in spot):
        raise TracerError(f"A spot lies within {_WIDEST_M:,.0f} of the plan's top left corner.")
    spots = site.plan.spots | {camera_of(site, camera).id: spot}
    return replace(site, plan=replace(site.plan, spots=spots))


def place_on_map(site: SiteMap, camera: str, point: Point, ground: Ground | None) -> SiteMap:
    """At a point of the map as it is drawn on that ground."""
    if ground is None:
        return place_by_hand(site, camera, point)
    return place(site, camera, ground.degrees(point[0], -point[1]))


def load_cameras(site: SiteMap, listed: Sequence[Camera], add_others: bool) -> tuple[SiteMap, int]:
    """Gives the list's names, positions and headings to the cameras with the same id or name.

    Also returns how many of the site's cameras it has.
    """
    pairs = _paired(site.cameras, listed)
    cameras = tuple(_as_listed(c, pairs[c.id]) if c.id in pairs else c for c in site.cameras)
    used = taken_ids(site) | {id_key(entry.id) for entry in pairs.values()}
    others = [entry for entry in listed if add_others and id_key(entry.id) not in used]
    return _settled(with_more(replace(site, cameras=cameras), others)), len(pairs)


def set_roads(site: SiteMap, roads: Sequence[Road]) -> SiteMap:
    return _settled(replace(site, roads=tuple(roads)))


def set_picture(site: SiteMap, picture: Backdrop | None) -> SiteMap:
    """It is first sized to cover the cameras, or with none placed at a unit a pixel."""
    points = placed_points(site, Ground.under(site))
    if picture and points:
        bounds = bounds_of([*points.values(), *([(0.0, 0.0)] if site.plan.spots else [])])
        factor = 1.2 * max(bounds.width / picture.width, bounds.height / picture.height)
        picture = replace(picture, width=picture.width * factor, height=picture.height * factor)
    to_scale = site.plan.to_scale and bool(site.plan.spots)
    return _settled(replace(site, plan=Plan(site.plan.spots, picture, to_scale)))


def move_picture(site: SiteMap, centre: Point) -> SiteMap:
    """To a latitude and longitude, which gives the site coordinates."""
    moved = replace(_picture(site), centre=_on_earth(centre))
    return _settled(replace(site, plan=replace(site.plan, backdrop=moved)))


def rescale(site: SiteMap, factor: float) -> SiteMap:
    """So that lengths become metres. Cameras laid out by hand keep their places on the picture."""
    picture = _picture(site) if Ground.under(site) else site.plan.backdrop
    spots = {id_: (x * factor, y * factor) for id_, (x, y) in site.plan.spots.items()}
    width_m = (
        picture.width * factor if picture else factor * bounds_of(site.plan.spots.values()).width
    )
    if not 0.5 <= width_m <= _WIDEST_M:
        raise TracerError(
            f"That would make the map {width_m:g} m wide. Check the length: it is in metres."
        )
    if picture:
        picture = replace(picture, width=width_m, height=picture.height * factor)
    return replace(site, plan=Plan(spots, picture, True))


def set_picture_width(site: SiteMap, width_m: float) -> SiteMap:
    return rescale(site, width_m / _picture(site).width)


def _picture(site: SiteMap) -> Backdrop:
    if site.plan.backdrop is None:
        raise TracerError("The map has no picture behind it. Load one first.")
    return site.plan.backdrop


def _settled(site: SiteMap) -> SiteMap:
    """Coordinates take the place of a layout by hand, and the picture goes under the cameras."""
    if (ground := Ground.under(site)) is None:
        return site
    picture = site.plan.backdrop
    if picture and picture.centre is None:
        east, south = bounds_of(placed_points(site, ground).values()).centre
        picture = replace(picture, centre=ground.degrees(east, -south))
    return replace(site, plan=Plan({}, picture, site.plan.to_scale and bool(picture)))


def _on_earth(position: Point) -> Point:
    latitude, longitude = position
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        raise TracerError(
            f"{latitude:g}, {longitude:g} is no place on earth. Give the latitude (up to 90) and "
            "then the longitude (up to 180), in degrees."
        )
    return round(latitude, 7), round(longitude, 7)


def _paired(cameras: Sequence[Camera], listed: Sequence[Camera]) -> dict[str, Camera]:
    """By id, or else by a name that only one entry has."""
    names = Counter(id_key(entry.name) for entry in listed)
    entries = {id_key(entry.name): entry for entry in listed if names[id_key(entry.name)] == 1}
    entries |= {id_key(entry.id): entry for entry in listed}
    found = {c.id: entries.get(id_key(c.id)) or entries.get(id_key(c.name)) for c in cameras}
    return {id_: entry for id_, entry in found.items() if entry}


def _as_listed(camera: Camera, entry: Camera) -> Camera:
    """What the entry leaves out stays as it was."""
    if entry.position:
        camera = replace(camera, latitude=entry.latitude, longitude=entry.longitude)
    if entry.heading_deg is not None:
        camera = replace(camera, heading_deg=entry.heading_deg)
    return camera if entry.name == entry.id else replace(camera, name=entry.name)
