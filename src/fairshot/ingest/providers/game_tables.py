"""Games as the canonical tables, with what few providers state: one clock, possessions, carries and assists."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, time
from itertools import accumulate
from typing import Any

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.assembly import labels
from fairshot.ingest.providers.game import Game, Move, Play
from fairshot.ingest.providers.possession import IN_CONTROL, LEAD_UP_S, SET_PIECE_S, had_the_ball
from fairshot.ingest.reading import Reading, from_rows
from fairshot.stats.folds import digest

_AFTER_RESTART = {
    **dict.fromkeys(("corner_crossed", "corner_short"), "corner"),
    **dict.fromkeys(("freekick_crossed", "freekick_short", "shot_freekick"), "set_piece"),
    "throw_in": "throw_in",
}
_DEAD_BALLS = {"shot_penalty": "penalty", "shot_freekick": "free_kick"}
_LEAD_UPS = {
    **dict.fromkeys(tables.SHOT_TYPES, "rebound"),
    "take_on": "take_on",
    "recovery": "loose_ball",
    "interception": "loose_ball",
}
# SPADL's rule: the ball was carried if it moved this far between two actions of one team, in this time.
_CARRY_M, _CARRY_S = (3, 60), 10
_LONGEST_PERIOD_S = 3 * 3600

Row = dict[str, Any]


def as_reading(kind: str, games: Iterable[Game], path: str) -> Reading:
    rows: dict[str, list[Row]] = defaultdict(list)
    for game in games:
        for name, of_match in _Match(game, path).rows().items():
            rows[name] += of_match
    if not rows:
        raise BadFile(f"looks like {kind}, but has no events in it.")
    return Reading(kind, {name: from_rows(name, rows[name]) for name in rows})


class _Match:
    def __init__(self, game: Game, path: str) -> None:
        _check(game)
        self.game, self.path = game, path
        played = sorted((play for play in game.plays if play.period < tables.SHOOT_OUT), key=_moment)
        played = [_on_the_spot(play) for play in played]
        self.plays = played if game.carries_recorded else list(_with_carries(played))
        self.fingerprint = self._id(digest(repr((sorted(game.teams), game.day, min(play.id for play in game.plays)))))
        self.id = self._id(game.id) or self.fingerprint
        last_s = {play.period: play.period_s for play in self.plays}
        self.lengths_s = [
            max(game.whistles_s.get(period, 0), last_s.get(period, 0)) for period in range(tables.SHOOT_OUT)
        ]
        self.starts_s = [0.0, *accumulate(self.lengths_s)]

    def rows(self) -> dict[str, list[Row]]:
        game, actions = self.game, list(self._actions())
        appearances = self._appearances()
        home, away = game.teams
        home_score, away_score = game.score or (None, None)
        summary = {
            "match_id": self.id,
            "fingerprint": self.fingerprint,
            "provider": game.provider,
            "competition": game.competition or labels.competition_from(self.path),
            "season": game.season or labels.season_from(self.path),
            "date": game.day and datetime.combine(game.day, time()),
            "home_id": self._id(home),
            "away_id": self._id(away),
            "home_known": game.home_known,
            "home_score": home_score,
            "away_score": away_score,
            "length_s": self.starts_s[-1],
            **{column: self.starts_s[period] for period, column in tables.KICK_OFFS.items()},
            "events": game.events,
            "actions": len(actions),
            "shootout_kicks": sum(p.period == tables.SHOOT_OUT and p.type in tables.SHOT_TYPES for p in game.plays),
            "unrecorded": " ".join(game.unrecorded),
        }
        taking_part = {row["player_id"] for row in (*actions, *appearances, *(game.line_ups or ()))}
        players = {
            self._id(player): game.names.get(player, "")
            for player in (*game.names, *filter(None, (p.player for p in self.plays)))
        }
        return self._for_the_lists() | {
            "matches": [summary],
            "teams": [{"team_id": self._id(team), "name": name} for team, name in game.teams.items()],
            "players": [{"player_id": key, "name": name} for key, name in players.items() if key in taking_part],
            "appearances": appearances,
            "actions": actions,
            "shots": [
                self._shot(at, actions[at]) for at, play in enumerate(self.plays) if play.type in tables.SHOT_TYPES
            ],
            "own_goals": [
                action | {"team_id": self._opponent(play), "minute": _minute(play)}
                for play, action in zip(self.plays, actions, strict=True)
                if play.result == "owngoal"
            ],
        }

    def _for_the_lists(self) -> dict[str, list[Row]]:
        game, match = self.game, {"match_id": self.id}
        doubtful = [
            match | {"shot_id": self._id(shot), "signs": signs, "outcome": outcome}
            for shot, (signs, outcome) in game.doubtful_goals.items()
        ]
        if game.line_ups is None:
            return {"doubtful_goals": doubtful}
        return {
            "doubtful_goals": doubtful,
            "line_ups": [match | row for row in game.line_ups],
            "roles": [{"player_id": self._id(player), "position": line} for player, line in game.positions.items()],
            "periods": [match | {"period": n, "length_s": s} for n, s in enumerate(self.lengths_s) if n == 1 or s],
            "sendings_off": [
                match | {"player_id": self._id(move.player), "elapsed_s": self._elapsed_s(move)}
                for move in game.moves
                if move.sent_off and move.period < tables.SHOOT_OUT
            ],
        }

    def _actions(self) -> Iterator[Row]:
        """A possession starts when the other team gets control, and at every restart."""
        possession, holder, period, seen = 0, None, 0, Counter[str]()
        for order, play in enumerate(self.plays):
            taken_over = play.type in IN_CONTROL and play.team != holder
            if taken_over or play.type in tables.RESTARTS or play.period != period:
                possession, holder, period = possession + 1, play.team, play.period
            seen[play.id] += 1
            (x, y), (end_x, end_y) = play.start or (None, None), play.end or (None, None)
            yield {
                "action_id": self._id(play.id if seen[play.id] == 1 else f"{play.id}-{seen[play.id]}"),
                "match_id": self.id,
                "order": order,
                "period": play.period,
                "elapsed_s": self._elapsed_s(play),
                "possession": possession,
                "possession_team_id": self._id(holder),
                "team_id": self._id(play.team),
                "player_id": self._id(play.player),
                "type": play.type,
                "result": play.result,
                "body_part": play.body_part,
                "x": x,
                "y": y,
                "end_x": end_x,
                "end_y": end_y,
            }

    def _shot(self, at: int, action: Row) -> Row:
        """Assists come from the plays before it. Providers' own marks are given more strictly for goals."""
        shot = self.plays[at]
        before = [] if shot.type in _DEAD_BALLS else self._plays_before(at)
        own = [play for play in before if play.team == shot.team]
        key_pass = _key_pass(shot, before)
        assist_x, assist_y = (key_pass and key_pass.start) or (None, None)
        last = next(
            (p for p in own if p.type in (*_LEAD_UPS, *tables.PASS_TYPES) and shot.period_s - p.period_s <= LEAD_UP_S),
            None,
        )
        carry = own[0] if own and own[0].type == "dribble" and own[0].player == shot.player else None
        return action | {
            "shot_id": action["action_id"],
            "opponent_id": self._opponent(shot),
            "minute": _minute(shot),
            "period_s": shot.period_s,
            "body_part_known": shot.body_part_known,
            "situation": _DEAD_BALLS.get(shot.type) or shot.situation or _set_piece(shot, before) or "open_play",
            "lead_up": _LEAD_UPS.get(last.type, "none") if last else "none",
            "carry_m": math.dist(carry.start, carry.end) if carry and carry.start and carry.end else 0.0,
            "assist": _assist(key_pass),
            "assist_x": assist_x,
            "assist_y": assist_y,
            "assist_player_id": self._id(key_pass.player) if key_pass else None,
            "goal": int(shot.result == "success"),
            "outcome": shot.outcome,
            "deflected": None if shot.deflected is None else float(shot.deflected),
            "end_y": shot.end_y,
            "end_z": shot.end_z,
            "provider_xg": shot.xg,
        }

    def _plays_before(self, at: int) -> list[Play]:
        """Latest first, as far back as a set piece lasts."""
        shot, start = self.plays[at], at
        while start and _moment(self.plays[start - 1]) >= (shot.period, shot.period_s - SET_PIECE_S):
            start -= 1
        return self.plays[start:at][::-1]

    def _appearances(self) -> list[Row]:
        game, spells = self.game, dict[str, Row]()

        def come_on(player: str, team: str, at_s: float, starter: bool) -> None:
            who = {"match_id": self.id, "team_id": self._id(team), "player_id": self._id(player)}
            spell = {"starter": starter, "on_s": at_s, "off_s": self.starts_s[-1], "sent_off": False}
            spells.setdefault(player, who | spell | {"position": game.positions.get(player)})

        for player, team in game.starters.items():
            come_on(player, team, 0.0, True)
        gone = set()
        for move in sorted(game.moves, key=_moment) if game.starters else ():
            if move.period >= tables.SHOOT_OUT:
                break
            if move.comes_on:
                come_on(move.player, move.team, self._elapsed_s(move), False)
            elif move.player in spells and move.player not in gone:  # a card on the bench costs nothing
                gone.add(move.player)
                spells[move.player].update(off_s=self._elapsed_s(move), sent_off=move.sent_off)
        return list(spells.values())

    def _elapsed_s(self, event: Play | Move) -> float:
        return self.starts_s[event.period] + min(event.period_s, self.lengths_s[event.period])

    def _opponent(self, play: Play) -> str | None:
        return self._id(next(team for team in self.game.teams if team != play.team))

    def _id(self, own_id: str | None) -> str | None:
        return None if own_id is None else f"{self.game.provider}:{own_id}"


