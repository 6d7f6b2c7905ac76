"""The pages on a loopback port, and a visitor who has no scripts."""

import asyncio
import re
import threading
import urllib.error
import urllib.parse
import urllib.request
from dataclasses import replace
from http.cookiejar import CookieJar

from aiohttp import web
from selectolax.lexbor import LexborHTMLParser

from pbem.history.formats import installed
from pbem.service.people import access
from pbem.service.people.tokens import seat_token
from pbem.service.scheduling import sweep
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.notifier import Notifier
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage.rows import Commit
from pbem.web.app import application
from pbem.web.pages import Site
from tests.support.system import OPERATOR

TOKEN = "Operator-Token"
SHIPPED = [id for id, format in installed().items() if format.is_shipped]


class Host:
    """Bots answer at once, as under `pbem serve`. Letters are written only when the test asks for them."""

    def __init__(self, system, maildir=None):
        self.system, self.maildir, self.loop = system, maildir, asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever)

    def __enter__(self):
        self.thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self.loop).result()
        return self

    async def _start(self):
        service, notifier = self.system.service, Notifier()
        service.store.on_write = notifier.notify
        self.runner = web.AppRunner(
            application(service, lambda: TOKEN, notifier, OPERATOR, self.maildir), access_log=None
        )
        await self.runner.setup()
        await web.TCPSite(self.runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self.runner.addresses[0][1]}"
        service.config = replace(service.config, public_url=self.url)
        self.bots = asyncio.create_task(self._play_bots())

    async def _play_bots(self):
        while True:
            await asyncio.sleep(0.02)
            for id in self.system.store.games.due(self.system.time):
                await asyncio.to_thread(sweep.advance, self.system.service, id, deadlines=False)

    async def _stop(self):
        self.bots.cancel()
        await self.runner.cleanup()
        await self.loop.shutdown_default_executor()

    def __exit__(self, *details):
        asyncio.run_coroutine_threadsafe(self._stop(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    def link(self, seat):
        """It opens the seat at once, as a letter's link does not."""
        return f"{self.url}/open/{seat_token(self.system.store.games.seats(self.system.id)[seat])}"

    def sign_in_link(self, email):
        """Without its letter."""
        uow = UnitOfWork(self.system.service, Actor("http"))
        access.sign_in(uow, email, with_token=False)
        self.system.store.commit(Commit(tokens=uow.changes.tokens))
        return re.search(r'http[^"]+', uow.changes.memos[0].sections.decode())[0]

    @property
    def operator_link(self):
        return f"{self.url}/open/{Site(self.system.service, lambda: TOKEN).operator_pass}"

    def visitor(self):
        return Visitor(self.url)

    def seat(self, seat):
        return self.visitor().get(self.link(seat))

    def signed_in(self, email):
        return self.visitor().get(self.sign_in_link(email)).press("That is me")


class Visitor:
    def __init__(self, base):
        self.base, self.jar = base, CookieJar()
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.jar)
        )

    def get(self, address, data=None, **headers):
        headers = {"Accept": "text/html", **{name.replace("_", "-"): value for name, value in headers.items()}}
        request = urllib.request.Request(urllib.parse.urljoin(self.base, address), data, headers)
        try:
            response = self.opener.open(request, timeout=60)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return Page(self, response)


class Page:
    def __init__(self, visitor, response):
        self.visitor, self.status, self.headers = visitor, response.status, response.headers
        self.url, self.raw = response.url, response.read()
        self.html = self.raw.decode()
        self.tree = LexborHTMLParser(self.html)
        self.words = self.text("body")

    def text(self, selector):
        return " ".join(" ".join(node.text() for node in self.tree.css(selector)).split())

    def box(self, name="orders"):
        return self.tree.css_first(f"textarea[name={name}]").text()

    def get(self, address):
        return self.visitor.get(urllib.parse.urljoin(self.url, address))

    def follow(self, words):
        return self.get(next(link for link in self.tree.css("a") if words in link.text()).attributes["href"])

    def press(self, words, headers=(), file=None, **typed):
        """Submit the form of the first button with these words, as a browser would."""
        form, button = next((f, b) for f in self.tree.css("form") for b in f.css("button") if words in b.text())
        fields = {}
        for node in (*form.css("input[name], textarea[name], select[name]"), button):
            about = node.attributes
            if node.tag == "select":
                option = node.css_first("[selected]") or node.css_first("option")
                fields[about["name"]] = option.attributes.get("value", option.text()) or ""
            elif "name" in about and about.get("type") not in ("file", "checkbox"):
                fields[about["name"]] = node.text() if node.tag == "textarea" else about.get("value") or ""
        fields = {name: value.replace("\n", "\r\n").encode() for name, value in (fields | typed).items()}
        action, headers = urllib.parse.urljoin(self.url, form.attributes["action"]), dict(headers)
        if "enctype" not in form.attributes:
            return self.visitor.get(action, urllib.parse.urlencode(fields).encode(), **headers)
        parts = [(f'name="{name}"', value) for name, value in fields.items()]
        parts.append((f'name="file"; filename="{"" if file is None else "list.txt"}"', file or b""))
        body = b"".join(
            b"--edge\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % (name.encode(), data)
            for name, data in parts
        )
        return self.visitor.get(
            action, body + b"--edge--\r\n", Content_Type="multipart/form-data; boundary=edge", **headers
        )
