"""Where each player played in each match: as the provider states it, or else from where they acted."""

import numpy as np
import pandas as pd

from fairshot import formations, match_clock
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.finder.analysis.plays import Plays, Within
from fairshot.methods.players.positions import positions
from fairshot.methods.sequences import coding
from fairshot.methods.style import passing
from fairshot.methods.style.play import Play
from fairshot.needs import Has

_PLACED_BY = ("pass", "cross", "shot", "take_on", "tackle", "interception", "clearance", "recovery")
_WHO = ["match_id", "player_id"]


@stored(version=1, job="Placing the players")
def played(dataset: Dataset, within: Within = ()) -> pd.DataFrame:
    """As `methods.players.positions`, for everyone who played or acted in a match with all its events.

    Rows also have `minutes`, their `share` of the match, the `match` and `player` numbers of `Plays`, and a `group` of
    positions. Where a match does not tell that, it is the player's usual one, or else the nearest to where they act;
    `within` some matches, as those alone tell.
    """
    plays, line_ups, spells = Plays(dataset, within), dataset.table("line_ups"), dataset.table("appearances")
    matches, column = plays.matches[plays.matches["full"]], plays.column
    matches = matches[matches["match_id"].isin(within)] if within else matches
    rows = np.flatnonzero(coding.is_one_of(column("type"), "type", _PLACED_BY) & (column("player") >= 0))
    places = pd.DataFrame({name: column(name)[rows] for name in ("match", "player", "team", "x", "y")})
    places = places.groupby(["match", "player"], as_index=False).agg(
        team=("team", "first"), x=("x", "mean"), y=("y", "mean"), actions=("x", "count")
    )
    ids = plays.ids["id"]
    places = places[places["match"].isin(matches.index)]
    places = places.assign(
        match_id=plays.matches["match_id"].array.take(places["match"].to_numpy()),
        player_id=ids.array.take(places["player"].to_numpy()),
        team_id=ids.array.take(places["team"].to_numpy(), allow_fill=True),
    )
    spells = spells[spells["match_id"].isin(matches["match_id"])]
    spells = spells.assign(
        minutes=match_clock.minutes_played(spells, matches), starter=spells["starter"].fillna(False).astype(bool)
    )
    spells["minutes"] = spells.groupby(_WHO)["minutes"].transform("sum")
    coded = pd.DataFrame({name: column(name) for name in ("match", "player", "type", "phase", "x", "y")}, copy=False)
    table = positions(spells, line_ups, passing.places(Play(coded.assign(action_id=0), ids, plays.matches["match_id"])))
    unlisted = places[~pd.MultiIndex.from_frame(places[_WHO]).isin(pd.MultiIndex.from_frame(table[_WHO]))]
    table = pd.concat([table, unlisted[[*_WHO, "team_id"]].assign(starter=False, inferred=True)], ignore_index=True)
    group = table["position"].map(formations.GROUPS).astype("str")
    group = group.mask(group.isna() & (table["line"] == "Goalkeeper"), "Goalkeeper")
    group = group.fillna(table["player_id"].map(usual(table.assign(group=group))).astype("str"))
    whole = match_clock.match_minutes(matches).set_axis(matches["match_id"])
    return table.assign(
        group=group.fillna(table["player_id"].map(_nearest(places)).astype("str")),
        share=table["minutes"] / table["match_id"].map(whole),
        match=pd.Index(plays.matches["match_id"]).get_indexer(table["match_id"]),
        player=pd.Index(ids).get_indexer(table["player_id"]),
    )


def usual(rows: pd.DataFrame) -> pd.Series:
    """By player: the group in which they spent most of the time of these rows."""
    spent = rows["minutes"].fillna(1).groupby([rows["player_id"], rows["group"]]).sum()
    return spent.sort_values(kind="stable").reset_index().groupby("player_id")["group"].last()


def groups(dataset: Dataset, seasons: pd.DataFrame) -> pd.Series:
    """By player, in these competitions and seasons. Empty where the files hold only shots."""
    if Has.ALL_EVENTS not in dataset.has:
        return pd.Series(dtype="str")
    matches = dataset.table("matches", ["match_id", "competition", "season"]).merge(
        seasons[["competition", "season"]].drop_duplicates()
    )
    return usual(played(dataset).merge(matches))


def _nearest(places: pd.DataFrame) -> pd.Series:
    sums = places[["x", "y"]].mul(places["actions"], axis=0).join(places["actions"]).groupby(places["player_id"]).sum()
    own = sums[["x", "y"]].div(sums["actions"], axis=0).dropna()
    gaps = np.linalg.norm(own.to_numpy()[:, None] - np.array(list(formations.PLACES.values())), axis=2)
    return pd.Series(np.array(list(formations.PLACES))[gaps.argmin(axis=1)], own.index).map(formations.GROUPS)
