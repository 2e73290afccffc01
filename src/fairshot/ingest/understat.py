"""Understat's shot and player tables, as CSV."""

import html

import numpy as np
import pandas as pd

from fairshot import pitch
from fairshot.ingest import cells, labels, sheets
from fairshot.ingest.reading import Reading, from_columns

_SHOT_COLUMNS = (
    *("id", "minute", "result", "X", "Y", "player", "h_a", "player_id"),
    *("situation", "shotType", "match_id", "h_team", "a_team"),
)
_OPTIONAL = ("xG", "season", "h_goals", "a_goals", "date", "lastAction")
_PLAYER_COLUMNS = ("id", "player_name", "time", "shots", "position", "team_title")

_OUTCOMES = {
    "Goal": "goal",
    "SavedShot": "saved",
    "BlockedShot": "blocked",
    "ShotOnPost": "post",
    "MissedShots": "off_target",
    "OwnGoal": "own_goal",
}
_SITUATIONS = {
    "OpenPlay": "open_play",
    "FromCorner": "corner",
    "SetPiece": "set_piece",
    "DirectFreekick": "free_kick",
    "Penalty": "penalty",
}
_BODY_PARTS = {"RightFoot": "right_foot", "LeftFoot": "left_foot", "Head": "head", "OtherBodyPart": "other"}
_SIDES = {"h": "home", "a": "away"}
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
    sheet = sheets.find_sheet(text, _SHOT_COLUMNS + _OPTIONAL, at_least=11)
    if sheet is None:
        return None
    sheets.require(sheet, _SHOT_COLUMNS, "an Understat shot file")
    sheet = sheet.reindex(columns=_SHOT_COLUMNS + _OPTIONAL).astype("str")

    home, away = _team_ids(sheet["h_team"]), _team_ids(sheet["a_team"])
    at_home = cells.words(cells.filled(sheet["h_a"]), _SIDES) == "home"
    rows = _shots(sheet).assign(team_id=home.where(at_home, away), opponent_id=away.where(at_home, home))
    # An own goal is listed under the player and the side that conceded it.
    own = rows["outcome"] == "own_goal"
    own_goals = rows[own].assign(team_id=rows["opponent_id"]).drop_duplicates("shot_id")
    teams = pd.DataFrame({"team_id": pd.concat([home, away]), "name": _names(pd.concat([sheet.h_team, sheet.a_team]))})
    players = pd.DataFrame({"player_id": rows["player_id"], "name": _names(sheet["player"])}).dropna()
    found = {
        "matches": _matches(sheet, rows["match_id"], home, away, path),
        "teams": teams.drop_duplicates(),
        "players": players.drop_duplicates(),
        "shots": rows[~own],
        "own_goals": own_goals[["match_id", "team_id", "player_id", "minute"]],
    }
    return Reading("Understat shots", {name: from_columns(name, table) for name, table in found.items()})


def read_players(text: str, path: str) -> Reading | None:
    sheet = sheets.find_sheet(text, (*_PLAYER_COLUMNS, "xGChain", "npxG"), at_least=5)
    if sheet is None:
        return None
    sheets.require(sheet, _PLAYER_COLUMNS, "an Understat player file")
    letters = sheet["position"].fillna("").str.upper().str.split()
    totals = pd.DataFrame(
        {
            "player_id": _ids(cells.filled(sheet["id"])),
            "competition": labels.competition_from(path),
            "season": labels.season_from(path),
            "minutes": cells.whole_numbers(sheet["time"], most=10_000),
            "position": [", ".join(name for key, name in _POSITIONS.items() if key in own) or None for own in letters],
            "shots": cells.whole_numbers(sheet["shots"]),
        }
    )
    return Reading("Understat players", {"player_seasons": from_columns("player_seasons", totals)})


def _shots(sheet: pd.DataFrame) -> pd.DataFrame:
    x, y = cells.shares(sheet["X"]), cells.shares(sheet["Y"])
    outcome = cells.words(cells.filled(sheet["result"]), _OUTCOMES)
    situation = cells.words(sheet["situation"], _SITUATIONS)
    on_the_spot = np.isclose(x, _PENALTY_SPOT[0]) & np.isclose(y, _PENALTY_SPOT[1])
    last_action = sheet["lastAction"]
    unlisted = "none" if last_action.notna().any() else np.nan
    return pd.DataFrame(
        {
            "shot_id": _ids(cells.filled(sheet["id"])),
            "match_id": _ids(cells.filled(sheet["match_id"])),
            "player_id": _ids(sheet["player_id"]),
            "minute": cells.whole_numbers(sheet["minute"], most=150),
            "x": pitch.UNDERSTAT.x_m(x),
            "y": pitch.UNDERSTAT.y_m(y),
            "body_part": cells.words(sheet["shotType"], _BODY_PARTS),
            "situation": situation.mask(situation.isna() & on_the_spot, "penalty"),
            "lead_up": cells.known_words(last_action, _LEAD_UPS).fillna(unlisted),
            "assist": cells.known_words(last_action, _ASSISTS).fillna(unlisted),
            "goal": (outcome == "goal").astype(int),
            "outcome": outcome,
            "provider_xg": cells.shares(sheet["xG"]),
        }
    )


def _matches(sheet: pd.DataFrame, match_id: pd.Series, home: pd.Series, away: pd.Series, path: str) -> pd.DataFrame:
    for column, team in (("h_team", home), ("a_team", away)):
        differs = team != team.groupby(match_id).transform("first")
        cells.refuse(sheet[column], differs, "but earlier rows of that match name another team. Correct the row.")
    stated = {season: _season(season) for season in sheet["season"].dropna().unique()}
    matches = pd.DataFrame(
        {
            "match_id": match_id,
            "provider": "understat",
            "competition": labels.competition_from(path),
            "season": sheet["season"].map(stated) if stated else labels.season_from(path),
            "date": cells.days(sheet["date"]),
            "home_id": home,
            "away_id": away,
            "home_score": cells.whole_numbers(sheet["h_goals"], most=99),
            "away_score": cells.whole_numbers(sheet["a_goals"], most=99),
        }
    )
    return matches.groupby("match_id", as_index=False).first()


def _season(cell: str) -> str:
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
