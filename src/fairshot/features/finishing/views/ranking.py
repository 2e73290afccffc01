"""The words that every leaderboard shares: of shooters, keepers, teams, or the actors of any table."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from fairshot.features.finishing.analysis.leaderboard import RowFilter, Selection
from fairshot.methods.residual.intervals import ALPHA, Alternative
from fairshot.methods.residual.verdicts import CLEAR, LUCK, SUGGESTIVE
from fairshot.presentation.charts.forest import Scale
from fairshot.presentation.view import Column
from fairshot.presentation.wording import count, listed

PRINTED = ["low", "high", "p", "q", "verdict"]
TEST_COLUMNS = (
    Column("p", "p", "%.3f", "How often someone average would stray this far by luck."),
    Column("q", "Adjusted p", "%.3f", "p, allowing for the number who were tested (Benjamini-Hochberg)."),
    Column("in_words", "Verdict", None, "Clear: holds up among all those tested. Suggestive: holds up taken alone."),
)
SIDES = {
    Alternative.EITHER: "Two-sided tests",
    Alternative.ABOVE: "One-sided tests for above average",
    Alternative.BELOW: "One-sided tests for below average",
}
_WORDS = {
    (CLEAR, True): "Clearly above average",
    (CLEAR, False): "Clearly below average",
    (SUGGESTIVE, True): "Suggestive: above",
    (SUGGESTIVE, False): "Suggestive: below",
}
_STRENGTH = {SUGGESTIVE: "only suggestive", LUCK: "within the reach of luck"}
_LONG_LIST = 20


@dataclass(frozen=True)
class Measure:
    scale: Scale
    who: str
    above: tuple[str, str]  # what one, and several, clearly do "than expected"
    below: tuple[str, str]
    unit: str = "goals"
    decimals: int = 1
    sides: tuple[str, str] = ("better", "worse")
    top: str = "leads"
    consolation: str = "Goals are rare: it usually takes several seasons to make anyone clear."

    def signed(self, value: float) -> str:
        return f"{value:+,.{self.decimals}f}"

    def amount(self, value: float) -> str:
        return f"{self.signed(value)} {self.unit}".strip()


def answer(
    shown: pd.DataFrame, tested: pd.DataFrame, measure: Measure, alternative: Alternative = Alternative.EITHER
) -> tuple[str, str]:
    """The finding in a sentence, and how much to make of it. Every row must have a verdict."""
    estimate = shown[measure.scale.estimate]
    clear = shown["verdict"] == CLEAR
    above, below = list(shown["name"][clear & (estimate > 0)]), list(shown["name"][clear & (estimate < 0)])[::-1]
    top = measure.top if estimate.iloc[0] > 0 else f"is highest of the {len(shown):,} listed"
    first, lead = (shown.iloc[-1], "is last") if alternative == Alternative.BELOW else (shown.iloc[0], top)
    findings = [
        f"{listed(names, 3)} clearly {phrases[len(names) > 1]} than expected."
        for names, phrases in ((above, measure.above), (below, measure.below))
        if names
    ]
    amount = measure.amount(first[measure.scale.estimate])
    standing = f"{first['name']} {lead + ' with' if len(shown) > 1 else 'is at'} {amount}"
    if findings:
        headline = " ".join(findings)
        furthest = estimate[clear].abs().idxmax()
        named = shown.loc[furthest]
        detail = (
            f"{named['name']} is at {measure.amount(estimate[furthest])} ({interval(named, measure, alternative)})."
        )
        if first["verdict"] != CLEAR:
            detail += f" {standing}, which is {_STRENGTH[first['verdict']]}."
    else:
        claims = {Alternative.ABOVE: measure.sides[0], Alternative.BELOW: measure.sides[1]}
        who = "nobody here is" if len(shown) > 1 else "is not"
        headline = f"{standing}, but {who} clearly {claims.get(alternative, ' or '.join(measure.sides))} than average."
        detail = (
            f"The interval is {interval(first, measure, alternative)}, which is {_STRENGTH[first['verdict']]}. "
            f"{measure.consolation}"
        ).strip()
    if len(tested) >= _LONG_LIST:
        excluding = int((tested["verdict"] != LUCK).sum())
        detail += (
            f" Of {count(len(tested), measure.who)} tested, "
            f"{count(excluding, 'has', 'have') if excluding else 'none has'} an interval that leaves "
            f"out zero; luck alone would give up to about {ALPHA * len(tested):.0f}."
        )
    return headline, detail


def described(rows: pd.DataFrame, measure: Measure, records: Sequence[str]) -> pd.DataFrame:
    """With the verdict `in_words`, and a dot's `hover` text, which starts with its record."""
    each = rows.to_dict("records")
    hover = [
        f"{record}: {measure.signed(row[measure.scale.estimate])} ({interval(row, measure)})"
        if pd.notna(row["low"])
        else record
        for record, row in zip(records, each, strict=True)
    ]
    return rows.assign(in_words=[in_words(row) for row in each], hover=hover)


def in_words(row: pd.Series) -> str:
    if pd.isna(row["verdict"]):
        return f"No verdict: {row['no_verdict_because']}"
    words = _WORDS.get((row["verdict"], row["low"] > 0), LUCK.capitalize())
    return f"{words} (against outside xG)" if row.get("alone") else words


def interval(row: pd.Series, measure: Measure, alternative: Alternative = Alternative.EITHER) -> str:
    low, high = measure.signed(row["low"]), measure.signed(row["high"])
    sides = {Alternative.ABOVE: f"at least {low}", Alternative.BELOW: f"at most {high}"}
    return sides.get(alternative, f"{low} to {high}")


def in_force(chosen: Selection, shown: RowFilter) -> list[str]:
    """The settings that the page keeps folded away, which would otherwise change the numbers unseen."""
    words = [
        chosen.body_parts and f"only shots with: {listed([part.replace('_', ' ') for part in chosen.body_parts])}",
        chosen.first_day and f"from {chosen.first_day:%d %b %Y}",
        chosen.last_day and f"until {chosen.last_day:%d %b %Y}",
        chosen.provider_xg and "the provider's xG",
        chosen.opponents and "allowing for the opponents' defences",
        chosen.alternative != Alternative.EITHER and SIDES[chosen.alternative].lower(),
        shown.search.strip() and f"names with “{shown.search.strip()}”",
    ]
    return [f"In force: {'; '.join(str(word) for word in words if word)}."] if any(words) else []


def nobody(tested: pd.DataFrame, min_shots: int, who: str, shots: str = "shots") -> str:
    """The headline of an empty list."""
    if (tested["shots"] >= min_shots).any():
        return f"No {who} matches these filters."
    return f"No {who} has the {min_shots:,} {shots} that it takes to be listed."


def limit_columns(of_what: str, style: str = "%+.1f", level: str = "95%") -> list[Column]:
    return [
        Column(key, label, style, f"The {end} end of the {level} interval for {of_what}.")
        for key, label, end in (("low", "Low", "lower"), ("high", "High", "upper"))
    ]
