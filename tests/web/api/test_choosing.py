import io

import pytest
from PIL import Image


async def whose_turn(api):
    """The tokens of the player to move and of the other, after the opening."""
    await api.order(api.ada, "2a", "ready")
    await api.order(api.ben, "2b", "ready")
    is_ada = (await api.call("GET", api.game, api.ada))["prompts"]
    return (api.ada, api.ben) if is_ada else (api.ben, api.ada)


async def fetched(api, name, token):
    return await api.client.get(f"/api/v1{api.game}/{name}", headers={"Authorization": f"Bearer {token}"})


async def test_each_choice_passes_a_dry_run(api):
    opening = await api.call("GET", f"{api.game}/choices", api.ada)
    assert {choice["verb"] for choice in opening["choices"]} == {"deck", "block", "ready"}
    player, other = await whose_turn(api)
    listed = await api.call("GET", f"{api.game}/choices", player)
    assert {"move", "end"} <= {choice["verb"] for choice in listed["choices"]}
    for choice in listed["choices"]:
        await api.order(player, listed["prompt"], choice["order"], query="?dry_run=true")
    assert await api.call("GET", f"{api.game}/choices", other) == {"prompt": None, "choices": [], "more": False}


async def test_a_draft_gives_the_view_as_it_would_be_and_plays_nothing(api):
    player, _ = await whose_turn(api)
    before, route = await api.position(), f"{api.game}/choices?piece=my warlord"
    move = next(c for c in (await api.call("GET", route, player))["choices"] if c["place"])
    for draft in (move["order"], f"{move['order']}\nend"):
        after = await api.call("POST", route, player, {"orders": draft})
        assert {piece["id"]: piece["square"] for piece in after["view"]["pieces"]}[move["piece"]] == move["place"]
        assert after["certain"]
        assert move not in after["choices"]
    assert await api.position() == before


async def test_faults_are_named(api):
    player, other = await whose_turn(api)
    route = f"{api.game}/choices"
    assert "Warlord" in (await api.call("GET", f"{route}?piece=Warlrod", player, status=404))["detail"]
    refused = await api.call("POST", route, player, {"orders": "ask never\nmove my Warlord to z99"}, 422)
    assert [error["line"] for error in refused["errors"]] == [2]
    await api.call("POST", route, other, {"orders": "end"}, 422)
    await api.call("POST", route, player, {"orders": "end", "prompt": "2a"}, 409)
    await api.call("GET", route, "operator-token", status=403)


async def test_the_picture_is_the_callers_own_at_any_position(api):
    await api.order(api.ada, "2a", "block c11; ready")
    await api.order(api.ben, "2b", "ready")
    now, then = [await fetched(api, f"picture.svg{query}", api.ben) for query in ("", "?at=3")]
    assert now.content_type == "image/svg+xml"
    assert "Ben (you)" in await now.text()
    assert ("blockade" in await now.text(), "blockade" in await then.text()) == (True, False)
    png = await fetched(api, "picture.png?at=3", api.ben)
    assert (png.content_type, Image.open(io.BytesIO(await png.read())).width) == ("image/png", 960)


@pytest.mark.parametrize(("query", "status"), [("?at=99", 404), ("?at=x", 400), ("?as=Ada", 403)])
async def test_a_picture_that_cannot_be_had(api, query, status):
    assert (await fetched(api, f"picture.svg{query}", api.ben)).status == status


async def test_a_game_with_no_picture_says_so(api):
    await api.start("treasure")
    assert (await api.call("GET", f"{api.game}/picture.png", api.ada, status=404))["code"] == "no_picture"
