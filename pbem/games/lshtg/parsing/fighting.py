"""Attacks and spells, as forms."""

from typing import Any

from pbem.engine import Order, UnreadableOrder
from pbem.engine.parsing import ANY_VERB, Clause, Form, Noun, Role, flag
from pbem.engine.parsing.english import AIMED, ATTACK, REPEAT, SHOOT, WITH
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.orders import ANYONE, EVERYONE, Pick
from pbem.games.lshtg.parsing.roles import MOST, city_of, crew, follows_move, goal_before, simply
from pbem.games.lshtg.parsing.scope import LshtgScope


def _aim(target: Noun | None) -> tuple[str | None, Any]:
    """A square, or else what the rules are to find one from."""
    if target is None or target.kind == "square":
        return target.value if target else None, None
    if target.at and target.at.kind == "square":
        return target.at.value, None
    if target.kind == "city" or "unknown" in target.marks:
        return None, city_of(target)
    if target.kind == "foes":
        raise UnreadableOrder("place", 'Give the square that the enemy is in, as in "5,3".')
    return None, orders.Foes(target.value)


def _attack(clause: Clause) -> Order | None:
    target, building = clause.get("target"), clause.value("building")
    if "units" not in clause:
        raise UnreadableOrder("whose", 'Say who attacks, after "with", as in "attack 5,3 with 3 Warrior".')
    # The "x8" of "mine 7,11 x8" is how many.
    clause.cost += 6 * (clause.verb == "x" and not target)
    if not (target or building or clause.markers.get("units")) and clause["units"].value in clause.scope.data.unit:
        clause.doubt = 'It could mean your own or the enemy\'s. Say who attacks, after "with".'
    square, aim = _aim(target)
    if target and target.kind == "unit" and target.at and (there := clause.scope.city_square(target.at)):
        square, aim = there, None
    members = [unit for noun in clause.all("units") for unit in clause.scope.members(noun)[:50]]
    if "Blast" in clause.scope.cast and not clause.is_plain and square and "Blast" in clause.scope.spellbook(members):
        clause.doubt = clause.doubt or "It may mean another Blast, or an attack."
        return orders.Cast(clause.scope.who(clause), "Blast", square)
    if target and target.kind == "unit" and target.at and target.owner == "enemy" and not clause.scope.view:
        square, aim = None, orders.Foes(target.value, square)
    return orders.Attack(clause.scope.who(clause), square, building, aim)


def _assault(clause: Clause) -> Order | None:
    target, scope = goal_before(clause, clause.get("target")) or clause.get("target"), clause.scope
    if target and target.kind == "unit" and "unknown" not in target.marks:
        return None
    square, aim = _aim(target)
    known = (glimpse for glimpse in (*scope.view.memories, *scope.view.sight)) if scope.view else ()
    is_city = aim or clause.value("target") == "city" or any(g.city and g.square == square for g in known)
    if not (is_city or clause.verb in (*clause.form.words, "retake", "recapture")):
        return None
    clause.replaces = follows_move(clause, target)
    return orders.Assault(
        scope.who(clause.previous if clause.previous and clause.replaces else clause),
        square,
        clause.form.words[0] == "raze",
        aim,
    )


def _cast(clause: Clause) -> Order | None:
    once = _cast_once(clause)
    if not once or not ("repeat" in clause or clause.verb.startswith(("keep", "continue"))):
        return once
    on, place = once.on or (), clause.get("place")
    if any(pick != Pick(pick.name) for pick in on):
        raise UnreadableOrder("usage", 'A spell for every turn is cast "on" a name or a type, with no count or square.')
    square = once.at or (clause.scope.city_square(place) if place else None)
    if once.aim and not square:
        raise UnreadableOrder("place", 'A spell for every turn needs its square, as in "at 5,3".')
    return orders.KeepCasting(_casters(clause, once), once.spell, square, tuple(pick.name for pick in on), once.mana)


def _casters(clause: Clause, once: orders.Cast) -> tuple[Pick, ...]:
    """For every turn, "golems" and "both Crafters" mean the type, if that is all who can cast it."""
    scope: LshtgScope = clause.scope
    types = (kind for kind in scope.units if kind in scope.data.unit)
    able = [kind for kind in types if once.spell in scope.spellbook(scope.units[kind][:1])]
    units = clause.get("units")
    is_all = not units or (units.value in able and units.count != 1 and units.count == len(scope.members(units)))
    is_all |= bool(units and units.value in able and units.every == "both" and len(scope.members(units)) == 2)
    return (Pick(able[0]),) if is_all and len(able) == len(once.who) == 1 else once.who


def _stop_casting(clause: Clause) -> Order | None:
    scope: LshtgScope = clause.scope
    if "units" in clause and "inherited" not in clause["units"].marks:
        return orders.StopCasting(scope.who(clause))
    if "spell" not in clause:
        return orders.StopCasting((Pick(EVERYONE),)) if clause.verb == "stop casting" else None
    units = scope.view.units if scope.view else ()
    kinds = sorted({unit.kind for unit in units if clause.value("spell") in scope.spellbook([unit])})
    return orders.StopCasting(tuple(map(Pick, kinds))) if kinds else None


