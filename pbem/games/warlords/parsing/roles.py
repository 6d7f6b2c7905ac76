"""What the forms of Warlords share."""

from pbem.engine import UnreadableOrder
from pbem.engine.parsing.forms import Clause
from pbem.engine.parsing.scope import Side
from pbem.games.warlords.orders import Named


def all_named(clause: Clause, role: str, side: Side | None = None) -> list[Named]:
    return [clause.scope.named(noun, side) for noun in clause.all(role)]


def options_of(clause: Clause) -> tuple[str, ...]:
    if len(words := tuple(noun.value for noun in clause.all("option"))) > 8:
        raise UnreadableOrder("too_many", "An order may have 8 options at most.")
    return words
