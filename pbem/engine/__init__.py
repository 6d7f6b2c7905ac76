"""What all games share. The names exported here are the public interface for writing a ruleset."""

from pbem.engine.choices import Choice, ChoiceGroup
from pbem.engine.context import Context
from pbem.engine.desk import Desk, Preview, Rehearsal
from pbem.engine.dice import Dice, seeded_dice
from pbem.engine.names import Names, squashed
from pbem.engine.orders import During, End, If, IllegalOrder, Resign, UnknownName, UnreadableOrder, plain_orders
from pbem.engine.parsing.forms import Verb
from pbem.engine.parsing.grammar import Grammar
from pbem.engine.parsing.text import tidy, with_digits
from pbem.engine.records import (
    Condition,
    Correction,
    Count,
    Ending,
    Fact,
    Order,
    Out,
    Question,
    Seat,
    Setup,
    Shape,
    secret,
    working_copy,
)
from pbem.engine.render.picture import Picture
from pbem.engine.render.report import (
    Attachment,
    Block,
    Brief,
    Diagram,
    Example,
    Items,
    Paragraph,
    Row,
    Section,
    Table,
    counted,
    examples,
    listed,
    listing,
)
from pbem.engine.render.story import Story
from pbem.engine.ruleset import Ruleset
from pbem.engine.search import Effort
from pbem.engine.shelf import BadSetup, Shelf
from pbem.engine.steps import Consequence, Consequences, Step
from pbem.engine.stored_types import Types, defined_in

__all__ = [
    "Attachment",
    "BadSetup",
    "Block",
    "Brief",
    "Choice",
    "ChoiceGroup",
    "Condition",
    "Consequence",
    "Consequences",
    "Context",
    "Correction",
    "Count",
    "Desk",
    "Diagram",
    "Dice",
    "During",
    "Effort",
    "End",
    "Ending",
    "Example",
    "Fact",
    "Grammar",
    "If",
    "IllegalOrder",
    "Items",
    "Names",
    "Order",
    "Out",
    "Paragraph",
    "Picture",
    "Preview",
    "Question",
    "Rehearsal",
    "Resign",
    "Row",
    "Ruleset",
    "Seat",
    "Section",
    "Setup",
    "Shape",
    "Shelf",
    "Step",
    "Story",
    "Table",
    "Types",
    "UnknownName",
    "UnreadableOrder",
    "Verb",
    "counted",
    "defined_in",
    "examples",
    "listed",
    "listing",
    "plain_orders",
    "secret",
    "seeded_dice",
    "squashed",
    "tidy",
    "with_digits",
    "working_copy",
]
