"""Facts as a story. However much has happened, it stays short: the least weighty news is only counted."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from pbem.engine import Attachment, Block, Fact, Items, Paragraph, Seat, Setup, counted, listed
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.labels import census, clipped, forces, some
from pbem.games.lshtg.reports import reference
from pbem.games.lshtg.reports.sections import battles

MOST_LINES = 45
# With more than this many, those who are only on their way, and the places that produce, are told in one line.
FEW = 3

# The weight of each kind of news, and its sentence.
_SENTENCES: dict[str, tuple[int, str]] = {
    "raised": (1, "At {square}, {who} raised the unkilled {detail}."),
    "waiting": (2, "Production at {who} waits: {detail}."),
    "dropped": (3, "The new queue at {who} took the place of {detail}."),
    "levelled": (1, "At {square}, {who} reached {detail}."),
    "learned": (1, "At {square}, {who} gained {detail}."),
    "found item": (2, "At {square}, {who} picked up {detail}."),
    "lost": (3, "At {square} you lost {who}, who {detail}."),
    "unpaid": (3, "You could not pay {who}. They only defend, and leave if unpaid next turn too."),
    "halted": (3, "At {square}, {who} gave up their orders: {detail}."),
    "hid": (1, "At {square}, {who} hid from the enemy."),
    "spotted": (2, "At {square}, {who} failed to hide."),
    "rested": (2, "At {square}, {who} came down after five turns aloft, and must rest for this one."),
    "cast": (1, "At {square}, {who} cast {detail}."),
    "failed": (2, "At {square}, a spell of {who} failed: {detail}."),
    "not cast": (2, "At {square}, {who} did not cast {detail}."),
    "not founded": (3, "{who} cannot be founded at {square}, and is no longer planned: {detail}."),
    "cut": (2, "At {square}, {who} cut an enemy's spell."),
    "fired": (1, "From {square}, {who} fired on {detail}."),
    "turned": (3, "At {square}, {who} is now yours."),
    "site": (2, "The {who} at {square} {detail}."),
    "founded": (3, "{detail} founded {who} at {square}."),
    "battered": (3, "The {who} at {square} took {detail}."),
    "captured": (4, "{detail} captured {who} at {square}."),
    "razed": (4, "{detail} razed {who} at {square}."),
}


def shows_dice(fact: Fact) -> bool:
    chance = ("lucky", "found item", "hid", "spotted", "failed", "battered", "turned")
    return isinstance(fact, facts.Fought | facts.Produced) or (isinstance(fact, facts.Happened) and fact.what in chance)


def narrate(setup: Setup, seat: Seat | None, facts: Sequence[Fact]) -> list[Block]:
    lines = [*_story(setup, seat, condensed(facts)), *_routine(facts)]
    kept = set(sorted(range(len(lines)), key=lambda index: -lines[index][0])[:MOST_LINES])
    blocks: list[Block] = [Items([text for index, (_, text) in enumerate(lines) if index in kept])] if lines else []
    if rest := [text for index, (_, text) in enumerate(lines) if index not in kept]:
        blocks.append(Paragraph(f"There is less weighty news too, in {counted(len(rest), 'line')}."))
        blocks.append(Attachment("news.txt", clipped(rest, 5_000)))
    if dice := battles.dice(setup, _fights(facts)):
        blocks.append(Attachment("dice.txt", clipped(dice, 5_000)))
    return blocks


def _fights(told: Sequence[Fact]) -> list[facts.Fought]:
    return [fact for fact in told if isinstance(fact, facts.Fought) and fact.blows]


def _story(setup: Setup, seat: Seat | None, told: Sequence[Fact]) -> Iterator[tuple[int, str]]:
    eventful = {fact.square for fact in told if isinstance(fact, facts.Fought | facts.Sighted | facts.Happened)}

    def is_uneventful(fact: Fact) -> bool:
        on_the_way = isinstance(fact, facts.Marched) and fact.goal and not fact.joining and fact.path.split()[-1]
        return bool(on_the_way) and on_the_way not in eventful

    if (marching := sum(map(is_uneventful, told))) > FEW:
        told = [fact for fact in told if not is_uneventful(fact)]
    for square, run in groupby(_levels_last(told), _battlefield):
        if square:
            yield _fighting(setup, seat, [fact for fact in run if isinstance(fact, facts.Fought)])
        else:
            yield from filter(None, (line(setup, seat, fact) for fact in run))
    if marching > FEW:
        yield 1, f"{marching} parties went on their way."


def _battlefield(fact: Fact) -> str | None:
    return fact.square if isinstance(fact, facts.Fought) and fact.how == "battle" else None


def _levels_last(told: Sequence[Fact]) -> Iterator[Fact]:
    """Levels gained between battles in one square are told after them all, so that the battles can be summed."""
    square, levels = None, list[Fact]()
    for fact in told:
        if isinstance(fact, facts.Happened) and fact.what in ("levelled", "learned") and fact.square == square:
            levels.append(fact)
            continue
        if (field := _battlefield(fact)) != square:
            yield from levels
            square, levels = field, []
        yield fact
    yield from levels


def _fighting(setup: Setup, seat: Seat | None, fought: Sequence[facts.Fought]) -> tuple[int, str]:
    losses = any(tally.lost for fight in fought for tally in fight.tallies if tally.owner == seat)
    return 3 + losses, battles.told(setup, seat, fought)


def condensed(told: Sequence[Fact]) -> list[Fact]:
    """Those who do the same thing one after another share a sentence, and staying hidden is told once."""
    kept: list[Fact] = []
    doers: list[str] = []
    hidden = set[tuple[str, str]]()
    for fact in told:
        if isinstance(fact, facts.Happened) and fact.what == "hid":
            if (fact.who, fact.square) in hidden:
                continue
            hidden.add((fact.who, fact.square))
        last = kept[-1] if kept else None
        if isinstance(last, facts.Happened) and isinstance(fact, facts.Happened) and _is_same_spell(last, fact):
            doers = [*(doers or [last.who]), fact.who]
            kept[-1] = replace(fact, who=some(doers, 4))
        elif isinstance(last, facts.Sighted) and isinstance(fact, facts.Sighted) and last.square == fact.square:
            kept[-1] = replace(fact, forces=last.forces + fact.forces)
        else:
            kept.append(fact)
            doers = []
    return kept


def _is_same_spell(one: facts.Happened, other: facts.Happened) -> bool:
    return one.what in ("cast", "not cast") and replace(one, who=other.who) == other


def _routine(told: Sequence[Fact]) -> list[tuple[int, str]]:
    """What happens in many places every turn is told once."""
    made = [fact for fact in told if isinstance(fact, facts.Produced)]
    lucky = [fact.detail for fact in told if isinstance(fact, facts.Happened) and fact.what == "lucky"]
    joined = any(isinstance(fact, facts.Marched) and fact.joining and not fact.goal for fact in told)
    lines = []
    makers = list(dict.fromkeys(fact.by for fact in made))
    for names in [[maker] for maker in makers] if len(makers) <= FEW else [makers]:
        total = census(((batch.kind, batch.count) for fact in made if fact.by in names for batch in fact.batches), 12)
        lines.append(f"{names[0] if len(names) == 1 else 'In all, you'} produced {total}.")
    if lucky:
        lines.append(f"By luck, the new units include {'; '.join(lucky[:8])}{'; and more' * (len(lucky) > 8)}.")
    if joined:
        lines.append("Recruits caught up with their army.")
    return [(3, text) for text in lines]


def line(setup: Setup, seat: Seat | None, fact: Fact) -> tuple[int, str] | None:
    match fact:
        case facts.Happened() if fact.what != "lucky":
            weight, sentence = _SENTENCES[fact.what]
            detail = (
                "You"
                if seat is not None and sentence.startswith("{detail}") and fact.detail == setup.names[seat]
                else fact.detail
            )
            if fact.what == "found item":
                detail = listed(
                    reference.explained(item) for item in setup.data.items if item.name in detail.split(", ")
                )
            return weight, sentence.format(who=fact.who, square=fact.square, detail=detail)
        case facts.Marched(joining=False):
            start, *_, end = fact.path.split()
            onward = f", on the way to {fact.goal}" if fact.goal else ""
            return 0 if fact.goal else 1, f"{fact.who} went from {start} to {end}{onward}."
        case facts.Sighted():
            return 2, f"At {fact.square} you saw {forces(setup, fact.forces)} arrive."
        case facts.Fought():
            return _fighting(setup, seat, [fact])
        case facts.Eliminated():
            return 5, f"{setup.names[fact.seat]} {'resigned' if fact.resigned else 'lost the capital, and is out'}."
        case facts.MapDrawn():
            return 5, f"The order of play is {listed(setup.names[each] for each in fact.order)}."
        case facts.Foreseen():
            return 5, "From here on this supposes that no enemy is met and no die is rolled."
    return None
