"""Who played whom and when, which team is the analyst's, and which matches the data lacks."""

import pandas as pd
import pyarrow as pa

from fairshot import needs, tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset, readings
from fairshot.datasets.stored import stored
from fairshot.errors import FairshotError, NeedsData
from fairshot.ingest import past
from fairshot.ingest.assembly.merges import with_merges
from fairshot.methods.team import coverage
from fairshot.workspace.people import access
from fairshot.workspace.records import saved
from fairshot.workspace.records.saved import MyTeam

SEASON = ["competition", "season"]


@stored()
def sides(dataset: Dataset) -> pd.DataFrame:
    """A row for each team in each match, oldest first, with `team`, `opponent`, and the score sheet's goals."""
    matches, teams = dataset.table("matches"), names.teams(dataset)
    rows = pd.concat(
        matches[["match_id", *SEASON, "date", "length_s"]].assign(
            team_id=matches[f"{own}_id"],
            opponent_id=matches[f"{other}_id"],
            home=own == "home",
            home_known=tables.home_known(matches),
            score=matches[f"{own}_score"],
            score_against=matches[f"{other}_score"],
        )
        for own, other in (("home", "away"), ("away", "home"))
    ).dropna(subset="team_id")
    rows["team"] = rows["team_id"].map(teams).astype("str").fillna(tables.without_provider(rows["team_id"]))
    rows["opponent"] = rows["opponent_id"].map(teams).astype("str").fillna(names.NO_OPPONENT)
    return rows.sort_values(["date", "season", "match_id", "team_id"], na_position="first", ignore_index=True)


@stored()
def team_labels(dataset: Dataset) -> pd.Series:
    """By id, in alphabetical order. Two teams of one name are told apart by their ids."""
    teams = sides(dataset).drop_duplicates("team_id").set_index("team_id")["team"]
    if teams.empty:
        raise NeedsData(f"The shots of {dataset.name} name no team. Add a column that does.")
    return teams.mask(teams.duplicated(keep=False), teams + " (" + teams.index + ")").sort_values()


def my_team(dataset: Dataset) -> str | None:
    """The one that this person chose, here or in another dataset, or else the first admin's; if it plays here."""
    chosen = [team for of in (dataset.id, None) for team in saved.listed(dataset.workspace, of, MyTeam)]
    if not chosen:
        return None
    own = access.person(dataset.workspace).id
    chosen = [team for whose in (own, saved.CLUBS_TEAM) for team in chosen if team.name == whose]
    playing = set(sides(dataset)["team_id"].unique())
    return next((team_id for team in chosen if (team_id := now_called(dataset, team.team_id)) in playing), None)


def now_called(dataset: Dataset, saved_id: str) -> str:
    """An id that was saved may since have been merged into another."""
    return dataset.merges.get(saved_id, saved_id)


def set_my_team(dataset: Dataset, team_id: str) -> None:
    person = access.person(dataset.workspace)
    if person == access.first_admin(dataset.workspace):
        dataset.delete(MyTeam(team_id, person.id))  # from before they were that
        dataset.save(MyTeam(team_id))
    else:
        dataset.save(MyTeam(team_id, person.id))


def usual_team(dataset: Dataset) -> str:
    """The analyst's, or else the one with most matches in the latest season."""
    rows = sides(dataset)
    return my_team(dataset) or str(rows.loc[rows["season"] == rows["season"].iloc[-1], "team_id"].mode().iloc[0])


def newest(dataset: Dataset, team_id: str) -> str:
    """The team's latest match. It is never guessed from the order of files or ids."""
    own = sides(dataset).query("team_id == @team_id")
    if own.empty:
        raise NeedsData(f"That team has no match in {dataset.name} any more. Add its matches, or choose another.")
    if len(own) > 1 and (undated := own["date"].isna().sum()):
        raise NeedsData(
            f"The newest match of {own['team'].iloc[0]} cannot be told, since {undated} of theirs have no date. "
            f"Add {needs.SUPPLIED_BY[needs.Has.DATES]}, or choose the match yourself."
        )
    return str(own["match_id"].iloc[-1])


