"""Time zones that a file's name mentions, and the offsets from UTC that they may stand for."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

# A place that keeps each zone, and its abbreviations for standard and for summer time.
_PLACES = {
    "Africa/Johannesburg": "SAST",
    "Africa/Lagos": "WAT",
    "Africa/Maputo": "CAT",
    "Africa/Nairobi": "EAT",
    "America/Anchorage": "AKST AKDT",
    "America/Argentina/Buenos_Aires": "ART",
    "America/Chicago": "CST CDT",
    "America/Denver": "MST MDT",
    "America/Halifax": "AST ADT",
    "America/Los_Angeles": "PST PDT",
    "America/New_York": "EST EDT",
    "America/Sao_Paulo": "BRT",
    "America/St_Johns": "NST NDT",
    "Asia/Bangkok": "ICT",
    "Asia/Dubai": "GST",
    "Asia/Hong_Kong": "HKT",
    "Asia/Jakarta": "WIB",
    "Asia/Jerusalem": "IST IDT",
    "Asia/Karachi": "PKT",
    "Asia/Kolkata": "IST",
    "Asia/Kuala_Lumpur": "MYT",
    "Asia/Manila": "PHT",
    "Asia/Riyadh": "AST",
    "Asia/Seoul": "KST",
    "Asia/Shanghai": "CST",
    "Asia/Singapore": "SGT",
    "Asia/Tokyo": "JST",
    "Australia/Adelaide": "ACST ACDT",
    "Australia/Perth": "AWST",
    "Australia/Sydney": "AEST AEDT",
    "Europe/Athens": "EET EEST",
    "Europe/Berlin": "MEZ MESZ",
    "Europe/Dublin": "GMT IST",
    "Europe/Istanbul": "TRT",
    "Europe/Lisbon": "WET WEST",
    "Europe/London": "GMT BST",
    "Europe/Moscow": "MSK",
    "Europe/Paris": "CET CEST",
    "Pacific/Auckland": "NZST NZDT",
    "Pacific/Honolulu": "HST",
}
_UNIVERSAL = ("UTC", "GMT", "Z")
_ALSO_WORDS = ("ART", "CAT", "EAT", "WAT", "WEST", "WET", "Z")  # which may name a camera
_NAMES = "|".join(sorted({*_UNIVERSAL, *" ".join(_PLACES.values()).split()}))
_FLAGS = re.IGNORECASE | re.ASCII
_MENTION = re.compile(
    rf"(?<![a-z])(?P<name>{_NAMES})(?![a-z])"
    r"(?:(?:(?<=UTC)|(?<=GMT)) ?(?P<sign>[-+])(?P<hours>0?\d|1[0-4])"
    r"(?:[:_.]?(?P<minutes>00|30|45))?(?![-_.:]?\d))?",
    _FLAGS,
)
_BRACKETS = "-_ .([])"
_OFFSET = re.compile(
    r"(?P<apart>[_ (\[]{0,2})(?P<sign>[-+])(?P<hours>0\d|1[0-4])(?P<colon>[:_.]?)"
    r"(?P<minutes>00|30|45)(?![-_.:]?\d)[)\]]?"
)
_HALF_HOURS_WEST = ("0230", "0330")
_LONGEST_CLIP = timedelta(hours=1)


@dataclass(frozen=True)
class WrittenZone:
    """An abbreviation has no `offset` of its own. One that is not `sure` may be something else."""

    text: str
    offset: timedelta | None
    sure: bool

    def offset_at(self, at: datetime, own: tzinfo) -> tuple[timedelta | None, bool]:
        """What it stands for, if that can be told, and whether it surely does.

        `own` is the recorder's zone, which picks among the places that share an abbreviation.
        People write CET for CEST, so one that is out of season is in doubt.
        """
        if self.offset is not None:
            return self.offset, self.sure
        name = self.text.upper()
        for local in (at.replace(tzinfo=own, fold=fold) for fold in (0, 1)):
            if local.tzname() == name:
                return local.utcoffset(), True
        places = [ZoneInfo(place) for place, names in _PLACES.items() if name in names.split()]
        places = [each for each in places if _kept(at, each) & _kept(at, own)] or places
        if len(places) > 1:
            return None, False
        seasons = _kept(at.replace(month=1, day=15), places[0])
        seasons |= _kept(at.replace(month=7, day=15), places[0])
        offset = min(seasons) if _PLACES[places[0].key].split()[0] == name else max(seasons)
        return offset, self.sure and offset in _kept(at, places[0])


def find_zone(at: datetime, before: str, after: str) -> tuple[WrittenZone | None, str, str]:
    """In the text around a time, and that text without it. One in doubt stays: it may be a name."""
    if (match := _OFFSET.match(after)) and (zone := _bare_offset(at, match)):
        return zone, before, after[match.end() :] if zone.sure else after
    for match in _MENTION.finditer(after):
        if zone := _mentioned(match, follows_time=not after[: match.start()].strip(_BRACKETS)):
            return zone, before, _without(match) if zone.sure else after
    for match in _MENTION.finditer(before):
        if zone := _mentioned(match, follows_time=False):
            return zone, _without(match) if zone.sure else before, after
    return None, before, after


def offset_in(match: re.Match[str]) -> timedelta:
    """From its groups `sign`, `hours` and `minutes`."""
    offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
    return -offset if match["sign"] == "-" else offset


def _bare_offset(at: datetime, match: re.Match[str]) -> WrittenZone | None:
    """A hyphen also leads to a file's number, or to the time at which it ends."""
    digits, offset = match["hours"] + match["minutes"], offset_in(match)
    if match["sign"] == "-":
        ends_after = -offset - timedelta(hours=at.hour, minutes=at.minute)
        is_zone = digits in _HALF_HOURS_WEST or (digits[2:] == "00" and "01" <= digits < "13")
        if not is_zone or (not match["apart"] and timedelta(0) < ends_after <= _LONGEST_CLIP):
            return None
    sure = match["sign"] == "+" or bool(match["apart"])
    return WrittenZone(match["sign"] + digits, offset, sure)


def _mentioned(match: re.Match[str], follows_time: bool) -> WrittenZone | None:
    name = match["name"].upper()
    if name in ("UTC", "GMT"):
        return WrittenZone(match[0], offset_in(match), sure=True)
    # Straight after the time, in capitals, and no word. It takes two to be worth a question.
    signs = follows_time + match["name"].isupper() + (name not in _ALSO_WORDS)
    if signs < 2:
        return None
    if name == "Z":
        return WrittenZone(match[0], timedelta(0), sure=match.start() == 0)
    return WrittenZone(match[0], None, sure=signs == 3)


def _without(match: re.Match[str]) -> str:
    return match.string[: match.start()].rstrip("-_ ([") + match.string[match.end() :].lstrip(")]")


def _kept(at: datetime, zone: tzinfo) -> set[timedelta]:
    """The zone's offset at that local time, or both in the hour when its clocks change."""
    return {at.replace(tzinfo=zone, fold=fold).utcoffset() or timedelta(0) for fold in (0, 1)}
