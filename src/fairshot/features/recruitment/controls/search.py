"""Whom the projections are for, the need, and the analyst's own levels."""

from functools import partial

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.recruitment.analysis import projections, search
from fairshot.features.recruitment.analysis.pool import pool
from fairshot.features.recruitment.analysis.projections import EVERY_METRIC, Destination
from fairshot.features.recruitment.analysis.search import Market, Need, Search
from fairshot.features.recruitment.views import search as views
from fairshot.presentation.view import View
from fairshot.presentation.wording import lower, ordinal
from fairshot.roles import Right
from fairshot.ui import address, choices, session, text

_ROLE, _REPLACE, _WEAK_SPOT = "A position or role", "A player to replace", "A weak spot"
_NO_TEAM, _NOBODY = "Any team", "Nobody"
_WEIGHTS = ("metrics", "weights")
_AFTER_START = ("position_or_role", "replace", "weak_spot", "to_beat", *_WEIGHTS)
_MOST_OFFERED = 600


def market(dataset: Dataset) -> Market:
    players, usual = pool(dataset), search.usual_destination(dataset)
    league = choices.one_word(
        "Our league",
        players.leagues,
        default=players.leagues.index(usual.league),
        pin=True,
        resets=["our_team", *_AFTER_START],
    )
    current = players.players[players.players["left_out"].isna() & (players.players["competition"] == league)]
    teams = [_NO_TEAM, *sorted(team for team in current["team"].dropna().unique() if ", " not in team)]
    at = teams.index(usual.team) if usual.team in teams and league == usual.league else 0
    team = choices.one_word("Our team", teams, default=at, pin=True, resets=_AFTER_START)
    return search.market(dataset, Destination(league, None if team == _NO_TEAM else team))


def found(market: Market) -> Search:
    kind, weights, ours = _start(market)
    players = market.pool.players
    with choices.Menu("Metrics", width=430).opened():
        weights = _weights(market, weights)
    with choices.Menu("Filters", "filter_alt", 430).opened():
        with st.container(horizontal=True):
            least = choices.number("Minimum minutes", "least", market.usual_minutes, 1, step=90)
            ages = (
                _limit("Youngest", 99, players["age"].notna().any()),
                _limit("Oldest", 99, players["age"].notna().any()),
            )
        with st.container(horizontal=True):
            contract = _limit("Contract ends by", 2200, players["contract_until"].notna().any(), "A year")
            value = _limit("Highest value", 10**9, players["market_value"].notna().any())
        leagues = choices.several("Leagues", market.pool.leagues, "Where they play now.")
    return search.search(market, Need(kind, weights, ours, least, ages, contract, value, leagues))


def compared(result: Search) -> list[View]:
    """The scatter, and the players side by side."""
    labels, keys = result.market.pool.labels, list(dict.fromkeys([*result.need.weights, *result.market.pool.labels]))
    everyone = result.market.pool.players["label"]
    offered = tuple(
        dict.fromkeys(
            [
                *result.ranked.index[:_MOST_OFFERED],
                *result.market.squad.index,
                *(it for it in address.get("compare") if it in everyone),
            ]
        )
    )
    with st.container(horizontal=True):
        across, up = (
            choices.one_of(axis, {key: labels[key] for key in keys}, min(at, len(keys) - 1))
            for at, axis in enumerate(("Across", "Up"))
        )
        chosen = choices.several(
            "Compare",
            offered,
            "Or click their dots.",
            everyone.to_dict().__getitem__,
            "The best two",
            views.MOST_COMPARED,
        )
    chosen = chosen or tuple(dict.fromkeys([*result.ranked.index[:2], *filter(None, [result.need.ours])]))
    return [views.scatter(result, across, up, chosen), *([views.side_by_side(result, chosen)] if chosen else [])]


def also_compare(player_id: str) -> None:
    address.put("compare", *list(dict.fromkeys([*address.get("compare"), player_id]))[-views.MOST_COMPARED :])


