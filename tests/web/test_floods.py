"""No caller and no game holds up another. A flood's handlers are kept blocked, so nothing here is timed."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib import import_module

import aiohttp
import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.service.commands import outside_games
from pbem.service.lobby import creating
from pbem.service.people.seat_holders import void_tokens
from pbem.service.people.tokens import player_token, seat_token
from pbem.service.scheduling import sweep
from pbem.service.transactions import batching, fair_queue
from pbem.service.transactions.actor import SERVICE
from pbem.service.transactions.committing import transact
from pbem.service.transactions.fair_queue import REPEATS, REPEATS_ELSEWHERE
from pbem.service.transactions.unit_of_work import enrolled
from pbem.web.api import calls, openapi
from pbem.web.api.routes import ROUTES
from pbem.web.callers import WORKERS
from tests.web.conftest import OPERATOR, SEATS, Api

HTML = {"Accept": "text/html"}
FLOOD = {"X-Flood": "yes"}


class Gate:
    """Blocks the handler of each request that is marked as part of a flood."""

    def __init__(self, api, monkeypatch):
        self.api, self.open, self.entered, self.monkeypatch = api, threading.Event(), [], monkeypatch
        self.guard(calls.Call, "identified", lambda call: "X-Flood" in call.request.headers)
        self.guard(
            import_module("pbem.web.pages.middleware"),
            "made_page",
            lambda page, page_request, body: "X-Flood" in page_request.request.headers,
        )

    def guard(self, owner, name, applies):
        function = getattr(owner, name)

        def guarded(*arguments, **more):
            if applies(*arguments):
                self.entered.append(name)
                self.open.wait()
            return function(*arguments, **more)

        self.monkeypatch.setattr(owner, name, guarded)

    @asynccontextmanager
    async def flooded(self, requests, refusals=0):
        """Yields the refusals, once that many have come and a handler is blocked."""
        tasks = [asyncio.create_task(answered(request)) for request in requests]
        try:
            await until(lambda: self.entered and sum(task.done() for task in tasks) >= refusals)
            yield [task.result() for task in tasks if task.done()]
        finally:
            self.open.set()
            self.answers = await asyncio.gather(*tasks)


async def answered(request):
    await (response := await request).read()
    return response


async def until(is_so):
    for _ in range(3000):
        if is_so():
            return
        await asyncio.sleep(0.01)
    pytest.fail("It never came about.")


def bearer(token, **more):
    return {"Authorization": f"Bearer {token}", **more}


@pytest.fixture
async def gate(api, monkeypatch):
    monkeypatch.setattr(fair_queue, "SLOW_SECONDS", 0)
    monkeypatch.setattr(fair_queue, "BACKLOG_SECONDS", 0)
    # With one thread for background work, a flood that took any would stop it.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
    gate = Gate(api, monkeypatch)
    yield gate
    gate.open.set()


@pytest.fixture(autouse=True)
async def never_hang(api):
    watch = asyncio.get_running_loop().call_later(45, lambda: [task.cancel() for task in asyncio.all_tasks()])
    yield
    watch.cancel()


async def another_game(api, seats=SEATS):
    created, other = (
        await api.call("POST", "/games", OPERATOR, {"ruleset": "warlords", "seats": seats}, 201),
        Api(api.client),
    )
    other.game, (other.ada, other.ben) = f"/games/{created['id']}", (seat["token"] for seat in created["seats"])
    return other


async def others_go_on(api):
    """The opponent, a new game of the same people, a stranger, and the background."""
    await api.call("GET", api.game, api.ben)
    await api.order(api.ben, "2b", "deck Crypt; ready")
    other = await another_game(api, [{"name": "Cy"}, {"name": "Di"}])
    await other.order(other.ada, "2a", "deck Titans; ready")
    await api.call("GET", "/rulesets")
    assert (await api.client.get("/healthz")).status == 200


@pytest.mark.parametrize("route", [r for r in ROUTES if r.path.startswith("/games/")], ids=lambda r: r.handler.__name__)
async def test_a_flood_of_any_route_takes_one_thread_and_its_excess_is_refused(api, gate, route):
    path, headers = f"/api/v1{route.path.replace('/games/{id}', api.game)}", bearer(api.ada) | FLOOD
    requests = [api.client.request(route.method, path, headers=headers) for _ in range(24)]
    async with gate.flooded(requests, 23 - REPEATS) as refused:
        assert {(each.status, int(each.headers["Retry-After"]) > 0) for each in refused} == {(429, True)}
        await others_go_on(api)
        assert len(gate.entered) == 1
    assert sum(answer.status != 429 for answer in gate.answers) == 1 + REPEATS


@pytest.mark.parametrize(("path", "method"), [("/games", "POST"), ("/games", "GET"), ("/imports", "POST")])
async def test_a_flood_away_from_games_is_refused_too(api, gate, path, method):
    requests = [api.client.request(method, f"/api/v1{path}", headers=bearer(OPERATOR) | FLOOD) for _ in range(80)]
    async with gate.flooded(requests, 79 - REPEATS_ELSEWHERE) as refused:
        assert {each.status for each in refused} == {429}
        await api.order(api.ben, "2b", "deck Crypt; ready")
        assert (await api.position(), len(gate.entered)) == (3, 1)


async def test_one_persons_games_and_tokens_make_one_share(api, gate, system):
    games, own = [await another_game(api) for _ in range(10)], enrolled(system.service, "ada@example.org")
    tokens = [(game, token) for game in games for token in (game.ada, game.ada, player_token(own, system.time))]
    requests = [api.client.get(f"/api/v1{game.game}/hint", headers=bearer(token) | FLOOD) for game, token in tokens]
    async with gate.flooded(requests, 20 - REPEATS):
        await others_go_on(api)
        await api.call("GET", api.game, api.ada)
        assert len(gate.entered) == 2


@pytest.mark.both_databases
@pytest.mark.parametrize("query", ["", "?dry_run=true"])
async def test_orders_that_are_slow_to_read_do_not_keep_the_opponent_from_moving(api, gate, query):
    gate.guard(batching, "take", lambda request, uow: request.seat == 0 and request.game in api.game)
    body = {"prompt": "2a", "orders": "deck Titans; ready"}
    path = f"/api/v1{api.game}/orders{query}"
    async with gate.flooded([api.client.post(path, json=body, headers=bearer(api.ada)) for _ in range(10)]):
        await others_go_on(api)
        await api.call("POST", f"{api.game}/commands", api.ben, {"text": "away for 5 days"})
    assert sorted(answer.status for answer in gate.answers) == [200] + [200 if query else 409] * 9


@pytest.mark.parametrize(
    ("owner", "name", "path", "body"),
    [(outside_games, "consider", "commands", {"text": "away for 5 days"}), (creating, "fork", "forks", {"at": 2})],
)
async def test_a_slow_write_keeps_neither_the_opponents_vote_nor_the_games_tasks_waiting(
    api, gate, system, owner, name, path, body
):
    gate.guard(owner, name, lambda *arguments: not gate.entered)
    async with gate.flooded(
        [
            api.client.post(
                f"/api/v1{api.game}/{path}", json=body, headers=bearer(OPERATOR if name == "fork" else api.ada)
            )
        ]
    ):
        await api.call("POST", f"{api.game}/commands", api.ben, {"text": "propose draw"})
        await asyncio.to_thread(sweep.advance, system.service, api.game.rpartition("/")[2])
    assert gate.answers[0].ok, await gate.answers[0].text()


async def test_a_refusal_does_nothing_and_leaves_its_key_unused(api, gate):
    path = f"/api/v1{api.game}/orders"
    async with gate.flooded([api.client.post(path, headers=bearer(api.ada) | FLOOD) for _ in range(14)], 1):
        refusal = await api.order(api.ada, "2a", "deck Titans; ready", 429, key="one")
        assert (refusal["code"], await api.position()) == ("too_many_requests", 2)
    assert (await api.order(api.ada, "2a", "deck Crypt; ready", key="one"))["position"] == 3


@pytest.mark.parametrize("token", ["none", "made up", "of another game"])
async def test_nobody_outside_a_game_uses_up_its_share(api, gate, token):
    others = [await another_game(api, [{"name": "Cy"}, {"name": "Di"}]) for _ in range(2)]
    tokens = {"none": [""], "made up": [f"{api.ada[:-32]}{letter * 32}" for letter in "abcdef"]}
    tokens = tokens.get(token, [other.ada for other in others])
    path, text = f"/api/v1{api.game}/orders", "deck Titans; ready\n" + "// a note\n" * 300
    requests = [
        api.client.post(path, json={"orders": text}, headers=bearer(each, **{"X-Forwarded-For": "192.0.2.1"}) | FLOOD)
        for each in tokens * (150 // len(tokens))
    ]
    async with gate.flooded(requests, 20):
        await api.order(api.ada, "2a", text)
        await others_go_on(api)


async def test_a_revoked_token_soon_stops_counting_against_its_owner(api, gate, system, monkeypatch):
    monkeypatch.setattr("pbem.web.callers.REMEMBERED_SECONDS", 0)
    await api.order(api.ada, "2a", "deck Titans; ready", query="?dry_run=true")
    id = api.game.rpartition("/")[2]
    transact(system.service, SERVICE, lambda uow: void_tokens(uow.open(id), 0, api=True), id)
    async with gate.flooded([api.client.get(f"/api/v1{api.game}", headers=bearer(api.ada) | FLOOD) for _ in range(24)]):
        await api.call("GET", api.game, seat_token(system.store.games.seats(id)[0]))
    assert {answer.status for answer in gate.answers} == {401}


async def test_ordinary_crowds_are_never_refused(api, gate):
    """Even though here any backlog at all counts as too long."""
    games = await asyncio.gather(*(another_game(api) for _ in range(50)))
    await asyncio.gather(*(game.position() for game in games))
    await asyncio.gather(*(game.order(game.ada, "2a", "deck Titans; ready") for game in games))
    answers = await asyncio.gather(*(api.order(api.ada, "2a", "deck Titans; ready", key="k") for _ in range(10)))
    assert answers == answers[:1] * 10


async def test_long_polls_hold_no_thread_and_count_as_no_work(api, gate, system, monkeypatch):
    looks, row = [], system.service.row
    monkeypatch.setattr(system.service, "row", lambda id: looks.append(id) or row(id))
    polls = asyncio.gather(*(api.call("GET", f"{api.game}?after=2&wait=60", api.ada) for _ in range(60)))
    await until(lambda: len(looks) >= 180 and not api.client.app[WORKERS].threads)
    await api.call("GET", api.game, api.ada)
    await api.order(api.ada, "2a", "deck Titans; ready")
    assert {answer["position"] for answer in await polls} == {3}


async def browser(api, token):
    """Its cookies as headers, and the fields of its order form."""
    opened = await api.client.get(f"/open/{token}", allow_redirects=False)
    api.client.session.cookie_jar.clear()
    headers = HTML | {"Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in opened.cookies.items())}
    page = LexborHTMLParser(await (await api.client.get(api.game, headers=headers)).text())
    return headers, hidden_fields(page.css_first("#orders"))


def hidden_fields(form):
    return {node.attributes["name"]: node.attributes["value"] or "" for node in form.css("input[type=hidden]")}


@pytest.mark.parametrize("page", ["", "/history", "/verify", "/export", "/check"])
async def test_a_flood_of_pages_is_refused_and_the_opponent_plays_on(api, gate, page):
    (ada, _), (ben, form) = await browser(api, api.ada), await browser(api, api.ben)
    method = "POST" if page == "/check" else "GET"
    requests = [api.client.request(method, api.game + page, headers=ada | FLOOD) for _ in range(24)]
    async with gate.flooded(requests, 23 - REPEATS) as refused:
        assert {(each.status, each.content_type, "Retry-After" in each.headers) for each in refused} == {
            (429, "text/html", True)
        }
        sent = await api.client.post(api.game, data=form | {"act": "send", "orders": "deck Crypt; ready"}, headers=ben)
        assert (sent.status, await api.position(), len(gate.entered)) == (200, 3, 1)


async def test_a_refused_form_keeps_what_was_typed_and_can_be_sent_again(api, gate):
    (ada, form), typed = await browser(api, api.ada), 'deck Titans\n// "<b>&\nready'
    async with gate.flooded([api.client.post(api.game, headers=ada | FLOOD) for _ in range(14)], 1):
        refusal = await api.client.post(api.game, data=form | {"act": "send", "orders": typed}, headers=ada)
        page = LexborHTMLParser(await refusal.text())
        assert (refusal.status, page.css_first("textarea").text(), await api.position()) == (429, typed, 2)
        with_file = aiohttp.FormData(form | {"orders": typed})
        with_file.add_field("file", b"deck Crypt", filename="deck.txt")
        other = LexborHTMLParser(await (await api.client.post(api.game, data=with_file, headers=ada)).text())
        assert (other.css_first("textarea").text(), other.css("main form")) == (typed, [])
    again = page.css_first("main form")
    await api.client.post(again.attributes["action"], data=hidden_fields(again), headers=ada)
    assert await api.position() == 3


async def test_strangers_flood_neither_players_nor_each_other(api, gate):
    gate.guard(openapi, "document", lambda: True)
    async with gate.flooded([api.client.get("/openapi.json") for _ in range(80)], 79 - REPEATS_ELSEWHERE):
        await others_go_on(api)
        assert (await api.client.get("/sign-in", headers=HTML)).status == 200
