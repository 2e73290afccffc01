"""A dataset's tables for a notebook: with names, and with ids as the commands print them."""

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.methods.xg.features import FROM_FRAMES
from fairshot.methods.xg.freeze_frame import frame_features


def shots(dataset: Dataset) -> pd.DataFrame:
    table = names.with_names(dataset, dataset.table("shots"))
    seen = frame_features(table.dropna(subset=["x", "y"]), dataset.table("freeze_frames"))
    return _public(dataset, table.join(seen[list(FROM_FRAMES)]))


def actions(dataset: Dataset) -> pd.DataFrame:
    table = pd.concat([tables.SCHEMAS["actions"].empty_table().to_pandas(), *dataset.action_parts()])
    table = table.sort_values(["match_id", "order"], ignore_index=True)
    named = {
        "minute": _minutes(table, dataset.table("matches")),
        "team": table["team_id"].map(names.teams(dataset)),
        "player": names.of_players(dataset, table["player_id"]),
    }
    return _public(dataset, table.assign(**named, provider=tables.provider_of(table["match_id"])))


def _minutes(actions: pd.DataFrame, matches: pd.DataFrame) -> pd.Series:
    """On the match clock, and counted from 0 as those of shots are."""
    kick_offs = matches.set_index("match_id")[list(tables.KICK_OFFS.values())].reindex(actions["match_id"]).to_numpy()
    kick_off_s = np.c_[np.zeros(len(actions)), kick_offs][np.arange(len(actions)), actions["period"] - 1]
    return actions["period"].map(tables.KICK_OFF_MINUTE) + (actions["elapsed_s"] - kick_off_s).round(6) // 60


def matches(dataset: Dataset) -> pd.DataFrame:
    table, teams = pd.concat(map(dataset.table, ("matches", "results")), ignore_index=True), names.teams(dataset)
    return _public(dataset, table.assign(home=table["home_id"].map(teams), away=table["away_id"].map(teams)))


def summary(dataset: Dataset) -> pd.DataFrame:
    table = pd.concat(map(dataset.table, ("matches", "results")), ignore_index=True)
    table["shots"] = table["match_id"].map(dataset.table("shots", ["match_id"])["match_id"].value_counts())
    table["data"] = table["provider"].map(tables.PROVIDERS)
    counts = {"matches": ("match_id", "size"), "shots": ("shots", "sum"), "actions": ("actions", "sum")}
    return table.groupby(["data", "competition", "season"]).agg(**counts).astype(int)


def _public(dataset: Dataset, table: pd.DataFrame) -> pd.DataFrame:
    ids = {column: names.public_ids(dataset, table[column]) for column in table if column.endswith("_id")}
    return table.assign(**ids).drop(columns=["source", "row", "fingerprint"], errors="ignore")
