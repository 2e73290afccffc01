"""Next season's rate: a player's shrunken record, moved by a regression on every earlier step from season to season.

log E[rate] = log(record) + b'x. The record weights earlier seasons less and is drawn to the position's mean. x has the
change of league, the age, the team-mates' level and a few corrections to the record. Each b has a normal prior at zero,
so with one season the projection is the record alone. As the record is shrunk before a move is compared with it,
players who moved after a lucky season do not make their new league look hard.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import special

from fairshot.methods.projection.history import Floats, Seasons

REGULAR_90S, USUAL_AGE, LEAST_MOVERS, LEAST_STEPS = 10, 26, 5, 100
_DECAYS, _PRIORS_90S, _USUAL_DECAY, _USUAL_PRIOR_90S = (0.3, 0.5, 0.7), (2, 4, 7, 12, 24, 48), 0.5, 6
_AGES = np.array([18.0, 22, USUAL_AGE, 30, 35])
_LEAST_TAUGHT_90S, _A_SEASON_90S = 3, 22
_SD, _OTHER_SD = {"league": 0.2, "age": 0.1, "team": 0.3}, 0.03  # of the priors, by the start of a column's name
_DRIFT, _MOVE = 0.16, 0.12  # of a true rate in a year, and on changing league, until the data says otherwise


@dataclass(frozen=True)
class Regression:
    names: list[str]
    b: list[float]
    covariance: list[list[float]]
    scale: list[float]  # corrections to the log of a step's variance
    tails: list[tuple[float, float]]  # the 10% and 90% points of the standardised errors: outfield, and in goal


@dataclass(frozen=True)
class Model:
    now: pd.DataFrame  # by `player`, as their latest season left them
    teams: pd.DataFrame  # `level` by `team`, in its latest season
    any_team: Regression  # where only the league is known
    to_a_team: Regression
    movers: list[list[int]]  # between each pair of leagues
    steps: int
    noise: float  # the variance of a total, over its mean
    errors: pd.DataFrame  # `z` of each regular's step, by `step`


@dataclass(frozen=True)
class Overrides:
    keeps: dict[int, float] = field(default_factory=dict)  # by league: the share of a rate that survives the move
    ages: tuple[float, float] | None = None  # next season's factor at 20 and at 32, against one at `USUAL_AGE`


def fit(seasons: Seasons, helper: Seasons | None, whole: bool) -> Model:
    seasons, helper = seasons.at_todays_level(), helper and helper.at_todays_level()
    rows, usual = seasons.rows, seasons.usual()
    mates, teams = seasons.team_levels(usual)
    played = seasons.grid(rows["nineties"])
    then = rows[(rows["year"] > 0) & (rows["nineties"] >= _LEAST_TAUGHT_90S)]
    then = then[played[then["player"], then["year"] - 1] > 0]
    before = then["player"].to_numpy(), then["year"].to_numpy() - 1
    noise = 1.5 if whole else 0.28
    decay, prior = _settings(seasons, usual, before, then, noise)
    state = _state(seasons, helper, usual, mates, decay, prior)
    past, rate = state(*before), (then["total"] / then["nineties"]).to_numpy()
    league = then["league"].to_numpy()
    new_level = teams.reindex(pd.MultiIndex.from_arrays([then["team"], before[1]])).to_numpy()
    regular = (then["nineties"] >= REGULAR_90S).to_numpy()
    fitted = [
        _regression(
            _design(past, league, seasons.leagues, level), past, rate, then["nineties"].to_numpy(), regular, noise
        )
        for level in (None, new_level)
    ]
    moves = np.zeros((seasons.leagues, seasons.leagues), int)
    np.add.at(moves, (past["league"].to_numpy(), league), 1)
    last = rows.groupby("player")["year"].max()
    step = pd.Index((then["player"] * seasons.shape[1] + then["year"]) * seasons.leagues + then["league"], name="step")
    return Model(
        state(last.index.to_numpy(), last.to_numpy()).set_axis(last.index),
        teams.groupby("team").last().to_frame("level"),
        fitted[0][0],
        fitted[1][0],
        (moves + moves.T).tolist(),
        len(then),
        noise,
        pd.DataFrame({"z": fitted[0][1]}, step)[regular],
    )


def project(model: Model, league: int, team: int | None = None, own: Overrides | None = None) -> pd.DataFrame:
    """By player, per 90: `projected`, its 80% `low` and `high` for a regular, and `sd` on the scale of square roots.

    They are missing for a player whose league no chain of transfers joins to this one, unless its level is given.
    """
    now, own, leagues = model.now, own or Overrides(), len(model.movers)
    level = None if team is None else np.full(len(now), model.teams["level"].get(team, np.nan))
    fitted = model.any_team if team is None else model.to_a_team
    x = _design(now, np.full(len(now), league), leagues, level)
    factor = np.ones(len(now))
    given = now["league"].map(own.keeps).to_numpy(float)
    moves = [name for name in x if name.startswith("league") or name == "moved"]
    moved = x["moved"].copy()
    x.loc[~np.isnan(given), moves] = 0.0
    if own.ages:
        x[[name for name in x if name.startswith("age")]] = 0.0
        factor = np.interp(now["age"].fillna(USUAL_AGE), [20, USUAL_AGE, 32], [own.ages[0], 1, own.ages[1]])
    matrix = x.to_numpy()
    mean = now["record"].to_numpy() * np.exp(matrix @ fitted.b) * factor * np.nan_to_num(given, nan=1)
    of_leagues = matrix * x.columns.str.startswith("league")
    doubt = np.einsum("ij,jk,ik->i", of_leagues, np.array(fitted.covariance), of_leagues) + _SD[
        "league"
    ] ** 2 / 4 * ~np.isnan(given)
    sd = np.sqrt(_scaled_variance(mean, now, moved.to_numpy(), model.noise, fitted.scale) + mean * doubt / 4)
    low, high = (
        np.maximum(np.sqrt(mean) + sd * tail, 0) ** 2 for tail in np.array(fitted.tails)[now["keeper"].astype(int)].T
    )
    table = pd.DataFrame(
        {"projected": mean, "low": np.minimum(low, mean), "high": np.maximum(high, mean), "sd": sd}, now.index
    )
    return table.where(pd.Series(connected(model, league)[now["league"]] | ~np.isnan(given), now.index), axis=0)


def connected(model: Model, league: int) -> np.ndarray:
    from scipy.sparse.csgraph import connected_components

    part = connected_components(np.array(model.movers) >= LEAST_MOVERS)[1]
    return np.asarray(part == part[league])


def league_levels(model: Model, league: int) -> pd.DataFrame:
    """By league: the share of a rate that is kept on coming to this one, with a 95% interval, and the `movers`."""
    leagues = np.arange(len(model.movers))
    x = pd.DataFrame(0.0, leagues, model.any_team.names)
    x[[f"league {it}" for it in leagues]] = (leagues == league) - np.eye(len(leagues))
    x["moved"] = 1.0 * (leagues != league)
    table = _effects(x, model.any_team).where(pd.Series(connected(model, league)), axis=0)
    return table.assign(movers=np.sum(model.movers, axis=1) - np.diag(model.movers))


def age_curve(model: Model) -> pd.DataFrame:
    """By age: next season's rate against that of a player of `USUAL_AGE` with the same record, with a 95% interval."""
    ages = np.arange(_AGES[0], _AGES[-1] + 1)
    return _effects(
        _age_columns(ages).set_axis(ages).reindex(columns=model.any_team.names, fill_value=0.0), model.any_team
    )


