"""Every action's value by each method, worked out once for a dataset. No setting enters it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis import win_chances
from fairshot.methods.values import atoms, evaluation, states, stream, stress, threat, vaep, win_probability
from fairshot.tables import Has
from fairshot.workspace import results
from fairshot.workspace.results import Output, Result

METHOD_VERSION = 3
VERSIONS = (METHOD_VERSION, win_chances.METHOD_VERSION)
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
            "Expected threat (xT) is how much closer to a goal a completed pass or carry in open play takes the ball. "
            "Shots, defending and lost balls do not count.",
            10,
            15,
        ),
        Method(
            "vaep",
            "VAEP",
            "goals",
            "VAEP is how far each action raises the team's chance of scoring in the next ten, and lowers its chance "
            "of conceding. Goals make much of it, and finishing is mostly luck.",
            30,
            60,
        ),
        Method(
            "atomic",
            "Atomic VAEP",
            "goals",
            "Atomic VAEP values an attempt apart from what came of it, so a pass is shared with its receiver, and a "
            "save or a block is the opponent's gain and not the shooter's loss.",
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
    # `actions` that have a value; `cells`, their sums; the `matches` behind them; and `calibration` by `model`.
    stored: Result

    @property
    def quality(self) -> dict[str, dict[str, float]]:
        """Each model's held-out scores."""
        return dict(self.stored.facts["quality"])


def with_events(dataset: Dataset) -> pd.Series:
    """The ids of the matches whose files record every pass."""
    matches = dataset.fully_recorded()
    return matches.loc[~matches["unrecorded"].fillna("").str.contains(r"\bpass\b"), "match_id"]


def on_ball(dataset: Dataset, method: Method) -> Result:
    """Its table `actions` is the stream, if there is enough of it to learn the method from."""
    dataset.require(Has.ALL_EVENTS)
    matches, goals = len(with_events(dataset)), None
    if matches >= method.least_matches:
        found = dataset.in_job(results.key_for("on-ball", METHOD_VERSION, dataset.version), "Reading actions", _read)
        matches, goals = found.facts["matches"], found.facts["goals"]
        if matches >= method.least_matches and goals >= method.least_goals:
            return found
    raise NeedsData(
        f"{method.label} values a match by what it learns from the others. That takes {method.least_matches} matches "
        f"with every pass and where it went, and {method.least_goals} goals in them; {dataset.name} has {matches}"
        f"{'' if goals is None else f', with {goals}'}. Add more of {tables.SUPPLIED_BY[Has.ALL_EVENTS]}."
    )


def valued(dataset: Dataset, key: str) -> Valued:
    method = METHODS[key]
    inputs = [on_ball(dataset, method)]
    if key == "wpa":
        inputs += [win_chances.win_chances(dataset).stored, valued(dataset, "vaep").stored]
    stored = dataset.in_job(
        results.key_for(f"values-{key}", METHOD_VERSION, [result.key for result in inputs]),
        f"Valuing every action by {method.label}",
        _WORK[key],
        *inputs,
    )
    return Valued(dataset, method, stored)


def actions_of(read: Result) -> pd.DataFrame:
    """Parquet keeps only the categories that are used, and the models go by their codes."""
    rows = read.arrow("actions").to_pandas(split_blocks=True, self_destruct=True)
    pa.default_memory_pool().release_unused()  # or Arrow would keep a second copy's worth through the fit
    every = {"type": stream.TYPES.categories, "result": tables.RESULTS, "kind": list(stream.KINDS)}
    return rows.assign(**{name: rows[name].astype("category").cat.set_categories(of) for name, of in every.items()})


def _read(dataset: Dataset) -> Output:
    wanted, pieces, done = with_events(dataset), [], 0
    # A goal that was left out as a badly tagged shot still moved the score.
    other_goals = dataset.table("excluded_shots").query("goal == 1")
    for actions in dataset.actions(stream.READS, wanted):
        if len(piece := stream.on_ball(actions)):
            pieces.append(stream.in_order(piece, other_goals[other_goals["match_id"].isin(piece["match_id"].unique())]))
        done += actions["match_id"].nunique()
        dataset.runner.report(min(done / len(wanted), 0.9))
    if not pieces:
        return Output(facts={"matches": 0, "goals": 0})
    rows = stream.joined(pieces)
    return Output({"actions": rows}, {"matches": rows["match_id"].nunique(), "goals": int(rows["goal"].abs().sum())})


