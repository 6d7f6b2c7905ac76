import gzip
import hashlib
import hmac
import io
import json
import re

import pytest

from pbem.engine.dice import Throw
from pbem.history import events
from pbem.history.audit import export
from pbem.history.audit.export import BadExport, BadPosition
from pbem.history.audit.luck import Luck
from pbem.history.audit.verify import audit
from pbem.service.lobby import creating
from pbem.service.play.voting import votes
from tests.history.audit.forging import first, rechained
from tests.support.system import System


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A finished fork whose history has a voted rewind, a ruling and a missed turn in it."""
    system = System(tmp_path_factory.mktemp("verify"))
    system.create("warlords", "Ada", "Ben", pace="express")
    system.play_on(5)
    system.send(0, "rewind to 5")
    system.send(1, "yes")
    ruling = events.Ruling(system.game.grammar.correction("set life of Ada's Warlord to 90"))
    system.as_operator(lambda update: votes.propose(update, ruling, "a test"))
    system.wait(97, 24)
    system.id = system.as_operator(lambda update: creating.fork(update, update.game.position)).row.id
    system.play_on(2)
    system.send(0, "resign confirm")
    data = system.export()
    system.store.close()
    return data


@pytest.fixture
def lines(whole):
    return [json.loads(line) for line in whole.splitlines()]


def verify(lines, *heads):
    data = lines if isinstance(lines, bytes) else "".join(json.dumps(line) + "\n" for line in lines).encode()
    return audit(export.read(io.BytesIO(data)), heads)


def fault(lines):
    with pytest.raises(BadPosition) as raised:
        verify(lines)
    return raised.value.position, str(raised.value)


def test_a_stranger_can_check_the_chain_and_the_dice_from_the_manual_alone(lines):
    """Written from docs/players/history.md, with none of the project's code."""
    header, *rest = lines
    assert rechained(json.loads(json.dumps(lines))) == lines
    given = [header["seed"], *(line["event"].get(name) for line in rest for name in ("seed", "retired"))]
    seeds = {hashlib.sha256(bytes.fromhex(seed)).hexdigest(): bytes.fromhex(seed) for seed in filter(None, given)}
    stream = checked = 0
    for event in (line["event"] for line in rest):
        if event.get("commitment"):
            seed, entropy = seeds[event["commitment"]], []
        added = event.get("entropy")
        entropy += filter(None, added if isinstance(added, list) else [added])
        if not event.get("outcome", {}).get("stream"):
            continue
        stream += 1
        assert event["outcome"]["stream"] == stream
        key = hashlib.sha256(seed + bytes.fromhex("".join(entropy))).digest()
        draws = (int.from_bytes(hmac.digest(key, b"%d:%d" % (stream, n), "sha256")[:8], "big") for n in range(10**9))

        def die(sides, draws=draws):
            return next(draw for draw in draws if draw < 2**64 - 2**64 % sides) % sides + 1

        for kind, numbers in (roll.split("=") for roll in event["outcome"]["rolls"].split()):
            recorded = [int(number) for number in numbers.split(",")]
            if kind == "shuffle":
                made = list(range(len(recorded)))
                for i in reversed(range(1, len(made))):
                    j = die(i + 1) - 1
                    made[i], made[j] = made[j], made[i]
            else:
                made = [die(int(kind.rpartition("d")[2])) for _ in recorded]
            assert made == recorded
            checked += 1
    assert (checked > 15, len(seeds)) == (True, 2)


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data,
        gzip.compress,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n",
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.rstrip(),
        lambda data: "\n".join(json.dumps(dict(reversed(json.loads(x).items()))) for x in data.splitlines()).encode(),
    ],
    ids=["as written", "gzipped", "by Notepad", "by PowerShell", "with no last newline", "by another JSON writer"],
)
def test_a_sound_export_verifies_however_it_was_saved(whole, lines, saved):
    found = verify(saved(whole))
    assert (found.game.head, found.other_versions, len(found.notable)) == (lines[0]["head"], {}, 3)
    assert found.rerun == sum("outcome" in line.get("event", ()) for line in lines)


def test_an_edited_dropped_reordered_or_truncated_event_is_named(whole, lines):
    assert fault([*lines[:6], *lines[7:]])[0] == 6
    assert fault([*lines[:6], lines[7], lines[6], *lines[8:]])[0] == 6
    assert fault([*lines[:7], *lines[6:]])[0] == 7
    assert fault(lines[:-1])[0] == len(lines) - 1
    assert fault(lines[:1])[0] == 1
    assert fault(whole[: sum(map(len, whole.splitlines(True)[:6])) + 50])[0] == 6
    assert "cut short" in fault(gzip.compress(whole)[:-200])[1]
    lines[6]["event"]["door"] = "mail"
    assert fault(lines)[0] == 6


def test_a_forged_roll_is_named_even_when_the_chain_is_made_again(lines):
    move = first(lines, "move_played", lambda event: re.search(r"d[468]=", event["outcome"]["rolls"]))
    rolls = move["outcome"]["rolls"]
    move["outcome"]["rolls"] = re.sub(r"(d[468]=)(\d)", lambda m: m[1] + str(int(m[2]) % 4 + 1), rolls, count=1)
    position, words = fault(rechained(lines))
    assert (position, "but the seed gives" in words) == (move["position"], True)
    move["outcome"]["rules_version"] = 0
    assert fault(rechained(lines))[0] == move["position"]


def drop(type):
    def forge(lines):
        event = first(lines, type)
        del lines[event["position"]]
        return event

    return forge


