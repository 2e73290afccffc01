"""The pictures and tables of a team's play that a match report, a profile and a briefing share."""

from collections.abc import Collection
from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd

from fairshot.features.team_style.analysis import squad
from fairshot.features.team_style.analysis.teams import Team
from fairshot.features.team_style.charts import attacking_end, measures, pitches
from fairshot.features.team_style.views import claims
from fairshot.methods.style import passing
from fairshot.methods.style.measures import ENTRIES, GRID, MEASURES, PRESSING, STYLE, WITH_BALL
from fairshot.presentation import team_colours
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.view import BAR, PLAYER, Chart, Column, Table
from fairshot.presentation.wording import count
from fairshot.questions import Question, Step, ask, these

INFERRED = "The files give no positions, so this is inferred from where the players had the ball, and can be wrong."
_MOST_LINKS, _LEAST_PASSES = 24, 3
_PLAYER_COLUMNS = [
    Column("name", "Player", link=PLAYER),
    Column("position", "Position"),
    Column("minutes", "Minutes", "%d"),
    Column("passes", "Passes", "%d", bar=BAR),
    Column("completed", "Passes completed", "%d"),
    Column("progressive", "Progressive actions", "%d", "Passes and carries that gain a quarter of the way to goal."),
    Column("box_entries", "Box entries", "%d", "Passes and carries from outside it."),
    Column("take_ons", "Take-ons won", "%d"),
    Column("key_passes", "Key passes", "%d", "Passes that set up a shot."),
    Column("shots", "Shots", "%d"),
    Column("xg", "xG", "%.2f", "With penalties.", bar=BAR),
    Column("goals", "Goals", "%d"),
    Column("ball_wins", "Ball wins", "%d", "Tackles and interceptions."),
    Column("aerials", "Headers won", "%d"),
]
# Charts that other features draw with figures of their own.
line_up, zones, landings = pitches.line_up, pitches.zones, pitches.landings
at_the_goal, lines_at_the_goal = attacking_end.drawn, attacking_end.lines


def colour(team: Team, against: bool = False) -> str:
    rivals = team.matches["opponent_id"].unique()
    if team.second:
        return team_colours.of(team.dataset, rivals[0], team.team_id)[not against]
    return team_colours.of(team.dataset, team.team_id, rivals[0] if len(rivals) == 1 else None)[against]


def one_action(action_id: str) -> Question:
    return ask(ids=action_id)


def profile(team: Team) -> tuple[Chart, ...]:
    rows = team.style.dropna(subset="league")
    said = {key: claims.value(STYLE[key], number) for key, number in rows["value"].items()}
    rows = rows.assign(
        label=[f"{STYLE[key].label} ({words})" for key, words in said.items()],
        hover=[
            f"{claims.amount(STYLE[key], row['value'])}; league {claims.value(STYLE[key], row['league'])}"
            for key, row in rows.iterrows()
        ],
    )
    others, with_ball = (
        team.peers.drop(team.team_id, errors="ignore"),
        [STYLE[it].group == WITH_BALL for it in rows.index],
    )
    titles = {True: "Style with the ball", False: "Style without the ball, and in transition"}
    return tuple(
        Chart(
            titles[bool(has)],
            measures.profile(own, others, colour(team)),
            "The line through each dot is where their true level is likely to lie.",
            door=lambda key: team.clips(STYLE[key]),
        )
        for has, own in rows.groupby(np.array(with_ball, bool), sort=False)
    )


def network(team: Team, players: Collection[str], title: str, who: str) -> tuple[list[Chart], pd.DataFrame]:
    """With its links, the busiest first."""
    nodes, links = passing.network(team.play, team.team_id, players) if len(players) else (pd.DataFrame(),) * 2
    if links.empty:
        return [], links
    least = min(_LEAST_PASSES, links["passes"].max())
    drawn = links[(links["passes"] >= least) & links[["one", "other"]].isin(list(nodes.index)).all(axis=1)][
        :_MOST_LINKS
    ]
    if drawn.empty:
        return [], links
    figure = pitches.network(
        nodes.assign(name=nodes.index.map(claims.short_names(team, nodes.index))), drawn, colour(team)
    )
    caption = (
        f"Completed open-play passes between {who}, each at their average position. "
        f"The lines are the {count(len(drawn), 'busiest pair')}; the thickest is "
        f"{count(drawn['passes'].max(), 'pass', 'passes')}."
    )
    every = team.ask(title, passing.between(team.team_id, sorted({*links["one"], *links["other"]})))
    return [Chart(title, figure, caption, clips=every, door=lambda at: link(team, links.loc[int(at)]))], links


