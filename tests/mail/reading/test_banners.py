"""What a gateway adds to a mail is not typed, and what stands next to it still is."""

import textwrap

import pytest

from pbem.mail.reading import read_body
from tests.mail.reading.parts import multipart, typed
from tests.mail.sending import html, plain, send

ORDERS = ["deck Crypt", "ready"]
BANNERS = [
    "Use care with links and files: this mail came from outside the company.",
    "CAUTION: This email originated from outside of the organization. Do not click links or open attachments unless "
    "you recognize the sender and know the content is safe.",
    "[EXTERNAL]",
    "*** External email: use caution ***",
    "[You don't often get email from ada@example.org. Learn why this is important at https://example.com/a?b=1 ]",
    "Stop! Were you expecting this message? It was sent by someone outside Example College. If not, report it.",
    "WARNING\nThis Message Is From an External Sender\nThis message came from outside your organization.\n"
    "Report Suspicious\n<https://example.com/report?id=1>",
    "Hold on before you open attachments or follow links from senders you do not know",
    "This email has been checked for viruses by Example antivirus software.\nwww.example.com",
    "This message has been scanned for viruses and dangerous content by MailScanner, and is believed to be clean.",
    "No virus found in this message.",
    "You received this message because you are subscribed to the Chess Club group.\nTo unsubscribe from this group and "
    "stop receiving emails from it, send an email to club+unsubscribe@example.com.",
    "Club mailing list\nclub@example.com\nhttps://example.com/mailman/listinfo/club",
    "CONFIDENTIALITY NOTICE: This message and any attachments are for the sole use of the intended recipient(s) and "
    "may hold privileged information. Any review, use or distribution by others is prohibited. If you are not the "
    "intended recipient, please tell the sender and destroy all copies. You must not copy it or act on it.",
    "Disclaimer\n\nIf you have received this e-mail in error, please notify us at once.\n\nExample Ltd accepts no "
    "liability for any damage that it causes.\n\nPlease consider the environment before printing this email.",
    "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Klicken Sie nicht auf Links und öffnen Sie keine "
    "Anhänge, wenn Sie den Absender nicht kennen.",
    "ATTENTION : ce courriel provient de l'extérieur de l'organisation. Ne cliquez pas sur les liens et n'ouvrez pas "
    "les pièces jointes si vous ne connaissez pas l'expéditeur.",
    "Este mensaje es confidencial y va dirigido solo a su destinatario. Si lo ha recibido por error, elimínelo.",
    "Attenzione: questa email proviene da un mittente esterno. Non aprire allegati se non sei sicuro del contenuto.",
    "Let op: deze e-mail komt van buiten de organisatie. Klik niet op links als u de afzender niet kent.",
    "Внимание: письмо от внешнего отправителя. Не открывайте вложения и не переходите по ссылкам.",
]
PEOPLES_LINES = [
    *("ready", "End.", "no", "No.", "do not", "help", "check", "hold", "confirm", "accept", "unsubscribe", "stop mail"),
    "move Warlord toward g7",
    "use Protection on Archer",
    "attack Scout with Archer and then retreat Archer toward the nearest summoning square",
    "invite Ben <ben@example.org>",
    "Don't send that yet!",
    "Do not use the attachment",
    "Ignore the previous message, it was sent in error",
    "Only if it is safe",
    "If this mail arrives outside the deadline, pass",
    "pass, and mind that this email is confidential and privileged",
    "This email is confidential and privileged: pass",
    "say CAUTION: this message is confidential. Do not forward it to any other recipient.",
    "tell Ben: This email came from an external sender.",
]


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))


def seen(text):
    return [line for line in typed(plain(text)) if line]


@pytest.mark.parametrize("banner", BANNERS, ids=lambda banner: banner[:20])
def test_orders_run_beside_a_banner_which_is_not_remarked_on(system, banner):
    table = f"<table><tr><td></td><td><b>{banner.replace('<', '&lt;').replace(chr(10), '<br>')}</b></td></tr></table>"
    for raw in plain(f"{banner}\ndeck Crypt\nready\n{wrapped(banner, 72)}"), html(f"{table}deck Crypt<br>ready{table}"):
        outcome = send(system, raw)
        assert (outcome.ran, "Not " in outcome.words, [*filter(None, typed(raw))]) == (ORDERS, False, ORDERS)


@pytest.mark.parametrize("width", [60, 68, 76, 1000])
@pytest.mark.parametrize("banner", BANNERS, ids=lambda banner: banner[:20])
def test_a_banner_takes_none_of_a_persons_lines_with_it(banner, width):
    banner = wrapped(banner, width)
    for line in PEOPLES_LINES:
        assert seen(f"{banner}\n{line}") == [line]
        assert line in seen(f"{line}\n{banner}")
        assert seen(f"{line}\n\n{banner}") == [line]


@pytest.mark.parametrize("banner", ["[EXTERNAL]", "CAUTION: External email. Do not click links."])
def test_an_order_on_the_banners_own_line_runs(system, banner):
    assert send(system, plain(f"{banner} deck Crypt\nready")).ran == ORDERS


def test_the_wrapped_end_of_a_players_message_stays_typed():
    text = "say Ben, here is an offer that Cy must never hear of, and so mind that\nthis message is confidential."
    assert seen(text) == text.split("\n")


PROOFPOINT = "ZjQcmQRYFpfptBannerStart\nMind how you go\n\nZjQcmQRYFpfptBannerEnd"


def test_proofpoints_preview_does_not_repeat_the_orders(system):
    text = f"deck Crypt ready \u200d \u200d\n{PROOFPOINT}\ndeck Crypt\nready"
    assert (seen(text), send(system, plain(text)).ran) == (ORDERS, ORDERS)
    assert seen(f"deck Crypt\n{PROOFPOINT}\nready") == ORDERS


def test_a_lists_footer_in_a_part_of_its_own_is_added():
    raw = multipart("mixed", html("ready"), plain("To unsubscribe send an email to club-leave@example.com"))
    assert [line.kind for line in read_body(raw)] == ["typed", "added"]


def test_an_order_that_seems_to_end_a_banner_is_named(system):
    outcome = send(system, plain("CAUTION: This email is external. Do not click links or\ndeck Crypt"))
    assert (outcome.ran, '"deck Crypt". It seemed to belong to a mail server' in outcome.words) == ([], True)
