"""What must hold of a dataset's tables before any number is computed from them."""

from collections.abc import Mapping

import pandas as pd
import pandera.pandas as pandera

from fairshot import pitch, tables
from fairshot.errors import BadFile


def _one_of(words: tuple[str, ...]) -> pandera.Column:
    return pandera.Column(checks=pandera.Check.isin(words), nullable=True)


def _up_to(most: float) -> pandera.Column:
    return pandera.Column(checks=pandera.Check.in_range(0, most), nullable=True)


_CONTRACTS = {
    "matches": {"match_id": pandera.Column(unique=True), "provider": _one_of(tuple(tables.PROVIDERS))},
    "appearances": {"position": _one_of(tables.POSITIONS)},
    "shots": {
        "shot_id": pandera.Column(unique=True),
        "team_id": pandera.Column(),
        "goal": pandera.Column(checks=pandera.Check.isin([0, 1]), nullable=True),
        "x": _up_to(pitch.LENGTH_M),
        "y": _up_to(pitch.WIDTH_M),
        "provider_xg": _up_to(1),
        "body_part": _one_of(tables.BODY_PARTS),
        "situation": _one_of(tables.SITUATIONS),
        "technique": _one_of(tables.TECHNIQUES),
        "assist": _one_of(tables.ASSISTS),
        "lead_up": _one_of(tables.LEAD_UPS),
        "outcome": _one_of(tables.OUTCOMES),
    },
}


def check(dataset: Mapping[str, pd.DataFrame]) -> None:
    providers = set(dataset["matches"]["provider"])
    if tables.SIMULATED in providers and (len(providers) > 1 or len(dataset["totals"])):
        raise BadFile("real and simulated data cannot share a dataset. Choose another dataset.")
    for name, columns in _CONTRACTS.items():
        if dataset[name].empty:
            continue
        try:
            pandera.DataFrameSchema(columns).validate(dataset[name], lazy=True, inplace=True)
        except pandera.errors.SchemaErrors as error:
            case = error.failure_cases.iloc[0]
            why = "belongs to two different matches" if case["check"] == "field_uniqueness" else "is not allowed"
            raise BadFile(f"{case['column']} {case['failure_case']} {why}.") from error