def _effects(x: pd.DataFrame, fitted: Regression) -> pd.DataFrame:
    mean, margin = (
        x @ fitted.b,
        special.ndtri(0.975) * np.sqrt(((x @ np.array(fitted.covariance)) * x.to_numpy()).sum(axis=1)),
    )
    return np.exp(pd.DataFrame({"value": mean, "low": mean - margin, "high": mean + margin}))


def _settings(
    seasons: Seasons, usual: pd.Series, before: tuple[np.ndarray, np.ndarray], then: pd.DataFrame, noise: float
) -> tuple[float, float]:
    """The decay and the prior, in matches, with which the record alone has best foretold the next season."""
    if len(then) < LEAST_STEPS:
        rows = seasons.rows  # twice what luck alone calls for, since players also change
        luck, misses = noise * usual.sum() / rows["nineties"].sum(), (rows["total"] - usual) ** 2
        spread = (misses - noise * usual).sum() / (rows["nineties"] ** 2).sum()
        return _USUAL_DECAY, float(np.clip(2 * luck / spread, 1, _USUAL_PRIOR_90S)) if spread > 0 else _USUAL_PRIOR_90S
    total, nineties, losses = then["total"].to_numpy(), then["nineties"].to_numpy(), {}
    sums = {
        decay: [seasons.so_far(it, decay)[before] for it in (seasons.rows["total"], seasons.rows["nineties"], usual)]
        for decay in _DECAYS
    }
    for decay, prior in itertools.product(_DECAYS, _PRIORS_90S):
        made, played, due = sums[decay]
        mean = nineties * (made + prior * due / played) / (played + prior) + 1e-9
        losses[decay, prior] = (mean - total * np.log(mean)).sum()
    return min(losses, key=losses.__getitem__)


