"""For tests of real servers and browsers: they skip where one is missing, except in CI, where they fail."""

import os
import shutil

import pytest


def need(present, missing):
    """`missing` says what to install or do."""
    if not present:
        if os.environ.get("TESTS_MAY_NOT_SKIP"):
            pytest.fail(f"{missing}, and TESTS_MAY_NOT_SKIP is set", pytrace=False)
        pytest.skip(missing)
    return present


def need_program(name, package):
    """Returns its path. `name` may be a path itself."""
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    return need(shutil.which(name, path=path), f"{name} is not installed (Debian's {package})")
