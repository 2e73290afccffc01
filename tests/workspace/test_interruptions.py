"""Kills and full disks, at a seeded sample of the steps of a command. `-m slow` tries every step."""

import random
import signal

import pytest

from fairshot.workspace import Workspace
from fairshot.workspace.people import keys

LEADERBOARD = ("leaderboard", "--dataset", "Club", "--min-shots", "5")


def some(steps, sample):
    every = range(1, len(steps) + 1)
    return every if sample is None else random.Random(1).sample(every, min(sample, len(every)))


def litter(home):
    return [path for kind in ("**/*.part*", "**/*.deleted", "**/incoming/*", "locks/*") for path in home.glob(kind)]


@pytest.fixture
def command(request, inputs, refurnish, run):
    """A command, and the way to the workspace that it starts from."""
    importing = ("import", inputs / "second.csv", "--name", "Club")
    if request.param == "import":
        return importing, refurnish
    return ("xg", "--dataset", "Club", "--refit"), lambda: (refurnish(), run(*importing))


@pytest.mark.parametrize(
    ("command", "fault", "sample"),
    [
        ("import", "kill_at", 2),
        ("import", "full_at", 2),
        ("fit", "kill_at", 2),
        *(pytest.param(c, f, None, marks=pytest.mark.slow) for c in ("import", "fit") for f in ("kill_at", "full_at")),
    ],
    indirect=["command"],
)
def test_nothing_is_lost_and_the_next_start_works(command, fault, sample, run_apart, run, numbers, irreplaceable, home):
    argv, prepare = command
    prepare()
    before = numbers()
    steps = run_apart(home, *argv)["steps"]
    after = numbers()
    assert before != after or argv[0] == "xg"
    for step in some(steps, sample):
        prepare()
        stored = irreplaceable()
        ended = run_apart(home, *argv, **{fault: step})
        if fault == "kill_at":
            assert ended["status"] == -signal.SIGKILL
        else:
            assert ended["status"] == 0 or (ended["status"] == 2 and "is full" in ended["err"]), ended
        assert numbers() in (before, after), steps[step - 1]
        assert stored <= irreplaceable()
        assert litter(home) == []
        assert run(*argv)[0] == 0
        assert numbers() == after


@pytest.mark.parametrize("largest_file", [0, 33_000])
def test_writes_that_the_system_refuses_are_a_plain_message(largest_file, furnished, inputs, run_apart, run, numbers):
    """Python cannot see the writes of SQLite and Arrow, so here the system itself fails them."""
    before, importing = numbers(), ("import", inputs / "second.csv", "--name", "Club")
    ended = run_apart(furnished, *importing, largest_file=largest_file)
    assert ended["status"] == 2 and "room" in ended["err"] and ended["err"].count("\n") == 1, ended
    assert run_apart(furnished, *LEADERBOARD, largest_file=largest_file)["out"] == before
    assert run(*importing)[0] == 0
    assert numbers() != before


def test_a_first_start_that_is_killed_anywhere_does_not_spoil_the_second(run_apart, tmp_path):
    for step in some(run_apart(tmp_path / "whole", "key")["steps"], None):
        assert run_apart(tmp_path / str(step), "key", kill_at=step)["status"] == -signal.SIGKILL
        assert keys.make(Workspace.open(tmp_path / str(step)))


@pytest.mark.parametrize("sample", [0, pytest.param(None, marks=pytest.mark.slow)])
def test_a_killed_restore_leaves_the_old_workspace_or_says_to_restore_again(
    sample, refurnish, home, run_apart, run, irreplaceable, tmp_path
):
    refurnish()
    stored, restoring = irreplaceable(), ("restore", tmp_path / "backup.zip")
    run("backup", tmp_path / "backup.zip")
    steps = run_apart(home, *restoring)["steps"]
    renames = [number for number, step in enumerate(steps, 1) if step.startswith("os.rename")]
    for step in {*some(steps, sample), *renames}:
        refurnish()
        assert run_apart(home, *restoring, kill_at=step)["status"] == -signal.SIGKILL
        status, _, err = run("key")
        assert irreplaceable() == stored if status == 0 else "fairshot restore" in err
        assert run(*restoring)[0] == 0
        assert irreplaceable() == stored
        assert not list(home.glob(".fairshot-scratch-*/work"))


def test_what_another_process_is_working_on_is_not_cleared_away(furnished, run_apart):
    [results] = furnished.glob("datasets/*/results/tables-*")
    (draft := results.with_name(f"{'0' * 16}.part")).mkdir()
    workspace = Workspace.open()
    run_apart(furnished, "key")
    assert draft.exists()
    workspace.close()
    run_apart(furnished, "key")
    assert not draft.exists()


def test_the_next_start_finishes_a_deletion_but_only_one_that_the_catalogue_records(furnished, run, numbers):
    before, [dataset] = numbers(), [tables.parents[1] for tables in furnished.glob("datasets/*/results/tables-*")]
    dataset.with_suffix(".deleted").mkdir()
    assert numbers() == before
    dataset.with_suffix(".deleted").mkdir()
    Workspace.open().write("DELETE FROM datasets WHERE id = ?", dataset.name)
    run("key")
    assert not list(furnished.glob(f"datasets/{dataset.name}*"))