def _check(game: Game) -> None:
    if len(game.teams) != 2:
        raise BadFile(f"has events of {len(game.teams)} team(s), and a match has two. Upload whole matches.")
    if not game.plays:
        raise BadFile("has no passes, shots or other actions in it.")
    events: list[Play | Move] = [*game.plays, *game.moves]
    for event in events:
        if event.team not in game.teams:
            raise BadFile(f"has an event of team {event.team}, which is not in this match.")
        if not (1 <= event.period <= tables.SHOOT_OUT and 0 <= event.period_s <= _LONGEST_PERIOD_S):
            raise BadFile(f"has an event {event.period_s:.0f} seconds into period {event.period}, which cannot be.")
    for play in game.plays:
        if play.xg is not None and not 0 <= play.xg <= 1:
            raise BadFile(f"gives shot {play.id} an xG of {play.xg}, but it must lie between 0 and 1.")


def _moment(event: Play | Move) -> tuple[int, float]:
    return event.period, event.period_s


def _minute(play: Play) -> float:
    return tables.KICK_OFF_MINUTE[play.period] + play.period_s // 60


def _on_the_spot(play: Play) -> Play:
    """Collectors click near the spot, or leave the place of the foul."""
    return replace(play, start=pitch.PENALTY_SPOT) if play.type == "shot_penalty" else play


