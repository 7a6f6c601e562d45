"""What lists call their columns."""

import re
from enum import StrEnum
from functools import lru_cache

from tracer_core.site.tables import heading_key


class Field(StrEnum):
    ID = "id"
    NAME = "name"
    LATITUDE = "latitude"
    LONGITUDE = "longitude"
    LAT_LON = "lat-lon"
    LON_LAT = "lon-lat"
    HEADING = "heading"


POSITION_FIELDS = (Field.LATITUDE, Field.LONGITUDE, Field.LAT_LON, Field.LON_LAT)

# The most trusted first. Those after the bar count only as a whole heading, and the others also
# as its first or last word.
_NAMES = {
    Field.ID: """id | cameraid camid camera cam cameranumber camerano cameranr cameracode cctvid key
        code siteid deviceid assetid asset ref reference identifier identifiant codigo kennung
        kamera kameraid camara numero nummer number no nr num 編號 编号 objectid fid gid index""",
    Field.NAME: """name | cameraname cameralabel label title displayname commonname locationname
        sitename cameralocation location description desc locationdescription intersection nom
        nome nombre naam namn nazwa bezeichnung standort libelle titre descricao descripcion
        ubicacion localisation emplacement adresse address street road roadway site place 名稱 名称
        描述 地點 地点""",
    Field.LATITUDE: """latitude lat latitud latitudine | breitengrad breite breedtegraad 緯度 纬度
        широта 위도 y ycoord ycoordinate coordy pointy wgs84y gpsy northing""",
    Field.LONGITUDE: """longitude lon lng long longitud longitudine | langengrad laengengrad lange
        lengtegraad 經度 经度 経度 долгота 경도 x xcoord xcoordinate coordx
        pointx wgs84x gpsx easting""",
    Field.LAT_LON: """| latlon latlng latlong latitudelongitude geometry thegeom geom wkt geopoint2d
        geopoint geolocation coordinates coords coordinate position gps point location location1
        shape coordonnees coordenadas koordinaten""",
    Field.LON_LAT: "| lonlat lnglat longlat longitudelatitude xy",
    Field.HEADING: """heading bearing azimuth | azimut azimute facing viewdirection cameradirection
        direction orientation dir richtung blickrichtung direcao direccion""",
}
_AS_WORDS = {field: names.split("|")[0].split() for field, names in _NAMES.items()}
_AS_WORDS[Field.ID] += ["code", "key", "ref", "no", "number"]
_RANKED = {
    field: [heading_key(name) for name in names.replace("|", " ").split()]
    for field, names in _NAMES.items()
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][a-z]*")
_LOOSE = 100  # behind every whole heading


@lru_cache(maxsize=4096)
def rank_of(heading: str, field: Field) -> float | None:
    """Lower is likelier, and None is not at all. A nested field goes by its last part."""
    heading = heading[-200:]
    last = heading.rpartition(".")[2]
    for key, doubt in ((heading_key(heading), 0.0), (heading_key(last), 0.5)):
        if key in _RANKED[field]:
            return _RANKED[field].index(key) + doubt
    words = [word.casefold() for word in _WORD.findall(last)]
    if {*words[:1], *words[-1:]}.intersection(_AS_WORDS[field]):
        return _LOOSE if field not in POSITION_FIELDS else len(_AS_WORDS[field]) - 0.25
    return None


def is_known(heading: str) -> bool:
    return any(rank_of(heading, field) is not None for field in Field)
