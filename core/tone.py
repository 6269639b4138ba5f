"""A change of contrast, as when glare comes over the lens or the camera picks another tone curve.

One gain cannot follow that: dark cells change by another factor than bright ones, and would look new.
"""

import numpy as np

from core.compiled import kernel, zeroed
from core.grid import Grid
from core.room import KNOWN, Room

f32 = np.float32
_STEP = 7  # cells between samples
_LEAST_SAMPLES = 100
_CLIPPED = 250
_BIN, _FEW = 32, 20  # levels; and samples, from which those of one level share their weight
_TOLERANCES = (30.0, 14.0, 7.0)  # for each round of the fit, the misfit that leaves a sample a quarter of its say
_STIFFNESS = 0.03  # the weight that holds black in its place, where the room is all of one level
_STEEPEST = 0.4  # someone who comes before a plain wall fits a slope of 2
_LEAST_CHANGE = 1.5  # levels, as a root mean square
_MOST_LEFT, _MOST_MISFIT = 0.85, 12.0  # share of the misfit, to which no sample adds more than so many levels


def follow_tone(grid: Grid, room: Room, covered: np.ndarray, gain: np.ndarray, noise: float) -> None:
    """Regrade all of the `room`, also behind the people, if a line for each channel maps what shows to this frame.

    `gain` is the change of light that the room has yet to be told of.
    """
    light, lines = room.light * gain, np.zeros((2, 3), f32)
    if _fit(grid.colours, room.colours, light, room.support, covered, f32(noise), lines):
        offset, slope = lines
        room.regrade((2 + slope) / (2 - slope), 2 * offset / (2 - slope) / light)


@kernel
def _fit(
    colours: np.ndarray,
    room: np.ndarray,
    light: np.ndarray,
    support: np.ndarray,
    covered: np.ndarray,
    noise: f32,
    lines: np.ndarray,
) -> bool:
    """Fit now - then = offset + slope (now + then) / 2 into `lines`, and return whether that is a clear gain.

    Against `then` alone, each fit would flatten the room by as much as the two are out of register.
    Each remembered level has a like weight, or a plain wall would decide for the few dark things before it.
    """
    height, width = support.shape
    samples, count = np.empty((8, (height // _STEP + 1) * (width // _STEP + 1)), f32), 0
    weights, says = samples[6], samples[7]
    bins, crowds = np.empty(len(says), np.uint8), zeroed(np.empty(256 // _BIN, f32))
    for y in range(_STEP // 2, height, _STEP):
        for x in range(_STEP // 2, width, _STEP):
            usable = (support[y, x] > KNOWN) & (covered[y, x] == 0)
            for channel in range(3):
                now, then = f32(colours[channel, y, x]), room[channel, y, x] * light[channel]
                samples[channel, count], samples[3 + channel, count] = (now + then) / f32(2), now - then
                usable &= max(now, then) < _CLIPPED
            if usable:
                bins[count] = int(room[1, y, x] * light[1]) // _BIN
                crowds[bins[count]] += 1
                count += 1
    if count < _LEAST_SAMPLES:
        return False
    for n in range(count):
        weights[n] = f32(1) / (crowds[bins[n]] + f32(_FEW))

    for tolerance in _TOLERANCES:
        spread = f32(3 * tolerance**2 + noise)
        for n in range(count):
            misfit = spread
            for channel in range(3):
                misfit += (samples[3 + channel, n] - lines[0, channel] - lines[1, channel] * samples[channel, n]) ** 2
            says[n] = weights[n] * (spread / misfit) ** 2
        for channel in range(3):
            total, x_sum, xx_sum, y_sum, xy_sum = f32(_STIFFNESS), f32(0), f32(1), f32(0), f32(0)
            for n in range(count):
                say, level, step = says[n], samples[channel, n], samples[3 + channel, n]
                total, x_sum, xx_sum = total + say, x_sum + say * level, xx_sum + say * level * level
                y_sum, xy_sum = y_sum + say * step, xy_sum + say * level * step
            lines[1, channel] = (total * xy_sum - x_sum * y_sum) / (total * xx_sum - x_sum * x_sum)
            lines[0, channel] = (y_sum - lines[1, channel] * x_sum) / total
    if max(abs(lines[1, 0]), abs(lines[1, 1]), abs(lines[1, 2])) > _STEEPEST:
        return False

    excess = before = after = f32(0)
    for channel in range(3):
        for n in range(count):
            step, due = samples[3 + channel, n], lines[0, channel] + lines[1, channel] * samples[channel, n]
            excess += weights[n] * (due * due - f32(_LEAST_CHANGE**2))
            before += weights[n] * min(abs(step), f32(_MOST_MISFIT))
            after += weights[n] * min(abs(step - due), f32(_MOST_MISFIT))
    return bool(excess > 0 and after < _MOST_LEFT * before)
