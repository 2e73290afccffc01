"""The metrics that are projected, and where each source has them."""

from dataclasses import dataclass

FBREF, WYSCOUT_TABLE, OWN_TABLE = "FBref", "Wyscout's table", "Own table"


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    measure: str = ""  # of `players.measures`, in event files
    heading: str = ""  # in a table, as a pattern without case, spaces and punctuation
    in_wyscout: str = ""  # likewise, less any "per 90". After a `*` comes a percentage to take of it
    shared: bool = False  # it means the same in every source. Any other is compared within one source
    whole: bool = True  # a count, and not a sum of chances
    helper: str = ""  # a steadier metric that tells something of it
    keepers: bool = False
    better: int = 1


METRICS = {
    metric.key: metric
    for metric in (
        Metric("npxg_xa", "Non-penalty xG + xA", shared=True, whole=False, helper="shots_and_chances"),
        Metric("npxg", "Non-penalty xG", "xg", "npxg(expected)?", "xg", True, False, "shots"),
        Metric("xa", "xA", "all_xa", "xag?(expected)?", "xa", True, False, "key_passes"),
        Metric(
            "np_goals",
            "Non-penalty goals",
            "goals",
            "gpk(performance)?|nonpenaltygoals",
            "nonpenaltygoals",
            True,
            helper="npxg",
        ),
        Metric("shots", "Non-penalty shots", "shots", "shots", "shots", True),
        Metric("key_passes", "Chances created", "all_key_passes", "kp|keypasses", "shotassists", True),
        Metric("shots_and_chances", "Shots + chances created", shared=True),
        Metric("shot_creating", "Shot-creating actions", heading="sca(sca)?"),
        Metric("box_touches", "Touches in the box", "box_touches", "attpen(touches)?", "touchesinbox"),
        Metric("box_entries", "Box entries", "box_entries", "boxentries"),
        Metric("passes", "Passes", "passes", "att|passes", "passes"),
        Metric("passes_completed", "Passes completed", "completed", "cmp(outcomes|total)", "passes*accuratepasses"),
        Metric(
            "progressive_passes",
            "Progressive passes",
            "progressive_passes",
            "progressivepasses",
            "progressivepasses*accurateprogressivepasses",
        ),
        Metric("through_balls", "Through balls", "through_balls", "tb(pass(types)?)?", "throughpasses"),
        Metric("switches", "Switches of play", "switches", "sw(pass(types)?)?"),
        Metric("crosses", "Crosses", "crosses", "crs(pass(types)?|performance)?|crosses", "crosses"),
        Metric(
            "progressive_carries", "Progressive carries", "progressive_carries", "progressivecarries", "progressiveruns"
        ),
        Metric(
            "take_ons_won", "Take-ons won", "take_ons_won", "succ(takeons|take|dribbles)", "dribbles*successfuldribbles"
        ),
        Metric("tackles", "Tackles", "tackles", "tackles"),
        Metric("duels_won", "Defensive duels won", in_wyscout="defensiveduels*defensiveduelswon"),
        Metric("interceptions", "Interceptions", "interceptions", "interceptions", "interceptions"),
        Metric("recoveries", "Recoveries", "recoveries", "recoveries"),
        Metric("pressures", "Pressures", "pressures", "pressures"),
        Metric("blocks", "Blocks", "blocks", "blocks"),
        Metric("clearances", "Clearances", "clearances", "clearances"),
        Metric("aerials_won", "Aerial duels won", "aerials_won", "wonaerial(duels)?", "aerialduels*aerialduelswon"),
        Metric("fouls", "Fouls", "fouls", "fouls", "fouls", True, better=-1),
        Metric("saves", "Saves", "saves", "saves(performance)?", keepers=True),
        Metric("claims", "Crosses stopped", "claims", "stpcrosses", keepers=True),
        Metric("sweeps", "Defending outside the box", "sweeps", "opa(sweeper)?", keepers=True),
    )
}
SUMS = {"npxg_xa": ("npxg", "xa"), "shots_and_chances": ("shots", "key_passes")}
_ATTACKING = ("npxg", "xa", "take_ons_won", "shot_creating", "progressive_carries", "shots")
_DEFENDING = ("interceptions", "tackles", "duels_won", "aerials_won")
_BUILDING = ("progressive_passes", "passes_completed")
# What a search for each position starts by weighting, as far as the data has them.
USUAL = {
    "Goalkeeper": ("claims", "sweeps", "passes_completed"),
    "Centre-back": (*_DEFENDING, *_BUILDING, "npxg_xa"),
    "Full-back": ("xa", *_DEFENDING[:3], "progressive_carries", *_BUILDING, "crosses"),
    "Defensive midfielder": (*_DEFENDING[:3], "recoveries", *_BUILDING, "xa"),
    "Central midfielder": ("npxg_xa", *_BUILDING, *_DEFENDING[:3], "progressive_carries"),
    "Attacking midfielder": ("xa", "npxg", *_BUILDING[:1], *_ATTACKING[2:5]),
    "Winger": _ATTACKING[:5],
    "Striker": ("npxg", "xa", "box_touches", "aerials_won", "shots"),
    "Defender": (*_DEFENDING, *_BUILDING, "npxg_xa"),
    "Midfielder": ("npxg_xa", *_BUILDING, "shot_creating", *_DEFENDING[:3]),
    "Forward": _ATTACKING,
}


def of_key(key: str) -> Metric:
    """A key that is not shared ends in its source, after a colon."""
    return METRICS[key.partition(":")[0]]
