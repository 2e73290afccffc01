"""The Shortlist's filters and its table of ages."""

from functools import partial

import streamlit as st

from fairshot import needs, tables
from fairshot.datasets.dataset import Dataset
from fairshot.features.recruitment.analysis import ages, shortlist
from fairshot.features.recruitment.analysis.shortlist import Measure, Pool, Wanted
from fairshot.ingest.sheets.player_table import MOST_MB
from fairshot.presentation.wording import count
from fairshot.roles import Right
from fairshot.ui import choices, deleting, filters, progress, session, text
from fairshot.ui.asking.encoding import encoding_for

_HIDES_ROWS = "Only hides rows. Nobody's numbers or percentiles change."
_ROUND = "_ages_round"


def settings(dataset: Dataset) -> tuple[Pool, Wanted, list[str], Measure]:
    """The pool, whom to show of it, the metrics to show, and the one to order by."""
    chooses = "Chooses the matches, and so the players whom percentiles are among."
    row, periods = st.container(horizontal=True, vertical_alignment="bottom"), shortlist.periods(dataset)
    main = row.container(horizontal=True, vertical_alignment="bottom")
    with row:
        age_menu, metrics_menu = choices.Menu("Age", "cake", 430), choices.Menu("Metrics", width=430)
    with metrics_menu.opened():
        asked = _action_values(dataset)
    with main:
        competitions = filters.some_of("Competition", dataset.table("matches")["competition"], chooses)
        period = choices.one_word("Period", periods, help=chooses, pin=True) if periods[1:] else periods[0]
        pool = shortlist.pool(dataset, competitions, period, asked)
        placed = pool.players["position"].notna().any()
        positions = choices.several(
            "Position", tables.POSITIONS if placed else (), f"{_HIDES_ROWS} All leaves out keepers."
        )
        sample = "minutes" if pool.real_minutes else "shots"
        least = _number(
            f"Minimum {sample}", f"least_{sample}", 10**6, str(pool.usual_least), 90 if pool.real_minutes else 5
        )
        labels = {key: measure.label for key, measure in pool.measures.items()}
        by = pool.measures[choices.one_of("Order", labels)]
        with age_menu.opened():
            aged = bool(pool.players["age"].notna().any())
            with st.container(horizontal=True):
                youngest, oldest = (
                    _number(end, end.lower(), 99, "Any", disabled=not aged) for end in ("Youngest", "Oldest")
                )
            _player_table(dataset)
        with metrics_menu.opened():
            chosen = choices.several("Metrics", tuple(labels), "They also decide who is alike.", labels.__getitem__)
            text.caption("Until you choose: what repeats, and the finishing forecast. A report prints the first five.")
    if (youngest or oldest) and not aged:
        text.note("The age filter is not in force, since no ages are known. Upload a table under Age.", "warning")
    keys = [key for key, measure in pool.measures.items() if (key in chosen if chosen else measure.usual)]
    return pool, Wanted(least, positions, *((youngest, oldest) if aged else (None, None))), keys, by


def _action_values(dataset: Dataset) -> tuple[str, ...]:
    if needs.Has.ALL_EVENTS not in dataset.has:
        return ()
    labels = {"none": "Left out", "xt": "xT", "atomic": "xT and VAEP", "wpa": "All four"}
    why = "Adds them to the metrics. VAEP takes a minute for a season, once."
    return (choices.one_of("Action values", labels, help=why),)


def model_player(pool: Pool, by: Measure) -> str:
    """Anyone, whatever the filters: the search is often for a younger or cheaper likeness."""
    players = pool.players.assign(regular=pool.players["sample"] >= pool.usual_least)
    return choices.one_of(
        "Like", players.sort_values(["regular", by.key], ascending=False, kind="stable")["label"], pin=True
    )


def _player_table(dataset: Dataset) -> None:
    if not session.may(Right.EDIT):
        return
    turn, last = st.session_state.get(_ROUND, 0), f"_ages {dataset.id}"
    label = "A table of players, as CSV or Excel: Player, Date of birth or Age, and if you can, Team or Id"
    if file := st.file_uploader(label, key=f"ages {dataset.id} {turn}", max_upload_size=MOST_MB):
        st.session_state[_ROUND], st.session_state[last] = turn + 1, (file.name, file.getvalue(), "unread")
        st.rerun()
    if last in st.session_state:
        file_name, content, read_as = st.session_state[last]
        if (encoding := encoding_for(file_name, content)) != read_as:
            st.session_state[last] = file_name, content, encoding
            with progress.guarded():
                ages.upload(dataset, file_name, content, encoding)
                st.rerun()
    if (rows := ages.uploaded(dataset)) is not None:
        lost = rows.loc[rows["player_id"].isna(), ["row", "player", "team", "problem"]]
        text.note(
            f"Ages are known for {count(rows['player_id'].nunique(), 'player')}. Not used: {count(len(lost), 'row')}."
        )
        if len(lost):
            st.dataframe(
                lost.rename(columns=str.capitalize), hide_index=True, height=180, alt="Rows that were not used"
            )
        deleting.button(
            "the table of ages", f"ages {dataset.id}", partial(ages.remove, dataset), label="Remove the table"
        )


def _number(label: str, key: str, most: int, placeholder: str, step: int = 1, disabled: bool = False) -> int | None:
    looks = {"help": _HIDES_ROWS, "placeholder": placeholder, "disabled": disabled, "width": 160}
    return choices.number(label, key, None, 1, most, step, **looks)
