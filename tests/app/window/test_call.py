"""A first run and a call, as the window shows them."""

import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QScrollBar,
    QSystemTrayIcon,
    QToolButton,
    QWidget,
)

import core
from app import autostart
from app.devices import setup
from app.errors import UserError
from app.live import loop
from app.live.state import Phase
from app.settings import SettingsFile
from app.window import theme
from tests.app.window.looking import click, on_screen, pick, pixels_of, press
from tests.rig import shows_mark, sides
from tests.scenes import room, scene


def test_without_a_camera_the_window_says_so_and_the_sample_runs_through_the_engine(rig, launch, wait):
    rig.plugged = []
    window = launch()
    placard = window.overlays.placard
    wait(lambda: placard.title.text() == "No camera was found")
    click(window.panel.gallery.colour)
    click(placard.sample)
    wait(lambda: not placard.isVisible() and "sample" in window.bar.status.text())
    wait(lambda: 0.2 < (np.abs(on_screen(window.preview) - np.array((0x50, 0x5D, 0x2F))) < 3).all(axis=2).mean() < 0.95)


def test_the_first_launch_shows_its_progress_and_takes_commands_meanwhile(launch, wait, monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(core, "warm_up", lambda progress: (progress(0.4), compiled.wait()))
    window = launch()
    progress = window.overlays.placard.progress
    wait(lambda: progress.isVisible() and progress.value() == 40)
    click(window.panel.gallery.blur)
    wait(window.panel.gallery.blur.isChecked)
    compiled.set()
    wait(lambda: not progress.isVisible())


@pytest.mark.parametrize("by", ["mouse", "keyboard", "tray"])
def test_effect_and_away_switch_while_frames_flow_and_it_shows_what_others_see(rig, window, wait, by):
    effect, away = {
        "mouse": (lambda: click(window.bar.effect), lambda: click(window.bar.away)),
        "keyboard": (lambda: press(window, Qt.Key.Key_E), lambda: press(window, Qt.Key.Key_A)),
        "tray": (window.tray.effect.trigger, window.tray.away.trigger),
    }[by]
    for switch, words, visible in (
        (effect, "real room is visible", True),
        (away, "Away", False),
        (away, "visible", True),
        (effect, "room is hidden", False),
    ):
        switch()
        wait(lambda words=words: words in window.header.exposure.text() and words in window.tray.toolTip())
        assert shows_mark(sides(rig.next_sent())) is visible
        wait(lambda visible=visible: shows_mark(sides(on_screen(window.preview))) is visible)


def test_the_background_alone_is_previewed_once_for_each_size_of_the_window(rig, window, wait):
    click(window.bar.away)
    wait(lambda: window.session.state.scenery)
    rig.next_sent()
    rig.next_sent()  # a frame is previewed after it is sent
    first = window.preview.preview
    rig.next_sent()
    assert window.preview.preview is first
    window.resize(window.size() * 0.9)
    wait(lambda: window.preview.preview.pixels.size < first.pixels.size)


def test_a_person_who_moves_leaves_nothing_behind_in_the_window(rig, window, wait):
    def stale_pixels():
        """The screen holds what was repainted piece by piece, whereas `grab` paints all anew."""
        corner, size = window.preview.mapTo(window, QPoint()), window.preview.size()
        held = window.screen().grabWindow(window.winId(), corner.x(), corner.y(), size.width(), size.height())
        return (pixels_of(held) != on_screen(window.preview)).any(axis=2).sum()

    for x in (0.3, 0.35, 0.7, None):
        rig.frame = scene(x)[0] if x else room()
        sent = rig.count
        wait(lambda sent=sent: rig.count > sent + 12 and window.preview.preview.changed)
        wait(lambda: stale_pixels() == 0)


def test_only_the_preview_is_mirrored_and_the_window_says_so(rig, window, wait):
    rig.frame = np.zeros((360, 640, 3), np.uint8)
    rig.frame[:, :320] = 255
    click(window.bar.effect)
    wait(lambda: on_screen(window.preview)[200, [50, -50], 0].tolist() == [0, 255])
    assert rig.next_sent()[200, [50, -50], 0].tolist() == [255, 0]
    assert any("mirrored" in label.text() and label.isVisible() for label in window.header.findChildren(QLabel))


def test_cameras_follow_plugging_and_are_remembered_by_name(rig, window, launch, wait):
    name = "<b>A&B</b> camera"
    rig.plugged = ["Desk camera", name]
    wait(lambda: window.panel.camera.findText(name) >= 0)
    pick(window.panel.camera, name)
    pick(window.panel.resolution, "1080p")
    wait(lambda: [(camera.name, camera.size) for camera in rig.open_cameras] == [(name, (1920, 1080))])

    rig.plugged = ["Other & better"]
    window = launch()
    wait(
        lambda: (
            window.panel.camera.currentText() == f"{name} (not connected)" and window.overlays.placard.other.isVisible()
        )
    )
    assert window.overlays.placard.other.text() == "Use Other && better"
    rig.plugged = ["Other & better", name]
    wait(lambda: name in window.bar.status.text())
    assert window.bar.status.textFormat() == Qt.TextFormat.PlainText


def test_a_broken_installation_is_reported_and_not_waited_for(launch, wait, monkeypatch):
    monkeypatch.setitem(sys.modules, "app.live.loop", None)
    placard = launch().overlays.placard
    wait(lambda: "greenroom doctor" in placard.detail.text() and not placard.progress.isVisible())


def test_a_busy_camera_is_explained_with_its_remedy(rig, launch, wait):
    rig.busy = True
    placard = launch().overlays.placard
    wait(lambda: (placard.title.text(), placard.detail.text()) == ("The camera is busy", "Close the other program."))
    rig.busy = False
    wait(lambda: not placard.isVisible())


@pytest.mark.parametrize("hide", [QWidget.hide, QWidget.showMinimized])
def test_a_hidden_window_costs_no_preview_and_releases_an_unwatched_camera(rig, window, wait, monkeypatch, hide):
    hide(window)
    wait(lambda: window.session.state.preview_size is None)
    rig.next_sent()
    made = []
    with monkeypatch.context() as patch:
        patch.setattr(loop.Previewer, "make", lambda *arguments: made.append(arguments))
        rig.next_sent()
    assert rig.open_cameras
    assert not made
    rig.watching = False
    wait(lambda: not rig.open_cameras)
    window.session.store.update(summons=1)
    wait(lambda: rig.open_cameras and window.isVisible() and not window.isMinimized())


@pytest.mark.parametrize("tray", [True, False])
def test_closing_during_a_call_quits_only_where_there_is_no_tray(window, monkeypatch, tray):
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda: tray)
    window.close()
    assert window.session.state.quitting is not tray


