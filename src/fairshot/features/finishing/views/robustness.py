"""Does the ranking depend on which shots the xG model was trained on?"""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.features.finishing.analysis.robustness import Robustness
from fairshot.features.finishing.charts import paired
from fairshot.methods.residual.propensity import Learner
from fairshot.methods.xg.selections import ALL
from fairshot.presentation.view import PLAYER, Chart, Column, Table, View
from fairshot.presentation.wording import count, listed, told_apart

_AGREES = 0.5  # standard errors
_MOVES = [
    Column("training", "xG trained on"),
    Column("gax", "GAX moves", "%.2f", "In goals: the root mean square over the players."),
    Column("rgax", "rGAX moves", "%.2f", "In goals: the root mean square over the players."),
    Column("ratio", "Ratio", "%.2f", "Under 1, rGAX is the steadier."),
    Column("gax_largest", "GAX, largest", "%.1f", "The furthest that one player's GAX moves."),
    Column("rgax_largest", "rGAX, largest", "%.1f", "The furthest that one player's rGAX moves."),
]
_PLAYERS = [
    Column("label", "Player", link=PLAYER),
    Column("training", "xG trained on"),
    Column("shots", "Shots", "%d"),
    Column("gax", "GAX", "%+.1f"),
    Column("rgax", "rGAX", "%+.1f"),
    Column("gax_moved", "GAX moved", "%+.1f", "From the xG of all shots."),
    Column("rgax_moved", "rGAX moved", "%+.1f", "From the xG of all shots."),
]


def experiment(experiment: Robustness) -> View:
    moves = experiment.moves
    worst, steadier = moves.loc[moves["gax"].idxmax()], int((moves["ratio"] < 1).sum())
    players = experiment.players[experiment.players["training"] != ALL].sort_values(
        "gax_moved", key=abs, ascending=False
    )
    values = moves.set_index("training")[["rgax", "gax"]].set_axis(["rGAX", "GAX"], axis=1)
    return View(
        experiment.dataset,
        (
            "With a different xG model, a typical player's figure on this leaderboard (rGAX) moves by up to "
            f"{moves['rgax'].max():.2f} goals. Plain goals minus xG (GAX) moves by up to {worst['gax']:.2f}."
        ),
        (
            "The less it moves, the less it depends on the model. We built xG again from "
            f"{count(len(moves), 'lopsided set')} of shots, and rGAX moved less than GAX on {steadier}. GAX moves most "
            f"on the set “{worst['training']}”, where rGAX moves {worst['rgax']:.2f}."
        ),
        [f"Too few shots or goals to train on: {listed(experiment.too_small)}."] * bool(experiment.too_small),
        [
            Chart(
                "How far the numbers move",
                paired.paired_dots(values, "Goals moved, from the xG of all shots"),
                "The same players and shots each time. Only the xG model's training differs.",
            ),
            Table("Selections", moves, _MOVES),
            Table("Players, furthest moved first", players, _PLAYERS),
        ],
        f"The experiment of Bajons and Kook, on {count(experiment.shots, 'non-penalty shot')} and "
        f"{count(players['player_id'].nunique(), 'player')}. Each selection is made within the training folds.",
    )


def cross_check(dataset: Dataset, rows: pd.DataFrame, learner: Learner) -> View:
    furthest = rows.loc[rows["gap"].abs().idxmax()]
    gap, model = abs(furthest["gap"]), "a LightGBM model" if learner == Learner.LIGHTGBM else "a random forest"
    columns = [
        Column("label", "Player", link=PLAYER),
        Column("shots", "Shots", "%d"),
        Column("rgax", "rGAX", "%+.2f", "As on the leaderboard, from one model of all players' shots."),
        Column("own_rgax", f"With {learner}", "%+.2f", "From a model of this player's shots alone, as in the paper."),
        Column("se", "Standard error", "%.2f"),
        Column("gap", "Gap", "%+.2f", "In standard errors."),
    ]
    values = (
        rows[["rgax", "own_rgax"]].set_axis(["Leaderboard", str(learner)], axis=1).set_axis(told_apart(rows["name"]))
    )
    return View(
        dataset,
        f"With {model} of each player's own shots, rGAX {'stays within' if gap < _AGREES else 'moves by up to'} "
        f"{gap:.2f} standard errors{' of the leaderboard' if gap < _AGREES else ''}.",
        f"{furthest['name']} moves furthest, from {furthest['rgax']:+.1f} to {furthest['own_rgax']:+.1f} goals.",
        blocks=[Chart("The two methods", paired.paired_dots(values, "rGAX")), Table("Cross-check", rows, columns)],
        method="Each player's model is fitted on the other folds' matches, and uses the leaderboard's xG.",
    )
