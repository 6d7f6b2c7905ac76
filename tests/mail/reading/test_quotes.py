"""Which lines of a reply the player typed, in plain text and in HTML."""

import pytest

from pbem.mail.reading import BodyLine, read_body

WROTE = "On Mon, 3 Mar 2025 at 10:15, Referee <game@example.org> wrote:"
HEADERS = "From: Referee <game@example.org>\nSent: Monday, March 3, 2025 10:15 AM\nTo: Ada\nSubject: Turn 3"
ORDERS = [
    "move Archer to f7",
    "attack Scout with Archer from f6",
    "From f6",
    "From: f6",
    "cast Kill on Archer 2",
    "On Archer 2",
    "bid 2000",
    "away until 2025-06-01 10:00",
    "invite ben@example.org",
]
ATTRIBUTIONS = [
    WROTE,
    "On Mon, 3 Mar 2025 at 10:15, Referee <game@example.org>\nwrote:",
    "On Mon, Mar 3, 2025 at 10:15\u202fAM Referee <\ngame+abc@example.org> wrote:",
    "On Mon, Mar 3, 2025 at 10:15 AM The Referee of\nWarlords <game+abc@example.org> wrote:",
    "On Mon, Mar 3, 2025 at 10:15 AM Referee <\ngame+a.2025.b@example.org>\nwrote:",
    "On 3/3/25 10:15, Referee wrote:",
    "Am 03.03.2025 um 10:15 schrieb Referee:",
    "Le lun. 3 mars 2025 à 10:15, Referee <game@example.org> a\nécrit\u00a0:",
    "man. 3. mars 2025 kl. 10:15 skrev Referee <game@example.org\n>:",
    "2025年3月3日(月) 10:15 Referee <game@example.org>:",
    "Referee <game@example.org> writes:",
    "---- On Mon, 03 Mar 2025 10:15:00 +0100 game@example.org wrote ----",
]
UNMARKED_INTRODUCTIONS = [
    HEADERS,
    "________________________________\n" + HEADERS,
    "-----Original Message-----\n" + HEADERS,
    "-------- Original message --------",
    "---------- Forwarded message ---------",
    "*Von:* Referee\n*Gesendet:* Montag, 3. März 2025 10:15\n*An:* Ada\n*Betreff:* Zug 3",
    "Date: Mon, 3 Mar 2025 10:15\nSubject: Turn 3\nFrom: game@example.org\nTo: ada@example.org",
    "Feladó: Referee <game@example.org>\nElküldve: 2025. március 3. 10:15\nCímzett: Ada\nTárgy: 3",
]


def read(body, subtype="plain"):
    return read_body(f"Content-Type: text/{subtype}; charset=utf-8\n\n{body}".encode())


def of_kind(kind, body, subtype="plain"):
    return [line.text for line in read(body, subtype) if line.kind == kind and line.text]


def test_blank_lines_and_signatures_stay_and_quote_marks_go():
    assert read("pass\n\n-- \nAda\n> one\n>\n> > two\n>>three\n") == [
        *(BodyLine(text, "typed") for text in ["pass", "", "--", "Ada"]),
        *(BodyLine(text, "quoted") for text in ["one", "", "two", "three"]),
    ]


@pytest.mark.parametrize("attribution", [*ATTRIBUTIONS, "Referee wrote:", f"------- Original Message -------\n{WROTE}"])
def test_lines_above_inside_and_below_a_marked_quote_are_typed(attribution):
    for order in ORDERS:
        body = f"{order}\n{attribution}\n\n> Your move.\ninline\n> Anything else?\n\nbelow"
        assert of_kind("typed", body) == [order, "inline", "below"]


@pytest.mark.parametrize("introduction", ATTRIBUTIONS + UNMARKED_INTRODUCTIONS)
def test_an_unmarked_quote_is_uncertain_and_the_line_above_it_is_typed(introduction):
    for order in ORDERS:
        body = f"{order}\n{introduction}\n\nYour move.\n\nresign"
        assert of_kind("typed", body) == [order]
        assert of_kind("uncertain", body) == ["Your move.", "resign"]


def test_the_end_of_a_wrapped_quote_that_lost_its_mark_is_uncertain():
    long = "> " + "word " * 14
    body = f"{long}and\npass\n>\n{long[:70]}\nhold\n>\n{long}so?\nhelp\n>"
    assert (of_kind("uncertain", body), of_kind("typed", body)) == (["pass"], ["hold", "help"])