def test_the_guide_opens_when_needed_and_runs_its_commands_only_when_asked(rig, launch, wait, monkeypatch):
    needed = setup.Guide(False, "The module is missing.", ("Run these.",), "sudo modprobe v4l2loopback", can_run=True)
    asked = []

    def run(guide):
        asked.append(guide)
        if len(asked) == 1:
            raise UserError("The password prompt was closed.")
        rig.installed = True
        return setup.Guide(True, "Greenroom is ready.")

    monkeypatch.setattr(setup, "check", lambda: needed)
    monkeypatch.setattr(setup, "run", run)
    rig.installed = False
    window = launch()
    guide = window.guide
    click(window.bar.output)
    wait(guide.run.isVisible)
    click(guide.copy)
    assert QGuiApplication.clipboard().text() == guide.commands.toPlainText() == needed.commands
    assert not asked
    click(guide.run)
    wait(lambda: "prompt was closed" in guide.problem.text())
    click(guide.run)
    wait(lambda: guide.summary.text() == "Greenroom is ready." and "Choose “Greenroom”" in window.bar.status.text())
    assert asked == [needed, needed]
    assert not guide.commands.isVisible()


def test_our_output_lets_go_of_the_driver_while_the_set_up_runs(rig, window, wait, monkeypatch):
    monkeypatch.setattr(
        setup, "check", lambda: setup.Guide(False, "Chrome will not list it.", commands="x", can_run=True)
    )
    monkeypatch.setattr(setup, "run", lambda guide: setup.Guide(True, f"{len(rig.open_outputs)} open"))
    click(window.bar.guide)
    wait(window.guide.run.isVisible)
    click(window.guide.run)
    wait(lambda: window.guide.summary.text() == "0 open" and window.session.state.output.phase is Phase.LIVE)


def test_damaged_settings_are_reported_until_dismissed(launch, wait):
    path = SettingsFile().path
    path.parent.mkdir(parents=True)
    path.write_text("{")
    notice = launch().overlays.notice
    assert "damaged" in notice.text.text()
    click(notice.button)
    wait(lambda: not notice.isVisible())


def test_starting_at_login_is_a_switch(window, wait, monkeypatch):
    monkeypatch.setattr(autostart, "enable", (asked := []).append)
    window.panel.tabs.setCurrentWidget(window.panel.advanced)
    click(window.panel.advanced.at_login)
    wait(window.panel.advanced.at_login.isChecked)
    assert asked == [True]


def test_every_control_has_a_name_and_is_reached_by_tab(window, wait):
    click(window.panel.gallery.colour)
    wait(window.panel.gallery.colour.isChecked)
    for page in (window.panel.gallery, window.panel.advanced):
        window.panel.tabs.setCurrentWidget(page)
        controls = {
            widget
            for widget in window.findChildren(QWidget)
            if isinstance(widget, QAbstractButton | QAbstractSlider | QComboBox)
            and not isinstance(widget, QScrollBar | QToolButton)
            and widget.isVisible()
            and widget.isEnabled()
        }
        reached = set()
        for _ in range(60):
            press(window, Qt.Key.Key_Tab, control=False)
            reached.add(window.focusWidget())
        assert len(controls) > 10
        assert controls <= reached
        assert all(QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name) for each in controls)


def test_it_follows_the_system_s_theme_and_fits_a_small_screen(window, qapp):
    for scheme, colours in ((Qt.ColorScheme.Dark, theme.DARK), (Qt.ColorScheme.Light, theme.LIGHT)):
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        qapp.processEvents()
        assert window.grab().toImage().pixelColor(2, 2).name() == colours.window
    window.session.notify("W" * 400)
    qapp.processEvents()
    assert window.width() <= 1366
    assert window.height() <= 768 - 80  # a title bar and a panel
