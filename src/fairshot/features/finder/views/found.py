"""What was found, how often against the league, and what came of it."""

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.features.finder.analysis import finding, standing
from fairshot.features.finder.analysis.finding import Found
from fairshot.features.finder.analysis.plays import Plays, in_words
from fairshot.features.finder.analysis.standing import Standing
from fairshot.features.finder.views import charts, wording
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.views import model_notes
from fairshot.methods.sequences.coding import Array
from fairshot.methods.sequences.outcomes import FOLLOWING_S
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.view import (
    BAR,
    MATCH,
    PLAYER,
    TEAM,
    Block,
    Chart,
    Column,
    Figure,
    Figures,
    Table,
    View,
    scope_of,
)
from fairshot.presentation.wording import count, listed, told_apart

MOST_LISTED, _MOST_RANKED = 500, 12
LIST = "Sequences"
_REGULAR_SHARE = 1 / 3  # of the most that anyone played, for a player to be drawn beside the one asked about


def listing(found: Found) -> pd.DataFrame:
    """The newest, or the nearest. `at` is a sequence's place in `found`, and `id` stands for it in an address."""
    at = np.arange(len(found.steps))
    match = found.plays.column("match")[found.steps[:, 0]]
    if found.gap_m is None:  # the newest match first, and each in its own order
        at = at[np.argsort(-np.cumsum(np.diff(match, prepend=-1) != 0), kind="stable")][:MOST_LISTED]
    rows = found.plays.described(found.steps[at, 0])
    rows["what"] = in_words(rows)
    for later in range(1, len(found.question.steps)):
        if found.question.steps[later].when == "after":
            step = found.plays.described(found.steps[at, later])
            rows["what"] += "; " + (step["player"] + ": ").fillna("") + in_words(step)
    return rows.assign(
        at=at,
        id=found.plays.action_ids(found.steps[at, 0]),
        day=rows["date"].dt.strftime("%Y-%m-%d"),
        gap_m=np.nan if found.gap_m is None else found.gap_m,
    )


def answer(found: Found, rows: pd.DataFrame) -> View:
    """`rows` are its `listing`. The list is its last block."""
    plays, question, total = found.plays, found.question, len(found.steps)
    rated, followed = standing.standing(found), standing.what_followed(found)
    title, who = wording.title(plays, question), wording.who(plays, question.steps[0])
    headline = f"{title}: {f'{total:,}' if total else 'none'}{f' {who}' * bool(who)}"
    figures, notes = [Figure("Found", f"{total:,}")], list(found.notes)
    if rated:
        headline += f" in {count(rated.matches, 'match', 'matches')}"
        figures.append(Figure(rated.per.capitalize(), _rate(rated.rates.own[0])))
        figures += [Figure("Rest of the league", _rate(rated.rates.others))] * bool(rated.peers)
    if followed is not None and total:
        each, in_all = followed
        rows = rows.join(each, on="at")
        figures += _what_followed(in_all, plays.words("type", found.last[:1000]).isin(tables.SHOT_TYPES).all())
        notes += model_notes.of_model(xg.rated(plays.dataset))
    pictures: list[Block] = [_pitch(found, rows)] if total else []
    if rated and len(rated.rates.by_unit) > 1 and rated.rates.by_unit["count"].any():
        pictures.append(_league(rated))
    matches = plays.matches[found.asked]
    chosen = [f"only {listed(list(matches['match']), 3)}"] * bool(question.matches)
    return View(
        plays.dataset,
        f"{headline}.",
        _against_the_league(rated)
        if rated
        else "The most similar come first, by the ball's path and its pace." * (found.gap_m is not None),
        notes,
        [Figures(figures), *([tuple(pictures)] if pictures else []), *([_list(rows, total)] if total else [])],
        f"A sequence that ends in a shot has that shot's xG. Any other has that of the shots until {FOLLOWING_S} s "
        "after it, and a shot counts once in the sum. Intervals are 95%, allow for how counts vary from match to "
        "match, and do not allow for the opponents.",
        scope_of(plays.dataset, sorted(set(matches["competition"])), sorted(set(matches["season"])), chosen),
    )


def sequence(plays: Plays, first: int, last: int, main: int | None = None) -> View:
    """One sequence, with the few moves that led up to it."""
    rows = moves(plays, first, last, first if main is None else main)
    own = plays.described(np.array([last if main is None else main])).iloc[0]
    minute = f", {own['minute']}′" * bool(pd.notna(own["minute"]))
    day = f", {own['date']:%d %b %Y}" if pd.notna(own["date"]) else ""
    columns = [Column("number", "Step", "%d"), Column("player", "Player", link=PLAYER), Column("what", "Action")]
    columns += [Column("after_s", "Seconds", "%.0f", "After the first step.")] * bool(own["timed"])
    blocks: list[Block] = [drawing(rows)] if rows["x"].notna().any() else []
    return View(plays.dataset, f"{own['match']}{day}{minute}.", blocks=[*blocks, Table("Steps", rows, columns)])


