import json

import pytest

from pbem.history import events
from pbem.history.reports.seen import Reader
from pbem.service.errors import Denied
from pbem.service.play.voting import votes
from tests.support.system import DAY, to


def rewind(system, position, reason="mis-sent"):
    return system.as_operator(lambda update: votes.propose(update, events.Rewind(position), reason))


def types(system, after=0):
    return [link.type for link in system.store.events.links(system.id, after)]


@pytest.fixture
def played(system):
    """Warlords for Ada, Ben and Cy, a few turns in. Returns the latest letters."""
    system.create("warlords", "Ada", "Ben", "Cy")
    system.play_on(8)
    return system.letters()


def test_the_others_are_told_what_is_at_stake_and_the_last_yes_rewinds(system, played):
    earlier = system.service.game(system.id, 5)
    letters = system.answer(to("Ada", played), "Sorry all!\nRewind to 5 because I sent a draft.")
    ben, cy = to("Ben", letters), to("Cy", letters)
    assert "Your vote is needed" in ben.subject
    for words in ('"I sent a draft"', "would be undone", "rolls have been seen", "shown to you: - You drew"):
        assert words in ben.words
    system.answer(ben, "Yes")
    assert "rewound" not in types(system)
    letters = system.answer(cy, "I agree, no problem\n\nvote yes")
    assert all("rewound to position 5, as Ada proposed" in to(name, letters).words for name in ("Ada", "Ben", "Cy"))
    assert [system.game.desk(seat).view for seat in range(3)] == [earlier.desk(seat).view for seat in range(3)]
    system.start()
    system.play_on(3)
    assert system.audit().notable[0].startswith("Position")


def test_the_letter_after_a_rewind_retells_the_story_but_claims_no_orders(system, played):
    assert any("== Your orders ==" in letter.text for letter in played)
    rewind(system, 7)
    letters = system.letters()
    assert [letter.to for letter in letters if "== Your orders ==" in letter.text] == []
    assert all("The story picks up from before" in letter.words for letter in letters)


def test_the_subject_asks_for_a_vote_on_a_finished_game_too(system):
    system.create("treasure", "Ada", "Ben")
    system.play_on()
    letters = system.answer(to("Ada", system.letters()), "rewind to 3")
    assert to("Ben", letters).subject.endswith("Your vote is needed.")


def test_a_proposal_shows_no_voter_a_card_of_anothers(system, played):
    system.send(0, "rewind to 2")
    state, ben = system.game.play.state, to("Ben", system.letters())
    stake = ben.words.split("This would be undone")[1].split("== What happened")[0]
    drawn = [line for line in stake.split(" - ") if "drew" in line]
    assert any(line.startswith("You drew") for line in drawn)
    assert all(line.startswith("You drew") or "card" in line for line in drawn)
    assert state.mind_of(0).hand


@pytest.mark.parametrize(
    ("act", "verdict"),
    [
        (lambda system: system.send(2, "no"), "refused"),
        (lambda system: system.send(0, "vote no"), "withdrawn"),
        (lambda system: system.wait(73), "lapsed"),
        (lambda system: system.play_on(1), "voided"),
    ],
)
def test_a_no_silence_or_a_new_move_ends_the_vote(system, played, act, verdict):
    system.send(0, "rewind to 5")
    system.send(1, "vote yes")
    act(system)
    closed = [json.loads(link.body) for link in system.store.events.links(system.id) if link.type == "vote_closed"]
    assert ([event["verdict"] for event in closed], "rewound" in types(system)) == ([verdict], False)
    assert "No vote is open" in system.send(2, "vote yes").problems[0].reason
    system.audit()


def test_a_yes_to_an_old_proposal_does_not_count_for_a_new_one(system, played):
    system.send(0, "rewind to 7")
    old = to("Ben", system.letters())
    system.send(0, "vote no\nrewind to 2")
    system.letters()
    [letter] = system.answer(old, "yes")
    assert ("not the one you answer" in letter.words, system.game.admin.voting.agreed) == (True, ())
    system.answer(letter, "yes")
    assert system.game.admin.voting.agreed == (1,)


