"""Videos, playlists, and what leaves the app of them."""

import functools
import http.server
import io
import re
import threading
import zipfile

import pandas as pd
import pytest
from kloppy import sportscode
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

import fairshot
from fairshot.datasets import videos
from fairshot.errors import FairshotError
from fairshot.features.finder.analysis import cutting, finding, playlists
from fairshot.questions import ask
from fairshot.shell.gate import Gate
from fairshot.workspace import Workspace, backup, video_folders
from fairshot.workspace.people import keys
from fairshot.workspace.records import deleted, links
from tests.features.finder.inputs import FILES, FIRST_HALF_S, short_match
from tests.videos import seconds_shown, write_clock

MATCH, KICK_OFFS_S = "statsbomb:1001", (20, 200)
NOTE = "=1+1 <b>&</b> %{pts} '\x07"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    write_clock(folder / "match.mp4", 320)
    return folder


@pytest.fixture
def match(load, folder):
    """With its video, and its three shots in a playlist."""
    dataset = load(FILES)
    fairshot.video_folders(add=folder)
    videos.attach(dataset, MATCH, [str(folder / "match.mp4")])
    for period, at_s in enumerate(KICK_OFFS_S, 1):
        videos.mark(dataset, MATCH, period, at_s)
    playlists.add(dataset, "Shots", playlists.clips(finding.find(dataset, ask(type="shot"))))
    return dataset


def shots(match):
    return playlists.named(match, "shots")


def client(workspace):
    return TestClient(Gate(PlainTextResponse("The app"), workspace, "127.0.0.1"), "http://127.0.0.1")


def times(xml):
    codes = sportscode.load(io.BytesIO(xml)).codes
    return [(it.timestamp.total_seconds(), it.end_timestamp.total_seconds()) for it in codes]


def test_order_trims_and_notes_are_kept_and_come_back_through_kloppy(match, tmp_path):
    first, _, last = shots(match).clips
    playlists.move(match, shots(match), last.id, 0)
    playlists.edit(match, shots(match), first.id, start_s=7.25, note=NOTE)
    assert playlists.add(match, " SHOTS", [first]) == 0
    for ending in ("xml", "csv"):
        fairshot.playlist(match, "Shots", output=tmp_path / f"out.{ending}")
    assert times((tmp_path / "out.xml").read_bytes()) == [(257, 267), (27.25, 35), (55, 65)]
    assert sportscode.load(tmp_path / "out.xml").codes[1].labels["Note"] == NOTE.replace("\x07", " ")
    table = pd.read_csv(tmp_path / "out.csv")
    assert list(table["start_s"]) == [257, 27.25, 55] and table["note"][1] == f"'{NOTE}"
    with pytest.raises(FairshotError, match="must end after it starts"):
        playlists.edit(match, shots(match), first.id, end_s=7)


def test_without_video_times_run_from_the_kick_off(load):
    xml = fairshot.find(load(FILES), query="Shots", format="sportscode")
    assert times(xml.encode()) == [(5, 15), (35, 45), (FIRST_HALF_S + 57, FIRST_HALF_S + 67)]


def test_each_video_gets_its_own_edit_list(match, load, folder, tmp_path):
    videos.attach(match, MATCH, [str(folder / "match.mp4"), "https://club.example/second.mp4"])
    assert videos.attached(match.workspace, match.id)[MATCH].kick_offs_s[:2] == (20, None)
    videos.mark(match, MATCH, 2, 3)
    both = load({"1002.json": short_match("b")})
    playlists.add(
        both, "Shots", playlists.clips(finding.find(both, ask(type="shot", result="success", matches="1002")))
    )
    fairshot.playlist(both, "Shots", output=tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert [times(archive.read(name)) for name in archive.namelist()] == [
            [(25, 35), (55, 65)],
            [(60, 70)],
            [(35, 45)],
        ]


def test_the_cut_video_holds_the_clips_seconds_and_no_others(match, tmp_path):
    playlists.move(match, shots(match), shots(match).clips[2].id, 0)
    playlists.edit(match, shots(match), shots(match).clips[0].id, note=NOTE)
    fairshot.playlist(match, "Shots", output=tmp_path / "out.mp4")
    assert seconds_shown(tmp_path / "out.mp4") == [*range(257, 267), *range(25, 35), *range(55, 65)]
    videos.mark(match, MATCH, 2, 900)
    with pytest.raises(FairshotError, match="could not be cut at 15:57"):
        cutting.film(match, shots(match).clips)


def test_a_video_at_an_address_is_cut_too(match, folder, tmp_path):
    serve = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    (tmp_path / "whole.mp4").write_bytes(cutting.content(cutting.film(match, shots(match).clips[:2])))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), serve) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        videos.attach(match, MATCH, [f"http://127.0.0.1:{server.server_port}/whole.mp4"])
        videos.mark(match, MATCH, 1, 0)
        (tmp_path / "out.mp4").write_bytes(cutting.content(cutting.film(match, shots(match).clips[:1])))
        server.shutdown()
    assert seconds_shown(tmp_path / "out.mp4") == [*range(30, 35), *range(55, 60)]


