"""What happened in one match, seen from one of its teams."""

from dataclasses import dataclass

import pandas as pd

from fairshot.datasets import freeze_frames, names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import FairshotError
from fairshot.features.kpis.analysis import kpis
from fairshot.features.season.analysis.team_matches import TeamMatches, team_matches
from fairshot.workspace.results import Rows

LEAST_OTHER_MATCHES = 5
BIGGEST = 3


@dataclass(frozen=True)
class MatchStory:
    every: TeamMatches
    side: pd.Series  # the team's row of `TeamMatches.sides`
    shots: pd.DataFrame  # both teams', with names
    own_goals: pd.DataFrame

    @property
    def dataset(self) -> Dataset:
        return self.every.dataset

    @property
    def biggest(self) -> pd.DataFrame:
        """The best shot of each of the best attacks. A penalty needs no picture."""
        shots = self.shots[self.shots["situation"] != "penalty"].dropna(subset="xg")
        return shots.sort_values("xg", ascending=False, kind="stable").drop_duplicates("attack")[:BIGGEST]

    @property
    def has_events(self) -> bool:
        recorded = self.dataset.fully_recorded()
        return bool((recorded["match_id"] == self.side["match_id"]).any())

    def frame_of(self, shot_id: str) -> pd.DataFrame:
        return freeze_frames.of_shot(self.dataset, shot_id)


def match_story(dataset: Dataset, match_id: str, team_id: str | None = None) -> MatchStory:
    """From the side of the team that is named first, unless another is given."""
    every = team_matches(dataset)
    sides = every.sides.query("match_id == @match_id").sort_values("home", ascending=False)
    side = sides.query("team_id == @team_id") if team_id else sides
    if side.empty:
        raise FairshotError(f"{names.teams(dataset).get(team_id, 'That team')} did not play in that match.")
    shots = names.with_names(dataset, every.shots_in([match_id]))
    return MatchStory(every, side.iloc[0], shots, dataset.table("own_goals").query("match_id == @match_id"))


def against_usual(story: MatchStory) -> pd.DataFrame:
    """Each KPI's `count`, and its `ratio` to the team's usual once possession and context are taken out.

    Usual is the team's `others` matches of that season; `low` to `high` holds the ratios of the middle 80% of them.
    The fitted adjustment is used, or for want of enough matches the count per opportunity.
    """
    side = story.side
    rows = _match_kpis(story.dataset).where("team_id", [side["team_id"]])
    rows = rows[(rows["competition"] == side["competition"]) & (rows["season"] == side["season"])]
    is_this = rows["match"] == side["match_id"]
    this = rows[is_this].dropna(subset="count").set_index("kpi")
    fitted = this["adjusted"].notna()

    def value(of: pd.DataFrame, kpi: pd.Index | pd.Series) -> pd.Series:
        return of["adjusted"].where(fitted.reindex(kpi, fill_value=False).to_numpy(), of["per_opportunity_90"])

    rest = rows[~is_this]
    others = value(rest, rest["kpi"]).groupby(rest["kpi"])
    usual = others.mean().where((others.count() >= LEAST_OTHER_MATCHES) & (others.mean() > 0))
    return (
        this[["whole", "count", "possession"]]
        .assign(
            fitted=fitted,
            others=others.count().reindex(this.index, fill_value=0),
            usual_count=rest.groupby("kpi")["count"].mean(),
            ratio=value(this, this.index) / usual,
            low=others.quantile(0.1) / usual,
            high=others.quantile(0.9) / usual,
        )
        .reset_index()
    )


@stored(version=1)
def _match_kpis(dataset: Dataset) -> Rows:
    counted = kpis.kpis(dataset, kpis.KpiSettings("match"))
    kept = ["team_id", "competition", "season", "match", "possession", "count", "adjusted", "per_opportunity_90"]
    tables = [counted.table(kpi, counted.totals)[kept].assign(kpi=kpi.label, whole=kpi.whole) for kpi in counted.kpis]
    return Rows(pd.concat(tables))
