"""What a coach is told of an opponent, beyond their style."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.features.set_pieces.analysis import SetPieces
from fairshot.features.team_style.analysis import counted, squad, teams
from fairshot.features.team_style.analysis.teams import Team
from fairshot.methods.style import chances, comparison
from fairshot.methods.style.measures import CHANCES, against
from fairshot.methods.team.coverage import USUAL_MATCHES

STRICTER = 0.025  # than the false discovery rate of their style, or three lots of tests would find three times as much
STATES = ("leading", "trailing")
# What one side does, and what the other allows.
_ROUTES = {kind: against(kind) for kind in chances.KINDS} | {
    "high_regains": "own_half_losses",
    "counter_attacks": "counter_attacks_allowed",
    "box_entries": "box_entries_allowed",
}


@dataclass(frozen=True)
class Scouted:
    them: Team
    us: Team | None = None

    @cached_property
    def eleven(self) -> squad.Eleven | None:
        return squad.likely_eleven(self.them)

    @cached_property
    def players(self) -> pd.DataFrame:
        return squad.players(self.them)

    @cached_property
    def set_pieces(self) -> SetPieces:
        return SetPieces(self.them)

    @cached_property
    def chances(self) -> pd.DataFrame:
        return self.them.judged(CHANCES, STRICTER)

    @cached_property
    def kinds(self) -> dict[bool, pd.DataFrame]:
        """By whether they were conceded: each kind of chance with its row of `chances`, the commonest first."""
        tables = {}
        for conceded in (False, True):
            shots = self.them.mine(self.them.chances, conceded)
            rows = shots.assign(goal=shots["result"] == "success").groupby("kind")
            rows = rows.agg(shots=("xg", "size"), xg=("xg", "sum"), goals=("goal", "sum"))
            rows["key"] = rows.index.map(against) if conceded else rows.index
            rows = rows.join(self.chances[["value", "league", "z", "clear"]], on="key")
            tables[conceded] = rows.sort_values(["shots", "xg"], ascending=False)
        return tables

    @cached_property
    def by_score(self) -> pd.DataFrame:
        """By state and measure, as `comparison.by_score`. Without a league there are only the values."""
        them = self.them
        tables = {it: comparison.by_score(them.league, them.own, it).loc[them.style.index] for it in STATES}
        table = pd.concat(tables)
        return comparison.judged(
            table if them.league_matches else table.assign(z=float("nan"), p=float("nan")), STRICTER
        )

    @cached_property
    def openings(self) -> pd.DataFrame:
        """Where we do more than the league and they allow more, each by a standard error; the best first.

        By the attacker's measure: the defender's (`allowed`), and whether each is `clear`.
        """
        return self._routes(self._ours, pd.concat([self.them.style, self.chances]))

    @cached_property
    def risks(self) -> pd.DataFrame:
        """As `openings`, the other way round."""
        return self._routes(pd.concat([self.them.style, self.chances]), self._ours)

    @cached_property
    def _ours(self) -> pd.DataFrame:
        return pd.concat([self.us.style, self.us.judged(CHANCES, STRICTER)]) if self.us else self.chances[:0]

    @staticmethod
    def _routes(attack: pd.DataFrame, defence: pd.DataFrame) -> pd.DataFrame:
        rows = pd.DataFrame({"allowed": _ROUTES}).join(attack[["z", "clear"]])
        rows = rows.join(defence[["z", "clear"]].add_suffix("_allowed"), on="allowed")
        rows = rows[(rows["z"] >= 1) & (rows["z_allowed"] >= 1)]
        return rows.assign(z=rows["z"] + rows["z_allowed"]).sort_values("z", ascending=False)

    @property
    def weaknesses(self) -> pd.DataFrame:
        """What they allow more of than the league, by a standard error; the furthest out first."""
        rows = pd.concat([self.them.style, self.chances])
        return rows[rows.index.isin(list(_ROUTES.values())) & (rows["z"] >= 1)].sort_values("z", ascending=False)

    @property
    def has_a_finding(self) -> bool:
        return any(table["clear"].any() for table in (self.them.style, self.chances, self.by_score))


def has_events(dataset: Dataset, team_id: str, last: int = USUAL_MATCHES) -> bool:
    """Whether any of its last matches has more than its shots."""
    recent = fixtures.sides(dataset).query("team_id == @team_id")["match_id"][-last:]
    return bool(recent.isin(counted.sides(dataset)["match_id"]).any())


def scouted(dataset: Dataset, team_id: str, last: int = USUAL_MATCHES, our_id: str | None = None) -> Scouted:
    """We are the analyst's team, unless another is given."""
    our_id = our_id or fixtures.my_team(dataset)
    known = our_id and our_id != team_id and has_events(dataset, our_id, last)
    return Scouted(teams.team(dataset, team_id, last), teams.team(dataset, str(our_id), last) if known else None)
