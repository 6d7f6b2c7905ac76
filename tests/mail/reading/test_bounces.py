"""Bounces in the forms that mail servers write them."""

import pytest

from pbem.mail.reading import read_bounce
from tests.mail.reading.bounces import FORMS, ID, UNKNOWN, mail, report


@pytest.mark.parametrize(("raw", "permanent", "reason"), FORMS.values(), ids=FORMS)
def test_a_bounce_says_whether_it_is_final_and_why_and_names_our_letter(raw, permanent, reason):
    bounce = read_bounce(raw)
    assert (bounce.permanent, bounce.reason, ID in bounce.returned) == (permanent, reason, True)


@pytest.mark.parametrize("headers", ["From: ada@example.net", "From: ada@example.net\nAuto-Submitted: auto-replied"])
def test_people_and_absence_notices_are_not_bounces_whatever_they_say(headers):
    assert read_bounce(mail(f"My last mail could not be delivered: {UNKNOWN}", headers=headers)) is None


def test_a_long_reason_is_cut_to_one_short_line():
    reason = read_bounce(report("Action: failed\nDiagnostic-Code: smtp; 550" + "\n no" * 500)).reason
    assert (len(reason), "\n" in reason) == (200, False)
