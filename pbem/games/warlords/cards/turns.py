"""Spells on turns: whose comes next, and what will be done in it."""

from collections.abc import Iterator

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Seat, Step
from pbem.games.warlords.cards.common import healing, skipping
from pbem.games.warlords.model import board
from pbem.games.warlords.model.state import Action, Mark, State
from pbem.games.warlords.rules import aims, queries
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.definitions import Aim, Rank, Source, spell, word
from pbem.games.warlords.rules.effects import Attach, EndEffect, lasting, leaving, with_counters
from pbem.games.warlords.rules.rolls import Roll
from pbem.games.warlords.rules.schedule import ChooseSlot, OpenSlot, TakeTurn, extra_turn

jinx = spell(
    "Jinx",
    "uncommon",
    6,
    aims.PLAYER,
    lasts="rounds",
    keeps_card=True,
    # For good, it would win the game.
    words=(("Round", "Turn", "Instant"),),
    text="A player takes no turn until your next round. If that is you, you miss that round.",
)
jinx.instead(TakeTurn, Rank.PROHIBITION)(
    lambda state, source, turn: skipping(source, turn) if turn.seat == source.holder else None
)


@jinx.resolves
def bewitch(state: State, action: Action) -> Consequences:
    # On its own caster it would run out just before the turn that it is to take.
    own = state.pieces[action.target].controller == action.seat
    return [Attach(replace(lasting(action, jinx), counters=1 + own))]


spell("Expansion", "rare", 8, lasts="permanent", harmless=True, text="Each player takes two turns running.").instead(
    OpenSlot
)(lambda state, source, slot: [replace(slot, twice=True)])

COLOURS = tuple(board.CASTLES)
MOST_IDLE = 8
chaos = spell(
    "Chaos",
    "rare",
    2,
    lasts="permanent",
    words=COLOURS,
    text="A d4 says who plays next: 1 Red, 2 Blue, 3 Green, 4 Yellow. A colour that is not playing is rolled again.",
)


class Lot(Step, frozen=True):
    """The seat that the d4 just rolled stands for, if it stands for one."""

    seats: tuple[Seat | None, ...]
    roller: Seat

    def run(self, context: Context[State]) -> Consequences:
        seat = self.seats[context.state.roll.total - 1]
        names = context.state.setup.names
        context.explain(lambda: f"That number stands for {'nobody' if seat is None else names[seat]}.")
        return [Roll(self.roller, "turn", "1d4"), self] if seat is None else [OpenSlot(seat)]


@chaos.instead(ChooseSlot)
def draw_lots(state: State, source: Source, choice: ChooseSlot) -> Consequences | None:
    playing = {state.players[seat].colour: seat for seat in state.living}
    seats = tuple(playing.get(word(source.spell, colour)) for colour in COLOURS)
    # A changed colour can leave only skipped players on the die.
    if set(seats) == {None} or state.schedule.idle >= MOST_IDLE:
        return None
    return [Roll(source.controller, "turn", "1d4"), Lot(seats, source.controller)]


sleepless_night = spell(
    "Sleepless Night",
    "uncommon",
    8,
    aims.friendly(aims.PLAYER),
    text="A player takes the next turn, and can then answer nothing until their turn after that.",
)


@sleepless_night.resolves
def keep_awake(state: State, action: Action) -> Consequences:
    return [extra_turn(state, state.pieces[action.target].controller), leaving(action, "its own", action.target)]


@sleepless_night.at("every turn")
def count_turns(state: State, source: Source) -> Consequences:
    if state.turn.seat != source.holder:
        return []
    return [EndEffect(source.spell.id) if source.counters else with_counters(source, 1)]


@sleepless_night.answers(queries.FORBIDS)
def exhausted(state: State, source: Source, action: Action) -> str | None:
    tired = source.counters and action.seat == source.holder != state.turn.seat
    return f"After {source.name} you can answer nothing until your next turn." if tired else None


_DEEDS = "Move", "Attack", "Target", "Card", "Ability"


def _subjects(state: State, action: Action) -> Iterator[Mark]:
    yield from (Mark(piece=piece.id) for piece in state.visible)
    on_board = {piece.name for piece in state.visible}
    yield from (Mark(card=card.name) for card in state.data.cards if card.name not in on_board)
    yield from aims.SQUARE.pool(state, action)


def _predictions(state: State, action: Action) -> list[tuple[str, ...]]:
    if not action.marks[1:]:
        return [("Spell",), ("Creature",)]
    if action.squares:
        return [("Move",)]
    return [("Card",), ("Ability",)] if action.marks[1].card else [(deed,) for deed in _DEEDS]


prophecy = spell(
    "Prophecy",
    "rare",
    2,
    aims.OPPONENT,
    Aim("a piece, a card or a square", _subjects, count="optional", repeats=True),
    fast=True,
    lasts="bearer's next turn",
    options=_predictions,
    words=("Life",),
    text="Foretell one deed of an opponent's next turn, and gain 10 life if they do it: any Spell, any Creature, "
    "a named Card or its Ability, a Move to a named square, or a named piece's Move, its Attack, or an attack with it "
    "as Target.",
    usage=("cast Prophecy on enemy Warlord as Creature", "cast Prophecy on enemy Warlord, enemy Archer as Move"),
)


@prophecy.after(Declare)
def fulfil(state: State, source: Source, declared: Declare) -> Consequences:
    action, subject = declared.action, source.spell.marks[-1]
    named = subject.card or (subject.piece or "").rpartition(" ")[0]
    comes_true = {
        "Spell": action.kind == "card" and state.is_spell(action.name),
        "Creature": action.kind == "card" and not state.is_spell(action.name),
        "Card": action.kind == "card" and named in (action.name, action.partner),
        "Ability": action.kind in ("ability", "attack") and action.name == named,
        "Move": action.kind == "move" and (action.piece == subject.piece or subject in action.marks[-1:]),
        "Attack": action.kind == "attack" and action.piece == subject.piece,
        "Target": action.kind == "attack" and subject in action.marks,
    }[source.spell.words[0]]
    if not comes_true or declared.forced or action.seat != source.holder:
        return []
    return [healing(state, source.spell, state.warlord_of(source.controller).id, 10), EndEffect(source.spell.id)]
