"""Who fits a need, by their projections, and how likely each is to do more than the player we have."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import special

from fairshot import formations, tables
from fairshot.datasets import fixtures, names
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.recruitment.analysis import projections as analysis
from fairshot.features.recruitment.analysis.pool import Pool, pool
from fairshot.features.recruitment.analysis.projections import Destination, Projections
from fairshot.methods.projection.metrics import USUAL, of_key
from fairshot.spelling import club_key

ANYONE, KEEPER = "Any outfield player", "Goalkeeper"
GROUPS = tuple(dict.fromkeys(formations.GROUPS.values()))
LINE_OF = {group: formations.line_of(at) for at, group in reversed(formations.GROUPS.items())} | {
    "Attacking midfielder": "Midfielder",
    "Winger": "Forward",
}
MOST_METRICS, _USUAL_METRICS, _REGULAR_MINUTES, _LEAST_PEERS = 8, 4, 900, 5


@dataclass(frozen=True)
class Market:
    """The pool, as it would do for us."""

    dataset: Dataset
    pool: Pool
    to: Destination
    rates: Projections

    @property
    def usual_minutes(self) -> int:
        """Fewer while our league's season is young."""
        players = self.pool.players
        most = players["minutes"][players["left_out"].isna() & (players["competition"] == self.to.league)].max()
        return max(min(int(most / 3 // 10 * 10), _REGULAR_MINUTES), 1)

    @property
    def squad(self) -> pd.DataFrame:
        players = self.pool.players
        ours = players[players["left_out"].isna() & (players["competition"] == self.to.league)]
        return ours[[self.to.team in str(teams).split(", ") for teams in ours["team"]]].sort_values(
            "minutes", ascending=False
        )

    def kinds(self) -> list[str]:
        """The positions and roles that anyone has."""
        players = self.pool.players
        lines = [line for line in tables.POSITIONS if players["line"].str.contains(line).any()]
        groups = [group for group in GROUPS if (players["position"] == group).any()]
        return list(dict.fromkeys([ANYONE, *groups, *lines, *sorted(players["role"].dropna().unique())]))

    def of_kind(self, kind: str) -> pd.Series:
        """A player whose files give only a line may play anywhere in it."""
        players = self.pool.players
        if kind == ANYONE:
            return players["line"] != KEEPER
        if kind in tables.POSITIONS:
            return players["line"].str.contains(kind)
        if kind in GROUPS:
            return (players["position"] == kind) | (
                players["position"].isna() & players["line"].str.contains(LINE_OF[kind])
            )
        return players["role"] == kind

    def kind_of(self, player_id: str) -> str:
        player = self.pool.players.loc[player_id]
        return next((str(it).split(", ")[-1] for it in player[["position", "line"]] if pd.notna(it)), ANYONE)

    def peers(self, kind: str) -> pd.Series:
        return self.of_kind(kind) & (self.pool.players["minutes"] >= self.usual_minutes)

    def standardised(self, kind: str, keys: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Square roots of projections and their errors, in standard deviations among the regulars of a kind."""
        roots = np.sqrt(self.rates.projected[keys])
        peers = roots[self.peers(kind)]
        sd, sign = peers.std().where(lambda it: it > 0), [of_key(key).better for key in keys]
        return (roots - peers.mean()) / sd * sign, self.rates.sd[keys] / sd * sign

    def usual_weights(self, kind: str) -> dict[str, int]:
        """What such a player is judged on, in the metrics that most of them have."""
        players = self.pool.players
        position = (
            kind
            if kind in USUAL
            else next(iter(players.loc[self.of_kind(kind) & (kind != ANYONE), "position"].mode()), "")
        )
        known = self.rates.projected[self.peers(kind)].count()
        common = known[(known >= known.max() / 2) & (known > 0)].sort_values(ascending=False, kind="stable")
        best = {key.partition(":")[0]: key for key in reversed(common.index)}
        wanted = [best[key] for key in USUAL.get(position, ("npxg_xa",)) if key in best]
        return dict.fromkeys(wanted[:_USUAL_METRICS] or list(common.index[:1]), 1)

    def what_they_give(self, player_id: str) -> dict[str, int]:
        """Weights for replacing a player: their position's metrics, and double for the two that they are best at."""
        kind = self.kind_of(player_id)
        keys = [key for key in self.usual_weights(kind) if pd.notna(self.rates.projected.at[player_id, key])]
        best = self.standardised(kind, keys)[0].loc[player_id].nlargest(2).index
        return {key: 1 + (key in best and len(keys) > 2) for key in keys}

    def weak_spots(self) -> pd.DataFrame:
        """The weakest first: each `kind` and `metric` in which our regulars are projected below the league's, with
        their `percentile`.
        """
        squad, players, spots = self.squad, self.pool.players, []
        regulars = squad[squad["minutes"] >= self.usual_minutes]
        for kind, ours in regulars.groupby(regulars.index.map(self.kind_of)):
            league = self.rates.projected[self.peers(kind) & (players["competition"] == self.to.league)]
            for key in self.usual_weights(kind):
                own, others = self.rates.projected.loc[ours.index, key].dropna(), league[key].dropna()
                if len(own) and len(others) >= _LEAST_PEERS:
                    below = (others < np.average(own, weights=ours["minutes"][own.index])).mean()
                    spots.append((kind, key, 100 * (below if of_key(key).better > 0 else 1 - below)))
        return (
            pd.DataFrame(spots, columns=["kind", "metric", "percentile"])
            .query("percentile < 50")
            .sort_values("percentile", ignore_index=True)
        )


@dataclass(frozen=True)
class Need:
    kind: str = ANYONE
    weights: Mapping[str, int] = field(default_factory=dict)
    ours: str | None = None  # the player to beat
    least_minutes: int = 1
    ages: tuple[int | None, int | None] = (None, None)
    contract_ends_by: int | None = None  # a year
    most_value: float | None = None
    leagues: tuple[str, ...] = ()


@dataclass(frozen=True)
class Search:
    market: Market
    need: Need
    ranked: pd.DataFrame  # the best first: the pool's columns, `fit`, its `low` and `high`, `chance`, and each metric
    left_out: pd.Series  # why, for everyone else in the pool


def market(dataset: Dataset, to: Destination) -> Market:
    players = pool(dataset)
    analysis.models(dataset)
    return Market(dataset, players, to, analysis.projections(dataset, to))


def usual_destination(dataset: Dataset) -> Destination:
    """My team, if the pool has it. Otherwise no team, in the league with the most players."""
    players = pool(dataset).players.dropna(subset="competition").query("left_out.isna()")
    mine = fixtures.my_team(dataset) if len(dataset.table("matches")) else None
    ours = (
        players[players["team"].map(club_key, na_action="ignore") == club_key(names.teams(dataset)[mine])]
        if mine
        else players[:0]
    )
    if len(ours):
        return Destination(ours["competition"].mode().iloc[0], ours["team"].mode().iloc[0])
    return Destination(players["competition"].mode().iloc[0])


def search(market: Market, need: Need) -> Search:
    """`fit` is the weighted mean of a player's standardised projections.

    Its limits are 80%, for a season as a regular.
    """
    players, keys = market.pool.players, [key for key, weight in need.weights.items() if weight]
    if not keys:
        raise NeedsData("No metric is weighted, or none is known for these players. Add a metric, or more files.")
    weights = np.array([need.weights[key] for key in keys]) / sum(need.weights.values())
    z, errors = market.standardised(need.kind, keys)
    parts, correlation = errors.to_numpy() * weights, analysis.correlations(market.dataset).loc[keys, keys].to_numpy()
    fit, sd = z @ weights, pd.Series(np.sqrt(np.einsum("ij,jk,ik->i", parts, correlation, parts).clip(0)), z.index)
    margin = special.ndtri(0.9) * sd
    table = players.assign(fit=fit, low=fit - margin, high=fit + margin, chance=np.nan)
    if need.ours:
        table["chance"] = special.ndtr((fit - fit[need.ours]) / np.hypot(sd, sd[need.ours])).drop(need.ours)
    why = _reasons(market, need, keys, fit)
    ranked = table[why.isna()].join(market.rates.projected[keys]).sort_values("fit", ascending=False, kind="stable")
    return Search(market, need, ranked, why.dropna())


def _reasons(market: Market, need: Need, keys: list[str], fit: pd.Series) -> pd.Series:
    """The first that applies. One that ends in "not known" is for want of data, and not the scout's choice."""
    players, (youngest, oldest) = market.pool.players, need.ages
    contract, value, age = players["contract_until"].dt.year, players["market_value"], players["age"]
    by_age = bool(youngest or oldest)
    tests = {
        "In another league": ~players["competition"].isin(need.leagues) & bool(need.leagues),
        "Their position is not known": players["line"].isna() & (need.kind != ANYONE),
        "Their role is not known": players["role"].isna() & (need.kind not in (ANYONE, *GROUPS, *tables.POSITIONS)),
        "Another position or role": ~market.of_kind(need.kind),
        "Already ours": players.index.isin(market.squad.index) & (players.index != need.ours),
        "Too few minutes": players["minutes"] < need.least_minutes,
        "Their age is not known": age.isna() & by_age,
        "Outside the ages": ~age.between(youngest or 0, oldest or np.inf) & by_age,
        "Their contract is not known": contract.isna() & bool(need.contract_ends_by),
        "Their contract ends later": contract > (need.contract_ends_by or np.inf),
        "Their value is not known": value.isna() & bool(need.most_value),
        "Valued too highly": value > (need.most_value or np.inf),
        "A weighted metric is not known": market.rates.last[keys].isna().any(axis=1),
        "Their league's level is not known": market.rates.projected[keys].isna().any(axis=1),
        "Too few players to set a scale": fit.isna(),
    }
    words = np.array([*tests, None], object)[np.argmax([*tests.values(), np.ones(len(players), bool)], axis=0)]
    why = players["left_out"].fillna(pd.Series(words, players.index, dtype="str"))
    return why.mask((players.index == need.ours) & fit.notna())
