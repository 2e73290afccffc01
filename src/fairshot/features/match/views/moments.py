"""The goals, and the moments on which a match turned."""

import pandas as pd

from fairshot.features.match.analysis import MatchStory, turning_points
from fairshot.presentation.view import Point, Points
from fairshot.questions import these

_HOW = {
    "corner": "from a corner",
    "free_kick": "from a free kick",
    "throw_in": "from a throw-in",
    "high_regain": "after the ball was won high up",
    "counter": "on the counter",
    "left_cross": "from a cross on the left",
    "right_cross": "from a cross on the right",
    "long_shot": "from outside the box",
    "long_ball": "from a long ball",
    "penalty": "from the penalty spot",
}


def scorers(story: MatchStory) -> str:
    side, said = story.side, []
    for team_id, name in ((side["team_id"], side["team"]), (side["opponent_id"], side["opponent"])):
        own = story.goals[story.goals["team_id"] == team_id]
        times = (own["clock"] + "′").fillna("?") + (own["situation"] == "penalty").map(
            {True: " pen", False: ""}
        ).astype("str")
        each = [f"{scorer} {', '.join(at)}" for scorer, at in times.groupby(own["scorer"], sort=False)]
        said += [f"For {name}: {'; '.join(each)}."] if each else []
    return " ".join(said)


def decisive(story: MatchStory) -> list[Points]:
    rows, side = turning_points(story), story.side
    if rows.empty:
        return []
    points = []
    for row in rows.itertuples():
        how = f" {_HOW[row.kind]}" if row.kind in _HOW else ""
        team, who = side["team"] if row.ours else side["opponent"], row.who if pd.notna(row.who) else "A player"
        text = {
            "goal": f"{who} scores for {team}{how}"
            + (f", set up by {row.passer}" if pd.notna(row.passer) else "")
            + f": {row.score}.",
            "own_goal": f"{who} puts in an own goal: {row.score}.",
            "red_card": f"{who} of {team} is sent off at {row.score}.",
            "miss": f"{who} of {team} fails to score{how} at {row.score} (xG {row.xg:.2f}).",
        }[row.what]
        if pd.notna(row.before):
            text += f" The chance of a win goes from {row.before:.0%} to {row.after:.0%}"
            text += (
                f", and of a defeat from {row.loss_before:.0%} to {row.loss_after:.0%}."
                if abs(row.loss_after - row.loss_before) > abs(row.after - row.before)
                else "."
            )
        points.append(Point(f"{row.clock}′ {text}", these(f"{row.clock}′", [row.action_id])))
    return [
        Points("The moments that decided it", points, f"Scores and percentages are from the side of {side['team']}.")
    ]
