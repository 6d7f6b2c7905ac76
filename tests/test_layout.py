"""Tests share helpers, and never each other."""

import re

from tests.support.paths import ROOT


def test_nothing_imports_a_test_module():
    files = [file for folder in ("tests", "tools") for file in (ROOT / folder).rglob("*.py")]
    assert len(files) > 100
    importing = re.compile(r"^ *(?:from|import) tests\b.*\btest_\w+", re.M)
    assert [file.name for file in files if importing.search(file.read_text("utf-8"))] == []
