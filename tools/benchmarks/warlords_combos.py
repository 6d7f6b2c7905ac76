"""Search for Warlords decks that win early or loop.

Run it as `python -m tools.benchmarks.warlords_combos SECONDS [SEED] [printed|balanced]`.

Both searches climb: they change a few cards, and keep the change if it does no worse.

- Decks within the limit on copies are played by `burn`, which sees only its own desk, against a player who passes.
  The best is then played against the bot on fresh seeds, also with only one copy of each rare card.
- Hands of any cards are played at random within one turn, to find the most cards and abilities that a turn can hold.
"""

import sys
import time
from collections import Counter
from functools import cache, partial
from random import Random

from pbem.engine import Desk, End, Setup
from pbem.engine.desk import as_lines
from pbem.engine.dice import Stream
from pbem.engine.run import begin, decide
from pbem.games.warlords.model.figures import Copies
from pbem.games.warlords.model.options import Options
from pbem.games.warlords.model.orders import BuildDeck
from pbem.games.warlords.rules import plays
from pbem.games.warlords.rules.abilities import LIFE_A_TURN, life_paid
from pbem.games.warlords.rules.decks import COPY_LIMITS, deck_faults
from pbem.games.warlords.rules.definitions import sources
from pbem.games.warlords.rules.opening import SET_UP
from pbem.games.warlords.rules.turn import TURN
from pbem.games.warlords.testing.staging import Position, Side, Stage
from tools.benchmarks.warlords_decks import DATA, RULES

SETUP = Setup(("Ada", "Ben"), Options(), DATA)
GRAMMAR = RULES.grammar(SETUP)
TURNS = 4
# The cards that `burn` can play, with the most useful first.
USEFUL = [
    *("Demon of Pride", "Demon of Wrath"),
    *("Absorb", "Freeze Spell", "Wrath", "Advantage", "Apprentice of the Dark", "Brain Growth", "Mind Blast"),
    *("Fluxuation", "Hurt", "Psi-Attack", "Forgotten Lore", "Demon of Greed", "Pillar of Fire", "Eruption"),
    *("Triplicate", "Duplicate", "Psychosis", "Screams of Writhing Pain", "Mastermind", "Devious Conspirator"),
]
POOL = [name for name in USEFUL for _ in range(COPY_LIMITS[DATA.by_name[name].rarity])]


def wishes(state):
    """What `burn` would like to do next, best first: turn life into mind points, and those into cards and damage."""
    mind, life, foe = state.mind_of(0), state.warlord_of(0).life, state.warlord_of(1).life
    hand, points = {card.name for card in mind.hand}, mind.points
    in_play = {effect.name for effect in state.effects} | {piece.name for piece in state.creatures}
    limited = state.data.limits_life
    room = {s.name: LIFE_A_TURN - life_paid(state, s) if limited else life for s in sources(state, USEFUL)}
    spare, ration = min(life - 1, room.get("Absorb", 0)), room.get("Demon of Wrath", 0)
    funds = points + spare * 2 ** ("Fluxuation" in in_play)
    missing = [name for name in ("Absorb", "Freeze Spell", "Wrath") if name not in hand | in_play]
    frozen = "Freeze Spell" in in_play
    yield "cast Advantage"
    # Each 3 life buy the Warlord another move and attack.
    yield "summon Demon of Pride"
    if "Demon of Pride" in in_play:
        if life > 15 and not state.players[0].choices.standing:
            yield "; ".join(f"if enemy turn {edge} then use Demon of Pride on Ben" for edge in ("starts", "ends"))
        yield from ("attack Ben with my Warlord", "move my Warlord toward Ben", "cast Psi-Attack on Ben")
        yield from ["cast Wrath on Ben", "use Demon of Pride"][: 1 + (life > 3)]
    elif points >= 10:
        yield "cast Apprentice of the Dark on Demon of Pride"
    # Whoever has the more life can trade it for all the other's.
    if "Demon of Wrath" in in_play:
        yield from [f"use Demon of Wrath on Ben for {min(foe, ration)}"] * (life > foe and ration > 0)
        yield from ("cast Wrath on Ben", "cast Psi-Attack on Ben", "cast Hurt on Ben for 1")
        if not limited:
            yield from ("cast Apprentice of the Dark on Wrath", "cast Psychosis on Ben")
            return
    elif life >= foe and not limited and "Demon of Wrath" in hand:
        yield from ["summon Demon of Wrath"] * ("Absorb" in missing or life > foe or "Wrath" in hand)
        if "Absorb" in missing:
            return
    if "Absorb" not in in_play:
        yield "cast Absorb"
    elif "Fluxuation" in hand - in_play:
        yield from ["cast Fluxuation", f"use Absorb for {min(spare, 6) or 1}"][: 1 + bool(spare)]
    digs = hand & {"Apprentice of the Dark", "Brain Growth", "Forgotten Lore"}
    if spare and (frozen or not missing or digs or "Mind Blast" in hand):
        yield f"use Absorb for {spare}"
    if points >= 10:
        yield "cast Mind Blast"
    if points >= 2 + 3 * foe:
        yield f"cast Hurt on Ben for {foe}"
    if frozen:
        yield "use Freeze Spell on Ben"
    elif {"Freeze Spell", "Wrath"} <= hand and points >= 3:
        yield "if I cast Wrath then cast Freeze Spell; cast Wrath on Ben"
    if funds >= 20 and "Mind Blast" not in hand and missing:
        missing.insert(0, "Mind Blast")
    if missing:
        yield f"cast Apprentice of the Dark on {', '.join(missing)}"
        if points > 1:
            yield f"cast Brain Growth for {min(20, points if points < 12 else points // 3)}"
        if "Demon of Greed" in in_play and life > 25:
            yield "use Demon of Greed"
        yield from ("use Forgotten Lore", "cast Forgotten Lore") if points >= 20 else ()
    yield from ("cast Pillar of Fire", "cast Psi-Attack on Ben")
    if frozen or foe <= 9:
        copier = next((name for name in ("Triplicate", "Duplicate") if name in hand), None)
        yield f"if I cast Wrath then cast {copier}; " * bool(copier) + "cast Wrath on Ben"
    if points >= 8:
        yield "summon Demon of Wrath"
        yield from ("summon Demon of Greed", "summon Devious Conspirator", "summon Mastermind", "cast Eruption")
        yield from ("cast Psychosis on Ben", "cast Screams of Writhing Pain") if life > 10 else ()


