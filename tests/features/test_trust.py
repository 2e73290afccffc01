import io
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest

from fairshot.datasets import metric_types
from fairshot.datasets.dataset import open_dataset
from fairshot.datasets.metric_types import Family, Metric
from fairshot.errors import FairshotError
from fairshot.features.data.analysis.contents import contents
from fairshot.features.finishing.analysis import metrics as finishing
from fairshot.features.finishing.analysis.leaderboard import leaderboard
from fairshot.features.kpis.analysis import kpis
from fairshot.features.players.analysis import metrics, player_matches
from fairshot.features.trust.analysis import predictions, reviews, shot_review, standings
from fairshot.features.trust.analysis.reliability import Sample, _panel, reliability
from fairshot.features.trust.views import face_validity
from fairshot.features.trust.views import reliability as reliability_view
from fairshot.features.trust.views.predictions import scorecard
from fairshot.features.xg.analysis import xg
from fairshot.needs import Has
from fairshot.presentation import caveats
from fairshot.presentation.reports import report
from fairshot.shell import cli
from fairshot.workspace.records.reviews import Mark, Pair, Ranking
from tests.inputs import Match, as_csv, understat_row, understat_season

FIRST, LATER = understat_season(), understat_season(80, first_match=2000, seed=1, year=2019)
STAR = "understat:0"


def ranked(dataset, key="rgax"):
    return standings.standings(dataset, metrics.available(dataset)[key])


@pytest.fixture
def dataset(load):
    return load({"a.csv": as_csv(FIRST)})


def test_per_match_sums_add_up_to_the_leaderboard(dataset):
    sums = player_matches.by_match(dataset, []).read().groupby("player_id")[["shots", "goals", "gax", "rgax"]].sum()
    board = leaderboard(dataset).players.set_index("player_id").query("goals > 0")
    assert sums.loc[board.index].to_numpy() == pytest.approx(board[list(sums)].to_numpy())
    assert ranked(dataset).players.loc[STAR, ["value", "low"]].tolist() == board.loc[STAR, ["rgax", "low"]].tolist()


def headers(dataset):
    shots = dataset.table("shots")
    return (
        shots.assign(headers=1.0 * (shots["body_part"] == "head")).groupby(metric_types.PLAYER_MATCH)[["headers"]].sum()
    )


def test_a_new_metric_appears_on_both_pages_with_no_code_there(dataset, monkeypatch):
    new = Family(Has.SHOTS, headers, (Metric("headers", "Headers", "Who heads more?", "headers"),))
    monkeypatch.setattr(finishing, "FAMILIES", [*finishing.FAMILIES, new])
    assert reliability_view.of_metric(reliability(dataset), "headers").headline.startswith("Headers")
    own = [row for row in FIRST if row["player_id"] == 0 and row["shotType"] == "Head"]
    team_matches = {row["match_id"] for row in FIRST if "Team 0" in (row["h_team"], row["a_team"])}
    assert ranked(dataset, "headers").players.loc[STAR, "value"] == pytest.approx(len(own) / len(team_matches))


def test_the_command_has_a_row_per_metric(tmp_path, capsys):
    (tmp_path / "a.csv").write_bytes(as_csv(FIRST + LATER))
    assert cli.main(["reliability", str(tmp_path / "a.csv")]) == 0
    out = capsys.readouterr().out
    assert out.startswith("metric,split_half,season_to_season,discrimination,stability,independence,")
    assert (
        pd.read_csv(io.StringIO(out), index_col=0)
        .loc[["shots", "xg", "gax", "rgax"], "season_to_season"]
        .between(-1, 1)
        .all()
    )


