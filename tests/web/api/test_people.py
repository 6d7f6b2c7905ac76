import re

from tests.support.system import DAY, to
from tests.web.conftest import OPERATOR

SEATS = [{"name": "Cy", "email": "cy@example.org"}, {"name": "Di", "email": "di@example.org"}]


async def signed_in(api, system, name):
    system.letters()
    await api.call("POST", "/sign-ins", None, {"email": f"{name}@example.org"}, 202)
    return re.search(r"^player-\S+$", to(name, system.letters()).text, re.M)[0]


async def say(api, path, token, text, status=200):
    answer = await api.call("POST", f"{path}/commands", token, {"text": text}, status)
    return " ".join(answer.get("message", answer.get("detail")).split())


async def test_signed_in_players_create_accept_and_play(api, system):
    cy, di = await signed_in(api, system, "cy"), await signed_in(api, system, "di")
    made = await api.call(
        "POST", "/games", cy, {"ruleset": "treasure", "seats": SEATS, "timing": {"turn_hours": 5}}, 201
    )
    assert [seat["token"] is None for seat in made["seats"]] == [False, True]
    game = f"/games/{made['id']}"
    state = await api.call("GET", game, di)
    assert (state["status"], state["seat"], "5 hours for a turn" in state["report"]) == ("inviting", "Di", True)
    assert [(row["id"], row["asked"]) for row in (await api.call("GET", "/games", di))["games"]] == [(made["id"], True)]
    await say(api, game, di, "accept")
    await api.call("POST", f"{game}/orders", di, {"prompt": "2b", "orders": "say hello; there\ndig a1"})
    assert (await api.call("GET", f"{game}/messages", cy))["messages"][0]["text"] == "hello; there"
    assert (await api.call("GET", f"{game}/messages", OPERATOR))["messages"] == []
    assert "put back by 1 day" in await say(api, game, cy, "extend by 1 day")
    assert "Only the organiser" in await say(api, game, di, "extend by 1 day", 422)
    await api.call("GET", api.game, cy, status=403)


async def test_the_operator_may_invite_too(api, system):
    made = await api.call("POST", "/games", OPERATOR, {"ruleset": "warlords", "seats": SEATS, "invite": True}, 201)
    assert [seat["token"] for seat in made["seats"]] == [None, None]
    letters = system.letters()
    for name in ("Cy", "Di"):
        assert (await api.call("GET", f"/games/{made['id']}", OPERATOR))["status"] == "inviting"
        system.answer(to(name, letters), "accept")
    assert (await api.call("GET", f"/games/{made['id']}", OPERATOR))["status"] == "playing"


async def test_a_seats_token_has_no_power_over_its_person(api, system):
    await say(api, "", api.ada, "my games", 403)
    for text in ("my games", "change address to eve@example.net", "erase me", "sign in", "new warlords with a bot"):
        assert "signed-in player" in await say(api, api.game, api.ada, text, 422)
    assert "Berlin" in await say(api, api.game, api.ada, "timezone Berlin")


async def test_a_players_own_words_and_their_confirmation(api, system):
    ada = await signed_in(api, system, "ada")
    assert "erase my details" in await say(api, "", ada, "help")
    assert "lists what can be asked" in await say(api, "", ada, "my games\nfrobnicate", 422)
    await say(api, "", ada, "erase my details")
    code = to("Ada", system.letters()).text.split()[-1]
    await api.call("POST", "/confirmations", None, {"code": code[:-1]}, 404)
    assert "erased" in (await api.call("POST", "/confirmations", None, {"code": code}))["message"]
    for token in (ada, api.ada):
        await api.call("GET", "/games", token, status=401)


async def test_a_sign_in_is_limited_and_runs_out(api, system):
    token = await signed_in(api, system, "ada")
    for status in (202, 202, 202, 202, 429):
        await api.call("POST", "/sign-ins", None, {"email": "Ada@example.org"}, status)
    await api.call("POST", "/sign-ins", None, {"email": "ada"}, 422)
    system.time += 91 * DAY
    await api.call("GET", "/games", token, status=401)


async def test_a_spectator_sees_what_the_public_does_and_can_do_nothing(api, system):
    code = re.search(r"\S+-watch-\w+", await say(api, api.game, api.ada, "spectators"))[0]
    await api.order(api.ada, "2a", "ready")
    assert await api.call("GET", api.game, code) == await api.call("GET", api.game, OPERATOR)
    await api.order(code, "2b", "ready", 403)
    await api.order(api.ben, None, "resign confirm")
    for method, path, body in (
        ("GET", "?as=Ada", None),
        ("POST", "/rewinds", {"to": 2}),
        ("POST", "/forks", {"at": 2}),
    ):
        await api.call(method, api.game + path, code, body, 403)
    assert "no seat" in await say(api, api.game, code, "export", 422)


async def test_the_unsubscribe_link_acts_on_a_post_and_never_on_a_get(api, system):
    path = re.search(r"/unsubscribe/[^>]+", system.letters()[0].message["List-Unsubscribe"])[0]
    assert "<form" in await (await api.client.get(path)).text()
    assert system.service.directory.person("ada@example.org").mail == "on"
    assert (await api.client.post(path[:-1])).status == 404
    await api.client.post(path, data={"List-Unsubscribe": "One-Click"})
    assert system.service.directory.person("ada@example.org").mail == "unsubscribed"


async def test_a_code_alone_does_not_release_a_held_mail(api, system):
    [asking] = system.answer(system.letters()[0], "resign confirm", From="eve@example.net")
    body = {"code": asking.text.split()[-1]}
    for token in (None, api.ben):
        await api.call("POST", "/confirmations", token, body, 403)
    await api.call("POST", "/confirmations", api.ada, body)
