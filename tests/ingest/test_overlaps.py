"""A sheet that overlaps what is there and differs is asked about, and nothing counts twice meanwhile."""

import json

import pytest

from fairshot.datasets.dataset import open_dataset
from fairshot.features.data.analysis import editing, overlaps
from fairshot.shell import cli
from tests.inputs import Match, as_csv, fixtures, understat_row

METRES = {"coordinates": {"system": "metres"}}
DATED = {"date": "2024-03-02", "team": "Reds"}


def shots(count=8, start=0, **columns):
    return [
        {"player": f"P{n % 3}", "minute": n + 1, "x": 80 + n % 20, "y": 20 + n % 29, "result": "Saved"} | columns
        for n in range(start, start + count)
    ]


@pytest.fixture
def after(load):
    def after(*uploads):
        for name, rows in uploads:
            dataset = load({name: as_csv(rows)}, mapping=METRES)
        return dataset

    return after


def size(dataset):
    return len(dataset.table("matches")), len(dataset.table("shots"))


def answered(dataset, word):
    [question] = overlaps.questions(dataset)
    overlaps.answer(dataset, question, word)
    dataset = dataset.reloaded()
    assert overlaps.questions(dataset) == []
    return dataset


def undone(dataset, back=1):
    editing.set_undone(dataset, editing.history(dataset)[-back].number, True)
    return dataset.reloaded()


def later(rows, minutes):
    return [row | {"minute": row["minute"] + minutes} for row in rows]


CORRECTIONS = {
    "one shot moved": (shots(), [shots()[0] | {"x": 99}, *shots()[1:]], (2, 16)),
    "an outcome": (shots(**DATED), [shots(**DATED)[0] | {"result": "Goal"}, *shots(**DATED)[1:]], (1, 8)),
    "the date": (shots(**DATED), shots(date="2024-03-09", team="Reds"), (2, 16)),
    "the date of one shot": (shots(1, **DATED), shots(1, date="2024-03-09", team="Reds"), (2, 2)),
    "one row's date": ([*shots(7, **DATED), *shots(1, 7, date="2024-03-20", team="Reds")], shots(**DATED), (2, 9)),
    "the minutes": (shots(), later(shots(), 45), (2, 16)),
    "the minutes, dated": (shots(**DATED), later(shots(**DATED), 1), (1, 16)),
    "every place": (shots(), shots(y=34.5), (2, 16)),
    "the team's name": (shots(team="Rdes"), shots(team="Reds"), (2, 16)),
    "the team's name and the minutes": (shots(team="Rdes"), later(shots(team="Reds"), 1), (2, 16)),
    "the side, without minutes": (shots(minute=""), [row | {"y": 68 - row["y"]} for row in shots(minute="")], (2, 16)),
    "the shooter of one shot": (shots(1, **DATED), shots(1, **DATED, player="Q"), (1, 2)),
    "rows removed": (shots(), shots(3), (2, 11)),
    "rows removed, dated": (shots(**DATED), shots(2, **DATED), (1, 8)),
    "a match removed": (shots(match=1) + shots(start=20, match=2), shots(match=1), (2, 16)),
    "typed again": (shots(**DATED), shots(**DATED, x=90.5, player="Q"), (1, 16)),
}