def test_a_review_stays_tied_to_the_numbers_that_were_seen(dataset, load):
    seen = ranked(dataset)
    order = list(seen.players.index)
    reviews.save(dataset, "Ann", Mark(STAR, "agree"), seen.snapshot)
    reviews.save(dataset, " ann ", Mark(STAR, "disagree", "Tap-ins."), seen.snapshot)
    reviews.save(dataset, "Ann", Ranking({player: place for place, player in enumerate(order[1:9])}), seen.snapshot)
    reviews.save(dataset, "Ann", Mark(STAR, "disagree"), seen.snapshot)
    reviews.save(dataset, "Ann", Pair((STAR, order[9]), order[9]), seen.snapshot)  # not blind any more
    reviews.save(dataset, "Bo", Pair((order[1], order[8]), order[8], "Calmer."), seen.snapshot)
    grown = load({"b.csv": as_csv(LATER)})
    xg.refit(grown, xg.next_version(grown))
    assert list(ranked(grown).players.index) != order

    summary = reviews.summary(grown, "rgax")
    assert summary.reviewers.set_index("reviewer")["tau"].to_dict() == {"Ann": 1, "Bo": -1}
    assert summary.marks[["mark", "value", "model_version"]].values.tolist() == [
        ["disagree", seen.players["value"][STAR], 1]
    ]
    assert summary.between[["pairs", "tau"]].values.tolist() == [[1, -1]]
    assert list(filter(None, summary.disagreements["comment"])) == ["Tap-ins.", "Calmer."]
    assert summary.blind_comments["comment"].tolist() == ["Calmer."]
    shared = report.freeze(face_validity.without_reviewers(face_validity.summary(summary, seen.metric)))
    assert not re.search("Ann|Tap-ins|svg", repr(shared))
    assert reviews.summary(grown, "shots").overall is None


def test_many_reviewers_at_once_lose_nothing(dataset):
    seen = ranked(dataset)
    answers = [(f"Scout {n}", Mark(player, "agree")) for n in range(5) for player in seen.players.index]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda answer: reviews.save(dataset, *answer, seen.snapshot), answers))
    assert len(reviews.summary(dataset, "rgax").marks) == len(answers)
    with pytest.raises(FairshotError, match="name"):
        reviews.save(dataset, " ", answers[0][1], seen.snapshot)


def test_blind_questions_ignore_the_metric_and_skip_what_the_reviewer_has_seen(dataset):
    seen = ranked(dataset)
    pairs = standings.blind_pairs(seen)
    upside_down = replace(seen, players=seen.players[::-1])
    assert (standings.blind_pairs(upside_down), standings.blind_sets(upside_down)) == (
        pairs,
        standings.blind_sets(seen),
    )
    reviews.save(dataset, "Ann", Pair(pairs[0], None), seen.snapshot)
    reviews.save(dataset, "Ann", Mark(pairs[1][0], "agree"), seen.snapshot)
    assert [reviews.next_pair(dataset, who, "rgax", pairs) for who in ("Ann", "Bo")] == [pairs[2], pairs[0]]


def test_a_tagging_error_is_found_left_out_visibly_and_put_back(load, runner):
    slip = understat_row(7, X=0.6, xG=0.005, shotType="Head", result="Goal", player_id=0, h_goals=1)
    dataset = load({"a.csv": as_csv([*FIRST, slip])})
    before = xg.scored(dataset).shots.set_index("shot_id")["xg"]
    assert (
        shot_review.queue(dataset, errors=True).set_index("shot_id")["why"]["understat:7"] == "A header from over 25 m"
    )
    assert shot_review.queue(dataset, errors=False)["shot_id"][0] == "understat:7"

    shot_review.leave_out(dataset, "understat:7", "It was a cross.", "Ann")
    without = open_dataset(runner, "Test")
    assert xg.scored(without).shots.set_index("shot_id")["xg"].equals(before.drop("understat:7"))
    assert caveats.of_dataset(without) == ["Left out as tagging errors: 1 shot."]
    assert contents(without).matches["agree"].all()
    assert shot_review.left_out(without)["reason"].tolist() == ["It was a cross."]
    shot_review.put_back(without, "understat:7")
    assert open_dataset(runner, "Test").version == dataset.version


