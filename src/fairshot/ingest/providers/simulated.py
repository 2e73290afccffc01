"""The simulated league as a file: a few bytes that name its seed, so that it is stored like any other upload."""

import json
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairshot import simulation, tables
from fairshot.errors import BadFile
from fairshot.ingest.actions.columns import NONE, Actions, Codes
from fairshot.ingest.actions.passes import key_passes
from fairshot.ingest.actions.possessions import Possessions
from fairshot.ingest.actions.table import derived
from fairshot.ingest.reading import SCHEMAS, Reading, from_columns

MARKER = "fairshot_simulated_league"
FILE_NAME = "simulated-league.json"


def file_for(seed: int, styles: bool = False, rounds_left: int = 0) -> bytes:
    asked = {"styles": int(styles), "rounds_left": rounds_left}
    return json.dumps({MARKER: seed} | {name: value for name, value in asked.items() if value}).encode()


def read(content: bytes | str, path: str) -> Reading:
    try:
        seed = (named := msgspec.json.decode(content, type=dict[str, int]))[MARKER]
    except (msgspec.DecodeError, KeyError) as error:
        raise BadFile(f"looks like a simulated league, but names no seed ({error}).") from error
    league = simulation.league(seed, styles=bool(named.get("styles")), rounds_left=named.get("rounds_left", 0))
    kinds = set(league["actions"]["type"].unique())
    league["matches"] = league["matches"].assign(
        unrecorded=" ".join(it for it in tables.CONTEXT_TYPES if it not in kinds),
        unrecorded_tags=" ".join(tables.STATED_TAGS),
    )
    read = {name: from_columns(name, table) for name, table in league.items() if name in SCHEMAS and name != "unplayed"}
    if len(coming := league["unplayed"]):
        read["fixtures"] = from_columns("fixtures", pd.concat([league["matches"][list(coming)], coming]))
    read["shapes"] = from_columns(
        "shapes", league["line_ups"].drop(columns="to_s").rename(columns={"from_s": "stated_s"})
    )
    return Reading("Simulated league", read | {"actions": _enriched(read["actions"])})


def _enriched(table: pa.Table) -> pa.Table:
    """The whole league at once: each half of each match is a period of its own, and possessions count on."""
    who = pc.unique(
        pa.chunked_array([*table["team_id"].chunks, *table["player_id"].chunks, *table["recipient_id"].chunks])
    ).drop_null()

    def codes(column: str, words: Any = who) -> Codes:
        return np.asarray(pc.index_in(table[column], pa.array(words)).fill_null(NONE), np.intp)

    rows, period = np.arange(len(table)), table["period"].to_numpy()
    actions = Actions(
        *(rows, np.empty(len(rows), object), np.cumsum(np.diff(period, prepend=0) != 0), table["elapsed_s"].to_numpy()),
        *(codes("team_id"), codes("player_id"), codes("recipient_id"), codes("type", tables.ACTION_TYPES)),
        *(codes("result", tables.RESULTS), codes("body_part", tables.BODY_PARTS), np.zeros_like(rows)),
        *(table[column].to_numpy() for column in ("x", "y", "end_x", "end_y")),
    )
    held = Possessions((np.diff(table["possession"].to_numpy(), prepend=0) != 0).cumsum(), codes("possession_team_id"))
    added = derived(actions, held, key_passes(actions), pa.array([*who.to_pylist(), None], tables.TEXT))
    return from_columns("actions", dict(zip(table.column_names, table.columns, strict=True)) | added)
