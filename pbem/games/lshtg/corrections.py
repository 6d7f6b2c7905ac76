"""What a ruling can put right, and how that is typed. Everyone reads a ruling, so each names its player."""

import re
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from pbem.engine import Correction, Verb, tidy
from pbem.games.lshtg.board import Square
from pbem.games.lshtg.figures import Amount, Exact, Name
from pbem.games.lshtg.orders import Pick
from pbem.games.lshtg.words import NUMBER, SQUARE, Words, match, number, plain


class SetCoin(Correction, frozen=True):
    player: str
    coin: Exact

    def __str__(self) -> str:
        return f"set coin of {self.player} to {self.coin}"


class SetWounds(Correction, frozen=True):
    player: str
    units: Pick
    wounds: Amount

    def __str__(self) -> str:
        return f"set wounds of {self.player}'s {self.units} to {self.wounds}"


class SetWalls(Correction, frozen=True):
    """The HP of all its layers together. The inner ones are filled first."""

    at: Square
    hp: Amount

    def __str__(self) -> str:
        return f"set walls at {self.at} to {self.hp}"


class ShiftUnits(Correction, frozen=True):
    player: str
    units: Pick
    to: Square

    def __str__(self) -> str:
        return f"move {self.player}'s {self.units} to {self.to}"


class RemoveUnits(Correction, frozen=True):
    player: str
    units: Pick

    def __str__(self) -> str:
        return f"remove {self.player}'s {self.units}"


class RestoreUnits(Correction, frozen=True):
    """They come with the exp that reaches `level`."""

    player: str
    kind: Name
    count: Annotated[int, Meta(ge=1, le=9999)]
    at: Square
    level: Annotated[int, Meta(ge=1, le=5)] = 1

    def __str__(self) -> str:
        level = f" level {self.level}" * (self.level > 1)
        return f"restore {self.player}'s {self.count} {self.kind} at {self.at}{level}"


def verbs(words: Words, names: Sequence[str]) -> list[Verb[Correction]]:
    forms = {re.escape(plain(form)): name for name in names for form in (name, tidy(name)) if form.strip()}
    player = f"({'|'.join(sorted(forms, key=len, reverse=True))})"
    whose = rf"{player}(?:'s|')? "

    def named(typed: str) -> str:
        return next(name for form, name in forms.items() if re.fullmatch(form, typed, re.I))

    def coin(text: str) -> Correction | None:
        amount = rf"({NUMBER})(/[1-9]\d?)?"
        found = match(rf"(?:the )?coin of {player} to {amount}", text) or match(rf"{whose}coin to {amount}", text)
        return SetCoin(named(found[1]), f"{number(found[2])}{found[3] or ''}") if found else None

    def wounds(text: str) -> Correction | None:
        found = match(rf"(?:the )?wounds of {whose}(.+) to ({NUMBER})", text)
        units = found and words.pick(found[2])
        return SetWounds(named(found[1]), units, number(found[3])) if found and units else None

    def walls(text: str) -> Correction | None:
        found = match(rf"(?:the )?walls (?:at|of) ({SQUARE}) to ({NUMBER})", text)
        return SetWalls(found[1], number(found[2])) if found else None

    def move(text: str) -> Correction | None:
        found = match(rf"{whose}(.+) to ({SQUARE})", text)
        units = found and words.pick(found[2])
        return ShiftUnits(named(found[1]), units, found[3]) if found and units else None

    def remove(text: str) -> Correction | None:
        found = match(rf"{whose}(.+)", text)
        units = found and words.pick(found[2])
        return RemoveUnits(named(found[1]), units) if found and units else None

    def restore(text: str) -> Correction | None:
        if not (found := match(rf"{whose}(?:([1-9]\d{{0,3}}) )?(.+) at ({SQUARE})(?: level ([1-5]))?", text)):
            return None
        kind = words.kinds.find(found[3])
        return RestoreUnits(named(found[1]), kind, int(found[2] or 1), found[4], int(found[5] or 1))

    return [
        Verb(("set",), "set coin of PLAYER to NUMBER", "A player's coin.", coin),
        Verb(("set",), "set wounds of PLAYER's UNITS to NUMBER", "The damage that units have taken.", wounds),
        Verb(("set",), "set walls at X,Y to HP", "The HP of a city's walls, all layers together.", walls),
        Verb(("move",), "move PLAYER's UNITS to X,Y", "Put units in another square, without a battle.", move),
        Verb(("remove",), "remove PLAYER's UNITS", "Take units off the map.", remove),
        Verb(("restore",), "restore PLAYER's [NUMBER] TYPE at X,Y [level N]", "Undo deaths.", restore),
    ]