def _threat(dataset: Dataset, read: Result) -> Output:
    rows = actions_of(read)
    found, plays, scored = threat.held_out(rows), threat.open_play(rows), threat.ends_in_goal(rows)
    surface = threat.fit(plays, threat.grid_for(plays))
    others = plays["fold"].map({fold: scored[plays["fold"] != fold].mean() for fold in plays["fold"].unique()})
    chances = {"threat": (scored, found.loc[plays.index, "before"], others)}
    return _output(rows, found["value"], _judged(rows, chances), surface=surface.values.tolist())


def _vaep(dataset: Dataset, read: Result) -> Output:
    return _by_models(dataset, actions_of(read), True)


def _atomic(dataset: Dataset, read: Result) -> Output:
    return _by_models(dataset, atoms.atomic(actions_of(read)), False)


def _by_models(dataset: Dataset, rows: pd.DataFrame, keep_changes: bool) -> Output:
    found, labels = vaep.held_out(rows, dataset.runner.report), states.labels(rows)
    kept = found.filter(regex="_change|value" if keep_changes else "value")
    # Without goals, or the models would be praised for foretelling what they were shown.
    found = found.drop(columns=["value", "scores_change", "concedes_change"]).join(labels.add_suffix("_followed"))
    found = found[rows["goal"] == 0]
    chances = {label: (found[f"{label}_followed"], found[label], found[f"{label}_base"]) for label in vaep.LABELS}
    judged = _judged(rows, chances)
    del found, chances  # as large as the actions themselves
    output = _output(rows, kept["value"], judged)
    return Output({**output.tables, **({"changes": kept.drop(columns="value")} if keep_changes else {})}, output.facts)


def _wins(dataset: Dataset, read: Result, chances: Result, by_vaep: Result) -> Output:
    rows, model = actions_of(read), win_chances.WinChances(dataset, chances)
    spells, positions = dataset.table("appearances"), rows.groupby("match_id", observed=True).indices
    players = np.zeros(len(rows), dtype=int)
    for off in spells[spells["sent_off"] & spells["match_id"].isin(list(positions))].itertuples():
        match = rows.iloc[positions[off.match_id]]
        after = match[match["elapsed_s"] > off.off_s]
        players[after.index] += np.where(after["team_id"] == off.team_id, -1, 1)
    known = rows[["period", "minute", "lead", "fold"]].join(by_vaep.table("changes"))
    known = known.assign(players=players, sent_off=rows["result"] == "red_card")
    value = pd.concat(win_probability.added(model.rates(fold), own) for fold, own in known.groupby("fold"))
    judged = Output({"calibration": by_vaep.table("calibration")}, {"quality": by_vaep.facts["quality"]})
    return _output(rows, value.sort_index(), judged)


def _judged(rows: pd.DataFrame, chances: dict[str, tuple[pd.Series, pd.Series, pd.Series]]) -> Output:
    """`chances` has each model's outcomes, its held-out chances and its base rates."""
    quality, bins = {}, []
    for name, (outcome, chance, base) in chances.items():
        match = rows.loc[outcome.index, "match_id"]
        quality[name] = evaluation.against_base_rate(outcome, chance, base, match)
        bins.append(evaluation.calibration(outcome, chance, match, chance.quantile(evaluation.RARE)).assign(model=name))
    return Output({"calibration": pd.concat(bins)}, {"quality": quality})


def _output(rows: pd.DataFrame, value: pd.Series, judged: Output, **facts: object) -> Output:
    actions = stress.with_geometry(rows)[_KEPT].astype(dict.fromkeys(stress.GEOMETRY, "float32"))
    actions = actions.assign(value=value, row=rows.index)[value.notna() & rows["kind"].notna()].reset_index(drop=True)
    cells = actions.groupby(CELL, observed=True, dropna=False)["value"].agg(value="sum", actions="size").reset_index()
    found = {
        "actions": actions,
        "cells": cells.astype(dict.fromkeys(CELL, "str")),
        "matches": rows[["match_id", "team_id"]].drop_duplicates().astype("str"),
    }
    return Output({**found, **judged.tables}, {**judged.facts, **facts})


_WORK: dict[str, Callable[..., Output]] = {"xt": _threat, "vaep": _vaep, "atomic": _atomic, "wpa": _wins}
