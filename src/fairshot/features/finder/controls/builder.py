"""Building a question. It lives in the address as JSON, and each control changes one part of it."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd
import streamlit as st
from msgspec.structs import replace

from fairshot import pitch, questions
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.finder.analysis import ready
from fairshot.features.finder.analysis.plays import Plays, type_name
from fairshot.features.finder.views import wording
from fairshot.methods.sequences.matching import WHO
from fairshot.presentation.charts import pitch_map
from fairshot.presentation.wording import told_apart, upper
from fairshot.questions import VOCABULARY, Question, Step, Zone
from fairshot.roles import Right
from fairshot.ui import address, choices, deleting, doors, progress, session, text
from fairshot.workspace.records import saved
from fairshot.workspace.records.saved import SavedQuestion

CLIP, LIKE = "clip", "like"  # in the address: choices that mean nothing once the question has changed
Change = Callable[[Question, Any], Question]
_SCRIPT = Path(__file__).with_name("zones.js").read_text("utf-8")
_SAVED = "Saved: "
_RANGES = {"minutes": ("Minutes", 1, 120), "length_m": ("Length, in metres", 0, 130)}


def question(plays: Plays) -> Question:
    """Draws the controls, and returns the question as it stands."""
    asked = _asked(plays)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _choose(plays.dataset, asked)
        for field, label in (("team", "By"), ("opponent", "Against")):
            _who(plays, asked, 0, field, label, keeps_title=True)
        _scope(plays, asked)
        _save(plays.dataset, asked)
    with st.expander(f"Steps: {len(asked.steps)}", expanded=True, key="steps", type="compact"):
        for at in range(len(asked.steps)):
            _step(plays, asked, at)
        with st.container(horizontal=True):
            for when, label in wording.WHEN.items():
                more = partial(_change, lambda it, step: _untitled(it, (*it.steps, step)), Step(when=when, within_s=15))  # type: ignore[arg-type]
                full = len(asked.steps) >= questions.MOST_STEPS
                st.button(
                    label,
                    f"{label} {len(asked.steps)}",
                    on_click=more,
                    icon=":material/add:",
                    type="tertiary",
                    disabled=full,
                )
    return asked


def _asked(plays: Plays) -> Question:
    """With ids where the address has names. Without one, a ready question about the analyst's team."""
    if not (written := address.last(doors.QUESTION)):
        team = (fixtures.usual_team(plays.dataset),) if plays.ids["is_team"].any() else ()
        written = ready.about(ready.TITLES[0] if plays.matches["full"].any() else "Shots", team).to_json()
    try:
        asked = questions.read(written)
        for at, step in enumerate(asked.steps):
            named = [field for field in WHO if step.of(field)]
            asked = asked.with_step(at, **{it: tuple(plays.ids["id"][plays.codes(it, step.of(it))]) for it in named})
    except FairshotError:
        st.button("Start again", on_click=address.put, args=(doors.QUESTION,))
        raise
    address.put(doors.QUESTION, asked.to_json())
    return asked


def _change(change: Change, value: Any) -> None:
    if asked := address.last(doors.QUESTION):
        address.put(doors.QUESTION, change(questions.read(asked), value).to_json(), resets=(CLIP, LIKE))


def _bound(name: str, value: Any, change: Change, variant: object = "") -> dict[str, Any]:
    """The key and the callback of a widget that shows `value`. As in `address.widget_key`, it has a `variant`."""
    key = f"question {name} {hash((address.last(address.DATASET), variant))}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: _change(change, st.session_state[key])}


def _untitled(asked: Question, steps: tuple[Step, ...]) -> Question:
    return replace(asked, steps=steps, title="")


def _field(at: int, field: str, written: Callable[[Any], Any] = lambda it: it, keeps_title: bool = False) -> Change:
    def change(asked: Question, value: Any) -> Question:
        changed = asked.with_step(at, **{field: written(value)}) if at < len(asked.steps) else asked
        return changed if keeps_title else _untitled(changed, changed.steps)

    return change


def _several(
    label: str, name: str, labels: Mapping[Any, str], chosen: tuple[Any, ...], change: Change, empty: str = "Any"
) -> None:
    bound = _bound(name, list(chosen), change, tuple(labels.values()))
    st.multiselect(label, list(labels), format_func=labels.__getitem__, placeholder=empty, **bound)


