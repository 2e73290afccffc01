"""Which keepers save more than expected of the shots on target that they face."""

from dataclasses import dataclass, replace

import pandas as pd

from fairshot.datasets import freeze_frames, names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finishing.analysis.leaderboard import RowFilter, Selection, selected, visible
from fairshot.features.xg.analysis import post_shot
from fairshot.features.xg.analysis.post_shot import OnTarget
from fairshot.methods.residual.binary import rank_stoppers
from fairshot.methods.xg.post_shot import as_faced

AS_SAVES = {"rows": "shots", "observed": "goals", "expected": "xg", "raw": "gsax", "residual": "rgsax"}


@dataclass(frozen=True)
class Keepers:
    """A keeper's `shots` are those on target, `goals` those let in and `xg` their xGOT. More `rgsax` is better."""

    dataset: Dataset
    selection: Selection
    shown: RowFilter
    on_target: OnTarget
    shots: pd.DataFrame  # those that were compared, with `keeper_id`
    tested: pd.DataFrame
    players: pd.DataFrame  # those who are shown

    def faced_by(self, keeper_id: str) -> pd.DataFrame:
        """With the xGOT that the keeper was measured against."""
        shots = names.with_names(self.dataset, self.shots[self.shots["keeper_id"] == keeper_id])
        alone = self.tested.set_index("player_id").loc[keeper_id, "alone"]
        return shots.assign(xgot=as_faced(self.shots, self.on_target.features)[0]["outside_chance"]) if alone else shots


def keepers(dataset: Dataset, selection: Selection | None = None, shown: RowFilter | None = None) -> Keepers:
    # No provider's xG knows the placement, and a keeper's own defence is no excuse for what the keeper lets in.
    selection = replace(selection or Selection(), provider_xg=False, opponents=False)
    shown = replace(shown or RowFilter(), positions=())
    on_target, (shots, tested) = post_shot.on_target(dataset), _ranked_keepers(dataset, selection.as_tested)
    players = visible(tested[tested["shots"] >= selection.min_shots], shown)
    return Keepers(dataset, selection, shown, on_target, shots.rename_axis(None), tested, players)


def keeper_ids(dataset: Dataset, shots: pd.DataFrame) -> pd.Series:
    """Who faced each shot: the keeper in its freeze frame, or else the one whom the line-ups have on the pitch."""
    seen = freeze_frames.keepers(dataset).groupby("shot_id")["player_id"].first()
    spells = dataset.rows("appearances", "position", ["Goalkeeper"])[
        ["match_id", "team_id", "player_id", "on_s", "off_s"]
    ]
    faced = shots[["shot_id", "match_id", "opponent_id", "elapsed_s"]].dropna(subset="opponent_id")
    faced = faced.merge(spells.rename(columns={"team_id": "opponent_id"}))
    # Without a time, only a match with one keeper says who it was. Nor does a moment that two of them share.
    faced = faced[faced["elapsed_s"].isna() | faced["elapsed_s"].between(faced["on_s"], faced["off_s"])]
    listed = faced.drop_duplicates(["shot_id", "player_id"]).drop_duplicates("shot_id", keep=False)
    in_frame, in_line_up = (
        known.reindex(shots["shot_id"]).set_axis(shots.index)
        for known in (seen, listed.set_index("shot_id")["player_id"])
    )
    return in_frame.fillna(in_line_up).astype("str").rename("keeper_id")


@stored(version=3)
def _ranked_keepers(dataset: Dataset, selection: Selection) -> tuple[pd.DataFrame, pd.DataFrame]:
    """After the shots that they faced, which keep their rows of `OnTarget.shots`."""
    on_target = post_shot.on_target(dataset)
    shots = selected(dataset, on_target.shots, selection)
    shots = shots.assign(keeper_id=keeper_ids(dataset, shots))
    if shots["keeper_id"].isna().all():
        raise NeedsData(f"{dataset.name} does not say who was in goal. Add a provider's event files with line-ups.")
    rows, context = as_faced(shots, on_target.features)
    board = rank_stoppers(rows, context, selection.min_shots, selection.alternative).rename(columns=AS_SAVES)
    in_goal = pd.DataFrame({"player_id": shots["keeper_id"], "team_id": shots["opponent_id"]})
    return shots.rename_axis("row"), board.join(names.shooters(dataset, in_goal)).rename_axis("player_id").reset_index()
