import io
import random
import re

import pandas as pd
import pptx
import pypdfium2
import pytest
from PIL import Image

import fairshot
from fairshot.datasets import fixtures
from fairshot.errors import FairshotError
from fairshot.presentation import colour, team_colours
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts.bars import bars
from fairshot.presentation.charts.theme import BLUE, ORANGE
from fairshot.presentation.reports import briefing, club, formats, logos, report, sharing
from fairshot.presentation.reports.building import Builder
from fairshot.presentation.reports.sharing import Draft
from fairshot.presentation.view import Briefing, Chart, Column, Heading, Point, Points, Table, View
from fairshot.shell import cli
from fairshot.workspace.jobs import Runner
from fairshot.workspace.people import members
from fairshot.workspace.records import links
from tests.inputs import as_csv, understat_season

MARKUP = '#read("/data.json") *a* $x$ <b> // @c ] = d'


@pytest.fixture
def dataset(load):
    return load({"epl.csv": as_csv(understat_season(6))})


def pages(content):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)]


def slides(content):
    """The text of each, its tables' cells too."""

    def texts(shape):
        return [it.text for it in shape.table.iter_cells()] if shape.has_table else [getattr(shape, "text", "")]

    return ["\n".join(it for shape in slide.shapes for it in texts(shape)) for slide in opened(content).slides]


def opened(content):
    return pptx.Presentation(io.BytesIO(content))


def section(dataset, *blocks, headline="The finding"):
    return report.freeze(View(dataset, headline, f"Detail. {analyst_only('Press it.')}", ["A note."], blocks, "How"))


def test_what_a_user_wrote_stays_text_and_instructions_stay_out(dataset):
    table = Table(MARKUP, pd.DataFrame({"a": [MARKUP + "\x07"]}), [Column("a", MARKUP)])
    made = section(dataset, table, Points("P", [Point(MARKUP)]), Chart("C", bars(pd.Series({"a": 1.0}), "x")))
    document = Draft(dataset, [made], MARKUP, MARKUP).document()
    for text in (" ".join(pages(formats.PDF.of(document))), " ".join(slides(formats.SLIDES.of(document)))):
        assert text.count(MARKUP) == 6 and "Press it" not in text and "x0007" not in text
        assert all(it in text for it in ("The finding", "A note.", "Data: Understat", "Method: How"))
        assert "Simulated" not in text


@pytest.mark.parametrize("name", ["Шевченко", "Παυλίδης", "Ødegaard Szczęsny", "זהבי", "صلاح", "손흥민", "三笘薫"])
def test_a_name_in_any_script_has_its_letters_in_a_pdf(dataset, name):
    """A letter that no font has is drawn as the same box as any other."""
    if max(name) > "\u3000":
        pytest.importorskip("noto_cjk_sans_jp_regular")
    page = pypdfium2.PdfDocument(formats.PDF.of(Draft(dataset, [], name).document()))[0]
    text = page.get_textpage()
    sizes = {(round(c - a, 1), round(d - b, 1)) for a, b, c, d in map(text.get_charbox, range(3))}
    assert len(sizes) > 1 and sorted(text.get_text_range(0, len(name))) == sorted(name)


@pytest.mark.parametrize(("columns", "rows"), [(1, 0), (3, 120), (40, 22)])
def test_no_cell_is_lost_or_off_the_page_however_wide_or_long_the_table(dataset, columns, rows):
    cells = pd.DataFrame({f"c{c}": [100_000 + 1_000 * c + r for r in range(rows)] for c in range(columns)})
    table = Table("T", cells, [Column(it, f"Long heading {it}", "%d") for it in cells])
    document = Draft(dataset, [section(dataset, table)], "Wide", "Long note. " * 150).document()
    deck, first = formats.SLIDES.of(document), 15 if rows > 25 else rows
    for texts, shown in ((pages(formats.PDF.of(document)), cells), (slides(deck), cells[:first])):
        assert set(re.findall(r"1\d{5}", " ".join(texts))) == set(map(str, shown.to_numpy().flat))
    assert ("The first 15 of 120 rows" in " ".join(slides(deck))) == (rows == 120)
    file = opened(deck)
    for shape in (it for slide in file.slides for it in slide.shapes):
        assert shape.left + shape.width <= file.slide_width and shape.top + shape.height <= file.slide_height


def test_every_page_and_slide_of_simulated_data_says_so_and_a_briefing_loses_no_row(small_league):
    table = Table("Shots", pd.DataFrame({"n": range(90)}), [Column("n", "N", "shot %d")], first_rows=5)
    rows = [(Points("P", [Point("Said")]), table), (Heading("Later"),), (Points("Q", [Point("More")]),)]
    made = briefing.freeze(Briefing(small_league, "H", blocks=rows, printed=rows))
    document = Draft(small_league, [made], "T").document()
    on_pages, on_slides = pages(formats.PDF.of(document)), slides(formats.SLIDES.of(document))
    for texts in (on_pages, on_slides):
        assert len(texts) > 1 and all("Simulated data" in it for it in texts)
        assert all(it in " ".join(texts) for it in ("The first 5 of 90 rows.", "Later", "More"))
    assert "shot 89" in " ".join(on_pages)


