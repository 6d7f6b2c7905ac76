from datetime import UTC, datetime
from fractions import Fraction

from pbem.engine.dice import Stream
from pbem.engine.parsing.reader import read
from pbem.engine.render.report import WIDTH, Section, as_text, attachments
from pbem.games.lshtg.model.figures import tables
from pbem.games.lshtg.reports.reference import effect
from pbem.mail.addresses import Mailbox
from pbem.mail.letters.compose import compose
from tests.games.lshtg.scenarios import RULES, given, new_game, side, town, u


def realm():
    game = given(side("6 Citizen 2,1", "9 Warrior 1,1", "Katie Van Winkle 1,1", "2 Scout 4,1"), map=["1 $ . . . . . 2"])
    orders = "work Citizen; army North Katie, 6 Warrior; capture 8,1 with North; stance North return; move U17 to 5,1"
    return game.when("ada", f"{orders}; queue Home 1 Scout, 1 Warrior repeat; rally Home North").rounds(2)


def test_the_template_does_nothing_as_it_is_and_every_line_of_it_can_be_sent():
    game = realm()
    lines = game.files("ada")["orders-round-3.txt"].splitlines()
    assert [str(line.order) for line in read(RULES.grammar(game.last.play.setup), lines).lines] == ["end"]
    offered = [line.removeprefix("// ") for line in lines if line.startswith("// ")]
    assert {"capture 8,1 with North", "queue Home 1 Scout, 1 Warrior repeat", "stance North return"} <= set(offered)
    assert set(game.when("ada", "\n".join(offered)).outcomes) == {"done"}


def test_the_ledger_adds_up_exactly():
    game = realm()
    before = game.coin("ada")
    game.when("ada", "buy Home Torture Chamber").rounds()
    assert before + sum(map(Fraction, game.ledger("ada").values())) == game.coin("ada")
    assert "2,297 3/5 Brought forward -10 Buying Torture Chamber for Home +100 City of Home" in game.report("ada")


def test_any_part_of_the_news_can_be_told():
    game = realm()
    news, setup = game.desk("ada").view.news, game.last.play.setup
    assert len(news) > 1 and all(
        RULES.narrate(setup, 0, [fact]) for fact in news if not getattr(fact, "joining", False)
    )


def test_the_largest_map_fits_a_phone():
    game = new_game(*"ABCDEF", dragons=True)
    assert max(map(len, as_text(game.sections("a")).splitlines())) <= WIDTH


def test_a_letter_stays_small_with_thousands_of_units():
    squares = [f"{x},{y}" for x in range(2, 31) for y in range(2, 31)]
    rows = ["1 " + ". " * 29 + "2", *["* " * 31] * 30]
    units = [u(f"4 Warrior {square}", lucky="LI" if index % 5 == 0 else None) for index, square in enumerate(squares)]
    cities = [town(f"Settlement{x}", f"{x},1", level=x % 5 + 1) for x in range(2, 31)]
    game = given(side(*units, cities=cities), side(*(f"Archer {square}" for square in squares[:200])), map=rows)
    orders = "attack with all; work with Warrior; queue all 10 Citizen repeat; end"
    news = game.when("ada", orders, dice=Stream(b"", [], 1)).told("ada")
    news += game.when("ben", "end", dice=Stream(b"", [], 2)).told("ada")
    sections = [Section("What happened", RULES.narrate(game.last.play.setup, 0, news)), *RULES.report(game.desk("ada"))]
    letter = compose(Mailbox("pbem@example.org"), datetime.now(UTC), "ada@example.org", "Round 2", sections)
    assert len(game.units("ada")) > 3000 and len(attachments(sections)) == 5
    # The service adds a receipt and a picture.
    assert len(letter.raw) < 75_000


def test_the_reference_says_what_each_curse_does():
    hexer = tables().unit["Goblin Hexer"]
    figures = {"Inaccuracy": "-5 Attack", "Weakness": "-1 damage", "Defenselessness": "-5 Defense"}
    assert all(figure in effect(hexer.ability(f"Curse of {name}")) for name, figure in figures.items())
    assert "half the damage" in effect(hexer.ability("Lifestealer"))
