"""Views as a coach's report: the finding, the picture, a short table, and where it all came from."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

import pandas as pd

from fairshot import tables
from fairshot.errors import FairshotError
from fairshot.reports import logos, pages
from fairshot.reports.content import Head, Picture, Section, ShortTable
from fairshot.views import caveats
from fairshot.views.view import Chart, Figures, Table, View, scope_of
from fairshot.workspace import Workspace

LONGEST_TITLE, LONGEST_NOTE = 120, 2_000
_MOST_PICTURES, _MOST_ROWS, _MOST_COLUMNS = 5, 15, 6


def freeze(view: View) -> Section:
    from fairshot.charts import still

    blocks = view.every_block
    charts = [block for block in blocks if isinstance(block, Chart)][:_MOST_PICTURES]
    return Section(
        view.headline,
        view.detail,
        caveats.of_dataset(view.dataset),
        [*(view.scope or scope_of(view.dataset)), *view.notes],
        [(item.label, item.value) for block in blocks if isinstance(block, Figures) for item in block.items],
        [
            Picture(c.title, pages.embedded(c.figure() if callable(c.figure) else still.svg(c.figure)), c.caption)
            for c in charts
        ],
        next((_shortened(block) for block in blocks if isinstance(block, Table)), None),
        view.method,
        view.dataset.providers,
    )


def html(workspace: Workspace, title: str, note: str, sections: Sequence[Section]) -> str:
    top = head(workspace, title, note, sorted({provider for section in sections for provider in section.providers}))
    terms = {term: meaning for section in sections if section.table for term, meaning in section.table.terms.items()}
    return pages.render("report", title=top.title, head=top, sections=sections, terms=terms)


def head(workspace: Workspace, title: str, note: str, providers: Sequence[str]) -> Head:
    title = " ".join(title.split())
    if not 0 < len(title) <= LONGEST_TITLE or len(note) > LONGEST_NOTE:
        raise FairshotError(f"A title takes 1 to {LONGEST_TITLE} characters, and a note at most {LONGEST_NOTE:,}.")
    credit = " ".join(tables.CREDITS[provider] for provider in providers) or "Data: tables uploaded by the analyst."
    shown = {
        owner: pages.embedded(logo) for owner in logos.owners(providers) if (logo := logos.stored(workspace, owner))
    }
    return Head(title, note.strip(), f"{date.today():%d %B %Y}", credit, shown)


def cell(value: Any, style: str | None) -> str:
    """As the app's tables show it."""
    if pd.isna(value):
        return "–"
    if not (parts := re.fullmatch(r"%([+,]*)(\.\d+)?([dfg])(%?)%?", style or "")):
        return str(value)
    flags, precision, kind, percent = parts.groups()
    return format(value, flags + (".0f" if kind == "d" else precision + kind)) + percent


def _shortened(table: Table) -> ShortTable:
    most = _MOST_COLUMNS
    most += any(column.label == "High" for column in table.columns[most : most + 1])  # never half an interval
    columns = [column for column in table.columns if column.key in table.brief] or table.columns[:most]
    rows = table.rows[:_MOST_ROWS]
    cut = f"The first {len(rows)} of {len(table.rows):,} rows. " if len(rows) < len(table.rows) else ""
    # On a phone, words in a long row of numbers would push it off the screen, so they go under its name.
    words = [column for column in columns[1:] if column.format is None and len(columns) > _MOST_COLUMNS]
    shown = [column for column in columns if column not in words]
    return ShortTable(
        table.title,
        [column.label for column in shown],
        [column.format is not None for column in shown],
        [[cell(row[column.key], column.format) for column in shown] for row in rows.to_dict("records")],
        [". ".join(cell(row[column.key], None) for column in words) for row in rows.to_dict("records")],
        cut + table.caption,
        {column.label: column.help for column in columns if column.help},
    )
