"""Understat's shots and players: as the site's JSON, and as scrapers, soccerdata and worldfootballR write them."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairshot import pitch
from fairshot.ingest.assembly import labels
from fairshot.ingest.reading import Reading, from_columns
from fairshot.ingest.sheets import cells, delimited

_SHOT_COLUMNS = (
    *("id", "minute", "result", "X", "Y", "player", "h_a", "player_id"),
    *("situation", "shotType", "match_id", "h_team", "a_team"),
)
_OPTIONAL = ("xG", "season", "h_goals", "a_goals", "date", "lastAction", "player_assisted", "league")
_PLAYER_COLUMNS = ("id", "player_name", "time", "shots", "position", "team_title")
_PLAYER_TOTALS = ("goals", "npxG", "xA", "key_passes", "npg", "xG")
_PENALTY_XG = 0.76  # Understat gives each penalty that, and does not count them
# Other tools' headings for the same columns.
_WORLDFOOTBALLR = {
    "home_away": "h_a",
    "home_team": "h_team",
    "away_team": "a_team",
    "home_goals": "h_goals",
    "away_goals": "a_goals",
}
_SOCCERDATA = {
    "shot_id": "id",
    "location_x": "X",
    "location_y": "Y",
    "body_part": "shotType",
    "game_id": "match_id",
    "season_id": "season",
    "assist_player": "player_assisted",
}
_OF_SOCCERDATA = {"locationx", "gameid", "shotid", "game", "result"}
_SOCCERDATA_PLAYERS = {"player_id": "id", "player": "player_name", "minutes": "time", "team": "team_title"}

OUTCOMES = {
    "Goal": "goal",
    "SavedShot": "saved",
    "BlockedShot": "blocked",
    "ShotOnPost": "post",
    "MissedShots": "off_target",
    "MissedShot": "off_target",
    "OwnGoal": "own_goal",
}
_SITUATIONS = {
    "OpenPlay": "open_play",
    "FromCorner": "corner",
    "SetPiece": "set_piece",
    "DirectFreekick": "free_kick",
    "Penalty": "penalty",
}
_HEAD_OR_OTHER = "HeadOrOther"
_BODY_PARTS = {
    _HEAD_OR_OTHER: "head",
    "RightFoot": "right_foot",
    "LeftFoot": "left_foot",
    "Head": "head",
    "OtherBodyPart": "other",
    "Other": "other",
}
_SIDES = {"h": "home", "a": "away", "home": "home", "away": "away"}
# Both come from `lastAction`. Its other values (a card, the final whistle, a goal) are events filed out of order,
# and `player_assisted` is filled by stricter rules for goals: either would let the outcome into the model.
_ASSISTS = {
    "Pass": "pass",
    "Cross": "cross",
    "Throughball": "through_ball",
    "Chipped": "high_pass",
    "HeadPass": "headed_pass",
    "LayOff": "lay_off",
}
_LEAD_UPS = {
    "Rebound": "rebound",
    "TakeOn": "take_on",
    "Aerial": "aerial_duel",
    **dict.fromkeys(["BallRecovery", "BallTouch", "Dispossessed", "Tackle", "Interception"], "loose_ball"),
}
# The letters list every line that a player started in, alphabetically, so none of them is the main one.
_POSITIONS = {"GK": "Goalkeeper", "D": "Defender", "M": "Midfielder", "F": "Forward"}
_PENALTY_SPOT = (0.885, 0.5)


def read_shots(text: str, path: str) -> Reading | None:
    if delimited.find_header(text, _OF_SOCCERDATA.issubset) is not None:
        sheet = _from_soccerdata(text)
    elif delimited.find_header(text, _names_shots) is not None:
        sheet = _under_own_names(text, (*_SHOT_COLUMNS, *_OPTIONAL), _WORLDFOOTBALLR)
    else:
        return None
    delimited.require(sheet, _SHOT_COLUMNS, "an Understat shot file")
    sheet = sheet.reindex(columns=_SHOT_COLUMNS + _OPTIONAL).astype("str")

    home, away = _team_ids(sheet["h_team"]), _team_ids(sheet["a_team"])
    at_home = cells.words(cells.filled(sheet["h_a"]), _SIDES) == "home"
    rows = _shots(sheet).assign(team_id=home.where(at_home, away), opponent_id=away.where(at_home, home))
    passers = rows[["shot_id"]].assign(name=_names(sheet["player_assisted"]).str.casefold()).dropna()
    squads = rows[["player_id", "team_id", "match_id"]].assign(name=_names(sheet["player"]).str.casefold()).dropna()
    # An own goal is listed under the player and the side that conceded it.
    own = rows["outcome"] == "own_goal"
    own_goals = rows[own].assign(team_id=rows["opponent_id"]).drop_duplicates("shot_id")
    teams = pd.DataFrame({"team_id": pd.concat([home, away]), "name": _names(pd.concat([sheet.h_team, sheet.a_team]))})
    players = pd.DataFrame({"player_id": rows["player_id"], "name": _names(sheet["player"])}).dropna()
    by_name = {
        "matches": _matches(sheet, rows["match_id"], home, away, path),
        "teams": teams.drop_duplicates(),
        "players": players.drop_duplicates(),
        "shots": rows[~own],
        "own_goals": own_goals[["match_id", "team_id", "player_id", "minute"]],
        "passers": passers.drop_duplicates("shot_id"),
        "squads": squads.drop_duplicates(),
    }
    return Reading("Understat shots", {name: from_columns(name, table) for name, table in by_name.items()})


def has_every_column(text: str) -> bool:
    """Whether it is laid out as `read_shots` needs it. Other tables of its shots are among the exports."""

    def fits(keys: set[str]) -> bool:
        own = {
            delimited.column_key(name) for alias, name in _WORLDFOOTBALLR.items() if delimited.column_key(alias) in keys
        }
        return keys >= _OF_SOCCERDATA or (
            _names_shots(keys) and keys | own >= set(map(delimited.column_key, _SHOT_COLUMNS))
        )

    return delimited.find_header(text, fits) is not None


def read_players(text: str, path: str) -> Reading | None:
    if delimited.find_header(text, _names_players) is None:
        return None
    sheet = _under_own_names(
        text, (*_PLAYER_COLUMNS, *_PLAYER_TOTALS, "league", "season"), _SOCCERDATA_PLAYERS | {"season_id": "season"}
    )
    delimited.require(sheet, _PLAYER_COLUMNS, "an Understat player file")
    sheet = sheet.reindex(columns=[*_PLAYER_COLUMNS, *_PLAYER_TOTALS, "league", "season"]).astype("str")
    letters = sheet["position"].fillna("").str.upper().str.split()
    totals = pd.DataFrame(
        {
            "player_id": _ids(cells.filled(sheet["id"])),
            **_labels(sheet, path),
            "minutes": cells.whole_numbers(sheet["time"], most=10_000),
            "position": [", ".join(name for key, name in _POSITIONS.items() if key in own) or None for own in letters],
            "shots": cells.whole_numbers(sheet["shots"]),
            "goals": cells.whole_numbers(sheet["goals"]),
            "np_xg": cells.decimals(sheet["npxG"]),
            "xa": cells.decimals(sheet["xA"]),
            "key_passes": cells.whole_numbers(sheet["key_passes"]),
            "team": _names(sheet["team_title"]).str.replace(r" ?, ?", ", ", regex=True),
            "np_goals": cells.whole_numbers(sheet["npg"]),
        }
    )
    totals["np_shots"] = totals["shots"] - ((cells.decimals(sheet["xG"]) - totals["np_xg"]) / _PENALTY_XG).round()
    players = pd.DataFrame({"player_id": totals["player_id"], "name": _names(sheet["player_name"])}).dropna()
    squads = players.assign(name=players["name"].str.casefold(), team_id=sheet["team_title"].str.split(","))
    squads = squads.explode("team_id", ignore_index=True).dropna().astype("str")
    squads["team_id"] = _team_ids(squads["team_id"].str.strip())
    by_name = {"player_seasons": totals, "players": players, "squads": squads}
    return Reading("Understat players", {name: from_columns(name, table) for name, table in by_name.items()})


def records_in(parsed: Any) -> list[dict[str, Any]]:
    """The shots in the site's JSON (a player's list, or a match's two), or else its players. Empty for other JSON."""
    if isinstance(parsed, dict):
        if "h" in parsed or "a" in parsed:
            return [
                record for side in "ha" if isinstance(parsed.get(side), list) for record in records_in(parsed[side])
            ]
        inside = (parsed.get(key) for key in ("shots", "shotsData", "players", "playersData"))
        return next(
            (
                records_in(value)
                for value in inside
                if isinstance(value, list) or (isinstance(value, dict) and "h" in value)
            ),
            [],
        )
    records = [record for record in parsed if isinstance(record, dict)] if isinstance(parsed, list) else []
    return records if records and records[0].keys() & {"h_a", "xGChain"} else []


