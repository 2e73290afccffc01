"""The gate in front of a stand-in app. No request leaves the process."""

import asyncio

import pytest
from starlette.requests import HTTPConnection

from fairshot.shell import gate, signing_in
from fairshot.workspace import Workspace, address
from fairshot.workspace.people import keys, members


def gated():
    async def app(scope, receive, send):
        assert b"origin" not in dict(scope["headers"])
        await send({"type": "http.response.start", "status": 200, "headers": []})

    for layer in reversed(gate.middleware(Workspace.open())):
        app = layer.cls(app, **layer.kwargs)
    return app


def request(path="/", query="", kind="http", method="GET", app=None, **headers):
    """The status, or the websocket's fate, and the headers."""
    sent, app = [], app or gated()

    async def send(message):
        sent.append(message)

    pairs = [(name.encode(), value.encode()) for name, value in ({"host": "127.0.0.1:8501"} | headers).items()]
    scope = {
        "type": kind,
        "scheme": "http",
        "method": method,
        "path": path,
        "query_string": query.encode(),
        "headers": pairs,
    }
    asyncio.run(app(scope, None, send))
    return sent[0].get("status", sent[0]["type"]), {k.decode(): v.decode() for k, v in sent[0].get("headers", [])}


@pytest.fixture
def cookie(monkeypatch):
    monkeypatch.setattr(signing_in, "WRONG_GUESS_S", 0)
    monkeypatch.setattr(gate.st, "get_option", {"server.address": "127.0.0.1"}.get)
    return request(query=f"key={keys.make(Workspace.open())}")[1]["set-cookie"].partition(";")[0]


def test_the_key_is_swapped_for_a_cookie_and_leaves_the_address(cookie):
    key = keys.make(Workspace.open())
    status, headers = request("//leaderboard", f"team=A+B&key={key}")
    assert (status, headers["location"]) == (303, "/leaderboard?team=A+B")
    assert "HttpOnly" in headers["set-cookie"] and key not in headers["set-cookie"]
    assert request(cookie=cookie, origin="http://127.0.0.1:8501")[0] == 200


@pytest.mark.parametrize(
    "path", ["/", "/data", "/media/a.csv", "/_stcore/upload_file/a/b", "/_stcore/health", "/key", "/something", "//s/a"]
)
def test_nothing_is_open_without_the_key(cookie, path):
    assert (
        request(path)[0] == request(path, "key=wr%C3%B6ng")[0] == request(path, "key=", cookie=cookie + "0")[0] == 401
    )
    assert request(path, kind="websocket")[0] == "websocket.close"


@pytest.mark.parametrize("origin", ["http://127.0.0.1:9999", "http://localhost:8501", "null"])
def test_another_origin_is_refused_even_when_signed_in(cookie, origin):
    assert request(cookie=cookie, origin=origin)[0] == 403
    assert request(kind="websocket", cookie=cookie, origin=origin)[0] == "websocket.close"


def test_on_loopback_another_host_name_is_refused(cookie):
    assert request(cookie=cookie, host="rebound.invalid:8501")[0] == 400


def test_the_public_address_is_accepted_as_host_and_as_origin(cookie):
    address.set_public_url(Workspace.open(), "HTTPS://Club.invalid:443/")
    assert (
        request(cookie=cookie, host="club.invalid")[0]
        == request(cookie=cookie, origin="https://club.invalid")[0]
        == 200
    )
    assert request(cookie=cookie, origin="http://club.invalid")[0] == 403
    assert request(host="club.invalid")[0] == 401
    assert "Secure" in request(query=f"key={keys.make(Workspace.open())}", host="club.invalid")[1]["set-cookie"]


@pytest.mark.parametrize("path", ["/s", "/s/", "/s/a/b", "/s/../data", "/s/../_stcore/stream", "/s/é"])
def test_nothing_under_links_reaches_the_app(cookie, path):
    assert request(path, cookie=cookie)[0] == 404
    assert request(path, kind="websocket")[0] == "websocket.close"


def test_a_spent_or_wrong_key_leaves_the_address_of_someone_who_is_signed_in(cookie):
    status, headers = request("/data", "key=spent&tab=A", cookie=cookie)
    assert (status, headers["location"], headers.get("set-cookie")) == (303, "/data?tab=A", None)


def test_an_invitation_signs_in_once_and_is_no_cookie(cookie):
    for name, path, method in (("Ann", "/", "GET"), ("Bob", "/join", "POST")):
        invitation = members.add(Workspace.open(), name, "viewer")
        assert request(cookie=f"{cookie.partition('=')[0]}={invitation}")[0] == 401
        assert request("/join", f"key={invitation}")[0] == request(query=f"key={invitation}", method="HEAD")[0] == 200
        assert [request(path, f"key={invitation}", method=method)[0] for _ in range(2)] == [303, 401]


def test_changing_the_key_signs_out_my_other_browsers_and_nobody_else(cookie):
    def signed_in(key):
        return request(query=f"key={key}")[1]["set-cookie"].partition(";")[0]

    old, ours = keys.make(Workspace.open()), {"cookie": cookie, "origin": "http://127.0.0.1:8501"}
    other, colleague = signed_in(old), signed_in(members.add(Workspace.open(), "Ann", "viewer"))
    request("/key", "do=change", method="POST", cookie=cookie)  # no origin: not from our form
    assert request(cookie=other)[0] == 200
    assert [request("/key", "do=change", method="POST", **ours)[0] for _ in range(2)] == [200, 200]
    assert [request(cookie=it)[0] for it in (cookie, other, colleague)] == [200, 401, 200]
    assert request(query=f"key={old}")[0] == 401
    request("/key", "do=sign-out", method="POST", **ours)
    assert request(cookie=cookie)[0] == 401


def test_wrong_guesses_wait_in_turn_and_the_right_key_does_not(monkeypatch):
    door, asleep, most, really_sleep = signing_in.Door(Workspace.open()), [], [], asyncio.sleep

    async def sleep(seconds):
        asleep.append(seconds)
        most.append(len(asleep))
        await really_sleep(0)
        asleep.pop()

    async def offer(key):
        scope = {
            "type": "http",
            "scheme": "http",
            "path": "/",
            "query_string": f"key={key}".encode(),
            "headers": [(b"host", b"localhost")],
        }
        return (await door.answer_or_person(HTTPConnection(scope))).status_code

    async def crowd():
        return await asyncio.gather(*map(offer, [*range(25), keys.make(Workspace.open())]))

    monkeypatch.setattr(asyncio, "sleep", sleep)
    assert asyncio.run(crowd()) == [401] * 20 + [429] * 5 + [303]
    assert most == [1] * 20


def test_a_catalogue_that_goes_while_the_app_runs_lets_nobody_in_and_is_named_in_the_log(
    cookie, home, monkeypatch, caplog
):
    layers = gate.middleware(workspace := Workspace.open())
    monkeypatch.setattr(gate, "middleware", lambda _: layers)
    monkeypatch.setattr(Workspace, "open", lambda: workspace)
    workspace.close()
    workspace.catalogue.unlink()
    assert request(cookie=cookie)[0] == request("/s/token")[0] == 503
    assert "Restore a backup" in caplog.text
