"""Every action's value by each method, worked out once for a dataset. No setting enters it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fairshot import needs, tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored, tracked
from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis import win_chances
from fairshot.features.xg.analysis.pinning import Pinned
from fairshot.methods.values import atoms, evaluation, states, stream, stress, threat, vaep, win_probability
from fairshot.needs import Has
from fairshot.stats.folds import FOLDS
from fairshot.workspace.records.models import Pin
from fairshot.workspace.results import Rows

CELL = ["match_id", "team_id", "player_id", "kind"]
_KEPT = [*CELL, "period", "elapsed_s", "minute", "type", "result", "goal", "fold", *stress.GEOMETRY]


@dataclass(frozen=True)
class Method:
    key: str
    label: str
    unit: str
    meaning: str
    least_matches: int
    least_goals: int


METHODS = {
    method.key: method
    for method in (
        Method(
            "xt",
            "xT",
            "goals",
            "Expected threat (xT) is how much a completed pass or carry in open play raises the team's chance "
            "of scoring. "
            "Shots, defending and lost balls do not count.",
            10,
            15,
        ),
        Method(
            "vaep",
            "VAEP",
            "goals",
            "VAEP is how far each action raises the team's chance of scoring within ten actions, and lowers its chance "
            "of conceding. Goals make up much of it, and finishing is mostly luck.",
            30,
            60,
        ),
        Method(
            "atomic",
            "Atomic VAEP",
            "goals",
            "Atomic VAEP values an action and its result separately, so a pass's credit is shared with its "
            "receiver, and a "
            "block is the opponent's gain and not the shooter's loss.",
            30,
            60,
        ),
        Method(
            "wpa",
            "Win probability added",
            "wins",
            "Win probability added is VAEP weighed by what a goal would do to the result at that score and time, "
            "with a draw as half a win. It says who decided matches, more than who will.",
            30,
            60,
        ),
    )
}


@dataclass(frozen=True)
class Valued:
    dataset: Dataset
    method: Method
    actions: Rows  # those that have a value
    cells: Rows  # their sums
    matches: Rows  # behind them
    calibration: Rows  # by `model`
    quality: dict[str, dict[str, float]]  # each model's held-out scores
    pins: list[Pin]  # of the models behind it
    surface: list[list[float]] | None = None  # xT's
    changes: Rows | None = None  # VAEP's, in each action's chances of scoring and conceding


@dataclass(frozen=True)
class Threat:
    surfaces: list[list[list[float]]]  # without each fold, and then of all
    base_rates: list[float]  # without each fold


@dataclass(frozen=True)
class Vaep:
    models: list[vaep.Models]  # without each fold


def with_events(dataset: Dataset) -> pd.Series:
    """The ids of the matches whose files record every pass."""
    matches = dataset.fully_recorded()
    return matches.loc[~matches["unrecorded"].fillna("").str.contains(r"\bpass\b"), "match_id"]


def on_ball(dataset: Dataset, method: Method) -> Rows:
    """The stream of actions, if there is enough of it to learn the method from."""
    dataset.require(Has.ALL_EVENTS)
    matches, goals = len(with_events(dataset)), None
    if matches >= method.least_matches:
        actions, matches, goals = _on_ball(dataset)
        if actions and matches >= method.least_matches and goals >= method.least_goals:
            return actions
    raise NeedsData(
        f"There is too little data for {method.label}. It needs {method.least_matches} matches "
        f"with every pass and where it went, and {method.least_goals} goals in them; {dataset.name} has {matches}"
        f"{'' if goals is None else f', with {goals}'}. Add more of {needs.SUPPLIED_BY[Has.ALL_EVENTS]}."
    )


def valued(dataset: Dataset, key: str) -> Valued:
    on_ball(dataset, METHODS[key])
    if key == "wpa":  # what it lacks, and their jobs, come first
        win_chances.win_chances(dataset), valued(dataset, "vaep")
        return _wins(dataset)
    return _threat(dataset, _xt_pin(dataset)) if key == "xt" else _by_models(dataset, _PIN_IN_USE[key](dataset))


def models_of(key: str) -> list[Pinned[Any]]:
    return [MODELS["vaep"], win_chances.MODEL] if key == "wpa" else [MODELS[key]]


def actions_of(dataset: Dataset, method: str) -> pd.DataFrame:
    """Parquet keeps only the categories that are used, and the models go by their codes."""
    rows = on_ball(dataset, METHODS[method]).arrow().to_pandas(split_blocks=True, self_destruct=True)
    pa.default_memory_pool().release_unused()  # or Arrow would keep a second copy's worth through the fit
    every = {"type": stream.TYPES.categories, "result": tables.RESULTS, "kind": list(stream.KINDS)}
    return rows.assign(**{name: rows[name].astype("category").cat.set_categories(of) for name, of in every.items()})


@stored(version=3, job="Reading actions")
def _on_ball(dataset: Dataset) -> tuple[Rows | None, int, int]:
    """With the number of its matches and of its goals."""
    wanted, pieces, done = with_events(dataset), [], 0
    # A goal that was left out as a badly tagged shot still moved the score.
    other_goals = dataset.table("excluded_shots").query("goal == 1")
    for actions in dataset.action_parts(stream.READS, wanted):
        if len(piece := stream.on_ball(actions)):
            pieces.append(stream.in_order(piece, other_goals[other_goals["match_id"].isin(piece["match_id"].unique())]))
        done += actions["match_id"].nunique()
        dataset.progress(min(done / len(wanted), 0.9))
    if not pieces:
        return None, 0, 0
    rows = stream.joined(pieces)
    return Rows(rows), rows["match_id"].nunique(), int(rows["goal"].abs().sum())


@tracked
def _xt_pin(dataset: Dataset) -> Pin:
    return MODELS["xt"].in_use(dataset)


@tracked
def _vaep_pin(dataset: Dataset) -> Pin:
    return MODELS["vaep"].in_use(dataset)


@tracked
def _atomic_pin(dataset: Dataset) -> Pin:
    return MODELS["atomic"].in_use(dataset)


@stored(version=2, job="Fitting xT")
def _refit_xt(dataset: Dataset, version: int) -> Pin:
    rows = actions_of(dataset, "xt")
    plays, scored = threat.open_play(rows), threat.ends_in_goal(rows)
    surfaces = [*threat.by_fold(plays), threat.fit(plays, threat.grid_for(plays))]
    base_rates = [float(scored[plays["fold"] != fold].mean()) for fold in range(FOLDS)]
    fitted = Threat([surface.values.tolist() for surface in surfaces], base_rates)
    pin = MODELS["xt"].add(dataset, version, fitted, rows["match_id"].nunique())
    del rows, plays, scored
    _threat(dataset, pin)  # here, or the page would wait for a second process
    return pin


@stored(version=5, job="Valuing every action by xT")
def _threat(dataset: Dataset, pin: Pin) -> Valued:
    rows = actions_of(dataset, "xt")
    plays, scored = threat.open_play(rows), threat.ends_in_goal(rows)
    fitted = MODELS["xt"].load(dataset, pin)
    held_out = threat.rate(rows, [threat.Surface(np.array(values)) for values in fitted.surfaces])
    others = plays["fold"].map(dict(enumerate(fitted.base_rates)))
    judged = _judged(rows, {"threat": (scored, held_out.loc[plays.index, "before"], others)})
    return Valued(dataset, METHODS["xt"], *_tables(rows, held_out["value"]), *judged, [pin], fitted.surfaces[-1])


@stored(version=2, job="Fitting VAEP")
def _refit_vaep(dataset: Dataset, version: int) -> Pin:
    return _refit(dataset, version, "vaep")


@stored(version=2, job="Fitting Atomic VAEP")
def _refit_atomic(dataset: Dataset, version: int) -> Pin:
    return _refit(dataset, version, "atomic")


def _refit(dataset: Dataset, version: int, key: str) -> Pin:
    rows, fitted = stream_of(dataset, key), Vaep([])
    for fold, models in vaep.by_fold(rows, states.features(rows)):
        fitted.models.append(models)
        dataset.progress((fold + 1) / FOLDS)
    pin = MODELS[key].add(dataset, version, fitted, rows["match_id"].nunique())
    del rows
    _by_models(dataset, pin)
    return pin


def stream_of(dataset: Dataset, key: str) -> pd.DataFrame:
    return atoms.atomic(actions_of(dataset, key)) if key == "atomic" else actions_of(dataset, key)


@stored(version=2, job="Valuing every action by VAEP")
def _by_models(dataset: Dataset, pin: Pin) -> Valued:
    rows, fitted = stream_of(dataset, pin.kind), MODELS[pin.kind].load(dataset, pin)
    held_out = vaep.rate(rows, states.features(rows), enumerate(fitted.models), dataset.progress)
    key, labels = pin.kind, states.labels(rows)
    value, changes = held_out["value"], Rows(held_out.filter(like="_change")) if key == "vaep" else None
    # Without goals, or the models would be praised for foretelling what they were shown.
    held_out = held_out.drop(columns=["value", "scores_change", "concedes_change"]).join(labels.add_suffix("_followed"))
    held_out = held_out[rows["goal"] == 0]
    chances = {it: (held_out[f"{it}_followed"], held_out[it], held_out[f"{it}_base"]) for it in vaep.LABELS}
    judged = _judged(rows, chances)
    del held_out, chances  # as large as the actions themselves
    return Valued(dataset, METHODS[key], *_tables(rows, value), *judged, [pin], changes=changes)


@stored(version=4, job="Valuing every action by Win probability added")
def _wins(dataset: Dataset) -> Valued:
    rows, model, by_vaep = actions_of(dataset, "wpa"), win_chances.win_chances(dataset), valued(dataset, "vaep")
    assert by_vaep.changes
    spells, positions = dataset.table("appearances"), rows.groupby("match_id", observed=True).indices
    players = np.zeros(len(rows), dtype=int)
    for off in spells[spells["sent_off"] & spells["match_id"].isin(list(positions))].itertuples():
        match = rows.iloc[positions[off.match_id]]
        after = match[match["elapsed_s"] > off.off_s]
        players[after.index] += np.where(after["team_id"] == off.team_id, -1, 1)
    known = rows[["period", "minute", "lead", "fold"]].join(by_vaep.changes.read())
    known = known.assign(players=players, sent_off=rows["result"] == "red_card")
    value = pd.concat(win_probability.added(model.rates[fold], own) for fold, own in known.groupby("fold"))
    judged, pins = (by_vaep.calibration, by_vaep.quality), [*by_vaep.pins, model.pin]
    return Valued(dataset, METHODS["wpa"], *_tables(rows, value.sort_index()), *judged, pins)


def _judged(
    rows: pd.DataFrame, chances: dict[str, tuple[pd.Series, pd.Series, pd.Series]]
) -> tuple[Rows, dict[str, dict[str, float]]]:
    """`chances` has each model's outcomes, its held-out chances and its base rates."""
    quality, bins = {}, []
    for name, (outcome, chance, base) in chances.items():
        match = rows.loc[outcome.index, "match_id"]
        quality[name] = evaluation.against_base_rate(outcome, chance, base, match)
        bins.append(evaluation.calibration(outcome, chance, match, chance.quantile(evaluation.RARE)).assign(model=name))
    return Rows(pd.concat(bins, ignore_index=True)), quality


