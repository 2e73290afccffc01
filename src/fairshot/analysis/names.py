"""Names for ids. A player is an id: names are for showing, never for joining."""

import unicodedata

import pandas as pd

from fairshot import tables
from fairshot.analysis.dataset import Dataset


def teams(dataset: Dataset) -> pd.Series:
    return dataset.table("teams").set_index("team_id")["name"]


def players(dataset: Dataset) -> pd.Series:
    return dataset.table("players").set_index("player_id")["name"]


def shooters(dataset: Dataset, shots: pd.DataFrame) -> pd.DataFrame:
    """By player id: `name`, `teams` (most shots first), `team` (those as text), and a `label` that is theirs alone."""
    spells = shots.assign(team=shots["team_id"].map(teams(dataset))).groupby(["player_id", "team"]).size()
    by_player: dict[str, list[str]] = {}
    for player, team in spells.sort_values(ascending=False, kind="stable").index:
        by_player.setdefault(player, []).append(team)
    table = pd.DataFrame(
        {"teams": pd.Series(by_player, pd.Index(list(by_player), dtype="str"), dtype=object)}
    ).sort_index()
    bare_ids = tables.without_provider(table.index.to_series())
    table["name"] = players(dataset).reindex(table.index).fillna("Player " + bare_ids)
    table["team"] = table["teams"].map(", ".join).astype("str")
    label = table["name"] + " (" + table["team"] + ")"
    table["label"] = label.mask(label.duplicated(keep=False), label + " " + table.index)
    return table


def with_names(dataset: Dataset, shots: pd.DataFrame) -> pd.DataFrame:
    """Shots with their match's competition, season and date, and their `player`, `team` and `opponent` by name."""
    matches = dataset.table("matches")[["match_id", "provider", "competition", "season", "date"]]
    team_names = teams(dataset)
    return shots.join(matches.set_index("match_id"), on="match_id").assign(
        player=shots["player_id"].map(players(dataset)),
        team=shots["team_id"].map(team_names),
        opponent=shots["opponent_id"].map(team_names),
    )


def searchable(text: str) -> str:
    """Without accents or capitals, so that "aguero" finds Agüero and "odegaard" finds Ødegaard."""
    plain = unicodedata.normalize("NFKD", text.casefold()).translate(str.maketrans("øłđðı", "olddi"))
    return "".join(letter for letter in plain if not unicodedata.combining(letter))