def test_bots_and_eliminated_seats_have_no_vote(system):
    system.create("warlords", "Ada", "Ben", "Cy", "Bot")
    system.play_on(4)
    system.send(2, "resign confirm")
    system.play_on(1)
    system.send(0, "rewind to 4")
    assert system.game.admin.voting.awaited == [1]
    assert "You have no vote" in system.send(2, "vote yes").problems[0].reason


def test_against_the_bot_alone_it_is_carried_at_once(system):
    system.create("warlords", "Ada", "Bot")
    system.play_on(3)
    asked = system.service.game(system.id, system.game.admin.last_answers[0] - 1).prompt_for(0).question
    assert "carried" in system.send(0, "undo my last move").done[0].note
    assert system.game.prompt_for(0).question == asked


def test_a_proposal_and_a_move_in_one_mail_are_refused_together(system, played):
    position = system.game.position
    receipt = system.send(system.asked[0], "say hello\nrewind to 5\nend")
    assert (receipt.problems[0].code, system.game.position) == ("voids_vote", position)
    assert system.service.directory.messages(system.id) == []


def test_nobody_can_keep_the_table_voting(system, played):
    for _ in range(votes.PROPOSALS_BETWEEN_MOVES):
        assert system.send(0, "rewind to 5\nvote no").status == "answered"
    assert system.send(0, "rewind to 5").problems[0].code == "too_many"


def test_a_player_who_waits_for_the_vote_is_not_timed_out_meanwhile(system, played):
    [seat] = system.asked
    system.wait(70)
    system.send(seat, "rewind to 5")
    system.wait(90)
    assert (system.asked, system.game.admin.misses[seat]) == ([seat], 0)


def test_the_operator_rewinds_alone_nothing_is_deleted_and_old_letters_are_refused(system, played):
    before, asked = system.store.events.links(system.id), system.asked[0]
    system.time += 3 * DAY
    rewind(system, 5)
    letters = system.letters()
    assert ["by the operator" in letter.words for letter in letters] == [True] * 3
    assert system.store.events.links(system.id)[: len(before)] == before
    seen = system.service.seen(system.game, Reader(), 0)
    assert [event.position for event in seen if event.undone] == list(range(6, len(before) + 1))
    [deadline] = system.game.admin.deadlines.values()
    assert deadline.at.timestamp() == system.time + 3 * DAY
    [letter] = system.answer(to(system.game.names[asked], played), "end")
    assert ("not carried out" in letter.subject, system.game.position) == (True, len(before) + 1)


def test_the_dice_are_fresh_and_unseen_cards_are_reshuffled(system, played):
    earlier, streams = system.service.game(system.id, 6).play.state, system.game.admin.dice_sources.streams
    rewind(system, 6)
    for was, now in zip(earlier.decks, system.game.play.state.decks, strict=True):
        assert (was != now, sorted(map(str, was)) == sorted(map(str, now))) == (True, True)
    assert system.game.admin.dice_sources.streams == streams + 1


def test_a_rewind_of_a_rewind_brings_the_undone_moves_back(system, played):
    last = system.game
    rewind(system, 5)
    system.play_on(2)
    system.send(1, f"rewind to {last.position}")
    assert "would stand again" in to("Ada", system.letters()).words
    rewind(system, last.position)
    system.start()
    assert [system.game.desk(seat).view for seat in range(3)] == [last.desk(seat).view for seat in range(3)]
    undone = [event.position for event in system.service.seen(system.game, Reader(), 0) if event.undone]
    assert min(undone) == last.position + 1
    system.audit()


