import pytest

from fairshot.errors import BadFile
from fairshot.ingest.sheets.rankings import read_ranking


@pytest.mark.parametrize(
    "text",
    [
        "Player,Rank\nBo,2\nÅsa,1\nCy,3\n",
        "My list\n\nNAME ; Rating\nCy;6,5\n;\nÅsa;10\nBo;7\n",
        "Player\nÅsa\nBo\nCy\n",
        "Åsa\nBo\n\nCy",
        "Best finishers\n3. Cy\n1. Åsa\n2) Bo\n",
        "#,Player,Club\n1,Åsa,X\n2,Bo,Y\n3,Cy,Z\n",
        "Rk\tPlayer\n3rd\tCy\n1st\tÅsa\n2nd\tBo\n",
    ],
)
def test_rankings_as_scouts_write_them(text):
    assert read_ranking(text.encode()).set_index("name")["rank"].to_dict() == {"Åsa": 1, "Bo": 2, "Cy": 3}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Player,Rank\nA,1\nB,top\n", "row 3: rank is 'top'"),
        ("Player,Finishing\nA,7\nB,9\nC,4\n", "unclear whether"),
        ("A,7\nB,9\n", "no Player or Name column"),
        ("", "0 name"),
    ],
)
def test_an_unclear_ranking_is_refused(text, cause):
    with pytest.raises(BadFile, match=cause):
        read_ranking(text.encode())
