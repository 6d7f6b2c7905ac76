"""Words for the people at a table: messages, votes, absences, invitations, and the organiser's."""

import re
from datetime import datetime

from pbem.campaign import dates, invitations, moves, seats, study, talk, timekeeping, votes
from pbem.campaign.denials import Denied, Untimely
from pbem.campaign.seating import seat_from
from pbem.campaign.tokens import watch_token
from pbem.campaign.words.word import Said, Word
from pbem.engine.desk import as_lines
from pbem.engine.orders import Resign, UnreadableOrder
from pbem.history import events, interventions, referee
from pbem.history.referee import Submission

_REASON = r"(?:(?:,? (?:because|since|as|reason)\b:?|[:,.]| -+) ?(?P<reason>.+))?"
_UNTIL = r"(?:(?:until|till?|to|through|thru) (?P<date>.+)|(?:for|by) (?P<span>.+))"


def _moment(said: Said, verb: str) -> datetime:
    visit = said.visit
    if said["date"]:
        return dates.read_moment(said["date"], visit.now, visit.zone, f"{verb} until")
    if not (span := dates.read_span(said["span"])):
        raise Denied("span", f'"{said["span"][:60]}" is not a length of time.', f"{verb} for 5 days")
    return visit.now + span


def _tell(said: Said) -> str:
    sitting, words = said.sitting, said["text"].split()
    if re.fullmatch(r"(?:all|everyone|everybody)\W?", words[0], re.I):
        return talk.say(sitting, " ".join(words[1:]))
    # The longest name that fits, since "Bot 2" begins with "Bot".
    for size in range(min(5, len(words)), 1, -1):
        if (name := " ".join(words[:size]).rstrip(":,").casefold()) in map(str.casefold, sitting.game.names):
            return talk.say(sitting, " ".join(words[size:]), sitting.seat_named(name))
    return talk.say(sitting, " ".join(words[1:]).lstrip(":-– "), sitting.seat_named(words[0].rstrip(":,")))


def _rewind(said: Said) -> str:
    sitting = said.sitting
    if said["turn"]:
        to = study.start_of_turn(sitting, int(said["turn"]))
    elif said["position"]:
        to = int(said["position"])
    elif not (to := sitting.game.table.last_answers.get(sitting.own_seat(), 1) - 1):
        raise Untimely("nothing_to_undo", "You have not moved yet.")
    return votes.propose(sitting, events.Rewind(to), said["reason"])


def _ruling(said: Said) -> str:
    sitting = said.sitting
    try:
        correction = sitting.game.grammar.correction(said["correction"].rstrip(","))
    except UnreadableOrder as error:
        raise Denied(error.code, error.reason) from None
    return votes.propose(sitting, events.Ruling(correction), said["reason"])


def _pause(said: Said) -> str:
    usual = said.visit.now + timekeeping.USUAL_PAUSE
    until = _moment(said, "propose pause") if said["date"] or said["span"] else usual
    return votes.propose(said.sitting, events.Pause(timekeeping.within_reach(said.sitting, until)), said["reason"])


def _answer(said: Said, agree: bool) -> str:
    if said.sitting.plan:
        return invitations.accept(said.sitting) if agree else invitations.decline(said.sitting)
    return votes.cast(said.sitting, agree)


def _vote(said: Said) -> str:
    agree = said["answer"].lower() in ("yes", "for", "aye")
    return votes.cast(said.sitting, agree, int(said["number"]) if said["number"] else None)


def _extend(said: Said) -> str:
    sitting, name = (
        said.sitting,
        re.sub(r"(?:the )?(?:deadlines?|invitations?|time)(?: of| for)?|'s\b", "", said["who"], flags=re.I),
    )
    seat = None if name.strip().lower() in ("", "all", "everyone") else sitting.seat_named(name.strip())
    until = _moment(said, "extend")
    return timekeeping.extend(sitting, seat, until if said["date"] else until - said.visit.now)


def _replace(said: Said) -> str:
    return seats.replace_player(said.sitting, said.sitting.seat_named(said["name"]), seat_from(said["heir"]))


def _spectators(said: Said) -> str:
    sitting = said.sitting
    if not sitting.is_organiser:
        sitting.own_seat()
    token, address = watch_token(sitting.row), said.visit.campaign.house.address
    return f'Anyone can follow what is public by mailing "watch {token}" to {address}. The code is also an API token.'


def _resign(said: Said) -> str:
    sitting = said.sitting
    sitting.while_running()
    if (seat := sitting.own_seat()) in sitting.game.play.pending.out:
        raise Untimely("out", "You are out of this game already.")
    played = moves.attempt(sitting, Submission(seat, said.visit.actor.door, as_lines([Resign()])))
    return "You have resigned." if played else "A fault in the referee stopped it. It is kept, and the operator knows."


def _retract(said: Said) -> str:
    sitting = said.sitting
    if not sitting.game.has_sealed_orders(seat := sitting.own_seat()):
        raise Untimely("not_sealed", 'You have no sealed orders. Those that have run can be undone by "rewind".')
    sitting.record(
        interventions.retracted(sitting.game, referee.dice_for(sitting.game, sitting.row.seed), seat, sitting.now)
    )
    return "The orders that you sent before are taken back."


def _away_later(said: Said) -> str:
    raise Denied(
        "away_later", "An absence starts when it is sent. Please write on the day.", f"away until {said['date']}"
    )


