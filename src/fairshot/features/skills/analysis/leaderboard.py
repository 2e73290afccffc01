"""Who does it better than expected, how often they try, and how hard their tries are."""

from dataclasses import dataclass

import msgspec
import numpy as np
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finder.analysis import finding
from fairshot.features.finder.analysis.plays import Plays
from fairshot.features.players.analysis import positions
from fairshot.features.skills.analysis import rating
from fairshot.methods.players import rates
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.methods.skills import ranking
from fairshot.methods.skills.definitions import SKILLS, Skill
from fairshot.questions import Question, Step

_REGULAR_MINUTES = 900


@dataclass(frozen=True)
class Selection:
    """Which matches are added up. Empty means all. A lower minimum tests more players, and a higher one only hides."""

    key: str
    competitions: tuple[str, ...] = ()
    seasons: tuple[str, ...] = ()
    least: int = USUAL_MINIMUM


@dataclass(frozen=True)
class Board:
    dataset: Dataset
    selection: Selection
    # By player id, the highest first: `attempts`, `successes`, `expected`, `residual` with `low`, `high`, `p`, `q` and
    # `verdict`; `per_100`, and that `shrunk` with its `percentile`; `per_90` and `ease`; and who they are.
    tested: pd.DataFrame
    matches: int
    left_out: int  # matches with all their events, whose files do not record it or are too few

    @property
    def skill(self) -> Skill:
        return SKILLS[self.selection.key]

    @property
    def usual_minimum(self) -> int:
        """Of attempts, to be shown: enough that a few lucky ones do not top the list."""
        return (
            max(int(float(f"{self.tested['attempts'].quantile(0.9) / 4:.1g}")), USUAL_MINIMUM)
            if len(self.tested)
            else USUAL_MINIMUM
        )


def leaderboard(dataset: Dataset, selection: Selection) -> Board:
    rating.rated(dataset, selection.key)
    as_tested = Selection(selection.key, selection.competitions, selection.seasons, min(selection.least, USUAL_MINIMUM))
    return Board(dataset, selection, *_tested(dataset, as_tested))


def actions(dataset: Dataset, selection: Selection, player_id: str, successes: bool = False) -> Question | None:
    """A player's attempts, or those that came off."""
    plays, skill = Plays(dataset), SKILLS[selection.key]
    attempts = rating.rated(dataset, skill.key).attempts.read()
    own = attempts[
        attempts["player"].isin(plays.codes("player", (player_id,))) & (attempts["success"] | (not successes))
    ]
    own = own[_chosen(plays.matches, selection).to_numpy()[own["match"]]]
    if own.empty:
        return None
    title = skill.tries.capitalize() + " that came off" * successes
    matches = tuple(plays.matches["match_id"][own["match"].unique()])
    step = Step() if skill.faced else msgspec.structs.replace(skill.step, player=player_id)
    if successes and not skill.faced:
        gains = skill.key == "progressive-pass"
        step = msgspec.structs.replace(step, **{"tags": ("forward", "progressive")} if gains else {"result": "success"})
    return finding.exactly(plays, Question((step,), title, matches), own["row"].to_numpy())


def _chosen(rows: pd.DataFrame, selection: Selection) -> pd.Series:
    in_competition = rows["competition"].isin(selection.competitions) | (not selection.competitions)
    return in_competition & (rows["season"].isin(selection.seasons) | (not selection.seasons))


@stored(version=1)
def _tested(dataset: Dataset, selection: Selection) -> tuple[pd.DataFrame, int, int]:
    plays, rated = Plays(dataset), rating.rated(dataset, selection.key)
    chosen = _chosen(plays.matches, selection) & plays.matches["full"]
    used = chosen & plays.matches.index.isin(rated.recorded)
    if not used.any():
        raise NeedsData("No match there records this. Add event files, or widen the choice.")
    sums = rated.seasons[_chosen(rated.seasons, selection)].groupby("player")[ranking.SUMS].sum()
    attempts = rated.attempts.arrow(["player", "match", "chance"]).to_pandas()
    attempts = attempts[used.to_numpy()[attempts["match"]]]
    table = ranking.board(sums[sums["attempts"] >= selection.least], attempts["chance"], attempts["player"])
    table = table.set_axis(pd.Index(plays.ids["id"][table.index], name="player_id"))
    played = positions.played(dataset)
    played = played[used.to_numpy()[played["match"]]]
    minutes = played.groupby("player_id")["minutes"].sum(skipna=False).reindex(table.index)
    table = table.join(names.shooters(dataset, played)).assign(
        position=positions.usual(played).reindex(table.index), minutes=minutes
    )
    per_100 = 100 * table[["residual", "low", "high"]].div(table["attempts"], axis=0)
    regular = (minutes >= min(minutes.max() / 3, _REGULAR_MINUTES)) | minutes.isna()
    noise, everyone = 100**2 * table["variance"] / table["attempts"] ** 2, pd.Series("", table.index)
    shrunk = rates.shrunk(per_100[["residual"]], noise.to_frame("residual"), everyone, regular)
    table = table.assign(
        name=names.of_players(dataset, table.index.to_series()),
        per_100=per_100["residual"],
        per_100_low=per_100["low"],
        per_100_high=per_100["high"],
        shrunk=shrunk["residual"],
        percentile=rates.percentiles(shrunk, table["position"], regular)["residual"],
        per_90=90 * table["attempts"] / minutes,
        ease=100 * table["expected"] / table["attempts"],
        rate=100 * table["successes"] / table["attempts"],
        no_verdict_because=np.where(table["residual"].isna(), "nobody to compare with", ""),
    )
    ordered = table.rename_axis("player_id").sort_values(["shrunk", "per_100"], ascending=False, kind="stable")
    return ordered, int(used.sum()), int((chosen & ~used).sum())
