"""The words round the orders: small talk is passed over, and what may bear on an order holds them all up."""

import pytest

from tests.support.readings import outcome, reading

ORDERS = "summon Imp\nmove Archer to f7"
PLAYED = "summon Imp; move Archer to f7"


@pytest.mark.parametrize(
    "typed",
    [
        "I summon the Imp\nI'll move Archer to f7\nI'm done",
        "Hi Ben! Let's summon the Imp. Then move the Archer to f7, and that's all.",
        "OK, I'd like to summon Imp please and then I will move Archer to f7 if I can\nOver to you",
        "summon one Imp & move Archer to f7 too. Done, thanks!",
        "I'm ready.\nsummon Imp, thanks\nmove Archer to f7 now\nEnd of my turn. Good luck Ben!",
        "Could you summon the Imp and move the Archer to f7? That will be all for this turn.",
        "1) summon Imp 2) move Archer to f7 3) end",
        "1. summon Imp 2. move Archer to f7 3. end",
        "summon imp new line move archer to F seven new line over to Ben",
        "That Blob is getting close, so summon the Imp. Archer to f7. It's Ben's turn.",
    ],
)
def test_manners_change_nothing(typed):
    assert outcome("duel", typed) == f"{PLAYED}; end"


@pytest.mark.parametrize(
    "typed",
    [
        *("No changes this turn", "I'm not doing anything this turn", "Keep everything as it is", "do nothing"),
        *("Ready. Good luck Ben!", "Pass, thanks", "I'll pass", "No response.", "My turn's over"),
        *("That's my go finished", "It is all for my turn", "I'll end my turn there", "Nothing else, end my turn"),
    ],
)
def test_ways_to_end_a_turn(typed):
    assert outcome("duel", typed) == "end"


@pytest.mark.parametrize(
    "talk",
    [
        "Sorry for the slow reply, the kids have been ill.",
        "That Blob is a menace!",
        "Two Fire Lizards already, yikes.",
        "Ouch, that Blob hurts.",
        "Not sure what I'm doing yet.",
        "Good one Ben",
        "Here are my moves:",
        "I don't want to lose again.",
    ],
)
def test_small_talk_plays_nothing_and_holds_nothing_up(talk):
    assert outcome("duel", talk) == ""
    assert outcome("duel", f"{talk}\n\n{ORDERS}\nend") == f"{PLAYED}; end"


@pytest.mark.parametrize(
    "footer",
    [
        "If you have received this message in error, please notify the sender and delete it.",
        "This mail is confidential. If it was not meant for you, you must not copy it or\nuse it. Go paperless!",
        "Please consider the environment before printing this email",
        "--\nUse Signal",
        "Ada Lovelace\nGo Bears!",
        "Cheers,\nAda\nRoom 12, Floor 3\nTel 555 0100",
        "Sent from Yahoo Mail for iPhone",
        "Mit freundlichen Grüßen",
        *("Von meinem iPhone gesendet", "从我的iPhone发送", "Obtenir Outlook pour Android", "Иван Петров", "李明"),
        *("J. R. McDonald, PhD", "Dr Priya Raman MBE\nSenior Lecturer in History", "KR\nTom", "Tom x", "jonno"),
    ],
)
def test_a_signature_is_passed_over(footer):
    assert outcome("duel", f"{ORDERS}\n\n{footer}") == PLAYED


@pytest.mark.parametrize(
    "above",
    [
        *("Next turn:", "Plan B:", "Turn nine", "Second round:", "Ben wrote:", "Don't play these yet.", "What if"),
        *("Just a draft!", "Should I do this?", "If the Blob moves away:", "// for next turn", "Oh sure,"),
        *(
            "The Scout is joining in.",
            "Xqz me.",
            "Thwart the next spell Ben casts",
            "Please wake me when he comes close.",
        ),
    ],
)
def test_what_may_govern_the_orders_below_it_holds_them_up(above):
    assert outcome("duel", f"{above}\n{ORDERS}\nend").startswith("?")


@pytest.mark.parametrize(
    "below",
    [
        *("Actually no.", "Sorry, I take that back.", "Scrub that", "Hmm, two squares is enough.", "only if it's safe"),
        *("The Archer was a slip of the thumb.", "He is going round by the north.", "The Scout is tagging along."),
        *("Correction, the recipient should be the Scout.", "follow it", "everyone charge!", "Walking Dead forward"),
        "Thanks,\nAda\n\nPlease play nothing until you hear from me",
    ],
)
def test_what_may_change_the_orders_above_it_holds_them_up(below):
    assert outcome("duel", f"{ORDERS}\n{below}").startswith("?")


@pytest.mark.parametrize(
    "typed",
    [
        *("I won't attack Ben", "I wanted to attack Ben", "Ben said attack the Blob"),
        *("~~attack Blob~~", "[ ] attack Blob", "Your Blob attacks my Scout", "enemy attacks my Warlord"),
        "Maybe I will attack Ben",
        "Archer stays, there's no way he attacks the Blob",
        "Archer to f7, there is no chance the Scout attacks the Blob",
    ],
)
def test_what_is_not_asked_for_is_not_even_offered(typed):
    assert "attack" not in outcome("duel", f"{typed}\nend")


@pytest.mark.parametrize(
    "typed",
    [
        "Shall I attack Ben?",
        "I'll attack Ben next week",
        "attack Blob // actually no",
        'He is baiting me.\n"attack Blob"',
        "attack Blob\nattack Poltergeist instead",
        "end\nattack Blob",
        "attack Blob\nhold\nend",
        "Archer stays, there's a chance he attacks the Blob",
        "Done! With my exams.",
        "Done! Finally finished my exams. Will look at the game tonight",
        "Try: resign confirm",
        "I resign",
    ],
)
def test_an_order_that_may_not_be_meant_is_asked_about(typed):
    assert outcome("duel", typed).startswith("?")


