"""What must hold of a dataset's tables before any number is computed from them."""

from collections.abc import Collection, Mapping

import pandas as pd

from fairshot import pitch, tables
from fairshot.errors import BadFile

_UNIQUE = {"matches": "match_id", "shots": "shot_id"}
# By table and column: its words, or the most that it can be. Any of them may be missing.
_ALLOWED: dict[tuple[str, str], Collection[object] | float] = {
    ("matches", "provider"): tuple(tables.PROVIDERS),
    ("appearances", "position"): tables.POSITIONS,
    ("line_ups", "position"): tables.DETAILED_POSITIONS,
    ("shots", "goal"): (0, 1),
    ("shots", "x"): pitch.LENGTH_M,
    ("shots", "y"): pitch.WIDTH_M,
    ("shots", "provider_xg"): 1,
    ("shots", "body_part"): tables.BODY_PARTS,
    ("shots", "situation"): tables.SITUATIONS,
    ("shots", "technique"): tables.TECHNIQUES,
    ("shots", "assist"): tables.ASSISTS,
    ("shots", "lead_up"): tables.LEAD_UPS,
    ("shots", "outcome"): tables.OUTCOMES,
}


def check(dataset: Mapping[str, pd.DataFrame]) -> None:
    providers = set(dataset["matches"]["provider"])
    if tables.SIMULATED in providers and (len(providers) > 1 or len(dataset["totals"])):
        raise BadFile("real and simulated data cannot share a dataset. Choose another dataset.")
    for name, column in _UNIQUE.items():
        for repeated in (ids := dataset[name][column])[ids.duplicated()]:
            raise BadFile(f"{column} {repeated} belongs to two different matches.")
    if dataset["shots"][["shot_id", "team_id"]].isna().any(axis=None) or dataset["matches"]["match_id"].isna().any():
        raise BadFile("a shot has no id, no team or no match.")
    for (name, column), allowed in _ALLOWED.items():
        values = dataset[name][column].dropna()
        for wrong in values[~(values.isin(allowed) if isinstance(allowed, Collection) else values.between(0, allowed))]:
            raise BadFile(f"{column} {wrong} is not allowed.")