def test_a_line_between_the_attribution_and_its_quote_is_typed():
    assert of_kind("typed", f"{WROTE}\npass\n> Your move.") == ["pass"]


@pytest.mark.parametrize("older", [f"{WROTE}\n> Your move.", f"> {WROTE}\n> Your move."])
def test_an_older_marked_quote_does_not_make_an_unmarked_one_typed(older):
    body = f"pass\n{WROTE}\n\nresign\n\n{older}"
    assert (of_kind("typed", body), of_kind("uncertain", body)) == (["pass"], ["resign"])


@pytest.mark.parametrize("glued", [f"    {WROTE}", WROTE, "-------- Original message --------From: Referee"])
def test_an_order_glued_to_the_quote_is_parted_from_it(glued):
    assert of_kind("typed", f"cast Kill On Archer 2{glued}\nresign") == ["cast Kill On Archer 2"]


@pytest.mark.parametrize(
    "prose",
    ["From: f6\nTo: f7", "Here is what I wrote:", "On 3 May 2025 I am away.", "----\nOrders:", "Date: 3 May 2025"],
)
def test_prose_that_resembles_a_quote_hides_nothing(prose):
    assert of_kind("typed", f"{prose}\npass") == [*prose.split("\n"), "pass"]


def test_a_line_that_a_mailbox_escaped_is_typed_and_one_that_is_quoted_is_not():
    assert of_kind("typed", "pass\n>From now on, attack\nend\n> Your move.") == ["pass", "From now on, attack", "end"]
    assert of_kind("typed", "pass\n>Your move.\n>From now on, attack") == ["pass"]


def test_an_order_between_a_dated_remark_and_an_attribution_is_typed():
    body = "On 3 May 2025 I am away\npass\nReferee <game@example.org> wrote:\n> Your move."
    assert of_kind("typed", body) == ["On 3 May 2025 I am away", "pass"]


def test_html_is_laid_out_as_a_browser_shows_it():
    html = (
        "<style>p {}</style><!-- resign --><div style='display: none'>resign</div>"
        "<div>move <b>Ar</b>cher\n  to&nbsp;f7<br></div><div><br></div><p>say &lt;b&gt;<br>hold</p>"
        "<ol><li>one<li>two</ol><pre>three\nfour</pre><table><tr><td>buy<td>Scout</table>"
    )
    expected = ["move Archer to f7", "", "say <b>", "hold", "one", "two", "three", "four", "buy Scout"]
    assert read(html, "html") == [BodyLine(text, "typed") for text in expected]


@pytest.mark.parametrize(
    "quote",
    [
        "<blockquote type=cite><p>resign</p></blockquote>",
        "<div class=ydp12yahoo_quoted><div>resign</div></div>",
        "<div name=quote>resign</div>",
        "<span id=OLK_SRC_BODY_SECTION>resign</span>",
        "<div class=gmail_quote>resign</div>",
    ],
)
def test_html_quote_containers_are_quoted(quote):
    assert read(f"above{quote}below", "html") == [
        BodyLine("above", "typed"),
        BodyLine("resign", "quoted"),
        BodyLine("below", "typed"),
    ]


def test_formatting_left_open_does_not_pile_up():
    html = "".join(f"<p><font size={n}>pass</p>" for n in range(400))
    assert of_kind("typed", html, "html") == ["pass"] * 400


def test_an_answer_inside_gmails_quote_wrapper_is_typed():
    html = (
        "<div class=gmail_quote><div class=gmail_attr>On 3/3/25 10:15, Referee wrote:<br></div>"
        "<blockquote class=gmail_quote>Your move.</blockquote><div>pass</div><blockquote>More?</blockquote></div>"
    )
    assert of_kind("typed", html, "html") == ["pass"]


def test_outlooks_html_quote_is_uncertain():
    headers = HEADERS.replace("<", "&lt;").replace("\n", "<br>")
    html = f"<div>pass</div><hr><div id=divRplyFwdMsg>{headers}<div>&nbsp;</div></div><div>resign</div>"
    assert (of_kind("typed", html, "html"), of_kind("uncertain", html, "html")) == (["pass"], ["resign"])
