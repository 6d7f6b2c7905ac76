"""The buttons of the game page that do at one press what is hard to take back. The page asks first."""

from typing import NamedTuple

from pbem.history import events
from pbem.history.procedure import voters
from pbem.web.pages.page_request import PageRequest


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
    "cancel": Question("Call this game off?", "All its invitations end.", "Yes, call it off"),
    "remove": Question("Go on without {leaver}?", "That seat is taken out of the game.", "Yes, remove the seat"),
    "unwatch": Question("Replace the spectators' link?", "The old link stops working for all.", "Yes, replace it"),
}
_LAST_VOTE = Question("End this game?", "Yours is the last vote needed, so the game ends at once.", "Yes, end the game")


def question(page_request: PageRequest) -> Question | None:
    """What to ask before the form is acted on, if anything."""
    act = page_request.typed("act")
    if asked := _ALWAYS.get(act):
        return asked._replace(text=asked.text.format(leaver=page_request.typed("leaver")))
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
