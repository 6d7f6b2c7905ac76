"""Rewinds, rulings, pauses and early endings: by the agreement of all, or by the operator."""

import secrets
from dataclasses import replace

from pbem.campaign import secrecy
from pbem.campaign.denials import Denied, Forbidden, Untimely
from pbem.campaign.sitting import Sitting
from pbem.campaign.tokens import VOTES_TOLD_APART
from pbem.engine.dice import commitment
from pbem.engine.orders import IllegalOrder
from pbem.engine.records import Correction, Seat
from pbem.engine.report import listed
from pbem.history import deadlines, events, interventions, referee
from pbem.history.announcements import proposal, when
from pbem.history.events import MAX_REASON, Motion, Verdict
from pbem.history.game import Game, ended
from pbem.history.procedure import ending_for, voters
from pbem.history.referee import Made

PROPOSALS_BETWEEN_MOVES = 3


def propose(sitting: Sitting, motion: Motion, reason: str) -> str:
    """The operator's rewind or ruling is made at once. Returns what to tell the proposer."""
    assert isinstance(motion, events.Rewind | events.Ruling | events.Pause | events.Draw | events.Abandon)
    reason, about_the_position = " ".join(reason.split()), isinstance(motion, events.Rewind | events.Ruling)
    if len(reason) > MAX_REASON or not reason.isprintable():
        raise Denied("reason", f"A reason is {MAX_REASON} printable characters at most.")
    seat = None if sitting.visit.actor.operator and about_the_position else sitting.own_seat()
    _check(sitting, seat, motion, reason)
    if seat is None:
        return _by_operator(sitting, motion, reason)
    game, voting = sitting.game, sitting.game.table.voting
    if voting.open:
        raise Untimely(
            "vote_open", f"There is one vote at a time, and {proposal(voting.open.motion, sitting.visit.zone)} is up."
        )
    if not about_the_position and seat in game.play.pending.out:
        raise Forbidden("out", "You are out of the game, so you may propose only a rewind or a ruling.")
    asked, until = voters(game, seat), deadlines.later(game.timing, sitting.now, game.timing.turn_hours)
    until = min(until, motion.until) if isinstance(motion, events.Pause) else until
    if asked and voting.proposers.count(seat) >= PROPOSALS_BETWEEN_MOVES:
        raise Untimely("too_many", f"You have made {PROPOSALS_BETWEEN_MOVES} proposals since the last move.")
    sitting.record(events.VoteOpened(1, sitting.change.next, sitting.now, seat, motion, reason, asked, until))
    if not asked:
        return f"Nobody else has a vote. {_carry(sitting)}"
    names = listed(game.names[other] for other in asked)
    return f"It takes effect once {names} agree{'s' * (len(asked) == 1)}, by {when(until, sitting.visit.zone)}."


def _check(sitting: Sitting, seat: Seat | None, motion: Motion, reason: str) -> None:
    game = sitting.game
    if isinstance(motion, events.Rewind):
        sitting.once_begun()
        if not 1 <= motion.to <= sitting.before.position:
            raise Denied("no_such_position", f"The positions run from 1 to {sitting.before.position}.")
        past = _past(sitting, motion.to).play
        if (past.pending, past.state) == (game.play.pending, game.play.state):
            raise Denied("nothing_to_undo", f'Nothing has been played since position {motion.to}; "log" lists them.')
        return
    sitting.while_running()
    if isinstance(motion, events.Pause) and game.status == "paused":
        raise Untimely("paused", "The game is paused already.")
    if isinstance(motion, events.Ruling):
        if not reason:
            raise Denied("reason", "A ruling needs its reason.", f"ruling {motion.correction} because REASON")
        try:
            interventions.foresee_ruling(game, seat, motion.correction)
        except IllegalOrder as error:
            raise Denied(error.code, error.reason) from None


def _past(sitting: Sitting, position: int) -> Game:
    return sitting.campaign.game(sitting.row.id, position)


