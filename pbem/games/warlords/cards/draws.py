"""Cards that draw, fetch, steal, show or discard cards."""

from pbem.engine import Consequences, Context, Count
from pbem.games.warlords.cards.common import exposed
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.evolve import cards_in
from pbem.games.warlords.model.state import Action, Card, State, Zone
from pbem.games.warlords.rules import aims, zones
from pbem.games.warlords.rules.choosing import Fetch, Search
from pbem.games.warlords.rules.definitions import Source, creature, spell, word
from pbem.games.warlords.rules.rolls import Roll
from pbem.games.warlords.rules.undoing import Undoable
from pbem.games.warlords.rules.zones import Draw, Look, Shed, TakeAtRandom, ToDiscard


def _for_x(state: State, action: Action) -> int:
    return action.x


DRAW, DISCARD = ("Draw", "Discard"), ("Discard", "Draw")


def _drawing(action: Action, printed: str, mind: int) -> Consequences:
    """X cards, drawn or given up as the spell's text now says."""
    return [Draw(mind, action.x) if word(action, printed) == "Draw" else Shed(mind, action.x)]


spell(
    "Brain Growth",
    "uncommon",
    "X",
    aims.FRIENDLY_WARLORD,
    x=range(1, 1000),
    extra=_for_x,
    text="A Warlord draws X cards.",
    words=(DRAW,),
    resolution=lambda state, action: _drawing(action, "Draw", state.mind_at(action.target)),
)
spell(
    "The Weak Minded",
    "uncommon",
    "X",
    aims.WARLORD,
    x=range(1, 1000),
    extra=_for_x,
    text="A Warlord gives up X cards: those its player prefers to lose, then the cheapest.",
    words=(DISCARD,),
    resolution=lambda state, action: _drawing(action, "Discard", state.mind_at(action.target)),
)
spell(
    "Forgotten Lore",
    "uncommon",
    3,
    aims.FRIENDLY_WARLORD,
    lasts="permanent",
    words=(DRAW,),
    text="Its Warlord may use it to draw cards, at 4 each.",
).ability(cost=4, repeatable=True, resolution=lambda state, action: _drawing(action, "Draw", action.mind))

creature("Devious Conspirator", "rare", 6, 3, "1d4", "1d6", text="You draw one more card each round.").at("own round")(
    lambda state, source: [Draw(state.players[source.controller].mind, 1)]
)

intelligence = spell(
    "Intelligence",
    "rare",
    6,
    lasts="permanent",
    harmless=True,
    text="Every Warlord's usual draw is 1d4 cards in place of one.",
)


class DrawRolled(Undoable, frozen=True):
    mind: Count

    def proceed(self, context: Context[State]) -> Consequences:
        return [Draw(self.mind, context.state.roll.total)]


@intelligence.instead(Draw)
def draw_more(state: State, source: Source, draw: Draw) -> Consequences | None:
    reached = draw.usual and any(lord.mind == draw.mind for lord in exposed(state, state.lords))
    return [Roll(state.turn.seat or 0, "draw", "1d4"), DrawRolled(draw.mind)] if reached else None


dark_apprentice = spell(
    "Apprentice of the Dark",
    "uncommon",
    4,
    aims.CARD_NAMES,
    harmless=True,
    words=("Deck", "Caster"),
    text="Take a card of your choice from your deck, which is then shuffled. Name it, or several in order of choice, "
    "or you will be asked.",
    usage=("cast Apprentice of the Dark on Kill, Archer",),
)


def _searched(state: State, action: Action, printed: str) -> Zone:
    """The caster's own or, if the text now says so, that of the next opponent."""
    seat = aims.casters(state, action)[0]
    return zones.place(state, action.mind if seat == action.seat else state.players[seat].mind, word(action, printed))


@dark_apprentice.resolves
def search(state: State, action: Action) -> Consequences:
    return [Search(action.seat, action.mind, _searched(state, action, "Deck"))]


light_apprentice = spell(
    "Apprentice of the Light",
    "uncommon",
    4,
    aims.discarded("a card in your discard pile", own=True),
    words=("Discard", "Caster"),
    text="Take a card from your discard pile back into your hand.",
    usage=("cast Apprentice of the Light on Kill",),
)


