"""Playing a card from a hand: its timing, its price and its partner (Parts Eight, Fourteen and Fifteen)."""

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, IllegalOrder, Seat, counted, secret
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import LIMIT
from pbem.games.warlords.model.orders import SEARCH, Activate, Cast, Named, Prefer
from pbem.games.warlords.model.state import Action, Card, Lair, Mark, State
from pbem.games.warlords.rules import targeting, zones
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.definitions import CARDS, Playable
from pbem.games.warlords.rules.naming import cards_held
from pbem.games.warlords.rules.queries import FORBIDS, MERGES, PRICES, Price, any_says

ACTIONS_A_TURN = 200


def is_slow_time(state: State, seat: Seat) -> bool:
    return not state.stack and (seat, "main") == (state.turn.seat, state.turn.phase)


def require_time_for(state: State, action: Action) -> None:
    if not state.figures(action.name).fast and not is_slow_time(state, action.seat):
        raise IllegalOrder("card.slow", f"{action.name} is slow. Only a fast spell or an ability can answer something.")


def full_cost(state: State, action: Action) -> int:
    """The printed cost, X included."""
    extra = CARDS[action.name or ""].extra
    return state.figures(action.name).cost + (extra(state, action) if extra else 0)


def price(state: State, mind: int, cost: int, card: str | None = None) -> int:
    change = Price(card)
    for source, prices in PRICES(state):
        prices(state, source, change)
    seat = state.turn.seat
    discount = state.turn.discount if seat is not None and mind == state.players[seat].mind else 0
    return max(0, min(LIMIT, -(-cost * 2**change.taxes // 2**change.sales)) - discount)


def require_allowed(state: State, action: Action, playable: Playable) -> None:
    reasons = (forbids(state, source, action) for source, forbids in FORBIDS(state))
    if reason := next(filter(None, reasons), None) or (playable.objection and playable.objection(state, action)):
        raise IllegalOrder("card.forbidden", reason)
    if state.used(f"actions {action.seat}") >= ACTIONS_A_TURN:
        raise IllegalOrder(
            "card.too_many", f"Nobody may play more than {ACTIONS_A_TURN} cards and abilities in a turn."
        )


def paying(state: State, action: Action, cost: int, order: Cast | Activate | None = None) -> list[Consequence]:
    points = state.minds[action.mind].points
    if cost > points:
        amount = "" if not order or order.x is None else f" for {order.x}"
        reason = f"{action.name}{amount} costs {counted(cost, 'mind point')} and you have {points} by then."
        raise IllegalOrder("card.too_dear", reason)
    return [*zones.changing_points(state, action.mind, -cost, paid=True), zones.using(state, f"actions {action.seat}")]


def counting_a_card(state: State, seat: Seat) -> Consequence:
    return zones.using(state, f"cards {seat}", undoable=True)


def cast(state: State, seat: Seat, order: Cast) -> Consequences:
    """A refusal comes with advice, where there is any."""
    held = _playable(state, seat, order)
    try:
        return cast_as_written(state, seat, order)
    except IllegalOrder as error:
        if error.code in ("card.too_dear", "card.x") and CARDS[held[0][1].name].x:
            error.suggestion = _most_affordable(state, seat, *held[0], order)
        if error.code.startswith("target.") and (example := _in_good_time(state, seat, *held[0])):
            reason = f'{error.reason} A standing order can wait for the moment: "{example}".'
            raise IllegalOrder(error.code, reason) from None
        raise


def cast_as_written(state: State, seat: Seat, order: Cast) -> Consequences:
    """From the seat's own mind if that can play it, and otherwise from a creature's."""
    errors = []
    for mind, card in _playable(state, seat, order):
        try:
            return _cast(state, Action("card", seat, name=card.name, mind=mind), card, order)
        except IllegalOrder as error:
            errors.append(error)
    raise errors[0]


def _playable(state: State, seat: Seat, order: Cast) -> list[tuple[int, Card]]:
    held = cards_held(state, seat, order.card)
    if targeting.BY_TWIN in order.words:
        held = [(mind, card) for mind, card in held if mind != state.players[seat].mind]
    if not held:
        raise IllegalOrder("card.not_in_hand", f"No creature of yours holds {order.card}.")
    return held


def _in_good_time(state: State, seat: Seat, mind: int, card: Card) -> str | None:
    """The standing order for an answering card that has nothing to aim at just now."""
    action, aims = Action("card", seat, name=card.name, mind=mind), CARDS[card.name].aims
    if not state.is_spell(card.name) or not aims or any(targeting.legal_marks(state, action, aims[0])):
        return None
    return next((example for example in state.figures(card.name).usage if example.startswith("if ")), None)


def _most_affordable(state: State, seat: Seat, mind: int, card: Card, order: Cast) -> Cast | None:
    for x in range(min(order.x or 40, 40), 0, -1):
        try:
            _cast(state, Action("card", seat, name=card.name, mind=mind), card, replace(order, x=x))
        except IllegalOrder:
            continue
        return replace(order, x=x)
    return None


def _marked(state: State, card: Card) -> Card:
    casts = card.casts if card.cast_on == state.turn.number else 0
    if casts >= CARDS[card.name].casts_a_turn:
        raise IllegalOrder("card.worn", f"That {card.name} has been cast as often as one turn allows.")
    return replace(card, cast_on=state.turn.number, casts=casts + 1)


def _cast(state: State, action: Action, card: Card, order: Cast) -> Consequences:
    definition, words = CARDS[card.name], [word for word in order.words if word != targeting.BY_TWIN]
    require_time_for(state, action)
    partner = _partner(state, action, card, order)
    action = replace(action, cards=(_marked(state, card),))
    if partner and definition.carries:
        carried = Action("card", action.seat, name=partner.name, mind=action.mind, cards=(_marked(state, partner),))
        carried = replace(targeting.filled(state, carried, CARDS[partner.name], order, words), carried=True)
        actions = priced = [carried, replace(action, marks=(Mark(action=state.serial + 1),))]
    elif partner:
        first, second = merged(state, action, partner.name, order, words)
        cards = (*action.cards, _marked(state, partner))
        priced = [replace(first, partner=partner.name), replace(second, partner=card.name)]
        x = first.x if definition.x else second.x
        actions = [replace(first, cards=cards, partner=partner.name, x=x, words=tuple(words))]
    else:
        actions = priced = [targeting.filled(state, action, definition, order, words)]
    for each in priced:
        require_allowed(state, each, CARDS[each.name or ""])
    cost = sum(price(state, action.mind, full_cost(state, each), each.name) for each in priced)
    played: list[Consequence] = [facts.CardTaken(zones.hand(state, action.mind), c) for c in (card, partner) if c]
    played += [*paying(state, action, cost, order), counting_a_card(state, action.seat)]
    shown, secrets = keeping_private(state, actions[0])
    actions = [shown, *actions[1:]]
    return [*played, *secrets, *(Declare(each, cost if each is actions[-1] else 0) for each in actions)]


def keeping_private(state: State, action: Action) -> tuple[Action, list[Consequence]]:
    """The stack is public, so a lair or a wish list goes to its player's private choices."""
    definition, seat = CARDS[action.name or ""], action.seat
    choices = state.players[seat].choices
    model = state.pieces.get(action.target) if definition.hides_copy and action.squares else None
    if any(CARDS[name].hides for name in (action.name, action.partner, model and model.name) if name):
        lairs = (*choices.lairs, Lair(action.squares[0], action=state.serial + 1))
        return replace(action, marks=action.marks[:-1]), [secret(facts.LairsSet(seat, lairs), seat)]
    if not definition.aims or not definition.aims[-1].private:
        return action, []
    public = len(definition.aims) - 1
    wishes = Prefer(SEARCH, tuple(Named(mark.card) for mark in action.marks[public:]))
    preferences = (*(other for other in choices.preferences if other.topic != SEARCH), wishes)
    noted = facts.PreferencesSet(seat, choices.policy, preferences)
    return replace(action, marks=action.marks[:public]), [secret(noted, seat)]


def _partner(state: State, action: Action, card: Card, order: Cast) -> Card | None:
    carries = CARDS[card.name].carries
    if not order.partner:
        if carries:
            raise IllegalOrder("card.partner", f'{card.name} goes with a slow spell: "cast {card.name} with CARD".')
        return None
    rest = list(state.minds[action.mind].hand)
    rest.remove(card)
    if not (partner := next((other for other in rest if other.name == order.partner), None)):
        raise IllegalOrder("card.not_in_hand", f"There is no {order.partner} in the same hand.")
    if carries:
        if not state.is_spell(partner.name) or state.figures(partner.name).fast:
            raise IllegalOrder("card.partner", f"{card.name} goes with a slow spell, and {partner.name} is none.")
    elif not any_says(state, MERGES, action.mind):
        raise IllegalOrder("card.partner", "Nothing in play lets you play two cards as one.")
    elif odd := next((c for c in (card, partner) if not _has_a_body(state, c.name)), None):
        raise IllegalOrder("card.partner", f"{odd.name} cannot be merged with another card.")
    return partner


def _has_a_body(state: State, name: str) -> bool:
    return not (state.is_spell(name) or CARDS[name].lasts)


def merged(state: State, action: Action, partner: str, order: Cast, words: list[str]) -> tuple[Action, Action]:
    """The order's X and options go to whichever of the two creatures can use them."""
    aims = CARDS[partner].aims or targeting.aims_of(CARDS[action.name or ""])
    placed, _ = targeting.choosing(state, action, aims, order.targets)
    first, second = (as_part(state, placed, name, order.x, words) for name in (action.name or "", partner))
    if words and tuple(words) not in (first.words, second.words):
        raise IllegalOrder("card.options", f'Neither creature has the option "{", ".join(words)}".')
    return first, second


def as_part(state: State, action: Action, name: str, x: int | None, words: list[str] | tuple[str, ...]) -> Action:
    """The action as one creature sees it, taking X and the options only if they are for it."""
    definition = CARDS[name]
    action = targeting.with_x(state, replace(action, name=name), definition, x if definition.x else None)
    suits = definition.options and tuple(words) in definition.options(state, action)
    return targeting.with_options(state, action, definition, words if suits else ())
