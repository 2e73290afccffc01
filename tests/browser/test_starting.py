"""However Fairshot is installed and started, it is the same app: on loopback, and opened signed in."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path

import psutil
import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.browser.driving import ROOT, free_port, headline, running, visit
from tests.inputs import Match


@pytest.fixture
def python(tmp_path):
    """A fresh environment that sees our dependencies, and not the checkout: .pth files are not followed twice."""
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": str(tmp_path / "env")})
    (Path(paths["purelib"]) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = Path(paths["scripts"]) / "python"
    assert subprocess.run([python, "-c", "import fairshot.shell.cli"], cwd=tmp_path, capture_output=True).returncode
    return python


def pip(python, *arguments):
    subprocess.run(
        [python, "-m", "pip", *arguments, "-q", "--no-deps", "--no-build-isolation", "--no-index"], check=True
    )


def as_repository(folder):
    """The working tree, committed in a repository of its own."""
    shutil.copytree(
        ROOT, folder, ignore=shutil.ignore_patterns(".git", ".venv", "__pycache__", ".*_cache", ".hypothesis")
    )
    for command in (
        "init -q",
        "add -A",
        "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Test",
    ):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("way", ["streamlit run", "wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_starts_signed_in_on_loopback(page, home, add, python, tmp_path, way):
    port = free_port()
    if way == "streamlit run":
        command = [python, "-m", "streamlit", "run", ROOT / "app.py", "--server.port", str(port)]
    else:
        if way == "wheel":
            pip(sys.executable, "wheel", ROOT, "-w", tmp_path / "dist")
        elif not shutil.which("git"):
            pytest.skip("git is not installed")
        source = next((tmp_path / "dist").iterdir()) if way == "wheel" else as_repository(tmp_path / "repository")
        pip(python, "install", "--ignore-installed", source)
        command = [python.with_name("fairshot"), "--port", str(port)]

    opened, recorder = tmp_path / "opened", tmp_path / "recorder.py"
    recorder.write_text(f"import pathlib, sys; pathlib.Path({str(opened)!r}).write_text(sys.argv[1])")
    add({"1001.json": Match().shot().bytes()})
    with running(home, command, BROWSER=f"'{sys.executable}' '{recorder}' %s") as app:
        for _ in range(600):
            if opened.exists() and opened.read_text():
                break
            time.sleep(0.1)
        page.goto(opened.read_text())
        visit(page, "xG model")  # a spawned job, which needs the package and its reference models
        expect(headline(page)).to_contain_text("1 non-penalty shot worth")
        sockets = psutil.Process(app.pid).net_connections()
        assert [tuple(s.laddr) for s in sockets if s.status == psutil.CONN_LISTEN] == [("127.0.0.1", port)]
        assert {s.raddr.ip for s in sockets if s.raddr} == {"127.0.0.1"}

    if way != "streamlit run":
        (tmp_path / "1001.json").write_bytes(Match().shot(outcome="Goal").shot(211).bytes())
        for step in ("import 1001.json --name Club", "report Club --match 1001 -o a.pdf", "report Club -o a.pptx"):
            subprocess.run([command[0], *step.split()], cwd=tmp_path, check=True)
        with pypdfium2.PdfDocument(tmp_path / "a.pdf") as pdf:
            assert "Reds played Blues, with 1 goal" in pdf[0].get_textpage().get_text_range()
