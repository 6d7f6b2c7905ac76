"""The fogged map as a picture. A square gets one token for each side in it, however many units that stands for.

A map too large to read on a phone is followed by a close-up of where most is happening.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from pbem.engine import Desk, Fact, Picture, Seat, counted
from pbem.engine.render import (
    INK,
    SIDE_STYLES,
    WIDTH,
    Key,
    Panel,
    Point,
    arrow,
    clickable,
    framed,
    label,
    move_key,
    overlay,
    placed,
    player_label,
    runs,
    swatch,
    tag,
)
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.board import Square, xy
from pbem.games.lshtg.model.labels import forces, roster
from pbem.games.lshtg.model.pieces import City, Glimpse, Unit
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.model.view import View
from pbem.games.lshtg.reports import symbols
from pbem.games.lshtg.reports.sections.forces import Group, fabric, mark_name
from pbem.games.lshtg.reports.sections.forces import groups as groups_of

# In squares: the widest map that is legible whole, and the side of a close-up.
_LEGIBLE, _CLOSE_UP = 24, 14
_MOST_ARROWS = 40


@dataclass
class _Scene:
    """All that is to be drawn, whichever panel it falls in."""

    state: State
    view: View
    whole: Panel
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
    whole = Panel(board.grid, range(board.width), range(board.height))
    scene = _Scene(desk.imagine(), view, whole, marches=list(dict.fromkeys(paths))[-_MOST_ARROWS:])
    scene.battles = list(dict.fromkeys(fact.square for fact in lately if isinstance(fact, facts.Fought)))
    _populate(scene)
    parts, bottom = _panel(scene, whole), whole.bottom
    if board.width > _LEGIBLE and view.seat in view.living:
        near = _busiest(scene, bottom + 26)
        first, *_, last = near
        parts += [_frame(whole, near), label(f"Close-up: {first} to {last}", (WIDTH / 2, bottom + 12), 19, bold=True)]
        parts, bottom = [*parts, *_panel(scene, near)], near.bottom
    return framed(parts, bottom, _legend(desk, scene), _alt(view))


def _alt(view: View) -> str:
    the_map = f"The map, {view.board.width} by {view.board.height}" + f", in round {view.round}" * bool(view.round)
    if not view.units:
        return f"{the_map}, with the capitals."
    contacts = sum(bool(glimpse.forces) for glimpse in view.sight)
    enemies = f"enemies in sight in {counted(contacts, 'square')}" if contacts else "no enemy in sight"
    return f"{the_map}: your {counted(len(view.units), 'unit')}, and {enemies}."


def _centre(scene: _Scene, square: Square, shift: Point = (0, 0)) -> Point:
    x, y = scene.whole.centre(square)
    return x + shift[0], y + shift[1]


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
    sign, place = symbols.city(city.capital), placed(_centre(scene, city.square))
    if scene.view.seat is not None and city.owner == scene.view.seat:
        return clickable(city.name, city.square, sign, title=f"{title}.", transform=place)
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
        city, here, memory, centre = (
            cities.get(square),
            tokens.get(square, {}),
            memories.get(square),
            _centre(scene, square),
        )
        for token, (shift, scale) in zip(here.values(), symbols.places(len(here), bool(city)), strict=True):
            token.set("transform", placed(_centre(scene, square, shift), scale))
        scene.things[square] = [*([_city(scene, city, memory)] if city else []), *here.values()]
        marks = scene.marks[square] = [symbols.underfoot(scene.state.ground(square), centre)]
        if city and city.owner is not None and city.owner in view.living and list(here) != [city.owner]:
            marks.append(tag("g", symbols.owner(SIDE_STYLES[city.owner], len(here)), transform=placed(centre)))
        if memory and memory.round:
            marks.append(symbols.date(memory.round, _centre(scene, square, (0, 25))))


def _own(square: Square, units: Sequence[Unit], groups: Sequence[Group]) -> Element:
    who = mark_name(square, units, groups)
    named = "".join(f"{group.name}, " for group in groups[:3] if group.name and group.name != group.units[0].kind)
    return clickable(
        who,
        square,
        *symbols.force(SIDE_STYLES[units[0].owner], len(units)),
        title=f"{square}: {named}{roster(units)}.",
        on_place=f"move {who} to {{place}}",
    )


def _enemy(scene: _Scene, glimpse: Glimpse, owner: Seat, remembered: bool) -> Element:
    groups = [group for group in glimpse.forces if group.owner == owner]
    date = f", {_date(glimpse)}" * remembered
    return clickable(
        glimpse.square,
        glimpse.square,
        *symbols.force(SIDE_STYLES[owner], sum(group.count for group in groups), remembered),
        title=f"{glimpse.square}{date}: {forces(scene.state.setup, groups)}.",
    )


def _busiest(scene: _Scene, top: float) -> Panel:
    """The window with most of the seat's own squares, and above all of those where the enemy is."""
    view = scene.view
    weights = Counter({glimpse.square: 10 if glimpse.forces else 1 for glimpse in view.sight})
    weights.update(dict.fromkeys(scene.battles, 10))

    def window(middle: float, most: int) -> range:
        first = max(1, min(most - _CLOSE_UP + 1, round(middle - (_CLOSE_UP - 1) / 2)))
        return range(first - 1, min(most, first - 1 + _CLOSE_UP))

    def around(x: float, y: float) -> Panel:
        return Panel(view.board.grid, window(x, view.board.width), window(y, view.board.height), top)

    candidates = [around(*xy(square)) for square, _ in weights.most_common(40)] or [around(1, 1)]
    best = max(candidates, key=lambda panel: sum(weight for square, weight in weights.items() if square in panel))
    xs, ys = zip(*([xy(square) for square in weights if square in best] or [(1, 1)]), strict=True)
    return around((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2)


def _frame(whole: Panel, near: Panel) -> Element:
    x, y, width, height = near.box
    box = tag("rect", x=x, y=y, width=width, height=height, fill="none", stroke=INK, stroke_width=1.5 / whole.scale)
    return overlay(whole.group(box))


def _panel(scene: _Scene, panel: Panel) -> list[Element]:
    view = scene.view
    grounds = [scene.state.ground(square) for square in panel]
    seen = {glimpse.square for glimpse in view.sight}
    memories = {memory.square: memory for memory in view.memories if memory.round}
    fog = {"remembered": list[Point](), "never seen": list[Point]()}
    for square in (ground.square for ground in grounds if ground.square not in seen):
        fog["remembered" if square in memories else "never seen"].append(panel.centre(square))
    marches = [
        arrow([*map(panel.centre, run)], SIDE_STYLES[view.seat or 0].line, 18 * (run[-1] in scene.things))
        for path in scene.marches
        for run in runs(path, panel.__contains__)
    ]
    kinds = {ground.square: symbols.kind(ground) for ground in grounds}
    titles = {s: f"{s}: {kinds[s]}, last seen {_date(memory)}." for s, memory in memories.items() if s in kinds}
    drawn = panel.group(
        panel.ground({ground.square: symbols.TERRAIN[ground.terrain].fill for ground in grounds}, titles, 0.22, kinds),
        overlay(
            *symbols.scenery((ground, panel.centre(ground.square)) for ground in grounds),
            *(symbols.fog(kind, centres) for kind, centres in fog.items() if view.seat is not None),
            *symbols.features((ground, panel.centre(ground.square)) for ground in grounds),
            *marches,
            *(panel.put(symbols.battle(), square) for square in scene.battles),
        ),
        *(thing for square, things in scene.things.items() if square in panel for thing in things),
        overlay(*(mark for square, marks in scene.marks.items() if square in panel for mark in marks)),
    )
    return [drawn, overlay(*panel.column_labels(), *panel.row_labels())]


def _legend(desk: Desk[View], scene: _Scene) -> list[list[Key]]:
    view, state = scene.view, scene.state
    own, playing = SIDE_STYLES[view.seat or 0], view.seat in view.living
    rival = SIDE_STYLES[next((seat for seat in view.living if seat != view.seat), 0)]
    dated = any(memory.round and (memory.forces or memory.city) for memory in view.memories)
    things = [
        (symbols.city(True), "capital"),
        *[(symbols.city(False), "city")] * any(not city.capital for city in state.cities.values()),
        *[(tag("g", *symbols.force(own, 12)), "number of units")] * bool(view.units),
        *[(rival.ghost(), "as last seen")] * any(memory.forces for memory in view.memories),
        *[(tag("g", symbols.date(3, (0, 0)), transform=placed((0, 0), 1.4)), "seen in round 3")] * dated,
        *[move_key()] * bool(scene.marches),
        *[(tag("g", symbols.battle(), transform=placed((0, 0), 0.7)), "battle")] * bool(scene.battles),
    ]
    plain = symbols.TERRAIN["plain"].fill
    fog = [
        (swatch(plain), "in sight"),
        *((swatch(plain, symbols.fog(kind, [(0, 0)])), kind) for kind in ("remembered", "never seen")),
    ]
    grounds = [state.ground(square) for square in scene.whole]
    sides = [
        (SIDE_STYLES[seat].token(), player_label(desk.setup.names[seat], seat == desk.seat))
        for seat in sorted(view.living)
    ]
    return [sides, things, fog * playing, symbols.key(grounds)]
