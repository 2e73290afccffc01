"""What Skills needs, asked for after an import."""

from fairshot.datasets.dataset import Dataset
from fairshot.features.skills.analysis import leaderboard
from fairshot.methods.skills.definitions import SKILLS


def first_skill(dataset: Dataset) -> None:
    leaderboard.leaderboard(dataset, leaderboard.Selection(next(iter(SKILLS))))
