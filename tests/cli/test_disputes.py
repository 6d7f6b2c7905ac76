import io
import os
import stat
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import click
import pytest

from pbem.cli.private_files import write_privately
from pbem.history.audit import export, receipts
from pbem.history.game import replay

KEY = bytes(range(32))


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def verified(pbem):
    pbem("export", "last", "-o", "game.jsonl")
    return pbem("verify", "game.jsonl")


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def test_verify_opens_with_the_result_and_names_the_operators_moves(pbem):
    pbem("new", "warlords", "Ada", "Ben")
    assert "between Ada and Ben, is still running" in (said := verified(pbem))
    assert "No move was sent from the command line" in said
    pbem("order", "last", "--as", "Ada", "ready")
    pbem("rewind", "last", "--to", 2)
    pbem("order", "last", "--as", "Ben", "resign confirm")
    opening, _, rest = verified(pbem).partition("Its history is sound.")
    assert "is finished. Ada has won." in opening
    assert "The operator sent the move that ended it." in opening
    assert ("Position 3 (undone)" in rest, 'Ada: "end"' in rest) == (True, True)
    assert 'Ben resigned: "resign confirm"' in rest


def test_votes_and_retractions_that_the_operator_sent_are_listed_too(pbem, monkeypatch):
    ticks = iter(range(1_800_000_000, 1_900_000_000))
    monkeypatch.setattr("time.time", lambda: next(ticks))
    pbem("new", "warlords", "Ada", "Ben")
    pbem("order", "last", "--as", "Ada", "ready")
    pbem("order", "last", "--as", "Ada", "retract\nready")
    pbem("order", "last", "--as", "Ada", "offer draw")
    pbem("order", "last", "--as", "Ben", "vote yes")
    sent = verified(pbem)
    assert ("a draw between Ada and Ben" in sent, "does not record whether" in sent) == (True, False)
    assert ("Ada took back" in sent, "Ada proposed a draw" in sent, "Ben agreed" in sent) == (True,) * 3


def test_verify_exits_with_1_unless_every_receipt_holds(pbem):
    pbem("new", "warlords", "Ada", "Ben")
    assert "signed this export" in verified(pbem)
    read = export.read(io.BytesIO(Path("game.jsonl").read_bytes()))
    game = replay(read.links)
    Path("game.jsonl").write_bytes(b"".join(export.write(game, read.links, bytes.fromhex(read.header.seed), KEY)))
    good = receipts.signed(KEY, game.id, game.position, game.head, datetime.now(UTC))
    said = pbem("verify", "game.jsonl", "--receipt", f"Receipt:\n> {good[:70]}\n> {good[70:]}.")
    assert ("The receipt holds" in said, f"{receipts.public_key(KEY)[:32]} signed this export" in said) == (True, True)
    said = pbem("verify", "game.jsonl", "--receipt", good, "--receipt", good[:-1], code=1)
    assert ("is sound" in said, "The receipt holds" in said, "FORGED OR MISTYPED" in said) == (False, True, True)


def test_an_export_over_an_old_file_is_private_even_from_one_who_has_it_open(pbem):
    pbem("new", "warlords", "Ada", "Ben")
    Path("old").write_text("old")
    Path("game.jsonl").symlink_to("old")
    with Path("old").open() as reader:
        verified(pbem)
        assert (reader.read(), mode("old"), Path("game.jsonl").is_symlink()) == ("old", 0o600, True)
    assert "No such file" in pbem("export", "last", "-o", "nowhere/game.jsonl", code=1)
    Path("loop").symlink_to("loop")
    assert "cannot be written" in pbem("export", "last", "-o", "loop", code=1)


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    def content():
        yield b"secret"
        assert sorted(map(mode, tmp_path.iterdir())) == [0o600, 0o644]
        raise OSError(28, "No space left on device")

    (file := tmp_path / "game.jsonl").write_text("old")
    with pytest.raises(click.ClickException, match="No space left"):
        write_privately(file, content())
    assert (file.read_text(), list(tmp_path.iterdir())) == ("old", [file])


def test_a_named_pipe_stays_one(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_privately(pipe, [b"secret"])
    assert (os.read(reader, 10), pipe.is_fifo()) == (b"secret", True)
    os.close(reader)


@pytest.mark.parametrize("flags", [[], ["-o", "/dev/stdout"]], ids=["plain", "named"])
def test_standard_output_gets_the_export_alone_and_its_file_is_made_private(pbem, flags):
    pbem("new", "warlords", "Ada", "Ben")
    Path("game.jsonl").write_text("old\n")
    with Path("game.jsonl").open("ab") as out:
        subprocess.run([Path(sys.executable).with_name("pbem"), "export", "last", *flags], stdout=out, check=True)
    old, _, new = Path("game.jsonl").read_bytes().partition(b"\n")
    assert (old, mode("game.jsonl"), "is sound" in pbem("verify", "-", input=new)) == (b"old", 0o600, True)
