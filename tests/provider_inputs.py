"""Tiny matches in the formats of the providers other than StatsBomb, all made up. Team 1 is at home to team 2."""

import json
from datetime import datetime, timedelta

PLAYERS = {team: [100 * team + n for n in range(1, 13)] for team in (1, 2)}  # the twelfth is on the bench
_LINES = "1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5"


def opta(kind, player, minute, x=50, y=50, marks=None, outcome=1, period=None, second=0):
    """One event, for any of the three formats that use Opta's codes."""
    return {
        "kind": kind,
        "team": player // 100,
        "player": player,
        "minute": minute,
        "second": second,
        "x": x,
        "y": y,
    } | {
        "marks": marks or {},
        "outcome": outcome,
        "period": period or 1 + (minute >= 45),
    }


def _with_line_ups(events):
    line_ups = [
        opta(34, 100 * team, 0, marks={30: ", ".join(map(str, PLAYERS[team])), 44: _LINES}, period=16)
        for team in (1, 2)
    ]
    return enumerate([*line_ups, *events, opta(30, 100, 47, period=1), opta(30, 100, 93)], 1)


def opta_files(events, score=(0, 0), match=77):
    rows = "".join(
        f'<Event id="{match}{n:03}" event_id="{n}" type_id="{e["kind"]}" period_id="{e["period"]}" min="{e["minute"]}" '
        f'sec="{e["second"]}" team_id="{e["team"]}" player_id="{e["player"]}" outcome="{e["outcome"]}" x="{e["x"]}" '
        f'y="{e["y"]}" timestamp="2024-03-02T15:00:00.1" last_modified="2024-03-02T18:00:00">'
        + "".join(f'<Q qualifier_id="{mark}" value="{value}"/>' for mark, value in e["marks"].items())
        + "</Event>"
        for n, e in _with_line_ups(events)
    )
    sides = "".join(
        f'<TeamData Formation="343d" Score="{goals}" Side="{side}" TeamRef="t{team}"><PlayerLineUp>'
        + "".join(
            f'<MatchPlayer Formation_Place="{p % 100 % 12}" PlayerRef="p{p}" ShirtNumber="1" '
            f'Status="{"Start" if p % 100 < 12 else "Sub"}"/>'
            for p in PLAYERS[team]
        )
        + "</PlayerLineUp></TeamData>"
        for team, side, goals in zip((1, 2), ("Home", "Away"), score, strict=True)
    )
    squads = "".join(
        f'<Team uID="t{team}"><Name>Team {team}</Name>'
        + "".join(
            f'<Player uID="p{p}"><PersonName><First>Zoë</First><Last>{p}</Last></PersonName></Player>'
            for p in PLAYERS[team]
        )
        + "</Team>"
        for team in (1, 2)
    )
    facts = f"<MatchData><MatchInfo><Date>20240302T150000+0000</Date></MatchInfo>{sides}</MatchData>{squads}"
    document = f'<SoccerDocument uID="f{match}">{facts}</SoccerDocument>'
    return {
        f"events-{match}.xml": f'<Games><Game id="{match}">{rows}</Game></Games>'.encode(),
        f"facts-{match}.xml": f"<SoccerFeed>{document}</SoccerFeed>".encode(),
    }


