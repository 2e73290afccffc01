"""Matches as the states of `win_probability`, seen from the team named first, up to the end of normal time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot import match_clock, tables
from fairshot.methods.values.win_probability import CONTEXT, FORECAST, USUAL_END_MIN

_HALF_MIN = tables.KICK_OFF_MINUTE[2]
_LONGEST_MIN = 118  # anything longer had extra time
_LATEST_MINUTE = 105  # likewise, on a clock that gives the minute alone


@dataclass(frozen=True)
class Timelines:
    """Times are in minutes played."""

    matches: (
        pd.DataFrame
    )  # `match_id`, `date`, `half_time`, `full_time`, the `FORECAST`, `venue`, `lined_up`, the final `margin`
    events: (
        pd.DataFrame
    )  # `match_id`, `at`, `player_id`, its `clock`, and the change in that team's `lead` or `players`

    def states(self, moments: pd.DataFrame) -> pd.DataFrame:
        """At each `match_id` and `at`, from what had happened before then."""
        so_far = self.events.sort_values("at", kind="stable")[["match_id", "at", "lead", "players"]]
        so_far[["lead", "players"]] = so_far.groupby("match_id")[["lead", "players"]].cumsum()
        rows = pd.merge_asof(
            moments.sort_values("at", kind="stable"), so_far, on="at", by="match_id", allow_exact_matches=False
        )
        rows = rows.fillna({"lead": 0, "players": 0}).merge(self.matches, on="match_id")
        second = rows["at"] >= rows["half_time"]
        minute = rows["at"].mask(second, rows["at"] - rows["half_time"] + _HALF_MIN)
        return rows.assign(period=1 + second, minute=minute).sort_values(["match_id", "at"], ignore_index=True)

    def every(self, step_min: float) -> pd.DataFrame:
        grid = pd.DataFrame({"at": np.arange(0, _LONGEST_MIN, step_min, dtype=float)})
        moments = self.matches[["match_id", "full_time"]].merge(grid, "cross").query("at < full_time")
        return self.states(moments[["match_id", "at"]])

    def stretches(self) -> pd.DataFrame:
        """From each kick-off, goal or sending-off to the next: its `minutes`, and the goal that ended it."""
        marks = [self.matches[["match_id"]].assign(at=self.matches[end]) for end in ("half_time", "full_time")]
        ends = pd.concat([self.events, *marks]).fillna({"lead": 0, "players": 0})
        ends = ends.sort_values(["match_id", "at"], kind="stable").merge(self.matches, on="match_id")
        by_match = ends.groupby("match_id")
        return ends.assign(
            minutes=ends["at"] - by_match["at"].shift(fill_value=0),
            scored=ends["lead"] > 0,
            conceded=ends["lead"] < 0,
            players=by_match["players"].cumsum() - ends["players"],
            period=1 + (ends["at"] > ends["half_time"]),
        )[["match_id", "date", "period", "minutes", "scored", "conceded", *CONTEXT, *FORECAST]]


def timelines(matches: pd.DataFrame, shots: pd.DataFrame, own_goals: pd.DataFrame, spells: pd.DataFrame) -> Timelines:
    """Of the matches whose goals are all there and timed. A score sheet vouches for that, or both teams' shots."""
    matches = matches.dropna(subset=["home_id", "away_id"]).set_index("match_id").sort_index()
    shots = shots.assign(at=_played(shots))
    goals = pd.concat([shots[shots["goal"] == 1], own_goals.assign(at=_played(own_goals))]).assign(lead=1, players=0)
    goals["clock"] = match_clock.minute_labels(goals.reset_index(drop=True)).array
    off = spells[spells["sent_off"].fillna(False).astype(bool)]
    events = pd.concat([goals, off.assign(at=off["off_s"] / 60, lead=0, players=-1)], ignore_index=True)
    events = events[["match_id", "team_id", "player_id", "at", "clock", "lead", "players"]].join(
        matches[["home_id", "away_id"]], on="match_id", how="inner"
    )
    side = (events["team_id"] == events["home_id"]).astype(int) - (events["team_id"] == events["away_id"])
    events[["lead", "players"]] = events[["lead", "players"]].mul(side, axis=0)

    def of_match(values: pd.Series, rows: pd.DataFrame, how: str) -> pd.Series:
        return values.groupby(rows["match_id"]).agg(how).reindex(matches.index).astype(float)

    home, away = (of_match(events["lead"] == sign, events, "sum").fillna(0) for sign in (1, -1))
    vouched = ((home == matches["home_score"]) & (away == matches["away_score"])).where(
        matches["home_score"].notna(), of_match(shots["team_id"], shots, "nunique") == 2
    )
    unclear = of_match(shots["goal"].isna() | shots["at"].isna(), shots, "max").ne(0) | of_match(
        events["at"].isna() | (side == 0), events, "max"
    ).eq(1)
    kick_off = (shots["elapsed_s"] - shots["period_s"]) / 60
    half_time, extra_time = (of_match(kick_off.where(shots["period"] == n), shots, "min") for n in (2, 3))
    length = matches["length_s"] / 60
    last = np.fmax(of_match(shots["at"], shots, "max"), of_match(events["at"], events, "max"))
    full_time = extra_time.fillna(length).fillna(np.fmax(last + 0.5, USUAL_END_MIN[2]))
    whole = full_time.between(2 * _HALF_MIN - 1, _LONGEST_MIN) & (length.notna() | (last <= _LATEST_MINUTE))
    timed = matches.assign(
        half_time=half_time.fillna(length * 0 + USUAL_END_MIN[1]).fillna(_HALF_MIN),
        full_time=full_time,
        venue=tables.home_known(matches).astype(int),
        extra_time=extra_time.notna(),
        lined_up=matches.index.isin(spells["match_id"].unique()),
    )[vouched.astype(bool) & ~unclear & whole]
    events = events[events["at"] <= timed["full_time"].reindex(events["match_id"]).to_numpy()]
    timed = timed.assign(margin=of_match(events["lead"], events, "sum").fillna(0)[timed.index]).reset_index()
    kept = ["match_id", "date", "half_time", "full_time", "extra_time", "lined_up", "venue", "margin", *FORECAST]
    return Timelines(
        timed.reindex(columns=kept),
        events[["match_id", "player_id", "at", "clock", "lead", "players"]].astype({"at": float, "match_id": "str"}),
    )


def _played(events: pd.DataFrame) -> pd.Series:
    return (events["elapsed_s"] / 60).fillna(events["minute"] + 0.5)
