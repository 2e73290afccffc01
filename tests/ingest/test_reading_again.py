"""Another mapping or encoding for a file that the dataset holds, and what an upload's report owns up to."""

import io

import pytest
from msgspec.structs import replace

from fairshot.features.data.analysis import editing, importing, mapping_step, overlaps
from fairshot.features.recruitment.analysis import player_lists
from fairshot.features.xg.analysis import xg
from fairshot.ingest import parts
from fairshot.ingest.sheets.own.coordinates import Coordinates
from fairshot.ingest.sheets.own.mapping import SheetMapping
from fairshot.shell import cli
from tests.ingest.test_overlaps import DATED, METRES, answered, shots, undone
from tests.inputs import Match, as_csv, zipped


def mapped(runner, delivery, system, **more):
    """The mapping step, on the first sheet that waits."""
    report = importing.import_delivery(runner, delivery)
    sheet = mapping_step.sheet_of(runner, delivery, report.unmapped[0])
    start = sheet.earlier or SheetMapping(Coordinates(system))
    mapping = replace(start, coordinates=Coordinates(system), layout=sheet.layout, **more)
    return importing.import_delivery(runner, mapping_step.with_mapping(runner, delivery, report, mapping))


def in_per_cent(dataset, file, system="0-100"):
    sheet = mapping_step.own_sheets(dataset).set_index("file", drop=False).loc[file]
    assert mapped(dataset.runner, mapping_step.map_again(dataset, sheet), system).problems == []
    return dataset.reloaded()


def first_x(dataset):
    return dataset.table("shots").groupby("match_id")["x"].min().round(2).tolist()


def test_another_mapping_touches_that_sheet_alone_and_sets_aside_the_model_that_learnt_from_it(load):
    sheets = zipped({"a.csv": as_csv(shots(match=1)), "b.csv": as_csv(shots(start=20, match=2))})
    dataset = load({"club.zip": sheets}, mapping=METRES)
    first_model = xg.scored(dataset).pin
    dataset = in_per_cent(dataset, "club.zip/a.csv")
    assert first_x(dataset) == [84, 80] and first_model not in xg.pins(dataset)
    assert first_x(load({"club.zip": sheets})) == [84, 80]  # the remembered mapping is for new sheets
    assert first_x(undone(dataset)) == [80, 80]


def test_another_mapping_keeps_the_shots_left_out_and_the_labels(load):
    dataset = load({"a.csv": as_csv(shots())}, mapping=METRES)
    editing.leave_out(dataset, dataset.table("shots").query("minute == 3")["shot_id"], "tagged twice")
    editing.relabel(dataset, [(dataset.table("matches")["match_id"], "Cup", "2024")])
    dataset = in_per_cent(dataset.reloaded(), "a.csv")
    assert dataset.table("excluded_shots")["minute"].tolist() == [3]
    assert dataset.table("matches")["competition"].tolist() == ["Cup"] and first_x(dataset) == [84]


@pytest.mark.parametrize("count", [6, 12], ids=["corrected", "grown"])
@pytest.mark.parametrize(("file", "x"), [("a.csv", 80), ("b.csv", 84)])
def test_another_mapping_keeps_what_replaced_what(load, count, file, x):
    load({"a.csv": as_csv(shots(**DATED, y=40))}, mapping=METRES)
    dataset = load({"b.csv": as_csv(shots(count, **DATED, y=40))})
    dataset = in_per_cent(answered(dataset, "replace") if count < 8 else dataset, file)
    assert (len(dataset.table("shots")), first_x(dataset), overlaps.questions(dataset)) == (count, [x], [])


def test_a_sheet_in_a_zip_is_mapped_and_the_other_problems_are_not_forgotten(runner):
    rows = [{"Kick": n, "Along": 85 + n, "Across": 40 + n} for n in range(5)]
    files = {"all.zip": zipped({"1001.json": Match().shot().bytes(), "s.csv": as_csv(rows)}), "bad.json": b"[{"}
    delivery = importing.deliver(runner, "Test", [(name, io.BytesIO(content)) for name, content in files.items()])
    report = mapped(runner, delivery, "0-100", columns={"x": "Along", "y": "Across"})
    assert report.new_matches == 1 and [problem.partition(":")[0] for problem in report.problems] == ["bad.json"]


def test_day_first_is_remembered_from_dates_that_show_it(load):
    load({"a.csv": as_csv(shots(date="25/03/2024"))}, mapping=METRES)
    load({"b.csv": as_csv(shots(start=20, date="2024-03-30"))}, mapping=METRES)
    days = load({"c.csv": as_csv(shots(start=40, date="06/04/2024"))}).table("matches")["date"]
    assert sorted(days.dt.strftime("%m-%d")) == ["03-25", "03-30", "04-06"]


def test_a_file_in_a_zip_that_is_in_no_known_format_is_named(add):
    report = add({"s.zip": zipped({"1001.json": Match().shot().bytes(), "tracking.json": b'{"frames": [1]}'})})
    assert (report.problems, report.unknown) == ([], ["s.zip/tracking.json"])


def test_a_readers_own_fault_costs_one_file(add, monkeypatch):
    read = parts.formats.read_file
    monkeypatch.setattr(parts.formats, "read_file", lambda *it: {}["x"] if it[1] == "2.json" else read(*it))
    report = add({"1001.json": Match().shot().bytes(), "2.json": Match("b").shot().bytes()})
    assert report.new_matches == 1 and report.problems[0].startswith("2.json: holds something")


SQUAD = ["Luka Perić", "Ivan Đurić", "Paweł Kończak"]
CENTRAL = as_csv([row | {"player": SQUAD[n % 3], "team": "Čakovec"} for n, row in enumerate(shots())])


def test_an_encoding_is_reported_with_the_names_and_can_be_changed(add, load):
    report = add({"a.csv": CENTRAL.decode().encode("cp1250")}, mapping=METRES)
    [(file, encoding, accented)] = report.encodings
    assert (file, encoding) == ("a.csv", "windows-1250") and {"Perić", "Đurić", "Čakovec"} < set(accented.split(", "))
    assert add({"a.csv": CENTRAL}, "Unicode", METRES).encodings == []

    dataset = load({"a.csv": CENTRAL.decode().encode("cp1250")})
    assert set(dataset.table("players")["name"]) == set(SQUAD)
    luka, ivan, _ = dataset.table("shots")["player_id"][:3]
    editing.merge(dataset, ivan, luka)
    player_lists.create(dataset, "Targets", [luka])
    delivery = mapping_step.with_encoding(dataset, dataset.table("files").iloc[0], "windows-1252")
    importing.import_delivery(dataset.runner, delivery)
    dataset = dataset.reloaded()
    assert "Luka Periæ" in set(dataset.table("players")["name"])
    [listed] = player_lists.lists(dataset)[0].notes
    assert dataset.table("shots")["player_id"].value_counts()[listed] == 6


def test_the_command_line_says_which_encoding_it_used_and_takes_another(tmp_path, capsys, load):
    load({"a.csv": CENTRAL}, mapping=METRES)
    (file := tmp_path / "a.csv").write_bytes(CENTRAL.decode().encode("cp1250"))
    assert cli.main(["shots", str(file)]) == 0
    out, err = capsys.readouterr()
    assert "Luka Perić" in out and "Windows-1250" in err and "Perić" in err
    assert cli.main(["shots", str(file), "--encoding", "CP1252"]) == 0
    assert "Luka Periæ" in capsys.readouterr().out
