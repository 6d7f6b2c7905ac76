"""What a command logs."""

import json
import logging

from pbem.cli.logs import JsonLines


def logged(message, error=None):
    record = logging.LogRecord("pbem.test", logging.ERROR, "", 0, "%s", (message,), error and (None, error, None))
    line = JsonLines(["hunter2!", None]).format(record)
    assert "\n" not in line
    return json.loads(line)
