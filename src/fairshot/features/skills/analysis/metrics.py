"""Each skill as a player metric."""

from functools import partial

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import PLAYER_MATCH, Family, Metric
from fairshot.features.players.analysis import positions
from fairshot.features.skills.analysis import rating
from fairshot.methods.skills.definitions import SKILLS, Skill
from fairshot.needs import Has


def key_of(skill: Skill) -> str:
    return f"skill_{skill.key.replace('-', '_')}"


def _sums(skill: Skill, dataset: Dataset) -> pd.DataFrame:
    rated, played = rating.rated(dataset, skill.key), positions.played(dataset)
    rows = played.loc[played["match"].isin(rated.recorded), ["player", "match", *PLAYER_MATCH]].drop_duplicates(
        PLAYER_MATCH
    )
    rows = rows.merge(rated.matches.read(), how="left").set_index(PLAYER_MATCH)
    sums = rows[["above", "attempts"]].where(rows["attempts"].notna(), 0.0, axis=0)
    return sums.set_axis([key_of(skill), f"{key_of(skill)}_attempts"], axis=1)


def _family(skill: Skill) -> Family:
    key, question = key_of(skill), f"Who {skill.does} more of their {skill.tries}, for how hard those are?"
    meaning = f"Successes above expectation. {skill.meaning}"
    metric = Metric(
        key,
        f"{skill.label}, above expected",
        question,
        key,
        f"{key}_attempts",
        100,
        meaning,
        tries=skill.tries,
        keepers=skill.keepers,
    )
    return Family(Has.ALL_EVENTS, partial(_sums, skill), (metric,), 1, partial(_prepare, skill), alone=True)


def _prepare(skill: Skill, dataset: Dataset) -> object:
    return rating.rated(dataset, skill.key)


FAMILIES = [_family(skill) for skill in SKILLS.values()]
