"""The KPIs page's controls."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot import tables
from fairshot.analysis import kpi_study, kpi_totals, kpis
from fairshot.analysis.dataset import Dataset
from fairshot.analysis.kpis import ADJUSTMENTS, USUAL_ADJUSTMENTS, KpiFilter, Kpis, KpiSettings
from fairshot.errors import NeedsData
from fairshot.kpi import averages
from fairshot.kpi.context import CIRCUMSTANCES
from fairshot.kpi.definitions import Kpi
from fairshot.kpi.normalise import NORMALISATIONS
from fairshot.ui import choices, filters, progress, text
from fairshot.workspace.changes import ColumnsChosen

RANKING, PROFILE, STUDY = "Ranking", "Player profile", "Does it help?"
_LEVELS = {"team": "Teams", "match": "Matches", "player": "Players"}
_FROM_EVENTS_ONLY = ("per_minute_in_play", "per_possession", "per_action")
_SCALES = {"Automatic": None, "Totals": False, "Per 90": True}


def settings(dataset: Dataset, row: DeltaGenerator) -> KpiSettings | None:
    """Which rows, and how their expectations are fitted. None while a table's columns await confirmation."""
    sources = kpis.sources(dataset)
    with row:
        source = choices.one_of("Source", {name: name.title() for name in sources}) if len(sources) > 1 else sources[0]
        levels = kpi_totals.levels(dataset) if source == "totals" else list(_LEVELS)
        level = levels[0]
        if len(levels) > 1:
            level = st.radio(
                "Rows", levels, format_func=_LEVELS.__getitem__, horizontal=True, key="rows", bind="query-params"
            )
        if source == "events":
            with st.popover("Context", icon=":material/tune:"):
                measure = st.radio(
                    "Possession as", ["Share of passes", "Time on the ball"], key="possession", bind="query-params"
                )
                names = {key: name for key, (name, _) in CIRCUMSTANCES.items()} | {"opponent": "Opponent"}
                text.caption("Adjusted always allows for possession, the season and a player's position, and also for:")
                ticked = [
                    key
                    for key in ADJUSTMENTS
                    if st.checkbox(names[key], key in USUAL_ADJUSTMENTS, f"for_{key}", bind="query-params")
                ]
            return KpiSettings(level, None, "passes" if measure == "Share of passes" else "time", tuple(ticked))
    columns = _confirm_columns(dataset, level)
    return KpiSettings(level, columns) if columns else None


def choices(found: Kpis, tab: str) -> tuple[Kpi, str, str | None, KpiFilter]:
    """The KPI, its normalisation, the circumstance to split by, and the rows to compare."""
    totals = found.totals
    kpi, way, split_by = (found.kpis[0], "adjusted", "") if tab == STUDY else _measure(found)
    competitions, seasons = filters.competitions_and_seasons(totals, "Chooses the rows that are compared.")
    positions: tuple[str, ...] = ()
    if found.settings.level == "player":
        known = tuple(line for line in tables.POSITIONS if (totals["position"] == line).any())
        positions = choices.several("Position", known, "Chooses the rows that are compared.")
    teams = (
        choices.several("Team", totals["team"].dropna(), "Chooses the rows that are listed.")
        if found.settings.level != "team"
        else ()
    )
    shown = KpiFilter(competitions, seasons, positions, teams=teams)
    usual = kpis.usual_minimum(shown.of(totals), found.settings.level)
    if found.settings.level == "player" or (shown.of(totals)["minutes"] < usual).any():
        typed = st.number_input(
            "Minimum minutes",
            0,
            None,
            None,
            90,
            key="least_minutes",
            placeholder=str(usual),
            width=150,
            bind="query-params",
        )
        shown = replace(shown, min_minutes=usual if typed is None else typed)
    return kpi, way, split_by or None, shown


def tabs(found: Kpis) -> list[str]:
    return [RANKING, PROFILE, STUDY] if found.settings.level == "player" else [RANKING, STUDY]


def player(found: Kpis, shown: KpiFilter) -> str:
    """The label of a row."""
    players = shown.of(found.totals).sort_values("minutes", ascending=False)
    if players.empty:
        raise NeedsData("No players are left with these filters.")
    outfielder = int((players["position"] != "Goalkeeper").argmax())
    return choices.one_of("Player", {label: label for label in players["label"]}, outfielder)


