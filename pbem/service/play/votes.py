"""Rewinds, rulings, pauses and early endings: by the agreement of all, or by the operator."""

import secrets
from dataclasses import replace

from pbem.engine.dice import commitment
from pbem.engine.orders import IllegalOrder
from pbem.engine.records import Correction, Seat
from pbem.engine.render.report import listed
from pbem.history import deadlines, events, interventions, referee
from pbem.history.events import MAX_REASON, Motion, Verdict
from pbem.history.game import Game, ended
from pbem.history.procedure import ending_for, voters
from pbem.history.referee import Made
from pbem.history.reports.announcements import proposal, when
from pbem.service.audit import going_back, secrecy
from pbem.service.errors import Denied, Forbidden, Untimely
from pbem.service.people.tokens import VOTES_TOLD_APART
from pbem.service.transactions.permissions import own_seat, require_begun, require_running
from pbem.service.transactions.unit_of_work import GameUpdate

PROPOSALS_BETWEEN_MOVES = 3


def propose(update: GameUpdate, motion: Motion, reason: str) -> str:
    """The operator's rewind or ruling is made at once. Returns what to tell the proposer."""
    assert isinstance(motion, events.Rewind | events.Ruling | events.Pause | events.Draw | events.Abandon)
    reason, about_the_position = " ".join(reason.split()), isinstance(motion, events.Rewind | events.Ruling)
    if len(reason) > MAX_REASON or not reason.isprintable():
        raise Denied("reason", f"A reason is {MAX_REASON} printable characters at most.")
    seat = None if update.uow.actor.operator and about_the_position else own_seat(update)
    _check(update, seat, motion, reason)
    if seat is None:
        return _by_operator(update, motion, reason)
    game, voting = update.game, update.game.admin.voting
    if voting.open:
        raise Untimely(
            "vote_open", f"There is one vote at a time, and {proposal(voting.open.motion, update.uow.zone)} is up."
        )
    if not about_the_position and seat in game.play.pending.out:
        raise Forbidden("out", "You are out of the game, so you may propose only a rewind or a ruling.")
    asked, until = voters(game, seat), deadlines.later(game.timing, update.now, game.timing.turn_hours)
    until = min(until, motion.until) if isinstance(motion, events.Pause) else until
    if asked and voting.proposers.count(seat) >= PROPOSALS_BETWEEN_MOVES:
        raise Untimely("too_many", f"You have made {PROPOSALS_BETWEEN_MOVES} proposals since the last move.")
    update.record(events.VoteOpened(1, update.change.next, update.now, seat, motion, reason, asked, until))
    if not asked:
        return f"Nobody else has a vote. {_carry(update)}"
    names = listed(game.names[other] for other in asked)
    return f"It takes effect once {names} agree{'s' * (len(asked) == 1)}, by {when(until, update.uow.zone)}."


def _check(update: GameUpdate, seat: Seat | None, motion: Motion, reason: str) -> None:
    game = update.game
    if isinstance(motion, events.Rewind):
        require_begun(update)
        if not 1 <= motion.to <= update.before.position:
            raise Denied("no_such_position", f"The positions run from 1 to {update.before.position}.")
        if going_back.is_same_play(_past(update, motion.to), game):
            earlier = going_back.before_last_move(update)
            why = f"Nothing has been played since position {motion.to}, so there is nothing to undo."
            raise Denied("nothing_to_undo", why, f"rewind to {earlier.position}" if earlier else None)
        return
    require_running(update)
    if isinstance(motion, events.Pause) and game.status == "paused":
        raise Untimely("paused", "The game is paused already.")
    if isinstance(motion, events.Ruling):
        if not reason:
            raise Denied("reason", "A ruling needs its reason.", f"ruling {motion.correction} because REASON")
        try:
            interventions.foresee_ruling(game, seat, motion.correction)
        except IllegalOrder as error:
            raise Denied(error.code, error.reason) from None


