import base64
import io
import json
import textwrap
from contextlib import closing
from datetime import UTC, datetime

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from pbem.history.audit import disputes, export, receipts
from pbem.history.audit.export import BadExport
from pbem.history.audit.verify import audit
from pbem.service.lobby import creating
from pbem.service.people import tokens
from pbem.service.recovery import restoring
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from tests.support.system import HOUR, System

KEY, OTHER_KEY = bytes(range(32)), bytes(range(1, 33))
AT, HEAD = datetime(2027, 1, 15, 8, tzinfo=UTC), "0123456789abcdef" * 4
RECEIPT = receipts.signed(KEY, "abcdefgh", 42, HEAD, AT)


def receipt(system, key=KEY):
    game = system.game
    return receipts.signed(key, game.id, game.position, game.head, system.service.now())


def exported(system, key=KEY):
    seed = system.store.games.row(system.id).seed
    return b"".join(export.write(system.game, system.store.events.links(system.id), seed, key, system.service.now()))


def audited(data):
    return audit(export.read(io.BytesIO(data)))


def finding(data, text):
    [found] = disputes.findings(audited(data).timeline, text)
    return found


def play(system, moves):
    system.time += HOUR
    system.play_on(moves)
    system.time += HOUR


@pytest.fixture
def server(tmp_path):
    with closing((server := System(tmp_path)).store):
        server.create("warlords", pace="express")
        play(server, 3)
        yield server


@pytest.fixture
def spare(tmp_path):
    (tmp_path / "spare").mkdir()
    with closing((spare := System(tmp_path / "spare")).store):
        yield spare


@pytest.fixture
def backup(server, spare):
    """The server as it was at position 5. The real one plays on, and this one's clock is later than all of that."""
    server.store.copy_into(spare.store)
    spare.id, spare.time = server.id, server.time + 10 * HOUR
    play(server, 2)
    return spare


def test_a_stranger_can_check_a_receipt_from_the_manual_alone():
    kind, game, position, encoded = RECEIPT.split("/", 3)
    data = base64.b64decode(encoded, validate=True)
    assert (kind, game, position, len(encoded), len(data)) == ("pbem1", "abcdefgh", "42", 160, 120)
    assert (int.from_bytes(data[:4], "big"), data[4:24].hex()) == (AT.timestamp(), HEAD[:40])
    assert data[24:56].hex() == receipts.public_key(KEY)
    Ed25519PublicKey.from_public_bytes(data[24:56]).verify(data[56:], b"pbem1/abcdefgh/42/" + data[:56])


@pytest.mark.parametrize(
    "text",
    [
        RECEIPT,
        f'Your receipt for position 42 is "{RECEIPT}". Keep it.',
        f"“{RECEIPT.capitalize()[:5]}{RECEIPT[5:]}”",
        "> > Receipt:\r\n> > " + "\r\n> > ".join(textwrap.wrap(RECEIPT, 40)) + "\r\n> > Regards",
        "=\n".join(textwrap.wrap(RECEIPT, 75)),
        "\u200b".join(textwrap.wrap(RECEIPT, 3)),
    ],
    ids=["clean", "in a sentence", "curly quotes and a capital", "quoted twice", "soft breaks", "zero-width spaces"],
)
def test_a_receipt_survives_mail(text):
    assert receipts.read(text) == [receipts.Receipt("abcdefgh", 42, HEAD[:40], AT, receipts.public_key(KEY), False)]


def test_no_character_can_be_changed_or_lost():
    for place, character in enumerate(RECEIPT):
        for other in ("3" if character == "2" else "2", ""):
            assert not any(receipts.read(f"{RECEIPT[:place]}{other}{RECEIPT[place + 1 :]} Regards"))
    assert [bool(found) for found in receipts.read(f"{RECEIPT} and {RECEIPT[:30]}")] == [True, False]


def test_a_receipt_is_no_token():
    forms = tokens.REPLY_TOKEN, tokens.MEMO_TOKEN, tokens.WATCH_TOKEN
    assert [form for form in forms if form.search(RECEIPT.lower())] == []


