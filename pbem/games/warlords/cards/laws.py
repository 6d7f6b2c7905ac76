"""Spells that change what may be cast, and at what price."""

from pbem.engine import Consequences
from pbem.games.warlords.cards.common import destroy, is_a_card
from pbem.games.warlords.model.state import Action, Mark, State
from pbem.games.warlords.rules import aims, queries, zones
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.definitions import CARDS, Rank, Source, spell, word
from pbem.games.warlords.rules.effects import Attach, is_card, is_permanent_spell
from pbem.games.warlords.rules.life import cancelling
from pbem.games.warlords.rules.queries import Price
from pbem.games.warlords.rules.summoning import Enter

sale = spell(
    "Sale", "rare", 4, lasts="permanent", harmless=True, words=("Card",), text="Every card costs half, rounded up."
)
tax = spell("Tax", "rare", 4, lasts="permanent", words=("Card",), text="Every card costs double.")


@sale.answers(queries.PRICES)
def halved(state: State, source: Source, price: Price) -> None:
    price.sales += is_a_card(state, source.spell, price.card)


@tax.answers(queries.PRICES)
def doubled(state: State, source: Source, price: Price) -> None:
    price.taxes += is_a_card(state, source.spell, price.card)


def _is_played(state: State, source: Source, action: Action) -> bool:
    return action.kind == "card" and is_a_card(state, source.spell, action.name)


wizards_block = spell(
    "Wizard's Block",
    "rare",
    4,
    lasts="permanent",
    words=("Card",),
    text="Nobody may play more than one card in any turn.",
)


@wizards_block.answers(queries.FORBIDS)
def one_card(state: State, source: Source, action: Action) -> str | None:
    sort = word(source.spell, "Card")
    played = state.used(f"cards {action.seat}" if sort == "Card" else f"{source.key}/{action.seat}")
    if _is_played(state, source, action) and (action.carried or action.partner or played):
        return f"{source.name} allows one {sort.lower()} a turn."
    return None


@wizards_block.after(Declare)
def count_one_sort(state: State, source: Source, declared: Declare) -> Consequences:
    counts = word(source.spell, "Card") != "Card" and _is_played(state, source, declared.action)
    return [zones.using(state, f"{source.key}/{declared.action.seat}", undoable=True)] if counts else []


stop = spell(
    "Stop",
    "rare",
    "X",
    lasts="rounds",
    x=range(1, 1000),
    extra=lambda state, action: action.x,
    words=("Card",),
    text="For X of your rounds no card may be played or come into play. Abilities still work.",
)
stop.answers(queries.FORBIDS)(
    lambda state, source, action: (
        f"Stop lets no {word(source.spell, 'Card').lower()} be played." if _is_played(state, source, action) else None
    )
)


@stop.instead(Enter, Rank.PROHIBITION)
def no_creature(state: State, source: Source, entry: Enter) -> Consequences | None:
    return cancelling(entry.action, "failed") if is_a_card(state, source.spell, entry.action.name) else None


@stop.instead(Attach, Rank.PROHIBITION)
def no_spell(state: State, source: Source, attach: Attach) -> Consequences | None:
    stopped = is_card(state, attach.effect) and is_a_card(state, source.spell, attach.effect.name)
    return zones.discarding(attach.effect.cards) if stopped else None


bleaque = spell(
    "Bleaque",
    "rare",
    3,
    lasts="permanent",
    aliases=("Bleak",),
    words=("Destroy",),
    text="Every other permanent spell is destroyed, and no more may be cast or come into play.",
)


@bleaque.resolves
def wither(state: State, action: Action) -> Consequences:
    others = (e for e in state.effects if is_permanent_spell(state, e) and e.name != action.name)
    return [destroy(state, action, Mark(effect=effect.id)) for effect in others]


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
