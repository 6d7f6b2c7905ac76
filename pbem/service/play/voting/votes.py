"""Rewinds, rulings, pauses, new paces and early endings: by everyone's agreement, or by someone who needs no vote."""

import secrets

from pbem.engine.dice import commitment
from pbem.engine.orders import IllegalOrder
from pbem.engine.records import Correction, Seat
from pbem.engine.render.report import listed
from pbem.history import deadlines, events, interventions, referee
from pbem.history.events import MAX_REASON, Motion, Verdict
from pbem.history.game import Game, ended
from pbem.history.procedure import ending_for, voters
from pbem.history.referee import Made
from pbem.history.reports.announcements import announcement, pace, proposal, when
from pbem.service.audit import going_back, secrecy
from pbem.service.errors import Denied, Forbidden, Untimely
from pbem.service.people.tokens import VOTES_TOLD_APART
from pbem.service.transactions.permissions import proposer, require_begun, require_running
from pbem.service.transactions.unit_of_work import GameUpdate

PROPOSALS_BETWEEN_MOVES = 3
ORGANISERS_MOTIONS_A_DAY = 20
_MOTIONS = events.Rewind, events.Ruling, events.Pause, events.Draw, events.Abandon, events.Award, events.ChangePace


def propose(update: GameUpdate, motion: Motion, reason: str) -> str:
    """Returns what to tell the proposer. What needs no vote is done at once, and voids any vote that is open."""
    assert isinstance(motion, _MOTIONS)
    reason, about_the_position = " ".join(reason.split()), isinstance(motion, events.Rewind | events.Ruling)
    if len(reason) > MAX_REASON or not reason.isprintable():
        raise Denied("reason", f"A reason is {MAX_REASON} printable characters at most.")
    who = "operator" if update.uow.actor.operator and about_the_position else proposer(update)
    _check(update, who if isinstance(who, int) else None, motion, reason)
    if who == "operator" and about_the_position:
        return _by_operator(update, motion, reason)
    if who == "organiser":
        limit = f"You may propose or decide {ORGANISERS_MOTIONS_A_DAY} things a day in one game."
        update.uow.ration(f"motions in {update.row.id}", ORGANISERS_MOTIONS_A_DAY, limit)
    if update.game.admin.voting.open and update.game.needs_no_vote(who):
        close(update, "voided")
    game, voting = update.game, update.game.admin.voting
    if voting.open:
        other = proposal(game.names, voting.open.motion, update.uow.zone)
        raise Untimely("vote_open", f"There is one vote at a time, and {other} is up.")
    if not about_the_position and who in game.play.pending.out:
        raise Forbidden("out", "You are out of the game, so you may propose only a rewind or a ruling.")
    asked, until = voters(game, who), deadlines.later(game.timing, update.now, game.timing.turn_hours)
    until = min(until, motion.until) if isinstance(motion, events.Pause) else until
    if asked and voting.proposers.count(who) >= PROPOSALS_BETWEEN_MOVES:
        raise Untimely("too_many", f"You have made {PROPOSALS_BETWEEN_MOVES} proposals since the last move.")
    update.record(events.VoteOpened(1, update.change.next, update.now, who, motion, reason, asked, until))
    if game.needs_no_vote(who):
        return _carry(update, "decided")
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
    if isinstance(motion, events.ChangePace) and motion.timing == game.timing:
        raise Denied("same_pace", f"That is the pace already. {pace(game.timing)}")
    if isinstance(motion, events.Award) and (out := [each for each in motion.winners if each in game.play.pending.out]):
        raise Denied("out", f"{game.names[out[0]]} is out of the game, and so cannot win it.")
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


def _rewound(update: GameUpdate, to: int, by: events.Authority, reason: str) -> Made:
    game, revealed = update.game, bool(update.game.admin.dice_sources.seed)
    if revealed:
        update.row = update.row._replace(seed=secrets.token_bytes(32))
    dice, fresh = referee.dice_for(game, update.row.seed, new_seed=revealed), commitment(update.row.seed)
    return interventions.rewound(game, _past(update, to), dice, by, reason, fresh if revealed else None, update.now)


def _ruled(update: GameUpdate, correction: Correction, by: events.Authority, reason: str) -> Made:
    dice = referee.dice_for(update.game, update.row.seed)
    return interventions.ruled(update.game, dice, correction, by, reason, update.now)


def cast(update: GameUpdate, agree: bool, number: int | None = None) -> str:
    """`number` is the position at which the vote that is meant was opened."""
    seat, voting, knew = proposer(update), update.game.admin.voting, update.uow.actor.votes
    if not voting.open:
        # A "no" to "You may answer it" means the answer that does nothing.
        prompt = update.game.prompt_for(update.seat)
        default = prompt.question.default if prompt and prompt.question.pace != "turn" and not agree else None
        raise Untimely("no_vote", "No vote is open. It may have been refused, or voided by a move.", default)
    if number not in (None, voting.open.position) or knew not in (None, voting.count % VOTES_TOLD_APART):
        raise Untimely("other_vote", "The open vote is not the one you answer. Please read it, and answer it afresh.")
    if seat == voting.open.seat and not agree:
        close(update, "withdrawn")
        return "Your proposal is withdrawn."
    if not isinstance(seat, int) or seat not in voting.awaited:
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


def _carry(update: GameUpdate, verdict: Verdict = "carried") -> str:
    vote, undecided = update.game.admin.voting.open, update.change
    assert vote
    by: events.Authority = None if vote.seat == "operator" else vote.seat
    update.record(events.VoteClosed(1, update.change.next, update.now, verdict))
    match vote.motion:
        case events.Rewind(to=to):
            update.record(_rewound(update, to, by, vote.reason))
        case events.Ruling(correction=correction):
            try:
                update.record(_ruled(update, correction, by, vote.reason))
            except IllegalOrder:
                update.change = undecided
                close(update, "failed")
                return "The rules could not make that correction."
        case events.Pause(until=until):
            official = None if isinstance(vote.seat, int) else vote.seat
            update.record(events.Paused(1, update.change.next, update.now, until, official))
        case events.ChangePace(timing=timing):
            update.record(interventions.pace_changed(update.game, timing, update.now))
        case _:
            ending = ending_for(update.game, vote)
            assert ending
            event = events.EndedByVote(1, update.change.next, update.now, ending)
            update.record(Made(event, ended(update.game.play, ending)))
    if verdict == "carried":
        return "The proposal is carried."
    done = update.change.events[len(undecided.events) + 1]
    return f"{announcement(update.game.names, done, update.uow.zone)} The players are told."


def close(update: GameUpdate, verdict: Verdict) -> None:
    update.change = update.change.vote_dropped(verdict, update.now)
