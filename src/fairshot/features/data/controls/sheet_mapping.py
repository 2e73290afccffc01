"""The mapping step: which column is which, what the words mean, and how the pitch was drawn."""

from collections.abc import Mapping
from typing import Any

import msgspec
import streamlit as st

from fairshot.errors import BadFile
from fairshot.features.data.analysis import mapping_step
from fairshot.features.data.analysis.mapping_step import Sheet, Word
from fairshot.features.data.charts import sheet_preview
from fairshot.features.data.views import data
from fairshot.ingest.sheets import cells
from fairshot.ingest.sheets.own import coordinates, reader
from fairshot.ingest.sheets.own.coordinates import DRAWN, SYSTEMS, Coordinates
from fairshot.ingest.sheets.own.mapping import ROLES, Meaning, SheetMapping
from fairshot.presentation.wording import upper
from fairshot.spelling import safe_name
from fairshot.ui import text

_MAIN_ROLES = ("x", "y", "player", "team", "outcome")
_QUESTIONS: dict[Meaning, str] = {
    "goal": "A goal",
    "head": "A header",
    "penalty": "A penalty",
    "free_kick": "A direct free kick",
    "own_goal": "An own goal",
    "not_a_shot": "Not a shot",
}
_ORIGINS = {"corner": "A corner", "centre": "The centre spot", "goal": "The goal"}
_ENDS = {
    "high": "The high numbers",
    "low": "The low numbers",
    "both": "Both: teams change ends",
}
_SIDES = {"left": "The attacker's left", "right": "The attacker's right"}
_DATES = {"day-first": "Day first: 01/02 is 1 February", "month-first": "Month first: 01/02 is 2 January"}


