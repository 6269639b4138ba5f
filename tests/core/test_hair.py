"""Strands on a real head, and what must not be taken for them."""

import cv2
import numpy as np
import pytest

from core import Colour, Engine
from core.yuv import Yuv, as_bgr
from tests.scenes import place

WALL, HAIR = (215, 225, 230), (20, 18, 22)


def crowned(fringe):
    """A head with black hair, round which `fringe(columns, rows)` gives the share of hair. Also where that is."""
    frame = np.full((720, 1280, 3), WALL, np.uint8)
    top = np.flatnonzero(place(frame, "collins", 0.5).max(1) > 127)[0]
    rows, columns = np.indices((720, 1280))
    radius = np.hypot(columns - 625, rows - top - 115)
    loose = (radius > 118) & (radius < 138) & (rows < top + 45)
    alpha = np.where(loose, fringe(columns, rows), (radius <= 118) & (rows < top + 65))[..., None]
    return (frame + alpha * (np.array(HAIR) - frame)).astype(np.uint8), loose, alpha[..., 0]


@pytest.mark.parametrize("kind", [np.asarray, Yuv.from_bgr])
def test_the_wall_between_strands_is_replaced(kind):
    frame, loose, alpha = crowned(lambda columns, rows: (columns + rows // 3) % 7 < 5)
    engine = Engine()
    engine.set_background(Colour(0, 0, 0))
    engine.light_wrap = False
    result = engine.process(kind(frame), 0)
    assert as_bgr(result.image)[loose & (alpha == 0)].mean() < 35
    assert result.matte[loose & (alpha == 1)].mean() > 170


@pytest.mark.parametrize("share", [0.5, 0.7])
def test_a_smooth_grey_hat_stays_solid(share):
    frame, loose, _ = crowned(lambda columns, rows: share)
    inside = cv2.erode(loose.view(np.uint8), np.ones((11, 11), np.uint8)) > 0
    assert Engine().process(frame, 0).matte[inside].mean() > 235
