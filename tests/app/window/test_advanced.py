from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import core
from app.live.state import Tool
from tests.app.window.looking import click, on_screen, pick, press
from tests.rig import received_colour, shows_mark, sides


@pytest.fixture
def advanced(window):
    window.panel.tabs.setCurrentWidget(window.panel.advanced)
    return window.panel.advanced


@pytest.fixture
def engines(monkeypatch):
    """The engine that took each frame."""
    used, process = [], core.Engine.process
    monkeypatch.setattr(core.Engine, "process", lambda *call: (used.append(call[0]), process(*call))[1])
    return used


def paint(window, *points):
    QTest.mousePress(window.preview, Qt.MouseButton.LeftButton, pos=points[0])
    for point in points[1:]:
        QTest.mouseMove(window.preview, point)
    QTest.mouseRelease(window.preview, Qt.MouseButton.LeftButton, pos=points[-1])


def test_the_switches_and_the_mode_reach_the_engine(rig, advanced, engines):
    click(advanced.switches["only_me"])
    click(advanced.switches["light_wrap"])
    pick(advanced.mode, "Classic")
    rig.next_sent()
    assert (engines[-1].only_me, engines[-1].light_wrap, engines[-1].mode) == (False, False, "classic")


@pytest.mark.parametrize("tool", [Tool.KEEP, Tool.INSPECT])
def test_a_tool_changes_the_preview_under_a_label_and_never_the_output(rig, window, advanced, wait, tool):
    window.session.choose_background("#0000c8").result()

    def preview_is_blue():
        return (sides(on_screen(window.preview)) == received_colour((200, 0, 0))).all(axis=2).mean() > 0.5

    wait(preview_is_blue)
    click(advanced.inspect if tool is Tool.INSPECT else advanced.brushes[tool])
    wait(lambda: not preview_is_blue() and window.header.hint.isVisible())
    assert "Preview only" in window.header.hint.text.text()
    assert (sides(rig.next_sent()) == received_colour((200, 0, 0))).all()
    if tool is Tool.KEEP:
        assert np.ptp(sides(on_screen(window.preview))[50, :, 1]) > 50  # the room's lines can be made out
    press(window, Qt.Key.Key_Escape, control=False)
    wait(preview_is_blue)
    assert not any(shows_mark(sides(picture)) for picture in rig.sent.copy())


def test_strokes_reach_the_engine_and_can_be_undone_and_cleared(rig, window, advanced, wait, engines):
    paint(window, QPoint(100, 100))
    assert not window.session.state.strokes
    for tool in (Tool.KEEP, Tool.HIDE, Tool.KEEP):
        click(advanced.brushes[tool])
        wait(lambda tool=tool: advanced.brushes[tool].isChecked() and window.header.hint.isVisible())
        paint(window, QPoint(100, 100), QPoint(120, 140))
    press(window, Qt.Key.Key_Z)
    rig.next_sent()
    assert [(stroke.keep, len(stroke.points)) for stroke in engines[-1].strokes] == [(True, 2), (False, 2)]
    wait(advanced.undo.isEnabled)
    click(advanced.undo)
    assert len(window.session.state.strokes) == 1
    click(advanced.clear)
    rig.next_sent()
    assert engines[-1].strokes == ()


def test_strokes_are_not_taught_again_to_a_new_engine(rig, window, advanced, engines):
    window.session.paint([(0.1, 0.1)], 0.02)
    pick(advanced.mode, "Classic")
    rig.next_sent()
    assert engines[-1].strokes == window.session.state.strokes == ()


@pytest.mark.parametrize("framed", [False, True])
def test_a_stroke_lands_on_what_was_under_the_brush(rig, window, advanced, wait, monkeypatch, framed):
    monkeypatch.setattr("core.framing.PATIENCE", 0)
    monkeypatch.setattr("core.framing.GLIDE", 0.01)
    monkeypatch.setattr(
        core.Engine, "process", lambda _, frame, seconds: SimpleNamespace(image=frame, box=(0.1, 0.4, 0.4, 1.0))
    )
    rig.frame = np.zeros((480, 640, 3), np.uint8)  # of another shape than the output
    rig.frame[284:292, 124:132] = 255
    window.session.change(auto_framing=framed)
    click(advanced.brushes[Tool.HIDE])
    wait(
        lambda: (
            window.header.hint.isVisible()
            and window.preview.preview.view.height == pytest.approx(0.6 if framed else 0.75)
        )
    )
    rows, columns = np.nonzero(on_screen(window.preview)[..., 0] > 127)
    paint(window, QPoint(round(columns.mean()) + 14, round(rows.mean()) + 14))
    ((point,),) = (stroke.points for stroke in window.session.state.strokes)
    assert point == pytest.approx((0.2, 0.6), abs=0.004)
    assert (rig.next_sent()[..., 0] > 127).sum() == pytest.approx(64 / 0.8**2 if framed else 64, rel=0.2)
