"""Every attempt at a skill with its held-out chance, and each player's sums in each season."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot import formations, tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finder.analysis import finding
from fairshot.features.finder.analysis.plays import Plays
from fairshot.features.players.analysis import positions
from fairshot.methods.sequences import matching
from fairshot.methods.skills import context, expectation, ranking
from fairshot.methods.skills.definitions import SKILLS, Skill
from fairshot.needs import Has
from fairshot.presentation.wording import listed
from fairshot.questions import Question
from fairshot.stats import folds
from fairshot.workspace.results import Rows

LEAST_MATCHES, LEAST_OF_EACH = 8, 15  # matches; and successes, and failures
LEAGUE = ["provider", "competition", "season"]
_POSITIONS = pd.Index(dict.fromkeys(formations.GROUPS.values()))


@dataclass(frozen=True)
class Rated:
    """`player` and `match` are the numbers of `Plays`."""

    attempts: Rows  # `row`, `player`, `match`, `success` and `chance`; a duel's second row is not `counted`
    seasons: pd.DataFrame  # by `LEAGUE` and `player`: `ranking.SUMS`
    matches: Rows  # by `player` and `match`: `attempts`, `successes`, `expected` and `above`
    recorded: list[int]  # the matches that were used
    shap: pd.DataFrame  # of a sample of attempts
    explained: pd.DataFrame  # their features


def rated(dataset: Dataset, key: str) -> Rated:
    dataset.require(Has.ALL_EVENTS)
    skill, matches = SKILLS[key], Plays(dataset).matches
    if not _recorded(matches, skill).any():
        from_whom = listed([tables.PROVIDERS[it] for it in matches.loc[matches["full"], "provider"].unique()])
        raise NeedsData(
            f"{skill.label} cannot be judged from these files of {from_whom}. Add StatsBomb's, which record it."
        )
    positions.played(dataset)
    return _rated(dataset, key)


def attempts_at(plays: Plays, skill: Skill) -> tuple[pd.DataFrame, pd.DataFrame]:
    """With what was known before each."""
    column, played, size = plays.column, positions.played(plays.dataset), len(plays.ids) + 1
    rows = matching.fitting(column, skill.step, plays.codes)
    table = skill.attempts(column, rows[_recorded(plays.matches, skill)[column("match")[rows]]])
    rows = table["row"].to_numpy()
    table = table.assign(
        match=column("match")[rows], player=_keepers(plays, rows) if skill.faced else column("player")[rows]
    )
    if "opponent" not in table:
        table["opponent"] = column("team" if skill.faced else "opponent")[rows]
    played = played[played["player"] >= 0].drop_duplicates(["match", "player"])
    keys, groups = (
        pd.Index(played["match"] * size + played["player"]),
        np.append(_POSITIONS.get_indexer(played["group"]), -1),
    )

    def position_of(who: str) -> pd.Categorical:
        return pd.Categorical.from_codes(
            groups[keys.get_indexer(table["match"].astype(np.int64) * size + table[who])], _POSITIONS
        )

    known = (table["player"] >= 0) & ~np.isnan(column("x")[rows])
    known &= position_of("player") == "Goalkeeper" if skill.keepers else True
    known &= table["other"].isin(table["row"][known]) if "other" in table else True
    table = table[known].reset_index(drop=True)
    features = context.known_before(column, table["row"].to_numpy(), skill.known, skill.duel)
    features.insert(0, "position", position_of("player"))
    if skill.habit:
        table["went_long"] = context.known_before(column, table["row"].to_numpy(), ["went_long"])["went_long"].where(
            features["type"].isin(["pass", "cross"])
        )
    if "other" in table:
        features.insert(1, "their_position", position_of("opponent"))
    return table, features


def with_chances(
    plays: Plays, skill: Skill, table: pd.DataFrame, features: pd.DataFrame, progress: Callable[[float], None]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The attempts of each provider that has enough for a model, with their `chance`; and SHAP values."""
    matches, parts, shaps = plays.matches, [], []
    table = table.assign(fold=folds.folds(matches["match_id"]).to_numpy()[table["match"]])
    for _, own in table.groupby(pd.factorize(matches["provider"])[0][table["match"]]):
        outside_a_fold = own.groupby("fold")["success"].agg(["sum", "size"]).apply(lambda it: it.sum() - it)
        fewest = min(outside_a_fold["sum"].min(), (outside_a_fold["size"] - outside_a_fold["sum"]).min())
        if own["match"].nunique() >= LEAST_MATCHES and fewest >= LEAST_OF_EACH:
            paired = own.assign(other=np.searchsorted(own["row"], own["other"])) if "other" in own else own
            fitted = expectation.expected(features.loc[own.index], paired, progress)
            parts.append(own.assign(chance=fitted.chance, counted=fitted.counted))
            shaps.append(fitted.shap.set_axis(own.index[fitted.shap.index]))
    if not parts:
        raise NeedsData(
            f"{skill.label} takes {LEAST_MATCHES} matches with all their events, and {LEAST_OF_EACH} "
            f"{skill.tries} that "
            "came off and as many that did not. Add matches."
        )
    return pd.concat(parts).sort_index(), max(zip(map(len, parts), shaps, strict=True), key=lambda it: it[0])[1]