def _state(
    seasons: Seasons, helper: Seasons | None, usual: pd.Series, mates: pd.Series, decay: float, prior: float
) -> Callable[[np.ndarray, np.ndarray], pd.DataFrame]:
    rows = seasons.rows
    made, played, due = (seasons.so_far(it, decay) for it in (rows["total"], rows["nineties"], usual))
    latest = seasons.grid(rows["nineties"])
    means = {
        name: seasons.grid(rows["nineties"] * it)
        for name, it in (("mates", mates), ("age", rows["age"]), ("keeper", rows["keeper"]))
    }
    in_league = [seasons.so_far(rows["nineties"] * (rows["league"] == it), decay) for it in range(seasons.leagues)]
    lately = [seasons.grid(rows["nineties"] * (rows["league"] == it)) for it in range(seasons.leagues)]
    helps = helper and [
        helper.so_far(it, decay) for it in (helper.rows["total"], helper.rows["nineties"], helper.usual())
    ]
    everyone = rows["total"].sum() / rows["nineties"].sum()
    floor = everyone / 50 + 1e-9

    def at(player: np.ndarray, year: np.ndarray) -> pd.DataFrame:
        n, position = played[player, year], due[player, year] / played[player, year]
        record = (made[player, year] + prior * position) / (n + prior) + floor / 20
        own = np.log((record + floor) / (position + floor))
        table = {"record": record, "nineties": n + prior, "latest": latest[player, year], "own": own}
        table |= {name: it[player, year] / table["latest"] for name, it in means.items()}
        table |= {"position": np.log((position + floor) / (everyone + floor)), "helper": np.zeros(len(n))}
        if helps:
            total, nineties, wanted = (it[player, year] for it in helps)
            spare = _USUAL_PRIOR_90S * wanted / np.maximum(nineties, 1e-9) + 1e-9
            table["helper"] = (np.log((total + spare) / (wanted + spare)) - own) * (nineties > 0)
        table |= {f"share {it}": shares[player, year] / n for it, shares in enumerate(in_league)}
        league = np.argmax([it[player, year] for it in lately], axis=0)
        return pd.DataFrame(table).assign(keeper=table["keeper"] > 0.5, league=league)

    return at


def _age_columns(age: Floats) -> pd.DataFrame:
    """A broken line through `_AGES`, which is zero at the usual age and where the age is not known."""
    known = np.nan_to_num(age, nan=USUAL_AGE)
    return pd.DataFrame({f"age {it:.0f}": np.interp(known, _AGES, it == _AGES) for it in _AGES if it != USUAL_AGE})


