"""A match that is written out event by event."""

import pandas as pd
import pytest

import fairshot
from fairshot.errors import NeedsData
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views.match import match
from fairshot.features.set_pieces.analysis import SetPieces
from fairshot.features.team_style.analysis import counted, teams
from fairshot.presentation.view import Chart, Points
from tests import inputs
from tests.features.teams import doors
from tests.inputs import AWAY, HOME, Match, as_csv, named, person, understat_season

REDS, BLUES = "statsbomb:1", "statsbomb:2"


def written_out():
    """StatsBomb's pitch is 120 by 80, with y = 0 on the attacker's left."""
    game, number = Match(), iter(range(2, 99))

    def spell(team):
        return {"possession": next(number), "possession_team": team}

    def played(player, at, start, end, held, to=None, kind=None, **more):
        ball = {"end_location": end, **more} | ({"recipient": person(to)} if to else {"outcome": named("Incomplete")})
        game.add("Pass", player, at, location=start, **held, **{"pass": ball | ({"type": named(kind)} if kind else {})})
        return {"key_pass_id": game.events[-1]["id"]}

    held = spell(HOME)
    for at in range(20):
        played(106 + at % 2, 5 + at, [60, 40], [58, 30], held, 107 - at % 2)
    held, high = spell(HOME), {"height": named("High Pass")}
    key = played(109, 100, [120, 0.1], [114, 48], held, 103, "Corner", body_part=named("Right Foot"), **high)
    game.shot(103, "Goal", (114, 48), at=102, extra=key, **held)
    played(211, 160, [60, 40], [50, 40], spell(AWAY), 206, "Kick Off")
    held = spell(HOME)
    played(110, 200, [120, 79.9], [114, 47], held, None, "Corner", technique=named("Outswinging"), **high)
    game.add("Clearance", 202, 202, location=[6, 33], **held)
    game.shot(106, at=206, location=(95, 40), **held)
    played(205, 300, [100, 0.1], [112, 35], spell(AWAY), None, "Throw-in")
    held = spell(HOME)
    played(107, 390, [40, 20], [100, 5], held, 109)
    played(109, 400, [110, 5], [104, 50], held, 111, cross=True)
    game.shot(111, at=402, location=(104, 50), **held)
    game.add("Own Goal Against", 102, 900, location=[3, 40], **spell(AWAY)).add("Own Goal For", team=AWAY, at=900)
    game.shot(211, "Goal", kind="Penalty", at=1500, extra={"end_location": [120, 37, 0.3]}, **spell(AWAY))
    game.add("Substitution", 111, 1600, substitution={"replacement": person(112)})
    game.add("Bad Behaviour", 204, 1700, bad_behaviour={"card": named("Red Card")})
    return game.whistle(1, 2700)


@pytest.fixture
def dataset(load):
    return load({"1001.json": written_out().bytes(), "m.json": inputs.fixtures((1001, 1, 2))})


def test_set_pieces_and_chances_are_read_as_they_were_played(dataset):
    own = SetPieces(teams.team(dataset, REDS))
    columns = ["kind", "side", "target", "swing", "guessed", "contact", "first_id", "shots"]
    assert own.taken[columns].fillna("").to_numpy().tolist() == [
        ["corner", "left", "far_post", "inswinging", True, "attack", "statsbomb:103", 1],
        ["corner", "right", "near_post", "outswinging", False, "defence", "statsbomb:202", 1],
        ["long_throw", "left", "elsewhere", "", False, "nobody", "", 0],
    ]
    assert list(own.team.chances["kind"]) == ["corner", "corner", "left_cross"]
    assert list(own.penalties(against=True)["placed"]) == ["left"] and own.penalties().empty


def test_the_report_names_the_scorers_the_changes_and_the_moments(dataset):
    view = match(match_story(dataset, "statsbomb:1001", REDS))
    assert view.detail.startswith("For Reds: Player 103 2′. For Blues: Player 102 (own goal) 16′; Player 211 26′ pen.")
    [moments] = [it for it in view.every_block if isinstance(it, Points)]
    assert [point.text for point in moments.items] == [
        "2′ Player 103 scores for Reds from a corner, set up by Player 109: 1–0.",
        "16′ Player 102 puts in an own goal: 1–1.",
        "26′ Player 211 scores for Blues from the penalty spot: 1–2.",
        "29′ Player 204 of Blues is sent off at 1–2.",
    ]
    charts = {it.title: it for it in view.every_block if isinstance(it, Chart)}
    assert "Substitutes: Player 112 for Player 111 27′." in charts["Reds, 4-3-3"].caption
    assert "red 29′" in str(charts["Blues, 4-3-3"].figure)


@pytest.mark.parametrize(("team_id", "lined_up"), [(REDS, True), (BLUES, False)])
def test_one_match_is_enough_for_every_view_and_claims_no_habit(load, team_id, lined_up):
    game = written_out()
    game.events = [it for it in game.events if lined_up or it["type"]["name"] not in ("Starting XI", "Substitution")]
    dataset = load({"1001.json": game.bytes()})
    for view in doors.every_view(dataset, team_id).values():
        doors.checked(view, 1)
        said = [point.text for it in view.every_block if isinstance(it, Points) for point in it.items]
        assert "chance" not in " ".join(said).replace("best chances", "")


def test_what_was_filtered_out_is_missing_and_shots_alone_have_no_style(dataset, load, monkeypatch):
    plain = counted.summed
    monkeypatch.setattr(
        counted, "summed", lambda play, matches, it: plain(play, matches.assign(unrecorded="tackle throw_in"), it)
    )
    values = fairshot.style(dataset).set_index(["team", "measure"])["value"]["Reds"]
    assert pd.isna(values["counter_press"]) and pd.isna(values["ppda"]) and values["possession"] == 24 / 26
    with pytest.raises(NeedsData, match="no match with its passes"):
        fairshot.style(load({"a.csv": as_csv(understat_season(4))}, "Shots"))
