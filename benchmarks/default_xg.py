"""The xG in use against its rivals, and how the reference models travel: `python -m benchmarks.default_xg [PART]`.

Features and settings were chosen on the shots that `chosen_on` marks. Each figure is also given for the others.
"""

import functools
import itertools
import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from benchmarks import real_data
from benchmarks.model_lab import held_out, predicting
from fairshot import pitch
from fairshot.features.xg.analysis import post_shot as on_target
from fairshot.methods.xg import features, interpret, model, post_shot, reference
from fairshot.methods.xg.recipe import Recipe
from fairshot.stats import comparison, scores

FILES = {
    "StatsBomb": real_data.STATSBOMB,
    "Understat": [*real_data.UNDERSTAT, real_data.FOLDER / "understat" / "bundesliga-ligue-1.zip"],
    "Wyscout": real_data.WYSCOUT_ALL,
    "WhoScored": [real_data.WHOSCORED],
    "Women": real_data.WOMEN,
    "Euro 2024": real_data.EURO,
    "FotMob": [real_data.FOLDER / "exports" / "fotmob_shots.csv"],
}
LEAST_IN_SUBGROUP = 200
Shots = tuple[pd.DataFrame, pd.DataFrame]


@functools.cache
def read(name: str) -> Shots:
    with real_data.dataset_of(FILES[name]) as dataset:
        facts = dataset.table("matches").set_index("match_id")[["competition", "season", "date"]]
        shots = features.modelled(dataset.table("shots")).join(facts, on="match_id")
        return shots, features.shot_features(shots, dataset.table("freeze_frames"))


def datasets() -> dict[str, Shots]:
    """Each of Understat's leagues is one."""
    every = {name: read(name) for name in FILES}
    shots, known = every.pop("Understat")
    return every | {f"Understat {league}": (own, known.loc[own.index]) for league, own in shots.groupby("competition")}


def chosen_on(name: str, shots: pd.DataFrame) -> pd.Series:
    if name in ("StatsBomb", "WhoScored"):
        return shots["date"] <= shots["date"].median()
    if name == "Wyscout":
        return shots["competition"].isin(["La Liga", "Ligue 1"])
    return shots["date"] < "2017-07-01" if name.startswith("Understat") else pd.Series(name == "Women", shots.index)


def subgroups(shots: pd.DataFrame, known: pd.DataFrame, xg: pd.Series) -> pd.DataFrame:
    """Every level of these traits, and every pair of levels, with enough shots."""
    bands = pd.cut(known["distance_m"], [0, 6, 11, 16.5, 25, 200]).astype("str")
    traits = known[[*features.LEVELS, "first_time", "under_pressure", "contested", "pass_high"]].astype("str")
    traits = traits.assign(zone=interpret.zone_of(shots), distance=bands)
    members = {
        (str(by), str(levels)): np.isin(np.arange(len(shots)), rows)
        for size in (1, 2)
        for by in itertools.combinations(traits, size)
        for levels, rows in traits.groupby(list(by)).indices.items()
        if len(rows) >= LEAST_IN_SUBGROUP
    }
    return comparison.subgroup_misfit(shots["goal"], xg, members)


def against_rivals() -> None:
    for name, (shots, known) in datasets().items():
        fitted = model.fit(shots, known, reference.shipped())
        rated = fitted.predict(shots, known)
        chances = pd.DataFrame({"model": rated["xg"], "own": rated["own_xg"], "provider": shots["provider_xg"]})
        if not shots["provider_xg"].count():
            trees = predicting(Recipe("lightgbm").fit)
            chances["LightGBM"] = held_out(trees, known, shots["goal"].to_numpy(float), shots["match_id"])
        chances = chances.dropna(axis=1, how="all").dropna()
        print(f"\n{name}:", *(step.provider for step in fitted.second.values()))
        for part, rows in (("all", chances), ("not chosen on", chances[~chosen_on(name, shots)[chances.index]])):
            if len(rows):
                goal, match = shots["goal"][rows.index], shots["match_id"][rows.index]
                cells = [f"{it} {_scores(goal, own)}" for it, own in rows.items()]
                gaps = comparison.paired_differences(goal, rows.iloc[:, [1, -1]], "own", match)[3:].round(4)
                print(f"  {part}, {len(rows):,} shots:", "; ".join(cells))
                print(f"    {rows.columns[-1]} less own:", gaps.iloc[[0, 2], 1:].to_numpy().tolist())
        misfit, wings = subgroups(shots, known, rated["xg"]), interpret.zone_of(shots) == "Wings"
        off = misfit.loc[misfit["off"], ["dimension", "label", "rows", "ratio", "adjusted"]].round(3)
        print(f"  {len(off)} of {len(misfit)} subgroups off", *off.to_numpy().tolist())
        before = fitted.with_pockets_open().predict(shots, known)["xg"]
        shares = (f"{it[wings].mean():.3f}" for it in (shots["goal"], before, rated["xg"]))
        print("  {} shots from the wings: scored {}, xG before {}, and now {}".format(wings.sum(), *shares), flush=True)


