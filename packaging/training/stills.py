"""Single drawn frames, and what the engine would show a person network of them."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator
from takes import Take

from core import crops
from core.config import AUTO
from core.exposure import backlight_lift, white_balance
from core.grid import Box, Grid
from core.networks import SURVEY, Variant, unpadded_rows

Still = tuple[np.ndarray, np.ndarray]  # the files of a frame and of its matte
Batch = tuple[np.ndarray, np.ndarray]  # RGB pictures, and their mattes at half the size, both in [0, 1]
_FINEST_HEAD = 90  # pixels


def draw(seed: int) -> list[Still]:
    return [(jpeg, cv2.imencode(".png", matte)[1]) for jpeg, matte in Take(seed, _FINEST_HEAD).frames(2, rate=1)]


def shown(variant: Variant, still: Still, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A BGR picture of the variant's size and its matte, mirrored, cropped and padded by chance."""
    side = rng.choice((1, -1))
    grid, truth = (Grid(cv2.imdecode(file, cv2.IMREAD_COLOR)[:, ::side]) for file in still)
    crop = grid.whole if variant == SURVEY else _crop(truth, rng)
    (width, height), lift = variant.size, backlight_lift(grid, truth.colours[0] / np.float32(255))
    size = width, unpadded_rows(height) if rng.random() < 0.6 else height
    picture, matte = (each.crop(crop, size, soft=True) for each in (grid, truth))
    picture = cv2.multiply(picture, (*(lift * gain for gain in white_balance(grid)), 0))
    padding = 0, height - size[1], 0, 0, cv2.BORDER_REPLICATE
    return cv2.copyMakeBorder(picture, *padding), cv2.copyMakeBorder(matte[..., 0], *padding)


def batches(variant: Variant, stills: list[Still], size: int) -> Iterator[Batch]:
    rng = np.random.default_rng(0)
    while True:
        chosen = (shown(variant, stills[index], rng) for index in rng.integers(len(stills), size=size))
        pictures, mattes = zip(*chosen, strict=True)
        halved = [cv2.resize(matte, None, fx=0.5, fy=0.5) for matte in mattes]
        yield np.array(pictures)[..., ::-1] / np.float32(255), np.array(halved) / np.float32(255)


def _crop(truth: Grid, rng: Generator) -> Box:
    """Often round a wrong box, as the engine's is, or a network would learn that shoulders end with its picture."""
    person, whole = truth.colours[0] > 127, truth.whole
    box = Box.around(person.view(np.uint8))
    if not box or rng.random() < 0.07:  # anywhere, so that it also sees rooms with nobody in them
        side = whole.height * rng.uniform(0.4, 1)
        return Box.centred(*rng.uniform(0, whole[2:]), side, side).moved_into(whole)
    if rng.random() < 0.35:
        return crops.portrait(box, whole, np.nonzero(person[box.top :][:20])[1].mean() + rng.normal(0, 5), AUTO)
    width = box.width * (rng.uniform(0.65, 1.3) if rng.random() < 0.4 else rng.normal(1, 0.04))
    box = Box.centred(*rng.normal(box.centre, (6, 1)), width, box.height).moved_into(whole)
    return (crops.tight if rng.random() < 0.85 else crops.loose)(box, whole, AUTO)
