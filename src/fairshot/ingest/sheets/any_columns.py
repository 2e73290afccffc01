"""The columns of any table in their parts: an outcome, who acted, and the context."""

from collections.abc import Iterable

import pandas as pd

from fairshot.errors import BadFile
from fairshot.ingest.sheets import cells
from fairshot.ingest.sheets.any_table import AnyTable
from fairshot.ingest.sheets.delimited import column_key

_YES = (
    *("1", "yes", "y", "true", "t", "ja", "oui", "si", "sí", "wahr", "vrai", "success", "successful", "made", "make"),
    *("goal", "scored", "complete", "completed", "hit", "win", "won", "w", "in", "good", "injured", "injury", "event"),
)
_NO = (
    *("0", "no", "n", "false", "f", "nein", "non", "falsch", "faux", "fail", "failed", "failure", "unsuccessful"),
    *("miss", "missed", "nogoal", "saved", "blocked", "post", "offt", "offtarget", "wide", "wayward", "incomplete"),
    *("intercepted", "loss", "lost", "l", "out", "nogood", "notinjured", "uninjured", "healthy", "censored"),
)
_MEANINGS = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)
_MOST_LISTED = 8
_NEARLY_ALL = 0.98


def column_named(table: AnyTable, name: str) -> str:
    """The heading itself, or the only one that differs from it in capitals and punctuation alone."""
    alike = [heading for heading in table.cells if column_key(heading) == column_key(name)]
    if name not in table.cells and len(alike) != 1:
        raise BadFile(f"has no column {name}. Its columns are: {', '.join(table.cells)}.")
    return name if name in table.cells else str(alike[0])


def labels(table: AnyTable, name: str) -> pd.Series:
    """As text. 498 and 498.0 are one label, and so are spellings that differ only in capitals, in a last full stop, or
    in how a keyboard encodes the same letters.
    """
    column = table.cells[name]
    text = column.astype("str").str.replace(r"^(\d+)[.,]0$", r"\1", regex=True)
    counts = text.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    spellings = counts.index.to_series()
    # Ids such as aB3 and Ab3 can be two people.
    keys = spellings.str.normalize("NFKC").str.casefold().str.removesuffix(".")
    usual = spellings.groupby(keys.mask(spellings.str.fullmatch(r"\w*\d\w*"), spellings))
    return text.map(usual.transform("first")).astype("str")


def outcome(table: AnyTable, name: str, success: Iterable[str] = ()) -> tuple[pd.Series, list[str]]:
    """Numbers, and the words that were read as 1. `success` names those words, and then all others are 0."""
    if not table.cells[name].count():
        raise BadFile(f"has nothing in the column {name}.")
    if name in table.numbers and not success:
        values = table.numbers[name]
        if table.cells[name].count() == values.count() or not values.dropna().isin([0, 1]).all():
            return _checked(table, name), []
    words = labels(table, name).rename(name)
    keys = {word: _key(word) for word in words.dropna().unique()}
    if wanted := {_key(word): word for word in success}:
        if absent := [word for key, word in wanted.items() if key not in keys.values()]:
            raise BadFile(f"has no {absent[0]} in the column {name}. It has: {_some(keys)}.")
        meanings = {word: float(key in wanted) for word, key in keys.items()}
    else:
        meanings = {word: _MEANINGS[key] for word, key in keys.items() if key in _MEANINGS}
    values = words.map(meanings).astype(float)
    cells.refuse(
        words,
        words.notna() & values.isna(),
        f"which is neither a number nor a yes or no. Correct it, or say which of these is a success: {_some(keys)}.",
    )
    return values, sorted(word for word, meaning in meanings.items() if meaning)


def durations(table: AnyTable, name: str) -> pd.Series:
    if name not in table.numbers:
        text = table.cells[name]
        wrong = text.notna() & pd.to_numeric(text, errors="coerce").isna()
        cells.refuse(text, wrong, "but with an event column the outcome must be a time, as a number.")
        raise BadFile(f"has no times in the column {name}.")
    values = _checked(table, name)
    cells.refuse(labels(table, name).rename(name), values < 0, "but a time cannot be negative.")
    return values


def context(table: AnyTable, names: Iterable[str]) -> pd.DataFrame:
    columns = {name: table.numbers[name] if name in table.numbers else labels(table, name) for name in names}
    return pd.DataFrame(columns, table.cells.index)


def _checked(table: AnyTable, name: str) -> pd.Series:
    values, text = table.numbers[name], table.cells[name].astype("str")
    cells.refuse(text, text.notna() & values.isna(), "which is not a number. Correct it, or leave it blank.")
    if values.dropna().isin([0, 1]).mean() >= _NEARLY_ALL:  # 99 or -1 for "unknown" would pass for a huge score
        stray = values.notna() & ~values.isin(range(6))
        cells.refuse(text, stray, "though nearly every other row is 0 or 1. Correct it, or leave it blank.")
    return values


def _key(word: str) -> str:
    return word if word.startswith("-") else column_key(word) or word


def _some(words: Iterable[str]) -> str:
    ordered = sorted(word[:40] for word in words)
    return ", ".join(ordered[:_MOST_LISTED]) + (", ..." if len(ordered) > _MOST_LISTED else "")
