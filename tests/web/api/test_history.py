import json

import pytest

from tests.web.conftest import OPERATOR, SEATS


@pytest.fixture
async def played(api, system):
    system.id = api.game.rpartition("/")[2]
    system.play_on(6)
    return api


async def download(api, token, status=200):
    response = await api.client.get(f"/api/v1{api.game}/export", headers={"Authorization": f"Bearer {token}"})
    assert response.status == status
    return await response.read()


async def test_a_seats_rewind_opens_a_vote_and_the_last_yes_carries_it(played):
    api, game = played, played.game
    earlier = await api.call("GET", f"{game}?at=5", api.ben)
    opened = await api.call("POST", f"{game}/rewinds", api.ada, {"to": 5, "reason": "slip"}, 202, key="k")
    assert opened == await api.call("POST", f"{game}/rewinds", api.ada, {"to": 5, "reason": "slip"}, 202, key="k")
    vote = (await api.call("GET", game, api.ben))["vote"]
    assert (vote["by"], vote["awaited"], vote["reason"]) == ("Ada", ["Ben"], "slip")
    assert (await api.call("GET", "/games", api.ben))["games"][0]["asked"]
    await api.call("POST", f"{game}/rewinds", api.ben, {"to": 4}, 409)
    await api.call("POST", f"{game}/votes", api.ben, {"agree": True, "vote": 1}, 409)
    await api.call("POST", f"{game}/votes", OPERATOR, {"agree": True}, 403)
    assert (await api.call("POST", f"{game}/votes", api.ben, {"agree": True, "vote": vote["id"]}))["vote"] is None
    assert (await api.call("GET", game, api.ben))["view"] == earlier["view"]
    events = (await api.call("GET", f"{game}/events", api.ben))["events"]
    assert ([e["position"] for e in events if e["undone"]], events[-1]["to"]) == ([6, 7, 8], 5)


async def test_the_operator_rewinds_and_rules_at_once(played):
    api, game = played, played.game
    await api.call("POST", f"{game}/rewinds", OPERATOR, {"to": 99}, 422)
    assert (await api.call("POST", f"{game}/rewinds", OPERATOR, {"to": 5}, 201))["position"] == 9
    typed = {"correction": "set mind points of Ben to 40", "reason": "miscounted"}
    await api.call("POST", f"{game}/rulings", OPERATOR, typed, 201)
    correction = {"type": "set_life", "piece": {"side": "Red", "name": "Warlord"}, "life": 7}
    await api.call("POST", f"{game}/rulings", OPERATOR, {"correction": correction, "reason": "too"}, 201)
    report = (await api.call("GET", game, api.ada))["report"]
    assert ("miscounted" in report, "set life of Red Warlord to 7" in " ".join(report.split())) == (True, True)
    for wrong in (correction | {"life": -1}, "win the game", 5):
        await api.call("POST", f"{game}/rulings", OPERATOR, {"correction": wrong, "reason": "x"}, 422)
    await api.call("POST", f"{game}/rulings", api.ada, typed, 202)


async def test_a_ruling_that_fails_on_a_secret_is_told_to_the_players(played):
    body = {"correction": "take Peasant from Ben", "reason": "x"}
    assert "holds no Peasant" in (await played.call("POST", f"{played.game}/rulings", OPERATOR, body, 422))["detail"]
    [message] = (await played.call("GET", f"{played.game}/messages", played.ben))["messages"]
    assert "tried the ruling" in message["text"]


