import numpy as np
from playwright.sync_api import expect

from fairshot.simulation.any_table import any_table
from tests.browser.driving import choose, file, headline, running, settle


def test_a_doubtful_column_is_asked_about_before_anyone_is_ranked(page, home):
    table = any_table("binary", 12, 40, seed=0)[["actor", "range", "y"]]
    table["*c7*"] = table["y"] + np.random.default_rng(0).normal(0, 0.5, len(table))
    with running(home) as app:
        page.goto(f"{app.address}/any_sport?key={app.key}")
        settle(page)
        page.locator("input[type=file]").set_input_files([file("serves.csv", table.to_csv().encode())])
        expect(headline(page)).to_contain_text("Choose the column that says how it went")
        choose(page, "Outcome", "y")
        choose(page, "Actor", "actor")
        expect(headline(page)).to_have_text("One question before the leaderboard.")
        expect(page.get_by_text("*c7* foretells much of the outcome")).to_be_visible()

        choose(page, "Known beforehand", "None of these")
        page.reload()
        expect(page.get_by_text("Left out as possibly recorded after the outcome: *c7*.")).to_be_visible()
        settle(page)
        choose(page, "Known beforehand", "*c7*")
        expect(page.get_by_text("Allows for *c7* and range.")).to_be_visible()
