"""Tiny inputs in the providers' formats, all made up."""

import csv
import io
import json
import uuid
import zipfile

import numpy as np
from scipy.special import expit

HOME, AWAY = {"id": 1, "name": "Reds"}, {"id": 2, "name": "Blues"}
_POSITIONS = ["Goalkeeper", *["Left Back"] * 4, *["Center Midfield"] * 3, "Left Wing", "Right Wing", "Center Forward"]


def named(name):
    return {"id": 0, "name": name}


def person(number):
    return {"id": number, "name": f"Player {number}"}


class Match:
    """A StatsBomb event file. The home side's players are 101 to 111, and the away side's 201 to 211."""

    def __init__(self, seed="a", home=HOME, away=AWAY):
        self.seed, self.home, self.away, self.events = seed, home, away, []
        for team in (home, away):
            lineup = [
                {"player": person(100 * team["id"] + n), "position": named(p)} for n, p in enumerate(_POSITIONS, 1)
            ]
            self.add("Starting XI", team=team, at=0, tactics={"formation": 433, "lineup": lineup})

    def add(self, kind, player=None, at=600, period=1, team=None, **fields):
        team = team or (self.home if player // 100 == self.home["id"] else self.away)
        event = {
            "id": str(uuid.uuid5(uuid.NAMESPACE_OID, f"{self.seed}/{len(self.events)}")),
            "index": len(self.events) + 1,
            "period": period,
            "timestamp": f"00:{int(at // 60):02}:{at % 60:06.3f}",
            "minute": int(at // 60) + [0, 45, 90, 105, 120][period - 1],
            "type": named(kind),
            "possession": 1,
            "possession_team": team,
            "play_pattern": named("Regular Play"),
            "team": team,
        }
        self.events.append(event | ({"player": person(player)} if player else {}) | fields)
        return self

    def shot(self, player=111, outcome="Off T", location=(108, 40), kind="Open Play", frame=None, extra=None, **fields):
        shot = {"outcome": named(outcome), "type": named(kind), "body_part": named("Right Foot"), "statsbomb_xg": 0.1}
        if frame is not None:
            shot["freeze_frame"] = [
                {
                    "location": at,
                    "teammate": role == "mate",
                    "position": named("Goalkeeper" if role == "keeper" else "Left Back"),
                }
                for role, at in frame
            ]
        where = {"location": location} if location else {}
        return self.add("Shot", player, shot=shot | (extra or {}), **where, **fields)

    def whistle(self, period, at):
        return self.add("Half End", team=self.home, period=period, at=at).add(
            "Half End", team=self.away, period=period, at=at
        )

    def bytes(self):
        return json.dumps(self.events).encode()


def fixtures(*scores, competition="Test League"):
    """Each score is (match id, home goals, away goals)."""
    return json.dumps(
        [
            {
                "match_id": match_id,
                "match_date": "2024-03-02",
                "competition": {"competition_name": competition},
                "season": {"season_name": "2023/2024"},
                "home_team": {"home_team_id": 1},
                "away_team": {"away_team_id": 2},
                "home_score": home,
                "away_score": away,
            }
            for match_id, home, away in scores
        ]
    ).encode()


def understat_row(number=1, **changes):
    return {
        "id": f"{number}.0",
        "minute": f"{number % 90}.0",
        "result": "MissedShots",
        "X": 0.9,
        "Y": 0.45,
        "xG": 0.1,
        "player": "José Muñoz",
        "h_a": "h",
        "player_id": "498.0",
        "situation": "OpenPlay",
        "season": "2018.0",
        "shotType": "RightFoot",
        "match_id": "9197.0",
        "h_team": "Reds",
        "a_team": "Blues",
        "h_goals": "0.0",
        "a_goals": "0.0",
        "date": "2018-08-20 22:00:00",
        "player_assisted": "",
        "lastAction": "Pass",
    } | changes


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def understat_season(matches=80, first_match=1000, seed=0, year=2018, star="Sam Star"):
    """Rows of 24 shots a match by eight teams of five. Player 0 is a far better finisher than anyone else."""
    rng = np.random.default_rng(seed)
    rows = []
    for match in range(first_match, first_match + matches):
        home, away = match % 8, (match + 1 + match // 8 % 7) % 8
        shots = []
        for number in range(24):
            side = number % 2
            player = 5 * (home, away)[side] + int(rng.integers(5))
            x, y = round(rng.uniform(0.72, 0.97), 3), round(rng.uniform(0.3, 0.7), 3)
            log_odds = 0.6 - 0.17 * np.hypot(105 * (1 - x), 68 * (y - 0.5))
            goal = rng.random() < expit(log_odds + 2.2 * (player == 0))
            shots.append(
                understat_row(
                    100 * match + number, X=x, Y=y, xG=round(expit(log_odds), 4), h_a="ha"[side], match_id=match
                )
                | {"player": star if player == 0 else f"Player {player}", "player_id": player, "season": year}
                | {"result": "Goal" if goal else "SavedShot", "h_team": f"Team {home}", "a_team": f"Team {away}"}
                | {
                    "date": str(np.datetime64(f"{year}-08-01") + np.timedelta64(match % 250, "D")),
                    "shotType": rng.choice(["RightFoot", "Head"]),
                }
            )
        score = {f"{side}_goals": sum(s["result"] == "Goal" and s["h_a"] == side for s in shots) for side in "ha"}
        rows += [shot | score for shot in shots]
    return rows


def team_totals(short_season=False):
    """Twenty teams' seasons. With `short_season`, the last has only just begun."""
    rng = np.random.default_rng(0)
    rows = []
    for year in range(2018, 2022):
        for team in range(20):
            share, matches = rng.uniform(0.35, 0.65), 5 if short_season and year == 2021 else 38
            rows.append(
                {
                    "Season": f"{year}/{year + 1}",
                    "Squad": f"Team {team}",
                    "Poss": round(100 * share, 1),
                    "Min": 90 * matches,
                }
                | {"Blocks": rng.poisson(16 * matches * (1 - share) ** 0.5), "Int": rng.poisson(9 * matches)}
                | {"xGA": round(matches * (2.6 * (1 - share) + rng.normal(0, 0.1)), 1)}
            )
    return as_csv(rows)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
