import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose, download, headline, running, settle, visit


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


@pytest.mark.slow
def test_a_shot_is_dragged_and_a_model_is_kept_and_used(page, home):
    with running(home) as app:
        page.goto(app.signed_in.replace("/?", "/explain?tab=What+if&"))
        expect(headline(page)).to_contain_text("as for the real shot")
        settle(page)
        before = float(re.search(r"xG is ([\d.]+)", headline(page).inner_text())[1])
        box = page.get_by_role("button", name="shooter", exact=True).bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(box["x"] + 60, box["y"] + 150, steps=4)
        page.mouse.up()
        expect(headline(page)).to_contain_text(f"where the real shot had {before:.2f}")
        assert float(re.search(r"xG is ([\d.]+)", headline(page).inner_text())[1]) < before / 2
        page.get_by_role("button", name="As it was").click()
        expect(headline(page)).to_contain_text("as for the real shot")
        expect(page).not_to_have_url(re.compile("pieces"))

        settle(page)
        visit(page, "xG model")
        tab(page, "Compare")
        expect(headline(page)).to_contain_text("the default")
        page.get_by_role("button", name="Keep a model").click()
        page.get_by_label("Name of the model").fill("*Mine*")
        page.get_by_role("button", name="Fit and keep it").click()
        expect(page.locator(".fairshot.success")).to_contain_text("*Mine* is kept")
        page.keyboard.press("Escape")
        tab(page, "Kept models")
        assert zipfile.ZipFile(download(page, "Export with its card")).namelist() == ["model.json", "model-card.html"]
        page.get_by_role("button", name="Use it on every page").click()
        expect(headline(page)).to_have_text("Every page uses model version 2 (*Mine*).")
        settle(page)
        visit(page, "Stress test")
        choose(page, "Model", "Logistic")
        expect(page.get_by_text("searches and not proofs")).to_be_visible()
