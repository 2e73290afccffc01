"""How does this team play?"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from fairshot import needs
from fairshot.datasets import fixtures
from fairshot.features.team_style.analysis import profile, squad
from fairshot.features.team_style.analysis.teams import Team
from fairshot.features.team_style.charts import measures
from fairshot.features.team_style.views import claims, panels
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.views import model_notes
from fairshot.methods.style.measures import STYLE
from fairshot.methods.team.selection import in_places
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import marks
from fairshot.presentation.view import (
    BAR,
    EVERYTHING,
    PERCENT,
    PLAYER,
    SUMMARY,
    TEAM,
    Block,
    Briefing,
    Chart,
    Column,
    Parts,
    Point,
    Points,
    Table,
    in_parts,
)
from fairshot.presentation.wording import count, listed
from fairshot.questions import Question, ask

THROUGH_THE_SEASON = "Through the season"
_MAIN = ("possession", "field_tilt", "long_pass_share", "directness", "ppda", "defensive_height", "counter_attacks")
_SQUAD_COLUMNS = [
    Column("name", "Player", link=PLAYER),
    Column("position", "Position"),
    Column("starts", "Starts", "%d"),
    Column("came_on", "As a sub", "%d"),
    Column("minutes", "Minutes", "%,d"),
    Column("percent", "Share of minutes", "%.0f%%", bar=PERCENT),
]


def measure_labels(team: Team) -> dict[str, str]:
    """The one that stands out most comes first."""
    return {key: STYLE[key].label for key in [*claims.standing_out(team, team.style, 1), *STYLE]}


def parts(key: str = "") -> Parts[Team]:
    return {
        SUMMARY: _summary,
        THROUGH_THE_SEASON: lambda team, _: [_season(team, key or next(iter(measure_labels(team))))],
        "The squad": _squad,
        "Teams that play alike": _alike,
        "In numbers": lambda team, _: [(claims.every_measure(team, team.style, "Every measure"),)],
    }


def team_profile(team: Team, key: str = "", shown: str = EVERYTHING) -> Briefing:
    """`key` is the measure that is followed through the season."""
    notes, clear = claims.notes(team), int(team.style["clear"].sum())
    detail = f"Over {claims.matches(team)}, they clearly differ from the league on "
    detail += f"{clear} of {count(len(team.style), 'measure')}."
    rows = in_parts(parts(key), team, notes, shown)
    return Briefing(
        team.dataset,
        claims.headline(team, team.style),
        detail * bool(clear),
        notes,
        rows,
        claims.METHOD,
        [claims.scope(team)],
        f"How {team.name} play",
        rows,
        None if shown == EVERYTHING else partial(team_profile, team, key),
    )


def _summary(team: Team, _notes: list[str]) -> list[tuple[Block, ...]]:
    """Without a league there are only their own figures."""
    if not team.league_matches:
        return [(Points("Their figures", points),)] if (points := claims.stated(team, *_MAIN)) else []
    return [
        (*panels.entries(team, "How they enter the final third"), *panels.pressing(team, "Where they press")),
        tuple(claims.traits(team, team.style, "What marks them out", 6, 3)),
        panels.profile(team),
    ]


def _season(team: Team, key: str) -> tuple[Block, ...]:
    if (
        key not in team.style.index
        or team.season.sum() < 2
        or (rows := profile.through_season(team, key))["date"].isna().any()
    ):
        return ()
    measure = STYLE[key]
    said = [claims.value(measure, it) for it in rows["value"]]
    rows = rows.assign(day=rows["date"].dt.strftime("%d %b"), hover=marks.written("v {}: {}", rows["opponent"], said))
    league = team.measured.at[key, "league"]
    figure = measures.trend(rows, league, measure.label, measure.is_share, panels.colour(team), profile.WINDOW)

    def door(match_id: str) -> Question | None:
        return team.with_matches(team.season & np.asarray(team.league.sides["match_id"] == match_id)).clips(measure)

    caption = f"Each dot is a match. Over the chosen matches: {claims.amount(measure, team.style.at[key, 'value'])}."
    chart = Chart("Match by match", figure, caption, clips=team.with_matches(team.season).clips(measure), door=door)
    return (chart, *_moved(team))


def _moved(team: Team) -> list[Points]:
    if not (moved := profile.moved(team)):
        return []
    lately, table = moved
    points = [
        claims.with_clips(
            lately,
            STYLE[key],
            f"{STYLE[key].label}: {'up' if table.at[key, 'z'] > 0 else 'down'} from "
            f"{claims.value(STYLE[key], table.at[key, 'before'])} to "
            + (claims.value if STYLE[key].bare else claims.amount)(STYLE[key], table.at[key, "value"]),
        )
        for key in claims.standing_out(team, table, 4)
    ]
    caption = f"Their last {len(lately.matches)} matches against the earlier ones, allowing for fixtures and scores."
    return [Points("What has changed", points or [Point("Nothing has clearly changed.")], caption)]


def _squad(team: Team, notes: list[str]) -> list[tuple[Block, ...]]:
    played, minutes = squad.appearances(team), squad.minutes(team)
    if played.empty:
        notes.append("Who plays where needs line-ups. " + analyst_only(f"Add {needs.SUPPLIED_BY[needs.Has.MINUTES]}."))
        return []
    rows = minutes.assign(name=minutes.index.map(team.names(minutes.index))).reset_index()
    caption = "Positions are inferred from where they had the ball." * bool(played["inferred"].any())
    return [
        (*_who_plays_where(team, played), Table("Minutes", rows, _SQUAD_COLUMNS, caption, "player_id", first_rows=40))
    ]


def _who_plays_where(team: Team, played: pd.DataFrame) -> list[Chart]:
    starters = played[played["starter"]].dropna(subset=["formation", "position"])
    if (shapes := starters.drop_duplicates("match_id")["formation"].value_counts()).empty:
        return []
    starters = starters[starters["formation"] == shapes.index[0]]
    layouts = starters.sort_values("position").groupby("match_id")["position"].agg(tuple)
    short, labels = claims.short_names(team, starters["player_id"]), []
    places = layouts.value_counts().index[0]
    slot = starters.groupby("match_id")["position"].transform(lambda own: in_places(list(own), places))
    for at in range(len(places)):
        starts = starters.loc[slot == at, "player_id"].value_counts()[:3]
        labels.append([f"{short[player]} {times}" for player, times in starts.items()])
    figure = panels.line_up(places, [it[0] for it in labels], [it[1:] for it in labels], panels.colour(team))
    used = listed([f"{name} ({times})" for name, times in shapes.items()], 9)
    caption = f"Starts in each position of the {shapes.index[0]}. Shapes at kick-off: {used}."
    return [Chart("Who plays where", figure, caption + f" {panels.INFERRED}" * bool(starters["inferred"].any()))]


def _alike(team: Team, notes: list[str]) -> list[tuple[Block, ...]]:
    if (nearest := profile.alike(team)).empty:
        return []
    notes += model_notes.of_model(xg.rated(team.dataset))
    labels, our_id = fixtures.team_labels(team.dataset), fixtures.my_team(team.dataset)
    our_id = our_id if our_id and (team.league.sides["team_id"] == our_id).any() else team.team_id
    kind = [it for it in (team.team_id, *nearest.index) if it != our_id]
    done, we = profile.record(team, our_id, kind), labels[our_id]
    met = done.matches.assign(
        score=marks.written("{:.0f}–{:.0f}", done.matches["goals"], done.matches["goals_against"])
    )
    by_rival = met.groupby("opponent_id").agg(
        scores=("score", ", ".join), xg=("xg", "mean"), xg_against=("xg_against", "mean")
    )
    shared = nearest["shared"].map(lambda own: listed([claims.habit(*it) for it in own.items()]) or None)
    order = [*[team.team_id] * (our_id != team.team_id), *nearest.index]
    rows = (
        by_rival.reindex(order).assign(team=labels, shared=shared, distance=nearest["distance"]).rename_axis("team_id")
    )

    def shots(side: str) -> Callable[[pd.Series], Question | None]:
        def door(row: pd.Series) -> Question | None:
            ids = tuple(met.loc[met["opponent_id"] == row["team_id"], "match_id"])
            return ask("Shots", ids, type="any_shot", **{side: our_id}) if ids else None

        return door

    columns = [
        Column("team", "Team", link=TEAM),
        Column(
            "distance", "Style gap", "%.2f", "0 is identical. Two teams picked at random are about 1.4 apart.", bar=BAR
        ),
        Column("shared", "What both do"),
        Column("scores", "Results"),
        Column("xg", "xG for", "%.2f", "A match.", door=shots("team")),
        Column("xg_against", "xG against", "%.2f", door=shots("opponent")),
    ]
    caption = f"The scores and xG are those of {we} against each, that season."
    blocks: list[tuple[Block, ...]] = [
        (Table("The nearest in style", rows.reset_index(), columns, caption, "team_id"),)
    ]
    if len(met) and pd.notna(done.rest):
        verdict = f"Allowing for how good the opponents are, the gap is {done.gap:+.2f}, which "
        verdict += "is a clear difference." if abs(done.gap) > done.reach else "may be chance."
        text = (
            f"In {count(len(met), 'match', 'matches')} against these teams, {we} had "
            f"{count(met['shots'].sum(), 'shot')} and an xG difference of {done.balance:+.2f} a match; "
            f"against the rest, {done.rest:+.2f}. {verdict}"
        )
        clips = ask("Shots", tuple(met["match_id"]), type="any_shot", team=our_id)
        blocks.insert(0, (Points("Against this kind of team", [Point(text, clips)]),))
    return blocks
