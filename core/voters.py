"""The networks of `auto` mode: what they add to the memory, and what that costs."""

import numpy as np

from core.config import Config
from core.grid import Box, Grid
from core.memory import Memory
from core.networks import BRISK, FINE, QUICK, SURVEY, VARIANTS, Face, FaceDetector, PersonNetwork, Variant

# In the unit of the configuration's budgets: about a millisecond on a current core.
COSTS = {FINE: 0.8, QUICK: 0.55, SURVEY: 0.6, BRISK: 0.65}
_FACE_COST = 0.8
_FACE_SCORE = 0.55


class Voters:
    def __init__(self, config: Config) -> None:
        self._networks, self._faces = {variant: PersonNetwork(variant) for variant in VARIANTS}, FaceDetector()
        self._weights = {FINE: 1.0, BRISK: 1.0, QUICK: config.quick_vote, SURVEY: config.survey_vote}
        self.credit = 0.0  # each run takes its cost from this

    def vote(self, variant: Variant, grid: Grid, memory: Memory, box: Box, mirrored: bool = False) -> np.ndarray:
        """Add a network's log-odds for the cells of the box to the memory, and return them."""
        self.count(variant, log_odds := self.ask(variant, grid, box, mirrored), memory, box)
        return log_odds

    def ask(
        self, variant: Variant, grid: Grid, box: Box, mirrored: bool, padded: bool = False, lift: float = 1.0
    ) -> np.ndarray:
        self.credit -= COSTS[variant]
        return self._networks[variant].log_odds(grid, box, mirrored, padded, lift)

    def count(self, variant: Variant, log_odds: np.ndarray, memory: Memory, box: Box) -> None:
        memory.vote(box, log_odds, self._weights[variant])

    def faces_at(self, grid: Grid, box: Box, side: float) -> list[Face]:
        """The faces in a square at the top of a box."""
        self.credit -= _FACE_COST
        square = Box.centred(box.centre[0], box.top + min(0.4 * side, box.height / 2), side, side)
        return self._faces.find(grid, square, _FACE_SCORE)

    def confirm(self, grid: Grid, face: Face) -> bool:
        self.credit -= _FACE_COST
        return self._faces.confirms(grid, face)
