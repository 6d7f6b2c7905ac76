"""Tell a remark, such as "that Scout is getting close", from what may be an order, by its mood and its subject."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pbem.engine.parsing.english import phrases
from pbem.engine.parsing.scope import NUMBER, PLAYER, Sense
from pbem.engine.parsing.words import smalltalk
from pbem.engine.parsing.words.terms import Terms

_BREAKS = frozenset(
    phrases(""", | - | : | ( | ) | ... | so | but | and | because | though | although | then | since | lol | lmao
    | haha""")
)
# After a name, "'s" is "is" before one of these, or before a word in -ing.
_PREDICATES = frozenset(
    phrases("""about | not | so | too | very | already | nearly | almost | still | been | got | a | an | the | in | on
    | at | no | quite | really | just | now | gone | dead | all""")
)
_PRESENT = frozenset(
    """is are am i'm 's isn't aren't they're you're we're looks seems seem feels feel sounds keeps has hasn't haven't
    i've we've you've they've can't cannot don't doesn't hes shes thats its theres""".split()  # noqa: SIM905
)
_PAST = frozenset(
    """was were wasn't weren't been had did didn't got beat took lost won came went made saw fell ran gave knew forgot
    hurt broke fled stole drew threw cost caught bit ate blew felt became began couldn't""".split()  # noqa: SIM905
)
# These are verbs of state only after "I" or "they".
_FEELINGS = frozenset(
    phrases("""like | love | hate | see | know | have | own | fear | miss | look | keep | reckon
    | bet""")
)
_PERSONS = frozenset(phrases("i | we | you | they | really | still | only | now | already | also | do | don't"))
_DETERMINERS = frozenset(phrases("the | a | an | my | your | his | her | their | our | those | these"))
_WISHES = frozenset(
    phrases("""please | pls | plz | want | wants | wanna | i'd | lets | i'll | we'll | shall | must | should
        | ought | need | needs | target | order | supposed | meant | mean""")
)
# Games take these for verbs, but English uses them for much else.
_LIGHT = frozenset(
    phrases("""have | get | be | do | like | go | keep | take | make | try | look | turn | come | s
    | start""")
)
_OBJECTS = frozenset(("him", "her", "them", "it", "my"))
_AUXILIARIES = frozenset(
    phrases("""i | we | to | don't | dont | won't | can't | cant | cannot | i'll | we'll | i'd | will | would | could
    | should | might | may | can | gonna | didn't | let's | lets | just | really | probably | never | better""")
)
_BEFORE_VERBS = _AUXILIARIES | frozenset(
    phrases("""not | want | need | think | guess | hope | have | am | also | still
    | like""")
)
_LONGEST = 12


class Remark(NamedTuple):
    """`subject` is a name, or the word that stands for one."""

    subject: Sense | str