def _tables(rows: pd.DataFrame, value: pd.Series) -> tuple[Rows, Rows, Rows]:
    actions = stress.with_geometry(rows)[_KEPT].astype(dict.fromkeys(stress.GEOMETRY, "float32"))
    actions = actions.assign(value=value, row=rows.index)[value.notna() & rows["kind"].notna()].reset_index(drop=True)
    cells = actions.groupby(CELL, observed=True, dropna=False)["value"].agg(value="sum", actions="size").reset_index()
    matches = rows[["match_id", "team_id"]].drop_duplicates().astype("str")
    return Rows(actions), Rows(cells.astype(dict.fromkeys(CELL, "str"))), Rows(matches)


def _figures(dataset: Dataset, pin: Pin) -> pd.Series:
    cells = (_threat if pin.kind == "xt" else _by_models)(dataset, pin).cells.read()
    return cells.groupby(["match_id", "player_id"])["value"].sum()


_PIN_IN_USE = {"vaep": _vaep_pin, "atomic": _atomic_pin}
MODELS: dict[str, Pinned[Any]] = {
    key: Pinned(
        key,
        model,
        f"{METHODS[key].label} model",
        "matches",
        f"values --method {key}",
        refit,
        "a player's value in a match",
        _figures,
    )
    for key, model, refit in (("xt", Threat, _refit_xt), ("vaep", Vaep, _refit_vaep), ("atomic", Vaep, _refit_atomic))
}
