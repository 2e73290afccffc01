"""The KPIs page's controls."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.kpis.analysis import kpi_study, kpi_totals, kpis
from fairshot.features.kpis.analysis.kpis import ADJUSTMENTS, USUAL_ADJUSTMENTS, KpiFilter, Kpis, KpiSettings
from fairshot.methods.kpi import averages
from fairshot.methods.kpi.context import CIRCUMSTANCES
from fairshot.methods.kpi.definitions import Kpi
from fairshot.methods.kpi.normalise import NORMALISATIONS
from fairshot.presentation.wording import listed
from fairshot.roles import Right
from fairshot.ui import choices, filters, progress, session, text
from fairshot.workspace.records.changes import ColumnsChosen

RANKING, PROFILE, STUDY = "Ranking", "Player profile", "Does it help?"
_LEVELS = {"team": "Teams", "match": "Matches", "player": "Players"}
_FROM_EVENTS_ONLY = ("per_minute_in_play", "per_possession", "per_action")
_OF_THE_ROWS = (
    "tab",
    "kpi",
    "normalisation",
    "split",
    "team",
    "position",
    "player",
    "least_minutes",
    "study",
    "outcome",
)
_SCALES = {"Automatic": None, "Totals": False, "Per 90": True}


def settings(dataset: Dataset, row: DeltaGenerator) -> KpiSettings | None:
    """Which rows, and how their expectations are fitted. None while a table's columns await confirmation."""
    sources = kpis.sources(dataset)
    with row:
        source = sources[0]
        if len(sources) > 1:
            source = choices.one_of("Source", {it: it.title() for it in sources}, resets=("rows", *_OF_THE_ROWS))
        levels = kpi_totals.levels(dataset) if source == "totals" else list(_LEVELS)
        level = levels[0]
        if len(levels) > 1:
            level = choices.one_of("Rows", {it: _LEVELS[it] for it in levels}, radio=True, resets=_OF_THE_ROWS)
        if source == "events":
            with choices.Menu("Context").opened():
                measures = {"passes": "Share of passes", "time": "Time on the ball"}
                measure = choices.one_of("Possession as", measures, name="possession", radio=True)
                names = {key: name for key, (name, _) in CIRCUMSTANCES.items()} | {"opponent": "Opponent"}
                text.caption("Adjusted always allows for possession, the season and a player's position, and also for:")
                ticked = [
                    key
                    for key in ADJUSTMENTS
                    if choices.yes_no(names[key], f"for_{key}", key in USUAL_ADJUSTMENTS, tick=True)
                ]
            return KpiSettings(level, None, "time" if measure == "time" else "passes", tuple(ticked))
    columns = _confirm_columns(dataset, level)
    return KpiSettings(level, columns) if columns else None


def measure_and_rows(counted: Kpis, tab: str) -> tuple[Kpi, str, str | None, KpiFilter]:
    """The KPI, its normalisation, the circumstance to split by, and the rows to compare."""
    totals = counted.totals
    kpi = _kpi(counted) if tab == RANKING else counted.kpis[0]
    way = "adjusted" if tab == STUDY else _normalisation(counted)
    splits = {key: CIRCUMSTANCES[key][0] for key in counted.splits if tab == RANKING}
    split_by = choices.at_most_one("Split", splits, "A row for each circumstance.", "Nothing") if splits else None
    competitions, seasons = filters.competitions_and_seasons(totals, "Chooses the rows that are compared.")
    positions: tuple[str, ...] = ()
    if counted.settings.level == "player":
        known = tuple(line for line in tables.POSITIONS if (totals["position"] == line).any())
        positions = choices.several("Position", known, "Chooses the rows that are compared.")
    teams = (
        choices.several("Team", totals["team"].dropna(), "Chooses the rows that are listed.")
        if counted.settings.level != "team" and tab != STUDY
        else ()
    )
    shown = KpiFilter(competitions, seasons, positions, teams=teams)
    usual = kpis.usual_minimum(shown.of(totals), counted.settings.level)
    if counted.settings.level == "player" or (shown.of(totals)["minutes"] < usual).any():
        typed = choices.number("Minimum minutes", "least_minutes", None, 0, step=90, placeholder=str(usual), width=150)
        shown = replace(shown, min_minutes=usual if typed is None else typed)
    return kpi, way, split_by, shown


def tabs(counted: Kpis) -> list[str]:
    return [RANKING, PROFILE, STUDY] if counted.settings.level == "player" else [RANKING, STUDY]


def player(counted: Kpis, shown: KpiFilter) -> str:
    """The label of a row."""
    players = shown.of(counted.totals).sort_values("minutes", ascending=False)
    if players.empty:
        raise NeedsData("No players are left with these filters.")
    outfielder = int((players["position"] != "Goalkeeper").argmax())
    ids = players["id"].str.cat(players[["season", "competition", "team_id"]], sep="|", na_rep="")
    labels = players["label"].set_axis(ids)
    return str(labels[choices.one_of("Player", labels, outfielder, pin=True)])


def study_choices(counted: Kpis) -> tuple[list[Kpi], str | None, bool | None]:
    by_key, usual = {kpi.key: kpi for kpi in counted.kpis}, kpi_study.usual_kpis(counted)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = choices.several(
            "KPIs to study",
            tuple(by_key),
            "Each is studied alone.",
            lambda key: by_key[key].label,
            listed([kpi.label for kpi in usual], 2) or "Choose",
            name="study",
        )
        outcome = choices.at_most_one(
            "Outcome",
            list(counted.outcomes),
            "What the KPIs are meant to explain.",
            kpi_study.usual_outcome(counted) or "Choose",
        )
        why = "Automatic uses totals, as the paper does, unless the rows' minutes are very uneven."
        scale = choices.one_word("Scale", _SCALES, help=why, width=150)
    return (
        [kpi for kpi in counted.kpis if kpi.key in chosen] or usual,
        outcome or kpi_study.usual_outcome(counted),
        _SCALES[scale],
    )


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
        if st.form_submit_button("Confirm the columns", type="primary", disabled=not session.may(Right.EDIT)):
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


def _with_numbers(counted: Kpis) -> int:
    return next((place for place, kpi in enumerate(counted.kpis) if counted.totals[kpi.key].notna().any()), 0)


def _kpi(counted: Kpis) -> Kpi:
    by_key = {kpi.key: kpi for kpi in counted.kpis}
    return by_key[
        choices.one_of("KPI", {key: kpi.label for key, kpi in by_key.items()}, _with_numbers(counted), pin=True)
    ]


def _normalisation(counted: Kpis) -> str:
    ways = {
        key: name
        for key, (name, _) in NORMALISATIONS.items()
        if key != "count" and not (counted.settings.columns and key in _FROM_EVENTS_ONLY)
    }
    table = counted.table(counted.kpis[_with_numbers(counted)], counted.totals)
    best = next(
        (it for it in ("adjusted", "per_opportunity_90", "per_opportunity") if table[it].notna().any()), "per_90"
    )
    why = "\n\n".join(f"**{name}.** {NORMALISATIONS[key][1]}" for key, name in ways.items())
    return choices.one_of("Normalisation", ways, list(ways).index(best), why)
