"""The rules of the layout that the import check does not hold, and a feature added from outside."""

import ast
import io
import subprocess
import sys
from pathlib import Path

import grimp
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import fairshot
from fairshot import features
from fairshot.features import declaration
from fairshot.shell import cli
from fairshot.ui import session
from tests.inputs import as_csv, understat_season

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src" / "fairshot"
FRAME = """
from pathlib import Path
from fairshot.features import declaration
from fairshot.shell import frame
frame.show(Path({pages!r}), [it for it in declaration.installed() if it.name == "long_shots"])
"""


def test_no_folder_holds_more_than_15_modules():
    sizes = {folder: len(list(folder.glob("*.py"))) for folder in SOURCE.rglob("") if folder.is_dir()}
    assert len(sizes) > 50 and [folder for folder, size in sizes.items() if size > 15] == []


def test_a_feature_imports_only_the_analysis_and_views_of_those_that_it_declares():
    graph, used = grimp.build_graph("fairshot", cache_dir=None), {}
    for feature in declaration.installed():
        own = graph.find_descendants(f"fairshot.features.{feature.name}")
        imported = {name for module in own for name in graph.find_modules_directly_imported_by(module)} - own
        parts = {tuple(name.split(".")[2:4]) for name in imported if name.count(".") > 2 and ".features." in name}
        assert {part for _, part in parts} <= {"analysis", "views"}, feature.name
        used[feature.name] = {other for other, _ in parts}
    assert used == {feature.name: set(feature.uses) for feature in declaration.installed()}


def test_pages_and_controls_reach_storage_only_through_the_session_or_a_dataset():
    screens = [*ROOT.glob("pages/*.py"), *SOURCE.glob("ui/*.py"), SOURCE / "shell" / "frame.py"]
    screens += [file for file in SOURCE.glob("features/**/*.py") if "/controls" in file.as_posix()]
    doors = ("Runner", "Workspace", "Workspace.open", "Workspace.at", "Dataset", "sqlite3.connect", "loading.opened")
    raw = ("workspace.read", "workspace.write", "workspace.transaction", "workspace.reading")
    calls = {
        (file.name, ast.unparse(node.func))
        for file in screens
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call)
    }
    opening = {(file, call) for file, call in calls if call in doors or call.replace("()", "").endswith(raw)}
    assert opening == {("session.py", "Runner"), ("session.py", "Workspace.open")}


@pytest.mark.parametrize("code", ["import fairshot; dir(fairshot)", "from fairshot.shell import cli"])
def test_importing_it_loads_nothing_heavy(code):
    code += "; import sys; print({'pandas', 'numpy', 'streamlit'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """The files that the manual shows, each of which is named by the line before it."""
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").split("```")
    for before, block in zip(manual[::2], manual[1::2], strict=False):
        if block.startswith("python"):
            file = tmp_path / before.strip().splitlines()[-1].split("`")[1]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block.removeprefix("python"), encoding="utf-8")
    (tmp_path / "features" / "long_shots" / "__init__.py").touch()
    monkeypatch.setattr(features, "__path__", [*features.__path__, str(tmp_path / "features")])
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit swaps it
    return tmp_path


def test_the_manuals_feature_needs_only_its_folder_and_its_page(toy, load, runner, capsys, monkeypatch):
    club = load({"epl.csv": as_csv(understat_season())}, "Club")
    shots = club.shots.query("situation != 'penalty'")
    far = shots[(105 - shots["x"]) ** 2 + (34 - shots["y"]) ** 2 > 16**2]
    expected = far["player"].value_counts().to_dict()
    assert 0 < len(far) < len(shots)

    assert cli.main(["long-shots", "--dataset", "Club", "--beyond", "16"]) == 0
    assert pd.read_csv(io.StringIO(capsys.readouterr().out)).set_index("name")["shots"].to_dict() == expected
    assert fairshot.long_shots(club, beyond=16).set_index("name")["shots"].to_dict() == expected

    assert cli.main(["report", "Club", "--long-shots", "16", "-o", str(toy / "far.html")]) == 0
    assert f"{len(far)} shots came from beyond 16 m" in (toy / "far.html").read_text(encoding="utf-8")
    assert "long_shots" in set(fairshot.reliability(club, min_shots=1)["metric"])

    monkeypatch.setattr(session, "runner", lambda: runner)
    app = AppTest.from_string(FRAME.format(pages=str(toy / "pages")), default_timeout=120).run()
    assert any("came from beyond 20 m" in element.proto.body for element in app.get("html")) and not app.exception
