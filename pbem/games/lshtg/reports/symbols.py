"""The signs of the map's picture. Each is drawn around the centre of a square."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from pbem.engine.render import (
    ATTACK,
    HILL,
    INK,
    PLAIN,
    WATER,
    WHITE,
    WOODS,
    Key,
    Point,
    SideStyle,
    TerrainStyle,
    label,
    pill,
    placed,
    repeated,
    tag,
)
from pbem.games.lshtg.model.board import Ground

TERRAIN = {
    "plain": PLAIN,
    "forest": WOODS,
    "hill": HILL,
    "valley": TerrainStyle("#dcecb4", "m-12-4q12 18 24 0", "#7d9a48"),
    "water": WATER,
    "mountain": TerrainStyle("#b4b0c0", "m-14 11l9-21l6 12l4-6l9 15z", "#4a4540"),
    "lava": TerrainStyle("#ee8a55", "m-13 4l6-9l7 10l7-10l6 9", "#8f2408"),
}
_FOG = {"remembered": 0.14, "never seen": 0.36}
_WALLS = "M-21 20v-41h9v5h7v-5h10v5h7v-5h9v41z"
_BURST = "M0-32l8 12l15-3l-3 15l12 8l-12 8l3 15l-15-3l-8 12l-8-12l-15 3l3-15l-12-8l12-8l-3-15l15 3z"


class _Feature(NamedTuple):
    shape: str
    fill: str


_FEATURES = {
    "farm": _Feature("m-11-9h22v18h-22zm0 6h22m-22 6h22", "#f5d45c"),
    "mine": _Feature("m0-12l11 12l-11 12l-11-12z", "#2f2f35"),
    "old mine": _Feature("m0-12l11 12l-11 12l-11-12z", WHITE),
    "item": _Feature("m0-13l4 9l9 4l-9 4l-4 9l-4-9l-9-4l9-4z", "#f0a8f5"),
}


def _feature(ground: Ground) -> str:
    return "item" if ground.cache or ground.items else ground.site


def kind(ground: Ground) -> str:
    return ", ".join(dict.fromkeys(filter(None, (ground.terrain, ground.site, _feature(ground)))))


def scenery(grounds: Iterable[tuple[Ground, Point]]) -> Iterator[Element | None]:
    bare = [(ground.terrain, centre) for ground, centre in grounds if not _feature(ground)]
    return (look.marks(centre for terrain, centre in bare if terrain == name) for name, look in TERRAIN.items())


def features(grounds: Iterable[tuple[Ground, Point]]) -> Iterator[Element]:
    found = [(name, centre) for ground, centre in grounds if (name := _feature(ground))]
    for name, (shape, fill) in _FEATURES.items():
        if d := repeated(shape, (centre for feature, centre in found if feature == name)):
            yield tag("path", d=d, fill=fill, stroke=INK, stroke_width=1.5)


def underfoot(ground: Ground, centre: Point) -> Element | None:
    """A site that a token would hide."""
    corner = placed((centre[0] + 14, centre[1] - 14), 0.6)
    return tag("g", *features([(ground, (0, 0))]), transform=corner) if _feature(ground) else None


def key(grounds: Sequence[Ground]) -> list[Key]:
    terrains, sited = {g.terrain for g in grounds}, {_feature(g): g for g in grounds}
    return [
        *(look.key(name) for name, look in TERRAIN.items() if name in terrains and look.mark),
        *(
            (tag("g", *features([(sited[name], (0, 0))]), transform=placed((0, 0), 1.4)), name)
            for name in _FEATURES
            if name in sited
        ),
    ]


def fog(kind: str, centres: Sequence[Point]) -> Element | None:
    d = repeated("m-20-20h40v40h-40z", centres)
    return tag("path", d=d, fill="#39414f", fill_opacity=_FOG[kind]) if d else None


def city(capital: bool) -> Element:
    fill, edge = ("#2b2b30", "#ffd84a") if capital else (WHITE, INK)
    return tag("path", d=_WALLS, fill=fill, stroke=edge, stroke_width=2.5)


def owner(side_style: SideStyle, tokens: int) -> Element:
    """A city's owner, in its middle or, if tokens stand there, at a corner where it hides no number."""
    halo = tag("path", d=side_style.shape, stroke=WHITE, stroke_width=10)
    where = {0: placed((0, 2), 0.6), 1: placed((-16, -16), 0.42), 2: placed((15, -15), 0.42)}
    return tag("g", halo, side_style.token(), transform=where.get(tokens, placed((0, -21), 0.3)))


def short(number: int) -> str:
    """In four characters at most, rounded down."""
    return str(number) if number < 1000 else f"{number // 100 / 10:g}k" if number < 10_000 else f"{number // 1000}k"


def force(side_style: SideStyle, count: int, remembered: bool = False) -> list[Element]:
    figure = label(short(count), (0, 0), 25, INK if remembered else side_style.ink, bold=True, room=34)
    return [side_style.ghost() if remembered else side_style.token(), figure]


def places(count: int, in_city: bool) -> Sequence[tuple[Point, float]]:
    """Where so many tokens go in one square, and how large they are."""
    if count <= 1:
        return [((0, 2), 0.82) if in_city else ((0, 0), 0.95)][:count]
    if count == 2:
        return [((-10, -9), 0.76), ((10, 9), 0.76)]
    return [((22 * (index % 2) - 11, 22 * (index // 2) / ((count - 1) // 2) - 11), 0.56) for index in range(count)]


def date(round: int, at: Point) -> Element:
    return pill(f"r{round}", at, 17, INK)


def battle() -> Element:
    return tag("path", d=_BURST, fill="#ffd84a", stroke=ATTACK, stroke_width=2.5)
