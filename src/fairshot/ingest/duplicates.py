"""A match that was uploaded twice counts once, under whatever names it came."""

import pandas as pd


def choose_copies(matches: pd.DataFrame, shots: pd.DataFrame, fixtures: pd.DataFrame) -> pd.DataFrame:
    """Which files supply each match: `matches` with `match_id` final, `read_as` the reader's id, and `kept`.

    `matches` comes best copy first. A file of all events is a whole match, so one copy is kept. Files of shots
    may each hold a slice of a match (one player's, say), so all are kept and `distinct_shots` merges them.
    """
    matches = matches.assign(read_as=matches["match_id"], kept=True)
    whole = matches[matches["events"].notna()]
    if whole.empty:
        return matches
    shots_of = shots.groupby(["source", "match_id"])["shot_id"].agg(list).to_dict()
    listed = {(row.match_id, _pair(row)) for row in fixtures.itertuples()}

    best_with: dict[tuple[str, frozenset[str]], int] = {}
    copies: dict[int, list[int]] = {}
    rows = {row.Index: row for row in whole.itertuples()}
    for index, row in rows.items():
        ids = [row.match_id, row.fingerprint, *shots_of.get((row.source, row.match_id), [])]
        marks = [(mark, _pair(row)) for mark in ids if pd.notna(mark)]
        best = next((best_with[mark] for mark in marks if mark in best_with), index)
        best_with.update(dict.fromkeys(marks, best))
        copies.setdefault(best, []).append(index)

    def trust(index: int) -> tuple[bool, bool, str]:
        row = rows[index]
        return (row.match_id, _pair(row)) not in listed, row.match_id == row.fingerprint, row.match_id

    named = pd.Series({best: rows[min(group, key=trust)].match_id for best, group in copies.items()})
    for best, group in copies.items():
        # Two different matches under one file name: the name was no id, unless the fixtures bear it out.
        if (named == named[best]).sum() > 1 and (named[best], _pair(rows[best])) not in listed:
            matches.loc[group, "match_id"] = rows[best].fingerprint
        elif len(group) > 1:
            matches.loc[group, "match_id"] = named[best]
    matches.loc[whole.index.difference(list(copies)), "kept"] = False
    return matches


def from_kept(table: pd.DataFrame, kept: pd.DataFrame) -> pd.DataFrame:
    """The rows that come from the chosen copy of their match, under the match's final id."""
    renamed = table.rename(columns={"match_id": "read_as"})
    return renamed.merge(kept[["source", "read_as", "match_id"]], on=["source", "read_as"]).drop(columns="read_as")


def distinct_shots(shots: pd.DataFrame) -> pd.DataFrame:
    """Each shot once, from its best copy. Understat numbers a match's shots afresh when it reprocesses it."""
    shots = shots.drop_duplicates(["match_id", "shot_id"])
    return distinct_across_files(shots, ["match_id", "player_id", "minute", "x", "y"])


def distinct_across_files(rows: pd.DataFrame, identity: list[str]) -> pd.DataFrame:
    """Rows that look alike are one event if two files hold them, and two events if one file does."""
    marks = rows[identity].round(2)
    nth = marks.groupby([rows["source"], *(marks[column] for column in identity)], dropna=False).cumcount()
    return rows[~marks.assign(nth=nth).duplicated()]


def _pair(match: pd.Series) -> frozenset[str]:
    return frozenset((match.home_id, match.away_id))
