"""Dice that are fair against an operator who plays."""

import io
import json

import pytest
from msgspec import structs

from pbem.engine.desk import as_lines
from pbem.engine.render.report import as_text
from pbem.history import events, referee
from pbem.history.audit import export
from pbem.history.audit.export import BadPosition
from pbem.history.audit.verify import audit
from pbem.history.dice_sources import digest_of
from pbem.history.referee import Change, Submission
from pbem.service.people.seat_holders import hand_over
from pbem.service.recovery import restoring
from tests.support.system import to

SECRETS = "ab" * 32, "cd" * 32
COMMIT = [f"commit {digest_of(secret)}" for secret in SECRETS]
REVEAL = [f"reveal {secret}" for secret in SECRETS]


def safety(system):
    """What the audit says of each seat."""
    section = next(section for section in system.audit().sections() if section.title.startswith("Safety"))
    return dict(line.split(": ", 1) for line in section.blocks[0].lines)


def invited(system, host="ada", guest="ben"):
    [asking] = system.write(f"{host}@example.org", f"new warlords with {guest}@example.org")
    letters = system.answer(asking, "confirm")
    system.id = system.store.games.newest()[0].id
    return to(host, letters), to(guest, letters)


def deals(system, seat):
    """How many deals the seat can choose among by its entropy, knowing the seed."""
    game, seed = system.game, system.store.games.row(system.id).seed
    lines = [structs.replace(line, line=1) for line in game.format.decode(last_move(system)).lines]
    tries = (Submission(seat, "http", lines, str(number)) for number in range(5))
    return len({referee.play(Change(game), seed, each, system.service.now()).events[0].outcome.rolls for each in tries})


def last_move(system):
    return [link.body for link in system.store.events.links(system.id) if link.type == "move_played"][-1]


def test_the_last_seat_can_search_unless_the_first_has_committed(system):
    system.create()
    system.send(0, "ready", entropy="mine")
    assert deals(system, 1) == 5
    system.send(1, "ready", entropy="the best")
    assert "NOT safe. Ben chose entropy after" in safety(system)["Ada"]
    assert safety(system)["Ben"].startswith("safe for every roll")

    system.create()
    system.send(0, COMMIT[0])
    system.send(0, f"{REVEAL[0]}\nready")
    assert deals(system, 1) == 1
    assert "too late to commit" in system.send(1, COMMIT[1]).problems[0].reason
    system.send(1, "ready", entropy="the best")
    assert safety(system) == {
        "Ada": f"safe for every roll, by the entropy {SECRETS[0][:16]}...",
        "Ben": "NOT safe. The seat added no entropy.",
    }


def test_both_seats_are_safe_by_mail_with_no_letter_more(system):
    own, invitation = invited(system)
    system.answer(own, COMMIT[0])
    letters = system.answer(invitation, f"accept\n{COMMIT[1].upper()}")
    assert system.game.position == 2
    system.answer(to("Ada", letters), f"ready\n{REVEAL[0]}")
    system.answer(to("Ben", letters), f"{REVEAL[1]}\nready")
    assert all(verdict.startswith("safe for every roll") for verdict in safety(system).values())
    assert len(system.game.admin.dice_sources.revealed) == 2


def test_in_ordinary_play_whoever_accepts_last_is_safe_from_the_organiser(system):
    letters = system.answer(invited(system)[1], "accept")
    for name in ("Ben", "Ada"):
        system.answer(to(name, letters), "ready")
    assert safety(system)["Ben"].startswith("safe for every roll")


@pytest.mark.parametrize("is_invited", [True, False])
def test_the_operators_seat_is_never_the_last_to_add(system, is_invited):
    if is_invited:
        letters = system.answer(invited(system, guest="operator")[1], "accept")
    else:
        system.create("warlords", "Ada", "Operator")
        letters = system.letters()
    assert "holds the seed" in system.answer(to("Operator", letters), COMMIT[1])[0].words
    for name in ("Ada", "Operator"):
        system.answer(to(name, letters), "ready")
    assert (list(system.game.admin.dice_sources.entropy), safety(system)["Ada"][:5]) == ([0], "safe ")


def test_the_operator_adds_nothing_after_a_restore_either(system):
    system.create("warlords", "Ada", "Operator")
    system.send(0, "ready", entropy="mine")
    restoring.renew_all(system.service)
    system.send(1, "ready", entropy="the best")
    assert (system.game.admin.dice_sources.added, system.game.position) == ([], 5)


def test_an_organiser_whom_nobody_follows_adds_only_after_seeing_the_seeds_hash(system):
    system.answer(invited(system, guest="operator")[1], "accept")
    assert system.game.admin.dice_sources.added == []


