"""The simulated league as a file: a few bytes that name its seed, so that it is stored like any other upload."""

import json

import msgspec

from fairshot import simulation
from fairshot.errors import BadFile
from fairshot.ingest.reading import Reading, from_columns

MARKER = "fairshot_simulated_league"
FILE_NAME = "simulated-league.json"


def file_for(seed: int) -> bytes:
    return json.dumps({MARKER: seed}).encode()


def read(content: bytes | str, path: str) -> Reading:
    try:
        seed = msgspec.json.decode(content, type=dict[str, int])[MARKER]
    except (msgspec.DecodeError, KeyError) as error:
        raise BadFile(f"looks like a simulated league, but names no seed ({error}).") from error
    league = simulation.league(seed)
    return Reading("Simulated league", {name: from_columns(name, table) for name, table in league.items()})
