"""Who finishes better than expected, and whether it is more than luck."""

from dataclasses import dataclass, replace
from datetime import date

import pandas as pd
from scipy.special import expit, logit

from fairshot import tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.xg.analysis import strength, xg
from fairshot.features.xg.analysis.xg import Scored
from fairshot.methods.residual.binary import USUAL_MINIMUM, by_row, rank_actors
from fairshot.methods.residual.intervals import Alternative, plain_intervals
from fairshot.methods.residual.verdicts import CLEAR, LUCK
from fairshot.methods.xg.model import OWN
from fairshot.needs import Has
from fairshot.spelling import name_key

_AS_ROWS = {
    "player_id": "actor",
    "goal": "outcome",
    "xg": "chance",
    "outside_xg": "outside_chance",
    "provider_xg": "second_chance",
}
AS_GOALS = {"rows": "shots", "observed": "goals", "expected": "xg", "raw": "gax", "residual": "rgax"}


@dataclass(frozen=True)
class Selection:
    """Which shots are compared, and how. These change rGAX, and never xG. Empty means all."""

    competitions: tuple[str, ...] = ()
    seasons: tuple[str, ...] = ()
    body_parts: tuple[str, ...] = ()
    first_day: date | None = None
    last_day: date | None = None
    provider_xg: bool = False
    alternative: Alternative = Alternative.EITHER
    min_shots: int = USUAL_MINIMUM
    opponents: bool = False  # whether to allow for the strength of the defence that each shot was taken against

    @property
    def as_tested(self) -> "Selection":
        """A minimum above the usual one only hides rows, or raising it would be a way to make a player look clear."""
        return replace(self, min_shots=min(self.min_shots, USUAL_MINIMUM))


@dataclass(frozen=True)
class RowFilter:
    """Which players are shown. These never change a number or a verdict."""

    teams: tuple[str, ...] = ()
    positions: tuple[str, ...] = ()
    search: str = ""


@dataclass(frozen=True)
class Leaderboard:
    dataset: Dataset
    selection: Selection
    shown: RowFilter
    scored: Scored
    shots: pd.DataFrame  # those that were compared, in brief; `xg` is the one that was chosen
    tested: pd.DataFrame  # everyone whom the adjusted values allow for
    players: pd.DataFrame  # those who are shown

    def shots_of(self, player_id: str) -> pd.DataFrame:
        """With the xG that the player was measured against."""
        shots = names.with_names(self.dataset, self.scored.in_full(self.shots[self.shots["player_id"] == player_id]))
        alone = self.tested.set_index("player_id").loc[player_id, "alone"]
        return shots.assign(xg=shots["outside_xg"]) if alone else shots


def leaderboard(dataset: Dataset, selection: Selection | None = None, shown: RowFilter | None = None) -> Leaderboard:
    selection, shown = selection or Selection(), shown or RowFilter()
    scored = xg.scored(dataset)
    shots, tested = selected(dataset, scored.brief, selection), _leaderboard(dataset, selection.as_tested)
    players = visible(tested[tested["shots"] >= selection.min_shots], shown)
    return Leaderboard(dataset, selection, shown, scored, shots, tested, players)


def not_upheld(board: Leaderboard) -> list[str]:
    """The players shown as clear who cannot be told from luck on the provider's xG.

    rGAX allows only for what the files record. A provider's xG may know more about a player's chances than that.
    """
    clear = board.players[board.players["verdict"] == CLEAR]
    if clear.empty or board.selection.provider_xg or board.shots["provider_xg"].isna().any():
        return []
    theirs = leaderboard(board.dataset, replace(board.selection, provider_xg=True)).tested
    return list(clear.loc[clear["player_id"].isin(theirs.loc[theirs["verdict"] == LUCK, "player_id"]), "name"])


def rgax_by_shot(scored: Scored) -> pd.Series:
    """Adds up, player by player, to the rGAX of the unfiltered leaderboard."""
    return by_row(*rows_and_context(scored, scored.brief))


def plain_gax(dataset: Dataset) -> pd.DataFrame:
    """`value`, `low` and `high` for the players of the leaderboard, taking the xG as right."""
    board = leaderboard(dataset)
    shots = board.shots[board.shots["player_id"].isin(board.tested["player_id"])]
    return plain_intervals(shots["goal"], shots["xg"], shots["player_id"])


