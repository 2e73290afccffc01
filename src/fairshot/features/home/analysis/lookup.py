"""Any player, team or match of a dataset, from a few typed letters."""

import pandas as pd

from fairshot.datasets import fixtures, names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.spelling import name_key

_BETWEEN_TEAMS = ("v", "vs", "vs.", "-", "–")


def find(dataset: Dataset, typed: str) -> pd.DataFrame:
    """Those with every word, whatever its case or accents: teams, players, then the newest matches.

    Each has its `kind`, `id`, `label`, and for a match the home side's `team_id`.
    """
    rows, words = _index(dataset), [word for word in name_key(typed).split() if word not in _BETWEEN_TEAMS]
    for word in words:
        rows = rows[rows["key"].str.contains(word, regex=False)]
    if not words or rows.empty:
        return rows[:0]
    # "Ham" is West Ham before it is Tottenham, and "Arsenal" is their matches before it is their players.
    by_club = ~rows["name"].str.contains(words[0], regex=False)
    inside = ~(" " + rows["name"]).str.contains(f" {words[0]}", regex=False)
    return rows.assign(by_club=by_club, inside=inside).sort_values(["by_club", "inside"], kind="stable")


@stored()
def _index(dataset: Dataset) -> pd.DataFrame:
    sides, players = fixtures.sides(dataset), names.everyone(dataset)
    played = pd.concat([dataset.table(name, ["player_id"]) for name in ("shots", "appearances")])["player_id"]
    players = players.loc[played[played.isin(players.index)].value_counts().index]
    teams, matches = sides.drop_duplicates("team_id"), sides[::-1].sort_values("home", ascending=False, kind="stable")
    matches = matches.drop_duplicates("match_id").sort_index(ascending=False)
    fixture = (
        matches["team"] + " v " + matches["opponent"] + (", " + matches["date"].dt.strftime("%d %b %Y")).fillna("")
    )
    parts = [
        {"kind": "team", "id": teams["team_id"], "label": teams["team"], "name": teams["team"]},
        {"kind": "player", "id": players.index.to_series(), "label": players["label"], "name": players["name"]},
        {"kind": "match", "id": matches["match_id"], "label": fixture, "name": fixture, "team_id": matches["team_id"]},
    ]
    rows = pd.concat(map(pd.DataFrame, parts), ignore_index=True)
    return rows.assign(key=rows["label"].map(name_key).astype("str"), name=rows["name"].map(name_key).astype("str"))
