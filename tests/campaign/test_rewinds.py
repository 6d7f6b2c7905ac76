import json

import pytest

from pbem.campaign import votes
from pbem.campaign.denials import Denied
from pbem.history import events
from pbem.history.seen import Reader
from tests.service import DAY, to


def rewind(service, position, reason="mis-sent"):
    return service.as_operator(lambda sitting: votes.propose(sitting, events.Rewind(position), reason))


def types(service, after=0):
    return [link.type for link in service.store.links(service.id, after)]


@pytest.fixture
def played(service):
    """Warlords for Ada, Ben and Cy, a few turns in. Returns the latest letters."""
    service.create("warlords", "Ada", "Ben", "Cy")
    service.play_on(8)
    return service.letters()


def test_the_others_are_told_what_is_at_stake_and_the_last_yes_rewinds(service, played):
    earlier = service.campaign.game(service.id, 5)
    letters = service.answer(to("Ada", played), "Sorry all!\nRewind to 5 because I sent a draft.")
    ben, cy = to("Ben", letters), to("Cy", letters)
    assert "Your vote is needed" in ben.subject
    for words in ('"I sent a draft"', "would be undone", "rolls have been seen", "shown to you: - You drew"):
        assert words in ben.words
    service.answer(ben, "Yes")
    assert "rewound" not in types(service)
    letters = service.answer(cy, "I agree, no problem\n\nvote yes")
    assert all("rewound to position 5, as Ada proposed" in to(name, letters).words for name in ("Ada", "Ben", "Cy"))
    assert [service.game.desk(seat).view for seat in range(3)] == [earlier.desk(seat).view for seat in range(3)]
    service.start()
    service.play_on(3)
    assert service.audit().notable[0].startswith("Position")


def test_the_letter_after_a_rewind_retells_the_story_but_claims_no_orders(service, played):
    assert any("== Your orders ==" in letter.text for letter in played)
    rewind(service, 7)
    letters = service.letters()
    assert [letter.to for letter in letters if "== Your orders ==" in letter.text] == []
    assert all("The story picks up from before" in letter.words for letter in letters)


def test_the_subject_asks_for_a_vote_on_a_finished_game_too(service):
    service.create("treasure", "Ada", "Ben")
    service.play_on()
    letters = service.answer(to("Ada", service.letters()), "rewind to 3")
    assert to("Ben", letters).subject.endswith("Your vote is needed.")


def test_a_proposal_shows_no_voter_a_card_of_anothers(service, played):
    service.send(0, "rewind to 2")
    state, ben = service.game.play.state, to("Ben", service.letters())
    stake = ben.words.split("What the rewind would change")[1].split("==")[1]
    drawn = [line for line in stake.split(" - ") if "drew" in line]
    assert any(line.startswith("You drew") for line in drawn)
    assert all(line.startswith("You drew") or "card" in line for line in drawn)
    assert state.mind_of(0).hand


@pytest.mark.parametrize(
    ("act", "verdict"),
    [
        (lambda service: service.send(2, "no"), "refused"),
        (lambda service: service.send(0, "vote no"), "withdrawn"),
        (lambda service: service.wait(73), "lapsed"),
        (lambda service: service.play_on(1), "voided"),
    ],
)
def test_a_no_silence_or_a_new_move_ends_the_vote(service, played, act, verdict):
    service.send(0, "rewind to 5")
    service.send(1, "vote yes")
    act(service)
    closed = [json.loads(link.body) for link in service.store.links(service.id) if link.type == "vote_closed"]
    assert ([event["verdict"] for event in closed], "rewound" in types(service)) == ([verdict], False)
    assert "No vote is open" in service.send(2, "vote yes").problems[0].reason
    service.audit()


def test_a_yes_to_an_old_proposal_does_not_count_for_a_new_one(service, played):
    service.send(0, "rewind to 7")
    old = to("Ben", service.letters())
    service.send(0, "vote no\nrewind to 2")
    service.letters()
    [letter] = service.answer(old, "yes")
    assert ("not the one you answer" in letter.words, service.game.table.voting.agreed) == (True, ())
    service.answer(letter, "yes")
    assert service.game.table.voting.agreed == (1,)


