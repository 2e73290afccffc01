"""What happened in one match, seen from one of its teams."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fairshot import match_clock, tables
from fairshot.datasets import freeze_frames, names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.action_values.analysis.win_chances import win_chances
from fairshot.features.kpis.analysis import kpis
from fairshot.features.season.analysis.team_matches import TeamMatches, team_matches
from fairshot.features.team_style.analysis import teams
from fairshot.features.team_style.analysis.teams import Team
from fairshot.methods.style import comparison
from fairshot.methods.team import game_state
from fairshot.questions import Step
from fairshot.workspace.results import Rows

LEAST_OTHER_MATCHES = 5
BIGGEST = 3
_MOMENTS, _BIG_CHANCE_XG = 4, 0.3
_LEAST_SWING = 0.15  # in expected points
_SAME_MOMENT_MIN = 5e-4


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

    @cached_property
    def teams(self) -> tuple[Team, Team] | None:
        """The team and its opponent, if the match has all its events."""
        return teams.in_match(self.dataset, self.side["match_id"], self.side["team_id"])

    @cached_property
    def goals(self) -> pd.DataFrame:
        """In order, each with the team that it counts for, its `scorer`, and the minute that is shown, `clock`."""
        left_out = self.dataset.rows("excluded_shots", "match_id", [self.side["match_id"]])
        shots = pd.concat([self.shots, left_out]).query("goal == 1").assign(remark="")
        rows = pd.concat([shots, self.own_goals.assign(remark=" (own goal)")], ignore_index=True)
        scorer = names.of_players(self.dataset, rows["player_id"]).fillna("Not named") + rows["remark"].astype("str")
        rows = rows.assign(scorer=scorer, clock=match_clock.minute_labels(rows), at=game_state.clock_min(rows))
        return rows.sort_values("at", kind="stable")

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


def differences(team: Team) -> pd.DataFrame | None:
    """As `comparison.one_match`, against the team's other matches that season; None if they are too few."""
    if (others := team.season & ~team.own).sum() < LEAST_OTHER_MATCHES:
        return None
    return comparison.judged(comparison.one_match(team.league, team.own, others).loc[team.style.index])


def turning_points(story: MatchStory) -> pd.DataFrame:
    """In order: the goals and sendings-off that moved the expected points most, and a close match's best misses.

    Each has `what` it was, `who`, whether they are `ours`, the `score` after it, and the chances of a win and of a loss
    `before` and `after`. Without those chances, it takes the ones at which the match was closest.
    """
    assert story.teams
    side, play = story.side, story.teams[0].play
    steps = {
        "goal": Step(type="any_shot", result="success"),
        "own_goal": Step(result="owngoal"),
        "red_card": Step(type="card", result="red_card"),
        "miss": Step(type="any_shot", result="fail"),
    }
    rows = pd.concat([play.found(step).assign(what=what) for what, step in steps.items()]).sort_index()
    rows = rows.join(story.teams[0].chances[["kind", "passer_id"]])
    match = story.dataset.rows("matches", "match_id", [side["match_id"]]).iloc[0]
    kick_off_s = rows["period"].map({1: 0.0} | {period: match[column] for period, column in tables.KICK_OFFS.items()})
    at = ((kick_off_s + play["period_s"][rows.index]) / 60).to_numpy(float) + _SAME_MOMENT_MIN
    scored = (story.goals.loc[(story.goals["team_id"] == side["team_id"]) == ours, "at"] for ours in (True, False))
    own, theirs = (times.searchsorted(at) for times in scored)
    rows = rows.assign(
        kind=rows["kind"].astype("str").mask(rows["type"] == "shot_penalty", "penalty"),
        who=names.of_players(story.dataset, rows["player_id"]),
        passer=names.of_players(story.dataset, rows["passer_id"]),
        ours=rows["team_id"] == side["team_id"],
        clock=match_clock.minute_labels(rows),
        score=[f"{a}–{b}" for a, b in zip(own, theirs, strict=True)],
        xg=rows["action_id"].map(story.shots.set_index("shot_id")["xg"]).astype(float),
        **_chances_around(story, at, (rows["what"] != "miss").to_numpy()),
    )
    swing = (2 * (rows["after"] - rows["before"]) - (rows["loss_after"] - rows["loss_before"])).abs()
    swing = swing.fillna(
        pd.Series(np.where(rows["what"] == "red_card", 0.5, 1) / (1 + np.abs(own - theirs)), rows.index)
    )[rows["what"] != "miss"]
    swing = swing[swing >= min(_LEAST_SWING, swing.max())]
    missed = rows.loc[(rows["what"] == "miss") & ((rows["xg"] >= _BIG_CHANCE_XG) | swing.empty), "xg"].dropna()
    best = missed.nlargest(2 if swing.empty else int(abs(side["goals"] - side["goals_against"]) <= 1)).index
    return rows.loc[best.union(swing.nlargest(_MOMENTS - len(best), keep="last").index)].sort_index()


def _chances_around(story: MatchStory, at: np.ndarray, wanted: np.ndarray) -> dict[str, np.ndarray]:
    columns = {"before": ("win", -1), "after": ("win", 0), "loss_before": ("loss", -1), "loss_after": ("loss", 0)}
    try:
        rows = win_chances(story.dataset).through(story.side["match_id"], story.side["home"])
    except NeedsData:
        return dict.fromkeys(columns, np.full(len(at), np.nan))
    after = rows["at"].searchsorted(at).clip(1, len(rows) - 1)
    # The chances know of an event only if the score or the numbers change there: not in extra time, nor on the bench.
    known = wanted & (at <= rows["at"].max()) & rows[["lead", "players"]].diff().any(axis=1).to_numpy()[after]
    return {name: np.where(known, rows[end].to_numpy()[after + step], np.nan) for name, (end, step) in columns.items()}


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
