"""The filters that several pages share: which shots, and whose rows."""

from collections.abc import Collection, Mapping

import pandas as pd
import streamlit as st

from fairshot import tables
from fairshot.analysis import names, strength
from fairshot.analysis.dataset import Dataset
from fairshot.analysis.leaderboard import RowFilter, Selection
from fairshot.analysis.metrics import Metric
from fairshot.residual.binary import USUAL_MINIMUM
from fairshot.residual.intervals import Alternative
from fairshot.tables import Has
from fairshot.ui import address, choices

_TESTS = {
    Alternative.EITHER: "Above or below",
    Alternative.ABOVE: "Above average only",
    Alternative.BELOW: "Below average only",
}
_CHOOSES_SHOTS = "Chooses the shots: rGAX is worked out again from them, with the same xG."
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
                _HIDES_ROWS if Has.MINUTES in has else f"Needs {tables.SUPPLIED_BY[Has.MINUTES]}.",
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


def competitions_and_seasons(rows: pd.DataFrame, help: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return some_of("Competition", rows["competition"], help), some_of("Season", rows["season"], help)


def some_of(label: str, values: pd.Series, help: str) -> tuple[str, ...]:
    """Where there is only one value there is no control, unless the address asks for another."""
    options = sorted(values.dropna().unique())
    return choices.several(label, options, help) if len({*options, *address.get(label.lower())}) > 1 else ()


def teams(dataset: Dataset, help: str) -> tuple[str, ...]:
    """The names of those that were chosen."""
    known = names.teams(dataset).sort_values()
    return tuple(sorted(known[team] for team in choices.several("Team", tuple(known.index), help, known.__getitem__)))


def metric(label: str, known: Mapping[str, Metric], default: str = "", resets: tuple[str, ...] = ()) -> Metric:
    labels = {key: metric.label for key, metric in known.items()}
    return known[choices.one_of(label, labels, list(known).index(default) if default in known else 0, resets=resets)]


def at_least(label: str, default: int, step: int, help: str, disabled: bool = False) -> int:
    name = label.lower().replace("minimum ", "min_")
    return int(choices.number(label, name, default, 1, step=step, help=help, disabled=disabled, width=150))


def _providers_xg(offered: bool) -> bool:
    sources = {"fairshot": "Fairshot"} | ({"provider": "The provider"} if offered else {})
    return choices.one_of("xG from", sources, name="xg", radio=True) == "provider"


def _test() -> Alternative:
    why = "A one-sided test is sharper, but only honest if you chose the side before looking."
    return Alternative(choices.one_of("Test for", _TESTS, help=why, name="test", radio=True))


def _opponents(offered: bool) -> bool:
    why = f"Their strength comes from their results in other matches, and takes {strength.LEAST_RESULTS} results."
    return choices.yes_no("Allow for opponents' defences", "opponents", help=why, offered=offered)
