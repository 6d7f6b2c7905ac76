"""Cards that gamble, and cards that bend the dice."""

from collections.abc import Sequence
from typing import Any, cast

from msgspec.structs import replace

from pbem.engine import Consequences, Context, IllegalOrder, Seat, counted, secret
from pbem.games.warlords.cards.common import caster, cost_of, named_opponent, opponents
from pbem.games.warlords.cards.destruction import CREATURE_OR_SPELL, VICTIM, destroying
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import HIGHEST, Amount
from pbem.games.warlords.model.orders import NOBODY
from pbem.games.warlords.model.state import Action, Face, Mark, PieceId, State
from pbem.games.warlords.rules import aims, targeting
from pbem.games.warlords.rules.choosing import AskChoice, chosen
from pbem.games.warlords.rules.declaring import label
from pbem.games.warlords.rules.definitions import Rank, Replaceable, Source, spell, warded, word
from pbem.games.warlords.rules.effects import EndEffect, leaving
from pbem.games.warlords.rules.life import Destroy, cancelling
from pbem.games.warlords.rules.rolls import ABILITY_DICE, Roll, dictated
from pbem.games.warlords.rules.summoning import Materialise
from pbem.games.warlords.rules.undoing import Undoable


def percentage(seat: Seat) -> Roll:
    return Roll(seat, "chance", "1d100")


sword_of_destruction = spell(
    "Sword of Destruction",
    "uncommon",
    0,
    VICTIM,
    fast=True,
    words=("Destroy", CREATURE_OR_SPELL),
    text="One time in ten, a creature dies.",
)


class Gamble(Undoable, frozen=True):
    """The spell works if the percentage just rolled is within the odds. Rules version 1 stored only its `piece`."""

    percent: Amount
    piece: PieceId | None = None
    spell: Action | None = None

    def proceed(self, context: Context[State]) -> Consequences:
        state, mark = context.state, self.spell.marks[0] if self.spell else Mark(piece=self.piece)
        context.explain(lambda: f"On {self.percent} or less, {label(state, mark)} dies.")
        # An answer to the roll may have removed a spell that it was aimed at.
        if state.roll.total > self.percent or not (mark.piece or state.effect(mark.effect)):
            return []
        return destroying(state, self.spell) if self.spell else [Destroy(self.piece or "")]


@sword_of_destruction.resolves
def swing(state: State, action: Action) -> Consequences:
    return [percentage(action.seat), Gamble(10, spell=action)]


demonic_storm = spell(
    "Demonic Storm", "rare", 10, lasts="permanent", text="One time in four, a creature is destroyed as it is summoned."
)


class Weather(Replaceable, frozen=True):
    """A creature arrives unless the percentage just rolled is within the odds."""

    percent: Amount
    action: Action

    def happen(self, context: Context[State]) -> Consequences:
        context.explain(lambda: f"On {self.percent} or less, the storm destroys {self.action.name}.")
        if context.state.roll.total <= self.percent:
            return cancelling(self.action, "failed")
        return [Materialise(self.action, replaced_by=self.replaced_by)]


@demonic_storm.instead(Materialise, Rank.PROHIBITION)
def storm(state: State, source: Source, coming: Materialise) -> Consequences | None:
    return None if coming.like else [percentage(coming.action.seat), Weather(25, coming.action)]


chance = spell(
    "Chance",
    "rare",
    "3X",
    aims.many(aims.CREATURE),
    extra=lambda state, action: 3 * len(action.marks),
    options=opponents,
    words=("Heads", "Tails", "Destroy"),
    text="Name creatures, at 3 each, and flip a coin. Heads, they die. Tails, an opponent picks up to as many instead.",
)


class Toss(Undoable, frozen=True):
    action: Action

    def proceed(self, context: Context[State]) -> Consequences:
        action, side = self.action, ("Heads", "Tails")[context.roll(2, seat=self.action.seat)[0] - 1]
        context.explain(lambda: f"for the coin of {action.name}: {side}")
        flipped = facts.CoinFlipped(action.seat, cast(Any, side))
        if side == word(action, "Tails"):
            chooser, most = named_opponent(context.state, action), len(action.marks)
            ask = AskChoice(
                chooser,
                f"{action.name} has turned: you may name up to {counted(most, 'creature')} to die, or nobody.",
                True,
            )
            return [flipped, ask, Reassign(action, chooser)]
        return [flipped, *(destroying(context.state, action) if side == word(action, "Heads") else ())]


