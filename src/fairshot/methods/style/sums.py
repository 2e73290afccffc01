"""Each measure's two counts, for each team in each match while behind, level and ahead."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.methods.sequences.coding import Array
from fairshot.methods.style.measures import Count, Measure
from fairshot.methods.style.play import Play
from fairshot.questions import STATES, Step

_LEVEL = STATES.index("level")


def sums(play: Play, matches: pd.DataFrame, measures: Iterable[Measure]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tops and the bottoms: a column for each measure, and a row for each match, home then away, in each state.

    `matches` are those of the play, by their numbers, with their `minutes` and what is `unrecorded`. A measure is
    missing in a match whose file lacks any of the actions that it counts.
    """
    state = np.where(play["state"] < 0, _LEVEL, play["state"])
    cell = (matches.index.get_indexer(play["match"]) * 2 + play["is_away"]) * len(STATES) + state
    shape = (len(matches), 2, len(STATES))

    def added(rows: Array | slice, weights: Array | None) -> Array:
        return np.bincount(cell[rows], weights, np.prod(shape)).reshape(shape).astype(float)

    def turned(own: Array) -> Array:
        return own[:, ::-1, ::-1]

    lacking = [set(words.split()) for words in matches["unrecorded"].fillna("")]
    own_sums: dict[object, Array] = {}

    def of(count: Count) -> Array:
        if (key := (count.steps, count.picks, count.weight)) not in own_sums:
            rows, types = count.rows(play), set().union(*map(needed, count.steps))
            own_sums[key] = added(rows, count.weight(play, rows) if count.weight else None)
            own_sums[key][[bool(types & it) for it in lacking]] = np.nan
        own = own_sums[key]
        return {"own": own, "opponent": turned(own), "both": own + turned(own)}[count.by]

    # The time up to an action goes to the state before it.
    since_s = np.nan_to_num(np.diff(play["period_s"], prepend=0)).clip(0) * (np.diff(play["stretch"], prepend=0) == 0)
    time = added(slice(None), since_s)
    time += turned(time)
    time[:, :, _LEVEL] += time.sum(axis=2) == 0
    time *= matches["minutes"].to_numpy()[:, None, None] / 90 / time.sum(axis=2, keepdims=True)
    tops, bottoms = {}, {}
    for measure in measures:
        top, bottom = of(measure.top), of(measure.bottom) if measure.bottom else time
        tops[measure.key], bottoms[measure.key] = (top + 0 * bottom).ravel(), (bottom + 0 * top).ravel()
    return pd.DataFrame(tops), pd.DataFrame(bottoms)


def needed(step: Step) -> set[str]:
    """The types that a file must record. One that cannot tell kinds of pass or shot apart still has them all."""
    types = set(step.types or ["pass"])
    for plain, kinds in (("pass", tables.PASS_TYPES), ("shot", tables.SHOT_TYPES)):
        types -= {*kinds} - {plain} if plain in types else set()
    return types
