"""Which column of a camera list holds what."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import product

from tracer_core.model.errors import TracerError
from tracer_core.site.camera_ids import id_key
from tracer_core.site.camera_lists.degrees import degrees_in, heading_in, position_in
from tracer_core.site.camera_lists.headings import POSITION_FIELDS, Field, rank_of
from tracer_core.site.camera_lists.table import CameraTable

Chosen = Mapping[Field, str]  # a heading, a column's number, or "" for none
Columns = dict[Field, int]

_MOST_LISTED = 20
_SAMPLE = 50


class UnclearColumns(TracerError):
    """The analyst has to say which column is which."""


def columns_of(table: CameraTable, chosen: Chosen) -> Columns:
    """Those chosen, and for the other fields the ones that their headings and values point to."""
    columns = likely_columns(table, chosen)
    if (Field.LATITUDE in columns) != (Field.LONGITUDE in columns):
        raise _unclear(table, "it has only one of latitude and longitude")
    if not any(field in chosen for field in POSITION_FIELDS):
        _refuse_doubtful_position(table, columns)
    if not columns:
        raise _unclear(table, "no heading names a camera's id, name or position")
    return columns


def likely_columns(table: CameraTable, chosen: Chosen) -> Columns:
    """The best guess, even where it is too doubtful to act on."""
    columns = {field: _find(table, text) for field, text in chosen.items() if text}
    if not any(field in chosen for field in (Field.LAT_LON, Field.LON_LAT)):
        guessed = _position_columns(table)
        if any(field in chosen for field in POSITION_FIELDS):
            guessed = {f: at for f in POSITION_FIELDS[:2] for at in _candidates(table, f)[:1]}
        columns |= {field: at for field, at in guessed.items() if field not in chosen}
    fits: dict[Field, Callable[[int], bool]] = {
        Field.ID: lambda at: _tells_apart(table, at),
        Field.NAME: lambda at: _mostly(table, at, _is_words),
        Field.HEADING: lambda at: any(heading_in(text) is not None for text in table.filled(at)),
    }
    for field, fit in fits.items():
        if field not in chosen:
            free = [at for at in _candidates(table, field) if at not in columns.values()]
            plain = [at for at in free if rank_of(table.headings[at], field) == 0]
            if found := [at for at in plain if table.filled(at)] or [*filter(fit, free)] or plain:
                columns[field] = found[0]
    return columns


def _candidates(table: CameraTable, field: Field) -> list[int]:
    ranks = {at: rank_of(heading, field) for at, heading in enumerate(table.headings)}
    return [at for _, at in sorted((rank, at) for at, rank in ranks.items() if rank is not None)]


def _position_columns(table: CameraTable) -> Columns:
    """In degrees if any are, since a list may give a national grid as well. Then the fullest."""
    pairs = product(*(_candidates(table, field)[:4] for field in POSITION_FIELDS[:2]))
    options = [{Field.LATITUDE: lat, Field.LONGITUDE: lon} for lat, lon in pairs if lat != lon]
    options += [
        {Field.LON_LAT if _mostly(table, at, _is_wkt) else field: at}
        for field in (Field.LON_LAT, Field.LAT_LON)
        for at in _candidates(table, field)
        if _mostly(table, at, lambda text: position_in(text, True) is not None)
    ]

    @cache
    def worth(at: int) -> tuple[bool, int]:
        return _mostly(table, at, _in_degrees), len(table.filled(at)) * _mostly(table, at, _is_fine)

    return max(options, key=lambda option: min(map(worth, option.values())), default={})


def _refuse_doubtful_position(table: CameraTable, columns: Columns) -> None:
    used = {field: at for field, at in columns.items() if field in POSITION_FIELDS}
    for field, at in used.items():
        rank = rank_of(table.headings[at], field)
        for other in _candidates(table, field):
            is_rival = rank_of(table.headings[other], field) == rank and other not in used.values()
            if is_rival and _mostly(table, other, _in_degrees):
                both = f"'{table.headings[at]}' and '{table.headings[other]}'"
                raise _unclear(table, f"{both} could each be the {field}")
    if used and all(table.headings[at].lower() in ("x", "y") for at in used.values()):
        cells = [text for at in used.values() for text in table.filled(at)]
        if cells and all(_in_degrees(text) and not _is_fine(text) for text in cells):
            raise _unclear(table, "x and y are too coarse to be sure that they are degrees")
    for at, heading in enumerate(table.headings):
        if not used and at not in columns.values() and _mostly(table, at, _is_fine):
            raise _unclear(
                table, f"'{heading}' looks like a position, but its heading is not known"
            )


def _find(table: CameraTable, text: str) -> int:
    keys = [id_key(heading) for heading in table.headings]
    if keys.count(id_key(text)) == 1:
        return keys.index(id_key(text))
    numbers = [f"#{number}" for number in range(1, len(keys) + 1)]
    if text in numbers:
        return numbers.index(text)
    raise _unclear(table, f"it has no single column called '{text}'")


def _unclear(table: CameraTable, why: str) -> UnclearColumns:
    listed = ", ".join(f"#{n} {h[:40]}" for n, h in enumerate(table.headings[:_MOST_LISTED], 1))
    return UnclearColumns(
        f"The columns of {table.path} are unclear: {why}. It has {listed}. Pick them in the "
        "window, or with --column, as in --column latitude=HEADING."
    )


def _mostly(table: CameraTable, column: int, test: Callable[[str], bool]) -> bool:
    texts = table.filled(column)[:_SAMPLE]
    return 2 * sum(map(test, texts)) > len(texts)


def _tells_apart(table: CameraTable, column: int) -> bool:
    """A column such as 'zone id' does not."""
    distinct = set(table.filled(column))
    return 2 * len(distinct) > len(table.entries) and _mostly(table, column, _is_words)


def _is_words(text: str) -> bool:
    return not (text.startswith(("<", "http:", "https:")) or position_in(text, True))


def _is_wkt(text: str) -> bool:
    return "point" in text.casefold()


def _in_degrees(text: str) -> bool:
    values = position_in(text, True) or [degrees_in(text)]
    return all(value is not None and abs(value) <= 180 for value in values)


def _is_fine(text: str) -> bool:
    """Degrees with more decimals than a price or a distance has."""
    values = position_in(text, True) or [degrees_in(text) or 0.0]
    return all(abs(value) <= 180 for value in values) and any(v != round(v, 2) for v in values)
