"""Who is in the picture."""

import math
from dataclasses import dataclass

import numpy as np

from core.grid import Box, Grid
from core.memory import Memory
from core.mixture import Mixture
from core.networks import Face
from core.strangers import Strangers

_FAR = 0.5  # a face smaller than this share of the user's is someone far behind
_USER_HALF_LIFE = 120.0  # seconds in which the remembered size of an absent user's face halves
_PATIENCE = 20.0  # seconds for which a face may stay unseen before a fixed camera
_PAN_DOUBT = 3.0  # for a camera that sweeps the picture's whole width
_FAMILIAR = 0.7  # share of cells


@dataclass
class Person:
    face: Face
    doubt: float = 0.0  # grows while the face is unseen; at 1 the person is given up


class People:
    def __init__(self) -> None:
        self.only_me = True
        self.everyone: list[Person] = []
        self.box: Box | None = None  # round all that is shown; None while nobody is there
        self.arrivals = 0  # how often someone was admitted
        self.unexplained: np.ndarray | None = None  # a hidden island that may be someone, as a boolean map
        self.strangers = Strangers()
        self._looks: Mixture | None = None  # of those last shown
        self._user_size = 0.0

    @property
    def faces(self) -> list[Face]:
        return [person.face for person in self.everyone]

    @property
    def ever_seen(self) -> bool:
        """Whether anyone has been shown in this scene."""
        return self.box is not None or self._looks is not None

    def lose(self) -> None:
        self.everyone, self.box, self.unexplained = [], None, None

    def forget_scene(self) -> None:
        self.lose()
        self._looks, self._user_size = None, 0.0
        self.strangers.forget()

    def remember_looks(self, person: Mixture, motion: float) -> None:
        if (self.everyone and motion < 1) or self._looks is None:  # someone who is hurrying out is only partly in view
            self._looks = person

    def is_far(self, size: float) -> bool:
        return self.only_me and size < _FAR * self._user_size

    def is_near(self, face: Face) -> bool:
        """Whether its owner is to be shown."""
        return not self.is_far(face.size) or any(face.is_at(known) for known in self.faces)

    def may_be_passing(self, box: Box) -> bool:
        """Whether a figure without a face stands upright, clear of the user, and is too tall to be a hand."""
        if not (self.only_me and self.box and self.everyone):
            return False
        apart = box.right < self.box.left or box.left > self.box.right
        return apart and box.height > max(1.5 * box.width, 0.8 * self._user_size, 30)

    def is_familiar(self, grid: Grid, cells: np.ndarray) -> bool:
        """Whether cells, given by flat index, have the colours of the people last shown."""
        if self._looks is None:
            return False
        return bool(self._looks.widened(1, 1.5).knows_colours(grid.some_samples(cells, 100)).mean() > _FAMILIAR)

    def meet(self, faces: list[Face]) -> list[Face]:
        """Take note of detected faces, and return those of people who are to be shown."""
        shown = []
        for face in sorted(faces, key=lambda face: -face.size):
            if self.is_near(face):
                self.everyone = [*(p for p in self.everyone if not face.is_at(p.face)), Person(face)]
                shown.append(face)
                self._user_size = max(person.face.size for person in self.everyone)
        self.everyone = [person for person in self.everyone if not self.is_far(1.25 * person.face.size)]
        return shown

    def admit(self, cells: np.ndarray, memory: Memory) -> None:
        """Start showing the cells of a boolean mask."""
        memory.alpha[cells] = 1
        self.arrivals += 1
        self.strangers.forget()
        self.box = Box.around((memory.alpha > 0.5).view(np.uint8))

    def follow(self, memory: Memory, seconds: float, panned: float) -> None:
        """Move the faces along the flow. `panned` is the share of the picture that the camera has swept."""
        height, width = memory.alpha.shape
        for person in self.everyone:
            x, y, size, score = person.face
            across, down = memory.flow.mean(np.array([[x], [y]], np.float32))
            person.face = Face(x + across, y + down, size, score)
            person.doubt += seconds / _PATIENCE + _PAN_DOUBT * panned
        self.everyone = [
            p for p in self.everyone if p.doubt < 1 and 0 <= p.face.x < width - 1 and 0 <= p.face.y < height - 1
        ]
        self.strangers.wait(seconds if self.only_me else math.inf)
        if not self.everyone:
            self._user_size *= 0.5 ** (seconds / _USER_HALF_LIFE)

    def are_at(self, labels: np.ndarray) -> None:
        self.box = Box.around(labels)
        if self.box is None:
            self.lose()
