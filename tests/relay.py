"""A real SMTP server on loopback, standing in for the relay."""

import queue
import socket

from aiosmtpd.controller import Controller

from tests.service import Letter


class Relay:
    def __init__(self):
        # Bound but not listening: the port stays ours, and refuses connections, while the relay is down.
        self._reservation = socket.socket()
        self._reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reservation.bind(("127.0.0.1", 0))
        self.port = self._reservation.getsockname()[1]
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.letters, self.rcpt_answer, self._controller = queue.Queue(), None, None

    def start(self):
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30)
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    def close(self):
        self.stop()
        self._reservation.close()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.rcpt_answer and address.startswith("ada"):
            return self.rcpt_answer
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.letters.put(Letter(envelope.original_content))
        return "250 OK"

    def taken(self):
        return [self.letters.get() for _ in range(self.letters.qsize())]