@pytest.mark.parametrize(("first", "second", "both"), CORRECTIONS.values(), ids=CORRECTIONS)
def test_a_sheet_that_differs_waits_and_then_replaces_or_adds(after, load, first, second, both):
    before = after(("week.csv", first)).table("shots")
    waiting = after(("another name.csv", second))
    assert waiting.table("shots").equals(before)
    alone = load({"alone.csv": as_csv(second)}, "Alone", METRES).table("shots")
    replaced = answered(waiting, "replace")
    assert replaced.table("shots").equals(alone)
    assert size(added := answered(undone(replaced), "add")) == both
    assert answered(undone(added), "keep").table("shots").equals(before)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (shots(), shots(start=40), (2, 16)),
        (shots(), shots(30), (1, 30)),
        (shots(**DATED), shots(**DATED)[::-1], (1, 8)),
        (shots(match=1, team="A"), shots(start=40, match=1, team="B", opponent="C"), (2, 16)),
        (shots(match=1, shot_id=1), shots(start=50, match=1, shot_id=1), (1, 16)),
        (shots(match=1) + shots(start=20, match=2), shots(start=20, match=2) + shots(start=40, match=3), (3, 24)),
        (shots(match=1, team="A", opponent="B"), shots(match=1, team="B", opponent="A", y=40), (1, 16)),
        (shots(**DATED, player="A"), shots(**DATED, player="B", y=40), (1, 16)),
        (shots(1, player="A", x=95, y=34) + shots(7, 1), shots(8, 40, player="A", x=95, y=34), (2, 16)),
        (shots(**DATED, opponent="A"), later(shots(date="2024-03-09", team="Reds", opponent="B"), 9), (2, 16)),
    ],
    ids=[
        "next week",
        "grown",
        "sorted",
        "match 1 again",
        "second half",
        "last two matches",
        "other team",
        "other player",
        "one zone",
        "the same zones on another day against others",
    ],
)
def test_a_sheet_that_takes_nothing_away_is_not_asked_about(after, first, second, expected):
    dataset = after(("shots.csv", first), ("shots.csv", second))
    assert (size(dataset), overlaps.questions(dataset)) == (expected, [])


def test_the_question_shows_the_rows_that_differ_and_leaves_other_matches_alone(after):
    season = shots(match=1) + shots(start=20, match=2)
    dataset = after(("season.csv", season), ("fix.csv", [season[0] | {"result": "Goal"}, *season[1:7]]))
    [question] = overlaps.questions(dataset)
    assert question.difference[["only_in", "minute", "result"]].values.tolist() == [
        ["earlier", 1, "saved"],
        ["new", 1, "goal"],
        ["earlier", 8, "saved"],
    ]
    assert "earlier: 2. Only in the new: 1. In both: 6." in question.summary
    overlaps.answer(dataset, question, "replace")
    overlaps.answer(dataset, question, "add")  # a second click
    assert size(dataset.reloaded()) == (2, 15) and len(editing.history(dataset)) == 3


@pytest.mark.parametrize(("name", "left"), [("season.csv", (2, 16)), ("two to correct.csv", (3, 24))])
def test_a_match_removed_from_the_same_sheet_goes_though_a_row_is_corrected_too(after, name, left):
    one, two, three = (shots(start=20 * n, match=n) for n in (1, 2, 3))
    waiting = after(("season.csv", one + two + three), (name, [one[0] | {"x": 99}, *one[1:], *three]))
    assert size(answered(waiting, "replace")) == left


def test_no_order_of_undoing_counts_a_shot_twice(after):
    first, second, third = (shots(**DATED, y=y) for y in (30, 31, 32))
    answered(after(("a.csv", first), ("b.csv", second)), "replace")
    dataset = undone(answered(after(("c.csv", third)), "replace"), back=4)
    assert (set(dataset.table("shots")["y"]), overlaps.questions(dataset)) == ({32}, [])
    assert set(undone(dataset, back=2).table("shots")["y"]) == {30}


def test_a_replaced_sheet_that_comes_again_is_asked_about_unless_its_correction_comes_too(after, load):
    first, second = shots(**DATED), shots(7, **DATED)
    answered(after(("a.csv", first), ("b.csv", second)), "replace")
    again = load({"a.csv": as_csv(first), "b.csv": as_csv(second)})
    assert (size(again), overlaps.questions(again)) == ((1, 7), [])
    assert size(after(("a.csv", first))) == (1, 8)


def test_a_shot_left_out_and_a_label_outlast_a_corrected_date(after):
    dataset = after(("a.csv", shots(**DATED)))
    editing.leave_out(dataset, dataset.table("shots").query("minute == 3")["shot_id"], "tagged twice")
    editing.relabel(dataset, [(dataset.table("matches")["match_id"], "Cup", "2024")])
    dataset = answered(after(("b.csv", shots(date="2024-03-09", team="Reds"))), "replace")
    assert dataset.table("excluded_shots")["minute"].tolist() == [3]
    assert [(it.competition, it.date.day) for it in dataset.table("matches").itertuples()] == [("Cup", 9)]


