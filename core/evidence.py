"""The part of the cut's data term that does not come from the mixtures, in log-odds for "person"."""

import numpy as np

from core.compiled import Numbers, kernel
from core.config import Config
from core.grid import Box
from core.memory import Memory
from core.room import Room

f32 = np.float32
DECIDED = f32(1e3)
_NO_CELLS = np.empty(0, np.intp)


class Evidence:
    def __init__(self, shape: tuple[int, int], config: Config) -> None:
        self._config = config
        # `belief` is the scout's mean vote; `total` adds the room and the last matte to it.
        self.belief, self.total = np.zeros((2, *shape), f32)
        self.kept = np.zeros(shape, np.uint8)  # the cells that Keep strokes claim
        self.speed = 0.0  # of the outline, in cells a thirtieth of a second
        # Flat indices: of all that is claimed, and of what Hide strokes and strangers claim, which must never show.
        self._claimed = self.hidden = _NO_CELLS

    def gather(self, memory: Memory, room: Room, last_edge: np.ndarray, reach: Box, speed: float, calm: bool) -> None:
        """Cells beyond `reach` are decided, and so are cells away from the last edge that nothing speaks against.

        Only the rest cost the mixtures and the cut any time.
        """
        self.speed = min(speed, 1e3)  # kernels assume finite numbers
        # Something new inside a calm outline is a hand or a blink. Otherwise it may be the room.
        inside_vote = f32(self._config.inside_vote if calm else self._config.prior_vote)
        maps = (memory.votes, memory.weights, memory.alpha, memory.likeness)
        _gather(self._config.numbers, *maps, room.evidence, last_edge, *reach, inside_vote, self.belief, self.total)
        if len(self._claimed):
            self.kept[:], self._claimed, self.hidden = 0, _NO_CELLS, _NO_CELLS

    def claim(self, cells: np.ndarray, keep: bool, room: Room) -> None:
        """Decide some cells, given by flat index, for a stroke's object or a stranger."""
        if len(cells):
            self.total.put(cells, DECIDED if keep else -DECIDED)
            self.kept.put(cells, keep)
            self._claimed = np.append(self._claimed, cells)
            self.hidden = self._claimed[self.kept.take(self._claimed) == 0]
            if keep:  # or the room behind the object would count as new when it moves
                room.support.put(cells, 0)

    def verdicts(self) -> np.ndarray:
        """For the room to learn from. Claimed cells have none: hidden or not, they are not the room."""
        if not len(self._claimed):
            return self.total
        verdicts = self.total.copy()
        verdicts.put(self._claimed, 0)
        return verdicts

    def independent(self, cells: np.ndarray, room: Room) -> np.ndarray:
        """What owes nothing to the mixtures or the last matte. NaN for claimed cells: they have their own mixtures."""
        odds = self._config.vote_weight * self.belief.take(cells) + room.evidence.take(cells)
        if len(self._claimed):
            odds[np.isin(cells, self._claimed, kind="table")] = np.nan
        return odds


@kernel
def _gather(
    numbers: Numbers,
    votes: np.ndarray,
    weights: np.ndarray,
    alpha: np.ndarray,
    likeness: np.ndarray,
    room: np.ndarray,
    last_edge: np.ndarray,
    left: int,
    top: int,
    right: int,
    bottom: int,
    inside_vote: f32,
    belief: np.ndarray,
    total: np.ndarray,
) -> None:
    config = numbers[0]
    prior_vote, prior_weight, vote_weight = config.prior_vote, config.prior_weight, config.vote_weight
    mask_weight, bias, settled = config.mask_weight, config.bias, config.settled
    settled_outside, unsettled = config.settled_outside, config.unsettled
    height, width = votes.shape
    for y in range(height):
        for x in range(width):
            prior = inside_vote if last_edge[y, x] == 255 else prior_vote
            belief[y, x] = (votes[y, x] + prior_weight * prior) / (weights[y, x] + prior_weight)
        for x in range(width):
            total[y, x] = -DECIDED
        if top <= y < bottom:
            for x in range(np.uint64(left), np.uint64(right)):
                last_matte = likeness[y, x] * (f32(2) * alpha[y, x] - f32(1))
                odds = vote_weight * belief[y, x] + room[y, x] + mask_weight * last_matte + bias
                most = -settled_outside - unsettled * (f32(1) - likeness[y, x]) ** 4  # a change may be an arm
                inside = (last_edge[y, x] == 255) & (alpha[y, x] > f32(0.99)) & (odds > settled)
                outside = (last_edge[y, x] == 0) & (alpha[y, x] < f32(0.01)) & (odds < most)
                total[y, x] = DECIDED if inside else -DECIDED if outside else odds
