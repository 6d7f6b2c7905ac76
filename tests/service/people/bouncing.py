"""Return a letter as undeliverable."""


def bounce(system, letter, status="5.1.1", action="failed", returned=None):
    raw = (
        "From: MAILER-DAEMON@example.org\nSubject: Undelivered Mail\nMIME-Version: 1.0\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n'
        "--b\n\nSorry.\n--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.org\n\n"
        f"Final-Recipient: rfc822; {letter.to}\nAction: {action}\nStatus: {status}\n"
        f"Diagnostic-Code: smtp; 550 No such user\n\n--b\nContent-Type: text/rfc822-headers\n\n"
        f"To: {letter.to}\nMessage-ID: {returned or letter.message['Message-ID']}\n\n--b--\n"
    )
    system.receive(raw.encode(), sender="<>")
    return system.letters()
