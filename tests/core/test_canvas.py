"""A composite that is drawn over the last one must keep nothing of it."""

import numpy as np
import pytest

from core import Blur, Colour, Engine, Yuv
from core.composite import Canvas
from core.edge import FIT_SIZE, Edge
from tests.scenes import room, scene

kinds = pytest.mark.parametrize("kind", [np.asarray, Yuv.from_bgr], ids=["BGR", "YUV"])


def pixels(picture):
    return picture.i420 if isinstance(picture, Yuv) else picture


def random_edge(rng):
    softened = rng.choice(np.uint8([0, 0, 0, 90, 255, 255]), (4, 6)).repeat(4, 0).repeat(4, 1)
    fits = rng.random((softened.size, FIT_SIZE), np.float32) * np.float32([0] * 3 + [1] + [255] * 6)
    slots = np.arange(softened.size, dtype=np.int32).reshape(softened.shape)
    return Edge(np.roll(softened, rng.integers(0, 4, 2), (0, 1)), slots, fits, fits[:, 0], softened)


@kinds
@pytest.mark.parametrize("size", [(2, 2), (10, 8), (24, 16), (50, 38), (96, 64), (144, 96)])
def test_a_used_canvas_gives_what_a_new_one_does(size, kind):
    rng = np.random.default_rng(size)
    background, *frames = (kind(rng.integers(0, 256, (size[1], size[0], 3), np.uint8)) for _ in range(30))
    used = Canvas(background)
    for frame in frames:
        edge = random_edge(rng)
        image, expected = (canvas.draw(frame, edge, 0.3)[0] for canvas in (used, Canvas(background)))
        assert np.array_equal(pixels(image), pixels(expected))


@kinds
def test_reusing_the_image_changes_no_composite_and_none_from_before_or_after(kind):
    reusing, plain, kept = Engine(), Engine(), []
    backgrounds = {0: room("library"), 8: Blur(), 14: Colour(0, 200, 0)}
    for index in range(24):
        size = (640, 360) if index < 17 else (320, 240)
        frame = kind(room(size=size) if index in (5, 6) else scene(0.3 + index / 60, size=size)[0])
        reusing.reuse_image = index not in (2, 20)
        for engine in (reusing, plain) if index in backgrounds else ():
            engine.set_background(backgrounds[index])
        image, expected = (pixels(engine.process(frame, index / 30).image) for engine in (reusing, plain))
        assert np.array_equal(image, expected)
        if not reusing.reuse_image:
            kept.append((image, expected))
    assert all(np.array_equal(*pair) for pair in kept)


def test_outside_its_overlay_a_composite_is_the_backdrop():
    result = Engine().process(scene()[0], 0)
    overlay, (height, width) = result.overlay, result.matte.shape
    inside = np.zeros((height, width), bool)
    for left, top, right, bottom in overlay.strips:
        inside[top:bottom, left:right] = True
    assert np.array_equal(result.image[~inside], overlay.backdrop[~inside])
    assert inside.sum() < 1.3 * (result.matte > 0).sum()
    rows, columns = np.nonzero(inside)
    assert overlay.part == (
        columns.min() / width,
        rows.min() / height,
        (columns.max() + 1) / width,
        (rows.max() + 1) / height,
    )
    assert Engine().process(room(), 0).overlay.part is None
