"""The board as a picture: quadrants, blockades, pieces with their life, and what has just happened."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from pbem.engine import Desk, Fact, Picture, Seat, listed
from pbem.engine.render import (
    ATTACK,
    FAINT,
    INK,
    MAGIC,
    SIDE_STYLES,
    WHITE,
    WIDTH,
    Key,
    Panel,
    Point,
    SideStyle,
    arrow,
    attack_arrows,
    attack_key,
    clickable,
    cross,
    framed,
    label,
    move_key,
    overlay,
    pill,
    placed,
    player_label,
    ring,
    tag,
)
from pbem.games.warlords.content.catalog import codes
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.board import (
    CASTLES,
    CENTRE,
    GRID,
    PLACES,
    Square,
    is_black,
    quadrant_of,
    summoning_squares,
)
from pbem.games.warlords.model.state import Piece, State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.reports.position import piece_row
from pbem.games.warlords.reports.text_map import piece_marks
from pbem.games.warlords.rules.routes import passable

_PANEL = Panel(GRID, range(GRID.columns), range(GRID.rows), margin=27, side=42)
_centre = _PANEL.centre
_STYLES: dict[str, SideStyle] = dict(zip(CASTLES, SIDE_STYLES, strict=False))
_NEUTRAL = {True: "#dcd5c3", False: "#fffdf7"}
_LINES, _STONE = "#a9a391", "#57534e"
_CROWN = "M-9-3l-2-11l6 5l5-8l5 8l6-5l-2 11z"
_BRICKS = "M-19-7h38M-19 7h38M0-19v12M-9-7v14M9-7v14M0 7v12"
_STAR = "M0-12l3 8l9 1l-7 5l3 9l-8-5l-8 5l3-9l-7-5l9-1z"


def picture(desk: Desk[View], lately: Sequence[Fact]) -> Picture:
    state: State = desk.imagine()
    shown = [(piece, square) for piece in state.pieces.values() if (square := state.lair(piece))]
    letters, text_marks = codes(state.data.cards), piece_marks(state)
    names = sorted({piece.name for piece, _ in shown if not piece.is_warlord})
    marks, ground_keys, titles = _ground(state)
    under, over, news_keys = _news(state, lately)
    squares = (_PANEL.shape(s, _fill(s), titles.get(s, "")) for s in PLACES if s in state.board)
    board = _PANEL.group(
        tag("g", *squares, stroke=_LINES),
        overlay(*marks, *under),
        *(_piece(state, piece, square, letters, text_marks, desk.seat) for piece, square in shown),
        overlay(*over),
    )
    files = tag("g", *_PANEL.column_labels(19), transform=placed((0, -1)))
    sides = [
        (
            _style(state, seat).token(),
            f"{state.players[seat].colour}: {player_label(desk.setup.names[seat], seat == desk.seat)}",
        )
        for seat in state.living
    ]
    kinds = [
        (tag("path", d=_CROWN, fill=INK, transform=placed((0, 15), 1.6)), "Warlord"),
        *((label(letters[name], (0, 0), 27, bold=True), name) for name in names),
        (label(9, (0, 0), 30, bold=True), "life"),
        *[(tag("path", d=_STAR, fill=MAGIC, transform=placed((0, 0), 1.5)), "under a spell")]
        * any(_spells_on(state, piece) for piece, _ in shown),
        *[(_STYLES["Red"].ghost(WHITE), "in hiding")] * any(piece.hidden for piece, _ in shown),
    ]
    return framed(
        [overlay(files, *_PANEL.row_labels(18)), board], WIDTH, [sides, kinds, [*ground_keys, *news_keys]], _alt(state)
    )


def _alt(state: State) -> str:
    lords = listed(f"{p.id} on {p.square} with {p.life} life" for p in state.visible if p.is_warlord)
    return f"The board{f' in turn {state.turn.number}' * bool(state.turn.number)}{f': {lords}' * bool(lords)}."


def _style(state: State, seat: Seat) -> SideStyle:
    return _STYLES[state.players[seat].colour]


def _fill(square: Square) -> str:
    colour = quadrant_of(square)
    return _STYLES[colour].tint if colour else _NEUTRAL[bool(is_black(square))]


def _wall(fill: str) -> Element:
    block = tag("rect", x=-20, y=-20, width=40, height=40, fill=fill)
    return tag("g", block, tag("path", d=_BRICKS, stroke=WHITE, stroke_opacity=0.55, stroke_width=1.5))


def _ground(state: State) -> tuple[list[Element], list[Key], dict[Square, str]]:
    """What marks the squares, a key to those marks that are in use, and the titles of the marked squares."""
    open_squares = passable(state)
    homes = [square for seat in state.living for square in summoning_squares(state.players[seat].colour)]
    enchanted = {mark.square for effect in state.effects if effect.duration == "permanent" for mark in effect.marks}
    kinds = [
        (tag("path", d="M-8 0h16M0-8v16", stroke=FAINT, stroke_width=3), "summoning square", set(homes)),
        (tag("path", d=_STAR, fill="#b8901c"), "centre", {CENTRE}),
        (_wall(_STONE), "blockade", state.blockades),
        (_wall(MAGIC), "blocked by a spell", state.board - open_squares - state.blockades),
        (ring(), "spell on a square", open_squares & enchanted),
    ]
    marks = [
        tag("g", sign, transform=placed(_centre(square)))
        for sign, _, squares in kinds
        for square in PLACES
        if square in squares
    ]
    meanings = {s: [meaning for _, meaning, squares in kinds if s in squares] for s in PLACES}
    titles = {square: f"{square}: {', '.join(some)}." for square, some in meanings.items() if some}
    return marks, [(sign, meaning) for sign, meaning, squares in kinds if squares], titles


def _spells_on(state: State, piece: Piece) -> list[str]:
    on_it = (e for e in state.effects if e.bearer == piece.id or any(mark.piece == piece.id for mark in e.marks))
    return [*dict.fromkeys(effect.name for effect in on_it)]


def _spell() -> Element:
    """At the corner that neither the piece's mark nor its change of life takes."""
    star = tag("path", d=_STAR, fill=MAGIC, stroke=WHITE, stroke_width=2)
    return tag("g", star, transform=placed((-15, 14), 0.8))


