import sys

from streamlit.testing.v1 import AppTest

from fairshot.ui import session

SCRIPT = """
import streamlit as st
from fairshot.features.trust.controls import desk
desk.reviewer_box()
st.text(desk.reviewer())
"""


def test_a_box_that_comes_back_empty_keeps_the_reviewer(monkeypatch, runner):
    monkeypatch.setattr(session, "runner", lambda: runner)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit swaps it
    app = AppTest.from_string(SCRIPT, default_timeout=60).run()
    for typed, known in (("Ann", "Ann"), ("", "Ann"), ("Bea", "Bea")):
        app.text_input[0].set_value(typed).run()
        assert (app.text_input[0].value, app.text[0].value) == (known, known)
