"""Choosing a skill, its matches, and whom to show."""

from fairshot import formations
from fairshot.datasets.dataset import Dataset
from fairshot.features.skills.analysis import leaderboard
from fairshot.features.skills.analysis.leaderboard import Selection
from fairshot.features.skills.views import leaderboard as views
from fairshot.methods.skills.definitions import SKILLS
from fairshot.presentation.view import View
from fairshot.ui import choices, doors, filters

_HIDES = "Only hides rows. Nobody's figure or verdict changes."


def skill() -> str:
    return choices.one_of("Skill", {key: it.label for key, it in SKILLS.items()}, resets=["min_attempts", "position"])


def chosen_board(dataset: Dataset, key: str) -> View:
    seasons = filters.competitions_and_seasons(dataset.table("matches"), "Chooses the matches that are added up.")
    teams = filters.teams(dataset, _HIDES)
    groups = tuple(dict.fromkeys(formations.GROUPS.values()))
    positions = () if SKILLS[key].keepers else choices.several("Position", groups, f"{_HIDES} All leaves out keepers.")
    usual = leaderboard.leaderboard(dataset, Selection(key, *seasons)).usual_minimum
    least = filters.at_least("Minimum attempts", usual, 10, "Above 20 it only hides rows.")
    return views.leaderboard(leaderboard.leaderboard(dataset, Selection(key, *seasons, least)), teams, positions)


def open_dossier(player_id: str) -> None:
    doors.go_to("player", player=player_id)
