"""One team during a simulated match: who is on the pitch, and who plays the ball."""

import random
from typing import Any

from fairshot import pitch
from fairshot.simulation.clubs import ELEVEN, Club, Player

# How often each line is on the ball in the team's own third, the middle third and the last third.
_PRESENCE = {"Goalkeeper": (1.5, 0, 0), "Defender": (4, 2, 0.7), "Midfielder": (2, 4, 2.2), "Forward": (0.4, 2, 5)}


class Side:
    def __init__(self, rng: random.Random, club: Club, match_id: str) -> None:
        self.rng, self.club, self.match_id = rng, club, match_id
        self.goals = 0
        self.playing: list[Player] = []
        self.spells: dict[str, dict[str, Any]] = {}
        self.changes_due_s = sorted(rng.uniform(55, 88) * 60 for _ in range(rng.randint(2, 3)))
        picked = sorted(club.squad, key=lambda player: rng.expovariate(player.standing**2))
        for position, count in ELEVEN.items():
            for player in [player for player in picked if player.position == position][:count]:
                self._come_on(player, 0.0)

    @property
    def keeper(self) -> Player:
        return self.playing[0]

    @property
    def outfield(self) -> list[Player]:
        return self.playing[1:]

    def someone_at(self, x: float, but: Player | None = None) -> Player:
        third = min(int(3 * x / pitch.LENGTH_M), 2)
        weights = [0 if p is but else _PRESENCE[p.position][third] * (0.5 + p.standing) for p in self.playing]
        return self.rng.choices(self.playing, weights)[0]

    def make_changes(self, now_s: float) -> None:
        while self.changes_due_s and self.changes_due_s[0] <= now_s:
            self.changes_due_s.pop(0)
            off = self.rng.choice([player for player in self.outfield if self.spells[player.id]["starter"]])
            if bench := [p for p in self.club.squad if p.position == off.position and p.id not in self.spells]:
                self.go_off(off, now_s, sent_off=False)
                self._come_on(self.rng.choice(bench), now_s)

    def go_off(self, player: Player, now_s: float, sent_off: bool) -> None:
        self.playing.remove(player)
        self.spells[player.id].update(off_s=now_s, sent_off=sent_off)

    def _come_on(self, player: Player, now_s: float) -> None:
        self.playing.append(player)
        self.spells[player.id] = {
            "match_id": self.match_id,
            "team_id": self.club.id,
            "player_id": player.id,
            "position": player.position,
            "starter": now_s == 0,
            "on_s": now_s,
        }
