import random
from datetime import date

import pandas as pd
import pytest

from fairshot.errors import NeedsData
from fairshot.features.data.analysis import editing
from fairshot.features.finishing.analysis.leaderboard import RowFilter, Selection, leaderboard, not_upheld
from fairshot.features.finishing.views import leaderboard as view
from fairshot.features.xg.analysis import model_quality, references, xg
from fairshot.features.xg.views import model_notes
from fairshot.methods.residual.intervals import Alternative
from fairshot.methods.xg import model, reference
from fairshot.methods.xg.recipe import Recipe
from tests.inputs import Match, as_csv, understat_row, understat_season

FIRST, SECOND = understat_season(), understat_season(40, first_match=2000, seed=1, year=2019)
FILES = {"epl_18-19.csv": as_csv(FIRST), "epl_19-20.csv": as_csv(SECOND)}


def test_the_planted_finisher_leads_and_is_clear(load):
    board = leaderboard(load(FILES))
    star = board.players.iloc[0]
    own = [row for row in FIRST + SECOND if row["player_id"] == 0]
    assert star[["name", "verdict", "shots"]].tolist() == ["Sam Star", "clear", len(own)]
    assert star["goals"] == sum(row["result"] == "Goal" for row in own)
    assert not_upheld(board) == []


def test_a_finisher_whose_chances_the_provider_rates_higher_is_pointed_out(load):
    rows = [row | {"xG": 0.55} if row["player_id"] == 0 else row for row in FIRST]
    dataset = load({"a.csv": as_csv(rows)})
    assert "Sam Star" not in set(leaderboard(dataset).players.query("verdict == 'clear'")["name"])
    xg.refit(dataset, 2, Recipe("logistic"))  # which does without the provider's xG
    assert not_upheld(leaderboard(dataset)) == ["Sam Star"]


def test_the_order_of_files_and_rows_does_not_matter(load):
    expected = leaderboard(load(FILES)).players
    rows = FIRST + SECOND
    random.Random(0).shuffle(rows)
    load({"z_epl.csv": as_csv(rows[:1000])}, "Other")
    pd.testing.assert_frame_equal(
        leaderboard(load({"a_epl.csv": as_csv(rows[1000:])}, "Other")).players, expected, check_exact=True
    )


def test_new_matches_change_no_earlier_xg_until_the_refit(load):
    before = xg.scored(load({"a.csv": as_csv(FIRST)})).shots.set_index("shot_id")["xg"]
    dataset = load({"b.csv": as_csv(SECOND)})
    grown = xg.scored(dataset)
    assert grown.shots.set_index("shot_id")["xg"][before.index].equals(before)
    assert grown.shots["xg"].notna().all() and grown.outgrown and not xg.MODEL.up_to_date(dataset)

    xg.refit(dataset, xg.next_version(dataset))
    refitted, moved = xg.scored(dataset), xg.MODEL.moved(dataset)
    assert (refitted.pin.number, refitted.outgrown, xg.MODEL.up_to_date(dataset)) == (2, False, True)
    assert moved.largest_shift == pytest.approx((refitted.shots["xg"] - grown.shots["xg"]).abs().max())
    assert moved.largest_shift > 0


def test_no_filter_refits_or_rescores_anything(load, monkeypatch):
    dataset = load(FILES)
    everything = leaderboard(dataset)
    monkeypatch.delattr(model, "fit")
    monkeypatch.delattr(model.XgModel, "predict")
    for selection, wanted in [
        (Selection(seasons=("2019/2020",)), SECOND),
        (Selection(last_day=date(2019, 7, 1)), FIRST),
        (Selection(body_parts=("head",)), [row for row in FIRST + SECOND if row["shotType"] == "Head"]),
    ]:
        shots = leaderboard(dataset, selection).shots
        assert len(shots) == len(wanted)
        assert shots["xg"].equals(everything.shots.loc[shots.index, "xg"])


def test_team_search_and_a_higher_minimum_only_hide_rows(load):
    dataset = load({"a.csv": as_csv(understat_season(star="Martin Ødegård"))})
    everyone = leaderboard(dataset).players
    for selection, shown, size in [
        (Selection(), RowFilter(teams=("Team 0",)), 5),
        (Selection(), RowFilter(search="ODEGARD"), 1),
        (Selection(min_shots=50), RowFilter(), (everyone["shots"] >= 50).sum()),
    ]:
        players = leaderboard(dataset, selection, shown).players
        assert 0 < len(players) == size < len(everyone)
        pd.testing.assert_frame_equal(players, everyone.loc[players.index])


