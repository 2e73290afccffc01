"""Every sequence that answers a question, on whole columns at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from fairshot import pitch
from fairshot.methods.sequences.coding import PLACES, TAG, WORDS, Array, Columns, is_one_of
from fairshot.questions import Step, Zone

Codes = Callable[[str, tuple[str, ...]], Array]  # of a step's teams or players; of its `ids`, their rows
WHO = ("team", "opponent", "player", "recipient")
_ROUNDING_S = 1e-6


def sequences(column: Columns, steps: Sequence[Step], codes: Codes, in_match: Array) -> Array:
    """A row for each action that fits the first step and has the others around it, and a column for each step.

    Of several ways to go on from one action, that with the nearest steps is taken. `in_match` says which matches count.
    """
    first, *later = (fitting(column, step, codes) for step in steps)
    first = first[in_match[column("match")[first]]]
    if not later:
        return first[:, None]
    is_away, found = column("is_away"), []
    for away in (False, True):
        rows = [first[is_away[first] == away]]
        for step, fit in zip(steps[1:], later, strict=True):
            rows.append(fit if step.by == "either" else fit[(is_away[fit] == away) == (step.by == "same")])
        chains = [[at for at in range(1, len(steps)) if steps[at].when == when] for when in ("after", "before")]
        links = [link for chain in chains for link in zip([0, *chain], chain, strict=False)]
        for start, then in reversed(links):  # from each chain's far end, only what can be carried through is kept
            rows[start] = rows[start][_nearest(column, rows[start], rows[then], steps[then]) >= 0]
        for start, then in links:
            rows[then] = _nearest(column, rows[start], rows[then], steps[then])
        found.append(np.column_stack(rows))
    both = np.concatenate(found)
    return both[np.argsort(both[:, 0], kind="stable")]


def fitting(column: Columns, step: Step, codes: Codes) -> Array:
    """The rows that fit a step taken alone. Each test sees only those that passed the last."""
    rows: Array | slice = np.unique(codes("ids", step.of("ids"))) if step.ids else slice(None)

    def values(name: str) -> Array:
        return column(name)[rows]

    def keep(passed: Array) -> None:
        nonlocal rows
        rows = np.flatnonzero(passed) if isinstance(rows, slice) else rows[passed]

    if step.tags or step.without_tags:
        wanted, unwanted = (sum({TAG[tag] for tag in step.of(field)}) for field in ("tags", "without_tags"))
        keep(values("tags") & (wanted | unwanted) == (-1 if wanted & unwanted else wanted))
    for name in WHO:
        if step.of(name):
            keep(np.isin(values(name), codes(name, step.of(name))))
    for name in WORDS:
        if words := step.types if name == "type" else step.of(name):
            keep(is_one_of(values(name), name, words))
    if step.minutes:
        keep((values("minute") >= step.minutes[0]) & (values("minute") <= step.minutes[1]))
    if step.start:
        keep(_in_any(step.zones("start"), values("x"), values("y")))
    if step.start_outside:
        keep(~_in_any(step.zones("start_outside"), values("x"), values("y")) & ~np.isnan(values("x")))
    if step.end:
        keep(_in_any(step.zones("end"), values("end_x"), values("end_y")))
    if step.length_m:
        x, y, end_x, end_y = map(values, PLACES)
        length = np.hypot(end_x - x, end_y - y)
        keep((length >= step.length_m[0]) & (length < step.length_m[1]))
    fit = np.arange(len(column("match"))) if isinstance(rows, slice) else rows
    return np.setdiff1d(fit, codes("ids", step.of("without_ids")), assume_unique=True) if step.without_ids else fit


def _in_any(zones: Sequence[Zone], x: Array, y: Array) -> Array:
    def between(values: Array, ends: tuple[float, float], edge: float) -> Array:
        return (values >= ends[0]) & (values < (ends[1] if ends[1] < edge else np.inf))

    inside = [between(x, zone.x, pitch.LENGTH_M) & between(y, zone.y, pitch.WIDTH_M) for zone in zones]
    return np.asarray(np.logical_or.reduce(inside))


def _nearest(column: Columns, rows: Array, candidates: Array, step: Step) -> Array:
    """For each row, the nearest candidate that stands to it as the step asks, or -1."""
    if not len(candidates):
        return np.full(len(rows), -1)
    way, possession = 1 if step.when == "after" else -1, column("possession")
    keys, own = (possession[candidates], possession[rows]) if step.possession == "next" else (candidates, rows)
    at = np.searchsorted(keys, own, "right") if way > 0 else np.searchsorted(keys, own) - 1
    nearest = candidates[at.clip(0, len(candidates) - 1)]
    fits = (at >= 0) & (at < len(candidates)) & (column("stretch")[nearest] == column("stretch")[rows])
    if step.possession != "any":
        fits &= possession[nearest] == possession[rows] + way * (step.possession == "next")
    if step.within_s is not None:
        fits &= way * (column("period_s")[nearest] - column("period_s")[rows]) <= step.within_s + _ROUNDING_S
    if step.within_actions:
        earlier, later = (rows, nearest) if way > 0 else (nearest, rows)
        fits &= column("on_ball")[later - 1] - column("on_ball")[earlier] < step.within_actions
    return np.where(fits, nearest, -1)
