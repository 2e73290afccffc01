import pandas as pd
import pytest

from fairshot.methods.validity.name_matching import match_name

PLAYERS = pd.DataFrame(
    {"name": ["Sergio Agüero", "Danilo", "Danilo", "Harry Kane"], "team": ["City", "City", "Porto", "Spurs"]},
    list("abcd"),
)


@pytest.mark.parametrize(
    ("name", "team", "player", "offers"),
    [
        (" sergio AGUERO", None, "a", []),
        ("Danilo", "FC porto", "c", []),
        ("Danilo", None, None, ["b", "c"]),
        ("Kane", None, None, ["d"]),
        ("Harry Kane", "Leeds", None, ["d"]),
        ("Zzz", None, None, []),
    ],
)
def test_only_an_exact_and_unique_name_is_matched(name, team, player, offers):
    matched = match_name(name, team, PLAYERS)
    assert (matched.player_id, matched.offers) == (player, offers)
