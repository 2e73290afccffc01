"""Sets Fairshot up in .venv, then runs it. It needs nothing but Python 3.11 or later.

python run.py [ARGUMENTS]        the app, or any `fairshot` command
python run.py test [ARGUMENTS]   the tests, in a browser too; the arguments go to pytest
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Does nothing when the requirements are those of the last time."""
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")))
    done = VENV / f"installed{extras}-{wanted.hexdigest()[:12]}"
    if PYTHON.exists() and done.exists():
        return
    print(f"Installing into {VENV}. The first time takes a few minutes.", file=sys.stderr, flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=ROOT, stdout=sys.stderr, check=True)
    done.touch()


def install_browser() -> None:
    """The machine's Chromium; else Debian's, in a container where we are root; else Playwright's own."""
    if any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        return
    if sys.platform == "linux" and os.geteuid() == 0 and "ID=debian" in Path("/etc/os-release").read_text():
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium", "libgomp1"], check=True)
    else:
        subprocess.run([PYTHON, "-m", "playwright", "install", "chromium"], check=True)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Fairshot needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        install_browser()
        workers = ["-n", "2", "--dist", "loadfile", "--no-loadscope-reorder"]  # tests/conftest.py gives the order
        command = [str(PYTHON), "-m", "pytest", *workers, *arguments[1:]]
        one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # the two workers fill two cores already
        return subprocess.call(command, cwd=ROOT, env=one_thread | dict(os.environ))
    install("")
    command = [str(PYTHON), "-m", "fairshot", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that a signal to this process reaches the app
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up stopped: {' '.join(map(str, error.cmd))} failed, for the reason above.")
    except KeyboardInterrupt:
        sys.exit(130)
