"""Play for testing: sparring for simulations, and random orders and scrambled secrets for the conformance suite."""

from collections import Counter
from random import Random

from msgspec.structs import replace

from pbem.engine import Correction, Desk, End, Fact, If, Order, Seat
from pbem.games.warlords.bot import bot
from pbem.games.warlords.bot.planning import Plan
from pbem.games.warlords.model import corrections, facts, orders
from pbem.games.warlords.model.board import PLACES, quadrant_of
from pbem.games.warlords.model.figures import Copies, Data
from pbem.games.warlords.model.orders import Ask, Named, Policy
from pbem.games.warlords.model.state import Card, State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.rules import naming, plays, zones
from pbem.games.warlords.rules.choosing import CHOICE
from pbem.games.warlords.rules.definitions import CARDS
from pbem.games.warlords.rules.opening import SET_UP
from pbem.games.warlords.rules.turn import TURN

_ASKS: tuple[Ask, ...] = ("default", "always", "never")
_POLICIES: tuple[Policy, ...] = ("careful", "press", "stop")


def features() -> list[str]:
    uses = [f"use {name}" + (f" as {a.word}" if a.word else "") for name, card in CARDS.items() for a in card.abilities]
    return sorted([*CARDS, *uses])


def feature_used(fact: Fact) -> list[str]:
    if not isinstance(fact, facts.ActionDeclared) or not (action := fact.action).name or action.kind == "copy":
        return []
    if action.kind != "card":
        return [f"use {action.name}" + (f" as {action.ability}" if action.ability else "")]
    if action.effect is not None:
        return [f"use {name}" for name, card in CARDS.items() if any(ability.recasts for ability in card.abilities)]
    return [name for name in (action.name, action.partner) if name]


def random_deck(data: Data, random: Random) -> orders.BuildDeck:
    """Legal under either set of rules."""
    names = Counter(random.sample([card.name for card in data.cards] * 2, data.smallest_deck))
    return orders.BuildDeck(tuple(Copies(name, count) for name, count in names.items()))


def spar(desk: Desk[View], random: Random) -> list[Order]:
    """The bot, with a random deck, a whim or two each turn, and the patience to save for a dear card."""
    assert desk.question and desk.seat is not None
    if desk.question.kind == SET_UP:
        return [random_deck(desk.setup.data, random)]
    plan = Plan(desk.rehearse(), desk.seat)
    if desk.question.kind != TURN:
        answers = [order for order in plays.card_plays(plan.state, desk.seat, random) if random.random() < 0.5]
        return next(([order] for order in answers if desk.allows(order)), bot(desk))
    for order in plays.standing_orders(desk):
        plan.attempt(order)
    dearest = max((plan.state.figures(card.name).cost for card in desk.view.hand), default=0)
    saving = dearest >= 12 and plan.state.mind_of(desk.seat).points < dearest
    for _ in range(2):
        whims = plays.all_plays(plan.state, desk.seat, random, 1) if plan.rehearsal.goes_on else []
        whims = [order for order in whims if not saving or isinstance(order, orders.Activate)]
        random.shuffle(whims)
        # Abilities and the dearest cards come up least, so they go first.
        whims.sort(key=lambda order: isinstance(order, orders.Cast) and plan.state.figures(order.card).cost < 12)
        if random.random() < 0.7:
            any(plan.attempt(order) for order in whims)
    if saving:
        plan.march()
    else:
        plan.take_turn()
    return [*plan.rehearsal.orders, End()]


