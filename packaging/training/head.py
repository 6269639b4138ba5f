"""A puppet's head. Lengths are in heads, from its centre."""

from functools import cache

import cv2
import numpy as np
from matplotlib.cbook import get_sample_data
from numpy.random import Generator
from part import Part
from skimage.data import astronaut
from textures import between, clouds, colour, fabric, flesh

_HAIRS = np.array(
    [(14, 14, 16), (20, 26, 36), (35, 52, 78), (45, 75, 125), (105, 150, 185), (175, 178, 182)], np.float32
)


@cache
def _faces() -> list[np.ndarray]:
    """From brow to chin, out of two public-domain portraits."""
    hopper = cv2.imread(str(get_sample_data("grace_hopper.jpg", asfileobj=False)))
    return [astronaut()[68:178, 178:272, ::-1].astype(np.float32), hopper[135:335, 178:352].astype(np.float32)]


class Head:
    def __init__(self, rng: Generator, head: float, skin: np.ndarray, rim: float) -> None:
        self._rng, self._skin, self._rim = rng, skin, rim
        self.mane, self.skull = (Part(-0.9, -1.1, 0.9, 1.5, head) for _ in range(2))  # behind the neck, and before it
        self._width, self._volume = rng.uniform(0.32, 0.39), between(rng, 0.015, 0.2)
        self.turn = float(np.clip(rng.normal(0, 0.09 if rng.random() < 0.8 else 0.3), -0.45, 0.45))  # of the face

        shape, strand = self.skull.shape, rng.uniform(1, 2.5)
        streaks = clouds(rng, shape, strand * between(rng, 1, 20), strand)
        tufts = clouds(rng, shape, head / 9, head / 12)
        dye = colour(rng) if rng.random() < 0.06 else _HAIRS[int(len(_HAIRS) * rng.random() ** 1.5)]
        gloss = between(rng, 1, 25) * clouds(rng, shape, head / 4, head / 4).clip(0) * (1 + 0.5 * streaks)
        self._hair = dye * (1 + rng.uniform(0.03, 0.25) * streaks + 0.15 * tufts)[..., None] + gloss[..., None]
        self._frizz = between(rng, 0.002, 0.02) * streaks + between(rng, 0.002, 0.025) * tufts
        self._softness = between(rng, 0.003, 0.05)
        if scarf := rng.random() < 0.05:  # or a hood
            self._hair, self._frizz, self._softness = fabric(rng, shape, head / 2), 0.005 * tufts, 0

        self._draw_hair(long=scarf or rng.random() < 0.3)
        self._draw_face()
        if rng.random() < 0.15:
            self._draw_hat()
        elif rng.random() < 0.08:
            self._draw_headphones()

    def _grow(self, part: Part, depth: np.ndarray, shade: float = 1) -> None:
        part.paint(depth + self._frizz, shade * self._hair, self._rim, self._softness)

    def _draw_hair(self, long: bool) -> None:
        rng, mane, skull, width, volume = self._rng, self.mane, self.skull, self._width, self._volume
        if long:
            end, spread = rng.uniform(0.2, 0.9), rng.uniform(0.3, 0.55)
            self._grow(mane, mane.limb((0, -0.1), (0, end), (width + volume, spread)), rng.uniform(0.4, 1))
        elif rng.random() < 0.35:  # tied back
            tail = mane.limb((0, 0.1), (rng.normal(0, 0.15), 0.9), (rng.uniform(0.25, 0.4), rng.uniform(0.15, 0.4)))
            self._grow(mane, tail, rng.uniform(0.3, 1))
        if rng.random() < 0.07:
            self._grow(mane, mane.oval((rng.normal(0, 0.15), -0.6), (0.2, 0.18)))
        for side in (-1, 1):
            ear = skull.oval((side * width, rng.uniform(0.03, 0.08)), (rng.uniform(0.04, 0.08), 0.12))
            skull.paint(ear, self._skin * rng.uniform(0.6, 1), self._rim)
            if long and rng.random() < 0.6:
                tip = (side * rng.uniform(0.3, 0.6), rng.uniform(0.4, 1.3))
                self._grow(skull, skull.limb((side * width, -0.15), tip, (volume + 0.03, rng.uniform(0.04, 0.16))))
        if rng.random() < 0.92:
            self._grow(skull, skull.oval((rng.normal(0, 0.02), -0.17), (width + volume, 0.35 + volume), 2.3))

    def _draw_face(self) -> None:
        rng, skull, turn = self._rng, self.skull, self.turn
        outline = skull.oval((0.2 * turn, 0.05), (self._width - 0.01, rng.uniform(0.42, 0.49)), rng.uniform(2, 2.5))
        skull.paint(outline, flesh(rng, self._skin, skull.shape, skull.head), self._rim)
        face = _faces()[rng.integers(2)][:, :: rng.choice((-1, 1))]
        face = face / face[len(face) // 2 :].mean((0, 1))
        face = (1 + rng.uniform(0.5, 1.2) * (face - 1)) * self._skin * 0.9
        place = np.array([[0.7 / face.shape[1], 0, turn - 0.35], [0, 0.8 / face.shape[0], -0.3], [0, 0, 1]])
        matrix = (np.linalg.inv(skull.from_pixels) @ place)[:2]
        face = cv2.warpAffine(face, matrix, skull.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        skull.paint(np.minimum(outline - 0.05, skull.oval((turn, 0.15), (0.36, 0.37), 3)), face, softness=0.08)
        if rng.random() < 0.15:  # a beard
            self._grow(skull, np.minimum(outline + 0.02, -skull.oval((turn, 0), (0.33, rng.uniform(0.25, 0.42)))))
        if abs(turn) > 0.2:  # the back of the head comes into view
            self._grow(skull, skull.oval((-np.sign(turn) * (0.5 - abs(turn)), -0.1), (0.8 * abs(turn), 0.42)))

    def _draw_hat(self) -> None:
        rng, skull = self._rng, self.skull
        felt, brow = fabric(rng, skull.shape, skull.head), rng.uniform(-0.3, -0.15)
        crown = skull.oval((0, -0.2), (self._width + self._volume + 0.03, rng.uniform(0.45, 0.7)), rng.uniform(2, 3.5))
        skull.paint(np.minimum(crown, brow - skull.y), felt, self._rim)
        if rng.random() < 0.6:
            skull.paint(skull.oval((self.turn, brow), (rng.uniform(0.42, 0.75), 0.09)), 0.85 * felt, self._rim)

    def _draw_headphones(self) -> None:
        rng, skull, reach = self._rng, self.skull, self._width + self._volume + 0.02
        plastic = colour(rng) * rng.uniform(0.15, 1)
        band = 0.025 - abs(skull.oval((0, -0.1), (reach, 0.44 + self._volume), 2.3))
        skull.paint(np.minimum(band, -skull.y), plastic, self._rim)
        for side in (-1, 1):
            skull.paint(skull.oval((side * (self._width + 0.06), 0.05), (0.11, 0.19), 2.5), plastic, self._rim)
