"""Find the likeliest way to cover a sentence with clauses, and leave over what no clause can use."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from math import inf
from typing import Any, NamedTuple

from pbem.engine.orders import End
from pbem.engine.parsing.forms import Clause, Form
from pbem.engine.parsing.scope import ABSENT, HEADING, NUMBER, PLAYER, PRONOUN, UNNAMED, Sense
from pbem.engine.parsing.sentences.clauses import WRONG_SIDE, Draft, Filler
from pbem.engine.parsing.sentences.context import A_PART_MISSING, Context, completed, least_cost
from pbem.engine.parsing.shared import HOLD, SUMMING_UP
from pbem.engine.parsing.words import remarks
from pbem.engine.parsing.words.nouns import Nouns
from pbem.engine.parsing.words.terms import Terms

# Two readings that are closer in cost than this are equally likely.
_TIE = 0.35
_CLAUSE, _RUN_ON, _REASON, _LEFT_OVER, _NAME_LEFT_OVER = 1.0, 2.0, 5.0, 3.0, 9.0
_REMARK, _UNUSED_VERB = 5.5, 2.0
# How many paths to a token go on, and how much worse than the best they may be.
_KEPT, _WORSE = 3, 8.0
# How many tokens back a pronoun's noun may be, in talk.
_RECALLED = 12
# The steps that a sentence may take.
_STEPS, _STEPS_A_TOKEN = 40_000, 40
_JOINING = frozenset(("joint", "but", "and", "pause", "greeting", "sign-off"))
_BETWEEN = _JOINING | {"filler", "hedge", "too", "first", "request"}


class Placed(NamedTuple):
    """A clause, with the classes of word that led up to it: "if", "when", "else", "but", "first", "request"."""

    clause: Clause
    leads: frozenset[str]
    is_condition: bool
    skipped: tuple[int, ...]
    guessed: tuple[int, int] | None


class LeftOver(NamedTuple):
    """Tokens in no clause. With a `lead` of some tokens, such as "before they", they give the reason for an order."""

    start: int
    stop: int
    lead: int = 0
    # Whether it runs into a clause with no comma or the like between.
    touches_before: bool = False
    touches_after: bool = False

    @property
    def is_reason(self) -> bool:
        return bool(self.lead)


Part = Placed | LeftOver


class _Path(NamedTuple):
    parts: tuple[Part, ...]
    context: Context
    leads: frozenset[str] = frozenset()
    is_joined: bool = True

    @property
    def meaning(self) -> tuple[Any, ...]:
        return _meaning(self.parts)


def _meaning(parts: Sequence[Part]) -> tuple[Any, ...]:
    clauses = [part.clause for part in parts if isinstance(part, Placed)]
    return tuple(each for clause in clauses for each in (clause.built if not clause.error else [clause.error.code]))


# A draft with its start and its least cost; and a way on to some token, with its cost.
_Unbuilt = tuple[Draft, int, float]
_Step = tuple[int, float, _Path, _Unbuilt | None]


@dataclass(frozen=True)
class Parse:
    """`rival` is a reading that is as likely, and means something else."""

    parts: Sequence[Part]
    cost: float
    context: Context
    rival: "Parse | None" = None

    @property
    def meaning(self) -> tuple[Any, ...]:
        return _meaning(self.parts)


class Parser:
    """With `partly`, words may be left over. Without it, `parse` finds nothing unless it can use them all."""

    def __init__(self, terms: Terms, forms: Sequence[Form], conditions: Sequence[Form], *, partly: bool) -> None:
        self.terms, self.forms, self.conditions, self.partly = terms, forms, conditions, partly
        self._drafts: dict[tuple[int, Form], list[Draft]] = {}
        self._last: dict[Form | str, int] = {}
        self._limit, self._start = inf, 0
        self._nouns, self._remarks = Nouns(terms), dict[int, list[int]]()

    def parse(self, start: int, context: Context) -> Parse | None:
        terms, order, self._start = self.terms, count(), start
        budget = _STEPS + _STEPS_A_TOKEN * (terms.stop - start)
        self._filler = Filler(self._nouns, budget, self.conditions, skipping=self.partly)
        self._survey(start)
        # The cheapest path goes on first, and a clause is built only once its turn comes.
        waiting: list[tuple[float, int, int, _Path, _Unbuilt | None]] = [(0.0, -1, start, _Path((), context), None)]
        kept: dict[int, list[tuple[float, _Path]]] = {}
        while waiting and waiting[0][0] <= self._limit:
            cost, _, at, path, unbuilt = heapq.heappop(waiting)
            here = kept.setdefault(at, [])
            self._filler.spend()
            if len(here) >= _KEPT + 2 * self.partly or (here and cost > here[0][0] + _WORSE):
                continue
            steps: Iterable[_Step] = ()
            if unbuilt:
                steps = [(at, *built, None)] if (built := self._built(path, *unbuilt)) else []
            elif (at < terms.stop or self._is_whole(path)) and not any(_alike(path, other) for _, other in here):
                here.append((cost, path))
                steps = self._longer(at, path, cost)
            for end, more, longer, draft in steps:
                if draft and end == terms.stop and cost + more <= self._limit:
                    # One whole reading sets a limit on the search for all others.
                    if not (built := self._built(longer, *draft)):
                        continue
                    more, longer, draft = more + built[0], built[1], None
                if end == terms.stop and not draft and self._is_whole(longer):
                    self._limit = min(self._limit, cost + more + _TIE)
                heapq.heappush(waiting, (cost + more, next(order), end, longer, draft))
        if not (ends := kept.get(terms.stop)):
            return None
        (cost, best), *others = sorted(ends, key=lambda end: end[0])
        # One clause in the form that `help` gives is not doubted for a way of cutting it up.
        is_plain = is_plain_order(best.parts)
        others = [(other, path) for other, path in others if not is_plain or len(path.parts) <= len(best.parts)]
        rivals = (end for end in others if end[0] < cost + _TIE and end[1].meaning != best.meaning)
        return Parse(best.parts, cost, best.context, next((Parse(p.parts, c, p.context) for c, p in rivals), None))

    def _survey(self, start: int) -> None:
        """Note the last place of each form's verb, each kind of noun and each word, to try only forms that may fit."""
        terms = self.terms
        for at in range(start, terms.stop):
            for _, sense in terms.at(at):
                self._last[sense.value if sense.kind == "word" else f"<{sense.kind}>"] = at
                for form in terms.words.verbs.get(sense.value, ()) if sense.kind == "word" else ():
                    self._last[form] = at

    def _is_whole(self, path: _Path) -> bool:
        return not path.leads & {"if", "when", "else", "but", "to"}

    def _longer(self, at: int, path: _Path, spent: float) -> Iterator[_Step]:
        terms, last = self.terms, path.parts[-1] if path.parts else None
        if at == terms.stop:
            return
        if terms.text.opens_line(at) or (self.partly and remarks.opens_with_subject(terms, at)):
            path = path._replace(is_joined=True)
        is_amid_talk = isinstance(last, LeftOver) and not path.is_joined
        for end, sense in terms.at(at):
            kind = sense.kind
            # "Next to" and "so that it can" begin no new order.
            is_purpose = (
                kind == "joint" and isinstance(last, Placed) and max(terms.ends(at, "reason"), default=0) > at + 2
            )
            if is_purpose or (terms.text.tokens[at].key == "next" and terms.ends(at + 1, "infinitive")):
                continue
            is_address = kind in (PLAYER, "addressee") and (path.is_joined or sense.side == "own" or _has_ended(last))
            # "Gg" may be a piece's mark.
            if kind in ("greeting", "sign-off") and (named := terms.named(at)) and named[0] == end and named[1].owner:
                continue
            if self._binds(at, end, sense, path) or (kind == "and" and sense.cost and end == terms.stop):
                continue
            if kind in _BETWEEN or is_address or (kind in ("if", "when", "else") and self.conditions):
                is_joined = path.is_joined or kind in _JOINING or _opens_wish(terms, at)
                if kind == "pause" and terms.text.tokens[at].key == "(":
                    kind = "aside"
                cost = 0.05 + sense.cost + is_address * (0.1 if path.leads & {"greeting", "sign-off"} else 1.5)
                cost += _TIE * (kind == "first" and not path.is_joined)
                if kind == "joint" and terms.text.tokens[at].key in ("then", "so"):
                    kind = terms.text.tokens[at].key
                yield end, cost, path._replace(leads=path.leads | {kind}, is_joined=is_joined), None
            if (
                kind == "reason"
                and isinstance(last, Placed)
                and not last.is_condition
                and not (last.clause.verb == "ready" and terms.text.tokens[at].key == "to")
                and path.leads <= {"pause", "and"}
            ):
                if terms.text.tokens[at].key == "to" and end == at + 1 and not last.clause.error:
                    yield end, 0.5, path._replace(leads=frozenset({"to"}), is_joined=True), None
                # "Where he is" says to stay, and gives no reason.
                is_staying = terms.text.tokens[at].key == "where" and self._pauses(end)[0] <= end + 1
                is_staying = is_staying and bool(terms.ends(end, "infinitive"))
                if self.partly and not (terms.named(end) or is_staying):
                    # What an order lacks may stand after "to", misspelt.
                    for stop in () if last.clause.error else self._pauses(end):
                        if stop == terms.after(end) and terms.text.tokens[at].key == "as":
                            # "As Guards" gives a name, and no reason.
                            continue
                        names = sum(bool(terms.named(each)) for each in range(end, stop))
                        tail = _Path((*path.parts, LeftOver(end, stop, end - at)), path.context, is_joined=False)
                        yield stop, _REASON + names, tail, None
        if isinstance(last, Placed) and last.clause.built == [HOLD] and not path.is_joined:
            # Whatever the reason, the turn stays open.
            stop = remarks.part_end(terms, at, terms.stop)
            if stop > at and not any(
                remarks.is_order_verb(terms, at, each) or terms.named(each) for each in range(at, stop)
            ):
                longer = last._replace(clause=replace(last.clause, stop=stop))
                yield stop, 1, path._replace(parts=(*path.parts[:-1], longer)), None
        is_testing = bool(path.leads & {"if", "when"})
        may_test = is_testing or (isinstance(last, Placed) and last.is_condition and "and" in path.leads)
        is_verb = self._opens_with_verb(at) and not is_testing
        forms = (*(self.conditions if may_test else ()), *(() if is_testing else self.forms))
        for form in sorted(forms, key=lambda form: self._last.get(form, -1) < at):
            for draft in self._drafts_of(form, at, path.context, spent):
                if (least := least_cost(draft, path.context)) is not None and not (is_amid_talk and _is_slight(draft)):
                    more = _CLAUSE + (0 if path.is_joined or is_testing else _run_on(draft, last))
                    more += _UNUSED_VERB * (is_verb and not draft.verb and "<causative>" not in draft.noise)
                    yield draft.stop, least + more, path, (draft, at, least)
        for stop in self._talk(at) if self.partly and path.is_joined and not is_testing else ():
            context = path.context.mentioning(self._nouns.within(at, stop), terms.scope)
            yield stop, _REMARK, _Path(_with_left_over(path, stop), context, is_joined=False), None
        if self.partly and not (isinstance(last, Placed) and not path.is_joined and _is_frail(last.clause)):
            yield self._left_over(at, path)

    def _binds(self, at: int, end: int, sense: Sense, path: _Path) -> bool:
        """Whether a word that could lead up to an order makes talk of it: "Ben moves", "nice hit", "I could use"."""
        tokens = self.terms.text.tokens
        if end == self.terms.stop or not tokens[end].key.isalnum() or self.terms.text.opens_line(end):
            return False
        if sense.kind == PLAYER:
            return sense.side == "enemy" and not path.leads & {"greeting", "sign-off"}
        is_modal = sense.kind == "request" and at > 0 and tokens[at - 1].key in ("i", "we")
        is_praise = sense.kind == "joint" and tokens[at].key in ("nice", "great", "good")
        return is_praise or (is_modal and tokens[at].key in ("could", "may"))

    def _runs_into_word(self, at: int) -> bool:
        terms = self.terms
        is_word = at < terms.stop and terms.text.tokens[at].key.isalpha() and not terms.text.opens_line(at)
        return is_word and not terms.ends(at, "and", "but", "joint", "too", "sign-off")

    def _opens_with_verb(self, at: int) -> bool:
        word, named = self.terms.text.tokens[at].key, self.terms.named(at)
        return not named and any(word in form.words[:1] for form in self.terms.words.verbs.get(word, ()))

    def _talk(self, start: int) -> list[int]:
        if start not in self._remarks:
            self._remarks[start] = remarks.ends_of_talk(self.terms, start)
        return self._remarks[start]

    def _pauses(self, start: int) -> list[int]:
        terms = self.terms
        pause = next((at for at in range(start, terms.stop) if terms.ends(at, "pause", "and", "but")), terms.stop)
        then = next((at for at in range(start, pause) if terms.text.tokens[at].key in ("then", "so")), pause)
        return [then]

    def _left_over(self, at: int, path: _Path) -> tuple[int, float, _Path, None]:
        named = self.terms.named(at)
        parts = _with_left_over(path, end := named[0] if named else self.terms.after(at))
        context = path.context
        if named and isinstance(talk := parts[-1], LeftOver):
            # "It" may be anything that this part of the sentence has named.
            spans = remarks.parts(self.terms, max(talk.start, self._start, at - _RECALLED), end)
            first = max((start for start, _ in spans), default=at)
            nouns = [*self._nouns.within(first, at), *self._nouns.within(at, self.terms.stop)[:1]]
            context = context.mentioning(nouns, self.terms.scope)
        return end, _NAME_LEFT_OVER if named else _LEFT_OVER, _Path(parts, context, is_joined=False), None

    def _drafts_of(self, form: Form, at: int, context: Context, spent: float) -> Sequence[Draft]:
        has_verb = self._last.get(form, -1) >= at
        is_lent = (context.previous and context.previous.form is form) or (context.verb and context.verb[0] is form)
        if not (has_verb or is_lent or (form.verbless is not None and self._may_fill(form, at, context))):
            return ()
        if (at, form) not in self._drafts:
            # A condition may turn out cheaper once it is built.
            most = self._limit - spent - _CLAUSE + ABSENT * (form in self.conditions)
            self._drafts[at, form] = self._filler.drafts(
                form, at, most - (0 if has_verb or is_lent else form.verbless or 0)
            )
        return self._drafts[at, form]

    def _may_fill(self, form: Form, at: int, context: Context) -> bool:
        is_counted = context.own and self.terms.ends(at, NUMBER)
        needed = (
            role for role in form.roles if not (role.optional or (role.subject and (context.topic or is_counted)))
        )
        return all(any(self._last.get(sign, -1) >= at for sign in role.signs) for role in needed)

    def _built(self, path: _Path, draft: Draft, start: int, cost: float) -> tuple[float, _Path] | None:
        context, scope, parts = path.context, self.terms.scope, path.parts
        # In "A to f7, B to f8, and attack", it may be either that attacks.
        context = context._replace(is_crowded=context.is_crowded and "pause" in path.leads)
        if remarks.is_retraction(self.terms, start, draft.stop):
            return None
        if not (clause := completed(draft, start, cost, context, scope)):
            return None
        last = parts[-1] if parts else None
        is_condition = draft.form in self.conditions
        if not path.is_joined and not is_condition:
            # "The Blob that hit my Archer"
            if self.terms.text.tokens[start].key == "that" and draft.form is not SUMMING_UP and draft.fills:
                return None
            # In "everyone at Newport marches on 5,5", the words before "marches" say who.
            is_told = draft.verb and draft.verb.told and not any(fill.is_fronted for fill in draft.fills)
            if is_told and isinstance(last, Placed) and not last.clause.verb:
                return None
            if isinstance(last, LeftOver):
                is_reported = any(noun.side == "enemy" for noun in clause.subjects)
                if _is_frail(clause) or clause.error or is_reported or not draft.verb:
                    return None
                parts = (*parts[:-1], last._replace(touches_after=True))
            elif draft.form.roles and (
                _is_slight(draft) or (draft.verb.guessed if draft.verb else _is_dependent(draft))
            ):
                return None
        if not path.is_joined and clause.is_borrowed and isinstance(last, Placed) and not is_condition:
            # "A attacks B 5,5" has no second attack, though "A to 4,4 B to 5,5" has a second move.
            is_alike = {fill.role.name for fill in draft.fills} <= set(last.clause.fills)
            clause.doubt = clause.doubt or "It may be part of the order before it." * (not is_alike)
        # In "A attacks B, C needs the help", C begins a remark.
        is_lone = (
            clause.is_borrowed and len(draft.fills) == 1 and not (draft.fills[0].marker or draft.noise - {"<filler>"})
        )
        if is_lone and clause.doubt and self.partly and self._runs_into_word(draft.stop):
            return None
        # "That hurt my Scout"
        if not draft.verb and self.terms.text.tokens[start].key == "that" and draft.fills[0].role.is_verb:
            return None
        if "sign-off" in path.leads and not draft.verb and len(draft.fills) < 2:
            return None
        if "to" in path.leads and (not draft.verb or (draft.fills[:1] and draft.fills[0].role.subject) or clause.error):
            return None
        if "to" in path.leads and isinstance(last, Placed) and last.clause.form is draft.form:
            return None
        # "Get the Archer away, send him to d4" says the rest in its second half.
        is_rest = isinstance(last, Placed) and last.clause.form is draft.form and _lacks_a_part(last.clause)
        is_rest &= path.is_joined
        is_rest = (
            is_rest and not clause.error and all(noun.marks & {"pronoun", "inherited"} for noun in clause.subjects)
        )
        if is_rest and isinstance(last, Placed):
            is_rest = all(
                r.subject or r.is_own or r.name not in last.clause.fills or r.name in clause for r in draft.form.roles
            )
        if (clause.replaces or is_rest) and isinstance(last, Placed):
            clause.start, parts = last.clause.start, parts[:-1]
        if clause.error and not draft.fills and (self.partly or draft.noise or clause.cost > 3 * WRONG_SIDE):
            return None
        if clause.error and not clause.verb and clause.cost > 3 * WRONG_SIDE:
            return None
        # "That charge went badly", "go for it"
        is_pointing = draft.fills and all(fill.noun.kind == PRONOUN for fill in draft.fills)
        if (
            clause.error
            and is_pointing
            and (draft.fills[0].is_fronted or "for" in (*clause.markers.values(), *clause.verb.split()))
        ):
            return None
        # Among other words, a faulty clause needs a real name and a verb, or any talk would pass for one.
        is_named = any(fill.noun.kind in scope.kinds and fill.noun.cost < ABSENT for fill in draft.fills)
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
    return (
        keys[0] in ("please", "i'll")
        or keys in (["i", "may", "as"], ["i", "might", "as"])
        or keys[:2] in (["let", "'s"], ["i", "want"], ["i'd", "like"], ["can", "you"], ["could", "you"])
        or keys[1:] == ["would", "like"]
    )


