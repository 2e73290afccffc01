"""Choosing shots and players. Every choice lives in the address, so a bookmark brings it back."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date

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
from fairshot.ui import text
from fairshot.ui.frame import FIRST_PAGE

_TESTS = {
    "Above or below": Alternative.EITHER,
    "Above average only": Alternative.ABOVE,
    "Below average only": Alternative.BELOW,
}
_CHOOSES_SHOTS = "Chooses the shots: rGAX is worked out again from them, with the same xG."
_HIDES_ROWS = "Only hides rows. Nobody's numbers or verdict change."


def leaderboard_settings(dataset: Dataset, without: Collection[str] = ()) -> tuple[Selection, RowFilter]:
    """`without` names the choices that mean nothing for this list: `position`, `xg`, `test` or `opponents`."""
    has = dataset.has
    positions: tuple[str, ...] = ()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        competitions, seasons = competitions_and_seasons(dataset.table("matches"), _CHOOSES_SHOTS)
        teams = several("Team", names.teams(dataset), _HIDES_ROWS)
        if "position" not in without:
            positions = several(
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
        with st.popover("More", icon=":material/tune:"):
            search = st.text_input("Find a player", key="search", bind="query-params", help=_HIDES_ROWS)
            provider_xg = "xg" not in without and _providers_xg(Has.PROVIDER_XG in has)
            test = Alternative.EITHER if "test" in without else _test()
            opponents = "opponents" not in without and _opponents(strength.has_results(dataset))
            body_parts = several(
                "Body part",
                (*tables.BODY_PARTS, tables.HEAD_OR_OTHER),
                _CHOOSES_SHOTS,
                lambda part: part.replace("_", " ").capitalize(),
            )
            first_day, last_day = (_day(label, Has.DATES in has) for label in ("From", "Until"))
    selection = Selection(
        competitions, seasons, body_parts, first_day, last_day, provider_xg, test, min_shots, opponents
    )
    return selection, RowFilter(teams, positions, search)


def competitions_and_seasons(rows: pd.DataFrame, help: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return some_of("Competition", rows["competition"], help), some_of("Season", rows["season"], help)


def some_of(label: str, values: pd.Series, help: str) -> tuple[str, ...]:
    """As `several`, but where there is only one value there is no control."""
    if len(options := sorted(values.dropna().unique())) > 1:
        return several(label, options, help)
    _check_address(label, label.lower(), options)
    if st.session_state.get(label.lower()):  # or another dataset's choice would come back with the control
        st.session_state[label.lower()] = []
    return ()


def several(
    label: str,
    values: Iterable[str],
    help: str,
    shown_as: Callable[[str], str] = str,
    empty: str = "All",
    most: int | None = None,
) -> tuple[str, ...]:
    """Any of the values; choosing none means `empty`. A tuple keeps its order, and anything else is sorted."""
    options = list(values) if isinstance(values, tuple) else sorted(set(values))
    key = label.lower().replace(" ", "_")
    _check_address(label, key, map(shown_as, options))
    if not set(st.session_state.get(key, ())) <= set(options):  # set here, so that the address follows
        st.session_state[key] = [value for value in st.session_state[key] if value in options]
    chosen = st.multiselect(
        label,
        options,
        None,
        shown_as,
        key,
        help,
        max_selections=most,
        placeholder=empty,
        disabled=not options,
        bind="query-params",
    )
    return tuple(sorted(chosen))


def at_most_one(label: str, options: Sequence[str], help: str, empty: str = "Choose") -> str | None:
    key = label.lower()
    _check_address(label, key, options)
    if st.session_state.get(key) not in (None, *options):
        st.session_state[key] = None
    return st.selectbox(label, options, None, key=key, help=help, placeholder=empty, bind="query-params")


def one_of(label: str, labels: Mapping[str, str] | pd.Series, default: int = 0, help: str | None = None) -> str:
    """The id whose label was chosen. The address stores the label, so no two may be alike."""
    labels = dict(labels)
    _check_address(label, label.lower(), labels.values())
    # On the last page the key may have been a multiselect's, whose list cannot be looked up in a dict.
    if label.lower() in st.session_state and st.session_state[label.lower()] not in list(labels):
        st.session_state[label.lower()] = list(labels)[default]
    return str(st.selectbox(label, list(labels), default, labels.__getitem__, label.lower(), help, bind="query-params"))


def metric(label: str, known: Mapping[str, Metric], default: str = "") -> Metric:
    labels = {key: metric.label for key, metric in known.items()}
    return known[one_of(label, labels, list(known).index(default) if default in known else 0)]


def at_least(label: str, default: int, step: int, help: str, disabled: bool = False) -> int:
    key = label.lower().replace("minimum ", "min_")
    return int(
        st.number_input(
            label, 1, None, default, step, key=key, help=help, disabled=disabled, width=150, bind="query-params"
        )
    )


def choose(label: str) -> Callable[[str], None]:
    """Sets the `one_of` with this label, from a click elsewhere."""
    return lambda chosen: st.session_state.update({label.lower(): chosen})


def _check_address(label: str, key: str, known: Iterable[str]) -> None:
    """Streamlit drops a value that is not on offer without a word, and the page would pass for the one bookmarked."""
    if (
        key not in st.session_state
        and st.session_state[FIRST_PAGE]
        and (lost := set(st.query_params.get_all(key)) - {"", *known})
    ):
        text.note(f"{label}: the address asks for {', '.join(sorted(lost))}, which is not here.", "warning")


def _providers_xg(offered: bool) -> bool:
    options = ["Fairshot", "The provider"]
    source = st.radio("xG from", options, horizontal=True, key="xg", bind="query-params", disabled=not offered)
    return offered and source != "Fairshot"


def _test() -> Alternative:
    why = "A one-sided test is sharper, but only honest if you chose the side before looking."
    return _TESTS[st.radio("Test for", list(_TESTS), key="test", bind="query-params", help=why)]


def _opponents(offered: bool) -> bool:
    why = f"Their strength comes from their results in other matches, and takes {strength.LEAST_RESULTS} results."
    label = "Allow for opponents' defences"
    return st.toggle(label, key="opponents", bind="query-params", help=why, disabled=not offered) and offered


def _day(label: str, dated: bool) -> date | None:
    day = st.date_input(
        label,
        None,
        date(1850, 1, 1),
        date(2199, 12, 31),
        label.lower(),
        _CHOOSES_SHOTS,
        format="YYYY-MM-DD",
        disabled=not dated,
        bind="query-params",
    )
    return day if dated else None
