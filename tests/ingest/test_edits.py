import pytest

from fairshot.datasets.dataset import open_dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import editing
from fairshot.features.data.analysis.checks import checks
from fairshot.spelling import alike
from tests.ingest.test_overlaps import METRES, shots
from tests.inputs import Match, as_csv


def after(load, *uploads):
    for name, rows in uploads:
        dataset = load({name: as_csv(rows)}, mapping=METRES)
    return dataset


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


def test_a_missing_frame_is_pointed_out(load):
    game = Match().shot(frame=[("keeper", [119, 40])]).shot(at=700)
    assert checks(load({"1001.json": game.bytes()})).without_frame == 1
