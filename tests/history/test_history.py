import hashlib
import json

import pytest
import rfc8785
from msgspec import structs

from pbem.engine.dice import Shuffle, Stream, unpacked
from pbem.engine.steps import Step
from pbem.games.warlords.rules.definitions import CARDS
from pbem.history.chain import DamagedHistory
from pbem.history.formats import format_of
from pbem.history.game import beginning, replay
from pbem.playtest.match import Match
from tests.support.matches import SHIPPED, played


@pytest.fixture(scope="module")
def match():
    match = Match(format_of("warlords"), 2, 5, {"turn_limit": 8})
    while match.asked:
        match.play(match.asked[0], match.game.play.ruleset.bot(match.game.desk(match.asked[0])))
    return match


def test_the_chain_follows_the_published_recipe(match):
    head = bytes(32)
    for link in match.links:
        canonical = rfc8785.dumps(json.loads(link.body))
        head = hashlib.sha256(head + hashlib.sha256(bytes.fromhex(link.salt) + canonical).digest()).digest()
    assert head.hex() == match.game.head


def test_every_roll_can_be_checked_from_the_events_alone(match):
    events = [json.loads(link.body) for link in match.links]
    seed = bytes.fromhex(events[-1]["seed"])
    assert hashlib.sha256(seed).hexdigest() == events[0]["commitment"]
    entropy, streams = [], []
    for event in (event for event in events if "outcome" in event):
        entropy += filter(None, [event["entropy"]] if event["type"] == "move_played" else event.get("entropy", []))
        if event["outcome"]["rolls"]:
            streams.append(event["outcome"]["stream"])
            dice = Stream(seed, entropy, streams[-1])
        for roll in unpacked(event["outcome"]["rolls"]):
            if isinstance(roll, Shuffle):
                assert list(roll.order) == dice.shuffle(len(roll.order))
            else:
                assert list(roll.faces) == [dice.throw(roll.sides) for _ in roll.faces]
    assert len(entropy) == 2
    assert streams == list(range(1, len(streams) + 1))
    assert len(streams) >= 8


def test_loading_runs_no_rule_and_reads_no_card(match, monkeypatch):
    for step in match.game.play.ruleset.types.steps:
        monkeypatch.setattr(step, "run", Step.run)
    for definition in CARDS.values():
        monkeypatch.setattr(definition, "figures", structs.replace(definition.figures, cost=99))
    assert replay(match.links) == match.game


@pytest.mark.parametrize(
    "tamper",
    [
        lambda links: [
            *links[:4],
            structs.replace(links[4], body=links[4].body.replace(b'"bot"', b'"cli"')),
            *links[5:],
        ],
        lambda links: [*links[:4], *links[5:]],
        lambda links: [*links[:4], links[5], links[4], *links[6:]],
    ],
    ids=["edited", "dropped", "reordered"],
)
def test_a_tampered_history_does_not_load(match, tamper):
    with pytest.raises(DamagedHistory, match="position 5"):
        replay(tamper(match.links))


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_reading_only_the_gist_of_moves_gives_the_same_game_at_every_position(ruleset):
    links = played(ruleset).links
    for _, game in beginning(links[0]).walk(links):
        assert replay(links[: game.position]) == game


def test_loading_more_events_leaves_the_game_that_it_started_from_as_it_was(match):
    earlier = replay(match.links[:4])
    assert earlier.advanced(match.links[4:]) == match.game
    assert earlier == replay(match.links[:4])
