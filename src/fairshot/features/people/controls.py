"""Inviting people, changing their roles, removing them, and reading the log."""

from functools import partial

import streamlit as st

from fairshot import roles, spreadsheet
from fairshot.features.people import analysis
from fairshot.spelling import name_key
from fairshot.ui import choices, link, progress, session, text
from fairshot.workspace import Workspace, address
from fairshot.workspace.people import keys, members
from fairshot.workspace.people.members import Member

ROLES = {
    roles.ANALYST: "Every page of analysis. Imports and corrects data, fits models, and shares reports.",
    roles.SCOUT: "Recruitment and players' dossiers. Keeps lists, and sees their own scouting reports.",
    roles.VIEWER: "Reads the analysis and downloads its tables. Changes and shares nothing.",
    roles.ADMIN: (
        "All that an analyst does, and people, settings, feeds, exports and deleting datasets. Sees everything."
    ),
}
_INVITED, _PLACE = "_invited", "people"
_MOST_SHOWN = 2_000


def invite(workspace: Workspace) -> None:
    def add() -> None:
        name = " ".join(st.session_state["name to invite"].split())
        if st.session_state.get(_INVITED, ("",))[0] != name:  # or it is a second click
            st.session_state[_INVITED] = name, members.add(workspace, name, st.session_state["role to invite"])

    with st.form("invite", border=True):
        st.text_input("Name", max_chars=members.LONGEST_NAME, key="name to invite", width=360)
        st.radio("Role", list(ROLES), 0, str.capitalize, "role to invite", captions=list(ROLES.values()))
        st.form_submit_button("Invite", on_click=progress.careful("invite", add), type="primary")
    progress.refusal("invite")
    name, invitation = st.session_state.get(_INVITED, ("", ""))
    with st.container():
        if invitation and keys.holder(workspace, invitation):
            text.note(
                f"Send this to {name} alone. It signs one browser in, within {keys.INVITATION_DAYS} days, and is not "
                "shown again.",
                "success",
            )
            st.code(f"{address.base_url(workspace)}{address.JOIN}?key={invitation}", language=None, wrap_lines=True)
            link.reach_note(workspace)
        else:
            st.session_state.pop(_INVITED, None)


def everyone(workspace: Workspace) -> None:
    progress.refusal(_PLACE)
    for person in members.listed(workspace):
        with st.container(horizontal=True, vertical_alignment="center", border=True, key=f"person {person.id}"):
            _row(workspace, person)


def log(workspace: Workspace) -> None:
    rows = analysis.log(workspace)
    text.paragraph("Who changed or shared what." if len(rows) else "Nothing has been changed yet.", "headline")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        who = choices.at_most_one("Who", sorted(set(rows["who"])), "Feeds and people who answer a link too.", "Anyone")
        words = name_key(choices.words("Find", "find", placeholder="A list, a file, a report"))
        rows = rows[rows["who"] == who] if who else rows
        rows = (
            rows[(rows["what"] + " " + rows["dataset"]).map(name_key).str.contains(words, regex=False)]
            if words
            else rows
        )
        content = partial(str.encode, spreadsheet.to_csv(rows), "utf-8-sig")
        st.download_button("CSV", content, "log.csv", on_click="ignore", type="tertiary", icon=":material/download:")
    if len(rows):
        st.dataframe(rows[:_MOST_SHOWN].rename(columns=str.capitalize), hide_index=True, alt="The log")
        text.caption(f"The latest {_MOST_SHOWN:,}. The download has them all." * (len(rows) > _MOST_SHOWN))


def _row(workspace: Workspace, person: Member) -> None:
    name, role, is_me = f"name of {person.id} {person.name}", f"role of {person.id}", person.id == session.person().id
    st.session_state[role] = person.role

    def again() -> None:
        st.session_state[_INVITED] = person.name, members.invite_again(workspace, person)

    rename = progress.careful(_PLACE, lambda: members.rename(workspace, person, st.session_state[name]))
    set_role = progress.careful(_PLACE, lambda: members.set_role(workspace, person, st.session_state[role]))
    st.text_input("Their name", person.name, key=name, on_change=rename, label_visibility="collapsed", width=240)
    st.selectbox(
        "Their role", list(ROLES), 0, str.capitalize, role, None, set_role, label_visibility="collapsed", width=130
    )
    text.caption("You" if is_me else "Signed in" if person.has_joined else "Invited")
    st.button("Invite again", f"again {person.id}", "For another device.", progress.careful(_PLACE, again))
    with st.popover("Remove", key=f"remove {person.id}", disabled=is_me), st.container(width=380):
        text.paragraph(
            f"Remove {person.name}? They are signed out at once. What they made stays, under their name. So do their "
            "links, which you can revoke on the Shared links page."
        )
        remove = progress.careful(_PLACE, partial(members.remove, workspace, person))
        st.button("Remove them", f"really remove {person.id}", on_click=remove, type="primary")
