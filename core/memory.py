"""What the engine believed about each cell, carried along the picture's motion to the next frame."""

import numpy as np

from core.compiled import Numbers, inline, kernel
from core.config import Config
from core.flow import Flow
from core.grid import Box, Grid
from core.scan import marked

f32 = np.float32
u32 = np.uint32
DENIED = -1.0  # the sum of the votes, below which they are fresh and against a cell
_LEAST_MOTION = 0.1  # cells
_BAND_MARGIN = 20  # of 255 in the softened outline: beyond it a cell is all person or all room
_HARMLESS = 0.1  # the share of such a change that still counts
_UNLIKE = 0.15
_MOST_DRIFT = 16  # what one cell may count for


class Memory:
    """Maps of shape (H, W) that follow the scene."""

    def __init__(self, grid: Grid, config: Config) -> None:
        self._config = config
        self._maps = np.zeros((3, grid.height, grid.width), f32)
        # The weighted sum of the scout's log-odds, the sum of their weights, and the last matte.
        self.votes, self.weights, self.alpha = self._maps
        self.likeness = np.ones((grid.height, grid.width), f32)  # 1 where a cell looks as it did, 0 where it is new
        self.flow = Flow(grid)
        self.noise = 0.0  # the sensor's, as a squared change of colour

    def vote(self, box: Box, log_odds: np.ndarray, weight: float, only_against: bool = False) -> None:
        """`log_odds` is float32, in the box's shape."""
        _vote(self._config.numbers, log_odds, f32(weight), only_against, box.top, box.left, self._maps)

    def deny(self, cells: np.ndarray) -> None:
        """Put the strongest vote against the cells of a boolean mask in place of all others."""
        self.votes[cells], self.weights[cells] = -self._config.vote_floor, 1

    def remember_matte(self, labels: np.ndarray, band: np.ndarray, alphas: np.ndarray) -> None:
        self.alpha[:] = labels
        self.alpha.put(band, alphas)

    def forget_votes(self) -> None:
        self.votes[:] = self.weights[:] = 0

    def changed_shares(self, cells: np.ndarray, covered: np.ndarray) -> tuple[float, float]:
        """The share that no motion explains: of some cells, given by flat index, and of the covered ones among them."""
        return _changed_shares(self.likeness.ravel(), cells, covered.ravel())

    def mean_likeness(self, cells: np.ndarray) -> float:
        """Over every fifth of some cells, given by flat index."""
        some = self.likeness.take(cells[::5])
        return float(some.sum()) / max(len(some), 1)

    def drift(self, grid: Grid, last: Grid, softened: np.ndarray) -> int:
        """How many cells have changed in a way that refitting the edge would not follow. Also sets `likeness`."""
        config, colours = self._config, (grid.colours.reshape(3, -1), last.colours.reshape(3, -1))
        least = f32((config.drift_difference / last.boost) ** 2 + config.drift_noise * self.noise)
        return _drift(*colours, softened.ravel(), least, self._tolerance(last), self.likeness.ravel())

    def carry(
        self, grid: Grid, last: Grid, softened: np.ndarray, gain: np.ndarray, noise: float, seconds: float
    ) -> None:
        """Move the maps from the last frame to this one. Votes fade with time, and where a cell's looks changed."""
        config, self.noise = self._config, noise
        self.flow.update(grid, float(gain[1]))
        errors, field = self.likeness, self.flow.backward  # `_fade` turns errors into likenesses
        cells = marked(_moving(config.numbers, grid.colours, last.colours, gain, field, softened, noise, errors))
        _carry(cells, grid.colours, last.colours, gain, field, f32(config.flow_favour * noise), errors, self._maps)
        keep = f32(config.vote_keep ** (30 * seconds))
        _fade(errors.ravel(), self._tolerance(grid), keep, self.votes.ravel(), self.weights.ravel())

    def _tolerance(self, grid: Grid) -> tuple[f32, f32]:
        """The squared change that halves likeness, and the part of any change that is put down to noise."""
        return f32((self._config.likeness_scale / grid.boost) ** 2), f32(self._config.noise_allowance * self.noise)


@kernel
def _vote(
    numbers: Numbers, log_odds: np.ndarray, weight: f32, only_against: bool, top: int, left: int, maps: np.ndarray
) -> None:
    config = numbers[0]
    least, most = -config.vote_floor, config.vote_limit
    for y in range(len(log_odds)):
        row, votes, weights = log_odds[y], maps[0, top + y, left:], maps[1, top + y, left:]
        for x in range(len(row)):
            say = f32(0) if only_against and row[x] >= 0 else weight
            votes[x] += say * min(max(row[x], least), most)
            weights[x] += say


@kernel
def _changed_shares(likeness: np.ndarray, cells: np.ndarray, covered: np.ndarray) -> tuple[float, float]:
    changed = people = changed_people = 0
    for cell in cells:
        new = likeness[cell] < _UNLIKE
        changed, people, changed_people = changed + new, people + covered[cell], changed_people + new * covered[cell]
    return changed / len(cells), changed_people / max(people, 1)


