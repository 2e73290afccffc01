"""Uploading a table of any sport, and saying which column is which. The choices live in the address."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from fairshot.errors import FairshotError
from fairshot.features.any_sport.analysis import own_table
from fairshot.features.any_sport.analysis.any_sport import Groups, Setup
from fairshot.features.any_sport.analysis.own_table import OwnTable, Question
from fairshot.ingest.sheets import any_columns
from fairshot.ingest.sheets.any_table import AnyTable
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.roles import Right
from fairshot.ui import address, choices, deleting, session, text
from fairshot.ui.asking.encoding import other_encoding

_NONE_OF_THESE = "None of these"
_OF_THE_OUTCOME = ("success", "context", "leave_out", "known_beforehand", "test_together")
_MOST_VALUES = 30


def chosen_table() -> OwnTable | None:
    tables = {table.dataset.id: table for table in own_table.listed(session.runner()).values()}
    if session.may(Right.EDIT):
        st.expander("Upload a table", expanded=not tables).file_uploader(
            "A CSV, Excel or Parquet file with one row per attempt", key=_uploader(), on_change=_uploaded
        )
    if problem := st.session_state.pop("_table_problem", None):
        text.note(problem, "error")
    if not tables:
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        labels, kept = (
            {key: table.kept.name for key, table in tables.items()},
            "Kept in the workspace until you delete it.",
        )
        table = tables[choices.one_of("Table", labels, help=kept, pin=True, resets=address.EVERYTHING)]
        goes = deleting.with_a_dataset(table.dataset.workspace, table.dataset.id)
        deleting.button(f"the table {table.kept.name}", table.dataset.id, partial(_delete, table), goes)
    accents_of_table(table)
    return table


def question(read: AnyTable) -> tuple[Question | None, int | None]:
    """None until an outcome and an actor are chosen; and the minimum of rows, if one is."""
    columns = tuple(read.cells)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        outcome = choices.at_most_one("Outcome", columns, "A yes or no, a number, or a time.", resets=_OF_THE_OUTCOME)
        actor = choices.at_most_one("Actor", columns, "Who is judged: a player, a team.", resets=_OF_THE_OUTCOME[1:])
        event = choices.at_most_one(
            "Event",
            columns,
            "Only if the outcome is a time: 1 where it ended in the event, such as an injury, and 0 if not.",
            "None",
            _OF_THE_OUTCOME,
        )
        with choices.Menu("More").opened():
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
            min_rows = choices.number("Minimum rows", "min_rows", None, 1, step=5, placeholder=str(USUAL_MINIMUM))
    asked = Question(outcome, actor, event, success, context, ignore, group) if outcome and actor else None
    return asked, min_rows


def with_leaks_settled(table: OwnTable, asked: Question) -> Question | None:
    """None until the analyst has said which of the doubtful columns were known before the outcome."""
    leaks = own_table.possible_leaks(table, asked)
    if not leaks:
        return asked
    with st.container(border=True):
        reasons = st.container()
        chosen = choices.several(
            "Known beforehand",
            (_NONE_OF_THESE, *leaks),
            "The columns that you choose go into the context. The others stay out.",
            empty="Choose the columns, or none of these",
        )
        if not chosen:
            with reasons:
                text.paragraph("Which of these columns were known before the outcome?", "finding")
                for name, why in leaks.items():
                    text.paragraph(f"{name} {why}.")
                text.caption(
                    "One that was known, such as a distance, makes the comparison fair. "
                    "One that was recorded afterwards would hide the differences that you are looking for."
                )
    return replace(asked, beforehand=tuple(name for name in chosen if name in leaks)) if chosen else None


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
            table = own_table.add(session.runner(), file.name, file.getvalue())
            address.put("table", table.dataset.id, resets=address.EVERYTHING)
        except FairshotError as error:
            st.session_state["_table_problem"] = str(error)


def _delete(table: OwnTable) -> None:
    own_table.delete(table)
    address.put("table", resets=address.EVERYTHING)


def accents_of_table(table: OwnTable) -> None:
    read = table.read()
    if read.encoding and (chosen := other_encoding(table.kept.name, read.encoding, read.accented, table.dataset.id)):
        own_table.with_encoding(table, chosen)
        st.rerun()
