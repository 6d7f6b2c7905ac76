"""Nothing here sends a delivery."""

from tests.support.signing_in import token_of
from tests.web.conftest import OPERATOR

HOOK = {"url": "https://hooks.example/ada"}


async def test_a_player_adds_lists_and_removes_their_own(api, system):
    ada, ben = (token_of(system, f"{name}@example.org") for name in ("ada", "ben"))
    added = await api.call("POST", "/webhooks", ada, HOOK, 201)
    assert added.pop("secret").startswith("whsec_")
    assert [(await api.call("GET", "/webhooks", token))["webhooks"] for token in (ada, ben)] == [[added], []]
    await api.call("DELETE", f"/webhooks/{added['id']}", ben, status=404)
    await api.call("DELETE", f"/webhooks/{added['id']}", ada)
    assert ((await api.call("GET", "/webhooks", ada))["webhooks"], system.store.webhooks.due(system.time, 9)) == (
        [],
        [],
    )


async def test_no_other_token_has_webhooks(api):
    for token in (api.ada, OPERATOR):
        await api.call("POST", "/webhooks", token, HOOK, 403)
        await api.call("GET", "/webhooks", token, status=403)


async def test_there_is_a_limit_and_an_address_counts_once(api, system):
    ada = token_of(system, "ada@example.org")
    for number in (1, 2, 3, 4, 5, 5):
        await api.call("POST", "/webhooks", ada, {"url": f"https://hooks.example/{number}"}, 201)
    assert (await api.call("POST", "/webhooks", ada, HOOK, 422))["code"] == "too_many"
    await api.call("DELETE", "/webhooks", ada)
    await api.call("POST", "/webhooks", ada, HOOK, 201)
