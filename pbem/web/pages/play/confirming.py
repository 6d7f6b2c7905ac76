"""The buttons that would do at one press what is hard to take back. The page asks first."""

from typing import NamedTuple

from aiohttp import web

from pbem.history import events
from pbem.history.procedure import voters
from pbem.service.lobby.bot_levels import a_bot
from pbem.service.lobby.seat_specs import address_of, seat_from
from pbem.service.transactions.permissions import is_organiser, proposer
from pbem.web.pages.page_request import PageRequest
from pbem.web.pages.play.game_forms import leaver


class Question(NamedTuple):
    text: str
    consequence: str
    button: str


_ALONE = "Nobody else has a vote, so this takes effect at once."
_PROPOSALS = {
    "abandon": Question("Abandon this game?", f"{_ALONE} The game ends, and nobody wins.", "Yes, abandon the game"),
    "draw": Question("End this game in a draw?", _ALONE, "Yes, end the game in a draw"),
    "undo": Question("Undo your last move?", f"{_ALONE} All that followed it is undone too.", "Yes, undo it"),
}
_ALWAYS = {
    "decline": Question("Decline this invitation?", "Your seat may then go to someone else.", "Yes, decline"),
    "resign": Question("Resign?", "You are then out of the game for good.", "Yes, resign"),
    "cancel": Question("Call this game off?", "All its invitations end.", "Yes, call it off"),
    "unwatch": Question("Replace the spectators' link?", "The old link stops working for all.", "Yes, replace it"),
}
_LAST_VOTE = Question("End this game?", "Yours is the last vote needed, so the game ends at once.", "Yes, end the game")
_UNVOTED = {
    "rewind": Question("Rewind the game to position {at}?", f"{_ALONE} All later moves are undone.", "Yes, rewind it"),
    "ruling": Question('Make the ruling "{correction}"?', f"{_ALONE} It stays in the history.", "Yes, make it"),
}
_STANDINGS = {"accepted": "has accepted", "invited": "has not answered yet", "open": "is open to anyone"}


def asking(page_request: PageRequest, question: Question, back: str = "") -> web.Response:
    """Its button sends the same form again."""
    path = page_request.request.rel_url.raw_path
    return page_request.render("confirm", question=question, path=path, back=back or path)


def unvoted(page_request: PageRequest, act: str) -> Question | None:
    """For a game master who decides alone. A player can only do that to bots."""
    update = page_request.update()
    if page_request.typed("sure") or update.seat is not None or voters(update.game, proposer(update)):
        return None
    text = _UNVOTED[act].text.format(at=page_request.typed("at")[:9], correction=page_request.typed("correction"))
    return _UNVOTED[act]._replace(text=text)


def _about_a_seat(page_request: PageRequest) -> Question | None:
    if not is_organiser(update := page_request.update()):
        return None
    seat, plan = leaver(page_request, update), update.plan
    name, is_own = update.game.names[seat], seat == update.seat
    standing = _STANDINGS.get(plan.answers[seat]) if plan else "is in the game"
    state = "That is your own seat. " if is_own else f"{name} {standing}. " if standing else ""
    if page_request.typed("act") == "remove":
        return Question(f"Go on without {name}?", f"{state}That seat is taken out of the game.", "Yes, remove the seat")
    heir = seat_from(page_request.required("heir"))
    to = address_of(heir) or (a_bot(heir.level) if heir.bot else "anyone who takes it" if heir.open else "")
    # Somebody who has declined loses nothing, and an invitation can be withdrawn.
    if not to or not (state or heir.bot):
        return None
    begins = "The game begins as soon as every seat is filled." if plan else "Whoever gets it sees all its secrets."
    whose = "your" if is_own else f"{name}'s"
    return Question(f"Give {whose} seat to {to}?", state + begins, "Yes, give the seat")


def question(page_request: PageRequest) -> Question | None:
    """What to ask before the form is acted on, if anything."""
    act = page_request.typed("act")
    if asked := _ALWAYS.get(act):
        return asked
    if act in ("replace", "remove"):
        return _about_a_seat(page_request)
    if act not in (*_PROPOSALS, "yes"):
        return None
    update = page_request.update()
    game, seat, vote = update.game, update.seat, update.game.admin.voting.open
    if seat is None or game.status == "finished":
        return None
    if act in _PROPOSALS:
        return None if voters(game, seat) else _PROPOSALS[act]
    is_meant = vote and str(vote.position) == page_request.typed("vote")
    ends = vote and isinstance(vote.motion, events.Draw | events.Abandon | events.Award)
    return _LAST_VOTE if is_meant and ends and [*game.admin.voting.awaited] == [seat] else None
