"""A drawn person with joints, real enough for the person networks. Lengths are in heads, from the base of the neck."""

import math
from collections.abc import Sequence

import numpy as np
from head import Head
from numpy.random import Generator
from part import Part, moved
from sets import view
from textures import Wave, between, clouds, colour, fabric, flesh

_SKINS = np.array([(28, 38, 62), (70, 100, 150), (115, 150, 205), (175, 195, 235)], np.float32)
_UPPER_ARM, _FOREARM = 1.15, 1.0


class Puppet:
    def __init__(self, rng: Generator, head: float, liveliness: float) -> None:
        """`head` is its height in pixels. `liveliness` runs from 0 for sitting still to 1 for dancing."""
        self._rng, self._head = rng, head
        tone = rng.uniform(0, len(_SKINS) - 1)
        self._skin = np.array([np.interp(tone, range(len(_SKINS)), each) for each in _SKINS.T], np.float32)
        self._skin *= rng.uniform(0.88, 1.08, 3)
        self._rim, self._shoulder, self._drop = rng.uniform(-0.5, 0.2), rng.uniform(0.62, 1.0), rng.uniform(0.3, 0.62)
        bolt = int(5.3 * head), int(2.7 * head)
        self._cloth = fabric(rng, bolt, head * 0.6) if rng.random() < 0.88 else view(rng, bolt)
        self._sleeve = (0, rng.uniform(0.4, 0.9), _UPPER_ARM + _FOREARM - 0.05)[rng.choice(3, p=(0.1, 0.4, 0.5))]
        self._top, self._neck = Head(rng, head, self._skin, self._rim), rng.uniform(0.33, 0.6)
        self._torso, self._upper_arm, self._forearm = self._draw_torso(), *self._draw_arm()
        self._badge, self._teeth = self._draw_trinkets()
        self._swing, self._talk = Wave(rng, 7), Wave(rng, 14)
        pace = rng.uniform(1.5, 3) + 5 * liveliness
        self._nod, self._turn, self._lean, *self._joints = (Wave(rng, pace) for _ in range(7))
        self._tilt, self._slouch = rng.normal(0, 0.1), rng.normal(0, 0.05)
        self._liveliness, self._gesture = liveliness, liveliness * rng.uniform(0, 1.3, 2)
        self._spread, self._bend = rng.uniform(0.05, 0.35, 2), rng.uniform(-1, 1, 2) * (0.5 + 2 * liveliness)
        self._holding, self._held = rng.integers(2), self._draw_held() if rng.random() < 0.25 else None
        if rng.random() < (0.7 if self._held else 0.12):  # a hand that is raised
            self._spread[self._holding], self._bend[self._holding] = rng.uniform(0.2, 1.1), rng.uniform(2, 3.2)

    def pose(self, seconds: float) -> Sequence[tuple[Part, np.ndarray]]:
        """The parts from back to front, each with its place on the body."""
        lean, sway = (0.004 + 0.08 * self._liveliness) * self._lean(seconds), 0.02 + 0.2 * self._liveliness
        body = moved(0, 3, lean) @ moved(0, -3, self._slouch)
        neck = body @ moved(0.3 * sway * self._turn(seconds), 0, self._tilt + sway * self._nod(seconds))
        head = neck @ moved(0, -self._neck)
        parts = [(self._top.mane, head), (self._torso, body), (self._top.skull, head)]
        parts.append((self._badge, body @ moved(0, 0.1, (0.1 + 0.3 * self._liveliness) * self._swing(seconds))))
        parts.append(
            (self._teeth, head @ moved(self._top.turn, 0.27) @ np.diag((1, max(self._talk(seconds), 0.05), 1)))
        )
        for arm, side in enumerate((-1, 1)):
            raised = self._spread[arm] + self._gesture[arm] * (0.5 + 0.6 * self._joints[arm](seconds))
            bent = self._bend[arm] + 1.3 * self._gesture[arm] * self._joints[2 + arm](seconds)
            upper = body @ np.diag((side, 1, 1)) @ moved(self._shoulder - 0.05, self._drop, -raised)
            lower = upper @ moved(0, _UPPER_ARM, -bent)
            parts += [(self._upper_arm, upper), (self._forearm, lower)]
            if self._held and arm == self._holding:
                parts.insert(-1, (self._held, lower @ moved(0, _FOREARM + 0.6)))
        return parts

    def _flesh(self, part: Part) -> np.ndarray:
        return flesh(self._rng, self._skin, part.shape, self._head)

    def _clothes(self, part: Part) -> np.ndarray:
        return self._cloth[: part.shape[0], : part.shape[1]]

    def _draw_torso(self) -> Part:
        rng, shoulder = self._rng, self._shoulder
        torso = Part(-1.3, -0.7, 1.3, 4.5, self._head)
        neck, waist, middle = rng.uniform(0.19, 0.29), shoulder * rng.uniform(0.75, 1), abs(torso.x)
        creases = 0.015 * clouds(rng, torso.shape, self._head / 4, self._head / 4)
        slopes = [torso.limb((0, 0.22), (side * (shoulder - 0.08), self._drop), (0.3, 0.24)) for side in (-1, 1)]
        trunk = np.maximum.reduce([*slopes, torso.oval((0, 2.4), (waist, 2.5 - self._drop), 8)]) + creases
        torso.paint(trunk, self._clothes(torso), self._rim)
        trousers = np.minimum(trunk, torso.y - rng.uniform(2.2, 2.9))
        torso.paint(trousers, fabric(rng, torso.shape, self._head), self._rim)

        skin = self._flesh(torso) * (rng.uniform(0.65, 0.9) + 0.4 * torso.y.clip(-0.5, 0.3))[..., None]
        if not self._sleeve:  # all but two straps
            bare = np.minimum(abs(middle - rng.uniform(0.35, 0.55)) - rng.uniform(0.02, 0.14), 0.85 - torso.y)
            torso.paint(np.minimum(trunk + 0.01, bare), skin, self._rim)
        elif rng.random() < 0.3:  # the shirt under a jacket
            opening = neck + 0.1 - middle - rng.uniform(0, 0.3) * torso.y
            torso.paint(np.minimum(trunk, opening), fabric(rng, torso.shape, self._head), self._rim)
        if rng.random() < 0.45:
            collar = torso.oval((0, 0.05), (neck + rng.uniform(0.05, 0.3), rng.uniform(0.2, 0.35)), rng.uniform(2, 4))
            dye = colour(rng) if rng.random() < 0.4 else rng.uniform(0.7, 1.2) * self._clothes(torso)
            torso.paint(collar, dye, self._rim)
        elif rng.random() < 0.4:
            torso.paint(np.minimum(trunk, torso.oval((0, 0), (neck + 0.15, rng.uniform(0.3, 0.7)))), skin, self._rim)
        throat = torso.limb((0, -0.4), (0, rng.uniform(-0.08, 0.2)), (neck, neck * rng.uniform(0.9, 1.1)))
        torso.paint(throat, skin, self._rim)
        return torso

    def _draw_trinkets(self) -> tuple[Part, Part]:
        """A badge and teeth: they move on their own and may have the room's colour, yet must not become holes."""
        rng, badge, teeth = self._rng, Part(-0.4, 0, 0.4, 1.9, self._head), Part(-0.2, -0.1, 0.2, 0.1, self._head)
        card = badge.oval((0, rng.uniform(0.5, 1.5)), (rng.uniform(0.05, 0.3), rng.uniform(0.1, 0.3)), 5)
        if rng.random() < 0.6:
            badge.paint(card, np.full(3, rng.uniform(150, 240)) if rng.random() < 0.5 else colour(rng))
        teeth.paint(teeth.oval((0, 0), (0.13, 0.06)), np.where(teeth.y[..., None] < 0, 190, 25) * np.ones(3))
        return badge, teeth

    def _draw_held(self) -> Part:
        """A mug, a phone, a book or a toy, which a caller who holds it up wants to be seen."""
        rng, held = self._rng, Part(-0.6, -0.6, 0.6, 0.6, self._head)
        lumps = between(rng, 0.002, 0.06) * clouds(rng, held.shape, self._head / 6, self._head / 6)
        shape = held.oval((0, 0), (rng.uniform(0.15, 0.45), rng.uniform(0.2, 0.5)), between(rng, 2, 10)) + lumps
        held.paint(shape, fabric(rng, held.shape, self._head / 2) + rng.uniform(0, 60), self._rim)
        return held

    def _draw_arm(self) -> tuple[Part, Part]:
        """Both hang from their joints."""
        rng, girth, sleeve = self._rng, self._rng.uniform(0.8, 1.2), self._sleeve
        upper, lower = Part(-0.4, -0.4, 0.4, 1.5, self._head), Part(-0.55, -0.3, 0.55, 1.95, self._head)
        shape = upper.limb((0, 0), (0, _UPPER_ARM), (0.21 * girth, 0.16 * girth))
        upper.paint(shape, self._flesh(upper), self._rim)
        if sleeve:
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
