"""A stand-in for StatsBomb's open data, on loopback."""

import json
import threading
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.inputs import Match, fixtures

MATCHES = range(1001, 1007)
_SEASON = {"competition_id": 2, "season_id": 27, "competition_name": "Test League", "season_name": "2023/2024"}


@contextmanager
def serving():
    """`server.faults` lists, for a path, how its next requests go wrong: a status, "cut" for half a body, or a
    status with the Retry-After to send.
    """
    files = {
        "/competitions.json": json.dumps([_SEASON]).encode(),
        "/matches/2/27.json": fixtures(*((m, 1, 0) for m in MATCHES)),
    }
    files |= {f"/events/{m}.json": Match(str(m)).shot(outcome="Goal").bytes() for m in MATCHES}
    files |= {f"/lineups/{m}.json": b'[{"team_id": 1, "lineup": []}]' for m in MATCHES}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked[self.path] += 1
            fault = server.faults[self.path].pop(0) if server.faults.get(self.path) else None
            if isinstance(fault, tuple):
                self.send_response(fault[0])
                self.send_header("Retry-After", fault[1])
                return self.end_headers()
            if isinstance(fault, int) or self.path not in files:
                return self.send_error(fault or 404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(files[self.path])))
            self.end_headers()
            return self.wfile.write(files[self.path][: 50 if fault else None])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.faults, server.url = Counter(), {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