@pytest.mark.parametrize("typed", ["hold", "More to follow after dinner.", "I'll send the rest once I see the dice."])
def test_the_turn_may_be_kept_open_in_words(typed):
    found = reading("duel", f"summon Imp\n{typed}")
    assert (found.problems, found.requests, len(found.lines)) == ([], ["hold"], 1)


def test_a_program_may_keep_notes_below_its_end():
    found = reading("duel", "summon Imp\nend\nCast Kill on the Blob, or not", chat=False)
    assert (found.problems, len(found.lines)) == ([], 2)


@pytest.mark.parametrize(
    ("typed", "requests"),
    [
        ("What does Iceball do?", ["card Iceball"]),
        ("Hi! what's a Blob?", ["card Blob"]),
        ("card iceball, kill and Blob", ["card iceball", "card kill", "card Blob"]),
        ("what does Coordination mean?", ["card Coordination"]),
        ("help Iceball", ["card Iceball"]),
        ("what do Iceball and Blob do?", ["card Iceball", "card Blob"]),
        ("How does Iceball work?", ["card Iceball"]),
        ("show me Blob", ["card Blob"]),
        ("show me mercy", []),
        ("Rules?", ["help"]),
        ("What is the time?", []),
        ("help is on its way", []),
        ("summon Imp\nend\nCheck", ["check"]),
    ],
)
def test_requests(typed, requests):
    assert reading("duel", typed).requests == requests


@pytest.mark.parametrize("typed", ["Can the Archer shoot the Blob", "move Archer to f7 // Scout to e9"])
def test_a_question_with_no_mark_and_a_comment_like_an_order_are_asked_about(typed):
    assert outcome("duel", typed).startswith("?")


def test_a_phones_signature_is_no_talk():
    found = reading("duel", "Archer to f7\n\nSent from my iPhone")
    assert (found.problems, found.talk, len(found.lines)) == ([], [], 1)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Could the Archer shoot the Blob? Summon Imp.", "attack Blob with Archer; summon Imp"),
        ("Could the Archer shoot the Blob?", "? attack Blob with Archer"),
        ("Can the Archer shoot the Blob? Summon Imp.", "? attack Blob with Archer; summon Imp"),
        ("Could the Archer shoot the Blob from f7? Summon Imp.", "? attack Blob with Archer from f7; summon Imp"),
        ("Could the Blob attack my Archer? Summon Imp.", "? summon Imp"),
        ("The Scout can help the Archer by attacking the Blob", "attack Blob with Scout"),
        ("I could win by attacking the Blob", ""),
        ("Scout attacks the Blob rather than the Ice Beast", "attack Blob with Scout"),
        ("Scout attacks the Blob instead of moving", "attack Blob with Scout"),
        ("attack Blob\nattack Ice Beast instead of the Blob", "? attack Blob; attack Ice Beast"),
        ("Move Archer to f7 so it can shoot the Blob next turn", "move Archer to f7"),
        ("Move Scout to d9 to guard the Archer", "move Scout to d9"),
        ("summon Imp as my first job next turn", "? summon Imp"),
        ("Scout attacks the Blob that hit my Archer", "? attack Blob with Scout"),
        ("I have a Dragon.\nsummon Imp", "summon Imp"),
        ("Can I have the Imp please?", "summon Imp"),
        ("Sacrifice the Mummy", "?"),
        ("He killed my Mastermind! Summon Imp.", "summon Imp"),
        ("Long way to go, isn't it? Summon Imp.", "summon Imp"),
        ("summon Imp\nI've gone off him, I'm hanging on to my points.", "? summon Imp"),
    ],
)
def test_a_request_a_means_and_a_purpose_are_told_from_what_only_resembles_them(typed, meant):
    assert outcome("duel", typed) == meant


@pytest.mark.parametrize(
    "news",
    [
        "He attacks the Scout.",
        "He responds by attacking my Scout.",
        "Ben moves to g7",
        "Ben plays Kill on the Scout",
        "You cast Kill on my Archer",
        "The Blob can attack my Scout",
        "Nice Imp",
        "I could use a Heal",
        "That hurt my Scout",
    ],
)
def test_news_and_comment_are_no_orders(news):
    assert outcome("duel", f"{news}\nend") in ("end", "? end")


@pytest.mark.parametrize(
    "below",
    [
        *("*a9", "a9", "*Archer to f8", "Oh no, that leaves me broke.", "It is dark out there, so no spell"),
        *("Silly me, it's night.", "That leaves me broke, so just the walk thanks", "You'll have my turn tonight"),
        *("Done! With my exams that is.", "Off work with a virus. Don't play any of this yet."),
    ],
)
def test_an_afterthought_is_not_lost_in_the_talk_round_it(below):
    assert outcome("duel", f"{ORDERS}\n{below}").startswith("?")


@pytest.mark.parametrize("typed", ["*summon Imp\n*move Archer to f7", "summon Imp\n*move Archer to f7*"])
def test_bullets_and_bold_type_correct_nothing(typed):
    assert outcome("duel", typed) == PLAYED


def test_dismay_above_the_orders_is_about_the_news():
    assert outcome("duel", f"Oh no!\n{ORDERS}") == PLAYED


@pytest.mark.parametrize(
    "above",
    [
        "Off work with a virus. Don't play any of this yet.",
        "This is confidential, and only a draft. Do not play the mail below.",
        "Not sure the last email registered. Only asking, don't run them.",
    ],
)
def test_a_word_of_a_legal_notice_does_not_hide_a_players_paragraph(above):
    assert outcome("duel", f"{above}\n\n{ORDERS}").startswith("?")
