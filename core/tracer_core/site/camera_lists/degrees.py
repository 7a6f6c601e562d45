"""Positions and headings as people write them."""

import re
import unicodedata

from tracer_core.model.network import Point

_NUMBER = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?"
_PART = r"\d+(?:[.,]\d+)?"
_ANGLE = re.compile(
    rf"(?P<before>[nsew])? ?(?P<degrees>{_NUMBER})"
    rf"(?:(?: ?[°d:] ?| )(?P<minutes>{_PART})(?:(?: ?[':] ?| )(?P<seconds>{_PART}))?)?"
    r" ?(?:°|deg|''|'|\")? ?(?P<after>[nsew])?"
)
_WELL_KNOWN_TEXT = re.compile(r"(?:srid=\d+;)?(?:multi)?point ?z? ?\(+ ?(\S+) ([^\s),]+).*")
_GEOJSON_TEXT = re.compile(r"\{.*coordinates\W+?[\[(]+([-\d.]+), ?([-\d.]+).*")
_AFTER_ADDRESS = re.compile(r".+(\(-?\d+\.\d+, ?-?\d+\.\d+\))")  # Socrata's "Main St (41.1, -8.6)"
_MARKS = str.maketrans("−–’\u2032‘”″º˚", "--'''\"\"°°")
_LONGEST = 120
_COMPASS = "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw".split()  # noqa: SIM905
_COMPASS_WORDS = {
    "n": "north|norte|nord(?:en)?|noord|nor",
    "s": "south|s[uü]d(?:en)?|sul|sur|zuid",
    "w": "west(?:en)?|ouest|oeste|ovest",
    "e": "east|[le]?este|est|oo?st(?:en)?",
}
_FILLERS = re.compile(r"facing|looking|faces|looks|towards?|view|[\s-]")


def degrees_in(text: str) -> float | None:
    """Decimal, or with minutes and seconds. South and west are negative."""
    found = _ANGLE.fullmatch(_plain(text))
    if not found or (found["before"] and found["after"]):
        return None
    whole, minutes, seconds = (
        abs(float((found[part] or "0").replace(",", ".")))
        for part in ("degrees", "minutes", "seconds")
    )
    if max(minutes, seconds) >= 60 or (found["minutes"] and not whole.is_integer()):
        return None
    is_negative = found["degrees"][0] == "-" or (found["before"] or found["after"]) in ("s", "w")
    return (whole + minutes / 60 + seconds / 3600) * (-1 if is_negative else 1)


def states_its_order(text: str) -> bool:
    """Whether a position in one cell says which of its numbers is the latitude."""
    return bool(re.search(r"point|[ns]", _plain(text)))


def position_in(text: str, latitude_first: bool) -> Point | None:
    """Latitude and longitude from one cell. `latitude_first` counts unless the cell says."""
    plain = _plain(text)
    if point := _WELL_KNOWN_TEXT.fullmatch(plain) or _GEOJSON_TEXT.fullmatch(plain):
        halves = [point[2], point[1]]
    else:
        halves = _halves(_AFTER_ADDRESS.sub(r"\1", plain).strip("()[] "))
        if len(halves) == 2 and (re.search("[ns]", halves[1]) or not latitude_first):
            halves = halves if re.search("[ns]", halves[0]) else halves[::-1]
    match [degrees_in(half) for half in halves]:
        case [float(latitude), float(longitude)]:
            return latitude, longitude
    return None


def heading_in(text: str) -> float | None:
    """Degrees clockwise from north. "Northbound" names a carriageway, and so is no heading."""
    word = _FILLERS.sub("", _plain(text))
    for letter, names in _COMPASS_WORDS.items():
        word = re.sub(names, letter, word)
    if word in _COMPASS:
        return 22.5 * _COMPASS.index(word)
    degrees = None if re.search("[nsw]|e$", word.replace("deg", "")) else degrees_in(text)
    return degrees % 360 if degrees is not None and abs(degrees) <= 360 else None


def _plain(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text.translate(_MARKS)).casefold().strip()
    return plain if len(plain) <= _LONGEST else ""


def _halves(text: str) -> list[str]:
    """A third number is a height. With decimal commas, something else must part the two."""
    for separator in (r" ?[;/|] ?", r", ", r"(?<=[nsew]),? ?(?=\d)", r",? (?=[nsew] ?\d)", " "):
        if len(parts := re.split(separator, text)) == 2:
            return [part.strip(", ") for part in parts]
    parts = [part.strip() for part in text.split(",")]
    return parts[:2] if len(parts) in (2, 3) and all("." in part for part in parts[:2]) else []
