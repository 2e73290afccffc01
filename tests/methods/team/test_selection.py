import numpy as np
import pandas as pd

from fairshot.formations import FORMATIONS, line_of
from fairshot.methods.team import selection


def seasons(seed, teams=6, matches=24):
    """Each place has a first choice, "a", who is rested one match in five, and always after being sent off."""
    rng, rows = np.random.default_rng(seed), []
    banned = set()
    for match in range(matches):
        for team in range(teams):
            for place in FORMATIONS["4-3-3"]:
                rested = rng.random() < 0.2 or (team, place) in banned
                off = not rested and rng.random() < 0.03
                (banned.add if off else banned.discard)((team, place))
                rows.append((f"m{match}", f"t{team}", f"{team} {place} {'ab'[rested]}", place, line_of(place), off))
    table = pd.DataFrame(rows, columns=["match_id", "team_id", "player_id", "position", "line", "sent_off"])
    return table.assign(starter=True, share=1.0, formation="4-3-3")


def test_the_likely_eleven_beats_the_last_one_where_first_choices_come_back():
    weights, played = selection.learned(selection.signs(seasons(0))), seasons(1, matches=14)
    scores = selection.named_right(played, selection.signs(played), weights).mean()
    assert scores["last"] + 0.5 < scores["likely"] < 11 * 0.82  # nobody can know who will be rested


def test_signs_know_nothing_of_the_match_that_they_are_for():
    played = seasons(2, teams=1, matches=9)
    whole, before = selection.signs(played), selection.signs(played[played["match_id"] != "m8"])
    columns = ["player_id", *selection.SIGNS]
    then, ahead = whole.loc[whole["match_id"] == "m8", columns], before.loc[before["match_id"].isna(), columns]
    pd.testing.assert_frame_equal(then.reset_index(drop=True), ahead.reset_index(drop=True))


def test_with_too_little_to_learn_from_a_player_who_was_sent_off_is_still_left_out():
    played = seasons(3, teams=1, matches=8).assign(sent_off=False)
    played.loc[played.index[-1], ["player_id", "sent_off"]] = "0 LW a", True
    played.loc[played.index[-12], "player_id"] = "0 LW b"
    rows = selection.signs(played)
    assert selection.learned(rows) == []
    chance = selection.chances(rows[rows["match_id"].isna()].set_index("player_id"), [])
    formation, eleven = selection.eleven(played, chance)
    assert formation == "4-3-3" and "0 LW a" not in eleven.index
    assert [player.split()[1] for player in eleven.index] == list(eleven["position"]) and len(eleven) == 11
