"""What many files held, joined into one dataset's tables. The order of files and rows makes no difference."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from fairshot import tables
from fairshot.ingest.assembly import contracts, extras, format_1, identities, linking, overlaps
from fairshot.ingest.assembly.duplicates import (
    choose_copies,
    distinct_across_files,
    distinct_shots,
    from_kept,
    with_distinct_ids,
)
from fairshot.ingest.assembly.labels import BATCH_FOLDER
from fairshot.ingest.assembly.line_ups import line_ups
from fairshot.ingest.assembly.merges import with_merges
from fairshot.ingest.assembly.overlap_search import COPY
from fairshot.ingest.assembly.passers import with_passers
from fairshot.ingest.providers.wyscout import lists
from fairshot.ingest.sheets.totals.join import join_totals

_ORDER = {
    "matches": ["match_id"],
    "teams": ["team_id"],
    "players": ["player_id"],
    "appearances": ["match_id", "team_id", "player_id"],
    "line_ups": ["match_id", "team_id", "from_s", "player_id"],
    "player_seasons": ["player_id", "competition", "season"],
    "shots": ["match_id", "elapsed_s", "minute", "shot_id"],
    "freeze_frames": ["shot_id", "teammate", "x", "y"],
    "own_goals": ["match_id", "minute", "team_id"],
    "totals": ["level", "competition", "season", "who", "match", "column"],
}
_NAMES = ("teams", "players", "known_as")  # a merged id keeps its own name, or the two names would be put to a vote
_FROM_FIXTURES = ["competition", "season", "date", "home_id", "away_id", "home_score", "away_score"]


@dataclass(frozen=True)
class Edits:
    """What the dataset's log says about its files."""

    labels: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # a match's competition and season
    merges: Mapping[str, str] = field(default_factory=dict)
    answers: Sequence[overlaps.Answer] = ()
    in_format_1: Collection[str] = ()  # sources
    apart: Collection[frozenset[str]] = ()  # pairs of ids that are not to be linked


