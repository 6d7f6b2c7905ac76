"""An organiser with no seat, over HTTP."""

from pbem.service.people.tokens import player_token
from pbem.service.transactions.unit_of_work import enrolled
from tests.support.mastering import OLGA, mastered
from tests.support.system import to

SEATS = [{"name": "Cy", "email": "cy@example.org"}, {"name": "Bot", "bot": True}]


def token_of(system):
    return player_token(enrolled(system.service, OLGA), system.time)


async def test_a_new_game_takes_her_name_and_her_power(api, system):
    system.letters()
    new = {"ruleset": "warlords", "seats": SEATS, "master": "decides", "organiser": {"name": "Olga K"}}
    await api.call("POST", "/games", token_of(system), new, 201)
    assert "Olga K is the game master" in to("Cy", system.letters()).words
    await api.call(
        "POST", "/games", token_of(system), new | {"organiser": {"name": "Eve", "email": "e@example.org"}}, 403
    )


async def test_the_list_says_who_is_late_and_she_acts_on_it(api, system):
    system.letters()
    mastered(system, "option master decides")
    system.wait(78)
    token, game, name = token_of(system), f"/games/{system.id}", system.game.names[system.asked[0]]
    [waiting] = (await api.call("GET", "/games", token))["games"][0]["waiting"]
    assert (waiting["name"], waiting["kind"], waiting["late"]) == (name, "turn", True)
    await api.call("POST", f"{game}/rewinds", token, {"to": 4}, 201)
    await api.call("POST", f"{game}/commands", token, {"text": f"nudge {name}\ndeclare Ada the winner"})
    assert (await api.call("GET", game, token))["winners"] == ["Ada"]
    assert (await api.call("GET", f"{game}/audit", token))["verdict"] == "sound"
