"""The briefing on the next opponent. Its first page stands alone."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd

from fairshot import needs
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.opponent.analysis import shots as by_shots
from fairshot.features.opponent.analysis.briefing import Scouted, has_events, scouted
from fairshot.features.opponent.views import people, play, shots
from fairshot.features.season.analysis.team_matches import team_matches
from fairshot.features.set_pieces import views as set_pieces
from fairshot.features.team_style.analysis import squad, teams
from fairshot.features.team_style.analysis.teams import Team
from fairshot.features.team_style.views import claims, panels
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.views import model_notes
from fairshot.methods.style.measures import MEASURES
from fairshot.methods.team.coverage import USUAL_MATCHES
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.commands import Option
from fairshot.presentation.reports.briefing import freeze
from fairshot.presentation.reports.sharing import Draft
from fairshot.presentation.view import (
    EVERYTHING,
    SUMMARY,
    Briefing,
    Column,
    Figure,
    Figures,
    Parts,
    Point,
    Points,
    Rows,
    Table,
    in_parts,
)
from fairshot.questions import Step

NEXT = "next"


def draft(
    dataset: Dataset,
    *,
    opponent: Annotated[str | None, Option(f"the briefing on a team, by name or id; or '{NEXT}'", "TEAM")] = None,
    last: Annotated[int | None, Option("of the opponent's matches; default: 10", "N", between=(1, 10**6))] = None,
    my_team: Annotated[str | None, Option("who is to play that opponent; default: as in the app", "TEAM")] = None,
) -> Draft:
    dataset.require(needs.Has.SHOTS)
    if opponent in (None, NEXT) and (my_team or not fixtures.my_team(dataset)):
        raise FairshotError("Whose next opponent? Name the opponent, or choose your team on the Match report page.")
    team_id = fixtures.likely_opponent(dataset) if opponent in (None, NEXT) else teams.called(dataset, str(opponent))
    our_id, last = my_team and teams.called(dataset, my_team), last or USUAL_MATCHES
    if has_events(dataset, team_id, last):
        view = briefing(scouted(dataset, team_id, last, our_id))
    else:
        view = shots.opponent(by_shots.opponent(dataset, team_id, last))
    return Draft(dataset, [freeze(view)], view.title)


def briefing(rival: Scouted, shown: str = EVERYTHING) -> Briefing:
    them, notes = rival.them, claims.notes(rival.them)
    if them.matches["date"].isna().any():
        notes.append(
            "Without dates, all their matches are used. " + analyst_only(f"Add {needs.SUPPLIED_BY[needs.Has.DATES]}.")
        )
    blocks, rated = in_parts(PARTS, rival, notes, shown), xg.rated(them.dataset)
    return Briefing(
        them.dataset,
        claims.headline(them, them.style),
        _shape(them, rival.eleven),
        notes + model_notes.of_model(rated),
        [_figures(them), *blocks] if shown in (SUMMARY, EVERYTHING) else blocks,
        f"Held-out xG from {rated.title}. {claims.METHOD} "
        "A sentence that does not name the league just counts what happened.",
        [claims.scope(them)],
        f"Next opponent: {them.name}",
        blocks,
        None if shown == EVERYTHING else partial(briefing, rival),
    )


def _summary(rival: Scouted, notes: list[str]) -> Rows:
    them = rival.them
    if not rival.eleven:
        notes.append(
            "A likely eleven needs line-ups and dates. " + analyst_only(f"Add {needs.SUPPLIED_BY[needs.Has.MINUTES]}.")
        )
    threats = [*play.commonest(rival, False)[:1], *people.key_players(them, rival.players)[:2]]
    corners, pressing = set_pieces.summary(rival.set_pieces, False), claims.stated(them, "ppda", "high_regains")
    return [
        (*people.likely_eleven(them, rival.eleven), *claims.traits(them, them.style, "What to expect", 4, 3)),
        (Points("Their threat", threats or [Point("They had no shot.")]), *_in_short(rival)),
        (Points("At set pieces", corners.items[:3]), *[Points("Their pressing", pressing)] * bool(pressing)),
    ]


def _build_up(rival: Scouted, _notes: list[str]) -> Rows:
    if rival.eleven:
        return play.build_up(rival.them, list(rival.eleven.players.index), "the likely eleven")
    return play.build_up(rival.them, list(rival.players.index[:11]), "their most used players")


def _dead_balls(rival: Scouted, _notes: list[str]) -> Rows:
    own = rival.set_pieces
    return [
        set_pieces.corner_maps(own, False),
        (set_pieces.summary(own, False), set_pieces.summary(own, True)),
        tuple(set_pieces.penalties(own, False)),
    ]


def _key_players(rival: Scouted, notes: list[str]) -> Rows:
    them, points = rival.them, people.key_players(rival.them, rival.players)
    return [
        (Points("Who does what", points),) * bool(points),
        tuple(replace(it, first_rows=14) for it in panels.players(them, "Their players", rival.players)),
        tuple(
            shots.keeper_table(them.dataset, them.team_id, them.matches["match_id"], notes) if len(them.shots) else ()
        ),
    ]


def _shape(them: Team, eleven: squad.Eleven | None) -> str:
    if eleven is None:
        return ""
    played = squad.appearances(them)
    used = played[played["starter"]].drop_duplicates("match_id")["formation"].dropna()
    times = f", as in {(used == eleven.formation).sum()} of their last {len(used)} line-ups" * (len(used) > 1)
    if played["inferred"].any():
        return f"Judging by where they had the ball, their shape is nearest to a {eleven.formation}{times}."
    return f"Expect a {eleven.formation}{times}."


def _figures(them: Team) -> Figures:
    sides = team_matches(them.dataset).sides.merge(them.matches[["match_id", "team_id"]])
    margin, shot = np.sign(sides["goals"] - sides["goals_against"]), Step(type="any_shot")
    items = []
    if margin.notna().all():
        items.append(Figure("Won – drawn – lost", " – ".join(str((margin == it).sum()) for it in (1, 0, -1))))
        items.append(Figure("Goals for – against", f"{sides['goals'].sum():.0f} – {sides['goals_against'].sum():.0f}"))
    for end, words in (("", "for"), ("_against", "against")):
        clips = them.ask(f"Shots {words}", shot, against=bool(end))
        items.append(Figure(f"xG {words}, a match", f"{sides[f'xg{end}'].mean():.2f}", "With penalties.", clips))
    for key in them.style.index.intersection(["possession", "field_tilt"]):
        measure = MEASURES[key]
        said = claims.value(measure, them.style.at[key, "value"])
        items.append(Figure(measure.label, said, f"Their share {measure.unit}.", them.clips(measure)))
    return Figures(items)


def _route(attack: Team, defence: Team, key: str, row: pd.Series) -> Point:
    made, allowed = MEASURES[key], MEASURES[row["allowed"]]
    ours, theirs = attack.measured.loc[key], defence.measured.loc[allowed.key]
    rates = [claims.value(made, ours[it]) for it in ("value", "league")]
    text = (
        f"{attack.name} {made.high} ({'; league '.join(rates)}), and {defence.name} {allowed.high}: "
        f"{claims.amount(allowed, theirs['value'])}, against the league's {claims.value(allowed, theirs['league'])}"
    )
    sure = [team.name for team, clear in ((attack, row["clear"]), (defence, row["clear_allowed"])) if clear]
    verdict = {
        0: "Either may be chance.",
        1: f"Only the habit of {''.join(sure)} is clear; the other may be chance.",
        2: "Both are clear habits.",
    }
    point = claims.with_clips(defence, allowed, text)
    return Point(f"{point.text} {verdict[len(sure)]}", point.clips)


def _openings(rival: Scouted, most: int) -> list[Point]:
    """Where we match up, and then whatever else they allow."""
    routes, weak = rival.openings, rival.weaknesses
    points = [_route(rival.us, rival.them, key, row) for key, row in routes.iterrows()] if rival.us else []
    points += [claims.trait(rival.them, key, row) for key, row in weak.drop(routes["allowed"]).iterrows()]
    return points[:most] or [
        Point("They allow no kind of chance much more than the league does."),
        *play.commonest(rival, True)[:1],
    ]


def _in_short(rival: Scouted) -> list[Points]:
    return [Points("Where to hurt them", _openings(rival, 2))] if rival.them.league_matches else []


def _match_up(rival: Scouted, notes: list[str]) -> Rows:
    them, us = rival.them, rival.us
    if not them.league_matches:
        return []
    if us is None or not us.league_matches:
        notes.append(
            "Setting their weaknesses against our strengths needs our own team's matches. "
            + analyst_only("Choose your team on the Match report page.")
        )
        return [(Points("What they allow", _openings(rival, 5)),)]
    risks = [_route(them, us, key, row) for key, row in rival.risks[:3].iterrows()]
    caption = f"From the last {claims.matches(us)} of {us.name}. Left and right are the attacker's."
    ours = Points(f"Where {us.name} can hurt them", _openings(rival, 4), caption)
    routes = rival.openings
    rows = pd.DataFrame(
        {
            "key": routes.index,
            "allowed": routes["allowed"].to_numpy(),
            "label": [MEASURES[key].label for key in routes.index],
            "ours": [us.actions(MEASURES[key]) for key in routes.index],
            "theirs": [them.actions(MEASURES[key]) for key in routes["allowed"]],
        }
    )
    columns = [
        Column("label", "Route"),
        Column("ours", "We created", "%d", door=lambda row: us.clips(MEASURES[row["key"]])),
        Column("theirs", "They allowed", "%d", door=lambda row: them.clips(MEASURES[row["allowed"]])),
    ]
    return [
        (Points(f"Where they can hurt {us.name}", risks),) * bool(risks),
        (ours, *[Table("Both sides of each route", rows, columns)] * bool(len(rows))),
    ]


PARTS: Parts[Scouted] = {
    SUMMARY: _summary,
    "Style": lambda rival, _: [panels.profile(rival.them)],
    "Build-up": _build_up,
    "Pressing": lambda rival, _: play.pressing(rival.them),
    "Their chances": lambda rival, _: play.chances(rival, False),
    "Chances against them": lambda rival, _: play.chances(rival, True),
    "Set pieces": _dead_balls,
    "Key players": _key_players,
    "Score and bench": lambda rival, _: [tuple(play.by_score(rival)), tuple(people.substitutions(rival.them))],
    "Our strengths, their weaknesses": _match_up,
}