def assemble(read: Mapping[str, pd.DataFrame], edits: Edits) -> dict[str, pd.DataFrame]:
    """The canonical tables but actions, those that say where it all came from, and the open `overlaps`.

    `read` holds the readers' tables with their `source` column, and `files` with each source's `batch`: where
    two files disagree, the later batch wins.
    """
    as_read = read["shots"].assign(player_as_read=read["shots"]["player_id"], team_as_read=read["shots"]["team_id"])
    read = {
        name: table if name in _NAMES else with_merges(table, edits.merges)
        for name, table in {**read, "shots": as_read}.items()
    }
    files = read["files"].sort_values(["batch", "source"], ascending=[False, True]).drop_duplicates("source")
    files = files.assign(
        format_1=files["source"].isin(edits.in_format_1),
        exported_in=files["file"].str.extract(rf"/{BATCH_FOLDER}(\d+)/", expand=False).astype(float),
        size=files["source"].map(read["matches"].groupby("source")["events"].sum()),
    ).sort_values(["batch", "exported_in", "size"], ascending=False, kind="stable")
    rank = pd.Series(range(len(files)), index=files["source"])
    best_first = {name: _best_first(table, rank) for name, table in read.items()}

    every_shot = best_first["shots"]
    counting, replaced, settled = _after_corrections(best_first, files, edits.answers)
    best_first |= counting
    copies = choose_copies(best_first["matches"], best_first["shots"], best_first["fixtures"], replaced)
    kept = copies[copies["kept"]]
    result = {"appearances": from_kept(best_first["appearances"], kept)}
    all_shots = from_kept(best_first["shots"], kept)
    result["shots"] = distinct_shots(all_shots)
    result["freeze_frames"] = _freeze_frames(
        from_kept(best_first["freeze_frames"], kept), best_first["loose_frames"], result["shots"]
    )
    result["own_goals"] = distinct_across_files(
        from_kept(best_first["own_goals"], kept), ["match_id", "team_id", "minute"]
    )
    exported = {row.match_id: (row.competition, row.season) for row in best_first["labels"][::-1].itertuples()}
    exported = extras.edition_labels(best_first["editions"]) | exported
    result["matches"] = _matches(copies, best_first["fixtures"], exported | dict(edits.labels))
    result["shots"] = _with_opponents(result["shots"], result["matches"])
    result |= lists.joined(result, best_first, kept)
    result["teams"] = _teams(best_first["teams"], result)
    result["players"] = _players(result["players"], best_first["known_as"])
    result["player_seasons"] = _player_seasons(best_first["player_seasons"], result["shots"], result["matches"])
    result["shots"] = with_passers(
        result["shots"], best_first["passers"], best_first["squads"], result["matches"], result["player_seasons"]
    )
    result["shots"] = with_distinct_ids(result["shots"], every_shot, copies)
    totals = best_first["totals"]
    result["totals"] = join_totals(totals, files.set_index("source")["file"]) if len(totals) else totals
    result["line_ups"] = line_ups(result["appearances"], from_kept(best_first["shapes"], copies[copies["kept"]]))
    one = linking.linked(
        result
        | {name: best_first[name] for name in ("profiles", "squads")}
        | {"unplayed": extras.unplayed(best_first)},
        _longest_here(best_first["matches"], files),
        identities.Answers(edits.merges, edits.apart),
        edits.labels.keys() | exported.keys(),
    )
    result, copies = one.tables, copies.assign(twin=copies["match_id"].map(one.twins).astype("str"))
    doubled = copies["twin"].notna()
    if len(one.links) or doubled.any():
        result["teams"], all_shots = (
            _teams(best_first["teams"], result),
            all_shots.merge(result["matches"][["match_id"]]),
        )
        copies = copies.assign(match_id=copies["twin"].fillna(copies["match_id"]), kept=copies["kept"] & ~doubled)
    canonical = {name: result[name][tables.SCHEMAS[name].names] for name in _ORDER}
    canonical |= {
        name: table.sort_values(_ORDER[name], ignore_index=True) for name, table in canonical.items() if len(table)
    }
    contracts.check(canonical)
    canonical |= extras.joined(best_first, canonical, result["unplayed"], copies)
    repeats = all_shots["source"].value_counts().sub(result["shots"]["source"].value_counts(), fill_value=0)
    files = files.assign(repeated_shots=files["source"].map(repeats).fillna(0).astype(int))
    waiting = settled.open
    return canonical | {
        "files": files.drop(columns=["format_1", "exported_in", "size"]).sort_values(
            ["batch", "file"], ignore_index=True
        ),
        "copies": copies[["source", "read_as", "match_id", "kept"]].assign(twin=doubled),
        "origins": _origins(result["shots"], files),
        "replaced": settled.replaced,
        "overlaps": waiting.assign(
            team=waiting["team_id"].map(_one_name_each(best_first["teams"], "team_id").set_index("team_id")["name"]),
            player=waiting["player_id"].map(result["players"].set_index("player_id")["name"]),
        ).astype({"team": "str", "player": "str"}),
        "overruled": result["overruled"],
        "links": one.links,
        "listed_actions": result["listed_actions"],
    }


def _longest_here(matches: pd.DataFrame, files: pd.DataFrame) -> list[str]:
    """The providers by their first upload, so that a link leaves the ids that lists and reviews already use."""
    first = matches["source"].map(files.set_index("source")["batch"]).groupby(matches["provider"]).min()
    return sorted(
        first.index,
        key=lambda it: (it in (tables.OWN_SHEET, tables.RESULTS_ALONE), first[it], list(tables.PROVIDERS).index(it)),
    )


