"""Sofascore's and FotMob's shot maps as their sites serve them, in JSON."""

import unicodedata
from typing import Any

import pandas as pd

from fairshot.ingest.exports import shot_sheets
from fairshot.ingest.reading import Reading


def read(parsed: Any, path: str) -> Reading | None:
    shots = parsed
    for key in ("props", "pageProps", "content", "shotmap", "shots"):
        shots = shots.get(key, shots) if isinstance(shots, dict) else shots
    if not (isinstance(shots, list) and shots and all(isinstance(shot, dict) for shot in shots)):
        return None
    if not shots[0].keys() & {"shotType", "shot_type"}:
        return None
    table = pd.json_normalize(shots)
    if "playerCoordinates.x" in table or "eventType" in table:  # the sites leave out a field that does not apply
        absent = ["addedTime", "goalType"] if "playerCoordinates.x" in table else []
        table = table.reindex(columns=list(dict.fromkeys([*table, *absent]))).assign(**_match(parsed, table))
    return shot_sheets.read(unicodedata.normalize("NFC", table.to_csv(index=False)), path)


def _match(parsed: Any, shots: pd.DataFrame) -> dict[str, Any]:
    """What FotMob's page of a match says about it."""
    for key in ("props", "pageProps", "general"):
        parsed = parsed.get(key, parsed) if isinstance(parsed, dict) else {}
    if not {"matchId", "homeTeam", "awayTeam"} <= parsed.keys():
        return {}
    home, away = parsed["homeTeam"], parsed["awayTeam"]
    return {
        "matchId": parsed["matchId"],
        "date": parsed.get("matchTimeUTCDate"),
        "leagueName": parsed.get("leagueName"),
        "season": parsed.get("parentLeagueSeason"),
        "isHome": shots["teamId"].astype("str") == str(home["id"]),
        "home": home["name"],
        "away": away["name"],
    }
