"""Experiments with xG models: any recipe on any split, learning curves, and recalibration inside the folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

from fairshot.errors import NeedsData
from fairshot.methods.xg.features import OPTIONAL_TERMS, TERMS
from fairshot.methods.xg.recipe import Recipe
from fairshot.stats import comparison, folds, scores, selection, splits
from fairshot.stats.fitting.boosted import Boosted
from fairshot.stats.fitting.smooth import Smooth
from fairshot.stats.fitting.threads import side_by_side
from fairshot.stats.recalibration import METHODS, Subgroup, fit_recalibration
from fairshot.stats.splits import Round, Split

LEAST_SHOTS, LEAST_GOALS = 150, 12
_SHARES = (0.05, 0.1, 0.25, 0.5, 1.0)
_SELECTION_STEPS, _SELECTION_ROWS = 12, 15_000

Progress = Callable[[float], None]
Rows = NDArray[np.bool_]


@dataclass(frozen=True)
class Bench:
    """Shots with their match's `date`, `competition` and `season`, and their features, in the order of their ids."""

    shots: pd.DataFrame
    features: pd.DataFrame
    pooled: Smooth | None = None  # what the model in use started from

    def among(self, rows: pd.Series | Rows) -> "Bench":
        return Bench(self.shots[rows], self.features[rows], self.pooled)

    @property
    def goal(self) -> NDArray[np.float64]:
        return self.shots["goal"].to_numpy(dtype=float)

    def can_teach(self, rows: Rows) -> bool:
        return bool(rows.sum() >= LEAST_SHOTS and LEAST_GOALS <= self.goal[rows].sum() <= rows.sum() - LEAST_GOALS)

    def require(self, rows: Rows) -> None:
        if not self.can_teach(rows):
            raise NeedsData(
                f"That leaves {rows.sum():,} shots and {self.goal[rows].sum():.0f} goals to learn from, and a model "
                f"needs {LEAST_SHOTS} shots, with {LEAST_GOALS} goals and as many misses. Add matches."
            )

    def fit(self, recipe: Recipe, rows: Rows) -> Boosted:
        self.require(rows)
        return recipe.fit(self.features[rows], self.goal[rows], self.shots["match_id"][rows], self.pooled)


def checked_rounds(bench: Bench, split: Split = "match") -> list[Round]:
    rounds = splits.rounds(bench.shots, split)
    for turn in rounds:
        bench.require(turn.taught)
    return rounds


def held_out(bench: Bench, recipe: Recipe, rounds: Sequence[Round], progress: Progress | None = None) -> pd.DataFrame:
    """`xg`, `base_rate` and `round` for each shot that is scored."""

    def one(turn: Round) -> pd.DataFrame:
        model, scored = bench.fit(recipe, turn.taught), bench.features[turn.scored]
        return pd.DataFrame(
            {"xg": expit(model.log_odds(scored)), "base_rate": model.base_rate, "round": turn.name}, scored.index
        )

    return _gathered(one, rounds, len(bench.shots), progress).sort_index()


def by_amount(bench: Bench, recipe: Recipe, progress: Progress) -> pd.DataFrame:
    """Scores on the same held-out matches, from a growing share of the others."""
    rounds, matches = splits.rounds(bench.shots, "match"), bench.shots["match_id"]
    place = matches.map(
        {match: int(folds.digest(f"amount {match}"), 16) / 16**10 for match in matches.unique()}
    ).to_numpy()
    chances, sizes = {}, {}
    for share in _SHARES:
        fewer = [replace(turn, taught=turn.taught & (place < share)) for turn in rounds]
        if share == 1 or all(bench.can_teach(turn.taught) for turn in fewer):
            chances[f"{share:.0%}"] = held_out(bench, recipe, fewer)["xg"]
            sizes[f"{share:.0%}"] = np.mean([turn.taught.sum() for turn in fewer])
        progress(share)
    return against(bench, pd.DataFrame(chances), "100%").assign(shots=pd.Series(sizes))


