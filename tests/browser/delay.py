"""Puts a slow network between the browser and a JupyterLab on this machine."""

import copy
import queue
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress


def _carry(source, target, seconds):
    """Pass bytes on, each `seconds` after it came, until the source closes."""
    on_the_way = queue.SimpleQueue()

    def deliver():
        with suppress(OSError):
            for due, data in iter(on_the_way.get, None):
                time.sleep(max(due - time.monotonic(), 0))
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    courier = threading.Thread(target=deliver, daemon=True)
    courier.start()
    with suppress(OSError):
        while data := source.recv(1 << 16):
            on_the_way.put((time.monotonic() + seconds, data))
    on_the_way.put(None)
    courier.join()


@contextmanager
def delayed(lab, seconds):
    """The same lab, with this delay each way."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", lab.address["port"])) as server:
                outward = self.request, server, seconds
                threading.Thread(target=_carry, args=outward, daemon=True).start()
                _carry(server, self.request, seconds)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        distant = copy.copy(lab)
        distant.address = lab.address | {"url": f"http://127.0.0.1:{relay.server_address[1]}/"}
        try:
            yield distant
        finally:
            relay.shutdown()
