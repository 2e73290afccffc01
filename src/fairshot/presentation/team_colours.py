"""The analyst's team is blue wherever it appears, and then no other team is."""

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.presentation.charts.theme import BLUE, ORANGE, PURPLE


def of(dataset: Dataset, team_id: str, opponent_id: str | None = None) -> tuple[str, str]:
    """Of a team and of whom it plays. Until the analyst has chosen one, the team that is looked at stands in."""
    mine = fixtures.my_team(dataset) or team_id
    return (BLUE, ORANGE) if team_id == mine else (ORANGE, BLUE if opponent_id == mine else PURPLE)
