import numpy as np
import pandas as pd
import pytest

from fairshot.errors import FairshotError
from fairshot.methods.validity import video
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


@pytest.mark.parametrize(
    ("address", "period", "period_s", "link"),
    [
        ("https://www.youtube.com/watch?v=x&t=5", 2, 130.5, "https://www.youtube.com/watch?v=x&t=3722s"),
        ("https://club.example/a.mp4", 1, 2830, "https://club.example/a.mp4#t=2882"),
        ("https://club.example/a.mp4", np.nan, np.nan, "https://club.example/a.mp4#t=3712"),
        ("https://club.example/a.mp4", 3, 10, None),
    ],
)
def test_a_link_starts_just_before_the_shot(address, period, period_s, link):
    kick_offs = [video.seconds(clock) for clock in ("1:00", "1:00:00", "")]
    assert video.link(address, kick_offs, pd.Series({"minute": 47, "period": period, "period_s": period_s})) == link


@pytest.mark.parametrize(
    ("check", "text"),
    [(video.checked_address, "javascript:alert(1)"), (video.checked_address, "http://[x"), (video.seconds, "1.30")],
)
def test_other_addresses_and_times_are_refused(check, text):
    with pytest.raises(FairshotError):
        check(text)
