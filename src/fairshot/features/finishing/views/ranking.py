"""The words that every leaderboard shares: of shooters, keepers, teams, or the actors of any table."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from fairshot.features.finishing.analysis.leaderboard import RowFilter, Selection
from fairshot.methods.residual.intervals import ALPHA, Alternative
from fairshot.methods.residual.verdicts import CLEAR, LUCK, SUGGESTIVE
from fairshot.presentation.charts.forest import Scale
from fairshot.presentation.view import Column
from fairshot.presentation.wording import count, listed, verdict_in_words

PRINTED = ["low", "high", "p", "q", "verdict"]
TEST_COLUMNS = (
    Column("p", "p", "%.3f", "How often someone average would stray this far by luck.", technical=True),
    Column(
        "q", "Adjusted p", "%.3f", "p, allowing for the number who were tested (Benjamini-Hochberg).", technical=True
    ),
    Column(
        "in_words",
        "Verdict",
        None,
        (
            "Clearly: too big for luck, even with so many on the list. Possibly: unusual for one, but some on any "
            "long list will look so by luck."
        ),
    ),
)
SIDES = {
    Alternative.EITHER: "Two-sided tests",
    Alternative.ABOVE: "One-sided tests for above average",
    Alternative.BELOW: "One-sided tests for below average",
}
_STRENGTH = {SUGGESTIVE: "is a hint, not proof", LUCK: "could be luck"}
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
    deed: tuple[str, str] = ("has scored {} more than expected", "has scored {} fewer than expected")
    consolation: str = "Goals are rare, so it usually takes several seasons to tell skill from luck."

    def signed(self, value: float) -> str:
        return f"{value:+,.{self.decimals}f}"

    def amount(self, value: float) -> str:
        return f"{self.signed(value)} {self.unit}".strip()

    def done(self, value: float) -> str:
        """Follows a name."""
        return self.deed[int(value < 0)].format(f"{abs(value):,.{self.decimals}f} {self.unit}".strip())


def answer(
    shown: pd.DataFrame, tested: pd.DataFrame, measure: Measure, alternative: Alternative = Alternative.EITHER
) -> tuple[str, str]:
    """The finding in a sentence, and how much to make of it. Every row must have a verdict."""
    estimate = shown[measure.scale.estimate]
    clear = shown["verdict"] == CLEAR
    above, below = list(shown["name"][clear & (estimate > 0)]), list(shown["name"][clear & (estimate < 0)])[::-1]
    first, end = (shown.iloc[-1], "bottom") if alternative == Alternative.BELOW else (shown.iloc[0], "top")
    findings = [
        f"{listed(names, 3)} clearly {phrases[len(names) > 1]} than expected."
        for names, phrases in ((above, measure.above), (below, measure.below))
        if names
    ]
    place = f", {end} of the {len(shown):,} listed," * (len(shown) > 1)
    standing = f"{first['name']}{place} {measure.done(first[measure.scale.estimate])}"
    if findings:
        headline = " ".join(findings)
        furthest = estimate[clear].abs().idxmax()
        named = shown.loc[furthest]
        detail = f"{named['name']} {measure.done(estimate[furthest])} (likely {interval(named, measure, alternative)})."
        if first["verdict"] != CLEAR:
            detail += f" {standing}, which {_STRENGTH[first['verdict']]}."
    else:
        claims = {Alternative.ABOVE: measure.sides[0], Alternative.BELOW: measure.sides[1]}
        who = "nobody here is" if len(shown) > 1 else "that is not"
        headline = f"{standing}, but {who} clearly {claims.get(alternative, ' or '.join(measure.sides))} than average."
        detail = (
            f"That {_STRENGTH[first['verdict']]}: the true figure is likely "
            f"{interval(first, measure, alternative)}. {measure.consolation}"
        ).strip()
    if len(tested) >= _LONG_LIST:
        excluding = int((tested["verdict"] != LUCK).sum())
        detail += (
            f" Of {count(len(tested), measure.who)}, "
            f"{count(excluding, 'looks', 'look') if excluding else 'none looks'} different from average at first "
            f"sight; luck alone would make up to about {ALPHA * len(tested):.0f} look so."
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
    words = verdict_in_words(row["verdict"], row["low"] > 0)
    return f"{words} (on borrowed xG)" if row.get("alone") else words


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
        chosen.alternative != Alternative.EITHER
        and f"looking only for those {'above' if chosen.alternative == Alternative.ABOVE else 'below'} average",
        shown.search.strip() and f"names with “{shown.search.strip()}”",
    ]
    return [f"Settings: {'; '.join(str(word) for word in words if word)}."] if any(words) else []


def nobody(tested: pd.DataFrame, min_shots: int, who: str, shots: str = "shots") -> str:
    """The headline of an empty list."""
    if (tested["shots"] >= min_shots).any():
        return f"No {who} matches these filters."
    return f"No {who} has the {min_shots:,} {shots} needed to be listed."


def limit_columns(of_what: str, style: str = "%+.1f", level: str = "95%") -> list[Column]:
    return [
        Column(key, label, style, f"The {end} end of the likely range ({level}) for {of_what}.")
        for key, label, end in (("low", "Likely low", "lower"), ("high", "Likely high", "upper"))
    ]
