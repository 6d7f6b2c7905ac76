import asyncio
import json

import pbem_treasure as treasure
import pytest
from openapi_spec_validator import validate

from pbem.history import schemas
from pbem.history.formats import installed
from pbem.web.api import auditing, playing
from tests.web.conftest import OPERATOR, SEATS


async def test_rulesets_and_their_catalogs(api):
    assert [ruleset["id"] for ruleset in (await api.call("GET", "/rulesets"))["rulesets"]] == list(installed())
    catalog = {card["name"]: card for card in (await api.call("GET", "/rulesets/warlords"))["catalog"]}
    assert (catalog["Archer"]["cost"], catalog["Archer"]["strength"], catalog["Archer"]["aliases"]) == (3, "1d4", [])
    await api.call("GET", "/rulesets/chess", status=404)


async def test_the_openapi_document_is_valid_and_the_schemas_are_served(api):
    document = await (await api.client.get("/openapi.json")).json()
    validate(document)
    served = {(r.method.lower(), r.resource.canonical) for r in api.client.app.router.routes()}
    documented = {(method, path) for path, item in document["paths"].items() for method in item}
    assert documented == {route for route in served if route[1].startswith("/api/") and route[0] != "head"}
    path = "warlords/orders/move.json"
    assert await (await api.client.get(f"/schemas/{path}")).json() == schemas.published("warlords")[path]
    assert [(await api.client.get(path)).status for path in ("/healthz", "/schemas/nothing.json")] == [200, 404]


async def test_each_caller_sees_their_own_side(api):
    await api.order(api.ada, "2a", "ready")
    await api.order(api.ben, "2b", [{"type": "blockade", "squares": ["k3"]}])
    games = {token: await api.call("GET", api.game, token) for token in (api.ada, api.ben, OPERATOR)}
    [first] = [token for token, game in games.items() if game["prompts"]]
    assert [game["seat"] for game in games.values()] == ["Ada", "Ben", None]
    for token, game in games.items():
        assert (len(game["view"]["hand"]), game["view"]["blockades"]) == (5 if token == first else 0, ["k3"])
        events = (await api.call("GET", f"{api.game}/events", token))["events"]
        kinds = [fact["type"] for event in events for fact in event["facts"]]
        assert [event["position"] for event in events] == [1, 2, 3, 4]
        assert ("cards_moved" in kinds, kinds.count("deck_chosen")) == (token == first, token != OPERATOR)
        assert "zone_filled" not in kinds
    earlier = await api.call("GET", f"{api.game}?at=3", api.ada)
    assert (earlier["position"], earlier["view"]["blockades"], earlier["waiting_for"]) == (3, [], ["Ben"])


async def test_nobody_learns_who_sent_a_private_move(api):
    await api.order(api.ada, None, "ask never")
    [mine], [theirs] = [(await api.call("GET", f"{api.game}/events?after=2", t))["events"] for t in (api.ada, api.ben)]
    assert (mine["seat"], mine["door"]) == (0, "http")
    assert theirs == {
        "position": 3,
        "type": "move_played",
        "undone": False,
        "at": mine["at"],
        "hash": mine["hash"],
        "facts": [],
        "results": [],
    }


async def test_text_and_json_orders_are_stored_as_the_same_objects(api, system):
    stored = []
    for orders in ("deck vanguard", [{"type": "choose_deck", "name": "vanguard"}]):
        await api.start()
        await api.order(api.ada, "2a", orders)
        stored.append(json.loads(system.store.events.links(api.game[7:])[-1].body)["lines"][0]["order"])
    assert stored == [{"type": "choose_deck", "name": "Vanguard"}] * 2


async def test_a_dry_run_changes_nothing(api):
    answer = await api.order(api.ada, "2a", "block c11", query="?dry_run=true")
    assert [result["outcome"] for result in answer["results"]] == ["done"]
    await api.order(api.ada, "2a", "block k3", 422, query="?dry_run=true")
    await api.order(api.ada, "2a", "ready", 400, query="?dryrun=true")
    assert await api.position() == 2


