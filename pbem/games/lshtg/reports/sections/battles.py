"""Battles, volleys and their dice in words."""

from collections.abc import Sequence

from pbem.engine import Seat, Setup, counted
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.labels import census


def told(setup: Setup, seat: Seat | None, fights: Sequence[facts.Fought]) -> str:
    """One fight in full or, of several battles in a row in one square, the losses."""
    tallies = [tally for fight in fights for tally in fight.tallies]
    heroes = setup.data.settings.heroes
    fallen = [f"Your hero, {t.kind}, is dead." for t in tallies if t.owner == seat and t.lost and t.kind in heroes]
    if len(fights) == 1:
        return " ".join([_battle(setup, seat, fights[0]), *fallen])
    sentences = [f"There were {len(fights)} battles at {fights[0].square}."]
    for owner in sorted({tally.owner for tally in tallies}, key=lambda owner: owner != seat):
        lost = census((t.kind, t.lost) for t in tallies if t.owner == owner and t.lost)
        last = next(own for fight in reversed(fights) if (own := [t for t in fight.tallies if t.owner == owner]))
        left = census((t.kind, t.count - t.lost) for t in last if t.count > t.lost)
        name = "Your side" if owner == seat else setup.names[owner]
        sentences.append(f"{name} lost {lost or 'none'}, and had {left or 'none'} left.")
    return " ".join([*sentences, *fallen])


def _battle(setup: Setup, seat: Seat | None, fact: facts.Fought) -> str:
    if fact.how == "battle":
        opening = f"Battle at {fact.square}, {counted(fact.exchanges, 'exchange')}."
        if (first := fact.blows.partition(" ")[0]).isdigit():
            opening += f" {'You' if int(first) == seat else setup.names[int(first)]} struck first."
    else:
        whose = "An unseen" if fact.by is None else "Your" if fact.by == seat else f"{setup.names[fact.by]}'s"
        opening = f"{whose} {fact.how} struck {fact.square}{', from out of your sight' * (fact.by is None)}."
    sides = []
    for owner in sorted({tally.owner for tally in fact.tallies}, key=lambda owner: owner != seat):
        tallies = [tally for tally in fact.tallies if tally.owner == owner]
        lost, damage = census((t.kind, t.lost) for t in tallies if t.lost), sum(t.damage for t in tallies)
        outcome = f"lost {lost}" if lost else f"took {damage:,} damage, losing none" if damage else "was unhurt"
        if all(tally.lost == tally.count for tally in tallies):
            outcome = "lost all"
        name = "Your side" if owner == seat else setup.names[owner]
        there = "" if fact.how == "battle" or owner == seat else " there"
        sides.append(f"{name} had {census((t.kind, t.count) for t in tallies)}{there}, and {outcome}.")
    return " ".join([opening, *sides])


def dice(setup: Setup, fights: Sequence[facts.Fought]) -> list[str]:
    def called(who: str) -> str:
        owner, _, kind = who.partition(" ")
        return f"{setup.names[int(owner)]}'s {kind}" if owner.isdigit() else "Unseen" if who == "?" else who

    lines = []
    for fight in fights:
        blows = [blow.split("|") for blow in fight.blows.split("\n")]
        some = f", of which the first {len(blows)} are here" if len(blows) < fight.attacks else ""
        lines.append(f"# Round {fight.round}, {fight.how} at {fight.square}: {counted(fight.attacks, 'attack')}{some}")
        for by, target, face, outcome in blows:
            result = (
                "miss" if outcome == "miss" else f"{outcome.rstrip('!')} damage{', killed' * outcome.endswith('!')}"
            )
            lines.append(f"#   {called(by)} > {called(target)}: {f'rolled {face}, ' * (face != '0')}{result}")
    return lines
