"""The position as one seat sees it: board, pieces, spells, hand, and orders that would work now."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from pbem.engine import Block, Desk, Items, Paragraph, Row, Seat, Section, Table, counted, listed, listing
from pbem.games.warlords.model.figures import BLANK, HIGHEST, KEYWORD_TEXTS, CardFigures
from pbem.games.warlords.model.orders import SEARCH, Cast, Snooze, Standing
from pbem.games.warlords.model.state import Action, Effect, Piece, State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.reports.reference import WARLORD_DICE, card_text, forms, text_of
from pbem.games.warlords.reports.suggestions import ADVICE, advise, is_learning
from pbem.games.warlords.reports.text_map import draw, piece_marks
from pbem.games.warlords.rules import zones
from pbem.games.warlords.rules.casting import price
from pbem.games.warlords.rules.combat import attackable
from pbem.games.warlords.rules.declaring import label
from pbem.games.warlords.rules.definitions import word
from pbem.games.warlords.rules.naming import called
from pbem.games.warlords.rules.queries import Stat, traits
from pbem.games.warlords.rules.responses import describe
from pbem.games.warlords.rules.speed import may_jump, steps_left

EFFECTS, UNDER_WAY, STANDING_ORDERS = "Spells and effects", "Under way", "Your standing orders"
COLUMNS = "Piece", "Square", "Life", "Strength", "Speed"
_LASTING = {
    "turn": "this turn",
    "bearer's next turn": "for its next turn",
    "until controller's turn": "until their turn",
}


def report(desk: Desk[View]) -> list[Section]:
    state: State = desk.imagine()
    seat = desk.seat
    advice, board = Section(ADVICE, advise(desk, state)), Section("The board", draw(state))
    if state.turn.number == 0:
        sides = [
            f"{name} plays {player.colour}." for name, player in zip(state.setup.names, state.players, strict=True)
        ]
        return [advice, Section(board.title, [*board.blocks, Items(sides)])]
    waiting = [f"{describe(state, action, seat)}. {_at_stake(state, action)}".strip() for action in state.stack]
    table = [
        board,
        *(_side(state, other, seat) for other in sorted(state.living, key=lambda other: other != seat)),
        listing(EFFECTS, _effects(state, seat)),
    ]
    own = [*(hand(state, mind) for mind in state.minds_of(seat)), *([] if seat is None else _private(state, seat))]
    # An answer is about the hand, so the board can wait.
    answering = desk.question and desk.question.pace == "response"
    dice = [WARLORD_DICE] if seat is None or is_learning(state, seat) else []
    return [
        listing(UNDER_WAY, reversed(waiting)),
        *([*own, advice, *table] if answering else [*table, *own, advice]),
        listing("Abilities", glossary(state, seat) + dice if (desk.question and not answering) or seat is None else []),
    ]


def _at_stake(state: State, action: Action) -> str:
    """What an answer turns on, so that its letter need not be read to the end."""
    if action.name:
        return text_of(state.figures(action.name))
    if action.kind != "attack":
        return ""
    attacker, target = state.pieces.get(action.piece or ""), state.pieces.get(action.target)
    if not attacker or not target:
        return ""
    return f"That is strength {_stat(traits(state, attacker).strength, attacker)} against {target.life} life."


def _side(state: State, seat: Seat, reader: Seat | None) -> Section:
    player, away = state.players[seat], absentees(state, seat)
    pieces, acting = state.controlled_by(seat), seat == reader == state.turn.seat and not state.stack
    marks, rows = piece_marks(state), list[Row]()
    for place, piece in enumerate(pieces):
        row = piece_row(state, piece, marks, brief=any(p.parts == piece.parts for p in pieces[:place]))
        rows.append(with_reach(row, in_reach(state, piece) if acting else []))
    blocks: list[Block] = [
        Paragraph(" ".join([f"{purse(state, seat)}.", *boons(state, seat)])),
        Table(COLUMNS, rows),
        *[Items(away)] * bool(away),
        *discarded(state, seat),
    ]
    return Section(f"{'You' if seat == reader else state.setup.names[seat]} ({player.colour})", blocks)


def purse(state: State, seat: Seat) -> str:
    player, mind = state.players[seat], state.mind_of(seat)
    decks = listed(_deck(state, pile, named=player.decks != (seat,)) for pile in player.decks)
    return f"{counted(mind.points, 'mind point')}, {counted(len(mind.hand), 'card')} in hand, {decks}"


def boons(state: State, seat: Seat) -> list[str]:
    discount, extra = state.turn.discount * (state.turn.seat == seat), state.schedule.extra.count(seat)
    return [
        *[f"Discount: cards cost {discount} less this turn."] * bool(discount),
        *[f"{counted(extra, 'extra turn')} to come."] * bool(extra),
    ]


def absentees(state: State, seat: Seat) -> list[str]:
    return [f"{piece.id} is off the board for now." for piece in state.aside.values() if piece.controller == seat]


def discarded(state: State, seat: Seat) -> list[Block]:
    names = [card.name for card in state.players[seat].discard]
    return [Paragraph(f"Discarded: {listed(_tally(names).values())}.")] if names else []


def _deck(state: State, pile: int, *, named: bool) -> str:
    cards = state.decks[pile]
    top = f" ({cards[0].name} on top)" if cards and cards[0].name != BLANK and zones.tops_face_up(state) else ""
    return f"{len(cards)} in {f'deck {pile + 1}' if named else 'the deck'}{top}"


def _stat(stat: Stat, piece: Piece) -> str:
    terms = [term for term in (*stat.figure.split("+"), str(stat.bonus)) if term not in ("0", "*", "X")]
    return (
        "+".join(terms or ["0"])
        + (" + die" if piece.is_warlord else "")
        + (f" times {stat.factor}" if stat.factor > 1 else "")
    )


def in_reach(state: State, piece: Piece) -> list[str]:
    return [e.id for e in attackable(state, piece, (e for e in state.visible if e.controller != piece.controller))]


def pace(state: State, piece: Piece) -> tuple[str, str]:
    """Its speed or, in its own turn, the movement that it has left: for a sentence, and for a table."""
    now = traits(state, piece)
    if piece.controller != state.turn.seat or not state.turn.number:
        return f"speed {_stat(now.speed, piece)}", _stat(now.speed, piece)
    if "Move" in now.barred:
        return "cannot move", "0 left"
    if not may_jump(state, piece):
        return f"{counted(steps_left(state, piece), 'step')} left", f"{steps_left(state, piece)} left"
    return ("may Warp once to any free square, as its whole move", "Warp") if piece.warp else ("has its jump", "jump")


def with_reach(row: Row, enemies: Sequence[str]) -> Row:
    """Naming the enemies that the piece could attack now."""
    words = f" In reach: {listed(enemies)}." * bool(enemies)
    return replace(row, line=row.line + words, note=(row.note + words).strip())


def piece_row(state: State, piece: Piece, marks: Mapping[str, str], *, brief: bool = False) -> Row:
    """A `brief` row leaves out the card's text."""
    now = traits(state, piece)
    strength, (movement, speed), parts = _stat(now.strength, piece), pace(state, piece), list[str]()
    if piece.controller == state.turn.seat and state.turn.number:
        parts += ["has attacked"] if piece.attacks >= now.attacks else []
    parts += now.keywords
    parts += [f"held by {cause}" for cause in dict.fromkeys(now.barred.values())]
    parts += [counted(part.counters, "counter") for part in piece.parts if part.counters]
    parts += [f"also {part.name}" for part in piece.parts[1:]]
    if piece.mind is not None and not piece.is_warlord:
        mind = state.minds[piece.mind]
        parts.append(f"{counted(mind.points, 'mind point')} and {counted(len(mind.hand), 'card')}")
    texts = [] if piece.is_warlord or brief else [text_of(state.figures(part.name)) for part in piece.parts]
    texts, square = [*filter(None, texts)], state.lair(piece)
    if piece.hidden:
        place = f"hiding on {square}" if square else "in hiding"
    else:
        place = f"on {piece.square} [{marks[piece.id]}]"
    name, figures = (
        piece.name if piece.is_warlord else piece.id,
        [f"life {piece.life}", f"strength {strength}", movement],
    )
    line = " ".join([f"{name} {place}: {', '.join([*figures, *parts])}.", *texts]).strip()
    notes = ", ".join([*["in hiding"] * piece.hidden, *parts])
    note = " ".join([*[f"{notes[:1].upper()}{notes[1:]}."] * bool(notes), *texts]).strip()
    return Row(line, [name, square or "?", str(piece.life), strength, speed], note)