def random_orders(desk: Desk[View], random: Random) -> list[Order]:
    assert desk.question and desk.seat is not None
    state: State = desk.imagine()
    seat, cards = desk.seat, state.data.cards
    if desk.question.kind == SET_UP:
        home = [square for square in PLACES if quadrant_of(square) == state.players[seat].colour]
        deck = random.choice([random_deck(state.data, random), orders.ChooseDeck(random.choice(state.data.decks).name)])
        return [deck, *(orders.Blockade((square,)) for square in random.sample(home, 8))]
    everyone = [naming.name_of(piece) for piece in state.pieces.values()] or [orders.IT]
    if desk.question.kind == CHOICE:
        return [orders.Choose((random.choice([*everyone, Named(random.choice(cards).name)]),))]
    enemies = [naming.name_of(piece) for piece in state.pieces.values() if piece.controller != seat] or everyone
    chosen: list[Order] = [*plays.all_plays(state, seat, random, 1) * 3, *plays.standing_orders(desk)]
    chosen += [orders.SetAsk(random.choice(_ASKS)), orders.SetPolicy(random.choice(_POLICIES))]
    for piece in map(naming.name_of, state.controlled_by(seat)):
        square = Named(square=random.choice(list(PLACES)))
        chosen += [orders.Attack(target, piece) for target in (*random.choices(enemies, k=2), random.choice(everyone))]
        chosen += [orders.Move(piece, random.choice(enemies), True), orders.Move(piece, square, random.random() < 0.5)]
    for_all = orders.Attack(random.choice(enemies), orders.EVERYONE)
    chosen += [orders.Standing(orders.EVERY_TURN, for_all, repeat=True)]
    condition = random.choice(
        [orders.IsAlive(everyone[-1]), orders.LifeIs(everyone[-1], "<=", 4), orders.MindPointsAre(">", 3)]
    )
    chosen += [orders.Discard(random.choice(cards).name), If(condition, orders.Attack(enemies[0]), End())]
    chosen = random.sample(chosen, min(len(chosen), random.randint(2, 12)))
    return [*chosen, End()] if random.random() < 0.85 else chosen


def random_correction(state: State, random: Random) -> Correction:
    player, square = random.choice(state.players), random.choice(sorted(PLACES))
    piece = naming.name_of(random.choice(list(state.pieces.values()))) if state.pieces else Named("Archer")
    held = [*player.discard, *state.minds[player.mind].hand, *state.decks[player.decks[0]][:2]]
    card = random.choice([card.name for card in held] or ["Archer"])
    return random.choice(
        [
            corrections.SetLife(piece, random.randint(1, 30)),
            corrections.SetMindPoints(player.colour, random.randrange(20)),
            corrections.ShiftPiece(piece, square),
            corrections.RemoveFromPlay(piece),
            *(corrections.RemoveFromPlay(Named(effect.name, effect.id)) for effect in state.effects[:1]),
            corrections.RestoreCreature(player.colour, card, square, random.choice([None, 4])),
            corrections.GiveCard(player.colour, card),
            corrections.TakeCard(player.colour, card),
        ]
    )


def scramble(state: State, seat: Seat, random: Random) -> None:
    def anything(cards: list[Card]) -> list[Card]:
        # Everyone saw it when a card was cast, so the count of its castings is no secret.
        return [replace(card, name=random.choice(state.data.cards).name, printed=None) for card in cards]

    shown = int(zones.tops_face_up(state))
    state.decks = [deck[:shown] + anything(deck[shown:]) for deck in state.decks]
    for mind in state.minds:
        mind.hand = mind.hand if mind.seat == seat else anything(mind.hand)
    known = {lair.piece for lair in state.players[seat].choices.lairs}
    for other in state.clockwise_after(seat):
        choices = state.players[other].choices
        lairs = [
            lair if lair.piece in known - {None} else replace(lair, square=random.choice(sorted(state.board)))
            for lair in choices.lairs
        ]
        state.players[other].choices = replace(
            choices,
            deck=random.choice(state.data.decks).name,
            cards=random.choice(state.data.decks).cards,
            blockades=choices.blockades if state.turn.number else ("c11",),
            standing=(),
            preferences=(),
            policy=random.choice(_POLICIES),
            ask=random.choice(_ASKS),
            ask_when=(),
            snoozing=random.random() < 0.5,
            asked=random.random() < 0.5,
            glimpses=(),
            waits=random.randrange(3),
            lairs=tuple(lairs),
        )