def test_bots_and_eliminated_seats_have_no_vote(service):
    service.create("warlords", "Ada", "Ben", "Cy", "Bot")
    service.play_on(4)
    service.send(2, "resign confirm")
    service.play_on(1)
    service.send(0, "rewind to 4")
    assert service.game.table.voting.awaited == [1]
    assert "You have no vote" in service.send(2, "vote yes").problems[0].reason


def test_against_the_bot_alone_it_is_carried_at_once(service):
    service.create("warlords", "Ada", "Bot")
    service.play_on(3)
    asked = service.campaign.game(service.id, service.game.table.last_answers[0] - 1).prompt_for(0).question
    assert "carried" in service.send(0, "undo my last move").done[0].note
    assert service.game.prompt_for(0).question == asked


def test_a_proposal_and_a_move_in_one_mail_are_refused_together(service, played):
    position = service.game.position
    receipt = service.send(service.asked[0], "say hello\nrewind to 5\nend")
    assert (receipt.problems[0].code, service.game.position) == ("voids_vote", position)
    assert service.campaign.directory.messages(service.id) == []


def test_nobody_can_keep_the_table_voting(service, played):
    for _ in range(votes.PROPOSALS_BETWEEN_MOVES):
        assert service.send(0, "rewind to 5\nvote no").status == "answered"
    assert service.send(0, "rewind to 5").problems[0].code == "too_many"


def test_a_player_who_waits_for_the_vote_is_not_timed_out_meanwhile(service, played):
    [seat] = service.asked
    service.wait(70)
    service.send(seat, "rewind to 5")
    service.wait(90)
    assert (service.asked, service.game.table.misses[seat]) == ([seat], 0)


def test_the_operator_rewinds_alone_nothing_is_deleted_and_old_letters_are_refused(service, played):
    before, asked = service.store.links(service.id), service.asked[0]
    service.time += 3 * DAY
    rewind(service, 5)
    letters = service.letters()
    assert ["by the operator" in letter.words for letter in letters] == [True] * 3
    assert service.store.links(service.id)[: len(before)] == before
    seen = service.campaign.seen(service.game, Reader(), 0)
    assert [event.position for event in seen if event.undone] == list(range(6, len(before) + 1))
    [deadline] = service.game.table.deadlines.values()
    assert deadline.at.timestamp() == service.time + 3 * DAY
    [letter] = service.answer(to(service.game.names[asked], played), "end")
    assert ("not carried out" in letter.subject, service.game.position) == (True, len(before) + 1)


def test_the_dice_are_fresh_and_unseen_cards_are_reshuffled(service, played):
    earlier, streams = service.campaign.game(service.id, 6).play.state, service.game.table.dealing.streams
    rewind(service, 6)
    for was, now in zip(earlier.decks, service.game.play.state.decks, strict=True):
        assert (was != now, sorted(map(str, was)) == sorted(map(str, now))) == (True, True)
    assert service.game.table.dealing.streams == streams + 1


def test_a_rewind_of_a_rewind_brings_the_undone_moves_back(service, played):
    last = service.game
    rewind(service, 5)
    service.play_on(2)
    service.send(1, f"rewind to {last.position}")
    assert "would stand again" in to("Ada", service.letters()).words
    rewind(service, last.position)
    service.start()
    assert [service.game.desk(seat).view for seat in range(3)] == [last.desk(seat).view for seat in range(3)]
    undone = [event.position for event in service.campaign.seen(service.game, Reader(), 0) if event.undone]
    assert min(undone) == last.position + 1
    service.audit()


