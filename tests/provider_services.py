"""Stand-ins for StatsBomb's and Wyscout's services, on loopback."""

import base64
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

USER, PASSWORD = "analyst@club.invalid", "sésame-7Qx9-open"
TOKEN = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()


@contextmanager
def serving(needs_login=True):
    """`routes` gives a path's JSON, or a function from its query to that. `faults` lists how a path's next requests
    go wrong, as (status, headers, body). `asked` has each request's path, query, login and time.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path, query = urlsplit(self.path).path, dict(parse_qsl(urlsplit(self.path).query))
            login = self.headers.get("Authorization")
            server.asked.append((path, query, login, time.monotonic()))
            if needs_login and login != f"Basic {TOKEN}":
                status, headers, body = 401, {}, {"error": {"code": 401, "message": f"{login} is wrong"}}
            elif server.faults.get(path):
                status, headers, body = server.faults[path].pop(0)
            else:
                route = server.routes.get(path)
                status, headers, body = 404 if route is None else 200, {}, route(query) if callable(route) else route
            content = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for header in {"Content-Length": str(len(content)), **headers}.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.routes, server.faults, server.asked = {}, {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
