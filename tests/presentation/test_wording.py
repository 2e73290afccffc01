"""What every sentence and cell goes through on its way to a reader."""

import io

import pandas as pd
import pytest

from fairshot import spreadsheet
from fairshot.datasets import fixtures
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match
from fairshot.features.xg.analysis import explain
from fairshot.features.xg.views import explain as explain_views
from fairshot.presentation.audience import analyst_only, for_analyst, for_coach
from fairshot.presentation.charts import shap_plots, theme
from fairshot.presentation.commands import note
from fairshot.presentation.reports import briefing, report
from fairshot.presentation.typography import isolated
from fairshot.presentation.view import Column, View
from fairshot.shell import cli
from tests.charts import layers
from tests.inputs import as_csv, understat_row, understat_season

HEBREW, ARABIC = "מ. בן-חיים", "محمد صلاح"
METRES = {"coordinates": {"system": "metres"}}


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("+0.0 (-0.0 to +0.3).", "0.0 (0.0 to +0.3)."),
        ("by -0% or -0.00, or -0.", "by 0% or 0.00, or 0."),
        ("-0.04 (-0,5) and +0.5 or -05", "−0.04 (−0,5) and +0.5 or −05"),
        *((kept, kept) for kept in ("won 3-0", "2024-01-05", "90+0", "1e-05", "a 4-4-2", "--port")),
    ],
)
def test_a_minus_is_a_true_one_and_only_a_zero_loses_its_sign(written, read):
    assert for_analyst(written) == for_coach(written) == theme.text(written) == read


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (1234.0, "%,d", "1,234"),
        (1.26, "%+.1f", "+1.3"),
        (54.31, "%.1f%%", "54.3%"),
        (None, "%d", "–"),
        (-0.04, "%+.1f", "0.0"),
        (-0.4, "%.0f%%", "0%"),
        (-0.06, "%+.1f", "-0.1"),
        ("-0", None, "-0"),
    ],
)
def test_cells(value, style, text):
    assert Column("a", "A", style).written(pd.Series([value])) == [text]


def test_no_negative_zero_on_a_bar_or_in_a_csv():
    chart = shap_plots.waterfall(-2, pd.Series({"a": -0.001, "b": 0.5}))
    assert list(layers(chart, "text")[0]["text"]) == ["0.00", "+0.50"]
    assert spreadsheet.to_csv(pd.DataFrame({"a": [-0.0, -0.004]})) == "a\n0\n-0.004\n"


def test_an_instruction_reaches_the_analyst_and_never_the_coach(load, capsys):
    said = " ".join(["Few shots.", analyst_only("Feed me."), "So be careful."])
    note(said)
    assert for_analyst(said) == capsys.readouterr().err.strip() == "Few shots. Feed me. So be careful."
    dataset = load({"a.csv": as_csv(understat_season(2))})
    view = View(dataset, "Add Mann scores.", said, [said], method=said)
    page = report.html(dataset.workspace, "T", "", [report.freeze(view)])
    assert page.count("Few shots. So be careful.") == 3 and "Feed me" not in page and "Add Mann scores." in page


def test_each_name_is_isolated_by_itself_and_cannot_bring_its_own_direction():
    assert isolated(f"By {HEBREW}, {ARABIC}. {HEBREW} 3") == f"By <{HEBREW}>, <{ARABIC}>. <{HEBREW}> 3".translate(
        {ord("<"): 0x2067, ord(">"): 0x2069}
    )
    assert isolated("Zoë\u202e won 3–1") == "Zoë won 3–1"
    assert isolated(f"{HEBREW}, {ARABIC}") == f"\u2067{HEBREW}, {ARABIC}\u2069"


def test_the_commands_data_gains_no_invisible_characters(tmp_path, capsys):
    (file := tmp_path / "a.csv").write_bytes(as_csv(understat_season(star=ARABIC)))
    assert cli.main(["leaderboard", str(file)]) == 0
    printed = capsys.readouterr()
    assert f",{ARABIC}," in printed.out and (printed.out + printed.err).replace("\n", "").isprintable()


def test_pairs_of_figures_say_whose_is_first_though_the_title_has_the_home_side_first(load):
    played = {"match_id": 1, "h_team": "Reds", "a_team": "Blues", "h_goals": 2, "a_goals": 1, "result": "Goal"}
    dataset = load({"a.csv": as_csv([understat_row(n, **played, h_a=side) for n, side in enumerate("hha")])})
    away = fixtures.sides(dataset).query("team == 'Blues'").iloc[0]
    view = match.match(match_story(dataset, away["match_id"], away["team_id"]))
    section = briefing.freeze(view)
    assert view.title.startswith("Reds v Blues") and section.figures_caption.startswith("Blues first, then Reds.")
    assert dict(section.figures)["Score"] == dict(section.figures)["Shots"] == "1 – 2"


def test_a_sheet_without_teams_reads_naturally_and_keeps_its_id_through_the_shots_command(load, capsys):
    dataset = load({"a.csv": b"x,y,goal\n90,30,1\n85,40,0\n"}, mapping=METRES)
    story = match_story(dataset, dataset.table("matches")["match_id"].iloc[0])
    assert match.match(story).headline.startswith("This team played the opposition")
    assert cli.main(["shots", "--dataset", "Test"]) == 0
    printed = capsys.readouterr().out
    assert set(pd.read_csv(io.StringIO(printed))["team"]) == {"Unnamed team"}
    again = load({"b.csv": printed.encode()}, "Again")
    assert set(again.table("shots")["team_id"]) == set(dataset.table("shots")["team_id"]) == {"sheet:unnamed team"}


def test_explain_says_why_it_has_no_penalties(load):
    explained = explain.explanation(load({"a.csv": as_csv(understat_season(4))}))
    assert "Penalties are not here" in explain_views.overall(explained).detail
