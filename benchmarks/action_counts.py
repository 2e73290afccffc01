"""Actions by type beside kloppy's events, for a real match of each provider. Run with python -m."""

import io
import json
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable
from typing import Any

import pandas as pd
from kloppy import domain, opta, sportec, statsbomb, statsperform, wyscout

from benchmarks import real_data
from fairshot import tables
from fairshot.ingest import formats
from fairshot.ingest.providers import pairs

_FAMILIES = {
    **dict.fromkeys(tables.PASS_TYPES, "pass"),
    **dict.fromkeys(tables.SHOT_TYPES, "shot"),
    **{kind: "keeper" for kind in tables.ACTION_TYPES if kind.startswith("keeper")},
}
_KLOPPYS = {"CARRY": "dribble", "MISCONTROL": "bad_touch", "FOUL_COMMITTED": "foul", "GOALKEEPER": "keeper"}


def as_stats_perform(whoscored: bytes) -> tuple[bytes, bytes]:
    """kloppy does not read WhoScored, but it reads the same Opta events as an MA1 and an MA3 feed."""
    match = json.loads(whoscored)
    sides, stamp = {side: match[side] for side in ("home", "away")}, "2024-01-01T15:00:00Z"
    teams = [{"id": str(it["teamId"]), "name": it["name"], "position": side} for side, it in sides.items()]
    periods = [{"id": n, "start": stamp, "end": stamp} for n in (1, 2)]
    line_ups = [
        {
            "contestantId": str(it["teamId"]),
            "formationUsed": "442",
            "player": [
                {"playerId": str(p["playerId"]), "shirtNumber": p.get("shirtNo", 0), "matchName": p["name"]}
                | {"firstName": "", "lastName": p["name"]}
                | ({"formationPlace": n} if p.get("isFirstEleven") else {})
                for n, p in enumerate(it["players"], start=1)
            ],
        }
        for it in sides.values()
    ]
    events = [
        {"id": n, "eventId": e["eventId"], "typeId": e["type"]["value"], "periodId": e["period"]["value"]}
        | {"timeMin": e["minute"], "timeSec": e.get("second", 0), "timeStamp": stamp, "lastModified": stamp}
        | {"contestantId": str(e["teamId"]), "outcome": e["outcomeType"]["value"], "x": e["x"], "y": e["y"]}
        | {"qualifier": [{"qualifierId": q["type"]["value"], "value": q.get("value")} for q in e["qualifiers"]]}
        | ({"playerId": str(e["playerId"])} if "playerId" in e else {})
        for n, e in enumerate(match["events"])
    ]
    info = {"id": "1", "date": "2024-01-01Z", "contestant": teams}
    ma1, ma3 = (
        {
            "matchInfo": info,
            "liveData": {"matchDetails": {"period": periods, "scores": {"total": {"home": 0, "away": 0}}}} | part,
        }
        for part in ({"lineUp": line_ups}, {"event": events})
    )
    return json.dumps(ma1).encode(), json.dumps(ma3).encode()


def with_squads(events: bytes) -> bytes:
    """Wyscout's events, with the teams and players that kloppy needs beside them."""
    listed = json.loads(events)["events"]
    who = {(e["team"]["id"], e["player"]["id"]) if "team" in e else (e["teamId"], e["playerId"]) for e in listed}
    names = dict.fromkeys(("firstName", "lastName", "shortName"), "")
    teams = {team: {"team": {"wyId": team, "officialName": ""}} for team, _ in who}
    players = {team: [{"player": names | {"wyId": p}} for own, p in who if own == team and p] for team in teams}
    formations: dict[int, Any] = {team: {"1H": {"0": {"4-4-2": {"players": []}}}} for team in teams}
    sides = {
        team: {
            "side": side,
            "formation": {
                "lineup": [],
                "bench": [{"playerId": p, "shirtNumber": 0} for own, p in who if own == team and p],
            },
        }
        for team, side in zip(teams, ("home", "away"), strict=True)
    }
    details = {"teams": teams, "players": players, "formations": formations, "match": {"teamsData": sides}}
    return json.dumps({"events": listed, "substitutions": {}} | details).encode()


def by_kloppy(load: Callable[..., Any], *files: bytes, **options: Any) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return load(*map(io.BytesIO, files), **options)


def counts(provider: str) -> pd.DataFrame:
    """By family of types: `fairshot` and `kloppy`."""
    ours, theirs = SAMPLES[provider]()
    families = Counter(_FAMILIES.get(kind, kind) for kind in ours.tables["actions"]["type"].to_pylist())
    table = pd.DataFrame({"fairshot": families, "kloppy": Counter(map(_family, theirs.events))})
    return table[table.index.isin([*_FAMILIES.values(), *tables.ACTION_TYPES])].fillna(0).astype(int)


def _family(event: Any) -> str:
    if event.event_type == domain.EventType.DUEL:
        kinds = {kind.name for kind in event.get_qualifier_values(domain.DuelQualifier)}
        return "aerial" if "AERIAL" in kinds else "tackle" if "LOOSE_BALL" not in kinds else ""
    return str(_KLOPPYS.get(event.event_type.name, event.event_type.name.lower()))


def _sample(name: str) -> bytes:
    return (real_data.FOLDER / "providers" / name).read_bytes()


def _statsbomb() -> tuple[Any, Any]:
    with zipfile.ZipFile(real_data.STATSBOMB[-1]) as archive:
        name = min(name for name in archive.namelist() if "/events/" in name)
        events, line_ups = archive.read(name), archive.read(name.replace("/events/", "/lineups/"))
    return formats.read_file(events, name), by_kloppy(statsbomb.load, events, line_ups)


def _pair(provider: str, load: Callable[..., Any], events: str, details: str) -> tuple[Any, Any]:
    files = _sample(events), _sample(details)
    return pairs.read_pair(provider, *files, events), by_kloppy(load, *files[:: 1 if provider == "sportec" else -1])


def _whoscored() -> tuple[Any, Any]:
    with zipfile.ZipFile(real_data.WHOSCORED) as archive:
        content = archive.read(name := min(archive.namelist()))
    return formats.read_file(content, name), by_kloppy(statsperform.load_event, *as_stats_perform(content))


def _wyscout_2() -> tuple[Any, Any]:
    content = _sample("wyscout_events_v2.json")
    return formats.read_file(content, "match.json"), by_kloppy(wyscout.load, content, data_version="V2")


def _wyscout_3() -> tuple[Any, Any]:
    with zipfile.ZipFile(real_data.FOLDER / "providers" / "wyscout_v3_full_match.zip") as archive:
        content = archive.read("events.json")
    return formats.read_file(content, "match.json"), by_kloppy(wyscout.load, with_squads(content), data_version="V3")


SAMPLES: dict[str, Callable[[], tuple[Any, Any]]] = {
    "StatsBomb": _statsbomb,
    "Opta": lambda: _pair("opta", opta.load, "opta_f24.xml", "opta_f7.xml"),
    "Stats Perform": lambda: _pair(
        "statsperform", statsperform.load_event, "statsperform_event_ma3.json", "statsperform_event_ma1.json"
    ),
    "WhoScored": _whoscored,
    "Wyscout 2": _wyscout_2,
    "Wyscout 3": _wyscout_3,
    "Sportec": lambda: _pair("sportec", sportec.load_event, "sportec_events.xml", "sportec_meta.xml"),
}

if __name__ == "__main__":
    real_data.require(real_data.STATSBOMB)
    print(pd.concat({provider: counts(provider) for provider in SAMPLES}, axis=1).astype("Int64").to_string())