def stats_perform_files(events, score=(0, 0)):
    teams = [{"id": str(team), "name": f"Team {team}", "position": side} for team, side in ((1, "home"), (2, "away"))]
    info = {"id": "abc", "date": "2024-03-02Z", "contestant": teams}
    rows = [
        {
            "id": n,
            "eventId": n,
            "typeId": e["kind"],
            "periodId": e["period"],
            "timeMin": e["minute"],
            "timeSec": e["second"],
        }
        | {
            "contestantId": str(e["team"]),
            "playerId": str(e["player"]),
            "outcome": e["outcome"],
            "x": e["x"],
            "y": e["y"],
        }
        | {"timeStamp": "2024-03-02T15:00:00Z", "lastModified": "2024-03-02T15:00:00Z"}
        | (
            {"qualifier": [{"qualifierId": mark, "value": str(value)} for mark, value in e["marks"].items()]}
            if e["marks"]
            else {}
        )
        for n, e in _with_line_ups(events)
    ]
    line_ups = [
        {
            "contestantId": str(team),
            "player": [
                {"playerId": str(p), "shirtNumber": 1, "matchName": f"Z. {p}", "firstName": "Zoë", "lastName": str(p)}
                | ({"formationPlace": p % 100} if p % 100 < 12 else {})
                for p in PLAYERS[team]
            ],
        }
        for team in (1, 2)
    ]
    details = {"scores": {"total": dict(zip(("home", "away"), score, strict=True))}}
    return {
        "a.json": json.dumps({"matchInfo": info, "liveData": {"event": rows}}).encode(),
        "b.json": json.dumps({"matchInfo": info, "liveData": {"lineUp": line_ups, "matchDetails": details}}).encode(),
    }


def stats_perform_xml_files(events, score=(0, 0)):
    ma3, ma1 = (json.loads(feed) for feed in stats_perform_files(events, score).values())

    def element(tag, fields):
        plain = {key: value for key, value in fields.items() if not isinstance(value, list)}
        inside = "".join(element(key, one) for key in fields.keys() - plain.keys() for one in fields[key])
        return f"<{tag} " + " ".join(f'{key}="{value}"' for key, value in plain.items()) + f">{inside}</{tag}>"

    contestants = [{"contestant": ma1["matchInfo"].pop("contestant")}]
    info = element("matchInfo", ma1["matchInfo"] | {"contestants": contestants})
    scores = [{"scores": [{"total": [ma1["liveData"]["matchDetails"]["scores"]["total"]]}]}]
    live = {
        "a.xml": {"events": [{"event": ma3["liveData"]["event"]}]},
        "b.xml": {"lineUp": ma1["liveData"]["lineUp"], "matchDetails": scores},
    }
    return {name: f"<match>{info}{element('liveData', data)}</match>".encode() for name, data in live.items()}


def whoscored_files(events, score=(0, 0)):
    rows = [
        {
            "id": n,
            "type": {"value": e["kind"]},
            "period": {"value": e["period"]},
            "minute": e["minute"],
            "second": e["second"],
        }
        | {
            "teamId": e["team"],
            "playerId": e["player"],
            "outcomeType": {"value": e["outcome"]},
            "x": e["x"],
            "y": e["y"],
        }
        | {"qualifiers": [{"type": {"value": mark}, "value": str(value)} for mark, value in e["marks"].items()]}
        for n, e in _with_line_ups(events)
    ]
    sides = {
        side: {
            "teamId": team,
            "name": f"Team {team}",
            "players": [{"playerId": p, "name": f"Zoë {p}", "isFirstEleven": p % 100 < 12} for p in PLAYERS[team]],
        }
        for team, side in ((1, "home"), (2, "away"))
    }
    match = sides | {"events": rows, "ftScore": f"{score[0]} : {score[1]}", "startDate": "2024-03-02T00:00:00"}
    return {"match.json": json.dumps({"matchId": 5, "matchCentreData": match}).encode()}


def v2(kind, player, second, x=50, y=50, tags=(), period="1H", end=(0, 0)):
    """`kind` is Wyscout's sub-event: 100 a shot, 85 a pass, 91 a save attempt, 12 a defender's duel."""
    return {
        "eventName": kind // 10,
        "subEventName": kind,
        "playerId": player,
        "teamId": player // 100,
        "matchId": 9,
    } | {
        "matchPeriod": period,
        "eventSec": second,
        "positions": [{"x": x, "y": y}, {"x": end[0], "y": end[1]}],
        "tags": [{"id": tag} for tag in tags],
    }


