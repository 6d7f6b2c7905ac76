"""Metrics, health, and the limit on the rate of requests."""

import asyncio
from types import SimpleNamespace

import pytest
from aiohttp.test_utils import TestClient, TestServer
from prometheus_client.parser import text_string_to_metric_families

from pbem.service.people.tokens import seat_token
from pbem.service.transactions.notifier import Notifier
from pbem.storage import StorageError
from pbem.web.app import application
from pbem.web.metrics import measure
from pbem.web.throttle import PAUSE, QUICK_REFUSALS_A_MINUTE, throttle


@pytest.fixture
async def client(system, monkeypatch):
    monkeypatch.setattr("pbem.web.app.time", SimpleNamespace(monotonic=lambda: system.time))
    app = application(system.service, lambda: "operator", Notifier())
    throttle(app, 6, lambda: system.time)
    measure(app, system.service)
    system.create("treasure")
    async with TestClient(TestServer(app)) as client:
        yield client


async def figures(client):
    families = text_string_to_metric_families(await (await client.get("/metrics")).text())
    return {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}


async def statuses(client, times, token="", path="/api/v1/games", **headers):
    headers["Authorization"] = f"Bearer {token}"
    return [(await client.get(path, headers=headers)).status for _ in range(times)]


@pytest.mark.both_databases
async def test_metrics_tell_the_outboxs_age_and_name_no_game(client, system):
    system.work()
    system.time += 90
    await statuses(client, 2, "operator", f"/api/v1/games/{system.id}")
    found = await figures(client)
    assert (found["pbem_outbox_letters",], found["pbem_outbox_age_seconds",]) == (2, 90)
    assert found["pbem_http_requests_total", "GET /api/v1/games/{id}", "200"] == 2
    assert system.id not in str(found)
    system.letters()
    assert (await figures(client))["pbem_outbox_age_seconds",] == 0


async def test_health_and_metrics_tell_of_a_database_that_is_down(client, system, monkeypatch):
    def down(*query):
        raise StorageError("down")

    assert ((await client.get("/healthz")).status, (await figures(client))["pbem_database_up",]) == (200, 1)
    monkeypatch.setattr(system.store.database, "read", down)
    assert ((await client.get("/healthz")).status, (await figures(client))["pbem_database_up",]) == (503, 0)


async def test_a_token_that_asks_too_often_is_told_how_long_to_wait_and_others_are_not(client, system):
    ada, ben = map(seat_token, system.store.games.seats(system.id))
    assert await statuses(client, 8, ada) == [200] * 6 + [429] * 2
    refusal = await client.get("/api/v1/games", headers={"Authorization": f"Bearer {ada}"})
    assert (refusal.headers["Retry-After"], (await refusal.json())["code"]) == ("10", "too_many_requests")
    assert await statuses(client, 1, ben) + await statuses(client, 9, "operator") == [200] * 10
    system.time += 10
    assert await statuses(client, 2, ada) == [200, 429]


async def test_made_up_tokens_share_the_allowance_of_the_address_that_the_proxy_names(client):
    found = [await statuses(client, 1, f"guess-{n}", **{"X-Forwarded-For": f"10.0.0.{n}, 192.0.2.1"}) for n in range(7)]
    assert found == [[401]] * 6 + [[429]]
    assert await statuses(client, 1, **{"X-Forwarded-For": "192.0.2.2"}) == [401]
    assert await statuses(client, 1, path="/healthz", **{"X-Forwarded-For": "192.0.2.1"}) == [200]


async def test_strangers_at_a_players_address_use_up_none_of_their_allowance(client, system):
    ada, ben = map(seat_token, system.store.games.seats(system.id))
    await client.get(f"/open/{ben}", allow_redirects=False)
    cookies = {cookie.key: cookie.value for cookie in client.session.cookie_jar}
    client.session.cookie_jar.clear()
    assert (await statuses(client, 7))[-1] == 429
    assert await statuses(client, 1, ada) == [200]
    pages = [await client.get("/", cookies=cookies, headers={"Accept": "text/html"}) for _ in range(7)]
    assert [(page.status, page.content_type) for page in pages] == [(200, "text/html")] * 6 + [(429, "text/html")]


async def test_an_address_that_is_refused_again_and_again_is_answered_after_a_pause(client, monkeypatch):
    pauses = []
    monkeypatch.setattr(
        "pbem.web.throttle.asyncio", SimpleNamespace(sleep=lambda seconds: asyncio.sleep(0, pauses.append(seconds)))
    )
    assert (await statuses(client, 6 + QUICK_REFUSALS_A_MINUTE)).count(429) == QUICK_REFUSALS_A_MINUTE
    assert pauses == []
    assert (await statuses(client, 2), pauses) == ([429] * 2, [PAUSE] * 2)
