import json
from collections import Counter

import pytest

import fairshot
from benchmarks import action_agreement, real_data, team_style
from fairshot.features.team_style.analysis import teams
from fairshot.methods.style import passing
from tests.features.teams import doors

pytestmark = pytest.mark.skipif(not real_data.STATSBOMB, reason="the real data is absent: set FAIRSHOT_TEST_DATA")


def test_ppda_and_a_network_agree_with_statsbombs_own_events(load):
    """Counted from the raw file, on its 120-yard pitch. The line at 60% of that lies a little differently."""
    events = json.loads(content := next(action_agreement.event_files(real_data.STATSBOMB[:1])))
    ours, allowed, challenges, pairs = events[0]["team"]["id"], 0, 0, Counter()
    starters = {it["player"]["id"] for it in events[0]["tactics"]["lineup"]}
    for it in (it for it in events if "location" in it):
        kind, ball, own = it["type"]["name"], it.get("pass", {}), it["team"]["id"] == ours
        how = ball.get("type", it.get("duel", {}).get("type", {})).get("name")
        allowed += not own and kind == "Pass" and it["location"][0] < 72
        won = kind in ("Interception", "Foul Committed") or how in ("Tackle", "Interception")
        challenges += own and won and it["location"][0] >= 48
        pair = {it.get("player", {}).get("id"), ball.get("recipient", {}).get("id")}
        if pair <= starters and "outcome" not in ball and how in (None, "Recovery", "Interception", "Kick Off"):
            pairs[tuple(sorted(f"statsbomb:{player}" for player in pair))] += 1
    team, _ = teams.in_match(load({"1001.json": content}), "statsbomb:1001", f"statsbomb:{ours}")
    assert team.measured.at["ppda", "value"] == pytest.approx(allowed / challenges, rel=0.04)
    _, links = passing.network(team.play, team.team_id, [f"statsbomb:{it}" for it in starters])
    assert links.set_index(["one", "other"])["passes"].to_dict() == pairs


@pytest.mark.slow
@pytest.mark.parametrize("provider", team_style.SEASONS)
def test_a_premier_league_season(provider):
    with real_data.dataset_of(team_style.SEASONS[provider]) as dataset:
        found = team_style.traits(dataset) | team_style.shuffled(dataset, 10) | team_style.elevens(dataset)
        assert found["clubs with a trait"] >= 16 and found["same way"] >= 0.85
        assert found["shuffled: any finding"] <= 0.1 and found["likely eleven"] > found["same as last"]
        table = fairshot.style(dataset).set_index(["measure", "team"])
        if provider == "StatsBomb":
            habits = table["stands_out"][:, "Leicester City"]
            assert (habits[["directness", "counter_attacks"]] == "high").all()
        if provider == "Wyscout":
            assert table["value"]["field_tilt"].idxmax() == "Manchester City"
        them, us = (teams.called(dataset, name) for name in ("Liverpool", "Everton"))
        assert all(doors.checked(view, 4) > 5 for view in doors.every_view(dataset, them, us).values())
