"""Freezing the views that have a printed layout of their own."""

from dataclasses import replace

import msgspec

from fairshot.presentation.reports import report, tabulation
from fairshot.presentation.reports.content import Answer, Panel, Section
from fairshot.presentation.view import Block, Briefing, Chart, Digest, Heading, Points, Table, View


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
    # The panels serve screen and paper alike, except for a table of which paper has only some.
    drawn = {id(block) for row in view.printed for block in row if not isinstance(block, Table)}
    rest = report.freeze(replace(view, blocks=[block for block in view.every_block if id(block) not in drawn]))
    rows = [[_panel(block, rest) for block in row] for row in view.printed if row]
    placed = [panel.table for row in rows for panel in row]
    return msgspec.structs.replace(rest, rows=rows, tables=[table for table in rest.tables if table not in placed])


def _panel(block: Block, rest: Section) -> Panel:
    if isinstance(block, Table):
        return Panel(table=(table := tabulation.on_paper(block)), paper_only=table not in rest.tables)
    if isinstance(block, Points):
        return Panel(sentences=report.sentences(block))
    if isinstance(block, Heading):
        return Panel(heading=block.title)
    assert isinstance(block, Chart), "figures stand above the rows"
    return Panel(picture=report.picture(block))
