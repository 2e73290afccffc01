"""Every match that any file knows of, with what was expected of it and the ratings that it left."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.fixtures import SEASON
from fairshot.datasets.stored import stored
from fairshot.features.season.analysis import team_matches
from fairshot.features.xg.analysis import references
from fairshot.methods.ratings import scores, tracking
from fairshot.methods.ratings.tracking import Now
from fairshot.methods.xg import features
from fairshot.methods.xg.model import PENALTY_XG, XgModel

_PAIRING, _GOALS = [*SEASON, "home_id", "away_id"], ["home_goals", "away_goals"]
# A shot counts for its xG, drawn this far to that of any shot. A side that leads all match long makes that much less.
_TO_USUAL, _USUAL_XG, _WHEN_AHEAD, _FULL_TIME = 0.35, 0.11, 0.065, 94
_MOVED_BY, _A_SUMMER = pd.Timedelta(days=60), pd.Timedelta(days=150)


@dataclass(frozen=True)
class Ratings:
    # In order within each competition: the columns that `tracking.track` takes and gives, `scores.RESULTS`, and
    # whether the goals are the `true_score`, and not only those of the shots. A fixture has no goals.
    matches: pd.DataFrame
    now: dict[str, Now]  # by competition

    def by_side(self) -> pd.DataFrame:
        """A row for each team after each match. `scores` and `concedes` are goals a match against an average side."""
        played, parts = self.matches.dropna(subset="goals"), []
        for side in ("home", "away"):
            own = played[["match_id", *SEASON, "date"]].assign(team_id=played[f"{side}_id"])
            for name, rating in (("scores", "attack"), ("concedes", "leak")):
                for end, z in (("", 0), ("_low", -1.96), ("_high", 1.96)):
                    log = played[f"{side}_{rating}"] + z * played[f"{side}_{rating}_sd"]
                    own[name + end] = played["goals"] * np.exp(log)
            parts.append(own.eval("strength = scores - concedes"))
        return pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)


@stored(version=1)
def ratings(dataset: Dataset) -> Ratings:
    """They use no model that was fitted to the dataset, so a later match changes no earlier figure."""
    matches = _matches(dataset)
    tracked = {name: tracking.track(own, _origins(matches, name)) for name, own in matches.groupby("competition")}
    table = matches.join(pd.concat([tracking.NOTHING, *(it.matches for it in tracked.values())]))
    table[scores.RESULTS] = scores.results(table["home_mean"].to_numpy(), table["away_mean"].to_numpy())
    return Ratings(table, {name: it.now for name, it in tracked.items()})


@stored()
def strengths(dataset: Dataset) -> pd.DataFrame:
    """A row for each team's season: its latest `strength`, in goals a match, and the `matches` behind that."""
    sides = ratings(dataset).by_side()
    return sides.groupby([*SEASON, "team_id"], as_index=False)["strength"].agg(strength="last", matches="size")


def _matches(dataset: Dataset) -> pd.DataFrame:
    kinds = [dataset.table("results"), fixtures.listed_besides(dataset), dataset.table("unplayed")]
    others = [it.assign(home_goals=it["home_score"], away_goals=it["away_score"], true_score=True) for it in kinds]
    rows = pd.concat([_with_shots(dataset), *others], ignore_index=True).dropna(subset=["home_id", "away_id"])
    rows = rows[rows["home_id"] != rows["away_id"]]
    rows = rows.drop(_doubles(rows, dataset.table("copies").query("twin")["match_id"]))
    rows = rows.assign(venue=tables.home_known(rows).astype(int), begins=rows.groupby(SEASON)["date"].transform("min"))
    rows = rows.sort_values(["competition", "begins", "season", "date", "home_id", "away_id"], ignore_index=True)
    return rows[["match_id", *_PAIRING, "date", "venue", *_GOALS, "home_xg", "away_xg", "true_score"]]


def _with_shots(dataset: Dataset) -> pd.DataFrame:
    matches, shots = dataset.table("matches"), dataset.table("shots")
    shots["xg"] = (1 - _TO_USUAL) * _unfitted_xg(dataset, shots) + _TO_USUAL * _USUAL_XG
    sides = team_matches.summed(dataset, shots).set_index(["match_id", "team_id"])
    goals = pd.concat([shots[shots["goal"] == 1], team_matches.goals_without_shots(dataset)])
    sides["ahead"] = (1 - goals["minute"] / _FULL_TIME).clip(0).groupby([goals["match_id"], goals["team_id"]]).sum()
    home, away = (matches[["match_id", it]].join(sides, on=["match_id", it]) for it in ("home_id", "away_id"))
    whole = home["gap"].isna() & (home["xg"] > 0) & (away["xg"] > 0)
    state = np.exp(_WHEN_AHEAD * (home["ahead"].fillna(0) - away["ahead"].fillna(0)).clip(-2, 2))
    table = matches.assign(
        home_goals=home["goals"],
        away_goals=away["goals"],
        home_xg=(home["xg"] * state).where(whole),
        away_xg=(away["xg"] / state).where(whole),
        true_score=home["own_goals_unknown"].eq(False),
    )
    return table.dropna(subset=_GOALS)


def _unfitted_xg(dataset: Dataset, shots: pd.DataFrame) -> pd.Series:
    """The provider's, or else the reference models'."""
    xg = shots["provider_xg"].fillna(pd.Series(PENALTY_XG, shots.index).where(shots["situation"] == "penalty"))
    lacking = features.modelled(shots[shots["match_id"].isin(shots["match_id"][xg.isna()])])
    if lacking.empty:
        return xg
    known = features.shot_features(lacking, dataset.table("freeze_frames"))
    return xg.fillna(XgModel({}, references.in_use(dataset)).predict(lacking, known)["xg"])


def _doubles(rows: pd.DataFrame, linked: pd.Series) -> pd.Index:
    """A match of a results file that a provider has too, without events or on another day. One with a score stays."""
    rows = rows[~rows["match_id"].isin(linked)].reset_index()
    in_file = rows["provider"] == tables.RESULTS_ALONE
    pairs = rows[~in_file].merge(rows[in_file], on=_PAIRING, suffixes=("", "_file"))
    waiting, waiting_in_file = pairs["home_goals"].isna(), pairs["home_goals_file"].isna()
    same = ~((pairs["date"] - pairs["date_file"]).abs() > _MOVED_BY)
    return pd.Index(pairs["index"].where(waiting & ~waiting_in_file, pairs["index_file"])[same].unique())


def _origins(matches: pd.DataFrame, competition: str) -> dict[tuple[str, str], str]:
    spells = matches.melt([*SEASON, "date"], ["home_id", "away_id"], value_name="team_id")
    spells = spells.groupby([*SEASON, "team_id"], as_index=False)["date"].agg(["min", "max", "size"])
    here = spells["competition"] == competition
    pairs = spells[here].merge(spells[~here].sort_values("size"), on="team_id", suffixes=("", "_before"))
    pairs = pairs[(pairs["min"] - pairs["max_before"]).between(pd.Timedelta(0), _A_SUMMER)]
    return {(it.season, it.team_id): it.competition_before for it in pairs.itertuples()}
