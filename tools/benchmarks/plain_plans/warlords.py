"""Plain plans for Warlords. Each casts a few simple spells, summons the dearest creatures that it can, and attacks."""

from pbem.engine import End
from pbem.games.warlords.bot import bot
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import CENTRE, span
from pbem.games.warlords.model.orders import Named
from pbem.games.warlords.rules.choosing import CHOICE
from pbem.games.warlords.rules.naming import name_of
from pbem.games.warlords.rules.opening import SET_UP
from pbem.games.warlords.rules.responses import RESPONSE

SCENARIOS = {"default": {}}
INCOME = ("Advantage", "Pillar of Fire", "Eruption", "Sale", "Fluxuation")


def take_turn(rehearsal, seat, lord_goal, creature_goal):
    state = rehearsal.state
    lord, rival = state.warlord_of(seat), state.warlord_of(1 - seat)

    def enemies():
        return [piece for piece in state.visible if piece.controller != seat]

    def act(piece):
        name = Named(piece.name, side="my") if piece.is_warlord else name_of(piece)
        goal = {"enemy": rival.square, "centre": CENTRE, None: None}[lord_goal if piece.is_warlord else creature_goal]
        # Only a rush goes out of its way to attack.
        near = [each for each in enemies() if goal == rival.square or span(each.square, goal or lord.square) <= 4]
        for target in sorted(near, key=lambda each: (not each.is_warlord, each.life)):
            if rehearsal.attempt(orders.Attack(Named(square=target.square), name)):
                break
        if goal:
            rehearsal.attempt(orders.Move(name, Named(square=goal), toward=True))

    for piece in state.controlled_by(seat):
        act(piece)
    for card in sorted(state.mind_of(seat).hand, key=lambda card: -state.figures(card.name).cost):
        before = set(state.pieces)
        creatures = [piece for piece in enemies() if not piece.is_warlord]
        if card.name in INCOME:
            rehearsal.attempt(orders.Cast(card.name))
        elif card.name == "Wrath":
            rehearsal.attempt(orders.Cast(card.name, (name_of(rival),)))
        elif card.name == "Kill" and creatures:
            rehearsal.attempt(orders.Cast(card.name, (name_of(max(creatures, key=lambda piece: piece.life)),)))
        elif not state.is_spell(card.name) and rehearsal.attempt(orders.Summon(card.name)):
            for id in sorted(set(state.pieces) - before):
                act(state.pieces[id])


def player(deck, lord_goal, creature_goal):
    def answer(desk):
        if desk.question.kind == SET_UP:
            return [orders.ChooseDeck(deck), *bot(desk)]
        if desk.question.kind in (RESPONSE, CHOICE):
            return [End()]
        take_turn(rehearsal := desk.rehearse(), desk.seat, lord_goal, creature_goal)
        return [*rehearsal.orders, End()]

    return answer


PLANS = {
    "rush": player("Vanguard", "enemy", "enemy"),
    "turtle": player("Fortress", None, None),
    # The centre is the nearest thing to an objective.
    "objectives": player("Crypt", "centre", "centre"),
    "economy": player("Titans", "centre", "enemy"),
}
