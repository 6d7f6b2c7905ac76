"""Leaks to plant in the shipped games."""

from msgspec.structs import replace

from pbem.engine import End, Paragraph, Section
from pbem.engine.records import Fact, Told
from pbem.games.lshtg.model import facts as lshtg
from pbem.games.warleader.model import facts as warleader
from pbem.games.warlords.model import facts as warlords
from pbem.history.formats import format_of


def retell(kind, change):
    """Put `change(told, state)` in place of each fact of this class."""

    def plant(monkeypatch, rules):
        def retold(consequences, state):
            told = (Told(item) if isinstance(item, Fact) else item for item in consequences)
            return [new for t in told for new in (change(t, state) if isinstance(getattr(t, "fact", 0), kind) else [t])]

        for step, run in [(step, step.run) for step in rules.types.steps]:
            monkeypatch.setattr(step, "run", lambda self, c, run=run: retold(run(self, c), c.state))
        interrupt, reshuffle = rules.interrupt, rules.reshuffle
        monkeypatch.setattr(rules, "interrupt", lambda state, *rest: retold(interrupt(state, *rest), state))
        monkeypatch.setattr(rules, "reshuffle", lambda c: retold(reshuffle(c), c.state))

    return plant


def to_all(kind):
    return retell(kind, lambda told, state: [Told(told.fact)])


def to_seat_0(kind):
    return retell(kind, lambda told, state: [told if told.reaches(0) else Told(told.fact, (0, *told.to))])


def in_view(change):
    def plant(monkeypatch, rules):
        view = rules.view
        monkeypatch.setattr(rules, "view", lambda state, seat: change(view(state, seat), state, seat))

    return plant


def remembering(hook, change):
    """The hook's result is changed by the last state that was viewed."""

    def plant(monkeypatch, rules):
        honest, view, last = getattr(rules, hook), rules.view, []

        def viewing(state, seat):
            last[:] = [state]
            return view(state, seat)

        monkeypatch.setattr(rules, "view", viewing)
        monkeypatch.setattr(rules, hook, lambda *given: (lambda state: change(honest(*given), state))(*last))

    return plant


def telling(hook, secret):
    add = {
        "narrate": lambda blocks, state: [*blocks, Paragraph(str(secret(state)))],
        "report": lambda sections, state: [*sections, Section("", [Paragraph(str(secret(state)))])],
        "picture": lambda drawn, state: type(drawn)(drawn.svg, f"{drawn.alt} {secret(state)}"),
        "bot": lambda orders, state: orders if len(str(secret(state))) % 2 else [End()],
    }
    return remembering(hook, add[hook])


def _top_card(state):
    return [deck[0].name for deck in state.decks if deck]


def _naming_the_top_card(told, state):
    return [Told(replace(told.fact, cause=next(iter(_top_card(state)), None)))]


def _march_as_news(told, state):
    others = [seat for seat in state.living if seat != told.fact.seat]
    return [told, *(Told(replace(told.fact, seat=seat), (seat,)) for seat in others)]


def _march_as_sighting(told, state):
    square, others = told.fact.path.split()[-1], [seat for seat in state.living if seat != told.fact.seat]
    return [told, *(Told(lshtg.Happened(seat, "spotted", square, told.fact.who), (seat,)) for seat in others)]


def _naming_a_unit_with_standing_orders(told, state):
    standing = state.standing[1 - told.fact.attacker]
    return [
        told,
        *([Told(warleader.RetreatBlocked(standing.clauses[0].clause.unit))] if standing and standing.clauses else []),
    ]


PLANTS = {
    ("warlords", "drawn card told to all"): to_all(warlords.CardsMoved),
    ("warlords", "drawn card told to seat 0"): to_seat_0(warlords.CardsMoved),
    ("warlords", "shuffled deck told to seat 0"): to_seat_0(warlords.ZoneFilled),
    ("warlords", "deck after a rewind told to all"): to_all(warlords.DeckRedrawn),
    ("warlords", "choice of deck told to all"): to_all(warlords.DeckChosen),
    ("warlords", "standing orders told to all"): to_all(warlords.StandingOrdersSet),
    ("warlords", "ask setting told to all"): to_all(warlords.AskSet),
    ("warlords", "preferences told to seat 0"): to_seat_0(warlords.PreferencesSet),
    ("warlords", "who was asked told to all"): to_all(warlords.SeatAsked),
    ("warlords", "top card in a public fact's words"): retell(warlords.MindPointsChanged, _naming_the_top_card),
    ("warlords", "hand in the public view"): in_view(
        lambda view, state, seat: view if seat is not None else replace(view, hand=tuple(state.minds[0].hand))
    ),
    ("warlords", "top card in the story"): telling("narrate", _top_card),
    ("warlords", "top card in the hint"): telling("bot", _top_card),
    ("lshtg", "march told to all"): to_all(lshtg.Marched),
    ("lshtg", "march told to seat 0"): to_seat_0(lshtg.Marched),
    ("lshtg", "march put in the enemy's news"): retell(lshtg.Marched, _march_as_news),
    ("lshtg", "march put in the enemy's news as a sighting"): retell(lshtg.Marched, _march_as_sighting),
    ("lshtg", "units told to all"): to_all(lshtg.UnitsChanged),
    ("lshtg", "coin told to all"): to_all(lshtg.CoinChanged),
    ("lshtg", "cities told to seat 0"): to_seat_0(lshtg.CityChanged),
    ("lshtg", "production told to all"): to_all(lshtg.Produced),
    ("lshtg", "small news told to all"): to_all(lshtg.Happened),
    ("lshtg", "memories told to all"): to_all(lshtg.Remembered),
    ("lshtg", "doctrines told to all"): to_all(lshtg.DoctrinesSet),
    ("lshtg", "coin in the public view"): in_view(
        lambda view, state, seat: view if seat is not None else replace(view, coin=str(state.sides[0].coin))
    ),
    ("lshtg", "coin in the picture"): telling("picture", lambda state: [side.coin for side in state.sides]),
    ("warleader", "standing orders told to all"): to_all(warleader.StandingOrdersSet),
    ("warleader", "standing orders told to seat 0"): to_seat_0(warleader.StandingOrdersSet),
    ("warleader", "unit with standing orders named in public"): retell(
        warleader.PhaseBegan, _naming_a_unit_with_standing_orders
    ),
    ("warleader", "standing orders in the public view"): in_view(
        lambda view, state, seat: view if seat is not None else replace(view, standing=state.standing[0])
    ),
    ("warleader", "standing orders in the report"): telling("report", lambda state: state.standing),
    ("warleader", "standing orders in the hint"): telling("bot", lambda state: state.standing),
}


def plant(monkeypatch, ruleset, name):
    PLANTS[ruleset, name](monkeypatch, format_of(ruleset).ruleset)
