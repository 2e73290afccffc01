"""Every page on awkward datasets: it draws or refuses as the table here says, and its report equals it."""

from pathlib import Path

import pytest

from fairshot import simulation
from tests.ingest.test_providers import OPTA_MATCH
from tests.inputs import Match, as_csv, fixtures, team_totals, understat_row, understat_season
from tests.pages import visiting
from tests.pages.visiting import DRAWS, PAGES, REFUSES
from tests.provider_inputs import opta, whoscored_files

DATASETS = {
    "one match": {"1001.json": Match().shot(frame=[("keeper", [119, 40])], outcome="Goal").shot(211).bytes()},
    "no shots": {"1001.json": Match().bytes()},
    "no matches": {"m.json": fixtures((1001, 0, 0))},
    "no goals": {"a.csv": as_csv([row | {"result": "SavedShot"} for row in understat_season(20)])},
    "one player": {"a.csv": as_csv([row for row in understat_season() if row["player_id"] == 0])},
    "nobody named": {"a.csv": as_csv([understat_row(n, player="", player_id="", xG="", date="") for n in range(30)])},
    "totals": {"a.csv": team_totals()},
    "a few events": {"1001.json": Match().add("Block", 102).add("Block", 202).bytes()},
    "x and y alone": {"a.csv": b"x,y\n90,30\n85,40\n99,35\n", "m.json": b'{"coordinates": {"system": "metres"}}'},
    "one team's sheet": {
        "a.csv": as_csv(
            [
                {"player": n % 3, "x": 80 + n % 22, "y": 20 + n % 25, "goal": ("", 0, 0, 0, 0, 1)[n % 6]}
                for n in range(90)
            ]
        ),
        "m.json": b'{"coordinates": {"system": "metres"}}',
    },
    "no locations": {
        "a.csv": b"Minute,Player,Squad,xG,Outcome,Distance,Body Part,Notes\n"
        b"7,Ada,Reds,0.4,Goal,8,Head,\n45+2,Bea,Blues,0.03,Blocked,26,Left Foot,\n"
    },
    "another provider": whoscored_files([*(opta(1, 105 + n % 2 * 100, n) for n in range(90)), *OPTA_MATCH]),
    "one team": {"a.csv": as_csv([row for row in understat_season() if row["player_id"] < 5])},
    "a season of shots": {"a.csv": as_csv(understat_season())},
}

QUICK = ("one match", "no goals", "a season of shots")  # the others' further tabs are in the slow run


def expected(kind):
    """By page and tab, from the table in `what_pages_draw.txt`."""
    lines = Path(__file__).with_name("what_pages_draw.txt").read_text("utf-8").splitlines()
    [letter] = [line[0] for line in lines if line[1:] == f" = {kind}"]
    heading, *rows = ([cell.strip() for cell in line.split("|")] for line in lines if "|" in line)
    cells = {}
    for page, tab, outcomes in rows:
        cells.setdefault(page, {})[tab] = dict(zip(heading[2].split(), outcomes.split(), strict=True))[letter]
    return cells


@pytest.fixture
def visit(monkeypatch):
    return visiting.opener(monkeypatch)


@pytest.mark.parametrize(
    ("kind", "every_tab"),
    [
        *((kind, kind in QUICK) for kind in DATASETS),
        *(pytest.param(kind, True, marks=pytest.mark.slow) for kind in DATASETS if kind not in QUICK),
    ],
)
def test_every_page_draws_or_refuses_as_expected_and_its_report_equals_it(load, visit, kind, every_tab):
    load(DATASETS[kind])
    wanted, seen = expected(kind), {}
    for page in PAGES:
        tabs = list(wanted[page])
        visits = visiting.every_tab(visit, page) if every_tab else {tabs[0]: visit(page)}
        if list(visits) == [""]:  # what a page says before it has drawn its tabs goes for all of them
            visits = dict.fromkeys(tabs, visits[""])
        seen[page] = {tab: visits[tab].outcome if tab in visits else "absent" for tab in [*tabs, *visits]}
        if not every_tab:
            wanted[page], seen[page] = wanted[page][tabs[0]], seen[page][tabs[0]]
    assert seen == wanted


def test_a_report_has_the_order_and_the_search_of_its_page(load, visit):
    load(DATASETS["a season of shots"])
    page = visit("shortlist", sort_shortlist="name", find_shortlist="player 1").report
    assert "Sorted by Player." in page and ">Player 10<" in page and ">Player 20<" not in page


def check_a_full_dataset(visit):
    visits = {(page, tab): it for page in PAGES for tab, it in visiting.every_tab(visit, page).items()}
    assert [where for where, it in visits.items() if it.outcome == REFUSES] == [
        ("lists", "The list"),
        ("lists", "History and scores"),
        ("playlists", ""),
        ("search", "Squad"),
    ]
    reports = [it.report for it in visits.values() if it.report and it.outcome == DRAWS]
    assert len(reports) > 40
    return reports


@pytest.mark.slow
def test_every_tab_of_every_page_on_a_simulated_league(monkeypatch, league, visit):
    monkeypatch.setattr(simulation, "league", lambda *_, **__: league)
    assert all("Simulated data" in page for page in check_a_full_dataset(visit))


@pytest.mark.slow
def test_every_tab_of_every_page_on_a_real_season(monkeypatch, statsbomb_season, visit):
    monkeypatch.setenv("FAIRSHOT_HOME", str(statsbomb_season.workspace.folder))
    check_a_full_dataset(visit)
