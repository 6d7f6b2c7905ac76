"""Words that propose something, and that answer a proposal or an invitation."""

import re

from pbem.engine.orders import UnreadableOrder
from pbem.history import events
from pbem.service.audit import going_back, histories
from pbem.service.club import entering
from pbem.service.commands.command import BECAUSE, CommandCall, Word
from pbem.service.commands.words.seat import retract
from pbem.service.errors import Denied, NotMeant, Untimely
from pbem.service.lobby import invitations
from pbem.service.play.voting import votes
from pbem.service.scheduling import dates, reminders
from pbem.service.transactions.permissions import is_organiser, own_seat, proposer, require_begun
from pbem.service.transactions.unit_of_work import GameUpdate

_COUNT = "[1-9]|" + "|".join(dates.NUMBERS)
_WHY = rf"{BECAUSE}|since|reason(?: is| being)?"
_REASON = rf"(?:(?:,? (?:{_WHY}|as(?: a result of)?)\b:?|[:,.]| -+) ?(?P<reason>.+))?"


def _rewind(call: CommandCall) -> str:
    update = call.update
    if call["turn"]:
        to = histories.start_of_turn(update, int(call["turn"]))
    elif call["position"]:
        to = int(call["position"])
    else:
        to = _before_own(update, _count(call["count"]), whole_turns=call["what"].lower().startswith("turn"))
    return votes.propose(update, events.Rewind(to), call["reason"])


def _count(typed: str) -> int:
    return int(typed) if typed.isdecimal() else dates.NUMBERS.get(typed.lower(), 1)


def _before_own(update: GameUpdate, count: int, *, whole_turns: bool = False) -> int:
    """The position before the sender's last few moves. A turn may have been sent as several."""
    game, seat = update.game, own_seat(update)
    for done in range(count):
        while True:
            if not (to := game.admin.last_answers.get(seat, 1) - 1):
                raise Untimely(
                    "nothing_to_undo", f"You have played only {done}." if done else "You have not moved yet."
                )
            game = update.service.game(game.id, to)
            prompt = game.prompt_for(seat)
            if not (whole_turns and prompt and (prompt.question.pace != "turn" or game.admin.is_reopened(prompt))):
                break
    return game.position


def _undo(call: CommandCall) -> str:
    """Sealed orders can be taken back with no vote. An organiser with no seat means the last move of anyone's."""
    update = call.update
    if update.seat is None and is_organiser(update):
        if not (earlier := going_back.before_last_move(update)):
            raise Untimely("nothing_to_undo", "Nobody has moved yet.")
        return votes.propose(update, events.Rewind(earlier.position), call["reason"])
    if update.game.has_sealed_orders(own_seat(update)):
        return retract(call)
    return votes.propose(update, events.Rewind(_before_own(update, 1)), call["reason"])


def _how_far(call: CommandCall) -> str:
    """A bare number may be a position, a turn, or a count of anybody's moves or turns."""
    game, count = call.update.game, _count(call["count"])
    require_begun(call.update)
    turn = game.turn
    noun = "turn" if call["what"].lower().startswith("turn") else "move"
    own = f"undo my last {noun}" if count == 1 else f"undo my last {min(count, 9)} {noun}s"
    back = count if call["count"] and not call["what"] else max(1, turn - count)
    reason = (
        f"Please say how far. The game is in turn {turn}, at position {game.position}. "
        f'"rewind to turn {back}" goes to the start of that turn, "rewind to N" to a position that "log" lists, '
        f"and this takes back your own {noun}s with all that followed:"
    )
    raise Denied("how_far", reason, own)


def _ruling(call: CommandCall) -> str:
    update = call.update
    try:
        correction = update.game.grammar.correction(call["correction"].rstrip(","))
    except UnreadableOrder as error:
        raise Denied(error.code, error.reason) from None
    return votes.propose(update, events.Ruling(correction), call["reason"])


def _pause(call: CommandCall) -> str:
    usual = call.uow.now + reminders.USUAL_PAUSE
    until = call.moment("propose pause") if call["date"] or call["span"] else usual
    return votes.propose(call.update, events.Pause(reminders.within_reach(call.update, until)), call["reason"])


def _answer(call: CommandCall, agree: bool, name: str = "") -> str:
    if id := call.tournament:
        return entering.answer(entering.find(call.uow, id), agree, name)
    if name or call.update.plan:
        return invitations.accept(call.update, name) if agree else invitations.decline(call.update)
    return votes.cast(call.update, agree)


def _invited(call: CommandCall, agree: bool) -> str:
    if call.tournament or call.update.plan:
        return _answer(call, agree)
    if call.update.seat in call.update.game.admin.voting.awaited:
        raise NotMeant("no_vote", f'If that is your vote, write "vote {"yes" if agree else "no"}".')
    return ""


def _vote(call: CommandCall) -> str:
    agree = call["answer"].lower() in ("yes", "for", "aye")
    return votes.cast(call.update, agree, int(call["number"]) if call["number"] else None)


