"""What the next opponent's briefing needs, asked for after an import."""

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.features.opponent.analysis.briefing import has_events, scouted
from fairshot.features.opponent.analysis.shots import opponent
from fairshot.features.opponent.views import briefing
from fairshot.methods.team.coverage import USUAL_MATCHES


def next_opponent(dataset: Dataset) -> None:
    team_id = fixtures.likely_opponent(dataset)
    if has_events(dataset, team_id):
        briefing.briefing(scouted(dataset, team_id))
    opponent(dataset, team_id, USUAL_MATCHES)
