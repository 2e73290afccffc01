"""A sheet and its mapping as canonical tables."""

import re
from collections.abc import Mapping, Sequence

import msgspec
import pandas as pd
import pyarrow as pa

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.assembly import labels
from fairshot.ingest.reading import SCHEMAS, Reading, from_columns
from fairshot.ingest.sheets import cells, delimited
from fairshot.ingest.sheets.own import (
    blanks,
    clock,
    coordinates,
    fbref,
    fixtures,
    grid,
    shot_signs,
    vocabulary,
    whoscored,
)
from fairshot.ingest.sheets.own.coordinates import Coordinates
from fairshot.ingest.sheets.own.mapping import ROLES, SheetMapping, is_template, layout_of, proposed_columns
from fairshot.spelling import name_key
from fairshot.stats.folds import digest

FORMAT = "Own sheet of shots"
AS_TEMPLATE = SheetMapping(Coordinates("metres"))
# Among an upload's mappings, this vouches that its templates are in metres. It is offered to no other sheet.
TEMPLATES_IN_METRES = SheetMapping(Coordinates("metres"), layout="<template>")
# Among an upload's mappings, this says that it was stored before exports had readers of their own. What could be read
# then is read in the same way, so that it keeps its ids and numbers.
BEFORE_EXPORTS = SheetMapping(Coordinates("metres"), layout="<before exports>")
_CLEARLY_LIKELIER = 3  # in log odds
_ASK_FOR_COLUMNS = (
    "looks like a sheet of shots, but has no columns x and y. Map it on the Data page, or give --mapping a JSON "
    "file that names them."
)
_THEM = r"(?i)them|opp|opponents?|opposition|against|gegner|rival"
_HEADS = ("match", "date", "opponent", "home_team", "away_team", "competition", "season", "period")


class NeedsMapping(BadFile):
    """A sheet that a mapping, or a better one, could make readable."""

    def __init__(self, why: str, layout: str) -> None:
        super().__init__(why)
        self.layout = layout


def is_mapped(text: str, path: str, mappings: Sequence[SheetMapping]) -> bool:
    if not mappings or (above := grid.header_row(text)) is None:
        return False
    headings = grid.headings(text, above)
    return any(it.offered_to(layout_of(headings), path) and not _lacking(it, headings) for it in mappings)


def read_own(text: str, path: str, mappings: Sequence[SheetMapping]) -> Reading | None:
    """None if it does not look like a sheet of shots, and no mapping does for it."""
    if (above := grid.header_row(text)) is None:
        return read_fbref(text, path)
    headings = grid.headings(text, above)
    layout = layout_of(headings)
    offered = [mapping for mapping in mappings if mapping.offered_to(layout, path)]
    mapping = next((mapping for mapping in offered if not _lacking(mapping, headings)), None)
    proposal = proposed_columns(headings)
    if mapping is None and not {"x", "y"} <= proposal.keys():
        if (reading := read_fbref(text, path)) or not shot_signs.has_a_row_per_shot(text, above):
            return reading
        raise NeedsMapping(_why_not(offered, headings) or _ASK_FOR_COLUMNS, layout)
    sheet = grid.cells_under(text, above)
    delimited.require(sheet, (), "a sheet of shots")
    kind, assumed = FORMAT, mapping is None
    by_side = {"home", "away", "teamfor"} <= set(map(delimited.column_key, headings))
    if mapping and BEFORE_EXPORTS in mappings and delimited.column_key(proposal.get("team", "")) == "teamfor":
        mapping = msgspec.structs.replace(mapping, columns={"team": None} | mapping.columns)
    elif mapping is None and (is_template(headings) or by_side):
        mapping = AS_TEMPLATE
    elif mapping is None and whoscored.is_events(sheet):
        kind, (sheet, mapping) = whoscored.FORMAT, whoscored.as_own_sheet(sheet)
    try:
        if mapping is None:
            raise BadFile(
                _why_not(offered, headings) or _ask_for_coordinates(sheet[proposal["x"]], sheet[proposal["y"]])
            )
        rows, columns = read_rows(sheet, mapping, path), columns_of(mapping, headings)
        if by_side and BEFORE_EXPORTS not in mappings:
            rows = _with_passed_free_kicks(rows)
        if "provider" not in columns:  # Fairshot's own output is known to be right
            coordinates.check_believable(rows.loc[~rows["own_goal"], ["x", "y"]])
            vouched = any(it.layout == TEMPLATES_IN_METRES.layout and it.only in path for it in mappings)
            if assumed and not (vouched and mapping == AS_TEMPLATE):
                shots = sheet.loc[rows.index[~rows["own_goal"]]]
                _check_assumed(shots[columns["x"]], shots[columns["y"]], mapping.coordinates)
    except BadFile as error:
        raise NeedsMapping(str(error), layout) from error
    return _reading(kind, sheet, rows, mapping, layout if kind == FORMAT else None)


