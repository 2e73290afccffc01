"""What happened in one match, seen from one of its teams."""

from dataclasses import dataclass

import pandas as pd

from fairshot.analysis import freeze_frames, kpis, names
from fairshot.analysis.dataset import Dataset
from fairshot.analysis.team_matches import TeamMatches, team_matches
from fairshot.errors import FairshotError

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
    """From the home team's side, unless another is given."""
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
    found, side = kpis.kpis(story.dataset, kpis.KpiSettings("match")), story.side
    season = found.totals.loc[
        (found.totals[["team_id", "competition", "season"]] == side[["team_id", "competition", "season"]]).all(axis=1)
    ]
    rows = []
    for kpi in found.kpis:
        table = found.table(kpi, season)
        this = table["match"] == side["match_id"]
        if table.loc[this, "count"].isna().all():
            continue
        fitted = bool(table.loc[this, "adjusted"].notna().all())
        values = table["adjusted" if fitted else "per_opportunity_90"]
        others = values[~this].dropna()
        usual = others.mean() if len(others) >= LEAST_OTHER_MATCHES and others.mean() > 0 else float("nan")
        rows.append(
            {"kpi": kpi.label, "whole": kpi.whole, "fitted": fitted, "others": len(others)}
            | {"count": table.loc[this, "count"].iloc[0], "usual_count": table.loc[~this, "count"].mean()}
            | {"possession": table.loc[this, "possession"].iloc[0], "ratio": values[this].iloc[0] / usual}
            | {"low": others.quantile(0.1) / usual, "high": others.quantile(0.9) / usual}
        )
    return pd.DataFrame(
        rows, columns=["kpi", "whole", "fitted", "others", "count", "usual_count", "possession", "ratio", "low", "high"]
    )
