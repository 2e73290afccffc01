"""Skills and dossiers, from a dataset."""

import pandas as pd
import pytest

import fairshot
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.dossier import analysis
from fairshot.features.dossier.views import comparison
from fairshot.features.dossier.views import dossier as views
from fairshot.features.finder.analysis import finding
from fairshot.features.players.analysis import alike, metrics, profiles
from fairshot.features.skills.analysis import leaderboard
from fairshot.features.trust.analysis import reliability, standings
from fairshot.methods.players.measures import MEASURES
from fairshot.presentation.view import Points
from tests.inputs import as_csv, understat_season


def found(dataset, question):
    return len(finding.find(dataset, question).steps) if question else 0


def test_the_command_counts_every_pass_once(small_league):
    table, actions = fairshot.skills(small_league, skill="Pass", min_attempts=1), small_league.actions
    assert ",".join(table.columns[:12]) == "id,name,team,attempts,successes,expected,residual,low,high,p,q,verdict"
    passes = actions[actions["type"].isin(fairshot.tables.PASS_TYPES)]
    counted = (passes["result"] == "success").groupby(passes["player_id"]).agg(["size", "sum"])
    assert (
        table.set_index("id").sort_index()[["attempts", "successes"]].to_numpy().tolist() == counted.to_numpy().tolist()
    )
    assert table["expected"].sum() == pytest.approx(table["successes"].sum(), rel=0.005)
    with pytest.raises(FairshotError, match="no skill called juggling"):
        fairshot.skills(small_league, skill="juggling")


def test_a_skill_is_a_metric_with_the_leaderboards_own_figures(small_league):
    board = leaderboard.leaderboard(small_league, leaderboard.Selection("pass")).tested
    for key, keepers in (("skill_pass", False), ("skill_distribution", True)):
        players = standings.standings(small_league, metrics.available(small_league)[key]).players
        assert set(players["position"] == "Goalkeeper") == {keepers}
    players = standings.standings(small_league, metrics.available(small_league)["skill_pass"]).players
    assert list(players["value"]) == pytest.approx(list(board["per_100"][players.index]), abs=0.5)
    measured = reliability.reliability(small_league, reliability.Sample(min_minutes=270), ["skill_pass"])
    assert -1 < measured.summary.at["skill_pass", "split_half"] < 1 and "xt" not in measured.metrics


def check_doors(dataset, player_id):
    of = analysis.dossier(dataset, player_id)
    for key, row in (
        of.measures([key for key in MEASURES if not MEASURES[key].xg][::7]).dropna(subset="count").iterrows()
    ):
        assert found(dataset, profiles.actions(key, player_id, of.matches)) == row["count"], key
    for key, row in of.skills.drop([analysis.FINISHING, analysis.SAVING], errors="ignore").iterrows():
        chosen = leaderboard.Selection(key, of.season[1:2], of.season[2:])
        counts = [found(dataset, leaderboard.actions(dataset, chosen, player_id, it)) for it in (False, True)]
        assert counts == [row["attempts"], round(row["attempts"] * row["rate"] / 100)], key
    return of


def test_a_dossiers_counts_open_their_actions_and_its_report_is_labelled(small_league, tmp_path):
    everyone = analysis.players(small_league)
    position = analysis.dossier(small_league, everyone.index[0]).profiles.players["position"]
    keeper, back = (everyone.index[everyone.index.map(position) == it][0] for it in ("Goalkeeper", "Full-back"))
    one, other = check_doors(small_league, keeper), check_doors(small_league, back)
    assert "distribution" in one.skills.index and "pass" in other.skills.index.difference(one.skills.index)
    assert other.player["name"] in comparison.comparison(one, other).detail
    near = alike.most_like(other.profiles, back, alike.Matters()).players
    assert near["position"].iloc[0].endswith("-back") and "Goalkeeper" not in set(near["position"])
    fairshot.report(small_league, player=back, output=tmp_path / "dossier.html")
    page = (tmp_path / "dossier.html").read_text("utf-8")
    assert all(words in page for words in (f"Dossier: {other.player['name']}", "Strengths", "Simulated data"))


def test_with_shots_alone_a_dossier_is_the_finishing_and_skills_say_what_they_need(load, tmp_path):
    dataset = load({"a.csv": as_csv(understat_season(20))})
    fairshot.report(dataset, player="sam star", output=tmp_path / "dossier.html")
    assert "Goals and xG, shot by shot" in (tmp_path / "dossier.html").read_text("utf-8")
    with pytest.raises(NeedsData, match="Add a provider's event files"):
        fairshot.skills(dataset)


@pytest.mark.slow
def test_on_a_real_season(statsbomb_season):
    kante = check_doors(statsbomb_season, analysis.player_called(statsbomb_season, "Kante"))
    check_doors(statsbomb_season, analysis.player_called(statsbomb_season, "Lloris"))
    strengths = next(block for block in views.dossier(kante).every_block if isinstance(block, Points))
    assert kante.player["role"] == "Ball-winner" and any(it.text.startswith("Tackles") for it in strengths.items)
    aerials = fairshot.skills(statsbomb_season, skill="aerial", min_attempts=1)
    assert aerials["attempts"].sum() == 2 * aerials["successes"].sum()
    assert pd.Series(aerials["name"][:3]).str.contains("Gestede|Carroll|Crouch").any()
