"""Spells that change what may be cast, and at what price."""

from pbem.engine import Consequences
from pbem.games.warlords.model.state import Action, State
from pbem.games.warlords.rules import aims, queries, zones
from pbem.games.warlords.rules.definitions import CARDS, Rank, Source, spell
from pbem.games.warlords.rules.effects import Attach, EndEffect, is_card, is_permanent_spell
from pbem.games.warlords.rules.life import cancelling
from pbem.games.warlords.rules.queries import Price
from pbem.games.warlords.rules.summoning import Enter


@spell("Sale", "rare", 4, lasts="permanent", harmless=True, text="Every card costs half, rounded up.").answers(
    queries.PRICES
)
def halved(state: State, source: Source, price: Price) -> None:
    price.sales += 1


@spell("Tax", "rare", 4, lasts="permanent", text="Every card costs double.").answers(queries.PRICES)
def doubled(state: State, source: Source, price: Price) -> None:
    price.taxes += 1


wizards_block = spell(
    "Wizard's Block", "rare", 4, lasts="permanent", text="Nobody may play more than one card in any turn."
)


@wizards_block.answers(queries.FORBIDS)
def one_card(state: State, source: Source, action: Action) -> str | None:
    if action.kind == "card" and (action.carried or action.partner or state.used(f"cards {action.seat}")):
        return f"{source.name} allows one card a turn."
    return None


stop = spell(
    "Stop",
    "rare",
    "X",
    lasts="rounds",
    x=range(1, 1000),
    extra=lambda state, action: action.x,
    words=("Round",),
    text="For X of your rounds no card may be played or come into play. Abilities still work.",
)
stop.answers(queries.FORBIDS)(
    lambda state, source, action: "Stop lets no card be played." if action.kind == "card" else None
)


@stop.instead(Enter, Rank.PROHIBITION)
def no_creature(state: State, source: Source, entry: Enter) -> Consequences:
    return cancelling(entry.action, "failed")


@stop.instead(Attach, Rank.PROHIBITION)
def no_spell(state: State, source: Source, attach: Attach) -> Consequences | None:
    return zones.discarding(attach.effect.cards) if is_card(state, attach.effect) else None


bleaque = spell(
    "Bleaque",
    "rare",
    3,
    lasts="permanent",
    aliases=("Bleak",),
    text="Every other permanent spell is destroyed, and no more may be cast or come into play.",
)


@bleaque.resolves
def wither(state: State, action: Action) -> Consequences:
    return [EndEffect(e.id) for e in state.effects if is_permanent_spell(state, e) and e.name != action.name]


@bleaque.answers(queries.FORBIDS)
def barren(state: State, source: Source, action: Action) -> str | None:
    permanent = action.kind == "card" and state.is_spell(action.name) and CARDS[action.name or ""].lasts == "permanent"
    return f"{source.name} lets no permanent spell be cast." if permanent else None


@bleaque.instead(Attach, Rank.PROHIBITION)
def nothing_grows(state: State, source: Source, attach: Attach) -> Consequences | None:
    return zones.discarding(attach.effect.cards) if is_permanent_spell(state, attach.effect) else None


spell(
    "Freak",
    "rare",
    4,
    aims.FRIENDLY_WARLORD,
    lasts="permanent",
    usage=("summon Archer with Scout",),
    text="A Warlord may summon two creatures as one piece, paying for both. It adds their figures and has all "
    "their abilities.",
).answers(queries.MERGES)(lambda state, source, mind: state.mind_at(source.id) == mind)