@light_apprentice.resolves
def recall(state: State, action: Action) -> Consequences:
    zone, named = _searched(state, action, "Discard"), action.marks[0]
    if zone.kind == "discard":
        return [Fetch(action.mind, named.zone or zone, named.card or "")]
    creatures = action.name == rebirth.name and word(action, "Creature") == "Creature"
    return [Search(action.seat, action.mind, zone, wished=False, creatures=creatures)]


def _is_reborn(state: State, action: Action, name: str) -> bool:
    return state.is_spell(name) is (word(action, "Creature") == "Spell")


rebirth = spell(
    "Rebirth",
    "common",
    3,
    aims.discarded("a creature in your discard pile", own=True, allows=_is_reborn),
    words=("Discard", "Caster", ("Creature", "Spell")),
    resolution=recall,
    text="Take a creature from your discard pile back into your hand.",
)


def _hand_of(state: State, action: Action) -> Zone:
    return zones.place(state, state.mind_at(action.target), word(action, "Hand"))


spell(
    "Satanic Guidance",
    "uncommon",
    4,
    aims.WARLORD,
    aims.CARD_NAMES,
    words=("Hand",),
    text="See a hand and take a card from it. Name cards in order of choice, or you will be asked.",
    resolution=lambda state, action: [Search(action.seat, action.mind, _hand_of(state, action))],
)
spell(
    "Telescope",
    "uncommon",
    1,
    aims.FRIENDLY_WARLORD,
    lasts="permanent",
    words=("Hand",),
    text="Its Warlord may use it, for 1, to see a hand.",
).ability(aims=[aims.WARLORD], cost=1, resolution=lambda state, action: [Look(action.seat, _hand_of(state, action))])

spy = creature(
    "Spy",
    "uncommon",
    3,
    3,
    3,
    "1d10",
    text="Use it to look at the top card of a deck for 1, or to draw it for 10.",
    usage=("use Spy on deck 2 as Look", "use Spy on deck 2 as Draw"),
)


@spy.ability(word="Look", aims=[aims.DECK], cost=1).resolves
def peek(state: State, action: Action) -> Consequences:
    return [Look(action.seat, zones.deck(state, action.marks[0].deck or 0), whole=False)]


@spy.ability(word="Draw", aims=[aims.DECK], cost=10).resolves
def pilfer(state: State, action: Action) -> Consequences:
    return [Draw(action.mind, 1, pile=action.marks[0].deck)]


lore_strike = spell(
    "Lore Strike",
    "rare",
    0,
    aims.WARLORD,
    fast=True,
    keeps_card=True,
    casts_a_turn=1,
    words=("Hand",),
    text="Take a card at random from a hand, and leave this one in its place. It cannot answer anything.",
)


@lore_strike.unless
def answering(state: State, action: Action) -> str | None:
    busy = any(other.kind not in ("turn starts", "turn ends") for other in state.stack)
    return f"{action.name} cannot be played as an answer." if busy else None


class Give(Undoable, frozen=True):
    """Cards from the stack go to a hand."""

    mind: Count
    cards: tuple[Card, ...]

    def proceed(self, context: Context[State]) -> Consequences:
        zone = zones.hand(context.state, self.mind)
        return (
            zones.discarding(self.cards) if zone.seat is None else [facts.CardPlaced(zone, card) for card in self.cards]
        )


@lore_strike.resolves
def trade(state: State, action: Action) -> Consequences:
    victim, pile = state.mind_at(action.target), _hand_of(state, action)
    if pile.kind == "hand":
        return [TakeAtRandom(victim, action.mind), Give(victim, action.cards)]
    left = (ToDiscard(card, state.pieces[action.target].controller, word(action, "Hand")) for card in action.cards)
    return [TakeAtRandom(victim, action.mind, pile), *left]


jumbled_thoughts = spell(
    "Jumbled Thoughts",
    "rare",
    1,
    words=("Hand",),
    text="All hands are shuffled together and dealt out again, each as large as before.",
)


class Jumble(Undoable, frozen=True):
    piles: zones.PileWord = "Hand"

    def proceed(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        state = context.state
        piles = dict.fromkeys(zones.place(state, state.mind_at(p.id), self.piles) for p in exposed(state, state.lords))
        gathered = [card for zone in piles for card in cards_in(state, zone)]
        cards = iter(context.shuffled(gathered, f"the {self.piles.lower()}s"))
        return [zones.filling(zone, [next(cards) for _ in cards_in(state, zone)]) for zone in piles]


jumbled_thoughts.resolves(lambda state, action: [Jumble(word(action, "Hand"))])
