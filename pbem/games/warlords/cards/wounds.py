"""Cards that give life or take it."""

from collections.abc import Callable

from pbem.engine import Consequences, Context, secret
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import COORDINATION, Name
from pbem.games.warlords.model.state import Action, Piece, PieceId, State
from pbem.games.warlords.rules import aims, queries
from pbem.games.warlords.rules.definitions import Source, creature, is_a, spell, warded, word
from pbem.games.warlords.rules.effects import EndEffect, source_of, with_counters
from pbem.games.warlords.rules.life import Damage, GainLife, setting_life
from pbem.games.warlords.rules.queries import Traits
from pbem.games.warlords.rules.undoing import Undoable

ANY_AMOUNT = range(1, 1000)


def _dearer_on_warlords(state: State, action: Action) -> int:
    return action.x * (3 if state.pieces[action.target].is_warlord else 1)


def _points_bought(state: State, action: Action) -> int:
    """Paid for at a creature's rate and then turned on a Warlord, it does a third as much."""
    dear = state.pieces[action.target].is_warlord and word(action, "Creature") == "Creature"
    return min(action.x, action.extra // 3) if dear else action.x


EITHER = aims.only_pieces(
    aims.PIECE, aims.PIECE.noun, lambda s, action, piece: is_a(piece, action, "Creature") or piece.is_warlord
)


heal = spell(
    "Heal",
    "common",
    "2+X",
    aims.friendly(EITHER),
    words=("Creature",),
    x=ANY_AMOUNT,
    extra=_dearer_on_warlords,
    text="Adds X life. It costs 2, and then 1 a point for a creature or 3 a point for a Warlord.",
)


@heal.resolves
def add_life(state: State, action: Action) -> Consequences:
    return [GainLife(action.target, _points_bought(state, action))]


def hitting(amount: int | None = None) -> Callable[[State, Action], Consequences]:
    """Each target takes this much damage, or X."""
    return lambda state, action: [Damage(target, amount or action.x, action.name) for target in action.targets]


hurt = spell(
    "Hurt",
    "common",
    "2+X",
    EITHER,
    words=("Creature",),
    x=ANY_AMOUNT,
    extra=_dearer_on_warlords,
    resolution=lambda state, action: [Damage(action.target, _points_bought(state, action), action.name)],
    text="Does X damage. It costs 2, and then 1 a point on a creature or 3 a point on a Warlord.",
)
spell(
    "Wrath", "common", 1, aims.PIECE, fast=True, resolution=hitting(3), text="Does 3 damage to a creature or Warlord."
)
blast_of_doom = spell(
    "Blast of Doom",
    "uncommon",
    "X+Y",
    aims.many(aims.CREATURE),
    x=ANY_AMOUNT,
    resolution=hitting(),
    extra=lambda state, action: len(action.marks) + action.x,
    words=("Creature",),
    text="Does the same damage to several creatures. It costs their number plus the damage.",
)
spell(
    "Magic Mace",
    "uncommon",
    2,
    aims.FRIENDLY_WARLORD,
    lasts="permanent",
    words=("Creature",),
    text="Its Warlord may use it to wound a creature, at 2 mind points for each point of damage.",
).ability(aims=[aims.CREATURE], cost=2, repeatable=True, resolution=hitting())

gore = creature(
    "Gore",
    "rare",
    4,
    4,
    5,
    "1d12",
    text="It gains a counter in every turn. Use it to turn counters into damage on a creature in its line of fire.",
)
gore.ability(aims=[aims.CREATURE_IN_LINE], counters=1, repeatable=True, resolution=hitting())


@gore.at("every turn")
def charge(state: State, source: Source) -> Consequences:
    return [with_counters(source, source.counters + 1)]


madman = creature("Madman", "uncommon", 3, 4, 4, 4, COORDINATION, text="His wounds close as each turn finishes.")


@madman.at("end of every turn")
def recover(state: State, source: Source) -> Consequences:
    assert source.piece
    return [GainLife(source.id, max(0, source.piece.entry_life - source.piece.life), source.name)]


def _deaths(state: State, piece: Piece) -> list[Action]:
    return [action for action in state.stack if action.kind == "dying" and action.piece == piece.id]


revive = spell(
    "Revive",
    "common",
    2,
    aims.friendly(aims.only_pieces(aims.CREATURE, "a dying creature", lambda s, a, p: _deaths(s, p))),
    fast=True,
    text="A dying creature lives on, with the life it arrived with.",
    usage=("if my creature is dying then cast Revive",),
)


@revive.resolves
def bring_back(state: State, action: Action) -> Consequences:
    piece = state.pieces[action.target]
    averted = (secret(facts.MomentClosed(death.id)) for death in _deaths(state, piece))
    return [*averted, *setting_life(piece, piece.entry_life, action.name)]


vicious_dreams = creature(
    "Viscious Dreams",
    "rare",
    6,
    5,
    6,
    "1d8",
    aliases=("Vicious Dreams",),
    text="Use it, for 1, to set its life to 1, even as it is dying of wounds.",
    usage=("if my Viscious Dreams is dying then use it repeat",),
)


@vicious_dreams.ability(cost=1).resolves
def linger(state: State, action: Action) -> Consequences:
    source = source_of(state, action)
    return setting_life(source.piece, 1, action.name) if source and source.piece else []


soulless_armor = spell(
    "Soulless Armor",
    "rare",
    4,
    aims.FRIENDLY_CREATURE,
    lasts="permanent",
    words=("Round",),
    settles=lambda state, effect: setting_life(state.pieces[effect.bearer], 0, effect.name),
    text="A creature drops to 0 life but cannot leave play. After three of its rounds the armor breaks, and "
    "it dies unless healed.",
)


@soulless_armor.answers(queries.MODIFIES)
def undying(state: State, source: Source, piece: Piece, now: Traits) -> None:
    now.undying |= source.bears_on(piece.id)


@soulless_armor.at("own round")
def rust(state: State, source: Source) -> Consequences:
    return [EndEffect(source.spell.id) if source.counters >= 2 else with_counters(source, source.counters + 1)]


tholars_bane = spell(
    "Tholar's Bane",
    "rare",
    4,
    lasts="permanent",
    harmless=True,
    words=("Warlord",),
    text="A Warlord whose life would go below 0 is left with 1. Exactly 0 still kills.",
)


class Rally(Undoable, frozen=True):
    """A Warlord below 0 is put back to 1."""

    piece: PieceId
    cause: Name

    def proceed(self, context: Context[State]) -> Consequences:
        lord = context.state.pieces.get(self.piece)
        return setting_life(lord, 1, self.cause) if lord and lord.life < 0 else []


# The damage is still dealt, so whatever follows from a wound follows even at 1 life.
@tholars_bane.after(Damage)
def spare(state: State, source: Source, damage: Damage) -> Consequences:
    lord = state.pieces[damage.piece]
    return [Rally(lord.id, source.name)] if is_a(lord, source.spell, "Warlord") and not warded(state, lord) else []
