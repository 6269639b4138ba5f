"""The one place that decides what others see."""

from dataclasses import dataclass

from app.devices.interfaces import Size
from app.live import background
from app.live.compositor import Compositor
from app.live.state import State
from core import Result, Yuv


@dataclass(frozen=True)
class Shot:
    """A picture that may leave the app. `result` is there when it is a composite."""

    image: Yuv
    result: Result[Yuv] | None = None


def clear(frame: Yuv | None, state: State, compositor: Compositor, size: Size, now: float) -> Shot:
    """The frame itself only while the effect is off; else its composite; failing that, the background alone."""
    if frame is not None and state.room_visible:
        return Shot(frame.for_video())
    if frame is not None and not state.away and (result := compositor.composite(frame, state, now)):
        return Shot(result.image, result)
    return Shot(background.alone(state, size, now))
