"""A few seconds of a puppet in a room, through a simulated webcam, with the true matte."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from part import Part, moved
from puppet import Puppet
from sets import desk, lay, room, view
from textures import Wave, between, clouds

WIDTH, HEIGHT, RATE = 640, 360, 30
_SHAPE = (HEIGHT, WIDTH)


class _Shadow(NamedTuple):
    depths: np.ndarray  # the share of blue, green and red that it takes away
    size: tuple[int, int]  # of the picture in which it is cast: the smaller, the softer
    way: np.ndarray  # from the puppet to it, in that picture

    @classmethod
    def soft(cls, rng: Generator) -> _Shadow:
        return cls(np.full(3, 0.4 * rng.random(), "f"), (64, 36), moved(*rng.normal(0, 3, 2)))

    @classmethod
    def hard(cls, rng: Generator) -> _Shadow:
        """From one lamp, more often warm than cold, on a wall close behind."""
        left = rng.uniform(0.3, 0.65) * np.exp(rng.normal(0.04, 0.1) * np.array((1, 0, -1)))
        width = 16 * int(between(rng, 6, 24))
        aside, up, scale = rng.normal(0, 0.1), rng.normal(0.02, 0.04), rng.uniform(1, 1.25)
        way = moved(width * (0.5 + aside), width * (0.4 - up), scale=scale) @ moved(-0.5 * width, -0.4 * width)
        return cls(1 - left.astype("f"), (width, width * 9 // 16), way)

    def light(self, alpha: np.ndarray) -> np.ndarray:
        """For each pixel and channel of the room."""
        cast = cv2.warpAffine(cv2.resize(alpha, self.size), self.way[:2], self.size)
        return cv2.resize(1 - self.depths * cv2.GaussianBlur(cast, (0, 0), 1.5)[..., None], (WIDTH, HEIGHT))


class _Beam:
    """A patch of light that wanders over the room, as from a screen or through a curtain."""

    def __init__(self, rng: Generator) -> None:
        self._gains = rng.uniform(0.15, 0.7) * np.exp(rng.normal(0, 0.2) * np.array((1, 0, -1)))
        self._radii, self._row, self._way = rng.uniform(3, 14, 2), rng.uniform(0, 30), Wave(rng, between(rng, 0.5, 2))

    def light(self, seconds: float) -> np.ndarray:
        rows, columns = np.indices((36, 64), sparse=True)
        down, across = (rows - self._row) / self._radii[0], (columns - 32 - 25 * self._way(seconds)) / self._radii[1]
        return cv2.resize((1 + self._gains * np.exp(-(down**2) - across**2)[..., None]).astype("f"), (WIDTH, HEIGHT))


class Take:
    """Everything about it follows from its seed."""

    def __init__(self, seed: int, finest: float = HEIGHT) -> None:
        """A head of more pixels than `finest` is drawn at that size and enlarged, which is quicker."""
        self._rng = rng = np.random.default_rng(seed)
        lively = rng.random() < 0.45
        self._head = HEIGHT * (between(rng, 0.17, 0.5) if lively else rng.uniform(0.35, 0.8))
        liveliness = rng.uniform(0.3, 1) if lively else between(rng, 0.01, 0.2)
        seats = [moved(0, 0)]
        if rng.random() < 0.12:  # someone else, beside and a little behind
            aside = rng.choice((-1, 1)) * between(rng, 0.8, 2.2)
            seats.insert(0, moved(aside, rng.normal(0, 0.3), rng.normal(0, 0.1), rng.uniform(0.7, 1.1)))
        self._cast = [(Puppet(rng, min(self._head, finest), liveliness), seat) for seat in seats]
        self._neck = (
            WIDTH * rng.normal(0.5, 0.08),
            min(HEIGHT * rng.uniform(0, 0.25) + 1.1 * self._head, HEIGHT - self._head * rng.uniform(0.08, 0.35)),
        )
        self._travel = WIDTH * (between(rng, 0.03, 0.25) if rng.random() < 0.4 else between(rng, 0.001, 0.02))
        self._across, self._nearer, self._exposure = (Wave(rng, rng.uniform(1, 4)) for _ in range(3))
        self._shutter = rng.uniform(0.1, 1) / RATE

        self._room = room(rng, _SHAPE, self._neck, self._head)
        edge = max(self._neck[1] + 0.7 * self._head, HEIGHT * rng.uniform(0.75, 0.95))
        self._desk = desk(rng, _SHAPE, edge) if edge < HEIGHT and rng.random() < 0.2 else None
        self._beam = _Beam(rng) if rng.random() < 0.08 else None
        self._screen = view(rng, (HEIGHT // 3, WIDTH)) if rng.random() < 0.15 else None
        self._screen_corner, self._screen_speed = rng.integers((0, 100), (HEIGHT // 2, 380)), rng.uniform(-200, 200)
        self._shadow = _Shadow.hard(rng) if seed % 5 == 0 else _Shadow.soft(rng)
        self._sheen, self._sheen_depth = rng.uniform(0, 0.8), between(rng, 0.7, 2.5)
        self._side_light = rng.normal(0, 0.035, 2)
        self._daylight = (1 + rng.uniform(0.05, 0.2) * clouds(rng, _SHAPE, 220, 220))[..., None] * rng.uniform(
            0.8, 1.15
        )

        self._tremor = between(rng, 1, 14) if rng.random() < 0.17 else 0
        self._shakes = [Wave(rng, rng.uniform(3, 7)) for _ in range(3)]
        dim = rng.random() < 0.25
        self._gain = rng.uniform(0.85, 1.15, 3) * (between(rng, 0.2, 0.55) if dim else rng.uniform(0.8, 1.15))
        self._lamp = (rng.uniform(0.5, 2), rng.uniform(0.45, 0.8, 3) if rng.random() < 0.12 else 1)
        grain, strength = rng.uniform(1, 2.2), between(rng, 2.5, 9) if dim else between(rng, 0.6, 4)
        self._noise = strength * np.dstack([clouds(rng, (2 * HEIGHT, 2 * WIDTH), grain, grain) for _ in range(3)])
        self._focus, self._quality = between(rng, 0.3, 0.9), int(rng.integers(70, 98))
        self._frozen = rng.uniform(1, 4) if rng.random() < 0.2 else 0  # a denoiser or a codec holds small changes back

    def frames(self, count: int, rate: float = RATE) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each frame as a JPEG file, and its matte."""
        held = None
        for seconds in np.arange(count) / rate:
            light = self._scene(seconds)
            if self._tremor:
                x, y, angle = (self._tremor * shake(seconds) for shake in self._shakes)
                centre = moved(WIDTH / 2, HEIGHT / 2)
                matrix = centre @ moved(x, y, angle / 600, 1.1) @ np.linalg.inv(centre)
                light = cv2.warpAffine(light, matrix[:2], (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)
            light = cv2.GaussianBlur(light, (5, 5), self._focus)
            gain = self._gain * (1 + 0.04 * self._exposure(seconds)) * (self._lamp[1] if seconds > self._lamp[0] else 1)
            top, left = self._rng.integers(_SHAPE)
            frame = cv2.multiply(cv2.cvtColor(light, cv2.COLOR_BGRA2BGR), (*gain, 0))
            frame += self._noise[top : top + HEIGHT, left : left + WIDTH]
            if self._frozen and held is not None:
                still = cv2.blur(np.abs(cv2.blur(frame - held, (3, 3))[..., 1]), (8, 8)) < self._frozen
                frame = np.where(still[..., None], held, frame)
            held = frame
            _, jpeg = cv2.imencode(
                ".jpg", cv2.convertScaleAbs(frame.clip(0)), (cv2.IMWRITE_JPEG_QUALITY, self._quality)
            )
            yield jpeg, cv2.convertScaleAbs(light[..., 3], alpha=255)

    def _scene(self, seconds: float) -> np.ndarray:
        """BGR and the puppet's alpha."""
        scene, behind = self._actor(seconds), self._room.copy()
        if self._screen is not None:
            top, left = self._screen_corner
            showing = np.roll(self._screen, int(self._screen_speed * seconds), 1)[:, : WIDTH // 3]
            behind[top : top + HEIGHT // 3, left : left + WIDTH // 3] = showing
        if self._desk is not None:
            scene *= 1 - self._desk[..., 3:]
            lay(self._desk, behind)
        if self._beam:
            behind *= self._beam.light(seconds)
        alpha = np.ascontiguousarray(scene[..., 3])
        through = (1 - alpha)[..., None] * self._shadow.light(alpha)
        # Seen at a grazing angle, skin and hair take on the colour of what is behind them.
        grazing = alpha * self._sheen * (1 - cv2.GaussianBlur(alpha, (0, 0), self._sheen_depth))
        bulge = cv2.GaussianBlur(cv2.resize(alpha, (160, 90)), (0, 0), self._head / 30)
        facing = cv2.resize(
            np.dstack(np.gradient(bulge)) @ (self._head * self._side_light).astype("f"), (WIDTH, HEIGHT)
        )
        person = scene[..., :3] * self._daylight * (np.exp(facing) * (1 - grazing / (alpha + 1e-6)))[..., None]
        return np.dstack([person + cv2.blur(behind, (21, 21)) * grazing[..., None] + behind * through, alpha])

    def _places(self, seconds: float) -> list[tuple[Part, np.ndarray]]:
        """Each part, with the transform from its pixels to the frame's."""
        scale = self._head * (1 + 0.5 * self._travel / WIDTH * self._nearer(seconds))
        body = moved(self._neck[0] + self._travel * self._across(seconds), self._neck[1], scale=scale)
        poses = ((part, seat @ place) for puppet, seat in self._cast for part, place in puppet.pose(seconds))
        return [(part, body @ place @ part.from_pixels) for part, place in poses]

    def _actor(self, seconds: float) -> np.ndarray:
        """Premultiplied BGRA. Each part is smeared along its way while the shutter is open."""
        canvas = np.zeros((*_SHAPE, 4), np.float32)
        for (part, opened), (_, closed) in zip(*map(self._places, (seconds, seconds + self._shutter)), strict=True):
            rows, columns = part.shape
            corners = np.array([(0, 0, columns, columns), (0, rows, 0, rows), (1, 1, 1, 1)])
            reached = np.hstack([opened @ corners, closed @ corners])[:2]
            (left, top), (right, bottom) = (
                end.clip(0, (WIDTH, HEIGHT)).astype(int) for end in (reached.min(1), reached.max(1))
            )
            if left < right and top < bottom:
                steps = int(min(1 + np.abs((closed - opened) @ corners).max() / 2.5, 6))
                ways = (
                    moved(-left, -top) @ (opened + (closed - opened) * (step + 0.5) / steps) for step in range(steps)
                )
                drawn = sum(cv2.warpAffine(part.picture, way[:2], (right - left, bottom - top)) for way in ways) / steps
                place = canvas[top:bottom, left:right]
                place *= cv2.merge([1 - drawn[..., 3]] * 4)
                place += drawn
        return canvas