def test_a_rewind_into_a_paused_spell_asks_its_question_again(service):
    service.create("warlords", "Ada", "Ben", pace="full")
    while not (service.game.play.state.stack and service.asked):
        service.play_on(1)
        assert service.game.status == "playing"
    paused = service.game
    service.play_on(3)
    rewind(service, paused.position)
    service.start()
    assert service.game.play.state.stack == paused.play.state.stack
    assert [p.question for p in service.game.play.pending.prompts] == [p.question for p in paused.play.pending.prompts]
    service.play_on(3)
    service.audit()


def test_a_finished_game_is_rewound_under_a_new_seed_and_its_loser_has_a_vote(service):
    service.create("warlords", "Ada", "Ben")
    service.play_on(4)
    service.send(1, "resign confirm")
    revealed, end = service.game.table.dealing.seed, service.game.position
    service.send(0, "rewind to 5")
    assert service.game.status == "finished"
    service.send(1, "yes")
    assert (service.game.status, service.game.table.dealing.seed) == ("playing", None)
    assert service.store.game(service.id).seed.hex() != revealed
    assert service.game.table.dealing.commitment in to("Ada", service.letters()).words
    assert service.send(0, "export").problems[0].code == "running"
    service.play_on(2)
    rewind(service, end)
    assert (service.game.status, types(service)[-1]) == ("finished", "seed_revealed")
    service.audit()


def test_a_rewind_to_the_very_start_deals_again(service, played):
    rewind(service, 1)
    assert service.asked == [0, 1, 2]
    service.play_on(4)
    service.audit()


@pytest.mark.parametrize(("position", "words"), [(0, "run from 1 to 10"), (11, "run from 1 to 10"), (10, "Nothing")])
def test_a_position_that_cannot_be_gone_back_to_is_named(service, played, position, words):
    with pytest.raises(Denied, match=words):
        rewind(service, position)


def test_a_ruling_is_voted_on_announced_and_shown_by_the_audit(service, played):
    letters = service.answer(to("Ben", played), "ruling set life of Ada's Warlord to 12 because Heal was counted twice")
    assert 'Ben proposes the ruling "set life of Red Warlord to 12"' in to("Ada", letters).words
    service.answer(to("Ada", letters), "yes")
    letters = service.answer(to("Cy", letters), "yes")
    assert ["Heal was counted twice" in letter.words for letter in letters] == [True] * 3
    service.start()
    assert service.game.play.state.pieces["Red Warlord"].life == 12
    assert "Heal was counted twice" in service.audit().notable[0]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("ruling", "set life of PIECE to NUMBER"),
        ("ruling set life of Ada's Warlord to 12", "needs its reason"),
        ("ruling set life of my Warlord to 12 because", "say whose it is"),
        ("ruling move Ada's Warlord to a1 because so", "a1"),
    ],
)
def test_a_ruling_that_cannot_be_made_opens_no_vote(service, played, typed, words):
    assert words in service.send(0, typed).problems[0].reason
    assert not service.game.table.voting.open


def test_proposing_a_ruling_is_no_way_to_look_into_a_hand(service, played):
    hand = {card.name for card in service.game.play.state.mind_of(1).hand}
    held, missing = min(hand), min({"Kill", "Dragon", "Peasant", "Scout"} - hand)
    notes = [
        service.send(0, f"ruling take {card} from Ben because x", dry_run=True).done[0].note for card in (held, missing)
    ]
    assert notes[0] == notes[1]
    service.send(0, f"ruling take {missing} from Ben because x")
    service.send(1, "yes")
    assert "could not make" in service.send(2, "yes").done[0].note
    service.audit()


def test_a_pause_stops_play_and_clocks_until_any_player_ends_it(service, played):
    [seat] = service.asked
    service.send(0, "propose a pause for 3 weeks because of exams")
    service.play_on(1)
    service.send(1, "yes")
    service.send(2, "yes")
    [seat] = service.asked
    assert (service.game.status, service.store.game(service.id).status) == ("paused", "paused")
    assert "is paused" in service.send(seat, "end").reason
    assert len(service.wait(10 * 24, 24)) == 3
    service.send(2, "resume")
    assert [d.at.timestamp() for d in service.game.table.deadlines.values()] == [service.time + 3 * DAY]
    assert service.send(seat, "end").status == "accepted"
    service.audit()


