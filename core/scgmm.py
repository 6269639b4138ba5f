"""The person's and the room's spatial-colour mixtures, after Yu et al., whose equation numbers these are."""

import numpy as np

from core.config import Config
from core.mixture import FIXED, Learning, Mixture, adapt, fit

LEAST_SAMPLES = 4
_FIT_ITERATIONS = 3  # every later frame goes on refining the start
_LEAST_SUPPORT = 0.5  # samples; a component with fewer is removed
_STRANGE = 4.0  # nats below the mean log-density, from which a sample asks for a new component
_NEWBORN_REACH = 30  # cells and colour levels round the sample that a new component grows from
_RENEWAL_PERIOD, _LONGEST_DELAY = 4, 3  # updates


class Scgmm:
    def __init__(self, person: np.ndarray, room: np.ndarray, config: Config) -> None:
        """Learn both mixtures from labelled samples (equation 7)."""
        self._config = config
        noise = (config.space_noise, config.colour_noise)
        colour_prior = {"constrained": FIXED, "full": 0.0, "adaptive": config.colour_prior}[config.update]
        self._tracking = Learning(config.track_prior, FIXED, config.weight_prior, noise=noise)
        self._updating = Learning(config.space_prior, colour_prior, noise=noise)
        self.person = fit(person, config.person_components, self._updating, _FIT_ITERATIONS)
        self.room = fit(room, config.room_components, self._updating, _FIT_ITERATIONS)
        self._coverage = person.shape[1] / (person.shape[1] + room.shape[1])  # gamma of equation 9
        self._updates = self._delay = 0

    def relight(self, gain: np.ndarray) -> None:
        if self._config.update == "adaptive":
            self.person, self.room = self.person.relit(gain), self.room.relit(gain)

    def track(self, samples: np.ndarray) -> None:
        """Joint tracking (equations 8 to 11, figure 2): one mixture of the whole image, with its colours fixed."""
        config, split = self._config, len(self.person)
        image = self.person.joined(self.room, self._coverage)
        image = adapt(image, samples, self._tracking, config.track_iterations, config.widening)
        self.person, self.room = image.select(slice(split)), image.select(slice(split, None))

    def log_odds(self, samples: np.ndarray) -> np.ndarray:
        """D(room) - D(person) of equation 6."""
        return self.person.log_density(samples) - self.room.log_density(samples)

    def update(self, person: np.ndarray, room: np.ndarray, hurried: bool = False) -> None:
        """The post-update (section 3.3), from samples on each side of the cut. If `hurried`, new components wait."""
        if min(person.shape[1], room.shape[1]) < LEAST_SAMPLES:
            return
        self._coverage = person.shape[1] / (person.shape[1] + room.shape[1])
        self.person, self.room = adapt(self.person, person, self._updating), adapt(self.room, room, self._updating)
        due = (self._updates + 1) % (_RENEWAL_PERIOD // 2) == 0
        self._delay = self._delay + 1 if hurried and due and self._delay < _LONGEST_DELAY else 0
        if self._config.update == "adaptive" and not self._delay:
            self._updates += 1
            if self._updates % _RENEWAL_PERIOD == 0:
                self.person = self._renewed(self.person, person, self._config.person_components)
            elif self._updates % _RENEWAL_PERIOD == _RENEWAL_PERIOD // 2:
                self.room = self._renewed(self.room, room, self._config.room_components)

    def _renewed(self, mixture: Mixture, samples: np.ndarray, most: int) -> Mixture:
        """Remove components without support, and add one where samples have a colour that none explains."""
        mixture = mixture.supported(_LEAST_SUPPORT / samples.shape[1])
        density = mixture.log_density(samples)
        strange = samples.compress(density < density.mean() - _STRANGE, 1)
        if strange.shape[1] < 2:
            return mixture
        seed = strange[:, [self._updates // _RENEWAL_PERIOD % strange.shape[1]]]
        near = strange.compress(np.abs(strange - seed).max(0) < _NEWBORN_REACH, 1)
        newborn = fit(near, 1, self._updating, 0).widened(4, 2)
        return newborn.joined(mixture.select(mixture.weights.argsort()[::-1][: most - 1]), near.shape[1] / len(density))
