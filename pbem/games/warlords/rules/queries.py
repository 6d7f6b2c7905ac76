"""The questions that cards in play can have a say in, and a piece's traits as those leave them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from pbem.engine import Consequences, Seat
from pbem.games.warlords.model.board import Square
from pbem.games.warlords.model.figures import LIMIT, PROTECTION_FROM_MAGIC, Figure, Keyword
from pbem.games.warlords.model.state import Action, Effect, Gait, Piece, State
from pbem.games.warlords.rules.definitions import GRANTS, Query, Source, warded


@dataclass
class Stat:
    """Additions come before multipliers, whichever card is older."""

    figure: Figure
    bonus: int = 0
    factor: int = 1

    def of(self, rolled: int) -> int:
        return min(LIMIT, (rolled + self.bonus) * self.factor)


@dataclass
class Traits:
    strength: Stat
    speed: Stat
    keywords: list[Keyword]
    # How many times a turn it may spend its speed or a jump, and attack.
    moves: int = 1
    attacks: int = 1
    # How many of those attacks are only for its controller's turn.
    own_turn_attacks: int = 0
    gaits: list[Gait] = field(default_factory=list)
    # Whether it has an ordinary attack at all.
    initiates: bool = True
    strikes_all_ways: bool = False
    # It attacks by sliding onto its victim, which takes its jump.
    captures: bool = False
    undying: bool = False
    # The card that stops it doing each of "Move" and "Attack".
    barred: dict[str, str] = field(default_factory=dict)

    def stat(self, name: str) -> Stat:
        return self.strength if name == "Strength" else self.speed

    def allow_another(self, deed: str) -> None:
        self.moves += deed == "Move"
        self.attacks += deed == "Attack"


@dataclass
class Price:
    """Doubled for each tax, then halved for each sale."""

    card: str | None
    taxes: int = 0
    sales: int = 0


MODIFIES = Query[Callable[[State, Source, Piece, Traits], None]]()
PRICES = Query[Callable[[State, Source, Price], None]]()
# Why a card or ability may not be played; why one piece may not attack another; why a piece may not begin a deed.
FORBIDS = Query[Callable[[State, Source, Action], str | None]]()
FORBIDS_ATTACK = Query[Callable[[State, Source, Piece, Piece], str | None]]()
FORBIDS_DEED = Query[Callable[[State, Source, Piece, str], str | None]]()
BLOCKS = Query[Callable[[State, Source], Iterable[Square]]]()
# Squares where a piece would die or be held, and squares where it might be hurt.
HALTS = Query[Callable[[State, Source, Piece], Iterable[Square]]]()
ENDANGERS = Query[Callable[[State, Source, Piece], Iterable[Square]]]()
# Two squares that are neighbours for a piece's movement.
LINKS = Query[Callable[[State, Source, Piece], tuple[Square, ...] | None]]()
SUMMONS_AT = Query[Callable[[State, Source, Seat], Iterable[Square]]]()
# Whether a mind may merge creatures, may draw from any deck, or has no hand limit.
MERGES = Query[Callable[[State, Source, int], bool]]()
DRAWS_ANYWHERE = Query[Callable[[State, Source, int], bool]]()
KEEPS_HAND = Query[Callable[[State, Source, int], bool]]()
SHOWS_TOPS = Query[Callable[[State, Source], bool]]()
# Whether it needs the table noted before each action.
REMEMBERS = Query[Callable[[State, Source], bool]]()
# These two are put to one effect: whether it has run its course, and what its going brings about.
LAPSES = Query[Callable[[State, Effect], bool]]()
LEAVES = Query[Callable[[State, Effect], Consequences]]()


def traits(state: State, piece: Piece) -> Traits:
    """In layers: the piece's parts, then keywords, then figures and restrictions."""
    strength, speed = ("+".join(figures) for figures in zip(*((p.strength, p.speed) for p in piece.parts), strict=True))
    keywords = [keyword for part in piece.parts for keyword in part.keywords]
    shielded = warded(state, piece)
    for source, grants in GRANTS(state):
        keyword = grants(state, source, piece)
        if keyword and (keyword == PROTECTION_FROM_MAGIC or not (shielded and state.is_spell(source.name))):
            keywords.append(keyword)
    found = Traits(Stat(strength), Stat(speed), list(dict.fromkeys(keywords)), gaits=["warp"] if piece.warp else [])
    for source, modify in MODIFIES(state):
        if not (shielded and state.is_spell(source.name)):
            modify(state, source, piece, found)
    return found


def any_says(state: State, query: Query[Callable[[State, Source, int], bool]], mind: int) -> bool:
    return any(says(state, source, mind) for source, says in query(state))


def deed_objection(state: State, piece: Piece, deed: str) -> str | None:
    """Why a piece may not set out to "Move" or "Attack"."""
    if cause := traits(state, piece).barred.get(deed):
        return f"{cause} keeps {piece.id} from {'moving' if deed == 'Move' else 'attacking'} now."
    reasons = (forbids(state, source, piece, deed) for source, forbids in FORBIDS_DEED(state))
    return next(filter(None, reasons), None)
