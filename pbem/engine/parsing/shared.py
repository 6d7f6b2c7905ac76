"""The forms that every game has: ending a turn, resigning, and leaving a piece as it is."""

from collections.abc import Callable

from msgspec.structs import replace

from pbem.engine.orders import End, Resign, UnreadableOrder
from pbem.engine.parsing import english
from pbem.engine.parsing.english import phrases
from pbem.engine.parsing.forms import Clause, Form, Role, flag
from pbem.engine.records import Order

__all__ = ["ACCEPTED", "AS_PROPOSED", "leaving_it", "left_out", "spare", "sparing", "staying"]

# What `hold` builds: it keeps the turn open, and is no order.
HOLD = "hold"
_FIRM = frozenset(phrases(english.END))


_THEIR_TURN = frozenset(phrases("'s turn/go/move/up | can go | is up [now]"))
_THIS_TURN = "[for] my/this/the turn/go/round/move/moves/orders | for turn/round | for my first/second/last turn/go"


def _end(clause: Clause) -> Order | None:
    clause.is_faint = clause.verb not in _FIRM and not clause.verb.startswith("let it")
    return End()


def _resign(clause: Clause) -> Order:
    if "confirmed" not in clause:
        raise UnreadableOrder("confirm", "Resigning cannot be undone, so it has to be confirmed.", Resign())
    return Resign()


def ending(words: str) -> Form:
    return Form((), "end", "", _end, everyday=words, noise="for/this [this] turn/round | from me | here | there")


END = Form(
    ("end", "done", "pass", "ready"),
    "end",
    "Finish your turn, or answer by doing nothing more.",
    _end,
    everyday=f"{english.END} | {english.FINISHED}",
    guesses="e",
    noise="""x | on this/that [one] | go ahead | from me | for the day/moment | with my/the turn | there | here
        | after that | for battle | from me this turn/round""",
)
RESIGN = Form(
    ("resign",),
    "resign confirm",
    "Leave the game for good.",
    _resign,
    [flag("confirmed", "confirm | confirmed")],
    noise="[the] game",
)
HAND_OVER = Form(
    (),
    "end",
    "",
    lambda clause: _end(clause) if clause.verb or clause.noise & _THEIR_TURN else None,
    [Role("player", "player")],
    everyday="over/back to | hand/pass [it] [over] to | hand/pass the turn to",
    noise="'s turn/go/move/up | can go | is up [now] | it's | it is | its",
    verbless=0.5,
)
# "That will be all for this turn", and the many like it.
SUMMING_UP = Form(
    (),
    "end",
    "",
    lambda clause: _end(clause) if clause.noise - {"<filler>"} else None,
    [
        Role(
            "over",
            choices={
                True: """all | everything | finished | done | over | complete | completed | ended | enough
            | it"""
            },
        ),
        Role(
            "turn",
            choices={True: _THIS_TURN},
        ),
        Role("number", "number", optional=True),
    ],
    noise="""that | that's | thats | that'll | this | it | it's | 's | is | are | be | for | from me | for me | with
        | has/have been""",
    verbless=1.5,
)
READY_WHEN = Form((), "end", "", _end, [Role("player", "player")], everyday="ready when", noise="is")
KEEP_OPEN = Form((), "hold", "", lambda clause: HOLD, everyday=english.HOLD, noise="let me | let's")
NO_ANSWER, AS_PROPOSED = ending(english.NO_ANSWER), ending(english.AS_PROPOSED)
# "The suggested deployment looks fine", and the many like it.
ACCEPTED = Form(
    (),
    "end",
    "",
    _end,
    [Role("proposal", choices={True: english.PROPOSAL})],
    everyday=english.ACCEPTING,
    noise="to/by/with me | as proposed/suggested/is/shown | as it is",
)


def leaving_it(clause: Clause, role: str) -> list[Order]:
    if not (clause.verb == "leave" and "there" in clause.noise and "pronoun" in clause[role].marks):
        return []
    clause.doubt = '"Leave it there" may or may not end the turn.'
    return [End()]


def spare(clause: Clause) -> list[Order] | None:
    if ending := leaving_it(clause, "piece"):
        return ending
    if where := clause.get("where"):
        # "Stays on d4" is a move for a piece that is not there.
        there = clause.scope.refine(replace(clause["piece"], at=where, cost=0))
        if not there or there.cost > 0:
            return None
    # In "go to d4 and stay there", there is nothing to spare it from.
    is_after = clause.previous and clause["piece"].marks & {"inherited", "pronoun"}
    clause.spared, clause.focus = () if is_after else clause.all("piece"), []
    is_bare = clause.verb in ("keep", "leave") and not clause.noise.intersection(phrases(english.IN_PLACE))
    return None if is_bare or ("inherited" in clause["piece"].marks and clause.verb.startswith(("do", "no"))) else []


def staying(kinds: str, build: Callable[[Clause], object] = spare) -> Form:
    """ "The Archer stays put", for pieces of these kinds."""
    piece = Role("piece", kinds, side="own", subject=True, plural=True, choices={"the rest": english.THE_REST})
    where = Role("where", "square", english.AT, None, optional=True, is_own=True)
    return Form((), "PIECE stays", "", build, [piece, where], everyday=english.STAY, noise=english.IN_PLACE)


def left_out(clause: Clause) -> list[Order]:
    clause.spared, clause.focus = clause.all("piece"), []
    return []


def sparing(kinds: str) -> Form:
    """ "...but not the Soldier". It gives no order, and is a doubt only if an order takes that piece in."""
    piece = Role("piece", kinds, "at | on", plural=True)
    return Form((), "not PIECE", "", left_out, [piece], everyday="not")