def as_tagged(shots: pd.DataFrame) -> Shots:
    """A simulated sheet: each place is off by about 1.5 m, and nothing else is known but whether it was a header."""
    dx, dy = np.random.default_rng(0).normal(0, 1.5, (2, len(shots)))
    kept = ["match_id", "player_id", "minute", "goal", "body_part"]
    sheet = shots.assign(**dict.fromkeys(shots.columns.difference(kept), np.nan)).assign(
        shot_id="sheet:" + shots["shot_id"],
        x=(shots["x"] + dx).clip(0, pitch.LENGTH_M - 0.5),
        y=(shots["y"] + dy).clip(0, pitch.WIDTH_M),
        body_part=shots["body_part"].where(shots["body_part"] == "head", "foot"),
    )
    no_frames = pd.DataFrame(columns=["shot_id", "x", "y", "teammate", "keeper"]).astype({"x": float, "y": float})
    return sheet, features.shot_features(sheet, no_frames)


def transfer() -> None:
    """Without the season of Wyscout's matches, which Understat has too."""
    targets = {name: datasets()[name] for name in datasets() if name != "Wyscout"}
    targets = {
        name: (shots[~chosen_on(name, shots) | (name == "Women")], known) for name, (shots, known) in targets.items()
    }
    targets["A simulated sheet"] = as_tagged(targets["StatsBomb"][0])
    for name, (shots, known) in targets.items():
        shots = shots[shots["season"] != "2017/2018"].assign(provider_xg=np.nan)
        cells, known = [], known.loc[shots.index]
        for source in reference.SOURCES:
            if source != "statsbomb" or features.has_frame(known).any():
                xg = model.XgModel({}, reference.shipped(chosen=[source])).predict(shots, known)["xg"]
                cells.append(f"{source} {_scores(shots['goal'], xg)}, goals / xG {shots['goal'].sum() / xg.sum():.2f}")
        print(f"{name}, {len(shots):,} shots:", "; ".join(cells), flush=True)
    level(*targets["A simulated sheet"])


def level(shots: pd.DataFrame, known: pd.DataFrame, shift: float = 0.4, runs: int = 30) -> None:
    """Simulated goals, in a league whose odds are half as high again as the reference says."""
    rng, references = np.random.default_rng(0), reference.shipped()
    truth = expit(logit(model.XgModel({}, references).predict(shots, known)["xg"]) + shift)
    for matches in (1, 5, 15, 45):
        shares = []
        for _ in range(runs):
            some = shots[
                shots["match_id"].isin(rng.choice(shots["match_id"].unique().tolist(), matches, replace=False))
            ]
            some = some.assign(goal=(rng.random(len(some)) < truth[some.index]).astype(int))
            later = shots.drop(some.index)
            xg = model.fit(some, known, references).predict(later, known.loc[later.index])["xg"]
            shares.append(xg.sum() / truth[later.index].sum())
        print(f"After {matches} matches, later matches' xG is {np.mean(shares):.0%} of the truth")


def post_shot_transfer() -> None:
    for name in ("StatsBomb", "WhoScored", "Women", "Euro 2024"):
        with real_data.dataset_of(FILES[name]) as dataset:
            placed = on_target.on_target(dataset)
            shots, known, cells = placed.shots, placed.features, []
        for source in ("wyscout", "statsbomb"):
            borrowed = reference.shipped([post_shot.KIND], [source])[post_shot.KIND]
            xgot = post_shot.levelled(post_shot.predict(borrowed.model, shots, known), shots, shots["match_id"])
            cells.append(f"{source} {_scores(shots['goal'], xgot)}, ECE {scores.score(shots['goal'], xgot).ece:.3f}")
        used = scores.score(shots["goal"], shots["xgot"])
        print(
            f"{name}, {len(shots):,} on target: in use {used.auc:.3f}, ECE {used.ece:.3f};",
            "; ".join(cells),
            flush=True,
        )


def _scores(goal: pd.Series, chance: pd.Series) -> str:
    found = scores.score(goal, chance)
    return f"{found.auc:.4f} / {found.log_loss:.5f}"


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {
        "rivals": against_rivals,
        "transfer": transfer,
        "post-shot": post_shot_transfer,
    }
    for part in sys.argv[1:] or parts:
        parts[part]()
