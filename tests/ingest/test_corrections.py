import pytest

from fairshot.analysis import editing, importing, mapping_step, xg
from fairshot.analysis.checks import alike, checks
from fairshot.analysis.dataset import open_dataset
from fairshot.errors import FairshotError
from fairshot.ingest.own.coordinates import Coordinates
from fairshot.ingest.own.mapping import SheetMapping
from tests.inputs import Match, as_csv, fixtures, understat_row

METRES = {"coordinates": {"system": "metres"}}


def shots(count=8, start=0, **columns):
    return [
        {"player": f"P{n % 3}", "minute": n + 1, "x": 80 + n % 20, "y": 20 + n % 29, "result": "Saved"} | columns
        for n in range(start, start + count)
    ]


def after(load, *uploads):
    for name, rows in uploads:
        dataset = load({name: as_csv(rows)}, mapping=METRES)
    return dataset


@pytest.mark.parametrize(
    ("name", "columns"), [("week (1).csv", {}), ("fixed.csv", {}), ("week.csv", {"date": "2024-03-02", "team": "Reds"})]
)
def test_a_corrected_sheet_replaces_its_earlier_version(load, name, columns):
    first = shots(**columns)
    corrected = [first[0] | {"x": 99, "result": "Goal"}, *first[2:]]
    dataset = after(load, ("week.csv", first), (name, corrected))
    assert (len(dataset.table("matches")), len(dataset.table("shots")), dataset.table("shots")["goal"].sum()) == (
        1,
        7,
        1,
    )
    editing.set_undone(dataset, editing.history(dataset)[-1].number, True)
    assert len(open_dataset(dataset.runner, "Test").table("shots")) == 8


def test_a_corrected_date_does_not_leave_the_old_match_behind(load, add):
    after(load, ("a.csv", shots(date="2024-03-02")))
    assert add({"b.csv": as_csv(shots(date="2024-03-09"))}).replaced == ["a.csv"]


@pytest.mark.parametrize(
    ("earlier", "later", "matches", "total"),
    [
        (("shots.csv", shots()), ("shots.csv", shots(start=40)), 2, 16),  # next week's, under the same name
        (("shots.csv", shots()), ("shots.csv", shots(30)), 1, 30),  # a sheet that grows
        (("a.csv", shots(match=1, team="A")), ("b.csv", shots(start=40, match=1, team="B", opponent="C")), 2, 16),
        (
            ("first half.csv", shots(match=1, shot_id=1)),
            ("second half.csv", shots(start=50, match=1, shot_id=1)),
            1,
            16,
        ),
        (
            ("last two.csv", shots(match=1) + shots(start=20, match=2)),
            ("last two.csv", shots(start=20, match=2) + shots(start=40, match=3)),
            3,
            24,
        ),
        (("shots.csv", shots(match=1)), ("shots.csv", shots(start=50, match=1)), 1, 16),  # the second half
        (
            ("shots.csv", shots(match=1, team="A", opponent="B")),
            ("shots.csv", shots(match=1, team="B", opponent="A", y=40)),
            1,
            16,
        ),
    ],
    ids=range(7),
)
def test_what_is_no_correction_loses_nothing(load, earlier, later, matches, total):
    dataset = after(load, earlier, later)
    assert (len(dataset.table("matches")), len(dataset.table("shots"))) == (matches, total)


def test_an_understat_file_under_its_old_name_drops_what_was_taken_out(load):
    rows = [understat_row(n, X=0.8 + n / 100) for n in range(8)]
    load({"shots.csv": as_csv(rows)})
    assert len(load({"shots.csv": as_csv(rows[1:])}).table("shots")) == 7
    assert len(load({"shots.csv": as_csv([understat_row(20, player_id=3)])}).table("shots")) == 8  # another player's


def test_another_mapping_replaces_the_first_and_the_model_that_learnt_from_it(load, runner):
    dataset = after(load, ("a.csv", shots()))
    first_model = xg.scored(dataset).pin
    delivery = mapping_step.map_again(dataset, mapping_step.own_sheets(dataset).iloc[0])
    [waiting] = importing.import_delivery(runner, delivery).unmapped
    layout = mapping_step.sheet_of(runner, delivery, waiting).layout
    importing.import_delivery(
        runner,
        mapping_step.with_mapping(runner, delivery, [waiting], SheetMapping(Coordinates("0-100"), layout=layout)),
    )
    dataset = open_dataset(runner, "Test")
    assert len(dataset.table("shots")) == 8 and dataset.table("shots")["x"].min() == pytest.approx(84)
    assert first_model not in xg.pins(dataset)


def test_identical_rows_count_as_two_shots_and_are_pointed_out(load):
    rows = shots()
    found = checks(dataset := after(load, ("a.csv", [*rows, rows[0], rows[1] | {"x": 45, "minute": 80}])))
    assert (len(dataset.table("shots")), len(found.repeats), found.own_half["x"].tolist()) == (10, 1, [45])
    editing.leave_out(dataset, list(found.repeats["shot_id"]), "a repeated row")
    assert checks(open_dataset(dataset.runner, "Test")).repeats.empty


def test_a_shot_left_out_stays_out_when_next_week_uses_its_number_again(load):
    def week(number):
        return [row | {"id": n} for n, row in enumerate(shots(start=20 * number, match=number))]

    editing.leave_out(after(load, ("0.csv", week(0))), ["sheet:3"], "tagged twice")
    dataset = after(load, ("1.csv", week(1)), ("0 again.csv", week(0)))
    assert dataset.table("excluded_shots")[["match_id", "minute"]].values.tolist() == [["sheet:0", 4]]
    assert len(dataset.table("shots")) == 15


def test_two_spellings_are_offered_for_a_merge_that_can_be_undone(load, runner):
    rows = (
        shots(3, player="Mo Salah")
        + shots(1, 5, player="M. Salah")
        + shots(2, 9, player="H10")
        + shots(2, 12, player="H11")
    )
    dataset = after(load, ("a.csv", rows))
    [pair] = checks(dataset).spellings.itertuples()
    editing.merge(dataset, pair.absorbed, pair.kept)
    merged = open_dataset(runner, "Test")
    assert merged.table("shots")["player_id"].value_counts().iloc[0] == 4 and "mo salah" in pair.kept
    assert checks(merged).spellings.empty
    editing.set_undone(merged, editing.history(merged)[-1].number, True)
    assert open_dataset(runner, "Test").table("shots")["player_id"].nunique() == 4


def test_players_who_were_on_the_pitch_together_cannot_be_merged(load):
    with pytest.raises(FairshotError, match="same match"):
        editing.merge(load({"1001.json": Match().shot().bytes()}), "statsbomb:110", "statsbomb:111")


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Martinelli", "Martineli", True),
        ("Saka", "Bukayo Saka", True),
        ("Smith, Jo", "Jo Smith", True),
        ("A. Smith", "B. Smith", False),
        ("Reds U16", "Reds U18", False),
        ("Sam", "Samantha Kerr", False),
    ],
)
def test_names_that_could_be_one(one, other, same):
    assert alike(one, other) == same


def test_a_match_from_two_providers_and_a_missing_frame_are_pointed_out(load):
    game = Match().shot(frame=[("keeper", [119, 40])]).shot(at=700)
    found = checks(
        load(
            {
                "1001.json": game.bytes(),
                "m.json": fixtures((1001, 0, 0)),
                "u.csv": as_csv([understat_row(date="2024-03-02")]),
            }
        )
    )
    assert (len(found.covered_twice), found.without_frame) == (1, 1)