def own_levels(market: Market, key: str) -> None:
    if not session.may(Right.EDIT):
        return
    dataset, league, own = market.dataset, market.to.league, projections.judgements(market.dataset)
    with st.popover("Set your own", icon=":material/edit:"), st.container(width=430):
        metric = EVERY_METRIC if st.toggle("For every metric", key="judge every metric", help="But for fouls.") else key

        def box(label: str, other: str | None, at: int) -> None:
            values = next(
                (it.values for it in own if (it.metric, it.league) == (metric, other or "") and it.to in ("", league)),
                (),
            )
            name = f"judge {metric} {league} {other} {at} {values}"

            def save() -> None:
                given, rest = st.session_state[name], list(values or (1.0,) * (1 if other else 2))
                rest[at] = (given or 0) / 100
                projections.judge(dataset, metric, league, other, tuple(rest) if given else ())

            st.number_input(
                label,
                10,
                300,
                round(100 * values[at]) if values else None,
                5,
                key=name,
                on_change=save,
                placeholder="As learnt",
            )

        if others := [it for it in market.pool.leagues if it != league]:
            box(
                "Per cent that a player keeps on coming to our league",
                st.selectbox("A player from", others, key=f"judge from {league}"),
                0,
            )
        text.caption("Next season's rate, in per cent of a 26-year-old's with the same record:")
        with st.container(horizontal=True):
            for at, age in enumerate((20, 32)):
                box(f"At {age}", None, at)


def _start(market: Market) -> tuple[str, dict[str, int], str | None]:
    """The kind of player, the usual weights, and our player to beat."""
    squad, labels = market.squad, market.pool.labels
    way = choices.one_word("Start from", [_ROLE, _REPLACE, *[_WEAK_SPOT] * bool(len(squad))], resets=_AFTER_START)
    if way == _REPLACE:
        players = market.pool.players
        offered = (
            squad if len(squad) else players[players["left_out"].isna() & (players["competition"] == market.to.league)]
        )
        ours = choices.one_of(
            "Replace", offered.sort_values("minutes", ascending=False)["label"], pin=True, resets=_WEIGHTS
        )
        return market.kind_of(ours), market.what_they_give(ours), ours
    if way == _WEAK_SPOT:
        if (spots := market.weak_spots()).empty:
            raise NeedsData(
                "No position of ours is projected below its league's middle. Add files, or start from a position."
            )
        said = {
            f"{it.kind}|{it.metric}": (
                f"{it.kind}: {lower(labels[it.metric])} ({ordinal(round(it.percentile))} percentile)"
            )
            for it in spots.itertuples()
        }
        kind, _, key = choices.one_of("Weak spot", said, pin=True, resets=["to_beat", *_WEIGHTS]).partition("|")
        weights = market.usual_weights(kind) | {key: 3}
    else:
        kind = choices.one_word("Position or role", market.kinds(), resets=["to_beat", *_WEIGHTS])
        weights = market.usual_weights(kind)
    rivals = squad.loc[market.of_kind(kind)[squad.index], "name"]
    beat = (
        choices.one_of("To beat", rivals.to_dict() | {_NOBODY: _NOBODY})
        if len(rivals) and kind != search.ANYONE
        else _NOBODY
    )
    return kind, weights, None if beat == _NOBODY else beat


def _weights(market: Market, usual: dict[str, int]) -> dict[str, int]:
    labels = market.pool.labels
    keys = choices.several(
        "Metrics",
        tuple(labels),
        "What the fit is made of.",
        labels.__getitem__,
        "The position's usual",
        search.MOST_METRICS,
    )
    given = dict(it.rpartition("=")[::2] for it in address.get("weights"))
    weights = {
        key: int(given[key]) if given.get(key) in ("0", "1", "2", "3") else usual.get(key, 1) for key in keys or usual
    }

    def save(key: str, name: str) -> None:
        address.put("weights", *(f"{it}={weight}" for it, weight in (weights | {key: st.session_state[name]}).items()))

    for key, weight in weights.items():
        st.session_state[name := f"weight of {key}"] = weight
        st.slider(labels[key], 0, 3, key=name, on_change=partial(save, key, name))
    return weights


def _limit(label: str, most: int, known: bool, placeholder: str = "Any") -> int | None:
    name = label.lower().replace(" ", "_")
    return choices.number(
        label,
        name,
        None,
        1,
        most,
        placeholder=placeholder if known else "Not in the files",
        disabled=not known and not address.get(name),
    )
