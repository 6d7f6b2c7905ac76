"""The sums behind an attack's dice, in words for the history."""

from pbem.games.lshtg.model.labels import title
from pbem.games.lshtg.rules.fighters import Fighter


def _added(*terms: tuple[int, str]) -> str:
    return "".join(f" {'-' if value < 0 else '+'} {abs(value)} ({name})" for value, name in terms if value)


def _figure(fighter: Fighter, own: int, standing: int, total: int, name: str) -> str:
    """`standing` is its `own` figure as its place, its mount and what ails it leave that."""
    leaders = fighter.force.inspiration(fighter)
    others = total - standing - leaders
    return _added(
        (own, name), (leaders, "leaders"), (standing - own, "place, mount and ailments"), (others, "other bonuses")
    )


def aim(attacker: Fighter, target: Fighter, face: int, need: int) -> str:
    """`need` is the least face that hits."""
    defense = target.force.defence(target)[0]
    attack = _figure(attacker, attacker.profile.attack, attacker.attack, defense - need, "Attack")
    guard = _figure(target, target.profile.defense, target.defense, defense, "Defense")
    against = f"{guard.removeprefix(' +').strip()} = {defense}" if guard.count("(") > 1 else f"Defense {defense}"
    score = f"{face}{attack} = {face + defense - need}" if attack else face
    return (
        f"for the attack of {title(attacker.unit)} on {title(target.unit)} at {target.force.square}: "
        f"{score} against {against}, a {'hit' if face >= need else 'miss'}"
    )


def damage(attacker: Fighter, victim: Fighter, rolled: int, bonus: int) -> str:
    """`bonus` already allows for the victim's Block."""
    block = 0 if attacker.profile.pierces else victim.force.defence(victim)[1]
    terms = _added((bonus + block, "its damage bonus"), (-block, "Block"))
    return f"for the damage to {title(victim.unit)}: {rolled}{terms} does {max(0, rolled + bonus)}"
