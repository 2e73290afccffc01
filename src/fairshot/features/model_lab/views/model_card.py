"""A named model's card: its data, features, scores and limits."""

from datetime import datetime

import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.features.model_lab.analysis.named_models import Card
from fairshot.features.model_lab.views import lab
from fairshot.features.xg.views import xg_model
from fairshot.methods.xg.features import FROM_FRAMES, LABELS
from fairshot.presentation import caveats
from fairshot.presentation.view import Column, Table, View
from fairshot.presentation.wording import count, listed
from fairshot.stats.fitting.learners import LEARNERS


def card(dataset: Dataset, of: Card) -> View:
    rows = [(of.name, of.scores), ("The provider's xG", of.provider_scores)]
    scores = pd.DataFrame({"name": name, "shots": of.shots} | vars(own) for name, own in rows if own)
    made = "; ".join([LEARNERS[of.recipe.learner], *lab.in_words(of.recipe)])
    return View(
        dataset,
        f"{of.name}: an xG model of {count(of.shots, 'non-penalty shot')} and {count(of.goals, 'goal')}.",
        f"{made}. Fitted on {datetime.fromtimestamp(of.made_at):%d %b %Y}.",
        [
            *[caveats.SIMULATED] * (tables.SIMULATED in of.providers),
            f"Features: {listed([LABELS[name].lower() for name in of.features], 40)}.",
            f"Limits: {' '.join(_limits(of))}",
        ],
        [Table("Scores on held-out matches", scores, xg_model.SCORES)],
        "No shot is scored by a fit that saw its match.",
        [f"Data: {of.data}."],
    )


def tried(dataset: Dataset, name: str, scores: pd.DataFrame) -> View:
    its, ours = scores.iloc[0], scores.iloc[1]
    names = {"its_xg": name, "xg": "The model in use", "provider_xg": lab.model_names(dataset)["provider"]}
    columns = [*xg_model.SCORES[:2], Column("goals", "Goals", "%,d"), Column("xg", "xG", "%.1f"), *xg_model.SCORES[2:]]
    return View(
        dataset,
        (
            f"On this dataset {name} gives {its['xg']:,.1f} xG for {count(its['goals'], 'goal')}, with an error "
            f"(log loss; lower is better) of {its['log_loss']:.4f} against {ours['log_loss']:.4f} for the model in use."
        ),
        blocks=[Table("Scores on this dataset", scores.assign(name=scores["model"].map(names)), columns)],
        method="A match that the model learnt from is scored by its fit without that match.",
    )


def _limits(of: Card) -> list[str]:
    return [
        "It knows the shot as it is struck, and nothing of the shooter, the keeper's skill or where the ball went.",
        "It gives no xG for penalties.",
        "Other leagues, levels and providers may differ, and its calibration with them.",
        *["It needs freeze frames."] * bool(set(of.features) & set(FROM_FRAMES)),
        *["Other kinds of shot get the default model."] * bool(of.recipe.situations),
        *["It may find that a defender or a longer range helps the shooter."] * (not of.recipe.monotone),
        *["If it learnt from StatsBomb's open data, it is for non-commercial use."] * ("statsbomb" in of.providers),
    ]
