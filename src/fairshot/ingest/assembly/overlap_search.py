"""Which copies of matches, in two files of shots, overlap, and how they differ."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from fairshot import pitch, tables

COPY = ["source", "match_id"]
CONTENT = ["team_id", "player_id", "period", "minute", "x", "y", "goal", "outcome", "body_part", "situation"]
_TOO_COMMON = 100  # matches with a shot like this one, which is then no evidence
_NEARLY_ALL = 0.75


class _Row(NamedTuple):
    key: str
    team_id: str
    player_id: str
    period: float
    minute: float
    moment: int  # equal for shots from one place in one minute, whoever took them
    identity: int  # equal for one shot in two files, though its details may differ
    content: int  # equal if nothing at all differs


@dataclass(frozen=True, eq=False)
class _Copy:
    """One file's shots and own goals of one match."""

    source: str
    place: int  # of its file, the earliest being 0
    batch: int
    file: str
    fingerprint: str
    own: bool
    unnamed: bool
    of_one_player: bool  # its whole file is
    rows: list[_Row]


@dataclass(frozen=True)
class Overlap:
    later: _Copy
    earlier: _Copy
    covered: frozenset[str]  # the earlier rows that the later copy stands for
    lost: frozenset[str]  # those of them that it lacks or changes
    new: frozenset[str]  # its own rows that the earlier copy lacks
    unasked: bool


def overlaps_among(rows: pd.DataFrame, files: pd.DataFrame) -> list[Overlap]:
    """In the order of their later copies."""
    if rows["source"].nunique() < 2:
        return []
    files = files.set_index("source").assign(place=range(len(files)))
    rows = rows.assign(
        copy=rows.groupby(COPY).ngroup(),
        of_one_player=rows.groupby("source")["player_id"].transform("nunique").eq(1) & rows["player_id"].notna(),
        place=rows["source"].map(files["place"]),
        own=rows["provider"] == tables.OWN_SHEET,
    )
    repeating = _repeating(rows[rows["own"]])
    copies = rows.drop_duplicates("copy").assign(match=rows["fingerprint"].where(rows["own"], rows["match_id"]))
    pairs = sorted(repeating | set(_later_and_earlier(copies, "match")[["copy", "copy_earlier"]].itertuples(False)))
    if not pairs:
        return []
    copy = _copies(rows[rows["copy"].isin(set(itertools.chain(*pairs)))], files)
    guessed = set(files.index[files["format_1"]])
    compared = (
        _of_sheets(copy[later], copy[earlier], (later, earlier) in repeating)
        if copy[later].own
        else _of_provider(copy[later], copy[earlier])
        for later, earlier in pairs
        if not {copy[later].source, copy[earlier].source} <= guessed
    )
    overlaps = list(filter(None, compared))
    overlaps += _matches_taken_out(overlaps, rows, files)
    return sorted(overlaps, key=lambda it: (it.later.place, it.later.rows[0].key))


def _later_and_earlier(rows: pd.DataFrame, mark: str) -> pd.DataFrame:
    marked = rows[[mark, "copy", "place"]]
    marked = marked[marked.groupby(mark)["place"].transform("nunique") > 1]
    return marked.merge(marked, on=mark, suffixes=("", "_earlier")).query("place > place_earlier")


