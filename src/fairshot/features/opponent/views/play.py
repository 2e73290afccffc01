"""How they build up, press, make and concede chances, and change with the score."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from fairshot.features.opponent.analysis.briefing import STATES, Scouted
from fairshot.features.team_style.analysis.teams import Team
from fairshot.features.team_style.views import claims, panels
from fairshot.methods.style import comparison, passing
from fairshot.methods.style.chances import KINDS
from fairshot.methods.style.measures import STYLE, against
from fairshot.presentation.charts import theme
from fairshot.presentation.view import BAR, Block, Chart, Column, Point, Points, Rows, Table
from fairshot.presentation.wording import count
from fairshot.questions import STATES as EVERY_STATE
from fairshot.questions import Step, these

_WHEN = {"trailing": "behind", "level": "level", "leading": "ahead"}
_BY_SCORE = (
    "possession",
    "field_tilt",
    "long_pass_share",
    "ppda",
    "defensive_height",
    "box_entries",
    "box_entries_allowed",
)


def build_up(them: Team, players: Sequence[str], who: str) -> Rows:
    kicks = them.play.found(them.step(Step(type="goalkick")))
    network, links = panels.network(them, players, "Their main links", who)
    points = [*claims.stated(them, "long_goal_kicks")]
    if len(found := kicks[kicks["result"] == "success"].dropna(subset="recipient_id")):
        text = f"{len(found)} of {count(len(kicks), 'goal kick')} found a team-mate: "
        text += f"most often {claims.most(them, found['recipient_id'])}."
        points.append(Point(text, these("Completed goal kicks", found["action_id"])))
    won = Step(tags="regain", start="own_half")
    first = passing.first_passes(them.play, them.step(won))
    if len(forward := first[first["forward"]]):
        to = f", most often to {names}" if (names := claims.most(them, forward["recipient_id"])) else ""
        text = "On winning the ball in their half, "
        text += f"{len(forward):,} of {count(len(first), 'first pass', 'first passes')} went forward{to}."
        points.append(Point(text, these("First passes that went forward", forward["action_id"])))
    points += claims.stated(them, "left_share")
    for _, pair in links[:2].iterrows():
        one, other = them.names([pair["one"], pair["other"]]).values()
        points.append(
            Point(f"{one} and {other} exchanged {count(pair['passes'], 'pass', 'passes')}.", panels.link(them, pair))
        )
    return [
        (*_goal_kicks(them, kicks), *[Points("From the back", points)] * bool(points)),
        (*network, *panels.entries(them, "Into the final third")),
    ]


def _goal_kicks(them: Team, kicks: pd.DataFrame) -> list[Chart]:
    if not kicks["end_x"].count():
        return []
    rows = claims.told(them, kicks, "recipient_id")
    figure = panels.landings(
        rows.assign(words=list(map(theme.text, rows["words"]))), panels.colour(them), ("Kept", "Lost")
    )
    clips = them.ask("Goal kicks", Step(type="goalkick"))
    return [
        Chart(
            "Goal kicks",
            figure,
            f"Where {count(len(kicks), 'goal kick')} came down.",
            clips=clips,
            door=panels.one_action,
        )
    ]


def pressing(them: Team) -> Rows:
    points = claims.stated(them, "ppda", "defensive_height", "high_regains", "counter_press")
    upfield = STYLE["ppda"].shown.steps[0]
    if (
        "ppda" in them.style.index
        and (pressers := pd.Series(them.play.who("player", them.play.find(them.step(upfield))))).count()
    ):
        text = f"Of {count(len(pressers), 'challenge')} upfield, the most were by {claims.most(them, pressers)}."
        points.append(Point(text, them.ask("Challenges upfield", upfield)))
    return [(*panels.pressing(them, "Where they press"), *[Points("How hard they press", points)] * bool(points))]


def commonest(rival: Scouted, conceded: bool) -> list[Point]:
    """Led by the kind that was worth most."""
    them, kinds = rival.them, rival.kinds[conceded]
    points: list[Point] = []
    shots = them.mine(them.chances, conceded)
    for kind in dict.fromkeys([*kinds["xg"].nlargest(1).index, *kinds.index[:3]]):
        own, row = shots[shots["kind"] == kind], kinds.loc[kind]
        text = f"{KINDS[kind].label}: {len(own)} of {count(len(shots), 'shot')}{' conceded' * conceded}, "
        text += f"worth {row['xg']:.1f} xG{', the most of any kind' * (not points)}."
        if not conceded and (shooters := claims.most(them, own["player_id"], 2)):
            text += f" Taken by {shooters}" + (
                f", set up by {by}." if (by := claims.most(them, own["passer_id"], 2)) else "."
            )
        points.append(Point(text, these(KINDS[kind].label, own["action_id"])))
    return points


def chances(rival: Scouted, conceded: bool) -> Rows:
    them, kinds, verb = rival.them, rival.kinds[conceded], "conceded" if conceded else "made"
    if kinds.empty:
        return []
    shots = them.mine(them.chances, conceded)
    maps = tuple(
        panels.moves(
            them,
            shots[shots["kind"] == kind],
            f"{KINDS[kind].label}, {'conceded' if conceded else 'created'}",
            f"{count(row['shots'], 'shot')}, each with a line from where it was set up. Goals are filled.",
            conceded,
        )
        for kind, row in kinds[:3].iterrows()
    )
    habits = rival.chances[rival.chances.index.isin(list(map(against, KINDS))) == conceded]
    points = commonest(rival, conceded) + [
        claims.trait(them, key, row) for key, row in habits[habits["clear"]].iterrows()
    ]
    rows = kinds.assign(
        label=[KINDS[kind].label for kind in kinds.index],
        verdict=kinds["z"].gt(0).map({True: "High", False: "Low"}).where(kinds["clear"].eq(True)),
    ).reset_index()

    def opened(column: Column) -> Column:
        counted = shots[shots["result"] == "success"] if column.key == "goals" else shots
        return replace(
            column, door=lambda row: these(row["label"], counted.loc[counted["kind"] == row["kind"], "action_id"])
        )

    columns = [
        Column("label", "Kind of move"),
        *map(
            opened,
            (Column("shots", "Shots", "%d"), Column("xg", "xG", "%.1f", bar=BAR), Column("goals", "Goals", "%d")),
        ),
        Column("value", "Shots a match", "%.1f"),
        Column("league", "League average", "%.1f"),
        Column("verdict", "Stands out"),
    ]
    caption = "Without penalties. Left and right are the attacker's."
    table = Table(f"Chances {verb}", rows, [it for it in columns if rows[it.key].notna().any()], caption)
    return [maps, (Points("How teams get at them" if conceded else "How they create chances", points), table)]


def by_score(rival: Scouted) -> list[Block]:
    them, table, points = rival.them, rival.by_score, []
    minutes = dict(
        zip(
            EVERY_STATE,
            90 * them.league.bottom[them.own, :, them.league.keys.get_loc("box_entries")].sum(0),
            strict=True,
        )
    )
    for state in STATES:
        rows = table.loc[state]
        keys = claims.standing_out(them, rows, 2) or comparison.leading(them.league, rows.loc[rows["p"] < 0.05, "z"], 1)
        for key in keys:
            measure, row = STYLE[key], rows.loc[key]
            text = (
                f"{claims.figure(measure, row['value'])} when {_WHEN[state]}, against "
                f"{claims.value(measure, row['level'])} when level. A typical team would go to "
                f"{claims.value(measure, row['level'] + row['usual'])}"
            )
            point = claims.with_clips(them, measure, text, state)
            points.append(
                Point(
                    f"{point.text} {'That is a clear change.' if row['clear'] else claims.MAY_BE_CHANCE}", point.clips
                )
            )
        if not keys:
            enough = rows["p"].notna().any()
            points.append(
                Point(
                    f"When {_WHEN[state]}, "
                    + ("they change about as much as most teams do." if enough else "there is too little to judge by.")
                )
            )
    keys = [key for key in _BY_SCORE if key in them.style.index]
    values = {state: table.loc[state, "value"] for state in STATES} | {"level": table.loc[STATES[0], "level"]}
    shown = [state for state in EVERY_STATE if minutes[state] >= 30]
    rows = pd.DataFrame({"key": keys, "label": [STYLE[key].label for key in keys]})
    rows = rows.assign(**{state: [claims.value(STYLE[key], values[state][key]) for key in keys] for state in shown})

    def column(state: str) -> Column:
        return Column(state, _WHEN[state].capitalize(), door=lambda row: them.clips(STYLE[row["key"]], state))

    spent = ", ".join(f"{minutes[state]:,.0f} {_WHEN[state]}" for state in EVERY_STATE)
    caption = f"Minutes: {spent}. Box entries are per 90 minutes. A state with under 30 minutes is left out."
    by_state = Table("By the score", rows, [Column("label", "Measure"), *map(column, shown)], caption)
    return [Points("When they lead or trail", points), *[by_state] * bool(keys and shown)] if len(table) else []