@cache
def parsed(text):
    return [GRAMMAR.parse(part) for part in text.split("; ")]


def burn(desk):
    state = desk.imagine()
    held = {card.name for card in state.mind_of(0).hand}
    for orders in map(parsed, wishes(state)):
        if all(getattr(order, "card", None) in (None, *held) for order in orders) and desk.allows(*orders):
            return orders
    return [End()]


def winning_turn(setup, deck, seed, opponent):
    """The first seat's own turn in which it wins, if it does by TURNS."""
    cards = tuple(Copies(name, count) for name, count in sorted(Counter(deck).items()))
    assert not deck_faults(setup, cards)
    dice, position = Stream(str(seed).encode(), [], 1), 2
    game = begin(RULES, setup, dice, position).play
    while not game.pending.ending and game.state.players[0].turns <= TURNS:
        desk, position = Desk.of(game, game.pending.prompts[0].question.seat), position + 1
        if desk.seat:
            orders = opponent(desk)
        else:
            orders = {SET_UP: lambda desk: [BuildDeck(cards), End()], TURN: burn}.get(desk.question.kind, passing)(desk)
        game = decide(game, desk.seat, as_lines(orders), dice, position).play
    return game.state.players[0].turns if game.pending.ending and game.pending.ending.winners == (0,) else None


def passing(desk):
    return [End()]


def haste(setup, deck, games=40):
    return sum(TURNS + 1 - turn for seed in range(games) if (turn := winning_turn(setup, deck, seed, passing)))


def longest_turn(setup, hand, random):
    """The orders of one turn in which every card and ability is played at random for as long as any can be."""
    dice = Stream(random.randbytes(8), [], 1)
    position = Position((Side(mind_points=30, hand=tuple(hand), deck=tuple(POOL)), Side(life=9999)))
    game, played = begin(RULES, setup, dice, 2, Stage(position)).play, []
    while not game.pending.ending and game.state.turn.seat == 0:
        desk = Desk.of(game, game.pending.prompts[0].question.seat)
        order = End()
        if desk.question.kind == TURN:
            offers = [*plays.all_plays(desk.imagine(), 0, random, 1), *plays.standing_orders(desk)]
            random.shuffle(offers)
            fresh = (offer for offer in offers if hasattr(offer, "targets") or offer not in played)
            if not (order := next(filter(desk.allows, fresh), None)):
                break
            played.append(order)
        game = decide(game, desk.seat, as_lines([order]), dice, len(played) + 3).play
    return played


def climb(start, changed, score, seconds):
    best, most, tried, stop = start, score(start), 1, time.process_time() + seconds
    while time.process_time() < stop:
        other, tried = changed(best), tried + 1
        if (scored := score(other)) >= most:
            best, most = other, scored
    return best, most, tried


def with_single_rares(deck):
    """Other useful cards take the place of the second copies, and Peasants that of any more."""
    most = Counter({name: 1 if DATA.by_name[name].rarity == "rare" else count for name, count in Counter(POOL).items()})
    kept = Counter(deck) & most
    return [*kept.elements(), *(most - kept).elements(), *["Peasant"] * 4, *["Scout"] * 4][: len(deck)]


def main(seconds, seed=1, rules="printed"):
    options = Options(rules)
    setup = Setup(SETUP.names, options, RULES.data(options, 2, {}))
    random, names = Random(seed), sorted(DATA.by_name)

    def swapped(deck):
        left_out = list((Counter(POOL) - Counter(deck)).elements())
        return random.sample(deck, len(deck) - 2) + random.sample(left_out, 2)

    deck, _, tried = climb(POOL[: DATA.smallest_deck], swapped, partial(haste, setup), seconds * 0.6)
    print(f"The best of {tried} decks:", ", ".join(f"{count} {name}" for name, count in Counter(deck).most_common()))
    for name, cards, opponent in (
        ("a player who passes", deck, passing),
        ("the bot", deck, RULES.bot),
        ("the bot, with one copy of each rare", with_single_rares(deck), RULES.bot),
    ):
        turns = Counter(winning_turn(setup, cards, (seed, game), opponent) for game in range(200))
        by_turn = [sum(turns[early] for early in range(1, turn + 1)) for turn in range(1, TURNS + 1)]
        print(f"Of 200 games against {name}, won by its own turns 1 to {TURNS}: {by_turn}")

    def redrawn(hand):
        return [*random.sample(hand, len(hand) - 1), random.choice(names)]

    def length(hand):
        return len(longest_turn(setup, hand, random))

    hand, most, tried = climb(random.sample(names, 8), redrawn, length, seconds * 0.4)
    print(f"The longest turn of {tried} hands, with 30 mind points: {most} orders, from {', '.join(sorted(hand))}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:3]), *sys.argv[3:])
