"""What the leaderboard needs, asked for after an import."""

from fairshot.datasets.dataset import Dataset
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.finishing.views import leaderboard as views


def shooters(dataset: Dataset) -> None:
    views.leaderboard(leaderboard.leaderboard(dataset))
