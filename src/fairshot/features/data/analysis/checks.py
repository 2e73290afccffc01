"""What looks wrong in a dataset that could be read: the things that only the analyst can decide."""

import itertools
from dataclasses import dataclass

import pandas as pd

from fairshot import pitch, tables
from fairshot.datasets import freeze_frames, names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.spelling import alike, name_key

_SAME_SHOT = [
    "match_id",
    "team_id",
    "player_id",
    "period",
    "minute",
    "elapsed_s",
    "x",
    "y",
    "body_part",
    "outcome",
    "goal",
]
_OFF_THE_SPOT_M = 3
_PAIR = ["what", "absorbed", "absorbed_name", "kept", "kept_name"]


@dataclass(frozen=True)
class Checks:
    repeats: pd.DataFrame  # shots that say the same as an earlier row, and may still be real
    own_half: pd.DataFrame
    stray_penalties: pd.DataFrame
    without_frame: int  # non-penalty shots, where others of their provider have one
    spellings: pd.DataFrame  # pairs of players, or of teams, that may be one


@stored(version=2)
def checks(dataset: Dataset) -> Checks:
    shots = dataset.table("shots")
    provider, penalty = tables.provider_of(shots["shot_id"]), shots["situation"] == "penalty"
    framed = shots["shot_id"].isin(freeze_frames.framed(dataset)["shot_id"])
    off_the_spot = (
        (shots["x"] - pitch.PENALTY_SPOT[0]) ** 2 + (shots["y"] - pitch.CENTRE_Y) ** 2
    ) ** 0.5 > _OFF_THE_SPOT_M
    return Checks(
        repeats=names.with_names(dataset, shots[shots.duplicated(_SAME_SHOT) & shots["x"].notna()]),
        own_half=names.with_names(dataset, shots[shots["x"] < pitch.LENGTH_M / 2]),
        stray_penalties=names.with_names(dataset, shots[penalty & off_the_spot]),
        without_frame=int((~framed & ~penalty & provider.isin(provider[framed].unique())).sum()),
        spellings=_spellings(dataset),
    )


def _spellings(dataset: Dataset) -> pd.DataFrame:
    """A provider's ids are trusted unless the whole name is the same. Where names are all there is, near ones count."""
    shots, matches, teams = dataset.table("shots"), dataset.table("matches"), names.teams(dataset)
    spells = dataset.table("appearances")
    people = (
        names.shooters(dataset, shots)
        .assign(shots=shots["player_id"].value_counts())
        .sort_values("shots", kind="stable")
    )
    people = people.assign(key=people["name"].map(name_key), provider=tables.provider_of(people.index.to_series()))
    typed = people["provider"] == tables.OWN_SHEET
    circles = [
        *people[typed].explode("teams").groupby("teams").groups.values(),
        *people[typed & people["key"].str.contains(r"\w\w \w\w") & people.duplicated("key", keep=False)]
        .groupby("key")
        .groups.values(),
        *people[~typed & people.duplicated("key", keep=False)]
        .explode("teams")
        .groupby(["provider", "teams", "key"])
        .groups.values(),
    ]
    pairs = [
        ("Player", one, people["label"][one], other, people["label"][other])
        for circle in circles
        for one, other in itertools.combinations(circle[:200], 2)
        if alike(people["name"][one], people["name"][other])
        and not spells.loc[spells["player_id"].isin([one, other]), "match_id"].duplicated().any()
    ]
    met = set(map(frozenset, matches[["home_id", "away_id"]].values))
    played = pd.concat([matches["home_id"], matches["away_id"]]).value_counts(ascending=True)
    pairs += [
        ("Team", one, teams[one], other, teams[other])
        for one, other in itertools.combinations(
            [team for team in played.index if team.startswith(f"{tables.OWN_SHEET}:")][:200], 2
        )
        if frozenset((one, other)) not in met and alike(teams[one], teams[other])
    ]
    return pd.DataFrame(pairs, columns=_PAIR, dtype="str").drop_duplicates()
