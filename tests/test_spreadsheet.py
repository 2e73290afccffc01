import pandas as pd

from fairshot import spreadsheet


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    table = pd.DataFrame({"=name": ["=1+1", " @x", "-2", "Ann", None], "gax": [-1.5, 2, 3, 4, None]})
    assert spreadsheet.to_csv(table).splitlines() == ["'=name,gax", "'=1+1,-1.5", "' @x,2", "'-2,3", "Ann,4", ","]
