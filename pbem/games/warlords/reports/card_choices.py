"""The legal ways to play one card or ability: its targets, its X and its options."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from pbem.engine import Choice, ChoiceGroup, IllegalOrder
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import span
from pbem.games.warlords.model.state import Action, Mark
from pbem.games.warlords.rules import abilities, casting, naming, targeting
from pbem.games.warlords.rules.definitions import Aim
from pbem.games.warlords.rules.plays import Offer
from pbem.games.warlords.rules.queries import FORBIDS

# The list of everything has so many squares for one play, and no list has a greater X.
_USUAL_SQUARES, _MOST_X = 4, 40
# A spell for two squares is listed from so many of the first.
_FIRST_SQUARES = 8


class PlayChoices:
    """`serial` is that of the real game. A spell that only a draft has cast may get another number, so it has none."""

    def __init__(self, offer: Offer, serial: int) -> None:
        self.serial = serial
        self.offer, self.state, self.playable = offer, offer.state, offer.playable
        self.aims = targeting.aims_of(self.playable)
        self.card = offer.bare.card if isinstance(offer.bare, orders.Cast) else None
        action = offer.action
        # A spell that a piece bears is reached through that piece.
        bearer = self.state.pieces.get(action.piece or "")
        self.piece = bearer.id if bearer and bearer.controller == action.seat else None
        self._too_dear = _MOST_X + 1
        self._rest: list[Iterator[Choice]] = []

    def group(self) -> ChoiceGroup:
        name = self.card or self.piece or self.offer.action.name or ""
        is_open = any(aim.count in ("many", "any") or aim.retargets for aim in self.aims)
        is_open |= any(aim.count == "optional" for aim in self.aims[1:]) or bool(self.playable.x)
        is_open |= len(self.aims) > 1 and any(mark.square for mark in islice(self._pool(self.aims[0]), 1))
        return ChoiceGroup([name], self._usual(), chain.from_iterable(self._rest), is_open)

    def _pool(self, aim: Aim) -> Iterator[Mark]:
        return iter(aim.pool(self.state, self.offer.action))

    def _usual(self) -> Iterator[Choice]:
        """One way for each first target. The other ways are left in `_rest`."""
        action, squares = self.offer.action, 0
        starts = [action] if not self.aims or self.aims[0].count in ("optional", "any") else []
        if self.aims and self.aims[0].count != "any":
            starts += [replace(action, marks=(mark,)) for mark in self._marks(action, self.aims[0])]
        for start in starts:
            squares += bool(start.squares)
            if len(self.aims) > 1 and squares > _FIRST_SQUARES:
                return
            self._rest.append(ways := self._ways(start))
            if squares <= _USUAL_SQUARES or not start.squares:
                yield from islice(ways, 1)

    def _marks(self, action: Action, aim: Aim) -> list[Mark]:
        """The likely side first, and squares by their distance from what the play concerns."""
        state, marks = self.state, list(targeting.legal_marks(self.state, action, aim))
        pieces = [*(state.pieces[id] for id in action.targets), state.warlord_of(action.seat)]
        near = next(iter(action.squares), pieces[0].square)
        return sorted(marks, key=lambda m: span(m.square, near) if m.square else self._is_unlikely(aim, m))

    def _is_unlikely(self, aim: Aim, mark: Mark) -> bool:
        return bool(mark.piece) and (naming.side_of(self.state, mark) == self.offer.action.seat) != aim.friendly

    def _aimed(self, action: Action, aims: Sequence[Aim]) -> Iterator[Action]:
        if not aims or aims[0].count in ("optional", "any"):
            yield action
            return
        for mark in self._marks(action, aims[0]):
            yield from self._aimed(replace(action, marks=(*action.marks, mark)), aims[1:])

    def _ways(self, start: Action) -> Iterator[Choice]:
        state, playable = self.state, self.playable
        has_say = playable.objection or playable.extra or any(aim.together for aim in self.aims) or any(FORBIDS(state))
        passed = False
        for aimed in self._aimed(start, self.aims[1:] if start.marks else ()):
            for x in self._amounts(aimed):
                sized = replace(aimed, x=x or playable.usual_x or 0)
                for words in playable.options(state, sized) if playable.options else [()]:
                    for marks in self._new_targets(replace(sized, words=words)):
                        order = self._order((*aimed.marks, *marks), x, words)
                        # Where no rule has more to say, one legal square is as good as another.
                        if (passed and not has_say and aimed.marks[-1].square) or self._is_legal(order):
                            passed = bool(aimed.squares) and not playable.x
                            yield self._choice(order, (*aimed.marks, *marks))

    def _order(self, marks: Sequence[Mark], x: int | None, words: Sequence[str]) -> orders.Cast | orders.Activate:
        order = self.offer.order(marks, x, words)
        if any((mark.effect or 0) > self.serial for mark in marks):
            aims = zip(order.targets, marks, strict=True)
            names = (replace(named, number=None) if (m.effect or 0) > self.serial else named for named, m in aims)
            order = replace(order, targets=tuple(names))
        if isinstance(order, orders.Activate) and (effect := self.offer.action.effect):
            # "Use Absorb 13" would look like an amount, so a number is given only to tell two apart.
            is_only = [each.name for each in self.state.effects].count(order.source.name or "") == 1
            order = (
                replace(order, source=replace(order.source, number=None)) if is_only or effect > self.serial else order
            )
        return order

    def _amounts(self, action: Action) -> Iterator[int | None]:
        """The usual one, or just enough to kill; then the others, from the greatest down."""
        playable = self.playable
        if not playable.x or playable.given_x or (playable.usual_x or 0) > _MOST_X:
            yield None
            return
        most = min(_MOST_X, 2 * self.state.minds[action.mind].points + 8)
        lives = [self.state.pieces[id].life for id in action.targets[:1] if not self.aims[0].friendly]
        yield from [None] * (playable.usual_x is not None)
        for x in dict.fromkeys((*lives, *range(most, -1, -1))):
            if x in playable.x and x != playable.usual_x and x < self._too_dear:
                yield x

    def _new_targets(self, action: Action) -> Iterator[tuple[Mark, ...]]:
        yield ()
        other = targeting.reaimed(self.state, action) if self.aims and self.aims[0].retargets else None
        if other and (aims := targeting.playable_of(other).aims) and aims[0].count != "any":
            yield from ((mark,) for mark in targeting.legal_marks(self.state, other, aims[0]) if not mark.square)

    def _is_legal(self, order: orders.Cast | orders.Activate) -> bool:
        try:
            if isinstance(order, orders.Cast):
                casting.cast_as_written(self.state, self.offer.action.seat, order)
            else:
                abilities.activate(self.state, self.offer.action.seat, order)
        except IllegalOrder as error:
            if error.code == "card.too_dear" and order.x:
                self._too_dear = order.x
            return False
        return True

    def _choice(self, order: orders.Cast | orders.Activate, marks: Sequence[Mark]) -> Choice:
        place = next((mark.square for mark in reversed(marks) if mark.square), None)
        target = next((mark.piece for mark in marks if mark.piece), None)
        unlikely = bool(marks) and self._is_unlikely(self.aims[0], marks[0])
        return Choice(order, self.piece, place, target, self.card, unlikely=unlikely)