def _piece(
    state: State, piece: Piece, square: Square, letters: dict[str, str], marks: dict[str, str], reader: Seat | None
) -> Element:
    side_style, own = _style(state, piece.controller), piece.controller == reader
    ink, spells = INK if piece.hidden else side_style.ink, _spells_on(state, piece)
    if piece.is_warlord:
        badge = tag("path", d=_CROWN, fill=ink)
    else:
        badge = label(letters[piece.name] + piece.id.rpartition(" ")[2], (0, -8), 14, ink, room=29)
    return clickable(
        piece.id,
        square,
        side_style.ghost() if piece.hidden else side_style.token(),
        _spell() if spells else None,
        badge,
        label(piece.life, (0, 7), 19, ink, bold=True, room=28),
        transform=placed(_centre(square)),
        title=piece_row(state, piece, marks).line + f" Under {listed(spells)}." * bool(spells),
        on_place=f"move {piece.id} to {{place}}" if own else None,
        on_piece=f"attack {{piece}} with {piece.id}" if own else None,
    )


def _news(state: State, lately: Sequence[Fact]) -> tuple[list[Element | None], list[Element | None], list[Key]]:
    """What goes under the pieces, what goes over them, and its key. Only a piece's latest turn is traced."""
    routes: dict[str, tuple[int, Seat, list[Square]]] = {}
    blows: dict[tuple[Square, Square], None] = {}
    graves: dict[str, Square] = {}
    changes, turn = Counter[str](), 0
    # More than a round of it would be a tangle.
    starts = [0, *(index for index, fact in enumerate(lately) if isinstance(fact, facts.TurnBegan))]
    for fact in lately[starts[-len(state.living) - 1 :][0] :]:
        match fact:
            case facts.TurnBegan():
                turn += 1
            case facts.PieceStepped() | facts.PieceJumped() if fact.origin:
                began, _, route = routes.get(fact.piece, (turn, fact.seat, []))
                route = route if began == turn and route[-1:] == [fact.origin] else [fact.origin]
                routes[fact.piece] = turn, fact.seat, [*route, fact.square]
            case facts.AttackMade() if fact.origin and fact.square and not fact.counter:
                blows[fact.origin, fact.square] = None
            case facts.LifeChanged():
                changes[fact.piece] += fact.change
            case facts.PieceLeft() if fact.square and fact.how == "died" and fact.piece not in state.pieces:
                graves[fact.piece] = fact.square
    now = {piece.id: piece.square for piece in state.visible}
    # A move that a card took back leads to where its piece is not.
    walks = [
        arrow([*map(_centre, route)], _style(state, seat).line, 19)
        for id, (_, seat, route) in routes.items()
        if route[-1] == (now | graves).get(id)
    ]
    dead = [tag("g", cross(), transform=placed(_centre(square))) for square in graves.values()]
    shafts, heads = attack_arrows([(_centre(origin), _centre(square)) for origin, square in blows], 17)
    tags = [_change(change, _centre(now[id])) for id, change in changes.items() if change and id in now]
    keys = [
        *[move_key()] * bool(walks),
        *[attack_key()] * bool(blows),
        *[(tag("g", _change(-3, (-16, 22)), transform=placed((0, 0), 1.6)), "change of life")] * bool(tags),
        *[(cross(), "died")] * bool(dead),
    ]
    return [*dead, *walks, shafts], [heads, *tags], keys


def _change(change: int, at: Point) -> Element:
    text = f"{change:+}".replace("-", "\N{MINUS SIGN}")
    return pill(text, (at[0] + 16, at[1] - 22), 14, ATTACK if change < 0 else INK)