def read_fbref(text: str, path: str) -> Reading | None:
    if (log := fbref.shot_log(text)) is None:
        return None
    return _reading(fbref.FORMAT, log, read_rows(log, AS_TEMPLATE, path, needs_places=False), AS_TEMPLATE, None)


def _reading(kind: str, sheet: pd.DataFrame, rows: pd.DataFrame, mapping: SheetMapping, layout: str | None) -> Reading:
    dated = columns_of(mapping, list(sheet)).get("date")
    dates = cells.date_order(sheet[dated]) if dated else None
    return Reading(kind, _tables(rows.assign(row=rows.index), mapping), layout, dates)


def _with_passed_free_kicks(rows: pd.DataFrame) -> pd.DataFrame:
    """Such sheets say Free Kick of any shot that follows one. A header, or a shot in the box, was not direct."""
    passed = (rows["body_part"] == "head") | pitch.in_box(rows["x"], rows["y"])
    return rows.assign(situation=rows["situation"].mask(passed & (rows["situation"] == "free_kick"), "set_piece"))


def _check_assumed(x: pd.Series, y: pd.Series, assumed: Coordinates) -> None:
    """Headings suggest coordinates, but people paste other numbers under them, and a few shots fit several pitches."""
    if assumed.system == "metres":
        rival = coordinates.rival_to_metres(x, y)
    else:
        usual, in_metres = (coordinates.log_likelihood(x, y, it) for it in (assumed, Coordinates("metres")))
        rival = "metres" if in_metres > usual + _CLEARLY_LIKELIER else None
    if rival:
        either = " or ".join(SheetMapping(it).to_json() for it in (assumed, Coordinates(rival)))
        raise BadFile(
            f"does not settle whether {x.name} and {y.name} are {assumed.system} or {rival}. Map it on the Data "
            f"page, or give --mapping a JSON file that says, such as {either}"
        )


def _why_not(offered: Sequence[SheetMapping], headings: Sequence[str]) -> str | None:
    return f"has no column {_lacking(offered[0], headings)[0]}, which the mapping names." if offered else None


def columns_of(mapping: SheetMapping, headings: Sequence[str]) -> dict[str, str]:
    """Role -> the sheet's own heading."""
    by_key = {delimited.column_key(heading): heading for heading in headings}
    named = {role: heading and by_key.get(delimited.column_key(heading)) for role, heading in mapping.columns.items()}
    proposed = proposed_columns(heading for heading in headings if heading not in named.values())
    return {role: heading for role, heading in (proposed | named).items() if heading}


