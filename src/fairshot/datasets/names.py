"""Names for ids. A player is an id: names are for showing, never for joining."""

import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.tables import NO_TEAM

NO_OPPONENT = "the opposition"


def teams(dataset: Dataset) -> pd.Series:
    """The team of a sheet that names none is called what a person would call it."""
    return stored_teams(dataset).replace(NO_TEAM, "This team")


def stored_teams(dataset: Dataset) -> pd.Series:
    return dataset.table("teams").set_index("team_id")["name"]


def of_players(dataset: Dataset, ids: pd.Series) -> pd.Series:
    """A player whom no file names goes by their id."""
    known = dataset.table("players").set_index("player_id")["name"]
    return known.reindex(ids).set_axis(ids.index).fillna("Player " + tables.without_provider(ids))


def shooters(dataset: Dataset, shots: pd.DataFrame) -> pd.DataFrame:
    """By player id: `name`, `teams` (most shots first), `team` (those as text), and a `label` that is theirs alone."""
    spells = shots.assign(team=shots["team_id"].map(teams(dataset))).groupby(["player_id", "team"]).size()
    by_player: dict[str, list[str]] = {}
    for player, team in spells.sort_values(ascending=False, kind="stable").index:
        by_player.setdefault(player, []).append(team)
    table = pd.DataFrame(
        {"teams": pd.Series(by_player, pd.Index(list(by_player), dtype="str"), dtype=object)}
    ).sort_index()
    table["name"] = of_players(dataset, table.index.to_series())
    table["team"] = table["teams"].map(", ".join).astype("str")
    label = table["name"] + " (" + table["team"] + ")"
    table["label"] = label.mask(label.duplicated(keep=False), label + " " + table.index)
    return table


def everyone(dataset: Dataset) -> pd.DataFrame:
    """As `shooters`, with those who played and never shot."""
    return shooters(
        dataset,
        pd.concat(
            [dataset.table(name, ["player_id", "team_id"]) for name in ("shots", "appearances")], ignore_index=True
        ),
    )


def with_names(dataset: Dataset, shots: pd.DataFrame) -> pd.DataFrame:
    """Shots with their match's competition, season and date, and their `player`, `team` and `opponent` by name."""
    matches = dataset.table("matches")[["match_id", "provider", "competition", "season", "date"]]
    team_names = teams(dataset)
    return shots.join(matches.set_index("match_id"), on="match_id").assign(
        player=of_players(dataset, shots["player_id"]),
        team=shots["team_id"].map(team_names),
        opponent=shots["opponent_id"].map(team_names),
    )


def public_ids(dataset: Dataset, ids: pd.Series) -> pd.Series:
    """Ids as the provider writes them, so that they join to its files; with its name where two could be confused."""
    linked_to = tables.provider_of(dataset.table("links").query("joined")["kept"])
    return tables.without_provider(ids) if len({*dataset.providers, *linked_to}) == 1 and not dataset.simulated else ids
