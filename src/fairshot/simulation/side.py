"""One team during a simulated match: who is on the pitch, and who plays the ball."""

import itertools
import math
import random
from typing import Any

from fairshot import pitch
from fairshot.formations import FORMATIONS, PLACES, line_of
from fairshot.simulation.chances import Point
from fairshot.simulation.clubs import SQUAD, Club, Player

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
        self.places: dict[str, str] = {}  # each player's detailed position
        for line in SQUAD:
            places = [place for place in FORMATIONS[club.style.formation] if line_of(place) == line]
            chosen = [player for player in picked if player.position == line][: len(places)]
            usual = dict(zip((player for player in club.squad if player.position == line), places, strict=False))
            vacant = [place for player, place in usual.items() if player not in chosen]
            for player in chosen:
                self._come_on(player, usual.get(player) or vacant.pop(), 0.0)

    @property
    def keeper(self) -> Player:
        return self.playing[0]

    @property
    def outfield(self) -> list[Player]:
        return self.playing[1:]

    def someone_at(self, ball: Point, but: Player | None = None) -> Player:
        third = min(int(3 * ball[0] / pitch.LENGTH_M), 2)
        weights = [0 if p is but else _PRESENCE[p.position][third] * (0.5 + p.standing) for p in self.playing]
        if discipline := self.club.style.discipline:
            for at, player in enumerate(self.playing):
                x, y = PLACES[self.places[player.id]]
                weights[at] *= math.exp(-discipline * (((ball[0] - x) / 55) ** 2 + ((ball[1] - y) / 22) ** 2))
        return self.rng.choices(self.playing, weights)[0]

    def taker(self, kind: str, ball: Point) -> Player:
        """Of a restart. Each corner flag has its own, and penalties go to the best-placed forward."""
        if kind == "goalkick":
            return self.keeper
        if self.club.style.discipline and kind in ("corner_crossed", "corner_short", "penalty"):
            line = "Forward" if kind == "penalty" else "Midfielder"
            if ranked := [player for player in self.club.squad if player.position == line and player in self.playing]:
                return ranked[(ball[1] > pitch.CENTRE_Y) % len(ranked)]
        return self.someone_at(ball)

    def make_changes(self, now_s: float) -> list[tuple[Player, Player]]:
        """Who went off, and who came on."""
        made = []
        while self.changes_due_s and self.changes_due_s[0] <= now_s:
            self.changes_due_s.pop(0)
            off = self.rng.choice([player for player in self.outfield if self.spells[player.id]["starter"]])
            if bench := [p for p in self.club.squad if p.position == off.position and p.id not in self.spells]:
                self.go_off(off, now_s, sent_off=False)
                self._come_on(on := self.rng.choice(bench), self.places[off.id], now_s)
                made.append((off, on))
        return made

    def go_off(self, player: Player, now_s: float, sent_off: bool) -> None:
        self.playing.remove(player)
        self.spells[player.id].update(off_s=now_s, sent_off=sent_off)

    def line_ups(self) -> list[dict[str, Any]]:
        """Its rows of that table, once the match is over."""
        cuts = sorted({spell[end] for spell in self.spells.values() for end in ("on_s", "off_s")})
        return [
            {"match_id": self.match_id, "team_id": self.club.id, "from_s": from_s, "to_s": to_s}
            | {"formation": self.club.style.formation, "player_id": player_id, "position": self.places[player_id]}
            for from_s, to_s in itertools.pairwise(cuts)
            for player_id, spell in self.spells.items()
            if spell["on_s"] <= from_s and to_s <= spell["off_s"]
        ]

    def _come_on(self, player: Player, place: str, now_s: float) -> None:
        self.places[player.id] = place
        self.playing.append(player)
        self.spells[player.id] = {
            "match_id": self.match_id,
            "team_id": self.club.id,
            "player_id": player.id,
            "position": player.position,
            "starter": now_s == 0,
            "on_s": now_s,
        }
