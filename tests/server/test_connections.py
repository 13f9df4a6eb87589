"""A real server, with its limits shortened, and clients that stall."""

import os
import select
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest

from tests.support.app import Client, app_environment, signed, wait_for
from tests.support.postgres import free_port
from wellworn.usecases.app.tokens import create_token

HEADER_SECONDS, BODY_SECONDS = 1, 3
SERVE = f"""
from wellworn.__main__ import main
from wellworn.server import bodies, connections
connections.HEADER_SECONDS, bodies.MAX_SECONDS = {HEADER_SECONDS}, {BODY_SECONDS}
main()
"""
REQUEST = b"GET /healthz HTTP/1.1\r\nHost: wellworn\r\n"


@pytest.fixture
def port(github):
    port = free_port()
    argv = [sys.executable, "-c", SERVE, "serve", "--no-worker", "--port", str(port)]
    with subprocess.Popen(argv, env=os.environ | app_environment(github.url), stderr=subprocess.PIPE) as server:
        try:
            with closing((client := Client(port)).http):
                wait_for(lambda: server.poll() is not None or client.status("/healthz"), "the server")
            yield port
        finally:
            server.terminate()
        assert b"Traceback" not in server.stderr.read()


def is_closed(connection, drip):
    with suppress(ConnectionError):
        connection.sendall(drip)
        return bool(select.select([connection], [], [], 0)[0]) and not connection.recv(65536)
    return True


def test_a_client_that_stalls_is_cut_off_however_it_stalls(port, app, github, new, database):
    app.deliver(github.install(new))
    token = create_token(database, "acme/new", "dev-1").token
    post = "POST {} HTTP/1.1\r\nHost: wellworn\r\nAuthorization: Bearer {}\r\nContent-Length: 99999\r\n"
    post += "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n\r\n"
    stalls = {
        "sends nothing": (b"", b""),
        "stops in its headers": (REQUEST, b""),
        "drips its headers": (REQUEST + b"X-Slow: ", b"a"),
        "drips its second request": (REQUEST + b"\r\n" + REQUEST + b"X-Slow: ", b"a"),
        "drips a body that was refused": (post.format("/v1/cases", "unknown").encode(), b" "),
        "drips a body to the MCP endpoint": (post.format("/mcp", token).encode(), b" "),
    }
    still_open = {}
    for name, (start, drip) in stalls.items():
        still_open[name] = (socket.create_connection(("127.0.0.1", port)), drip)
        still_open[name][0].sendall(start)
    deadline = time.monotonic() + 60
    while still_open and time.monotonic() < deadline:
        time.sleep(0.1)
        for name in [name for name, client in still_open.items() if is_closed(*client)]:
            still_open.pop(name)[0].close()
    assert list(still_open) == []


def test_a_slow_body_and_a_busy_connection_outlast_the_limit_on_headers(port):
    def slowly():
        yield b"{"
        time.sleep(HEADER_SECONDS * 1.5)
        yield b"}"

    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", "/webhook", slowly(), signed("ping", b"{}"))
        for _ in range(15):
            answer = connection.getresponse()
            assert answer.status < 300, answer.read()
            answer.read()
            time.sleep(HEADER_SECONDS / 10)
            connection.request("GET", "/healthz")