def _repeating(rows: pd.DataFrame) -> set[tuple[int, int]]:
    """The pairs of copies in which half of the shots are the same, whatever match they are said to be from.

    That is half of the smaller copy, alike in player, minute and place; or half of the larger, alike in two of them.
    A player's id begins with their team, whose name may be what was corrected. So may the side that y is counted from.
    Shots that are tagged by zone are often that much alike, so the second takes the same day or the same teams.
    """
    if rows["source"].nunique() < 2:
        return set()
    rows = rows.assign(name=rows["player_id"].str.replace(r".*/", "", regex=True))
    size, placed = rows["copy"].value_counts(), rows[rows["x"].notna()]

    def shared(among: pd.DataFrame, *columns: str, earlier: pd.DataFrame | None = None) -> pd.DataFrame:
        ours, theirs = (
            it[["copy", "place"]].assign(mark=_numbered(it, list(columns)))
            for it in (among, among if earlier is None else earlier)
        )
        theirs = theirs[theirs.groupby("mark")["copy"].transform("size") <= _TOO_COMMON]
        both = ours.reset_index(names="shot").merge(theirs, on="mark", suffixes=("", "_earlier"))
        return both.loc[both["place"] > both["place_earlier"], ["copy", "copy_earlier", "shot"]]

    def counted(*tables: pd.DataFrame) -> Iterator[tuple[int, int, int]]:
        return (
            pd.concat(tables).drop_duplicates().value_counts(["copy", "copy_earlier"]).reset_index().itertuples(False)
        )

    exactly = counted(shared(placed, "x", "y", "player_id", "minute"))
    loosely = counted(
        shared(placed, "x", "y", "name"),
        shared(placed.dropna(subset="minute"), "x", "y", "minute"),
        shared(rows.dropna(subset=["player_id", "minute"]), "player_id", "minute"),
    )
    mirrored = counted(shared(placed, "x", "y", "name", "minute", earlier=placed.assign(y=pitch.WIDTH_M - placed["y"])))
    day = rows.groupby("copy")["date"].first().dropna().to_dict()
    teams = rows.melt("copy", ["team_id", "opponent_id"]).dropna().groupby("copy")["value"].agg(set).to_dict()

    def may_be_one(one: int, other: int) -> bool:
        return one not in day or other not in day or day[one] == day[other] or teams[one] == teams[other]

    return {(one, other) for one, other, count in exactly if 2 * count >= min(size[one], size[other])} | {
        (one, other)
        for one, other, count in itertools.chain(loosely, mirrored)
        if count > 1 and 2 * count >= max(size[one], size[other]) and may_be_one(one, other)
    }


def _numbered(rows: pd.DataFrame, columns: list[str]) -> pd.Series:
    """A mark for rows that are alike in `columns`. The second such row of a copy is like another copy's second only."""
    mark = _hashed(rows[columns])
    return mark + mark.groupby([rows["copy"], mark]).cumcount().astype("uint64")


def _copies(rows: pd.DataFrame, files: pd.DataFrame) -> dict[int, _Copy]:
    moment = ["minute", "x", "y"]
    marks = {"moment": moment, "identity": ["player_id", *moment], "content": [*CONTENT, "provider_xg"]}
    for name, columns in marks.items():
        rows = rows.assign(**{name: _numbered(rows, columns)})
    held = defaultdict(list)
    named = rows.assign(player_id=rows["player_id"].fillna(""))
    for number, *row in zip(*(named[column].tolist() for column in ("copy", *_Row._fields)), strict=True):
        held[number].append(_Row(*row))
    described = rows.drop_duplicates("copy").join(files[["batch", "file"]], on="source")
    return {
        it.copy: _Copy(
            it.source,
            it.place,
            it.batch,
            it.file,
            it.fingerprint,
            it.own,
            it.unnamed is True,
            it.of_one_player,
            held[it.copy],
        )
        for it in described.itertuples()
    }


def _of_sheets(later: _Copy, earlier: _Copy, repeating: bool) -> Overlap | None:
    """The other half, the other team's shots, or a sheet of another player's, do not overlap."""
    same_stretch = any(_same_stretch(later, earlier, team) for team in {row.team_id for row in later.rows})
    if not repeating and (not same_stretch or _of_other_players(later, earlier)):
        return None
    same_match = later.fingerprint == earlier.fingerprint or earlier.unnamed
    lost, new = (
        frozenset(row.key for row in one.rows if not same_match or row.content not in held)
        for one, held in (
            (earlier, {row.content for row in later.rows}),
            (later, {row.content for row in earlier.rows}),
        )
    )
    return Overlap(later, earlier, frozenset(row.key for row in earlier.rows), lost, new, unasked=not lost)


