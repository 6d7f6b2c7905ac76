"""What each seat adds to the dice. Whoever knows the seed and adds last could search for dice that they like."""

from pbem.engine.records import Seat
from pbem.history import events, referee
from pbem.history.dice_sources import digest_of
from pbem.service.errors import Denied, Forbidden, Untimely
from pbem.service.lobby.seat_specs import is_same_mailbox
from pbem.service.transactions.permissions import own_seat, require_running
from pbem.service.transactions.unit_of_work import GameUpdate


def is_operators(update: GameUpdate, seat: Seat) -> bool:
    email = update.seats[seat].email
    return update.uow.actor.channel == "cli" or is_same_mailbox(email or "", update.service.config.operator)


def may_add(update: GameUpdate, seat: Seat) -> bool:
    """Without committing. The operator holds the seed, so all that their seat could add is a search."""
    plan, game = update.plan, update.game
    others = [other for other in game.people if other != seat]
    if plan or seat not in game.admin.dice_sources.entropy:
        if others and is_operators(update, seat):
            return False
        # Among players with addresses, a seat with none is played with a token that the operator was given.
        if not update.seats[seat].email and any(update.seats[other].email for other in others):
            acted = plan.order if plan else (*game.admin.dice_sources.entropy, *game.admin.last_answers)
            return not any(other in acted for other in others)
    return True


def add_on_accepting(update: GameUpdate, seat: Seat) -> None:
    plan, text = update.plan, update.uow.actor.entropy
    assert plan
    if text and may_add(update, seat):
        plan.entropy[seat] = referee.hashed(text)
        plan.order = [*(other for other in plan.order if other != seat), seat]


def obstacle(update: GameUpdate, seat: Seat) -> Denied | None:
    """What keeps the seat from committing now."""
    game, dice_sources = update.game, update.game.admin.dice_sources
    if is_operators(update, seat):
        return Forbidden("operator", "The operator holds the seed, and so has nobody to be safe from.")
    if game.status == "finished" or seat in game.play.pending.out:
        return Untimely("over", "There are no more dice for you in this game.")
    if update.plan or dice_sources.may_commit(seat):
        return None
    if dice_sources.revealed:
        first = game.names[next(iter(dice_sources.revealed))]
        return Untimely("too_late", f"It is too late to commit, since {first} has revealed a secret already.")
    return Untimely("too_late", "Your seat has added its entropy, or committed to it, and does so once for each seed.")


def pending(update: GameUpdate, seat: Seat) -> str | None:
    """The hash of the secret that the seat has yet to reveal."""
    if update.plan:
        return update.plan.commitments.get(seat)
    found = update.game.admin.dice_sources.commitments.get(seat)
    return found.digest if found else None


def commit(update: GameUpdate, digest: str) -> str:
    seat, plan = own_seat(update), update.plan
    if pending(update, seat) != digest:
        if error := obstacle(update, seat):
            raise error
        if plan:
            plan.commitments[seat] = digest
            # Its place in the order is now this one, and so what it adds uncommitted must be as late.
            plan.entropy[seat] = referee.hashed(update.uow.actor.entropy or referee.made_up())
            plan.order = [*(other for other in plan.order if other != seat), seat]
        else:
            update.record(events.EntropyCommitted(1, update.change.next, update.now, seat, digest))
    return (
        f'You are committed. {"Once the game has begun, send" if plan else "Send"} "reveal SECRET" with your next move.'
    )


def commit_unasked(update: GameUpdate) -> None:
    """A browser commits by itself, and is no worse off where that cannot be done."""
    if is_worth_committing(update) and (digest := update.uow.actor.digest):
        commit(update, digest)


def is_worth_committing(update: GameUpdate) -> bool:
    """Against bots alone nobody adds after the seat."""
    return update.seat is not None and len(update.game.people) > 1 and not obstacle(update, update.seat)


def reveal(update: GameUpdate, secret: str) -> str:
    seat = own_seat(update)
    if update.plan:
        raise Untimely(
            "not_begun", "The game has not begun. The server has now seen that secret, so commit to a new one."
        )
    if update.game.admin.dice_sources.revealed.get(seat) != secret:
        require_running(update)
        if not (digest := pending(update, seat)):
            raise Untimely(
                "not_committed",
                "You have no open commitment. One ends at a move that lacks its secret, and with a new seed.",
            )
        if digest_of(secret) != digest:
            raise Denied(
                "wrong_secret",
                f"That is not the secret whose hash is {digest[:16]}... It is the SHA-256 of the 64 digits, as text "
                "in lower case with no line end.",
            )
        update.record(events.EntropyRevealed(1, update.change.next, update.now, seat, secret))
    return "Your secret is in the dice. From now on only what was committed to before it can be added."
