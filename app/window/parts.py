"""Labels, buttons and layouts, in the window's style."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLayout, QPushButton, QScrollArea, QWidget

STRETCH = None
Part = QWidget | QLayout | int | None  # an int is a gap


def row(*parts: Part, gap: int = 8, margins: Sequence[int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, margins)


def column(*parts: Part, gap: int = 8, margins: Sequence[int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, margins)


def _box(direction: QBoxLayout.Direction, parts: Sequence[Part], gap: int, margins: Sequence[int]) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        elif isinstance(part, int):
            layout.addSpacing(part)
        else:
            layout.addStretch(1)
    return layout


def frame(layout: QLayout, name: str = "page") -> QFrame:
    widget = QFrame()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame(layout))
    area.viewport().setObjectName("page")
    return area


def named[AnyWidget: QWidget](name: str, widget: AnyWidget) -> AnyWidget:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def rule() -> QFrame:
    line = frame(row(), "rule")
    line.setFixedHeight(1)
    return line


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Its text is never taken for markup."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        widget.setMinimumWidth(1)  # a long file name must not widen the window
    return widget


def button(text: str, command: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setProperty("role", role)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.clicked.connect(lambda: command())
    return widget


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.setStyleSheet("/**/")  # has Qt apply the style sheet again, to the children too


class Banner(QFrame):
    """A message with one action. It is hidden while it has no text."""

    def __init__(self, name: str, action: str, command: Callable[[], object], padding: int) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self.button = button(action, command, "link")
        self.setObjectName("banner")
        self.setAccessibleName(name)
        layout = row(self.text, self.button, margins=(14, padding, 8, padding))
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_text(self, text: str) -> None:
        self.text.setText(text)
        self.setVisible(bool(text))
