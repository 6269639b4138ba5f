"""Gaussian mixtures over (x, y, colour), and MAP-EM to fit them.

Equation numbers are those of Goldberger and Greenspan, "Context-based segmentation of image sequences".
Samples are float32 of shape (5, N): two rows of position, then three of colour.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from core.compiled import inline, kernel, zeroed

FEATURES = 5
SPATIAL = 2
FIXED = math.inf
_BLOCK = 512  # samples at a time, so that one block's densities stay in the first-level cache
f32 = np.float32


@dataclass(frozen=True)
class Mixture:
    weights: np.ndarray  # (K,)
    means: np.ndarray  # (K, 5)
    covariances: np.ndarray  # (K, 5, 5)

    def __len__(self) -> int:
        return len(self.weights)

    def select(self, which: np.ndarray | slice) -> Mixture:
        """Some of the components, with weights that sum to one again."""
        weights = self.weights[which]
        return Mixture(weights / weights.sum(), self.means[which], self.covariances[which])

    def joined(self, other: Mixture, share: float) -> Mixture:
        """One mixture in which these components weigh `share` and the other's weigh the rest."""
        return Mixture(
            np.concatenate((self.weights * share, other.weights * (1 - share))),
            np.concatenate((self.means, other.means)),
            np.concatenate((self.covariances, other.covariances)),
        )

    def supported(self, least_weight: float) -> Mixture:
        """Without the components that too few samples support. The heaviest always stays."""
        return self.select(self.weights >= min(least_weight, self.weights.max()))

    def widened(self, space: float, colour: float) -> Mixture:
        """With the variances of position and of colour multiplied."""
        return Mixture(self.weights, self.means, self.covariances * _variance_factors(space, colour))

    def knows_colours(self, samples: np.ndarray) -> np.ndarray:
        """Whether each sample's colour, wherever it is, lies within three deviations of some component's."""
        offsets = samples[None, SPATIAL:] - self.means[:, SPATIAL:, None]
        precisions = np.linalg.inv(self.covariances[:, SPATIAL:, SPATIAL:])
        return ((precisions @ offsets * offsets).sum(1) < 9).any(0)

    def relit(self, gain: np.ndarray) -> Mixture:
        """Under a light that multiplies each colour channel by its gain. Noise does not dim, so variances stay."""
        return Mixture(self.weights, self.means * (1, 1, *gain.tolist()), self.covariances)

    def log_density(self, samples: np.ndarray) -> np.ndarray:
        """log p(z) of each sample (equation 6), shape (N,)."""
        out = np.empty(samples.shape[1], f32)
        _expect(self.weights, self.means, self.covariances, samples, out, np.empty((len(self), 0), f32))
        return out

    def typical_log_density(self) -> float:
        """About the mean of log p(z) over the mixture's own samples."""
        entropies = np.linalg.slogdet(2 * math.pi * math.e * self.covariances)[1] / 2
        return float(self.weights @ (np.log(self.weights + 1e-30) - entropies))

    def responsibilities(self, samples: np.ndarray) -> np.ndarray:
        """The E-step (equation 11), shape (K, N)."""
        out = np.empty((len(self), samples.shape[1]), f32)
        _expect(self.weights, self.means, self.covariances, samples, np.empty(samples.shape[1], f32), out)
        return out


@dataclass(frozen=True)
class Learning:
    """How far an M-step may move from its prior.

    A strength is beta as a share of the sample count: 0 gives maximum likelihood and FIXED keeps the prior.
    """

    space: float = 0.0
    colour: float = 0.0
    weights: float = 0.0
    coupled: bool = False  # full covariances; this needs equal strengths for space and colour
    noise: tuple[float, float] = (1e-6, 1e-6)  # variance added to each sample's position and colour


def maximise(prior: Mixture, samples: np.ndarray, responsibilities: np.ndarray, learning: Learning) -> Mixture:
    """The M-step (equations 12 and 14 to 16), which every mixture in the project goes through."""
    count = samples.shape[1]
    # Kernels assume finite numbers; at this strength the data's share rounds to nothing.
    space, colour, weights = (count * min(each, 1e30) for each in (learning.space, learning.colour, learning.weights))
    parts = (prior.weights, prior.means, prior.covariances)
    return Mixture(
        *_maximise(*parts, samples, responsibilities, space, colour, weights, learning.coupled, *learning.noise)
    )


