"""Whether teams' traits are found, last, and stay away from shuffled teams; and the line-ups. Run with python -m."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks import real_data
from fairshot.datasets.dataset import Dataset
from fairshot.features.opponent.analysis.briefing import Scouted
from fairshot.features.team_style.analysis import counted, squad, teams
from fairshot.formations import FORMATIONS, PLACES
from fairshot.methods.players import positions
from fairshot.methods.style import passing, set_pieces

SEASONS = {"StatsBomb": real_data.STATSBOMB, "Wyscout": [real_data.WYSCOUT], "WhoScored": [real_data.WHOSCORED]}
LAST, NEXT = 10, 5


def traits(dataset: Dataset) -> dict[str, float]:
    """From the last ten matches; and from the ten before the last five, judged on that day and against those five."""
    sides, found, earlier, held = counted.sides(dataset), 0, 0, []
    for team_id, own in sides.groupby("team_id"):
        found += teams.team(dataset, team_id, LAST).style["clear"].any()
        then = teams.team(dataset.as_of(own["date"].iloc[-NEXT - 1].date()), team_id, LAST).style.query("clear")
        later = teams.team(dataset, team_id, NEXT).style.loc[then.index]
        earlier += len(then) > 0
        held += list((later["value"] > later["league"]) == (then["z"] > 0))
    return {
        "clubs with a trait": found,
        "five matches earlier": earlier,
        "traits": len(held),
        "same way": np.mean(held),
    }


def shuffled(dataset: Dataset, times: int = 25) -> dict[str, float]:
    """The teams' names are dealt out again among the matches, and each then gets its briefing."""
    rng, findings = np.random.default_rng(0), []
    league = teams.team(dataset, counted.sides(dataset)["team_id"].iloc[0]).league
    for _ in range(times):
        sides = league.sides.assign(team_id=rng.permutation(league.sides["team_id"]))
        other = sides.groupby("match_id")["team_id"].transform(lambda pair: pair.to_numpy()[::-1])
        dealt = replace(league, sides=sides.assign(opponent_id=other))
        for team_id, own in sides.groupby("team_id"):
            scouted = Scouted(teams.Team(dataset, team_id, dealt, sides.index.isin(own.index[-LAST:])))
            findings.append((scouted.them.style["clear"].any(), scouted.has_a_finding))
    return dict(zip(("shuffled: a trait", "shuffled: any finding"), np.mean(findings, axis=0), strict=True))


def elevens(dataset: Dataset) -> dict[str, float | None]:
    chosen = squad.how_teams_choose(dataset, checked_on=10**6)
    return {"line-ups": chosen.line_ups, "likely eleven": chosen.likely, "same as last": chosen.last}


def inferred(dataset: Dataset) -> dict[str, float]:
    """Against the stated starting shapes and swings. As at Wyscout, a player has one line for the whole season."""
    stated, play = counted.played(dataset), counted.play_of(dataset, counted.sides(dataset)["match_id"])
    if stated["inferred"].any():
        return {}
    rows = stated.assign(formation=None).merge(passing.places(play), how="left")
    rows["line"] = rows.groupby("player_id")["line"].transform(lambda own: next(iter(own.mode()), None))
    both = stated.join(positions.inferred(rows).add_suffix("_guess")).query("starter and formation_guess.notna()")
    true, guess = (np.array([PLACES[it] for it in both[key]]) for key in ("position", "position_guess"))
    gap_m = np.linalg.norm(true - guess, axis=1)
    known = both[both["formation"].isin(FORMATIONS)]
    back_four = [both[key].str[0] == "4" for key in ("formation", "formation_guess")]
    scores = {
        "position": (both["position"] == both["position_guess"]).mean(),
        "position or the next": (gap_m <= 12).mean(),
        "back four or not": (back_four[0] == back_four[1]).mean(),
        "formation, of the five": (known["formation"] == known["formation_guess"]).mean(),
        "always the commonest": known["formation"].value_counts(normalize=True).max(),
    }
    corners = set_pieces.described(play, set_pieces.stronger_feet(dataset.table("shots")))
    corners = corners[corners["swing"].isin(set_pieces.SWINGS[:2]) & ~corners["guessed"]]
    foot = corners["player_id"].map(set_pieces.stronger_feet(dataset.table("shots"))).dropna()
    corners = corners.loc[foot.index]
    right = ((foot == "right_foot") == (corners["side"] == "left")) == (corners["swing"] == "inswinging")
    return scores | {"swing from the stronger foot": right.mean()}


def _rows() -> Iterator[pd.Series]:
    for name, files in SEASONS.items():
        with real_data.dataset_of(files) as dataset:
            yield pd.Series(traits(dataset) | shuffled(dataset) | elevens(dataset) | inferred(dataset), name=name)


if __name__ == "__main__":
    print(pd.concat(_rows(), axis=1).round(3).to_string())
