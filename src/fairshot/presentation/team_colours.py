"""The analyst's team has one colour wherever it appears, and then no other team has it: the club's, or else blue."""

import functools

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.presentation import colour
from fairshot.presentation.charts.theme import BLUE, GREY, ORANGE, PURPLE
from fairshot.presentation.reports import club

_USUAL = BLUE, ORANGE, PURPLE
_LEAST_CONTRAST, _LEAST_DIFFERENCE = 3, 20  # WCAG's for a graphic; and about that of blue from purple


def of(dataset: Dataset, team_id: str, opponent_id: str | None = None) -> tuple[str, str]:
    """Of a team and of whom it plays. Until the analyst has chosen one, the team that is looked at stands in."""
    chosen = fixtures.my_team(dataset)
    mine, (own, other, third) = chosen or team_id, palette(club.chosen(dataset.workspace) if chosen else ())
    return (own, other) if team_id == mine else (other, own if opponent_id == mine else third)


@functools.lru_cache(maxsize=8)
def palette(club_colours: tuple[str, ...]) -> tuple[str, str, str]:
    """For the analyst's team, its opponent and a third. The first of the club's colours that can serve is shaded to
    show on a light page and a dark one. Black, white and grey cannot, since grey stands for the rest of the league.
    """
    for own in (colour.legible(it, _LEAST_CONTRAST, colour.WHITE, colour.DARK_PAGE) for it in club_colours):
        others = [it for it in (ORANGE, BLUE, PURPLE, GREY) if colour.difference(own, it) >= _LEAST_DIFFERENCE]
        if len(others) > 2 and GREY in others:
            opponent = max((ORANGE, BLUE), key=lambda it: colour.difference(own, it))
            return own, opponent, next(it for it in (PURPLE, ORANGE, BLUE) if it in others and it != opponent)
    return _USUAL
