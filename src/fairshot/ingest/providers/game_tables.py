"""Games as the canonical tables: on one clock, and with the line-ups that their moves give."""

from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import accumulate, chain
from typing import Any

import numpy as np
import pyarrow as pa

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.actions import lead_ups, passes, shapes
from fairshot.ingest.actions.carries import with_carries
from fairshot.ingest.actions.columns import BODY_PART, NONE, RESULT, TAG, TYPE, Actions, Codes, Ids, coded
from fairshot.ingest.actions.possessions import possessions
from fairshot.ingest.actions.table import action_table, summary
from fairshot.ingest.assembly import labels
from fairshot.ingest.providers.game import Game, Move, Play, Shape
from fairshot.ingest.reading import Reading, from_rows, joined
from fairshot.stats.folds import digest

_DEAD_BALLS = {"shot_penalty": "penalty", "shot_freekick": "free_kick"}
_LONGEST_PERIOD_S = 3 * 3600
_LONGEST_CHANGE_S = 120  # between one player going off and another coming on
_TIMES_GOALS_AS_STRUCK = ("wyscout",)
_NOWHERE = (np.nan, np.nan)

Row = dict[str, Any]


def as_reading(kind: str, games: Iterable[Game], path: str) -> Reading:
    if not (matches := [Reading(kind, _Match(game, path).tables()) for game in games]):
        raise BadFile(f"looks like {kind}, but has no events in it.")
    return joined(kind, matches) if matches[1:] else matches[0]


def columns_of(plays: list[Play], ids: Ids) -> Actions:
    places = ([play.start or _NOWHERE for play in plays], [play.end or _NOWHERE for play in plays])
    (x, y), (end_x, end_y) = (np.fromiter(chain.from_iterable(points), float).reshape(-1, 2).T for points in places)
    kind = coded([play.type for play in plays], TYPE)
    penalty = kind == TYPE["shot_penalty"]  # collectors click near the spot, or leave the place of the foul
    x[penalty], y[penalty] = pitch.PENALTY_SPOT
    marks = [play.tags for play in plays]
    bits = {tags: sum(TAG[tag] for tag in tags) for tags in set(marks)}
    return Actions(
        np.arange(len(plays)),
        np.array([play.id for play in plays], object),
        np.array([play.period for play in plays], np.intp),
        np.array([play.period_s for play in plays], float),
        coded([play.team for play in plays], ids),
        coded([play.player for play in plays], ids),
        coded([play.recipient for play in plays], ids),
        kind,
        coded([play.result for play in plays], RESULT),
        coded([play.body_part for play in plays], BODY_PART),
        coded(marks, bits),
        *(x, y, end_x, end_y),
    )


