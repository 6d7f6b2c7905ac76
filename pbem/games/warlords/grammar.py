"""The verbs of Warlords, and their forms."""

from functools import partial

from pbem.engine import Grammar, Setup, Verb
from pbem.games.warlords import corrections, cues, decklist, orders, reading, reference, rephrasing, settling
from pbem.games.warlords.figures import Data, Options
from pbem.games.warlords.reading import Reader


def grammar(setup: Setup[Options, Data]) -> Grammar:
    read = Reader(setup)
    return Grammar(
        [
            Verb(
                ("summon",),
                "summon CARD [at SQUARE] [for X] [as OPTION]",
                "Bring in a creature.",
                partial(read.play, orders.Summon),
            ),
            Verb(
                ("cast", "play"),
                "cast CARD [on TARGET, ...] [for X] [as OPTION]",
                "Cast a spell.",
                partial(read.play, orders.Cast),
            ),
            Verb(("respond",), "respond with CARD [on TARGET]", "Cast a fast spell in answer.", read.respond),
            Verb(("counter",), "counter it|CARD", "Cast Counterspell.", read.counter),
            Verb(("use",), "use CARD [on TARGET] [for X] [as OPTION]", "Use an ability of a card in play.", read.use),
            Verb(
                ("move", "go", "walk", "warp"),
                "move PIECE to|toward SQUARE|PIECE",
                'The route is found for you. With "toward" the piece gets as near as it can.',
                read.move,
            ),
            Verb(
                ("attack", "shoot", "hit"),
                "attack TARGET [with PIECE] [from SQUARE]",
                "The attacker first walks into range if it has to.",
                read.attack,
            ),
            Verb(("discard",), "discard CARD", "Name what goes if you finish with too many cards.", read.discard),
            Verb(("choose",), "choose TARGET, ...", "Answer a card that leaves you a choice.", read.choose),
            Verb(
                ("ask",),
                "ask always|default|never, ask when CUE, or ask nothing until my turn",
                f'When the game waits for your answer. "if CUE then ORDER [repeat]" answers with no letter. A '
                f"cue is one of {cues.CUES}.",
                read.ask,
            ),
            Verb(("cancel",), "cancel NUMBER|all", "Drop standing orders.", reading.cancel),
            Verb(
                ("policy",),
                "policy careful|press|stop",
                "What your other orders do after an enemy answers.",
                reading.policy,
            ),
            Verb(
                ("prefer",),
                "prefer discard|sacrifice|draw|CARD: CHOICE, ...",
                "Settle a forced choice beforehand.",
                read.prefer,
            ),
            Verb(
                ("deck",),
                "deck NAME, or deck 4 CARD, 3 CARD, ...",
                'Before play. A list may also go a card a line. "deck Crypt without 2 Blob, with 2 Imp" changes one.',
                read.deck,
            ),
            Verb(
                ("block", "blockade"), "block SQUARE SQUARE-SQUARE ...", "Before play: place blockades.", reading.block
            ),
        ],
        mentions=read.words.mentions,
        condition=partial(cues.condition, read.words),
        condition_usage=cues.CONDITIONS,
        phases=("main", "discard"),
        rephrase=partial(rephrasing.rephrase, read.words),
        rewordings=partial(rephrasing.rewordings, read.words),
        expand=partial(rephrasing.expand, read.words),
        standing=read.standing,
        gather=lambda lines: settling.settled(read.words, decklist.gather(read.words.cards, lines)),
        lookup=partial(reference.lookup, read.words),
        corrections=corrections.verbs(read.words),
    )
