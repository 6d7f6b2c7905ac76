"""Fill the roles of a form from the words at one place in a sentence. Each way of doing so has a cost."""

import heapq
from collections.abc import Collection, Iterator
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from pbem.engine.parsing.english import ON_THE_WAY, phrases
from pbem.engine.parsing.forms import ANY_VERB, Form, Role, Use
from pbem.engine.parsing.scope import HEADING, NEW_NAME, NUMBER, PRONOUN, UNNAMED, Noun, Sense
from pbem.engine.parsing.tokens import keys_of
from pbem.engine.parsing.words import smalltalk
from pbem.engine.parsing.words.nouns import Nouns

# What counts against a reading.
WRONG_SIDE, SKIPPED = 4.0, 7.0
_OUT_OF_ORDER, _FRONTED, _FRONTED_BARE, _PAUSE, _NOISE, _UNLISTED = 1.5, 0.75, 2.5, 0.4, 0.2, 1.25
_UNUSUAL, _UNWANTED = 0.5, 2.0
# How much worse than the best to a token a draft may be.
_WORSE = 8.0
_MOST_SKIPPED = 4
_LONGEST_LIST = 200
_NOT_TO = frozenset(phrases("off | from | round | around | behind | past | beyond | between | avoiding | of"))
_JOINTS = {",": "pause", "/": "pause", "!": "pause", "-": "dash"}
_PARTICLES = frozenset(phrases(ON_THE_WAY))


class TooTangled(Exception):
    """A sentence can be read in so many ways that trying them would hold up every other game."""


class Fill(NamedTuple):
    role: Role
    noun: Noun
    marker: str
    # Its own preposition, or else what joins it to a list.
    link: str = ""
    # Whether it came before the verb.
    is_fronted: bool = False


class Draft(NamedTuple):
    """A clause as far as `stop`."""

    form: Form
    stop: int
    cost: float = 0
    verb: Use | None = None
    fills: tuple[Fill, ...] = ()
    # A preposition that waits for its noun, or else "and" or "pause" if one has just been passed.
    marker: Use | None = None
    joint: str = ""
    # Its noise words, and the classes of English word that it has passed over.
    noise: frozenset[str] = frozenset()
    # The tokens that it could make nothing of.
    skipped: tuple[int, ...] = ()
    # Where the first words that it guessed at start and stop.
    guessed: tuple[int, int] | None = None


def _is_late(draft: Draft, role: Role) -> bool:
    """Whether a role comes after one that its form puts later. Whoever acts may always come before the verb."""
    if not (draft.verb and draft.verb.value in draft.form.words and draft.fills) or draft.fills[-1].is_fronted:
        return False
    roles = draft.form.roles
    return roles.index(role) < roles.index(draft.fills[-1].role)


def _may_name(draft: Draft) -> bool:
    return bool(draft.verb or draft.marker or draft.noise or any(fill.role.choices for fill in draft.fills))


_DUE = frozenset(("<verb due>", "<causative>"))


def _wants_verb(draft: Draft) -> bool:
    return not draft.verb and "<verb due>" in draft.noise


