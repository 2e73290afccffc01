"""Small tables that are not Unicode say how they were read, and can be read otherwise."""

import pytest
from streamlit.testing.v1 import AppTest

from fairshot.features.any_sport.analysis import own_table
from fairshot.features.recruitment.analysis import ages
from fairshot.ingest.sheets.rankings import read_ranking
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner
from tests.inputs import as_csv
from tests.workspace.test_migrations import stored  # noqa: F401

METRES = {"coordinates": {"system": "metres"}}
AGES = "Player,Age\nModrić,38\nSmith,20\n".encode("windows-1250")


def test_an_own_table_keeps_the_encoding_that_was_chosen(runner):
    table = own_table.add(runner, "ages.csv", AGES)
    for encoding, name in (("windows-1252", "Modriæ"), ("windows-1250", "Modrić")):
        own_table.with_encoding(table, encoding)
        read = own_table.add(runner, "again.csv", AGES).read()
        assert (read.cells["Player"].iloc[0], read.encoding, read.accented) == (name, encoding, name)


@pytest.mark.usefixtures("stored")
def test_a_table_of_format_1_is_read_as_it_was_then():
    assert own_table.listed(Runner(Workspace.open()))["kicks.csv"].kept.encoding == "windows-1252"


def test_ages_and_rankings_are_read_as_chosen(load):
    dataset = load({"a.csv": as_csv([{"player": it, "x": 90, "y": 30} for it in ("Modrić", "Smith")])}, mapping=METRES)
    for encoding, known in (("windows-1252", [20]), ("windows-1250", [20, 38])):
        ages.upload(dataset, "ages.csv", AGES, encoding)
        assert sorted(ages.by_player(dataset)) == known
    assert read_ranking(AGES, "windows-1250")["name"].tolist() == ["Modrić", "Smith"]


def test_the_choice_for_a_file_that_is_not_kept_lasts():
    app = AppTest.from_string(
        "import streamlit as st\nfrom fairshot.ui.asking import encoding\n"
        f"st.text(encoding.encoding_for('a.csv', {AGES!r}))",
        default_timeout=120,
    ).run()
    other = "windows-1254"
    app.selectbox[0].set_value(other).run().button[0].click().run()
    assert app.run().text[0].value == other


def test_the_mapping_form_holds_the_order_that_the_dates_show():
    script = """
import pandas as pd, streamlit as st
from fairshot.features.data.analysis.mapping_step import Sheet
from fairshot.ingest.sheets.own.reader import AS_TEMPLATE
from fairshot.features.data.controls.sheet_mapping import mapping_form
cells = pd.DataFrame({"x": ["95", "90"], "y": ["34", "30"], "date": ["01/02/2024", "13/02/2024"]}, dtype="str")
st.text(mapping_form(Sheet("a.csv", cells, AS_TEMPLATE), "form").for_people())
"""
    assert '"dates": "day-first"' in AppTest.from_string(script, default_timeout=120).run().text[0].value
