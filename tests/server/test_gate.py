"""The gate in front of a stand-in app. No request leaves the process."""

import asyncio

import pytest

from fairshot.server import gate
from fairshot.workspace import Workspace


def request(path="/", query="", kind="http", **headers):
    """The status, or the websocket's fate, and the headers."""
    sent = []

    async def behind(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": []})

    async def send(message):
        sent.append(message)

    app = behind
    for layer in reversed(gate.middleware()):
        app = layer.cls(app, **layer.kwargs)
    pairs = [(name.encode(), value.encode()) for name, value in ({"host": "127.0.0.1:8501"} | headers).items()]
    scope = {
        "type": kind,
        "scheme": "http",
        "method": "GET",
        "path": path,
        "query_string": query.encode(),
        "headers": pairs,
    }
    asyncio.run(app(scope, None, send))
    return sent[0].get("status", sent[0]["type"]), {k.decode(): v.decode() for k, v in sent[0].get("headers", [])}


@pytest.fixture
def cookie(monkeypatch):
    monkeypatch.setattr(gate.st, "get_option", {"server.address": "127.0.0.1"}.get)
    return request(query=f"key={Workspace.open().key}")[1]["set-cookie"].partition(";")[0]


def test_the_key_is_swapped_for_a_cookie_and_leaves_the_address(cookie):
    key = Workspace.open().key
    status, headers = request("//leaderboard", f"team=A+B&key={key}")
    assert (status, headers["location"]) == (303, "/leaderboard?team=A+B")
    assert "HttpOnly" in headers["set-cookie"] and key not in headers["set-cookie"]
    assert request(cookie=cookie, origin="http://127.0.0.1:8501")[0] == 200


@pytest.mark.parametrize("path", ["/", "/data", "/media/a.csv", "/_stcore/upload_file/a/b", "/_stcore/health"])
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
