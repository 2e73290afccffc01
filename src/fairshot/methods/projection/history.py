"""What each player had done by the end of each season, on one metric."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_POSITION_PRIOR_90S, _TEAM_PRIOR_90S, _SEASON_PRIOR_90S = 60, 40, 500


@dataclass(frozen=True)
class Seasons:
    """The rows that have the metric: `player`, `year`, `league`, `team`, `position`, `nineties`, `total`, `age`,
    `keeper`.

    The first five are numbers from 0, and a team or position that is not known is -1.
    """

    rows: pd.DataFrame
    shape: tuple[int, int]  # players and years
    leagues: int

    def grid(self, values: Floats | pd.Series) -> Floats:
        """Summed by player and year."""
        at = self.rows["player"].to_numpy() * self.shape[1] + self.rows["year"].to_numpy()
        sums = np.bincount(at, np.asarray(values, float), self.shape[0] * self.shape[1])
        return sums.astype(float).reshape(self.shape)

    def so_far(self, values: Floats | pd.Series, decay: float) -> Floats:
        """Each earlier season counts `decay` times the next."""
        gap = np.arange(self.shape[1]) - np.arange(self.shape[1])[:, None]
        return np.asarray(self.grid(values) @ np.where(gap >= 0, decay ** np.abs(gap), 0))

    def usual(self) -> pd.Series:
        """Each row's total, at the rate of its position in its league.

        Without a position it is that of all outfielders: such rows are mostly cameos, whose own rate is far too high.
        """
        rows = self.rows
        wide, own = (
            rows.groupby(keys)[["total", "nineties"]].transform("sum") for keys in ("position", ["position", "league"])
        )
        everywhere = (wide["total"] + rows["total"].sum() / rows["nineties"].sum()) / (wide["nineties"] + 1)
        rate = (own["total"] + _POSITION_PRIOR_90S * everywhere) / (own["nineties"] + _POSITION_PRIOR_90S)
        outfield = rows[["total", "nineties"]].mul(~rows["keeper"], axis=0).groupby(rows["league"]).transform("sum")
        anyone = (outfield["total"] + everywhere) / (outfield["nineties"] + 1)
        return rows["nineties"] * rate.where(rows["position"] >= 0, anyone)

    def at_todays_level(self) -> "Seasons":
        """Without each league's ups and downs from season to season, which are nobody's own."""
        rows, usual = self.rows, self.usual()
        sums = pd.DataFrame({"total": rows["total"], "usual": usual}).groupby([rows["league"], rows["year"]]).sum()
        level = (sums + _SEASON_PRIOR_90S * usual.sum() / rows["nineties"].sum() + 1e-9).eval("total / usual")
        today = level.groupby("league").transform(lambda it: it.ewm(alpha=0.5).mean().iloc[-1])
        factor = (today / level).reindex(pd.MultiIndex.from_frame(rows[["league", "year"]])).to_numpy()
        return Seasons(rows.assign(total=rows["total"] * factor), self.shape, self.leagues)

    def team_levels(self, usual: pd.Series) -> tuple[pd.Series, pd.Series]:
        """In logs, against the usual: of each row's team-mates, and of each whole team by its `team` and `year`."""
        own = pd.DataFrame({"total": self.rows["total"], "usual": usual}).where(self.rows["team"] >= 0, 0.0, axis=0)
        prior, teams = (
            _TEAM_PRIOR_90S * usual.sum() / self.rows["nineties"].sum() + 1e-9,
            own.groupby([self.rows["team"], self.rows["year"]]),
        )
        mates, whole = (
            np.log((it["total"] + prior) / (it["usual"] + prior)) for it in (teams.transform("sum") - own, teams.sum())
        )
        return mates, whole