def v3(primary, player, minute, x=50, y=50, secondary=(), period="1H", **details):
    team = {"id": player // 100, "name": f"Team {player // 100}", "formation": "4-2-4"}
    return {"type": {"primary": primary, "secondary": list(secondary)}, "matchId": 9, "matchPeriod": period} | {
        "minute": minute,
        "second": 0,
        "team": team,
        "player": {"id": player, "name": f"Zoë {player}"},
        "location": {"x": x, "y": y},
        **details,
    }


def wyscout_files(events, score=None):
    feed = {
        "events": [event | {"id": n} for n, event in enumerate(events, 1)],
        "teams": {team: {"team": {"name": f"Team {team}"}} for team in (1, 2)},
        "players": {
            team: [None, {"player": None}, {"player": {"wyId": 100 * team + 11, "shortName": "Zoë"}}] for team in (1, 2)
        },
    }
    if score:
        feed["match"] = {"teamsData": {2: {"side": "away", "score": score[1]}, 1: {"side": "home", "score": score[0]}}}
    return {"match.json": json.dumps(feed).encode()}


def wyscout_list(score=(0, 0), changes=(), red_cards=None, competition=364, day="2018-03-02"):
    """The public data's list of matches, with match 9 in it. Each of `changes` is (minute, off, on)."""

    def side(team):
        squad = [{"playerId": p, "redCards": str((red_cards or {}).get(p, 0))} for p in PLAYERS[team]]
        own = [{"minute": at, "playerOut": off, "playerIn": on} for at, off, on in changes if off // 100 == team]
        formation = {"lineup": squad[:11], "bench": squad[11:], "substitutions": own or "null"}
        return {"side": "home" if team == 1 else "away", "score": score[team - 1], "formation": formation}

    match = {"wyId": 9, "competitionId": competition, "dateutc": f"{day} 15:00:00"}
    return {"matches.json": json.dumps([match | {"teamsData": {team: side(team) for team in (2, 1)}}]).encode()}


def sportec_files(halves, score=(0, 0)):
    """Each half is a list of (minute, x, y, XML). Team 1 starts on the left, and so attacks to the right."""
    rows = []
    for half, events in enumerate(halves):
        left = 'TeamLeft="1" ' * (half == 0)
        ball = '<Play Team="1" Player="111" Evaluation="successful"><Pass/></Play>'
        kick_off = f'<KickOff {left}GameSection="{half}">{ball}</KickOff>'
        for minute, x, y, body in [(0, 52.5, 34, kick_off), *events, (47, 0, 0, "<FinalWhistle/>")]:
            when = datetime(2024, 3, 2, 15) + timedelta(minutes=60 * half + minute)
            rows.append(
                f'<Event MatchId="M" EventId="{len(rows)}" EventTime="{when.isoformat()}" '
                f'X-Position="{x}" Y-Position="{y}">{body}</Event>'
            )
    squads = "".join(
        f'<Team TeamId="{team}" TeamName="Team {team}" Role="{role}"><TrainerStaff/><Players>'
        + "".join(
            f'<Player PersonId="{p}" ShirtNumber="1" Shortname="Z" FirstName="Zoë" LastName="{p}" '
            f'Starting="{str(p % 100 < 12).lower()}"/>'
            for p in PLAYERS[team]
        )
        + "</Players></Team>"
        for team, role in ((1, "home"), (2, "guest"))
    )
    facts = (
        f'<General MatchId="M" MatchDay="1" KickoffTime="2024-03-02T15:00:00" Result="{score[0]}:{score[1]}"/>'
        f'<Environment PitchX="100" PitchY="68"/><Teams>{squads}</Teams>'
        '<OtherGameInformation TotalTimeFirstHalf="1" TotalTimeSecondHalf="1"/>'
    )
    return {
        "events.xml": f"<PutDataRequest>{''.join(reversed(rows))}</PutDataRequest>".encode(),
        "facts.xml": f"<PutDataRequest><MatchInformation>{facts}</MatchInformation></PutDataRequest>".encode(),
    }
