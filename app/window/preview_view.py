"""The live picture, and the brush strokes that are drawn on it."""

from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.live.session import Session
from app.live.state import State, Tool
from app.window import theme

if TYPE_CHECKING:
    import numpy as np

    from app.live.preview import Preview

CORNER = 12
BARS = QColor("#0b0d0d")
BRUSH_RADIUS = 0.02  # of the picture's height
INKS = {Tool.KEEP: QColor(67, 207, 136, 170), Tool.HIDE: QColor(240, 80, 70, 170)}


class _Layout(NamedTuple):
    """What painting needs from Qt, whose calls are slow enough to be worth sparing in each frame."""

    pixels: np.ndarray
    image: QImage  # of those pixels, not of a copy
    where: QRectF
    corner: tuple[int, int]  # of `where`, in device pixels
    ratio: float  # device pixels to one of the widget's
    fills: bool  # the whole widget
    middle: QRect  # of the widget, between its round corners


class PreviewView(QWidget):
    resized = Signal()
    _arrived = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.preview: Preview | None = None
        self._session = session
        self._layout: _Layout | None = None
        self._alarm = False
        self._ink: QColor | None = None
        self._trail: list[QPointF] = []
        self._points: list[tuple[float, float]] = []
        self._arrived.connect(self._refresh)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Mirrored preview")

    def offer(self, preview: Preview) -> None:
        """From any thread. Only the newest is ever painted."""
        if preview is not self.preview:
            before, self.preview = self.preview, preview
            self._arrived.emit(preview.changed if before and before.pixels is preview.pixels else None)

    def show_state(self, state: State) -> None:
        if (state.room_visible, INKS.get(state.tool)) != (self._alarm, self._ink):
            self._alarm, self._ink = state.room_visible, INKS.get(state.tool)
            self._trail, self._points = [], []
            self.setCursor(Qt.CursorShape.CrossCursor if self._ink else Qt.CursorShape.ArrowCursor)
            self.update()
        if state.preview_size is None:
            self.preview = None  # or the window would come back with an old picture

    def device_size(self) -> tuple[int, int]:
        return round(self.width() * self.devicePixelRatio()), round(self.height() * self.devicePixelRatio())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._layout = None
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self._laid_out(preview) if (preview := self.preview) else None
        with QPainter(self) as painter:
            if not (layout and layout.fills):
                painter.fillRect(event.rect(), BARS)
            if layout:
                painter.drawImage(layout.where, layout.image)
            if layout and self._trail and self._ink:
                self._paint_trail(painter, QPen(self._ink, 2 * BRUSH_RADIUS * layout.where.height()))
            if self._alarm or not (layout and layout.middle.contains(event.rect())):
                self._paint_edge(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        preview, at = self.preview, event.position()
        if (
            self._ink
            and preview
            and event.buttons() & Qt.MouseButton.LeftButton
            and self._laid_out(preview).where.contains(at)
        ):
            where = self._laid_out(preview).where
            self._trail.append(at)
            self._points.append(
                preview.to_frame((at.x() - where.x()) / where.width(), (at.y() - where.y()) / where.height())
            )
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        points, self._trail, self._points = self._points, [], []
        if points and self.preview:
            self._session.paint(points, BRUSH_RADIUS * self.preview.view.height)

    def _refresh(self, changed: tuple[int, int, int, int] | None) -> None:
        if changed and (preview := self.preview):
            layout, (left, top, right, bottom) = self._laid_out(preview), changed
            (x, y), ratio = layout.corner, layout.ratio
            left, top = int((x + left) / ratio), int((y + top) / ratio)
            self.update(left, top, ceil((x + right) / ratio) - left, ceil((y + bottom) / ratio) - top)
        else:
            self.update()

    def _laid_out(self, preview: Preview) -> _Layout:
        """Centred on whole device pixels, so that Qt copies the picture without scaling it."""
        pixels = preview.pixels
        if self._layout is None or self._layout.pixels is not pixels:
            (height, width), ratio, room = pixels.shape[:2], self.devicePixelRatio(), self.device_size()
            left, top = (room[0] - width) // 2, (room[1] - height) // 2
            where, whole = QRectF(left / ratio, top / ratio, width / ratio, height / ratio), self.rect()
            image = QImage(pixels.data, width, height, QImage.Format.Format_RGB32)
            middle = whole.adjusted(CORNER, 0, -CORNER, 0)
            self._layout = _Layout(pixels, image, where, (left, top), ratio, where == QRectF(whole), middle)
        return self._layout

    def _paint_trail(self, painter: QPainter, pen: QPen) -> None:
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        painter.drawPolyline([*self._trail, self._trail[-1] + QPointF(0.1, 0)])

    def _paint_edge(self, painter: QPainter) -> None:
        # Covering the corners costs far less than clipping the picture to them.
        whole, corners = QRectF(self.rect()), QPainterPath()
        corners.addRect(whole.adjusted(-1, -1, 1, 1))  # at a fractional scale, the edge runs through a pixel
        corners.addRoundedRect(whole, CORNER, CORNER)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(corners, self.palette().window())
        if self._alarm:
            painter.setPen(QPen(QColor(theme.current().danger), 4))
            painter.drawRoundedRect(whole.adjusted(2, 2, -2, -2), CORNER - 2, CORNER - 2)
