"""The routes for what a seat may do next."""

from pbem.engine.orders import Refused
from pbem.service.errors import Untimely
from pbem.service.play import choices
from pbem.service.play.reading import read_objects, read_text
from pbem.service.transactions.permissions import own_seat, require_begun
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.web.api import bodies
from pbem.web.api.calls import Call
from pbem.web.problems import ApiError


def _prompt(update: GameUpdate) -> str | None:
    prompt = update.game.prompt_for(own_seat(update))
    return update.shown_id(prompt.id) if prompt else None


def _listed(found: choices.Choices) -> list[bodies.Choice]:
    return [
        bodies.Choice(text, text.partition(" ")[0], c.piece, c.place, c.target, c.card, c.part, c.unlikely, c.distant)
        for c, text in zip(found.choices, map(found.text, found.choices), strict=True)
    ]


def list_choices(call: Call) -> object:
    def work(update: GameUpdate) -> object:
        require_begun(update)
        found = choices.choices(update.game, own_seat(update), piece=call.text("piece") or None)
        return bodies.Choices(_prompt(update), _listed(found), found.more)

    return call.at_game(work)


def list_choices_after(call: Call) -> object:
    def work(update: GameUpdate) -> object:
        game, seat, sent = update.game, own_seat(update), call.body(bodies.Draft)
        if sent.prompt not in (None, prompt := _prompt(update)):
            raise Untimely("outdated", f"Prompt {sent.prompt} is not open.")
        require_begun(update)
        if isinstance(sent.orders, str):
            draft = read_text(game, seat, sent.orders.splitlines(), chat=False)[0]
        else:
            draft = read_objects(game, sent.orders)
        try:
            found = choices.choices(game, seat, draft, call.text("piece") or None)
        except Refused as refused:
            raise ApiError(422, "refused", f"The draft is refused: {refused}", tuple(refused.problems)) from None
        return bodies.DraftChoices(prompt, _listed(found), found.more, found.after.view, found.preview.certain)

    return call.at_game(work)
