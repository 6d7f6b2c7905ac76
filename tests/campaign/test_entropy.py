"""Dice that are fair against an operator who plays."""

import io
import json

import pytest
from msgspec import structs

from pbem.campaign import restoring
from pbem.engine.desk import as_lines
from pbem.engine.report import as_text
from pbem.history import events, export, referee
from pbem.history.audit import audit
from pbem.history.dealing import digest_of
from pbem.history.export import BadPosition
from pbem.history.referee import Change, Submission
from tests.service import to

SECRETS = "ab" * 32, "cd" * 32
COMMIT = [f"commit {digest_of(secret)}" for secret in SECRETS]
REVEAL = [f"reveal {secret}" for secret in SECRETS]


def safety(service):
    """What the audit says of each seat."""
    section = next(section for section in service.audit().sections() if section.title.startswith("Safety"))
    return dict(line.split(": ", 1) for line in section.blocks[0].lines)


def invited(service, host="ada", guest="ben"):
    [asking] = service.write(f"{host}@example.org", f"new warlords with {guest}@example.org")
    letters = service.answer(asking, "confirm")
    service.id = service.store.games()[0].id
    return to(host, letters), to(guest, letters)


def deals(service, seat):
    """How many deals the seat can choose among by its entropy, knowing the seed."""
    game, seed = service.game, service.store.game(service.id).seed
    lines = [structs.replace(line, line=1) for line in game.format.decode(last_move(service)).lines]
    tries = (Submission(seat, "http", lines, str(number)) for number in range(5))
    return len(
        {referee.play(Change(game), seed, each, service.campaign.now()).events[0].outcome.rolls for each in tries}
    )


def last_move(service):
    return [link.body for link in service.store.links(service.id) if link.type == "move_played"][-1]


def test_the_last_seat_can_search_unless_the_first_has_committed(service):
    service.create()
    service.send(0, "ready", entropy="mine")
    assert deals(service, 1) == 5
    service.send(1, "ready", entropy="the best")
    assert "NOT safe. Ben chose entropy after" in safety(service)["Ada"]
    assert safety(service)["Ben"].startswith("safe for every roll")

    service.create()
    service.send(0, COMMIT[0])
    service.send(0, f"{REVEAL[0]}\nready")
    assert deals(service, 1) == 1
    assert "too late to commit" in service.send(1, COMMIT[1]).problems[0].reason
    service.send(1, "ready", entropy="the best")
    assert safety(service) == {
        "Ada": f"safe for every roll, by the entropy {SECRETS[0][:16]}...",
        "Ben": "NOT safe. The seat added no entropy.",
    }


def test_both_seats_are_safe_by_mail_with_no_letter_more(service):
    own, invitation = invited(service)
    service.answer(own, COMMIT[0])
    letters = service.answer(invitation, f"accept\n{COMMIT[1].upper()}")
    assert service.game.position == 2
    service.answer(to("Ada", letters), f"ready\n{REVEAL[0]}")
    service.answer(to("Ben", letters), f"{REVEAL[1]}\nready")
    assert all(verdict.startswith("safe for every roll") for verdict in safety(service).values())
    assert len(service.game.table.dealing.revealed) == 2


def test_in_ordinary_play_whoever_accepts_last_is_safe_from_the_organiser(service):
    letters = service.answer(invited(service)[1], "accept")
    for name in ("Ben", "Ada"):
        service.answer(to(name, letters), "ready")
    assert safety(service)["Ben"].startswith("safe for every roll")


@pytest.mark.parametrize("is_invited", [True, False])
def test_the_operators_seat_is_never_the_last_to_add(service, is_invited):
    if is_invited:
        letters = service.answer(invited(service, guest="operator")[1], "accept")
    else:
        service.create("warlords", "Ada", "Operator")
        letters = service.letters()
    assert "holds the seed" in service.answer(to("Operator", letters), COMMIT[1])[0].words
    for name in ("Ada", "Operator"):
        service.answer(to(name, letters), "ready")
    assert (list(service.game.table.dealing.entropy), safety(service)["Ada"][:5]) == ([0], "safe ")


def test_the_operator_adds_nothing_after_a_restore_either(service):
    service.create("warlords", "Ada", "Operator")
    service.send(0, "ready", entropy="mine")
    restoring.renew_all(service.campaign)
    service.send(1, "ready", entropy="the best")
    assert (service.game.table.dealing.added, service.game.position) == ([], 5)


def test_an_organiser_whom_nobody_follows_adds_only_after_seeing_the_seeds_hash(service):
    service.answer(invited(service, guest="operator")[1], "accept")
    assert service.game.table.dealing.added == []


