"""The story as a letter tells it: the weightiest news that fits, and one line for each battlefield."""

from collections.abc import Iterable, Sequence

from pbem.engine import Block, Fact, Items, Seat, Setup, counted, listed
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.labels import census, forces, some
from pbem.games.lshtg.reports import story
from pbem.games.lshtg.reports.sections.budget import fitting
from pbem.games.lshtg.rules.stacks import grouped

_MOST_LINES = 9
# News of this weight is told however much of it there is.
_GRAVE = 4


def narrate(setup: Setup, seat: Seat, happened: Sequence[Fact]) -> list[Block]:
    """Marches are left out, since the list of forces says where everyone is."""
    fights = grouped((fact for fact in happened if isinstance(fact, facts.Fought)), lambda fight: fight.square)
    news: list[tuple[int, str]] = []
    for fact in story.condensed(happened):
        if isinstance(fact, facts.Fought):
            news += [_fighting(setup, seat, here)] if (here := fights.pop(fact.square, None)) else []
        elif not isinstance(fact, facts.Marched | facts.Sighted) and (line := story.line(setup, seat, fact)):
            news.append(line)
    news += [*_sightings(setup, happened), *_production(happened)]
    ranked = sorted(range(len(news)), key=lambda index: -news[index][0])
    room = max(len(fitting([news[index][1] for index in ranked], _MOST_LINES)), sum(w >= _GRAVE for w, _ in news))
    room += room == len(news) - 1
    lines = [news[index][1] for index in sorted(ranked[:room])]
    lines += [f"The full report has {len(news) - room} more items of lesser news."] * (len(news) > room)
    return [Items(lines)] if lines else []


def _fighting(setup: Setup, seat: Seat, fights: Sequence[facts.Fought]) -> tuple[int, str]:
    tallies = [tally for fight in fights for tally in fight.tallies]
    kinds = listed(dict.fromkeys(f"unseen {f.how}" if f.how != "battle" and f.by is None else f.how for f in fights))
    losses = [
        f"{'you' if owner == seat else setup.names[owner]} lost {_lost(tallies, [owner]) or 'none'}"
        for owner in sorted({tally.owner for tally in tallies}, key=lambda owner: owner != seat)
    ]
    own = [tally for tally in tallies if tally.owner == seat and tally.lost]
    heroes = [f" Your hero, {tally.kind}, is dead." for tally in own if tally.kind in setup.data.settings.heroes]
    words = f"{kinds[0].upper()}{kinds[1:]} at {fights[0].square}: {'; '.join(losses)}."
    return _GRAVE if heroes else 2 + any(tally.lost for tally in tallies), words + "".join(heroes)


def _lost(tallies: Iterable[facts.Tally], owners: Sequence[Seat]) -> str:
    return census(((tally.kind, tally.lost) for tally in tallies if tally.owner in owners and tally.lost), 3)


def _sightings(setup: Setup, happened: Sequence[Fact]) -> list[tuple[int, str]]:
    latest = {fact.square: fact.forces for fact in happened if isinstance(fact, facts.Sighted)}
    seen = [f"{forces(setup, groups, 2)} at {square}" for square, groups in latest.items()]
    return [(2, f"Seen arriving: {some(seen, 3)}.")] * bool(seen)


def _production(happened: Sequence[Fact]) -> list[tuple[int, str]]:
    made = [batch for fact in happened if isinstance(fact, facts.Produced) for batch in fact.batches]
    lucky = sum(isinstance(fact, facts.Happened) and fact.what == "lucky" for fact in happened)
    words = f"You produced {census(((batch.kind, batch.count) for batch in made), 4)}"
    return [(3, words + f" ({lucky} by luck)" * bool(lucky) + ".")] * bool(made)


def summary(setup: Setup, seat: Seat, happened: Sequence[Fact]) -> list[str]:
    """Who is out, the cities that changed hands, and the dead of all the fighting."""
    tallies = [tally for fact in happened if isinstance(fact, facts.Fought) for tally in fact.tallies]
    own, others = (sum(t.lost for t in tallies if (t.owner == seat) == is_own) for is_own in (True, False))
    grave = (
        fact
        for fact in happened
        if isinstance(fact, facts.Eliminated)
        or (isinstance(fact, facts.Happened) and fact.what in ("captured", "razed"))
    )
    sentences = [line[1] for fact in grave if (line := story.line(setup, seat, fact))][-2:]
    return [*sentences, *[f"Fighting cost you {counted(own, 'unit')} and the enemy {others:,}."] * bool(tallies)]