def test_entropy_that_the_server_made_up_is_not_called_safe(system):
    system.create()
    for seat in (0, 1):
        system.send(seat, "ready", entropy=referee.made_up())
    assert "the server made up" in safety(system)["Ben"]


def test_an_organiser_commits_in_the_mail_that_starts_the_game_and_is_reminded(system):
    [asking] = system.write("ada@example.org", f"{COMMIT[0]}  -\nnew warlords with ben@example.org")
    letter = to("Ada", system.answer(to("Ben", system.answer(asking, "confirm")), "accept"))
    system.id = system.store.games.newest()[0].id
    assert (list(system.game.admin.dice_sources.commitments), "reveal SECRET" in letter.words) == ([0], True)


def test_nor_is_a_seat_with_only_a_token_among_players_by_mail(system):
    system.create()
    system.as_operator(lambda update: hand_over(update, 1, None))
    system.answer(to("Ada", system.letters()), "ready")
    system.send(1, "ready", entropy="the best")
    assert list(system.game.admin.dice_sources.entropy) == [0]


def test_a_secret_cannot_be_kept_back_for_a_bad_roll(system):
    system.create()
    for seat in (0, 1):
        system.send(seat, COMMIT[seat])
    system.send(0, f"{REVEAL[0]}\nready")
    system.send(1, "ready")
    assert "no open commitment" in system.send(1, REVEAL[1]).problems[0].reason
    assert "Ben committed and did not reveal" in safety(system)["Ada"]


def test_nobody_commits_after_adding_and_a_wrong_secret_is_named(system):
    system.create()
    system.send(0, "ready", entropy="mine")
    assert "once for each seed" in system.send(0, COMMIT[0]).problems[0].reason
    system.send(1, COMMIT[1])
    receipt = system.send(1, f"{REVEAL[0]}\nready")
    assert (receipt.problems[0].code, system.asked) == ("wrong_secret", [1])
    assert system.send(1, "commit abcdef0123456789ab").problems[0].reason == 'The form is "commit HASH".'


def test_a_secret_counts_even_if_the_orders_beside_it_are_refused_but_not_in_a_dry_run(system):
    system.create()
    system.send(0, COMMIT[0])
    for text in ("ready", "deck Nonsense"):
        system.send(0, f"{REVEAL[0]}\n{text}", dry_run=True)
    assert not system.game.admin.dice_sources.revealed
    asking = system.answer(to("Ada", system.letters()), f"{REVEAL[0]}\ndeck Titans?\nready")[0]
    assert (list(system.game.admin.dice_sources.revealed), system.asked) == ([0], [0, 1])
    system.answer(asking, "yes")
    assert system.asked == [1]


@pytest.mark.parametrize(
    ("made", "fault"),
    [
        (lambda *start: events.EntropyCommitted(*start, 1, digest_of(SECRETS[1])), "too late"),
        (lambda *start: events.EntropyRevealed(*start, 1, SECRETS[1]), "not committed"),
        (None, "after a secret was revealed"),
    ],
)
def test_an_audit_fails_a_server_that_let_entropy_in_late(system, made, fault):
    system.create()
    system.send(0, f"{COMMIT[0]}\n{REVEAL[0]}\nready")
    change, now, seed = Change(system.game), system.service.now(), system.store.games.row(system.id).seed
    if made:
        change = change.then(made(1, change.next, now))
    else:
        late, lines = referee.hashed("late"), change.game.format.decode(last_move(system)).lines
        dice = referee.dice_for(change.game, seed, [late])
        change = change.then(referee.moved(change.game, dice, Submission(1, "http", lines), late, now))
    data = b"".join(export.write(change.game, [*system.store.events.links(system.id), *change.links], seed))
    with pytest.raises(BadPosition, match=fault):
        audit(export.read(io.BytesIO(data)))


def test_an_acceptance_whose_order_was_not_recorded_is_not_called_safe(system):
    system.create()
    seed, given = system.store.games.row(system.id).seed, referee.Acceptances((SECRETS[0], SECRETS[1]))
    change = referee.create(system.game.created, seed, given)
    for seat in (0, 1):
        lines = system.game.desk(seat).ruleset.bot(change.game.desk(seat))
        change = referee.play(change, seed, Submission(seat, "http", as_lines(lines)), system.service.now())
    data = b"".join(export.write(change.game, change.links, seed))
    assert "order" not in json.loads(change.links[1].body)
    assert as_text(audit(export.read(io.BytesIO(data))).sections()).count("NOT safe") == 2