class Filler:
    """With `skipping`, a clause may go on past a few words that it has no use for."""

    def __init__(self, nouns: Nouns, budget: int, conditions: Collection[Form], *, skipping: bool) -> None:
        self.nouns, self.terms, self.scope = nouns, nouns.terms, nouns.scope
        self.budget, self.conditions, self.skipping = budget, conditions, skipping

    def drafts(self, form: Form, start: int, most: float) -> list[Draft]:
        """Every clause of this form that begins here and costs at `most` so much, whole or not."""
        found: list[Draft] = []
        order, seen = count(), dict[tuple[object, ...], int]()
        least: dict[int, float] = {}
        waiting = [(start, 0.0, -1, Draft(form, start))]
        while waiting:
            draft = heapq.heappop(waiting)[3]
            # Of those that would go on alike, the best two are enough to show a tie.
            roles = frozenset((fill.role, fill.noun.kind) for fill in draft.fills)
            key = draft.stop, draft.verb, roles, draft.fills[-1:] and draft.fills[-1].role, draft.marker, draft.joint
            seen[key] = seen.get(key, 0) + 1
            if seen[key] > 2 or draft.cost > least.setdefault(draft.stop, draft.cost) + _WORSE:
                continue
            self.spend()
            is_begun = bool(draft.verb or draft.fills)
            if is_begun and not (draft.marker or draft.joint) and draft.stop - 1 not in draft.skipped:
                found.append(draft)
            for longer in self._longer(draft, is_begun):
                self.spend()
                if longer.cost <= most + _PAUSE:
                    heapq.heappush(waiting, (longer.stop, longer.cost, next(order), longer))
        return found

    def spend(self) -> None:
        self.budget -= 1
        if self.budget < 0:
            raise TooTangled

    def _longer(self, draft: Draft, is_begun: bool) -> Iterator[Draft]:
        at, terms = draft.stop, self.terms
        if at >= terms.stop:
            return
        if is_begun and terms.text.opens_line(at):
            draft = draft._replace(cost=draft.cost + _NOISE)
        for end, sense in terms.at(at):
            if sense.kind == "word":
                for use in draft.form.uses.get(sense.value, ()):
                    if used := self._used(draft, use, end, sense):
                        yield used
            elif passed := self._passed(draft, sense, end, is_begun):
                yield passed
        for end, noun in self.nouns.at(at):
            yield from self._filled(draft, end, noun)
        if any(NEW_NAME in role.costs for role in draft.form.roles) and _may_name(draft):
            for end, noun in self.nouns.new_names(at):
                yield from self._filled(draft, end, noun)
        most = _MOST_SKIPPED if draft.verb and draft.verb.value in draft.form.words else bool(draft.verb)
        if self.skipping and is_begun and len(draft.skipped) < most and self._may_skip(at):
            end = terms.after(at)
            yield draft._replace(stop=end, cost=draft.cost + SKIPPED, skipped=(*draft.skipped, *range(at, end)))

    def _may_skip(self, at: int) -> bool:
        text = self.terms.text
        return (
            text.tokens[at].key[0].isalpha()
            and not text.opens_line(at)
            and not self.terms.ends(at, "and", "if", "one", "article")
        )

    def _used(self, draft: Draft, use: Use, end: int, sense: Sense) -> Draft | None:
        cost = draft.cost + use.cost + sense.cost
        guessed = draft.guessed or ((draft.stop, end) if use.guessed or sense.guessed else None)
        role, last = use.role, draft.fills[-1].role if draft.fills else None
        if use.kind == "noise":
            # "There and back" is two moves.
            before = [token.key for token in self.terms.text.tokens[max(0, draft.stop - 2) : draft.stop]]
            is_next = draft.joint == "and" or (draft.fills and "then" in before and use.value.endswith("back"))
            if is_next and (use.value in _PARTICLES or "then" in before) and end == self.terms.stop:
                return None
            # "There's" begins a remark.
            if use.value == "there" and self.terms.ends(end, "'s"):
                return None
            noise = draft.noise | {use.value}
            cost += _UNUSUAL * (not (draft.verb or draft.fills or draft.noise))
            return draft._replace(stop=end, cost=cost + _NOISE, noise=noise, joint="", guessed=guessed)
        if use.kind == "choice" and role and role.is_verb:
            draft = draft._replace(noise=draft.noise - _DUE)
        if draft.marker or (use.kind != "verb" and _wants_verb(draft)):
            return None
        if use.kind == "verb":
            if draft.verb or draft.joint == "and" or (use.value == ANY_VERB and not (draft.fills or self._names(end))):
                return None
            # "I have a Dragon" states, where "I'll have a Dragon" orders.
            if use.value in ("have", "like") and self._follows_speaker(draft.stop):
                return None
            # So does "Home has 9 Citizens".
            if use.value == "have" and use.told and draft.form not in self.conditions:
                return None
            for fill in draft.fills:
                cost += 0 if fill.role.subject else _FRONTED if fill.marker or fill.role.choices else _FRONTED_BARE
            # "Attacks" has someone before it.
            cost += _FRONTED * (use.told and not draft.fills)
            # "Go for" is one verb before it is a verb and a preposition.
            cost -= _PAUSE * (end > draft.stop + 1)
            return draft._replace(stop=end, cost=cost, verb=use, joint="", guessed=guessed)
        assert role
        if any(fill.role is role for fill in draft.fills) and not (role.plural and role is last):
            # A word may be said twice over, as in "every turn from now on".
            is_echo = use.kind == "choice" and any(f.role is role and f.noun.value == use.value for f in draft.fills)
            return draft._replace(stop=end, cost=cost + _NOISE, joint="") if is_echo else None
        if use.kind == "marker":
            if role is last and draft.fills[-1].noun.kind == PRONOUN:
                return None
            if role is last and not (draft.joint or draft.fills[-1].marker) and self._is_for_another(draft, use):
                return None
            cost += _FRONTED * (role is last) + _PAUSE * (draft.joint == "and")
            return draft._replace(stop=end, cost=cost, marker=use, joint="", guessed=guessed)
        fill = Fill(role, Noun("choice", use.value), "")
        return draft._replace(stop=end, cost=cost, fills=(*draft.fills, fill), joint="", guessed=guessed)

    def _names(self, at: int) -> bool:
        """Whether a piece is named here, as after the unknown verbs of "sidle the Scout" and "I squash the Blob"."""
        sides = ("own", "enemy") if self._follows_speaker(at - 1, "i'll") else ("own",)
        return any(noun.side in sides and noun.kind in self.scope.pieces for _, noun in self.nouns.at(at))

    def _follows_speaker(self, at: int, *also: str) -> bool:
        keys = [token.key for token in self.terms.text.tokens[max(0, at - 3) : at]]
        keys = ["", *(key for key in keys if key not in ("now", "just", "also"))]
        return keys[-1] in ("i", "we", *also) and keys[-2] not in ("can", "could", "may", "shall")

    def _is_for_another(self, draft: Draft, marker: Use) -> bool:
        """In "fire A at B", unlike "block d4 to d7", a preposition does not go on with the list before it."""
        is_shared = any(use.role not in (None, marker.role) for use in draft.form.uses[" ".join(keys_of(marker.value))])
        # Nor does it in "attack A with B".
        is_shared |= bool(draft.verb and not draft.fills[-1].is_fronted) and any(
            role.side == "enemy" and all(fill.role is not role for fill in draft.fills) for role in draft.form.roles
        )
        return is_shared or (draft.fills[-1].noun.kind in self.scope.pieces and not draft.fills[-1].role.subject)

    def _passed(self, draft: Draft, sense: Sense, end: int, is_begun: bool) -> Draft | None:
        kind = sense.kind
        match kind:
            case "filler" if draft.form in self.conditions and self.terms.text.tokens[draft.stop].key == "then":
                return None
            case "filler" if draft.fills and not (draft.verb or draft.joint) and self._opens_anew(draft.stop):
                return None
            case "alike" if is_begun:
                return draft._replace(stop=end, cost=draft.cost + _NOISE, noise=draft.noise | {"<too>", "<alike>"})
            case "filler" | "hedge" | "too" | "first" | "instead" if is_begun or draft.noise - _DUE:
                return draft._replace(
                    stop=end, cost=draft.cost + sense.cost + _NOISE / 2, noise=draft.noise | {f"<{kind}>"}
                )
            case "rather" if draft.verb and draft.fills and not draft.marker and self._is_unwanted(draft, end):
                noise = draft.noise | {"<instead>"}
                return draft._replace(stop=self.terms.stop, cost=draft.cost + _UNWANTED, noise=noise, joint="")
            case "pause" if is_begun or draft.marker:
                sign = self.terms.text.tokens[draft.stop].key
                if sign == ")":
                    return draft._replace(stop=end)
                joint = "" if draft.marker else draft.joint or _JOINTS.get(sign, "colon")
                return draft._replace(
                    stop=end, cost=draft.cost + sense.cost + (_PAUSE if sign == "," else _NOISE), joint=joint
                )
            case "and" if draft.fills and not draft.marker and draft.joint != "and":
                return draft._replace(stop=end, cost=draft.cost + _NOISE + sense.cost, joint="and")
            case "both" | "every" if draft.fills and draft.fills[-1].role.subject and not draft.marker:
                # "The Spears both move"
                fills, noun = draft.fills, draft.fills[-1].noun
                is_group = "every" in self.scope.kinds.get(noun.kind, ()) and not (noun.number or noun.count)
                if is_group and len(fills) == 1 and not draft.verb:
                    fills = (fills[0]._replace(noun=replace(noun, every="both" if kind == "both" else "all")),)
                return draft._replace(stop=end, cost=draft.cost + _PAUSE, fills=fills)
            case "same" if not draft.verb and not draft.marker:
                return draft._replace(stop=end, noise=draft.noise | {"<same>"}, joint="")
            case "causative" if not is_begun and not draft.noise:
                return draft._replace(stop=end, cost=draft.cost + _FRONTED + 0.1, noise=frozenset({"<causative>"}))
            case "infinitive" | "should" | "request" if (
                draft.fills or draft.noise - _DUE or self._is_go(draft)
            ) and not (draft.verb or draft.marker or self.terms.text.tokens[draft.stop - 1].key == "("):
                noise = draft.noise | {f"<{kind}>", "<verb due>"}
                return draft._replace(stop=end, cost=draft.cost + _NOISE, noise=noise)
            case "article" | "one" | "mine" if self._is_noise(draft.form, end):
                return draft._replace(stop=end, cost=draft.cost + _NOISE, joint="article")
            case "pronoun" if draft.fills and draft.fills[-1].role.subject and not (draft.verb or draft.marker):
                # "My hero he returns"
                return draft._replace(stop=end, cost=draft.cost + 1, noise=draft.noise | {"<verb due>"})
        return None

    def _is_unwanted(self, draft: Draft, start: int) -> bool:
        """Whether the rest of the sentence is just one thing, or one deed, as after "rather than"."""
        if "instead of" in draft.form.uses:
            return False
        terms = self.terms
        keys = [token.key for token in terms.text.tokens[start : min(start + 6, terms.stop)]]
        is_deed = 0 < len(keys) < 6 and keys[0].endswith("ing") and not {",", "and", "then"}.intersection(keys)
        is_deed = is_deed and not any(map(smalltalk.may_govern, keys))
        return is_deed or any(end == terms.stop and not noun.at for end, noun in self.nouns.at(start))

    def _opens_anew(self, at: int) -> bool:
        """In "as it is next to my Scout I'll attack", the Scout belongs to the words before."""
        text = self.terms.text
        before = text.tokens[max(text.line_of(at).first, at - 7) : at]
        return text.tokens[at].key in ("i'll", "we'll") and any(token.key in ("is", "are") for token in before)

    def _is_go(self, draft: Draft) -> bool:
        """As in "go attack it"."""
        return self.terms.text.tokens[draft.stop].key == "go"

    def _is_noise(self, form: Form, at: int) -> bool:
        words = (sense.value for _, sense in self.terms.at(at) if sense.kind == "word")
        return any(use.kind in ("noise", "choice") for word in words for use in form.uses.get(word, ()))

    def _filled(self, draft: Draft, end: int, noun: Noun) -> Iterator[Draft]:
        last = draft.fills[-1] if draft.fills else None
        if draft.joint == "article":
            return
        if _wants_verb(draft):
            role = next((role for role in draft.form.roles if role.is_verb and noun.kind in role.costs), None)
            if role and all(fill.role is not role for fill in draft.fills) and (not last or last.role.subject):
                yield from self._filled(draft._replace(noise=draft.noise - _DUE), end, noun)
            return

        def filled(role: Role, noun: Noun, marker: str, cost: float) -> Draft:
            link = marker if draft.marker else f"{last.link} and" if last and draft.joint == "and" else ""
            fills = (*draft.fills, Fill(role, noun, marker, link, not draft.verb))
            cost += _UNUSUAL * _is_late(draft, role)
            # In "Spears 1, 2 north", the 2 may be a unit or a distance.
            is_listed = bool(last and last.noun.number) and draft.joint in ("pause", "dash")
            is_listed = is_listed and noun.kind == HEADING and self.terms.text.tokens[draft.stop].key.isdigit()
            guessed = draft.guessed or ((draft.stop, end) if noun.guessed or is_listed else None)
            noise = (
                draft.noise - _DUE if role.is_verb and last and last.role.subject and not draft.verb else draft.noise
            )
            return draft._replace(
                stop=end, cost=draft.cost + cost, fills=fills, noise=noise, marker=None, joint="", guessed=guessed
            )

        if draft.marker:
            role = draft.marker.role
            assert role
            if (cost := self._fit(role, noun)) is not None:
                yield filled(role, noun, draft.marker.value, cost)
            return
        # In "off the mine" and "round the Blob", the word before the noun is a preposition that this form lacks.
        tokens, before = self.terms.text.tokens, draft.stop - 1 - (draft.stop - 1 in draft.skipped)
        is_governed = bool(last) and (tokens[before].key in _NOT_TO or tokens[draft.stop - 1].key in _NOT_TO)
        is_governed = is_governed and noun.kind in (*self.scope.pieces, *self.scope.places)
        is_parted = (
            last and PRONOUN in (noun.kind, last.noun.kind) and (draft.joint != "and" or self._follows_comma(draft))
        )
        is_parted = (
            is_parted and last and (last.role.subject or not (draft.verb and draft.verb.value in draft.form.words))
        )
        is_parted = is_parted or is_governed or bool(last and last.is_fronted and draft.verb)
        is_parted |= draft.stop - 1 in draft.skipped or (noun.kind == PRONOUN and not draft.joint)
        if last and last.role.plural and len(draft.fills) < _LONGEST_LIST and not is_parted:
            if noun.kind == NUMBER and last.noun.number and draft.joint in ("and", "pause", "dash"):
                yield from self._siblings(draft, end, last, noun.value)
            elif (
                draft.joint not in ("dash", "colon")
                and noun.kind != UNNAMED
                and (cost := self._fit(last.role, noun)) is not None
            ):
                is_listed = (
                    draft.joint in ("and", "pause")
                    or noun.kind == HEADING
                    or bool(noun.count and last.noun.count)
                    or not (self.scope.kinds.get(noun.kind) or self.scope.kinds.get(last.noun.kind))
                )
                # Once it is plainly a list, its length does not count against it, nor widen the search.
                is_long = draft.joint == "pause" and len(draft.fills) > 2 and draft.fills[-3].role is last.role
                yield filled(last.role, noun, last.marker, cost + (-_PAUSE * is_long if is_listed else _UNLISTED))
        if draft.joint == "and":
            return
        roles, taken = draft.form.roles, [fill.role for fill in draft.fills]
        for place, role in enumerate(roles):
            is_subject = role.subject and not draft.verb
            if role in taken or (role.bare is None and not is_subject) or (cost := self._fit(role, noun)) is None:
                continue
            if is_governed and (role.side != "enemy" or draft.stop - 1 in draft.skipped):
                continue
            if not (is_subject and not taken):
                cost += role.bare or 0
                unmarked = (fill.role for fill in draft.fills if not (fill.marker or fill.role.subject))
                cost += _OUT_OF_ORDER * any(roles.index(other) > place and not other.choices for other in unmarked)
                cost += _OUT_OF_ORDER * (is_subject and not all(fill.marker for fill in draft.fills))
            yield filled(role, noun, "", cost + _PAUSE * (draft.joint == "pause"))

    def _follows_comma(self, draft: Draft) -> bool:
        return self.terms.text.tokens[draft.stop - 2].key == ","

    def _siblings(self, draft: Draft, end: int, last: Fill, number: int) -> Iterator[Draft]:
        """ "Spears 1 and 2", "Veils 1-3"."""
        assert last.noun.number
        numbers = range(last.noun.number + 1 if draft.joint == "dash" else number, number + 1)
        if 0 < len(numbers) < 20 and number:
            nouns = [self.scope.refine(replace(last.noun, number=each, at=None, cost=0)) for each in numbers]
            if all(nouns):
                fills = (*draft.fills, *(last._replace(noun=noun) for noun in nouns if noun))
                cost = draft.cost + sum(noun.cost for noun in nouns if noun)
                yield draft._replace(stop=end, cost=cost, fills=fills, joint="")

    def _fit(self, role: Role, noun: Noun) -> float | None:
        costs, scope = role.costs, self.scope
        if noun.kind == PRONOUN:
            kinds = {"there": scope.places, "it": (*scope.pieces, *scope.places)}.get(noun.value, scope.pieces)
            if noun.value != "there" and not any(kind in costs for kind in kinds):
                return 1.5 if any(kind in costs for kind in scope.things) else None
            is_aside = role.optional and noun.value == "there" and not role.plural
            return 0.3 + is_aside if any(kind in costs for kind in kinds) else None
        if noun.kind == UNNAMED:
            return noun.cost if any("count" in scope.kinds.get(k, ()) or k in scope.pieces for k in costs) else None
        if (cost := costs.get(noun.kind)) is None:
            return None
        is_wrong = noun.side and isinstance(role.side, str) and noun.side != role.side
        return cost + noun.cost + WRONG_SIDE * bool(is_wrong)
