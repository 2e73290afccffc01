"""The Share button, and a link once it is made."""

from collections.abc import Callable
from datetime import datetime

import streamlit as st

from fairshot.errors import FairshotError
from fairshot.reports import briefing, logos, report, sharing
from fairshot.ui import frame, text
from fairshot.ui.link import reach_note, show_link
from fairshot.views.briefing import Briefing
from fairshot.views.view import View
from fairshot.views.wording import count
from fairshot.workspace import Workspace, links
from fairshot.workspace.links import Link

Make = Callable[[str, str, str, int], Link]


def share(*views: View) -> None:
    """Beside the page's title. The buttons' callbacks hold these very views, so what is frozen is what was seen."""
    dataset, page = views[0].dataset, frame.page_title()
    title = views[0].title if isinstance(views[0], Briefing) else page
    basket = st.session_state.setdefault(f"_basket {dataset.id}", [])
    # With other numbers on the page it is another form, which does not offer the link to the old ones.
    key = f"share {page} {dataset.id} {hash(tuple((view.headline, view.detail, *view.scope) for view in views))}"
    draft = f"_draft {dataset.id}"

    def sections() -> list[report.Section]:
        ticked = [view for at, view in enumerate(views) if st.session_state.get(f"{key} {at}", at == 0)]
        return [*basket, *(section for section in map(briefing.freeze, ticked) if section not in basket)]

    def make(title: str, note: str, recipient: str, days: int) -> Link:
        if not (chosen := sections()):
            raise FairshotError("Tick something to share.")
        link = sharing.share_report(dataset, title, note, chosen, recipient, days)
        basket.clear()
        return link

    def keep() -> None:
        basket[:] = sections()
        st.session_state[draft] = [st.session_state[f"{key} {field}"] for field in ("title", "note")]

    with frame.beside_title(), st.popover("Share", icon=":material/share:"), st.container(width=430):
        with st.container():
            last_link(dataset.workspace, key)
        if basket:
            text.note(
                "\n".join(
                    [f"The report has {count(len(basket), 'view')} so far:", *(section.headline for section in basket)]
                )
            )
            st.button("Empty it", on_click=basket.clear)
        with st.form(key, border=False):
            for at, view in enumerate(views if len(views) > 1 or basket else ()):
                with st.container(horizontal=True, wrap=False):
                    st.checkbox(f"Include view {at + 1}", at == 0, f"{key} {at}", label_visibility="collapsed")
                    text.paragraph(view.headline)
            link_fields(key, make, *(st.session_state[draft] if basket else [title]))
            st.form_submit_button(
                "Keep for a report of several views", type="tertiary", on_click=keep, icon=":material/add:"
            )
        if "statsbomb" in dataset.providers and not logos.stored(dataset.workspace, "StatsBomb"):
            text.caption("StatsBomb's terms ask for their logo. Add it, and your club's, on the Shared links page.")


def link_fields(key: str, make: Make, title: str, note: str = "") -> None:
    """Inside a form: what every link needs, and the button that makes it."""
    fields = [f"{key} {name}" for name in ("title", "note", "for", "days")]

    def made() -> None:
        try:
            st.session_state[f"_made {key}"] = make(*(st.session_state[field] for field in fields))
        except FairshotError as error:
            st.session_state[f"_made {key}"] = str(error)

    st.text_input("Title", title[: report.LONGEST_TITLE], report.LONGEST_TITLE, fields[0])
    st.text_area("Note for the reader", note, height=68, max_chars=report.LONGEST_NOTE, key=fields[1])
    with st.container(horizontal=True):
        st.text_input("Who it is for", max_chars=80, key=fields[2], placeholder="For your own list")
        st.number_input("Days it lasts", 1, links.MOST_DAYS, links.USUAL_DAYS, key=fields[3], width=130)
    st.form_submit_button("Create the link", type="primary", on_click=made)


def last_link(workspace: Workspace, key: str) -> None:
    """The link that the form made last, under its title and time, since the page may have changed since."""
    made = st.session_state.get(f"_made {key}")
    if isinstance(made, str):
        text.note(made, "error")
    elif made and links.open_link(workspace, made.token):
        text.paragraph(f"Made at {datetime.fromtimestamp(made.made_at):%H:%M}: {made.title}", "title")
        show_link(workspace, made)
        reach_note(workspace)
