"""Text that is struck out or hidden never runs."""

import pytest

from pbem.mail.reading import UnreadableMail, read_body
from tests.mail.reading.parts import attached, multipart, typed
from tests.mail.sending import html, plain, send

ORDERS = ["deck Crypt", "ready"]
HEADERS = "From: pbem<br>Sent: Monday, January 4, 2027 9:12 AM<br>Subject: Turn 1<br><br>"


def stroked(text, stroke="\u0336"):
    return "".join(character + stroke for character in text)


STRIKINGS = [
    *(f"<{tag}>TEXT</{tag}>" for tag in ("s", "STRIKE", "del")),
    '<span style="color:red; Text-Decoration : underline\n line-through !important">TEXT</span>',
    "<font style='text-decoration-line:line-through'><u style='text-decoration:none'>TEXT</u></font>",
    "<style><!-- span.msoDel {color:red; text-decoration:line-through} --></style><span class=msoDel>TEXT</span>",
    "<style>@media screen { .x, /* y */ #gone { text-decoration: line-through } }</style><i id=gone>TEXT</i>",
    "<style>.old > b.x, a:not(.y, p), p::before {text-decoration:line-through}</style>"
    "<i class=old><b class=x>TEXT</b></i>",
    "<b><s></b>TEXT</s>",
    "~~TEXT~~",
]


@pytest.mark.parametrize("striking", STRIKINGS)
def test_a_struck_line_is_left_out_with_a_remark(system, striking):
    outcome = send(system, html(f"<p>deck Crypt</p><p>{striking.replace('TEXT', 'deck Titans')}</p><p>ready</p>"))
    assert outcome.ran == ORDERS
    assert 'Struck out, and so not run: "deck Titans".' in outcome.words


@pytest.mark.parametrize("striking", STRIKINGS)
def test_a_line_struck_in_part_is_read_as_its_writer_sees_it(system, striking):
    outcome = send(system, html(f"deck {striking.replace('TEXT', 'Titans')} Crypt<br>ready"))
    assert outcome.ran == ORDERS
    assert 'struck out, so it was read as "deck Crypt".' in outcome.words


@pytest.mark.parametrize(
    "struck",
    [
        *(stroked("deck Titans", stroke) for stroke in "\u0335\u0336\u0337\u0338"),
        "\u0336" + stroked("deck Titans")[:-1],
        f"{stroked('deck')} {stroked('Titans')}",
        "~~deck Titans~~",
        "~~ deck Titans ~~",
        "~deck Titans~",
        "2. ~~deck Titans~~.",
        "~~deck\nTitans\n\nresign~~",
    ],
)
def test_plain_text_can_be_struck_too(system, struck):
    outcome = send(system, plain(f"deck Crypt\n{struck}\nready"))
    assert (outcome.ran, "Struck out, and so not run" in outcome.words) == (ORDERS, True)


@pytest.mark.parametrize("layout", ["alternative", "mixed"])
@pytest.mark.parametrize("markup", ["<s>{}</s>", "<span style='display:none'>{}</span>"])
def test_a_plain_form_that_lost_the_markup_is_not_believed(system, layout, markup):
    forms = plain("deck Crypt\ndeck Titans\nready"), html(f"deck Crypt<br>{markup.format('deck Titans')}<br>ready")
    assert send(system, multipart(layout, *forms)).ran == ORDERS


def test_a_mail_that_is_all_struck_runs_nothing_and_says_why(system):
    forms = plain("deck Titans\nready"), multipart("related", html("<p><s>deck Titans</p><p>ready</s></p>"))
    outcome = send(system, multipart("alternative", *forms))
    assert (outcome.ran, system.asked, 'not run: "ready"' in outcome.words) == ([], [0, 1], True)


@pytest.mark.parametrize("source", ["<s>deck Titans</s><br>ready", "~~deck Titans,~~ ready"])
def test_an_end_that_alone_is_left_unstruck_is_asked_about(system, source):
    outcome = send(system, html(source))
    assert (outcome.ran, system.asked) == ([], [0, 1])
    assert "Without what is struck out, you would do nothing at all." in outcome.words
    assert '"yes"' in outcome.words


def test_an_attached_copy_does_not_bring_back_what_the_body_strikes(system):
    file = attached("text/plain", "orders.txt", b"deck Crypt\ndeck Titans\nready")
    assert send(system, multipart("mixed", html("deck Crypt<br><s>deck Titans</s><br>ready"), file)).ran == ORDERS


@pytest.mark.parametrize(
    "rest",
    [
        "<div style='DISPLAY :\tnone'>deck Titans</div>",
        "<div hidden>deck Titans</div>",
        "<div style='visibility:hidden'>deck Titans</div>",
        "<div style='max-height:0px;overflow:hidden'>deck Titans</div>",
        "<div style='font-size:0'><b>deck Titans</b></div>",
        "<style>.preview {display:none}</style><div class=preview>deck Titans</div>",
        "<blockquote><s>deck Titans</s></blockquote>",
        f"{HEADERS}<s>Choose your deck.</s>",
        f"<s>{HEADERS}Choose your deck.</s>",
    ],
)
def test_hidden_text_and_a_struck_quote_are_passed_over_in_silence(system, rest):
    outcome = send(system, html(f"<div>deck Crypt</div><div>ready</div>{rest}"))
    assert (outcome.ran, "Titans" in outcome.words, "truck out" in outcome.words) == (ORDERS, False, False)


@pytest.mark.parametrize(
    "source",
    [
        "<style>.old p, .x > p, p:hover {text-decoration:line-through}</style><div class=x><div><p>pass",
        "<style>@media print {p {display:none}} @media (max-width:9px) {p {display:none}}</style><p>pass",
        "<style>p {text-decoration:line-through}</style><p style='text-decoration:none'>pass",
        "<s style='text-decoration: none'>pass</s>",
        "<div style='font-size:0'><p style='font-size:0.9em; opacity:0.5; mso-display:none'>pass",
        "<s>&nbsp;</s>pass",
    ],
)
def test_styles_that_do_not_apply_take_nothing_away(source):
    assert [(line.text.strip(), line.remark) for line in read_body(html(source))] == [("pass", "")]


@pytest.mark.parametrize("text", ["Hi~~\npass\nbye~~", "~~~~\npass\n~~~~", "bid ~5 or ~6", "if a =\u0338 b then pass"])
def test_other_tildes_and_slashes_strike_nothing(text):
    assert typed(plain(text)) == text.split("\n")


def test_remarks_on_striking_are_few():
    remarks = [line.remark for line in read_body(plain("~~pass~~\n" * 50)) if line.remark]
    assert (len(remarks), remarks[-1]) == (11, "Struck-out text was left out of 40 more lines.")


def test_striking_that_cannot_be_laid_out_refuses_the_mail():
    with pytest.raises(UnreadableMail, match="nested too deeply"):
        read_body(multipart("alternative", plain("pass"), html("<div>" * 400 + "<s>pass</s>")))
