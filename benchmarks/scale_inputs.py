"""Inputs of any size for the `scale` benchmark. They are for timing: no football can be learnt from them."""

import itertools
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks import real_data
from fairshot import pitch

MATCHES = 300
LEAGUES, TEAMS, SQUAD, SEASONS, MATCHES_A_SEASON, SHOTS_A_MATCH = 5, 20, 20, 2, 180, 25
SHOTS, PLAYERS = LEAGUES * SEASONS * MATCHES_A_SEASON * SHOTS_A_MATCH, LEAGUES * TEAMS * SQUAD

COPY = b"\0"  # stands for the copy's two digits; JSON cannot hold this byte
_UUID = re.compile(rb'"[0-9a-f]{2}(?=[0-9a-f]{6}-)')
_IN_EVENTS = re.compile(rb'((?:team|player|recipient|replacement)": ?\{"id": ?)(\d+, ?"name": ?"(?:[^"\\]+|\\.)*)')
_IN_LISTS = re.compile(rb'((?:team|player|match)_id": ?)')
_NAMES_IN_LISTS = re.compile(rb'((?:competition_name|player_nickname)": ?"(?:[^"\\]+|\\.)*)')


def write_events(folder: Path, times: int) -> tuple[Path, Path]:
    """A zip of `times` copies of 300 real matches, and one more match.

    Each copy is a league of its own, with other ids for its matches, events, teams and players.
    """
    zipped = folder / "leagues.zip"
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def add(name: str, template: bytes) -> None:
            for copy in map(str, range(10, 10 + times)):
                archive.writestr(name.format(copy=copy), template.replace(COPY, copy.encode()))

        with zipfile.ZipFile(real_data.STATSBOMB[0]) as first:
            listed = next(name for name in first.namelist() if "/matches/" in name)
            # A match's id must stay short enough to be recognised in its file's name.
            fixtures = [match | {"match_id": match["match_id"] % 100_000} for match in json.loads(first.read(listed))]
        add("matches/{copy}.json", _relabelled_list(json.dumps(fixtures).encode()))
        for number, events, lineups in itertools.islice(real_matches(), MATCHES):
            add(f"events/{{copy}}{number}.json", relabelled_events(events))
            add(f"lineups/{{copy}}{number}.json", _relabelled_list(lineups))
    return zipped, write_one_more(folder)


def write_one_more(folder: Path) -> Path:
    """The next match of the first copy."""
    number, events, _ = next(real_matches(MATCHES))
    more = folder / f"10{number}.json"
    more.write_bytes(relabelled_events(events).replace(COPY, b"10"))
    return more


def real_matches(skipped: int = 0) -> Iterator[tuple[int, bytes, bytes]]:
    place = itertools.count()
    for path in real_data.STATSBOMB:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if "/events/" in name and next(place) >= skipped:
                    lineups = archive.read(name.replace("/events/", "/lineups/"))
                    yield int(Path(name).stem) % 100_000, archive.read(name), lineups


def relabelled_events(content: bytes) -> bytes:
    return _IN_EVENTS.sub(lambda found: found[1] + COPY + found[2] + b" " + COPY, _UUID.sub(b'"' + COPY, content))


def _relabelled_list(content: bytes) -> bytes:
    return _NAMES_IN_LISTS.sub(rb"\1 " + COPY, _IN_LISTS.sub(rb"\1" + COPY, content))


def write_shots(folder: Path, times: int) -> tuple[Path, Path]:
    """Simulated shots in Understat's format, a file for each league, and the same as one table for `residual`."""
    leagues = [_league(number) for number in range(times * LEAGUES)]
    sheets = folder / "simulated"
    sheets.mkdir()
    for number, shots in enumerate(leagues):
        shots.to_csv(sheets / f"simulated-{number}.csv", index=False)
    every = pd.concat(leagues, ignore_index=True)
    table = every[["player", "X", "Y", "minute", "h_a", "situation", "shotType", "lastAction"]].assign(
        goal=(every["result"] == "Goal").astype(int),
        distance=pitch.distance_to_goal_m(pitch.LENGTH_M * every["X"], pitch.WIDTH_M * every["Y"]),
        angle=pitch.goal_angle(pitch.LENGTH_M * every["X"], pitch.WIDTH_M * every["Y"]),
        **{f"context_{n}": np.random.default_rng(n).normal(size=len(every)).round(3) for n in range(10)},
    )
    table.to_csv(folder / "simulated-table.csv", index=False)
    return sheets, folder / "simulated-table.csv"


def _league(number: int) -> pd.DataFrame:
    rng, size = np.random.default_rng(number), SHOTS // LEAGUES
    match = np.arange(size) // SHOTS_A_MATCH
    season, in_season = np.divmod(match, MATCHES_A_SEASON)
    home = in_season % TEAMS
    away, at_home = (home + 1 + in_season // TEAMS) % TEAMS, rng.random(size) < 0.55
    share = np.linspace(1, 4, SQUAD) ** 2  # forwards shoot most
    player = SQUAD * np.where(at_home, home, away) + rng.choice(SQUAD, size, p=share / share.sum())
    x, y = (1 - 0.02 - 0.33 * rng.beta(2, 3, size)).round(3), (0.15 + 0.7 * rng.beta(4, 4, size)).round(3)
    header = rng.random(size) < 0.17
    log_odds = 0.2 - 0.14 * pitch.distance_to_goal_m(pitch.LENGTH_M * x, pitch.WIDTH_M * y) - 0.8 * header
    goal = rng.random(size) < expit(log_odds + rng.normal(0, 0.15, TEAMS * SQUAD)[player])
    player += number * TEAMS * SQUAD
    return pd.DataFrame(
        {
            "id": number * size + np.arange(size),
            "minute": rng.integers(0, 94, size),
            "result": np.where(goal, "Goal", rng.choice(["SavedShot", "BlockedShot", "MissedShots"], size)),
            "X": x,
            "Y": y,
            "xG": expit(log_odds).round(4),
            "player": [f"Simulated player {each}" for each in player],
            "player_id": player,
            "h_a": np.where(at_home, "h", "a"),
            "situation": rng.choice(["OpenPlay", "FromCorner", "SetPiece"], size, p=[0.76, 0.16, 0.08]),
            "shotType": np.where(header, "Head", rng.choice(["RightFoot", "LeftFoot"], size)),
            "lastAction": rng.choice(["Pass", "Cross", "Throughball", "Rebound", "TakeOn", "None"], size),
            "league": f"Simulated league {number}",
            "season": 2020 + season,
            "match_id": number * SEASONS * MATCHES_A_SEASON + match,
            "date": np.datetime64("2020-08-01") + 365 * season + in_season,
            "h_team": [f"Simulated team {number}-{team}" for team in home],
            "a_team": [f"Simulated team {number}-{team}" for team in away],
            "h_goals": pd.Series(goal & at_home).groupby(match).transform("sum"),
            "a_goals": pd.Series(goal & ~at_home).groupby(match).transform("sum"),
        }
    )
