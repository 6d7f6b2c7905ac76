"""Bounces, in the forms that servers give them."""

import base64

ID = "<abcdefgh-2a-abcdefghijklmnop.1f@example.org>"
# Its words would mislead a reader that looked below the server's own.
HEADERS = f"Received: by example.org\nMessage-ID: {ID}\nSubject: [Warlords] Delayed by a permanent error\n"
LETTER = f"{HEADERS}\nAction: failed\n550 5.9.9 points\n"
UNKNOWN = "550 5.1.1 <ada@example.net>: no such user"


def mail(body, subject="Mail problem", headers="From: MAILER-DAEMON@example.net"):
    return f"{headers}\nSubject: {subject}\n\n{body}".replace("\n", "\r\n").encode()


def report(fields, returned=f"Content-Type: message/rfc822\n\n{LETTER}", kind="delivery-status"):
    return mail(
        f"--b\n\nAbout your mail.\n--b\nContent-Type: message/{kind}\n\nReporting-MTA: dns; example.net\n\n"
        f"Final-Recipient: rfc822; ada@example.net\n{fields}\n\n--b\n{returned}\n--b--\n",
        headers=f"From: mx@example.net\nContent-Type: multipart/report; report-type={kind}; boundary=b",
    )


FAILED = "Action: failed\nStatus: 5.1.1\nDiagnostic-Code: smtp; 550 5.1.1 <ada@example.net>:\n    no such user"
FORMS = {
    "report": (report(FAILED), True, UNKNOWN),
    "international report": (report(FAILED, kind="global-delivery-status"), True, UNKNOWN),
    "report with headers only": (report(FAILED, f"Content-Type: text/rfc822-headers\n\n{HEADERS}"), True, UNKNOWN),
    "report with encoded headers": (
        report(
            FAILED,
            "Content-Type: text/rfc822-headers\nContent-Transfer-Encoding: base64\n\n"
            + base64.encodebytes(HEADERS.encode()).decode(),
        ),
        True,
        UNKNOWN,
    ),
    "report of delay": (report("Action: delayed\nDiagnostic-Code: smtp; 451 Busy"), False, "451 Busy"),
    "report of giving up": (report("Action: failed\nStatus: 4.4.7\nDiagnostic-Code: X; Too old"), True, "Too old"),
    "report of success": (report("Action: relayed\nStatus: 2.0.0"), False, "About your mail."),
    "report cut short": (report(FAILED).replace(b"boundary=b", b"boundary=c"), True, UNKNOWN),
    "Exim": (
        mail(
            "This is a permanent error.\n\n  ada@example.net\n    host mx [192.0.2.1]: 550 5.1.1\n"
            f"    <ada@example.net>: no such user\n\n------ This is a copy of the message. ------\n\n{LETTER}"
        ),
        True,
        UNKNOWN,
    ),
    "Exim's warning": (
        mail(f"Your mail has not yet been delivered.\n\n{HEADERS}", "Warning: message delayed 24 hours"),
        False,
        "Your mail has not yet been delivered.",
    ),
    "qmail": (
        mail(f"I've given up.\nRemote host said: 550 Nobody\n\n--- Below this line is a copy of it.\n\n{LETTER}"),
        True,
        "550 Nobody",
    ),
    "Exchange, which returns nothing": (
        mail(
            "Your message\n  Subject: [Warlords] Delay\ndid not reach:\nada\n  The recipient name is not recognized",
            "Undeliverable: [Warlords] Delay",
            f"From: postmaster@example.net\nIn-Reply-To: {ID}",
        ),
        True,
        "The recipient name is not recognized",
    ),
    "HTML only": (
        mail(
            f"<p>Not delivered because:</p><p>Mailbox closed</p><pre>{HEADERS.replace('<', '&lt;')}</pre>",
            headers="From: postmaster@example.net\nContent-Type: text/html",
        ),
        True,
        "Mailbox closed",
    ),
    "a no-reply sender": (
        mail(f"It could not be delivered.\nThe mailbox is full.\n\n{LETTER}", headers="From: no-reply@example.net"),
        True,
        "The mailbox is full.",
    ),
    "an absence notice from the null sender": (
        mail(f"Back in May.\n\n{LETTER}", "Away", "Return-Path: <>\nFrom: ada@example.net"),
        False,
        "Back in May.",
    ),
}
