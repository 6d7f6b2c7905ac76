"""`pbem serve` as a real process, and the ways to reach it from outside."""

import json
import os
import re
import smtplib
import subprocess
import sys
import urllib.request
from pathlib import Path

# How long to wait for something that should come at once, before calling it a failure.
PATIENCE = 60


class Server:
    def __init__(self, folder, relay=None, program=None):
        self.folder, self.program = folder, program or Path(sys.executable).with_name("pbem")
        self.settings = {"PBEM_HTTP_LISTEN": "127.0.0.1:0", "PBEM_SMTP_LISTEN": "127.0.0.1:0"}
        # Whole games would spend most of their time on pictures.
        self.settings["PBEM_PICTURES"] = "off"
        self.settings |= {"PBEM_SMTP_RELAY": relay.url} if relay else {}
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def start(self):
        self.process = subprocess.Popen(
            [self.program, "serve"], cwd=self.folder, env=os.environ | self.settings, stdout=subprocess.PIPE, text=True
        )
        greeting = "".join(self.process.stdout.readline() for _ in range(4))
        self.url = re.search(r"http://[\d.:]+", greeting)[0]
        self.smtp_port = int(re.search(r"Mail in +127.0.0.1:(\d+)", greeting)[1])
        self.operator = (
            (self.folder / os.environ.get("PBEM_DATA_DIR", "pbem-data") / "operator-token").read_text().strip()
        )
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    __enter__ = start

    def __exit__(self, *details):
        self.kill()

    def get(self, path, token=None, body=None, key=None):
        headers = {"Authorization": f"Bearer {token or self.operator}", **({"Idempotency-Key": key} if key else {})}
        request = urllib.request.Request(self.url + path, body and json.dumps(body).encode(), headers)
        with self._opener.open(request, timeout=PATIENCE * 2) as response:
            return json.load(response)

    def create(self, *seats, **options):
        created = self.get("/api/v1/games", body={"ruleset": "warlords", "seats": seats, "options": options})
        self.game = f"/api/v1/games/{created['id']}"
        return [seat["token"] for seat in created["seats"]]

    def events(self, token=None):
        events, after = [], 0
        while after is not None:
            page = self.get(f"{self.game}/events?after={after}", token)
            events, after = events + page["events"], page["next"]
        return events

    def mail(self, message):
        with smtplib.SMTP("127.0.0.1", self.smtp_port, "localhost", PATIENCE) as smtp:
            smtp.send_message(message)
