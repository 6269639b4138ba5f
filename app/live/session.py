"""The commands of the running app. Each returns at once; slow work goes to a thread. Light to import."""

import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from app import autostart, gallery
from app.devices import cameras, setup
from app.errors import UserError
from app.live.state import Device, Phase, State, Store, Tool
from app.media.choice import Choice, ColourChoice, FileChoice, Scenery, open_choice, parse_choice
from app.settings import Settings, SettingsFile
from resources import BACKGROUNDS

if TYPE_CHECKING:
    from app.live.preview import Preview

CAMERA_POLL = 1.5  # seconds
PATIENCE = 1.5  # seconds for which quitting waits for a device, and again for a file


class Session:
    def __init__(self) -> None:
        self._file = SettingsFile()
        self.store = Store(
            State(
                self._file.settings, notice=self._file.notice, gallery=gallery.entries(), at_login=autostart.enabled()
            )
        )
        self._chores = ThreadPoolExecutor(1, "chores")  # one thread, so that choices take effect in their order
        self._loop: threading.Thread | None = None

    @property
    def state(self) -> State:
        return self.store.state

    def start(self, show: Callable[[Preview], None] = lambda preview: None) -> Future[None]:
        """Call on the main thread. `show` gets each preview, on the loop's thread."""
        if not self.state.file:
            cameras.request_permission()
        return self._chore(self._boot, show)

    def quit(self) -> None:
        self.store.update(quitting=True)

    def close(self) -> None:
        """Stop everything, but never wait long."""
        self.quit()
        wait([self._chore(self._file.save), self._chore(self._put_up, None)], PATIENCE)
        if self._loop:
            self._loop.join(PATIENCE)

    # The call

    def set_effect(self, on: bool) -> None:
        self.store.update(effect=on)

    def set_away(self, away: bool) -> None:
        self.store.update(away=away)

    def change(self, remember: bool = True, **settings: Any) -> None:
        """Change fields of Settings. What is not remembered lasts for this run only."""
        with self.store.lock:
            self.store.update(settings=replace(self.state.settings, **settings))
            if remember:
                self._file.change(**settings)
                self._chore(self._file.save)

    def use_camera(self, name: str, remember: bool = True) -> None:
        self.change(remember, camera=name)
        self.store.update(file=None)

    def use_file(self, path: Path) -> None:
        self.store.update(file=path)

    # Backgrounds

    def choose_background(self, text: str, remember: bool = True) -> Future[None]:
        """A remembered file is copied into the gallery. On any error the current background stays."""
        return self._chore(lambda: self._choose(parse_choice(text), remember))

    def choose_pasted(self, save: Callable[[Path], object]) -> Future[None]:
        """Add a picture that is no file yet; `save` writes it as a PNG."""

        def choose() -> None:
            with TemporaryDirectory() as folder:
                save(path := Path(folder, "Pasted picture.png"))
                self._choose(FileChoice(path), remember=True)

        return self._chore(choose)

    def remove_background(self, copy: Path) -> Future[None]:
        def remove() -> None:
            if self.state.settings.background == str(copy):
                self._choose(parse_choice(Settings.background), remember=True)
            gallery.remove(copy)
            self.store.update(gallery=gallery.entries())

        return self._chore(remove)

    # The preview and its tools

    def set_preview_size(self, size: tuple[int, int] | None) -> None:
        self.store.update(preview_size=size)

    def set_tool(self, tool: Tool) -> None:
        self.store.update(tool=tool)

    def paint(self, points: Sequence[tuple[float, float]], radius: float) -> None:
        """Add a stroke of the current brush, in the coordinates of the camera's frame."""
        from core import Stroke

        stroke = Stroke(self.state.tool is Tool.KEEP, tuple(points), radius)
        self.store.update(strokes=(*self.state.strokes, stroke))

    def undo_stroke(self) -> None:
        self.store.update(strokes=self.state.strokes[:-1])

    def clear_strokes(self) -> None:
        self.store.update(strokes=())

    # The surroundings

    def notify(self, notice: str) -> None:
        self.store.update(notice=notice)

    def set_at_login(self, on: bool) -> Future[None]:
        def enable() -> None:
            autostart.enable(on)
            self.store.update(at_login=on)

        return self._chore(enable)

    def check_setup(self, run_commands: bool = False) -> None:
        """Find out how the virtual camera's set-up stands, if asked after running the commands last shown."""
        shown = self.state.guide
        self.store.update(guide=None, guide_problem="")

        def check() -> None:
            try:
                self.store.update(guide=self._run_setup(shown) if run_commands and shown else setup.check())
            except UserError as error:
                self.store.update(guide=setup.check(), guide_problem=str(error))

        _start("set-up", check)  # not a chore: a password prompt can stay open for minutes

    def _run_setup(self, guide: setup.Guide) -> setup.Guide:
        self.store.update(setting_up=True)  # the driver cannot be reloaded while our output holds it
        try:
            self.store.wait_for(lambda state: state.output.phase is not Phase.LIVE, PATIENCE)
            return setup.run(guide)
        finally:
            self.store.update(setting_up=False)

    def _boot(self, show: Callable[[Preview], None]) -> None:
        try:
            from app.live.compositor import prepare
            from app.live.loop import Loop

            self._loop = _start("loop", Loop(self.store, show).run)
        except Exception:  # a missing or broken library
            broken = Device(Phase.FAILED, cause="Greenroom cannot start.", remedy="Run greenroom doctor to see why.")
            self.store.update(source=broken)
            raise
        _start("warm-up", lambda: prepare(self.store))
        _start("cameras", self._follow_cameras)
        if self.state.scenery is None:
            self._choose(parse_choice(self.state.settings.background), remember=False)

    def _follow_cameras(self) -> None:
        while self.store.wait_for(lambda state: state.preview_size or state.quitting) and not self.state.quitting:
            self.store.update(cameras=tuple(camera.name for camera in cameras.list_cameras()))
            self.store.wait_for(lambda state: state.quitting, CAMERA_POLL)

    def _choose(self, choice: Choice, remember: bool) -> None:
        try:
            if isinstance(choice, FileChoice) and choice.path not in (*BACKGROUNDS.values(), *self.state.gallery):
                self.store.update(loading=choice.path.name)
                if remember:
                    choice = self._adopt(choice)
            scenery = open_choice(choice, live=True)
        finally:
            self.store.update(loading="")
        scenery.frame_at(
            0.0, self.state.source.size or self.state.settings.resolution
        )  # so that the loop need not scale
        self._put_up(scenery)
        colour = {"colour": str(choice)} if isinstance(choice, ColourChoice) else {}
        self.change(remember, background=str(choice), **colour)

    def _adopt(self, choice: FileChoice) -> FileChoice:
        open_choice(choice).close()  # refuses a bad file before it is copied
        copy = gallery.add(choice.path)
        self.store.update(gallery=gallery.entries())
        return FileChoice(copy)

    def _put_up(self, scenery: Scenery | None) -> None:
        old = self.state.scenery
        self.store.update(scenery=scenery)
        if old:
            old.close()

    def _chore(self, work: Callable[..., None], *arguments: Any) -> Future[None]:
        def run() -> None:
            try:
                work(*arguments)
            except Exception as error:
                if not isinstance(error, UserError):
                    logging.exception("A command failed")
                self.notify(str(error))
                raise

        return self._chores.submit(run)


def _start(name: str, work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    return thread
