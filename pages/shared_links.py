from datetime import datetime

import streamlit as st

from fairshot import ui
from fairshot.features.sharing.controls import settings as share_settings
from fairshot.presentation.wording import count
from fairshot.roles import Right
from fairshot.ui import session
from fairshot.ui.link import reach_note, show_link
from fairshot.workspace.people import access
from fairshot.workspace.records import links

workspace = session.workspace()
every, name_of = links.listed(workspace), access.names(workspace)
live = [link for link in every if link.live]
ui.paragraph(
    f"{count(len(live), 'shared link is', 'shared links are')} live." if live else "No shared link is live.", "headline"
)
ui.paragraph("Anyone who has a link can open its one page. Make one with Share, on any page that has a result.")
reach_note(workspace)

# A link that is revoked keeps its place, so that the next one does not slide under the pointer.
shown_open = st.session_state.setdefault("_links_shown_open", set())
shown_open.update(link.token for link in live)
for link in sorted(every, key=lambda link: link.token not in shown_open):
    with st.container(border=True, key=f"link {link.token}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            ui.paragraph(link.title + (f", for {link.recipient}" if link.recipient else ""), "title")
            if link.live:
                st.button("Revoke", f"revoke {link.token}", on_click=links.revoke, args=(workspace, link.token))
        replies = "" if link.kind == links.REPORT else f", {count(link.replies, 'reply', 'replies')}"
        ended = "" if link.live else " Revoked." if link.revoked else " Expired."
        made = f"{link.kind.capitalize()} on {link.dataset_name}, made {datetime.fromtimestamp(link.made_at):%d %b %Y}"
        made += f" by {name_of(link.made_by)}" * access.is_club(workspace)
        ui.caption(f"{made}. {count(link.views, 'view')}{replies}.{ended}")
        if link.live:
            show_link(workspace, link)

if session.may(Right.ADMIN):
    share_settings.public_address(workspace)
    share_settings.logo_uploads(workspace)
else:
    ui.caption("These are the links that you made. An admin sees everyone's.")
