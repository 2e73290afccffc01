"""Our depth in each position, now and in two years."""

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.errors import NeedsData
from fairshot.features.recruitment.analysis.search import ANYONE, GROUPS, KEEPER, Market

YEARS_AHEAD, OLDEST, OLDEST_KEEPER, YOUNG = 2, 32, 35, 21
NO_POSITION = "Position not known"
_FRINGE_SHARE = 0.1


def players(market: Market) -> pd.DataFrame:
    """With `kind`, their `share` of the minutes, whether they `count` now, and why they may be `gone` in two years."""
    rows = market.squad
    if rows.empty:
        raise NeedsData("There is no squad to show. Choose your club under “Our team”, or add files with its players.")
    kind = pd.Series(rows.index.map(market.kind_of), rows.index).replace(ANYONE, NO_POSITION)
    then = pd.Timestamp(market.pool.year + 1 + YEARS_AHEAD, 7, 1)
    too_old = rows["age"] + YEARS_AHEAD > np.where(kind == KEEPER, OLDEST_KEEPER, OLDEST)
    gone = pd.Series(np.select([rows["contract_until"] < then, too_old], ["Contract ends", "Age"], ""), rows.index)
    share = rows["minutes"] / rows["minutes"].max()
    order = {name: at for at, name in enumerate(dict.fromkeys([*GROUPS, *tables.POSITIONS, NO_POSITION]))}
    table = rows.assign(kind=kind, share=share, counts=(share >= _FRINGE_SHARE) | (rows["age"] <= YOUNG), gone=gone)
    return table.sort_values("kind", key=lambda it: it.map(order), kind="stable")


def depth(rows: pd.DataFrame) -> pd.DataFrame:
    """By kind: the `places` that it fills in the eleven, those who count `now` and `then`, and whether it will be
    `thin`.

    It is thin without one more player than it has places.
    """
    kinds = rows.assign(then=rows["counts"] & (rows["gone"] == "")).groupby("kind", sort=False)
    table = kinds.agg(minutes=("minutes", "sum"), now=("counts", "sum"), then=("then", "sum"))
    whole_side = table["minutes"].sum() / 11
    # A file of some of a squad, such as its strikers, has fewer than eleven places in it.
    table["places"] = (table["minutes"] / max(whole_side, rows["minutes"].max())).round().clip(lower=1)
    return table.assign(thin=(table["then"] <= table["places"]) & (table.index != NO_POSITION))
