"""Ways to hold rows out. Each answers another question about where a model will be used."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairshot.errors import NeedsData
from fairshot.stats import folds

Split = Literal["match", "time", "walk-forward", "player", "team", "competition", "season"]
SPLITS: dict[Split, tuple[str, str]] = {
    "match": ("By match", "How good is it on another match like these?"),
    "time": ("By time", "Fitted today, how good is it on the matches still to come?"),
    "walk-forward": ("Walk-forward", "Refitted as the data arrives, how good is it on each next stretch?"),
    "player": ("By player", "How good is it for a shooter whom it has never seen, such as a new signing?"),
    "team": ("By team", "How good is it for a team that it has never seen, such as a promoted one?"),
    "competition": ("One competition out", "How well does it travel to another competition?"),
    "season": ("One season out", "How well does it carry over to another season?"),
}
_COLUMNS = {
    "match": "match_id",
    "player": "player_id",
    "team": "team_id",
    "competition": "competition",
    "season": "season",
}
_MOST_LEFT_OUT = 10


@dataclass(frozen=True)
class Round:
    name: str
    taught: NDArray[np.bool_]
    scored: NDArray[np.bool_]


def rounds(rows: pd.DataFrame, split: Split) -> list[Round]:
    """No row is scored twice. A row without the date or the player that the split needs is in no round."""
    if split in ("time", "walk-forward"):
        block = time_blocks(rows["date"], folds.FOLDS + (split == "walk-forward"))
        later = sorted(set(block[block > 0]))
        return [
            Round(span(rows["date"][block == at]), (block >= 0) & (block < at), block == at)
            for at in (later[-1:] if split == "time" else later)
        ]
    group = rows[_COLUMNS[split]]
    if group.nunique() < 2:
        raise NeedsData(
            f"Splitting by {split} needs more than one {split}. Add files with another, or choose another split."
        )
    known = group.dropna()
    if split in ("competition", "season") and group.nunique() <= _MOST_LEFT_OUT:
        part = known
    else:
        part = "Fold " + ((folds.folds(known) if split == "match" else folds.dealt(known)) + 1).astype("str")
    part = part.reindex(rows.index)
    return [
        Round(name, np.asarray(part.notna() & (part != name)), np.asarray(part == name))
        for name in sorted(part.dropna().unique())
    ]


def time_blocks(dates: pd.Series, count: int) -> NDArray[np.int64]:
    """Stretches of about equally many rows, from 0; -1 without a date. A day is never split."""
    if dates.nunique() < count:
        raise NeedsData(f"Splitting by time needs matches on {count} different dates. Add files with dates.")
    return np.asarray(((dates.rank(method="min") - 1) * count // dates.count()).fillna(-1), dtype=int)


def span(dates: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{day:%d %b %Y}" for day in (dates.min(), dates.max())))