def test_a_pause_runs_out_by_itself(service):
    service.create("treasure", "Ada", "Bot")
    service.send(0, "pause")
    assert "The pause ran out" in service.wait(15 * 24, 24)[-1].words
    assert service.game.status == "playing"


@pytest.mark.parametrize(("typed", "winners"), [("offer a draw", (0, 1)), ("propose abandon", ())])
def test_a_game_can_be_ended_by_vote(service, played, typed, winners):
    service.send(2, "resign confirm")
    service.send(0, typed)
    letters = service.answer(to("Ben", service.letters()), "vote yes")
    assert (service.game.play.pending.ending.winners, service.store.game(service.id).due) == (winners, None)
    assert "The players agreed" in to("Cy", letters).words
    service.start()
    assert service.audit().game.status == "finished"


@pytest.mark.parametrize("undo", ["check\n", "frobnicate\n"])
def test_no_vote_can_be_tried_out_and_taken_back(service, undo):
    service.create("warlords", "Ada", "Ben")
    service.play_on(4)
    service.send(1, "propose draw")
    held, position = service.game.play.state.mind_of(1).hand[0].name, service.game.position
    receipts = [service.send(0, f"{undo}vote yes\nlog piece {card}\nshow 4 as Ben") for card in (held, "Zzz")]
    assert [{problem.code for problem in receipt.problems} >= {"secret"} for receipt in receipts] == [True, True]
    assert service.game.position == position


def test_a_check_of_a_ruling_against_the_bot_tells_nothing_of_its_hand(service):
    service.create("warlords", "Ada", "Bot")
    service.play_on(3)
    held = service.game.play.state.mind_of(1).hand[0].name
    one, other = (service.send(0, f"ruling take {card} from Bot because x", dry_run=True) for card in (held, "Peasant"))
    assert (one.status, one.done[0].note) == (other.status, other.done[0].note)


def test_the_last_yes_counts_though_orders_came_with_it(service, played):
    service.send(2, "resign confirm")
    [seat] = service.asked
    service.send(1 - seat, "I offer a draw")
    letter = service.answer(to(service.game.names[seat], service.letters()), "Accept draw, thanks!\nend")[seat]
    assert (service.game.status, "orders were not played" in letter.words) == ("finished", True)


def test_a_vote_that_a_move_voids_gives_its_time_back_but_only_once_a_turn(service, played):
    [seat] = service.asked
    [before], other = service.game.table.deadlines.values(), (seat + 1) % 3
    for _ in range(2):
        service.wait(24, 24)
        service.send(seat, "rewind to 5")
        service.wait(48, 24)
        service.send(other, "ask never")
        service.work()
    [after] = service.game.table.deadlines.values()
    assert (service.asked, (after.at - before.at).days, service.game.table.misses.get(seat, 0)) == ([seat], 2, 0)
    service.send(seat, "rewind to 5")
    service.wait(1)
    assert service.asked != [seat]
    service.audit()


def test_a_player_can_resign_during_a_pause(service):
    service.create("warlords", "Ada", "Bot")
    service.send(0, "pause")
    assert (service.send(0, "resign confirm").status, service.audit().game.status) == ("accepted", "finished")


def test_a_vote_on_a_pause_lapses_when_the_pause_would_end(service, played):
    service.send(0, "propose pause for 1 day")
    service.wait(25)
    assert not service.game.table.voting.open


@pytest.mark.parametrize(
    ("typed", "code"), [("rewind 2", "how_far"), ("rewind", "how_far"), ("take back my last move", None)]
)
def test_a_rewind_that_could_mean_two_things_is_asked_about(service, played, typed, code):
    assert [problem.code for problem in service.send(0, typed).problems] == [code] * bool(code)