def _proposing(*nouns: str, alone: bool = True) -> tuple[str, ...]:
    verbs, articles = ("propose", "offer", "i propose", "i offer"), ("", "a ", "to ")
    return (
        *(nouns if alone else ()),
        *(f"{verb} {article}{noun}" for verb in verbs for article in articles for noun in nouns),
    )


def _is_a_time(found: re.Match[str]) -> bool:
    """A pause "for thought" is chat."""
    return bool(not found["span"] or dates.read_span(found["span"]) or re.search(r"\d", found["span"]))


VOTES: list[Word] = [
    Word(
        _proposing("rewind", "undo", "take back"),
        r"(?:the game ?)?(?:(?:back )?(?:(?:to )?(?:the start of )?turn (?P<turn>\d{1,9})"
        r"|(?:to |position |to position )(?P<position>\d{1,9}))"
        rf"|(?:my (?:last )?(?P<count>{_COUNT}) |(?:my |the )?(?:last )?(?=\w+\b(?<!es)(?<!ns)))"
        rf"(?P<what>moves?|turns?|orders)){_REASON}",
        _rewind,
        "rewind to POSITION because REASON",
        'Propose to take moves back. Also "rewind to turn 5" and "undo my last 2 moves".',
        near=r"$|\S+$|.*\d|.*\b(?:moves?|turns?|position)\b",
        free=True,
        heavy=True,
        decisive=True,
    ),
    Word(
        _proposing("undo"),
        rf"(?:that|it)?(?:,? ?{BECAUSE} (?P<reason>.+))?",
        _undo,
        "undo",
        "Propose to take back your last move.",
        free=True,
        heavy=True,
        decisive=True,
    ),
    Word(
        _proposing("rewind", "undo"),
        r"(?:the game ?)?"
        rf"(?:(?:back |by |the last |last )?(?P<count>\d{{1,9}}|an?|{_COUNT})(?: (?P<what>moves?|turns?))?)?"
        r"(?:,? ?because .+)?",
        _how_far,
    ),
    Word(
        _proposing("ruling"),
        rf"(?P<correction>.*?)(?: ?(?:{_WHY})\b:? (?P<reason>.+))?",
        _ruling,
        "ruling CORRECTION because REASON",
        'Propose to put the position right by hand. A bare "ruling" lists the corrections.',
        free=True,
        decisive=True,
    ),
    Word(
        _proposing("pause"),
        rf"(?:the game ?)?(?:(?:until|till?) (?P<date>.+?)|for (?P<span>.+?))?(?:,? ?{BECAUSE} (?P<reason>.+))?",
        _pause,
        "propose pause until DATE",
        "Propose to stop all play and all clocks.",
        only_if=_is_a_time,
        free=True,
        decisive=True,
    ),
    Word(
        ("resume", "unpause"),
        "(?:the game|game|play)?",
        lambda call: reminders.resume(call.update, proposer(call.update)),
        "resume",
        "End a pause.",
    ),
    Word(
        _proposing("draw", alone=False),
        rf"(?:{BECAUSE} (?P<reason>.+))?",
        lambda call: votes.propose(call.update, events.Draw(), call["reason"]),
        "propose draw",
        "Propose that those still in the game share it.",
        free=True,
        decisive=True,
    ),
    Word(
        (*_proposing("abandon", alone=False), "abandon game", "abandon the game"),
        rf"(?:(?:the )?game ?)?(?:{BECAUSE} (?P<reason>.+))?",
        lambda call: votes.propose(call.update, events.Abandon(), call["reason"]),
        "propose abandon",
        "Propose to end the game with no winner.",
        free=True,
        decisive=True,
    ),
    Word(
        ("propose",), "(?!)", str, "propose rewind|ruling|pause|draw|abandon", near=r"(?:a |to )?\S*$|.*(?:pause|draw)"
    ),
    Word(
        ("vote", "i vote"),
        r"(?P<answer>yes|no|for|against|aye|nay)(?: (?:on )?(?P<number>\d{1,9}))?",
        _vote,
        "vote yes|no",
        "Answer a proposal. All must agree.",
        near=r"$|\S+$|yes|no\b",
        decisive=True,
    ),
    # answers.py has the other ways to write these.
    Word(("yes",), "", lambda call: _answer(call, True), soft=True, decisive=True),
    Word(("no",), "", lambda call: _answer(call, False), soft=True, decisive=True),
]
_WHAT = "(?:(?:the |your )?(?:invitation|invite|draw|offer|proposal|rewind|ruling|pause))?"
INVITATIONS: list[Word] = [
    Word(
        ("accept", "accepted", "i accept"),
        rf"{_WHAT}|as (?P<name>.+)",
        lambda call: _answer(call, True, call["name"]),
        "accept [as NAME]",
        "Take the seat you are invited to.",
        soft=True,
        decisive=True,
    ),
    Word(("count me in",), "", lambda call: _invited(call, True), soft=True, decisive=True),
    Word(("count me out",), "", lambda call: _invited(call, False), soft=True, decisive=True),
    Word(
        ("decline", "i decline"),
        _WHAT,
        lambda s: _answer(s, False),
        "decline",
        "Turn it down.",
        soft=True,
        decisive=True,
    ),
]
