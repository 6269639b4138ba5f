"""Noticing that the room has come into view inside the last outline, as where an arm has just been lifted."""

import numpy as np

from core.compiled import Numbers, kernel
from core.config import Config
from core.grid import Grid
from core.heads import as_rows, on_head
from core.mixing import apart, cell_colour
from core.networks import Face
from core.room import KNOWN, Room

f32 = np.float32
_ROW_STEP = 2
_HEAD = 0.85  # face sizes: eyes, teeth and beards are often like the wall


def trail_cells(
    grid: Grid, last: Grid, softened: np.ndarray, faces: list[Face], room: Room, noise: float, config: Config
) -> int:
    """About how many cells inside the outline `softened` have changed since `last`, and now look like the room.

    Where the room is not remembered, it is taken to go on as it is beside the person: walls and furniture run level.
    """
    heads, pictures = as_rows(faces), (grid.colours, last.colours)
    return _count(config.numbers, *pictures, softened, heads, room.colours, room.support, last.boost, noise)


@kernel
def _count(
    numbers: Numbers,
    now: np.ndarray,
    before: np.ndarray,
    softened: np.ndarray,
    heads: np.ndarray,
    room: np.ndarray,
    support: np.ndarray,
    boost: float,
    noise: float,
) -> int:
    config = numbers[0]
    change = f32((config.drift_difference / boost) ** 2 + config.drift_noise * noise)
    match = f32((config.trail_match / boost) ** 2 + noise)
    (height, width), count = softened.shape, 0
    changed = np.empty(width, np.uint8)
    for y in range(0, height, _ROW_STEP):
        remaining, x, left, right = np.int32(0), -1, 0, -1
        for i in range(width):
            changed[i] = (softened[y, i] == 255) & (apart(cell_colour(now, y, i), cell_colour(before, y, i)) > change)
            remaining += changed[i]
        while remaining:
            x += 1
            remaining -= changed[x]
            if not changed[x] or on_head(heads, y, x, _HEAD):
                continue
            if x > right:
                left = right = x
                while left > 0 and softened[y, left]:
                    left -= 1
                while right < width - 1 and softened[y, right]:
                    right += 1
            seen = cell_colour(now, y, x)
            if support[y, x] > KNOWN:
                count += int(apart(seen, cell_colour(room, y, x)) < match)
            else:
                like_left = softened[y, left] == 0 and apart(seen, cell_colour(now, y, left)) < match
                like_right = softened[y, right] == 0 and apart(seen, cell_colour(now, y, right)) < match
                count += int(like_left or like_right)
    return _ROW_STEP * count
