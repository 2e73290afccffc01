"""A proxy on loopback that rewrites Host and adds nothing, so that the app sees what looks like a local browser."""

import contextlib
import re
import select
import socket
import socketserver
import threading


@contextlib.contextmanager
def proxy(port, to_port, tls=None):
    """With `tls`, a server's SSL context, it speaks HTTPS to the browser and passes Host on, as Caddy does."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", to_port)) as app:
                browser = tls.wrap_socket(self.request, server_side=True) if tls else self.request
                while ready := select.select([browser, app], [], [], 300)[0]:
                    if not (data := ready[0].recv(2**20)):
                        return
                    if ready[0] is app:
                        browser.sendall(data)
                    else:
                        own = b"\r\nHost: 127.0.0.1:%d" % to_port
                        app.sendall(data if tls else re.sub(rb"(?i)\r\nHost: [^\r]*", own, data))

    with socketserver.ThreadingTCPServer(("127.0.0.1", port), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
