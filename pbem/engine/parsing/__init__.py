"""Read what a player typed. The names exported here are public, for declaring a game's orders as forms.

typed lines -> tokens -> terms -> nouns -> clauses -> sentences -> a Reading, with its doubts

docs/developing/reading.md describes the design.
"""

from pbem.engine.parsing import english, shared
from pbem.engine.parsing.forms import ANY_VERB, Clause, Form, Role, flag, passed, waypoints
from pbem.engine.parsing.scope import ABSENT, ADJECTIVE, PLAYER, Lexicon, Modifier, Noun, Scope, Sense, Side
from pbem.engine.parsing.words.slips import is_english
from pbem.engine.parsing.words.smalltalk import is_small_talk

__all__ = [
    "ABSENT",
    "ADJECTIVE",
    "ANY_VERB",
    "PLAYER",
    "Clause",
    "Form",
    "Lexicon",
    "Modifier",
    "Noun",
    "Role",
    "Scope",
    "Sense",
    "Side",
    "english",
    "flag",
    "is_english",
    "is_small_talk",
    "passed",
    "shared",
    "waypoints",
]