@inline
def _likeness(error: f32, tolerance: tuple[f32, f32]) -> f32:
    return tolerance[0] / (tolerance[0] + max(error - tolerance[1], f32(0)))


@kernel
def _drift(
    now: np.ndarray,
    before: np.ndarray,
    softened: np.ndarray,
    least: f32,
    tolerance: tuple[f32, f32],
    likeness: np.ndarray,
) -> int:
    """A cell counts for more the more it changed. The person's inside and the middle of the band do not count."""
    count = f32(0)
    for i in range(len(likeness)):
        error = f32(0)
        for channel in range(3):
            error += (f32(now[channel, i]) - f32(before[channel, i])) ** 2
        likeness[i], share = _likeness(error, tolerance), f32(softened[i])
        watched = (share < f32(_BAND_MARGIN)) | ((share > f32(255 - _BAND_MARGIN)) & (share < f32(255)))
        count += min(error / least, f32(_MOST_DRIFT)) if watched & (error > least) else f32(0)
    return int(count)


@kernel
def _moving(
    numbers: Numbers,
    now: np.ndarray,
    before: np.ndarray,
    gain: np.ndarray,
    flow: np.ndarray,
    softened: np.ndarray,
    noise: float,
    errors: np.ndarray,
) -> np.ndarray:
    """Fill `errors` as if nothing had moved, and return a flat map of the cells that may have."""
    config = numbers[0]
    height, width = errors.shape
    still, fast = f32(config.still_difference**2 + config.still_noise * noise), config.fast_flow**2
    speeds = np.empty(width, f32)
    gains = (gain[0], gain[1], gain[2])
    marks = np.empty((height, width), np.uint8)
    for y in range(height):
        shifts, row, inside, moving = flow[y // 2], errors[y], softened[y], marks[y]
        for block in range(0 if y % 2 else width // 2):
            speeds[2 * block] = speeds[2 * block + 1] = f32(4) * (shifts[block, 0] ** 2 + shifts[block, 1] ** 2)
        for x in range(width):
            error = f32(0)
            for channel in range(3):
                error += (f32(now[channel, y, x]) - gains[channel] * f32(before[channel, y, x])) ** 2
            slow = speeds[x] < fast
            harmless = slow & (inside[x] == 255)  # slow motion inside a person changes no label
            row[x] = error * f32(_HARMLESS) if harmless else error
            swept = (not slow) & (inside[x] > 0)  # a plain sleeve can move without changing
            moving[x] = swept | ((not harmless) & (speeds[x] > f32(_LEAST_MOTION**2)) & (error > still))
    return marks.reshape(-1)


@inline
def _between(planes: np.ndarray, plane: int, i: u32, width: u32, across: f32, down: f32) -> f32:
    top_left, bottom_left = f32(planes[plane, i]), f32(planes[plane, i + width])
    top = top_left + across * (f32(planes[plane, i + u32(1)]) - top_left)
    bottom = bottom_left + across * (f32(planes[plane, i + width + u32(1)]) - bottom_left)
    return top + down * (bottom - top)


@kernel
def _carry(
    cells: np.ndarray,
    colours: np.ndarray,
    last: np.ndarray,
    gain: np.ndarray,
    flow: np.ndarray,
    favour: f32,
    errors: np.ndarray,
    maps: np.ndarray,
) -> None:
    """Each cell either stayed or came along the flow, whichever explains its colour better: flow spills over edges."""
    height, width = errors.shape
    now, before, values, error = colours.reshape(3, -1), last.reshape(3, -1), maps.reshape(3, -1), errors.reshape(-1)
    arrivals, arrived, stride = np.empty((len(cells), 3), f32), 0, u32(width)
    for cell in cells:
        i = u32(cell)
        y, x = divmod(i, stride)
        u = min(max(f32(x) + f32(2) * flow[y >> 1, x >> 1, 0], f32(0)), f32(width - 1.001))
        v = min(max(f32(y) + f32(2) * flow[y >> 1, x >> 1, 1], f32(0)), f32(height - 1.001))
        column, row = np.int32(u), np.int32(v)
        source, across, down = u32(row * width + column), u - f32(column), v - f32(row)
        moved = f32(0)
        for channel in range(3):
            moved += (
                f32(now[channel, i]) - gain[channel] * _between(before, channel, source, stride, across, down)
            ) ** 2
        if moved < error[i] + favour:
            error[i], cells[arrived] = moved, i
            for plane in range(3):
                arrivals[arrived, plane] = _between(values, plane, source, stride, across, down)
            arrived += 1
    for n in range(arrived):
        for plane in range(3):
            values[plane, u32(cells[n])] = arrivals[n, plane]


@kernel
def _fade(errors: np.ndarray, tolerance: tuple[f32, f32], keep: f32, votes: np.ndarray, weights: np.ndarray) -> None:
    for i in range(len(errors)):
        errors[i] = _likeness(errors[i], tolerance)
        # The addend keeps long-forgotten votes from becoming subnormal numbers, which are slow.
        votes[i] = votes[i] * errors[i] * keep + f32(1e-12)
        weights[i] = weights[i] * errors[i] * keep + f32(1e-12)
