"""Read mail from the test suites of public mail libraries, when it is beside the checkout."""

import json

import pytest

from pbem.mail.reading import read_body, read_bounce, read_heading
from tests.support.paths import ROOT

CORPUS = ROOT.parent / "shared" / "mail-corpus"
DELAY_WARNINGS = {"robots/flufl-simple-03.eml"}


def collapse(text):
    return " ".join(text.replace("\ufeff", "").split())


@pytest.mark.skipif(not CORPUS.is_dir(), reason="the public mail corpus is not in ../shared/mail-corpus")
def test_public_mail_is_read_as_labelled():
    expected = json.loads((CORPUS / "expected.json").read_text(encoding="utf-8"))
    faults = set()
    for name, facts in expected.items():
        raw = (CORPUS / name).read_bytes()
        kind = read_heading(raw).robot or "reply"
        if kind != facts["kind"]:
            faults.add((name, f"taken for {kind}"))
        if facts["kind"] == "bounce" and read_bounce(raw).permanent == (name in DELAY_WARNINGS):
            faults.add((name, "permanence"))
        if facts["kind"] == "reply":
            typed = collapse(" ".join(line.text for line in read_body(raw) if line.kind == "typed"))
            faults |= {(name, "lost") for line in facts["typed"] if collapse(line) not in typed}
            faults |= {(name, "leaked") for line in facts["never"] if collapse(line) in typed}

    assert faults == set()
