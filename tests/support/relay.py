"""A real SMTP server on loopback, standing in for the relay."""

import queue
import socket

from aiosmtpd.controller import Controller

from tests.support.system import Letter


class Relay:
    def __init__(self):
        # Bound but not listening: the port stays ours, and refuses connections, while the relay is down.
        self._reservation = socket.socket()
        self._reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reservation.bind(("127.0.0.1", 0))
        self.port = self._reservation.getsockname()[1]
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.letters, self.rcpt_answer, self._controller = queue.Queue(), None, None
        # For letters to Ada: a function of the letter that gives the answer to its text, or None.
        self.data_answer, self.connections, self.utf8 = lambda letter: None, set(), True

    def start(self):
        self._controller = Controller(
            self, hostname="127.0.0.1", port=self.port, ready_timeout=30, enable_SMTPUTF8=self.utf8
        )
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    def close(self):
        self.stop()
        self._reservation.close()

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.connections.add(session.peer)
        if self.rcpt_answer and address.startswith("ada"):
            return await self.rcpt_answer() if callable(self.rcpt_answer) else self.rcpt_answer
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        letter = Letter(envelope.original_content)
        if letter.to.startswith("ada") and (answer := self.data_answer(letter)):
            return answer
        self.letters.put(letter)
        return "250 OK"

    def taken(self):
        return [self.letters.get() for _ in range(self.letters.qsize())]