def test_entropy_that_the_server_made_up_is_not_called_safe(service):
    service.create()
    for seat in (0, 1):
        service.send(seat, "ready", entropy=referee.made_up())
    assert "the server made up" in safety(service)["Ben"]


def test_an_organiser_commits_in_the_mail_that_starts_the_game_and_is_reminded(service):
    [asking] = service.write("ada@example.org", f"{COMMIT[0]}  -\nnew warlords with ben@example.org")
    letter = to("Ada", service.answer(to("Ben", service.answer(asking, "confirm")), "accept"))
    service.id = service.store.games()[0].id
    assert (list(service.game.table.dealing.commitments), "reveal SECRET" in letter.words) == ([0], True)


def test_nor_is_a_seat_with_only_a_token_among_players_by_mail(service):
    service.create()
    service.as_operator(lambda sitting: sitting.hand_over(1, None))
    service.answer(to("Ada", service.letters()), "ready")
    service.send(1, "ready", entropy="the best")
    assert list(service.game.table.dealing.entropy) == [0]


def test_a_secret_cannot_be_kept_back_for_a_bad_roll(service):
    service.create()
    for seat in (0, 1):
        service.send(seat, COMMIT[seat])
    service.send(0, f"{REVEAL[0]}\nready")
    service.send(1, "ready")
    assert "no open commitment" in service.send(1, REVEAL[1]).problems[0].reason
    assert "Ben committed and did not reveal" in safety(service)["Ada"]


def test_nobody_commits_after_adding_and_a_wrong_secret_is_named(service):
    service.create()
    service.send(0, "ready", entropy="mine")
    assert "once for each seed" in service.send(0, COMMIT[0]).problems[0].reason
    service.send(1, COMMIT[1])
    receipt = service.send(1, f"{REVEAL[0]}\nready")
    assert (receipt.problems[0].code, service.asked) == ("wrong_secret", [1])
    assert service.send(1, "commit abcdef0123456789ab").problems[0].reason == 'The form is "commit HASH".'


def test_a_secret_counts_even_if_the_orders_beside_it_are_refused_but_not_in_a_dry_run(service):
    service.create()
    service.send(0, COMMIT[0])
    for text in ("ready", "deck Nonsense"):
        service.send(0, f"{REVEAL[0]}\n{text}", dry_run=True)
    assert not service.game.table.dealing.revealed
    asking = service.answer(to("Ada", service.letters()), f"{REVEAL[0]}\ndeck Titans?\nready")[0]
    assert (list(service.game.table.dealing.revealed), service.asked) == ([0], [0, 1])
    service.answer(asking, "yes")
    assert service.asked == [1]


@pytest.mark.parametrize(
    ("made", "fault"),
    [
        (lambda *start: events.EntropyCommitted(*start, 1, digest_of(SECRETS[1])), "too late"),
        (lambda *start: events.EntropyRevealed(*start, 1, SECRETS[1]), "not committed"),
        (None, "after a secret was revealed"),
    ],
)
def test_an_audit_fails_a_server_that_let_entropy_in_late(service, made, fault):
    service.create()
    service.send(0, f"{COMMIT[0]}\n{REVEAL[0]}\nready")
    change, now, seed = Change(service.game), service.campaign.now(), service.store.game(service.id).seed
    if made:
        change = change.then(made(1, change.next, now))
    else:
        late, lines = referee.hashed("late"), change.game.format.decode(last_move(service)).lines
        dice = referee.dice_for(change.game, seed, [late])
        change = change.then(referee.moved(change.game, dice, Submission(1, "http", lines), late, now))
    data = b"".join(export.write(change.game, [*service.store.links(service.id), *change.links], seed))
    with pytest.raises(BadPosition, match=fault):
        audit(export.read(io.BytesIO(data)))


def test_an_acceptance_whose_order_was_not_recorded_is_not_called_safe(service):
    service.create()
    seed, given = service.store.game(service.id).seed, referee.Acceptances((SECRETS[0], SECRETS[1]))
    change = referee.create(service.game.created, seed, given)
    for seat in (0, 1):
        lines = service.game.desk(seat).ruleset.bot(change.game.desk(seat))
        change = referee.play(change, seed, Submission(seat, "http", as_lines(lines)), service.campaign.now())
    data = b"".join(export.write(change.game, change.links, seed))
    assert "order" not in json.loads(change.links[1].body)
    assert as_text(audit(export.read(io.BytesIO(data))).sections()).count("NOT safe") == 2
