import asyncio

from tests.support.club import address, beats, resign, send, token
from tests.web.conftest import OPERATOR

OPEN = {"ruleset": "treasure", "title": "Friday", "seats": [{"name": "Ada", "email": address("Ada")}, {"open": True}]}
PLAYERS = [{"name": name, "email": address(name)} for name in ("Ada", "Ben")]
CUP = {"name": "Cup", "ruleset": "treasure", "format": "swiss", "players": PLAYERS}


async def test_an_open_game_is_listed_and_one_of_two_gets_its_seat(api, system):
    ada, ben, cy = (token(system, name) for name in ("Ada", "Ben", "Cy"))
    id = (await api.call("POST", "/games", ada, OPEN, 201))["id"]
    listed = await api.call("GET", "/open-games", ben)
    assert ([(game["id"], game["title"]) for game in listed["games"]], "@" in str(listed)) == ([(id, "Friday")], False)
    await api.call("GET", "/open-games", status=401)
    await api.call("GET", "/open-games?after=x", ben, status=422)
    await api.call("GET", f"/games/{id}", ben, status=403)
    for other in (api.ada, OPERATOR):
        await api.call("POST", f"/games/{id}/join", other, {}, 403)
    path = f"/api/v1/games/{id}/join"
    race = (api.client.post(path, json={"name": "B"}, headers={"Authorization": f"Bearer {t}"}) for t in (ben, cy))
    won, lost = sorted(await asyncio.gather(*race), key=lambda response: response.status)
    assert (won.status, lost.status, (await lost.json())["code"]) == (200, 409, "full")
    game = await api.call("GET", f"/games/{id}", (await won.json())["token"])
    assert (game["status"], game["seat"], game["title"]) == ("playing", "B", "Friday")


async def test_the_operator_gets_no_token_for_an_open_seat_and_a_repeated_join_acts_once(api, system):
    created = await api.call("POST", "/games", OPERATOR, OPEN, 201)
    assert [bool(seat["token"]) for seat in created["seats"]] == [True, False]
    ben, path = token(system, "Ben"), f"/games/{created['id']}/join"
    assert await api.call("POST", path, ben, {}, key="k") == await api.call("POST", path, ben, {}, key="k")


async def test_a_public_game_is_read_with_no_token_but_for_its_messages(api, system):
    game = f"/games/{beats(system, 'Ada', 'Ben')}"
    send(system, "Ada", "say: good game\npublish")
    await api.call("GET", f"{game}/log", status=401)
    send(system, "Ben", "publish")
    assert [each["id"] for each in (await api.call("GET", "/archive"))["games"]] == [system.id]
    assert "resign" in (await api.call("GET", f"{game}/log?as=Ben"))["text"]
    assert (await api.call("GET", f"{game}/audit", api.ada))["verdict"] == "sound"
    for path in (game, f"{game}?as=Ada", f"{game}/messages"):
        assert "good game" not in str(await api.call("GET", path))
    await api.call("POST", f"{game}/commands", api.ada, {"text": "unpublish"}, 403)
    await api.call("POST", f"{game}/forks", None, {"at": 2}, 401)


async def test_ratings_and_records_are_for_those_signed_in(api, system):
    beats(system, "Ada", "Ben")
    cy = token(system, "Cy")
    best, worst = (await api.call("GET", "/ratings?ruleset=treasure", cy))["ratings"]
    assert (best["name"], best["rating"], best["games"], worst["rank"]) == ("Ada", 1605, 1, 2)
    after = await api.call("GET", f"/ratings?ruleset=treasure&after=1605-{best['player']}", cy)
    assert after["ratings"] == [worst]
    record = await api.call("GET", f"/players/{worst['player']}", cy)
    assert (record["rulesets"][0]["losses"], "@" in str(record)) == (1, False)
    assert record == await api.call("GET", "/players/me", token(system, "Ben"))
    for query, who, status in [("treasure", None, 401), ("treasure", api.ada, 403), ("chess", cy, 404), ("", cy, 400)]:
        await api.call("GET", f"/ratings?ruleset={query}", who, status=status)


async def test_the_operators_tournament_starts_at_once_and_ends_with_standings(api, system):
    path = f"/tournaments/{(await api.call('POST', '/tournaments', OPERATOR, CUP, 201))['id']}"
    [game] = (await api.call("GET", path, OPERATOR))["games"]
    system.id = game["id"]
    resign(system, "Ada")
    system.work()
    it = await api.call("GET", path, token(system, "Cy"))
    assert (it["status"], [(s["name"], s["points"]) for s in it["standings"]]) == ("finished", [("Ben", 1), ("Ada", 0)])
    assert "@" not in str(it)
    await api.call("GET", path, api.ada, status=403)


async def test_a_players_tournament_waits_for_its_players(api, system):
    ada, ben, cy = (token(system, name) for name in ("Ada", "Ben", "Cy"))
    await api.call("POST", "/tournaments", api.ada, CUP, 403)
    path = f"/tournaments/{(await api.call('POST', '/tournaments', ada, CUP, 201))['id']}"
    assert [each["status"] for each in (await api.call("GET", "/tournaments", ben))["tournaments"]] == ["inviting"]
    assert (await api.call("GET", "/tournaments", cy))["tournaments"] == []
    await api.call("POST", f"{path}/actions", cy, {"action": "accept"}, 404)
    await api.call("POST", f"{path}/actions", ben, {"action": "accept"})
    await api.call("POST", f"{path}/actions", ada, {"action": "withdraw", "name": "Ben"}, 403)
    assert len((await api.call("GET", path, ben))["games"]) == 1
