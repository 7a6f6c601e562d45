"""A site's map, written to its tables and read back."""

from collections.abc import Iterable

import msgspec
from sqlite_utils import Database

from tracer_core.model.network import Camera, Link, Plan, Point, Retired, Road, SiteMap
from tracer_core.site.rows import read_rows, write_rows


def read_map(db: Database, name: str, timezone: str) -> SiteMap:
    """Raises ValueError where a row is damaged."""
    points = msgspec.json.Decoder(tuple[Point, ...]).decode
    rows = [row | {"points": points(row["points"])} for row in db.table("roads").rows]
    roads = msgspec.convert(rows, tuple[Road, ...], strict=False)
    plans = (msgspec.json.decode(row["value"], type=Plan) for row in db.table("plan").rows)
    cameras, links = read_rows(db, Camera), read_rows(db, Link)
    return SiteMap(name, timezone, cameras, links, roads, next(plans, Plan()), read_retired(db))


def read_retired(db: Database) -> tuple[Retired, ...]:
    rows = db.table("retired").rows_where(order_by="rowid")
    return tuple(msgspec.json.decode(row["value"], type=Retired) for row in rows)


def write_map(db: Database, site_map: SiteMap) -> None:
    """In place of the one that is there, within the caller's transaction."""
    for table in ("links", "cameras", "roads", "plan"):
        db.conn.execute(f"DELETE FROM {table}")
    write_rows(db, Camera, site_map.cameras)
    write_rows(db, Link, site_map.links)
    roads = ((_json(road.points), road.name, road.one_way) for road in site_map.roads)
    db.conn.executemany("INSERT INTO roads VALUES (?, ?, ?)", roads)
    db.conn.execute("INSERT INTO plan VALUES (?)", [_json(site_map.plan)])
    write_retired(db, site_map.retired)


def write_retired(db: Database, retired: Iterable[Retired]) -> None:
    db.conn.execute("DELETE FROM retired")
    db.conn.executemany("INSERT INTO retired VALUES (?)", ([_json(each)] for each in retired))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
