"""Files of shots that overlap. Where a later one would take out or change an earlier one's shots, the analyst is asked.

Until they answer, the later file's copy of that match waits, so no shot is ever counted twice on a guess. Files of all
events need none of this: each is a whole match, and the latest wins.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pandas as pd

from fairshot.ingest.assembly.overlap_search import CONTENT, COPY, overlaps_among

_SHOWN = ["match_id", "date", *CONTENT, "provider_xg"]


class Answer(NamedTuple):
    """What the analyst said of two files."""

    word: Literal["replace", "add", "keep"]
    later: str
    earlier: str
    keys: frozenset[str]  # of the rows that go: the earlier file's for "replace", the later one's for "keep"


@dataclass(frozen=True)
class Settled:
    dropped: pd.DataFrame  # the `source` and `key` of each row that does not count
    replaced: pd.DataFrame  # own sheets' rows that went unasked: the `later` source, the `earlier` and its `key`
    # The rows of each overlap that waits for an answer: `later` and `earlier` are its sources, `in_use` is whether
    # the earlier copy still counts, and `differs` whether the other file lacks the row.
    open: pd.DataFrame


def keys(rows: pd.DataFrame) -> pd.Series:
    """What a shot or an own goal is known by within its file: its row, which no mapping changes, or else its id."""
    own_goal = rows["team_id"].astype("str") + " " + rows["minute"].astype("str").fillna("")
    return rows["row"].astype("Int64").astype("str").fillna(rows.get("shot_id", own_goal)).fillna(own_goal)


def settle(
    matches: pd.DataFrame, rows: pd.DataFrame, files: pd.DataFrame, answers: Sequence[Answer], gone: pd.DataFrame
) -> Settled:
    """`matches` are the copies in files of shots, and `rows` their shots and own goals, each with its `key`.

    `files` come earliest first. `gone` has the rows that a `later` source is already known to replace.
    """
    rows = rows.merge(matches[[*COPY, "provider", "fingerprint", "unnamed", "date"]].drop_duplicates(COPY))
    unasked = dict(zip(zip(gone["source"], gone["key"], strict=True), gone["later"], strict=True))
    out = set(unasked) | {(it.earlier, key) for it in answers if it.word == "replace" for key in it.keys}
    refused = {(it.later, key) for it in answers if it.word == "keep" for key in it.keys}
    added = {frozenset((it.later, it.earlier)) for it in answers if it.word == "add"}
    out |= refused

    def counts(source: str, keys: frozenset[str]) -> bool:
        return any((source, key) not in out for key in keys)

    waiting = []
    for later, grouped in itertools.groupby(overlaps_among(rows, files), lambda overlap: overlap.later):
        overlaps, own_keys = list(grouped), frozenset(row.key for row in later.rows)
        if all((later.source, key) in refused for key in own_keys):
            continue
        doubtful = [it for it in overlaps if not it.unasked and {later.source, it.earlier.source} not in added]
        if not any(counts(it.earlier.source, it.covered) for it in doubtful):
            going = {(it.earlier.source, key) for it in overlaps if it.unasked for key in it.covered} - out
            unasked.update(dict.fromkeys(going if later.own else (), later.source))
            out |= going
        elif counts(later.source, own_keys):
            waiting += [(it, counts(it.earlier.source, it.covered)) for it in doubtful]
            out |= {(later.source, key) for key in own_keys}
    listed = [
        (it.later.source, it.earlier.source, in_use, copy.source, key, key in differing)
        for it, in_use in waiting
        for copy, own_keys, differing in (
            (it.earlier, it.covered, it.lost),
            (it.later, [row.key for row in it.later.rows], it.new),
        )
        for key in own_keys
    ]
    types = {"later": "str", "earlier": "str", "in_use": bool, "source": "str", "key": "str", "differs": bool}
    questions = pd.DataFrame(listed, columns=list(types)).astype(types)
    return Settled(
        pd.DataFrame(list(out), columns=["source", "key"], dtype="str"),
        pd.DataFrame(
            [(later, *row) for row, later in unasked.items()], columns=["later", "earlier", "key"], dtype="str"
        ),
        questions.merge(rows[["source", "key", *_SHOWN]].drop_duplicates(["source", "key"])),
    )
