"""Hands, decks and discard piles (Part Fourteen), and mind points (Part Thirteen)."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

from pbem.engine import Consequence, Consequences, Context, Count, Seat, Step, secret
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.evolve import cards_in
from pbem.games.warlords.model.figures import BLANK, LIMIT, Amount, Name
from pbem.games.warlords.model.orders import DECK, Named, Prefer
from pbem.games.warlords.model.state import Card, Glimpse, State, Use, Zone
from pbem.games.warlords.rules.definitions import Replaceable
from pbem.games.warlords.rules.queries import DRAWS_ANYWHERE, SHOWS_TOPS, any_says
from pbem.games.warlords.rules.undoing import Undoable

PileWord: TypeAlias = Literal["Discard", "Deck", "Hand"]


def hand(state: State, mind: int) -> Zone:
    return Zone("hand", mind, state.minds[mind].seat)


def deck(state: State, pile: int) -> Zone:
    users = [seat for seat in state.living if pile in state.players[seat].decks]
    return Zone("deck", pile, users[0] if len(users) == 1 else None)


def discard_pile(seat: Seat) -> Zone:
    return Zone("discard", seat, seat)


def piles(state: State) -> list[int]:
    return sorted({pile for seat in state.living for pile in state.players[seat].decks})


def tops_face_up(state: State) -> bool:
    return any(shows(state, source) for source, shows in SHOWS_TOPS(state))


def preference(state: State, seat: Seat, topic: str) -> Prefer:
    return next((p for p in state.players[seat].choices.preferences if p.topic == topic), Prefer(topic))


def names_pile(state: State, seat: Seat, named: Named, pile: int) -> bool:
    """A deck goes by its number, or by a player who draws from it."""
    if named.name == DECK and named.number:
        return named.number == pile + 1
    users = [other for other in state.living if pile in state.players[other].decks]
    sides = {side for other in users for side in (state.players[other].colour, "my" if other == seat else "enemy")}
    return named.name in (DECK, "Warlord") and (named.side or "my") in sides


def usual_pile(state: State, mind: int, *, anywhere: bool = False) -> int:
    """The pile a mind draws from: the one its player prefers, or else the first of theirs with cards in it."""
    seat = state.minds[mind].seat
    assert seat is not None
    own = state.players[seat].decks
    open_to = piles(state) if anywhere and any_says(state, DRAWS_ANYWHERE, mind) else own
    wanted = [
        p for named in preference(state, seat, "draw").targets for p in open_to if names_pile(state, seat, named, p)
    ]
    return next((pile for pile in (*wanted, *own, *open_to) if state.decks[pile]), own[0])


def place(state: State, mind: int, kind: str) -> Zone:
    """A mind's "Hand", "Deck" or "Discard"."""
    if kind == "Deck":
        return deck(state, usual_pile(state, mind))
    return hand(state, mind) if kind == "Hand" else discard_pile(state.minds[mind].seat or 0)


def plain(card: Card) -> Card:
    """As it is in a deck: its own self, with no past."""
    return Card(card.printed or card.name, card.owner)


def moving(source: Zone, target: Zone, cards: Sequence[Card]) -> list[Consequence]:
    moved = facts.CardsMoved(source, target, tuple(cards))
    holders = {zone.seat for zone in (source, target) if zone.kind == "hand" and zone.seat is not None}
    public = "discard" in (source.kind, target.kind)
    return [facts.CardsPassed(source, target, len(cards)), moved if public else secret(moved, *holders)]


def restacking(context: Context[State], pile: int, cards: Sequence[Card]) -> list[Consequence]:
    """Make a pile of these cards, shuffled."""
    context.consult_hidden()
    zone = deck(context.state, pile)
    name = f"deck {pile + 1}" if zone.seat is None else f"{context.state.setup.names[zone.seat]}'s deck"
    filled = facts.ZoneFilled(zone, tuple(context.shuffled(list(map(plain, cards)), name)))
    return [secret(filled), facts.DeckShuffled(pile, len(cards))]


def filling(zone: Zone, cards: Iterable[Card]) -> Consequence:
    """Told to those who can see that zone."""
    filled = facts.ZoneFilled(zone, tuple(cards))
    return filled if zone.kind == "discard" else secret(filled, *[zone.seat or 0] * (zone.kind == "hand"))