def _words(step: Step, at: int, field: str, label: str) -> None:
    name = type_name if field == "type" else wording.word
    labels = {it: upper(name(it)) for it in (*VOCABULARY[field], *step.of(field))}
    labels = dict(sorted(labels.items(), key=lambda it: it[1])) if field == "type" else labels
    _several(label, f"{at} {field}", labels, step.of(field), _field(at, field))


def _who(plays: Plays, asked: Question, at: int, field: str, label: str, keeps_title: bool = False) -> None:
    step, is_team = asked.steps[at], field in ("team", "opponent")
    known = plays.ids[plays.ids["is_team"] == is_team]
    if not is_team and (team := asked.steps[0].of("team")) and (at == 0 or step.side in (None, "same")):
        known = known[known["id"].isin([*plays.squad(team), *step.of(field)])]
    labels = told_apart(known.set_index("id")["name"].sort_values()).map(choices.findable).to_dict()
    empty = "Any team" if is_team else "Anyone"
    _several(label, f"{at} {field}", labels, step.of(field), _field(at, field, keeps_title=keeps_title), empty)


def _choose(dataset: Dataset, asked: Question) -> None:
    own = {_SAVED + it.name: it.question for it in dataset.saved(SavedQuestion)}
    options = [*own, *ready.TITLES]

    def change(now: Question, title: str | None) -> Question:
        return questions.read(own[title]) if title in own else ready.instead_of(now, title) if title else now

    shown = next((it for it in (_SAVED + asked.title, asked.title) if it in options), None)
    with st.container(width=340):
        st.selectbox("Question", options, None, placeholder="Your own", **_bound("ready", shown, change, tuple(own)))


def _scope(plays: Plays, asked: Question) -> None:
    matches, first = plays.matches, asked.steps[0]
    narrowed = sum(map(len, (asked.competitions, asked.seasons, asked.matches)))
    with (
        st.popover("Matches" + " (chosen)" * bool(narrowed), icon=":material/event:", key="matches"),
        st.container(width=420),
    ):
        for field, column in (("competitions", "competition"), ("seasons", "season")):
            labels = {it: it for it in sorted({*matches[column], *getattr(asked, field)})}
            if len(labels) > 1:
                change = partial(_scoped, field)
                _several(field.capitalize(), field, labels, getattr(asked, field), change, "All")
        teams = [*first.of("team"), *first.of("opponent")]
        own = matches[
            matches[["home_id", "away_id"]].isin(teams).any(axis=1)
            | (not teams)
            | matches["match_id"].isin(asked.matches)
        ]
        own = own.sort_values(["date", "match_id"], ascending=False).set_index("match_id")
        days = (", " + own["date"].dt.strftime("%d %b %Y")).fillna("")
        labels = {it: it for it in asked.matches} | told_apart(own["match"] + days).to_dict()
        _several("Matches", "matches", labels, tuple(asked.matches), partial(_scoped, "matches"), "All")
        with st.container(horizontal=True):
            dated: pd.Series = own.index[own["date"].notna()]
            for last in (1, 5, 10) if teams and len(dated) else ():
                chosen = partial(_change, partial(_scoped, "matches"), list(dated[:last]))
                st.button(f"Last {last}", on_click=chosen)


def _scoped(field: str, asked: Question, chosen: list[str]) -> Question:
    return replace(asked, **{field: tuple(chosen)})


