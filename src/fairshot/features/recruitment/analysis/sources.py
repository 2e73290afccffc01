"""Each kind of file's players, as a row for each player's season in a competition, with their totals."""

import re
from collections.abc import Iterator

import pandas as pd

from fairshot import formations, tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.features.players.analysis import positions, profiles
from fairshot.ingest.assembly.identities import TOTALS, profile_ids
from fairshot.ingest.sheets.delimited import column_key
from fairshot.methods.kpi import averages
from fairshot.methods.projection.metrics import FBREF, METRICS, OWN_TABLE, WYSCOUT_TABLE
from fairshot.methods.xg.model import PENALTY_XG
from fairshot.needs import Has
from fairshot.spelling import words_key

SEASON = ["player_id", "competition", "season"]
# Besides those, each frame has these, a column for each metric that it knows, and `<metric> minutes` if those differ.
ABOUT = ["source", "name", "team", "minutes", "line", "position", "role"]
_LINES = {"GK": "Goalkeeper", "DF": "Defender", "MF": "Midfielder", "FW": "Forward"}
_WYSCOUTS = {
    "GK": "GK",
    "CB": "CB",
    "B": "RB",
    "WB": "RB",
    "DMF": "CDM",
    "CMF": "CM",
    "AMF": "CAM",
    "W": "RW",
    "WF": "RW",
    "CF": "ST",
}


def every(dataset: Dataset) -> Iterator[pd.DataFrame]:
    """The best first."""
    if Has.ALL_EVENTS in dataset.has:
        yield from _from_events(dataset)
    if len(dataset.table("player_seasons")):
        yield _from_player_files(dataset)
    if (dataset.table("totals", ["level"])["level"] == "player").any():
        yield from _from_tables(dataset)


def people(dataset: Dataset) -> pd.DataFrame:
    """The files' profiles, each with its player's id in the pool as `player_id`, and its own as `alias`.

    A table's rows at several clubs are one player if it gives them one id or address, or one full name and year of
    birth.
    """
    rows = dataset.table("profiles")
    rows = rows.assign(alias=profile_ids(rows))
    key = rows["name"].map(words_key, na_action="ignore").astype("str")
    by_name = (key + " " + rows["birth_year"].astype("Int64").astype("str")).where(key.str.contains(" "))
    person = (f"{TOTALS}:" + rows["person"].fillna(by_name)).where(rows["who"].notna())
    person = person.groupby(rows["alias"]).transform("first").fillna(rows["alias"])
    linked = rows["alias"].map(dataset.merges).astype("str")
    only = linked.groupby(person).transform("first").where(linked.groupby(person).transform("nunique") == 1)
    return rows.assign(player_id=linked.fillna(only).fillna(person), unlinked=person)


def _from_events(dataset: Dataset) -> Iterator[pd.DataFrame]:
    measures = {key: it.measure for key, it in METRICS.items() if it.measure}
    matches = profiles.by_match(dataset).arrow().to_pandas().query("minutes > 0")
    for (provider, *season), rows in matches.groupby(["provider", *SEASON[1:]]):
        totals = rows[list(measures.values())].astype(float).set_axis(list(measures), axis=1)
        minutes = totals.notna().mul(rows["minutes"], axis=0).add_suffix(" minutes")
        table = totals.join([minutes, rows["minutes"]]).groupby(rows["player_id"]).sum(min_count=1)
        last = rows.sort_values("date", kind="stable").groupby("player_id")["team_id"].last().map(names.teams(dataset))
        position, role = positions.usual(rows), profiles.profiles(dataset, ((provider, *season),)).players["role"]
        table = (
            table.join([last.rename("team"), position.rename("position"), role]).rename_axis("player_id").reset_index()
        )
        yield table.assign(
            source=tables.PROVIDERS[provider],
            competition=season[0],
            season=season[1],
            name=names.of_players(dataset, table["player_id"]),
            line=table["position"].map(_line_of_group()),
        )


def _from_player_files(dataset: Dataset) -> pd.DataFrame:
    rows = dataset.table("player_seasons")
    metrics = {"np_xg": "npxg", "np_shots": "shots", "position": "line"}
    rows = rows.drop(columns=["shots", "goals"]).rename(columns=metrics)
    return rows.assign(source=tables.PROVIDERS["understat"], name=names.of_players(dataset, rows["player_id"]))


