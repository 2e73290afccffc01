"""One simulated match, played touch by touch."""

import math
import random
from collections import defaultdict
from typing import Any

from fairshot import pitch
from fairshot.simulation.chances import Point, keeper_and_defenders, on_pitch, true_log_odds
from fairshot.simulation.clubs import DEFENCES, Club, Player
from fairshot.simulation.side import Side
from fairshot.simulation.styles import happens

_HOME_CONTROL = 0.15
_PENALTY_LOG_ODDS = 1.15
_KICK_OFF = (pitch.LENGTH_M / 2, pitch.CENTRE_Y)
_GOAL_KICK = (pitch.SIX_YARD_M, pitch.CENTRE_Y)
# Per attempt to move the ball: the chance of each defensive action, and the chance that it wins the ball.
_DEFENCE_RATES = {"tackle": (0.034, 0.6), "interception": (0.02, 0.8), "block": (0.026, 0.4)}


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def _from_other_end(point: Point) -> Point:
    return pitch.LENGTH_M - point[0], pitch.WIDTH_M - point[1]


class Match:
    """After `play`, `rows` holds this match's rows of each canonical table."""

    def __init__(self, rng: random.Random, match_id: str, home: Club, away: Club) -> None:
        self.rng, self.id = rng, match_id
        self.home, self.away = Side(rng, home, match_id), Side(rng, away, match_id)
        self.rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self.attack, self.defence = self.home, self.away
        self.ball, self.holder = _KICK_OFF, self.home.keeper
        self.now_s, self.period, self.period_start_s, self.possession = 0.0, 1, 0.0, 0
        self.next_pass, self.situation = "pass", "open_play"
        self.assist: tuple[str, Point, Player] | None = None
        self.breaking = False

    def play(self) -> None:
        for period, side in enumerate((self.home, self.away), start=1):
            self.period, self.period_start_s = period, self.now_s
            end_s = self.now_s + 60 * (45 + self.rng.uniform(1, 2.5 * self.period))
            self._restart(side, _KICK_OFF, "pass", wait_s=0)
            while self.now_s < end_s:
                self._touch()
        for side in (self.home, self.away):
            for player in list(side.playing):
                side.go_off(player, self.now_s, sent_off=False)
            self.rows["appearances"] += side.spells.values()
            self.rows["line_ups"] += side.line_ups()

    def _touch(self) -> None:
        rng = self.rng
        if self.next_pass == "pass":
            upfield = 1 - 2 * self.ball[0] / pitch.LENGTH_M
            distance_m = math.hypot(pitch.LENGTH_M - self.ball[0], 1.3 * (pitch.CENTRE_Y - self.ball[1]))
            if rng.random() < 0.62 * _chance((21 - distance_m) / 4):
                return self._shoot()
            if rng.random() < (0.01 if self._in_box() else 0.023):
                return self._foul()
            if rng.random() < 0.25:
                self._defend("pressure", None)
            if happens(rng, self.attack.club.style.take_ons):
                self._record(
                    self.attack, self.holder, "take_on", "success" if (past := rng.random() < 0.55) else "fail"
                )
                if not past:
                    return self._turn_over(self._defend("tackle", "success"))
            if rng.random() < 0.35:
                self._move(
                    "dribble", on_pitch(min(self.ball[0] + rng.gauss(3, 3), 103), self.ball[1] + rng.gauss(0, 3)), True
                )
            for kind in DEFENCES:
                rate, wins = _DEFENCE_RATES[kind]
                if rng.random() < rate * self.defence.club.appetite[kind] * math.exp(
                    self.defence.club.style.pressing * upfield
                ):
                    won = rng.random() < wins
                    winner = self._defend(kind, "success" if won or kind == "block" else "fail")
                    if won:
                        return self._turn_over(winner)
        return self._pass()

    def _pass(self) -> None:
        rng, (x, y), kind = self.rng, self.ball, self.next_pass
        if kind == "pass" and x > 80 and abs(y - pitch.CENTRE_Y) > 17 and rng.random() < 0.45:
            kind = "cross"
        style = self.attack.club.style
        long_throw = kind == "throw_in" and x > 80 and happens(rng, style.long_throws)
        if crossed := long_throw or kind.endswith(("cross", "crossed")):
            aside_m = 8 if long_throw else style.near_post_m * (kind == "corner_crossed")
            aim_y = pitch.CENTRE_Y + aside_m * (1 if y > pitch.CENTRE_Y else -1)
            target = on_pitch(rng.gauss(94.5, 3), rng.gauss(aim_y, 5))
        else:
            target = on_pitch(
                min(x + rng.gauss(self._gain_m(kind), 10), rng.uniform(96, 103)),
                y + 0.12 * (pitch.CENTRE_Y - y) + rng.gauss(style.left_m, 6 if self.breaking else 14),
            )
        edge = self.attack.club.control - self.defence.club.control + _HOME_CONTROL * (self.attack is self.home)
        edge += 0.25 * (len(self.attack.playing) - len(self.defence.playing))
        difficulty = (
            2.75 * crossed + 0.035 * (target[0] - x) * (not crossed) + 0.1 * max(target[0] - 78, 0) * (not crossed)
        )
        arrives = rng.random() < _chance(2.0 + 0.8 * edge - difficulty)
        passer = self.holder
        self._move(kind, target, arrives)
        if self.next_pass == "pass":
            self.situation = "open_play"
        self.next_pass = "pass"
        if not arrives:
            return self._loose_ball()
        through = target[0] - x > 14 and target[0] > 85 and rng.random() < 0.3
        self.assist = ("cross" if crossed else "through_ball" if through else "pass", (x, y), passer)
        self.holder = self.attack.someone_at(target, but=passer)
        return None

    def _gain_m(self, kind: str) -> float:
        """How far up the pitch a pass is aimed."""
        style, x = self.attack.club.style, self.ball[0]
        if kind == "goalkick":
            return 12 if happens(self.rng, style.short_goal_kicks) else 35 + 20 * style.discipline
        if kind == "pass" and x < pitch.LENGTH_M / 2 and happens(self.rng, style.long_balls):
            return 38
        return 22 if self.breaking else 7.5 - x / 14 - 15 * style.long_balls

    def _loose_ball(self) -> None:
        rng, (x, y) = self.rng, self.ball
        if x > 88 and rng.random() < 0.6:
            defender = self._defend("clearance", "success")
            if rng.random() < 0.003:
                return self._own_goal(defender)
            if rng.random() < 0.25:
                return self._corner()
            self.ball = on_pitch(x - rng.uniform(15, 45), y + rng.gauss(0, 12))
        if rng.random() < 0.22:
            there = _from_other_end((self.ball[0], pitch.WIDTH_M * (self.ball[1] > pitch.CENTRE_Y)))
            return self._restart(self.defence, there, "throw_in", wait_s=16)
        return self._turn_over(self._defend("recovery", "success"))

    def _foul(self) -> None:
        x, y = self.ball
        card = self.rng.choices(["fail", "yellow_card", "red_card"], [85, 14.3, 0.7])[0]
        offender = self._defend("foul", card)
        if card != "fail":
            self._note(self.defence, offender, "card", card)
        if card == "red_card":
            self.defence.go_off(offender, self.now_s, sent_off=True)
        if self._in_box():
            self._restart(self.attack, (pitch.LENGTH_M - pitch.PENALTY_SPOT_M, pitch.CENTRE_Y), "pass", 70, "penalty")
            self._shoot()
        elif x > 76 and abs(y - pitch.CENTRE_Y) < 14:
            self._restart(self.attack, self.ball, "pass", 50, "free_kick")
            self._shoot()
        else:
            self._restart(self.attack, self.ball, "freekick_crossed" if x > 68 else "freekick_short", 28, "set_piece")

    def _shoot(self) -> None:
        rng, shooter, (x, y) = self.rng, self.holder, self.ball
        assist, start, passer = self.assist or ("none", (None, None), None)
        header = assist == "cross" and rng.random() < 0.7
        keeper, defenders = keeper_and_defenders(rng, self.ball, room=2 if assist == "through_ball" else 1)
        penalty = self.situation == "penalty"
        log_odds = _PENALTY_LOG_ODDS if penalty else true_log_odds(self.ball, header, keeper, defenders)
        goal = rng.random() < _chance(log_odds + shooter.skill)
        outcome = "goal" if goal else rng.choices(["saved", "blocked", "off_target"], [30, 0 if penalty else 30, 40])[0]
        body_part = (
            "head" if header else shooter.foot if rng.random() < 0.8 else rng.choice(["left_foot", "right_foot"])
        )
        reach_m = rng.uniform(3.8, 8) if outcome == "off_target" else 3.6 * rng.random() ** (0.6 if goal else 1.2)
        end_y = pitch.CENTRE_Y + rng.choice([-1, 1]) * reach_m
        kind = {"penalty": "shot_penalty", "free_kick": "shot_freekick"}.get(self.situation, "shot")
        action = self._record(self.attack, shooter, kind, "success" if goal else "fail", (pitch.LENGTH_M, end_y))
        action["body_part"] = body_part
        ids = {"shot_id": action["action_id"], "match_id": self.id}
        self.rows["shots"].append(
            ids
            | {key: action[key] for key in ("team_id", "player_id", "period", "elapsed_s", "possession", "x", "y")}
            | {"opponent_id": self.defence.club.id, "minute": self._minute(), "body_part": body_part}
            | {"period_s": self.now_s - self.period_start_s}
            | {"situation": self.situation, "assist": assist, "assist_x": start[0], "assist_y": start[1]}
            | {"assist_player_id": passer and passer.id, "goal": int(goal), "outcome": outcome, "deflected": 0.0}
            | {"end_y": end_y, "end_z": rng.uniform(0, 2.3), "provider_xg": _chance(log_odds)}
        )
        if not penalty:
            mates = [player for player in self.attack.outfield if player is not shooter][-rng.randint(1, 4) :]
            standing = [(self.defence.keeper, keeper), *zip(self.defence.outfield, defenders, strict=False)]
            standing += [(mate, on_pitch(x + rng.gauss(-1, 6), y + rng.gauss(0, 10))) for mate in mates]
            self.rows["freeze_frames"] += [
                ids
                | {"player_id": player.id, "x": at[0], "y": at[1]}
                | {"teammate": player in mates, "keeper": player is self.defence.keeper}
                for player, at in standing
            ]
        self._after_shot(outcome)

    def _after_shot(self, outcome: str) -> None:
        self.now_s += 1
        if outcome == "goal":
            return self._goal()
        if outcome == "off_target":
            return self._restart(self.defence, _GOAL_KICK, "goalkick", wait_s=28)
        if outcome == "saved":
            self.ball = _from_other_end((2.0, pitch.CENTRE_Y))
            self._record(self.defence, self.defence.keeper, "keeper_save", "success")
        stopper = self.defence.keeper if outcome == "saved" else self._defend("block", "success")
        return self._corner() if self.rng.random() < 0.3 else self._turn_over(stopper)

    def _own_goal(self, defender: Player) -> None:
        self._record(self.defence, defender, "bad_touch", "owngoal")
        scorer = {"match_id": self.id, "team_id": self.attack.club.id, "player_id": defender.id}
        self.rows["own_goals"].append(
            scorer | {"period": self.period, "minute": self._minute(), "elapsed_s": self.now_s}
        )
        self._goal()

    def _goal(self) -> None:
        self.attack.goals += 1
        self._restart(self.defence, _KICK_OFF, "pass", wait_s=55)

    def _corner(self) -> None:
        flag = (pitch.LENGTH_M - 0.5, self.rng.choice([0.5, pitch.WIDTH_M - 0.5]))
        short = happens(self.rng, self.attack.club.style.short_corners)
        self._restart(self.attack, flag, "corner_short" if short else "corner_crossed", 30, "corner")

    def _restart(self, side: Side, at: Point, kind: str, wait_s: float, situation: str = "open_play") -> None:
        self.now_s += wait_s
        for team in (self.home, self.away):
            for off, on in team.make_changes(self.now_s):
                self._note(team, off, "substitution", None, on.id)
        self._give(side, side.taker(situation if situation == "penalty" else kind, at), at)
        self.next_pass, self.situation = kind, situation

    def _turn_over(self, winner: Player) -> None:
        self.now_s += 1
        self._give(self.defence, winner, _from_other_end(self.ball))
        self.breaking = happens(self.rng, self.attack.club.style.breaking)

    def _give(self, side: Side, holder: Player, at: Point) -> None:
        self.attack, self.defence = side, self.away if side is self.home else self.home
        self.holder, self.ball, self.assist = holder, at, None
        self.next_pass, self.situation = "pass", "open_play"
        self.possession, self.breaking = self.possession + 1, False

    def _move(self, kind: str, to: Point, arrives: bool) -> None:
        action = self._record(self.attack, self.holder, kind, "success" if arrives else "fail", to)
        action["duration_s"] = self.rng.uniform(1, 4.4)
        if kind == "corner_crossed":
            action["body_part"] = self.holder.foot
        self.now_s += action["duration_s"]
        self.ball = to

    def _defend(self, kind: str, result: str | None) -> Player:
        defender = self.defence.someone_at(_from_other_end(self.ball), but=self.defence.keeper)
        self._record(self.defence, defender, kind, result)
        return defender

    def _note(self, side: Side, player: Player, kind: str, result: str | None, on_id: str | None = None) -> None:
        """A card or a change. A league without styles records neither, which keeps its actions' ids."""
        if side.club.style.discipline:
            action = self._record(side, player, kind, result)
            action.update(x=None, y=None, recipient_id=on_id)

    def _record(
        self, side: Side, player: Player, kind: str, result: str | None, end: Point | None = None
    ) -> dict[str, Any]:
        x, y = self.ball if side is self.attack else _from_other_end(self.ball)
        order = len(self.rows["actions"])
        action = {
            "action_id": f"{self.id}-{order}",
            "match_id": self.id,
            "order": order,
            "period": self.period,
            "elapsed_s": self.now_s,
            "duration_s": 0.0,
            "possession": self.possession,
            "possession_team_id": self.attack.club.id,
            "team_id": side.club.id,
            "player_id": player.id,
            "type": kind,
            "result": result,
            "body_part": None,
            "recipient_id": None,
            "x": x,
            "y": y,
            "end_x": end and end[0],
            "end_y": end and end[1],
        }
        self.rows["actions"].append(action)
        return action

    def _in_box(self) -> bool:
        return self.ball[0] > pitch.LENGTH_M - pitch.BOX_M and abs(self.ball[1] - pitch.CENTRE_Y) < 20

    def _minute(self) -> int:
        return int((self.now_s - self.period_start_s) // 60) + 45 * (self.period - 1)
