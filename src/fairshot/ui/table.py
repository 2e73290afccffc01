"""A table on a page. Its order and its search live in the address, so a download and a report have the same rows."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.presentation import links
from fairshot.presentation.audience import for_analyst
from fairshot.presentation.typography import true_minus
from fairshot.presentation.view import Block, Briefing, Column, Table, View
from fairshot.spelling import name_key
from fairshot.ui import address, choices, doors

_WORTH_A_SEARCH = 30
_SCRIPT = Path(__file__).with_name("table.js").read_text("utf-8")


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


_SENT_AT_FIRST = 120  # rows. Whoever scrolls towards their end is sent five times as many
_MOST_UNSCROLLED = 25  # of a table that is meant to be seen whole, such as a league's


def show(dataset: Dataset, table: Table, on_pick: Callable[[str], None] | None) -> None:
    """Of a table that is `arranged`. A click on a heading sorts it here, and not in the browser."""
    ids = table.rows[table.id_column].tolist() if table.id_column else ()
    key = f"table {table.title} {hash(frozenset(ids))}".replace("__", "-")  # which a component's key may not hold
    sent_key = f"_sent of {key}"
    sent = st.session_state.get(sent_key, _SENT_AT_FIRST)
    by_key = {column.key: column for column in table.columns}

    def clicked() -> None:
        click = st.session_state[key]["clicked"] or {}
        column, row = by_key.get(click.get("key", "")), click.get("row")
        if click.get("more"):
            st.session_state[sent_key] = 5 * sent
        elif column and row is None:
            _sort_by(table, column)
        elif row is not None and row < len(table.rows):
            if column and column.door:
                doors.enter(column.door(table.rows.iloc[row]))
            elif on_pick and ids:
                on_pick(ids[row])

    data = {
        "title": table.title,
        "columns": [_drawn(dataset, table, column, sent) for column in table.columns],
        "more": len(table.rows) > sent,
        "pickable": bool(on_pick and ids),
        "whole": len(table.rows) <= min(table.first_rows, _MOST_UNSCROLLED),
    }
    component = st.components.v2.component("table", js=_SCRIPT, isolate_styles=False)
    component(key=key, data=data, on_clicked_change=clicked)


def _drawn(dataset: Dataset, table: Table, column: Column, sent: int) -> dict[str, Any]:
    (by, falling), rows = _order(table), table.rows.iloc[:sent]
    drawn: dict[str, Any] = {
        "key": column.key,
        "label": column.heading or column.label,
        "help": column.help and for_analyst(column.help),
        "cells": list(map(true_minus, column.written(rows[column.key]))),
        "numeric": bool(column.format),
        "technical": column.technical and column != by,
        "door": bool(column.door),
        "sorted": ("descending" if falling else "ascending") if column == by else None,
    }
    if column.link:
        drawn["links"] = doors.hrefs(links.directory(dataset).of_cells(column, rows))
    if column.bar:
        drawn["zero"], drawn["bars"] = column.bar.measured(table.rows, column.key, sent)
        drawn["ranged"] = bool(column.bar.ends)
    return drawn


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
