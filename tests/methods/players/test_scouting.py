import io
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

from fairshot.errors import BadFile
from fairshot.ingest.sheets.player_table import read_player_table
from fairshot.methods.players import ages, peers

PLAYERS = pd.DataFrame(
    {
        "name": ["Danilo", "Danilo", "Sergio Agüero", "N'Golo Kanté"],
        "teams": [["Manchester City"], ["Manchester United"], ["Manchester City"], []],
    },
    ["p:1", "p:2", "p:3", "p:4"],
)


def test_percentiles_are_mid_ranks_among_the_regulars_of_a_position():
    values = pd.DataFrame({"a": np.random.default_rng(0).poisson(4, 60).astype(float)})
    positions, regular = pd.Series(["Forward", "Defender"] * 30), pd.Series(np.arange(60) < 40)
    expected = [
        stats.percentileofscore(values["a"][regular & (positions == position)], value, "mean")
        for value, position in zip(values["a"], positions, strict=True)
    ]
    assert list(peers.percentiles(values, positions, regular)["a"]) == pytest.approx(expected)
    assert peers.percentiles(values, positions, pd.Series(np.arange(60) < 8))["a"].isna().all()


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        ([("sergio aguero", None, None, 30), ("NGolo Kante", "Chelsea", None, 25)], ["p:3", "p:4"]),
        ([("Danilo", None, None, 30)], [ages.AMBIGUOUS]),
        ([("Danilo", "Manchester", None, 30)], [ages.AMBIGUOUS]),
        ([("Danilo", "Man Utd", None, 30), ("Danilo", "Man City FC", None, 20)], ["p:2", "p:1"]),
        ([("Danilo", None, "2", 30)], ["p:2"]),
        ([("Sergio Agüero", "Manchester United", None, 30)], [ages.OTHER_CLUB]),
        ([("Somebody Else", None, "3", 30)], [ages.UNKNOWN]),
        ([("Sergio Agüero", None, None, 30), ("Sergio Agüero", None, None, 19)], [ages.CONFLICT] * 2),
    ],
)
def test_two_players_of_one_name_are_never_confused(rows, found):
    told = ages.identify(pd.DataFrame(rows, columns=["player", "team", "id", "years"]), PLAYERS)
    assert list(told["player_id"].fillna(told["problem"])) == found


@pytest.mark.parametrize(
    "text",
    [
        "Player,Date of birth\nA,2000-06-15\nB,2000-06-16\nC,\n",
        "Our squad\n\nName;DOB;Age\nA;15/06/2000;30\nB;16/06/2000;\n",
        'First name,Last name,Date of birth (age)\n,A,"Jun 15, 2000 (24)"\n,B,"Jun 16, 2000 (24)"\n',
        "Rk,Player,Age,Born\n1,A,25-001,2000\n2,B,24-364,2000\n",
        "Player,Age\nA,25\nB,24\nSquad Total,24.5\nTotal,49\n",
        "Player,Born\nA,2000\nB,2001\n",
    ],
)
def test_ages_come_from_dates_ages_or_years(text):
    assert list(ages.age_on(date(2025, 6, 15), read_player_table(text.encode()))) == [25, 24]


def test_a_workbook_is_read_from_whichever_sheet_has_the_players():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Id", "Player", "Birth date"], [7, "Muñoz", date(2001, 2, 3)]):
        sheet.append(row)
    book.save(content)
    [person] = read_player_table(content.getvalue()).itertuples()
    assert (person.id, person.player, person.born) == ("7", "Muñoz", date(2001, 2, 3))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Player,Goals\nA,3\n", "Date of birth, Born or Age"),
        ("Player,Age\nA,250\n", "row 2: age is '250'"),
        ("Player,DOB\nA,01/02/2000\n", "whether day or month"),
        ("Player,DOB\nA,March 2000\n", "neither a whole date nor a year"),
        ("Player,DOB\nA,2150-01-01\n", "Write the year in full"),
    ],
)
def test_a_bad_player_table_names_the_cause(text, cause):
    with pytest.raises(BadFile, match=cause):
        read_player_table(text.encode())
