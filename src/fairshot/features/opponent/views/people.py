"""Who will play, who matters, and who comes on."""

import msgspec
import pandas as pd

from fairshot.features.team_style.analysis import squad
from fairshot.features.team_style.analysis.squad import Eleven
from fairshot.features.team_style.analysis.teams import Team
from fairshot.features.team_style.views import claims, panels
from fairshot.presentation.view import BAR, PLAYER, Block, Chart, Column, Point, Points, Table
from fairshot.presentation.wording import count, listed, ordinal
from fairshot.questions import Question, Step, these

_IN_THE_RUNNING = 0.2
_ROLES = {
    "key_passes": "sets up the most shots",
    "progressive": "moves the ball forward most, by passing or carrying",
    "take_ons": "beats the most defenders",
    "ball_wins": "makes the most tackles and interceptions",
    "aerials": "wins the most headers",
}


def likely_eleven(them: Team, eleven: Eleven | None) -> list[Chart]:
    if eleven is None:
        return []
    rows, chosen = eleven.players, eleven.selection
    others = eleven.others[eleven.others >= _IN_THE_RUNNING][:4]
    short = claims.short_names(them, [*rows.index, *others.index, *eleven.sent_off])
    odds = {
        player: f"{round(20 * it) * 5}%" for player, it in pd.concat([rows["chance"], others]).clip(0.05, 0.95).items()
    }
    under = [
        [", ".join([*[odds[it]] * bool(chosen.weights), *["recalled"] * (not rows.at[it, "started"])])]
        for it in rows.index
    ]
    said = ["The percentage is each player's chance of starting." * bool(chosen.weights)]
    if len(others):
        said.append(
            f"Next in line: {listed([short[it] + f' ({odds[it]})' * bool(chosen.weights) for it in others.index])}."
        )
    said += [f"Sent off last time: {listed([short[it] for it in eleven.sent_off])}."] if eleven.sent_off else []
    said.append("From earlier line-ups alone, without news of injuries or bans.")
    if chosen.likely:
        said.append(
            f"On past matches this got {chosen.likely:.1f} of the 11 right; naming the previous eleven got "
            f"{chosen.last:.1f}."
        )
    said.append(panels.INFERRED * bool(squad.appearances(them)["inferred"].any()))
    figure = panels.line_up(list(rows["position"]), [short[it] for it in rows.index], under, panels.colour(them))
    return [Chart(f"Likely eleven: {eleven.formation}", figure, " ".join(filter(None, said)))]


def key_players(them: Team, rows: pd.DataFrame) -> list[Point]:
    """`rows` are of `squad.players`."""
    points = []
    if "shots" in rows and rows["xg"].max() > 0:
        best = rows.loc[rows["xg"].idxmax()]
        text = (
            f"{best['name']} gets the best chances: {count(best['shots'], 'shot')}, worth {best['xg']:.1f} of their "
            f"{rows['xg'].sum():.1f} xG, and {count(best['goals'], 'goal')}."
        )
        points.append(Point(text, panels.of_player(them, "Shots", squad.COUNTS["shots"], best.name)))
    for key, role in _ROLES.items():
        if key in rows and rows[key].max() > 0:
            top = rows[rows[key] == rows[key].max()]
            level = f" Level with {listed(list(top['name'][1:]))}." * (len(top) > 1)
            text = f"{top['name'].iloc[0]} {role}: {top[key].iloc[0]:,.0f} of their {rows[key].sum():,.0f}.{level}"
            points.append(Point(text, panels.of_player(them, top["name"].iloc[0], squad.COUNTS[key], top.index[0])))
    return points


def substitutions(them: Team) -> list[Block]:
    step = Step(type="substitution")
    if (made := them.play.found(them.step(step))).empty:
        return []
    made["at"] = made["minute"] + 1
    first = made.drop_duplicates("match_id")
    every = f"They made {count(len(made), 'change')} in {claims.matches(them)}."
    points = [Point(every, them.ask("Substitutions", step))]
    for words, rows in (
        ("", first),
        (" when ahead", first.query("state == 'leading'")),
        (" when behind", first.query("state == 'trailing'")),
    ):
        if len(rows) > 1:
            low, middle, high = rows["at"].quantile([0, 0.5, 1]).round().astype(int)
            text = f"The first change{words} comes around the {ordinal(middle)} minute: "
            text += f"from {low}′ to {high}′, in {len(rows)} matches."
            points.append(Point(text, these("First substitutions", rows["action_id"])))
    rows = made.groupby("recipient_id").agg(times=("at", "size"), at=("at", "median"))
    rows["replaces"] = [claims.most(them, made.loc[made["recipient_id"] == it, "player_id"], 2) for it in rows.index]
    rows = (
        rows.assign(name=rows.index.map(them.names(rows.index)))
        .sort_values("times", ascending=False, kind="stable")
        .reset_index()
    )

    def door(row: pd.Series) -> Question:
        return them.ask("Substitutions", msgspec.structs.replace(step, recipient=(row["recipient_id"],)))

    columns = [
        Column("name", "Comes on", link=PLAYER.by("recipient_id")),
        Column("times", "Times", "%d", door=door, bar=BAR),
        Column("at", "Usual minute", "%d"),
        Column("replaces", "Replaces"),
    ]
    return [Points("Substitutions", points), *[Table("From the bench", rows, columns, first_rows=6)] * bool(len(rows))]
