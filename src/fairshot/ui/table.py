"""A table on a page. Its order and its search live in the address, so a download and a report have the same rows."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from fairshot.presentation.view import Block, Briefing, Column, Table, View
from fairshot.spelling import name_key
from fairshot.ui import address, choices, doors, text

_COLUMNS_ON_SCREEN, _WORTH_A_SEARCH = 14, 30


def arranged(table: Table) -> Table:
    """As the analyst has searched and sorted it."""
    rows, (column, falling), told = table.rows, _order(table), []
    if words := name_key(wanted := address.last(_name("find", table)) or "").split():
        texts = rows[[it.key for it in table.columns if not it.format]].astype("str").fillna("")
        rows = rows.loc[[all(word in name_key(" ".join(row)) for word in words) for row in texts.to_numpy()]]
        told.append(f"Only the rows with “{wanted}”.")
    if column:
        key = None if column.format else lambda texts: texts.astype("str").map(name_key, na_action="ignore")
        rows = rows.sort_values(column.key, ascending=not falling, kind="stable", key=key)
        table = replace(table, brief=(*table.brief, column.key)) if table.brief else table
        told.append(f"Sorted by {column.label}.")
    return replace(table, rows=rows, caption=" ".join([*told, table.caption]).strip())


def all_arranged(view: View) -> View:
    def each(row: Block | tuple[Block, ...]) -> Any:
        return tuple(map(each, row)) if isinstance(row, tuple) else arranged(row) if isinstance(row, Table) else row

    printed: dict[str, Any] = {"printed": list(map(each, view.printed))} if isinstance(view, Briefing) else {}
    return replace(view, blocks=list(map(each, view.blocks)), **printed)


def search_box(table: Table) -> None:
    name = _name("find", table)
    if (len(table.rows) > _WORTH_A_SEARCH and not all(it.format for it in table.columns)) or address.get(name):
        choices.words("Find in the table", name, placeholder="Find", label_visibility="collapsed", width=160)


_MOST_UNSCROLLED = 25  # of a table that is meant to be seen whole, such as a league's


def show(table: Table, on_pick: Callable[[str], None] | None) -> None:
    """Of a table that is `arranged`. A click on a heading sorts it here, and not in the browser."""
    wide, (by, falling) = len(table.columns) > _COLUMNS_ON_SCREEN, _order(table)
    columns: dict[str, Any] = {}
    for at, column in enumerate(table.columns):
        heading = (column.heading or column.label) + " ▸" * bool(column.door)
        heading += (" ↓" if falling else " ↑") if column == by else ""
        columns[column.key] = (
            st.column_config.TextColumn(heading, help=column.help, width=column.width_px, alignment="right")
            if column.format
            else st.column_config.TextColumn(heading, help=column.help, width=column.width_px, pinned=wide and at == 0)
        )
    # A choice is a row number, so it must not outlive the rows that it was made in.
    ids = tuple(table.rows[table.id_column]) if table.id_column else ()
    key = f"table {table.title} {hash(frozenset(ids))}"
    with_door = {column.key: column.door for column in table.columns if column.door}
    rows = bool(on_pick and ids)
    modes: Any = ["single-column", *["single-row"] * rows, *["single-cell"] * bool(rows or with_door)]

    def picked() -> None:
        selection = st.session_state[key]["selection"]
        if clicked := [column for column in table.columns if column.key in selection["columns"]]:
            _sort_by(table, clicked[0])
            st.session_state[key] = {"selection": {"rows": [], "columns": []}}
        elif selection.get("cells"):
            row, name = selection["cells"][0]
            st.session_state[key] = {"selection": {"cells": [], "rows": [row] * (rows and name not in with_door)}}
            if name in with_door:
                doors.enter(with_door[name](table.rows.iloc[row]))
            elif on_pick and ids:
                on_pick(ids[row])
        elif on_pick and selection["rows"]:
            on_pick(ids[selection["rows"][0]])

    st.dataframe(
        {column.key: column.written(table.rows[column.key]) for column in table.columns},
        hide_index=True,
        height="content" if len(table.rows) == table.first_rows <= _MOST_UNSCROLLED else "auto",
        column_config=columns,
        key=key,
        on_select=picked,
        selection_mode=modes,
        alt=table.title,
    )
    if with_door:
        text.caption("Click a number under ▸ to see its actions.")


def _sort_by(table: Table, column: Column) -> None:
    """Numbers fall and words rise; a second click turns that round, and a third takes it back."""
    name, falling, rising = _name("sort", table), f"-{column.key}", column.key
    first, second = (falling, rising) if column.format else (rising, falling)
    address.put(name, *{first: [second], second: []}.get(address.last(name) or "", [first]))


def _order(table: Table) -> tuple[Column | None, bool]:
    asked = address.last(_name("sort", table)) or ""
    return next((it for it in table.columns if it.key == asked.removeprefix("-")), None), asked.startswith("-")


def _name(what: str, table: Table) -> str:
    return "_".join([what, *re.findall(r"\w+", table.title.lower())])