def study_choices(found: Kpis) -> tuple[list[Kpi], str | None, bool | None]:
    by_label, outcomes, usual = (
        {kpi.label: kpi for kpi in found.kpis},
        list(found.outcomes),
        kpi_study.usual_outcome(found),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect(
            "KPIs to study",
            list(by_label),
            [kpi.label for kpi in kpi_study.usual_kpis(found)],
            key="study",
            bind="query-params",
        )
        outcome = st.selectbox(
            "Outcome", outcomes, outcomes.index(usual) if usual else None, key="outcome", width=220, bind="query-params"
        )
        scale = st.selectbox(
            "Scale",
            list(_SCALES),
            key="scale",
            width=150,
            bind="query-params",
            help="Automatic uses totals, as the paper does, unless the rows' minutes are very uneven.",
        )
    return [by_label[label] for label in chosen], outcome, _SCALES[scale]


def _confirm_columns(dataset: Dataset, level: str) -> ColumnsChosen | None:
    confirmed = kpi_totals.confirmed(dataset, level)
    start = confirmed or kpi_totals.proposed(dataset, level)
    rows, numbers = kpi_totals.wide(dataset, level)
    columns, key = list(numbers), f"{dataset.id} {level} {hash(start)}"

    def column(label: str, current: str | None, help: str) -> str | None:
        return st.selectbox(
            label,
            [None, *columns],
            1 + columns.index(current) if current else 0,
            lambda name: name or "None",
            f"{label} {key}",
            help,
        )

    if not confirmed:
        text.paragraph("Check which column is which.", "headline")
    with (
        st.expander("Which column is which", expanded=not confirmed, key=f"columns {bool(confirmed)}"),
        st.form(f"form {key}", border=False),
    ):
        defensive = st.multiselect(
            "Defensive counts",
            columns,
            start.defensive,
            key=f"defensive {key}",
            help="Made without the ball.",
            wrap=True,
        )
        attacking = st.multiselect(
            "Attacking counts",
            columns,
            start.attacking,
            key=f"attacking {key}",
            help="Made with the ball.",
            wrap=True,
        )
        with st.container(horizontal=True):
            minutes = column("Time played", start.minutes, "With none, a row of a table of matches is 90 minutes.")
            each = st.selectbox(
                "Counted in",
                [1, 90],
                int(start.minutes_each > 1),
                {1: "Minutes", 90: "Matches, or 90s"}.__getitem__,
                f"unit {key}",
            )
            possession = column("Possession", start.possession, "The team's own: 54.3, 54.3% or 0.543.")
            outcome = column("Outcome", start.outcome, "What the KPIs are meant to explain.")
        unsaid = [name for name in columns if not averages.said_by(name)]
        per_90 = st.multiselect(
            "Already per 90 or per match",
            unsaid,
            [name for name in kpi_totals.averaged(numbers, start) if name in unsaid],
            key=f"averages {key}",
            help="These are not divided by minutes again, and nor is a column whose heading says per 90.",
            placeholder="None, unless a heading says so",
            wrap=True,
        )
        if st.form_submit_button("Confirm the columns", type="primary"):
            with progress.guarded():
                kpi_totals.confirm(
                    dataset,
                    ColumnsChosen(
                        level,
                        tuple(defensive),
                        tuple(attacking),
                        minutes,
                        each,
                        possession,
                        outcome,
                        per_90=tuple(per_90),
                    ),
                )
                st.rerun()
        text.caption(f"The first of {len(rows):,} rows, as read and joined:")
        first = sorted(start.columns, key=columns.index)
        preview = numbers[[*first, *(name for name in columns if name not in first)]][:8]
        st.dataframe(
            preview.set_axis((rows["name"] + " " + rows["season"] + " " + rows["match"])[:8].rename("")),
            placeholder="–",
        )
    return confirmed


def _measure(found: Kpis) -> tuple[Kpi, str, str]:
    totals, by_key = found.totals, {kpi.key: kpi for kpi in found.kpis}
    ways = {
        key: name
        for key, (name, _) in NORMALISATIONS.items()
        if key != "count" and not (found.settings.columns and key in _FROM_EVENTS_ONLY)
    }
    with_numbers = next((place for place, key in enumerate(by_key) if totals[key].notna().any()), 0)
    kpi = by_key[choices.one_of("KPI", {key: kpi.label for key, kpi in by_key.items()}, with_numbers)]
    best = next(
        (
            way
            for way in ("adjusted", "per_opportunity_90", "per_opportunity")
            if found.table(found.kpis[with_numbers], totals)[way].notna().any()
        ),
        "per_90",
    )
    way = choices.one_of(
        "Normalisation",
        ways,
        list(ways).index(best),
        help="\n\n".join(f"**{name}.** {NORMALISATIONS[key][1]}" for key, name in ways.items()),
    )
    splits = {"": "Nothing"} | {key: CIRCUMSTANCES[key][0] for key in found.splits}
    split_by = choices.one_of("Split", splits) if found.splits else ""
    return kpi, way, split_by
