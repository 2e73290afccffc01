"""NumPyro's NUTS on the mixed model. Importing it loads JAX, so only work that samples does.

Data and prior are arguments of the compiled code, and are padded to a few sizes. So a fold, another prior or another
dataset of about the same size compiles nothing, and JAX's disk cache serves the next process.
"""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import platformdirs
from jax.scipy.special import log_ndtr
from numpy.typing import NDArray
from numpyro.infer.hmc import hmc

from fairshot.methods.xg.bayes import priors
from fairshot.methods.xg.bayes.design import Design, Floats
from fairshot.methods.xg.bayes.priors import Prior

WARM_UP, STRIDE = 400, 100

if "JAX_COMPILATION_CACHE_DIR" not in os.environ:
    jax.config.update("jax_compilation_cache_dir", str(platformdirs.user_cache_path("fairshot") / "jax"))
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


class Problem(NamedTuple):
    """The fixed effects are `centre + root @ white`, in which their posterior is nearly round."""

    x: Any
    goal: Any
    weight: Any
    group: Any
    varying_x: Any
    varying_of: Any
    centre: Any
    root: Any
    prior_mean: Any
    precision: Any
    skew: Any
    acceptance: Any


def problem(design: Design, prior: Prior, taught: NDArray[np.bool_], acceptance: float) -> Problem:
    centre, covariance = priors.mode(design.x[taught], design.goal[taught], prior)
    rows = int(2 ** (np.ceil(2 * np.log2(max(len(design.x), 512))) / 2)) + 1
    groups = 2 ** int(np.ceil(np.log2(max(len(design.groups), 32)))) * bool(design.varying)

    def padded(values: NDArray[Any], length: int) -> NDArray[Any]:
        return np.pad(values, [(0, length - len(values)), *[(0, 0)] * (values.ndim - 1)])

    by_shot = design.x, design.goal, taught.astype(float), np.maximum(design.group, 0), design.varying_x
    return Problem(
        *jax.device_put(
            [
                *(padded(values, rows) for values in by_shot),
                padded(design.groups["varying"].to_numpy(), groups),
                centre,
                np.linalg.cholesky(covariance),
                *prior.arrays(),
                np.array(acceptance),
            ]
        )
    )


def chain(given: Problem, seed: int, draws: int, stride_done: Callable[[], None]) -> dict[str, Floats]:
    """Each draw's `fixed` effects, `spread` of each varying effect, `effects` of the groups, and `diverged`."""
    state, strides = _start(given, np.uint32(seed)), []
    for _ in range((WARM_UP + draws) // STRIDE):
        state, drawn = _stride(given, state)
        strides.append(jax.device_get(drawn))
        stride_done()
    return {name: np.concatenate([part[name] for part in strides])[WARM_UP:].astype(float) for name in strides[0]}


def _effects(given: Problem, place: dict[str, Any]) -> dict[str, Any]:
    """Non-centred."""
    spread = priors.GROUP_SD * jax.nn.softplus(place["spread"])
    return {
        "fixed": given.centre + given.root @ place["white"],
        "spread": spread,
        "effects": spread[given.varying_of] * place["own"] if spread.size else place["own"],
    }


def _energy(given: Problem) -> Callable[[dict[str, Any]], Any]:
    def minus_log_posterior(place: dict[str, Any]) -> Any:
        effects = _effects(given, place)
        margin, away = given.x @ effects["fixed"], effects["fixed"] - given.prior_mean
        if given.group.size:
            margin += (effects["effects"][given.group] * given.varying_x).sum(axis=1)
        misfit = given.weight @ (jax.nn.softplus(margin) - given.goal * margin)
        spread = jax.nn.softplus(place["spread"])
        squares = away @ given.precision @ away + (spread**2).sum() + (place["own"] ** 2).sum()
        rayleigh = (jnp.log(spread) + jax.nn.log_sigmoid(place["spread"])).sum()  # with the softplus's Jacobian
        return misfit + squares / 2 - rayleigh - log_ndtr(given.skew * away).sum()

    return minus_log_posterior


def _kernel(given: Problem, key: Any) -> tuple[Any, Any]:
    """The first state, from a random place, and the function that takes a step."""
    begin, step = hmc(potential_fn=_energy(given), algo="NUTS")
    sizes = {"white": len(given.centre), "spread": given.group.shape[1], "own": len(given.varying_of)}
    *keys, key = jax.random.split(key, len(sizes) + 1)
    place = {name: jax.random.normal(own, (size,)) for (name, size), own in zip(sizes.items(), keys, strict=True)}
    return begin(place, WARM_UP, 0.1, target_accept_prob=given.acceptance, max_tree_depth=8, rng_key=key), step


@jax.jit
def _start(given: Problem, seed: Any) -> Any:
    return _kernel(given, jax.random.PRNGKey(seed))[0]


@jax.jit
def _stride(given: Problem, state: Any) -> tuple[Any, dict[str, Any]]:
    step = _kernel(given, jax.random.PRNGKey(0))[1]

    def once(state: Any, _: None) -> tuple[Any, dict[str, Any]]:
        state = step(state)
        return state, _effects(given, state.z) | {"diverged": state.diverging}

    return jax.lax.scan(once, state, length=STRIDE)