def _design(state: pd.DataFrame, league: np.ndarray, leagues: int, team_level: Floats | None) -> pd.DataFrame:
    moved = 1.0 * (league != state["league"].to_numpy())
    x = {"level": 1.0, **state[["own", "position", "helper", "mates"]], "moved": moved}
    x |= {"own, if moved": state["own"] * moved, "mates, if moved": state["mates"] * moved}
    x |= {
        "played": np.log((state["latest"] + 2) / _A_SEASON_90S),
        "seen": np.log(state["nineties"] / (2 * _A_SEASON_90S)),
    }
    x |= {"own, if seen": state["own"] * x["seen"]}
    x |= {f"league {it}": (league == it) - state[f"share {it}"] for it in range(leagues)}
    if team_level is not None:  # a team that was not there the season before has been promoted, or is from elsewhere
        x |= {"team": np.nan_to_num(team_level), "new team": 1.0 * np.isnan(team_level)}
    return pd.DataFrame(x, state.index).join(_age_columns(state["age"].to_numpy()).set_axis(state.index))


def _regression(
    x: pd.DataFrame, past: pd.DataFrame, rate: Floats, nineties: Floats, regular: np.ndarray, noise: float
) -> tuple[Regression, Floats]:
    """With each step's standardised error."""
    matrix, record = x.to_numpy(), past["record"].to_numpy()
    precision, b = np.diag([_SD.get(name.split()[0], _OTHER_SD) ** -2 for name in x]), np.zeros(x.shape[1])
    weight = 1 / (1 / nineties + 1 / _A_SEASON_90S)  # a long season pins down luck, but not how the player has changed
    for _ in range(8):
        mean = record * np.exp(matrix @ b)
        spread = (
            ((weight * (rate - mean) ** 2).sum() + 10 * noise * 2 * record.mean()) / (mean.sum() + 10 * record.mean())
            if len(x)
            else 1
        )
        information = matrix.T * (weight * mean / spread) @ matrix + precision
        b += np.linalg.solve(information, matrix.T @ (weight * (rate - mean) / spread) - precision @ b).clip(-1, 1)
    mean, moved, scale = record * np.exp(matrix @ b), x["moved"].to_numpy(), np.zeros(5)
    error, columns = np.sqrt(rate) - np.sqrt(mean), _scale_columns(past, moved)[regular]
    for _ in range(12):  # a gamma regression of the squared errors
        ratio = (error**2 / _scaled_variance(mean, past, moved, noise, scale))[regular].clip(max=12)
        scale += np.linalg.solve(columns.T @ columns + 8 * np.eye(5), columns.T @ (ratio - 1) - 8 * scale).clip(-1, 1)
    z, tails = error / np.sqrt(_scaled_variance(mean, past, moved, noise, scale)), []
    for keeper in (False, True):
        own = z[regular & (past["keeper"] == keeper).to_numpy()]
        low, high = np.quantile(own, [0.1, 0.9]) if len(own) >= LEAST_STEPS else special.ndtri([0.1, 0.9])
        tails.append((float(low), float(high)))
    return Regression(list(x), b.tolist(), np.linalg.inv(information).tolist(), scale.tolist(), tails), z


def _scale_columns(state: pd.DataFrame, moved: Floats) -> Floats:
    columns = np.ones(len(state)), state["position"], state["own"], np.log((state["latest"] + 2) / _A_SEASON_90S), moved
    return np.column_stack(columns)


def _scaled_variance(
    mean: Floats, state: pd.DataFrame, moved: Floats, noise: float, scale: Floats | list[float]
) -> Floats:
    """Of the square root of a season's rate: the luck in it and in the record, and the change in the player."""
    luck = noise * (1 / _A_SEASON_90S + 1 / state["nineties"].to_numpy())
    return np.asarray((luck + mean * (_DRIFT**2 + moved * _MOVE**2)) / 4 * np.exp(_scale_columns(state, moved) @ scale))
