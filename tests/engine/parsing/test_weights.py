"""The weights that judge talk, and the tool that learns them."""

import pytest

from pbem.engine.parsing.doubts.relevance import HARMLESS
from pbem.engine.parsing.doubts.risk import weights
from tests.support.readings import outcome
from tools.talk import samples
from tools.talk.learning import learnt, score


def _asks(known, sample):
    return any(score(known, stretch) >= HARMLESS for stretch in samples.stretches(sample))


@pytest.mark.parametrize("path", sorted(samples.FOLDER.glob("*.tsv")), ids=lambda path: path.stem)
def test_the_weights_still_fit_their_samples(path):
    some = list(samples.read(path))[::20]
    right = sum(_asks(weights(), sample) == sample.must_ask for sample in some)
    assert right > 0.8 * len(some), "Run `make talk`."


def test_one_risky_sentence_is_blamed_and_not_the_greeting_beside_it():
    examples = [(False, [{"lovely", "weather"}]), (True, [{"lovely", "weather"}, {"just", "draft"}])] * 200
    known = learnt(examples)
    assert score(known, {"lovely", "weather"}) < HARMLESS < 0 < score(known, {"just", "draft"})


@pytest.mark.parametrize("talk", ["Perennially.", "Vorläufig", "Sine die", "pro tem", "Provisoirement, bien entendu"])
def test_words_that_it_does_not_know_are_no_evidence_of_small_talk(talk):
    assert outcome("duel", f"move Archer to f7. {talk}\nend").startswith("?")
