"""Cards that make, multiply or stop attacks."""

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Context
from pbem.games.warlords.cards.common import caster
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import COMBAT_KEYWORDS, COORDINATION, COUNTER_ATTACK, Figure, Keyword
from pbem.games.warlords.model.state import Action, Effect, Mark, Piece, PieceId, State
from pbem.games.warlords.rules import aims, queries, routes
from pbem.games.warlords.rules.combat import Blow, CounterAttack, Strike, forbidden, is_too_new, special_blow
from pbem.games.warlords.rules.definitions import Rank, Source, creature, is_a, spell, warded, word
from pbem.games.warlords.rules.effects import Attach, lasting
from pbem.games.warlords.rules.explanations import boosted
from pbem.games.warlords.rules.life import CheckState, Damage, cancelling
from pbem.games.warlords.rules.queries import Traits, traits
from pbem.games.warlords.rules.rolls import Roll, rolling, value_of
from pbem.games.warlords.rules.undoing import Undoable

hyloth = creature("Hyloth", "rare", 12, 10, 6, 6, COUNTER_ATTACK, COORDINATION, text="It has two attacks a turn.")


@hyloth.answers(queries.MODIFIES)
def twice(state: State, source: Source, piece: Piece, now: Traits) -> None:
    now.attacks += source.is_(piece.id)


golden_glove = spell(
    "Golden Glove",
    "uncommon",
    3,
    aims.FRIENDLY_CREATURE,
    lasts="permanent",
    words=("Attack", "Creature"),
    text="A creature gets one more attack each turn.",
)


@golden_glove.answers(queries.MODIFIES)
def gloved(state: State, source: Source, piece: Piece, now: Traits) -> None:
    if source.bears_on(piece.id):
        now.allow_another(word(source.spell, "Attack"))


powerful_world = spell(
    "Powerful World",
    "rare",
    6,
    lasts="permanent",
    harmless=True,
    words=("Move", "Attack", "Creature"),
    text="Every creature gets one more move and one more attack in its player's turn.",
)


@powerful_world.answers(queries.MODIFIES)
def empowered(state: State, source: Source, piece: Piece, now: Traits) -> None:
    for deed in ("Move", "Attack") if is_a(piece, source.spell, "Creature") else ():
        now.allow_another(word(source.spell, deed))
        now.own_turn_attacks += word(source.spell, deed) == "Attack"


circular_slash = spell(
    "Circular Slash",
    "rare",
    3,
    aims.FRIENDLY_CREATURE,
    lasts="permanent",
    words=("Creature",),
    text="A creature's attack strikes in all eight directions together, friends included.",
)


@circular_slash.answers(queries.MODIFIES)
def whirling(state: State, source: Source, piece: Piece, now: Traits) -> None:
    now.strikes_all_ways |= source.bears_on(piece.id)


class Sweep(Undoable, frozen=True):
    """The strength just rolled lands on each victim, with the keywords that reaching it needed."""

    attacker: PieceId
    figure: Figure
    victims: tuple[tuple[PieceId, tuple[Keyword, ...]], ...]

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        if not (attacker := state.pieces.get(self.attacker)):
            return []
        base = value_of(state, self.figure)
        context.explain(lambda: boosted(state, attacker, "Strength", base))
        amount = traits(state, attacker).strength.of(base)
        blows: list[Consequence] = []
        for id, needs in self.victims:
            if victim := state.pieces.get(id):
                squares = attacker.seen_on, victim.seen_on
                made = facts.AttackMade(attacker.id, attacker.controller, id, victim.controller, False, *squares)
                blows += [made, special_blow(state, attacker, victim) or Blow(attacker.id, id, amount, needs)]
        return blows


