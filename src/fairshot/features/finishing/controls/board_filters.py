"""The leaderboards' filters: which shots, and whose rows."""

from collections.abc import Collection

import streamlit as st

from fairshot import needs, tables
from fairshot.datasets.dataset import Dataset
from fairshot.features.finishing.analysis.leaderboard import RowFilter, Selection
from fairshot.features.xg.analysis import strength
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.methods.residual.intervals import Alternative
from fairshot.needs import Has
from fairshot.ui import choices
from fairshot.ui.filters import at_least, competitions_and_seasons, teams

_TESTS = {
    Alternative.EITHER: "Above or below",
    Alternative.ABOVE: "Above average only",
    Alternative.BELOW: "Below average only",
}

_CHOOSES_SHOTS = "Chooses the shots: the figures are worked out again from them, with the same xG."

_HIDES_ROWS = "Only hides rows. Nobody's numbers or verdict change."


def leaderboard_settings(dataset: Dataset, without: Collection[str] = ()) -> tuple[Selection, RowFilter]:
    """`without` names the choices that mean nothing for this list: `position`, `xg`, `test` or `opponents`."""
    has = dataset.has
    positions: tuple[str, ...] = ()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        competitions, seasons = competitions_and_seasons(dataset.table("matches"), _CHOOSES_SHOTS)
        shown_teams = teams(dataset, _HIDES_ROWS)
        if "position" not in without:
            positions = choices.several(
                "Position",
                tables.POSITIONS if Has.MINUTES in has else (),
                _HIDES_ROWS if Has.MINUTES in has else f"Needs {needs.SUPPLIED_BY[Has.MINUTES]}.",
            )
        min_shots = at_least(
            "Minimum shots",
            USUAL_MINIMUM,
            5,
            f"Above {USUAL_MINIMUM}, this only hides rows. Below it, more players are tested.",
        )
        with choices.Menu("More").opened():
            search = choices.words("Find a player", "search", help=_HIDES_ROWS)
            provider_xg = "xg" not in without and _providers_xg(Has.PROVIDER_XG in has)
            test = Alternative.EITHER if "test" in without else _test()
            opponents = "opponents" not in without and _opponents(strength.has_results(dataset))
            body_parts = choices.several(
                "Body part",
                (*tables.BODY_PARTS, tables.HEAD_OR_OTHER),
                _CHOOSES_SHOTS,
                lambda part: part.replace("_", " ").capitalize(),
            )
            first_day, last_day = (choices.day(it, _CHOOSES_SHOTS, Has.DATES in has) for it in ("From", "Until"))
    selection = Selection(
        competitions, seasons, body_parts, first_day, last_day, provider_xg, test, min_shots, opponents
    )
    return selection, RowFilter(shown_teams, positions, search)


def _providers_xg(offered: bool) -> bool:
    sources = {"fairshot": "Fairshot"} | ({"provider": "The provider"} if offered else {})
    return choices.one_of("xG from", sources, name="xg", radio=True) == "provider"


def _test() -> Alternative:
    why = "Looking one way only finds more, but is only honest if you chose the side before you saw the list."
    return Alternative(choices.one_of("Test for", _TESTS, help=why, name="test", radio=True))


def _opponents(offered: bool) -> bool:
    why = f"Their strength comes from their results in other matches, and needs {strength.LEAST_RESULTS} results."
    return choices.yes_no("Allow for opponents' defences", "opponents", help=why, offered=offered)
