"""Turn the bytes of a mail into its heading and its lines, each typed, quoted, uncertain or added.

Nothing here knows of games or orders: lines are told apart by the mail's structure and by our letters' own marks.
"""

from pbem.engine.charsets import decode_text

from .bounces import Bounce, read_bounce
from .errors import UnreadableMail
from .heading import Heading, read_envelope_sender, read_heading
from .mime import MAX_MAIL_BYTES, read_body
from .notices import is_notice
from .quotes import BodyLine
from .stamps import stamped

__all__ = [
    "MAX_MAIL_BYTES",
    "BodyLine",
    "Bounce",
    "Heading",
    "UnreadableMail",
    "decode_text",
    "is_notice",
    "read_body",
    "read_bounce",
    "read_envelope_sender",
    "read_heading",
    "stamped",
]