def adapt(
    prior: Mixture, samples: np.ndarray, learning: Learning, iterations: int = 1, widening: float = 1.0
) -> Mixture:
    """MAP-EM from `prior`. For the first E-step, the covariances that may change are multiplied by `widening`."""
    mixture = prior if widening == 1 else prior.widened(widening, 1 if learning.colour == FIXED else widening)
    for _ in range(iterations):
        mixture = maximise(prior, samples, mixture.responsibilities(samples), learning)
    return mixture


def fit(samples: np.ndarray, components: int, learning: Learning, iterations: int) -> Mixture:
    """Maximum-likelihood EM from nothing. Only `learning`'s covariance shape and noise apply."""
    groups = _split(samples, components)
    count = int(groups.max()) + 1
    members = (groups == np.arange(count)[:, None]).astype(f32)
    blank = Mixture(np.full(count, 1 / count), np.tile(samples.mean(1, float), (count, 1)), np.zeros((count, 5, 5)))
    free = Learning(coupled=learning.coupled, noise=learning.noise)
    return adapt(maximise(blank, samples, members, free), samples, free, iterations)


@cache
def _variance_factors(space: float, colour: float) -> np.ndarray:
    deviations = np.sqrt([space] * SPATIAL + [colour] * (FEATURES - SPATIAL))
    return np.outer(deviations, deviations)


def _split(samples: np.ndarray, components: int) -> np.ndarray:
    """A group for each sample, by cutting the most scattered group at its mean again and again: no random start."""
    groups = np.zeros(samples.shape[1], np.intp)
    if components == 1:
        return groups
    scatter = np.zeros((components, FEATURES))
    scatter[0] = samples.var(1) * samples.shape[1]
    for new in range(1, components):
        old, feature = divmod(int(scatter.argmax()), FEATURES)
        if scatter[old, feature] < 1e-3:
            break
        members = np.flatnonzero(groups == old)
        values = samples[:, members]
        above = values[feature] > values[feature].mean(dtype=float)
        groups[members[above]] = new
        for group, part in ((old, values[:, ~above]), (new, values[:, above])):
            scatter[group] = part.var(1, float) * part.shape[1]
    return groups


@inline
def _exp(x: np.float32) -> np.float32:
    """exp(x) for x <= 0 to four digits, in arithmetic that vectorises: a Taylor series of x / 32, squared 5 times."""
    t = max(x, f32(-40)) * f32(1 / 32)
    e = f32(1) + t * (f32(1) + t * (f32(1 / 2) + t * (f32(1 / 6) + t * (f32(1 / 24) + t * f32(1 / 120)))))
    for _ in range(5):
        e *= e
    return e


@inline
def _whiten(covariance: np.ndarray, out: np.ndarray) -> float:
    """Fill `out` with the inverse of the Cholesky factor, and return half the log-determinant."""
    factor = zeroed(np.empty((FEATURES, FEATURES)))
    root_determinant = 1.0
    for i in range(FEATURES):
        for j in range(i + 1):
            rest = covariance[i, j]
            for m in range(j):
                rest -= factor[i, m] * factor[j, m]
            factor[i, j] = math.sqrt(max(rest, 1e-9)) if i == j else rest / factor[j, j]
        root_determinant *= factor[i, i]
        for j in range(i + 1):
            rest = 1.0 if i == j else 0.0
            for m in range(j, i):
                rest -= factor[i, m] * out[m, j]
            out[i, j] = rest / factor[i, i]
    return math.log(root_determinant)