def _effects(state: State, reader: Seat | None) -> list[str]:
    """Those of one card share a line, and its text."""
    alike = dict[str, list[str]]()
    for effect in (effect for effect in state.effects if effect.name != "Warlord"):
        alike.setdefault(effect.name, []).append(_effect(state, effect, reader))
    return [f"{'; '.join(each)}. {text_of(state.figures(name))}" for name, each in alike.items()]


def _effect(state: State, effect: Effect, reader: Seat | None) -> str:
    whose = "yours" if effect.controller == reader else f"{state.setup.names[effect.controller]}'s"
    targets = listed(dict.fromkeys([*filter(None, [effect.bearer]), *(label(state, mark) for mark in effect.marks)]))
    notes = [
        whose,
        _LASTING.get(effect.duration),
        *effect.words,
        effect.x and effect.x < HIGHEST and f"X is {effect.x}",
    ]
    unit = word(effect, "Round").lower() if effect.duration == "rounds" else "counter"
    notes += [effect.counters and counted(effect.counters, unit)]
    notes += [f"{swap.printed} reads {swap.now}" for swap in effect.swaps]
    on = f" on {targets}" if targets else ""
    noted = ", ".join(str(note) for note in notes if note)
    # Its number is only for telling it from another of its name.
    number = f" {effect.id}" if sum(other.name == effect.name for other in state.effects) > 1 else ""
    return f"{effect.name}{number}{on} ({noted})"


