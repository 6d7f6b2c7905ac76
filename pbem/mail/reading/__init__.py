"""Turn the bytes of a mail into its heading and its lines, each typed, quoted, uncertain or added.

Nothing here knows of games or orders: lines are told apart by the mail's structure and by our letters' own marks.
"""

from pbem.mail.reading.automatic.bounces import Bounce, read_bounce
from pbem.mail.reading.automatic.notices import is_notice
from pbem.mail.reading.errors import UnreadableMail
from pbem.mail.reading.formats.mime import MAX_MAIL_BYTES, read_body
from pbem.mail.reading.heading import Heading, read_envelope_sender, read_heading
from pbem.mail.reading.quotes import BodyLine
from pbem.mail.reading.stamps import stamped

__all__ = [
    "MAX_MAIL_BYTES",
    "BodyLine",
    "Bounce",
    "Heading",
    "UnreadableMail",
    "is_notice",
    "read_body",
    "read_bounce",
    "read_envelope_sender",
    "read_heading",
    "stamped",
]
