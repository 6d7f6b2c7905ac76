"""Words for a seat that wants its dice safe from the operator."""

from pbem.service.commands.command import Word
from pbem.service.play import entropy

_DIGITS = "(?P<digits>[0-9a-f]{64})"
_NEAR = r"[0-9a-f]{16}"


REVEAL = Word(
    ("reveal",),
    _DIGITS,
    lambda call: entropy.reveal(call.update, call["digits"].lower()),
    "reveal SECRET",
    "Mix that secret, of 64 hexadecimal digits, into the dice.",
    near=_NEAR,
    trailing=True,
)
COMMIT = Word(
    ("commit",),
    # As sha256sum prints it.
    f"{_DIGITS}(?: -)?",
    lambda call: entropy.commit(call.update, call["digits"].lower()),
    "commit HASH",
    "Before your first move, commit to a secret by its SHA-256, so that nobody can search for dice.",
    near=_NEAR,
    trailing=True,
)
DICE = [COMMIT, REVEAL]