def _tally(names: list[str]) -> dict[str, str]:
    return {name: f"{name} (x{count})" if count > 1 else name for name, count in Counter(names).items()}


def hand(state: State, index: int, familiar: Collection[str] = ()) -> Section:
    """The ways to order a `familiar` card are left out."""
    mind, rows = state.minds[index], []
    for name, tally in _tally(sorted((card.name for card in mind.hand), key=lambda n: state.figures(n).cost)).items():
        card = state.figures(name)
        cost = price(state, index, card.cost, card.name) if card.price.isdigit() else card.price
        rows.append(_card_row(card, tally, str(cost), "" if name in familiar else forms(card)))
    whose = next((f"{lord.id}'s" for lord in state.lords if lord.mind == index and not lord.is_warlord), "Your")
    empty = "Empty." if state.players[mind.seat or 0].turns else "Your first cards come with your first turn."
    cards = Table(("In hand", "Cost", "Life", "Strength", "Speed"), rows) if rows else Paragraph(empty)
    return Section(f"{whose} hand ({counted(mind.points, 'mind point')})", [cards])


def _card_row(card: CardFigures, tally: str, cost: str, usage: str) -> Row:
    line = f"{tally}, cost {cost}: {card_text(card)}{usage}"
    if card.type == "spell":
        return Row(line, [tally, cost, "", "", ""], card_text(card) + usage)
    keywords = f"{', '.join(card.keywords)}. " * bool(card.keywords)
    return Row(line, [tally, cost, card.life, card.strength, card.speed], f"{keywords}{text_of(card)}{usage}".strip())


def _hindrance(state: State, seat: Seat, standing: Standing) -> str:
    """A standing order that cannot be played is passed over without a word, so its owner is warned."""
    if not isinstance(order := standing.order, Cast):
        return ""
    hands = [(mind, card.name) for mind in state.minds_of(seat) for card in state.minds[mind].hand]
    held = [(mind, name) for mind, name in hands if called(state, name, order.card)]
    if not held:
        return f" You hold no {order.card} yet."
    costs = {mind: price(state, mind, state.figures(name).cost + (order.x or 0), name) for mind, name in held}
    is_dear = all(cost > state.minds[mind].points for mind, cost in costs.items())
    return f" It needs {counted(min(costs.values()), 'mind point')}, which you lack." if is_dear else ""


def standing_orders(state: State, seat: Seat) -> list[str]:
    choices = state.players[seat].choices
    lines = [
        f'Number {number}: "{order}".{_hindrance(state, seat, order)}'
        for number, order in enumerate(choices.standing, 1)
    ]
    settings = [
        *([f"ask {choices.ask}"] if choices.ask != "default" else []),
        *([str(Snooze())] if choices.snoozing else []),
        *(f"ask when {cue}" for cue in choices.ask_when),
        *([f"policy {choices.policy}"] if choices.policy != "careful" else []),
        *(str(preference) for preference in choices.preferences if preference.topic != SEARCH),
    ]
    if state.pace == "express" and (choices.ask == "always" or choices.ask_when):
        lines.append("This game is express, so it never waits for you, whatever you have asked for.")
    return [*lines, *(f'Set: "{text}".' for text in settings)]


def _private(state: State, seat: Seat) -> list[Section]:
    seen = [
        f"In turn {glimpse.turn}, in a {glimpse.zone.kind}: "
        f"{listed(_tally(list(glimpse.cards)).values()) or 'nothing'}."
        for glimpse in state.players[seat].choices.glimpses[-3:]
    ]
    return [listing(STANDING_ORDERS, standing_orders(state, seat)), listing("You have seen", seen)]


def glossary(state: State, seat: Seat | None) -> list[str]:
    held = [card for mind in state.minds_of(seat) for card in state.minds[mind].hand]
    seen = {keyword for card in held for keyword in state.figures(card.name).keywords}
    seen |= {keyword for piece in state.pieces.values() for keyword in traits(state, piece).keywords}
    return [f"{keyword}: {text}." for keyword, text in KEYWORD_TEXTS.items() if keyword in seen]