def _from_tables(dataset: Dataset) -> Iterator[pd.DataFrame]:
    cells, keys = dataset.table("totals").query("level == 'player'"), ["who", "competition", "season", "match"]
    row = cells.groupby(keys).ngroup()
    rows = cells[[*keys, "name", "team", "position"]].groupby(row).first().rename(columns={"position": "line"})
    plain = {it: column_key(re.sub(r" \[.*\]$", "", it)) for it in cells["column"].unique()}
    numbers = cells["value"].groupby([row, cells["column"].map(plain)]).first().unstack()
    known = people(dataset).dropna(subset="who").drop_duplicates(["who", "season"]).set_index(["who", "season"])
    rows = rows.join(known[["player_id", "position", "file"]], on=["who", "season"])
    alias = f"{TOTALS}:" + rows["who"]
    rows["player_id"] = rows["player_id"].fillna(alias.map(dataset.merges).astype("str")).fillna(alias)
    # Two exports that name no league may well be of two.
    rows["competition"] = (
        rows["competition"]
        .mask(rows["competition"] == tables.UNKNOWN_COMPETITION, rows["file"])
        .fillna(rows["competition"])
    )
    stated = rows["position"].astype("str")
    lines = stated.str.findall("|".join(_LINES)).map(
        lambda own: ", ".join(line for key, line in _LINES.items() if key in own), na_action="ignore"
    )
    rows["line"] = lines.where(stated.str.fullmatch(rf"(({'|'.join(_LINES)}),? ?)+")).astype("str").fillna(rows["line"])
    rows["minutes"] = _column(numbers, "minutes").fillna(90 * _column(numbers, "90s"))
    is_wyscout = (
        numbers.filter(regex="^(padj|successfuldefensiveactions|progressiveruns|shotassists)").notna().any(axis=1)
    )
    source = (
        pd.Series(OWN_TABLE, rows.index).mask(_column(numbers, "90s").notna(), FBREF).mask(is_wyscout, WYSCOUT_TABLE)
    )
    code = stated.str.extract(r"^[LR]?([A-Z]+?)\d?\b", expand=False).map(_WYSCOUTS)
    wide = stated.str.match(r"[LR]AMF")  # Wyscout's wide men in a 4-2-3-1
    rows["position"] = code.mask(wide, "RW").map(formations.GROUPS).astype("str").where(is_wyscout)
    for (name, *_), own in rows.assign(source=source).groupby(["source", "competition", "season"]):
        yield own.drop(columns=["who", "match", "file"]).join(
            _totals(numbers.loc[own.index].dropna(how="all", axis=1), own["minutes"], name)
        )


def _totals(numbers: pd.DataFrame, minutes: pd.Series, source: str) -> pd.DataFrame:
    """A total is taken before its rounded rate.

    Counts with fractions that do not say "per 90" are that all the same.
    """
    patterns = {key: it.in_wyscout if source == WYSCOUT_TABLE else it.heading for key, it in METRICS.items()}
    plain = {key: _column(numbers, pattern.partition("*")[0]) for key, pattern in patterns.items() if pattern}
    per_90 = any(averages.has_fractions(it) for key, it in plain.items() if METRICS[key].whole and it.notna().any())
    totals = {}
    for key, total in plain.items():
        count, _, share = patterns[key].partition("*")
        total = (total * minutes / 90 if per_90 else total).fillna(_column(numbers, f"({count})per90") * minutes / 90)
        totals[key] = total * _column(numbers, share) / 100 if share else total
    if source == WYSCOUT_TABLE:  # its shots and its xG have the penalties in them
        taken = _column(numbers, "penaltiestaken")
        totals |= {"shots": totals["shots"] - taken, "npxg": totals["npxg"] - PENALTY_XG * taken}
    else:
        scored = _column(numbers, "goals|glsstandard") - _column(numbers, "pk(standard|performance)?")
        totals["np_goals"] = totals["np_goals"].fillna(scored * minutes / 90 if per_90 else scored)
    return pd.DataFrame(totals).clip(lower=0).dropna(how="all", axis=1)


def _column(numbers: pd.DataFrame, pattern: str) -> pd.Series:
    own = numbers[[name for name in numbers if re.fullmatch(pattern, name)]]
    return own.bfill(axis=1).iloc[:, 0] if own.shape[1] else pd.Series(float("nan"), numbers.index)


def _line_of_group() -> dict[str, str]:
    return {
        group: formations.line_of(position)
        for position, group in formations.GROUPS.items()
        if position[0] not in "LR" or position[1:] in ("B", "W")
    }
