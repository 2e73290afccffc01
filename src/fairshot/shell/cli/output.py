"""What commands print, and the words that they accept."""

import sys
from collections.abc import Iterable, Sequence

import pandas as pd

from fairshot import spreadsheet
from fairshot.errors import FairshotError
from fairshot.presentation.audience import for_analyst
from fairshot.spelling import name_key

PARTLY_BAD = 1


def note(text: str) -> None:
    """Control characters in a file's text could drive the terminal, so they are left out."""
    print("".join(letter for letter in for_analyst(text) if letter.isprintable()), file=sys.stderr)


def among(what: str, wanted: Sequence[str], known: Iterable[str]) -> tuple[str, ...]:
    options = sorted(set(known))
    chosen = []
    for word in wanted:
        if not (alike := [option for option in options if name_key(option) == name_key(word.strip())]):
            raise FairshotError(f"There is no {what} called {word}. The data has: {', '.join(options)}.")
        chosen += alike
    return tuple(sorted(set(chosen)))


def notes(texts: Iterable[str]) -> None:
    for text in filter(None, texts):
        note(text)


def print_csv(table: pd.DataFrame) -> None:
    sys.stdout.write(spreadsheet.to_csv(table))
    sys.stdout.flush()
