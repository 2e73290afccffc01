"""A match that was uploaded twice counts once, under whatever names it came."""

from collections import Counter, defaultdict

import pandas as pd

from fairshot import tables
from fairshot.stats.folds import digest


def choose_copies(
    matches: pd.DataFrame, shots: pd.DataFrame, fixtures: pd.DataFrame, replaced: pd.Series
) -> pd.DataFrame:
    """Which files supply each match: `matches` with `match_id` final, `read_as` the reader's id, and `kept`.

    `matches` comes best copy first. A file of all events is a whole match, so one copy is kept. Files of shots
    may each hold a slice of a match (one player's, say), so all are kept and `distinct_shots` merges them.
    """
    matches = matches.assign(read_as=matches["match_id"], kept=~replaced)
    matches.loc[~replaced, "match_id"] = _with_final_ids(matches[~replaced])
    whole = matches[matches["events"].notna()]
    if whole.empty:
        return matches
    shots_of = defaultdict(list)
    for source, match_id, shot_id in zip(
        *(shots[key].tolist() for key in ("source", "match_id", "shot_id")), strict=True
    ):
        shots_of[source, match_id].append(shot_id)
    listed = {(row.match_id, _pair(row)) for row in fixtures.itertuples()}

    best_with: dict[tuple[str, frozenset[str]], int] = {}
    copies: dict[int, list[int]] = {}
    rows = {row.Index: row for row in whole.itertuples()}
    for index, row in rows.items():
        ids = [row.match_id, row.fingerprint, *shots_of.get((row.source, row.match_id), [])]
        pair = _pair(row)
        marks = [(mark, pair) for mark in ids if isinstance(mark, str)]
        best = next((best_with[mark] for mark in marks if mark in best_with), index)
        best_with.update(dict.fromkeys(marks, best))
        copies.setdefault(best, []).append(index)

    def trust(index: int) -> tuple[bool, bool, str]:
        row = rows[index]
        return (row.match_id, _pair(row)) not in listed, row.match_id == row.fingerprint, row.match_id

    named = {best: rows[min(group, key=trust)].match_id for best, group in copies.items()}
    times_named, final = Counter(named.values()), {}
    for best, group in copies.items():
        # Two different matches under one file name: the name was no id, unless the fixtures bear it out.
        if times_named[named[best]] > 1 and (named[best], _pair(rows[best])) not in listed:
            final.update(dict.fromkeys(group, rows[best].fingerprint))
        elif len(group) > 1:
            final.update(dict.fromkeys(group, named[best]))
    if final:
        matches.loc[list(final), "match_id"] = list(final.values())
    matches.loc[whole.index.difference(list(copies)), "kept"] = False
    return _without_excerpts(matches, shots)


def _with_final_ids(matches: pd.DataFrame) -> pd.Series:
    """One id for each of the matches of own sheets, in which "1" can be another match in every file."""
    own = matches[(matches["provider"] == tables.OWN_SHEET) & matches["fingerprint"].notna()]
    name = own.groupby("fingerprint")["match_id"].transform("min")
    reused = own["fingerprint"].groupby(name).transform("nunique") > 1
    return name.mask(reused, own["fingerprint"]).reindex(matches.index).fillna(matches["match_id"])


def _without_excerpts(matches: pd.DataFrame, shots: pd.DataFrame) -> pd.DataFrame:
    """A file of shots has nothing to add to a match whose every event is there."""
    whole = matches["events"].notna()
    if whole.all():
        return matches
    complete = from_kept(shots[["source", "match_id", "shot_id"]], matches[whole & matches["kept"]])
    again = (
        shots[["source", "match_id", "shot_id"]]
        .rename(columns={"match_id": "read_as"})
        .merge(complete[["shot_id", "match_id"]])
    )
    same = matches.join(
        again.groupby(["source", "read_as"])["match_id"].first().rename("same"), on=["source", "read_as"]
    )["same"]
    matches["match_id"] = matches["match_id"].mask(~whole & same.notna(), same)
    return matches.assign(kept=matches["kept"] & (whole | ~matches["match_id"].isin(matches.loc[whole, "match_id"])))


def from_kept(table: pd.DataFrame, kept: pd.DataFrame) -> pd.DataFrame:
    """The rows that come from the chosen copy of their match, under the match's final id."""
    if table.empty:
        return table
    renamed = table.rename(columns={"match_id": "read_as"})
    ids = kept[["source", "read_as", "match_id"]].drop_duplicates()  # a workbook can have a match on several sheets
    return renamed.merge(ids, on=["source", "read_as"]).drop(columns="read_as")


def distinct_shots(shots: pd.DataFrame) -> pd.DataFrame:
    """Each shot once, from its best copy. Understat numbers a match's shots afresh when it reprocesses it."""
    own = tables.provider_of(shots["shot_id"]) == tables.OWN_SHEET
    # Own sheets number their shots from 1 in every file, and on every sheet of a workbook.
    scope = shots[["source", "player_id", "minute", "x", "y"]].where(own, axis=0)
    shots = shots[~scope.assign(match_id=shots["match_id"], shot_id=shots["shot_id"]).duplicated()]
    return distinct_across_files(shots, ["match_id", "player_id", "minute", "x", "y"])


def with_distinct_ids(shots: pd.DataFrame, read: pd.DataFrame, copies: pd.DataFrame) -> pd.DataFrame:
    """An id that own sheets use again stays with the match that had it first, since reviews and edits refer to it.

    `shots` and `read`, which has the replaced ones too, come latest first.
    """
    clashing = shots[
        (tables.provider_of(shots["shot_id"]) == tables.OWN_SHEET) & shots["shot_id"].duplicated(keep=False)
    ]
    if clashing.empty:
        return shots
    as_read = copies.groupby(["source", "read_as"])["fingerprint"].first()
    first_in = read.join(as_read, on=["source", "match_id"]).groupby("shot_id")["fingerprint"].last()
    final = copies[copies["kept"]].groupby(["source", "match_id"])["fingerprint"].first()
    clashing = clashing.join(final, on=["source", "match_id"])
    nth = clashing.groupby(["shot_id", "fingerprint"]).cumcount(ascending=False)
    later = (clashing["fingerprint"] != clashing["shot_id"].map(first_in)) | (nth > 0)
    renamed = clashing["shot_id"] + "-" + (clashing["fingerprint"] + nth.astype("str")).map(digest)
    return shots.assign(shot_id=renamed[later].reindex(shots.index).fillna(shots["shot_id"]))


def distinct_across_files(rows: pd.DataFrame, identity: list[str]) -> pd.DataFrame:
    """Rows that look alike are one event if two files hold them, and two events if one file does."""
    if rows["source"].nunique() < 2:
        return rows
    marks = rows[identity].round(2)
    nth = marks.groupby([rows["source"], *(marks[column] for column in identity)], dropna=False).cumcount()
    return rows[~marks.assign(nth=nth).duplicated()]


def _pair(match: pd.Series) -> frozenset[str]:
    return frozenset((match.home_id, match.away_id))