def read_rows(sheet: pd.DataFrame, mapping: SheetMapping, path: str, needs_places: bool = True) -> pd.DataFrame:
    """The shots and own goals, by row number, with names beside their ids."""
    columns = columns_of(mapping, list(sheet))
    sheet = sheet[~sheet.iloc[:, 0].str.fullmatch(r"(?i)(grand )?(totals?|sum|average|mean):?")]
    sheet = _without_remarks(sheet, columns)
    words = whoscored.described(sheet) if whoscored.is_events(sheet) else vocabulary.described(sheet, columns, mapping)
    if "body_part_known" in sheet:  # as `fairshot shots` prints it
        words["body_part_known"] &= cells.ids(sheet["body_part_known"]).ne("0") | words["body_part"].isna()
    if not words["is_shot"].any():
        raise BadFile("has no row that is a shot.")
    sheet, words = blanks.filled_down(sheet, columns)[words["is_shot"]], words[words["is_shot"]]
    nothing = pd.Series(index=sheet.index, dtype="str")
    given = {role: sheet[columns[role]] if role in columns else nothing for role in ROLES}
    provider = cells.known_words(given["provider"], {name: name for name in tables.PROVIDERS}).fillna(tables.OWN_SHEET)
    team, opponent = _sides(given)
    period = clock.periods(given["period"])
    minute = clock.running_on(clock.minutes(given["minute"]), period)
    with_seconds = any(re.fullmatch(r"sec(ond)?s?", delimited.column_key(heading)) for heading in sheet)
    rows = words.assign(
        provider=provider,
        team=team,
        opponent=opponent,
        team_id=provider + ":" + _keys(team),
        opponent_id=provider + ":" + _keys(opponent),
        home_id=provider + ":" + _keys(given["home_team"]).fillna("home"),
        away_id=provider + ":" + _keys(given["away_team"]).fillna("away"),
        player=_players(given["player"]),
        period=period,
        minute=minute,
        typed_minute=clock.typed_minutes(given["minute"], minute, with_seconds).where(provider == tables.OWN_SHEET),
        date=cells.days(given["date"], None if mapping.dates is None else mapping.dates == "day-first"),
        competition=given["competition"],
        season=cells.ids(given["season"])
        .map(lambda cell: labels.season_from(cell.replace("/", "-")) or cell, na_action="ignore")
        .astype("str"),
        provider_xg=cells.shares(given["provider_xg"]),
        **{role: _bare(given[role], provider) for role in ("match", "shot_id", "player_id")},
    )
    spells = (
        rows.groupby(["match", "date", "team_id", "opponent_id", "period"], dropna=False)
        .ngroup()
        .where(rows["period"].notna())
    )
    for fact, in_name in (("competition", labels.competition_from(path)), ("season", labels.season_from(path))):
        if in_name and rows[fact].isna().all():
            rows[fact] = in_name
    rows = fixtures.with_matches(rows.join(coordinates.to_metres(given["x"], given["y"], mapping.coordinates, spells)))
    if needs_places and rows["x"].isna().all():
        raise BadFile(f"has no row with both {columns['x']} and {columns['y']}.")
    rows["period"] = rows["period"].mask(clock.shoot_out_kicks(rows), tables.SHOOT_OUT)
    return rows.assign(player_id=_player_ids(rows), shot_id=_shot_ids(rows))


def _without_remarks(sheet: pd.DataFrame, columns: Mapping[str, str]) -> pd.DataFrame:
    """A remark has one cell. A row that names only a match or a half is a heading for those under it."""
    naming = [columns[role] for role in _HEADS if role in columns]
    filled = sheet[list(dict.fromkeys(columns.values()))].count(axis=1)
    heading = filled == sheet[naming].count(axis=1)
    for name in naming if heading.any() else ():
        column = sheet[name]
        remark = (filled == 1) & column[~heading].notna().any()
        if name != columns.get("period"):
            remark |= (filled == 1) & column.str.contains(r"(?i)half|halb|full.?time|^[hf]t\b")
        above = column.where(heading & ~remark).groupby((~heading).cumsum().shift(fill_value=0)).ffill()
        sheet = sheet.assign(**{name: column.fillna(above)})
    return sheet[(filled > 1) & ~heading]


def _players(names: pd.Series) -> pd.Series:
    """Those whom the tagger could not make out are not one player, and 07 and #7 are the same shirt."""
    unknown = names.str.fullmatch(r"(?i)\?+|unknown|unsure|not sure|unbekannt|desconocido|inconnu")
    return cells.ids(names).mask(unknown).str.replace(r"^#? ?0?(\d\d?)$", r"\1", regex=True)


def _lacking(mapping: SheetMapping, headings: Sequence[str]) -> list[str]:
    mapped = columns_of(mapping, headings)
    wanted = {"x": "x", "y": "y"} | {role: heading for role, heading in mapping.columns.items() if heading}
    keys = set(map(delimited.column_key, headings))
    worded = [
        heading
        for by_column in mapping.values.values()
        for heading in by_column
        if delimited.column_key(heading) not in keys
    ]
    return [heading for role, heading in wanted.items() if role not in mapped] + worded


def _ask_for_coordinates(x: pd.Series, y: pd.Series) -> str:
    examples = [SheetMapping(written).to_json() for written in coordinates.candidates(x, y) or [Coordinates("0-100")]]
    return (
        f"looks like a sheet of shots, but does not say what coordinates {x.name} and {y.name} are in. Map it on "
        f"the Data page, or give --mapping a JSON file that does, such as {' or '.join(examples)}"
    )


