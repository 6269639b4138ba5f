"""Take the README's screenshot from the built-in sample."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFont

from app.live.session import Session
from app.window import application, theme
from app.window.main_window import MainWindow
from resources import SAMPLE

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("target", nargs="?", default=Path(__file__).parent.parent / "docs" / "screenshot.png")
target = parser.parse_args().target

with TemporaryDirectory() as folder:
    os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
    qt = application.create()
    qt.setFont(QFont(["Inter", qt.font().family()], 10))
    theme.apply(qt, theme.DARK)
    session = Session()
    session.use_file(SAMPLE)
    window = MainWindow(session)
    window.resize(window.size_around_preview())  # the offscreen platform's screen is too small for it
    window.show()
    session.start(window.preview.offer)
    session.store.wait_for(lambda state: state.prepared == 1)
    QTimer.singleShot(3000, qt.exit)
    qt.exec()
    window.grab().save(str(target))
    session.close()