def test_the_command_line_refuses_until_it_is_told(tmp_path, capsys, runner):
    (tmp_path / "map.json").write_text(json.dumps(METRES))
    (tmp_path / "a.csv").write_bytes(as_csv(shots(**DATED)))
    (tmp_path / "b.csv").write_bytes(as_csv(later(shots(6, **DATED), 1)))

    def run(command, *words):
        files = [str(tmp_path / word) if "." in word else word for word in (*words, "--mapping", "map.json")]
        return cli.main([command, *files]), *capsys.readouterr()

    assert run("import", "a.csv", "--name", "Club")[0] == 0
    status, _, err = run("import", "b.csv", "--name", "Club")
    assert status == 2 and "--replace" in err and "earlier,2024-03-02 reds,1,P0,Reds,80,20,saved" in err
    assert len(open_dataset(runner, "Club").changes) == 1
    status, _, err = run("import", "b.csv", "--name", "Club", "--replace")
    assert (
        status == 0
        and "a.csv is replaced" in err
        and "in the earlier: 8" in err
        and size(open_dataset(runner, "Club")) == (1, 6)
    )
    assert run("import", "b.csv", "a.csv", "--name", "Club")[0] == 0

    assert run("shots", "a.csv", "b.csv")[:2] == (2, "")
    assert run("import", "a.csv", "b.csv", "--name", "Both", "--replace")[0] == 2
    assert run("shots", "a.csv", "b.csv", "--add")[1].count("\n") == 1 + 14


def test_a_providers_later_file_of_a_whole_match_wins_unasked(load):
    load({"1001.json": Match().shot().shot(at=700).bytes()})
    assert len(load({"1001.json": Match().shot().bytes()}).table("shots")) == 1
    rows = [understat_row(n, X=0.8 + n / 100) for n in range(8)]
    load({"shots.csv": as_csv(rows)}, "Understat")
    assert len(load({"shots (1).csv": as_csv(rows[1:])}, "Understat").table("shots")) == 7


def test_a_providers_files_of_single_players_add_up_and_a_filtered_one_takes_nothing_unasked(load):
    rows = [understat_row(n, X=0.8 + n / 100, player_id=n % 4, h_a="ha"[n % 2]) for n in range(12)]
    load({"shots.csv": as_csv(rows)})
    dataset = load({"shots.csv": as_csv([*rows[::4], understat_row(20, player_id=0)])})
    assert (size(dataset), overlaps.questions(dataset)) == ((1, 13), [])
    assert size(dataset := load({"shots.csv": as_csv(rows[:3])})) == (1, 13)
    assert size(answered(dataset, "replace")) == (1, 3)


def covered_twice(load, with_fixtures=True, **understat):
    game = Match(home={"id": 1, "name": "Wolverhampton Wanderers"}, away={"id": 2, "name": "Leicester City"})
    for minute in range(3, 43, 4):
        game.shot(at=60 * minute + 20)
    stated = {"date": "2024-03-02", "h_team": "Wolves", "a_team": "Leicester"} | understat
    rows = [understat_row(n, **{"minute": n} | stated) for n in range(3, 43, 4)]
    load({"u.csv": as_csv(rows)})
    return load({"1001.json": game.bytes()} | ({"m.json": fixtures((1001, 0, 0))} if with_fixtures else {}))


@pytest.mark.parametrize(
    ("other", "providers"),
    [
        ({}, ["statsbomb"]),
        ({"date": "2024-03-03"}, ["statsbomb"]),
        ({"h_team": "Wolverhampton", "minute": 80}, ["statsbomb"]),
        ({"h_team": "Wolverhampton", "with_fixtures": False}, ["statsbomb"]),
        ({"h_team": "Wolverhampton", "with_fixtures": False, "minute": 80}, ["statsbomb", "understat"]),
        ({"date": "2024-03-09"}, ["statsbomb", "understat"]),
        ({"h_team": "Leeds", "minute": 80}, ["statsbomb", "understat"]),
        ({"h_goals": 3}, ["statsbomb", "understat"]),
    ],
    ids=[
        "by its shots",
        "a day later",
        "by name",
        "undated",
        "the return match",
        "next week",
        "Leeds",
        "another score",
    ],
)
def test_two_providers_files_of_one_match_count_once(load, other, providers):
    dataset = covered_twice(load, **other)
    assert dataset.providers == providers and size(dataset) == (len(providers), 10 * len(providers))
