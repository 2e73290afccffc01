"""Held-out scores of each learner, and whether each part of the default also helps on data that it never saw."""

from collections.abc import Callable
from dataclasses import replace

import lightgbm
import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks import real_data
from fairshot.features.model_lab.analysis import lab
from fairshot.methods.xg.features import NAMES, TERMS, TREE_SIGNS
from fairshot.methods.xg.recipe import Recipe
from fairshot.stats import comparison, folds, scores
from fairshot.stats.fitting import boosted, learners
from fairshot.stats.fitting.boosted import Boosted, fit_boosted

_WHO = ["player_name_fac", "player_name_GK_fac", "team.name", "opp.team.name", "Att", "Def", "Div"]

Predict = Callable[[pd.DataFrame, np.ndarray, pd.Series, pd.DataFrame], np.ndarray]


def untuned_lightgbm(taught: pd.DataFrame, goal: np.ndarray, _: pd.Series, scored: pd.DataFrame) -> np.ndarray:
    trees = lightgbm.train(
        {"objective": "binary", "verbose": -1, "num_threads": 1}, lightgbm.Dataset(boosted.dummies(taught), goal)
    )
    return np.asarray(trees.predict(boosted.dummies(scored)))


def predicting(fit: Callable[[pd.DataFrame, np.ndarray, pd.Series], Boosted]) -> Predict:
    return lambda taught, goal, match, scored: expit(fit(taught, goal, match).log_odds(scored))


def held_out(predict: Predict, features: pd.DataFrame, goal: np.ndarray, match: pd.Series) -> np.ndarray:
    fold, chance = folds.folds(match).to_numpy(), np.empty(len(goal))
    for number in range(folds.FOLDS):
        taught = fold != number
        chance[~taught] = predict(features[taught], goal[taught], match[taught], features[~taught])
    return chance


def five_leagues() -> tuple[pd.DataFrame, np.ndarray, pd.Series]:
    """The table has no match ids, so the two matches of each pair of teams stay together."""
    table = pd.read_parquet(real_data.FOLDER / "tables" / "shots-big5-2015-16.parquet")
    pair = pd.Series([" v ".join(sorted(teams)) for teams in table[["team.name", "opp.team.name"]].to_numpy()])
    features = table.drop(columns=[*_WHO, "shot_y"]).rename(columns=lambda name: name.replace(".", "_"))
    words = features.select_dtypes(exclude="number").columns
    features[words] = features[words].apply(
        lambda column: column.astype("str").str.replace(" ", "_").astype("category")
    )
    return features, table["shot_y"].to_numpy(dtype=float), pair


def line(name: str, goal: np.ndarray, chance: np.ndarray) -> str:
    found = scores.score(goal, chance)
    return f"{name:34} AUC {found.auc:.4f}  Brier {found.brier:.5f}  log loss {found.log_loss:.4f}"


def main() -> None:
    features, goal, pair = five_leagues()
    terms = learners.plain_terms(features)
    print("Five leagues, ready-made features")
    for learner, name in learners.LEARNERS.items():
        fit = predicting(lambda x, y, match, learner=learner: learners.learn(learner, x, y, match, terms, {}))  # type: ignore[misc]
        print(line(name, goal, held_out(fit, features, goal, pair)), flush=True)
    print(line("LightGBM, default settings", goal, held_out(untuned_lightgbm, features, goal, pair)))

    with (
        real_data.dataset_of(real_data.STATSBOMB) as season,
        real_data.dataset_of(sorted(real_data.FOLDER.glob("flat/*euro*"))) as euro,
    ):
        league, tournament = lab.bench(season), lab.bench(euro)
        print(
            "\nStatsBomb season",
            lab.compare(season, Recipe()).gaps.query("model == 'provider'").round(5).to_string(index=False),
            sep="\n",
        )
    known, goal, match = league.features[list(NAMES)], league.goal, league.shots["match_id"]

    def without_redirects(shots: pd.DataFrame) -> pd.DataFrame:
        return shots.assign(technique=shots["technique"].mask(shots["technique"] == "redirect", "normal"))

    default = predicting(Recipe().fit)
    ways: dict[str, Predict] = {
        name: predicting(replace(Recipe(), learner=key).fit) for key, name in learners.LEARNERS.items()
    } | {
        "LightGBM, default settings": untuned_lightgbm,
        "Default, no smothering term": predicting(
            lambda x, y, _: fit_boosted(x, y, [t for t in TERMS if t[0].form != "fading"], signs=TREE_SIGNS)
        ),
        "Default, no redirects": lambda x, y, m, scored: default(without_redirects(x), y, m, without_redirects(scored)),
        "Default, distance and angle free": predicting(lambda x, y, _: fit_boosted(x, y, TERMS)),
    }
    abroad = {}
    for name, predict in ways.items():
        abroad[name] = predict(known, goal, match, tournament.features[list(NAMES)])
        print(
            line(name, goal, held_out(predict, known, goal, match)),
            "| Euro 2024:",
            line("", tournament.goal, abroad[name]).strip(),
            flush=True,
        )
    abroad["StatsBomb's xG"] = tournament.shots["provider_xg"].to_numpy()
    gaps = comparison.paired_differences(
        tournament.shots["goal"], pd.DataFrame(abroad), "Default", tournament.shots["match_id"]
    )
    print(
        "\nEuro 2024, less the default", gaps.query("measure == 'log_loss'").round(4).to_string(index=False), sep="\n"
    )


if __name__ == "__main__":
    main()