def test_a_rewind_into_a_paused_spell_asks_its_question_again(system):
    system.create("warlords", "Ada", "Ben", pace="full")
    while not (system.game.play.state.stack and system.asked):
        system.play_on(1)
        assert system.game.status == "playing"
    paused = system.game
    system.play_on(3)
    rewind(system, paused.position)
    system.start()
    assert system.game.play.state.stack == paused.play.state.stack
    assert [p.question for p in system.game.play.pending.prompts] == [p.question for p in paused.play.pending.prompts]
    system.play_on(3)
    system.audit()


def test_a_finished_game_is_rewound_under_a_new_seed_and_its_loser_has_a_vote(system):
    system.create("warlords", "Ada", "Ben")
    system.play_on(4)
    system.send(1, "resign confirm")
    revealed, end = system.game.admin.dice_sources.seed, system.game.position
    system.send(0, "rewind to 5")
    assert system.game.status == "finished"
    system.send(1, "yes")
    assert (system.game.status, system.game.admin.dice_sources.seed) == ("playing", None)
    assert system.store.games.row(system.id).seed.hex() != revealed
    assert system.game.admin.dice_sources.commitment in to("Ada", system.letters()).words
    assert system.send(0, "export").problems[0].code == "running"
    system.play_on(2)
    rewind(system, end)
    assert (system.game.status, types(system)[-1]) == ("finished", "seed_revealed")
    system.audit()


def test_a_rewind_to_the_very_start_deals_again(system, played):
    rewind(system, 1)
    assert system.asked == [0, 1, 2]
    system.play_on(4)
    system.audit()


@pytest.mark.parametrize(("position", "words"), [(0, "run from 1 to 10"), (11, "run from 1 to 10"), (10, "Nothing")])
def test_a_position_that_cannot_be_gone_back_to_is_named(system, played, position, words):
    with pytest.raises(Denied, match=words):
        rewind(system, position)


def test_a_ruling_is_voted_on_announced_and_shown_by_the_audit(system, played):
    letters = system.answer(to("Ben", played), "ruling set life of Ada's Warlord to 12 because Heal was counted twice")
    assert 'Ben proposes the ruling "set life of Red Warlord to 12"' in to("Ada", letters).words
    system.answer(to("Ada", letters), "yes")
    letters = system.answer(to("Cy", letters), "yes")
    assert ["Heal was counted twice" in letter.words for letter in letters] == [True] * 3
    system.start()
    assert system.game.play.state.pieces["Red Warlord"].life == 12
    assert "Heal was counted twice" in system.audit().notable[0]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("ruling", "set life of PIECE to NUMBER"),
        ("ruling set life of Ada's Warlord to 12", "needs its reason"),
        ("ruling set life of my Warlord to 12 because", "say whose it is"),
        ("ruling move Ada's Warlord to a1 because so", "a1"),
    ],
)
def test_a_ruling_that_cannot_be_made_opens_no_vote(system, played, typed, words):
    assert words in system.send(0, typed).problems[0].reason
    assert not system.game.admin.voting.open


def test_proposing_a_ruling_is_no_way_to_look_into_a_hand(system, played):
    hand = {card.name for card in system.game.play.state.mind_of(1).hand}
    held, missing = min(hand), min({"Kill", "Dragon", "Peasant", "Scout"} - hand)
    notes = [
        system.send(0, f"ruling take {card} from Ben because x", dry_run=True).done[0].note for card in (held, missing)
    ]
    assert notes[0] == notes[1]
    system.send(0, f"ruling take {missing} from Ben because x")
    system.send(1, "yes")
    assert "could not make" in system.send(2, "yes").done[0].note
    system.audit()


def test_a_pause_stops_play_and_clocks_until_any_player_ends_it(system, played):
    [seat] = system.asked
    system.send(0, "propose a pause for 3 weeks because of exams")
    system.play_on(1)
    system.send(1, "yes")
    system.send(2, "yes")
    [seat] = system.asked
    assert (system.game.status, system.store.games.row(system.id).status) == ("paused", "paused")
    assert "is paused" in system.send(seat, "end").reason
    assert len(system.wait(10 * 24, 24)) == 3
    system.send(2, "resume")
    assert [d.at.timestamp() for d in system.game.admin.deadlines.values()] == [system.time + 3 * DAY]
    assert system.send(seat, "end").status == "accepted"
    system.audit()