def mapping_form(sheet: Sheet, key: str) -> SheetMapping | None:
    """The mapping, once the preview shows that it reads the sheet."""
    st.dataframe(sheet.cells[:4], hide_index=True, placeholder="", alt="The first rows of the sheet")
    form, picture = st.columns([3, 2], gap="large")
    try:
        with form:
            columns = _columns(sheet, key)
            if not {"x", "y"} <= columns.keys():
                raise BadFile("Choose the columns that hold x and y.")
            written = _coordinates(sheet, columns, key)
            values, unsure = _values(sheet, columns, key)
            more = _other_answers(sheet, columns, values, key)
        if written is None:
            raise BadFile("Choose the coordinates, and the shots appear here.")
        mapping = SheetMapping(
            written, {role: columns.get(role) for role in ROLES}, values, layout=sheet.layout, **more
        )
        preview = mapping_step.preview(sheet, mapping)
    except BadFile as error:
        with picture:
            text.note(upper(str(error)), "warning")
        return None
    with picture:
        text.paragraph(data.preview_summary(preview), "title")
        st.vega_lite_chart(spec=sheet_preview(preview.shots), alt="The sheet's shots on a pitch")
        if preview.doubt:
            text.note(preview.doubt, "warning")
            return None
        text.caption("Right if the shots gather in front of this goal, on the sides from which they were taken.")
        name = f"{safe_name(sheet.path.rpartition('/')[2])} mapping.json"
        st.download_button(
            "Mapping for the command line",
            mapping.for_people(),
            name,
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    return None if unsure else mapping


def _columns(sheet: Sheet, key: str) -> dict[str, str]:
    headings = list(sheet.cells)
    proposed = reader.columns_of(sheet.earlier or reader.AS_TEMPLATE, headings)
    shown = [role for role in ROLES if role in _MAIN_ROLES or role in proposed]

    def choose(role: str) -> str | None:
        at = headings.index(proposed[role]) + 1 if role in proposed else 0
        return (
            st.selectbox(
                ROLES[role][0], ["", *headings], at, lambda heading: heading or "None", f"{key} {role}", width=128
            )
            or None
        )

    text.paragraph("1. Which column is which", "title")
    with st.container(horizontal=True):
        chosen = {role: choose(role) for role in shown}
    with st.expander("More columns"), st.container(horizontal=True):
        chosen |= {role: choose(role) for role in ROLES if role not in shown and role != "provider"}
    return {role: heading for role, heading in chosen.items() if heading}


def _coordinates(sheet: Sheet, columns: Mapping[str, str], key: str) -> Coordinates | None:
    """Nothing is chosen for the analyst: a wrong system can look nearly right."""
    text.paragraph("2. How the pitch was drawn", "title")
    likely = coordinates.candidates(sheet.cells[columns["x"]], sheet.cells[columns["y"]])
    earlier = sheet.earlier and sheet.earlier.coordinates
    system = _one_of("Coordinates", SYSTEMS, earlier and earlier.system, f"{key} system", 320)
    if likely:
        text.caption(f"These numbers would fit: {'; '.join(SYSTEMS[written.system] for written in likely)}.")
    if system is None:
        return None
    family = {"opta": "0-100", "wyscout": "0-100", "understat": "0-1"}.get(system, system)
    fitting = next((written for written in likely if written.system == family), Coordinates(system))
    start = earlier if earlier and earlier.system == system else msgspec.structs.replace(fitting, system=system)
    key = f"{key} {system}"
    with st.container(horizontal=True):
        attack = _one_of("Shots go towards", _ENDS, start.attack, f"{key} attack", 210)
        y_from = _one_of(
            "Low numbers across are on", _SIDES, "left" if start.from_left else "right", f"{key} side", 175
        )
        origin = _one_of("Zero is at", _ORIGINS, start.origin, f"{key} origin", 150)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        units = {"custom": "units", "yards": "yards"}.get(system, "metres")
        length, width = (
            None
            if system in DRAWN
            else st.number_input(f"{side} in {units}", 1.0, 100_000.0, size, 1.0, "%g", f"{key} {side}", width=150)
            for side, size in zip(("Length", "Width"), map(float, start.size), strict=True)
        )
        vertical = st.checkbox("Vertical pitch", start.vertical, f"{key} vertical", help="y runs from goal to goal.")
        half = st.checkbox("Half pitch", start.half, f"{key} half", help="The numbers start at the halfway line.")
    return Coordinates(system, length, width, origin, y_from, vertical, half, attack)


def _values(sheet: Sheet, columns: dict[str, str], key: str) -> tuple[dict[Meaning, dict[str, list[Any]]], bool]:
    """And whether a word is left that the analyst has not spoken for."""
    words = mapping_step.words(sheet, columns)
    if not words:
        return {}, False
    text.paragraph("3. Which values mean what", "title")
    labels = {f"{word.heading}: {word.text}": word for word in words}
    key = f"{key} {hash(tuple(labels))}"
    chosen: dict[Meaning, list[Word]] = {}
    with st.container(horizontal=True):
        for meaning, question in _QUESTIONS.items():
            plain = [label for label, word in labels.items() if meaning in (word.means or ())]
            picked = st.multiselect(
                question, list(labels), plain, key=f"{key} {meaning}", placeholder="None", width=215
            )
            chosen[meaning] = [labels[label] for label in picked]
    values = mapping_step.listing(words, chosen)
    unknown = [
        label
        for label, word in labels.items()
        if word.means is None and not any(word in picked for picked in chosen.values())
    ]
    if unknown:
        text.note(
            f"Not known: {'; '.join(unknown[:12])}{'; ...' * (len(unknown) > 12)}. Add them above where they belong."
        )
    unsure = bool(unknown) and not st.checkbox("The rest are shots, and none of these things", key=f"{key} rest")
    telling = next((columns[role] for role in ("goal", "outcome", "event") if role in columns), None)
    if telling and not chosen["goal"]:
        plain_misses = any(
            word.heading == telling and (word.means or set()) & {"saved", "off_target", "blocked", "no_goal"}
            for word in words
        )
        if plain_misses or st.checkbox(
            "None of these shots was a goal", key=f"{key} goalless", help="Otherwise their outcomes count as unknown."
        ):
            values["goal"] = {telling: []}
    return values, unsure


def _other_answers(sheet: Sheet, columns: Mapping[str, str], values: Mapping[Meaning, Any], key: str) -> dict[str, Any]:
    answers = {}
    earlier = sheet.earlier or reader.AS_TEMPLATE
    if "date" in columns and cells.order_unclear(sheet.cells[columns["date"]]).any():
        answers["dates"] = _one_of("Dates are written", _DATES, earlier.dates, f"{key} dates", 320)
        if not answers["dates"]:
            raise BadFile("Say whether the day or the month comes first in the dates.")
    elif "date" in columns:
        answers["dates"] = cells.date_order(sheet.cells[columns["date"]]) or earlier.dates
    if "own_goal" in values:
        teams = {"conceding team": "The team that conceded it", "scoring team": "The team that was given the goal"}
        answers["own_goals_under"] = _one_of(
            "An own goal is listed under", teams, earlier.own_goals_under, f"{key} own", 320
        )
    return answers


def _one_of(label: str, options: Mapping[Any, str], default: Any, key: str, width: int) -> Any:
    at = list(options).index(default) if default else None
    return st.selectbox(label, list(options), at, options.__getitem__, key, placeholder="Choose", width=width)