def _past(update: GameUpdate, position: int) -> Game:
    return update.service.game(update.row.id, position)


def _by_operator(update: GameUpdate, motion: Motion, reason: str) -> str:
    if isinstance(motion, events.Rewind):
        update.record(_rewound(update, motion.to, None, reason))
        return f"The game is rewound to position {motion.to}, and its players are told."
    assert isinstance(motion, events.Ruling)
    try:
        update.record(_ruled(update, motion.correction, None, reason))
    except IllegalOrder as error:
        # The public view allowed it, so the refusal itself gives something away.
        raise secrecy.RevealingRefusal(
            error.code, error.reason, f'tried the ruling "{motion.correction}", in vain'
        ) from None
    return "The ruling is made, and the players are told."


def _rewound(update: GameUpdate, to: int, by: Seat | None, reason: str) -> Made:
    game, revealed = update.game, bool(update.game.admin.dice_sources.seed)
    if revealed:
        update.row = replace(update.row, seed=secrets.token_bytes(32))
    dice, fresh = referee.dice_for(game, update.row.seed, new_seed=revealed), commitment(update.row.seed)
    return interventions.rewound(game, _past(update, to), dice, by, reason, fresh if revealed else None, update.now)


def _ruled(update: GameUpdate, correction: Correction, by: Seat | None, reason: str) -> Made:
    dice = referee.dice_for(update.game, update.row.seed)
    return interventions.ruled(update.game, dice, correction, by, reason, update.now)


def cast(update: GameUpdate, agree: bool, number: int | None = None) -> str:
    """`number` is the position at which the vote that is meant was opened."""
    seat, voting, knew = own_seat(update), update.game.admin.voting, update.uow.actor.votes
    if not voting.open:
        # A "no" to "You may answer it" means the answer that does nothing.
        prompt = update.game.prompt_for(seat)
        default = prompt.question.default if prompt and prompt.question.pace != "turn" and not agree else None
        raise Untimely("no_vote", "No vote is open. It may have been refused, or voided by a move.", default)
    if number not in (None, voting.open.position) or knew not in (None, voting.count % VOTES_TOLD_APART):
        raise Untimely("other_vote", "The open vote is not the one you answer. Please read it, and answer it afresh.")
    if seat == voting.open.seat and not agree:
        close(update, "withdrawn")
        return "Your proposal is withdrawn."
    if seat not in voting.awaited:
        has_agreed = seat in (voting.open.seat, *voting.agreed)
        raise (Untimely if has_agreed else Forbidden)(
            "no_say", "You have agreed already." if has_agreed else "You have no vote."
        )
    update.record(events.VoteCast(1, update.change.next, update.now, seat, agree))
    if not agree:
        close(update, "refused")
        return "The proposal is refused."
    if awaited := update.game.admin.voting.awaited:
        return f"It now waits for {listed(update.game.names[other] for other in awaited)}."
    return _carry(update)


def _carry(update: GameUpdate) -> str:
    vote, undecided = update.game.admin.voting.open, update.change
    assert vote
    update.record(events.VoteClosed(1, update.change.next, update.now, "carried"))
    match vote.motion:
        case events.Rewind(to=to):
            update.record(_rewound(update, to, vote.seat, vote.reason))
        case events.Ruling(correction=correction):
            try:
                update.record(_ruled(update, correction, vote.seat, vote.reason))
            except IllegalOrder:
                update.change = undecided
                close(update, "failed")
                return "The rules could not make that correction."
        case events.Pause(until=until):
            update.record(events.Paused(1, update.change.next, update.now, until))
        case motion:
            ending = ending_for(update.game, motion)
            event = events.EndedByVote(1, update.change.next, update.now, ending)
            update.record(Made(event, ended(update.game.play, ending)))
    return "The proposal is carried."


def close(update: GameUpdate, verdict: Verdict) -> None:
    update.change = update.change.vote_dropped(verdict, update.now)
