"""What the match report needs, asked for after an import."""

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match
from fairshot.presentation.view import EVERYTHING, SUMMARY


def newest_match(dataset: Dataset, shown: str = SUMMARY) -> None:
    team_id = fixtures.usual_team(dataset)
    match.match(match_story(dataset, match.match_labels(dataset, team_id).index[0], team_id), shown=shown)


def every_part(dataset: Dataset) -> None:
    newest_match(dataset, EVERYTHING)