def summed(matches: pd.DataFrame, table: pd.DataFrame, features: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """As `ranking.sums`. Players are compared within each league's season."""
    seasons, by_match = [], []
    for _, own in table.groupby(matches.groupby(LEAGUE).ngroup().to_numpy()[table["match"]]):
        players, played = ranking.sums(own, _with_habit(features.loc[own.index], own))
        seasons.append(players.rename_axis("player").reset_index().assign(**matches.loc[own["match"].iloc[0], LEAGUE]))
        by_match.append(played.reset_index())
    return pd.concat(seasons, ignore_index=True), pd.concat(by_match, ignore_index=True)


@stored(version=3, job="Working out what to expect of each attempt")
def _rated(dataset: Dataset, key: str) -> Rated:
    plays, skill = Plays(dataset), SKILLS[key]
    table, features = attempts_at(plays, skill)
    table, shap = with_chances(plays, skill, table, features, lambda done: dataset.progress(0.1 + 0.7 * done))
    seasons, by_match = summed(plays.matches, table, features)
    providers = plays.matches["provider"].isin(seasons["provider"]).to_numpy()
    return Rated(
        Rows(table[["row", "player", "match", "success", "chance", "counted"]]),
        seasons,
        Rows(by_match),
        np.flatnonzero(_recorded(plays.matches, skill) & providers).tolist(),
        shap.reset_index(drop=True),
        features.loc[shap.index].reset_index(drop=True),
    )


def _with_habit(features: pd.DataFrame, attempts: pd.DataFrame) -> pd.DataFrame:
    """Only the comparison of players knows it. Trees would tell who the player is from it."""
    if "went_long" not in attempts:
        return features
    return features.assign(habit=attempts["went_long"].groupby(attempts["player"]).transform("mean"))


def _recorded(matches: pd.DataFrame, skill: Skill) -> np.ndarray:
    steps = (skill.step, *filter(None, [skill.needs]))
    usable = matches["full"] & ~matches["provider"].isin(skill.not_from)
    return np.asarray((finding.lacking(matches, Question(steps)) == "") & usable)


def _keepers(plays: Plays, rows: np.ndarray) -> np.ndarray:
    """Who was in the other team's goal at each action, or -1."""
    played, column = positions.played(plays.dataset), plays.column
    keepers = played[(played["group"] == "Goalkeeper") & played["on_s"].notna()]
    keepers = keepers.assign(team=pd.Index(plays.ids["id"]).get_indexer(keepers["team_id"]))
    match = column("match")[rows].astype(np.int64)
    at_s = plays.kick_offs_s[match, column("stretch")[rows] % 8] + column("period_s")[rows]
    faced = pd.DataFrame({"match": match, "team": column("opponent")[rows], "at_s": at_s}).reset_index(names="at")
    faced = faced.merge(keepers[["match", "team", "player", "on_s", "off_s"]]).query("on_s <= at_s <= off_s")
    return np.asarray(
        faced.drop_duplicates("at", keep=False).set_index("at")["player"].reindex(range(len(rows)), fill_value=-1)
    )