@pytest.mark.parametrize("kind", [predictions.OUTSCORE_XG, predictions.STAY_AHEAD])
def test_a_frozen_claim_is_scored_on_later_matches_alone(dataset, load, kind):
    predictions.freeze(ranked(dataset), "Ann", kind, [STAR])
    older = load({"old.csv": as_csv(understat_season(20, first_match=3000, year=2016))})
    assert "waiting" in scorecard(predictions.scorecards(older)[0]).headline

    grown = load({"b.csv": as_csv(LATER)})
    [card] = predictions.scorecards(grown)
    assert card.later_matches == 80
    assert card.groups.loc[predictions.PICKS, "sample"] == sum(row["player_id"] == 0 for row in LATER)
    assert "it has held" in scorecard(card).headline
    if kind == predictions.OUTSCORE_XG:
        xg.refit(grown, xg.next_version(grown))
        assert predictions.scorecards(grown)[0].groups.equals(card.groups)


def test_a_claim_that_later_matches_cannot_score_says_so(dataset, load):
    predictions.freeze(ranked(dataset), "Ann", predictions.OUTSCORE_XG, [STAR])
    grown = load({"b.csv": as_csv([row for row in LATER if row["player_id"] != 0])})
    assert (
        scorecard(predictions.scorecards(grown)[0]).headline == "Prediction 1 cannot be scored on the 80 later matches."
    )


def test_a_claim_scored_without_minutes_counts_team_matches(dataset, load):
    predictions.freeze(ranked(dataset, "shots"), "Ann", predictions.STAY_AHEAD, [STAR])
    view = scorecard(predictions.scorecards(load({"b.csv": as_csv(LATER)}))[0])
    matches = len({row["match_id"] for row in LATER if "Team 0" in (row["h_team"], row["a_team"])})
    shots = sum(row["player_id"] == 0 for row in LATER)
    [pick] = view.every_block[-1].labelled(simulated=False).to_dict("records")
    assert (pick["Team matches"], pick["Since then"]) == pytest.approx((matches, shots / matches))
    assert "in Shots per match." in view.detail


def test_what_shots_only_files_do_not_record_is_missing_and_not_zero(load):
    events = Match().shot()
    for second in range(6):
        events.add("Block", 102, at=700 + second, location=[20, 40])
    files = {"1.json": events.whistle(1, 2700).whistle(2, 2700).bytes(), "a.csv": as_csv(FIRST[:60])}
    dataset = load(files)
    blocks = metrics.available(dataset)["blocks"]
    rows = player_matches.by_match(dataset, [blocks]).read()
    shots_only = rows["player_id"].str.startswith("understat")
    assert rows.loc[shots_only, [blocks.value, kpis.EXPECTED + blocks.value]].isna().all(axis=None)
    assert rows.loc[shots_only, "shots"].sum() == len(xg.scored(dataset).shots) - 1
    recorded, real_minutes = player_matches.for_metric(rows, blocks)
    assert (len(recorded), recorded["blocks"].sum(), real_minutes) == (22, 6, True)


def test_a_season_counts_towards_a_metric_by_the_matches_that_record_it():
    rows = pd.DataFrame({"player_id": list("aaaabbbb"), "blocks": [1, 2, 3, None, 9, None, None, None]})
    rows = rows.assign(period=2020, season="2020", minutes=90.0, shots=1.0)
    known = [Metric(key, key, "", key) for key in ("blocks", "shots")]
    panel, _, played = _panel(rows, known, Sample(min_minutes=270), True)
    assert (90 * panel.rates()).ravel() == pytest.approx([2, 1, float("nan"), 1], nan_ok=True)
    assert played["minutes"].tolist() == [[270, 360], [90, 360]]


def test_one_shot_is_not_plural():
    found, metric = SimpleNamespace(real_minutes=False), Metric("xg", "xG", "", "xg")
    row = pd.Series({"half_signal_shots": 0.6, "half_signal_shots_low": 0.4, "half_signal_shots_high": 0.9})
    assert (
        reliability_view._sample_needed(found, metric, row) == "It is half real level and half luck after about 1 shot."
    )