def parts(terms: Terms, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """The stretches between commas and conjunctions."""
    while start < stop:
        if (end := part_end(terms, start, stop)) > start:
            yield start, end
        start = end + 1


def part_end(terms: Terms, at: int, stop: int) -> int:
    tokens = terms.text.tokens
    while at < stop and not (tokens[at].key in _BREAKS and not _is_within(terms, at)):
        at = named[0] if (named := terms.named(at)) else at + 1
    return min(at, stop)


def _is_within(terms: Terms, at: int) -> bool:
    """As in "is so close" and "well-defended"."""
    token, before = terms.text.tokens[at], terms.text.tokens[at - 1]
    return (token.key == "so" and before.key in _PRESENT | _PAST) or (token.key == "-" and token.glued)


def has_wish(terms: Terms, start: int, stop: int) -> bool:
    keys = [token.key for token in terms.text.tokens[start:stop]]
    pairs = set(pairwise(keys))
    return (
        bool(pairs & {("let", "'s"), ("had", "better")})
        or not _WISHES.isdisjoint(keys)
        or any((word, "to") in pairs for word in ("is", "are", "has", "have", "like"))
    )


def is_retraction(terms: Terms, start: int, stop: int) -> bool:
    """Whether they are such as "take that back", which is no move, and name nothing of the game."""
    tokens = terms.text.tokens
    found = smalltalk.lexicon().find(tokens, start, stop)
    is_phrase = any(sense.kind == "correction" and end > start + 1 for end, sense in found)
    return is_phrase and not any(terms.named(at) for at in range(start, stop))


def ends_of_talk(terms: Terms, start: int) -> list[int]:
    """Where a stretch that is plainly no order may end. In dictated text, that may be just before a verb."""
    if terms.ends(start, "if", "when"):
        return []
    stop = part_end(terms, start, terms.stop)
    names = [named[1] for at in range(start, stop) if (named := terms.named(at))]
    is_idle = all(name.side == "enemy" for name in names) and not any(is_action(terms, at) for at in range(start, stop))
    is_cause = any(token.key == "so" for token in terms.text.tokens[stop : min(stop + 2, terms.stop)])
    is_idle |= is_cause and is_pointless(terms, start)
    is_idle |= (
        is_cause
        and has_verb(terms, start, stop)
        and not any(is_order_verb(terms, start, at) for at in range(start, stop))
    )
    if start < stop and (is_idle or remark(terms, start, stop) or is_retraction(terms, start, stop)):
        return [stop]
    verbs = [at for at in range(start + 2, min(stop, start + _LONGEST)) if is_action(terms, at)][:2]
    return [at for at in verbs if remark(terms, start, at)]


def is_pointless(terms: Terms, start: int) -> bool:
    """Whether it opens as "no point attacking" does, and so rules a thing out."""
    opening = " ".join(token.key for token in terms.text.tokens[start : min(start + 4, terms.stop)])
    return opening.removeprefix("there 's ").startswith(("no point", "no use", "not worth"))


def opens_with_subject(terms: Terms, at: int) -> bool:
    """As "he's useless" does, which needs no comma before it."""
    keys = [token.key for token in terms.text.tokens[at : min(at + 2, terms.stop)]]
    return keys[0] in ("hes", "shes", "they're") or (keys[0] in ("he", "she") and keys[1:] in (["'s"], ["is"]))


def is_past(terms: Terms, words: Sequence[int]) -> bool:
    return any((key := terms.text.tokens[at].key) in _PAST or key.endswith("ed") for at in words)


def may_be_verb(terms: Terms, at: int) -> bool:
    """Whether a word could be a verb that the game does not know."""
    key = terms.text.tokens[at].key
    is_known = key in _FEELINGS or key in _BEFORE_VERBS or key in smalltalk.lexicon().phrases
    return key.isalpha() and len(key) > 2 and not (is_known or terms.named(at))


def has_past_action(terms: Terms, start: int, stop: int) -> bool:
    """Whether it has one of the game's verbs in the past tense."""
    places = range(start, stop)
    return any(terms.text.tokens[at].key.endswith("ed") and is_action(terms, at) for at in places)


def has_verb(terms: Terms, start: int, stop: int) -> bool:
    """Whether it is a clause with a subject, and so neither a command nor a fragment."""
    names = [(at, named[1]) for at in range(start, stop) if (named := terms.named(at))]
    is_personal = any(token.key in ("i", "we", "i'd", "i'll", "you") for token in terms.text.tokens[start : stop - 1])
    return is_personal or any(
        _is_finite(terms, start, at, [n for n in names if n[0] < at]) for at in range(start, stop)
    )


def is_order_verb(terms: Terms, start: int, at: int) -> bool:
    """Whether one of the game's verbs stands here as an order's might: not as a noun, a past or what is denied."""
    tokens = terms.text.tokens
    before = {token.key for token in tokens[max(start, at - 3) : at]}
    is_noun = at > start and (
        tokens[at - 1].key in _DETERMINERS or (at > start + 1 and tokens[at - 2].key in ("a", "an"))
    )
    is_noun |= (
        at == start + 1 and tokens[start].key == "that" and is_past(terms, range(at + 1, min(at + 2, terms.stop)))
    )
    is_noun |= at > start and tokens[at].key.endswith("s") and tokens[at - 1].key.isdigit() and at < start + 2
    is_noun |= start < at < start + 2 and bool(terms.ends(at - 1, NUMBER)) and tokens[at].key == "damage"
    is_noun |= at > start and tokens[at - 1].key in ("for", "in", "without") and not terms.ends(at + 1, "article")
    # "Loads of coin", "nine spell points"
    is_noun |= tokens[at].key.endswith("s") and at + 1 < terms.stop and tokens[at + 1].key == "of"
    is_noun |= tokens[at].key == "points" or (
        at > start + 2 and tokens[at - 3].key in ("a", "an") and at + 1 == terms.stop
    )
    is_denied = bool(before & {"not", "can't", "cannot", "don't", "won't", "didn't", "couldn't", "about", "of"})
    is_over = tokens[at].key.endswith("ed") and bool(before & (_PRESENT | _PAST | {"he", "she", "you", "they"}))
    return not (is_noun or is_denied or is_over or terms.named(at)) and is_action(terms, at)


def is_action(terms: Terms, at: int) -> bool:
    """Whether one of the game's verbs begins here, in any tense."""
    tokens = terms.text.tokens
    has_object = at + 2 < terms.stop and (tokens[at + 1].key in _OBJECTS or bool(terms.named(at + 1)))
    if has_object and tokens[at].key in ("get", "take", "make", "keep", "turn") and tokens[at - 1].key != "to":
        return True
    key, verbs = terms.text.tokens[at].key, terms.words.verbs
    words = [sense.value for _, sense in terms.at(at) if sense.kind == "word" and not sense.cost]
    words += [key[:-1], key[:-2], key[:-3]] if key.endswith("ed") else []
    uses = (
        use for word in words for form in verbs.get(word, ()) if form.words and form.roles for use in form.uses[word]
    )
    return any(use.kind == "verb" and len(use.value) > 2 and use.value not in _LIGHT for use in uses)


def remark(terms: Terms, start: int, stop: int) -> Remark | None:
    """If these words state something, and could not be a way of giving an order."""
    tokens, names, at, verb = terms.text.tokens, list[tuple[int, Sense]](), start, None
    while at < stop:
        named = terms.named(at)
        if named and not (named[1].cost >= 0.5 and tokens[at].key in _PRESENT | _PAST):
            is_theirs = at > start and bool(terms.ends(at - 1, "theirs"))
            # Of a kind that both sides have, "those" are the enemy's.
            is_theirs |= not named[1].side and any(token.key == "those" for token in tokens[max(start, at - 2) : at])
            names.append((at, named[1]._replace(side="enemy") if is_theirs else named[1]))
        elif verb is None and _is_finite(terms, start, at, names):
            verb = at
        at = named[0] if named and names[-1:] and names[-1][0] == at else at + 1
    is_command = verb is not None and verb > start + 2 and _opens_with_command(terms, start)
    if verb is None or is_command or has_wish(terms, start, stop):
        return None
    subjects, objects = [name for at, name in names if at < verb], [name for at, name in names if at > verb]
    subject = subjects[0] if subjects else tokens[max(start, verb - 1)].key
    is_over = is_past(terms, [verb])
    # In "Katie to 2,8 to see what it is", the verb belongs to the reason.
    if subjects[1:] and subjects[0].side == "own" and any(terms.ends(at, "reason") for at in range(names[1][0], verb)):
        return None
    is_enemy = subject in ("you", "you're", "you've") or any(name.side == "enemy" for name in subjects[:1])
    is_enemy |= any(s.kind == PLAYER and s.side == "enemy" for _, s in terms.at(max(start, verb - 1)))
    if is_enemy:
        is_passive = any(name.side != "enemy" and _is_agent(terms, at) for at, name in names if at > verb)
        # "He is getting my Curse" and "it is my target" say what is to be done to the enemy.
        is_passive |= any(
            tokens[at].key == "my" and tokens[at - 1].key in ("is", "are", "getting", "gets")
            for at in range(verb, stop)
        )
        return None if is_passive else Remark(subject)
    named_at = {at for at, _ in names}
    actions = [at for at in range(start, stop) if at not in named_at and is_action(terms, at)]
    for at in actions:
        is_noun = any(token.key in _DETERMINERS for token in tokens[max(start, verb + 1, at - 2) : at])
        is_noun |= at > start and (tokens[at - 1].key in _DETERMINERS or (at == verb - 1 and is_over))
        if at == verb and subject == "there":
            continue
        if not (is_noun or (at > verb and tokens[at].key.endswith("ed"))):
            return None
    is_placed = any(name.kind in terms.scope.places and name.kind not in terms.scope.pieces for name in objects)
    is_aimed = subjects and objects and not is_over
    return None if is_placed or is_aimed else Remark(subject)


def _opens_with_command(terms: Terms, start: int) -> bool:
    """With one of the game's verbs, or as "thwart the next spell" does."""
    first, second = (token.key for token in terms.text.tokens[start : start + 2])
    is_unknown = may_be_verb(terms, start) and not terms.at(start) and not first.endswith(("s", "ed", "ing", "ly"))
    return is_order_verb(terms, start, start) or (is_unknown and second in ("the", "my", "any"))


def _is_agent(terms: Terms, at: int) -> bool:
    return any(token.key in ("by", "with", "for", "from") for token in terms.text.tokens[max(0, at - 2) : at])


def _is_finite(terms: Terms, start: int, at: int, names: list[tuple[int, Sense]]) -> bool:
    key, before = terms.text.tokens[at].key, terms.text.tokens[at - 1].key if at > start else ""
    if key == "'s":
        after = terms.text.tokens[at + 1].key if at + 1 < terms.stop else ""
        is_told = after in _PREDICATES or (after.endswith("ing") and not terms.named(at + 1))
        return is_told or before in ("it", "that", "he", "she", "there", "what", "here")
    if before in ("there", "here") and at == start + 1 and key in ("goes", "go", "comes", "come"):
        return before == "there"
    if key in ("don't", "its"):
        return before in _PERSONS or (key == "its" and not before)
    if (
        key in _PRESENT
        or key in _PAST
        or (key in _FEELINGS and (before in _PERSONS or (key == "have" and bool(names))))
    ):
        return True
    if not before or before in _DETERMINERS or len(key) < 5:
        return False
    if names and key in ("worry", "scare", "frighten", "annoy", "bother", "worries", "scares", "annoys", "bothers"):
        return True
    has_subject = before in ("it", "he", "she", "that") or any(name.side == "enemy" for _, name in names[:1])
    has_subject |= any(sense.kind == PLAYER and sense.side == "enemy" for _, sense in terms.at(at - 1))
    is_told = key.endswith("s") and has_subject and smalltalk.may_describe(key)
    return is_told or (key.endswith("ed") and (has_subject or bool(names) or before in _PERSONS))