def _with_carries(plays: list[Play]) -> Iterator[Play]:
    for before, play in zip([None, *plays], plays, strict=False):
        if (
            before
            and (before.team, before.period, before.result) == (play.team, play.period, "success")
            and before.type not in ("dribble", *tables.SHOT_TYPES)
            and play.type in ("pass", "cross", "shot", "take_on", "bad_touch")
            and play.body_part != "head"
            and play.period_s - before.period_s < _CARRY_S
            and (start := before.end or before.start)
            and play.start
            and _CARRY_M[0] <= math.dist(start, play.start) <= _CARRY_M[1]
        ):
            at_s = (before.period_s + play.period_s) / 2
            yield Play(
                f"{play.id}-carry", play.period, at_s, play.team, play.player, "dribble", "success", start, play.start
            )
        yield play


def _set_piece(shot: Play, before: list[Play]) -> str | None:
    """The team's own restart, if the other side has not had the ball since."""
    for play in before:
        if play.team != shot.team and had_the_ball(play.type, play.result, play.body_part == "head"):
            return None
        if play.type in tables.RESTARTS:
            return _AFTER_RESTART.get(play.type)
    return None


def _key_pass(shot: Play, before: list[Play]) -> Play | None:
    """The team-mate's completed pass after which only the shooter had the ball."""
    for play in before:
        if play.type in tables.PASS_TYPES:
            return play if play.team == shot.team and play.result == "success" and play.player != shot.player else None
        if (
            play.type in tables.SHOT_TYPES
            or play.type == "clearance"
            or (play.type in IN_CONTROL and play.player != shot.player)
        ):
            return None
    return None


def _assist(key_pass: Play | None) -> str:
    if key_pass is None:
        return "none"
    if key_pass.assist == "through_ball":
        return "through_ball"
    if "cross" in key_pass.type:
        return "cross"
    return "headed_pass" if key_pass.body_part == "head" else key_pass.assist
