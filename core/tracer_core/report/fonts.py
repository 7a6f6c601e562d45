"""A font for every character: Noto from Tracer's own packages, then those of the computer."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path

import uharfbuzz as hb

from tracer_core.report.shapes import MM_PER_PT

_REGULAR, _BOLD = 400, 700
_MAIN_FILE, _CJK_FILE = "NotoSans[wght].ttf", "NotoSansCJK-VF.otf.ttc"
# The five faces of Noto Sans CJK differ in the regional forms of the characters that they share.
_JAPAN, _KOREA, _CHINA, _TAIWAN, _HONG_KONG = range(5)
_HAN_FORMS = {
    "Asia/Tokyo": _JAPAN,
    "Asia/Seoul": _KOREA,
    "Asia/Taipei": _TAIWAN,
    "Asia/Hong_Kong": _HONG_KONG,
    "Asia/Macau": _HONG_KONG,
}
# Joiners, direction marks and variation selectors steer shaping, and have no picture.
_UNSEEN = re.compile("[\u200b-\u200f\u2068\u2069\ufe00-\ufe0f]")
_OVERRIDES = re.compile("[\u202a-\u202e\u2066\u2067]")  # they would make a name read as another


@dataclass(frozen=True)
class Typeface:
    path: Path
    index: int = 0

    @cached_property
    def face(self) -> hb.Face:
        return hb.Face(hb.Blob.from_file_path(str(self.path)), self.index)

    @cached_property
    def characters(self) -> hb.Set:
        """None at all for a font of bitmaps, which cannot be embedded."""
        has_outlines = {"glyf", "CFF ", "CFF2"} & set(self.face.table_tags)
        return self.face.unicodes if has_outlines else hb.Set()

    def subset(self, characters: Iterable[str], bold: bool) -> bytes:
        """A font file of one weight and few glyphs, which is quick to load and small to embed."""
        wanted = hb.SubsetInput()
        wanted.unicode_set.update({ord(character) for character in characters})
        wanted.flags |= hb.SubsetFlags.DOWNGRADE_CFF2 | hb.SubsetFlags.NO_HINTING
        wanted.pin_all_axes_to_default(self.face)
        wanted.pin_axis_location(self.face, "wght", _BOLD if bold else _REGULAR)
        return bytes(hb.subset(self.face, wanted).blob.data)


class Fonts:
    """The site's time zone decides which region's forms Chinese characters take."""

    def __init__(self, timezone: str) -> None:
        self._typefaces = _packaged(_HAN_FORMS.get(timezone, _CHINA))
        self.main = self._typefaces[0]
        self.typeface_of = cache(self._typeface_of)
        self.needs_shaping = cache(self._needs_shaping)
        self._width_em = cache(self._measure)

    def printable(self, text: str) -> str:
        """A character that no font has, or that would mislead, is spelt out as [U+1F9FF]."""
        if text.isascii() and text.isprintable():
            return text
        return "".join(map(self._spelt, unicodedata.normalize("NFC", text)))

    def width_mm(self, text: str, size_pt: float, bold: bool = False) -> float:
        """Of printable text."""
        return self._width_em(text, bold) * size_pt * MM_PER_PT

    def by_typeface(self, characters: Iterable[str]) -> dict[Typeface, set[str]]:
        """The main typeface comes first. Each gets what shaping needs besides letters."""
        used: defaultdict[Typeface, set[str]] = defaultdict(set, {self.main: set()})
        shared = {" "}
        for character in sorted(set(characters)):
            if _UNSEEN.match(character):
                shared.add(character)
            elif typeface := self.typeface_of(character):
                used[typeface].add(character)
        return {typeface: own | shared for typeface, own in used.items()}

    def _spelt(self, character: str) -> str:
        if character.isspace() and not self.typeface_of(character):
            return "\n" if character == "\n" else " "
        if _UNSEEN.match(character) or (
            self.typeface_of(character) and not _OVERRIDES.match(character)
        ):
            return character
        return f"[U+{ord(character):04X}]"

    def _typeface_of(self, character: str) -> Typeface | None:
        # Control, private-use and unassigned codes mean nothing, whatever a font draws for them.
        if unicodedata.category(character) in ("Cc", "Co", "Cs", "Cn"):
            return None
        return next((each for each in self._in_turn() if ord(character) in each.characters), None)

    def _needs_shaping(self, character: str) -> bool:
        """Latin, Greek, Cyrillic and CJK letters simply follow one another."""
        typeface = self.typeface_of(character)
        is_simple = typeface is not None and typeface.path.name in (_MAIN_FILE, _CJK_FILE)
        return not is_simple or unicodedata.category(character)[0] in "MC"

    def _in_turn(self) -> Iterator[Typeface]:
        yield from self._typefaces
        yield from _installed()

    def _measure(self, text: str, bold: bool) -> float:
        width_em = 0.0
        for typeface, run in groupby(_UNSEEN.sub("", text), self.typeface_of):
            font, buffer = _font(typeface or self.main, bold), hb.Buffer()
            buffer.add_str("".join(run))
            buffer.guess_segment_properties()
            hb.shape(font, buffer, {"kern": False, "liga": False})
            width_em += sum(each.x_advance for each in buffer.glyph_positions) / font.face.upem
        return width_em


@lru_cache(maxsize=64)
def _font(typeface: Typeface, bold: bool) -> hb.Font:
    font = hb.Font(typeface.face)
    font.set_variations({"wght": _BOLD if bold else _REGULAR})
    return font


@cache
def _packaged(han_forms: int) -> list[Typeface]:
    noto, cjk = (Path(str(files(name))) for name in ("manimgx_fonts", "manimgx_fonts_cjk"))
    scripts = sorted(noto.glob("NotoSans[A-Z]*.ttf"))
    return [
        Typeface(noto / _MAIN_FILE),
        *map(Typeface, scripts),
        Typeface(cjk / _CJK_FILE, han_forms),
        Typeface(noto / "NotoEmoji[wght].ttf"),
    ]


@cache
def _installed() -> list[Typeface]:
    from matplotlib.font_manager import findSystemFonts  # slow to load, and seldom needed

    paths = sorted(
        map(Path, findSystemFonts()), key=lambda path: ("Regular" not in path.name, path)
    )
    return [Typeface(path) for path in paths]