def _after_corrections(
    read: Mapping[str, pd.DataFrame], files: pd.DataFrame, answers: Sequence[overlaps.Answer]
) -> tuple[dict[str, pd.DataFrame], pd.Series, overlaps.Settled]:
    """The shots and own goals that count, which copies of matches are left without any, and why."""
    matches = read["matches"]
    slices = matches[matches["events"].isna()]
    if slices["source"].nunique() < 2:
        slices = slices[:0]
    kinds = {name: read[name][read[name]["source"].isin(slices["source"])] for name in ("shots", "own_goals")}
    kinds = {name: rows.assign(key=overlaps.keys(rows)) for name, rows in kinds.items()}
    rows = pd.concat([kinds["shots"], kinds["own_goals"].assign(outcome="own_goal")], ignore_index=True)
    # Of two sheets in one upload, the longer is taken for the later: it may be the shorter with more rows.
    earliest_first = files.assign(rows=files["source"].map(rows["source"].value_counts())).sort_values(
        ["batch", "exported_in", "rows", "file"]
    )
    gone = rows.merge(format_1.replaced(matches, read["shots"], files))
    settled = overlaps.settle(slices, rows, earliest_first, answers, gone)
    if settled.dropped.empty:
        return {}, pd.Series(False, matches.index), settled

    def among(table: pd.DataFrame, others: pd.DataFrame, columns: list[str]) -> pd.Series:
        return pd.Series(table.set_index(columns).index.isin(others.set_index(columns).index), table.index)

    dropped = {name: among(table, settled.dropped, ["source", "key"]) for name, table in kinds.items()}
    left = pd.concat([table[~dropped[name]] for name, table in kinds.items()])
    emptied = among(matches, rows, COPY) & ~among(matches, left, COPY)
    return {name: read[name].drop(out.index[out]) for name, out in dropped.items()}, emptied, settled


def _origins(shots: pd.DataFrame, files: pd.DataFrame) -> pd.DataFrame:
    """The row that each shot of an own sheet came from, with its player and team as they were before any merge."""
    own = shots[shots["row"].notna()].merge(files[["source", "sha256", "file"]])
    return own[["sha256", "file", "row", "shot_id", "match_id", "minute", "x", "y", "goal"]].assign(
        player_id=own["player_as_read"], team_id=own["team_as_read"]
    )


def _best_first(table: pd.DataFrame, rank: pd.Series) -> pd.DataFrame:
    codes, sources = pd.factorize(table["source"])
    if len(sources) < 2:
        return table
    return table.iloc[rank[sources].to_numpy()[codes].argsort(kind="stable")].reset_index(drop=True)


def _matches(copies: pd.DataFrame, fixtures: pd.DataFrame, labels: Mapping[str, tuple[str, str]]) -> pd.DataFrame:
    copies = copies[copies["match_id"].isin(copies.loc[copies["kept"], "match_id"])]
    # One team's shots do not name its opponent, so the two sides are taken from a file that has both.
    copies = copies.assign(lacking=2 * ~copies["kept"] + copies["away_id"].isna()).sort_values("lacking", kind="stable")
    matches = copies.assign(home_known=tables.home_known(copies)).groupby("match_id").first()
    alone = copies[copies["away_id"].isna()].groupby("match_id")["home_id"].last().reindex(matches.index)
    matches["away_id"] = matches["away_id"].fillna(alone.where(alone != matches["home_id"]))
    if len(fixtures):
        listed = fixtures.drop_duplicates("match_id").set_index("match_id").reindex(matches.index)
        sides = matches[["home_id", "away_id"]]
        known = sides.eq(listed["home_id"], axis=0) | sides.eq(listed["away_id"], axis=0) | sides.isna()
        for column in _FROM_FIXTURES:
            matches[column] = listed[column].where(known.all(axis=1) & listed[column].notna(), matches[column])
        matches["home_known"] |= known.all(axis=1) & listed["home_id"].notna()
    if labels:
        matches.update(pd.DataFrame(list(labels.values()), list(labels), ["competition", "season"], dtype="str"))
    return matches.fillna({"competition": tables.UNKNOWN_COMPETITION, "season": tables.UNKNOWN_SEASON}).reset_index()


