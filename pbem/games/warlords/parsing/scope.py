"""The names at one seat's desk: its hand, the pieces on the board and their marks, the players and the squares."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from pbem.engine import Desk, Order, UnreadableOrder, listed
from pbem.engine.parsing import ABSENT, ADJECTIVE, PLAYER, Lexicon, Modifier, Noun, Scope, Sense, Side, shared
from pbem.engine.parsing.english import NUMBERS, phrases
from pbem.games.warlords.content.catalog import OPTIONS, Catalog, codes
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import CASTLES, CENTRE, PLACES, SEATING, Colour
from pbem.games.warlords.model.figures import WARLORD, CardFigures
from pbem.games.warlords.model.marks import WORDS, marks
from pbem.games.warlords.model.orders import CREATURE, DECK, EVERYONE, IT, NOBODY, Named
from pbem.games.warlords.model.state import Piece
from pbem.games.warlords.model.view import View
from pbem.games.warlords.rules.definitions import CARDS
from pbem.games.warlords.rules.opening import SET_UP

_EVERYONE = """everyone | every one | everybody | everything | all | all [of] [my/the]
    creatures/troops/units/pieces/guys/minions | [my/the] [whole] army | [my/the] creatures/troops
    | the whole lot/gang | all of them"""
_CENTRE = (
    "centre/center/middle [square] | centre/center/middle of the board/map | mid | star [in the middle/centre/center]"
)


_LINKS = frozenset(("the", "from", "of", "and", "in"))
# The "d10" of "1d10" is a die.
_SQUARE = re.compile(r"(?!(?<=\b[0-9])d)([a-m]) ?0?(1[0-3]|[1-9])(?![0-9])", re.I)
_SPOKEN_SQUARE = re.compile(rf"([a-m]) ({'|'.join(list(NUMBERS)[12::-1])})\b", re.I)
_OFF_BOARD = re.compile(r"[a-z][0-9]{1,3}\b", re.I)
_CODE = re.compile(r"([a-z]{2})([1-9][0-9]{0,2})\b", re.I)
# "Gb" on the text map, and the same as an order writes it: "Green B".
_MARK = re.compile(r"([RBGY])([a-z@])(?!\w)")
# "GW" and "gw" are the Green Warlord, but "Gw" is a mark.
_WARLORD = re.compile(r"(?:[rbgy]wl?|[RBGY]WL?)\b")
_INITIAL = re.compile(r"(?:[A-Z]|(?<!.)w(?= ))(?![\w'’])")
_COLOURS: dict[str, Colour] = {colour[0]: colour for colour in CASTLES}


def _fragments(name: str) -> list[str]:
    words = [word for word in name.replace("-", " ").split() if word.lower() not in _LINKS]
    return [word for word in words if len(word) > 2 and word != "Attack"] if len(words) > 1 else []


@lru_cache(maxsize=8)
def _catalog(cards: tuple[CardFigures, ...], decks: tuple[str, ...]) -> Lexicon:
    lexicon = Lexicon()
    for card in cards:
        for kind in ("card", "piece"):
            lexicon.name((card.name, *card.aliases), Sense(kind, card.name, cost=ABSENT))
            for word in _fragments(card.name):
                lexicon.name([word], Sense(kind, word.title(), cost=ABSENT + 3), plurals=False)
    for deck in decks:
        lexicon.name([deck], Sense("deck", deck, cost=ABSENT))
    for option in OPTIONS:
        # Only a Wish has "Gain", and sentences have it for much else.
        sense = Sense("option", option, cost=ABSENT * (option == "Gain"))
        lexicon.name([option, *["1" + option] * (option[0] == "d")], sense, plurals=False)
    lexicon.name(["Missle Attack"], Sense("option", "Missile Attack"), plurals=False)
    for words, sense in (
        ("creature | creatures", Sense("piece", CREATURE, cost=ABSENT)),
        ("deck", Sense("piece", DECK, cost=ABSENT)),
        ("hand", Sense("piece", WARLORD, cost=ABSENT)),
        (
            "me | myself | self | @ | my guy/man/dude/hero/king/leader | my/the boss",
            Sense("piece", WARLORD, "own", ABSENT, owner="my"),
        ),
        ("enemy | opponent | you | yourself", Sense("piece", WARLORD, "enemy", ABSENT, owner="enemy")),
        ("mine", Sense("piece", WARLORD, "own", ABSENT, owner="my", guessed=True)),
        ("his | hers | theirs | yours", Sense("piece", WARLORD, "enemy", ABSENT, owner="enemy", guessed=True)),
        ("the attacker", Sense("piece", IT.name, cost=ABSENT)),
        ("nobody | nothing | none | no one", Sense("piece", NOBODY.name, cost=ABSENT)),
        (_EVERYONE, Sense("everyone", EVERYONE.name, "own", ABSENT)),
        ("nearest | closest", Sense(ADJECTIVE, "nearest")),
        (_CENTRE, Sense("square", CENTRE, cost=0.5)),
        ("castle | home | corner | base", Sense("castle", cost=ABSENT)),
    ):
        lexicon.add(phrases(words), sense)
    return lexicon


class WarlordsScope(Scope):
    kinds: Mapping[str, tuple[Modifier, ...]] = {
        "piece": ("owner", "number", "place", "every", "description"),
        "card": ("owner", "count", "every", "number", "description"),
        "castle": ("owner",),
        "everyone": (),
        "square": (),
        "deck": ("owner",),
    }
    pieces = "piece", "everyone"
    places = ("square",)
    things = "deck", "card"
    options = ("option",)

    def __init__(self, catalog: Catalog, desk: Desk[View] | None) -> None:
        super().__init__()
        self.names, self.data, self.view = catalog, catalog.data, desk.view if desk else None
        setup = catalog.setup
        self.colours = SEATING[len(setup.names)]
        self.seat = desk.seat if desk else None
        self.catalog = _catalog(setup.data.cards, tuple(deck.name for deck in setup.data.decks))
        self.patterns = [
            (_SQUARE, self._square),
            (_SPOKEN_SQUARE, self._square),
            (_OFF_BOARD, self._off_board),
            (_OFF_BOARD, self._numbered_initial),
            (_CODE, self._code),
            (_MARK, self._mark),
            (_WARLORD, self._warlord),
            (_INITIAL, self._initial),
        ]
        self.asked = desk.question.kind if desk and desk.question else ""
        self.is_response = bool(desk and desk.question and desk.question.pace == "response")
        self.takes_lists = not desk or self.asked == SET_UP or not desk.view.turn.number
        self.forms = [shared.AS_PROPOSED, shared.ACCEPTED] * (self.asked == SET_UP)
        # The creatures that the orders so far have summoned, and the pieces that they have moved.
        self.summoned: list[str] = []
        self.moved: set[str | None] = set()
        # The spells with abilities that they have cast.
        self.cast: set[str] = set()
        # The names of those that they set out to take over by a card.
        self.seized: set[str | None] = set()
        self.has_moves, self.goals = False, set[str | None]()
        # The ids of the pieces that the clauses so far have picked out.
        self.ordered: set[str] = set()
        # The letter's numbers of the standing orders that they have cancelled.
        self.cancelled: list[int] = []
        self.hand = [card.name for mind in self.view.minds for card in mind.hand or ()] if self.view else []
        self._add_players(setup.names)
        self.present.name([WARLORD], Sense("piece", WARLORD))
        self.present.name(["WL", "lord"], Sense("piece", WARLORD, cost=0.5), plurals=False)
        if self.view:
            self._add_cards("card", self.hand)
            self._add_cards("piece", self._in_play(self.view))
        for deck in setup.data.decks if self.takes_lists else ():
            self.present.name([deck.name], Sense("deck", deck.name))

    def _in_play(self, view: View) -> list[str]:
        names = [part.name for piece in view.pieces for part in piece.parts if not piece.is_warlord]
        others = [effect.name for effect in view.effects] + [pending.name for pending in view.stack]
        return [*names, *(name for name in others if name in self.data.by_name)]

    def _add_players(self, names: Iterable[str]) -> None:
        firsts = [name.split()[0].casefold() for name in names]
        for seat, (name, colour) in enumerate(zip(names, self.colours, strict=True)):
            short = [firsts[seat]] * (firsts.count(firsts[seat]) == 1 and len(firsts[seat]) > 1)
            side = self._side(seat)
            self.present.name([name, *short, colour], Sense(PLAYER, colour, side), plurals=False)
            piece = Sense("piece", WARLORD, side, 1.5 if side == "own" else 0.3, owner=colour, mark="player")
            self.present.name([name, *short, colour], piece, plurals=False)
            self.present.name([name, *short], Sense("option", colour), plurals=False)
        for colour in (colour for colour in CASTLES if colour not in self.colours):
            self.present.name([colour], Sense(PLAYER, colour, cost=ABSENT), plurals=False)
            self.present.name(
                [colour], Sense("piece", WARLORD, cost=ABSENT, owner=colour, mark="player"), plurals=False
            )

    def _add_cards(self, kind: str, names: Iterable[str]) -> None:
        """With each word of a name, and its initials, where that can mean only one."""
        shortened = defaultdict[str, set[str]](set)
        for name in dict.fromkeys(names):
            aliases = self.data.by_name[name].aliases if name in self.data.by_name else ()
            self.present.name((name, *aliases), Sense(kind, name))
            self.present.name(["counter"] * ((kind, name) == ("piece", "Counterspell")), Sense(kind, name, cost=0.4))
            initials = "".join(word[0] for word in _fragments(name))
            if len(words := name.split()) > 2:
                shortened["".join(word[0] for word in words).title()].add(name)
            for word in (*_fragments(name), *(w for alias in aliases for w in _fragments(alias)), initials):
                shortened[word.title()].add(name)
        for word, meant in shortened.items():
            sense = Sense(kind, next(iter(meant)) if len(meant) == 1 else word, cost=0.6, mark="shortened")
            self.present.name([word], sense, plurals=len(word) > 3)

    def _side(self, seat: int) -> Side | None:
        return None if self.seat is None else "own" if seat == self.seat else "enemy"

    def _square(self, found: re.Match[str]) -> Sense:
        return Sense(
            "square",
            f"{found[1].lower()}{NUMBERS.get(found[2].lower(), found[2])}",
            cost=0.5 * (" " in found[0]) + ABSENT * (found[1] in "aiI" and found[2].isalpha()),
        )

    def _off_board(self, found: re.Match[str]) -> Sense | None:
        return None if _SQUARE.fullmatch(found[0]) else Sense("square", found[0], cost=ABSENT + 1)

    def _numbered_initial(self, found: re.Match[str]) -> Sense | None:
        """ "P2" for Phantom 2. It is only a guess if it is also a square."""
        own = self.fitting(Noun("piece", found[0][0].upper(), owner="my", number=int(found[0][1:])))
        if len(own) != 1 or self.fitting(Noun("square", found[0].lower())):
            return None
        named = self.name_of(own[0])
        return Sense("piece", (named.name, named.number), cost=ABSENT, guessed=found[0].lower() in PLACES)

    def _code(self, found: re.Match[str]) -> Sense | None:
        name = _codes(self.data.cards).get(found[1].lower())
        return Sense("piece", (name, int(found[2])), cost=0.5) if name else None

    def _mark(self, found: re.Match[str]) -> Sense | None:
        colour, name = _COLOURS[found[1]], WARLORD if found[2] == "@" else found[2].upper()
        is_word = found[0] in WORDS
        side = self._side(self.colours.index(colour)) if colour in self.colours else None
        shown = [piece for piece in self.view.pieces if not piece.hidden] if self.view else []
        drawn = marks(shown, self.colours)
        if piece := next((piece for piece in shown if drawn[piece.id] == found[0] and not piece.is_warlord), None):
            named = self.name_of(piece)
            return Sense("piece", (named.name, named.number), side, ABSENT if is_word else 0.5, owner=colour)
        return Sense("piece", name, side, ABSENT if is_word else 0.5, owner=colour)

    def _warlord(self, found: re.Match[str]) -> Sense | None:
        if (colour := _COLOURS[found[0][0].upper()]) not in self.colours:
            return None
        return Sense("piece", WARLORD, self._side(self.colours.index(colour)), 1, owner=colour)

    def _initial(self, found: re.Match[str]) -> Sense:
        return Sense("piece", found[0].upper(), cost=ABSENT)

    def fitting(self, noun: Noun, *, placed: bool = True) -> list[Piece]:
        """The pieces on the board that a noun could mean."""
        if noun.kind == "square":
            return [piece for piece in self._pieces() if piece.seen_on == noun.value]
        return [
            piece
            for piece in (self._pieces() if noun.kind in ("piece", "card") else ())
            if any(_is_called(part.name, noun.value) for part in piece.parts)
            and (noun.number is None or piece.id.endswith(f" {noun.number}"))
            and noun.owner in (None, "my" if piece.controller == self.seat else "enemy", self.colours[piece.controller])
            and (not (placed and noun.at) or piece.seen_on == noun.at.value)
        ]

    def _pieces(self) -> Iterator[Piece]:
        return iter(self.view.pieces if self.view else ())

    def refine(self, noun: Noun) -> Noun | None:
        if isinstance(noun.value, tuple):
            noun = replace(noun, value=noun.value[0], number=noun.value[1])
        if noun.kind == "card":
            return None if noun.number and "ordinal" not in noun.marks else noun
        if noun.kind == "square":
            sides = {self._side(piece.controller) for piece in self.fitting(noun)}
            return replace(noun, side=sides.pop()) if sides and not self.has_moves else noun
        if noun.kind != "piece":
            return noun
        if noun.value == DECK and noun.number:
            return replace(noun, cost=0)
        is_letter = len(noun.value) == 1
        if (noun.value == WARLORD or is_letter) and noun.number:
            return None
        if not self.view:
            return None if is_letter and not noun.owner else noun
        pieces, is_coming = self.fitting(noun, placed=False), noun.value in self.summoned
        if is_letter and not pieces:
            return None
        if noun.at and noun.cost >= ABSENT and not (pieces or is_coming) and "the" in noun.marks:
            # "The zombie on f1" is whatever stands there.
            standing = self.refine(noun.at) if noun.at.kind == "square" and self.fitting(noun.at) else None
            if standing and noun.value in self.data.by_name:
                return replace(standing, cost=1, guessed=True)
        if noun.at:
            is_there = bool(self.fitting(noun))
            noun = replace(noun, cost=noun.cost + (-0.5 if is_there else 0.5 if self.has_moves or is_coming else 1.5))
            pieces = self.fitting(noun) or pieces
        sides = {self._side(piece.controller) for piece in pieces} | ({"own"} if is_coming else set())
        is_elsewhere = noun.value in self._in_play(self.view) and not self.fitting(Noun("piece", noun.value))
        cost = noun.cost + (0 if sides or is_elsewhere or noun.value in self.cast or not noun.number else 3)
        if "other" in noun.marks and not noun.number:
            sides = {self._side(piece.controller) for piece in pieces if piece.id in self.ordered} or {"own"}
            others = [p for p in pieces if self._side(p.controller) in sides and p.id not in self.ordered]
            if len(others) == 1 and len(pieces) > 1 and self.ordered:
                return replace(noun, number=self.name_of(others[0]).number, side=self._side(others[0].controller))
        is_vague = noun.marks & {"other", "described", "new", "more"} and len(pieces) > 1 and not noun.number
        side = noun.side or (sides.pop() if len(sides) == 1 else None)
        return replace(noun, side=side, cost=cost, guessed=noun.guessed or bool(is_vague and not is_coming))

    def check(self, noun: Noun) -> None:
        if noun.kind == "square" and noun.value not in PLACES:
            raise UnreadableOrder("unknown_square", f'There is no square "{noun.value}": they run from a1 to m13.')
        # In "my zombie", a word of an enemy's name may be the player's own word for another piece.
        is_mine = noun.kind == "piece" and noun.owner == "my" and "shortened" in noun.marks
        if (
            is_mine
            and not (self.has_own(noun) or noun.value in self.seized)
            and self.fitting(Noun("piece", noun.value))
        ):
            own = listed(piece.id for piece in self._pieces() if piece.controller == self.seat)
            raise UnreadableOrder("which_piece", f"You have no {noun.value}. Your pieces are {own}.")

    def join(self, first: Noun, second: Noun) -> Noun | None:
        if (first.kind, second.kind) == ("square", "piece") and not second.at:
            first, second = second, first
        if (first.kind, second.kind) == ("piece", "square") and not isinstance(first.value, tuple):
            placed = replace(first, at=second, cost=first.cost + 0.25)
            return placed if self.fitting(placed) else None
        for mark, name in ((first, second), (second, first)):
            if _is_mark(mark) and not _is_mark(name) and name.kind == "piece":
                called, number = mark.value
                is_it = _is_called(called, name.value) and name.number in (None, number)
                return replace(name, value=called, number=number, cost=name.cost) if is_it else None
        if first.kind != second.kind or first.kind not in ("piece", "card") or isinstance(second.value, tuple):
            return None
        is_same = first.value == second.value and second.cost > 0.5
        is_mark = second.owner and len(second.value) == 1 and str(first.value).startswith(second.value)
        return first if is_same or is_mark or (first.value == second.value == WARLORD and second.owner) else None

    def bearing(self, noun: Noun, thing: Any) -> Noun | None:
        # In "attack the Claw with the Scout", a Scout is who attacks, whatever it has left on a Claw.
        card, fitting = self.data.by_name.get(thing), self.fitting(noun)
        if not (self.view and card and card.type == "spell" and noun.kind == "piece" and len(fitting) > 1):
            return None
        bearers = {effect.bearer for effect in self.view.effects if effect.name == thing and thing not in self.hand}
        pieces = [piece for piece in fitting if piece.id in bearers and not piece.is_warlord]
        return replace(noun, number=self.name_of(pieces[0]).number, cost=noun.cost + 0.5) if len(pieces) == 1 else None

    def pronoun(self, noun: Noun, side: Side | None) -> Noun | None:
        if (noun.value, side, len(self.colours)) == ("him", "enemy", 2):
            return Noun("piece", WARLORD, "enemy", owner="enemy")
        if (noun.value, side) == ("him", "own") and self.view and not (self.has_moves or self.summoned):
            return Noun("piece", WARLORD, "own", owner="my", guessed=True)
        return Noun("piece", IT.name) if noun.value in ("it", "him", "there") else None

    def note(self, order: Order) -> bool:
        self.has_moves |= isinstance(order, orders.Move | orders.Attack | orders.Cast)
        self.goals |= {order.goal.square} if isinstance(order, orders.Move) else set()
        if isinstance(order, orders.Cast | orders.Summon) and order.x is None and order.card in CARDS:
            self.awaits_number |= bool(CARDS[order.card].x)
        if isinstance(order, orders.Attack):
            self._pick_out(order.target)
        match order:
            case orders.Cast("Mind Contol" | "Soul Jumper" | "Possession", targets):
                self.seized.update(target.name for target in targets)
            case orders.Move(piece) | orders.Attack(_, piece):
                self.moved.add(piece.name if piece else None)
                self._pick_out(piece)
            case orders.Cancel(int(number)):
                for gone in sorted(self.cancelled):
                    number += gone <= number
                self.cancelled.append(number)
        if self.view and type(order) is orders.Cast and order.card in CARDS and CARDS[order.card].abilities:
            self._add_cards("piece", [order.card])
            self.cast.add(order.card)
            return True
        if not (self.view and isinstance(order, orders.Summon)):
            return isinstance(order, orders.Move) and bool(order.piece.number or order.piece.square)
        self.summoned.append(order.card)
        self._add_cards("piece", [order.card])
        return True

    def _pick_out(self, named: Named | None) -> None:
        if named and (named.number or named.square):
            at = Noun("square", named.square) if named.square else None
            noun = Noun("piece", named.name, number=named.number, at=at) if named.name else at
            self.ordered.update(piece.id for piece in (self.fitting(noun) if noun else ()))

    def named(self, noun: Noun, side: Side | None = None) -> Named:
        """A noun as an order holds it. The rules then find the piece, when the order's turn comes."""
        owner: Any = noun.owner
        if noun.kind == "square":
            return Named(square=noun.value)
        if noun.kind == "castle":
            return Named(square=self._castle(noun))
        if noun.kind == "everyone":
            return EVERYONE
        if noun.value == CREATURE and noun.every and side == "own":
            return EVERYONE
        if noun.every or (noun.plural and not noun.number and len(self._own(noun)) > 1 and side == "own"):
            return Named(noun.value, several="both" if noun.every == "both" else "every")
        if len(noun.value) == 1 and self.view:
            pieces = [piece for piece in self.fitting(noun) if side in (None, self._side(piece.controller))]
            if len(pieces) != 1:
                ids = listed((piece.id for piece in pieces or self.fitting(noun, placed=False)), "or")
                raise UnreadableOrder("which_piece", f'"{noun.value}" could be {ids}. Say which.')
            return self.name_of(pieces[0])
        return Named(noun.value, noun.number, owner, noun.at.value if noun.at else None)

    def name_of(self, piece: Piece) -> Named:
        if piece.is_warlord:
            return Named(WARLORD, side="my" if piece.controller == self.seat else self.colours[piece.controller])
        name, _, number = piece.id.rpartition(" ")
        return Named(name, int(number))

    def _own(self, noun: Noun) -> list[object]:
        coming = [name for name in self.summoned if name == noun.value]
        return [*coming, *(piece for piece in self.fitting(noun) if piece.controller == self.seat)]

    def has_own(self, noun: Noun) -> bool:
        return bool(self._own(noun))

    def has_moved(self, noun: Noun) -> bool:
        return bool(self.moved & {noun.value, None, IT.name, EVERYONE.name})

    def square_of(self, noun: Noun) -> str | None:
        """Where a piece of the seat's own stands as the turn begins, if there is just one such."""
        pieces = [piece for piece in self.fitting(noun) if piece.controller == self.seat]
        return pieces[0].seen_on if len(pieces) == 1 and noun.value not in self.summoned else None

    def _castle(self, noun: Noun) -> str:
        colours = [c for seat, c in enumerate(self.colours) if self._side(seat) == (noun.side or "own")]
        colours = [noun.owner] if noun.owner in CASTLES else colours
        if len(colours) != 1:
            castles = listed(f"{colour}'s {CASTLES[colour]}" for colour in self.colours)
            raise UnreadableOrder("no_square", f"Name the square. The castles are {castles}.")
        return CASTLES[colours[0]]


@lru_cache(maxsize=8)
def _codes(cards: tuple[CardFigures, ...]) -> dict[str, str]:
    return {code.lower(): name for name, code in codes(cards).items()}


def _is_called(name: str, typed: str) -> bool:
    if len(typed) == 1:
        return name.removeprefix("The ")[0] == typed
    return typed == name or (typed == CREATURE and name != WARLORD) or typed in _fragments(name.title())


def _is_mark(noun: Noun) -> bool:
    """A mark on the text map gives a piece's name and number, and its colour."""
    return isinstance(noun.value, tuple) and bool(noun.owner)
