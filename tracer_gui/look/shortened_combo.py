"""A drop-down for entries of any length, such as names that the analyst typed."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent, QPaintEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QStylePainter, QToolTip

from tracer_gui.look.plain_text import tooltip

_MARGIN_PX = 4  # what Qt leaves after an icon, and around the text


class ShortenedCombo(QComboBox):
    """An entry that does not fit ends in an ellipsis. The list and the tooltip have it whole."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)

    @property
    def shown_text(self) -> str:
        option = self._option()
        field = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        has_icon = not self.itemIcon(self.currentIndex()).isNull()
        icon_px = self.iconSize().width() + _MARGIN_PX if has_icon else 0
        room_px = field.width() - icon_px - _MARGIN_PX
        return self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room_px
        )

    def event(self, event: QEvent) -> bool:
        is_tip = event.type() == QEvent.Type.ToolTip
        if is_tip and isinstance(event, QHelpEvent) and self.shown_text != self.currentText():
            text = f"{self.currentText()}\n{self.toolTip()}".strip()
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = self._option()
        option.currentText = self.shown_text
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def _option(self) -> QStyleOptionComboBox:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        return option