class Reassign(Undoable, frozen=True):
    """Left to itself, it takes the caster's dearest creatures."""

    action: Action
    chooser: Seat

    def proceed(self, context: Context[State]) -> Consequences:
        state, most = context.state, len(self.action.marks)
        blank = replace(self.action, seat=self.chooser, marks=())
        if len(names := chosen(context, self.chooser)) > most:
            raise IllegalOrder("choice.too_many", f"You may choose {counted(most, 'creature')} at most.")
        if names == (NOBODY,):
            return []
        if names:
            victims = targeting.choosing(state, blank, [aims.many(aims.CREATURE)], names)[0].targets
        else:
            legal = [state.pieces[mark.piece or ""] for mark in targeting.legal_marks(state, blank, aims.CREATURE)]
            theirs = [piece for piece in legal if piece.controller == self.action.seat]
            victims = [piece.id for piece in sorted(theirs, key=lambda piece: -cost_of(state, piece))[:most]]
        return list(map(Destroy, victims))


@chance.resolves
def toss(state: State, action: Action) -> Consequences:
    return [Toss(action)]


priests_blessing = spell(
    "Priest's Blessing",
    "rare",
    4,
    lasts="permanent",
    harmless=True,
    words=("Warlord",),
    text="Everyone adds 1 to each roll for life, strength, speed, mind points, damage or cards.",
)


@priests_blessing.instead(Roll)
def bless(state: State, source: Source, roll: Roll) -> Consequences | None:
    piece = state.pieces.get(roll.piece or "")
    if roll.purpose in ("chance", "turn") or (piece and warded(state, piece)):
        return None
    if word(source.spell, "Warlord") == "Creature" and (not piece or piece.is_warlord):
        return None
    return [replace(roll, bonus=roll.bonus + 1)]


_BOOKABLE = ("Strength", "Speed", "Mind Points", "Life", "Damage", "Draw", "Chance", "Turn")


def _roll_on_stack(state: State) -> Action | None:
    return next((action for action in reversed(state.stack) if action.roll), None)


def _outcomes(state: State, action: Action) -> list[tuple[str, ...]]:
    """For the roll being answered, a face of its ability die; for one to come, its purpose as well."""
    now, faces = _roll_on_stack(state), cast(dict[str, tuple[str, ...]], ABILITY_DICE)
    here: list[tuple[str, ...]] = [()] if now else []
    if now and now.roll and now.roll.face:
        here += [(face,) for face in faces[now.roll.purpose]]
    booked = [
        (purpose, *face) for purpose in _BOOKABLE for face in [(), *((f,) for f in faces.get(purpose.lower(), ()))]
    ]
    return list(dict.fromkeys([*here, *booked]))


fortune = spell(
    "Fortune",
    "common",
    4,
    aims.optional(aims.friendly(aims.PIECE)),
    fast=True,
    harmless=True,
    x=range(1, 1000),
    usual_x=HIGHEST,
    options=_outcomes,
    text="You decide a roll: the one you are answering, or a piece's next of some kind. With no amount it is "
    "the highest.",
    usage=("if I roll mind points <= 3 then cast Fortune as X2", "cast Fortune on my Warlord for 8 as Strength, Kill"),
)


def _face(words: Sequence[str]) -> Face | None:
    return next((face for faces in ABILITY_DICE.values() for face in faces if face in words), None)


@fortune.resolves
def decree(state: State, action: Action) -> Consequences:
    if action.words[:1] and action.words[0] in _BOOKABLE:
        piece = action.target if action.marks else caster(state, action).id
        return [leaving(action, "its own", piece, x=action.x, words=action.words)]
    if not (moment := _roll_on_stack(state)) or not moment.roll:
        return []
    roll = dictated(moment.roll, action.x, _face(action.words))
    return [
        secret(facts.ActionChanged(replace(moment, roll=roll))),
        facts.DiceRolled(moment.seat, roll, (), moment.piece),
    ]


@fortune.instead(Roll, Rank.PREVENTION)
def foretold(state: State, source: Source, roll: Roll) -> Consequences | None:
    assert source.piece
    booked = source.spell
    theirs = roll.piece == source.id or (not roll.piece and source.piece.is_warlord and roll.seat == source.holder)
    if not theirs or roll.purpose != booked.words[0].lower():
        return None
    return [EndEffect(booked.id), replace(roll, decreed=(booked.x, _face(booked.words)))]
