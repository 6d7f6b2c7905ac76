"""Debian's Firefox, driven over WebDriver BiDi. Playwright drives only its own build of it."""

import asyncio
import itertools
import json
import re
import subprocess
import time

import aiohttp

from tests.end_to_end.server import PATIENCE


class Firefox:
    """One tab, of a phone's size. `errors` collects what its scripts throw."""

    def __init__(self, program, profile):
        command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
        self.log = profile / "log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        self.loop, self.ids, self.errors = asyncio.new_event_loop(), itertools.count(1), []

    def __enter__(self):
        try:
            address = _until(lambda: re.search(r"ws://127\.0\.0\.1:\d+", self.log.read_text()), "Firefox's port")[0]
            self.loop.run_until_complete(self._connect(f"{address}/session"))
            self.call("session.new", capabilities={})
            self.call("session.subscribe", events=["log.entryAdded"])
            self.context = self.call("browsingContext.create", type="tab")["context"]
            self.call("browsingContext.setViewport", context=self.context, viewport={"width": 390, "height": 720})
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *details):
        self.loop.run_until_complete(self.session.close())
        self.loop.close()
        self.process.terminate()
        self.process.wait()

    async def _connect(self, address):
        self.session = aiohttp.ClientSession()
        self.socket = await self.session.ws_connect(address, max_msg_size=0)

    async def _call(self, method, params):
        await self.socket.send_json({"id": (id := next(self.ids)), "method": method, "params": params})
        while (answer := await self.socket.receive_json(timeout=PATIENCE)).get("id") != id:
            if answer.get("params", {}).get("type") == "javascript":
                self.errors.append(answer["params"]["text"])
        return answer

    def call(self, method, **params):
        answer = self.loop.run_until_complete(self._call(method, params))
        if answer["type"] != "success":
            raise ConnectionError(answer["message"])
        return answer["result"]

    def goto(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def value(self, expression):
        """In it, `$` finds an element. None if it throws, as it may while a page is loading."""
        script = f"(($) => JSON.stringify({expression}))((selector) => document.querySelector(selector))"
        try:
            found = self.call(
                "script.evaluate", expression=script, target={"context": self.context}, awaitPromise=False
            )
        except ConnectionError:
            return None
        return json.loads(found.get("result", {}).get("value", "null"))

    def wait_for(self, expression):
        return _until(lambda: self.value(expression), expression)

    def _act(self, source):
        self.call("input.performActions", context=self.context, actions=[source])

    def click(self, selector):
        element = f"$({json.dumps(selector)})"
        box = self.wait_for(f"({element}.scrollIntoView({{block: 'center'}}), {element}.getBoundingClientRect())")
        move = {"type": "pointerMove", "x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        press = [{"type": type, "button": 0} for type in ("pointerDown", "pointerUp")]
        self._act({"type": "pointer", "id": "mouse", "actions": [move, *press]})

    def type(self, text):
        keys = [{"type": type, "value": key} for key in text for type in ("keyDown", "keyUp")]
        self._act({"type": "key", "id": "keyboard", "actions": keys})


def _until(probe, what):
    end = time.monotonic() + PATIENCE
    while not (found := probe()):
        assert time.monotonic() < end, f"Waited in vain for {what}"
        time.sleep(0.05)
    return found
