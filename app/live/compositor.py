"""The engine, kept in step with the state, and replaced when it fails."""

import logging

import numpy as np

import core
from app import compiling
from app.live import background
from app.live.state import State, Store
from core.yuv import Yuv, size_of

RETRY = 1.0  # seconds before a failed engine is replaced


def prepare(store: Store) -> None:
    """Compile or load the engine's kernels. Runs beside the loop, which sends the background alone meanwhile."""
    try:
        compiling.get_ready(lambda done: store.update(prepared=min(done, 0.99)))
    except Exception:
        logging.exception("The engine could not be prepared")  # the first frame will meet and report the fault
    store.update(prepared=1.0)


class Compositor:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.problem = ""
        self._engine: core.Engine | None = None
        self._made_for: object = None
        self._retry_at = 0.0

    def composite(self, frame: Yuv, state: State, now: float) -> core.Result[Yuv] | None:
        """None unless the engine did its whole job on this very frame."""
        if state.prepared < 1 or now < self._retry_at:
            return None
        settings = state.settings
        purpose = (settings.mode, state.file or settings.camera)  # what it learns of one room is wrong for another
        try:
            if self._engine is None or self._made_for != purpose:
                self._engine, self._made_for = core.Engine(settings.mode), purpose
                self._engine.reuse_image = True  # the loop is done with one composite before it asks for the next
                self._store.update(strokes=())  # by now they may lie over a part of the room
            engine = self._engine
            engine.only_me, engine.light_wrap = settings.only_me, settings.light_wrap
            engine.strokes = self._store.state.strokes
            engine.set_background(background.behind(state, size_of(frame), now))
            result = engine.process(frame, now)
        except Exception as error:
            if not self.problem:
                logging.exception("The engine failed")
            self.problem = f"The effect failed ({type(error).__name__}), so only the background shows. Trying again."
            self._engine, self._retry_at = None, now + RETRY
            return None
        self.problem = ""
        return result

    def inspect(self) -> np.ndarray:
        """Of the frame that was just composited."""
        assert self._engine
        return self._engine.inspect()
