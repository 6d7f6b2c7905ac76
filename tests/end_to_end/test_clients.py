"""A stream and a webhook of `pbem serve` itself."""

import asyncio
import json
import re
import signal

import aiohttp
import standardwebhooks
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.end_to_end.server import PATIENCE, Server


def mailed_token(folder):
    texts = (file.read_text().replace("=\n", "") for file in folder.rglob("new/*"))
    return next((found[0] for text in texts if (found := re.search(r"player-\w+-\d+-\w+", text))), None)


async def test_it_calls_a_webhook_and_stops_cleanly_with_a_stream_open(tmp_path):
    calls, receiver, server = asyncio.Queue(), web.Application(), Server(tmp_path)

    async def take(request):
        calls.put_nowait((await request.read(), request.headers))
        return web.Response()

    receiver.router.add_post("/", take)
    server.settings["PBEM_WEBHOOK_NETWORKS"] = "127.0.0.1"
    async with TestServer(receiver) as own, aiohttp.ClientSession() as session, asyncio.timeout(PATIENCE):
        with server:
            server.get("/api/v1/sign-ins", body={"email": "ada@example.org"})
            while not (token := mailed_token(tmp_path)):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            secret = server.get("/api/v1/webhooks", token, {"url": str(own.make_url("/"))})["secret"]
            stream = await session.get(f"{server.url}/api/v1/stream", headers={"Authorization": f"Bearer {token}"})
            server.create({"name": "Ada", "email": "ada@example.org"}, {"name": "Ben"})
            types = [standardwebhooks.Webhook(secret).verify(*await calls.get())["type"] for _ in range(2)]
            assert types == ["ping", "game.waiting"]
            await stream.content.readuntil(b"data: ")
            assert json.loads(await stream.content.readline())["prompt"]["id"] == "2a"
            server.process.send_signal(signal.SIGTERM)
            await stream.read()
            assert await asyncio.to_thread(server.process.wait) == 0
