"""Who plays most like this player, and where do they differ?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.features.players.analysis.alike import EMPHASIS, Alike
from fairshot.methods.players.measures import MEASURES, Measure
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts.bars import bars
from fairshot.presentation.view import BAR, PLAYER, TEAM, Briefing, Chart, Column, Table
from fairshot.presentation.wording import count, listed, lower

_LISTED, _DIFFERENCES = 50, 8


def most_like(dataset: Dataset, alike: Alike, scope: Sequence[str], other_id: str | None = None) -> Briefing:
    """The differences that are drawn are from the nearest, or from `other_id`."""
    own, near, values = alike.profiles.players.loc[alike.player_id], alike.players[:_LISTED], alike.profiles.rates.value
    title = f"Like {own['name']}"
    if near.empty:
        said = analyst_only("Add matches, or widen the filters.")
        return Briefing(dataset, f"Nobody here can be compared with {own['name']}.", said, scope=scope, title=title)
    other_id = other_id if other_id in near.index else near.index[0]
    other, widest = near.loc[other_id], alike.parts.loc[other_id].abs().nlargest(_DIFFERENCES).index

    def both(key: str) -> str:
        return " against ".join(amount(MEASURES[key], values.at[who, key]) for who in (other_id, alike.player_id))

    def differences(parts: pd.Series) -> str:
        return "; ".join(
            f"{'more' if parts[key] > 0 else 'fewer'} {lower(MEASURES[key].label)}"
            for key in parts.abs().nlargest(2).index
        )

    apart = (np.sqrt(values.loc[other_id, widest]) - np.sqrt(values.loc[alike.player_id, widest])) / alike.scales["sd"][
        widest
    ]
    figure = bars(
        apart.astype(float).set_axis([MEASURES[key].label for key in widest]),
        "Less ← → more, against the usual gap between players",
    )
    chart = Chart(
        f"Where {other['name']} differs",
        figure,
        f"Blue is more than {own['name']}. The biggest differences come first.",
    )
    columns = [
        Column("name", "Player", link=PLAYER),
        Column("team", "Team", link=TEAM),
        Column("position", "Position"),
        Column("role", "Role"),
        Column("minutes", "Minutes", "%,.0f"),
        Column(
            "percent",
            "Difference",
            "%.0f%%",
            "0% is identical. 100% is as different as a typical regular in that position.",
            bar=BAR,
        ),
        Column("differs", "Differs most in"),
    ]
    rows = near.assign(percent=100 * near["usual"], differs=[differences(alike.parts.loc[it]) for it in near.index])
    shown = [column for column in columns if rows[column.key].notna().any()]
    brief = ("name", "team", "minutes", "percent", "differs")
    table = Table("Most alike", rows.rename_axis("player_id").reset_index(), shown, id_column="player_id", brief=brief)
    matters = alike.matters
    notes = [f"Counted {EMPHASIS} times: {listed(list(map(lower, matters.most)), 9)}."] * bool(matters.most)
    notes += [f"Left out: {listed(list(map(lower, matters.not_at_all)), 9)}."] * bool(matters.not_at_all)
    notes += [f"{own['name']} has played only {count(own['minutes'], 'minute')}, so this is partly luck."] * (
        not own["regular"]
    )
    told = listed([f"{lower(MEASURES[key].label)} ({both(key)})" for key in widest[:3]])
    return Briefing(
        dataset,
        f"Most like {own['name']} in playing style: {listed(list(near['name'][:3]))}.",
        f"{other['name']} differs from {own['name']} most in {told}. A similar style does not mean the same quality.",
        notes,
        [chart, table],
        f"The distance over {count((alike.scales['weight'] > 0).sum(), 'measure')}, each weighted by how well "
        "it repeats "
        "from match to match. Only players of one provider's data are compared, and leagues are not adjusted for.",
        scope,
        title,
        [(chart,), (table,)],
    )


def amount(measure: Measure, rate: float) -> str:
    value = measure.scale * rate
    return f"{value:.0f}%" if measure.unit == "%" else f"{value:.{1 if value >= 2 else 2}f} per 90"
