"""What would these players do for us?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairshot.features.recruitment.analysis import projections
from fairshot.features.recruitment.analysis.search import ANYONE, Market, Search
from fairshot.methods.projection import model
from fairshot.methods.projection.metrics import of_key
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.ranges import compared, ranges
from fairshot.presentation.charts.theme import Axis
from fairshot.presentation.view import BAR, PERCENT, PLAYER, RANGE, TEAM, Briefing, Chart, Column, Table, View
from fairshot.presentation.wording import count, listed, lower, told_apart

MOST_LISTED, MOST_COMPARED, _DRAWN, _MOST_DOTS, _NAMED_DOTS = 200, 4, 15, 800, 6
WHO = [
    Column("name", "Player", link=PLAYER),
    Column("team", "Team", link=TEAM),
    Column("competition", "League"),
    Column("place", "Position"),
    Column("age", "Age", "%d", "In the middle of the latest season."),
    Column("minutes", "Minutes", "%,d", "In their latest season."),
]
DEAL = [Column("contract", "Contract"), Column("market_value", "Value", "%,.0f", "In the file's own currency.")]
_BODY = [Column("foot", "Foot"), Column("height_cm", "Height", "%.0f")]
_STYLES = [
    Style(theme.BLUE),
    Style(theme.ORANGE, shape="square"),
    Style("#009e73", shape="diamond"),
    Style(theme.GREY, shape="triangle"),
]


def search(found: Search) -> Briefing:
    market, need, labels = found.market, found.need, found.market.pool.labels
    keys, ranked = [key for key, weight in need.weights.items() if weight], described(found.ranked[:MOST_LISTED])
    others, title = ranked[ranked.index != need.ours], f"Search: {need.kind.lower()}"
    if others.empty:
        return Briefing(
            market.dataset, "No player fits these filters.", "", _left_out(found), scope=scope(market), title=title
        )
    best, total = others.iloc[0], len(found.ranked) - (need.ours in found.ranked.index)
    detail = (
        "Projected per 90 next season, with the likely range: "
        f"{listed([f'{lower(labels[key])} {span(market, best.name, key)}' for key in keys], 3)}."
    )
    if pd.notna(best["chance"]):
        ours = market.pool.players.at[need.ours, "name"]
        better = int((found.ranked["chance"] > 0.5).sum())
        detail += (
            f" The chance of outperforming {ours} next season is {np.clip(best['chance'], 0.01, 0.99):.0%}; "
            f"{count(better, 'player is', 'players are')} more likely than not to."
        )
    drawn = pd.concat([others[:_DRAWN], described(found.ranked[found.ranked.index == need.ours])]).sort_values(
        "fit", ascending=False
    )
    dots = drawn.assign(
        label=told_apart(drawn["name"] + np.where(drawn.index == need.ours, " (ours)", "")),
        value=drawn["fit"],
        id=drawn.index,
    )
    chart = Chart(
        "Fit",
        ranges(dots, "Fit to what we are looking for", "Projected", "Likely range (80%)", 0, "+.1f"),
        "Zero is a typical regular in the position. Where the ranges overlap a lot, the order could be luck.",
    )
    columns = [
        *WHO[:2],
        Column(
            "fit",
            "Fit",
            "%+.2f",
            "The chosen metrics in one score. 0 is a typical regular in the position, and +2 is among the very best.",
            bar=RANGE,
        ),
        Column(
            "percent",
            "Chance of beating ours",
            "%.0f%%",
            "The chance of a higher fit next season than our player's.",
            bar=PERCENT,
        ),
        *(Column(key, labels[key], rate_format(ranked[key]), bar=BAR) for key in keys),
        *WHO[2:],
        *DEAL,
        *_BODY,
    ]
    rows = ranked.assign(percent=(100 * ranked["chance"]).clip(1, 99)).reset_index()
    shown = [it for it in columns if rows[it.key].notna().any()]
    caption = "Metrics are projected per 90." + f" The first {MOST_LISTED} of {total:,}." * (total > MOST_LISTED)
    brief = ["name", "team", "age", "fit", "percent", *keys[:4]]
    table = Table("Best fits", rows, shown, caption, "player_id", brief)
    weights = listed(
        [f"{lower(labels[key])}" + f" × {need.weights[key]}" * (need.weights[key] != 1) for key in keys], 9
    )
    return Briefing(
        market.dataset,
        (
            f"{best['label']} is the best fit for this search, of "
            f"{count(total, 'player')}{'' if need.kind == ANYONE else f' at {need.kind.lower()}'}."
        ),
        detail,
        [*notes(market, keys, found.ranked), *_left_out(found)],
        [chart, table],
        f"Fit is the weighted mean of {weights}, in standard deviations among the position's regulars. {METHOD}",
        scope(market),
        title,
        [(chart,), (table,)],
    )


METHOD = (
    "A projection is next season's rate as a regular: the player's record, shrunk, aged, and moved between leagues and "
    "teams by what earlier seasons show. Intervals are 80%."
)


def left_out(found: Search) -> View:
    """Everyone who is not ranked, and why."""
    players = found.market.pool.players
    reasons = found.left_out.value_counts().rename_axis("why").reset_index(name="players")
    rows = (
        described(players.loc[found.left_out.index]).assign(why=found.left_out).sort_values("minutes", ascending=False)
    )
    return View(
        found.market.dataset,
        (
            f"Of {count(len(players), 'player')} in the data, this search ranks {len(found.ranked):,} and leaves "
            f"out {len(rows):,}."
        ),
        blocks=[
            Table("Reasons", reasons, [Column("why", "Why"), Column("players", "Players", "%,d", bar=BAR)]),
            Table("Not ranked", rows.reset_index(), [*WHO[:2], Column("why", "Why")]),
        ]
        * bool(len(rows)),
        scope=scope(found.market),
    )


def scatter(found: Search, across: str, up: str, chosen: Sequence[str]) -> View:
    market, labels = found.market, found.market.pool.labels
    rows = (
        found.ranked[["name", "label"]].assign(x=market.rates.projected[across], y=market.rates.projected[up]).dropna()
    )
    if rows.empty:
        return View(market.dataset, "Nobody here has both these metrics.", scope=scope(market))
    top = (
        rows[["x", "y"]]
        .mul([of_key(across).better, of_key(up).better])
        .rank(pct=True)
        .min(axis=1)
        .nlargest(_NAMED_DOTS)
        .index
    )
    drawn = rows[rows.index.isin([*rows.index[:_MOST_DOTS], *top, *chosen])]
    named = drawn[drawn.index.isin([*top, *chosen])]
    styles = [Style(theme.ORANGE, "Compared", "diamond") if it in chosen else Style(theme.BLUE) for it in drawn.index]
    hover = marks.written("{:.2f} and {:.2f}", drawn["x"], drawn["y"])
    layers = [
        marks.dots(
            drawn["x"],
            drawn["y"],
            styles,
            7 + 5 * drawn.index.isin(chosen),
            0.6,
            id=drawn.index,
            heading=marks.written("{}", drawn["label"]),
            hover=hover,
        ),
        marks.words(
            {"x": named["x"], "y": named["y"]}, marks.written("{}", named["name"]), align="right", dx=-7, fontSize=11
        ),
    ]
    figure = theme.figure(layers, 460, Axis(f"{labels[across]}, per 90"), Axis(f"{labels[up]}, per 90"))
    said = "Projected for us." + f" The best {_MOST_DOTS} fits of {len(rows):,}." * (len(rows) > _MOST_DOTS)
    headline = f"{rows.at[top[0], 'name']} best combines {lower(labels[across])} with {lower(labels[up])}."
    return View(
        market.dataset,
        headline,
        "Each player is ranked on both, and judged by the lower of their two places.",
        blocks=[Chart("Two metrics", figure, said)],
        method=METHOD,
        scope=scope(market),
    )


def side_by_side(found: Search, chosen: Sequence[str]) -> View:
    market, labels = found.market, found.market.pool.labels
    players, rates = described(market.pool.players.loc[list(chosen)]), market.rates
    keys = [
        key
        for key in dict.fromkeys([*found.need.weights, *labels])
        if rates.projected.loc[players.index, key].notna().any()
    ]
    called = told_apart(players["name"])
    facts = pd.DataFrame(
        {it.label: it.written(players[it.key]) for it in (*WHO[1:], *DEAL, *_BODY) if players[it.key].notna().any()}
    ).T
    figures = pd.DataFrame(
        [[span(market, player, key) for player in players.index] for key in keys], [labels[key] for key in keys]
    )
    table = (
        pd.concat([facts, figures])
        .set_axis([f"player_{at}" for at in range(len(players))], axis=1)
        .reset_index(names="what")
    )
    columns = [
        Column("what", "Per 90"),
        *(Column(f"player_{at}", f"{at + 1}. {name}") for at, name in enumerate(called)),
    ]
    peers, weighted = (
        rates.projected[market.peers(found.need.kind)],
        [key for key in keys if key in found.need.weights] or keys[:4],
    )
    series = {
        name: pd.DataFrame(
            {
                end: [
                    100 * (peers[key] < it.at[player, key]).sum() / max(peers[key].count(), 1)
                    if pd.notna(it.at[player, key])
                    else np.nan
                    for key in weighted
                ]
                for end, it in (("value", rates.projected), ("low", rates.low), ("high", rates.high))
            },
            [labels[key] for key in weighted],
        )
        for player, name in called.items()
    }
    chart = Chart(
        "Among the position's regulars",
        compared(series, _STYLES, Axis("Percentile", limits=(-2, 102)), [], 22 + 12 * len(series)),
        "With likely ranges (80%).",
    )
    ranked = found.ranked.index.intersection(players.index, sort=False)
    headline = (
        f"Of these, {called[ranked[0]]} fits the search best."
        if len(ranked)
        else f"{listed(list(called))}, side by side."
    )
    return View(
        market.dataset,
        headline,
        blocks=[
            *[chart] * bool(weighted),
            Table("Side by side", table, columns, "Projected for us, with likely ranges (80%)."),
        ],
        method=METHOD,
        scope=scope(market),
    )


def described(players: pd.DataFrame) -> pd.DataFrame:
    return players.assign(
        place=players["position"].fillna(players["line"]),
        contract=players["contract_until"].dt.strftime("%Y-%m"),
        foot=players["foot"].astype("str").str.capitalize(),
    )


def span(market: Market, player_id: str, key: str) -> str:
    return interval(*(it.at[player_id, key] for it in (market.rates.projected, market.rates.low, market.rates.high)))


def interval(value: float, low: float, high: float) -> str:
    digits = 1 if value >= 3 else 2
    return f"{value:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})" if pd.notna(value) else "–"


def rate_format(values: pd.Series) -> str:
    return "%.1f" if values.median() >= 3 else "%.2f"


def scope(market: Market) -> list[str]:
    pool, to = market.pool, market.to
    seasons = sorted(pool.seasons["season"].unique())
    held = " to ".join(dict.fromkeys([seasons[0], seasons[-1]]))
    return [
        f"Projected for {f'{to.team} in ' if to.team else ''}{to.league}. Covers {listed(pool.leagues, 8)}; {held}."
    ]


def notes(market: Market, keys: Sequence[str], shown: pd.DataFrame) -> list[str]:
    fitted, own = projections.models(market.dataset), projections.judgements(market.dataset)
    said = {
        (
            "Few players have two seasons here, so a projection is just the player's record pulled towards the "
            "average for the position, and its range cannot be checked on this data."
        ): any(fitted[key].steps < model.LEAST_STEPS for key in keys),
        "Some league levels or effects of age are the analyst's own.": any(
            it.metric in (*keys, projections.EVERY_METRIC) for it in own
        ),
        "These players' figures come from several providers, whose xG models differ a little.": shown[
            "source"
        ].nunique()
        > 1
        and any(not of_key(key).whole for key in keys),
        "Some leagues' data ends earlier than others', and their players are projected from where it ends.": shown[
            "year"
        ].nunique()
        > 1,
    }
    return [words for words, applies in said.items() if applies]


def _left_out(found: Search) -> list[str]:
    """Only what is for want of data."""
    unknown = found.left_out[found.left_out.str.endswith("not known")].value_counts()
    reasons = listed([f"{number:,} as {lower(why)}" for why, number in unknown.items()], 9)
    hint = (
        " " + analyst_only("A league's level can be set under Projections.")
        if "Their league's level is not known" in unknown
        else ""
    )
    return [f"Not ranked: {reasons}.{hint}"] * bool(len(unknown))
