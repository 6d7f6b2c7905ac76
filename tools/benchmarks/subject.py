"""A server to be measured: `python -m tools.benchmarks.subject [bare | WORD...]`, with pbem's usual settings.

"plain" hides jsonschema-rs, "quiet" leaves notices queued, and "huge" starts lshtg with 20,000 units.
"""

import asyncio
import logging
import os
import sqlite3
import sys


def bare():
    """The yardstick: one durable insert a request, and nothing else."""
    from aiohttp import web

    database = sqlite3.connect("bare.sqlite", isolation_level=None)
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE moves (body)")

    async def move(request):
        body = await request.read()
        return web.json_response({"position": database.execute("INSERT INTO moves VALUES (?)", [body]).lastrowid})

    async def serve():
        app = web.Application()
        app.router.add_post("/{path:.*}", move)
        await (runner := web.AppRunner(app, access_log=None)).setup()
        await web.TCPSite(runner, "127.0.0.1", int(os.environ["PBEM_HTTP_LISTEN"].rpartition(":")[2])).start()
        print("Running", flush=True)
        await asyncio.Event().wait()

    asyncio.run(serve())


def pbem(words):
    import msgspec

    from pbem.cli import main
    from pbem.mail.letters.writer import LetterWriter
    from tools.benchmarks import lshtg_scale, tally

    tally.install()
    logging.disable(logging.INFO)
    if "quiet" in words:
        LetterWriter.write_all = lambda self: False
    if "huge" in words:
        rules, sides = lshtg_scale.RULES, lshtg_scale.realm(20_000)[:2]
        stage = rules.stage(msgspec.convert({"sides": sides, "map": lshtg_scale.MAP}, rules.types.position))
        type(rules).opening = lambda self: stage
    main(["serve"])


if __name__ == "__main__":
    bare() if "bare" in sys.argv else pbem(sys.argv)
