"""What players' and teams' actions are worth."""

from typing import Annotated, Literal

import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.features.action_values.analysis import action_values
from fairshot.features.action_values.analysis.value_tables import Choice, ValueTables
from fairshot.features.action_values.views import action_values as views
from fairshot.features.xg.views import model_notes
from fairshot.presentation.commands import Only, Option, command, note, seasons_among

_FIXED = ["id", "name", "team", "minutes", "value", "per_90"]


@command
def values(
    dataset: Dataset,
    *,
    method: Literal["xt", "vaep", "atomic", "wpa"] = "xt",
    level: Literal["player", "team"] = "player",
    without_shots: Annotated[bool, Option("leave shots out of the sums")] = False,
    competition: Only = (),
    season: Only = (),
    refit: Annotated[bool, Option("fit the method's models again, on all that the dataset now holds")] = False,
) -> pd.DataFrame:
    """The value of each player's or team's actions, by models that did not see the match."""
    for model in action_values.models_of(method) * refit:
        if moved := model.refit_if_pinned(dataset):
            note(model_notes.what_moved(moved))
    choice = Choice(*seasons_among(dataset.table("matches"), competition, season), (), without_shots)
    sums = ValueTables(action_values.valued(dataset, method), choice)
    note(*views.notes(sums))
    table = sums.table(level).sort_values("value", ascending=False, kind="stable").reset_index()
    # Without line-ups the interval and the types are of the total, and are named so.
    scale = "per_90" if sums.timed or level == "team" else "value"
    more = {part: f"{scale}_{part.lower().replace(' ', '_')}" for part in ("low", "high", *sums.kinds)}
    table = table.assign(id=names.public_ids(dataset, table["id"])).reindex(
        columns=[*_FIXED, "position", "matches", *more]
    )
    return table.rename(columns=more)
