"""A sound card game that tells much which no view keeps, with a `scramble` that remembers none of it.

Each turn a seat draws, rolls in the open for gold that is hidden, and may peek at the deck, show a card, discard one,
or bid. Bids are opened together at the end of the round.
"""

import re

from msgspec import Struct

from pbem.engine import (
    Correction,
    End,
    Ending,
    Fact,
    Grammar,
    IllegalOrder,
    Items,
    Order,
    Out,
    Question,
    Ruleset,
    Section,
    Shape,
    Step,
    Types,
    Verb,
    secret,
)

CARDS = ("salt", "silk", "tea", "jade", "wool", "iron")


class Nothing(Shape, frozen=True):
    pass


class State(Struct):
    hands: list[list[str]]
    gold: list[int]
    bids: list[int]
    deck: list[str]
    round: int = 0


class View(Shape, frozen=True):
    round: int
    sizes: tuple[int, ...]
    seat: int | None
    hand: tuple[str, ...]
    gold: int


class Use(Order, frozen=True):
    verb: str
    card: str

    def __str__(self):
        return f"{self.verb} {self.card}"


class Bid(Order, frozen=True):
    amount: int

    def __str__(self):
        return f"bid {self.amount}"


class Refund(Correction, frozen=True):
    def __str__(self):
        return "refund all"


class Shuffled(Fact, frozen=True):
    deck: tuple[str, ...]


class Drew(Fact, frozen=True):
    seat: int
    card: str


class Discarded(Fact, frozen=True):
    seat: int
    card: str


class Earned(Fact, frozen=True):
    seat: int
    die: int


class BidMade(Fact, frozen=True):
    seat: int
    amount: int


class Began(Fact, frozen=True):
    round: int


class CommandCall(Fact, frozen=True):
    words: str


class Deal(Step, frozen=True):
    def run(self, context):
        return [secret(Shuffled(tuple(context.shuffled(CARDS * 8)))), NextRound()]


class NextRound(Step, frozen=True):
    def run(self, context):
        context.consult_hidden()
        state = context.state
        opened = [CommandCall(f"Seat {seat} bid {bid}.") for seat, bid in enumerate(state.bids) if bid]
        if state.round == 8:
            return [*opened, Ending((state.gold.index(max(state.gold)),), f"The purses held {state.gold}.")]
        turns = (step for seat in range(len(state.hands)) for step in (Draw(seat), Turn(seat)))
        return [*opened, Began(state.round + 1), *turns, self]


class Draw(Step, frozen=True):
    seat: int

    def run(self, context):
        context.consult_hidden()
        return [secret(Drew(self.seat, context.state.deck[0]), self.seat), Earned(self.seat, context.roll(6)[0])]


class Turn(Step, frozen=True):
    seat: int

    def run(self, context):
        state, seat = context.state, self.seat
        context.ask(Question(seat, "turn", "It is your turn."))
        order = context.take(seat, "turn")
        context.drop(seat, "turn", "One order a turn.")
        if isinstance(order, Bid):
            return [secret(BidMade(seat, order.amount), seat), CommandCall(f"Seat {seat} made a bid.")]
        if not isinstance(order, Use):
            return []
        if order.card not in state.hands[seat]:
            raise IllegalOrder("card.missing", f"You have no {order.card}.")
        if order.verb == "show":
            return [CommandCall(f"Seat {seat} shows {order.card}.")]
        if order.verb == "discard":
            return [Discarded(seat, order.card)]
        context.consult_hidden()
        return [Discarded(seat, order.card), secret(CommandCall(f"The deck has {state.deck[1]} second."), seat)]


def _verb(verb, pattern, make):
    return Verb((verb,), f"{verb} WHAT", "", lambda words: make(words) if re.fullmatch(pattern, words) else None)


class Bazaar(Ruleset):
    id = name = summary = "bazaar"
    version, seats = 1, range(2, 5)
    types = Types(
        Nothing,
        Nothing,
        View,
        Nothing,
        Nothing,
        [Use, Bid],
        [Shuffled, Drew, Discarded, Earned, BidMade, Began, CommandCall],
        [Deal, NextRound, Draw, Turn],
        [Refund],
    )

    def data(self, options, seats, shelf):
        return Nothing()

    def likely_turns(self, setup):
        return 8

    def catalog(self):
        return []

    def grammar(self, setup):
        uses = [_verb(v, "|".join(CARDS), lambda card, v=v: Use(v, card)) for v in ("peek", "show", "discard")]
        bid, refund = _verb("bid", r"\d+", lambda n: Bid(int(n))), _verb("refund", "all", lambda _: Refund())
        return Grammar([*uses, bid], corrections=[refund])

    def initial(self, setup):
        return State([[] for _ in setup.seats], [0] * len(setup.names), [0] * len(setup.names), [])

    def opening(self):
        return Deal()

    def stage(self, position):
        return Deal()

    def evolve(self, state, fact):
        match fact:
            case Shuffled():
                state.deck = list(fact.deck)
            case Drew():
                state.hands[fact.seat].append(fact.card)
                del state.deck[0]
            case Discarded():
                state.hands[fact.seat].remove(fact.card)
            case Earned():
                state.gold[fact.seat] += fact.die
            case BidMade():
                state.bids[fact.seat] = fact.amount
            case Began():
                state.round, state.bids = fact.round, [0] * len(state.bids)

    def interrupt(self, state, seat, order):
        return [Out(seat), Ending((), "The bazaar closed.")]

    def correct(self, context, correction):
        return [secret(BidMade(seat, 0), seat) for seat in range(len(context.state.bids))]

    def view(self, state, seat):
        own = ((), 0) if seat is None else (tuple(state.hands[seat]), state.gold[seat])
        return View(state.round, tuple(map(len, state.hands)), seat, *own)

    def imagine(self, setup, view):
        hands = [list(view.hand) if seat == view.seat else [""] * size for seat, size in enumerate(view.sizes)]
        return State(hands, [view.gold] * len(hands), [0] * len(hands), [], view.round)

    def turn(self, view):
        return view.round

    def narrate(self, setup, seat, facts):
        return [Items([str(fact) for fact in facts])] if facts else []

    def report(self, desk):
        return [Section("Your stall", [Items([*desk.view.hand, f"{desk.view.gold} gold"])])]

    def bot(self, desk):
        return [End()]

    def random_orders(self, desk, random):
        use = Use(random.choice(["peek", "show", "discard"]), random.choice([*desk.view.hand, "tea"]))
        return [random.choice([use, use, Bid(random.randint(1, 9))])]

    def random_correction(self, state, random):
        return Refund()

    def scramble(self, state, seat, random):
        others = [other for other in range(len(state.hands)) if other != seat]
        unseen = [*state.deck, *(card for other in others for card in state.hands[other])]
        random.shuffle(unseen)
        for other in others:
            state.hands[other] = [unseen.pop() for _ in state.hands[other]]
            state.gold[other], state.bids[other] = random.randrange(30), random.randrange(9)
        state.deck = unseen
