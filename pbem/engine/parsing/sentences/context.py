"""Complete a clause from those before it: "it", "there", "the other", "same with", and a subject left unsaid."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from pbem.engine.orders import UnreadableOrder
from pbem.engine.parsing.forms import Clause, Form, Role
from pbem.engine.parsing.scope import ABSENT, PRONOUN, UNNAMED, Noun, Scope
from pbem.engine.parsing.sentences.clauses import Draft
from pbem.engine.parsing.words.nouns import marked

MISSING = 5.0
A_PART_MISSING, NOT_WHO = "A part of it is missing.", "It does not say who is to do it."
# A clause with none of its form's own verbs is asked about above the first cost, and is talk above the second.
_STRAINED, _FAR_FETCHED = 5.0, 8.0
_ENGLISH_MARKS = frozenset(("a", "the", "of", "another", "more", "other", "new", "ordinal", "hex"))
_BORROWED_VERB, _BORROWED_ROLE, _REFUSED = 0.6, 2.0, 1.5


class Context(NamedTuple):
    previous: Clause | None = None
    # Whether that is in the same sentence, and whether the sentence has had several subjects.
    is_near: bool = False
    is_crowded: bool = False
    subjects: Sequence[Noun] = ()
    # What "it" may mean.
    own: Sequence[Noun] = ()
    # Those of the last few clauses, if they were all of one form.
    recent: Sequence[Noun] = ()
    enemy: Sequence[Noun] = ()
    place: Sequence[Noun] = ()
    is_enemy_last: bool = False
    # Anything else that talk has just named, such as a card in hand.
    things: Sequence[Noun] = ()
    conditions: tuple[Any, ...] = ()
    # What the heading above gives: one of the game's own, a verb as in "Summon:", or a subject as in "Home:".
    heading: str = ""
    verb: tuple[Form, str] | None = None
    topic: Sequence[Noun] = ()

    def after(self, clause: Clause, scope: Scope) -> "Context":
        nouns = [noun for nouns in clause.fills.values() for noun in nouns]
        subjects = [noun for noun in clause.subjects if noun.side != "enemy"]
        others = [noun for noun in nouns if noun.kind in scope.pieces and noun not in subjects]
        own = subjects or [noun for noun in others if noun.side == "own"][:1]
        own = [noun for noun in (own if clause.focus is None else clause.focus) if noun.kind in scope.kinds]
        aimed = (noun for role in clause.form.roles if role.side not in (None, "own") for noun in clause.all(role.name))
        enemy = [noun for noun in others if noun.side != "own" and noun not in own]
        enemy = enemy or [noun for noun in aimed if noun.kind in scope.places and noun not in own]
        place = [noun for noun in nouns if noun.kind in scope.places and noun not in clause.subjects][-1:]
        place = place or [
            noun for noun in clause.subjects if noun.kind not in scope.pieces and noun.kind in scope.places
        ]
        is_crowded = self.is_near and (self.is_crowded or bool(own and self.own and _names(own) != _names(self.own)))
        return self._replace(
            previous=clause,
            is_near=True,
            is_crowded=is_crowded,
            subjects=own or self.subjects,
            own=own or self.own,
            recent=[*(self.recent[-8:] if self.previous and self.previous.form is clause.form else ()), *own],
            enemy=enemy[-1:] or self.enemy,
            is_enemy_last=bool(enemy),
            things=(),
            place=place or enemy[-1:] or self.place,
        )

    def mentioning(self, nouns: Sequence[Noun], scope: Scope) -> "Context":
        """After a remark, "it" may be what the remark was about."""
        pieces = [noun for noun in nouns if noun.kind in scope.pieces]
        own, enemy = (
            [n for n in nouns if n.side == "own" and scope.kinds[n.kind]],
            [n for n in pieces if n.side != "own"],
        )
        place = [noun for noun in nouns if noun.kind in scope.places and noun not in pieces] or enemy
        things = [noun for noun in nouns if noun.kind in scope.things] or self.things
        if not (own or place):
            return self._replace(things=things)
        return self._replace(
            things=things,
            own=own or self.own,
            enemy=enemy,
            place=place or self.place,
            is_crowded=True,
            is_enemy_last=bool(enemy),
        )


def _names(nouns: Sequence[Noun]) -> list[tuple[object, ...]]:
    return [(noun.kind, noun.value, noun.number) for noun in nouns]


def least_cost(draft: Draft, context: Context) -> float | None:
    """What a draft costs at best once it is complete, or None if it cannot be."""
    if draft.verb:
        return draft.cost
    is_foreign = any(fill.role.subject and fill.noun.side == "enemy" for fill in draft.fills)
    if draft.noise & {"<verb due>", "<causative>"} or (is_foreign and draft.form.words):
        return None
    # "And all that"
    is_vague = all(not fill.marker and (fill.noun.kind == PRONOUN or fill.noun.cost >= ABSENT) for fill in draft.fills)
    if is_vague and draft.fills[1:] and draft.fills[-1].noun.kind == PRONOUN:
        return None
    if _borrows(draft, context) and any(fill.noun.kind != "choice" or fill.role.subject for fill in draft.fills):
        return draft.cost + min(_BORROWED_VERB, draft.form.verbless or _BORROWED_VERB)
    given = {fill.role for fill in draft.fills}
    if any(fill.role.is_verb and fill.noun.kind == UNNAMED for fill in draft.fills):
        return None
    if draft.form.verbless is None or "<same>" in draft.noise:
        return None
    is_whole = all(role in given or role.optional or (role.subject and context.topic) for role in draft.form.roles)
    return draft.cost + draft.form.verbless if is_whole else None


def _borrows(draft: Draft, context: Context) -> str:
    """The verb that it takes over from the clause before, or from its heading."""
    previous = context.previous
    if previous and previous.form is draft.form and (context.is_near or draft.noise & {"<same>", "<too>"}):
        return previous.verb or " "
    return context.verb[1] if context.verb and context.verb[0] is draft.form else ""


def completed(draft: Draft, start: int, cost: float, context: Context, scope: Scope) -> Clause | None:
    """The clause with its orders built, or None if it makes none."""
    form, fills = draft.form, dict[str, list[Noun]]()
    for fill in draft.fills:
        fills.setdefault(fill.role.name, []).append(fill.noun)
    # Whoever stands before the verb does it, even if that makes the sentence a report of the enemy's move.
    fronted = (fill for fill in draft.fills if fill.is_fronted and not (fill.marker or fill.role.subject))
    has_verb = (draft.verb and (form.subject or draft.verb.told or draft.verb.value in form.words)) or any(
        fill.role.is_verb for fill in draft.fills[1:]
    )
    first = next((fill.noun for fill in fronted if fill is draft.fills[0]), None)
    if has_verb and first and (first.kind in (*scope.pieces, PRONOUN) or "player" in first.marks):
        return None
    # "Home can get on with it" sends nobody home.
    is_moving = form.subject and first and first.kind not in form.subject.costs and scope.kinds.get(first.kind)
    if has_verb and first and is_moving and first.side == "own" and first.kind in scope.places:
        return None
    # Nor does "the Citizens at home can go", which says where they are.
    if draft.verb and any(f.is_fronted and f.role.name == "goal" and f.marker in ("at", "in") for f in draft.fills[1:]):
        return None
    markers = {fill.role.name: fill.marker for fill in draft.fills if fill.marker}
    # In "use Teleport on f7", what follows "use" is a name and no verb.
    cost += 4 * ("<causative>" in draft.noise and not any(fill.is_fronted for fill in draft.fills))
    borrowed = "" if draft.verb else _borrows(draft, context)
    verb = draft.verb.value if draft.verb else borrowed.strip()
    clause = Clause(form, scope, verb, fills, markers, draft.noise, context.heading, context.conditions)
    clause.start, clause.stop, clause.cost, clause.earlier = start, draft.stop, cost, context.subjects
    clause.mentioned = context.own
    clause.previous = context.previous if context.is_near else None
    clause.links = {role.name: [fill.link for fill in draft.fills if fill.role is role] for role in form.roles}
    clause.is_borrowed = bool(borrowed)
    clause.is_faint = not verb or bool(draft.noise & {"<request>"})
    _inherit(clause, draft, context, bool(borrowed))
    try:
        for role in form.roles:
            # What a piece passes adds nothing, so "behind them" need not say whom.
            if role.name in fills and not (role.name == "passed" and fills[role.name][0].kind == PRONOUN):
                fills[role.name] = [each for noun in fills[role.name] for each in _meant(noun, role, clause, context)]
        if missing := [role for role in form.roles if not role.optional and role.name not in fills]:
            if not draft.verb:
                return None
            clause.cost += MISSING * len(missing) - _REFUSED + 2 * (verb not in form.words) + 2 * draft.verb.told
            raise UnreadableOrder("usage", f'{A_PART_MISSING} The form is "{form.usage}".')
        for named in (each for nouns in fills.values() for noun in nouns for each in (noun, noun.at) if each):
            scope.check(named)
        built = None if _is_its_own_goal(clause) else form.build(clause)
    except UnreadableOrder as error:
        clause.error, clause.cost = error, clause.cost + _REFUSED
        return clause if verb or error.code != "unnamed" else None
    clause.built = built if isinstance(built, list) else [built]
    if not draft.verb and any(fill.noun.kind == UNNAMED and "other" in fill.noun.marks for fill in draft.fills):
        # "That last one only if it is safe"
        is_same = context.previous and context.previous.built == clause.built
        clause.doubt = clause.doubt or "It may be about the order before it." * bool(is_same)
    doers = [fill.noun for fill in draft.fills if fill.is_fronted and fill.role.subject]
    is_against_own = any(fill.noun.side == "own" and not fill.role.subject for fill in draft.fills)
    if form.words and any(
        n.owner == "enemy" or (n.side == "enemy" and (is_against_own or "player" in n.marks)) for n in doers
    ):
        return None
    is_strained = clause.verb not in form.words and clause.cost - _absent(clause) > _STRAINED
    if is_strained and clause.built:
        clause.doubt = clause.doubt or "It is put in an unusual way."
    return None if built is None or (is_strained and clause.cost > _FAR_FETCHED and not draft.skipped) else clause


def _is_its_own_goal(clause: Clause) -> bool:
    """As in "go on, Archer!", where the Archer has just been told to move."""
    subjects = [noun for noun in clause.subjects if noun.marks & {"inherited", "pronoun"} and not noun.count]
    roles = (role for role in clause.form.roles if role.name == "goal" or role.side == "enemy")
    aimed = [noun for role in roles for noun in clause.all(role.name) if noun.side != "enemy"]
    return bool(subjects) and not clause.is_plain and _names(subjects) == _names(aimed)


def _absent(clause: Clause) -> float:
    """What its names cost for not being in the position. The rules will have their say on those."""
    return sum(min(noun.cost, 3) for nouns in clause.fills.values() for noun in nouns if noun.cost >= ABSENT)


def _inherit(clause: Clause, draft: Draft, context: Context, is_borrowed: bool) -> None:
    previous, subject, form = context.previous, clause.form.subject, clause.form
    is_echo = bool(draft.noise & {"<same>", "<too>"})
    if previous and previous.form is form and (is_echo or (is_borrowed and context.is_near)):
        wanted = [role for role in form.roles if role.name in previous.fills and role.name not in clause.fills]
        # In "attacks him too", "him" is not who attacks.
        clause.cost += 3 * (is_echo and bool(wanted) and any(fill.noun.kind == PRONOUN for fill in draft.fills))
        # In "the Scout too", one of the writer's own is who does it.
        clause.cost += is_echo and any(f.role.side == "enemy" and f.noun.side != "enemy" for f in draft.fills)
        is_alike = "<alike>" in draft.noise
        wanted = [
            role for role in wanted if not role.optional or is_alike or (is_borrowed and (is_echo or role.subject))
        ]
        if all(role.optional for role in wanted):
            wanted = [role for role in wanted if not role.is_own]
        # Nor is "B behind him" bound for the same place.
        if not is_echo and any(fill.role.is_own for fill in draft.fills):
            wanted = [role for role in wanted if role.subject]
        if previous.error:
            wanted = [role for role in wanted if all(n.kind not in (PRONOUN, UNNAMED) for n in previous.all(role.name))]
        for role in wanted:
            clause.fills[role.name] = previous.fills[role.name]
            clause.markers[role.name] = previous.markers.get(role.name, "")
        clause.noise |= previous.noise - {"<first>"} if is_borrowed else frozenset()
        if wanted and not is_echo:
            # In "scry A with B and C with D", the second half has the shape of the first.
            is_parallel = len(draft.fills) > 1 and all(
                fill.role.name in previous.fills and fill.marker == previous.markers.get(fill.role.name, "")
                for fill in draft.fills
            )
            clause.cost += 0.2 if is_parallel else _BORROWED_ROLE
            if len(draft.fills) == 1 and not draft.fills[0].marker:
                clause.doubt = "It may be a further order like the one before it."
    if (
        previous
        and is_borrowed
        and any(
            fill.marker in ("->", ">", "to") and fill.marker != previous.markers.get(fill.role.name)
            for fill in draft.fills
        )
    ):
        # After "A hits B", "C -> d4" is no second attack.
        clause.cost += 1.5
    if previous and is_borrowed and not is_echo:
        # Nor is "C d4", whose noun is of another kind.
        aimed = (fill for fill in draft.fills if fill.role.side == "enemy" and fill.role.name in previous.fills)
        clause.cost += 3 * any(f.noun.kind != previous[f.role.name].kind and f.noun.side != "enemy" for f in aimed)
    for role in (role for role in form.roles if role.side == "enemy" and not role.optional):
        # "Go after the Scout and attack"
        if draft.verb and not draft.fills and context.is_near and context.is_enemy_last:
            clause.fills.setdefault(role.name, [marked(noun, "pronoun") for noun in context.enemy])
    if not subject or subject.name in clause.fills:
        return
    if previous and context.is_near and previous.spared and draft.verb:
        # "The Archer stays put and shoots"
        is_doer = draft.verb.told or previous.verb not in ("keep", "leave", "hold", "halt", "not", "save")
        if is_doer and all(noun.kind in subject.costs for noun in previous.spared):
            clause.fills[subject.name] = [marked(noun, "staying") for noun in previous.spared]
            return
    for nouns, is_sure in ((context.own if context.is_near else (), not context.is_crowded), (context.topic, True)):
        if nouns and all(noun.kind in subject.costs for noun in nouns) and (subject.plural or len(nouns) == 1):
            clause.fills[subject.name] = [marked(noun, "inherited", *["unsure"] * (not is_sure)) for noun in nouns]
            clause.cost += 0.5 + 1.5 * (not draft.fills and clause.verb not in form.words)
            if not is_sure and not subject.optional:
                clause.doubt = NOT_WHO
            return
    if draft.verb and draft.verb.told and subject.optional and context.own and not (clause.conditions or draft.noise):
        # "My Scout does the honours and attacks"
        clause.doubt = NOT_WHO
    is_slight = clause.verb not in form.words and not any(fill.noun.kind in clause.scope.kinds for fill in draft.fills)
    if not subject.optional and draft.verb and not is_slight and context.own and context.own[0].kind in subject.costs:
        clause.fills[subject.name], clause.doubt = list(context.own), NOT_WHO
        clause.cost += MISSING - 1


def _is_own_goal(context: Context) -> bool:
    return bool(context.enemy) and all(noun.side != "enemy" for noun in context.place)


def _meant(noun: Noun, role: Role, clause: Clause, context: Context) -> Sequence[Noun]:
    scope = clause.scope
    if noun.kind == UNNAMED:
        if (meant := scope.unnamed(noun)) and meant.kind in role.costs:
            return [meant]
        earlier = [*(context.previous.all(role.name) if context.previous else ()), *context.own, *context.things]
        if noun.owner:
            # "My Warlord attacks the green one"
            earlier = [replace(each, owner=noun.owner, side=noun.side) for each in (*clause.subjects, *earlier)]
        earlier = [each for each in earlier if (role.side, each.side) != ("enemy", "own")]
        clause.cost += not context.is_near
        # In "send ten Citizens, and make another ten", a piece's name is also that of its type.
        earlier += [other for each in earlier if each.kind not in role.costs for other in scope.namesakes(each)]
        for model in (each for each in earlier if each.kind in role.costs and each.kind in scope.kinds):
            # "The middle one" is not also "the left".
            marks = model.marks - {"a", "the", "inherited"} if noun.marks <= _ENGLISH_MARKS else frozenset()
            marks |= noun.marks | {"unnamed"}
            number = noun.number or (model.number if "other" in marks else None)
            if meant := scope.refine(
                replace(
                    model,
                    at=None if "other" in marks or noun.marks - _ENGLISH_MARKS else model.at,
                    count=noun.count,
                    every=noun.every,
                    number=number,
                    marks=marks,
                )
            ):
                return [meant]
        clause.cost += MISSING
        raise UnreadableOrder("unnamed", "Name what is meant, and not only how many.")
    if noun.kind != PRONOUN:
        return [noun]
    side = role.side(clause) if callable(role.side) else role.side
    if noun.value == "both":
        noun, clause.cost = replace(noun, value="them"), clause.cost + 0.5
        if len(context.own) == 1 and len(context.recent) == 2:
            context = context._replace(own=context.recent)
        elif len(context.own) == 1 and not (context.own[0].plural or context.own[0].count or context.own[0].every):
            clause.doubt = 'It does not say who "both" are.'
    # In a standing order, "it" is whatever is acting by then.
    is_placed = noun.value == "there" and any(each.kind not in scope.pieces for each in context.place)
    if clause.is_waiting and not is_placed and (meant := scope.pronoun(noun, None)) and meant.kind in role.costs:
        return [meant]
    if noun.value == "itself":
        choices = [clause.subjects or context.own]
    elif noun.value == "there":
        choices = [context.place]
    elif side == "own":
        choices = [context.own]
    elif role.subject:
        choices = [context.enemy, context.own] if context.is_enemy_last else [context.own, context.enemy]
    else:
        # "Him" is no place, and nor is what one attacks after going somewhere.
        is_piece = noun.value != "it" or (side == "enemy" and _is_own_goal(context))
        choices = [context.enemy] if is_piece else [context.place, context.enemy]
        is_another = not clause.subjects or not any(each.marks & {"inherited", "pronoun"} for each in clause.subjects)
        choices += [context.own] * (side != "enemy" and (not clause.subjects or (is_another and role.optional)))
    for nouns in (*choices, context.things):
        if nouns and all(each.kind in role.costs for each in nouns):
            if len(nouns) > 1 and (noun.value != "them" or not role.plural):
                clause.doubt = "It could mean any of several."
            return [marked(each, "pronoun", noun.value) for each in nouns]
    if (meant := scope.pronoun(noun, side)) and meant.kind in role.costs:
        clause.cost += 2.5 * (not context.previous and bool(context.things))
        clause.doubt = clause.doubt or NOT_WHO * meant.guessed
        return [meant]
    clause.cost += MISSING if role.optional and noun.value == "there" else MISSING / 2
    raise UnreadableOrder("pronoun", f'Nothing before it says what "{noun.value}" is. Please name it.')
