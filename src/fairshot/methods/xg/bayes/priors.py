"""What is believed of the fixed effects before the shots are seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize
from scipy.special import expit, log_ndtr, logit, ndtr

from fairshot.errors import FairshotError
from fairshot.methods.xg.bayes.design import INTERCEPT, SCALES, Floats

# The mode of the Rayleigh prior on how much groups differ, in log-odds. A prior that is highest at zero lets a season
# in which teams happen to look alike shrink every interval to nothing.
GROUP_SD = 0.3
TRANSFERRED_SD = 0.5
_WEAK_SD, _WEAK_INTERCEPT_SD, _FLAT_SD, _SKEW_SCALE = 2.5, 5.0, 50.0, 5.0
_LEANS = {"distance_m": -1, "defenders_in_cone": -1, "off_centre_deg": -1}
_LEANS |= {"open_angle_deg": 1, "angle_deg": 1, "nearest_defender_m": 1}
_USUAL_CHANCE = 0.07
# Nine times in ten the odds are within this factor of what the coach says.
SURENESS = {"A hunch": 3.0, "Fairly sure": 1.5, "Very sure": 1.15}


@dataclass(frozen=True)
class Prior:
    """A normal over the intercept and `features`. A `skew` makes independent components skew-normal."""

    features: tuple[str, ...]
    mean: tuple[float, ...]
    covariance: tuple[tuple[float, ...], ...]
    skew: tuple[float, ...]  # the shape over the scale
    learnt_from: tuple[str, ...] = ()  # the `marks` of the matches behind a transferred prior

    def arrays(self) -> tuple[Floats, Floats, Floats]:
        """The mean, the precision and the skew."""
        return np.array(self.mean), np.asarray(np.linalg.inv(self.covariance), float), np.array(self.skew)

    @property
    def vague(self) -> bool:
        """Whether it says next to nothing of some feature."""
        return bool((np.diag(self.covariance)[1:] >= _WEAK_SD**2).any())

    def draws(self, count: int = 4_000) -> Floats:
        random = np.random.default_rng(0)
        away = random.multivariate_normal(np.zeros(len(self.mean)), self.covariance, count)
        kept = (np.array(self.skew) == 0) | (random.random(away.shape) < ndtr(away * self.skew))
        return np.asarray(self.mean + np.where(kept, away, -away))


@dataclass(frozen=True)
class Belief:
    """For a feature, how many times as likely one step makes a goal. For the intercept, the typical shot's chance."""

    value: float
    sureness: str


def weak(features: Sequence[str]) -> Prior:
    return _independent(features, np.zeros(len(features) + 1), np.r_[_WEAK_INTERCEPT_SD, [_WEAK_SD] * len(features)])


def flat(features: Sequence[str]) -> Prior:
    """Flat wherever a likelihood is not, and still proper."""
    return _independent(features, np.zeros(len(features) + 1), np.full(len(features) + 1, _FLAT_SD))


def skew_normal(features: Sequence[str]) -> Prior:
    """Scholtes and Karakuş's: location and shape are both 1 or both -1, the way that football expects."""
    leans = np.array([_LEANS.get(name, 0) for name in (INTERCEPT, *features)], dtype=float)
    return _independent(features, leans, np.full(len(leans), _SKEW_SCALE), leans / _SKEW_SCALE)


def from_beliefs(otherwise: Prior, beliefs: Mapping[str, Belief]) -> Prior:
    """What the coach does not speak of stays as it is in `otherwise`."""
    features, mean, covariance = otherwise.features, np.array(otherwise.mean), np.array(otherwise.covariance)
    typical = beliefs[INTERCEPT].value if INTERCEPT in beliefs else _USUAL_CHANCE
    for at, name in enumerate((INTERCEPT, *features)):
        if belief := beliefs.get(name):
            chance = typical if name == INTERCEPT else typical * belief.value
            if not 0 < chance < 1:
                what = "The typical shot" if name == INTERCEPT else SCALES[name].step
                raise FairshotError(f"{what} would score {chance:.0%} of the time. Choose a number that can be true.")
            mean[at] = logit(chance) - (name != INTERCEPT) * logit(typical)
            covariance[at, :] = covariance[:, at] = 0
            covariance[at, at] = (np.log(SURENESS[belief.sureness]) / 1.645) ** 2
    return replace(_prior(features, mean, covariance), learnt_from=otherwise.learnt_from)


def transferred(features: Sequence[str], x: Floats, outcome: Floats) -> Prior:
    """The source's posterior, its covariance scaled so that the standard deviations average one half.

    `outcome` is goals, or another model's chances. The weak prior keeps a feature that barely varies finite.
    """
    mean, covariance = mode(x, outcome, weak(features))
    return _prior(features, mean, covariance * (TRANSFERRED_SD / np.sqrt(np.diag(covariance)).mean()) ** 2)


def mode(x: Floats, outcome: Floats, prior: Prior) -> tuple[Floats, Floats]:
    """The posterior's mode without group effects, and the covariance of the normal that fits there."""
    mean, precision, skew = prior.arrays()

    def cost(effects: Floats) -> tuple[float, Floats]:
        away, margin = effects - mean, x @ effects
        lean = log_ndtr(skew * away)
        value = (np.logaddexp(0, margin) - outcome * margin).sum() + away @ precision @ away / 2 - lean.sum()
        pull = skew * np.exp(-((skew * away) ** 2) / 2 - lean) / np.sqrt(2 * np.pi)
        return value, x.T @ (expit(margin) - outcome) + precision @ away - pull

    def curvature(effects: Floats) -> Floats:
        chance = expit(x @ effects)
        return np.asarray((x * (chance * (1 - chance))[:, None]).T @ x + precision)

    best = optimize.minimize(cost, mean, jac=True, hess=curvature, method="trust-exact").x
    return best, np.asarray(np.linalg.inv(curvature(best)), float)


def _independent(features: Sequence[str], mean: Floats, sd: Floats, skew: Floats | None = None) -> Prior:
    return _prior(features, mean, np.diag(sd**2), skew)


def _prior(features: Sequence[str], mean: Floats, covariance: Floats, skew: Floats | None = None) -> Prior:
    skew = np.zeros(len(mean)) if skew is None else skew
    rows = tuple(map(tuple, ((covariance + covariance.T) / 2).tolist()))
    return Prior(tuple(features), tuple(mean.tolist()), rows, tuple(skew.tolist()))