def _proposing(*nouns: str, alone: bool = True) -> tuple[str, ...]:
    verbs, articles = ("propose", "offer", "i propose", "i offer"), ("", "a ", "to ")
    return (
        *(nouns if alone else ()),
        *(f"{verb} {article}{noun}" for verb in verbs for article in articles for noun in nouns),
    )


def _is_a_time(found: re.Match[str]) -> bool:
    """A pause "for thought" is chat."""
    return bool(not found["span"] or dates.read_span(found["span"]) or re.search(r"\d", found["span"]))


TALK = [
    Word(
        ("say",),
        r"(?!,)(?P<text>.*)",
        lambda s: talk.say(s.sitting, s["text"]),
        "say TEXT",
        "Write to the table.",
        free=True,
    ),
    Word(
        ("tell",), r"(?!(?:me|us|you|your)\b)(?P<text>.+)", _tell, "tell NAME TEXT", "Write to one player.", free=True
    ),
    Word(("away",), r"from .+? (?:to|until|till?|-) (?P<date>.+)", _away_later),
    Word(
        ("away",),
        _UNTIL,
        lambda said: timekeeping.go_away(said.sitting, _moment(said, "away")),
        "away until DATE",
        'Stop your clock. Also "away for 5 days".',
        near=r"$|.*\d|.*day|.*week",
    ),
    Word(
        ("back", "i'm back", "i am back"),
        "",
        lambda s: timekeeping.come_back(s.sitting),
        "back",
        "Start it again early.",
        soft=True,
    ),
    Word(
        ("retract",),
        "(?:(?:my |the )?orders)?",
        _retract,
        "retract",
        "Take back sealed orders, while others have yet to send theirs. New ones may follow.",
    ),
    Word(("spectators",), "", _spectators, "spectators", "Get a code that lets others watch."),
    # In a game's own letters it is the game's order.
    Word(("resign confirm",), "", _resign, "resign confirm", decisive=True),
]
VOTES = [
    Word(
        _proposing("rewind", "undo", "take back"),
        # A bare number could as well count moves.
        r"(?:the game ?)?(?:(?:back )?(?:(?:to )?(?:the start of )?turn (?P<turn>\d{1,9})"
        r"|(?:to |position |to position )(?P<position>\d{1,9}))"
        rf"|(?:my |the )?(?:last )?(?:move|turn|orders)){_REASON}",
        _rewind,
        "rewind to POSITION because REASON",
        'Propose to take moves back. Also "rewind to turn 5" and "undo my last move".',
        near=r"$|\S+$|.*\d|.*\b(?:moves?|turns?|position)\b",
        free=True,
        heavy=True,
        decisive=True,
    ),
    Word(
        _proposing("ruling"),
        r"(?P<correction>.*?)(?: ?(?:because|since|reason)\b:? (?P<reason>.+))?",
        _ruling,
        "ruling CORRECTION because REASON",
        'Propose to put the position right by hand. A bare "ruling" lists the corrections.',
        free=True,
        decisive=True,
    ),
    Word(
        _proposing("pause"),
        r"(?:the game ?)?(?:(?:until|till?) (?P<date>.+?)|for (?P<span>.+?))?(?:,? ?because (?P<reason>.+))?",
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
        lambda said: timekeeping.resume(said.sitting, said.sitting.own_seat()),
        "resume",
        "End a pause.",
    ),
    Word(
        _proposing("draw", alone=False),
        r"(?:because (?P<reason>.+))?",
        lambda said: votes.propose(said.sitting, events.Draw(), said["reason"]),
        "propose draw",
        "Propose that those still in the game share it.",
        free=True,
        decisive=True,
    ),
    Word(
        (*_proposing("abandon", alone=False), "abandon game", "abandon the game"),
        r"(?:(?:the )?game ?)?(?:because (?P<reason>.+))?",
        lambda said: votes.propose(said.sitting, events.Abandon(), said["reason"]),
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
    Word(("yes", "agree", "agreed", "i agree"), "", lambda said: _answer(said, True), soft=True, decisive=True),
    Word(("no", "disagree", "i disagree"), "", lambda said: _answer(said, False), soft=True, decisive=True),
]
_WHAT = "(?:(?:the |your )?(?:invitation|invite|draw|offer|proposal|rewind|ruling|pause))?"
INVITATIONS = [
    Word(
        ("accept", "accepted", "i accept"),
        rf"{_WHAT}|as (?P<name>.+)",
        lambda said: invitations.accept(said.sitting, said["name"]) if said["name"] else _answer(said, True),
        "accept [as NAME]",
        "Take the seat you are invited to.",
        soft=True,
        decisive=True,
    ),
    # Too common in chat to count as a vote.
    Word(
        ("ok", "okay", "count me in", "i'm in", "yes, i'm in"),
        "",
        lambda s: invitations.accept(s.sitting),
        soft=True,
        decisive=True,
    ),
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
ORGANISING = [
    Word(
        ("extend",),
        rf"(?P<who>.*?) ?\b{_UNTIL}",
        _extend,
        "extend [NAME] by 2 days",
        'Put a deadline back. Also "until DATE".',
        near=r"$|.*\d|.*deadline",
    ),
    Word(
        ("replace",),
        r"(?P<name>.+?) (?:with|by) (?P<heir>.+)",
        _replace,
        "replace NAME with ADDRESS|bot",
        "Give a seat to someone else.",
        near=r".*@",
        decisive=True,
    ),
    Word(
        ("cancel game", "cancel the game"),
        "",
        lambda said: invitations.cancel(said.sitting),
        "cancel game",
        "Call off a game that has not begun.",
    ),
]
