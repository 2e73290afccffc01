import streamlit as st

from fairshot import ui
from fairshot.errors import NeedsData
from fairshot.features.data.analysis.contents import contents
from fairshot.features.data.controls import upload
from fairshot.features.feeds import controls as feeds
from fairshot.features.home.controls import cards, first_steps
from fairshot.features.home.views import league, week
from fairshot.needs import Has
from fairshot.roles import Right
from fairshot.ui import doors, session
from fairshot.ui.share import share

with st.container():
    if asking := first_steps.wants_files(chosen := ui.chosen_dataset()):
        with st.container(border=True):
            ui.paragraph("Start with your club's files", "finding")
            upload.upload_form(chosen)

dataset = ui.current_dataset()
if not session.may(Right.READ):
    ui.paragraph("Your week", "headline")
    cards.waits_for_me(dataset)
    doors.page_link("search", "Search for players")
    doors.page_link("lists", "Open the lists")
else:
    with st.container():
        unchosen = first_steps.ask_for_team(dataset)
    # The cards would fit the xG model, which should wait for all of a season that comes in several uploads.
    if unchosen and asking and not dataset.simulated:
        raise NeedsData("Your files are in. Bring in the rest, if there are more, and then choose your team.")
    above = feeds.waiting(dataset)
    if Has.TOTALS in dataset.has:
        if Has.SHOTS not in dataset.has:
            ui.answer(league.of_totals(contents(dataset)))
        doors.page_link("kpis", "See the tables of totals on the KPIs page")
    if dataset.simulated and not asking:
        doors.page_link("data", "Upload your own files", "upload")
    dataset.require(Has.SHOTS)

    summary, places = league.summary(contents(dataset)), cards.places()
    found = cards.cards(dataset, week.TOPICS, places)
    with next(places), ui.guarded():
        ui.caption("What waits for me")
        cards.waits_for_me(dataset, above)
    st.space()
    ui.show(summary)
    found += cards.cards(dataset, league.TOPICS, cards.places())
    share(league.with_findings(summary, found))
