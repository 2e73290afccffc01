import io
import zipfile

import pytest

from fairshot.ingest.files import archives
from tests.inputs import Match, zipped

GAME = Match().shot().bytes()


def test_strays_and_broken_360_files_are_skipped(load):
    strays = {
        "__MACOSX/events/._1001.json": b"\x00\x05",
        "data/three-sixty/1001.json": b'[{"event_uuid": "a", ',
        "360/1002.json": b'[{"event_uuid": "a", ',
        "data/competitions.json": b'[{"competition_gender": "male"}]',
        "README.md": b"# Hello",
        "notes.txt": b"Hello",
        ".DS_Store": b"\x00",
    }
    files = load({"open-data.zip": zipped({"data/events/1001.json": GAME} | strays)}).table("files")
    assert files["status"].value_counts().to_dict() == {"skipped": len(strays), "read": 1}


def test_one_bad_file_in_a_zip_is_named_and_the_rest_are_read(add):
    report = add({"s.zip": zipped({"events/1001.json": GAME, "events/1002.json": GAME[:-9]})})
    assert report.new_matches == 1
    assert [problem.partition(":")[0] for problem in report.problems] == ["s.zip/events/1002.json"]


def test_a_zip_of_zips_is_read_and_nothing_is_written_under_an_entrys_name(load, tmp_path):
    assert len(load({"all.zip": zipped({"a.zip": zipped({"../../1001.json": GAME})})}).table("shots")) == 1
    assert not list(tmp_path.rglob("1001.json"))


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_UPLOAD_BYTES", 10, "for one upload"),
        ("MAX_FILE_BYTES", 1000, "for one file"),
        ("MAX_UNPACKED_BYTES", 1000, "unpacks to more"),
        ("MAX_FILES", 1, "more than the limit of 1 files"),
        ("MAX_NESTING", 1, "nested"),
    ],
)
def test_past_a_limit_the_upload_is_refused(add, monkeypatch, limit, value, cause):
    monkeypatch.setattr(archives, limit, value)
    report = add({"all.zip": zipped({"a.zip": zipped({"1001.json": GAME})})})
    assert report.files_read == 0
    assert cause in report.problems[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"1001.json": GAME})[:-40], "damaged or incomplete zip"),
        (zipped({}), "nothing in it"),
        (zipped({"photo.jpg": b"x"}), "no file that Fairshot reads"),
        (zipped({"[Content_Types].xml": b"x"}), "not an Excel workbook"),
    ],
    ids=range(4),
)
def test_useless_archives_say_why(add, content, cause):
    [problem] = add({"a.zip": content}).problems
    assert problem.startswith("a.zip: ") and cause in problem


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_every_way_of_compressing_is_read_and_damage_to_an_entry_is_found(add, method):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        archive.writestr("1001.json", GAME)
        archive.writestr("1002.json", Match("b").shot().bytes())
        archive.getinfo("1002.json").CRC ^= 1
        archive.writestr("1003.json", Match("c").shot().bytes())
        inside = archive.getinfo("1003.json").header_offset + 60
    content.getbuffer()[inside : inside + 40] = b"\xff" * 40
    report = add({"s.zip": content.getvalue()})
    assert report.new_matches == 1
    assert [problem.partition(" (")[0] for problem in report.problems] == [
        f"s.zip/{number}.json: is a damaged or incomplete zip" for number in (1002, 1003)
    ]
