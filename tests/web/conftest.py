import json
import re

import pytest
from aiohttp import TCPConnector
from aiohttp.test_utils import TestClient, TestServer

from pbem.history import schemas
from pbem.service.transactions.notifier import Notifier
from pbem.web.api import routes
from pbem.web.api.openapi import all_schemas
from pbem.web.app import application

CHECKER = schemas.Checker(all_schemas())
OPERATOR = "operator-token"
SEATS = [{"name": "Ada", "email": "ada@example.org"}, {"name": "Ben"}]


class Api:
    """Checks every answer against the published schema for its route."""

    def __init__(self, client):
        self.client = client

    async def call(self, method, path, token=None, body=None, status=200, key=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        headers |= {"Idempotency-Key": key} if key else {}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        response = await self.client.request(method, f"/api/v1{path}", data=data, headers=headers)
        answer = json.loads(await response.read())
        assert response.status == status, answer
        if status >= 400:
            assert response.content_type == "application/problem+json"
            CHECKER.check("api/problem_document.json", answer)
        else:
            template = "/".join("{id}" if n == 2 else part for n, part in enumerate(path.split("?")[0].split("/")))
            [route] = [r for r in routes.ROUTES if (r.method, re.sub("{.*}", "{id}", r.path)) == (method, template)]
            CHECKER.check(f"api/{schemas.snake_case(route.answer.__name__)}.json", answer)
        return answer

    async def start(self, ruleset="warlords"):
        created = await self.call("POST", "/games", OPERATOR, {"ruleset": ruleset, "seats": SEATS}, 201)
        self.game, (self.ada, self.ben) = f"/games/{created['id']}", (seat["token"] for seat in created["seats"])

    async def order(self, token, prompt, orders, status=200, query="", key=None):
        return await self.call(
            "POST", f"{self.game}/orders{query}", token, {"prompt": prompt, "orders": orders}, status, key
        )

    async def position(self):
        return (await self.call("GET", self.game, OPERATOR))["position"]


@pytest.fixture
async def api(system):
    notifier = Notifier()
    system.store.on_write = notifier.notify
    async with TestClient(
        TestServer(application(system.service, lambda: OPERATOR, notifier)), connector=TCPConnector(limit=0)
    ) as client:
        api = Api(client)
        await api.start()
        yield api
