"""Choices and settings, as forms."""

from typing import Any

from pbem.engine import Order, UnreadableOrder, listed
from pbem.engine.parsing import Clause, Form, Role, flag
from pbem.games.warlords.model import orders
from pbem.games.warlords.parsing import cues
from pbem.games.warlords.parsing.roles import all_named, options_of
from pbem.games.warlords.rules.definitions import CARDS


def _discard(clause: Clause) -> list[Order]:
    return [orders.Discard(card.value) for card in clause.all("card") for _ in range(min(card.count or 1, 10))]


def _choose(clause: Clause) -> Order:
    clause.cost += 1.5 * bool(clause.scope.asked not in ("", "choice"))
    return orders.Choose(tuple(all_named(clause, "target")))


def _ask(clause: Clause) -> object:
    when: Any = clause.value("when")
    if clause.verb.startswith(("stop", "don't", "do not", "no need")):
        when = "later" if when == "later" else "never"
    return cues.ASK_ME if when is None else orders.Snooze() if when == "later" else orders.SetAsk(when)


def _cancel(clause: Clause) -> list[Order] | None:
    numbers = sorted({noun.value for noun in clause.all("number")}, reverse=True)
    if not (clause.is_plain or clause.noise) or any(number > 999 for number in numbers):
        return None
    if "about" in clause:
        standing = clause.scope.view.choices.standing if clause.scope.view else ()
        fitting = [number for number, order in enumerate(standing, 1) if clause.value("about") in str(order)]
        if len(fitting) != 1 or numbers not in ([], fitting) or "all" in clause or not clause.noise:
            return None
        numbers = fitting
    if not numbers and "all" not in clause and "standing orders" not in clause.noise:
        if not (clause.noise and clause.scope.view and len(clause.scope.view.choices.standing) == 1):
            raise UnreadableOrder(
                "cancel.which", 'Give its number from your letter, as in "cancel 1", or "cancel all".'
            )
        numbers = [1]
    # The numbers are the letter's, and each cancel renumbers those above it.
    gone = clause.scope.cancelled
    return [orders.Cancel(n - sum(other < n for other in gone)) for n in numbers] or [orders.Cancel()]


def _prefer(clause: Clause) -> Order:
    topic, words = clause.value("topic"), options_of(clause)
    if topic in CARDS:
        if not (allowed := CARDS[topic].preferences):
            raise UnreadableOrder("prefer.topic", f"{topic} has no choice to settle beforehand.")
        if "default" not in clause and (len(words) != 1 or words[0] not in allowed):
            clause.cost += 2
            raise UnreadableOrder("prefer.choice", f"For {topic} you may prefer {listed(allowed, 'or')}.")
    elif not (words or "target" in clause or "default" in clause):
        clause.cost += 6
        raise UnreadableOrder("prefer.choice", f'Name what you prefer, or write "prefer {topic}: default".')
    clause.cost += 3 * bool(words and topic not in CARDS)
    return orders.Prefer(topic, tuple(all_named(clause, "target")), words)


FORMS = (
    Form(
        ("discard",),
        "discard CARD",
        "Name what goes if you finish with too many cards.",
        _discard,
        [Role("card", "card", plural=True)],
        everyday="throw away/out | ditch | dump | bin | toss",
    ),
    Form(
        ("choose",),
        "choose TARGET, ...",
        "Answer a card that leaves you a choice.",
        _choose,
        [Role("target", "piece square", plural=True)],
        everyday="pick | select",
    ),
    Form(
        ("ask",),
        "ask always|default|never, ask when CUE, or ask nothing until my turn",
        f'When the game waits for your answer. "if CUE then ORDER [repeat]" answers with no letter. A cue is one of '
        f"{cues.CUES}.",
        _ask,
        [
            Role(
                "when",
                optional=True,
                choices={
                    "always": "always | every time | about everything",
                    "default": "default",
                    "never": "never",
                    "later": "[nothing] until/till my [next] turn",
                },
            )
        ],
        everyday="""let me know | warn | wake | stop asking/bothering/emailing/pestering | don't ask/bother | do not ask
            | no need to ask""",
        noise="""me | any more | anymore | about these/this/them/those/it/responses | about these things | in future
            | from now on""",
    ),
    Form((), "pass until my turn", "", lambda clause: orders.Snooze(), everyday="pass until/till my [next] turn"),
    Form(
        ("cancel",),
        "cancel NUMBER|all",
        "Drop standing orders.",
        _cancel,
        [
            Role("number", "number", "number | no. | #", plural=True, optional=True),
            flag("all", "all [of] | both [of]"),
            Role("about", "card piece", "about | for | on | with", 0.5, optional=True),
        ],
        everyday="drop | get rid of | forget | remove | delete | scrap | clear",
        noise="standing order | standing orders | order | orders",
    ),
    Form(
        ("policy",),
        "policy careful|press|stop",
        "What your other orders do after an enemy answers.",
        lambda clause: orders.SetPolicy(clause.value("policy")),
        [Role("policy", choices={word: word for word in ("careful", "press", "stop")})],
    ),
    Form(
        ("prefer",),
        "prefer discard|sacrifice|draw|CARD: CHOICE, ...",
        "Settle a forced choice beforehand.",
        _prefer,
        [
            Role("topic", "card", choices={word: f"[to] {word} [from]" for word in ("discard", "sacrifice", "draw")}),
            # Without "card", a name in the hand would fit better as an order to play it.
            Role("target", "piece square card:0.1", plural=True, optional=True),
            Role("option", "option", plural=True, optional=True),
            flag("default", "default"),
        ],
    ),
)
