"""What a dataset holds, what was left out of it, and whether its goals agree with the score sheets."""

from dataclasses import dataclass

import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from fairshot.datasets import freeze_frames, names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored

_MATCHES_IN_A_LEAGUE = 10
_COUNTED = ("shot_id", "match_id", "team_id", "player_id", "situation", "goal", "x", "y")


@dataclass(frozen=True)
class Contents:
    dataset: Dataset
    events: int
    shots: int
    penalties: int
    goals: int  # from shots
    own_goals: int
    without_keeper: int  # shots in matches with freeze frames that show no keeper, or have no frame
    matches: pd.DataFrame  # with goals counted from the events, and whether they `agree` with the score sheet
    totals: pd.DataFrame  # how many rows and columns of totals each season has
    files: pd.DataFrame
    left_out: pd.DataFrame
    results: pd.DataFrame  # as `matches`, for those of which only the score sheet is known
    unplayed: pd.DataFrame
    tagged: pd.DataFrame  # for each timeline and code, how many `instances` and how long they last


@stored()
def contents(dataset: Dataset) -> Contents:
    shots = dataset.table("shots", _COUNTED)
    matches, totals = _with_goals(dataset), dataset.table("totals")
    tagged = dataset.table("tagged_events")
    with_keeper = freeze_frames.keepers(dataset)["shot_id"]
    framed = shots[shots["match_id"].isin(freeze_frames.framed(dataset)["match_id"].unique())]
    return Contents(
        dataset,
        events=int(matches["events"].sum()),
        shots=len(shots),
        penalties=int((shots["situation"] == "penalty").sum()),
        goals=int(shots["goal"].sum()),
        own_goals=len(dataset.table("own_goals")),
        without_keeper=int((~framed["shot_id"].isin(with_keeper)).sum()),
        matches=matches,
        totals=totals.assign(row=totals["who"] + totals["match"])
        .groupby(["level", "competition", "season"], as_index=False)
        .agg(rows=("row", "nunique"), columns=("column", "nunique")),
        files=dataset.table("files"),
        left_out=_left_out(dataset),
        results=_results(dataset),
        unplayed=dataset.table("unplayed"),
        tagged=tagged.assign(minutes=(tagged["end_s"] - tagged["start_s"]) / 60)
        .groupby(["timeline", "code"], as_index=False)
        .agg(instances=("minutes", "size"), minutes=("minutes", "sum")),
    )


@stored()
def seasons(dataset: Dataset) -> pd.DataFrame:
    """A row for each competition and season in each upload, with its `match_ids`, so that it can be relabelled."""
    copies, files = dataset.table("copies"), dataset.table("files")
    # Loose files of one match each would make a row per match.
    origin = copies[copies["kept"]].drop_duplicates("match_id").merge(files[["source", "upload", "batch"]])
    alone = origin.groupby("upload")["match_id"].transform("size") == 1
    several = alone.groupby(origin["batch"]).transform("sum") > 1
    origin["files"] = origin["upload"].mask(
        alone & several, "Single matches, upload " + (origin["batch"] + 1).astype("str")
    )
    matches = dataset.table("matches").merge(origin[["match_id", "files"]])
    home, away = (matches[f"{side}_id"].map(names.teams(dataset)) for side in ("home", "away"))
    matches["sides"] = list(zip(home, away, strict=True))
    keys = ["competition", "season", "files"]
    groups = matches.groupby([*keys, _leagues(matches, keys)]).agg(
        teams=("sides", _busiest),
        matches=("match_id", "size"),
        first_day=("date", "min"),
        last_day=("date", "max"),
        match_ids=("match_id", tuple),
    )
    return groups.reset_index(keys).reset_index(drop=True)


def _busiest(sides: pd.Series) -> str:
    played = sides.explode().value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return ", ".join(played.index[:3]) + ", ..." * (len(played) > 3)


