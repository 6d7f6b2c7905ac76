"""Orders that are played together fare as they would have alone."""

import asyncio
import threading

import pytest

from pbem.service.play.submit import Request
from pbem.service.transactions.batching import Batcher
from pbem.service.transactions.fair_queue import Share
from pbem.service.transactions.workers import Workers
from pbem.storage import StorageError, store

pytestmark = pytest.mark.both_databases


def sending(batcher, game, seat=0, orders="dig a1", first=lambda: None):
    def read():
        first()
        return Request(game, seat, "http", f"2{'ab'[seat]}", [orders])

    return batcher.submit(Share(seat, game, "orders"), read, lambda *answer: answer)


def positions(system, games):
    return [len(system.store.events.links(game)) for game in games]


async def test_a_crowd_is_stored_and_one_that_fails_spoils_no_other(system, monkeypatch):
    def failing(transaction, commit, write=store.write_rows):
        write(transaction, commit)
        if any(row.id == games[2] for row, *_ in commit.games):
            raise StorageError("The disk is full.")

    games, batcher = [system.create("treasure") for _ in range(30)], Batcher(system.service, Workers())
    monkeypatch.setattr(store, "write_rows", failing)
    odd = sending(batcher, games[0], orders="dig nowhere"), sending(batcher, games[1], first=lambda: 1 / 0)
    refused, crashed, unstored, *rest = await asyncio.gather(
        *odd, *(sending(batcher, game) for game in games[2:]), return_exceptions=True
    )
    assert (refused[1].status, type(crashed), type(unstored)) == ("refused", ZeroDivisionError, StorageError)
    assert {receipt.status for _, receipt in rest} == {"accepted"}
    assert positions(system, games) == [2] * 3 + [3] * 27
    assert [system.service.game(game).position for game in games] == positions(system, games)


async def test_of_several_answers_to_one_prompt_one_is_played(system):
    game, batcher = system.create("treasure"), Batcher(system.service, Workers())
    answers = await asyncio.gather(*(sending(batcher, game) for _ in range(5)))
    assert sorted(receipt.status for _, receipt in answers) == ["accepted", *["outdated"] * 4]


async def test_a_slow_one_holds_up_neither_those_before_it_nor_those_behind(system):
    games, batcher, gate = (
        [system.create("treasure") for _ in range(3)],
        Batcher(system.service, Workers()),
        threading.Event(),
    )
    before, slow, behind = (
        asyncio.create_task(sending(batcher, game, first=gate.wait if game == games[1] else gate.is_set))
        for game in games
    )
    try:
        await asyncio.wait_for(asyncio.gather(before, behind), 60)
        assert positions(system, games) == [3, 2, 3]
    finally:
        gate.set()
    assert (await slow)[1].status == "accepted"


async def test_orders_are_played_again_if_their_game_moved_before_they_were_stored(system, monkeypatch):
    def overtaken(commits):
        monkeypatch.undo()
        assert system.send(1, "dig b2").status == "accepted"
        return system.store.commit_each(commits)

    game = system.create("treasure")
    monkeypatch.setattr(system.store, "commit_each", overtaken)
    monkeypatch.setattr(system.store.database, "shares_commits", True)
    _, receipt = await sending(Batcher(system.service, Workers()), game)
    assert (receipt.status, system.audit().game.position) == ("accepted", 4)
