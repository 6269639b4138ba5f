"""A drawn person with joints, real enough for the person networks. Lengths are in heads, from the base of the neck."""

import math
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from matplotlib.cbook import get_sample_data
from numpy.random import Generator
from skimage.data import astronaut
from textures import Wave, between, clouds, colour, fabric

_SKINS = np.array([(28, 38, 62), (70, 100, 150), (115, 150, 205), (175, 195, 235)], np.float32)
_HAIRS = np.array(
    [(14, 14, 16), (20, 26, 36), (35, 52, 78), (45, 75, 125), (105, 150, 185), (175, 178, 182)], np.float32
)
_UPPER_ARM, _FOREARM = 1.15, 1.0
Point = tuple[float, float]


@cache
def _faces() -> list[np.ndarray]:
    """From brow to chin, out of two public-domain portraits."""
    hopper = cv2.imread(str(get_sample_data("grace_hopper.jpg", asfileobj=False)))
    return [astronaut()[68:178, 178:272, ::-1].astype(np.float32), hopper[135:335, 178:352].astype(np.float32)]


def moved(x: float, y: float, angle: float = 0, scale: float = 1) -> np.ndarray:
    cosine, sine = scale * math.cos(angle), scale * math.sin(angle)
    return np.array([[cosine, -sine, x], [sine, cosine, y], [0, 0, 1]])


class Part:
    """A rigid piece, as premultiplied BGRA with alpha in [0, 1]."""

    def __init__(self, left: float, top: float, right: float, bottom: float, head: float) -> None:
        """`head` is in pixels."""
        self.shape, self._head = (int((bottom - top) * head), int((right - left) * head)), head
        self.from_pixels = moved(left, top, scale=1 / head)
        self.picture = np.zeros((*self.shape, 4), np.float32)
        rows, columns = np.indices(self.shape, np.float32)
        self.x, self.y = left + columns / head, top + rows / head

    def oval(self, centre: Point, radii: Point, squareness: float = 2) -> np.ndarray:
        """This and the other shapes are depths: positive inside."""
        across, down = abs(self.x - centre[0]) / radii[0], abs(self.y - centre[1]) / radii[1]
        return (1 - (across**squareness + down**squareness) ** (1 / squareness)) * min(radii)

    def limb(self, start: Point, end: Point, radii: Point) -> np.ndarray:
        across, down, x, y = end[0] - start[0], end[1] - start[1], self.x - start[0], self.y - start[1]
        along = ((x * across + y * down) / (across**2 + down**2)).clip(0, 1)
        return radii[0] + along * (radii[1] - radii[0]) - np.hypot(x - along * across, y - along * down)

    def paint(self, depth: np.ndarray, colours: np.ndarray, rim: float = 0, softness: float = 0) -> None:
        """`rim` is the share by which the shape brightens towards its outline."""
        alpha = (0.5 + depth / (softness + 1.2 / self._head)).clip(0, 1)[..., None].astype(np.float32)
        lit = (colours * (1 + rim * np.exp(-depth.clip(0) / 0.07))[..., None]).clip(0, 255)
        self.picture += alpha * (np.dstack([lit, np.ones(self.shape)]) - self.picture)