def _with_opponents(shots: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    if not shots["opponent_id"].hasnans:
        return shots
    sides = shots[["match_id"]].join(matches.set_index("match_id")[["home_id", "away_id"]], on="match_id")
    other = sides["away_id"].where(shots["team_id"] == sides["home_id"], sides["home_id"])
    return shots.assign(opponent_id=shots["opponent_id"].fillna(other))


def _freeze_frames(own: pd.DataFrame, loose: pd.DataFrame, shots: pd.DataFrame) -> pd.DataFrame:
    """Each shot's frame from one file: the best that has it."""
    if own.empty and loose.empty:
        return own
    frames = pd.concat([own, loose], ignore_index=True).drop(columns="match_id")
    best = frames["source"] == frames.groupby("shot_id")["source"].transform("first")
    return frames[best].merge(shots[["shot_id", "match_id"]])


def _teams(named: pd.DataFrame, result: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Those that played. One that no file names goes by its id."""
    ids = pd.concat([result["matches"]["home_id"], result["matches"]["away_id"], result["shots"]["team_id"]])
    teams = ids.dropna().drop_duplicates().to_frame("team_id").merge(_one_name_each(named, "team_id"), how="left")
    return teams.fillna({"name": "Team " + tables.without_provider(teams["team_id"])})


def _one_name_each(named: pd.DataFrame, key: str) -> pd.DataFrame:
    """An id spelt two ways keeps the spelling that most files use, and ordinary capitals before all or none."""
    if named[key].is_unique:
        return named.loc[named["name"].fillna("") != "", [key, "name"]].dropna()
    votes = named.groupby([key, "name"], as_index=False).size()
    votes["one_case"] = votes["name"].str.isupper() | votes["name"].str.islower()
    votes = votes[votes["name"] != ""].sort_values(["one_case", "size", "name"], ascending=[True, False, True])
    return votes.drop_duplicates(key)[[key, "name"]]


def _players(players: pd.DataFrame, known_as: pd.DataFrame) -> pd.DataFrame:
    names = _one_name_each(players, "player_id")
    if len(known_as):
        usual = _one_name_each(known_as[known_as["player_id"].isin(players["player_id"])], "player_id")
        names = pd.concat([usual, names]).drop_duplicates("player_id")
    return names.assign(true_skill=names["player_id"].map(players.groupby("player_id")["true_skill"].first()))


def _player_seasons(totals: pd.DataFrame, shots: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    """A player file does not state its season. It is the one it is named for, or else whose shot counts it repeats."""
    if totals.empty:
        return totals
    seasons = shots[["match_id", "player_id"]].merge(matches[["match_id", "competition", "season"]])
    counted = seasons.groupby(["competition", "season", "player_id"]).size().rename("shots").astype(float).reset_index()
    totals = totals.copy()
    for _, file in totals.groupby("source"):
        both = counted.merge(file[["player_id", "shots"]], on="player_id")
        seen = (both["shots_x"] == both["shots_y"]).groupby([both["competition"], both["season"]]).agg(["sum", "size"])
        repeated = seen.loc[seen["sum"] > seen["size"] / 2, "sum"]
        # Shots of part of a season have other counts, but most of their shooters are still in the file.
        listed = seen["size"] / counted.value_counts(["competition", "season"]).reindex(seen.index)
        named = seen.loc[(listed > 0.5) & (seen.index.get_level_values("season") == file["season"].iloc[0]), "size"]
        if len(best := named if len(named) else repeated):
            totals.loc[file.index, ["competition", "season"]] = best.idxmax()
    totals = totals.fillna({"competition": tables.UNKNOWN_COMPETITION, "season": tables.UNKNOWN_SEASON})
    return totals.drop_duplicates(["player_id", "competition", "season"])
