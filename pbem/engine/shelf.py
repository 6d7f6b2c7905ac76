"""What a host has added to a ruleset, such as maps and modules. The engine reads no files, so it gets their text."""

from collections.abc import Mapping
from typing import TypeAlias

# The text of each file, by its path from the ruleset's own folder, with "/" between the parts.
Shelf: TypeAlias = Mapping[str, str]


class BadSetup(Exception):
    """The options, the seats or what they name on the shelf make no game. The text says why."""
