"""Choose which moves and steps to compare with their twins, so that every kind is tried and few are tried often."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from pbem.playtest.leaks.comparison import Comparison, Move
from pbem.playtest.leaks.heard import Heard
from pbem.playtest.leaks.twins import Action, Twins, playing

# How many twins to run the first, second... time that a kind of step tells a kind of thing, and after those one time
# in RARELY. A leak is nearly always a new kind, and most often a private one.
PRIVATE_TRIES, PUBLIC_TRIES, MOVE_TRIES, RARELY = (4, 3, 2, 2, *[1] * 8), (2, 1, 1, 1, 1), (1, 1), 30
# A sound game seldom tells a fact that changes what is hidden, so the first few of a kind get many more.
WRITING_TRIES = (12, 12, 8, 8, *[4] * 8)
# A game whose views are this short in print is cheap to run, and gets so many times the effort.
SMALL_VIEW, SMALL_EFFORT = 600, 6
# How many suspicions of one kind are followed up.
SUSPICIONS = 3


class MoveLeaks:
    def __init__(self, twins: Twins) -> None:
        self.twins = twins
        self.steps = self.compared = 0
        self.effort = SMALL_EFFORT
        self._met, self._suspected = Counter[Any](), Counter[Any]()

    def check(self, action: Action) -> None:
        whole, steps = action.traced()
        move = Move(self.twins, action, whole)
        if whole.play.pending.ending:
            return
        readers = [*playing(whole.play), None]
        if self.effort > 1 and len(repr(whole.play.ruleset.view(whole.play.state, readers[0]))) > SMALL_VIEW:
            self.effort = 1
        for step, decision in steps:
            self.steps += 1
            # The first in line get most of the tries.
            self.twins.random.shuffle(readers)
            for reader in readers:
                self._try(step, Heard(decision, reader, False, step.play), move)
        for reader in readers:
            self._try(action, Heard(whole, reader, True, action.play), move)

    def _tries(self, kind: tuple[Any, ...], plan: Sequence[int]) -> int:
        met = self._met[kind] // self.effort
        self._met[kind] += 1
        return plan[met] * min(self.effort, 2) if met < len(plan) else self.twins.random.randrange(RARELY) < self.effort

    def _try(self, action: Action, heard: Heard, move: Move) -> None:
        changes = self.twins.changes(heard.decision, heard.reader)
        kinds = [((*kind, *changes), plan) for kind, plan in _kinds(action, heard)]
        tries = max((self._tries(kind, plan) for kind, plan in kinds), default=0)
        if not tries:
            return
        case = Comparison(move, action, heard.reader)
        if action.alone and (writing := [(kind, "writes") for kind, _ in kinds if kind[1] in case.writers]):
            tries = max(tries, *(self._tries(kind, WRITING_TRIES) for kind in writing))
            kinds += [(kind, WRITING_TRIES) for kind in writing]
        for name, change in (each for _ in range(tries) for each in case.changes().items()):
            if not (twin := case.twin(change)):
                continue
            self.compared += 1
            if not case.is_suspect(twin):
                continue
            if change == "secrets":
                case.check_unmeant(twin)
            if min(self._suspected[kind, name] for kind, _ in kinds) < SUSPICIONS * self.effort:
                self._suspected.update((kind, name) for kind, _ in kinds)
                case.check_given_away(twin, change)


def _kinds(action: Action, heard: Heard) -> Iterator[tuple[tuple[Any, ...], Sequence[int]]]:
    """The kinds of thing that are told, each with its tries."""
    if not action.alone:
        yield (heard.reader is None, *map(type, heard.routes["pending step"][-1:])), MOVE_TRIES
        return
    source = action.interrupt.order if action.interrupt else None if action.act else action.play.pending.steps[-1]
    for fact, audience in dict.fromkeys((type(told.fact), told.to and len(told.to)) for told in heard.facts):
        yield (type(source), fact, audience), PRIVATE_TRIES if audience else PUBLIC_TRIES
    for route in ("refusal", "question"):
        if heard.routes[route]:
            yield (type(source), route), PRIVATE_TRIES
