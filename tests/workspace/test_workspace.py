import os
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from fairshot.errors import FairshotError
from fairshot.workspace import Workspace, results
from fairshot.workspace.people import keys
from fairshot.workspace.records import datasets
from fairshot.workspace.results import Output
from tests.inputs import Match

GAME = {"1001.json": Match().shot().bytes()}


def test_many_first_starts_at_once_agree_on_one_catalogue(home):
    with ThreadPoolExecutor(8) as pool:
        names = set(pool.map(lambda _: keys.cookie_name(Workspace.open()), range(8)))
    assert len(names) == 1
    assert Workspace.open().read("PRAGMA journal_mode")[0][0] == "wal"
    assert os.name == "nt" or not home.stat().st_mode & 0o077


def test_a_result_appears_whole_or_not_at_all(runner):
    _, dataset_id = datasets.reserve(runner.workspace, "a")
    with pytest.raises(Exception, match="convert"):
        results.store(runner.workspace, dataset_id, "k", Output({"bad": pd.DataFrame({"a": [1, "x"]})}))
    assert not list((runner.workspace.dataset_folder(dataset_id) / "results").iterdir())


def test_results_that_were_cut_short_are_rebuilt_from_the_uploads(load, home):
    expected = load(GAME).table("shots")
    for file in home.rglob("shots.parquet"):
        file.write_bytes(b"PAR")
    pd.testing.assert_frame_equal(load(GAME).table("shots"), expected)


def test_names_are_only_text_and_cannot_collide(load, add, runner):
    name = "../'; DROP TABLE datasets; --"
    dataset = load(GAME, name)
    load(GAME, "Other")
    with pytest.raises(FairshotError, match="already a dataset"):
        datasets.rename(runner.workspace, dataset.id, " other ")
    assert set(datasets.listed(runner.workspace)) == {name, "Other"}
    add({"bad.json": b"{"}, "Came to nothing")
    datasets.rename(runner.workspace, dataset.id, "Came to nothing")
    assert datasets.listed(runner.workspace)["Came to nothing"] == dataset.id


def test_deleting_leaves_none_of_a_datasets_files_and_all_of_anothers(load, runner, home):
    doomed, other = load(GAME, "Doomed"), load(GAME, "Other")
    datasets.erase(runner.workspace, doomed.id)
    assert [folder.name for folder in (home / "datasets").iterdir()] == [other.id]
    assert list(datasets.listed(runner.workspace)) == ["Other"]
    assert len(other.table("shots")) == 1


@pytest.mark.parametrize(("few_cells", "groups"), [(0, [0, 1, 9] * 2), (300, [])])
def test_a_few_rows_are_read_from_their_own_row_groups_unless_the_table_is_small(
    runner, monkeypatch, few_cells, groups
):
    monkeypatch.setattr(results, "_FEW_CELLS", few_cells)
    monkeypatch.setattr(results, "_LEAST_ROWS_TOGETHER", 10)
    table = pd.DataFrame({"id": [f"m{n // 7}" for n in range(100)], "x": range(100)})
    table["kind"] = table["id"].astype("category")
    _, dataset_id = datasets.reserve(runner.workspace, "Rows")
    stored = results.store(runner.workspace, dataset_id, "key", results.Output({"t": table}))
    whole, real = [], results.pq.ParquetFile.read_row_group

    def counted(file, group, columns=None):
        whole.extend([] if columns else [group])
        return real(file, group, columns)

    monkeypatch.setattr(results.pq.ParquetFile, "read_row_group", counted)
    for column in ("id", "kind"):
        assert stored.rows("t", column, ["m1", "m14"])["x"].tolist() == [*range(7, 14), 98, 99]
        assert list(stored.rows("t", column, ["nobody"])) == list(table)
    assert whole == groups
