import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QGuiApplication, QImage, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QColorDialog, QFileDialog, QMessageBox, QPushButton

import core
from app.media.pictures import read_picture
from resources import BACKGROUNDS
from tests.app.window.looking import click, on_screen, press
from tests.rig import received_colour, sides

TEAL = (160, 140, 10)  # BGR


@pytest.fixture
def picture(tmp_path):
    Image.new("RGB", (300, 200), TEAL[::-1]).save(path := tmp_path / "my &lt; room.png")
    return path


def behind_is(rig, colour):
    return (sides(rig.next_sent()) == received_colour(colour)).all()


def drop(window, url):
    data = QMimeData()
    data.setUrls([url])
    details = (
        Qt.DropAction.MoveAction | Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.ShiftModifier,
    )
    for event in (QDragEnterEvent(QPointF(99, 99), *details), QDropEvent(QPointF(99, 99), *details)):
        QApplication.sendEvent(window, event)
        assert event.dropAction() == Qt.DropAction.CopyAction


def test_a_built_in_picture_is_one_click_and_turns_the_effect_on(rig, window, wait):
    window.session.set_effect(False)
    tile = window.panel.gallery.tiles[BACKGROUNDS["dunes"]]
    click(tile)
    wait(tile.isChecked)
    expected = sides(core.cover(read_picture(BACKGROUNDS["dunes"]), (640, 360))).astype(int)
    assert np.abs(sides(rig.next_sent()) - expected).mean() < 2
    assert not window.panel.gallery.tiles[BACKGROUNDS["lounge"]].isChecked()


def test_the_slider_sets_the_blur_s_strength(rig, window, wait, monkeypatch):
    given, set_background = [], core.Engine.set_background
    monkeypatch.setattr(core.Engine, "set_background", lambda *call: (given.append(call[1]), set_background(*call)))
    click(window.panel.gallery.blur)
    wait(window.panel.gallery.strength.isVisible)
    window.panel.gallery.strength.setFocus()
    press(window, Qt.Key.Key_End, control=False)
    rig.next_sent()
    assert given[-1] == core.Blur(1.0)


def test_a_colour_comes_from_a_swatch_or_the_dialog(rig, window, wait):
    gallery = window.panel.gallery
    buttons = {each.accessibleName() or each.text(): each for each in gallery.findChildren(QPushButton)}
    click(gallery.colour)
    wait(buttons["Green screen"].isVisible)
    click(buttons["Green screen"])
    wait(lambda: behind_is(rig, (0x40, 0xB1, 0)))
    click(buttons["Other…"])
    dialog = gallery.findChild(QColorDialog)
    dialog.setCurrentColor(QColor(*TEAL[::-1]))
    dialog.accept()
    wait(lambda: behind_is(rig, TEAL))


@pytest.mark.parametrize("by", ["dialog", "drop", "paste"])
def test_an_added_picture_outlives_its_original_and_a_restart(rig, window, launch, wait, picture, by):
    if by == "dialog":
        click(window.panel.gallery.add)
        dialog = window.findChild(QFileDialog)
        dialog.filesSelected.emit([str(picture)])
        dialog.close()
    elif by == "drop":
        drop(window, QUrl.fromLocalFile(picture))
    else:
        QGuiApplication.clipboard().setImage(QImage(picture))
        press(window, Qt.Key.Key_V)
    wait(lambda: behind_is(rig, TEAL))
    picture.unlink()

    window = launch()
    (copy,) = window.session.state.gallery
    tile = window.panel.gallery.tiles[copy]
    wait(lambda: tile.isChecked() and tuple(on_screen(tile)[20, 20]) == TEAL and behind_is(rig, TEAL))
    assert QTextDocumentFragment.fromHtml(tile.toolTip()).toPlainText() == copy.name


def test_an_animation_plays(rig, window, wait, tmp_path):
    red, green = (Image.new("RGB", (64, 36), colour) for colour in ((200, 0, 0), (0, 200, 0)))
    red.save(tmp_path / "lights.gif", save_all=True, append_images=[green], duration=200, loop=0)
    drop(window, QUrl.fromLocalFile(tmp_path / "lights.gif"))
    for colour in ((0, 0, 200), (0, 200, 0), (0, 0, 200)):
        wait(lambda colour=colour: behind_is(rig, colour))


@pytest.mark.parametrize("answer", ["Remove", "Cancel"])
def test_removing_asks_first_and_never_touches_the_original(rig, window, wait, picture, answer):
    window.session.choose_background(str(picture)).result()
    (copy,) = window.session.state.gallery
    wait(lambda: copy in window.panel.gallery.tiles and window.panel.gallery.tiles[copy].isVisible())
    window.panel.gallery.tiles[copy].setFocus()
    press(window, Qt.Key.Key_Delete, control=False)
    click(next(each for each in window.findChild(QMessageBox).buttons() if each.text() == answer))
    if answer == "Remove":
        wait(lambda: copy not in window.panel.gallery.tiles)
    assert copy.exists() == behind_is(rig, TEAL) == (answer == "Cancel")
    assert picture.exists()


def test_a_bad_file_or_a_web_address_gets_a_notice_and_changes_nothing(rig, window, wait, picture):
    window.session.choose_background("#0a8ca0").result()
    picture.write_bytes(picture.read_bytes()[:200])
    for url, words in ((QUrl.fromLocalFile(picture), picture.name), (QUrl("https://example.invalid/a.png"), "web")):
        drop(window, url)
        wait(lambda words=words: words in window.overlays.notice.text.text())
        assert behind_is(rig, TEAL)
    assert not window.session.state.gallery
