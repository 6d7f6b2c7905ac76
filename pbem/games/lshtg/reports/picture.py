"""The fogged map as a picture. A square gets one token for each side in it, however many units that stands for.

A map too large to read on a phone is followed by a close-up of where most is happening.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from pbem.engine import Desk, Fact, Picture, Seat, counted
from pbem.engine.render import picture as art
from pbem.engine.render.picture import FAINT, INK, LIVERIES, WIDTH, Key, label
from pbem.engine.render.svg import Point, placed, tag
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.board import Ground, Square, at, xy
from pbem.games.lshtg.model.labels import forces, roster
from pbem.games.lshtg.model.pieces import City, Glimpse, Unit
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.model.view import View
from pbem.games.lshtg.reports import symbols
from pbem.games.lshtg.reports.forces import Group, fabric
from pbem.games.lshtg.reports.forces import groups as groups_of
from pbem.games.lshtg.reports.symbols import SIDE

_MARGIN = 26
# In squares: the widest map that is legible whole, and the side of a close-up.
_LEGIBLE, _CLOSE_UP = 24, 14
_MOST_ARROWS = 40


@dataclass(frozen=True)
class _Panel:
    columns: range
    rows: range
    top: float

    @property
    def scale(self) -> float:
        return min(1.25, (WIDTH - 2 * _MARGIN) / SIDE / len(self.columns))

    @property
    def origin(self) -> Point:
        """Where the centre of a square 0,0 would be."""
        side = SIDE * self.scale
        left = (WIDTH - side * len(self.columns)) / 2
        return left - side * (self.columns[0] - 0.5), self.top + _MARGIN - side * (self.rows[0] - 0.5)

    @property
    def bottom(self) -> float:
        return self.top + 2 * _MARGIN + SIDE * self.scale * len(self.rows)

    def __contains__(self, square: Square) -> bool:
        x, y = xy(square)
        return x in self.columns and y in self.rows


@dataclass
class _Scene:
    """All that is to be drawn, whichever panel it falls in."""

    state: State
    view: View
    # Cities and tokens, bottom first, and the small marks that go over them all.
    things: dict[Square, list[Element]] = field(default_factory=dict)
    marks: dict[Square, list[Element | None]] = field(default_factory=dict)
    marches: list[tuple[Square, ...]] = field(default_factory=list)
    battles: list[Square] = field(default_factory=list)


def picture(desk: Desk[View], lately: Sequence[Fact]) -> Picture | None:
    view, board = desk.view, desk.view.board
    if not board.rows:
        return None
    paths = [tuple(fact.path.split()) for fact in lately if isinstance(fact, facts.Marched)]
    scene = _Scene(desk.imagine(), view, marches=list(dict.fromkeys(paths))[-_MOST_ARROWS:])
    scene.battles = list(dict.fromkeys(fact.square for fact in lately if isinstance(fact, facts.Fought)))
    _populate(scene)
    whole = _Panel(range(1, board.width + 1), range(1, board.height + 1), 0)
    parts, bottom = _panel(scene, whole), whole.bottom
    if board.width > _LEGIBLE and view.seat in view.living:
        near = _busiest(scene, bottom + 26)
        corners = f"{at(near.columns[0], near.rows[0])} to {at(near.columns[-1], near.rows[-1])}"
        parts += [_frame(whole, near), label(f"Close-up: {corners}", (WIDTH / 2, bottom + 12), 19, bold=True)]
        parts, bottom = [*parts, *_panel(scene, near)], near.bottom
    return art.framed(parts, bottom, _legend(desk, scene), _alt(view))


def _alt(view: View) -> str:
    the_map = f"The map, {view.board.width} by {view.board.height}" + f", in round {view.round}" * bool(view.round)
    if not view.units:
        return f"{the_map}, with the capitals."
    contacts = sum(bool(glimpse.forces) for glimpse in view.sight)
    enemies = f"enemies in sight in {counted(contacts, 'square')}" if contacts else "no enemy in sight"
    return f"{the_map}: your {counted(len(view.units), 'unit')}, and {enemies}."


def _centre(square: Square, shift: Point = (0, 0)) -> Point:
    x, y = xy(square)
    return x * SIDE + shift[0], y * SIDE + shift[1]


def _date(glimpse: Glimpse) -> str:
    return f"in round {glimpse.round}" if glimpse.round else "at the start"


def _cities(state: State, view: View) -> dict[Square, City]:
    if view.seat is not None:
        return state.cities
    capitals = [(seat, view.board.capitals[seat]) for seat in view.living]
    return {square: City(square, "Capital", seat, capital=True) for seat, square in capitals}


def _city(scene: _Scene, city: City, memory: Glimpse | None) -> Element:
    whose = next((scene.state.setup.names[seat] for seat in scene.view.living if seat == city.owner), "Nobody")
    title = f"{whose}'s {'capital' if city.capital else 'city'} at {city.square}"
    if scene.view.seat is not None:
        title += f", {city.name}{f', as it was {_date(memory)}' if memory else ''}: {fabric(city)}"
    sign, place = symbols.city(city.capital), placed(_centre(city.square))
    return tag("g", tag("title", text=f"{title}."), sign, transform=place, data_place=city.square)


def _tokens(scene: _Scene) -> dict[Square, dict[Seat, Element]]:
    view, tokens = scene.view, defaultdict[Square, dict[Seat, Element]](dict)
    if view.seat is None:
        return {}
    posts = defaultdict[Square, list[Group]](list)
    for group in groups_of(scene.state, view.seat):
        posts[group.square] += [] if group.is_joining else [group]
    side = scene.state.sides[view.seat]
    for square in side.posts:
        tokens[square][view.seat] = _own(square, side.at(square), posts[square])
    for glimpses, remembered in ((view.sight, False), (view.memories, True)):
        for glimpse in glimpses:
            for owner in sorted({group.owner for group in glimpse.forces}.intersection(view.living)):
                tokens[glimpse.square][owner] = _enemy(scene, glimpse, owner, remembered)
    return dict(tokens)


def _populate(scene: _Scene) -> None:
    view, cities, tokens = scene.view, _cities(scene.state, scene.view), _tokens(scene)
    memories = {memory.square: memory for memory in view.memories}
    for square in sorted({*cities, *tokens}, key=xy):
        city, here, memory, centre = cities.get(square), tokens.get(square, {}), memories.get(square), _centre(square)
        for token, (shift, scale) in zip(here.values(), symbols.places(len(here), bool(city)), strict=True):
            token.set("transform", placed(_centre(square, shift), scale))
        scene.things[square] = [*([_city(scene, city, memory)] if city else []), *here.values()]
        marks = scene.marks[square] = [symbols.underfoot(scene.state.ground(square), centre)]
        if city and city.owner is not None and city.owner in view.living and list(here) != [city.owner]:
            marks.append(tag("g", symbols.owner(LIVERIES[city.owner], len(here)), transform=placed(centre)))
        if memory and memory.round:
            marks.append(symbols.date(memory.round, _centre(square, (0, 25))))


def _own(square: Square, units: Sequence[Unit], groups: Sequence[Group]) -> Element:
    """It goes by its group's name if that is all there is here, unless that looks like a template's gap."""
    names = [str(pick) for group in groups if len(group.units) == len(units) for pick in group.picks]
    who = names[0] if len(names) == 1 and "{" not in names[0] else f"all at {square}"
    named = "".join(f"{group.name}, " for group in groups[:3] if group.name and group.name != group.units[0].kind)
    return tag(
        "g",
        tag("title", text=f"{square}: {named}{roster(units)}."),
        *symbols.force(LIVERIES[units[0].owner], len(units)),
        data_piece=who,
        data_place=square,
        data_on_place=f"move {who} to {{place}}",
    )


def _enemy(scene: _Scene, glimpse: Glimpse, owner: Seat, remembered: bool) -> Element:
    groups = [group for group in glimpse.forces if group.owner == owner]
    date = f", {_date(glimpse)}" * remembered
    return tag(
        "g",
        tag("title", text=f"{glimpse.square}{date}: {forces(scene.state.setup, groups)}."),
        *symbols.force(LIVERIES[owner], sum(group.count for group in groups), remembered),
        data_piece=glimpse.square,
        data_place=glimpse.square,
    )


def _busiest(scene: _Scene, top: float) -> _Panel:
    """The window with most of the seat's own squares, and above all of those where the enemy is."""
    view = scene.view
    weights = Counter({glimpse.square: 10 if glimpse.forces else 1 for glimpse in view.sight})
    weights.update(dict.fromkeys(scene.battles, 10))

    def window(middle: float, most: int) -> range:
        first = max(1, min(most - _CLOSE_UP + 1, round(middle - (_CLOSE_UP - 1) / 2)))
        return range(first, min(most + 1, first + _CLOSE_UP))

    def around(x: float, y: float) -> _Panel:
        return _Panel(window(x, view.board.width), window(y, view.board.height), top)

    candidates = [around(*xy(square)) for square, _ in weights.most_common(40)] or [around(1, 1)]
    best = max(candidates, key=lambda panel: sum(weight for square, weight in weights.items() if square in panel))
    xs, ys = zip(*([xy(square) for square in weights if square in best] or [(1, 1)]), strict=True)
    return around((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2)


def _frame(whole: _Panel, near: _Panel) -> Element:
    x, y = _centre(at(near.columns[0], near.rows[0]), (-SIDE / 2, -SIDE / 2))
    width, height = SIDE * len(near.columns), SIDE * len(near.rows)
    box = tag("rect", x=x, y=y, width=width, height=height, fill="none", stroke=INK, stroke_width=1.5 / whole.scale)
    return art.overlay(tag("g", box, transform=placed(whole.origin, whole.scale)))


def _panel(scene: _Scene, panel: _Panel) -> list[Element]:
    view = scene.view
    grounds = [scene.state.ground(at(x, y)) for y in panel.rows for x in panel.columns]
    seen = {glimpse.square for glimpse in view.sight}
    memories = {memory.square: memory for memory in view.memories if memory.round}
    fog = {"remembered": list[Point](), "never seen": list[Point]()}
    for square in (ground.square for ground in grounds if ground.square not in seen):
        fog["remembered" if square in memories else "never seen"].append(_centre(square))
    marches = [
        art.arrow([*map(_centre, run)], LIVERIES[view.seat or 0].line, 18 * (run[-1] in scene.things))
        for path in scene.marches
        for run in art.runs(path, panel.__contains__)
    ]
    drawn = tag(
        "g",
        *_squares(grounds, memories),
        art.overlay(
            *symbols.scenery((ground, _centre(ground.square)) for ground in grounds),
            *(symbols.veil(kind, centres) for kind, centres in fog.items() if view.seat is not None),
            *symbols.features((ground, _centre(ground.square)) for ground in grounds),
            *marches,
            *(tag("g", symbols.battle(), transform=placed(_centre(s))) for s in scene.battles if s in panel),
        ),
        *(thing for square, things in scene.things.items() if square in panel for thing in things),
        art.overlay(*(mark for square, marks in scene.marks.items() if square in panel for mark in marks)),
        transform=placed(panel.origin, panel.scale),
    )
    return [drawn, art.overlay(*_coordinates(panel))]


def _squares(grounds: Iterable[Ground], memories: dict[Square, Glimpse]) -> Iterator[Element]:
    by_terrain = defaultdict[str, list[Element]](list)
    for ground in grounds:
        square, (x, y) = ground.square, _centre(ground.square, (-SIDE / 2, -SIDE / 2))
        title = tag("title", text=f"{square}, last seen {_date(memories[square])}.") if square in memories else None
        by_terrain[ground.terrain].append(tag("rect", title, x=x, y=y, width=SIDE, height=SIDE, data_place=square))
    for terrain, squares in by_terrain.items():
        yield tag("g", *squares, fill=symbols.TERRAIN[terrain].fill, stroke=INK, stroke_opacity=0.22)


def _coordinates(panel: _Panel) -> Iterator[Element]:
    (left, top), side = panel.origin, SIDE * panel.scale
    every = 1 if side >= 21 else 2 if side >= 11 else 5
    edge = (WIDTH - side * len(panel.columns) - _MARGIN) / 2
    for x in (x for x in panel.columns if x % every == 0):
        for y in (panel.top + _MARGIN / 2, panel.bottom - _MARGIN / 2):
            yield label(x, (left + side * x, y), 16, FAINT)
    for row in (row for row in panel.rows if row % every == 0):
        yield from (label(row, (across, top + side * row), 16, FAINT) for across in (edge, WIDTH - edge))


def _legend(desk: Desk[View], scene: _Scene) -> list[list[Key]]:
    view, state = scene.view, scene.state
    own, playing = LIVERIES[view.seat or 0], view.seat in view.living
    rival = LIVERIES[next((seat for seat in view.living if seat != view.seat), 0)]
    dated = any(memory.round and (memory.forces or memory.city) for memory in view.memories)
    things = [
        (symbols.city(True), "capital"),
        *[(symbols.city(False), "city")] * any(not city.capital for city in state.cities.values()),
        *[(tag("g", *symbols.force(own, 12)), "number of units")] * bool(view.units),
        *[(rival.ghost(), "as last seen")] * any(memory.forces for memory in view.memories),
        *[(tag("g", symbols.date(3, (0, 0)), transform=placed((0, 0), 1.4)), "seen in round 3")] * dated,
        *[art.move_key()] * bool(scene.marches),
        *[(tag("g", symbols.battle(), transform=placed((0, 0), 0.7)), "battle")] * bool(scene.battles),
    ]
    plain = symbols.TERRAIN["plain"].fill
    fog = [
        (art.swatch(plain), "in sight"),
        *((art.swatch(plain, symbols.veil(kind, [(0, 0)])), kind) for kind in ("remembered", "never seen")),
    ]
    grounds = [state.ground(at(x + 1, y + 1)) for y in range(view.board.height) for x in range(view.board.width)]
    sides = [(LIVERIES[seat].token(), art.whose(desk, seat)) for seat in sorted(view.living)]
    return [sides, things, fog * playing, symbols.key(grounds)]
