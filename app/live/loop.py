"""The way of one frame: capture, guard and engine, framing, virtual camera, preview."""

import logging
import time
from collections.abc import Callable
from pathlib import Path

import cv2

from app.live import guard
from app.live.broadcast import Broadcast
from app.live.capture import Camera, Capture
from app.live.compositor import Compositor
from app.live.preview import Preview, Previewer, reveal
from app.live.state import State, Store, Tool
from core.framing import Framing, View, fit
from core.yuv import Yuv, size_of

TICK = 0.1  # seconds without a frame after which the output is fed anyway


class Loop:
    """Runs on one thread, which alone touches the engine and the virtual camera."""

    def __init__(self, store: Store, show: Callable[[Preview], None]) -> None:
        cv2.setNumThreads(1)  # on pictures this small, more threads cost more CPU time than they save
        self._store = store
        self._show = show
        self._compositor = Compositor(store)
        self._broadcast = Broadcast()
        self._framing = Framing(View())
        self._previewer = Previewer()

    def run(self) -> None:
        capture = Capture(self._wanted_source(self._store.state), self._needs_frames)
        while not self._store.state.quitting:
            frame = capture.take(TICK)
            wanted = self._wanted_source(self._store.state)
            if wanted != capture.wanted:
                capture, frame = Capture(wanted, self._needs_frames, previous=capture), None
            try:
                self.step(frame, time.monotonic())
            except Exception:  # whatever happens to one frame, the call goes on
                logging.exception("A frame was lost")
            self._store.update(source=capture.status)
        self.close()
        capture.stop(wait=TICK * 3)

    def step(self, frame: Yuv | None, now: float) -> None:
        """Publish one frame, or with None what stands in for it."""
        self._broadcast.follow(self._store.state, now)
        state = self._store.state  # read again: opening a device takes time, in which the effect may have come on
        camera_size = size_of(frame) if frame else state.source.size
        size = self._broadcast.status.size or camera_size or state.settings.resolution

        shot = guard.clear(frame, state, self._compositor, size, now)
        view = fit(size_of(shot.image), size)
        if shot.result:
            if self._framing.widest != view:
                self._framing = Framing(view)
            view = self._framing.update(shot.result.box if state.settings.auto_framing else None, now)
        picture = view.cut(shot.image, size)
        self._broadcast.send(picture, now)

        if state.preview_size:
            if shot.result and frame is not None and state.tool is Tool.KEEP:
                picture = view.cut(reveal(frame, shot.result.matte), size)
            elif shot.result and state.tool is Tool.INSPECT:
                picture = view.cut(Yuv.from_bgr(self._compositor.inspect()), size)
            overlay = shot.result.overlay if shot.result and picture is shot.image else None
            self._show(self._previewer.make(picture, view, state.preview_size, overlay, state.prepared >= 1))
        self._store.update(output=self._broadcast.status, engine_problem=self._compositor.problem)

    def close(self) -> None:
        self._broadcast.close()

    def _needs_frames(self) -> bool:
        state = self._store.state
        return state.room_visible or (state.compositing and state.prepared >= 1)

    def _wanted_source(self, state: State) -> Camera | Path | None:
        if state.preview_size is None and not self._broadcast.audience.present:
            return None  # the camera's light goes out
        return state.file or Camera(state.settings.camera, state.settings.resolution)
