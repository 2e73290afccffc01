"""Freezing the views that have a printed layout of their own."""

from dataclasses import replace

import msgspec

from fairshot.reports import report
from fairshot.reports.content import Answer, Panel, Section, ShortTable
from fairshot.views.briefing import MOST_ROWS, Briefing, Digest
from fairshot.views.view import Chart, Figures, Table, View


def freeze(view: View) -> Section:
    """Any other view is frozen as usual."""
    if isinstance(view, Digest):
        answers = [
            Answer(question, it.headline, it.detail, list(it.notes), report.freeze(it).pictures)
            for question, it in view.answers.items()
        ]
        return msgspec.structs.replace(report.freeze(view), answers=answers)
    if not isinstance(view, Briefing):
        return report.freeze(view)

    def panel(block: Chart | Table) -> Panel:
        if isinstance(block, Table):
            return Panel(table=_table(block))
        return Panel(picture=report.freeze(replace(view, blocks=[block])).pictures[0])

    top = report.freeze(replace(view, blocks=[block for block in view.every_block if isinstance(block, Figures)]))
    return msgspec.structs.replace(top, rows=[[panel(block) for block in row] for row in view.printed if row])


def _table(table: Table) -> ShortTable:
    """A column of text that follows the first goes under it, where it cannot push the numbers off a phone."""
    first, *rest = [column for column in table.columns if column.key in table.brief] or table.columns
    shown, words = [first, *(c for c in rest if c.format)], [c for c in rest if not c.format]
    rows = table.rows[:MOST_ROWS].to_dict("records")
    cut = f"The first {len(rows)} of {len(table.rows):,} rows. " if len(rows) < len(table.rows) else ""
    return ShortTable(
        table.title,
        [column.label for column in shown],
        [column.format is not None for column in shown],
        [[report.cell(row[column.key], column.format) for column in shown] for row in rows],
        [". ".join(row[c.key] for c in words if isinstance(row[c.key], str) and row[c.key]) for row in rows],
        cut + table.caption,
        {},
    )