def _sides(given: Mapping[str, pd.Series]) -> tuple[pd.Series, pd.Series]:
    """A team can be given as "home" or "away", beside columns that name the two, or as "them" beside an opponent."""
    team, home, away = cells.ids(given["team"]).fillna(tables.NO_TEAM), given["home_team"], given["away_team"]
    opponent = cells.ids(given["opponent"])
    team = team.mask(team.str.fullmatch(_THEM) & opponent.notna(), opponent)
    if home.count() or away.count():
        side = cells.known_words(team, {"home": "home", "h": "home", "away": "away", "a": "away"})
        team = team.mask((side == "home") & home.notna(), home).mask((side == "away") & away.notna(), away)
        opponent = opponent.fillna(away.where(_keys(team) == _keys(home))).fillna(
            home.where(_keys(team) == _keys(away))
        )
    return team, opponent.mask(_keys(opponent) == _keys(team))  # "Opponent: Rovers" on Rovers' own shots too


def _keys(names: pd.Series) -> pd.Series:
    if not names.count():
        return names
    return names.map({name: name_key(name) for name in names.dropna().unique()}).astype("str")


def _bare(ids: pd.Series, provider: pd.Series) -> pd.Series:
    if not ids.count():
        return ids
    prefixed = ids.str.replace(r":.*", ":", regex=True) == provider + ":"
    return cells.ids(ids).mask(prefixed, tables.without_provider(ids))


def _player_ids(rows: pd.DataFrame) -> pd.Series:
    """A name is a player within one team only. So is an id that both teams of a match use: it is a shirt number."""
    team, given = _keys(rows["team"]) + "/", rows["player_id"]
    if (rows.groupby(["match_id", "player_id"])["team_id"].nunique() > 1).any():
        given = team + given
    by_name = team + _keys(rows["player"])
    ids_of_name = given.groupby(by_name)
    given = given.fillna(ids_of_name.transform("first").where(ids_of_name.transform("nunique") == 1))
    return rows["provider"] + ":" + given.fillna(by_name)


def _shot_ids(rows: pd.DataFrame) -> pd.Series:
    """Rows without an id get one from what they say. Two identical rows are two shots, unless they share an id."""
    content = (
        rows[["match_id", "team_id", "player", "minute", "x", "y", "goal", "shot_id"]].round(2).astype("str").fillna("")
    )
    marks = content["match_id"].str.cat(content.iloc[:, 1:], sep="|").map(name_key)
    marks += marks.groupby(marks).cumcount().astype("str").where(rows["shot_id"].isna(), "")
    own = marks.map(digest)
    clashing = own.groupby(rows["shot_id"]).transform("nunique") > 1
    return rows["provider"] + ":" + rows["shot_id"].mask(clashing, rows["shot_id"] + "-" + own).fillna(own)


def _tables(rows: pd.DataFrame, mapping: SheetMapping) -> dict[str, pa.Table]:
    kicks = rows["period"] == tables.SHOOT_OUT
    hosts = (rows["team_id"] == rows["home_id"]) | (rows["opponent_id"] == rows["away_id"])
    visitors = (rows["opponent_id"] == rows["home_id"]) | (rows["team_id"] == rows["away_id"])
    visitors &= rows["opponent_id"].notna()
    at_home = hosts | (~visitors & ~(rows["opponent_id"] < rows["team_id"]))
    matches = rows.assign(
        home_id=rows["team_id"].where(at_home, rows["opponent_id"]),
        away_id=rows["opponent_id"].where(at_home, rows["team_id"]),
        home_known=hosts | visitors,
        shootout_kicks=kicks.groupby(rows["match_id"]).transform("sum"),
    )
    matches = matches.sort_values("home_known", ascending=False, kind="stable").drop_duplicates("match_id").sort_index()
    own_goals = rows[rows["own_goal"] & ~kicks]
    if mapping.own_goals_under == "conceding team":
        own_goals = own_goals.assign(team_id=own_goals["opponent_id"])
    opponents = pd.DataFrame({"team_id": rows["provider"] + ":" + _keys(rows["opponent"]), "name": rows["opponent"]})
    by_name = {
        "matches": matches,
        "teams": pd.concat([rows[["team_id"]].assign(name=rows["team"]), opponents]).dropna().drop_duplicates(),
        "players": rows[["player_id"]].assign(name=rows["player"]).dropna().drop_duplicates(),
        "shots": rows[~rows["own_goal"] & ~kicks],
        "own_goals": own_goals,
    }
    return {name: from_columns(name, table.filter(SCHEMAS[name].names)) for name, table in by_name.items()}
