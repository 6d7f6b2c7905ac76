"""The deck and the blockades, and words that give no order, as forms."""

from collections import Counter

from pbem.engine import Order, UnreadableOrder
from pbem.engine.parsing import Clause, Form, Role, flag, shared
from pbem.engine.parsing.english import AT, phrases
from pbem.games.warlords.content.catalog import Catalog
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import rectangle
from pbem.games.warlords.parsing import decklist
from pbem.games.warlords.rules.definitions import CARDS

_RANGES = [[word] for word in ("-", "to", "through", "thru", "->", "till", "until")]
_WALLS = "wall | walls | blockade | blockades | blocks | barricade | barricades | barrier | barriers"


def _deck(clause: Clause) -> list[Order]:
    names: Catalog = clause.scope.names
    name, taken, added = clause.value("deck"), clause.all("taken"), clause.all("added")
    clause.is_faint &= not clause.scope.view
    walls = [orders.Blockade(())] * ("unwalled" in clause)
    if not (taken or added):
        return [orders.ChooseDeck(name), *walls]
    counts = Counter({n.card: n.count for deck in names.data.decks if deck.name == name for n in deck.cards})
    for card in taken:
        if (card.count or 1) > counts[card.value]:
            reason = f"The {name} deck has {counts[card.value] or 'no'} {card.value} to take out."
            raise UnreadableOrder("deck.changes", reason)
        counts[card.value] -= card.count or counts[card.value]
    for card in added:
        if not card.count:
            raise UnreadableOrder("deck.changes", f'Say how many to add, as in "2 {card.value}".')
        counts[card.value] += card.count
    cards = decklist.read_list(names.setup, names.cards, (f"{n} {card}" for card, n in counts.items()))
    return [orders.BuildDeck(cards), *walls]


def _block(clause: Clause) -> Order | None:
    is_about_walls = clause.verb in clause.form.words or clause.noise.intersection(phrases(_WALLS)) or "none" in clause
    if not is_about_walls and clause.verb not in phrases(f"{_WALLS} | block off | wall off | blk"):
        return None
    if "none" in clause or "square" not in clause:
        is_none = "none" in clause and "square" not in clause and (clause.verb or clause.value("none") == "walls")
        return orders.Blockade(()) if is_none else None
    squares: list[str] = []
    links = clause.links["square"] or [""] * len(clause.all("square"))
    for place, (noun, link) in enumerate(zip(clause.all("square"), links, strict=False)):
        is_range = place and (link.split()[-1:] in _RANGES or link == "between and")
        squares += rectangle(squares[-1], noun.value) if is_range else [noun.value]
        squares.append(noun.value)
    clause.is_faint = False
    return orders.Blockade(tuple(dict.fromkeys(squares)))


def _spending(clause: Clause) -> list[Order]:
    """It leads up to a card, unless the card before it has an X to spend them on."""
    before = clause.previous.built if clause.previous else ()
    is_open = any(isinstance(o, orders.Cast) and o.x is None and o.card in CARDS and CARDS[o.card].x for o in before)
    if is_open or clause.scope.awaits_number:
        raise UnreadableOrder("amount", 'Give the amount with its card, as in "for 3".')
    return []


_POINTS = (
    Role("amount", "number", optional=True),
    Role("points", choices={True: "point | points | mp | mind points | the rest"}),
)
_LEFT = "[the/my] other/remaining/last/spare/leftover | my | the rest of my/the | left | left over | back | up"
_KEEP = "keep | save | hold | hold/hang on to | bank"
_LATER = "for later/now | for next turn | in hand/reserve | back | just in case"
_KEPT_FOR = Role("purpose", "card piece", "for", None, optional=True, choices={True: _LATER})
FORMS = (
    Form(
        ("deck",),
        "deck NAME, or deck 4 CARD, 3 CARD, ...",
        'Before play. A list may also go a card a line. "deck Crypt without 2 Blob, with 2 Imp" changes one.',
        _deck,
        [
            Role("deck", "deck", "with | for | as | of"),
            Role(
                "taken",
                "card",
                "[but] without/minus/swap/swapping/replace/replacing/remove/drop [out] | instead of | in place of",
                None,
                plural=True,
                optional=True,
            ),
            flag("unwalled", "with no walls/blockades | without [any] walls/blockades"),
            Role("added", "card", "[but] with/plus/add | for", None, plural=True, optional=True),
        ],
        everyday="""take | pick | choose | use | play | try | go | have | want | like | select | put me down
            | give me/us | run | fancy""",
        noise="""deck | one | is fine/good | will do | it is | sounds/looks [like] good/fun/cool/interesting/great
            | [the] default | suits me [fine] | for me | so i'll take/try/pick/have/use it/that [one]
            | so i'll go with it/that [one] | it's | as my deck | ready made | ready - made""",
        verbless=1,
    ),
    Form(
        ("block", "blockade"),
        "block SQUARE SQUARE-SQUARE ...",
        "Before play: place blockades.",
        _block,
        [
            Role(
                "square",
                "square",
                f"""{AT} | [across/along] from | along | across | over | between
                    | [across/along/over/up/down/through] to | - | -> | through | thru | till | until""",
                plural=True,
                optional=True,
            ),
            Role(
                "none",
                optional=True,
                choices={
                    "nothing": "nothing | none",
                    "walls": """[with/but] no/without/skip [any/the] wall/walls/blockade/blockades/blocks/block
                        | don't need/want [any] walls/blockades | not bother/bothering with [any/the] walls/blockades
                        | zero walls/blockades""",
                },
            ),
        ],
        everyday=f"""{_WALLS} | block off | wall off | put [up] | place | build | add | have | want | like | set up
            | blk""",
        noise=f"""{_WALLS} | square | squares | another [one] | one [more] | needed | with [a] | off | row/line of
            | running""",
        verbless=1,
    ),
    Form(
        (),
        "with the points that are left",
        "",
        _spending,
        _POINTS,
        everyday="use | spend | with",
        noise=_LEFT,
    ),
    Form((), "keep points", "", lambda clause: [], [*_POINTS, _KEPT_FOR], everyday=_KEEP, noise=_LEFT),
    shared.staying("piece everyone"),
    Form(
        (),
        "keep CARD",
        "",
        lambda clause: shared.left_out(clause) if "purpose" in clause or clause.verb.endswith("on to") else None,
        [Role("piece", "card", plural=True), _KEPT_FOR],
        everyday=_KEEP,
    ),
    shared.sparing("piece card"),
)


def deck_list(names: Catalog, text: str) -> Order | None:
    """A list reads its own text. A ready-made deck, changed or not, is a form."""
    first = text.partition(",")[0]
    if not any(map(str.isdigit, first)) and not names.cards.get(first):
        return None
    if any(names.decks.get(word) for word in first.split()[:2]):
        return None
    return orders.BuildDeck(decklist.read_list(names.setup, names.cards, text.split(",")))
