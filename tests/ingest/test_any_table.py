import pandas as pd
import pytest

from fairshot.ingest.sheets import any_table, delimited

ROWS = "".join(f"P{n % 3},{n},{n % 2}\n" for n in range(8))
TABLE = f"Shots\nplayer,x,goal\n{ROWS}player,x,goal\n{ROWS}Total,56,8\nSource: made up\n".encode()


@pytest.mark.parametrize("at_once", [1, 4, 16, 17])
def test_a_table_read_in_blocks_is_the_same_and_still_loses_its_footers(monkeypatch, at_once):
    whole = any_table.read(TABLE)
    monkeypatch.setattr(delimited, "BLOCK_ROWS", at_once)
    in_blocks = any_table.read(TABLE)
    pd.testing.assert_frame_equal(in_blocks.cells, whole.cells)
    assert in_blocks.numbers["x"].tolist() == [*range(8)] * 2
    assert [note.split()[1] for note in in_blocks.notes] == ["21", "20"]
