"""What each roll was for, and the cards that changed its result, in words for the history."""

from collections.abc import Sequence

from pbem.engine import Consequences, listed
from pbem.games.warlords.model.facts import DiceRolled
from pbem.games.warlords.model.figures import fixed_part
from pbem.games.warlords.model.state import Action, Piece, PieceId, Rolled, State
from pbem.games.warlords.rules.definitions import warded
from pbem.games.warlords.rules.queries import MODIFIES, Stat, Traits

_PURPOSES = {
    "first turn": "to see who goes first",
    "life": "for the life of a new creature",
    "strength": "for extra strength",
    "damage": "for damage",
    "draw": "for the number of cards to draw",
    "chance": "for a chance in 100",
    "turn": "to see whose turn is next",
}


def rolled(state: State, roll: Rolled, faces: Sequence[int], piece: PieceId | None, changers: Sequence[str]) -> str:
    """`changers` are the keys of the cards that have changed the roll. With no `faces`, the last has decided it."""
    cards = [key.partition("/")[2].rstrip("+") for key in changers]
    if roll.purpose == "mind points":
        purpose = f"for mind points in turn {state.turn.number}"
    else:
        purpose = f"for the {roll.purpose} of {piece}" if piece else _PURPOSES[roll.purpose]
    decree = "" if faces else f"{cards.pop()} set the dice aside, and made it "
    parts = " + ".join(map(str, faces or [roll.dice_total]))
    if fixed := fixed_part(roll.dice):
        parts += f" + {fixed} (from {roll.dice})"
    if roll.bonus:
        parts += f" + {roll.bonus} ({listed(dict.fromkeys(cards))})"
    if roll.face and roll.face.startswith("+"):
        parts += f" + {int(roll.face)} (the ability die)"
    elif roll.face:
        parts += f", with {roll.face} on the ability die,"
    if parts.isdecimal():
        return f"{purpose}: {decree}{parts}" if decree else purpose
    return f"{purpose}: {decree}{parts} {'makes' if parts.endswith(',') else '='} {roll.total}"


def decided(action: Action, effect: Consequences) -> str:
    """For a card that changes a roll after the dice have fallen."""
    roll = next((fact.roll for fact in effect if isinstance(fact, DiceRolled)), None)
    face = f", with {roll.face} on the ability die" if roll and roll.face else ""
    return f"{action.name} changes that roll to {roll.total}{face}." if roll else ""


def boosted(state: State, piece: Piece, name: str, base: int) -> str:
    """How cards change the piece's "Strength" or "Speed", or "" if none does."""
    now, additions, factors = Traits(Stat("0"), Stat("0"), []), "", ""
    stat, shielded = now.stat(name), warded(state, piece)
    for source, modify in MODIFIES(state):
        if not (shielded and state.is_spell(source.name)):
            bonus, factor = stat.bonus, stat.factor
            modify(state, source, piece, now)
            additions += f" + {stat.bonus - bonus} ({source.name})" * (stat.bonus != bonus)
            factors += f", times {stat.factor // factor} ({source.name})" * (stat.factor != factor)
    if not (additions or factors):
        return ""
    return f"The {name.lower()} of {piece.id} is {base}{additions}{factors} = {stat.of(base)}."
