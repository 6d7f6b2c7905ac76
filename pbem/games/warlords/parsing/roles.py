"""What the forms of Warlords share."""

from collections.abc import Sequence

from pbem.engine import UnreadableOrder, listed
from pbem.engine.parsing import Clause, Noun, Side
from pbem.games.warlords.model.figures import WARLORD
from pbem.games.warlords.model.orders import Named
from pbem.games.warlords.model.state import Piece
from pbem.games.warlords.parsing.scope import WarlordsScope


def all_named(clause: Clause, role: str, side: Side | None = None) -> list[Named]:
    return [clause.scope.named(noun, side) for noun in clause.all(role)]


def could_be(noun: Noun, pieces: Sequence[Piece]) -> str:
    places = (f"{piece.id} at {piece.seen_on}" if piece.seen_on else piece.id for piece in pieces[:8])
    return f'"{noun.value}" could be {listed(places, "or")}.'


def one_of(clause: Clause, noun: Noun, side: Side | None = None) -> Named:
    """The piece that the player saw. The rules look a name up later, and beyond a roll they skip one that fits two."""
    scope: WarlordsScope = clause.scope
    named = scope.named(noun, side)
    is_coming = noun.value in (*scope.summoned, *scope.seized)
    if noun.kind != "piece" or named.several or named.number or is_coming or clause.is_waiting or named.name == WARLORD:
        return named
    pieces = scope.fitting(noun)
    pieces = [piece for piece in pieces if side and (piece.controller == scope.seat) == (side == "own")] or pieces
    if "other" in noun.marks and clause.previous:
        nouns = (each for nouns in clause.previous.fills.values() for each in nouns)
        earlier = [piece for each in nouns for piece in scope.fitting(each)]
        if len(others := [piece for piece in pieces if piece not in earlier]) == 1:
            return scope.name_of(others[0])
    is_own = all(piece.controller == scope.seat for piece in pieces)
    # An earlier order may win it a namesake from the enemy.
    if is_own and len(pieces) == 1 < len(scope.fitting(Noun("piece", noun.value))) and not noun.at:
        # A Shapeshifter's own name would not reach the abilities of its form.
        return (
            named
            if len(pieces[0].parts) > 1 or not pieces[0].id.startswith(pieces[0].name)
            else scope.name_of(pieces[0])
        )
    # Of one's own, the rules take the one just summoned.
    has_newcomer = is_own and scope.view and any(piece.arrived == scope.view.turn.number for piece in pieces)
    if len(pieces) > 1 == len({piece.controller == scope.seat for piece in pieces}) and not has_newcomer:
        raise UnreadableOrder("target.ambiguous", f"{could_be(noun, pieces)} Say which.")
    return named


def options_of(clause: Clause) -> tuple[str, ...]:
    if len(words := tuple(noun.value for noun in clause.all("option"))) > 8:
        raise UnreadableOrder("too_many", "An order may have 8 options at most.")
    return words
