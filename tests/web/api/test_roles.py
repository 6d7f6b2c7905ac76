"""Each route against each role, in a running game that a signed-in organiser with no seat has created."""

import pytest
from aiohttp.test_utils import TestClient, TestServer

from pbem.service.people.tokens import player_token, seat_token, watch_token
from pbem.service.transactions.notifier import Notifier
from pbem.service.transactions.unit_of_work import enrolled
from pbem.storage.rows import Commit
from pbem.web.api.routes import ROUTES
from pbem.web.app import application
from tests.support.club import hold

ROLES = "nobody", "forger", "other game", "stranger", "spectator", "organiser", "seat", "player", "operator"
ADDRESSES = {"stranger": "eve@example.org", "organiser": "olga@example.org", "player": "ada@example.org"}
NEW_GAME = {"ruleset": "treasure", "seats": [{"name": "Cy", "email": "cy@example.org"}, {"name": "Bot", "bot": True}]}
PLAYERS = [{"email": "cy@example.org"}, {"email": "di@example.org"}]
NEW_TOURNAMENT = {"name": "Cup", "ruleset": "treasure", "format": "swiss", "players": PLAYERS}
ANSWERS = [
    ("GET /rulesets", None, "200 200 200 200 200 200 200 200 200"),
    ("GET /rulesets/{id}", None, "200 200 200 200 200 200 200 200 200"),
    ("GET /games", None, "401 401 200 200 200 200 200 200 200"),
    ("POST /games", NEW_GAME, "401 401 403 201 403 201 403 201 201"),
    ("GET /games/{id}", None, "401 401 403 403 200 200 200 200 200"),
    ("GET /games/{id}?as=Ben", None, "401 401 403 403 403 403 403 403 200"),
    ("GET /games/{id}/hint", None, "401 401 403 403 403 403 200 200 403"),
    ("GET /games/{id}/choices", None, "401 401 403 403 403 403 200 200 403"),
    ("POST /games/{id}/choices", {"orders": "dig a1"}, "401 401 403 403 403 403 200 200 403"),
    ("GET /games/{id}/picture.svg?as=Ben", None, "401 401 403 403 403 403 403 403 404"),
    ("GET /games/{id}/picture.png", None, "401 401 403 403 404 404 404 404 404"),
    ("POST /games/{id}/orders", {"orders": "say hello"}, "401 401 403 403 403 403 200 200 403"),
    ("GET /games/{id}/messages", None, "401 401 403 403 200 200 200 200 200"),
    ("GET /games/{id}/events", None, "401 401 403 403 200 200 200 200 200"),
    ("GET /games/{id}/events?secrets", None, "401 401 403 403 403 403 403 403 200"),
    ("GET /games/{id}/log", None, "401 401 403 403 200 200 200 200 200"),
    ("GET /games/{id}/log?as=Ben", None, "401 401 403 403 403 403 403 403 200"),
    ("GET /games/{id}/diff?from=2", None, "401 401 403 403 200 200 200 200 200"),
    ("GET /games/{id}/diff?from=2&as=Ben", None, "401 401 403 403 403 403 403 403 200"),
    ("GET /games/{id}/export", None, "401 401 403 403 403 403 403 403 200"),
    ("GET /games/{id}/audit", None, "401 401 403 403 403 403 403 403 403"),
    ("POST /games/{id}/rewinds", {"to": 2}, "401 401 403 403 403 202 202 202 201"),
    ("POST /games/{id}/rulings", {"correction": "set round 2", "reason": "x"}, "401 401 403 403 403 202 202 202 201"),
    ("POST /games/{id}/votes", {"agree": True}, "401 401 403 403 403 409 409 409 409"),
    ("POST /games/{id}/forks", {"at": 2}, "401 401 403 403 403 403 403 403 201"),
    ("POST /imports", {}, "401 401 403 403 403 403 403 403 422"),
    ("POST /games/{id}/commands", {"text": "extend Ada by 2 days"}, "401 401 403 403 422 200 422 422 200"),
    ("POST /commands", {"text": "games"}, "401 401 403 200 403 200 403 200 403"),
    ("POST /sign-ins", {"email": "ada@example.org"}, "202 202 202 202 202 202 202 202 202"),
    ("POST /confirmations", {"code": "ok-unknown"}, "404 404 404 404 404 404 404 404 404"),
    ("GET /open-games", None, "401 401 403 200 403 200 403 200 200"),
    ("POST /games/{id}/join", {}, "401 401 403 404 403 404 403 404 403"),
    ("GET /archive", None, "200 200 200 200 200 200 200 200 200"),
    ("GET /ratings?ruleset=treasure", None, "401 401 403 200 403 200 403 200 200"),
    ("GET /players/{id}", None, "401 401 403 200 403 200 403 200 404"),
    ("GET /tournaments", None, "401 401 403 200 403 200 403 200 200"),
    ("POST /tournaments", NEW_TOURNAMENT, "401 401 403 201 403 201 403 201 201"),
    ("GET /tournaments/{id}", None, "401 401 403 404 403 404 403 200 200"),
    ("POST /tournaments/{id}/actions", {"action": "cancel"}, "401 401 403 404 403 404 403 403 200"),
    ("GET /stream", None, "401 401 200 200 200 200 200 200 200"),
    ("GET /webhooks", None, "401 401 403 200 403 200 403 200 403"),
    ("POST /webhooks", {"url": "https://hooks.example/"}, "401 401 403 201 403 201 403 201 403"),
    ("DELETE /webhooks", None, "401 401 403 200 403 200 403 200 403"),
    ("DELETE /webhooks/{webhook}", None, "401 401 403 404 403 404 403 404 403"),
]


def test_no_route_is_left_out():
    assert {asked.partition("?")[0] for asked, _, _ in ANSWERS} == {f"{r.method} {r.path}" for r in ROUTES}


def token_for(role, system, other):
    store = system.store
    if role in ADDRESSES:
        return player_token(enrolled(system.service, ADDRESSES[role]), system.time)
    seat = store.games.seats(other if role == "other game" else system.id)[0]
    named = {"nobody": "", "operator": "operator", "spectator": watch_token(store.games.row(system.id))}
    return named.get(role, seat_token(seat._replace(key=b"guess") if role == "forger" else seat))


@pytest.mark.parametrize(("asked", "body", "expected"), ANSWERS, ids=[row[0] for row in ANSWERS])
async def test_each_role_gets_its_answer_and_a_refusal_changes_nothing(system, asked, body, expected):
    (method, path), other, statuses, is_used = asked.split(), system.create("treasure"), [], True
    ids = {"rulesets": "treasure", "players": "me"}
    ids |= {"tournaments": hold(system, ["Ada", "Ben"], invite=True)} if "tournaments/" in path else {}
    async with TestClient(TestServer(application(system.service, lambda: "operator", Notifier()))) as client:
        for role in ROLES:
            if is_used:
                system.create("treasure")
                system.send(1, "dig a1")
                row = system.store.games.row(system.id)._replace(organiser=ADDRESSES["organiser"])
                system.store.commit(Commit(games=[(row, ())]))
            # Past the daily limits.
            system.time += 25 * 3600 * (asked == "POST /sign-ins")
            before, headers = system.store.games.newest(), {"Authorization": f"Bearer {token_for(role, system, other)}"}
            url = "/api/v1" + path.format(id=ids.get(path.split("/")[1], system.id), webhook="unknown")
            response = await client.request(method, url, json=body, headers=headers)
            statuses.append(str(response.status))
            is_used = system.store.games.newest() != before
            assert response.ok or not is_used
    assert " ".join(statuses) == expected
