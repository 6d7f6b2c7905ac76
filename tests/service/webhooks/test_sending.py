"""Every name is resolved by a stand-in, and only ever to this test's own server."""

import asyncio
import json
import re
import socket
import time
from dataclasses import replace
from ipaddress import ip_network

import pytest
import standardwebhooks
from aiohttp import web
from aiohttp.abc import AbstractResolver
from aiohttp.test_utils import TestServer

from pbem.service.commands import outside_games
from pbem.service.people import accounts
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.committing import transact
from pbem.service.webhooks import registering
from pbem.service.webhooks.sending import RETRIES, WebhookSender
from pbem.storage.rows import Commit
from tests.support.club import hold
from tests.support.system import to

ADA = "ada@example.org"


class Receiver(AbstractResolver):
    def __init__(self, system):
        self.system, self.calls, self.status, self.may_answer = system, [], 204, asyncio.Event()

    async def resolve(self, host, port=0, family=socket.AF_INET):
        found = {"hostname": host, "host": "127.0.0.1", "port": self.port, "family": socket.AF_INET}
        return [{**found, "proto": 0, "flags": socket.AI_NUMERICHOST}]

    async def close(self):
        pass

    async def take(self, request):
        self.calls.append((request.path, dict(request.headers), await request.read()))
        if request.path == "/slow":
            await self.may_answer.wait()
        return web.Response(status=self.status, headers={"Location": f"http://127.0.0.1:{self.port}/elsewhere"})

    def as_ada(self, work):
        return transact(self.system.service, Actor("http", email=ADA, proof="letter"), work)

    def add(self, url="http://hooks.example/hook", format=None):
        return self.as_ada(lambda uow: registering.add(uow, url, format))

    async def sent(self):
        """The bodies of all that is due."""
        before = len(self.calls)
        async with WebhookSender(self.system.service, self) as sender:
            while await sender.send_due():
                await sender.finish()
        return [json.loads(body) for _, _, body in self.calls[before:]]

    async def types(self):
        return [body["type"] for body in await self.sent()]


@pytest.fixture
async def guarded(system):
    """With the default settings."""
    receiver, app = Receiver(system), web.Application()
    app.router.add_route("*", "/{path:.*}", receiver.take)
    async with TestServer(app) as server:
        receiver.port = server.port
        yield receiver


@pytest.fixture
def receiver(guarded, system):
    system.config = replace(system.config, webhook_networks=(ip_network("127.0.0.1"),))
    system.start()
    return guarded


async def test_a_name_that_leads_to_loopback_is_never_connected_to(guarded, system):
    guarded.add()
    assert (await guarded.sent(), "private or link-local" in system.store.webhooks.of(ADA)[0].error) == ([], True)


async def test_nor_is_an_address_that_was_allowed_when_it_was_added(receiver, system):
    receiver.add(f"http://127.0.0.1:{receiver.port}/hook")
    system.config = replace(system.config, webhook_networks=())
    system.start()
    assert (await receiver.sent(), "private or link-local" in system.store.webhooks.of(ADA)[0].error) == ([], True)


async def test_a_redirect_is_not_followed(receiver, system):
    receiver.add()
    receiver.status = 307
    await receiver.sent()
    assert ([path for path, _, _ in receiver.calls], "redirect" in system.store.webhooks.of(ADA)[0].error) == (
        ["/hook"],
        True,
    )


@pytest.mark.both_databases
async def test_calls_are_signed_and_say_only_the_game_and_the_occasion(receiver, system):
    system.time = time.time()
    hook, id = receiver.add(), system.create()
    system.send(1, "tell Ada: the plan")
    system.send(1, "propose draw")
    system.send(1, "resign confirm")
    bodies = await receiver.sent()
    assert [body["type"] for body in bodies] == ["ping", "game.waiting", "game.news", "game.vote", "game.finished"]
    url = f"https://games.example.org/games/{id}"
    assert bodies[1]["data"] == {"game": id, "ruleset": "warlords", "position": 2, "url": url}
    assert bodies[1]["text"] == f"Warlords game {id} is waiting for you. {url}"
    assert not re.search("plan|Ada|Ben|draw", json.dumps(bodies).replace(id, ""))
    assert [standardwebhooks.Webhook(hook.secret).verify(raw, headers) for _, headers, raw in receiver.calls] == bodies