def match_called(dataset: Dataset, given: str) -> str:
    """The match with this id, as its provider writes it or as Fairshot does."""
    ids = dataset.table("matches")["match_id"]
    matching = list(ids[ids == given.strip()]) or list(ids[tables.without_provider(ids) == given.strip()])
    if len(matching) > 1:
        raise FairshotError(f"Several providers have a match {given}. Write one of {', '.join(matching)}.")
    if not matching:
        raise FairshotError(
            f"{dataset.name} has no match {given}. The ids are in the match column of “fairshot shots”."
        )
    return str(matching[0])


def covered(dataset: Dataset, season: pd.DataFrame, usable: pd.Series) -> pd.DataFrame:
    """How much of each team's season the `usable` rows hold. `season` has the sides of one competition and season.

    `listed` is whether a fixture list says what is due. Otherwise a team with fewer may just have been knocked out.
    """
    held = usable.groupby(season["team_id"]).sum()
    known = _of_same_season(dataset, season["match_id"])
    if known.empty:
        return coverage.coverage(held, coverage.probably_due(season.groupby("team_id").size())).assign(listed=False)
    # The last day's other matches may simply not have been uploaded yet.
    earlier = known[(known["date"] < season["date"].max()) & known["home_score"].notna()]
    played = pd.concat([earlier.melt("match_id", ["home_id", "away_id"], value_name="team_id"), season])
    return coverage.coverage(held, played.groupby("team_id")["match_id"].nunique()[held.index]).assign(listed=True)


def likely_opponent(dataset: Dataset) -> str:
    """Whom the analyst's team meets next, if a fixture list says; otherwise the rival that it met longest ago."""
    rows, team_id = sides(dataset), usual_team(dataset)
    own = rows[rows["team_id"] == team_id]
    known = pd.concat([_of_same_season(dataset, own["match_id"][-1:]), dated_fixtures(dataset)])
    coming = known[(known["date"] > own["date"].max()) & known[["home_id", "away_id"]].eq(team_id).any(axis=1)]
    met = own.loc[own["season"] == own["season"].iloc[-1], "opponent_id"].drop_duplicates(keep="last")
    rivals = set(rows["team_id"]) - {team_id}
    in_order = [*coming.sort_values("date")[["home_id", "away_id"]][:1].to_numpy().ravel(), *met]
    return next((str(team) for team in in_order if team in rivals), team_id)


def dated_fixtures(dataset: Dataset) -> pd.DataFrame:
    """Those of a file. On an earlier day, the matches that followed were in the calendar too."""
    return pd.concat([dataset.table(name) for name in ("unplayed", *["later"] * bool(dataset.day))])


def listed_besides(dataset: Dataset) -> pd.DataFrame:
    """The other matches, played or not, that providers' lists give for the seasons that the dataset has."""
    known, held = _fixture_lists(dataset), dataset.table("matches", ["match_id", *SEASON])
    called = known[["match_id", *SEASON]].dropna().merge(held, on="match_id", suffixes=("", "_now"))
    called = called.drop(columns="match_id").drop_duplicates(SEASON)
    taken = pd.concat([dataset.table("copies")["read_as"], dataset.table("unplayed")["match_id"], held["match_id"]])
    rows = known[~known["match_id"].isin(taken) & (known["provider"] != tables.RESULTS_ALONE)].merge(called)
    return rows.assign(**{name: rows[f"{name}_now"] for name in SEASON})[known.columns]


@stored(version=1)
def listed_names(dataset: Dataset) -> dict[str, str]:
    """Of teams, with those that only a provider's list of matches has."""
    parts = (part.arrow("teams", ["team_id", "name"]).to_pandas() for batch in readings(dataset) for part in batch)
    return {team: name for part in parts for team, name in part.dropna().to_numpy()} | names.teams(dataset).to_dict()


def _of_same_season(dataset: Dataset, match_ids: pd.Series) -> pd.DataFrame:
    """From the providers' fixture lists, whose own names for a season may have been corrected since."""
    known = _fixture_lists(dataset)
    return known.merge(known.loc[known["match_id"].isin(match_ids), SEASON].dropna().drop_duplicates())


@stored(version=1)
def _fixture_lists(dataset: Dataset) -> pd.DataFrame:
    parts, schema = [part for batch in reversed(readings(dataset)) for part in batch], tables.SCHEMAS["matches"]
    every = pa.concat_tables([schema.empty_table(), *(part.arrow("fixtures", schema.names) for part in parts)])
    known = with_merges(every.to_pandas().drop_duplicates("match_id"), dataset.merges)
    return past.without_later_scores(known, dataset.day) if dataset.day else known
