"""The rows of `player_matches`, with what a recruiter also needs: chances set up, and those who never shot."""

import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import MINUTES, PLAYER_MATCH
from fairshot.datasets.stored import stored
from fairshot.features.players.analysis import metrics, player_matches
from fairshot.features.xg.analysis import xg
from fairshot.needs import Has
from fairshot.workspace.results import Rows

ASSIST_MINUTES = "assist_minutes"
_SEASON = ["competition", "season"]
_PLAYER_SEASON = ["player_id", *_SEASON]
_MOST_OF_A_FILE = 0.8


def records(dataset: Dataset, asked: tuple[str, ...] = ()) -> Rows:
    """They also have `provider_xg`, `xg_assisted`, the `assist_minutes` behind that, and minutes `played`."""
    return _player_records(dataset, player_matches.by_match(dataset, list(metrics.in_use(dataset, asked).values())))


@stored(version=1)
def _player_records(dataset: Dataset, sums: Rows) -> Rows:
    rows = sums.read()
    matches, families = dataset.table("matches"), metrics.families(dataset)
    shots = xg.scored(dataset).shots.merge(matches[["match_id", *_SEASON]])
    with_events = rows["match_id"].isin(dataset.fully_recorded()["match_id"])
    for family in families:
        if family.needs == Has.ALL_EVENTS and not family.cost:
            rows.loc[~with_events, list({metric.value for metric in family.metrics})] = float("nan")
    rows = rows.join(shots.groupby(PLAYER_MATCH)["provider_xg"].sum(skipna=False), on=PLAYER_MATCH)
    rows["provider_xg"] = rows["provider_xg"].mask(rows["shots"] == 0, 0.0)

    listed = dataset.table("player_seasons").set_index(_PLAYER_SEASON)
    rows = pd.concat([rows, _never_shot(rows, listed)], ignore_index=True)
    passes = shots.assign(player_id=shots["assist_player_id"], set_up=1.0, xg_assisted=shots["xg"])
    keys = [*PLAYER_MATCH, "team_id", *_SEASON]
    rows = rows.merge(passes.groupby(keys, as_index=False)[["set_up", "xg_assisted"]].sum(), "outer", keys)
    nothing = {"set_up", "xg_assisted", *(it.value for of in families if of.needs == Has.SHOTS for it in of.metrics)}
    rows = rows.fillna(dict.fromkeys(nothing, 0.0))

    season = rows.groupby(_PLAYER_SEASON)
    in_file = listed.reindex(pd.MultiIndex.from_frame(rows[_PLAYER_SEASON])).set_axis(rows.index)
    each = (in_file[MINUTES] / season[MINUTES].transform("size")).where(season[MINUTES].transform("count") > 0)
    lined_up = rows["spread"].eq(False)
    # Where no passer is named, nobody is known to have set up nothing.
    named = shots["assist_player_id"].notna().groupby(tables.provider_of(shots["match_id"])).any()
    assisting = each * player_matches.share_held(season["set_up"].transform("sum"), in_file["key_passes"])
    assisting = (
        rows[MINUTES]
        .where(lined_up, assisting)
        .where(tables.provider_of(rows["match_id"].fillna(rows["player_id"])).isin(named.index[named]))
    )
    played = rows[MINUTES].where(lined_up, each)
    return Rows(rows.drop(columns="spread").assign(played=played, **{ASSIST_MINUTES: assisting}))


def _never_shot(rows: pd.DataFrame, listed: pd.DataFrame) -> pd.DataFrame:
    """Or the scale of percentiles would lack its lowest. A file whose shooters are mostly missing is not believed."""
    timed = rows.groupby(_PLAYER_SEASON)[MINUTES].count().reindex(listed.index)
    believed = (timed > 0)[listed["shots"] > 0].groupby(_SEASON).mean() >= _MOST_OF_A_FILE
    quiet = listed.loc[(listed["shots"] == 0) & timed.isna(), [MINUTES]].reset_index()
    return quiet.merge(believed[believed].index.to_frame(index=False)).assign(provider_xg=0.0, spread=True)
