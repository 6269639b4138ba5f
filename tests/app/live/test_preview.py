"""A preview that is redrawn in part must be what the call gets, all of it."""

import numpy as np
import pytest

from app.live.preview import Previewer
from core import Blur, Colour, Engine, Stroke, Yuv
from core.framing import View
from tests.scenes import room, scene


@pytest.mark.parametrize("frame_size", [(640, 360), (320, 240), (160, 90)])
@pytest.mark.parametrize("size", [(801, 450), (333, 700), (150, 100)])
def test_it_equals_one_that_is_drawn_afresh(frame_size, size):
    engine, previewer, redrawn = Engine(), Previewer(), []
    backgrounds = {0: room("library"), 20: Colour(0, 200, 0), 25: Blur()}
    for index in range(30):
        if index in backgrounds:
            engine.set_background(backgrounds[index])
        engine.strokes = (Stroke(True, ((0.9, 0.3), (0.9, 0.4))),) * (4 < index < 9)
        frame = room(size=frame_size) if 11 < index < 16 else scene(0.3 + index / 80, size=frame_size)[0]
        result = engine.process(Yuv.from_bgr(frame), index / 30)
        preview = previewer.make(result.image, View(), size, result.overlay, True)
        assert np.array_equal(preview.pixels, Previewer().make(result.image, View(), size, None, True).pixels)
        if preview.changed:
            redrawn.append((preview.changed[2] - preview.changed[0]) / preview.pixels.shape[1])
    assert len(redrawn) > 20
    assert np.median(redrawn) < 0.8
