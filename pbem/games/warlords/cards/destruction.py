"""Cards that kill creatures or destroy spells outright."""

from collections.abc import Iterator

from pbem.engine import Consequences, Context
from pbem.games.warlords.cards.common import caster, cost_of, destroy, exposed, is_a_card
from pbem.games.warlords.model import board
from pbem.games.warlords.model.figures import Amount, Name
from pbem.games.warlords.model.state import Action, Mark, PieceId, State
from pbem.games.warlords.rules import aims
from pbem.games.warlords.rules.definitions import Aim, creature, spell, word
from pbem.games.warlords.rules.effects import in_play
from pbem.games.warlords.rules.life import GainLife
from pbem.games.warlords.rules.undoing import Undoable
from pbem.games.warlords.rules.zones import GainMindPoints

CREATURE_OR_SPELL = "Creature", "Spell"


def destroying(state: State, action: Action) -> Consequences:
    return [destroy(state, action, mark) for mark in action.marks]


def _spells(state: State) -> list[Mark]:
    return [Mark(effect=effect.id) for effect in in_play(state) if state.is_spell(effect.name)]


VICTIM = Aim(
    aims.CREATURE.noun,
    lambda state, action: _spells(state) if word(action, "Creature") == "Spell" else aims.CREATURE.pool(state, action),
    lambda state, action, mark: aims.CREATURE.objection(state, action, mark) if mark.piece else None,
)


def _in_play(state: State, action: Action) -> Iterator[Mark]:
    yield from (Mark(piece=piece.id) for piece in state.creatures)
    yield from (Mark(effect=effect.id) for effect in in_play(state))


spell(
    "Kill",
    "common",
    4,
    VICTIM,
    words=("Destroy", CREATURE_OR_SPELL),
    resolution=destroying,
    text="The creature it is cast on dies.",
)
spell(
    "Dispell",
    "common",
    2,
    aims.PERMANENT_SPELL,
    fast=True,
    aliases=("Dispel",),
    words=("Destroy",),
    resolution=destroying,
    text="Destroys a permanent spell.",
)
spell(
    "Fire of Command",
    "uncommon",
    6,
    Aim("a card in play", _in_play, aims.PIECE.objection),
    fast=True,
    words=("Destroy",),
    resolution=destroying,
    text="Destroys a creature, or a spell in play.",
)
creature("Rot Grub", "uncommon", 1, 1, 1, 1, text="Use it to sacrifice it and kill a creature beside it.").ability(
    aims=[aims.ADJACENT_CREATURE], sacrifice=lambda state, action: action.piece or "", resolution=destroying
)
spell(
    "Exocutioner's Block",
    "rare",
    0,
    aims.FRIENDLY_WARLORD,
    fast=True,
    lasts="permanent",
    aliases=("Executioner's Block",),
    text="Its Warlord may use it, for nothing, to kill its own creatures.",
).ability(aims=[aims.OWN_CREATURE], consumes=True, resolution=destroying)

flames = spell("Flames From Below", "rare", 15, words=("Destroy", CREATURE_OR_SPELL), text="Every creature dies.")


@flames.resolves
def burn(state: State, action: Action) -> Consequences:
    creatures = [Mark(piece=piece.id) for piece in exposed(state, state.creatures)]
    marks = _spells(state) if word(action, "Creature") == "Spell" else creatures
    return [destroy(state, action, mark) for mark in marks]


acid_rain = spell(
    "Acid Rain",
    "rare",
    15,
    words=("Destroy", "Card"),
    text="Every creature dies, and every spell in play is destroyed.",
)


@acid_rain.resolves
def dissolve(state: State, action: Action) -> Consequences:
    marks = [Mark(effect=effect.id) for effect in in_play(state) if is_a_card(state, action, effect.name)]
    marks += [Mark(piece=p.id) for p in exposed(state, state.creatures) if is_a_card(state, action, p.name)]
    return [destroy(state, action, mark) for mark in marks]


spikes = spell(
    "Spikes of Judgement",
    "rare",
    15,
    fast=True,
    words=("Black", "Destroy"),
    aliases=("Spikes of Judgment",),
    text="Every creature on a black square dies. Only neutral squares have a colour: g7 is white, and f7 black.",
)


class Impale(Undoable, frozen=True):
    spell: Action

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        if any(piece.hidden for piece in state.creatures):
            context.consult_hidden()
        black = word(self.spell, "Black") == "Black"
        hit = (p.id for p in exposed(state, state.creatures) if board.is_black(state.lair(p) or "") is black)
        return [destroy(state, self.spell, Mark(piece=id)) for id in hit]


@spikes.resolves
def impale(state: State, action: Action) -> Consequences:
    return [Impale(action)]


suit_of_death = spell(
    "Suit of Death",
    "uncommon",
    0,
    aims.OWN_CREATURE,
    fast=True,
    words=("Caster", "Mind Points", "Destroy"),
    text="One of your creatures dies, and you gain its cost in mind points.",
)


@suit_of_death.resolves
def cash_in(state: State, action: Action) -> Consequences:
    cost = cost_of(state, state.pieces[action.target])
    if word(action, "Mind Points") == "Life":
        return [*destroying(state, action), GainLife(caster(state, action).id, cost)]
    return [*destroying(state, action), GainMindPoints(action.mind, cost)]


black_art = spell(
    "Black Art",
    "rare",
    "X",
    aims.many(aims.OWN_CREATURE),
    given_x=lambda state, action: min(9999, sum(max(0, state.pieces[id].life) for id in action.targets)),
    extra=lambda state, action: action.x,
    words=("Caster", "Destroy"),
    text="Creatures of yours die and you gain their life. It costs the life they have.",
)


class Harvest(Undoable, frozen=True):
    """Gain the life of those that really died, up to what was paid."""

    lord: PieceId
    lives: tuple[tuple[PieceId, Amount], ...]
    most: Amount
    cause: Name | None

    def proceed(self, context: Context[State]) -> Consequences:
        gained = sum(life for piece, life in self.lives if piece not in context.state.pieces)
        return [GainLife(self.lord, min(self.most, gained), self.cause)]


@black_art.resolves
def offer_up(state: State, action: Action) -> Consequences:
    lives = tuple((id, max(0, state.pieces[id].life)) for id in action.targets)
    return [*destroying(state, action), Harvest(caster(state, action).id, lives, action.x, action.name)]
