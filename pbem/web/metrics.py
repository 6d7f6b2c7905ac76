"""`/metrics`, for Prometheus. It holds counts only, and no name of a game or a person."""

import time
from collections.abc import Iterator
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from pbem.service.core import Service
from pbem.storage import StorageError
from pbem.web.callers import in_turn

_MEANINGS = {
    "outbox_letters": "Letters waiting for the relay.",
    "outbox_age_seconds": "How long the oldest of them has waited.",
    "refused_letters": "Letters that the relay refused for good.",
    "inbox_mails": "Mail not yet read.",
    "inbox_age_seconds": "How long the oldest of it has waited.",
    "failed_mails": "Mail set aside after a fault.",
    "notices": "Letters that are owed now, and not yet written.",
    "overdue_seconds": "How late the most overdue bot, reminder or deadline is.",
    "held_submissions": "Orders that crashed the rules.",
    "stuck_games": "Games that a fault has stopped.",
    "damaged_games": "Those of them whose stored events or seed are damaged.",
}


class _Backlog(Collector):
    """Read from the database, so every process tells the same."""

    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            self._service.store.probe()
            figures = self._service.store.backlog(self._service.clock())
        except StorageError:
            figures = {}
        yield GaugeMetricFamily("pbem_database_up", "Whether the database answered.", bool(figures))
        for name, value in figures.items():
            yield GaugeMetricFamily(f"pbem_{name}", _MEANINGS[name], value)


def measure(app: web.Application, service: Service) -> None:
    registry = CollectorRegistry()
    registry.register(_Backlog(service))
    ProcessCollector(registry=registry)
    answers = Counter("pbem_http_requests", "Requests answered.", ["route", "status"], registry=registry)
    seconds = Histogram("pbem_http_request_seconds", "Time to answer.", ["route"], registry=registry)

    @web.middleware
    async def count(request: web.Request, handler: Handler) -> web.StreamResponse:
        start, resource = time.monotonic(), request.match_info.route.resource
        response = await handler(request)
        # The route's pattern, since its path may hold a token.
        route = f"{request.method} {resource.canonical}" if resource else "none"
        answers.labels(route, response.status).inc()
        if "wait" not in request.query and not response.prepared:
            seconds.labels(route).observe(time.monotonic() - start)
        return response

    async def metrics(request: web.Request) -> web.Response:
        text = await in_turn(request, partial(generate_latest, registry))
        return web.Response(body=text, headers={"Content-Type": "text/plain; version=0.0.4; charset=utf-8"})

    app.middlewares.insert(0, count)
    app.router.add_get("/metrics", metrics)
