"""The room as each cell last showed it: the local half of the "global-local" background that Yu et al. suggest."""

import math
from types import EllipsisType

import cv2
import numpy as np

from core.compiled import Numbers, kernel, zeroed
from core.config import Config
from core.grid import Box, Grid
from core.light import exceeds, relit
from core.warp import warp

f32 = np.float32
NOVEL = 1.5  # evidence from which a cell shows something new
KNOWN = 0.3  # support from which a colour is a better guess than what lies beside the person
_LEAST_STIR, _ASIDE = 150, 25  # cells: so many, and so far from the people
_ESTABLISHED = 0.5  # support from which a cell no longer takes a change for its own restlessness
_SHAKY, _SHAKY_LOSS = 0.2, 0.05  # a hidden cell with less support than the first loses the second in each lesson
_SCREEN = 4.0  # restlessness that is more than noise
_TRUST_REGAINED = 0.05  # at each comparison
_SWAY, _SWEEP = 3.0, 6.0  # cells by which the camera moves: up to the first, the memory keeps in step with it
_STRIPS = 8
_SLIGHT = 0.03  # a change of light that can wait for the next lesson
_BLOWN_OUT = 236  # such a cell has no hue left to show that it is the same wall, only brighter


class Room:
    def __init__(self, grid: Grid, config: Config) -> None:
        self._config = config
        self.colours = grid.colours.astype(f32)
        # `support` says from 0 to 1 how sure it is that a cell's colour is the room's.
        # `evidence` is log-odds: for a person where the frame differs from a supported colour, against where not.
        self.support, self.evidence = np.zeros((2, grid.height, grid.width), f32)
        # A `difference` of 1 parts "the same" from "different". `restlessness` widens a cell's tolerance.
        self.difference, self.restlessness = np.zeros((2, grid.height, grid.width), f32)
        self.light = np.ones(3, f32)  # the change of light that `colours` has yet to follow
        self.trust = config.room_trust  # falls when the room stops matching, as when a lamp lights part of it

    def move(self, matrix: np.ndarray) -> None:
        """Follow the camera by a 2x3 transform. What comes into view has no support."""
        size = self.support.shape[::-1]
        warp(self.colours, matrix)
        self.restlessness[:] = cv2.warpAffine(self.restlessness, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        self.support[:] = cv2.warpAffine(self.support, matrix, size)

    def regrade(self, factors: np.ndarray, offsets: np.ndarray) -> None:
        """Scale and shift each channel."""
        self.colours *= factors[:, None, None]
        self.colours += offsets[:, None, None]
        self.colours.clip(0, out=self.colours)

    def forget(self, cells: np.ndarray | EllipsisType = ...) -> None:
        """A boolean mask, or all."""
        self.support[cells] = self.evidence[cells] = self.restlessness[cells] = 0

    def adopt(self, grid: Grid, cells: np.ndarray) -> None:
        """Take the cells of a boolean mask to show the room as it now is."""
        np.divide(grid.colours, self.light[:, None, None], self.colours, where=cells)
        self.difference[cells], self.support[cells] = 0, np.maximum(self.support[cells], _ESTABLISHED)

    def compare(self, grid: Grid, gain: np.ndarray, noise: float) -> None:
        """Set `difference` for this frame."""
        numbers = self._config.numbers
        self.light *= gain
        if exceeds(self.light, _SLIGHT):  # the edge reads `colours` as they are
            self.colours, self.light[:] = relit(self.colours, self.light), 1
        pictures = (grid.colours, self.colours, self.light)
        _compare(numbers, *pictures, f32(grid.black), noise, self.restlessness, self.difference)

    def weigh(self, covered: np.ndarray, shake: float = 0.0) -> None:
        """Set `evidence` from `difference`.

        `covered` marks the cells that people covered in the last frame, and `shake` is how far the camera has moved.
        """
        config = self._config
        # People upset a few strips of the picture; a new lamp or a camera that could not be followed upsets most.
        upset = sorted(_upset_shares(self.difference, self.support, covered).tolist())[_STRIPS // 2 - 1]
        deserved = (config.upset_limit - upset) / (0.8 * config.upset_limit)
        followed = (_SWEEP - shake) / (_SWEEP - _SWAY)  # a sweep over open sky upsets few strips
        self.trust = max(0.0, min(config.room_trust, self.trust + _TRUST_REGAINED, deserved, followed))
        for_person, against = f32(self.trust * config.room_for), f32(self.trust * config.room_against)
        _weigh(self.difference.ravel(), self.support.ravel(), for_person, against, self.evidence.ravel())

    def stirs(self, people: Box | None) -> bool:
        """Whether something new shows in an empty room, or well away from the box round the people."""
        novel = self.evidence[::4] > NOVEL
        if people:
            novel[:, max(people.left - _ASIDE, 0) : people.right + _ASIDE] = False
        return bool(4 * np.count_nonzero(novel) > _LEAST_STIR)

    def learn(self, grid: Grid, covered: np.ndarray, belief: np.ndarray, total: np.ndarray, motion: float) -> None:
        """Support follows the scout's `belief` more than the `total` evidence, or the room would confirm its mistakes.

        What stays put while the person moves by `motion` cells is more likely the room. Time alone counts for
        nothing, so someone who sits still is never absorbed.
        """
        config, difference, covered = self._config, self.difference.ravel(), covered.ravel()
        left_behind = f32(min(motion * config.left_behind, config.left_behind_limit))
        support, belief = self.support.ravel(), _opinion(belief.ravel(), total.ravel(), f32(config.room_judged))
        steps = _learn_support(config.numbers, grid.colours[1], difference, covered, belief, left_behind, support)
        _learn_restlessness(config.numbers, difference, covered, belief, support, grid.width, self.restlessness.ravel())
        _learn_colours(grid.colours.reshape(3, -1), self.light, steps, self.colours.reshape(3, -1))
        self.light[:] = 1


@kernel
def _compare(
    numbers: Numbers,
    colours: np.ndarray,
    room: np.ndarray,
    light: np.ndarray,
    black: f32,
    sensor_noise: float,
    restlessness: np.ndarray,
    difference: np.ndarray,
) -> None:
    """A shadow, which scales all three channels alike from `black` up, counts for much less than a change of hue."""
    config = numbers[0]
    darkest, brightest, shadow_cost = config.deepest_shadow, config.lifted_shadow, config.shadow_cost
    noise = f32(config.room_match**2 * (config.room_noise**2 + config.room_sensor_noise * sensor_noise))
    relative_noise = f32((config.room_match * config.room_relative_noise) ** 2 / 3)
    light_b, light_g, light_r = light[0], light[1], light[2]
    now, then, excuse, out = (
        colours.reshape(3, -1),
        room.reshape(3, -1),
        restlessness.reshape(-1),
        difference.reshape(-1),
    )
    for i in range(len(out)):
        b, g, r = f32(now[0, i]), f32(now[1, i]), f32(now[2, i])
        room_b, room_g = min(then[0, i] * light_b, f32(255)), min(then[1, i] * light_g, f32(255))
        room_r = min(then[2, i] * light_r, f32(255))
        most = brightest if min(b, g, r) < f32(_BLOWN_OUT) else f32(1)
        b, g, r = b - black, g - black, r - black
        room_b, room_g, room_r = room_b - black, room_g - black, room_r - black
        power = room_b**2 + room_g**2 + room_r**2 + f32(1)
        shade = min(max((b * room_b + g * room_g + r * room_r) / power, darkest), most)
        unexplained = (b - shade * room_b) ** 2 + (g - shade * room_g) ** 2 + (r - shade * room_r) ** 2
        unexplained += shadow_cost * (shade - f32(1)) ** 2 * power
        out[i] = math.sqrt(unexplained / ((noise + relative_noise * power) * (f32(1) + excuse[i])))


@kernel
def _upset_shares(difference: np.ndarray, support: np.ndarray, covered: np.ndarray) -> np.ndarray:
    """For each upright strip, the share of its known and uncovered room that differs."""
    height, width = support.shape
    known, upset = zeroed(np.empty(width, f32)), zeroed(np.empty(width, f32))
    for y in range(0, height, 4):
        for x in range(width):
            weight = support[y, x] * (f32(1) - f32(covered[y, x]))
            known[x] += weight
            upset[x] += weight if difference[y, x] > f32(1) else f32(0)
    shares = np.empty(_STRIPS)
    for strip in range(_STRIPS):
        strip_known, strip_upset = 1.0, 0.0
        for x in range(strip * width // _STRIPS, (strip + 1) * width // _STRIPS):
            strip_known, strip_upset = strip_known + known[x], strip_upset + upset[x]
        shares[strip] = strip_upset / strip_known
    return shares


@kernel
def _weigh(difference: np.ndarray, support: np.ndarray, for_person: f32, against: f32, evidence: np.ndarray) -> None:
    for i in range(len(evidence)):
        weight = for_person / difference[i] if difference[i] > f32(1) else against
        evidence[i] = support[i] * (difference[i] - f32(1)) * weight


@kernel
def _opinion(belief: np.ndarray, total: np.ndarray, share: f32) -> np.ndarray:
    opinion = np.empty(len(belief), f32)
    for i in range(len(belief)):
        least = f32(-6) if belief[i] < f32(0) else f32(0)  # against the networks, the total is the room's own word
        opinion[i] = belief[i] + share * min(max(total[i], least), f32(6))
    return opinion


@kernel
def _learn_support(
    numbers: Numbers,
    green: np.ndarray,
    difference: np.ndarray,
    covered: np.ndarray,
    belief: np.ndarray,
    left_behind: f32,
    support: np.ndarray,
) -> np.ndarray:
    """Update `support`, and return how far each cell's colour is to move towards the frame's."""
    config = numbers[0]
    gain, covered_gain = config.room_gain, config.room_covered_gain
    doubt, hidden_doubt = config.room_doubt, config.room_hidden_doubt
    forget, rate, per_level = config.room_forget, config.room_rate, f32(1) / config.room_texture
    width, levels = green.shape[1], green.reshape(-1)
    steps, texture = np.empty(len(support), f32), zeroed(np.empty(len(support), f32))
    left, right, above, below, middle = (
        levels[width - 1 :],
        levels[width + 1 :],
        levels,
        levels[2 * width :],
        texture[width:],
    )
    for i in range(len(support) - 2 * width):  # a flat cell looks the same whether or not it moved
        middle[i] = min((abs(f32(right[i]) - f32(left[i])) + abs(f32(below[i]) - f32(above[i]))) * per_level, f32(1))
    for i in range(len(support)):
        same, free, vote = difference[i] < f32(1), covered[i] == 0, -belief[i]
        if same:
            vote += left_behind * texture[i] ** 2 if difference[i] < f32(0.5) else f32(0)
            won, lost = (gain, hidden_doubt) if free else (covered_gain, doubt)
            change = vote * (won if vote > f32(0) else lost)
        elif free:  # the room itself has changed
            change = -forget * max(f32(1), vote * f32(0.25))
        else:  # hidden behind someone
            change = -doubt * max(vote, f32(0)) - (f32(_SHAKY_LOSS) if support[i] < f32(_SHAKY) else f32(0))
        support[i] = min(max(support[i] + change, f32(0)), f32(1))
        steps[i] = (rate if free else f32(0)) if same else (f32(1) if support[i] == f32(0) else f32(0))
    return steps


@kernel
def _learn_restlessness(
    numbers: Numbers,
    difference: np.ndarray,
    covered: np.ndarray,
    belief: np.ndarray,
    support: np.ndarray,
    width: int,
    restlessness: np.ndarray,
) -> None:
    """A running variance in units of the noise. The floor of 1e-3 keeps it from the slow subnormal numbers."""
    config = numbers[0]
    rate, spread, match, contagion = (
        config.room_variance_rate,
        config.room_spread,
        config.room_match * config.room_match,
        config.room_contagion,
    )
    own, false_alarm, calming = np.empty(len(support), f32), config.false_alarm, config.room_calming
    for i in range(len(support)):
        learning = (covered[i] == 0) & ((difference[i] < f32(1)) | (support[i] < f32(_ESTABLISHED)))
        learning |= belief[i] < false_alarm
        before = restlessness[i]
        seen = spread * min(match * difference[i] * difference[i], f32(12)) * (f32(1) + before) + f32(1e-3)
        pace = rate if (seen > before) | (before < f32(_SCREEN)) else calming
        own[i] = before + (pace if learning else f32(0)) * (min(seen, f32(1e3)) - before)
    start = 2 * width
    left, right, middle, below, out = (
        own[start - 2 :],
        own[start + 2 :],
        own[start:],
        own[2 * start :],
        restlessness[start:],
    )
    for i in range(start):
        restlessness[i], restlessness[-1 - i] = own[i], own[-1 - i]
    for i in range(len(below)):
        out[i] = max(middle[i], contagion * f32(math.sqrt(max(left[i] * right[i], own[i] * below[i]))))


@kernel
def _learn_colours(colours: np.ndarray, light: np.ndarray, steps: np.ndarray, room: np.ndarray) -> None:
    for channel in range(3):
        plane, now, factor = room[channel], colours[channel], light[channel]
        for i in range(len(plane)):
            lit = min(plane[i] * factor, f32(255))
            plane[i] = lit + steps[i] * (f32(now[i]) - lit) + f32(1e-6)  # again, no subnormal numbers
