"""Who plays where, what each does, and who is likely to start next."""

from dataclasses import dataclass

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.team_style.analysis import counted
from fairshot.features.team_style.analysis.teams import Team
from fairshot.methods.sequences.coding import UNKNOWN
from fairshot.methods.style.measures import MOVES
from fairshot.methods.team import selection
from fairshot.questions import Step

COUNTS = {
    "passes": Step(type="any_pass"),
    "completed": Step(type="any_pass", result="success"),
    "progressive": Step(type=MOVES, tags="progressive"),
    "box_entries": Step(tags="box_entry"),
    "take_ons": Step(type="take_on", result="success"),
    "key_passes": Step(tags="key_pass"),
    "shots": Step(type="any_shot"),
    "goals": Step(type="any_shot", result="success"),
    "ball_wins": Step(type=("tackle", "interception")),
    "aerials": Step(type="aerial", result="success"),
}


@dataclass(frozen=True)
class Selection:
    weights: list[float]  # as `selection.learned`
    # Of eleven starters, how many were named in later matches with weights from earlier ones, and by the last eleven.
    likely: float | None = None
    last: float | None = None
    line_ups: int = 0


@dataclass(frozen=True)
class Eleven:
    formation: str
    players: pd.DataFrame  # by id: `position`, `chance`, and whether they `started` last time
    others: pd.Series  # the chances of those left out, the likeliest first
    sent_off: list[str]  # last time
    selection: Selection


def appearances(team: Team) -> pd.DataFrame:
    rows = counted.played(team.dataset, team.within)
    return rows[(rows["team_id"] == team.team_id) & rows["match_id"].isin(team.matches["match_id"])]


def players(team: Team) -> pd.DataFrame:
    """By id, most minutes first: `name`, usual `position`, `starts`, `came_on`, `minutes`, `xg`, and the `COUNTS`.

    What any of the matches does not record is missing.
    """
    play = team.play
    counts = {
        key: pd.Series(play["player"][play.find(team.step(step))]).value_counts()
        for key, step in COUNTS.items()
        if team.records(step)
    }
    done = pd.DataFrame(counts).drop(UNKNOWN, errors="ignore")
    table = minutes(team).join(done.set_axis(play.ids[done.index]), how="outer").fillna(dict.fromkeys(counts, 0))
    xg = team.mine(team.shots).groupby("player_id")["xg"].sum().reindex(table.index, fill_value=0)
    table = table.assign(xg=xg, name=table.index.map(team.names(table.index))).rename_axis("player_id")
    return table.sort_values(["minutes", "name"], ascending=[False, True])


def minutes(team: Team) -> pd.DataFrame:
    rows = appearances(team)
    table = rows.groupby("player_id").agg(
        starts=("starter", "sum"), played=("starter", "size"), minutes=("minutes", "sum")
    )
    usual = (
        rows.groupby(["player_id", "position"], as_index=False)["minutes"].sum().sort_values("minutes", kind="stable")
    )
    return table.assign(
        came_on=table["played"] - table["starts"],
        position=usual.drop_duplicates("player_id", keep="last").set_index("player_id")["position"],
        percent=100 * rows.groupby("player_id")["share"].sum() / max(rows["match_id"].nunique(), 1),
    ).sort_values("minutes", ascending=False, kind="stable")


def likely_eleven(team: Team) -> Eleven | None:
    """For the match after its newest, in any competition. It takes line-ups and dates."""
    sides = counted.sides(team.dataset).query("team_id == @team.team_id")
    own = counted.played(team.dataset).query("team_id == @team.team_id")
    if own.empty or (len(sides) > 1 and sides["date"].isna().any()):
        return None
    running = selection.signs(own).query("match_id.isna()").set_index("player_id")
    chosen = how_teams_choose(team.dataset)
    chance = selection.chances(running, chosen.weights).sort_values(ascending=False, kind="stable")
    formation, eleven = selection.eleven(own, chance)
    if eleven.empty:
        return None
    eleven = eleven.assign(started=running["started"] > 0)
    return Eleven(formation, eleven, chance.drop(eleven.index), list(running.index[running["sent_off"] > 0]), chosen)


@stored(version=1, job="Learning how teams are picked")
def how_teams_choose(dataset: Dataset, checked_on: int = 200) -> Selection:
    """Checked on the later half of the line-ups, or on the last so many."""
    dated = counted.sides(dataset).dropna(subset="date")
    played = counted.played(dataset)
    if (played := played[played["match_id"].isin(dated["match_id"])]).empty:
        return Selection([])
    rows, days = selection.signs(played), dated.drop_duplicates("match_id").set_index("match_id")["date"]
    day, line_ups = (
        days.reindex(rows["match_id"]).to_numpy(),
        days[played.drop_duplicates(["match_id", "team_id"])["match_id"]],
    )
    first = line_ups.iloc[-min(checked_on, len(line_ups) // 2)]
    weights, earlier = selection.learned(rows), selection.learned(rows[day < first])
    if not earlier or (scores := selection.named_right(played, rows[day >= first], earlier)).empty:
        return Selection(weights)
    return Selection(weights, float(scores["likely"].mean()), float(scores["last"].mean()), len(scores))