async def test_secrets_open_to_the_players_when_the_game_is_over_and_not_before(played):
    api, game = played, played.game
    closed = "?as=Ben", "/log?as=Ben", "/events?secrets=true", "/diff?from=4&as=Ben", "/audit"
    for path in closed:
        await api.call("GET", game + path, api.ada, status=403)
    await api.call("POST", f"{game}/forks", api.ada, {"at": 5}, 403)
    await download(api, api.ada, 403)
    assert not any("rolls" in event for event in (await api.call("GET", f"{game}/events", api.ada))["events"])
    await api.order(api.ben, None, "resign confirm")
    for path in closed:
        await api.call("GET", game + path, api.ada)
    assert (await api.call("GET", f"{game}/audit", api.ada))["verdict"] == "sound"
    assert (await api.call("GET", f"{game}?at=5&as=ben", api.ada))["view"] == (
        await api.call("GET", f"{game}?at=5", api.ben)
    )["view"]
    assert any("rolls" in event for event in (await api.call("GET", f"{game}/events", api.ada))["events"])
    assert not any("rolls" in event for event in (await api.call("GET", f"{game}/events", OPERATOR))["events"])
    assert await download(api, api.ada) == await download(api, OPERATOR)
    fork = await api.call("POST", f"{game}/forks", api.ben, {"at": 5, "against_bots": True}, 201)
    assert [seat["token"] is None for seat in fork["seats"]] == [True, False]


async def test_the_log_and_the_difference(played):
    log = await played.call("GET", f"{played.game}/log?seat=ada&piece=Warlord", played.ben)
    assert ({entry["seat"] for entry in log["entries"]}, "Warlord" in log["text"]) == ({"Ada"}, True)
    changes = (await played.call("GET", f"{played.game}/diff?from=4&to=5", played.ada))["changes"]
    assert {"path": "turn.number", "before": "1", "after": "2"} in changes
    await played.call("GET", f"{played.game}/diff?from=4&to=99", played.ada, status=404)
    await played.call("GET", f"{played.game}/diff", played.ada, status=400)


async def test_the_operators_fork_plays_on_by_itself_with_its_own_tokens(played):
    api = played
    fork = await api.call("POST", f"{api.game}/forks", OPERATOR, {"at": 5}, 201)
    path, token = f"/games/{fork['id']}", fork["seats"][0]["token"]
    assert (await api.call("GET", path, token))["view"] == (await api.call("GET", f"{api.game}?at=5", api.ada))["view"]
    assert (await api.call("GET", f"{path}?at=4", token))["id"] == fork["id"]
    await api.call("GET", path, api.ada, status=403)
    await api.call("GET", api.game, token, status=403)


async def test_an_import_is_the_operators_and_a_bad_one_imports_nothing(played, system):
    api, data = played, await download(played, OPERATOR)
    await api.call("POST", "/imports", api.ada, data, 403)
    assert (await api.call("POST", "/imports", OPERATOR, data, 409))["code"] == "exists"
    for table in ("stored_events", "games", "seats", "notices"):
        system.store.database.run(f"DELETE FROM {table}")
    system.service.forget(api.game.rpartition("/")[2])
    assert "position is 8" in (await api.call("POST", "/imports", OPERATOR, data[:-90], 422))["detail"]
    assert system.store.games.newest() == []
    padded = data + b"\n" * 300_000
    made = await api.call("POST", "/imports?seat=Ada <ada@example.org>", OPERATOR, padded, 201, key="once")
    assert made == await api.call("POST", "/imports", OPERATOR, padded, 201, key="once")
    await api.call("GET", api.game, api.ada, status=401)
    events = (await api.call("GET", f"{api.game}/events", made["seats"][0]["token"]))["events"]
    assert [event["hash"] for event in events[:-1]] == [json.loads(line)["hash"] for line in data.splitlines()[1:]]
    assert "moved to another server" in system.letters()[0].words


async def test_an_order_template_comes_with_the_report(api, system):
    made = await api.call(
        "POST", "/games", OPERATOR, {"ruleset": "lshtg", "seats": SEATS, "options": {"map": "small"}}, 201
    )
    system.id = made["id"]
    system.play_on(2)
    [file] = (await api.call("GET", f"/games/{system.id}", made["seats"][system.asked[0]]["token"]))["attachments"]
    assert system.send(system.asked[0], file["text"]).status == "accepted"
