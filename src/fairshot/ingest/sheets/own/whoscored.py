"""WhoScored's events as a table, as soccerdata and scrapers write them. What a shot was is in its qualifiers."""

from collections.abc import Iterable, Mapping

import pandas as pd

from fairshot.ingest.sheets import cells
from fairshot.ingest.sheets.delimited import column_key
from fairshot.ingest.sheets.own.coordinates import Coordinates
from fairshot.ingest.sheets.own.mapping import SheetMapping

FORMAT = "WhoScored events table"
_OUTCOMES = {"Goal": "goal", "SavedShot": "saved", "MissedShots": "off_target", "ShotOnPost": "post"}
_BODY_PARTS = {"Head": "head", "RightFoot": "right_foot", "LeftFoot": "left_foot", "OtherBodyPart": "other"}
_SITUATIONS = {
    "Penalty": "penalty",
    "DirectFreekick": "free_kick",
    "FromCorner": "corner",
    "SetPiece": "set_piece",
    "ThrowinSetPiece": "throw_in",
    "FastBreak": "counter",
}


def is_events(sheet: pd.DataFrame) -> bool:
    by_key = _by_key(sheet)
    if not {"type", "qualifiers", "period", "minute"} <= by_key.keys():
        return False
    return bool(sheet[by_key["qualifiers"]].str.contains("displayName").any())


def as_own_sheet(sheet: pd.DataFrame) -> tuple[pd.DataFrame, SheetMapping]:
    """soccerdata names a match as "2024-08-16 Fulham-Everton", the home side first."""
    by_key = _by_key(sheet)
    sheet = sheet.assign(provider="whoscored")
    if {"game", "team"} <= by_key.keys():
        game, team = sheet[by_key["game"]].str.extract(r"^(\d{4}-\d\d-\d\d) (.*)"), sheet[by_key["team"]]
        sides = list(zip(game[1].fillna(""), team.fillna(""), strict=True))
        home = team.where([fixture.startswith(f"{name}-") for fixture, name in sides])
        sheet = sheet.assign(home_team=home.groupby(sheet[by_key["game"]]).transform("first"))
        sheet = sheet if "date" in by_key else sheet.assign(date=game[0])
    match = next((by_key[key] for key in ("gameid", "matchid") if key in by_key), None)
    return sheet, SheetMapping(Coordinates("opta"), {"match": match} if match else {})


def described(sheet: pd.DataFrame) -> pd.DataFrame:
    """As `vocabulary.described`."""
    by_key = _by_key(sheet)
    outcome = cells.known_words(sheet[by_key["type"]], _OUTCOMES)
    qualifiers = sheet[by_key["qualifiers"]].where(outcome.notna())

    def marked(name: str) -> pd.Series:
        return qualifiers.str.contains(rf"['\"]{name}['\"]")

    def first(meanings: Mapping[str, str]) -> pd.Series:
        nothing = pd.Series(index=sheet.index, dtype="str")
        return nothing.case_when([(marked(name), meaning) for name, meaning in meanings.items()])

    return pd.DataFrame(
        {
            "is_shot": outcome.notna(),
            "own_goal": (outcome == "goal") & marked("OwnGoal"),
            "goal": (outcome == "goal").astype(float),
            "outcome": outcome.mask((outcome != "goal") & marked("Blocked"), "blocked"),
            "body_part": first(_BODY_PARTS),
            "situation": first(_SITUATIONS).fillna("open_play"),
        }
    )


def _by_key(headings: Iterable[str]) -> dict[str, str]:
    return {column_key(heading): heading for heading in headings}
