"""What may follow the word "ruling". Everyone reads one, so "my" and "enemy" will not do."""

from pbem.engine import Correction, UnreadableOrder
from pbem.engine.parsing import Clause, Form, Role
from pbem.games.warlords.model import corrections
from pbem.games.warlords.model.board import CASTLES, Colour
from pbem.games.warlords.model.figures import LIMIT
from pbem.games.warlords.model.orders import Named

_WHOSE = "Everyone reads a ruling, so say whose it is by their name or colour."


def _named(clause: Clause) -> Named:
    if clause["piece"].owner in ("my", "enemy"):
        raise UnreadableOrder("ruling.whose", _WHOSE)
    named: Named = clause.scope.named(clause["piece"])
    return named


def _colour(clause: Clause, role: str = "player") -> Colour:
    for colour in CASTLES:
        if clause[role].owner == colour:
            return colour
    raise UnreadableOrder("ruling.whose", _WHOSE)


def _card(clause: Clause) -> str:
    name: str = clause.scope.names.cards.find(clause.value("card"))
    return name


def _life(clause: Clause) -> Correction | None:
    return corrections.SetLife(_named(clause), clause.value("life")) if 0 < clause.value("life") <= LIMIT else None


def _points(clause: Clause) -> Correction | None:
    points = clause.value("points")
    return corrections.SetMindPoints(_colour(clause), points) if points <= LIMIT else None


def _restore(clause: Clause) -> Correction | None:
    if not 0 < clause.value("life", 1) <= LIMIT:
        return None
    side, square = _colour(clause, "card"), clause.value("square")
    return corrections.RestoreCreature(side, _card(clause), square, clause.value("life"))


_PIECE, _SQUARE = Role("piece", "piece square", "of"), Role("square", "square", "to | at | on", None)
_CARD, _PLAYER = Role("card", "card"), Role("player", "piece", "of | to | from")
FORMS = (
    Form(
        ("set",),
        "set life of PIECE to NUMBER",
        "A creature's or a Warlord's life.",
        _life,
        [Role("what", choices={True: "['s] life"}), _PIECE, Role("life", "number", "to")],
    ),
    Form(
        ("set",),
        "set mind points of PLAYER to NUMBER",
        "A player's mind points.",
        _points,
        [Role("what", choices={True: "['s] mind points"}), _PLAYER, Role("points", "number", "to")],
    ),
    Form(
        ("move",),
        "move PIECE to SQUARE",
        "Put a piece on a free square.",
        lambda clause: corrections.ShiftPiece(_named(clause), clause.value("square")),
        [_PIECE, _SQUARE],
    ),
    Form(
        ("remove",),
        "remove PIECE|SPELL",
        "Discard a creature or a spell in play.",
        lambda clause: corrections.RemoveFromPlay(_named(clause)),
        [_PIECE],
    ),
    Form(
        ("restore",),
        "restore PLAYER's CARD at SQUARE [with NUMBER life]",
        "Undo a death.",
        _restore,
        [_CARD, _SQUARE, Role("life", "number", "with", None, optional=True)],
        noise="life",
    ),
    Form(
        ("give",),
        "give CARD to PLAYER",
        "From their discard pile, or else their deck.",
        lambda clause: corrections.GiveCard(_colour(clause), _card(clause)),
        [_CARD, _PLAYER],
    ),
    Form(
        ("take",),
        "take CARD from PLAYER",
        "From their hand to their discard pile.",
        lambda clause: corrections.TakeCard(_colour(clause), _card(clause)),
        [_CARD, _PLAYER],
    ),
)
