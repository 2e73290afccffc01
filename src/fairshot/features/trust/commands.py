"""How well each player metric repeats."""

from typing import Annotated

import pandas as pd

from fairshot import needs, tables
from fairshot.datasets.dataset import Dataset
from fairshot.features.action_values.analysis import action_values
from fairshot.features.trust.analysis import reliability as analysis
from fairshot.features.trust.analysis.reliability import Sample
from fairshot.features.trust.views import reliability as views
from fairshot.presentation.commands import Only, Option, among, command, note

_FIRST = ["split_half", "season_to_season", "discrimination", "stability", "independence"]


@command
def reliability(
    dataset: Dataset,
    *,
    min_minutes: Annotated[int, Option(metavar="N", between=(0, 10**6))] = Sample.min_minutes,
    min_shots: Annotated[int, Option(metavar="N", between=(1, 10**6))] = Sample.min_shots,
    values: Annotated[bool, Option("with the action values, which take longer")] = False,
    competition: Only = (),
    position: Only = (),
) -> pd.DataFrame:
    """A row for each player metric: how well it repeats, and Franks's meta-metrics."""
    competitions = among("competition", competition, dataset.table("matches")["competition"])
    sample = Sample(competitions, among("position", position, tables.POSITIONS[1:]), min_minutes, min_shots)
    if values:
        dataset.require(needs.Has.ALL_EVENTS)
    measured = analysis.reliability(dataset, sample, action_values.METHODS if values else ())
    note(*views.notes(measured))
    table = measured.summary.loc[list(measured.metrics)].replace(float("inf"), float("nan"))
    if not measured.real_minutes:
        table[table.filter(like="half_signal_minutes").columns] = float("nan")
    return table[_FIRST].join([table.drop(columns=_FIRST), measured.overlap.add_prefix("overlap_")]).reset_index()
