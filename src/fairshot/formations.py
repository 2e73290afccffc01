"""The common formations, and where each position plays."""

from fairshot import pitch

KEEPER = "GK"
_FOUR, _FIVE = ("RB", "RCB", "LCB", "LB"), ("RWB", "RCB", "CB", "LCB", "LWB")
FORMATIONS = {
    "4-2-3-1": (KEEPER, *_FOUR, "RDM", "LDM", "CAM", "RW", "ST", "LW"),
    "4-3-3": (KEEPER, *_FOUR, "CDM", "RCM", "LCM", "RW", "ST", "LW"),
    "4-4-2": (KEEPER, *_FOUR, "RM", "RCM", "LCM", "LM", "RCF", "LCF"),
    "3-5-2": (KEEPER, *_FIVE, "CDM", "RCM", "LCM", "RCF", "LCF"),
    "3-4-3": (KEEPER, *_FIVE, "RCM", "LCM", "RAM", "ST", "LAM"),
}
# About where they are on the ball, on average, in metres. The left mirrors the right.
_RIGHT_AND_CENTRE = {
    **{KEEPER: (10, 34), "CB": (32, 34), "RCB": (34, 22), "RB": (47, 11), "RWB": (55, 9)},
    **{"CDM": (45, 34), "RDM": (49, 30), "CM": (51, 34), "RCM": (52, 28), "RM": (60, 19)},
    **{"CAM": (61, 34), "RAM": (62, 25), "RW": (62, 20), "SS": (64, 34), "RCF": (67, 31), "ST": (68, 34)},
}
PLACES: dict[str, tuple[float, float]] = {**_RIGHT_AND_CENTRE} | {
    f"L{position[1:]}": (x, pitch.WIDTH_M - y) for position, (x, y) in _RIGHT_AND_CENTRE.items() if position[0] == "R"
}
_GROUPS = {
    "Goalkeeper": KEEPER,
    "Centre-back": "RCB CB LCB",
    "Full-back": "RB LB RWB LWB",
    "Defensive midfielder": "RDM CDM LDM",
    "Central midfielder": "RCM CM LCM",
    "Attacking midfielder": "RAM CAM LAM",
    "Winger": "RM LM RW LW",
    "Striker": "RCF ST LCF SS",
}
GROUPS = {position: group for group, positions in _GROUPS.items() for position in positions.split()}  # to be ranked in


def line_of(position: str) -> str:
    """Of `tables.POSITIONS`. Wingers are forwards."""
    if position == KEEPER:
        return "Goalkeeper"
    if position.endswith("B"):
        return "Defender"
    return "Midfielder" if position.endswith("M") and position not in ("RAM", "LAM") else "Forward"
