"""The creature that puts on the form of another."""

from collections.abc import Iterable

from msgspec.structs import asdict

from pbem.engine import Consequences, Context
from pbem.games.warlords.cards.common import replace_part
from pbem.games.warlords.cards.shapes import not_a_new_round, reshaping
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.state import Action, Effect, Form, Mark, Part, Piece, PieceId, State
from pbem.games.warlords.rules import zones
from pbem.games.warlords.rules.definitions import CARDS, Aim, Playable, Source, creature, word
from pbem.games.warlords.rules.effects import source_of
from pbem.games.warlords.rules.life import losing_its_hand
from pbem.games.warlords.rules.speed import RollSpeed
from pbem.games.warlords.rules.summoning import Enter
from pbem.games.warlords.rules.undoing import Undoable

shapeshifter = creature(
    "Shapeshifter",
    "rare",
    10,
    "1d20",
    "*",
    "*",
    usage=("use Shapeshifter on Archer",),
    text="Use it first thing in a round to take on all but the life of any creature it has shared the board with.",
)


def _meeting(met: Iterable[Form], parts: Iterable[Part]) -> tuple[Form, ...]:
    """The latest form of each name."""
    forms = (*met, *(part.form for part in parts if not part.borrowed))
    return tuple({form.name: form for form in forms}.values())


def _others(state: State, piece: str | None) -> list[Piece]:
    return [other for other in state.creatures if other.id != piece]


def _known(state: State, piece: str | None, met: Iterable[Form]) -> tuple[Form, ...]:
    return _meeting(met, (part for other in _others(state, piece) for part in other.parts))


shapeshifter.enters(lambda state, action, body: replace_part(body, met=_known(state, None, ())))


@shapeshifter.after(Enter)
def meet(state: State, source: Source, entry: Enter) -> Consequences:
    assert source.part
    return reshaping(state, source, met=_meeting(source.part.met, entry.parts))


def _forms(state: State, action: Action) -> dict[Mark, Form | None]:
    """Another Shapeshifter lends whatever it wears just now; one that is bare, or gone, lends nothing."""
    if not (source := source_of(state, action)) or not source.part:
        return {}
    known = _known(state, source.id, source.part.met)
    forms = {Mark(card=form.name): None if form.name == source.name else form for form in known}
    for other in _others(state, source.id):
        if other.name == source.name:
            forms[Mark(piece=other.id)] = _worn(other)
    return forms


def _worn(piece: Piece) -> Form | None:
    return next((part.form for part in piece.parts if part.borrowed), None)


def _is_for_a_mind(effect: Effect) -> bool:
    card = CARDS.get(effect.name)
    playables: list[Playable] = [] if not card else [card] if card.lasts else [*card.abilities]
    return any(aim.minded for each in playables for aim in each.aims[:1]) and word(effect, "Warlord") == "Warlord"


class SuitMind(Undoable, frozen=True):
    """A mind comes and goes with a form that has one. So does whatever was cast on it as a Warlord."""

    piece: PieceId

    def proceed(self, context: Context[State]) -> Consequences:
        state, piece = context.state, context.state.pieces[self.piece]
        if any(CARDS[part.name].has_mind for part in piece.parts) == (piece.mind is not None):
            return []
        if piece.mind is None:
            return [facts.MindAwoke(len(state.minds), piece.controller), facts.MindMoved(piece.id, len(state.minds))]
        lost = [effect for effect in state.effects if effect.bearer == piece.id and _is_for_a_mind(effect)]
        return [
            *(facts.EffectEnded(effect.id, effect.name if effect.cards else None) for effect in lost),
            facts.MindMoved(piece.id, None),
            *losing_its_hand(context, piece),
            *zones.discarding(card for effect in lost for card in effect.cards),
        ]


@shapeshifter.ability(
    aims=[Aim("a creature it has met", _forms)], timing="first thing", objection=not_a_new_round
).resolves
def shift(state: State, action: Action) -> Consequences:
    piece, form = state.pieces[action.piece or ""], _forms(state, action)[action.marks[0]]
    if form == _worn(piece):
        return []
    put_on = [Part(**asdict(form), borrowed=True)] if form else []
    parts = (*(part for part in piece.parts if not part.borrowed), *put_on)
    rolls = [RollSpeed(piece.id)] if state.turn.phase == "main" else []
    return [facts.PieceReformed(piece.id, piece.controller, parts), SuitMind(piece.id), *rolls]