def link(team: Team, pair: pd.Series) -> Question:
    return team.ask("Passes between two players", passing.between(team.team_id, (pair["one"], pair["other"])))


def entries(team: Team, title: str) -> list[Chart]:
    """Of one match the counts, with each entry into the box; of more, the rate beside the league's."""
    rows, single = team.measured.loc[[it.key for it in ENTRIES.values()]], len(team.matches) == 1
    if rows["value"].isna().any():
        return []
    amounts = rows["top" if single else "value"]
    league = [f" (league {it:.1f})" if pd.notna(it) and not single else "" for it in rows["league"]]
    texts = [f"{it:.{0 if single else 1}f}{beside}" for it, beside in zip(amounts, league, strict=True)]
    box = STYLE["box_entries"].top.steps[0]
    into_box = team.play.found(team.step(box))[: None if single else 0]
    figure = pitches.entries(dict(zip(ENTRIES, amounts, strict=True)), texts, into_box, colour(team))
    caption = "Completed passes and carries into the final third, by channel"
    caption += (
        f". Thin arrows are their {count(len(into_box), 'entry', 'entries')} into the box."
        if single
        else ", per match."
    )
    every = msgspec.structs.replace(ENTRIES["left"].top.steps[0], end="final_third")
    clips = team.ask("Entries into the box", box) if single else team.ask("Entries into the final third", every)
    return [
        Chart(
            title, figure, caption, clips=clips, door=lambda side: team.clips(replace(ENTRIES[side], label="Entries"))
        )
    ]


def pressing(team: Team, title: str) -> list[Chart]:
    """Of one match the counts; of more, the rate, shaded where it is above the league's."""
    rows, single = team.measured.loc[[it.key for it in PRESSING]], len(team.matches) == 1
    if rows["value"].isna().all():
        return []
    amounts = rows["top" if single else "value"].fillna(0)
    caption = f"Tackles, interceptions and fouls{', per match' * (not single)}. They defend the goal on the left."
    strengths, hover = amounts / max(amounts.max(), 1), marks.written("{:.0f} challenges", rows["top"])
    if team.league_matches and not single:
        strengths = (rows["z"] - 1) / 3
        hover = marks.written("{:.0f} challenges; the league has {:.1f} a match here", rows["top"], rows["league"])
        caption += " Shaded where that is more than the league, and more strongly the surer that is."
    texts = [f"{it:.{0 if single else 1}f}" for it in amounts]
    figure = pitches.zones(texts, [colour(team)] * len(GRID), strengths, hover)

    def door(at: str) -> Question | None:
        return team.clips(replace(PRESSING[int(at)], label="Challenges"))

    return [Chart(title, figure, caption, clips=team.clips(MEASURES["defensive_height"]), door=door)]


def moves(team: Team, shots: pd.DataFrame, title: str, caption: str, against: bool) -> Chart:
    rows = claims.told(team, shots)
    figure = attacking_end.moves(rows.assign(words=list(map(theme.text, rows["words"]))), colour(team, against))
    return Chart(title, figure, caption, clips=these(title, shots["action_id"]), door=one_action)


def players(team: Team, title: str, rows: pd.DataFrame) -> list[Table]:
    """`rows` are of `squad.players`."""

    def opened(column: Column) -> Column:
        if (step := squad.COUNTS.get("shots" if column.key == "xg" else column.key)) is None:
            return column
        return replace(
            column, door=lambda row: of_player(team, column.label, step, row["player_id"]) if row[column.key] else None
        )

    columns = [opened(it) for it in _PLAYER_COLUMNS if it.key in rows and rows[it.key].notna().any()]
    caption = "Positions are inferred from where they had the ball." * bool(squad.appearances(team)["inferred"].any())
    brief = [it.key for it in columns if it.key not in ("completed", "aerials")]
    table = Table(title, rows.reset_index(), columns, caption, "player_id", brief, first_rows=18)
    return [table] if len(rows) else []


def of_player(team: Team, title: str, step: Step, player_id: str) -> Question:
    return team.ask(title, msgspec.structs.replace(step, player=(player_id,)))