def _run_on(draft: Draft, last: Part | None) -> float:
    """The cost of a clause that follows another with nothing between. With no verb, it should be of the same shape."""
    is_alike = isinstance(last, Placed) and {fill.role.name for fill in draft.fills} == set(last.clause.fills)
    return (
        _RUN_ON
        if (draft.verb and not draft.verb.cost) or is_alike
        else 2.5 * _RUN_ON
        if not draft.verb
        else 1.5 * _RUN_ON
    )


def _lacks_a_part(clause: Clause) -> bool:
    """As a move does that has no goal, or only a direction."""
    is_vague = any(noun.kind == HEADING and not noun.value[1] for noun in clause.all("goal"))
    return clause.error is not None and (is_vague or A_PART_MISSING in clause.error.reason)


def _has_ended(part: Part | None) -> bool:
    return isinstance(part, Placed) and part.clause.built == [End()]


def _is_dependent(draft: Draft) -> bool:
    return bool(draft.fills[0].marker) or any(fill.noun.kind in (PRONOUN, UNNAMED) for fill in draft.fills)


def _is_slight(draft: Draft) -> bool:
    """One word is too little to find an order by, in the midst of other words."""
    return bool(draft.verb) + len(draft.fills) < 2


def _is_frail(clause: Clause) -> bool:
    """Whether words that run into it are likelier to be all one piece of talk with it."""
    nouns = [noun for nouns in clause.fills.values() for noun in nouns if not noun.marks & {"inherited", "pronoun"}]
    is_named = any(noun.kind in clause.scope.kinds and noun.cost < ABSENT for noun in nouns)
    if clause.is_borrowed and clause.stop - clause.start < 3 and not clause.markers:
        return True
    if clause.verb in clause.form.words:
        return not clause.error and not (clause.fills and clause.built)
    return not (is_named and clause.built and (clause.verb or len(nouns) > 1))


def _alike(one: _Path, other: _Path) -> bool:
    def state(path: _Path) -> tuple[object, ...]:
        last = path.parts[-1] if path.parts else None
        leads = path.leads & {"if", "when", "else", "but", "to", "greeting", "sign-off"}
        return path.is_joined, leads, isinstance(last, LeftOver), isinstance(last, Placed) and last.clause.form

    return state(one) == state(other) and one.meaning == other.meaning
