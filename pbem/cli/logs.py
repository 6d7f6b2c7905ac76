"""The server's log: one JSON object a line, with nothing in it that opens a seat or tells of a hand."""

import json
import logging
import re
import traceback
from collections.abc import Iterable
from datetime import UTC, datetime

from pbem.history.chain import DamagedHistory
from pbem.history.formats import UnknownRuleset
from pbem.mail.redaction import without_secrets
from pbem.storage import StorageError

# A token's signature and a URL's password, which a relay's answer or a library's complaint may quote.
_SECRETS = re.compile(r"(?<=-)[a-z2-7]{16,32}\b|(?<=Bearer )\S+|(?<=://)[^/\s]+(?=@)", re.I)
# The words of any other error may hold orders, cards or mail.
_DISCREET = StorageError, DamagedHistory, UnknownRuleset, OSError


class JsonLines(logging.Formatter):
    def __init__(self, secrets: Iterable[str | None]) -> None:
        super().__init__()
        self._secrets = [secret for secret in secrets if secret]

    def _clean(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return _SECRETS.sub("[hidden]", without_secrets(text))

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._clean(record.getMessage()),
        }
        if error := record.exc_info and record.exc_info[1]:
            entry["error"] = type(error).__name__ + (f": {self._clean(str(error))}" * isinstance(error, _DISCREET))
            frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
            entry["trace"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(entry)


def start(secrets: Iterable[str | None]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("pbem").setLevel(logging.INFO)
    logging.captureWarnings(True)
