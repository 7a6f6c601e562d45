"""The cameras in KML or KMZ. Network links, icons and other addresses are never opened."""

from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from tracer_core.model.errors import TracerError
from tracer_core.site.camera_lists.table import CameraTable, table_of
from tracer_core.site.sheets import cell_text
from tracer_core.site.text_files import opened_zip, parse_xml, read_bytes


def read_kml(path: Path) -> CameraTable:
    roots = [parse_xml(path, content.lstrip()) for content in _documents(path)]
    placemarks = [each for root in roots for each in root.iter("Placemark")]
    points = [each for each in placemarks if not _is_line_or_area(each)]
    links = sum(1 for root in roots for _ in root.iter("NetworkLink"))
    if links and not points:
        raise TracerError(
            f"{path} only links to cameras kept elsewhere, and Tracer never opens an address. "
            "Export the cameras themselves, without 'keep data up to date'."
        )
    left_out = {"Lines or areas": len(placemarks) - len(points), "Links to other lists": links}
    remarks = tuple(f"{what} left out: {number}." for what, number in left_out.items() if number)
    return replace(table_of(path, map(_fields, points)), remarks=remarks)


def _documents(path: Path) -> list[bytes]:
    if path.suffix.lower() != ".kmz":
        return [read_bytes(path)]
    with opened_zip(path, "KMZ") as archive:
        names = (name for name in archive.namelist() if not name.startswith("__MACOSX"))
        return [archive.read(name) for name in names if name.lower().endswith(".kml")]


def _is_line_or_area(placemark: Element) -> bool:
    return placemark.find(".//Point") is None and placemark.find(".//coordinates") is not None


def _fields(placemark: Element) -> dict[str, str]:
    position = cell_text(placemark.findtext(".//Point/coordinates")).replace(",", " ").split()
    fields = {
        "placemark id": placemark.get("id"),
        "name": placemark.findtext("name"),
        "description": placemark.findtext("description"),
        "address": placemark.findtext("address"),
        "geometry": f"POINT ({' '.join(position[:2])})" if position else None,
    }
    data = {each.get("name", ""): each.findtext("value") for each in placemark.iter("Data")}
    data |= {each.get("name", ""): each.text for each in placemark.iter("SimpleData")}
    cells = (*data.items(), *fields.items())
    return {cell_text(key): cell_text(text) for key, text in cells if text}
