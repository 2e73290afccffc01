"""How a match was played: what it takes all the events to say."""

import numpy as np
import pandas as pd

from fairshot.features.match import charts
from fairshot.features.match.analysis import LEAST_OTHER_MATCHES, MatchStory, differences
from fairshot.features.team_style.analysis import squad
from fairshot.features.team_style.analysis.teams import Team
from fairshot.features.team_style.views import claims, panels
from fairshot.methods.residual.intervals import ALPHA
from fairshot.methods.style import comparison
from fairshot.methods.style.measures import GRID, STYLE
from fairshot.presentation.charts import marks
from fairshot.presentation.view import Chart, Column, Point, Points, Table
from fairshot.presentation.wording import count
from fairshot.questions import Question, Step, Zone

_SPELL_MIN = 5
_VERDICTS = (
    "That is within their normal range.",
    "That is unusual for them, but may be chance.",
    "That is clearly unlike them.",
)
_ATTACKING = Step(type=("any_pass", "any_shot", "take_on"), start="final_third")


def against_usual(team: Team, notes: list[str]) -> list[Points]:
    if (table := differences(team)) is None:
        notes.append(
            f"Saying how this match differed needs {LEAST_OTHER_MATCHES} more of the season's matches, with "
            "all their events."
        )
        return []
    points, played = [], int(team.season.sum())
    for key in comparison.leading(team.league, table["z"], 3):
        measure, row = STYLE[key], table.loc[key]
        record = f"; the {'highest' if row['z'] > 0 else 'lowest'} of their {played} matches" * bool(row["beyond"] == 0)
        now = claims.figure(measure, row["value"]) if measure.bottom else f"{measure.label}: {team.actions(measure)}"
        text = f"{now}, against their usual {claims.value(measure, row['usual'])}{record}"
        point = claims.with_clips(team, measure, text)
        verdict = _VERDICTS[int(row["p"] < ALPHA or bool(record)) + int(row["clear"])]
        if team.league_matches and row["explained"] > 0.5:
            verdict += " The opponent, venue and score explain most of it."
        points.append(Point(f"{point.text if measure.bottom else text + '.'} {verdict}", point.clips))
    return [Points(f"How {team.name} differed from their usual", points)] if points else []


def line_up(story: MatchStory, team: Team) -> list[Chart]:
    played = squad.appearances(team)
    starters = played[played["starter"] & played["position"].notna()]
    if starters.empty:
        return []
    short = claims.short_names(team, played["player_id"])
    events = claims.told(team, team.play.found(team.step(Step(type=("card", "substitution")))))
    changes, cards = (events[events["type"] == kind] for kind in ("substitution", "card"))
    goals = story.shots.loc[story.shots["goal"] == 1, "player_id"].value_counts()

    booked = {
        it.player_id: f"{it.result.removesuffix('_card')} {it.clock}′"
        for it in cards.dropna(subset="result").itertuples()
    }

    def deeds(player: str) -> list[str]:
        return [*([count(goals[player], "goal")] if player in goals else []), *filter(None, [booked.get(player)])]

    off = changes.drop_duplicates("player_id").set_index("player_id")["clock"]
    under = [
        [*filter(None, [", ".join(deeds(it))]), *([f"off {off[it]}′"] if it in off else [])]
        for it in starters["player_id"]
    ]
    came_on = [
        f"{short[it.recipient_id]} for {short.get(it.player_id, 'a team-mate')} {it.clock}′"
        + (f" ({', '.join(done)})" if (done := deeds(it.recipient_id)) else "")
        for it in changes.itertuples()
        if it.recipient_id in short
    ]
    said = [f"Substitutes: {'; '.join(came_on)}." * bool(came_on), panels.INFERRED * bool(starters["inferred"].any())]
    figure = panels.line_up(
        list(starters["position"]), [short[it] for it in starters["player_id"]], under, panels.colour(team)
    )
    title = ", ".join([team.name, *starters["formation"].dropna()[:1]])
    clips = team.ask("Cards and substitutions", Step(type=("card", "substitution"))) if len(events) else None
    return [Chart(title, figure, " ".join(filter(None, said)), clips=clips)]


