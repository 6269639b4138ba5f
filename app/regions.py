"""`greenroom regions`: follow regions of like colour through a file, and draw them."""

from pathlib import Path

import numpy as np

from app.errors import UserError
from app.media.transform import transform_file
from core.regions import Method, RegionTracker
from core.yuv import size_of

MOST_COMPONENTS = 64


def run(source: Path, target: Path, method: Method = "map", components: int = 12) -> None:
    """Write each frame's segmentation map, and its ellipses beside it. Raises `UserError`."""
    if not 1 <= components <= MOST_COMPONENTS:
        raise UserError(f"--components must be from 1 to {MOST_COMPONENTS}, not {components}.")
    tracker = RegionTracker(method, components)

    def draw_regions(frame: np.ndarray, seconds: float) -> list[np.ndarray]:
        return [tracker.draw(tracker.segment(frame), size_of(frame))]

    transform_file(source, [target], draw_regions)
