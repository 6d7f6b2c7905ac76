"""How soon a stream hears of a move, and what idle streams cost: python -m tools.benchmarks.streams"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

import aiohttp

from tests.end_to_end.server import Server

MOVES = 60


def cpu_of(server):
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / 100


async def measure(server, session, idle):
    async def opened(token):
        response = await session.get("/api/v1/stream", headers={"Authorization": f"Bearer {token}"})
        await response.content.readuntil(b"\n\n")
        return response

    seats = {"name": "Ada"}, {"name": "Ben"}
    others = [await opened(token) for _ in range(idle // 2) for token in server.create(*seats)]
    tokens, delays = server.create(*seats), []
    stream, cpu = await opened(tokens[0]), cpu_of(server)
    for _ in range(MOVES):
        token, [prompt] = next((t, found) for t in tokens if (found := server.get(server.game, t)["prompts"]))
        await asyncio.sleep(0.05)
        began = time.perf_counter()
        position = server.get(f"{server.game}/orders", token, {"prompt": prompt["id"], "orders": prompt["default"]})[
            "position"
        ]
        while b'"position":%d,' % position not in await stream.content.readuntil(b"\n\n"):
            pass
        delays.append(time.perf_counter() - began)
    spent = (cpu_of(server) - cpu) / MOVES
    print(f"{idle} other streams: {statistics.median(delays) * 1000:.1f} ms, and {spent * 1000:.0f} ms of CPU a round")
    for response in (*others, stream):
        response.close()


async def main(server):
    unlimited = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(server.url, connector=unlimited) as session:
        for idle in (0, 800):
            await measure(server, session, idle)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as running:
        asyncio.run(main(running))
