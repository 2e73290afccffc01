import pytest

import fairshot
from fairshot.errors import FairshotError
from fairshot.features.feeds import records, schedule
from fairshot.features.feeds.analysis import routine
from fairshot.workspace.records import links
from fairshot.workspace.records.saved import Template
from tests.inputs import as_csv, understat_season


def test_a_new_match_waits_as_a_report_until_it_is_sent_and_again_if_it_is_corrected(drop, load, runner):
    rows = understat_season(40)
    ids = sorted({row["match_id"] for row in rows})
    newest = [row for row in rows if row["match_id"] == ids[-1]]
    dataset = load({"epl.csv": as_csv([row for row in rows if row["match_id"] not in ids[:10] + ids[-1:]])})
    team_id = dataset.table("teams").set_index("name")["team_id"][newest[0]["h_team"]]
    dataset.save(Template("Monday", team_id, (), "For the staff", "Coach", 7))
    fairshot.follow(dataset, template="monday")

    def runs():
        fairshot.sync("Test")
        assert not schedule.due_datasets(runner.workspace)
        return records.routine(runner.workspace, dataset.id).runs

    (drop / "old.csv").write_bytes(as_csv([row for row in rows if row["match_id"] in ids[:10]]))
    assert runs() == ()
    (drop / "new.csv").write_bytes(as_csv(newest))
    [first] = runs()
    assert newest[0]["h_team"] in first.title and runs() == (first,) and links.listed(runner.workspace) == []

    load({"other.csv": as_csv([it | {"h_team": "X", "a_team": "Y"} for it in understat_season(1, 5000)])})
    with pytest.raises(FairshotError, match="made again"):
        routine.send(dataset, first.id)
    assert schedule.due_datasets(runner.workspace) == [dataset.id]
    [again] = runs()
    for _ in range(2):
        routine.send(dataset, again.id)
    [link] = links.listed(runner.workspace)
    assert (link.title, link.recipient, [it.token for it in runs()]) == (first.title, "Coach", [link.token])

    routine.dismiss(dataset, again.id)
    (drop / "new.csv").write_bytes(as_csv([newest[0] | {"X": 0.7}, *newest[1:]]))
    assert [it.corrected for it in runs()] == [True] and len(links.listed(runner.workspace)) == 1
