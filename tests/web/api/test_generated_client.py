"""A client that openapi-python-client makes from /openapi.json, with no settings of its own."""

import importlib
import io
import json
import subprocess
import sys
from types import SimpleNamespace

import msgspec
import pytest

from pbem.service.people.tokens import seat_token
from pbem.web.api import openapi
from pbem.web.api.routes import ROUTES
from tests.support.signing_in import token_of
from tests.web.pages.hosting import SHIPPED, TOKEN, Host


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    (folder / "openapi.json").write_text(json.dumps(openapi.document()))
    # Its hooks only format the code.
    (folder / "config.json").write_text('{"post_hooks": []}')
    options = "--path openapi.json --config config.json --meta none --fail-on-warning"
    subprocess.run(
        [sys.executable, "-m", "openapi_python_client", "generate", *options.split()], cwd=folder, check=True
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        names = [route.handler.__name__ for route in ROUTES]
        calls = {name: importlib.import_module(f"pbem_client.api.default.{name}").sync for name in names}
        modules = {name: importlib.import_module(f"pbem_client.{name}") for name in ("client", "models", "types")}
        yield SimpleNamespace(**calls, **modules)


@pytest.fixture
def connect(generated, system):
    with Host(system) as host:
        yield lambda token: generated.client.AuthenticatedClient(host.url, token, httpx_args={"trust_env": False})


def holds(whole, part):
    """A generated class fills in defaults, but must lose nothing."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    return len(whole) == len(part) and all(map(holds, whole, part)) if isinstance(part, list) else whole == part


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_it_plays_a_game_with_typed_views(generated, connect, system, ruleset):
    api, models = generated, generated.models
    new = models.NewGame(ruleset, [models.NewSeat("Ada"), models.NewSeat("Ben")])
    created = api.create_game(client=connect(TOKEN), body=new)
    id, clients = created.id, [connect(seat.token) for seat in created.seats]
    for client in clients * 4:
        if (game := api.get_game(id, client=client)).prompts:
            assert type(game.view).__name__ == f"{ruleset.title()}View"
            sent = msgspec.json.decode(msgspec.json.encode(system.service.game(id).desk(clients.index(client)).view))
            assert holds(game.view.to_dict(), sent)
            assert api.list_choices(id, client=client).prompt == game.prompts[0].id
            hint = api.get_hint(id, client=client)
            assert api.send_orders(id, client=client, body=models.Orders(hint.orders, hint.prompt)).receipt
    assert api.send_orders(id, client=clients[0], body=models.Orders("wibble")).status == 422
    api.send_orders(id, client=clients[1], body=models.Orders("resign confirm"))
    assert api.get_game(id, client=clients[0]).winners == ["Ada"]
    events = clients[0].get_httpx_client().get(f"/api/v1/games/{id}/events").json()["events"]
    facts = [[fact.to_dict() for fact in event.facts] for event in api.list_events(id, client=clients[0]).events]
    assert holds(facts, [event["facts"] for event in events])
    details = clients[0].get_httpx_client().get(f"/api/v1/rulesets/{ruleset}").json()
    assert holds(api.get_ruleset(ruleset, client=clients[0]).to_dict(), details)


def test_it_sends_typed_options_and_orders_and_takes_files(generated, connect, system):
    api, models, ada = generated, generated.models, connect(token_of(system, "ada@example.org"))
    seats = [models.NewSeat("Ada", "ada@example.org"), models.NewSeat("Bot", bot=True)]
    id = api.create_game(client=ada, body=models.NewGame("warlords", seats, models.WarlordsOptions(turn_limit=9))).id
    deck = models.WarlordsChooseDeckOrder(models.WarlordsChooseDeckOrderType.CHOOSE_DECK, "Crypt")
    prompt = api.get_game(id, client=ada).prompts[0].id
    assert api.send_orders(id, client=ada, body=models.Orders([deck], prompt)).results[0].text == "deck Crypt"
    assert system.service.game(id).play.setup.options.turn_limit == 9
    assert api.get_svg(id, client=ada).payload.read().startswith(b"<svg")
    export = api.get_export(id, client=connect(TOKEN)).payload.read()
    assert api.import_game(client=connect(TOKEN), body=api.types.File(io.BytesIO(export))).code == "exists"


def test_the_manuals_example(generated, system, monkeypatch, capsys):
    monkeypatch.setenv("no_proxy", "*")
    id = system.create()
    system.play_on(2)
    token, position = seat_token(system.store.games.seats(id)[system.asked[0]]), system.game.position
    with Host(system) as host:
        url = host.url
        from pbem_client import AuthenticatedClient
        from pbem_client.api.default import get_game, send_orders
        from pbem_client.models import Orders, WarlordsView

        client = AuthenticatedClient(url, token)
        game = get_game.sync(id, client=client)
        if game.prompts and isinstance(game.view, WarlordsView):
            print(game.view.hand)
            send_orders.sync(id, client=client, body=Orders("end", game.prompts[0].id))
    assert (system.game.position, capsys.readouterr().out[:1]) == (position + 1, "[")