def _by_operator(sitting: Sitting, motion: Motion, reason: str) -> str:
    if isinstance(motion, events.Rewind):
        sitting.record(_rewound(sitting, motion.to, None, reason))
        return f"The game is rewound to position {motion.to}, and its players are told."
    assert isinstance(motion, events.Ruling)
    try:
        sitting.record(_ruled(sitting, motion.correction, None, reason))
    except IllegalOrder as error:
        # The public view allowed it, so the refusal itself gives something away.
        raise secrecy.Probed(error.code, error.reason, f'tried the ruling "{motion.correction}", in vain') from None
    return "The ruling is made, and the players are told."


def _rewound(sitting: Sitting, to: int, by: Seat | None, reason: str) -> Made:
    game, revealed = sitting.game, bool(sitting.game.table.dealing.seed)
    if revealed:
        sitting.row = replace(sitting.row, seed=secrets.token_bytes(32))
    dice, fresh = referee.dice_for(game, sitting.row.seed, new_seed=revealed), commitment(sitting.row.seed)
    return interventions.rewound(game, _past(sitting, to), dice, by, reason, fresh if revealed else None, sitting.now)


def _ruled(sitting: Sitting, correction: Correction, by: Seat | None, reason: str) -> Made:
    dice = referee.dice_for(sitting.game, sitting.row.seed)
    return interventions.ruled(sitting.game, dice, correction, by, reason, sitting.now)


def cast(sitting: Sitting, agree: bool, number: int | None = None) -> str:
    """`number` is the position at which the vote that is meant was opened."""
    seat, voting, knew = sitting.own_seat(), sitting.game.table.voting, sitting.visit.actor.votes
    if not voting.open:
        # A "no" to "You may answer it" means the answer that does nothing.
        prompt = sitting.game.prompt_for(seat)
        default = prompt.question.default if prompt and prompt.question.pace != "turn" and not agree else None
        raise Untimely("no_vote", "No vote is open. It may have been refused, or voided by a move.", default)
    if number not in (None, voting.open.position) or knew not in (None, voting.count % VOTES_TOLD_APART):
        raise Untimely("other_vote", "The open vote is not the one you answer. Please read it, and answer it afresh.")
    if seat == voting.open.seat and not agree:
        close(sitting, "withdrawn")
        return "Your proposal is withdrawn."
    if seat not in voting.awaited:
        has_agreed = seat in (voting.open.seat, *voting.agreed)
        raise (Untimely if has_agreed else Forbidden)(
            "no_say", "You have agreed already." if has_agreed else "You have no vote."
        )
    sitting.record(events.VoteCast(1, sitting.change.next, sitting.now, seat, agree))
    if not agree:
        close(sitting, "refused")
        return "The proposal is refused."
    if awaited := sitting.game.table.voting.awaited:
        return f"It now waits for {listed(sitting.game.names[other] for other in awaited)}."
    return _carry(sitting)


def _carry(sitting: Sitting) -> str:
    vote, undecided = sitting.game.table.voting.open, sitting.change
    assert vote
    sitting.record(events.VoteClosed(1, sitting.change.next, sitting.now, "carried"))
    match vote.motion:
        case events.Rewind(to=to):
            sitting.record(_rewound(sitting, to, vote.seat, vote.reason))
        case events.Ruling(correction=correction):
            try:
                sitting.record(_ruled(sitting, correction, vote.seat, vote.reason))
            except IllegalOrder:
                sitting.change = undecided
                close(sitting, "failed")
                return "The rules could not make that correction."
        case events.Pause(until=until):
            sitting.record(events.Paused(1, sitting.change.next, sitting.now, until))
        case motion:
            ending = ending_for(sitting.game, motion)
            event = events.EndedByVote(1, sitting.change.next, sitting.now, ending)
            sitting.record(Made(event, ended(sitting.game.play, ending)))
    return "The proposal is carried."


def close(sitting: Sitting, verdict: Verdict) -> None:
    sitting.change = sitting.change.vote_dropped(verdict, sitting.now)