def test_a_pause_runs_out_by_itself(system):
    system.create("treasure", "Ada", "Bot")
    system.send(0, "pause")
    assert "The pause ran out" in system.wait(15 * 24, 24)[-1].words
    assert system.game.status == "playing"


@pytest.mark.parametrize(("typed", "winners"), [("offer a draw", (0, 1)), ("propose abandon", ())])
def test_a_game_can_be_ended_by_vote(system, played, typed, winners):
    system.send(2, "resign confirm")
    system.send(0, typed)
    letters = system.answer(to("Ben", system.letters()), "vote yes")
    assert (system.game.play.pending.ending.winners, system.store.games.row(system.id).due) == (winners, None)
    assert "The players agreed" in to("Cy", letters).words
    system.start()
    assert system.audit().game.status == "finished"


@pytest.mark.parametrize("undo", ["check\n", "frobnicate\n"])
def test_no_vote_can_be_tried_out_and_taken_back(system, undo):
    system.create("warlords", "Ada", "Ben")
    system.play_on(4)
    system.send(1, "propose draw")
    held, position = system.game.play.state.mind_of(1).hand[0].name, system.game.position
    receipts = [system.send(0, f"{undo}vote yes\nlog piece {card}\nshow 4 as Ben") for card in (held, "Zzz")]
    assert [{problem.code for problem in receipt.problems} >= {"secret"} for receipt in receipts] == [True, True]
    assert system.game.position == position


def test_a_check_of_a_ruling_against_the_bot_tells_nothing_of_its_hand(system):
    system.create("warlords", "Ada", "Bot")
    system.play_on(3)
    held = system.game.play.state.mind_of(1).hand[0].name
    one, other = (system.send(0, f"ruling take {card} from Bot because x", dry_run=True) for card in (held, "Peasant"))
    assert (one.status, one.done[0].note) == (other.status, other.done[0].note)


def test_the_last_yes_counts_though_orders_came_with_it(system, played):
    system.send(2, "resign confirm")
    [seat] = system.asked
    system.send(1 - seat, "I offer a draw")
    letter = system.answer(to(system.game.names[seat], system.letters()), "Accept draw, thanks!\nend")[seat]
    assert (system.game.status, "orders were not played" in letter.words) == ("finished", True)


def test_a_vote_that_a_move_voids_gives_its_time_back_but_only_once_a_turn(system, played):
    [seat] = system.asked
    [before], other = system.game.admin.deadlines.values(), (seat + 1) % 3
    for _ in range(2):
        system.wait(24, 24)
        system.send(seat, "rewind to 5")
        system.wait(48, 24)
        system.send(other, "ask never")
        system.work()
    [after] = system.game.admin.deadlines.values()
    assert (system.asked, (after.at - before.at).days, system.game.admin.misses.get(seat, 0)) == ([seat], 2, 0)
    system.send(seat, "rewind to 5")
    system.wait(1)
    assert system.asked != [seat]
    system.audit()


def test_a_player_can_resign_during_a_pause(system):
    system.create("warlords", "Ada", "Bot")
    system.send(0, "pause")
    assert (system.send(0, "resign confirm").status, system.audit().game.status) == ("accepted", "finished")


def test_a_vote_on_a_pause_lapses_when_the_pause_would_end(system, played):
    system.send(0, "propose pause for 1 day")
    system.wait(25)
    assert not system.game.admin.voting.open


@pytest.mark.parametrize(
    ("typed", "code"), [("rewind 2", "how_far"), ("rewind", "how_far"), ("take back my last move", None)]
)
def test_a_rewind_that_could_mean_two_things_is_asked_about(system, played, typed, code):
    assert [problem.code for problem in system.send(0, typed).problems] == [code] * bool(code)
