"""My team's week: the last match, the next opponent, and what has changed."""

from contextlib import suppress

import numpy as np
import pandas as pd

from fairshot.datasets import fixtures, names
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.home.analysis import week
from fairshot.features.home.analysis.league import as_stored
from fairshot.features.home.views.topics import Finding, Topic
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match
from fairshot.features.opponent.analysis.briefing import has_events
from fairshot.features.outlook.analysis.outlook import outlook
from fairshot.features.season import views as season
from fairshot.features.season.analysis.team_matches import team_matches
from fairshot.features.team_style.analysis import teams
from fairshot.features.team_style.views import claims
from fairshot.features.xg.views import model_notes
from fairshot.methods.team.coverage import USUAL_MATCHES
from fairshot.needs import Has
from fairshot.presentation import team_colours
from fairshot.presentation.charts import shot_map
from fairshot.presentation.view import Chart
from fairshot.presentation.wording import count, listed, ordinal
from fairshot.workspace.jobs import NotStored

_FORM = 5  # matches


def _last_match(dataset: Dataset) -> Finding:
    team_id = fixtures.usual_team(dataset)
    story = match_story(dataset, fixtures.newest(dataset, team_id), team_id)
    side = story.side
    day = f", on {side['date']:%d %b %Y}" if pd.notna(side["date"]) else ""
    notes = [f"The newest match of {side['team']} in the data{day}."]
    notes += season.without_own_goals(side.to_frame().T, "the score")
    if Has.OUTCOMES not in dataset.has:  # there is then no card on the model to say where the xG is from
        notes += model_notes.of_model(story.every.rated)
    chart = _pitch(
        dataset, "The last match's shots", story.shots, team_id, (side["team"], side["opponent"]), side["opponent_id"]
    )
    return Finding(*match.answer(side), notes, chart, {"team": team_id, "match": side["match_id"]})


def _next_opponent(dataset: Dataset) -> Finding:
    ours, labels = fixtures.usual_team(dataset), fixtures.team_labels(dataset)
    if (fixture := week.next_fixture(dataset, ours)) is not None:
        theirs, where = fixture["opponent_id"], {True: " at home", False: " away", None: ""}[fixture["home"]]
        called = labels.get(theirs) or fixtures.listed_names(dataset).get(theirs, "a team that has no match here")
        headline, notes = f"{labels[ours]} play {called}{where} on {fixture['date']:%a %d %b %Y}.", []
    elif (theirs := fixtures.likely_opponent(dataset)) != ours:
        headline = f"The data has no further fixture for {labels[ours]}, so here are {labels[theirs]}."
        notes = ["Of this season's opponents, they were met longest ago. The briefing can be on any team."]
    else:
        raise NeedsData("The next opponent takes a second team. Add their matches, or a file of fixtures.")
    if theirs not in labels.index:
        return Finding(headline, "The data has none of their matches.")
    every = team_matches(dataset)
    last = every.sides[(every.sides["team_id"] == theirs) & every.sides["gap"].isna()][-_FORM:]
    if last.empty or last["date"].isna().any():
        return Finding(headline, "", notes, address={"opponent": theirs})
    shots = names.with_names(dataset, every.shots_in(list(last["match_id"])))
    chart = _pitch(dataset, "Their recent shots", shots, theirs, (labels[theirs], "Their opponents"), None)
    detail = f"{_habits(dataset, theirs)} {_form(labels[theirs], last)}".strip()
    return Finding(headline, detail, notes, chart, {"opponent": theirs})


def _habits(dataset: Dataset, team_id: str) -> str:
    """Once they have been worked out."""
    with suppress(NotStored, NeedsData):
        if Has.ALL_EVENTS in dataset.has and has_events(stored := as_stored(dataset), team_id):
            them = teams.team(stored, team_id, USUAL_MATCHES)
            return claims.headline(them, them.style)
    return ""


def _form(team: str, last: pd.DataFrame) -> str:
    chances = f"had chances worth {last['xg'].mean():.1f} xG a match, and allowed {last['xg_against'].mean():.1f}"
    results = np.sign(last["goals"] - last["goals_against"])
    if results.isna().any() or last["own_goals_unknown"].any():
        return f"In their last {count(len(last), 'match', 'matches')} in the data, {team} {chances}."
    record = listed(
        [f"{verb} {n}" for verb, sign in (("won", 1), ("drew", 0), ("lost", -1)) if (n := (results == sign).sum())]
    )
    return f"Of their last {count(len(last), 'match', 'matches')} in the data, {team} {record}. They {chances}."


def _pitch(
    dataset: Dataset, title: str, shots: pd.DataFrame, team_id: str, called: tuple[str, str], other_id: str | None
) -> Chart | None:
    if shots["x"].isna().all():
        return None
    return Chart(title, shot_map.both_ends(shots, team_id, called, team_colours.of(dataset, team_id, other_id)))


def _changed(dataset: Dataset) -> Finding:
    team_id = fixtures.usual_team(dataset)
    if not (moved := week.moved(dataset, team_id)):
        raise NeedsData("A place in the table takes a whole league's results, with their dates. Add a file of results.")
    league, own = moved.league, moved.table.loc[team_id]
    step = own["place_before"] - own["place"] if own["played_before"] else 0
    move = f", {'up' if step > 0 else 'down'} from {ordinal(own['place_before'])}" * bool(step)
    played, won = own["played"] - own["played_before"], own["points"] - own["points_before"]
    took = f"took {count(won, 'point')} from {count(played, 'match', 'matches')}" if played else "did not play"
    detail = f"In the week to {moved.until:%d %b %Y} they {took}."
    with suppress(NeedsData):
        if len((ahead := outlook(dataset, league.competition, league.season)).coming):
            end = ahead.teams.loc[team_id]
            detail += (
                f" They are heading for {end['final_points']:.0f} points, with an 8 in 10 chance of "
                f"{end['low']} to {end['high']}."
            )
    return Finding(
        f"{own['team']} are {ordinal(own['place'])}{move}, with {count(own['points'], 'point')} from "
        f"{count(own['played'], 'match', 'matches')}.",
        detail,
        address={"competition": league.competition, "season": league.season, "team": team_id},
    )


LAST_MATCH = Topic("Last match", "matches", "Open the match report", _last_match)
NEXT_OPPONENT = Topic("Next opponent", "next_opponent", "Open the briefing", _next_opponent)
CHANGED = Topic("What changed this week", "season", "See the season", _changed)
TOPICS = (LAST_MATCH, NEXT_OPPONENT, CHANGED)