def test_a_receipt_holds_in_any_later_export(server):
    early, first_export = receipt(server), exported(server)
    play(server, 2)
    for text in (early, receipt(server), json.loads(first_export.splitlines()[0])["receipt"]):
        assert finding(exported(server), text).verdict == "holds"
    unsigned = finding(exported(server, None), early)
    assert (unsigned.verdict, "not signed" in unsigned.reason) == ("holds", True)
    assert b"receipt" not in exported(server, None).splitlines()[0]


def test_a_receipt_that_is_not_this_games_is_told_apart(server):
    data = exported(server)
    assert [
        finding(data, text).verdict for text in ("", receipt(server)[:-1], RECEIPT, receipt(server, OTHER_KEY))
    ] == [
        "forged",
        "forged",
        "other_game",
        "other_server",
    ]


def test_an_older_export_is_no_accusation(server):
    data = exported(server)
    play(server, 1)
    assert finding(data, receipt(server)).verdict == "older"


def test_a_history_that_was_cut_or_rewritten(server, backup):
    kept = receipt(server)
    assert finding(exported(backup), kept).verdict == "cut"
    assert finding(exported(backup, None), kept).verdict == "older", "nothing in it is later than the receipt"
    play(backup, 1)
    assert finding(exported(backup, None), kept).verdict == "cut"
    play(backup, 2)
    assert finding(exported(backup), kept).verdict == "rewritten"


def test_an_export_that_may_have_crossed_the_move_says_so(server, backup):
    backup.time = server.time + 2
    assert "under way" in finding(exported(backup), receipt(server)).reason


def test_a_restore_explains_only_what_it_lost(server, backup):
    lost = receipt(server)
    restoring.renew_all(backup.service)
    assert finding(exported(backup), lost).verdict == "restored"
    play(backup, 3)
    assert finding(exported(backup), lost).verdict == "restored"
    after = receipts.signed(KEY, backup.id, 7, HEAD, backup.service.now())
    before = receipts.signed(KEY, backup.id, 5, HEAD, server.service.now())
    assert [finding(exported(backup), text).verdict for text in (after, before)] == ["rewritten", "rewritten"]


def test_a_restore_does_not_cover_a_rewriting_before_it(server, backup):
    play(backup, 1)
    restoring.renew_all(backup.service)
    assert finding(exported(backup), receipt(server)).verdict == "rewritten"


def test_a_fork_answers_for_its_parent_as_far_as_they_are_one(server):
    shared = receipt(server)
    play(server, 1)
    beyond, parent = receipt(server), exported(server)
    server.id = server.as_operator(lambda update: creating.fork(update, 5)).row.id
    verdicts = [finding(exported(server), text).verdict for text in (shared, beyond, receipt(server))]
    assert (verdicts, finding(parent, receipt(server)).verdict) == (["holds", "other_game", "holds"], "other_game")


def test_a_game_that_moved_keeps_the_receipts_from_before(server, spare):
    before, read = receipt(server), export.read(io.BytesIO(exported(server)))
    spare.id, spare.time = server.id, server.time
    transact(spare.service, OPERATOR, lambda uow: creating.imported(uow, read, audit(read), []))
    play(server, 1)
    data = exported(spare, OTHER_KEY)
    held, left_behind = finding(data, before), finding(data, receipt(server))
    assert (held.verdict, "earlier server's" in held.reason, left_behind.verdict) == ("holds", True, "other_server")
    assert finding(data, receipt(spare, KEY)).verdict == "other_server"


def test_a_player_cannot_sign_a_shortened_export_with_what_they_hold(server):
    letter, early = receipt(server), exported(server, None).splitlines()
    play(server, 1)
    later = json.loads(exported(server).splitlines()[0])["receipt"]
    for text in (letter, letter.replace("pbem1/", "pbem1x/"), later, ""):
        header = json.dumps(json.loads(early[0]) | {"receipt": text}).encode()
        with pytest.raises(BadExport, match="does not sign this export"):
            audited(b"\n".join([header, *early[1:]]))