def momentum(story: MatchStory, team: Team, rival: Team) -> list[Chart]:
    play = team.play
    rows = play.find(_ATTACKING)
    if not len(rows) or np.isnan(play["minute"][rows]).any():
        return []
    spells = pd.crosstab((play["minute"][rows] - 1) // _SPELL_MIN * _SPELL_MIN, play.who("team", rows) == team.team_id)
    spells = spells.reindex(columns=[True, False], fill_value=0)
    scored = story.goals.dropna(subset="minute")
    figure = charts.momentum(
        spells.set_axis(["ours", "theirs"], axis=1),
        _SPELL_MIN,
        scored.assign(
            ours=scored["team_id"] == team.team_id, words=marks.written("{}, {}′", scored["scorer"], scored["clock"])
        ),
        (team.name, rival.name),
        (panels.colour(team), panels.colour(rival)),
    )

    def door(picked: str) -> Question:
        side, start = picked.split()
        spell = {"minutes": (int(start) + 1, int(start) + _SPELL_MIN)}
        return (team if side == "ours" else rival).ask("In the final third", _ATTACKING).with_step(**spell)

    caption = "Passes, take-ons and shots in the final third, every five minutes. Dots are goals. "
    caption += "Stoppage time is in each half's last bar."
    return [Chart("Momentum", figure, caption, door=door)]


def territory(team: Team, rival: Team) -> list[Chart]:
    def turned(zone: Zone) -> Zone:
        return GRID[-1 - GRID.index(zone)]

    ours, theirs = (
        np.array([len(side.play.find(side.step(Step(type="any_pass", start=seen(zone))))) for zone in GRID])
        for side, seen in ((team, lambda zone: zone), (rival, turned))
    )
    if not (ours + theirs).any():
        return []
    share = ours / np.maximum(ours + theirs, 1)
    colours = [panels.colour(team if it >= 0.5 else rival) for it in share]
    texts = [f"{a}–{b}" for a, b in zip(ours, theirs, strict=True)]
    hover = marks.written("{} {}, {} {}", [team.name] * len(GRID), ours, [rival.name] * len(GRID), theirs)
    figure = panels.zones(texts, colours, 2 * np.abs(share - 0.5) * (ours + theirs > 0), hover)

    def door(at: str) -> Question:
        return team.ask("Passes", Step(type="any_pass", start=GRID[int(at)]))

    caption = f"Passes from each zone, by {team.name} and then {rival.name}, in the colour of who had more. "
    caption += f"{team.name} attack to the right."
    return [Chart("Territory", figure, caption, clips=team.clips(STYLE["field_tilt"]), door=door)]


def network(team: Team) -> list[Chart]:
    starters = squad.appearances(team).query("starter")["player_id"]
    if known := len(starters) > 0:
        players = list(starters)
    else:
        players = list(pd.Series(team.play.who("player", team.play.find(team.step(Step())))).dropna().unique()[:11])
    return panels.network(
        team, players, f"{team.name}: passing", "the starters" if known else "the first eleven to act"
    )[0]


def numbers(team: Team, rival: Team) -> list[Table]:
    """What one side allows is the other's figure, and is not said twice."""
    measures = [STYLE[key] for key in team.style.index if STYLE[key].shown.by != "opponent"]
    sides = sorted((team, rival), key=lambda side: -side.matches["venue"].iloc[0])
    headings = ("Home", "Away") if team.matches["venue"].iloc[0] else ("First", "Second")
    rows = pd.DataFrame(
        [(it.key, it.label, it.unit if it.bottom else "in all") for it in measures], None, ["key", "label", "unit"]
    )

    def opened(side: Team, heading: str) -> Column:
        return Column(heading, heading, door=lambda row: side.clips(STYLE[row["key"]]))

    columns = [Column("label", "Measure")]
    for side, heading in zip(sides, headings, strict=True):
        rows[heading] = [
            claims.value(it, side.measured.at[it.key, "value"]) if it.bottom else str(side.actions(it))
            for it in measures
        ]
        columns.append(opened(side, heading))
        if (usual := differences(side)) is not None:
            rows[f"{heading}_usual"] = [claims.value(it, usual["usual"].get(it.key, np.nan)) for it in measures]
            columns.append(Column(f"{heading}_usual", f"{heading}, usual"))
    who = "; ".join(f"{heading}: {side.name}" for side, heading in zip(sides, headings, strict=True))
    caption = f"{who}. Usual is each team's other matches that season, wherever they were played."
    return [
        Table("The match in numbers", rows, [*columns, Column("unit", "What it counts")], caption, first_rows=30)
    ] * bool(measures)
