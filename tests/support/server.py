"""A web server on loopback, which answers from a table."""

import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer

import trustme


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # a survey asks a dozen things at once

    def server_bind(self):
        TCPServer.server_bind(self)  # without looking the address's name up
        self.server_port = self.server_address[1]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.answers.get(self.path, 404)
        if isinstance(answer, list):  # one for each request, the last for ever
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        with suppress(OSError):  # the client may have given up
            if callable(answer):
                answer(self)
            else:
                self.reply(*(answer, "") if isinstance(answer, int) else (200, answer))

    def reply(self, status, text, **headers):
        body = text.encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(answers, *, self_signed=False, at=("127.0.0.1", 0), context=None):
    """An answer is a text, a status, a function of the handler, or a list of these."""
    with _Server(at, _Handler) as server:
        if self_signed:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.answers, server.asked = answers, []
        server.url = f"http{'s' if self_signed else ''}://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
