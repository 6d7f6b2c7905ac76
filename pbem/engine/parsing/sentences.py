"""Find the likeliest way to cover a sentence with clauses, and leave over what no clause can use."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from pbem.engine.orders import End
from pbem.engine.parsing import remarks
from pbem.engine.parsing.clauses import SKIPPED, WRONG_SIDE, Draft, Filler
from pbem.engine.parsing.context import Context, completed, least_cost
from pbem.engine.parsing.forms import Clause, Form
from pbem.engine.parsing.nouns import Nouns
from pbem.engine.parsing.scope import PLAYER, PRONOUN, UNNAMED
from pbem.engine.parsing.terms import Terms

# Two readings that are closer in cost than this are equally likely.
_TIE = 0.35
_CLAUSE, _RUN_ON, _REASON, _LEFT_OVER, _NAME_LEFT_OVER = 1.0, 2.0, 5.0, 3.0, 9.0
_REMARK, _UNUSED_VERB = 5.5, 2.0
_KEPT = 3
# How far beyond the start of a clause its verb is looked for, and the steps allowed for each token.
_VERB_REACH, _STEPS = 400, 1500
_BETWEEN = frozenset(("filler", "too", "joint", "first", "but", "request", "greeting", "sign-off", "and", "pause"))
_JOINING = frozenset(("joint", "but", "and", "pause", "greeting", "sign-off"))


class Placed(NamedTuple):
    """A clause, with the classes of word that led up to it: "if", "when", "else", "but", "first", "request"."""

    clause: Clause
    leads: frozenset[str]
    is_condition: bool
    skipped: tuple[int, ...]
    guessed: bool


class LeftOver(NamedTuple):
    """Tokens in no clause. A `reason` is the tail of an order, as in "before they get killed"."""

    start: int
    stop: int
    is_reason: bool = False
    # Whether it runs into a clause with no comma or the like between.
    touches_before: bool = False
    touches_after: bool = False


Part = Placed | LeftOver


class _Path(NamedTuple):
    parts: tuple[Part, ...]
    context: Context
    leads: frozenset[str] = frozenset()
    is_joined: bool = True

    @property
    def meaning(self) -> tuple[Any, ...]:
        clauses = [part.clause for part in self.parts if isinstance(part, Placed)]
        return tuple(each for clause in clauses for each in (clause.built if not clause.error else [clause.error.code]))


@dataclass(frozen=True)
class Parse:
    """`rival` is a reading that is as likely, and means something else."""

    parts: Sequence[Part]
    cost: float
    context: Context
    rival: Sequence[Any] = ()


class Parser:
    """With `partly`, words may be left over. Without it, `parse` finds nothing unless it can use them all."""

    def __init__(self, terms: Terms, forms: Sequence[Form], conditions: Sequence[Form], *, partly: bool) -> None:
        self.terms, self.forms, self.conditions, self.partly = terms, forms, conditions, partly
        self._drafts: dict[tuple[int, Form], list[Draft]] = {}
        self._nouns, self._remarks = Nouns(terms), dict[int, int | None]()

    def parse(self, start: int, context: Context) -> Parse | None:
        terms, order = self.terms, count()
        self._filler = Filler(self._nouns, 5000 + _STEPS * min(terms.stop - start, 100), skipping=self.partly)
        self._verbs: dict[Form, list[int]] = {}
        for at in range(start, terms.stop):
            for _, sense in terms.at(at):
                for form in terms.words.verbs.get(sense.value, ()) if sense.kind == "word" else ():
                    self._verbs.setdefault(form, []).append(at)
        # A clause is built only once it is among the best to end where it does.
        waiting: list[tuple[int, float, int, _Path, tuple[Draft, int, float] | None]]
        waiting = [(start, 0.0, -1, _Path((), context), None)]
        kept: dict[int, list[tuple[float, _Path]]] = {}
        while waiting:
            at, cost, _, path, unbuilt = heapq.heappop(waiting)
            here = kept.setdefault(at, [])
            if len(here) >= _KEPT + 2 * self.partly or (here and cost > here[0][0] + 2 * SKIPPED):
                continue
            if unbuilt:
                if built := self._built(path, *unbuilt):
                    heapq.heappush(waiting, (at, cost + built[0], next(order), built[1], None))
            elif (at < terms.stop or self._is_whole(path)) and not any(_alike(path, other) for _, other in here):
                here.append((cost, path))
                for end, more, longer, draft in self._longer(at, path):
                    heapq.heappush(waiting, (end, cost + more, next(order), longer, draft))
        if not (ends := kept.get(terms.stop)):
            return None
        (cost, best), *others = ends
        # One clause in the form that `help` gives is not doubted for a way of cutting it up.
        is_plain = is_plain_order(best.parts)
        others = [(other, path) for other, path in others if not is_plain or len(path.parts) <= len(best.parts)]
        rivals = (path.meaning for other, path in others if other < cost + _TIE and path.meaning != best.meaning)
        return Parse(best.parts, cost, best.context, next(rivals, ()))

    def _is_whole(self, path: _Path) -> bool:
        return not path.leads & {"if", "when", "else", "but", "to"}

    def _longer(self, at: int, path: _Path) -> Iterator[tuple[int, float, _Path, tuple[Draft, int, float] | None]]:
        terms, last = self.terms, path.parts[-1] if path.parts else None
        if at == terms.stop:
            return
        if terms.text.opens_line(at):
            path = path._replace(is_joined=True)
        is_amid_talk = isinstance(last, LeftOver) and not path.is_joined
        for end, sense in terms.at(at):
            kind = sense.kind
            is_address = kind in (PLAYER, "addressee") and (path.is_joined or sense.side == "own" or _has_ended(last))
            if kind in _BETWEEN or is_address or (kind in ("if", "when", "else") and self.conditions):
                is_joined = path.is_joined or kind in _JOINING or _opens_wish(terms, at)
                if kind == "pause" and terms.text.tokens[at].key == "(":
                    kind = "aside"
                cost = 0.05 + sense.cost + is_address * (0.1 if path.leads & {"greeting", "sign-off"} else 1.5)
                if kind == "joint" and terms.text.tokens[at].key == "then":
                    kind = "then"
                yield end, cost, path._replace(leads=path.leads | {kind}, is_joined=is_joined), None
            if kind == "reason" and isinstance(last, Placed) and not last.is_condition and not path.leads - {"pause"}:
                if terms.text.tokens[at].key == "to" and end == at + 1:
                    yield end, 0.5, path._replace(leads=frozenset({"to"}), is_joined=True), None
                if self.partly:
                    for stop in self._pauses(end):
                        names = sum(bool(terms.named(each)) for each in range(end, stop))
                        tail = _Path((*path.parts, LeftOver(end, stop, True)), path.context, is_joined=False)
                        yield stop, _REASON + names, tail, None
        is_testing = bool(path.leads & {"if", "when"})
        may_test = is_testing or (isinstance(last, Placed) and last.is_condition and "and" in path.leads)
        is_verb = self._opens_with_verb(at) and not is_testing
        for form in (*(self.conditions if may_test else ()), *(() if is_testing else self.forms)):
            for draft in self._drafts_of(form, at, path.context):
                if (least := least_cost(draft, path.context)) is not None and not (is_amid_talk and _is_slight(draft)):
                    more = _CLAUSE + (0 if path.is_joined or is_testing else _run_on(draft, last))
                    more += _UNUSED_VERB * (is_verb and not draft.verb and "<causative>" not in draft.noise)
                    yield draft.stop, least + more, path, (draft, at, least)
        if self.partly and path.is_joined and not is_testing and (stop := self._remark(at)):
            context = path.context.mentioning(self._nouns.within(at, stop), terms.scope)
            yield stop, _REMARK, _Path(_with_left_over(path, stop), context, is_joined=False), None
        if self.partly and not (isinstance(last, Placed) and not path.is_joined and _is_frail(last.clause)):
            yield self._left_over(at, path)

    def _opens_with_verb(self, at: int) -> bool:
        word, named = self.terms.text.tokens[at].key, self.terms.named(at)
        return not named and any(word in form.words[:1] for form in self.terms.words.verbs.get(word, ()))

    def _remark(self, start: int) -> int | None:
        if start not in self._remarks:
            stop = remarks.part_end(self.terms, start, self.terms.stop)
            self._remarks[start] = stop if remarks.remark(self.terms, start, stop) else None
        return self._remarks[start]

    def _pauses(self, start: int) -> list[int]:
        terms = self.terms
        pause = next((at for at in range(start, terms.stop) if terms.ends(at, "pause", "and", "but")), terms.stop)
        then = next((at for at in range(start, pause) if terms.text.tokens[at].key == "then"), pause)
        return [then]

    def _left_over(self, at: int, path: _Path) -> tuple[int, float, _Path, None]:
        named = self.terms.named(at)
        parts = _with_left_over(path, end := named[0] if named else self.terms.after(at))
        return end, _NAME_LEFT_OVER if named else _LEFT_OVER, _Path(parts, path.context, is_joined=False), None

    def _drafts_of(self, form: Form, at: int, context: Context) -> Sequence[Draft]:
        has_verb = any(at <= place < at + _VERB_REACH for place in self._verbs.get(form, ()))
        is_lent = (context.previous and context.previous.form is form) or (context.verb and context.verb[0] is form)
        if not (has_verb or is_lent or form.verbless is not None):
            return ()
        if (at, form) not in self._drafts:
            self._drafts[at, form] = self._filler.drafts(form, at)
        return self._drafts[at, form]

    def _built(self, path: _Path, draft: Draft, start: int, cost: float) -> tuple[float, _Path] | None:
        context, scope, parts = path.context, self.terms.scope, path.parts
        # In "A to f7, B to f8, and attack", it may be either that attacks.
        context = context._replace(is_crowded=context.is_crowded and "pause" in path.leads)
        if not (clause := completed(draft, start, cost, context, scope)):
            return None
        last = parts[-1] if parts else None
        is_condition = draft.form in self.conditions
        if not path.is_joined and not is_condition:
            if isinstance(last, LeftOver):
                is_reported = any(noun.side == "enemy" for noun in clause.subjects)
                if _is_frail(clause) or clause.error or is_reported:
                    return None
                parts = (*parts[:-1], last._replace(touches_after=True))
            elif draft.form.roles and (_is_slight(draft) or (not draft.verb and _is_dependent(draft))):
                return None
        if "sign-off" in path.leads and not draft.verb and len(draft.fills) < 2:
            return None
        if "to" in path.leads and (not draft.verb or (draft.fills[:1] and draft.fills[0].role.subject) or clause.error):
            return None
        if "to" in path.leads and isinstance(last, Placed) and last.clause.form is draft.form:
            return None
        if clause.replaces and isinstance(last, Placed):
            clause.start, parts = last.clause.start, parts[:-1]
        if clause.error and not draft.fills and (self.partly or clause.cost > 3 * WRONG_SIDE):
            return None
        # Among other words, a faulty clause needs a real name and a verb, or any talk would pass for one.
        is_named = any(fill.noun.kind in scope.kinds for fill in draft.fills)
        if clause.error and self.partly and not (draft.verb and (is_named or clause.verb in draft.form.words)):
            return None
        if isinstance(last, Placed) and clause.built == last.clause.built and not (draft.verb and path.is_joined):
            return None
        after = path.context.after(clause, scope)
        if is_condition:
            after = after._replace(previous=context.previous, is_near=False)
            after = after._replace(conditions=(*context.conditions, *clause.built))
        placed = Placed(clause, path.leads, is_condition, draft.skipped, draft.guessed)
        return clause.cost - cost, _Path((*parts, placed), after, is_joined=is_condition)


def is_plain_order(parts: Sequence[Part]) -> bool:
    """Whether, but for any conditions, it is one clause that has one of its form's own verbs."""
    if not all(isinstance(part, Placed) and not part.skipped for part in parts):
        return False
    clauses = [part.clause for part in parts if isinstance(part, Placed) and not part.is_condition]
    return len(clauses) == 1 and clauses[0].verb in clauses[0].form.words


