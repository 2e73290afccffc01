"""Small pieces of English."""

from collections.abc import Sequence

import pandas as pd

from fairshot.ingest.files import encodings
from fairshot.methods.residual.verdicts import CLEAR, LUCK


def count(number: float, one: str, several: str | None = None) -> str:
    return f"{number:,.0f} {one if number == 1 else several or one + 's'}"


def listed(words: Sequence[str], most: int = 4) -> str:
    """ "A, B and C", cut short after `most`."""
    shown = [*words[:most], *([f"{len(words) - most} more"] if len(words) > most else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def told_apart(labels: pd.Series) -> pd.Series:
    """Repeats of a label get "(2)", "(3)" and so on."""
    nth = labels.groupby(labels).cumcount() + 1
    return labels.mask(nth > 1, labels + " (" + nth.astype("str") + ")")


def one_in(chance: float) -> str:
    """A probability as a coach would say it."""
    if chance > 0.95:
        return "nearly every time"
    if chance > 0.4:
        return f"about {round(10 * chance)} times in 10"
    return f"about 1 time in {round(1 / chance)}" if chance > 0.01 else "less than 1 time in 100"


def verdict_in_words(verdict: str, above: bool) -> str:
    if verdict == LUCK:
        return "Could be luck"
    return f"{'Clearly' if verdict == CLEAR else 'Possibly'} {'above' if above else 'below'} average"


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"


def encoding_used(file: str, encoding: str, accented: str) -> str:
    return f"{file} is not Unicode, and was read as {encodings.CHOICES[encoding]}: {accented}."


def lower(label: str) -> str:
    """For the middle of a sentence. An abbreviation such as VAEP keeps its capitals."""
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]


def upper(words: str) -> str:
    """For the start of a sentence. xG and its like stay as they are."""
    return words if words[1:2].isupper() else words[:1].upper() + words[1:]


def close_behind(low: str, high: str, near: int, who: str) -> str:
    """Of the leader of a list, with the number of others whose figure lies in the leader's range."""
    order = f" {count(near, f'other {who} is', f'other {who}s are')} within that range, so first place is not certain."
    return f"Allowing for luck, the true figure is likely {low} to {high}." + order * bool(near)