def test_the_command_goes_by_the_files_ending(load, tmp_path):
    dataset = load({"epl.csv": as_csv(understat_season(30))})
    for ending, read in ((".pdf", pages), (".PPTX", slides)):
        assert cli.main(["report", "Test", "-o", str(tmp_path / f"a{ending}")]) == 0
        assert "Sam Star" in " ".join(read((tmp_path / f"a{ending}").read_bytes()))
    with pytest.raises(FairshotError, match=r"not as \.docx"):
        fairshot.report(dataset, output=tmp_path / "a.docx")


def test_the_clubs_badge_and_colours_are_on_every_format_and_a_link_keeps_its_own(dataset):
    workspace, badge = dataset.workspace, io.BytesIO()
    Image.new("RGB", (90, 90), "#00ff00").save(badge, "PNG")
    logos.store(workspace, logos.CLUB, badge.getvalue())
    club.choose(workspace, "#C8102E", "#f6eb61")
    link = Draft(dataset, [section(dataset)], "Title").share()
    club.choose(workspace)
    document = sharing.OF_LINKS.get(workspace, dataset.id, link.token)
    drawn = pypdfium2.PdfDocument(formats.PDF.of(document))[0].render(1).to_pil().convert("RGB")
    assert {(200, 16, 46), (246, 235, 97), (0, 255, 0)} <= {it for _, it in drawn.getcolors(10**6)}
    master = opened(formats.SLIDES.of(document)).slide_master
    assert "Club" in [it.name for it in master.shapes] and b"#c8102e" in formats.HTML.of(document)
    assert any(b"C8102E" in it.target_part.blob for it in master.part.rels.values())
    links.revoke(workspace, link.token)
    assert not sharing.OF_LINKS.has(workspace, dataset.id, link.token)
    with pytest.raises(FairshotError, match="two colours"):
        club.choose(workspace, "red;}", "#ffffff")


def test_my_team_takes_a_club_colour_only_where_it_can_be_seen_and_told_from_the_others(dataset):
    assert colour.contrast("#000000", "#ffffff") == pytest.approx(21)
    assert colour.contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)
    assert team_colours.palette(("#000000", "#ffffff"))[0] == BLUE
    assert team_colours.palette(("#ffffff", "#f78f1e"))[1] == BLUE
    rng, taken = random.Random(0), 0
    for _ in range(60):
        own, *others = team_colours.palette((f"#{rng.randrange(2**24):06x}",))
        taken += own != BLUE
        assert min(colour.contrast(own, it) for it in ("#ffffff", "#0e1117")) >= 3
        assert own == BLUE or min(colour.difference(own, it) for it in others) >= 20
    mine, other = fixtures.team_labels(dataset).index[:2]
    club.choose(dataset.workspace, "#c8102e", "#ffffff")
    assert taken > 35 and team_colours.of(dataset, mine) == (BLUE, ORANGE)
    fixtures.set_my_team(dataset, mine)
    assert team_colours.of(dataset, mine)[0] == team_colours.of(dataset, other, mine)[1] == "#c8102e"


def test_a_built_report_is_reordered_cut_and_written_in(dataset):
    charts = [Chart(title, bars(pd.Series({"a": 1.0}), "x")) for title in ("Keep", "Drop")]
    one, other_window = Builder(dataset), Builder(dataset.reloaded())
    for headline in ("First", "Second", "Third", "First"):
        one.add_view(section(dataset, *charts, headline=headline), "Team")
    first, second, third = (it.id for it in one.outline().entries)
    other_window.move(third, 0)
    one.remove(second)
    one.add_text(before=first)
    other_window.edit(one.outline().entries[1].id, text=MARKUP)
    one.edit(first, left_out=("Drop",))
    assert [[it.title for it in made.pictures] for made in one.sections()] == [["Keep", "Drop"], [], ["Keep"]]
    document = Draft(dataset, one.sections(), "Monday").document()
    for text in (" ".join(pages(formats.PDF.of(document))), " ".join(slides(formats.SLIDES.of(document)))):
        assert text.index("Third") < text.index(MARKUP) < text.index("First") and "Second" not in text
    assert b"<b> //" not in formats.HTML.of(document)
    members.add(dataset.workspace, "Kim", "analyst")
    assert Builder(dataset.with_runner(Runner(dataset.workspace.acting_as("Kim")))).sections() == []