async def test_a_player_with_no_mail_is_called_for_each_turn_and_reminded(receiver, system):
    receiver.add()
    system.create()
    receiver.as_ada(lambda uow: accounts.prefer(uow, mail="stopped"))
    system.play_on(2)
    await receiver.sent()
    while system.asked != [1]:
        system.play_on(1)
    await receiver.sent()
    system.send(1, "end")
    assert await receiver.types() == ["game.waiting"]
    system.wait(60)
    assert await receiver.types() == ["game.reminder"]


@pytest.mark.parametrize(
    ("url", "keys"),
    [("http://discord.com/api/webhooks/1/x", ["content"]), ("http://hooks.slack.com/services/x", ["text"])],
)
async def test_a_chat_gets_its_own_form(receiver, url, keys):
    receiver.add(url)
    assert [list(body) for body in await receiver.sent()] == [keys]


@pytest.mark.both_databases
async def test_a_failure_is_tried_again_with_the_same_id_and_body_after_a_restart(receiver, system):
    receiver.add()
    receiver.status = 500
    assert (await receiver.types(), await receiver.types()) == (["ping"], [])
    system.start()
    receiver.status, system.time = 200, system.time + RETRIES[0]
    assert await receiver.types() == ["ping"]
    assert len({(headers["webhook-id"], body) for _, headers, body in receiver.calls}) == 1
    system.time += 10**6
    assert (await receiver.types(), system.store.webhooks.of(ADA)[0].error) == ([], "")


@pytest.mark.parametrize(("status", "attempts"), [(500, len(RETRIES) + 1), (410, 1)])
async def test_one_that_keeps_failing_is_stopped_and_its_owner_told(receiver, system, status, attempts):
    receiver.add()
    receiver.status = status
    for wait in (0, *RETRIES, 10**6):
        system.time += wait
        await receiver.sent()
    assert f"is stopped, since it answered {status}" in to("Ada", system.letters()).words
    system.create()
    assert (await receiver.sent(), len(receiver.calls)) == ([], attempts)


async def test_a_slow_receiver_holds_up_nobody_and_a_stop_loses_nothing(receiver, system):
    receiver.add("http://hooks.example/slow")
    quick = receiver.add()
    async with WebhookSender(system.service, receiver) as sender, asyncio.timeout(20):
        await sender.send_due()
        while len(receiver.calls) < 2 or not system.store.webhooks.named(quick.name).delivered:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    receiver.may_answer.set()
    system.time += 60
    assert (await receiver.types(), receiver.calls[-1][0]) == (["ping"], "/slow")


@pytest.mark.parametrize("how", ["sign out everywhere", "erasure", "restore"])
async def test_they_end_with_their_owners_tokens(receiver, system, how):
    receiver.add()
    if how == "erasure":
        system.store.commit(Commit(erased=ADA))
    elif how == "restore":
        system.store.directory.drop_access()
    else:
        receiver.as_ada(lambda uow: outside_games.consider(uow, [how]))
    assert (system.store.webhooks.of(ADA), await receiver.sent()) == ([], [])


@pytest.mark.parametrize("typed", ["{}", "<{}>", "{0} <{0}>", "{0}<{0}>"])
def test_by_mail(system, typed):
    system.create()
    url, letter = "https://hooks.example/A_b-c?x=1&y=2", to("Ada", system.letters())
    secret, _ = sorted(
        system.answer(letter, f"add webhook {typed.format(url)}"), key=lambda each: "secret" not in each.subject
    )
    [hook] = system.store.webhooks.of(ADA)
    assert (hook.url, hook.secret in secret.text) == (url, True)
    assert f"remove webhook {hook.name}" in to("Ada", system.answer(letter, "my webhooks")).words
    system.answer(letter, f"remove webhook {hook.name}")
    assert system.store.webhooks.of(ADA) == []


async def test_a_tournaments_invitation_and_its_reminder_are_told(system, receiver):
    receiver.add()
    id = hold(system, ["Ada", "Ben"], invite=True)
    system.wait(5 * 24 + 1, step=48)
    _, invitation, reminder = await receiver.sent()
    assert (invitation["type"], reminder["type"]) == ("tournament.invitation", "tournament.reminder")
    assert (reminder["data"]["tournament"], reminder["data"]["url"][-21:]) == (id, f"/tournaments/{id}")
