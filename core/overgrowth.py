"""A matte that takes in a broad area for which the scout has not voted, as when a screen behind someone comes on."""

import cv2
import numpy as np

from core.memory import DENIED, Memory
from core.room import Room

_SOME = np.s_[::4, ::4]  # the cells that are counted
_SUSPECT, _REFUTED = 3, 4  # the side of a square of those that makes an area broad: an arm is thinner
_GROWTH, _LEAST_REFUTED = 15, 12  # such squares
_BACKED = 0.3  # the sum of the votes
_SURE = -3.0  # log-odds


class Overgrowth:
    def __init__(self) -> None:
        self._asked_about = 0  # squares

    def suspects(self, labels: np.ndarray, kept: np.ndarray, memory: Memory) -> bool:
        """Whether a cut's labels have grown so since the scout was last asked, but for what Keep strokes claim."""
        unbacked = _unbacked(memory.votes[_SOME], memory.alpha[_SOME])
        squares = _squares((labels[_SOME] > kept[_SOME]) & unbacked, _SUSPECT)
        grown = squares > self._asked_about + _GROWTH
        self._asked_about = squares if grown else min(self._asked_about, squares)
        return grown

    @staticmethod
    def refute(labels: np.ndarray, kept: np.ndarray, log_odds: np.ndarray, memory: Memory, room: Room) -> bool:
        """If the scout's `log_odds` for the whole grid are against a broad part of them, make the next cut agree."""
        unbacked = _unbacked(memory.votes, memory.alpha)
        if _squares(((labels > kept) & unbacked & (log_odds < _SURE))[_SOME], _REFUTED) < _LEAST_REFUTED:
            return False
        room.forget(room.difference > 1)
        memory.deny(unbacked & (log_odds < 0))
        return True


def _unbacked(votes: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """Votes fade fast on someone who moves, so what the last matte showed takes votes against it."""
    return (votes < DENIED) | ((votes < _BACKED) & (alpha < 0.5))


def _squares(cells: np.ndarray, side: int) -> int:
    """How many squares lie wholly in a boolean mask."""
    return cv2.countNonZero(cv2.erode(cells.view(np.uint8), np.ones((side, side), np.uint8), borderValue=0))