def _leagues(matches: pd.DataFrame, keys: list[str]) -> pd.Series:
    """One file can hold several leagues, whose teams never meet. Small circles of teams are not told apart."""
    group = matches.groupby(keys).ngroup().astype("str")
    teams, everyone = pd.factorize(
        pd.concat([group + matches["home_id"], group + matches["away_id"].fillna(matches["home_id"])])
    )
    home, away = teams[: len(matches)], teams[len(matches) :]
    meetings = sparse.coo_array(([1] * len(home), (home, away)), shape=(len(everyone), len(everyone)))
    circle = pd.Series(csgraph.connected_components(meetings, directed=False)[1][home], matches.index, name="league")
    return circle.where(circle.groupby(circle).transform("size") >= _MATCHES_IN_A_LEAGUE, -1)


def _with_goals(dataset: Dataset) -> pd.DataFrame:
    shots = pd.concat([dataset.table(name, _COUNTED) for name in ("shots", "excluded_shots")])
    matches, teams = dataset.table("matches"), names.teams(dataset)
    goals = pd.concat([shots[shots["goal"] == 1], dataset.table("own_goals")]).value_counts(["match_id", "team_id"])
    for side in ("home", "away"):
        matches[side] = matches[f"{side}_id"].map(teams)
        matches[f"{side}_goals"] = goals.reindex(
            matches.set_index(["match_id", f"{side}_id"]).index, fill_value=0
        ).array
    matches["checked"] = matches["home_score"].notna() & matches["away_score"].notna()
    matches["agree"] = (matches["home_goals"] == matches["home_score"]) & (
        matches["away_goals"] == matches["away_score"]
    )
    with_outcomes = shots["goal"].notna().groupby(shots["match_id"]).all()
    matches["counted"] = matches["match_id"].map(with_outcomes).ne(False)
    return matches


def _results(dataset: Dataset) -> pd.DataFrame:
    results, teams = dataset.table("results"), names.teams(dataset)
    return results.assign(
        home=results["home_id"].map(teams), away=results["away_id"].map(teams), checked=True, counted=False
    )


def _left_out(dataset: Dataset) -> pd.DataFrame:
    shots, matches, files = dataset.table("shots", _COUNTED), dataset.table("matches"), dataset.table("files")
    copies = dataset.table("copies")
    reasons = [
        ("Files that could not be read", (files["status"] == "bad").sum(), "See the list of files for each cause."),
        ("Files that are not needed", (files["status"] == "skipped").sum(), "Strays, and formats with nothing to add."),
        (
            "Repeated or corrected matches",
            (~copies["kept"] & ~copies["twin"]).sum(),
            "A match counts once. History has what replaced what.",
        ),
        (
            "Matches from a second provider",
            copies.loc[copies["twin"], "match_id"].nunique(),
            "A match counts once, from the provider that records more of it, or else has more matches here.",
        ),
        ("Repeated shots", files["repeated_shots"].sum(), "A shot that is in two files counts once."),
        (
            "Shots marked as errors",
            len(dataset.table("excluded_shots")),
            "By a reviewer. They can be put back under History.",
        ),
        ("Own goals", len(dataset.table("own_goals")), "They count in the score, but are not shots."),
        ("Shoot-out kicks", matches["shootout_kicks"].sum(), "They count neither as shots nor in the score."),
        (
            "Penalties",
            (shots["situation"] == "penalty").sum(),
            "Kept as shots, but left out of the xG model and the leaderboard.",
        ),
        (
            "Shots without a location",
            (shots["x"].isna() | shots["y"].isna()).sum(),
            "Kept as shots, but they get no xG and are left out of the leaderboard.",
        ),
        (
            "Shots without an outcome",
            shots["goal"].isna().sum(),
            "They get xG, but are left out of scores and rankings.",
        ),
        ("Shots without a player", shots["player_id"].isna().sum(), "They get xG, but count for nobody."),
        (
            "Events that are not actions",
            (matches["events"] - matches["actions"]).clip(lower=0).sum(),
            "Receipts, line-ups, stoppages and the like. Minutes played come from some of them.",
        ),
    ]
    table = pd.DataFrame(reasons, columns=["what", "count", "why"]).astype({"count": int})
    return table[table["count"] > 0]
