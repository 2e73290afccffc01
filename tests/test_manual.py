"""The manual's notebook runs, and its links and commands exist."""

import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest

from fairshot import simulation
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import notebook
from fairshot.shell import cli
from tests.inputs import as_csv, understat_season

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_notebook_gives_the_numbers_of_the_command_line(monkeypatch, tmp_path, capsys, league):
    monkeypatch.setattr(simulation, "league", lambda _seed: league)
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in json.loads((ROOT / "docs/notebook.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    capsys.readouterr()

    assert cli.main(["leaderboard", "--dataset", names["league"].name, "--season", "2024/2025"]) == 0
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert list(printed["rgax"]) == pytest.approx(list(names["board"].players["rgax"]), abs=1e-3)
    assert 0 < names["from_afar"]["rows"].sum() <= len(names["far"]) < len(names["scored"].shots)
    assert "Simulated data" in (tmp_path / "finishing.html").read_text(encoding="utf-8")
    assert notebook.simulated_league().id == names["league"].id


def test_a_notebook_keeps_the_good_files_and_warns_of_the_bad(tmp_path):
    (tmp_path / "good.csv").write_bytes(as_csv(understat_season(2)))
    (tmp_path / "bad.json").write_text("[{")
    with pytest.warns(UserWarning, match=r"bad\.json"):
        assert len(notebook.dataset("Mine", tmp_path / "good.csv", tmp_path / "bad.json").table("shots")) == 48
    assert len(notebook.dataset("mine").table("shots")) == 48
    with pytest.raises(FairshotError, match=r"bad\.json"):
        notebook.dataset("Other", str(tmp_path / "bad.json"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], file


def test_every_command_is_in_the_manual(capsys):
    with pytest.raises(SystemExit):
        cli.main(["--help"])
    commands = re.findall(r"^    (\w+) ", capsys.readouterr().out, re.MULTILINE)
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    assert len(commands) > 10
    assert [command for command in commands if f"`fairshot {command}" not in manual] == []
