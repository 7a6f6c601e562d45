"""Whether what a line says can be a registration."""

import re

from tracer_core.model.plate_text import folded, plate_characters

LEAST_CHARACTERS = 4
_MOST_CHARACTERS, _MOST_DIGITS = 10, 8
_NOT_A_PLATE = re.compile(
    r"""
    \d\d?:\d\d(?![\dA-Z])|\d\d:\d\d\s*[AP]M             # a clock
    | (19|20)\d\d[-/.][01]\d([-/.]|$) | \b\d\d?[-/.]\d\d?[-/.](19|20)\d\d | \d/\d  # a date
    | www | \.(com|net|org|co)\b | [a-z]{3}\.[a-z]{2}\b | [@©®%$€£]    # an address, credit or price
    | ^\W*(tel|call|phone|fax)\b | ^\+\d | \(\d{3,}\) | ^\W*(1-)?0?800\b\W.{5}   # a telephone
    | ^\W*(cam|ch|ipc|dvr|nvr|bay|lot)\W*[\dO]{1,2}\W*$ | \d\s*(km/h|mph|fps)   # a caption
    | ^\W*(camera|channel|ipcam|cctv|gate|lane|exit|entry|entrance|north|south|east|west)\W*\d
    | ^\W*(fleet|unit|depot|route|taxi|truck)\W*\d | ^\W*24\W*(hr|hour)   # signwriting
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Words that appear on panels of a plate's size: on signs, badges, frames and the plate itself.
_WORDS = """
    POLICE POLIZEI POLICIA POLIZIA POLITIE SHERIFF AMBULANCE FIRE RESCUE TAXI SCHOOL SCHOOLBUS STOP
    SLOW CAUTION DANGER LONG LONGLOAD WIDELOAD OVERSIZE SALE FORSALE SOLD DEALER RENTAL HIRE
    SERVICE DELIVERY EXPRESS SECURITY PARKING ENTRANCE EXIT GATE NORTH SOUTH EAST WEST DIESEL CAMERA
    TURBO HYBRID SPORT FEDEX AUDI CHEVROLET CITROEN DACIA DODGE FIAT FORD HONDA HYUNDAI ISUZU
    IVECO JEEP LEXUS MAZDA MERCEDES NISSAN OPEL PEUGEOT PORSCHE RENAULT SCANIA SEAT SKODA SUBARU
    SUZUKI TESLA TOYOTA VOLVO ALABAMA ALASKA ARIZONA ARKANSAS COLORADO DELAWARE FLORIDA GEORGIA
    HAWAII IDAHO ILLINOIS INDIANA IOWA KANSAS KENTUCKY MAINE MARYLAND MICHIGAN MISSOURI MONTANA
    NEBRASKA NEVADA NEWYORK OHIO OKLAHOMA OREGON TEXAS UTAH VERMONT VIRGINIA WYOMING ALBERTA
    MANITOBA ONTARIO QUEBEC VICTORIA
"""
_FOLDED_WORDS = frozenset(folded(_WORDS).split())
_MOST_LETTERS = 8


def plausibility(said: str) -> float:
    """1 for letters and digits together, less for forms that other lettering shares, or 0."""
    text = plate_characters(said)
    # The speller gives these in either case, since both look the same.
    small = sum(each.islower() and each not in "cijklopsuvwxyz" for each in said)
    if _NOT_A_PLATE.search(said) or small > 1 or folded(text) in _FOLDED_WORDS:
        return 0.0
    if not LEAST_CHARACTERS <= len(text) <= _MOST_CHARACTERS:
        return 0.0
    if folded(text).isdigit():
        return 0.75 if len(text) <= _MOST_DIGITS else 0.0
    if text.isalpha():
        return 0.6 if len(text) <= _MOST_LETTERS else 0.0
    return 1.0 if len(text) > LEAST_CHARACTERS else 0.75
