import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fairshot.datasets import fixtures, names
from fairshot.datasets.dataset import open_dataset
from fairshot.errors import NeedsData
from fairshot.features.data.analysis import contents
from fairshot.features.finishing.analysis.leaderboard import leaderboard
from fairshot.features.finishing.views import leaderboard as leaderboard_views
from fairshot.features.home.analysis import league as overview
from fairshot.features.home.views.league import TOPICS, summary, with_findings
from fairshot.features.match.views.match import match_labels
from fairshot.features.model_lab.analysis import lab
from fairshot.features.season.analysis.season import season, xg_balance
from fairshot.features.season.views import season_table
from fairshot.features.xg.analysis import xg
from fairshot.presentation.reports import briefing, report
from fairshot.workspace.jobs import NotStored, board
from tests.inputs import Match, as_csv, understat_season


def test_a_teams_balance_has_students_interval_and_takes_five_matches():
    rng = np.random.default_rng(0)
    sides = pd.DataFrame({"team_id": [*"a" * 12, *"b" * 5, *"c" * 4], "xg": rng.gamma(4, 0.35, 21)})
    sides["xg_against"] = rng.gamma(4, 0.3, 21)
    teams = xg_balance(sides)
    assert set(teams.index) == {"a", "b"}
    assert teams["estimate"].is_monotonic_decreasing
    for team, row in teams.iterrows():
        own = sides[sides["team_id"] == team]
        assert (row["low"], row["high"]) == pytest.approx(
            stats.ttest_rel(own["xg"], own["xg_against"]).confidence_interval()
        )


def test_findings_are_of_the_latest_season_and_in_the_words_of_their_pages(load):
    rows = [*understat_season(), *understat_season(40, first_match=2000, seed=1, year=2019)]
    dataset = load({"a.csv": as_csv(rows)})
    teams, finishing = (topic.find(dataset) for topic in TOPICS[:2])
    assert overview.balance(dataset).teams["matches"].sum() == 2 * 40
    assert "2019/2020" in teams.headline
    assert teams.headline.startswith(names.teams(dataset)[teams.address["team"]])
    assert finishing.headline == leaderboard_views.leaderboard(leaderboard(dataset)).headline


def test_the_teams_card_leads_to_the_season_that_gives_its_number(load):
    dataset = load({"a.csv": as_csv(understat_season())})
    card, best = TOPICS[0].find(dataset), overview.balance(dataset)
    team = best.teams.iloc[0]
    page = season_table(season(dataset, best.competition, best.season), team.name)
    assert f"{team['estimate']:+.2f} xG a match (likely {team['low']:+.2f} to {team['high']:+.2f})" in page.detail
    assert page.every_block[-1].rows.loc[team.name, "balance"] == pytest.approx(team["estimate"])
    assert card.address == {"team": team.name, "match": match_labels(dataset, team.name).index[0]}


def test_a_sheet_claims_no_competition_season_or_own_goals_that_it_does_not_give(load):
    sheet = {"a.csv": b"x,y,goal\n90,30,1\n85,40,0\n", "m.json": b'{"coordinates": {"system": "metres"}}'}
    view = summary(contents.contents(load(sheet)))
    assert view.headline == "The data holds 1 match."
    assert {figure.label: figure.value for figure in view.blocks[0].items}["Own goals"] == "Not known"


def test_the_best_chances_of_a_single_match_are_called_luck(load):
    dataset = load({"1001.json": Match().shot(outcome="Goal").shot(211).bytes()})
    chances = next(topic for topic in TOPICS if topic.page == "shortlist")
    assert any("mostly luck" in note for note in chances.find(dataset).notes)


def test_the_report_gives_each_finding_under_its_question(load):
    dataset = load({"a.csv": as_csv(understat_season(40))})
    found = [(topic, topic.find(dataset)) for topic in TOPICS[:3]]
    section = briefing.freeze(with_findings(summary(contents.contents(dataset)), found))
    page = report.html(dataset.workspace, "Overview", "", [section])
    places = [page.index(words) for topic, it in found for words in (topic.question, f"<h3>{it.headline}</h3>")]
    assert places == sorted(places) and page.count("<figure>") == 2


def test_one_clubs_shots_rank_no_teams(load):
    dataset = load({"a.csv": as_csv([row for row in understat_season() if row["player_id"] < 5])})
    with pytest.raises(NeedsData):
        TOPICS[0].find(dataset)


def test_looking_at_what_is_stored_starts_no_job(load):
    dataset = load({"a.csv": as_csv(understat_season(10))})
    with pytest.raises(NotStored):
        xg.scored(overview.as_stored(dataset))
    assert not xg.pins(dataset) and not board.alive(dataset.workspace)
    assert xg.scored(dataset).shot_rows.key == xg.scored(overview.as_stored(dataset)).shot_rows.key


def test_what_is_remembered_follows_the_data_and_the_model_and_not_a_callers_changes(load, runner):
    dataset = load({"a.csv": as_csv(understat_season(20))})
    sides, held, before = fixtures.sides(dataset), contents.contents(dataset), lab.bench(dataset)
    sides["team"], held.matches["agree"] = "Changed", False
    assert "Changed" not in set(fixtures.sides(dataset)["team"])
    assert contents.contents(dataset).matches["agree"].all()

    load({"b.csv": as_csv(understat_season(80, first_match=2000, seed=1))})
    grown = open_dataset(runner, "Test")
    assert len(fixtures.sides(grown)) == 200 and len(fixtures.sides(dataset)) == 40
    assert len(lab.bench(grown).shots) == 5 * len(before.shots)
    xg.refit(grown, 2)
    assert sorted(lab.bench(grown).shots["xg"]) == sorted(xg.scored(grown).shots["xg"])
    assert set(lab.bench(grown).shots["source"]) != set(before.shots["source"])
