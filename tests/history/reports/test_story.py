"""The story of a history, and the explanation of its dice."""

import re
from functools import cache
from random import Random

import msgspec
import pytest

from pbem.engine.dice import Throw, unpacked
from pbem.games.warlords.rules import rolls
from pbem.history.events import outcome_of
from pbem.history.formats import format_of
from pbem.history.reports import story
from pbem.history.reports.seen import Reader
from pbem.playtest.match import Match, legal_part
from tests.support.matches import SHIPPED, played

WHOLE = Reader(0, whole=True)


@cache
def sparred(ruleset, seed=0):
    match, random = Match(format_of(ruleset), 2, seed, {"map": "small"} if ruleset == "lshtg" else {}), Random(seed)
    while match.asked and match.moves < 30:
        desk = match.game.desk(seat := match.asked[0])
        match.play(seat, legal_part(desk, match.game.play.ruleset.spar(desk, random))[0])
    return match


def entries(match, reader, **only):
    return list(story.story(match.game, match.links, reader, story.Filter(**only)))


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_every_die_is_told_with_whose_it_was_and_why(ruleset):
    match = sparred(ruleset)
    told = entries(match, WHOLE)
    throws = [roll for entry in told for roll in unpacked(entry.rolls) if isinstance(roll, Throw)]
    recorded = [(None if t.seat is None else match.game.names[t.seat], face) for t in throws for face in t.faces]
    lines = [line for entry in told for line in entry.dice if line.faces]
    assert [(line.seat, face) for line in lines for face in line.faces] == recorded != []
    assert [line.text for line in lines if not re.search(r"\) (for|to see) \w", line.text)] == []


def test_a_seats_dice_are_those_it_rolled_in_anybodys_move():
    own = entries(played("warlords"), Reader(), dice=True, seat=1)
    assert {line.seat for entry in own for line in entry.dice if line.faces} == {"Bot 2"}
    assert any(entry.seat == "Bot 1" and "Bot 2 rolled" in entry.lines[0] for entry in own)


@pytest.mark.parametrize("seed", range(4))
def test_open_dice_name_no_card_that_is_still_secret(seed):
    match, public = sparred("warlords", seed), ""
    cards = [card.name for card in match.game.play.setup.data.cards]
    for happening in story.happenings(match.links):
        facts = outcome.facts if (outcome := outcome_of(happening.event)) else ()
        public += msgspec.json.encode([told.fact for told in facts if told.to is None]).decode()
        words = " ".join(line.text for line in happening.rolls(Reader()))
        named = [card for card in cards if re.search(rf"\b{card}\b", re.sub(r"with [\w ]+ on the ability", "", words))]
        assert [card for card in named if card not in public] == []


def test_closed_dice_show_a_seat_only_the_blows_it_saw():
    match = sparred("lshtg")
    seen = [line for entry in entries(match, Reader(0), dice=True) for line in entry.lines]
    assert any(re.search(r"rolled \d+", line) for line in seen)
    assert not any("luck of a new" in line or "(d100)" in line for line in seen)


def test_under_corrected_rules_the_faces_stand_alone(monkeypatch):
    match = played("warlords")
    before = [face for entry in entries(match, WHOLE) for line in entry.dice for face in line.faces]
    monkeypatch.setattr(rolls, "totalled", lambda roll: msgspec.structs.replace(roll, total=99))
    lines = [line for entry in entries(match, WHOLE) for line in entry.dice if line.faces]
    assert [face for line in lines for face in line.faces] == before
    assert all(re.fullmatch(r"Bot \d rolled \d+ \(d\d+\)\.", line.text) for line in lines)


@pytest.mark.parametrize("ruleset", SHIPPED)
@pytest.mark.parametrize("reader", [Reader(), Reader(0), WHOLE])
def test_a_row_names_whoever_moved_once_and_in_a_sentence(ruleset, reader):
    match = played(ruleset)
    for entry in entries(match, reader):
        row = story.summary(match.game, entry, reader)
        assert not re.search(r"Bot \d (You|Bot \d)", row)
        assert not entry.seat or row.startswith("You " if entry.seat == "Bot 1" and reader.seat == 0 else entry.seat)