def _same_stretch(one: _Copy, other: _Copy, team: str) -> bool:
    """Whether both have shots of the team, and neither's are all known to come before the other's."""
    ours, theirs = ([row for row in copy.rows if row.team_id == team] for copy in (one, other))
    return bool(theirs) and not any(
        all(getattr(first, time) < getattr(second, time) for first in before for second in after)
        for time in ("period", "minute")
        for before, after in ((ours, theirs), (theirs, ours))
    )


def _of_other_players(one: _Copy, other: _Copy) -> bool:
    """Whether these are the sheets of two players, and no shot has gone from one to the other."""
    ours, theirs = ({mark for row in copy.rows for mark in (row.player_id, row.moment)} for copy in (one, other))
    return one.of_one_player and other.of_one_player and ours.isdisjoint(theirs)


def _of_provider(later: _Copy, earlier: _Copy) -> Overlap | None:
    """A provider's shots have ids, so its files add up. One team's file, or one player's, stands for theirs."""
    teams, players = {row.team_id for row in later.rows}, {row.player_id for row in later.rows}
    covered = [row for row in earlier.rows if row.team_id in teams and (len(players) > 1 or row.player_id in players)]
    lost, new = _lacking(covered, later.rows), _lacking(later.rows, earlier.rows)
    moments = {(row.player_id, row.minute) for row in later.rows}
    shares_a_shot = len(lost) < len(covered) or any((row.player_id, row.minute) in moments for row in covered)
    if not lost or not shares_a_shot or later.batch == earlier.batch:
        return None
    downloaded_again = _name(later.file) == _name(earlier.file) and len(later.rows) >= _NEARLY_ALL * len(covered)
    return Overlap(later, earlier, frozenset(row.key for row in covered), lost, new, downloaded_again)


def _lacking(rows: Sequence[_Row], others: Sequence[_Row]) -> frozenset[str]:
    """Understat numbers a match's shots afresh when it reprocesses it."""
    ids, identities = {row.key for row in others}, {row.identity for row in others}
    return frozenset(row.key for row in rows if row.key not in ids and row.identity not in identities)


def _matches_taken_out(overlaps: Sequence[Overlap], rows: pd.DataFrame, files: pd.DataFrame) -> list[Overlap]:
    """A sheet that repeats some of an earlier one's matches, and has no new one, may have had the others removed.

    If it corrects something too, it takes the same name to raise that doubt: it may be an excerpt to correct them.
    """
    between = defaultdict(list)
    for it in overlaps:
        if it.later.own and it.later.batch != it.earlier.batch:
            between[it.later.source, it.earlier.source].append(it)
    matches_in, taken_out = rows.groupby("source")["copy"].nunique(), []
    for (later, earlier), shared in between.items():
        same = [it for it in shared if not it.lost and not it.new]
        standing = shared if _name(shared[0].later.file) == _name(shared[0].earlier.file) else same
        if same and matches_in[later] == len({id(it.later) for it in standing}) < matches_in[earlier]:
            covered = {key for it in shared for key in it.covered}
            others = rows[(rows["source"] == earlier) & ~rows["key"].isin(covered)]
            for copy in _copies(others, files).values():
                lost = frozenset(row.key for row in copy.rows)
                taken_out.append(Overlap(same[0].later, copy, lost, lost, frozenset(), unasked=False))
    return taken_out


def _hashed(columns: pd.DataFrame) -> pd.Series:
    return pd.util.hash_pandas_object(columns.round(2), index=False)


def _name(file: str) -> str:
    """A browser saves a second download as "shots (1).csv"."""
    return re.sub(r".*/| ?\(\d+\)|\.\w+$", "", file).casefold()