@kernel
def _expect(
    weights: np.ndarray,
    means: np.ndarray,
    covariances: np.ndarray,
    samples: np.ndarray,
    log_density: np.ndarray,
    responsibilities: np.ndarray,
) -> None:
    """Fill `responsibilities` (K, N) or, if that has no columns, `log_density` (N,)."""
    components, count = len(weights), samples.shape[1]
    whitening = np.empty((components, FEATURES, FEATURES), f32)
    log_scale = np.empty(components, f32)
    for k in range(components):
        normaliser = _whiten(covariances[k], whitening[k]) + FEATURES / 2 * math.log(2 * math.pi)
        log_scale[k] = math.log(max(weights[k], 1e-30)) - normaliser
    terms, peak, total = np.empty((components, _BLOCK), f32), np.empty(_BLOCK, f32), np.empty(_BLOCK, f32)
    for start in range(0, count, _BLOCK):
        size = min(_BLOCK, count - start)
        z0, z1, z2 = samples[0, start:], samples[1, start:], samples[2, start:]
        z3, z4 = samples[3, start:], samples[4, start:]
        for n in range(size):
            peak[n], total[n] = -1e30, 0
        for k in range(components):
            w, term, scale = whitening[k], terms[k], log_scale[k]
            m0, m1, m2, m3, m4 = (
                f32(means[k, 0]),
                f32(means[k, 1]),
                f32(means[k, 2]),
                f32(means[k, 3]),
                f32(means[k, 4]),
            )
            w00, w10, w11, w20, w21, w22 = w[0, 0], w[1, 0], w[1, 1], w[2, 0], w[2, 1], w[2, 2]
            w30, w31, w32, w33 = w[3, 0], w[3, 1], w[3, 2], w[3, 3]
            w40, w41, w42, w43, w44 = w[4, 0], w[4, 1], w[4, 2], w[4, 3], w[4, 4]
            for n in range(size):
                d0, d1, d2, d3, d4 = z0[n] - m0, z1[n] - m1, z2[n] - m2, z3[n] - m3, z4[n] - m4
                u0, u1, u2 = w00 * d0, w10 * d0 + w11 * d1, w20 * d0 + w21 * d1 + w22 * d2
                u3 = w30 * d0 + w31 * d1 + w32 * d2 + w33 * d3
                u4 = w40 * d0 + w41 * d1 + w42 * d2 + w43 * d3 + w44 * d4
                term[n] = scale - f32(0.5) * (u0 * u0 + u1 * u1 + u2 * u2 + u3 * u3 + u4 * u4)
            for n in range(size):
                peak[n] = max(peak[n], term[n])
        for k in range(components):
            term = terms[k]
            for n in range(size):
                term[n] = _exp(term[n] - peak[n])
                total[n] += term[n]
        if responsibilities.shape[1]:
            for k in range(components):
                term, out = terms[k], responsibilities[k, start:]
                for n in range(size):
                    out[n] = term[n] / total[n]
        else:
            for n in range(size):
                log_density[start + n] = peak[n] + math.log(total[n])


@kernel
def _maximise(
    prior_weights: np.ndarray,
    prior_means: np.ndarray,
    prior_covariances: np.ndarray,
    samples: np.ndarray,
    responsibilities: np.ndarray,
    beta_space: float,
    beta_colour: float,
    beta_weights: float,
    coupled: bool,
    space_noise: float,
    colour_noise: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    components, count = responsibilities.shape
    weights, means = np.empty(components), np.empty((components, FEATURES))
    covariances = zeroed(np.empty((components, FEATURES, FEATURES)))
    weighted, shift = np.empty(count, f32), np.empty(FEATURES)
    for k in range(components):
        w, total = responsibilities[k], f32(0)
        for n in range(count):
            total += w[n]
        support = total + 1e-9  # equation 12
        weights[k] = (support + beta_weights * prior_weights[k]) / (count + beta_weights)  # equation 15
        # Equation 16, with moments taken about the prior's mean so that float32 sums keep their digits.
        for i in range(FEATURES):
            beta = (beta_space if i < SPATIAL else beta_colour) * prior_weights[k]  # equation 14
            c = support / (support + beta) if support > 1e-4 else 0.0
            z, centre, first = samples[i], f32(prior_means[k, i]), f32(0)
            for n in range(count):
                weighted[n] = w[n] * (z[n] - centre)
                first += weighted[n]
            shift[i] = c * first / support
            means[k, i] = prior_means[k, i] + shift[i]
            for j in range(0 if coupled or i < SPATIAL else SPATIAL, i + 1):
                z, centre, second = samples[j], f32(prior_means[k, j]), f32(0)
                for n in range(count):
                    second += weighted[n] * (z[n] - centre)
                noise = 0.0 if i != j else space_noise if i < SPATIAL else colour_noise
                value = c * (second / support + noise) + (1 - c) * prior_covariances[k, i, j] - shift[i] * shift[j]
                covariances[k, i, j] = covariances[k, j, i] = value
    return weights, means, covariances
