"""Uploading a table of any sport, and saying which column is which. The choices live in the address."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from fairshot.analysis import own_table
from fairshot.analysis.any_sport import Groups, Setup
from fairshot.analysis.own_table import OwnTable, Question
from fairshot.errors import FairshotError
from fairshot.ingest import any_columns
from fairshot.ingest.any_table import AnyTable
from fairshot.residual.binary import USUAL_MINIMUM
from fairshot.ui import choices, progress, text

_CHOICES = (
    *("outcome", "actor", "event", "success", "context", "leave_out", "group"),
    *("known_beforehand", "min_rows", "test_together"),
)
_NONE_OF_THESE = "None of these"
_TABLE = "_table"
_MOST_VALUES = 30


def chosen_table() -> OwnTable | None:
    tables = own_table.listed(progress.runner())
    with st.expander("Upload a table", expanded=not tables):
        st.file_uploader("A CSV, Excel or Parquet file with one row per attempt", key=_uploader(), on_change=_uploaded)
    if problem := st.session_state.pop("_table_problem", None):
        text.note(problem, "error")
    addressed = st.query_params.get("table")
    if st.session_state.get(_TABLE) not in tables:  # an address never gets another table's numbers for those it names
        st.session_state[_TABLE] = (
            (addressed if addressed in tables else None) if addressed else next(iter(tables), None)
        )
    if addressed and not st.session_state[_TABLE]:
        text.note(f"There is no table called {addressed}.", "warning")
    if not tables:
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kept = "Kept in the workspace until you delete it."
        name = st.selectbox(
            "Table", list(tables), 0 if st.session_state[_TABLE] else None, key=_TABLE, help=kept, on_change=_forget
        )
        table = tables[name] if name else None
        if name and name != addressed:
            st.query_params["table"] = name
        if table:
            with st.popover("Delete", icon=":material/delete:"):
                text.paragraph("This deletes the table, its results and its links, for good.")
                st.button("Delete this table", type="primary", on_click=_delete, args=(table,))
    return table


def question(read: AnyTable) -> tuple[Question | None, int | None]:
    """None until an outcome and an actor are chosen; and the minimum of rows, if one is."""
    columns = tuple(read.cells)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        outcome = choices.at_most_one("Outcome", columns, "A yes or no, a number, or a time.")
        actor = choices.at_most_one("Actor", columns, "Who is judged: a player, a team.")
        event = choices.at_most_one(
            "Event",
            columns,
            "Only if the outcome is a time: 1 where it ended in the event, such as an injury, and 0 if not.",
            "None",
        )
        with st.popover("More", icon=":material/tune:"), st.container(width=380):
            success = choices.several(
                "Success",
                _values(read, event or outcome),
                "The values that count as 1, if they are not plain yes and no.",
                empty="Automatic",
            )
            others = tuple(column for column in columns if column not in (outcome, actor, event))
            context = choices.several(
                "Context",
                others,
                "What was known beforehand. Automatic is every column but ids, those that give the "
                "outcome or the actor away, and any that you are asked about and do not choose.",
                empty="Automatic",
            )
            ignore = choices.several(
                "Leave out", others, "Anything that was recorded after the outcome.", empty="Nothing more"
            )
            group = choices.at_most_one(
                "Group", columns, "Rows that are alike in it, as of one match, stay in one fold.", "None"
            )
            min_rows = st.number_input(
                "Minimum rows", 1, None, None, 5, key="min_rows", placeholder=str(USUAL_MINIMUM), bind="query-params"
            )
    asked = Question(outcome, actor, event, success, context, ignore, group) if outcome and actor else None
    return asked, min_rows


def with_doubts_settled(table: OwnTable, asked: Question) -> Question | None:
    """None until the analyst has said which of the doubtful columns were known before the outcome."""
    doubts = own_table.doubts(table, asked)
    if not doubts:
        return asked
    with st.container(border=True):
        reasons = st.container()
        chosen = filters.several(
            "Known beforehand",
            (_NONE_OF_THESE, *doubts),
            "The columns that you choose go into the context. The others stay out.",
            empty="Choose the columns, or none of these",
        )
        if not chosen:
            with reasons:
                text.paragraph("Which of these columns were known before the outcome?", "finding")
                for name, why in doubts.items():
                    text.paragraph(f"{name} {why}.")
                text.caption(
                    "One that was known, such as a distance, makes the comparison fair. "
                    "One that was recorded afterwards would hide the differences that you are looking for."
                )
    return replace(asked, beforehand=tuple(name for name in chosen if name in doubts)) if chosen else None


def groups(setup: Setup) -> Groups:
    together = choices.several(
        "Test together", tuple(setup.context), "Two or more columns, for the omnibus test.", empty="No group"
    )
    return {" + ".join(together): together} if len(together) > 1 else {}


def _values(read: AnyTable, column: str | None) -> Sequence[str]:
    few = column and read.cells[column].nunique() <= _MOST_VALUES
    return list(any_columns.labels(read, column).dropna().unique()) if column and few else []


def _uploader() -> str:
    """A new key empties the box."""
    return f"_table_file {st.session_state.setdefault('_tables_uploaded', 0)}"


def _uploaded() -> None:
    if file := st.session_state[_uploader()]:
        st.session_state["_tables_uploaded"] += 1
        try:
            st.session_state[_TABLE] = own_table.add(progress.runner(), file.name, file.getvalue()).kept.name
            _forget()
        except FairshotError as error:
            st.session_state["_table_problem"] = str(error)


def _delete(table: OwnTable) -> None:
    own_table.delete(table)
    st.query_params.pop("table", None)
    _forget()


def _forget() -> None:
    """One table's choices say nothing of another's, even where the columns have the same names."""
    for key in _CHOICES:
        if key in st.session_state:
            st.session_state[key] = [] if isinstance(st.session_state[key], list) else None
