"""`greenroom bench`: the time of each stage of the engine on this machine."""

import time
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from app.compiling import get_ready
from app.media.video import VideoReader
from core import Engine
from resources import SAMPLE

MOST_FRAMES = 300


def run(source: Path | None = None, mode: str = "auto") -> None:
    """Print milliseconds a frame. The first frame, which finds the people, is left out unless it is the only one."""
    cv2.setNumThreads(1)
    with VideoReader(source or SAMPLE) as reader:
        get_ready(lambda done: None)
        engine, start, times = Engine(mode), dict[str, float](), list[float]()
        for index, stored in enumerate(islice(reader.decode(), MOST_FRAMES + 1)):
            frame: Any = reader.to_picture(stored)  # YUV if it can be, as in a call
            if index == 1:
                start, times = engine.stage_seconds, []
            began = time.perf_counter()
            engine.process(frame, reader.seconds(stored))
            times.append(time.perf_counter() - began)
    print(f"{len(times)} frames of {frame.shape[1]}x{frame.shape[0]} in {mode} mode, in milliseconds a frame:")
    rows = {stage: (total - start.get(stage, 0)) / len(times) for stage, total in engine.stage_seconds.items()}
    rows |= {"all stages": float(np.mean(times)), "99th percentile": float(np.percentile(times, 99))}
    for name, value in rows.items():
        print(f"  {name:<16}{1000 * value:7.2f}")
    print(f"At 30 frames a second the engine takes {30 * np.mean(times):.0%} of one core.")
