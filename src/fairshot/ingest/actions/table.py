"""Actions as the canonical table, with all that their provider left unsaid."""

import functools
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairshot import tables
from fairshot.ingest.actions import passes, tags
from fairshot.ingest.actions.columns import NONE, TAG, Actions, Codes, Ids, Numbers
from fairshot.ingest.actions.phases import phases
from fairshot.ingest.actions.possessions import Possessions
from fairshot.tables import NUMBER, TEXT

_STATED = sum(TAG[tag] for tag in tables.STATED_TAGS)
_NOTHING = pa.scalar("", TEXT)


def action_table(
    actions: Actions,
    held: Possessions,
    key_passes: Codes,
    match_id: str,
    provider: str,
    ids: Ids,
    elapsed_s: Numbers,
    duration_s: Numbers | None = None,
) -> pa.Table:
    """`key_passes` are rows of `actions`."""
    who = pa.array([f"{provider}:{own_id}" for own_id in ids if own_id is not None] + [None], TEXT)
    columns = {
        "action_id": pc.binary_join_element_wise(pa.scalar(f"{provider}:", TEXT), _distinct_ids(actions), _NOTHING),
        "match_id": pa.repeat(pa.scalar(match_id, TEXT), len(actions)),
        "order": np.arange(len(actions)),
        "period": actions.period,
        "elapsed_s": elapsed_s,
        "duration_s": pa.nulls(len(actions), NUMBER) if duration_s is None else duration_s,
        "possession": np.where(held.number == NONE, np.nan, held.number),
        "possession_team_id": spelt(held.team, who),
        "team_id": spelt(actions.team, who),
        "player_id": spelt(actions.player, who),
        "type": spelt(actions.type, tables.ACTION_TYPES),
        "result": spelt(actions.result, tables.RESULTS),
        "body_part": spelt(actions.body_part, tables.BODY_PARTS),
        **{name: getattr(actions, name) for name in ("x", "y", "end_x", "end_y")},
    }
    return tables.with_schema(columns | derived(actions, held, key_passes, who), tables.SCHEMAS["actions"])


def derived(actions: Actions, held: Possessions, key_passes: Codes, who: pa.Array) -> dict[str, pa.Array]:
    """The columns `recipient_id`, `phase` and `tags`. `who` has the id of each code, and then a blank."""
    bits = (actions.tags & _STATED) | tags.from_coordinates(actions)
    bits[key_passes[key_passes != NONE]] |= TAG["key_pass"]
    combinations = pa.array(bits).dictionary_encode()
    return {
        "recipient_id": spelt(passes.recipients(actions), who),
        "phase": spelt(phases(actions, held), tables.PHASES),
        "tags": pa.array(map(_joined, combinations.dictionary.to_pylist()), TEXT).take(combinations.indices),
    }


def summary(actions: Actions, unrecorded: Collection[str], recorded: Collection[str]) -> dict[str, Any]:
    """Their part of the match's row.

    Aerials, cards, substitutions and stated tags that never occur were not counted, unless they are `recorded`.
    """
    bits = int(np.bitwise_or.reduce(actions.tags))
    absent = {kind for kind in tables.CONTEXT_TYPES if kind not in recorded and not actions.of_type(kind).any()}
    return {
        "actions": len(actions),
        "context_actions": int((~actions.plays).sum()),
        "unrecorded": " ".join(sorted({*unrecorded, *absent})),
        "unrecorded_tags": " ".join(tag for tag in tables.STATED_TAGS if tag not in recorded and not bits & TAG[tag]),
    }


def spelt(codes: Codes, words: tuple[str, ...] | pa.Array) -> pa.Array:
    listed = _then_blank(words) if isinstance(words, tuple) else words
    return listed.take(pa.array(np.where(codes == NONE, len(listed) - 1, codes)))


@functools.cache
def _then_blank(words: Sequence[str]) -> pa.Array:
    return pa.array([*words, None], TEXT)


@functools.cache
def _joined(bits: int) -> str:
    return "|".join(tag for tag, bit in TAG.items() if bits & bit)


def _distinct_ids(actions: Actions) -> pa.Array:
    """An id that comes again is numbered. Plays go first, so that a card or an aerial cannot take a shot's id."""
    ids = actions.id.tolist()
    if len(set(ids)) < len(ids):
        seen: dict[str, int] = {}
        for at in np.argsort(~actions.plays, kind="stable").tolist():
            nth = seen[ids[at]] = seen.get(ids[at], 0) + 1
            ids[at] += f"-{nth}" * (nth > 1)
    return pa.array(ids, TEXT)