def moves(plays: Plays, first: int, last: int, main: int) -> pd.DataFrame:
    drawn: Array = np.union1d(finding.move(plays, first, last), [main])
    rows = plays.described(drawn)
    return rows.assign(
        number=np.arange(1, len(rows) + 1),
        what=in_words(rows),
        own=rows["is_away"] == plays.column("is_away")[main],
        after_s=rows["period_s"] - rows["period_s"].iloc[0],
    )


def drawing(rows: pd.DataFrame) -> Chart:
    return Chart("Step by step", charts.step_by_step(rows), "Blue attacks to the right. A dotted line is a carry.")


def _rate(value: float) -> str:
    return f"{value:.{2 if value < 3 else 1}f}"


def _against_the_league(rated: Standing) -> str:
    (rate, low, high), (least, most) = rated.rates.own, rated.rates.ratio
    said = f"That is {_rate(rate)} {rated.per}" + f" (likely {_rate(low)} to {_rate(high)})" * bool(pd.notna(low))
    if not rated.peers:
        return f"{said}."
    said += f", against {_rate(rated.rates.others)} for {rated.peers}"
    if pd.isna(low):
        return f"{said}. There are too few to say whether a difference is more than chance."
    verdict = "more" if least > 1 else "fewer" if most < 1 else ""
    return f"{said}: clearly {verdict}." if verdict else f"{said}. The difference could be chance."


def _what_followed(in_all: pd.Series, are_shots: bool) -> list[Figure]:
    why = "Of the shots that end them." if are_shots else f"Of the shots until {FOLLOWING_S} seconds after them."
    figures = [
        Figure("xG" if are_shots else "xG that followed", f"{in_all['xg']:,.2f}", why),
        Figure("Goals", f"{in_all['goals']:,.0f}"),
    ]
    against = [
        Figure("xG against", f"{in_all['xg_against']:,.2f}", why),
        Figure("Goals against", f"{in_all['goals_against']:,.0f}"),
    ]
    return figures * bool(in_all["xg"] or not in_all["xg_against"]) + against * bool(
        in_all["xg_against"] > in_all["xg"] / 10
    )


def _pitch(found: Found, rows: pd.DataFrame) -> Chart:
    if len(found.steps) > charts.MOST_DOTS:
        figure = charts.density(*(found.plays.column(name)[found.steps[:, 0]] for name in ("x", "y")))
        return Chart("Where they start", figure, "Attacking to the right. Stronger colour is more.", width=1.25)
    told = rows.assign(
        heading=rows["player"].fillna(""), hover=rows["match"] + (", " + rows["minute"] + "′").fillna("")
    )
    return Chart("Where they happen", charts.each(told), "Attacking to the right.", width=1.25)


def _league(rated: Standing) -> Chart:
    rows = rated.rates.by_unit
    if rated.subject == "player":
        rows = rows[rows["own"] | (rows["exposure"] >= _REGULAR_SHARE * rows["exposure"].max())]
    places = np.arange(1, len(rows) + 1)
    shown = rows.assign(place=places)[rows["own"].to_numpy() | (places <= _MOST_RANKED)]
    labels = shown["place"].astype("str") + ". " + shown["name"] + np.where(shown["own"], " ◂", "")
    figure = ranges(
        shown.assign(label=told_apart(labels)).drop(columns="id"), rated.per.capitalize(), "Rate", "Likely range (95%)"
    )
    title = {"player": "Among players", "opponent": "Conceded, by team"}.get(rated.subject, "By team")
    return Chart(title, figure, f"The top of {len(rows):,}. Where the ranges overlap a lot, the order could be luck.")


def _list(rows: pd.DataFrame, total: int) -> Table:
    columns = [
        Column("match", "Match", link=MATCH),
        Column("minute", "Min"),
        Column("player", "Player", link=PLAYER),
        Column("xg", "xG", "%.2f", "Of the shots that came of it.", bar=BAR),
        Column("gap_m", "Distance from the original", "%.1f m", "How far its path is from the other's, on average."),
        Column("what", "Action"),
        Column("team", "Team", link=TEAM),
        Column("day", "Date"),
    ]
    cut = f"The newest {len(rows):,} of {total:,}." * (len(rows) < total)
    return Table(LIST, rows, [it for it in columns if it.key in rows and rows[it.key].notna().any()], cut, "id")
