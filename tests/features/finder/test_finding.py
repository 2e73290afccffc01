"""What the Finder says of a match whose every action is known."""

import json

import numpy as np
import pandas as pd
import pytest

import fairshot
from fairshot import questions
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.finder.analysis import finding, ready, standing
from fairshot.features.finder.views import found as views
from fairshot.features.xg.analysis import xg
from fairshot.methods.sequences import comparison
from fairshot.questions import Question, Step, ask
from fairshot.shell import cli
from tests.features.finder.inputs import FILES, FIRST_HALF_S
from tests.inputs import as_csv, understat_season

SWITCH = {"steps": [{"type": "pass", "team": "Reds", "tags": ["switch"]}, {"type": "shot", "within_s": 15}]}


@pytest.fixture
def match(load):
    return load(FILES)


def test_the_command_and_python_give_a_row_for_each_sequence(match, tmp_path, capsys):
    (query := tmp_path / "q.json").write_text(json.dumps(SWITCH), "utf-16")
    assert cli.main(["find", "--dataset", "Test", "--query", str(query)]) == 0
    ids = match.actions.query("elapsed_s in (4, 10) and type in ('pass', 'shot')")["action_id"]
    heading = "match,period,start_s,end_s,team,player,action_ids"
    assert capsys.readouterr().out == f"{heading}\n1001,1,4,10,Reds,Player 107,{'|'.join(ids)}\n"
    assert list(fairshot.find(match, query=SWITCH)["action_ids"]) == ["|".join(ids)]
    assert list(fairshot.find(match, query="shots", team="blues")["start_s"]) == [FIRST_HALF_S + 62]


@pytest.mark.parametrize(
    ("title", "team", "starts_s"),
    [
        ("High turnovers ending in a shot", "Reds", [36]),
        ("High turnovers", "Blues", []),  # a goal kick and a kick-off win nothing
        ("Goal kicks played short and lost", "Blues", [30]),
        ("Balls lost in their own half before a shot", "Blues", [34]),
        ("Switches of play that led to a box entry", "Reds", [4]),
        ("Box entries conceded", "Reds", [FIRST_HALF_S + 58]),
    ],
)
def test_ready_questions(match, title, team, starts_s):
    assert list(fairshot.find(match, query=title, team=team)["start_s"]) == starts_s


def test_a_goal_changes_the_state_only_after_it(match):
    assert list(fairshot.find(match, query=ask(type="shot", state="level"))["start_s"]) == [10, 40]
    assert list(fairshot.find(match, query=ask(type="shot", state="trailing"))["player"]) == ["Player 211"]


def test_a_shot_that_two_sequences_led_to_counts_once(match):
    shots = xg.rated(match).shots.set_index("elapsed_s")["xg"]
    each, in_all = standing.what_followed(finding.find(match, ask(type="pass", team="Reds", minutes=(1, 1))))
    assert list(each["xg"]) == pytest.approx([shots[10]] * 3 + [shots[40]])
    assert dict(in_all) == pytest.approx({"xg": shots[10] + shots[40], "goals": 1, "xg_against": 0, "goals_against": 0})
    in_all = standing.what_followed(finding.find(match, ready.about("Goal kicks played short and lost")))[1]
    assert dict(in_all) == pytest.approx({"xg": 0, "goals": 0, "xg_against": shots[40], "goals_against": 1})


def test_the_nearest_move_is_the_one_that_went_the_same_way(match):
    first = finding.find(match, ask(type="shot"))
    shot = first.plays.action_ids(first.steps[:1, 0])[0]
    near = finding.like(match, shot, shot)
    assert list(views.listing(near)["player"]) == ["Player 211", "Player 110"]
    assert near.gap_m[0] < 5 < near.gap_m[1]
    assert list(views.listing(finding.like(match, shot, shot, ("Reds",)))["player"]) == ["Player 110"]


def test_what_files_do_not_record_is_not_counted_as_none(load):
    shots_alone = {"a.csv": as_csv(understat_season(4))}
    with pytest.raises(NeedsData, match="do not record more than their shots"):
        finding.find(load(shots_alone, "Shots"), ask(type="pass"))
    both = load(FILES | shots_alone)
    found = finding.find(both, ask(type="pass"))
    assert found.notes == ["Left out, since their files do not record more than their shots: 4 matches."]
    assert standing.standing(found).matches == 1
    assert len(finding.find(both, ask(type="any_shot")).steps) == 4 * 24 + 3


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("{", "cannot be read"),
        ('{"steps": []}', "length >= 1"),
        ('{"steps": [{"typ": "pass"}]}', "It may have: type, team"),
        ('{"steps": [{"type": "pas"}]}', "It may be: pass, cross"),
        ('{"steps": [{}, {"side": "them"}]}', "It may be: same, opponent, either"),
        ('{"steps": [{"minutes": [60, 30]}]}', "not 60 to 30"),
        ('{"steps": [{"team": "Redz"}]}', "no team called Redz. The nearest: Reds"),
        ('{"steps": [{"player": "Player"}]}', "could be"),
        ('{"steps": [{}], "matches": ["7"]}', "has no match 7"),
        ("nothing.json", "is no file"),
    ],
)
def test_a_bad_query_is_refused_with_its_cause(match, query, said):
    with pytest.raises(FairshotError, match=said):
        fairshot.find(match, query=query)


def test_words_are_read_however_they_are_typed():
    typed = '{"steps": [{"type": "Goal Kick", "tags": "Box entry"}]}'
    assert questions.read(typed) == Question((Step(type=("goalkick",), tags=("box_entry",)),))


def test_the_rate_is_against_the_other_teams_of_the_same_season(load):
    seasons = load({"a.csv": as_csv([*understat_season(24), *understat_season(8, 2000, year=2019)])})
    shots = seasons.shots.query("season == season.min()")
    found = finding.find(
        seasons, Question((Step(type="shot", team="Team 0", result="success"),), seasons=shots["season"].iloc[0])
    )
    own = shots["team"] == "Team 0"
    rates, sides = standing.standing(found).rates, shots.groupby(["match_id", "team"])["goal"].sum().reset_index()
    assert rates.own[0] == pytest.approx(shots["goal"][own].sum() / shots["match_id"][own].nunique())
    assert rates.others == pytest.approx(sides.query("team != 'Team 0'")["goal"].mean())


@pytest.mark.parametrize("rate", [0.5, 12])
def test_intervals_cover_when_counts_vary_more_than_poisson(rate):
    rng, covered, alarms, rounds = np.random.default_rng(0), 0, 0, 120
    rows = pd.DataFrame({"unit": np.repeat(range(10), 20), "match": range(200), "exposure": 1.0})
    rows = rows.assign(own=rows["unit"] == 0, others=rows["unit"] > 0)
    for _ in range(rounds):
        rates = comparison.compared(rows.assign(count=rng.poisson(rng.gamma(4, rate / 4, 200))))
        covered += rates.own[1] <= rate <= rates.own[2]
        alarms += not rates.ratio[0] <= 1 <= rates.ratio[1]
    assert covered / rounds > 0.91 and alarms / rounds < 0.09
    assert rates.ratio[1] / rates.ratio[0] < (6 if rate < 1 else 2)
