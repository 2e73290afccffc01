"""The table of `python -m benchmarks`, and the inputs of its `scale`. Nothing is timed here."""

import json

import pytest

from benchmarks import __main__ as command
from benchmarks import real_data, scale_inputs, xg_speed
from benchmarks.measured import Measured
from tests.inputs import Match


@pytest.mark.parametrize(
    ("row", "verdict", "status"),
    [
        (Measured("Reading", "kloppy", 31.2, at_least=25), "31.2 at least 25 yes", 0),
        (Measured("Reading", "kloppy", 24.9, at_least=25), "24.9 at least 25 NO", 1),
        (Measured("Growth", "a tenth", 12.1, at_most=12), "12.1 at most 12 NO", 1),
        (Measured("Growth", "a tenth", float("nan"), at_most=12), "nan at most 12 NO", 1),
        (Measured("Fitting", "LightGBM", 3900.0), "LightGBM 3,900", 0),
    ],
)
def test_a_missed_target_is_marked_and_fails_the_command(monkeypatch, capsys, row, verdict, status):
    monkeypatch.setattr(real_data, "STATSBOMB", ["present"])
    monkeypatch.setattr(xg_speed, "measure", lambda: [row])
    assert command.main(["xg"]) == status
    assert " ".join(capsys.readouterr().out.split()).endswith(verdict)


def test_copies_of_a_match_share_no_match_team_player_or_shot(load):
    match = Match().shot(frame=[("keeper", [119, 40])])
    match.events[-1]["player"]["name"] = 'Jo "Tank" Muñoz'
    template = scale_inputs.relabelled_events(json.dumps(match.events).encode())
    dataset = load({f"{copy}1001.json": template.replace(scale_inputs.COPY, b"%d" % copy) for copy in (10, 11)})
    assert [len(dataset.table(name)) for name in ("matches", "teams", "players", "shots")] == [2, 4, 44, 2]
    assert {'Jo "Tank" Muñoz 10', 'Jo "Tank" Muñoz 11'} < set(dataset.table("players")["name"])