async def test_a_repeated_key_acts_once_for_each_caller(api):
    answers = await asyncio.gather(*(api.order(api.ada, "2a", "ready", key="k") for _ in range(4)))
    assert (answers, await api.position()) == ([answers[0]] * 4, 3)
    assert (await api.order(api.ada, "2a", "block c11", 422, key="k"))["code"] == "key_reused"
    assert (await api.order(api.ben, "2b", "ready", key="k"))["position"] == 4
    body = {"ruleset": "treasure", "seats": SEATS}
    first, second = [await api.call("POST", "/games", OPERATOR, body, 201, key="k") for _ in range(2)]
    assert first == second


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"prompt": "2a", "orders": "deck 50 Archr"}, 422, "Did you mean Archer?"),
        ({"prompt": "2a", "orders": "hello"}, 422, "No orders"),
        ({"prompt": "2a", "orders": ""}, 422, "No orders"),
        ({"prompt": "2a", "orders": []}, 422, "No orders"),
        ({"prompt": "2a", "orders": [{"type": "fly"}]}, 422, "'type' must be one of"),
        ({"prompt": "2a", "orders": [{"type": "blockade", "squares": ["z1"]}]}, 422, "squares[0]"),
        ({"prompt": "2a", "orders": [{"type": "summon", "card": "Nonesuch"}]}, 422, '"Nonesuch" is not a name'),
        ({"prompt": "2a", "orders": [{"type": "move", "piece": {}, "goal": {}}]}, 422, "not one order"),
        ({"prompt": "2a", "orders": [7]}, 422, "object"),
        ({"prompt": "2b", "orders": "ready"}, 403, "not one of your seat's"),
        ({"prompt": "1a", "orders": "ready"}, 409, '"2a" is'),
        ({"orders": "ready"}, 422, "Say which prompt"),
        ({"prompt": "2a", "order": "ready"}, 422, "unknown field `order`"),
        (b'{"prompt": "2a", "orders": ', 400, "not JSON"),
        (b'{"prompt": "2a", "orders": "\\ud800"}', 400, "not JSON"),
        (b'{"orders": "\xff"}', 400, "not JSON"),
        (b"[" * 5000 + b"]" * 5000, 400, "JSON"),
        (b" " * 300_000, 413, "size"),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_bad_orders_get_a_clear_answer_and_change_nothing(api, body, status, words):
    assert words in (await api.call("POST", f"{api.game}/orders", api.ada, body, status))["detail"]
    assert await api.position() == 2


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"ruleset": "chess"}, "warleader, warlords"),
        ({"seats": SEATS[:1]}, "2 to 4 seats"),
        ({"seats": [{"name": "Ada"}, {"name": "ada"}]}, "Two seats"),
        ({"seats": [{"name": "A\nB"}, {"name": "Ben"}]}, "one line"),
        ({"seats": [{"name": "Ada", "email": "a@b\nBcc: c@d"}, {"name": "Ben"}]}, "not a mail address"),
        ({"options": {"rules": "house"}}, "rules"),
        ({"options": {"colour": "red"}}, "colour"),
        ({"options": []}, "object"),
        ({"timing": {"zone": "Mars/Olympus"}}, "not a time zone"),
    ],
)
async def test_a_bad_game_is_refused_with_the_cause(api, change, words):
    problem = await api.call("POST", "/games", OPERATOR, {"ruleset": "warlords", "seats": SEATS, **change}, 422)
    assert words in problem["detail"]
    assert len((await api.call("GET", "/games", OPERATOR))["games"]) == 1


async def test_each_route_checks_its_token(api):
    game, ada = api.game, api.ada
    await api.start()
    forged = ada.replace("-a-", "-b-")
    for method, path in [("GET", ""), ("GET", "/hint"), ("GET", "/events"), ("POST", "/orders")]:
        for token, status in [(None, 401), ("wrong", 401), (forged, 401), (api.ada, 403)]:
            await api.call(method, game + path, token, {"orders": "resign confirm"}, status)
    await api.call("GET", f"{game}/hint", OPERATOR, status=403)
    await api.call("POST", f"{game}/orders", OPERATOR, {"orders": "end"}, 403)
    await api.call("POST", "/games", ada, {"ruleset": "warlords", "seats": SEATS}, 403)
    await api.call("GET", "/games/aaaaaaaa", OPERATOR, status=404)
    await api.call("DELETE", game, OPERATOR, status=405)
    assert [f"/games/{row['id']}" for row in (await api.call("GET", "/games", ada))["games"]] == [game]


async def test_games_and_events_come_in_pages(api, monkeypatch):
    monkeypatch.setattr(playing, "PAGE", 2)
    monkeypatch.setattr(auditing, "PAGE", 2)
    first = api.game
    await api.start()
    await api.start()
    page = await api.call("GET", "/games", OPERATOR)
    last = await api.call("GET", f"/games?after={page['next']}", OPERATOR)
    assert ([f"/games/{game['id']}" for game in last["games"]], last["next"]) == ([first], None)
    await api.order(api.ada, "2a", "ready")
    assert (await api.call("GET", f"{api.game}/events", api.ada))["next"] == 2
    assert (await api.call("GET", f"{api.game}/events?after=2", api.ada))["next"] is None


