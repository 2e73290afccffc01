"""`fairshot values`."""

import argparse

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.features.action_values.analysis import action_values
from fairshot.features.action_values.analysis.value_tables import Choice, ValueTables
from fairshot.features.action_values.views import action_values as views
from fairshot.shell.cli.output import among, notes, print_csv

_FIXED = ["id", "name", "team", "minutes", "value", "per_90"]


def run(dataset: Dataset, arguments: argparse.Namespace) -> None:
    matches = dataset.table("matches")
    competitions, seasons = (among(what, getattr(arguments, what), matches[what]) for what in ("competition", "season"))
    found = ValueTables(
        action_values.valued(dataset, arguments.method), Choice(competitions, seasons, (), arguments.without_shots)
    )
    notes(views.notes(found))
    table = found.table(arguments.level).sort_values("value", ascending=False, kind="stable").reset_index()
    # Without line-ups the interval and the types are of the total, and are named so.
    scale = "per_90" if found.timed or arguments.level == "team" else "value"
    more = {part: f"{scale}_{part.lower().replace(' ', '_')}" for part in ("low", "high", *found.kinds)}
    table = table.assign(id=names.public_ids(dataset, table["id"])).reindex(
        columns=[*_FIXED, "position", "matches", *more]
    )
    print_csv(table.rename(columns=more))