def rows_and_context(scored: Scored, shots: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """These shots as the residual engine takes them, with the shooter as the actor."""
    rows = shots[list(_AS_ROWS)].rename(columns=_AS_ROWS).assign(borrowed=shots["source"] != OWN)
    context = scored.features.loc[shots.index, scored.known].assign(provider=tables.provider_of(shots["shot_id"]))
    return rows, shots.filter(["opponent_defence"]).join(context)


def selected(dataset: Dataset, shots: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    """The shots that a selection chooses, with its xG, and with `opponent_defence` if it asks for that."""
    if selection.provider_xg:
        dataset.require(Has.PROVIDER_XG)
    if selection.opponents:
        shots = shots.assign(opponent_defence=strength.opponent_defence(dataset, shots))
    matches = dataset.table("matches")
    for column, chosen in (("competition", selection.competitions), ("season", selection.seasons)):
        if chosen:
            matches = matches[matches[column].isin(chosen)]
    if selection.first_day:
        matches = matches[matches["date"] >= pd.Timestamp(selection.first_day)]
    if selection.last_day:
        matches = matches[matches["date"] <= pd.Timestamp(selection.last_day)]
    if len(matches) < len(dataset.table("matches")):
        shots = shots[shots["match_id"].isin(matches["match_id"])]
    if selection.body_parts:
        shots = shots[tables.stated_body_parts(shots).isin(selection.body_parts)]
    if selection.provider_xg:
        shots = shots[shots["provider_xg"].notna()]
        shots = shots.assign(xg=shots["provider_xg"], outside_xg=shots["provider_xg"], source="provider")
    if shots.empty:
        raise NeedsData("No shots are left with these filters. Widen the competition, season, dates or body part.")
    return shots


@stored(version=2)
def _leaderboard(dataset: Dataset, selection: Selection) -> pd.DataFrame:
    scored = xg.scored(dataset)
    shots = selected(dataset, scored.brief, selection)
    board = rank_actors(*rows_and_context(scored, shots), selection.min_shots, selection.alternative)
    board = board.rename(columns=AS_GOALS).join(names.shooters(dataset, shots)).join(positions(dataset, shots))
    if dataset.simulated:
        board["true_rgax"] = _true_goals_added(dataset, shots)
    return board.rename_axis("player_id").reset_index()


def positions(dataset: Dataset, shots: pd.DataFrame) -> pd.DataFrame:
    """`position` in the matches of these shots: where a player spent most minutes, or all that a player file lists."""
    matches, spells = dataset.table("matches"), dataset.table("appearances")
    matches = matches[matches["match_id"].isin(shots["match_id"].unique())]
    spells = spells[spells["match_id"].isin(matches["match_id"])]
    seconds = (spells["off_s"] - spells["on_s"]).groupby([spells["player_id"], spells["position"]]).sum()
    main = seconds.sort_values(kind="stable").reset_index().groupby("player_id")["position"].last()
    listed = (
        dataset.table("player_seasons")
        .merge(matches[["competition", "season"]].drop_duplicates())
        .dropna(subset="position")
    )
    lines = pd.DataFrame({line: listed["position"].str.contains(line) for line in tables.POSITIONS})
    # One match at full back does not make a forward a defender: a line must be listed in half of their seasons.
    often = lines.groupby(listed["player_id"]).mean()
    lines = often.ge(often.max(axis=1).clip(upper=0.5), axis=0)
    several = pd.Series([", ".join(lines.columns[row]) for row in lines.to_numpy(dtype=bool)], lines.index, dtype="str")
    return pd.concat([main, several.drop(main.index, errors="ignore")]).astype("str").to_frame("position")


def _true_goals_added(dataset: Dataset, shots: pd.DataFrame) -> pd.Series:
    """What rGAX estimates in a simulation: a player's true chances, less those of this league's average shooter."""
    skill = shots["player_id"].map(dataset.table("players").set_index("player_id")["true_skill"])
    plain = shots["provider_xg"]
    typical = (skill * plain * (1 - plain)).sum() / (plain * (1 - plain)).sum()
    return (expit(logit(plain) + skill) - expit(logit(plain) + typical)).groupby(shots["player_id"]).sum()


def visible(players: pd.DataFrame, shown: RowFilter) -> pd.DataFrame:
    if shown.teams:
        players = players[players["teams"].map(lambda teams: not set(teams).isdisjoint(shown.teams)).astype(bool)]
    if shown.positions:
        players = players[players["position"].str.contains("|".join(shown.positions))]
    if search := name_key(shown.search.strip()):
        players = players[players["name"].map(lambda name: search in name_key(name)).astype(bool)]
    return players
