"""What each seat adds to the dice. Whoever knows the seed and adds last could search for dice that they like."""

from pbem.campaign.denials import Denied, Forbidden, Untimely
from pbem.campaign.seating import is_same_mailbox
from pbem.campaign.sitting import Sitting
from pbem.engine.records import Seat
from pbem.history import events, referee
from pbem.history.dealing import digest_of


def is_operators(sitting: Sitting, seat: Seat) -> bool:
    email = sitting.seats[seat].email
    return sitting.visit.actor.door == "cli" or is_same_mailbox(email or "", sitting.campaign.house.operator)


def may_add(sitting: Sitting, seat: Seat) -> bool:
    """Without committing. The operator holds the seed, so all that their seat could add is a search."""
    plan, game = sitting.plan, sitting.game
    others = [other for other in game.people if other != seat]
    if plan or seat not in game.table.dealing.entropy:
        if others and is_operators(sitting, seat):
            return False
        # Among players with addresses, a seat with none is played with a token that the operator was given.
        if not sitting.seats[seat].email and any(sitting.seats[other].email for other in others):
            acted = plan.order if plan else (*game.table.dealing.entropy, *game.table.last_answers)
            return not any(other in acted for other in others)
    return True


def add_on_accepting(sitting: Sitting, seat: Seat) -> None:
    plan, text = sitting.plan, sitting.visit.actor.entropy
    assert plan
    if text and may_add(sitting, seat):
        plan.entropy[seat] = referee.hashed(text)
        plan.order = [*(other for other in plan.order if other != seat), seat]


def obstacle(sitting: Sitting, seat: Seat) -> Denied | None:
    """What keeps the seat from committing now."""
    game, dealing = sitting.game, sitting.game.table.dealing
    if is_operators(sitting, seat):
        return Forbidden("operator", "The operator holds the seed, and so has nobody to be safe from.")
    if game.status == "finished" or seat in game.play.pending.out:
        return Untimely("over", "There are no more dice for you in this game.")
    if sitting.plan or dealing.may_commit(seat):
        return None
    if dealing.revealed:
        first = game.names[next(iter(dealing.revealed))]
        return Untimely("too_late", f"It is too late to commit, since {first} has revealed a secret already.")
    return Untimely("too_late", "Your seat has added its entropy, or committed to it, and does so once for each seed.")


def pending(sitting: Sitting, seat: Seat) -> str | None:
    """The hash of the secret that the seat has yet to reveal."""
    if sitting.plan:
        return sitting.plan.commitments.get(seat)
    found = sitting.game.table.dealing.commitments.get(seat)
    return found.digest if found else None


def commit(sitting: Sitting, digest: str) -> str:
    seat, plan = sitting.own_seat(), sitting.plan
    if pending(sitting, seat) != digest:
        if error := obstacle(sitting, seat):
            raise error
        if plan:
            plan.commitments[seat] = digest
            # Its place in the order is now this one, and so what it adds uncommitted must be as late.
            plan.entropy[seat] = referee.hashed(sitting.visit.actor.entropy or referee.made_up())
            plan.order = [*(other for other in plan.order if other != seat), seat]
        else:
            sitting.record(events.EntropyCommitted(1, sitting.change.next, sitting.now, seat, digest))
    return (
        f'You are committed. {"Once the game has begun, send" if plan else "Send"} "reveal SECRET" with your next move.'
    )


def commit_unasked(sitting: Sitting) -> None:
    """A browser commits by itself, and is no worse off where that cannot be done."""
    if is_worth_committing(sitting) and (digest := sitting.visit.actor.digest):
        commit(sitting, digest)


def is_worth_committing(sitting: Sitting) -> bool:
    """Against bots alone nobody adds after the seat."""
    return sitting.seat is not None and len(sitting.game.people) > 1 and not obstacle(sitting, sitting.seat)


def reveal(sitting: Sitting, secret: str) -> str:
    seat = sitting.own_seat()
    if sitting.plan:
        raise Untimely(
            "not_begun", "The game has not begun. The server has now seen that secret, so commit to a new one."
        )
    if sitting.game.table.dealing.revealed.get(seat) != secret:
        sitting.while_running()
        if not (digest := pending(sitting, seat)):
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
        sitting.record(events.EntropyRevealed(1, sitting.change.next, sitting.now, seat, secret))
    return "Your secret is in the dice. From now on only what was committed to before it can be added."