def by_age(bench: Bench, recipe: Recipe, progress: Progress) -> pd.DataFrame:
    """Scores on the latest fifth of the shots, from each earlier fifth alone."""
    dates = bench.shots["date"]
    block = splits.time_blocks(dates, folds.FOLDS)
    *earlier, last = sorted(set(block[block >= 0]))
    turns = [Round(splits.span(dates[block == at]), block == at, block == last) for at in earlier]
    chances = _gathered(lambda turn: held_out(bench, recipe, [turn]), turns, len(bench.shots), progress).pivot(
        columns="round", values="xg"
    )
    facts = {
        turn.name: (turn.taught.sum(), (dates[turn.scored].mean() - dates[turn.taught].mean()).days) for turn in turns
    }
    return (
        against(bench, chances, turns[-1].name)
        .join(pd.DataFrame(facts, ["shots", "age_days"]).T)
        .sort_values("age_days")
    )


def recalibrated(
    bench: Bench, recipe: Recipe | None, described: pd.DataFrame, subgroups: Sequence[Subgroup], progress: Progress
) -> pd.DataFrame:
    """The shots' `xg` after each method, which is fitted for each fold on held-out predictions within the others.

    Without a recipe, xG comes from other data, and is held out as it stands.
    """
    given = logit(bench.shots["xg"].clip(1e-6, 1 - 1e-6)).to_numpy()

    def one(turn: Round) -> pd.DataFrame:
        others = bench.among(turn.taught)
        inner = (
            recipe.inner_log_odds(others.features, others.goal, others.shots["match_id"], bench.pooled)
            if recipe
            else given[turn.taught]
        )
        fitted = {
            method: fit_recalibration(method, inner, others.goal, described[turn.taught], subgroups)
            for method in METHODS
        }
        return pd.DataFrame(
            {method: expit(it.apply(given[turn.scored], described[turn.scored])) for method, it in fitted.items()},
            described.index[turn.scored],
        )

    return _gathered(one, checked_rounds(bench), len(bench.shots), progress).sort_index()


def forward_selection(bench: Bench, candidates: Sequence[str], progress: Progress) -> pd.DataFrame:
    matches = bench.shots["match_id"]
    share = _SELECTION_ROWS / len(matches)
    bench = bench.among(
        matches.map({match: int(folds.digest(f"sample {match}"), 16) / 16**10 < share for match in matches.unique()})
    )
    checked_rounds(bench)
    columns = {}
    for name in candidates:
        own = pd.DataFrame(
            {
                at: term[0].of(bench.features)
                for at, term in enumerate((*TERMS, *OPTIONAL_TERMS))
                if [f.feature for f in term] == [name]
            }
        )
        if (own := own.loc[:, own.nunique() > 1]).size:
            columns[name] = ((own - own.mean()) / own.std().where(own.nunique() > 2, 1)).fillna(0).to_numpy()
    return selection.forward_selection(columns, bench.goal, bench.shots["match_id"], _SELECTION_STEPS, progress)


def against(bench: Bench, chances: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """Each column's scores, and its log loss less the baseline's, as `value`, `low` and `high`."""
    shots = bench.shots.loc[chances.index]
    gaps = comparison.paired_differences(shots["goal"], chances, baseline, shots["match_id"]).query(
        "measure == 'log_loss'"
    )
    own = pd.DataFrame({name: vars(scores.score(shots["goal"], column)) for name, column in chances.items()}).T
    return own.astype(float).join(gaps.set_index("model")[["value", "low", "high"]])


def _gathered(
    work: Callable[[Round], pd.DataFrame], rounds: Sequence[Round], rows: int, progress: Progress | None
) -> pd.DataFrame:
    parts = []
    for part in side_by_side(work, rounds, rows):
        parts.append(part)
        if progress:
            progress(len(parts) / len(rounds))
    return pd.concat(parts)
