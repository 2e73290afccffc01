"""A match is told from its own season's actions until all have been counted, and the figures are the same."""

import pandas as pd
import pytest

from fairshot.features.finder.analysis.plays import Plays
from fairshot.features.players.analysis import positions
from fairshot.features.team_style.analysis import counted, squad, teams
from tests.features.teams.test_one_match import REDS, written_out
from tests.inputs import Match, fixtures


@pytest.mark.parametrize("pressed_elsewhere", [False, True])
def test_one_season_gives_what_all_of_them_do(load, pressed_elsewhere):
    others = {number: Match(str(number)).shot(at=number) for number in range(1002, 1012)}
    for game in others.values():
        for at in range(5):
            game.add("Pass", 106, at, location=[60, 40], **{"pass": {"end_location": [70, 40]}})
    if pressed_elsewhere:  # which is all that tells a season without pressures from files that do not record them
        others[1011].add("Pressure", 105, 700, location=[80, 40])
    files = {f"{number}.json": game.bytes() for number, game in others.items()}
    files |= {"1001.json": written_out().bytes(), "cup.json": fixtures((1001, 1, 0), competition="Cup")}
    dataset = load(files | {"league.json": fixtures(*((number, 0, 0) for number in others))})

    alone, _ = teams.in_match(dataset, "statsbomb:1001", REDS)
    told = alone.measured, squad.players(alone), alone.chances
    assert alone.within == ("statsbomb:1001",) and not counted.sums.on_disk(dataset)
    counted.sums(dataset), positions.played(dataset)
    among_all, _ = teams.in_match(dataset, "statsbomb:1001", REDS)
    assert among_all.within == ()
    for ours, whole in zip(told, (among_all.measured, squad.players(among_all), among_all.chances), strict=True):
        pd.testing.assert_frame_equal(ours.reset_index(drop=True), whole.reset_index(drop=True))
    assert ("pressure" in Plays(dataset, alone.within).matches["unrecorded"][0]) != pressed_elsewhere