def _with_left_over(path: _Path, end: int) -> tuple[Part, ...]:
    last = path.parts[-1] if path.parts else None
    if isinstance(last, LeftOver) and not last.is_reason:
        return (*path.parts[:-1], last._replace(stop=end))
    # The words that led up to it are part of it.
    start = last.stop if isinstance(last, LeftOver) else last.clause.stop if last else -1
    return (*path.parts, LeftOver(start, end, touches_before=not path.is_joined))


def _opens_wish(terms: Terms, start: int) -> bool:
    """With no comma before it, "I want to" still begins afresh."""
    keys = [token.key for token in terms.text.tokens[start : min(start + 3, terms.stop)]]
    return keys[0] in ("please", "let's") or keys[:2] in (["i", "want"], ["i'd", "like"]) or keys[1:] == ["would", "like"]


def _run_on(draft: Draft, last: Part | None) -> float:
    """The cost of a clause that follows another with nothing between. With no verb, it should be of the same shape."""
    is_alike = isinstance(last, Placed) and {fill.role.name for fill in draft.fills} == set(last.clause.fills)
    return _RUN_ON if (draft.verb and not draft.verb.cost) or is_alike else 2.5 * _RUN_ON if not draft.verb else 1.5 * _RUN_ON


def _has_ended(part: Part | None) -> bool:
    return isinstance(part, Placed) and part.clause.built == [End()]


def _is_dependent(draft: Draft) -> bool:
    return bool(draft.fills[0].marker) or any(fill.noun.kind in (PRONOUN, UNNAMED) for fill in draft.fills)


def _is_slight(draft: Draft) -> bool:
    """One word is too little to find an order by, in the midst of other words."""
    return bool(draft.verb) + len(draft.fills) < 2


def _is_frail(clause: Clause) -> bool:
    return not clause.error and (bool(clause.verb) + len(clause.fills) < 2 or not clause.built)


def _alike(one: _Path, other: _Path) -> bool:
    def state(path: _Path) -> tuple[object, ...]:
        last = path.parts[-1] if path.parts else None
        leads = path.leads & {"if", "when", "else", "but", "to", "greeting", "sign-off"}
        return path.is_joined, leads, isinstance(last, LeftOver), isinstance(last, Placed) and last.clause.form

    return state(one) == state(other) and one.meaning == other.meaning
