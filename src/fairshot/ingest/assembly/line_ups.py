"""Who stood where and when: the players' spells on the pitch, cut wherever their team changed."""

import pandas as pd

from fairshot import tables

_TEAM = ["match_id", "team_id"]


def line_ups(appearances: pd.DataFrame, shapes: pd.DataFrame) -> pd.DataFrame:
    if appearances.empty:
        return tables.SCHEMAS["line_ups"].empty_table().to_pandas()
    sides = appearances[_TEAM].drop_duplicates().rename_axis("side").reset_index()
    spells, shapes = appearances.merge(sides)[["side", "player_id", "on_s", "off_s"]], shapes.merge(sides)
    stated = shapes.drop_duplicates(["side", "stated_s"])[["side", "stated_s", "formation"]].sort_values("stated_s")
    moments = [(spells, "on_s"), (spells, "off_s"), (stated, "stated_s")]
    cuts = pd.concat([table[["side"]].assign(from_s=table[column]) for table, column in moments], ignore_index=True)
    cuts = cuts.dropna().drop_duplicates().sort_values("from_s")
    cuts["to_s"] = cuts.groupby("side")["from_s"].shift(-1)
    rows = pd.merge_asof(cuts, stated, left_on="from_s", right_on="stated_s", by="side").merge(spells)
    rows = rows[(rows["on_s"] <= rows["from_s"]) & (rows["to_s"] <= rows["off_s"])]
    key = ["side", "stated_s", "player_id"]
    return rows.merge(shapes[[*key, "position"]].drop_duplicates(key), how="left").merge(sides)
