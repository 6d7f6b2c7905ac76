import asyncio
import json

import pytest

from pbem.web.api import streaming
from tests.support.signing_in import token_of
from tests.web.conftest import CHECKER, OPERATOR


class Stream:
    def __init__(self, response):
        self.response, self.last = response, None

    async def next(self):
        while True:
            block = await asyncio.wait_for(self.response.content.readuntil(b"\n\n"), 20)
            if not block:
                return None
            fields = dict(line.split(": ", 1) for line in block.decode().strip().splitlines())
            if "data" in fields:
                self.last, news = fields.get("id", self.last), json.loads(fields["data"])
                CHECKER.check("api/news.json", news)
                assert news["type"] == fields["event"]
                return news

    async def until(self, text):
        """All up to the message with this text."""
        found = [await self.next()]
        while (found[-1]["message"] or {}).get("text") != text:
            found.append(await self.next())
        return found[:-1]


async def opened(api, token, last=None):
    headers = {"Authorization": f"Bearer {token}", **({"Last-Event-ID": last} if last else {})}
    response = await api.client.get("/api/v1/stream", headers=headers)
    assert (response.status, response.content_type) == (200, "text/event-stream")
    return Stream(response)


async def words(api, token, text):
    return await api.call("POST", f"{api.game}/commands", token, {"text": text})


@pytest.mark.both_databases
async def test_it_opens_with_the_prompt_and_goes_on_with_moves_messages_and_votes(api):
    stream = await opened(api, api.ada)
    first = await stream.next()
    assert (first["type"], first["game"], first["prompt"]["id"]) == ("game", api.game[-8:], "2a")
    await api.order(api.ada, "2a", "ready")
    await api.order(api.ben, "2b", "ready")
    await words(api, api.ben, "propose draw")
    await words(api, api.ben, "say: over")
    *moves, vote = await stream.until("over")
    assert [(each["type"], each["position"]) for each in moves] == [("move", 3), ("move", 4)]
    assert (vote["type"], vote["asked"], vote["vote"]["awaited"]) == ("vote", True, ["Ada"])
    assert [each["event"] for each in (*moves, vote)] == (await api.call("GET", f"{api.game}/events?after=2", api.ada))[
        "events"
    ]


@pytest.mark.both_databases
async def test_it_resumes_with_what_was_missed_and_nothing_twice(api, system):
    stream = await opened(api, token := token_of(system, "ada@example.org"))
    await words(api, api.ben, "say: one")
    await stream.until("one")
    stream.response.close()
    await words(api, api.ben, "say: two\nsay: three")
    await api.order(api.ada, "2a", "ready")
    await words(api, api.ben, "say: four")
    missed = await (await opened(api, token, stream.last)).until("four")
    assert [each["message"]["text"] if each["message"] else each["position"] for each in missed] == ["two", "three", 3]


async def test_a_players_stream_takes_in_new_games_and_nobody_elses(api, system):
    stream = await opened(api, token_of(system, "ada@example.org"))
    await stream.next()
    system.create("warlords", "Cy", "Dee")
    seats = [{"name": "Ada", "email": "ada@example.org"}, {"name": "Cy"}]
    new = await api.call("POST", "/games", OPERATOR, {"ruleset": "lshtg", "seats": seats, "invite": True}, 201)
    await words(api, api.ben, "say: over")
    assert [(each["game"], each["status"], each["asked"]) for each in await stream.until("over")] == [
        (new["id"], "inviting", True)
    ]


async def test_each_hears_only_what_is_theirs(api):
    seats = [{"name": name} for name in ("Ada", "Ben", "Cy")]
    created = await api.call("POST", "/games", OPERATOR, {"ruleset": "warlords", "seats": seats}, 201)
    api.game, (ada, ben, cy) = f"/games/{created['id']}", (seat["token"] for seat in created["seats"])
    streams = [await opened(api, token) for token in (ben, cy, OPERATOR)]
    await api.order(ada, "2a", "deck Crypt; ready")
    await words(api, ada, "tell Ben: the plan")
    await words(api, OPERATOR, "announce: over")
    heard = [json.dumps(await stream.until('The operator announces: "over"')) for stream in streams]
    assert [("the plan" in text, "Crypt" in text) for text in heard] == [(True, False), (False, False), (False, False)]


async def test_it_ends_with_its_token(api, system):
    stream = await opened(api, api.ada)
    await stream.next()
    await api.call("POST", "/commands", token_of(system, "ada@example.org"), {"text": f"revoke {api.game[-8:]}"})
    await words(api, api.ben, "say: secret")
    assert await stream.next() is None
    await api.call("GET", "/stream", api.ada, status=401)


@pytest.mark.parametrize("last", ["999999", "-1", "soon"])
async def test_an_id_that_it_does_not_know_starts_it_afresh(api, last):
    assert (await (await opened(api, api.ada, last)).next())["type"] == "game"


@pytest.mark.both_databases
async def test_so_does_one_from_before_a_restore(api, system):
    stream = await opened(api, api.ada)
    await stream.next()
    system.store.feed.forget()
    await words(api, api.ben, "say: one")
    assert (await (await opened(api, api.ada, stream.last)).next())["type"] == "game"


async def test_a_caller_has_only_so_many(api, monkeypatch):
    monkeypatch.setattr(streaming, "MOST_STREAMS", 2)
    streams = [await opened(api, api.ada) for _ in range(2)]
    await api.call("GET", "/stream", api.ada, status=429)
    streams[0].response.close()
    await api.position()
    await opened(api, api.ada)