def test_one_sided_tests_and_the_providers_xg(load):
    dataset = load(FILES)
    either, above, theirs = (
        leaderboard(dataset, selection).players.set_index("name")
        for selection in (Selection(), Selection(alternative=Alternative.ABOVE), Selection(provider_xg=True))
    )
    assert above["p"].iloc[1] == pytest.approx(either["p"].iloc[1] / 2)
    assert (above["low"] >= either["low"]).all()
    assert theirs.loc["Sam Star", "xg"] == pytest.approx(
        sum(row["xG"] for row in FIRST + SECOND if row["player_id"] == 0)
    )


def test_one_players_career_is_measured_against_outside_xg_not_against_itself(load):
    board = leaderboard(load({"a.csv": as_csv([row | {"player_id": 0} for row in FIRST])}))
    [player] = board.players.itertuples()
    assert set(board.shots["source"]) == {model.OWN}
    assert player.alone
    assert player.rgax == pytest.approx(player.goals - board.shots["outside_xg"].sum())
    assert board.shots_of(player.player_id)["xg"].sum() == pytest.approx(player.xg)


def test_penalties_and_shots_without_a_location_stay_out(load):
    dataset = load({"1001.json": Match().shot().shot(kind="Penalty", outcome="Goal").shot(location=None).bytes()})
    assert leaderboard(dataset, Selection(min_shots=1)).players[["shots", "goals"]].values.tolist() == [[1, 0]]
    with pytest.raises(NeedsData, match="only penalties"):
        leaderboard(load({"a.csv": as_csv([understat_row(situation="Penalty")])}, "Penalties"))


def test_the_provider_is_compared_on_the_same_shots(load):
    rows = [row | {"xG": ""} if row["minute"] < "3" else row for row in FIRST]
    quality = model_quality.model_quality(load({"a.csv": as_csv(rows)}))
    rated = quality.scored.shots.dropna(subset="provider_xg")
    assert quality.provider_shots == len(rated) < len(rows)
    assert quality.model_on_provider_shots.brier == pytest.approx(((rated["goal"] - rated["xg"]) ** 2).mean())


def test_a_clubs_own_reference_serves_new_models_and_leaves_pinned_ones(load, runner):
    few = {"few.csv": as_csv(SECOND[:24])}
    pinned = xg.scored(load(few, "Pinned")).shots["xg"]
    references.refit(load(FILES), reference.WITHOUT_FRAMES, "Our own.", runner.workspace.reference_folder)
    assert xg.scored(load(few, "New")).borrowed[0].endswith("Our own.")
    grown = xg.scored(load({"more.csv": as_csv(SECOND[24:48])}, "Pinned"))
    assert grown.shots["xg"][:24].equals(pinned)


def test_undoing_an_upload_sets_aside_the_model_that_learnt_from_it(load):
    picked = [
        row for number, row in enumerate(understat_season(200, 5000)) if row["result"] == "Goal" or number % 4 == 0
    ]
    wrong = load({"on_target.csv": as_csv(picked)})
    assert "picked by how they ended" in model_notes.of_model(xg.scored(wrong))[-1]
    editing.set_undone(wrong, editing.history(wrong)[0].number, True)
    scored = xg.scored(load(FILES))
    assert scored.shots["xg"].equals(xg.scored(load(FILES, "Fresh")).shots["xg"])
    assert model_notes.of_model(scored) == []


def test_the_page_says_what_a_filter_hides_or_changes(load):
    moved = [row | {"player_id": 0} if row["player_id"] == 5 else row for row in FIRST]
    dataset = load({"a.csv": as_csv(moved)})

    def notes(*settings):
        return " ".join(view.leaderboard(leaderboard(dataset, *settings)).notes)

    assert "only shots with: head" in notes(Selection(body_parts=("head",)))
    assert "hides 39 players whose position is not known" in notes(None, RowFilter(positions=("Forward",)))
    assert "1 player here include their shots for other clubs" in notes(None, RowFilter(teams=("Team 1",)))
