"""`greenroom render`: replace the background in a video or picture file."""

from contextlib import closing
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from app.media.choice import Choice, FileChoice, open_choice
from app.media.files import FileError, is_same_file
from app.media.transform import transform_file
from core import Engine
from core.yuv import Picture, Yuv, size_of


def render(source: Path, target: Path, background: Choice, mode: str = "auto", matte: Path | None = None) -> None:
    """Write `source` with a new background to `target`, and its matte to `matte`. Raises `UserError`."""
    targets = [target, matte] if matte else [target]
    for path in targets:
        if isinstance(background, FileChoice) and is_same_file(path, background.path):
            raise FileError(path, "is the background: choose another name")
    cv2.setNumThreads(1)  # the other cores are decoding and encoding
    with closing(open_choice(background)) as scenery:
        start_engine = cache(lambda: Engine(mode))  # at the first frame, so that a bad file is refused at once

        def replace_background[Kind: (np.ndarray, Yuv)](frame: Kind, seconds: float) -> list[Picture]:
            engine = start_engine()
            engine.set_background(scenery.frame_at(seconds, size_of(frame)))
            result = engine.process(frame, seconds)
            return [result.image, result.matte] if matte else [result.image]

        transform_file(source, targets, replace_background, yuv=True)
