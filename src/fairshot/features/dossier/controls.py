"""Choosing a player and a season, and what each tab needs besides."""

from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis.action_values import METHODS
from fairshot.features.action_values.analysis.value_tables import Shown
from fairshot.features.action_values.views import action_values
from fairshot.features.dossier import analysis
from fairshot.features.dossier.analysis import Season
from fairshot.features.dossier.views import comparison, dossier
from fairshot.methods.players.measures import MEASURES
from fairshot.presentation.view import View
from fairshot.ui import choices


def player(dataset: Dataset) -> tuple[str, Season]:
    player_id = choices.one_of(
        "Player", analysis.players(dataset), pin=True, resets=["in", "trend_of", "other", "with"]
    )
    seasons = analysis.seasons(dataset, player_id)
    return player_id, seasons[choices.one_word("In", seasons, pin=True) if len(seasons) > 1 else next(iter(seasons))]


def whole(dataset: Dataset, player_id: str, season: Season) -> View:
    of = analysis.dossier(dataset, player_id, season)
    return dossier.dossier(of, choices.one_of("Trend of", {key: MEASURES[key].label for key in of.profile}))


def compared(dataset: Dataset, player_id: str, season: Season) -> View:
    """With the same season of the other, if they have one. At first, with another of the same position."""
    one, everyone = analysis.dossier(dataset, player_id, season), analysis.players(dataset).drop(player_id)
    if everyone.empty:
        raise NeedsData("A comparison takes two players. Add matches.")
    league = one.profiles.players
    usual = everyone.index.isin(league.index[league["position"] == one.player["position"]]).argmax()
    other = choices.one_of("With", everyone, int(usual), pin=True)
    own = analysis.seasons(dataset, other).values()
    return comparison.comparison(one, analysis.dossier(dataset, other, season if season in own else None))


def valued(dataset: Dataset, player_id: str, season: Season) -> View:
    method = choices.one_of("Method", {key: it.label for key, it in METHODS.items()})
    return action_values.player(analysis.values(dataset, method, season), player_id, Shown())
