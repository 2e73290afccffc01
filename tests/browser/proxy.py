"""A proxy on loopback that rewrites Host and adds nothing, so that the app sees what looks like a local browser."""

import contextlib
import re
import select
import socket
import socketserver
import threading


@contextlib.contextmanager
def proxy(port, to_port):
    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", to_port)) as app:
                while ready := select.select([self.request, app], [], [], 300)[0]:
                    if not (data := ready[0].recv(2**20)):
                        return
                    if ready[0] is app:
                        self.request.sendall(data)
                    else:
                        app.sendall(re.sub(rb"(?i)\r\nHost: [^\r]*", b"\r\nHost: 127.0.0.1:%d" % to_port, data))

    with socketserver.ThreadingTCPServer(("127.0.0.1", port), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
