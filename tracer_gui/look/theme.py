"""Light and dark colours, and icons that change with them."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

_RESOURCES = files("tracer_resources")
_ICON_NAME = "icon_name"


@dataclass(frozen=True)
class Colours:
    """Belief is always `accent` and the followed vehicle always `route`.

    They are blue and orange, which stay apart under every common kind of colour blindness.
    `confirmed` does not, so it always comes with a tick, a word or a solid line.
    """

    window: str
    panel: str
    line: str
    hover: str
    selected: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    route: str
    on_route: str
    confirmed: str
    danger: str
    track: str


LIGHT = Colours(
    window="#eceff4",
    panel="#ffffff",
    line="#d5dae3",
    hover="#e3e8f0",
    selected="#e1ecff",
    text="#1a2130",
    muted="#586377",
    faint="#a7b0c0",
    accent="#1d63dc",
    on_accent="#ffffff",
    route="#c2560a",
    on_route="#ffffff",
    confirmed="#0b7a53",
    danger="#b42318",
    track="#e2e6ed",
)
DARK = Colours(
    window="#101319",
    panel="#1a1f28",
    line="#2f3745",
    hover="#272e3b",
    selected="#1e3150",
    text="#e6eaf2",
    muted="#9ba6b9",
    faint="#566175",
    accent="#5b9dff",
    on_accent="#0b1526",
    route="#ffb340",
    on_route="#231500",
    confirmed="#4fd6a0",
    danger="#ff8f85",
    track="#2c3441",
)


def colours() -> Colours:
    return DARK if QApplication.palette().window().color() == QColor(DARK.window) else LIGHT


def vehicle_ink(colour: str) -> QColor:
    """A vehicle's own colour, lifted where it would sink into the dark theme."""
    ink = QColor(colour)
    if colours() is DARK:
        ink.setHsl(ink.hslHue(), ink.hslSaturation(), max(ink.lightness(), 150))
    return ink


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def follow_system(app: QApplication) -> None:
    hints = app.styleHints()
    # Some Linux desktops name no scheme, and show it only in their palette.
    dark_palette = app.palette().window().color().lightness() < 128

    def restyle() -> None:
        scheme = hints.colorScheme()
        dark = dark_palette if scheme == Qt.ColorScheme.Unknown else scheme == Qt.ColorScheme.Dark
        apply(app, DARK if dark else LIGHT)

    app.setStyle("Fusion")
    hints.colorSchemeChanged.connect(restyle)
    restyle()


def apply(app: QApplication, scheme: Colours) -> None:
    app.setPalette(_palette(scheme))
    sheet = Template(_RESOURCES.joinpath("theme.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(scheme)))
    for window in app.topLevelWidgets():
        for action in window.findChildren(QAction):
            if name := action.property(_ICON_NAME):
                action.setIcon(icon(name))


def icon(name: str, colour: str | None = None) -> QIcon:
    """`name` is that of a Material Design icon."""
    scheme = colours()
    drawn: QIcon = qtawesome.icon(
        f"mdi6.{name}", color=colour or scheme.text, color_disabled=scheme.faint
    )
    return drawn


def set_icon(action: QAction, name: str) -> None:
    if action.property(_ICON_NAME) != name:
        action.setProperty(_ICON_NAME, name)
        action.setIcon(icon(name))


def app_icon() -> QIcon:
    pixmap = QPixmap()
    pixmap.loadFromData(_RESOURCES.joinpath("icon.svg").read_bytes())
    return QIcon(pixmap)


def _palette(scheme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(scheme.panel), QColor(scheme.window))
    for part, colour in (
        (role.Base, scheme.panel),
        (role.AlternateBase, scheme.window),
        (role.PlaceholderText, scheme.muted),
        (role.Highlight, scheme.accent),
        (role.Accent, scheme.accent),
        (role.HighlightedText, scheme.on_accent),
    ):
        palette.setColor(part, QColor(colour))
    for part in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(part, QColor(scheme.text))
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor(scheme.faint))
    return palette