def _save(dataset: Dataset, asked: Question) -> None:
    if not session.may(Right.EDIT):
        return

    def save() -> None:
        titled = replace(asked, title=(name := st.session_state["name of the question"].strip()))
        dataset.save(SavedQuestion(name, titled.to_json()), replace=False)
        address.put(doors.QUESTION, titled.to_json())

    with st.popover("Save", icon=":material/bookmark:"), st.container(width=380):
        st.text_input("Name of the question", max_chars=saved.LONGEST_NAME, key="name of the question", **text.KEPT)
        st.button("Save the question", on_click=progress.careful("question", save), type="primary")
        progress.refusal("question")
        st.download_button(
            "Download it as JSON",
            asked.to_json(),
            "question.json",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    for own in dataset.saved(SavedQuestion):
        if own.name == asked.title:
            deleting.button(f"the question {own.name}", f"question {own.name}", partial(dataset.delete, own))


def _step(plays: Plays, asked: Question, at: int) -> None:
    step = asked.steps[at]
    with st.container(border=True, gap="xsmall", key=f"step {at}"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _words(step, at, "type", wording.WHEN[step.when] if at else "Action")
            _words(step, at, "tags", "Tags")
            if at:
                bound = _bound(f"{at} within", step.within_s, _field(at, "within_s"))
                st.number_input("Within seconds", 0.0, None, None, 5.0, "%g", placeholder="Any", width=130, **bound)
            else:
                _who(plays, asked, at, "player", "Player")
            with st.popover("Zones", icon=":material/crop_free:"), st.container(width=460):
                _zones(step, at)
            with st.popover("More", icon=":material/tune:"), st.container(width=460):
                _more(plays, asked, at)
            if at:
                without = partial(_change, lambda it, gone: _untitled(it, it.steps[:gone] + it.steps[gone + 1 :]), at)
                st.button("Remove", f"remove {at} {asked.to_json()}", on_click=without, type="tertiary")
            elif step.ids or step.without_ids:
                anything = partial(
                    _change, lambda it, _: _untitled(it, it.with_step(ids=(), without_ids=()).steps), None
                )
                st.button("Not just the chosen ones", on_click=anything, type="tertiary")
        said = wording.step(plays, step, at > 0)
        text.caption(upper(said))


def _more(plays: Plays, asked: Question, at: int) -> None:
    step = asked.steps[at]
    if at:
        for field, labels, value in (
            ("side", wording.SIDES, step.by),
            ("possession", wording.POSSESSIONS, step.possession),
        ):
            bound = _bound(f"{at} {field}", value, _field(at, field))
            st.selectbox(
                field.capitalize(), labels, format_func=labels.__getitem__, label_visibility="collapsed", **bound
            )
        bound = _bound(f"{at} actions", step.within_actions, _field(at, "within_actions"))
        st.number_input("Within actions on the ball", 1, None, None, placeholder="Any", **bound)
    for pair in (
        {"result": "Result", "phase": "Phase"},
        {"state": "Score", "body_part": "Body part"},
        {"without_tags": "Without the tags"},
    ):
        with st.container(horizontal=True):
            for field, label in pair.items():
                _words(step, at, field, label)
    with st.container(horizontal=True):
        if at:
            _who(plays, asked, at, "player", "Player")
        _who(plays, asked, at, "recipient", "Received by")
    for field, (label, least, most) in _RANGES.items():
        shown = tuple(min(max(round(end), least), most) for end in getattr(step, field) or (least, most))
        change = _field(at, field, partial(_unless_all, (least, most)))
        st.slider(label, least, most, (least, most), **_bound(f"{at} {field}", shown, change))


def _unless_all(whole: tuple[int, int], ends: tuple[int, int]) -> tuple[int, int] | None:
    return None if tuple(ends) == whole else ends


def _zones(step: Step, at: int) -> None:
    key, ends = f"zones {at}", {"start": "Draw where it starts", "end": "Draw where it ends"}
    drawing = st.radio(
        "Draw", ends, format_func=ends.__getitem__, key=f"{key} end", horizontal=True, label_visibility="collapsed"
    )

    def drawn() -> None:
        if zone := st.session_state[key]["drawn"]:
            _change(_field(at, drawing), (*step.of(drawing), msgspec.convert(zone, Zone)))

    zones = {field: [{"x": it.x, "y": it.y} for it in step.zones(field)] for field in ends}
    markings = pitch_map.svg_path(pitch_map.whole_markings(), lambda x, y: (x, pitch.WIDTH_M - y))
    data = zones | {"drawing": drawing, "markings": markings}
    st.components.v2.component("zones", js=_SCRIPT)(key=key, data=data, on_drawn_change=drawn)
    text.caption("Drag on the pitch. The team that makes the action attacks to the right.")
    for field, label in (("start", "Starts in"), ("end", "Ends in"), ("start_outside", "Starts outside")):
        _words(step, at, field, label)
