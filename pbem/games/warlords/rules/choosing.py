"""A card that leaves a choice until it resolves, and searching a hidden zone."""

from pbem.engine import Consequences, Context, Count, End, IllegalOrder, Question, Seat, listed
from pbem.games.warlords.model.evolve import cards_in
from pbem.games.warlords.model.figures import Name
from pbem.games.warlords.model.orders import SEARCH, Choose, Named
from pbem.games.warlords.model.state import State, Zone
from pbem.games.warlords.rules import zones
from pbem.games.warlords.rules.naming import called
from pbem.games.warlords.rules.undoing import Undoable

CHOICE = "choice"


class AskChoice(Undoable, frozen=True):
    """At the express pace an `optional` one is not put, and the card's default stands."""

    seat: Seat
    text: str
    optional: bool = False

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        if self.seat in state.living and not (self.optional and state.pace == "express"):
            context.ask(Question(self.seat, CHOICE, self.text, "pass", "response"))
        return []


def chosen(context: Context[State], seat: Seat) -> tuple[Named, ...]:
    """What the seat answered to AskChoice: nothing, if it left it to the default."""
    order = context.take(seat, CHOICE)
    if order and not isinstance(order, Choose | End):
        raise IllegalOrder("choice.only", 'A card is waiting for your choice: write "choose ..." or "pass".')
    context.drop(seat, CHOICE, "The choice had been made.")
    return order.targets if isinstance(order, Choose) else ()


class Search(Undoable, frozen=True):
    """Take a card from a zone: the first on the player's wish list that is there, or else one they are asked for."""

    seat: Seat
    mind: Count
    zone: Zone
    # Whether it was cast with a wish list. If not, the list is some earlier search's.
    wished: bool = True
    # Whether only a creature will do.
    creatures: bool = False

    def proceed(self, context: Context[State]) -> Consequences:
        if self.zone.kind != "discard":
            context.consult_hidden()
        names = {card.name for card in cards_in(context.state, self.zone)}
        look = [] if self.zone.kind == "discard" or not names else [zones.Look(self.seat, self.zone)]
        names = {name for name in names if not (self.creatures and context.state.is_spell(name))}
        wanted = [named.name for named in zones.preference(context.state, self.seat, SEARCH).targets if self.wished]
        if name := next((name for name in (*wanted, *(names if len(names) == 1 else ())) if name in names), None):
            return [*(look if self.zone.kind == "hand" else []), Fetch(self.mind, self.zone, name)]
        ask = AskChoice(self.seat, f"You may take a card from the {self.zone.kind}: which?")
        return [*look, ask, Pick(self.seat, self.mind, self.zone, self.creatures)] if names else []


def on_offer(state: State, seat: Seat, zone: Zone, creatures: bool) -> list[str]:
    """What the seat has just seen there, dearest first."""
    seen = (
        [card.name for card in cards_in(state, zone)]
        if zone.kind == "discard"
        else state.players[seat].choices.glimpses[-1].cards
    )
    allowed = {name for name in seen if not (creatures and state.is_spell(name))}
    return sorted(allowed, key=lambda name: (-state.figures(name).cost, name))


class Pick(Undoable, frozen=True):
    seat: Seat
    mind: Count
    zone: Zone
    creatures: bool = False

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        if self.zone.kind != "discard" and not state.players[self.seat].choices.glimpses:
            # Another seat is imagining the game, and has not seen what this one has.
            context.consult_hidden()
        there, names = on_offer(state, self.seat, self.zone, self.creatures), chosen(context, self.seat)
        fitting = [name for named in names for name in there if named.name and called(state, name, named.name)]
        if names and not fitting:
            raise IllegalOrder("choice.missing", f"You can take {listed(there, 'or')}.")
        return [Fetch(self.mind, self.zone, name) for name in (fitting or there)[:1]]


class Fetch(Undoable, frozen=True):
    mind: Count
    zone: Zone
    name: Name

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        if self.zone.kind != "discard":
            context.consult_hidden()
        card = next((card for card in cards_in(state, self.zone) if card.name == self.name), None)
        if not card or state.minds[self.mind].seat is None:
            return []
        again = [Reshuffle(self.zone.index)] if self.zone.kind == "deck" else []
        return [*zones.moving(self.zone, zones.hand(state, self.mind), [card]), *again]


class Reshuffle(Undoable, frozen=True):
    pile: Count

    def proceed(self, context: Context[State]) -> Consequences:
        return zones.restacking(context, self.pile, context.state.decks[self.pile])
