"""Hide checks. A stack hides among enemies until its next turn, and must then hide again."""

from collections.abc import Sequence
from fractions import Fraction

from pbem.engine import Seat
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.labels import label
from pbem.games.lshtg.model.pieces import Unit
from pbem.games.lshtg.rules import battle, sight
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.stacks import by_square, expose, hiding_together


def _best_spotter(draft: Draft, seat: Seat, square: Square) -> Unit | None:
    """The enemy with the highest Spot that could attack the square, even from hiding."""
    state, best, keenest = draft.state, None, 0
    # No unit of a type reaches further than this, which spares looking into most of them.
    longest = {f.name: f.stats.range + sum(a.gives.range for a in f.abilities) + 1 for f in state.data.units}
    for side in (state.sides[other] for other in state.living if other != seat):
        for post in sorted(side.posts):
            far = distance(post, square)
            for unit in side.at(post) if far <= max(longest.values()) else ():
                if far <= longest[unit.kind] and not (profile := draft.profile(unit)).unarmed:
                    above = bool(profile.range) and sight.airborne(state, unit)
                    reach = max(profile.range + above, bool(profile.lunges))
                    if profile.arcs <= far <= reach and (not best or profile.spot > keenest):
                        best, keenest = unit, profile.spot
    return best


def check(draft: Draft, units: Sequence[Unit]) -> bool:
    """A hide check for each stack among units in one square. Returns whether all of them hid."""
    seat, square = units[0].owner, units[0].square
    spotter = None if draft.unforeseeable(seat) else _best_spotter(draft, seat, square)
    hid: list[Unit] = []
    seen: list[Unit] = []
    for stack in hiding_together(units):
        profiles = [draft.profile(unit) for unit in stack]
        hides = not any(profile.never_hides for profile in profiles)
        if hides and spotter:
            hides = _eludes(draft, stack, Fraction(sum(profile.hide for profile in profiles), len(stack)), spotter)
        (hid if hides else seen).extend(stack)
    draft.change(hid, hidden=True)
    draft.change(seen, hidden=False)
    if hid and not draft.foreseen:
        draft.tell(seat, "hid", square, label(hid))
    if seen:
        draft.tell(seat, "spotted", square, label(seen))
    return not seen


def renew(draft: Draft, seat: Seat) -> None:
    """At the start of a turn. A stack that is found has the first volley."""
    for units in by_square(unit for unit in draft.state.sides[seat].units.values() if unit.hidden):
        square = units[0].square
        if not (units := draft.fresh(units)):
            continue
        if not sight.enemies(draft.state, seat, square):
            draft.change(units, hidden=False)
        elif not check(draft, units):
            battle.fight(draft, seat, square, "ambush")


def reveal(draft: Draft, units: Sequence[Unit]) -> list[Unit]:
    """Whoever acts from hiding gives away all who hide with them."""
    for hidden in by_square(unit for unit in units if unit.hidden):
        draft.change(hidden, hidden=False)
        expose(draft, hidden[0].owner, hidden[0].square)
    return draft.fresh(units)


def _eludes(draft: Draft, stack: Sequence[Unit], hide: Fraction, spotter: Unit) -> bool:
    """`hide` is the stack's average."""
    spot, stealth = draft.profile(spotter).spot, draft.roll(stack[0].owner) + hide
    draft.explain(
        lambda: (
            f"for {label(stack)} to hide at {stack[0].square}: "
            f"{stealth - hide} + {float(hide):.4g} (Hide) = {float(stealth):.4g}"
        )
    )
    search = draft.roll(spotter.owner) + spot
    verdict = "they stay hidden" if stealth > search else "they are seen"
    draft.explain(
        lambda: f"for {label([spotter])} to spot them: {search - spot} + {spot} (Spot) = {search}, so {verdict}"
    )
    return stealth > search
