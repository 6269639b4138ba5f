"""How the light changed from one frame to the next."""

import numpy as np

from core.compiled import kernel, zeroed

_BINS_AN_OCTAVE = 48
_OCTAVES = 4  # each way
_DARKEST, _BRIGHTEST = 4, 248  # values outside are clipped, and say nothing of the gain


def exceeds(gain: np.ndarray, share: float) -> bool:
    """Whether it changes any channel by more than that."""
    return max(abs(factor - 1) for factor in gain.tolist()) > share


def relit(planes: np.ndarray, gain: np.ndarray) -> np.ndarray:
    """Three planes under a changed light, of the same type."""
    return np.minimum(planes * gain[:, None, None], 255).astype(planes.dtype, copy=False)


@kernel
def light_gain(now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """The factor by which each channel of most cells changed. Both are (5, N) samples of the same cells."""
    gain = np.empty(3, np.float32)
    for channel in range(3):
        new, old = now[2 + channel], before[2 + channel]
        counts = zeroed(np.empty(2 * _OCTAVES * _BINS_AN_OCTAVE + 1, np.int32))
        usable = 0
        for n in range(0, len(new), 3):
            if min(new[n], old[n]) > _DARKEST and max(new[n], old[n]) < _BRIGHTEST:
                octaves = min(max(np.log2(new[n] / old[n]), -_OCTAVES), _OCTAVES)
                counts[int((octaves + _OCTAVES) * _BINS_AN_OCTAVE + 0.5)] += 1
                usable += 1
        if usable < 20:
            gain[channel] = 1
            continue
        median, seen = 0, counts[0]
        while 2 * seen < usable:
            median += 1
            seen += counts[median]
        rough = np.float32(2 ** (median / _BINS_AN_OCTAVE - _OCTAVES))
        new_sum = old_sum = np.float32(1)
        for n in range(len(new)):  # the median is coarse, so finish with the cells that agree with it
            if (
                abs(new[n] - rough * old[n]) < np.float32(4) + np.float32(0.03) * new[n]
                and max(new[n], old[n]) < _BRIGHTEST
            ):
                new_sum += new[n]
                old_sum += old[n]
        gain[channel] = new_sum / old_sum
    return gain


@kernel
def sensor_noise(now: np.ndarray, before: np.ndarray, gain: np.ndarray) -> float:
    """The squared colour change that is typical of a cell that shows the same thing in both frames."""
    level = np.float32(50)
    for _ in range(4):  # the mean of those below a multiple of the last mean closes in on the quiet cells
        total, count = np.float32(1), np.float32(1)
        for n in range(now.shape[1]):
            change = np.float32(0)
            for channel in range(3):
                change += (now[2 + channel, n] - gain[channel] * before[2 + channel, n]) ** 2
            quiet = np.float32(change < np.float32(3) * level)
            total += quiet * change
            count += quiet
        level = total / count
    return float(level)
