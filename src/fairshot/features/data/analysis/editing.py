"""The analyst's corrections to a dataset. Each goes into its log, and can be undone."""

from collections.abc import Sequence

import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.workspace.people import access
from fairshot.workspace.records import changes
from fairshot.workspace.records.changes import Entry, Excluded, Labelled, Merged, Separated


def relabel(dataset: Dataset, corrections: Sequence[tuple[Sequence[str], str, str]]) -> None:
    """Each correction is some matches' ids, their competition and their season."""
    edits = [Labelled(tuple(ids), _tidy(competition), _tidy(season)) for ids, competition, season in corrections]
    changes.record(dataset.workspace, dataset.id, *edits)


def merge(dataset: Dataset, absorbed: str, kept: str) -> None:
    """Two players' ids, or two teams'."""
    matches, spells = dataset.table("matches"), dataset.table("appearances")
    both = [absorbed, kept]
    teams = names.teams(dataset)
    called = teams[both] if set(both) <= set(teams.index) else names.of_players(dataset, pd.Series(both))
    if absorbed == kept:
        raise FairshotError("Choose two different names.")
    met = matches["home_id"].isin(both) & matches["away_id"].isin(both)
    if met.any() or spells.loc[spells["player_id"].isin(both), "match_id"].duplicated().any():
        raise FairshotError(f"{' and '.join(called)} played in the same match, so they cannot be the same.")
    changes.record(dataset.workspace, dataset.id, Merged(absorbed, kept, (called.iloc[0], called.iloc[1])))


def link(dataset: Dataset, absorbed: str, kept: str, same: bool) -> None:
    """The analyst's word on a row of the table `links`. It does nothing the second time."""
    for it in dataset.table("links").query("absorbed == @absorbed and kept == @kept").itertuples():
        called = it.absorbed_name, it.kept_name
        answer = Merged(absorbed, kept, called) if same else Separated((absorbed, kept), called)
        changes.record(dataset.workspace, dataset.id, answer)


def leave_out(dataset: Dataset, shot_ids: Sequence[str], reason: str) -> None:
    by = access.person(dataset.workspace).name
    changes.record(dataset.workspace, dataset.id, *(Excluded(shot_id, reason, by) for shot_id in shot_ids))


def history(dataset: Dataset) -> list[Entry]:
    return changes.log(dataset.workspace, dataset.id)


def set_undone(dataset: Dataset, number: int, undone: bool) -> None:
    changes.set_undone(dataset.workspace, dataset.id, number, undone)


def _tidy(label: str) -> str:
    if not isinstance(label, str) or not label.strip():
        raise FairshotError("Competition and season cannot be empty.")
    return " ".join(label.split())
