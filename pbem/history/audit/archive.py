"""Open an export to read it. Its chain and its signature are checked, but no rule is run: that is the audit's work."""

from pbem.history.audit.export import BadExport, BadPosition, Export, signature_of
from pbem.history.chain import DamagedHistory
from pbem.history.events import type_of
from pbem.history.formats import format_of
from pbem.history.game import Game, beginning


def loaded(export: Export) -> Game:
    """The game at its last position. Raises BadExport, or UnknownRuleset."""
    header, links, position = export.header, export.links, 0
    format_of(header.ruleset)
    try:
        for event, game in beginning(links[0]).walk(links) if links else ():  # noqa: B007
            if (event.position, type_of(event)) != (position + 1, links[position].type):
                raise ValueError("its line and its content disagree")
            position += 1
    except DamagedHistory:
        raise BadPosition(position + 1, "it was changed, or an event before it is lost or moved.") from None
    except Exception as error:
        raise BadPosition(position + 1, f"it is not an event of this game ({str(error)[:200]}).") from error
    if export.fault:
        raise export.fault
    if position < max(2, header.events):
        raise BadPosition(position + 1, f"the file ends here, and its header promises {max(2, header.events)} events.")
    if (game.id, game.position, game.head) != (header.game, header.events, header.head):
        raise BadExport("The header names another game, another number of events or another last hash.")
    signature_of(header)
    return game