@circular_slash.instead(Strike)
def sweep(state: State, source: Source, strike: Strike) -> Consequences | None:
    if not source.bears_on(strike.attacker) or strike.counter or strike.anywhere:
        return None
    attacker = state.pieces[strike.attacker]
    victims = [
        piece
        for piece in state.visible
        if piece is not attacker and routes.in_range(state, attacker, piece)
        if not forbidden(state, attacker, piece) and not is_too_new(state, attacker, piece)
    ]
    if not victims:
        return None
    strength = traits(state, attacker).strength.figure
    # It is one attack, so no death or Counter Attack may cut it short.
    return [
        *rolling(Roll(attacker.controller, "strength", strength, attacker.id, attacker.is_warlord)),
        Sweep(attacker.id, strength, tuple((piece.id, strike.needs(state, attacker, piece)) for piece in victims)),
        CheckState(),
        *(CounterAttack(piece.id, piece.controller, attacker.id) for piece in victims),
    ]


crystal_shield = spell(
    "Crystal Shield",
    "rare",
    1,
    aims.FRIENDLY_CREATURE,
    lasts="permanent",
    words=(*COMBAT_KEYWORDS, "Creature"),
    text="A creature is unhurt by any attack that needed one of the four combat abilities to be made.",
)


@crystal_shield.instead(Damage, Rank.PREVENTION)
def deflect(state: State, source: Source, damage: Damage) -> Consequences | None:
    if source.bears_on(damage.piece) and any(word(source.spell, k) in damage.needs for k in COMBAT_KEYWORDS):
        return [facts.DamagePrevented(damage.piece, source.holder, source.name)]
    return None


darkness = spell(
    "Darkness",
    "common",
    1,
    aims.pending("an attack", lambda state, action, other: other.kind == "attack" or other.name == "Psi-Attack"),
    fast=True,
    text="An attack that has been declared, or a Psi-Attack, comes to nothing.",
    usage=("if my Warlord is attacked then cast Darkness",),
)


@darkness.resolves
def blind(state: State, action: Action) -> Consequences:
    attack = state.action(action.marks[0].action)
    assert attack
    return cancelling(attack, "countered")


psi_attack = spell(
    "Psi-Attack",
    "uncommon",
    2,
    aims.PIECE,
    fast=True,
    text="Your Warlord, or the Twin that casts it, strikes any piece with its own dice, at any distance.",
)


psi_attack.unless(lambda state, action: forbidden(state, caster(state, action), state.pieces[action.target]))


@psi_attack.resolves
def strike_from_afar(state: State, action: Action) -> Consequences:
    return [Strike(caster(state, action).id, action.target, anywhere=True)]


vendetta = spell(
    "Vendetta",
    "rare",
    2,
    aims.CREATURE,
    aims.CREATURE,
    lasts="permanent",
    keeps_card=True,
    words=("Attack", "Creature"),
    text="Two creatures may attack only each other, until one of them is gone.",
)


@vendetta.resolves
def swear(state: State, action: Action) -> Consequences:
    # Neither rival bears it, or that one's Protection from Magic would free the other too.
    return [Attach(replace(lasting(action, vendetta), bearer=None))]


def _feuding(state: State, source: Source, piece: Piece, deed: str) -> bool:
    return (
        Mark(piece=piece.id) in source.spell.marks and word(source.spell, "Attack") == deed and not warded(state, piece)
    )


@vendetta.answers(queries.FORBIDS_ATTACK)
def feud(state: State, source: Source, attacker: Piece, target: Piece) -> str | None:
    if _feuding(state, source, attacker, "Attack") and Mark(piece=target.id) not in source.spell.marks:
        return f"{source.name} lets {attacker.id} attack only its rival."
    return None


@vendetta.answers(queries.MODIFIES)
def rooted(state: State, source: Source, piece: Piece, now: Traits) -> None:
    if _feuding(state, source, piece, "Move"):
        now.barred["Move"] = source.name


@vendetta.answers(queries.LAPSES)
def settled(state: State, effect: Effect) -> bool:
    return any(mark.piece not in state.pieces and mark.piece not in state.aside for mark in effect.marks)
