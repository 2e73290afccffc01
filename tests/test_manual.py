"""The manual's notebook runs, and its links and commands exist."""

import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest

import fairshot
from docs import generate
from fairshot import simulation
from fairshot.shell import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def test_the_notebook_gives_the_numbers_of_the_command_line(monkeypatch, tmp_path, capsys, league):
    monkeypatch.setattr(simulation, "league", lambda *_, **__: league)
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in json.loads((ROOT / "docs/notebook.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    capsys.readouterr()

    assert cli.main(["leaderboard", "--dataset", names["league"].name, "--season", "2024/2025"]) == 0
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert list(printed["rgax"]) == pytest.approx(list(names["board"]["rgax"]), abs=1e-3)
    assert 0.65 < names["auc"].mean() < 0.85 and names["actions"]["xt"].count() > 10_000
    assert "Simulated data" in (tmp_path / "finishing.html").read_text(encoding="utf-8")
    assert fairshot.open_workspace().simulated_league().id == names["league"].id


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], file


def test_the_generated_reference_is_that_of_todays_code():
    assert [file.name for file, text in generate.pages().items() if file.read_text(encoding="utf-8") != text] == []


def test_the_manuals_index_leads_to_every_page():
    index = (ROOT / "docs/README.md").read_text(encoding="utf-8")
    names = [page.relative_to(ROOT / "docs").as_posix() for page in PAGES if page.name != "README.md"]
    assert len(names) > 30 and [name for name in names if f"]({name})" not in index] == []


def test_every_command_is_in_the_manual(capsys):
    with pytest.raises(SystemExit):
        cli.main(["--help"])
    commands = re.findall(r"^    (\w[\w-]*)\s", capsys.readouterr().out, re.MULTILINE)
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    assert len(commands) > 10
    assert [command for command in commands if f"`fairshot {command}" not in manual] == []
