"""Changes made from outside the game: rulings, the shuffle after a rewind, and a new player in a seat."""

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Context, Correction, IllegalOrder, Seat, secret
from pbem.games.warlords.model import corrections, facts
from pbem.games.warlords.model.board import Colour, Square
from pbem.games.warlords.model.figures import average
from pbem.games.warlords.model.orders import Named
from pbem.games.warlords.model.state import Card, Choices, Piece, State
from pbem.games.warlords.rules import life, naming, routes, zones
from pbem.games.warlords.rules.effects import EndEffect
from pbem.games.warlords.rules.summoning import body_of, is_placeable, next_id, uncast


def correct(context: Context[State], correction: Correction) -> Consequences:
    if not context.state.turn.number:
        raise IllegalOrder("ruling.too_soon", "Play has not begun, so there is nothing to put right.")
    return [facts.Corrected(), *_changes(context, correction)]


def _changes(context: Context[State], correction: Correction) -> Consequences:
    state = context.state
    match correction:
        case corrections.SetLife():
            return life.setting_life(_piece(state, correction.piece), correction.life)
        case corrections.SetMindPoints():
            mind = state.players[_seat(state, correction.side)].mind
            return zones.changing_points(state, mind, correction.points - state.minds[mind].points)
        case corrections.ShiftPiece():
            piece = _piece(state, correction.piece)
            if piece.hidden:
                raise IllegalOrder("piece.hidden", f"{piece.id} is in hiding.")
            square = _free(state, correction.square)
            return [facts.PieceJumped(piece.id, piece.controller, square, "was displaced")]
        case corrections.RemoveFromPlay():
            return [*_removing(context, correction.what), life.CheckState()]
        case corrections.RestoreCreature():
            return _restoring(state, correction)
        case corrections.GiveCard():
            return _giving(context, _seat(state, correction.side), correction.card)
        case corrections.TakeCard():
            seat = _seat(state, correction.side)
            if not (card := _find(state.mind_of(seat).hand, correction.card)):
                context.consult_hidden()
                raise IllegalOrder("card.not_in_hand", f"{state.setup.names[seat]} holds no {correction.card}.")
            return zones.shedding(state, state.players[seat].mind, card)
    raise TypeError(f"no way to carry out {correction!r}")


def _seat(state: State, colour: Colour) -> Seat:
    for seat in state.living:
        if state.players[seat].colour == colour:
            return seat
    raise IllegalOrder("ruling.no_side", f"{colour} is not in the game.")


def _piece(state: State, named: Named) -> Piece:
    found = naming.matching(state, 0, named)
    if not found:
        raise naming.missing(state, named)
    if len(found) > 1:
        raise IllegalOrder("target.ambiguous", f'"{named}" could be {" or ".join(p.id for p in found[:8])}. Say which.')
    return found[0]


def _free(state: State, square: Square) -> Square:
    if square not in routes.landing_squares(state, None):
        raise IllegalOrder("move.taken", routes.why_not_free(state, square))
    return square


def _find(cards: list[Card], name: str) -> Card | None:
    return next((card for card in cards if card.name == name), None)


def _removing(context: Context[State], named: Named) -> Consequences:
    state = context.state
    spells = [effect for effect in state.effects if named.name and naming.fits_effect(state, 0, named, effect)]
    if spells and not naming.matching(state, 0, named):
        if len(spells) > 1:
            numbers = " or ".join(f"{spell.name} {spell.id}" for spell in spells[:8])
            raise IllegalOrder("target.ambiguous", f'"{named}" could be {numbers}. Say which.')
        return [EndEffect(spells[0].id)]
    piece = _piece(state, named)
    if piece.is_warlord:
        raise IllegalOrder("ruling.warlord", "A Warlord cannot be removed. Its player can resign.")
    if state.stack:
        raise IllegalOrder("ruling.mid_action", "A creature cannot be removed while an action waits for an answer.")
    return life.departing(context, piece, "removed")


def _restoring(state: State, correction: corrections.RestoreCreature) -> Consequences:
    seat, name = _seat(state, correction.side), correction.card
    if not (card := _find(state.players[seat].discard, name)):
        raise IllegalOrder("card.not_discarded", f"There is no {name} in {state.setup.names[seat]}'s discard pile.")
    if not is_placeable(state, name):
        raise IllegalOrder("ruling.not_placeable", f"{name} has to be played. Give the card back instead.")
    body = body_of(state, uncast(state, seat, name), name)
    alive, square = correction.life or average(body.life), _free(state, correction.square)
    piece = Piece(next_id(state, name), name, (body.part,), (card,), seat, seat, square, alive, alive)
    return [facts.CardTaken(zones.discard_pile(seat), card), facts.PieceEntered(replace(piece, age=state.serial + 1))]


def _giving(context: Context[State], seat: Seat, name: str) -> Consequences:
    state = context.state
    hand = zones.hand(state, state.players[seat].mind)
    if card := _find(state.players[seat].discard, name):
        return zones.moving(zones.discard_pile(seat), hand, [card])
    context.consult_hidden()
    for pile in state.players[seat].decks:
        if card := _find(state.decks[pile], name):
            return zones.moving(zones.deck(state, pile), hand, [card])
    raise IllegalOrder("card.missing", f"There is no {name} in {state.setup.names[seat]}'s discard pile or deck.")


def reshuffle(context: Context[State]) -> Consequences:
    """Cards on top that somebody has seen stay where they are."""
    state, redrawn = context.state, list[Consequence]()
    for pile, cards in enumerate(state.decks):
        known = max(state.known_on_top.get(pile, 0), zones.tops_face_up(state))
        if len(unknown := sorted(cards[known:], key=lambda card: (card.name, card.owner))) > 1:
            shuffled = context.shuffled(unknown, f"the unseen cards of deck {pile + 1}")
            redrawn.append(secret(facts.DeckRedrawn(pile, (*cards[:known], *shuffled))))
    return redrawn


def forget(state: State, seat: Seat) -> Consequences:
    fresh = Choices()
    cleared = (
        facts.StandingOrdersSet(seat, ()),
        facts.PreferencesSet(seat, fresh.policy, ()),
        facts.AskSet(seat, fresh.ask, (), False),
    )
    return [secret(fact, seat) for fact in cleared]