def change(type, test=lambda event: True, **fields):
    def forge(lines):
        event = first(lines, type, test)
        for name, value in fields.items():
            part = event["outcome"] if name in event.get("outcome", ()) else event
            part[name] = value(part[name]) if callable(value) else value
        return event

    return forge


def rolled(event):
    return event["outcome"]["rolls"]


@pytest.mark.parametrize(
    ("forge", "words"),
    [
        (change("move_played", rolled, facts=lambda facts: facts[:-1]), "other facts"),
        (change("move_played", rolled, stream=lambda stream: stream + 1), "should be stream"),
        (change("move_played", rolled, rolls="", stream=None), "other rolls"),
        (change("move_played", door="bot"), "a bot played"),
        (change("move_played", door="deadline"), "no deadline had passed"),
        (change("game_started", deadlines=lambda ds: [d | {"at": d["since"]} for d in ds]), "less time"),
        (change("move_played", at="2601-01-01T00:00:00Z"), "beyond all reason"),
        (change("game_created", bots=[7]), "a seat too many"),
        (change("vote_opened", reason="\x1b[2J"), "cannot be printed"),
        (change("vote_opened", until="9999-12-31T00:00:00Z"), "beyond all reason"),
        (change("move_played", rules_version=0, pending=lambda p: p | {"steps": []}), "nothing to wait for"),
        (change("move_played", seat=9), "a seat too many"),
        (change("move_played", public=False), "misstates"),
        (change("move_played", extra=1), "does not fit its schema"),
        (change("vote_opened", voters=[]), "those who have a vote"),
        (drop("vote_cast"), "not everyone had agreed"),
        (change("rewound", to=4), "not what a vote had just carried"),
        (change("ruling_made", by=0), "not what a vote had just carried"),
        (change("ruling_made", correction=lambda c: c | {"life": 91}), "other facts"),
        (change("forked", retired="0" * 64), "not the one that the game committed to"),
        (change("seed_revealed", seed="0" * 64), "not the one that the game committed to"),
        (drop("seed_revealed"), "the seed must follow"),
    ],
)
def test_any_other_forgery_is_named_even_when_the_chain_is_made_again(lines, forge, words):
    event = forge(lines)
    position, said = fault(rechained(lines))
    assert (position, words in said) == (event["position"], True), said


def test_claiming_other_rules_never_passes_as_sound(lines):
    move = change("move_played", rules_version=0)(lines)
    assert verify(rechained(lines)).other_versions == {0: [move["position"]]}


def test_the_hash_from_an_old_letter_shows_up_a_history_that_was_rewritten_or_cut(lines):
    quoted = lines[8]["hash"]
    assert verify(lines, quoted, quoted[:16]).game.position == len(lines) - 1
    lines[3]["event"]["door"] = "mail"
    verify(rechained(lines))
    with pytest.raises(BadExport, match="No position has the hash"):
        verify(lines, quoted)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n" + bytes(range(256)), "not a pbem export"),
        (b'{"game": 1}\n', "should be a header"),
        (b"[" * 9000, "not a pbem export"),
        (b"x" * 50_000, "not a pbem export"),
        (b'{"format": "pbem-export", "version": 2}', "later pbem"),
        (b'{"format": "pbem-export", "version": 1}', "header is wrong"),
    ],
    ids=range(7),
)
def test_a_foreign_file_is_refused_with_the_cause(data, words):
    with pytest.raises(BadExport, match=words):
        verify(data)


def test_an_unknown_ruleset_a_wrong_seed_and_an_oversized_file_are_refused(whole, lines):
    with pytest.raises(BadExport, match='no ruleset "chess"'):
        verify([lines[0] | {"ruleset": "chess"}, *lines[1:]])
    with pytest.raises(BadExport, match="cannot be printed"):
        verify([lines[0] | {"seed": lines[0]["seed"] + "\n"}, *lines[1:]])
    with pytest.raises(BadExport, match="header's seed"):
        verify([lines[0] | {"seed": "0" * 64}, *lines[1:]])
    with pytest.raises(BadExport, match="more than 1 MB"):
        export.read(io.BytesIO(gzip.compress(whole + b" " * 5_000_000)), megabytes=1)


@pytest.mark.parametrize("value", ["1e999", "NaN", '"\\ud800"', "9007199254740993", '1,"position":1', "[" * 5000])
def test_json_that_cannot_be_hashed_or_could_be_read_two_ways_is_a_bad_position(whole, value):
    rows = whole.splitlines()
    rows[3] = rows[3].replace(b'"version":1', b'"version":' + value.encode())
    assert fault(b"\n".join(rows))[0] == 3


@pytest.mark.parametrize("value", [b"1e999", b"NaN"])
def test_what_is_no_number_does_not_pass_for_null(whole, value):
    assert "not finite" in fault(whole.replace(b'"entropy":null', b'"entropy":' + value, 1))[1]


def test_dice_are_held_against_expectation():
    luck = Luck()
    luck.add(Throw(6, (6,) * 12, 0))
    luck.add(Throw(6, (1, 2, 3, 4, 5, 6) * 2, 1))
    ada, ben, cy = luck.section(["Ada", "Ben", "Cy"]).blocks[0].lines
    assert ada.startswith("Ada: 12 d6 averaged 6.00 (3.5 expected). In all +5.1 standard deviations")
    assert ("under 1%" in ada, "100%" in ben, cy) == (True, True, "Cy: no dice.")
