"""The residual test on a table from any sport."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import pandas as pd

from fairshot.features.any_sport import views
from fairshot.features.any_sport.analysis import any_sport, own_table
from fairshot.features.any_sport.analysis.own_table import Question
from fairshot.features.data.analysis import loading
from fairshot.features.finishing.views import ranking
from fairshot.features.xg.views import feature_tests
from fairshot.ingest.files import encodings
from fairshot.presentation.commands import File, Option, command, note
from fairshot.workspace.disk import scratch

Words = Sequence[str]


@command
def residual(
    file: Annotated[File, Option("CSV, Excel or Parquet, with a row per attempt", "FILE")],
    *,
    outcome: Annotated[str, Option("a yes or no, a number, or with --event a time", "C")],
    actor: Annotated[str, Option("who is judged", "C")],
    event: Annotated[str | None, Option("1 where the time ended in the event, 0 where it was censored", "C")] = None,
    success: Annotated[Words, Option("counts as 1, and others as 0", "VALUE")] = (),
    ignore: Annotated[Words, Option("columns to leave out of the context", "C,C")] = (),
    beforehand: Annotated[Words, Option("columns left out as doubtful, but known before the outcome", "C,C")] = (),
    context: Annotated[Words, Option("exactly these; default: all but ids, the doubtful and giveaways", "C,C")] = (),
    encoding: loading.Encoding = None,
    group: Annotated[str | None, Option("rows that are alike in it stay in one fold", "C")] = None,
    min_rows: Annotated[
        int | None, Option("default: 20, or 1 if fewer than two have that many", "N", between=(1, 10**9))
    ] = None,
    test_features: Annotated[bool, Option("print the feature tests in place of the actors")] = False,
    test_together: Annotated[Words, Option("the same, with an omnibus test of this group", "C,C")] = (),
) -> pd.DataFrame:
    """Who is above or below expectation in a table with a row for each attempt."""
    file = Path(file)
    with scratch.workspace() as workspace:
        name = file.name.encode(errors="replace").decode()
        table = own_table.add(
            loading.runner_in(workspace), name, own_table.content_of(file), encodings.chosen(encoding)
        )
        read = table.read()
        if read.encoding and not encoding:
            loading.note_encoding(name, read.encoding, read.accented)

        def columns(lists: Words) -> tuple[str, ...]:
            """Each list is names with commas between them, unless the whole of it is a column's name."""
            asked = (name.strip() for text in lists for name in ([text] if text in read.cells else text.split(",")))
            return tuple(filter(None, asked))

        question = Question(
            outcome, actor, event, tuple(success), columns(context), columns(ignore), group, columns(beforehand)
        )
        if test_features or test_together:
            tested = any_sport.table_tests(table, question, {listed: columns([listed]) for listed in test_together})
            setup, rows = tested.setup, tested.tests[feature_tests.PRINTED]
            note(*views.of_setup(setup))
        else:
            ranked = any_sport.residuals(table, question, min_rows)
            printed = [
                "name",
                "rows",
                "observed",
                "expected",
                "raw",
                "residual",
                *ranking.PRINTED,
                "r",
                "no_verdict_because",
            ]
            setup, rows = ranked.setup, ranked.actors.rename(columns={"R": "r"})[printed]
            note(f"Outcome: {setup.kind}. Context: {', '.join(setup.context) or 'none'}.", *views.notes(ranked))
    for name in views.in_doubt(setup):
        note(
            f"{name} {setup.objections[name]}. If it was known before the outcome, put it in: "
            f"--beforehand {shlex.quote(name)}"
        )
    return rows