def test_a_link_plays_its_own_clips_and_nothing_else(match, tmp_path):
    playlists.add(match, "Other", shots(match).clips[:1])
    playlists.remove(match, shots(match), shots(match).clips[0].id)
    link, other = (fairshot.share(match, playlist=name).partition("8501")[2] for name in ("Shots", "Other"))
    coach = client(match.workspace)
    own, [others] = (re.findall(r'src="(\?clip=\w+)', coach.get(it).text) for it in (link, other))
    (tmp_path / "got.mp4").write_bytes(coach.get(link + own[1]).content)
    assert seconds_shown(tmp_path / "got.mp4") == list(range(257, 267))
    assert coach.get(link + own[0], headers={"Range": "bytes=10-19"}).status_code == 206
    assert [coach.get(link + it).status_code for it in (others, "?clip=../../catalogue.sqlite", "?clip=")] == [404] * 3
    assert coach.get(f"/video?dataset={match.id}&match={MATCH}&period=1").status_code == 401

    backup.back_up(match.workspace, tmp_path / "all.zip")
    backup.restore(tmp_path / "all.zip", Workspace(tmp_path / "restored"))
    assert client(Workspace.open(tmp_path / "restored")).get(link + own[1]).status_code == 200
    links.revoke(match.workspace, link.removeprefix("/s/"))
    assert [coach.get(it).status_code for it in (link + own[0], other + others)] == [404, 200]
    assert len(list(links.clip_folder(match.workspace, match.id).iterdir())) == 1
    deleted.delete_dataset(match.workspace, match.id, "Test")
    assert coach.get(other + others).status_code == 404


def test_a_report_carries_a_playlist_as_drawings_and_times(match, tmp_path):
    playlists.edit(match, shots(match), shots(match).clips[2].id, note=NOTE)
    fairshot.report(match, match="1001", playlist="shots", output=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count("<section") == 2 and page.count("<b>Step by step") == 3 and "<video" not in page
    assert "47′ (45:57 to 46:07)" in page and "&lt;b&gt;&amp;" in page


def test_a_large_file_is_sent_a_piece_at_a_time_and_only_from_a_named_folder(match, tmp_path):
    (named := tmp_path / "named").mkdir()
    with (named / "large.mp4").open("wb") as file:
        file.seek(5 * 10**9)
        file.write(b"the end")
    fairshot.video_folders(add=named)
    videos.attach(match, MATCH, [f'"{named / "large.mp4"}"'])
    analyst, at = client(match.workspace), f"/video?dataset={match.id}&match={MATCH}&period=2"
    analyst.get(f"/?key={keys.make(match.workspace)}")
    assert len(analyst.get(at, headers={"Range": "bytes=0-"}).content) == 4 * 2**20
    assert analyst.get(at, headers={"Range": f"bytes={5 * 10**9}-"}).content == b"the end"
    fairshot.video_folders(remove=named)
    assert analyst.get(at, headers={"Range": "bytes=0-"}).status_code == 404


def test_nothing_outside_the_folders_or_other_than_a_video_can_be_attached(match, tmp_path):
    (named := tmp_path / "named").mkdir()
    video_folders.add(match.workspace, named)
    for name in ("private.mp4", "named/notes.txt", "named too.mp4"):
        (tmp_path / name).touch()
    (named / "link.mp4").symlink_to(tmp_path / "private.mp4")
    for path in ("private.mp4", "named/link.mp4", "named/../private.mp4", "named too.mp4", "absent.mp4"):
        with pytest.raises(FairshotError, match="is not in a video folder"):
            videos.attach(match, MATCH, [str(tmp_path / path)])
    for source, said in (
        (named / "notes.txt", "not a video"),
        (f"file://{named}", "must start with"),
        ("http://[x", "must start"),
    ):
        with pytest.raises(FairshotError, match=said):
            videos.attach(match, MATCH, [str(source)])
    with pytest.raises(FairshotError, match="after the one before"):
        videos.mark(match, MATCH, 2, 10)


def test_links_to_a_moment():
    page, file = videos.Reel("https://www.youtube.com/watch?v=x&t=5", 0), videos.Reel("https://club.example/a.mp4", 0)
    assert page.link(3722.5) == "https://www.youtube.com/watch?v=x&t=3722s"
    assert file.link(videos.seconds("1:00:05")) == "https://club.example/a.mp4#t=3605"
    assert [videos.clock(videos.seconds(it)) for it in ("2:05", "59:59.96", "0:07.5")] == ["2:05", "60:00", "0:07.5"]
    with pytest.raises(FairshotError, match="not a time"):
        videos.seconds("1.30")