def _cast_once(clause: Clause) -> orders.Cast | None:
    scope: LshtgScope = clause.scope
    spell, on, place = clause.value("spell"), clause.all("on"), clause.get("place")
    effect = next(known.effect for known in scope.data.spells if known.name == spell)
    casters = [unit for noun in clause.all("units") for unit in scope.members(noun)[:50]]
    is_able = not scope.view or spell in scope.spellbook(casters)
    if "units" in clause and "inherited" in clause["units"].marks and not is_able:
        del clause.fills["units"]
    elif "units" in clause and not is_able:
        clause.cost += 3
    clause.cost += 2 * any(noun.side == "own" for noun in on) * ("on" not in clause.markers)
    if (not clause.verb and len(clause.fills) < 2 and effect != "craft") or (clause["spell"].count or 1) > max(
        1, len(casters)
    ):
        return None
    # In "army North Katie, golems", the golems are units, even if there are none yet.
    if not clause.verb and clause["spell"].plural and clause.previous and list(clause.previous.fills)[-1:] == ["units"]:
        return None
    if clause.verb == "use" and "<causative>" in clause.noise and not (place or on or effect == "craft"):
        clause.cost += 5
    if not (clause.verb or "units" in clause) and any("pronoun" in noun.marks for noun in (*on, *clause.all("place"))):
        # "Blast it!"
        clause.doubt = clause.doubt or "It may be only a turn of phrase."
    who = scope.who(clause) if "units" in clause else (Pick(ANYONE),)
    if not 0 < (mana := clause.value("mana", 1)) <= MOST:
        return None
    mana = mana if "mana" in clause else None
    square, aim = _aim(place)
    is_for_own = effect in ("heal", "mend", "passage")
    if on and not is_for_own and not place and on[0].at:
        square = scope.square_of(on[0].at)
    if on and effect in ("blast", "fireball"):
        seen = (
            [g.square for g in scope.view.sight if any(f.kind == on[0].value for f in g.forces)] if scope.view else []
        )
        if not (square or len(seen) == 1):
            # With no square it would fall on the caster's own, wherever they stand.
            raise UnreadableOrder("where", f'{spell} strikes a whole square. Give it, as in "cast {spell} at 5,3".')
        return orders.Cast(who, spell, square or seen[0], None, mana)
    if any(noun.kind == "foes" for noun in on) or (on and effect == "craft"):
        return None
    picks = scope.who(clause, "on") if is_for_own else tuple(Pick(noun.value) for noun in on[:1])
    return orders.Cast(who, spell, square, picks or None, mana, aim)


_CITY_TARGET = Role("target", "square city unit:1", "on | at | against | to", 0, optional=True)
FORMS = (
    Form(
        ("attack", "shoot"),
        "attack [X,Y] [walls|garrison] with WHO",
        "Attack once, here or within Range.",
        _attack,
        [
            Role("target", "square city:0.2 unit:0.2 foes", f"{AIMED} | of", 0, "enemy", optional=True),
            Role("building", optional=True, choices={"walls": "walls | wall", "garrison": "garrison"}),
            *crew(bare=1, optional=True),
        ],
        everyday=f"{ATTACK} | {SHOOT}",
        guesses=f"kill | destroy | {ANY_VERB}",
    ),
    Form(
        ("capture", "assault", "besiege"),
        "capture X,Y with WHO",
        "March on a city, breach its walls and take it.",
        _assault,
        [_CITY_TARGET, *crew(bare=1)],
        everyday="take | cap | storm | conquer | siege | lay siege | seize | retake | recapture",
        noise="back",
    ),
    Form(
        ("raze",),
        "raze X,Y with WHO",
        "The same, but destroy it for a tenth of its worth.",
        _assault,
        [_CITY_TARGET, *crew(bare=1)],
        guesses="destroy | burn [down] | sack",
    ),
    Form(
        ("bombard",),
        "bombard X,Y [and X,Y] with WHO",
        "Fire artillery or rockets at whole squares.",
        lambda c: (
            orders.Bombard(c.scope.who(c), tuple(n.value for n in c.all("square")))
            if c.fills["square"][2:] == []
            else None
        ),
        [Role("square", "square", AIMED, plural=True), *crew()],
    ),
    Form(
        ("cast", "use"),
        "cast SPELL [at X,Y] [on WHO] [mana N] with WHO [every turn]",
        'Cast a spell, or use Fertile Dirt. "stop casting with WHO" ends one for every turn.',
        _cast,
        [
            Role("spell", "spell", is_verb=True),
            Role("place", "square city:0.5", AIMED, 0.5, optional=True),
            Role("on", "unit foes", "on | at | against", 1, plural=True, optional=True),
            Role("mana", "number", "mana | for | with | using | spending", 1, optional=True),
            *crew(f"{WITH} | from", 1, optional=True),
            flag("repeat", REPEAT),
        ],
        everyday="""keep/continue [on] casting/making/crafting/summoning/building | make | craft | summon
            | create | conjure | do | build | throw | fire | churn out | knock out/up | produce""",
        noise="mana | spell | up",
        verbless=1.25,
    ),
    Form(
        (),
        "stop casting with WHO",
        "",
        _stop_casting,
        [Role("spell", "spell", optional=True), *crew(f"{WITH} | for", 0.25, optional=True)],
        everyday="stop casting/crafting/scrying/healing",
        noise=f"spells | golems | {REPEAT}",
    ),
    Form(
        (),
        "stop casting with WHO",
        "",
        _stop_casting,
        [Role("spell", "spell"), *crew(f"{WITH} | for", 0.25, optional=True)],
        everyday="stop making/building/summoning",
    ),
    Form((), "use Fertile Dirt with WHO", "", simply(orders.Fertilise), crew(), everyday="use/cast fertile dirt"),
    Form(
        (),
        "use WHO Fertile Dirt",
        "",
        simply(orders.Fertilise),
        [*crew(bare=0), Role("what", choices={True: "fertile dirt"})],
        "use",
    ),
)
