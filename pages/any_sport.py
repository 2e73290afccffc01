import streamlit as st

from fairshot import ui
from fairshot.features.any_sport import controls as table_controls
from fairshot.features.any_sport import views
from fairshot.features.any_sport.analysis import any_sport

strip, top = st.container(), st.container()
table = table_controls.chosen_table()
asked, min_rows = table_controls.question(table.read()) if table else (None, None)
question = table_controls.with_leaks_settled(table, asked) if table and asked else None

if table and question:
    ranked = any_sport.residuals(table, question, min_rows)
    with strip:
        tab = ui.open_tab(["Leaderboard", "Feature tests"])
    if tab == "Leaderboard":
        view = views.leaderboard(ranked)
    else:
        view = views.tests(any_sport.table_tests(table, question, table_controls.groups(ranked.setup)))
    ui.present(view, top)
elif table and asked:
    with top:
        ui.paragraph("One question before the leaderboard.", "headline")
else:
    with top:
        ui.paragraph(
            "Choose the column that says how it went (Outcome), and the one that says who it was (Actor)."
            if table
            else "Who does better than expected, in any sport?",
            "headline",
        )
        ui.paragraph(
            "A table needs a row for each attempt: who it was (the actor), how it went (the outcome), and what made it "
            "easy or hard (the context). The outcome may be a yes or no, such as a completed pass; a number, such "
            "as points; or a time, such as days until an injury."
        )
if table and not question:
    st.dataframe(table.read().cells.head(20), alt="The first rows of the table")
