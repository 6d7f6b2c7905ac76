"""Creatures whose blows do something other than plain damage."""

from msgspec.structs import replace

from pbem.engine import Consequences, Context
from pbem.games.warlords.cards.common import bar
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import COUNTER_ATTACK, PROTECTION_FROM_BATTLE, PROTECTION_FROM_MAGIC, Name
from pbem.games.warlords.model.state import Effect, Piece, PieceId, State
from pbem.games.warlords.rules import naming, queries, zones
from pbem.games.warlords.rules.combat import Blow
from pbem.games.warlords.rules.definitions import Rank, Source, creature
from pbem.games.warlords.rules.effects import Attach, with_counters
from pbem.games.warlords.rules.life import Damage, Death, Destroy, GainLife, setting_life
from pbem.games.warlords.rules.queries import Traits
from pbem.games.warlords.rules.undoing import Undoable

doctor = creature("Doctor", "common", 4, 4, "1d8", "1d6", text="Its blows add life instead of taking it.")


@doctor.instead(Damage, Rank.REDIRECTION)
def mend(state: State, source: Source, damage: Damage) -> Consequences | None:
    return [GainLife(damage.piece, damage.amount)] if source.is_(damage.attacker) else None


ghoul = creature(
    "Ghoul", "common", 3, "1d6", 1, "1d6", text="A creature it wounds can neither move nor attack on its next turn."
)


@ghoul.after(Damage)
def paralyse(state: State, source: Source, damage: Damage) -> Consequences:
    if not source.is_(damage.attacker) or state.pieces[damage.piece].is_warlord:
        return []
    return [Attach(Effect(source.name, source.controller, "bearer's next turn", bearer=damage.piece))]


@ghoul.answers(queries.MODIFIES)
def paralysed(state: State, source: Source, piece: Piece, now: Traits) -> None:
    if source.bears_on(piece.id):
        bar(source, now)


brain_leech = creature("Brain Leech", "uncommon", 4, 1, 1, "1d4", text="A Warlord it wounds loses all its mind points.")


@brain_leech.after(Damage)
def drain(state: State, source: Source, damage: Damage) -> Consequences:
    mind = state.pieces[damage.piece].mind
    if mind is None or not source.is_(damage.attacker):
        return []
    return zones.changing_points(state, mind, -state.minds[mind].points, source.name)


shade = creature("Shade", "uncommon", 6, "1d8", 3, "1d6", text="It gains as much life as its blows deal.")


@shade.after(Damage)
def feed(state: State, source: Source, damage: Damage) -> Consequences:
    return [GainLife(source.id, damage.amount, source.name)] if source.is_(damage.attacker) else []


kain = creature("Kain", "rare", 12, 10, 1, "1d10", text="No creature survives his attack.")


@kain.after(Blow)
def slay(state: State, source: Source, blow: Blow) -> Consequences:
    return [Destroy(blow.target)] if source.is_(blow.attacker) and not state.pieces[blow.target].is_warlord else []


minotaur = creature(
    "Minotaur",
    "uncommon",
    5,
    "1d10",
    "*",
    "1d8",
    text="Its blow takes half the victim's life: the larger half of a creature's, the smaller of a Warlord's.",
)


@minotaur.instead(Blow)
def halve(state: State, source: Source, blow: Blow) -> Consequences | None:
    if not source.is_(blow.attacker) or not (victim := state.pieces.get(blow.target)):
        return None
    return [replace(blow, amount=max(0, victim.life + (not victim.is_warlord)) // 2)]


tholar = creature(
    "Tholar", "rare", 12, 15, 5, "1d8", COUNTER_ATTACK, text="Whatever his Counter Attack wounds dies, a Warlord too."
)


class Fell(Undoable, frozen=True):
    """A Warlord is killed outright. Exactly 0 is the one life that no card makes good."""

    piece: PieceId
    cause: Name

    def proceed(self, context: Context[State]) -> Consequences:
        lord = context.state.pieces[self.piece]
        return setting_life(lord, 0, self.cause)


@tholar.after(Damage)
def avenge(state: State, source: Source, damage: Damage) -> Consequences:
    if not source.is_(damage.attacker) or COUNTER_ATTACK not in damage.needs:
        return []
    return [Fell(damage.piece, source.name) if state.pieces[damage.piece].is_warlord else Destroy(damage.piece)]


vampire = creature(
    "Vampire", "rare", 3, 10, 8, 7, text="It gains a counter each round and dies at 3. Each kill clears its counters."
)


@vampire.at("own round")
def hunger(state: State, source: Source) -> Consequences:
    return [with_counters(source, source.counters + 1), *([Destroy(source.id)] if source.counters >= 2 else [])]


class Sate(Undoable, frozen=True):
    """It has killed. A Warlord has no death to watch for, so its life is read once the blow has run its course."""

    vampire: PieceId
    lord: PieceId | None = None

    def proceed(self, context: Context[State]) -> Consequences:
        piece, lord = (context.state.pieces.get(id or "") for id in (self.vampire, self.lord))
        if not piece or (lord and lord.life > 0):
            return []
        parts = tuple(replace(part, counters=0) if part.name == vampire.name else part for part in piece.parts)
        return [] if parts == piece.parts else [facts.PieceReformed(piece.id, piece.controller, parts)]


@vampire.after(Death)
def drink(state: State, source: Source, death: Death) -> Consequences:
    return [Sate(source.id)] if death.cause == "wounds" and source.is_(state.pieces[death.piece].struck_by) else []


@vampire.after(Blow)
def drink_from_warlord(state: State, source: Source, blow: Blow) -> Consequences:
    thirsty = source.is_(blow.attacker) and source.counters
    return [Sate(source.id, blow.target)] if thirsty and state.pieces[blow.target].is_warlord else []


grim_reaper = creature(
    "The Grim Reaper",
    "rare",
    10,
    1,
    "1d4",
    "1d20",
    PROTECTION_FROM_BATTLE,
    PROTECTION_FROM_MAGIC,
    text="It spares Warlords. What it kills goes to the hand, deck or discard pile that you prefer.",
    usage=("prefer The Grim Reaper: my Warlord, Hand",),
    preferences=("Discard", "Hand", "Deck"),
)


@grim_reaper.answers(queries.FORBIDS_ATTACK)
def spares_warlords(state: State, source: Source, attacker: Piece, target: Piece) -> str | None:
    spared = source.is_(attacker.id) and target.mind is not None
    return f"{attacker.id} never attacks a Warlord, or what counts as one." if spared else None


@grim_reaper.instead(Death, Rank.REDIRECTION)
def reap(state: State, source: Source, death: Death) -> Consequences | None:
    victim, wish = state.pieces.get(death.piece), zones.preference(state, source.controller, source.name)
    if not victim or death.cause != "wounds" or not source.is_(victim.struck_by) or not (wish.targets or wish.words):
        return None
    named = (s for n in wish.targets for s in state.living if naming.on_side(state, source.controller, n, s))
    seat = next(named, source.controller)
    return [replace(death, zone=zones.place(state, state.players[seat].mind, "".join(wish.words[:1])))]
