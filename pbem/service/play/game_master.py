"""What an organiser may do for the whole table that needs no vote. Their proposals are in votes.py."""

from pbem.engine.records import Seat
from pbem.engine.render.report import counted
from pbem.history import events
from pbem.history.events import Deed, Official
from pbem.service.errors import Untimely
from pbem.service.lobby import invitations
from pbem.service.play import messages
from pbem.service.play.notices import notify, post_message
from pbem.service.transactions.permissions import require_organiser, require_running
from pbem.service.transactions.unit_of_work import GameUpdate

ANNOUNCEMENTS_A_DAY = 10


def _official(update: GameUpdate) -> Official:
    return "operator" if update.uow.actor.operator else "organiser"


def record(update: GameUpdate, deed: Deed, seat: Seat | None = None) -> None:
    """A game that has not begun has no history to hold it."""
    if update.game.position:
        update.record(events.OrganiserActed(1, update.change.next, update.now, _official(update), deed, seat))


def announce(update: GameUpdate, text: str) -> str:
    """The words are a message and no part of the event, so that they can be erased."""
    require_organiser(update)
    if update.plan:
        invitations.open_plan(update)
    text = messages.checked(text)
    limit = f"You may make {ANNOUNCEMENTS_A_DAY} announcements a day in one game."
    update.uow.ration(f"announcements in {update.row.id}", ANNOUNCEMENTS_A_DAY, limit)
    record(update, "announced")
    post_message(update, f'The {_official(update)} announces: "{text}"', author=update.uow.actor.email)
    invitations.spare_those_who_declined(update)
    return f"Your announcement of {counted(len(text.split()), 'word')} goes to every player."


def nudge(update: GameUpdate, seat: Seat | None) -> str:
    """Nothing that it says or counts shows who has been asked for a response, since that is a secret."""
    require_organiser(update)
    game, plan = update.game, update.plan and invitations.open_plan(update)
    if plan:
        awaited = {number for number, answer in enumerate(plan.answers) if answer == "invited"}
    else:
        require_running(update)
        if game.status == "paused" and not game.admin.voting.open:
            raise Untimely("paused", "The game is paused, so it waits for nobody.")
        prompts = game.play.pending.prompts if game.status == "playing" else ()
        awaited = {*game.admin.voting.awaited, *(prompt.question.seat for prompt in prompts)}
    if seat in game.admin.bots:
        raise Untimely("bot", f"{game.names[seat or 0]} is a bot, and needs no nudge.")
    whom = "everyone" if seat is None else game.names[seat]
    update.uow.ration(f"nudges of {game.id}/{seat}", 1, f"You have nudged {whom} within the last day.")
    record(update, "nudged", seat)
    for each in sorted(awaited - {update.seat}):
        if seat in (None, each):
            notify(update, each, "reminder")
    return (
        "Everyone whom the game waits for is reminded."
        if seat is None
        else f"If the game waits for {whom}, they are reminded."
    )
