"""How well what Fairshot works out from actions agrees with what StatsBomb states. Run with python -m.

The rules were settled on the first zip, and are judged on the others. They are given what other providers have:
StatsBomb's carries, pressures, recipients and possessions are taken away first.
"""

import sys
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from benchmarks import real_data
from fairshot import tables
from fairshot.ingest.actions import passes, tags
from fairshot.ingest.actions.carries import with_carries
from fairshot.ingest.actions.columns import NONE, PHASE, TAG, Mask
from fairshot.ingest.actions.phases import phases
from fairshot.ingest.actions.possessions import possessions
from fairshot.ingest.providers.statsbomb.actions import read_actions
from fairshot.ingest.providers.statsbomb.schema import Event
from fairshot.ingest.providers.statsbomb.timeline import timeline


class _Flagged(msgspec.Struct, gc=False):
    id: str
    ball: dict[str, Any] = msgspec.field(default_factory=dict, name="pass")


def event_files(zips: Iterable[Path]) -> Iterator[bytes]:
    for path in zips:
        with zipfile.ZipFile(path) as archive:
            yield from (archive.read(name) for name in archive.namelist() if "/events/" in name)


def agreement(files: Iterable[bytes]) -> pd.DataFrame:
    """Of those that Fairshot marks, the share that StatsBomb does is the precision. The reverse is the recall."""
    counts = pd.DataFrame([row for content in files for row in _counts(content)]).groupby("what", sort=False).sum()
    return counts.assign(precision=counts["both"] / counts["ours"], recall=counts["both"] / counts["theirs"])


def _counts(content: bytes) -> Iterator[dict[str, Any]]:
    match = timeline("", msgspec.json.decode(content, type=list[Event]))
    flags = {event.id: event.ball for event in msgspec.json.decode(content, type=list[_Flagged])}
    read = read_actions(match)
    stated = read.actions[~read.actions.of_type("dribble", "pressure")]
    actions = with_carries(replace(stated, recipient=np.full(len(stated), NONE)))
    events = [match.events[at] for at in actions.source]
    is_pass = actions.of_type(*tables.PASS_TYPES)

    def flagged(*names: str) -> Mask:
        return is_pass & np.array([any(map(flags[event.id].get, names)) for event in events])

    def row(what: str, ours: Mask, theirs: Mask, alike: Mask | bool = True) -> dict[str, Any]:
        return {"what": what, "ours": ours.sum(), "theirs": theirs.sum(), "both": (ours & theirs & alike).sum()}

    bits, held = tags.from_coordinates(actions), possessions(actions)
    yield row("switch", bits & TAG["switch"] > 0, flagged("switch"))
    yield row("cutback", bits & TAG["cutback"] > 0, flagged("cut_back"))
    yield row(
        "key pass", np.isin(range(len(actions)), passes.key_passes(actions)), flagged("shot_assist", "goal_assist")
    )
    inferred = passes.recipients(actions)
    named = np.array([read.ids[it.pass_.recipient.id] if it.pass_ and it.pass_.recipient else NONE for it in events])
    yield row(
        "recipient", is_pass & (inferred != NONE), is_pass & actions.succeeded & (named != NONE), inferred == named
    )

    # Where between two passes or shots a possession turns is a matter of convention, so it is judged on those.
    on_ball = is_pass | actions.of_type(*tables.SHOT_TYPES)
    number = np.array([event.possession for event in events])[on_ball]
    holder = np.array([read.ids[event.possession_team and event.possession_team.id] for event in events])
    yield row("start of a possession", np.diff(held.number[on_ball], prepend=0) != 0, np.diff(number, prepend=0) != 0)
    real = actions.plays & ~actions.of_type("dribble")
    yield row("team in possession", real, real, held.team == holder)
    counter = np.array([event.play_pattern.name == "From Counter" for event in events])
    yield row("counter", on_ball & (phases(actions, held) == PHASE["counter"]), on_ball & counter)


if __name__ == "__main__":
    real_data.require(real_data.STATSBOMB)
    print(agreement(event_files(map(Path, sys.argv[1:]) if sys.argv[1:] else real_data.STATSBOMB[1:])).round(3))