def discarding(cards: Iterable[Card]) -> list[Step]:
    return [ToDiscard(card) for card in cards]


def using(state: State, key: str, *, undoable: bool = False) -> facts.Used:
    return facts.Used(Use(key, state.turn.number, state.used(key) + 1, undoable))


def changing_points(
    state: State, mind: int, change: int, cause: str | None = None, *, paid: bool = False
) -> list[Consequence]:
    seat, before = state.minds[mind].seat, state.minds[mind].points
    after = max(0, min(LIMIT, before + change))
    if seat is None or after == before:
        return []
    return [facts.MindPointsChanged(mind, seat, after - before, after, paid, cause)]


class GainMindPoints(Replaceable, frozen=True):
    mind: Count
    amount: Amount
    cause: Name | None = None

    def happen(self, context: Context[State]) -> Consequences | None:
        return changing_points(context.state, self.mind, self.amount, self.cause) or None


class ToDiscard(Replaceable, frozen=True):
    """To its owner's pile unless a card says otherwise. It leaves the game with an owner who has."""

    card: Card
    seat: Seat | None = None
    into: PileWord = "Discard"

    def happen(self, context: Context[State]) -> Consequences | None:
        card, seat = self.card, self.card.owner if self.seat is None else self.seat
        if context.state.players[seat].out:
            return None
        zone = place(context.state, context.state.players[seat].mind, self.into)
        return [facts.CardPlaced(zone, Card(card.printed or card.name, card.owner, None, card.cast_on, card.casts))]


class Draw(Replaceable, frozen=True):
    """`usual` marks the card of a draw phase or a Twin's round. An empty deck yields nothing, and costs nothing."""

    mind: Count
    count: Count
    usual: bool = False
    pile: Count | None = None

    def happen(self, context: Context[State]) -> Consequences | None:
        context.consult_hidden()
        state = context.state
        if state.minds[self.mind].seat is None:
            return None
        pile = usual_pile(state, self.mind, anywhere=True) if self.pile is None else self.pile
        if not (cards := state.decks[pile][: self.count]):
            return None
        more = [Draw(self.mind, self.count - len(cards))] if len(cards) < self.count and self.pile is None else []
        return [*moving(deck(state, pile), hand(state, self.mind), cards), *more]


class Shed(Undoable, frozen=True):
    """Give up cards from a hand: those its player prefers to lose, then the cheapest and oldest."""

    mind: Count
    count: Count

    def proceed(self, context: Context[State]) -> Consequences:
        state, mind = context.state, context.state.minds[self.mind]
        if not self.count or not mind.hand or mind.seat is None:
            return []
        if any(card.name == BLANK for card in mind.hand):
            context.consult_hidden()
        wanted = [named.name for named in preference(state, mind.seat, "discard").targets]
        rank = {name: place for place, name in enumerate(dict.fromkeys(wanted))}
        card = min(mind.hand, key=lambda card: (rank.get(card.name, len(rank)), state.figures(card.name).cost))
        return [*shedding(state, self.mind, card), Shed(self.mind, self.count - 1)]


def shedding(state: State, mind: int, card: Card) -> list[Consequence]:
    return [facts.CardTaken(hand(state, mind), card, shed=True), ToDiscard(card)]


class Look(Undoable, frozen=True):
    """See a hand, or a deck's top card or, if `whole`, all it holds in no telling order."""

    seat: Seat
    zone: Zone
    whole: bool = True

    def proceed(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        names = [card.name for card in cards_in(context.state, self.zone)]
        glimpse = Glimpse(self.zone, tuple(sorted(names) if self.whole else names[:1]), context.state.turn.number)
        return [secret(facts.CardsGlimpsed(self.seat, glimpse), self.seat)]


class TakeAtRandom(Undoable, frozen=True):
    """From the victim's hand, unless another `zone` is named."""

    victim: Count
    mind: Count
    zone: Zone | None = None

    def proceed(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        state = context.state
        zone = self.zone or hand(state, self.victim)
        if not (cards := cards_in(state, zone)) or state.minds[self.mind].seat is None:
            return []
        taken = context.shuffled(cards, f"a {zone.kind}, to take a card from it at random")[:1]
        return moving(zone, hand(state, self.mind), taken)