class Puppet:
    def __init__(self, rng: Generator, head: float, liveliness: float) -> None:
        """`head` is its height in pixels. `liveliness` runs from 0 for sitting still to 1 for dancing."""
        self._rng, self._head = rng, head
        tone = rng.uniform(0, len(_SKINS) - 1)
        self._skin = np.array([np.interp(tone, range(len(_SKINS)), each) for each in _SKINS.T], np.float32)
        self._skin *= rng.uniform(0.88, 1.08, 3)
        self._rim, self._shoulder = rng.uniform(-0.5, 0.2), rng.uniform(0.62, 0.9)
        self._cloth = fabric(rng, (int(6 * head), int(3 * head)), head * 0.6)
        self._mane, self._skull = self._draw_head()
        self._torso, self._upper_arm, self._forearm = self._draw_torso(), *self._draw_arm()
        self._badge, self._teeth = self._draw_trinkets()
        self._swing, self._talk = Wave(rng, 7), Wave(rng, 14)
        pace = rng.uniform(1.5, 3) + 5 * liveliness
        self._nod, self._turn, self._lean, *self._joints = (Wave(rng, pace) for _ in range(7))
        self._liveliness, self._gesture = liveliness, liveliness * rng.uniform(0, 1.3, 2)
        self._spread, self._bend = rng.uniform(0.05, 0.35, 2), rng.uniform(-1, 1, 2) * (0.5 + 2 * liveliness)

    def pose(self, seconds: float) -> Sequence[tuple[Part, np.ndarray]]:
        """The parts from back to front, each with its place on the body."""
        body = moved(0, 3) @ moved(0, 0, (0.004 + 0.08 * self._liveliness) * self._lean(seconds)) @ moved(0, -3)
        sway = 0.02 + 0.2 * self._liveliness
        head = body @ moved(0.3 * sway * self._turn(seconds), 0, sway * self._nod(seconds)) @ moved(0, -0.52)
        parts = [(self._mane, head), (self._torso, body), (self._skull, head)]
        parts.append((self._badge, body @ moved(0, 0.1, (0.1 + 0.3 * self._liveliness) * self._swing(seconds))))
        parts.append((self._teeth, head @ moved(0, 0.27) @ np.diag((1, max(self._talk(seconds), 0.05), 1))))
        for arm, side in enumerate((-1, 1)):
            raised = self._spread[arm] + self._gesture[arm] * (0.5 + 0.6 * self._joints[arm](seconds))
            bent = self._bend[arm] + 1.3 * self._gesture[arm] * self._joints[2 + arm](seconds)
            upper = body @ np.diag((side, 1, 1)) @ moved(self._shoulder - 0.05, 0.47, -raised)
            parts += [(self._upper_arm, upper), (self._forearm, upper @ moved(0, _UPPER_ARM, -bent))]
        return parts

    def _flesh(self, part: Part) -> np.ndarray:
        return self._skin * (1 + 0.07 * clouds(self._rng, part.shape, self._head / 4, self._head / 6))[..., None]

    def _clothes(self, part: Part) -> np.ndarray:
        return self._cloth[: part.shape[0], : part.shape[1]]

    def _draw_head(self) -> tuple[Part, Part]:
        """The hair behind the neck, and the head, both about the head's centre."""
        rng, head = self._rng, self._head
        mane, skull = (Part(-0.9, -0.95, 0.9, 1.4, head) for _ in range(2))
        width, volume, strand = rng.uniform(0.33, 0.38), between(rng, 0.02, 0.16), rng.uniform(1, 2.5)
        streaks = clouds(rng, skull.shape, strand * between(rng, 1, 12), strand)
        tufts = clouds(rng, skull.shape, head / 9, head / 12)
        dye = colour(rng) if rng.random() < 0.12 else _HAIRS[int(len(_HAIRS) * rng.random() ** 1.5)]  # or a hat
        hair = dye * (1 + rng.uniform(0.05, 0.25) * streaks + 0.15 * tufts)[..., None]
        frizz = between(rng, 0.002, 0.02) * streaks + between(rng, 0.003, 0.025) * tufts
        softness = between(rng, 0.003, 0.05)
        if rng.random() < 0.3:
            fall = mane.limb((0, -0.1), (0, rng.uniform(0.2, 0.8)), (width + volume, rng.uniform(0.3, 0.52)))
            mane.paint(fall + frizz, hair * rng.uniform(0.5, 1), self._rim, softness)
        for side in (-1, 1):
            skull.paint(skull.oval((side * width, 0.05), (rng.uniform(0.04, 0.07), 0.12)), self._skin * 0.9, self._rim)
        if rng.random() < 0.92:
            cap = skull.oval((rng.normal(0, 0.02), -0.17), (width + volume, 0.35 + volume), 2.3)
            skull.paint(cap + frizz, hair, self._rim, softness)
        outline = skull.oval((0, 0.05), (width - 0.01, rng.uniform(0.42, 0.48)), 2.3)
        skull.paint(outline, self._flesh(skull), self._rim)

        face = _faces()[rng.integers(2)]
        face = face / face[len(face) // 2 :].mean((0, 1)) * self._skin * 0.9
        place = np.array([[0.7 / face.shape[1], 0, -0.35], [0, 0.8 / face.shape[0], -0.3], [0, 0, 1]])
        matrix = (np.linalg.inv(skull.from_pixels) @ place)[:2]
        face = cv2.warpAffine(face, matrix, skull.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        skull.paint(np.minimum(outline - 0.05, skull.y + 0.22), face, softness=0.08)
        return mane, skull

    def _draw_torso(self) -> Part:
        rng, shoulder = self._rng, self._shoulder
        torso = Part(-1.3, -0.7, 1.3, 4.5, self._head)
        neck, waist = rng.uniform(0.2, 0.28), shoulder * rng.uniform(0.8, 1)
        creases = 0.015 * clouds(rng, torso.shape, self._head / 4, self._head / 4)
        slopes = [torso.limb((0, 0.22), (side * (shoulder - 0.08), 0.46), (0.3, 0.24)) for side in (-1, 1)]
        trunk = np.maximum.reduce([*slopes, torso.oval((0, 2.3), (waist, 2.15), 8)]) + creases
        torso.paint(trunk, self._clothes(torso), self._rim)
        torso.paint(np.minimum(trunk, torso.y - rng.uniform(2.3, 2.9)), fabric(rng, torso.shape, self._head), self._rim)
        if rng.random() < 0.5:
            collar = np.minimum(torso.oval((0, 0.1), (neck + 0.1, 0.28), 3), 0.35 - torso.y)
            torso.paint(collar, colour(rng) if rng.random() < 0.5 else 1.1 * self._clothes(torso), self._rim)
        throat = torso.limb((0, -0.4), (0, rng.uniform(-0.08, 0.2)), (neck, neck))
        torso.paint(throat, self._flesh(torso) * (0.8 + 0.4 * torso.y.clip(-0.5, 0.3))[..., None], self._rim)
        return torso

    def _draw_trinkets(self) -> tuple[Part, Part]:
        """A badge and teeth: they move on their own and may have the room's colour, yet must not become holes."""
        rng, badge, teeth = self._rng, Part(-0.4, 0, 0.4, 1.9, self._head), Part(-0.2, -0.1, 0.2, 0.1, self._head)
        card = badge.oval((0, rng.uniform(0.5, 1.5)), (rng.uniform(0.05, 0.3), rng.uniform(0.1, 0.3)), 5)
        badge.paint(card, np.full(3, rng.uniform(150, 240)) if rng.random() < 0.5 else colour(rng))
        teeth.paint(teeth.oval((0, 0), (0.13, 0.06)), np.where(teeth.y[..., None] < 0, 190, 25) * np.ones(3))
        return badge, teeth

    def _draw_arm(self) -> tuple[Part, Part]:
        """Both hang from their joints."""
        rng, girth = self._rng, self._rng.uniform(0.8, 1.15)
        upper, lower = Part(-0.4, -0.4, 0.4, 1.5, self._head), Part(-0.55, -0.3, 0.55, 1.95, self._head)
        sleeve = rng.choice([rng.uniform(0.4, 0.9), _UPPER_ARM + _FOREARM - 0.05])
        shape = upper.limb((0, 0), (0, _UPPER_ARM), (0.21 * girth, 0.16 * girth))
        upper.paint(shape, self._flesh(upper), self._rim)
        upper.paint(np.minimum(shape + 0.03, sleeve - upper.y), self._clothes(upper), self._rim / 2)
        shape = lower.limb((0, 0), (0, _FOREARM), (0.165 * girth, 0.1 * girth))
        hand, fan, length = (
            [shape, lower.oval((0, 1.2), (0.16, 0.22), 2.5)],
            rng.uniform(0.05, 0.3),
            rng.uniform(0.3, 0.62),
        )
        for angle, share in ((-1.5 * fan, 0.85), (-0.5 * fan, 0.97), (0.5 * fan, 1), (1.5 * fan, 0.95), (0.9, 0.65)):
            tip = (0.1 * angle + length * share * math.sin(angle), 1.15 + length * share * math.cos(angle))
            hand.append(lower.limb((0.1 * angle, 1.15), tip, (0.05, 0.035)))
        lower.paint(np.maximum.reduce(hand), self._flesh(lower), self._rim / 2)
        if sleeve > _UPPER_ARM:
            lower.paint(np.minimum(shape + 0.03, sleeve - _UPPER_ARM - lower.y), self._clothes(lower), self._rim / 2)
        return upper, lower
