"""Spells on the decks and discard piles themselves."""

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Count, Seat, secret
from pbem.games.warlords.cards.common import served
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.evolve import cards_in
from pbem.games.warlords.model.state import Action, Card, State, Zone
from pbem.games.warlords.rules import aims, queries, zones
from pbem.games.warlords.rules.definitions import Rank, Source, spell, word
from pbem.games.warlords.rules.undoing import Undoable
from pbem.games.warlords.rules.zones import ToDiscard


class Redeal(Undoable, frozen=True):
    """Shuffle all decks together into this many piles, which everyone shares. The first takes any odd card."""

    count: Count

    def proceed(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        state = context.state
        cards = context.shuffled([card for pile in zones.piles(state) for card in state.decks[pile]], "all the decks")
        dealt = [cards[pile :: self.count] if pile < self.count else [] for pile in range(len(state.decks))]
        return [
            *(secret(facts.ZoneFilled(Zone("deck", pile, None), tuple(part))) for pile, part in enumerate(dealt)),
            *(facts.DeckShuffled(pile, len(dealt[pile])) for pile in range(self.count)),
            *(facts.DecksAssigned(seat, tuple(range(self.count))) for seat in state.living),
        ]


spell(
    "Brainmerge",
    "rare",
    3,
    resolution=lambda state, action: [Redeal(1)],
    text="All decks are shuffled into one, which everyone draws from.",
)
spell(
    "Brainsplit",
    "rare",
    3,
    resolution=lambda state, action: [Redeal(2)],
    usage=("prefer draw: deck 2",),
    text="All decks are shuffled together and halved. Everyone draws from the half they prefer.",
)

brainswitch = spell(
    "Brainswitch",
    "rare",
    3,
    aims.friendly(aims.DECK),
    aims.DECK,
    words=("Deck",),
    text="Two decks change places: each is drawn by the other's player.",
)


class Exchange(Undoable, frozen=True):
    one: Zone
    other: Zone

    def proceed(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        ours, theirs = (cards_in(context.state, zone) for zone in (self.one, self.other))
        return [zones.filling(self.one, theirs), zones.filling(self.other, ours)]


@brainswitch.resolves
def switch(state: State, action: Action) -> Consequences:
    one, other = (mark.deck or 0 for mark in action.marks)
    if (kind := word(action, "Deck")) != "Deck":
        # A deck that is shared names no one player.
        seats = (seat for pile in (one, other) if (seat := zones.deck(state, pile).seat) is not None)
        piles = [zones.place(state, state.players[seat].mind, kind) for seat in seats]
        return [Exchange(*piles)] if len(piles) == 2 else []
    swap = {one: other, other: one}
    return [
        facts.DecksAssigned(seat, tuple(swap.get(p, p) for p in state.players[seat].decks)) for seat in state.living
    ]


def _preferred_pile(state: State, seat: Seat) -> int:
    """Unlike a draw, this does not pass over an empty pile."""
    own, wishes = state.players[seat].decks, zones.preference(state, seat, "draw").targets
    return next((pile for named in wishes for pile in own if zones.names_pile(state, seat, named, pile)), own[0])


class Recycle(Undoable, frozen=True):
    """Each card goes from a player's pile of one kind to its owner's of another."""

    source: zones.PileWord = "Discard"
    target: zones.PileWord = "Deck"

    def proceed(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        state = context.state
        sources = {self._pile(state, seat, self.source): seat for seat in state.living}
        returned: dict[Zone, list[Card]] = {}
        for source, seat in sources.items():
            for card in cards_in(state, source):
                owner = card.owner if card.owner in state.living else seat
                returned.setdefault(self._pile(state, owner, self.target), []).append(card)
        moved = [zones.filling(source, ()) for source in sources]
        for zone, cards in returned.items():
            cards = cards if zone in sources else cards_in(state, zone) + cards
            moved += (
                zones.restacking(context, zone.index, cards) if zone.kind == "deck" else [zones.filling(zone, cards)]
            )
        return moved

    def _pile(self, state: State, seat: Seat, kind: str) -> Zone:
        if kind == "Deck":
            return zones.deck(state, _preferred_pile(state, seat))
        return zones.place(state, state.players[seat].mind, kind)


spell(
    "Brainpower",
    "rare",
    3,
    harmless=True,
    words=("Discard", "Deck"),
    resolution=lambda state, action: [Recycle(word(action, "Discard"), word(action, "Deck"))],
    text="Every discarded card is shuffled back into its owner's deck.",
)
spell(
    "Mindlink", "rare", 1, lasts="permanent", harmless=True, text="Everyone can see the top card of every deck."
).answers(queries.SHOWS_TOPS)(lambda state, source: True)

spell(
    "Theives of the Night",
    "rare",
    5,
    aims.FRIENDLY_WARLORD,
    lasts="permanent",
    aliases=("Thieves of the Night",),
    text="A Warlord draws from whichever deck its player prefers.",
    usage=("prefer draw: enemy deck",),
).answers(queries.DRAWS_ANYWHERE)(lambda state, source, mind: state.mind_at(source.id) == mind)

hell = spell(
    "Hell",
    "rare",
    1,
    lasts="permanent",
    words=("Discard", "Caster"),
    text="Every card that is discarded goes to your pile.",
)


@hell.instead(ToDiscard, Rank.REDIRECTION)
def damn(state: State, source: Source, discard: ToDiscard) -> Consequences | None:
    """A fallen player's cards leave the game, and so does a fallen player's Hell."""
    fallen = any(state.players[seat].out for seat in (discard.card.owner, source.controller))
    seat, into = served(state, source), word(source.spell, "Discard")
    # A hand that got back what it gave up would never come down to its limit.
    if into == "Hand" and (state.turn.seat, state.turn.phase) == (seat, "discard"):
        into = "Discard"
    return None if fallen else [replace(discard, seat=seat, into=into)]
