"""Freezing the views that have a printed layout of their own."""

from dataclasses import replace

import msgspec

from fairshot.presentation.reports import report, tabulation
from fairshot.presentation.reports.content import Answer, Panel, Section
from fairshot.presentation.view import Briefing, Chart, Digest, Table, View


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
    # The panels' pictures serve screen and paper alike. Their tables are for paper: a screen gets the page's own.
    drawn = {id(block) for row in view.printed for block in row if isinstance(block, Chart)}
    rest = report.freeze(replace(view, blocks=[block for block in view.every_block if id(block) not in drawn]))
    return msgspec.structs.replace(rest, rows=[list(map(_panel, row)) for row in view.printed if row])


def _panel(block: Chart | Table) -> Panel:
    return Panel(table=tabulation.on_paper(block)) if isinstance(block, Table) else Panel(picture=report.picture(block))
