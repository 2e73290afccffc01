"""Who plays most like this player, in what the scout cares about."""

from dataclasses import dataclass

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.players.analysis import profiles as league_profiles
from fairshot.features.players.analysis.profiles import Profiles
from fairshot.methods.players import likeness
from fairshot.methods.players.measures import ASPECTS, KEEPING, MEASURES
from fairshot.presentation.view import scope_of

EMPHASIS = 4
ALL_ASPECTS = (*ASPECTS, KEEPING)
_KEEPER = "Goalkeeper"


@dataclass(frozen=True)
class Matters:
    most: tuple[str, ...] = ()
    not_at_all: tuple[str, ...] = ()


@dataclass(frozen=True)
class Alike:
    profiles: Profiles
    player_id: str
    matters: Matters
    players: pd.DataFrame  # the nearest first, with their `gap`, and its size as a share of the `usual` one
    parts: pd.DataFrame  # as `likeness.gaps`
    scales: pd.DataFrame


def in_season(
    dataset: Dataset, player_id: str, season: tuple[str, str, str], matters: Matters
) -> tuple[Alike, list[str]]:
    """Among every competition that the provider has for that season; and that scope in words."""
    matches = dataset.table("matches").query("provider == @season[0] and season == @season[2]")
    seasons = tuple((season[0], it, season[2]) for it in sorted(set(matches["competition"])))
    found = most_like(league_profiles.profiles(dataset, seasons), player_id, matters)
    return found, scope_of(
        dataset, [it[1] for it in seasons], season[2:], [f"{found.profiles.least_minutes:,} minutes or more"]
    )


def most_like(profiles: Profiles, player_id: str, matters: Matters, among: pd.Index | None = None) -> Alike:
    """Of the regulars, or of those that are given. A keeper is like keepers alone."""
    players, values, scales = profiles.players, profiles.rates.value, weights(profiles, player_id, matters)
    in_goal = players["position"] == _KEEPER
    parts = likeness.gaps(values.loc[player_id], values[in_goal == in_goal[player_id]].drop(player_id), scales)
    gap = likeness.distance(parts)
    same_position = gap[players["regular"] & (players["position"] == players["position"][player_id])]
    shown = players.join(gap.rename("gap"), how="inner").assign(usual=gap / same_position.median())
    shown = shown[shown["regular"] if among is None else shown.index.isin(among)].dropna(subset="gap")
    return Alike(profiles, player_id, matters, shown.sort_values("gap", kind="stable"), parts, scales)


def weights(profiles: Profiles, player_id: str, matters: Matters) -> pd.DataFrame:
    """As `likeness.scales`, among keepers or among the rest, with the scout's emphasis."""
    in_goal = profiles.players["position"] == _KEEPER
    scales = (
        likeness.scales(profiles.rates, profiles.players["regular"] & in_goal)
        if in_goal[player_id]
        else profiles.scales
    )
    aspect = pd.Series({key: it.aspect for key, it in MEASURES.items()})
    emphasis = (1 + (EMPHASIS - 1) * aspect.isin(matters.most)) * ~aspect.isin(matters.not_at_all)
    scales = scales.assign(weight=scales["weight"] * emphasis * ((aspect != KEEPING) | in_goal[player_id]))
    if not scales["weight"].any():
        raise NeedsData("That leaves nothing that repeats to compare them on. Add matches, or leave less out.")
    return scales