def _names_shots(keys: set[str]) -> bool:
    known = map(delimited.column_key, (*_SHOT_COLUMNS, *_OPTIONAL, *_WORLDFOOTBALLR))
    # An analyst's own sheet can have a dozen of these headings too, but in other units.
    return (
        len(keys.intersection(known)) >= 11
        and len(keys & {"ha", "hteam", "shottype", "lastaction", "playerassisted"}) >= 2
    )


def _names_players(keys: set[str]) -> bool:
    known = map(delimited.column_key, (*_PLAYER_COLUMNS, "xGChain", "npxG"))
    return len(keys.intersection(known)) >= 5 or {"xgchain", "playerid", "minutes", "seasonid", "matches"} <= keys


def _under_own_names(text: str, columns: Sequence[str], aliases: Mapping[str, str]) -> pd.DataFrame:
    sheet = delimited.find_sheet(text, (*columns, *aliases), at_least=5)
    assert sheet is not None
    for alias in sheet.columns.intersection(list(aliases)):
        own = aliases[alias]
        sheet[own] = sheet[alias].fillna(sheet[own]) if own in sheet else sheet[alias]
    return sheet


def _from_soccerdata(text: str) -> pd.DataFrame:
    """It names a match as "2023-08-11 Burnley-Manchester City", and leaves penalties and headers blank."""
    sheet = _under_own_names(text, (*_SHOT_COLUMNS, *_OPTIONAL, "game", "team"), _SOCCERDATA)
    delimited.require(sheet, ("team", "situation", "shotType"), "Understat shots from soccerdata")
    games = _names(cells.filled(sheet["game"])).str.replace(r"^\d{4}-\d\d-\d\d ", "", regex=True)
    sides = pd.DataFrame(
        map(_sides, games, _names(cells.filled(sheet["team"]))), sheet.index, ["h_a", "h_team", "a_team"], dtype="str"
    )
    cells.refuse(sheet["team"], sides["h_a"].isna(), "which is neither of the teams under game. Correct the row.")
    return sheet.assign(**sides).fillna({"situation": "Penalty", "shotType": _HEAD_OR_OTHER})


