"""Rooms to film in: the built-in backgrounds, free photographs and plain walls, with things put before them."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from part import Part, Point
from skimage import data
from textures import Shape, between, clouds, colour, fabric

from resources import BACKGROUNDS


@cache
def _pictures() -> list[np.ndarray]:
    drawn = [cv2.imread(str(path), cv2.IMREAD_REDUCED_COLOR_2) for path in BACKGROUNDS.values()]
    photographs = data.coffee(), data.rocket(), np.dstack([data.brick()] * 3)
    return drawn + [photograph[..., ::-1] for photograph in photographs]


def view(rng: Generator, shape: Shape) -> np.ndarray:
    """A part of some picture, in other colours."""
    picture = _pictures()[rng.integers(len(_pictures()))]
    rows, columns = (int(side * rng.uniform(0.5, 1)) for side in picture.shape[:2])
    top, left = rng.integers(picture.shape[0] - rows + 1), rng.integers(picture.shape[1] - columns + 1)
    part = picture[top : top + rows, left : left + columns][:, :: rng.choice((-1, 1))]
    part = cv2.resize(part, shape[::-1], interpolation=cv2.INTER_AREA).astype(np.float32)
    grey = part.mean(2, keepdims=True)
    return ((grey + rng.uniform(0.3, 1.2) * (part - grey)) * rng.uniform(0.8, 1.25, 3)).astype(np.float32)


def room(rng: Generator, shape: Shape, neck: Point, head: float) -> np.ndarray:
    """For someone whose `neck` is at that pixel, and whose `head` is so many high."""
    height, width = shape
    picture = view(rng, shape) if rng.random() < 0.55 else np.tile(0.6 * colour(rng) + 90, (*shape, 1))
    if rng.random() < 0.5:  # a floor or a desk
        _put(rng, picture, 0, int(height * rng.uniform(0.6, 0.9)), width, height)
    for _ in range(int(between(rng, 1, 35))):
        size = height * between(rng, 0.06, 0.7)
        across, down = int(size * between(rng, 0.4, 2)) + 4, int(size * between(rng, 0.5, 1.6)) + 4
        _put(rng, picture, rng.integers(width - 8), int((height - 8) * rng.random() ** 0.8), across, down)
    for _ in range(int(between(rng, 1, 8)) - 1):
        _put_frames(rng, picture)
    for _ in range(rng.integers(3)):  # what touches a head is hardest to tell from hair
        x, y = np.clip(neck + head * rng.uniform((-0.9, -1.1), (0.9, 0)), 1, (width - 8, height - 8)).astype(int)
        _put(rng, picture, x, y, *(head * rng.uniform(0.2, 0.9, 2)).astype(int))
    if rng.random() < 0.35:
        _put_rug(rng, picture)
    if rng.random() < 0.3:
        _put_seat(rng, picture, neck, head)
    if rng.random() < 0.5:
        picture += rng.uniform(0, 0.7) * (picture.mean(2, keepdims=True) - picture) + rng.uniform(0, 25)
    picture *= 1 + rng.uniform(0.03, 0.15) * clouds(rng, shape, height / 2, height / 2)[..., None]
    return cv2.GaussianBlur(picture.clip(0, 255), (0, 0), between(rng, 0.4, 1.5))


def desk(rng: Generator, shape: Shape, row: float) -> np.ndarray:
    """Premultiplied BGRA of a surface that fills the picture from about that row down."""
    rows, columns = np.indices(shape, np.float32, sparse=True)
    cover = (rows - row - rng.normal(0, 0.03) * (columns - shape[1] / 2)).clip(0, 1)
    grain = rng.uniform(0, 0.06) * clouds(rng, shape, 3, 150) + rng.uniform(0, 0.08) * clouds(rng, shape, 60, 200)
    return np.dstack([colour(rng) * (cover * (1 + grain))[..., None], cover]).astype(np.float32)


def _put(rng: Generator, picture: np.ndarray, left: int, top: int, width: int, height: int) -> None:
    """A framed picture, a shelf of books, a curtain, a plant, a cushion or a box."""
    place = picture[max(top - height // 3, 0) :, max(left - width // 2, 0) :][:height, : width + (left == 0) * width]
    shape, kind = place.shape[:2], rng.integers(7)
    down, across = np.abs(np.indices(shape) * 2 / np.reshape(shape, (2, 1, 1)) - 1)
    mask, thing = np.ones(shape, np.float32), fabric(rng, shape, 60)
    if rng.random() < 0.7:  # the networks take too many things in cloth for people
        thing = colour(rng) * (1 + 0.05 * clouds(rng, shape, *rng.permutation((3, 150))))[..., None]
    if kind == 0:
        thing = np.where((np.maximum(down, across) < 0.88)[..., None], view(rng, shape), colour(rng))
    elif kind == 1:
        books = np.array([[colour(rng) for _ in range(shape[1] // 6 + 1)] for _ in range(shape[0] // 45 + 1)])
        thing = cv2.resize(books, shape[::-1], interpolation=cv2.INTER_NEAREST)
        thing *= 1 + 0.2 * clouds(rng, shape, 8, 2)[..., None]
    elif kind == 2:
        thing = colour(rng) * (1 + rng.uniform(0.05, 0.25) * clouds(rng, shape, 200, between(rng, 3, 12)))[..., None]
    elif kind == 3:
        mask = (clouds(rng, shape, 6, 5) + 1.5 > 3 * np.hypot(down, across) ** 2).astype(np.float32)
        thing = np.array((30, 70, 45), np.float32) * (1 + 0.4 * clouds(rng, shape, 4, 4))[..., None]
    elif kind < 6:
        squareness = between(rng, 2, 6)
        mask = (down**squareness + across**squareness < 0.95).astype(np.float32)
    place += cv2.blur(mask, (2, 2))[..., None] * (thing - place)


def _put_frames(rng: Generator, picture: np.ndarray) -> None:
    """A receding row of tables, chairs or panes: slanted panels on thin legs."""
    height, width = picture.shape[:2]
    size, corner = height * between(rng, 0.08, 0.5), rng.uniform((0, 0.1 * height), (width, height))
    sides = size * np.array([(between(rng, 0.6, 3), rng.normal(0, 0.3)), (rng.normal(0, 0.5), between(rng, 0.15, 1))])
    step, panel, leg = size * rng.normal(0, (0.8, 0.15)), colour(rng), colour(rng).tolist()
    for _ in range(rng.integers(1, 7)):
        corners = (corner + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) @ sides).astype(np.int32)
        legs = [np.array([foot, foot + np.array((0, size), np.int32)]) for foot in corners]
        cv2.polylines(picture, legs, False, leg, int(size / 25) + 1)
        cv2.fillConvexPoly(picture, corners, (panel * rng.uniform(0.8, 1.2)).tolist())
        cv2.polylines(picture, [corners], True, (panel * rng.uniform(0.3, 1.5)).tolist(), int(size / 30) + 1)
        corner, sides, size, step = corner + step, 0.87 * sides, 0.87 * size, 0.87 * step


def _put_rug(rng: Generator, picture: np.ndarray) -> None:
    """Or the arm of a sofa. Either lies where a low shoulder would."""
    height, width = picture.shape[:2]
    rug = Part(0, 0, (width + 0.5) / height, 1 + 0.5 / height, height)
    middle, radii = (rng.uniform(0, width / height), 1), (between(rng, 0.2, 0.9), between(rng, 0.05, 0.25))
    cloth = cv2.resize(fabric(rng, (3 * height, width), height / 2), rug.shape[::-1], interpolation=cv2.INTER_AREA)
    rug.paint(rug.oval(middle, radii, between(rng, 1.2, 6)), cloth)
    lay(rug.picture, picture)


def _put_seat(rng: Generator, picture: np.ndarray, neck: Point, head: float) -> None:
    """The back of a chair or a sofa."""
    seat = Part(-neck[0] / head, -neck[1] / head, *((picture.shape[1::-1] - np.array(neck) + 0.5) / head), head)
    cover = fabric(rng, seat.shape, head) * (rng.uniform(0.1, 0.4) if rng.random() < 0.5 else 1)
    middle, top, rim = rng.normal(0, 0.25), rng.uniform(-0.7, 0.5), rng.uniform(-0.5, 0.8)
    seat.paint(seat.oval((middle, top + 2), (between(rng, 0.8, 3), 2), rng.uniform(3, 9)), cover, rim)
    if rng.random() < 0.3:
        seat.paint(seat.oval((middle, top - 0.3), (rng.uniform(0.5, 0.8), 0.35), 4), cover, rim)
    lay(seat.picture, picture)


def lay(thing: np.ndarray, picture: np.ndarray) -> None:
    """Premultiplied BGRA over BGR."""
    picture += thing[..., :3] - thing[..., 3:] * picture
