"""The characters of number plates: which look alike, and how far apart two readings are."""

import unicodedata
from functools import lru_cache

ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
MOST_CHARACTERS = 12
LEAST_PART = 4  # characters of a half-hidden plate that are worth comparing
CONFUSED_COST, DROPPED_COST, CHANGED_COST = 0.35, 0.7, 1.0

# Many plate typefaces draw each pair alike, so a picture cannot tell them apart.
_TWINS = str.maketrans("OI", "01")
_CONFUSABLE = (
    *("0D", "0Q", "0C", "0U", "08", "DQ", "1L", "1T", "17", "1J", "2Z", "7Z", "38", "4A"),
    *("5S", "56", "6G", "68", "8B", "8S", "CG", "EF", "HM", "HN", "MN", "MW", "KX", "PR", "UV"),
    "VY",
)
_PAIRS = frozenset(pair[::way] for pair in _CONFUSABLE for way in (1, -1))
# Greek and Cyrillic plates use only the letters that look Latin.
_AS_LATIN = str.maketrans(
    "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧАВЕІКМНОРСТУХ",  # noqa: RUF001
    "ABEZHIKMNOPTYXABEIKMHOPCTYX",
)


def latin_capitals(text: str) -> str:
    """Without accents. Characters that have no Latin likeness stay."""
    parts = unicodedata.normalize("NFKD", text).upper().translate(_AS_LATIN)
    return "".join(part for part in parts if not unicodedata.combining(part))


def plate_characters(text: str) -> str:
    """Capitals and digits only, which is how Tracer writes a plate."""
    return "".join(character for character in latin_capitals(text) if character in ALPHABET)


def folded(text: str) -> str:
    """O as 0 and I as 1. Readings that fold alike are the same plate."""
    return text.translate(_TWINS)


def swap_cost(first: str, second: str) -> float:
    """Of reading one folded character as the other."""
    if first == second:
        return 0.0
    return CONFUSED_COST if first + second in _PAIRS else CHANGED_COST


def look_alikes(character: str) -> str:
    """The folded characters that a folded one may be read as, itself included."""
    return character + "".join(sorted(pair[1] for pair in _PAIRS if pair[0] == character))


def differ_once_at_most(first: str, second: str) -> bool:
    """Confusable characters and missing ends apart. Far quicker than `misreading_cost`."""
    short, long = sorted((folded(first), folded(second)), key=len)
    alike = _alike_start(short, long) + _alike_start(short[::-1], long[::-1])
    return alike >= len(long) - 1 or short in long


def _alike_start(short: str, long: str) -> int:
    unlike = (at for at, one in enumerate(short) if swap_cost(one, long[at]) == CHANGED_COST)
    return next(unlike, len(short))


@lru_cache(maxsize=4096)
def misreading_cost(first: str, second: str) -> float:
    """Edit distance, in which confusing or dropping a character costs less than changing it."""
    first, second = folded(first), folded(second)
    costs = [DROPPED_COST * count for count in range(len(second) + 1)]
    for one in first:
        above, costs = costs, [costs[0] + DROPPED_COST]
        for at, other in enumerate(second):
            dropped = min(above[at + 1], costs[at]) + DROPPED_COST
            costs.append(min(above[at] + swap_cost(one, other), dropped))
    return costs[-1]