def _sides(game: str, team: str) -> tuple[str | None, str | None, str | None]:
    if game.casefold().startswith(f"{team.casefold()}-"):
        return "h", team, game[len(team) + 1 :]
    if game.casefold().endswith(f"-{team.casefold()}"):
        return "a", game[: -len(team) - 1], team
    return None, None, None


def _labels(sheet: pd.DataFrame, path: str) -> dict[str, pd.Series | str | None]:
    seasons = {season: season_named(season) for season in sheet["season"].dropna().unique()}
    leagues = {league: labels.competition_from(league) or league for league in sheet["league"].dropna().unique()}
    return {
        "competition": sheet["league"].map(leagues) if leagues else labels.competition_from(path),
        "season": sheet["season"].map(seasons) if seasons else labels.season_from(path),
    }


def _shots(sheet: pd.DataFrame) -> pd.DataFrame:
    x, y = cells.shares(sheet["X"]), cells.shares(sheet["Y"])
    outcome = cells.words(cells.filled(sheet["result"]), OUTCOMES)
    situation = cells.words(sheet["situation"], _SITUATIONS)
    on_the_spot = np.isclose(x, _PENALTY_SPOT[0]) & np.isclose(y, _PENALTY_SPOT[1])
    assist, lead_up = build_up(sheet["lastAction"])
    return pd.DataFrame(
        {
            "shot_id": _ids(cells.filled(sheet["id"])),
            "match_id": _ids(cells.filled(sheet["match_id"])),
            "player_id": _ids(sheet["player_id"]),
            "minute": cells.whole_numbers(sheet["minute"], most=150),
            "x": pitch.UNDERSTAT.x_m(x),
            "y": pitch.UNDERSTAT.y_m(y),
            "body_part": cells.words(sheet["shotType"], _BODY_PARTS),
            "body_part_known": sheet["shotType"] != _HEAD_OR_OTHER,
            "situation": situation.mask(situation.isna() & on_the_spot, "penalty"),
            "lead_up": lead_up,
            "assist": assist,
            "goal": (outcome == "goal").astype(int),
            "outcome": outcome,
            "provider_xg": cells.shares(sheet["xG"]),
        }
    )


def build_up(last_action: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each shot's `assist` and `lead_up`."""
    unlisted = "none" if last_action.notna().any() else np.nan
    assist, lead_up = (cells.known_words(last_action, meanings).fillna(unlisted) for meanings in (_ASSISTS, _LEAD_UPS))
    return assist, lead_up


def _matches(sheet: pd.DataFrame, match_id: pd.Series, home: pd.Series, away: pd.Series, path: str) -> pd.DataFrame:
    for column, team in (("h_team", home), ("a_team", away)):
        differs = team != team.groupby(match_id).transform("first")
        cells.refuse(sheet[column], differs, "but earlier rows of that match name another team. Correct the row.")
    matches = pd.DataFrame(
        {
            "match_id": match_id,
            "provider": "understat",
            **_labels(sheet, path),
            "date": cells.days(sheet["date"]),
            "home_id": home,
            "away_id": away,
            "home_score": cells.whole_numbers(sheet["h_goals"], most=99),
            "away_score": cells.whole_numbers(sheet["a_goals"], most=99),
        }
    )
    return matches.groupby("match_id", as_index=False).first()


def season_named(cell: str) -> str:
    """Understat names a season by its first year."""
    year = "".join(filter(str.isdecimal, cell))
    if 1900 < int(year[:4] or 0) < 2100 and not year[4:].strip("0"):
        return labels.season_starting(int(year[:4]))
    return labels.season_from(cell.replace("/", "-")) or cell


def _ids(numbers: pd.Series) -> pd.Series:
    return "understat:" + cells.whole_numbers(numbers).astype("Int64").astype("str")


def _team_ids(names: pd.Series) -> pd.Series:
    """The files have no team ids, so the name stands in, without its letter case."""
    return "understat:" + _names(cells.filled(names)).str.casefold()


def _names(names: pd.Series) -> pd.Series:
    """Scrapers pass on the site's HTML entities, as in N&#039;Golo."""
    return names.map({name: html.unescape(name) for name in names.dropna().unique()}).astype("str")
