"""Damaged files give a result or a message, and never a fault."""

import json
import random
import re

import pandas as pd
import pyarrow as pa
import pytest

from fairshot.errors import BadFile
from fairshot.ingest import formats, parts
from fairshot.ingest.assembly import assemble
from fairshot.ingest.providers import pairs
from fairshot.ingest.sheets.own.coordinates import Coordinates
from fairshot.ingest.sheets.own.mapping import SheetMapping
from tests import flat_exports
from tests.ingest.test_flat_exports import SHOTS, match, soccerdata
from tests.ingest.test_providers import OPTA_MATCH
from tests.inputs import as_csv
from tests.provider_inputs import opta_files, sportec_files, stats_perform_files, v2, v3, whoscored_files, wyscout_files

ROUNDS = 24
JUNK = [
    b"",
    b"-1",
    b"1e999",
    b"nan",
    b"null",
    b"99999999999999999999",
    b'"',
    b"[]",
    b"{}",
    b"x",
    b"0",
    b"7",
    b"true",
    b"\xff",
    b"\n",
    b",",
    b"-",
    b"1.5",
]
SHEET = b"Match,Date,Team,Opponent,Player,Half,Min,X,Y,Result,Type,xG,id\n" + b"".join(
    b"1,2024-03-02,%s,%s,Ann,1,4%d,9%d,30,%s,Header,0.1,%d\n" % (*teams, n, n, result, n)
    for n, (teams, result) in enumerate(
        [((b"A", b"B"), b"Goal"), ((b"B", b"A"), b"Saved"), ((b"B", b"A"), b"Own goal")]
    )
)
SPADL = [
    {"game_id": 1, "period_id": 1, "time_seconds": 5, "team_id": team, "player_id": 3, "type_id": 11, "result_id": 1}
    | {"start_x": 90, "start_y": 30, "end_x": 105, "end_y": 30}
    for team in (1, 2)
]
SAMPLES = {
    "own sheet": [SHEET],
    "workbook": [flat_exports.saved(pd.DataFrame({"x": [90], "y": [30]}), "xlsx")],
    "parquet": [flat_exports.saved(pd.DataFrame({"x": [90], "y": [30]}), "parquet")],
    "mapping": [SheetMapping(Coordinates("0-1", 90, 50), {"x": "a"}, {"goal": {"b": ["c"]}}).to_json().encode()],
    "spadl": [as_csv(SPADL)],
    "soccerdata": [as_csv([soccerdata(row) for row in SHOTS])],
    "understat json": [json.dumps({"h": SHOTS[:1], "a": SHOTS[1:]}).encode()],
    "statsbombpy": [flat_exports.files(flat_exports.statsbombpy, match())["events.csv"]],
    "statsbombr shots": [
        flat_exports.saved(flat_exports.statsbombr(match())["events"].query("`type.name` == 'Shot'"), "csv")
    ],
    "freeze frames": [flat_exports.files(flat_exports.statsbombr, match())["frames.csv"]],
    "whoscored": list(whoscored_files(OPTA_MATCH).values()),
    "wyscout v2": list(wyscout_files([v2(100, 111, 60, 90, 19, [101, 1208]), v2(85, 211, 99)], (1, 0)).values()),
    "wyscout v3": list(
        wyscout_files(
            [v3("shot", 111, 3, shot={"bodyPart": "", "isGoal": True, "goalZone": "gc", "xg": 0.1})], (1, 0)
        ).values()
    ),
    "opta": list(opta_files(OPTA_MATCH).values()),
    "statsperform": list(stats_perform_files(OPTA_MATCH).values()),
    "sportec": list(
        sportec_files([[(5, 95, 44, '<ShotAtGoal Team="1" Player="111" xG="0.1"><ShotWide/></ShotAtGoal>')]]).values()
    ),
}


def damaged(content, rng):
    for _ in range(rng.randint(1, 2)):
        start, end = rng.choice(
            [word.span() for word in re.finditer(rb'"[^",]*"(?=[,}\]])|[\w.]+', content)] or [(0, 0)]
        )
        content = content[:start] if rng.random() < 0.05 else content[:start] + rng.choice(JUNK) + content[end:]
    return content


def imported(kind, files):
    """As far as the dataset's tables, where one file's nonsense would stop all the others."""
    readings = [formats.read_file(content, "a", [SheetMapping(Coordinates("metres"))]) for content in files]
    reading = pairs.read_pair(kind, *files, "a") if kind in pairs.FILES else readings[0]
    read = {name: schema.empty_table() for name, schema in parts.SCHEMAS.items()}
    read |= {name: table.append_column("source", pa.repeat("a", len(table))) for name, table in reading.tables.items()}
    frames = {name: table.to_pandas() for name, table in read.items()}
    listed = pd.DataFrame({"source": ["a"], "sha256": "a", "file": "a", "batch": 0})
    return lambda: assemble.assemble(frames | {"files": listed}, assemble.Edits())


@pytest.mark.parametrize("kind", SAMPLES)
def test_damage_gives_a_result_or_a_message(kind):
    rng, refused = random.Random(kind), 0
    imported(kind, SAMPLES[kind])()
    for turn in range(ROUNDS):
        files = list(SAMPLES[kind])
        at = rng.randrange(len(files))
        files[at] = damaged(files[at], rng)
        try:
            join = imported(kind, files)
        except BadFile as error:
            refused += len(str(error)) > 8
        else:
            if turn % 8 == 0 or ROUNDS > 100:
                join()
    assert refused