async def test_a_long_poll_answers_when_the_game_moves(api):
    poll = asyncio.create_task(api.call("GET", f"{api.game}?after=2&wait=60", api.ben))
    await asyncio.sleep(0.1)
    assert not poll.done()
    await api.order(api.ada, "2a", "ready")
    assert (await poll)["position"] == 3


async def test_a_finished_game_takes_no_orders_and_reveals_its_seed(api):
    await api.order(api.ada, None, "resign confirm")
    assert (await api.call("GET", api.game, api.ben))["winners"] == ["Ben"]
    assert "seed" in (await api.call("GET", f"{api.game}/events", api.ada))["events"][-1]
    await api.order(api.ben, "2b", "ready", 409)
    await api.call("GET", f"{api.game}/hint", api.ben, status=409)


async def test_a_bug_in_the_rules_is_a_500_that_says_the_orders_are_kept(api, system, monkeypatch):
    await api.start("treasure")
    monkeypatch.setattr(treasure.Round, "choice", None)
    assert "your orders are kept" in (await api.order(api.ada, "2a", "dig a1", 500))["detail"]
    assert (await api.position(), len(system.store.games.held())) == (2, 1)


@pytest.mark.parametrize(
    ("reply", "played"),
    [
        ("yes", ["deck Crypt", "ready"]),
        ("2: ask never", ["deck Crypt", "ask never", "ready"]),
        ("drop 2", ["deck Crypt", "ready"]),
        ("deck Titans", ["deck Titans"]),
    ],
)
@pytest.mark.parametrize("names_it", [True, False])
async def test_a_doubt_is_a_422_with_an_offer_that_can_be_answered(api, reply, played, names_it):
    offer = (await api.order(api.ada, "2a", "deck Crypt\nsummon the wibble\nready", 422))["offer"]
    listed = [(item["number"], item["order"], item["in_doubt"]) for item in offer["orders"]]
    assert listed == [(1, "deck Crypt", False), (2, None, True), (3, "ready", False)]
    assert (offer["takes_yes"], await api.position()) == (True, 2)
    body = {"prompt": "2a", "orders": reply} | ({"offer": offer["id"]} if names_it else {})
    answer = await api.call("POST", f"{api.game}/orders", api.ada, body)
    assert [result["text"] for result in answer["results"]] == played


async def test_a_yes_plays_only_its_own_seats_open_offer_and_a_dry_run_leaves_that_alone(api):
    def yes(offer):
        return {"prompt": "2a", "orders": "yes", "offer": offer["id"]}

    route = f"{api.game}/orders"
    old = (await api.order(api.ada, "2a", "deck Crypt\nsummon the wibble", 422))["offer"]
    new = (await api.order(api.ada, "2a", "deck Titans\nsummon the wibble", 422))["offer"]
    assert "no longer open" in (await api.call("POST", route, api.ada, yes(old), 422))["detail"]
    await api.call("POST", route, api.ben, yes(new) | {"prompt": "2b"}, 422)
    assert "offer" not in await api.order(api.ada, "2a", "deck Crypt\nsummon the wibble", 422, "?dry_run=true")
    checked = await api.call("POST", f"{route}?dry_run=true", api.ada, yes(new))
    assert [result["text"] for result in checked["results"]] == ["deck Titans"]
    assert "Nothing was played" in (await api.order(api.ada, "2a", "no", 422))["detail"]
    await api.call("POST", route, api.ada, yes(new), 422)
    assert await api.position() == 2


async def test_a_text_with_no_orders_names_its_lines(api):
    errors = (await api.order(api.ada, "2a", "foo bar\n\nbaz qux", 422))["errors"]
    assert [(error["line"], error["text"]) for error in errors] == [(1, "foo bar"), (3, "baz qux")]


async def test_small_talk_beside_orders_is_passed_over(api):
    answer = await api.order(api.ada, "2a", "Hello!\ndeck Crypt\nready\nThanks")
    assert [result["text"] for result in answer["results"]] == ["deck Crypt", "ready"]


async def test_a_damaged_game_is_named_and_still_listed(api, system):
    system.store.database.run("UPDATE games SET seed = ?", bytes(32))
    assert (await api.call("GET", api.game, api.ada, status=503))["code"] == "damaged"
    assert [game["asked"] for game in (await api.call("GET", "/games", api.ada))["games"]] == [False]


async def test_a_bot_is_seated_at_a_level_that_there_is(api):
    def game(level):
        return {"ruleset": "warlords", "seats": [{"name": "Ada"}, {"name": "Bot", "bot": True, "level": level}]}

    refusal = json.dumps(await api.call("POST", "/games", OPERATOR, game("brutal"), 422))
    assert ("easy" in refusal, "normal" in refusal) == (True, True), refusal
    await api.call("POST", "/games", OPERATOR, game("hard"), 201)