class _Match:
    def __init__(self, game: Game, path: str) -> None:
        self.game, self.path, self.ids = game, path, Ids()
        self.changes = list(_substitutions(game.moves))
        self.plays = game.plays + [_as_play(game, move, off) for move, off in self.changes]
        every = columns_of(self.plays, self.ids)
        _check(game, every)
        played = every[every.period < tables.SHOOT_OUT].in_time_order()
        self.actions = played if game.carries_recorded else with_carries(played)
        self.shootout_kicks = int((every.of_type(*tables.SHOT_TYPES) & (every.period == tables.SHOOT_OUT)).sum())
        self.fingerprint = self._id(digest(repr((sorted(game.teams), game.day, min(every.id[every.plays])))))
        self.id = self._id(game.id) or self.fingerprint or ""
        self.lengths_s = [
            float(played.time_s[played.plays & (played.period == n)].max(initial=game.whistles_s.get(n, 0)))
            for n in range(tables.SHOOT_OUT)
        ]
        self.starts_s = [0.0, *accumulate(self.lengths_s)]

    def tables(self) -> dict[str, pa.Table]:
        game, actions, appearances = self.game, self.actions, self._appearances()
        elapsed_s = np.take(self.starts_s, actions.period) + actions.time_s.clip(
            max=np.take(self.lengths_s, actions.period)
        )
        key_passes = passes.key_passes(actions)
        table = action_table(actions, possessions(actions), key_passes, self.id, game.provider, self.ids, elapsed_s)
        own_ids = list(self.ids)[1:]
        on_the_ball = {own_ids[code] for code in set(actions.player[actions.plays].tolist()) - {NONE}}
        listed = {row["player_id"] for row in (*appearances, *(game.line_ups or ()))}
        # Someone who only jumps or is booked is a player if the file names them.
        players = on_the_ball | {key for key in game.names if key in self.ids or self._id(key) in listed}
        own_goals = np.flatnonzero(actions.result == RESULT["owngoal"])
        rows = self._for_the_lists() | {
            "matches": [self._summary()],
            "teams": [{"team_id": self._id(team), "name": name} for team, name in game.teams.items()],
            "players": [{"player_id": self._id(key), "name": game.names.get(key, "")} for key in sorted(players)],
            "appearances": appearances,
            "shots": list(self._shots(table, key_passes)),
            "own_goals": [
                action | {"team_id": self._opponent(play), "minute": _minute(play)}
                for play, action in self._with_plays(table, own_goals)
            ],
        }
        made = {name: from_rows(name, rows[name]) for name in rows if rows[name]}
        return made | {"actions": table, "shapes": self._shapes()}

    def _summary(self) -> Row:
        game = self.game
        (home, away), (home_score, away_score) = game.teams, game.score or (None, None)
        return summary(self.actions, game.unrecorded, game.recorded) | {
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
            "shootout_kicks": self.shootout_kicks,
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
            "team_sheets": [match | row for row in game.line_ups],
            "roles": [{"player_id": self._id(player), "position": line} for player, line in game.positions.items()],
            "periods": [match | {"period": n, "length_s": s} for n, s in enumerate(self.lengths_s) if n == 1 or s],
            "sendings_off": [
                match | {"player_id": self._id(move.player), "elapsed_s": self._elapsed_s(move)}
                for move in game.moves
                if move.sent_off and move.period < tables.SHOOT_OUT
            ],
        }

    def _with_plays(self, table: pa.Table, rows: Codes) -> list[tuple[Play, Row]]:
        if not len(rows):
            return []
        wanted = table.select(
            ["action_id", "match_id", "team_id", "player_id", "period", "elapsed_s", "possession", "x", "y"]
        )
        return list(
            zip((self.plays[at] for at in self.actions.source[rows]), wanted.take(rows).to_pylist(), strict=True)
        )

    def _shots(self, table: pa.Table, key_passes: Codes) -> Iterator[Row]:
        actions = self.actions
        rows = np.flatnonzero(actions.of_type(*tables.SHOT_TYPES))
        situation, lead_up, carry_m = (
            lead_ups.situations(actions),
            lead_ups.lead_ups(actions),
            lead_ups.carried_m(actions),
        )
        approaches = lead_ups.approaches(actions, timed=self.game.provider in _TIMES_GOALS_AS_STRUCK)
        for at, (shot, action) in zip(rows.tolist(), self._with_plays(table, rows), strict=True):
            key_pass = None if key_passes[at] == NONE else self.plays[actions.source[key_passes[at]]]
            assist_x, assist_y = (key_pass and key_pass.start) or (None, None)
            yield action | {
                "shot_id": action["action_id"],
                "opponent_id": self._opponent(shot),
                "minute": _minute(shot),
                "period_s": shot.period_s,
                "body_part": shot.body_part,
                "body_part_known": shot.body_part_known,
                "situation": _DEAD_BALLS.get(shot.type) or shot.situation or situation[at],
                "lead_up": lead_up[at],
                "carry_m": float(carry_m[at]),
                **approaches[at],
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

    def _shapes(self) -> pa.Table:
        stated = [
            shapes.Stated(self._elapsed_s(shape), shape.team, shape.formation, shape.positions)
            for shape in self.game.shapes
            if 1 <= shape.period < tables.SHOOT_OUT
        ]
        changes = [
            shapes.Substitution(self._elapsed_s(move), move.team, off, move.player, move.position)
            for move, off in self.changes
            if move.period < tables.SHOOT_OUT
        ]
        return shapes.shape_table(self.id, self.game.provider, [*stated, *changes])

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

    def _elapsed_s(self, event: Move | Shape) -> float:
        return self.starts_s[event.period] + min(event.period_s, self.lengths_s[event.period])

    def _opponent(self, play: Play) -> str | None:
        return self._id(next(team for team in self.game.teams if team != play.team))

    def _id(self, own_id: str | None) -> str | None:
        return None if own_id is None else f"{self.game.provider}:{own_id}"


def _check(game: Game, every: Actions) -> None:
    if len(game.teams) != 2:
        raise BadFile(f"has events of {len(game.teams)} team(s), and a match has two. Upload whole matches.")
    if not every.plays.any():
        raise BadFile("has no passes, shots or other actions in it.")
    # A team's first action, the extremes of time, and each shot stand for all the plays.
    telling = {
        *np.flatnonzero(np.diff(np.maximum.accumulate(every.team), prepend=NONE)),
        *np.flatnonzero(every.of_type(*tables.SHOT_TYPES)),
    }
    telling |= {pick(column) for pick in (np.argmin, np.argmax) for column in (every.period, every.time_s)}
    plays = [game.plays[at] for at in sorted(telling) if at < len(game.plays)]
    events: list[Play | Move] = [*plays, *game.moves]
    for event in events:
        if event.team not in game.teams:
            raise BadFile(f"has an event of team {event.team}, which is not in this match.")
        if not (1 <= event.period <= tables.SHOOT_OUT and 0 <= event.period_s <= _LONGEST_PERIOD_S):
            raise BadFile(f"has an event {event.period_s:.0f} seconds into period {event.period}, which cannot be.")
    for play in plays:
        if play.xg is not None and not 0 <= play.xg <= 1:
            raise BadFile(f"gives shot {play.id} an xG of {play.xg}, but it must lie between 0 and 1.")


def _substitutions(moves: list[Move]) -> Iterator[tuple[Move, str | None]]:
    """Each player who comes on, and for whom: as stated, or the first team-mate listed as having just gone off."""
    gone: list[Move] = []
    for move in moves:
        if not move.comes_on:
            gone += [] if move.sent_off else [move]
            continue
        just_now = (it for it in gone if it.team == move.team and abs(it.period_s - move.period_s) <= _LONGEST_CHANGE_S)
        leaver = next((it for it in just_now if it.period == move.period and move.replaces in (None, it.player)), None)
        gone = [it for it in gone if it is not leaver]
        yield move, move.replaces or (leaver.player if leaver else None)


def _as_play(game: Game, move: Move, off: str | None) -> Play:
    own_id = f"{game.id or game.day}-{move.player}-on"
    return Play(own_id, move.period, move.period_s, move.team, off, "substitution", recipient=move.player)


def _moment(event: Move) -> tuple[int, float]:
    return event.period, event.period_s


def _minute(play: Play) -> float:
    return tables.KICK_OFF_MINUTE[play.period] + play.period_s // 60


def _assist(key_pass: Play | None) -> str:
    if key_pass is None:
        return "none"
    if key_pass.assist == "through_ball":
        return "through_ball"
    if "cross" in key_pass.type:
        return "cross"
    return "headed_pass" if key_pass.body_part == "head" else key_pass.assist
