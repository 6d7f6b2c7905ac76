"""Orders that are played together fare as they would have alone."""

import asyncio
import threading

import pytest

from pbem.campaign.fair_queue import Share
from pbem.campaign.orders import Request
from pbem.campaign.tray import Tray
from pbem.campaign.workers import Workers
from pbem.storage import StorageError, store

pytestmark = pytest.mark.both_databases


def sending(tray, game, seat=0, orders="dig a1", first=lambda: None):
    def read():
        first()
        return Request(game, seat, "http", f"2{'ab'[seat]}", [orders])

    return tray.submit(Share(seat, game, "orders"), read, lambda *answer: answer)


def positions(service, games):
    return [len(service.store.links(game)) for game in games]


async def test_a_crowd_is_stored_and_one_that_fails_spoils_no_other(service, monkeypatch):
    def failing(transaction, commit, write=store.write_rows):
        write(transaction, commit)
        if any(row.id == games[2] for row, *_ in commit.games):
            raise StorageError("The disk is full.")

    games, tray = [service.create("treasure") for _ in range(30)], Tray(service.campaign, Workers())
    monkeypatch.setattr(store, "write_rows", failing)
    odd = sending(tray, games[0], orders="dig nowhere"), sending(tray, games[1], first=lambda: 1 / 0)
    refused, crashed, unstored, *rest = await asyncio.gather(
        *odd, *(sending(tray, game) for game in games[2:]), return_exceptions=True
    )
    assert (refused[1].status, type(crashed), type(unstored)) == ("refused", ZeroDivisionError, StorageError)
    assert {receipt.status for _, receipt in rest} == {"accepted"}
    assert positions(service, games) == [2] * 3 + [3] * 27
    assert [service.campaign.game(game).position for game in games] == positions(service, games)


async def test_of_several_answers_to_one_prompt_one_is_played(service):
    game, tray = service.create("treasure"), Tray(service.campaign, Workers())
    answers = await asyncio.gather(*(sending(tray, game) for _ in range(5)))
    assert sorted(receipt.status for _, receipt in answers) == ["accepted", *["outdated"] * 4]


async def test_a_slow_one_holds_up_neither_those_before_it_nor_those_behind(service):
    games, tray, gate = (
        [service.create("treasure") for _ in range(3)],
        Tray(service.campaign, Workers()),
        threading.Event(),
    )
    before, slow, behind = (
        asyncio.create_task(sending(tray, game, first=gate.wait if game == games[1] else gate.is_set)) for game in games
    )
    try:
        await asyncio.wait_for(asyncio.gather(before, behind), 60)
        assert positions(service, games) == [3, 2, 3]
    finally:
        gate.set()
    assert (await slow)[1].status == "accepted"


async def test_orders_are_played_again_if_their_game_moved_before_they_were_stored(service, monkeypatch):
    def overtaken(commits):
        monkeypatch.undo()
        assert service.send(1, "dig b2").status == "accepted"
        return service.store.commit_each(commits)

    game = service.create("treasure")
    monkeypatch.setattr(service.store, "commit_each", overtaken)
    monkeypatch.setattr(service.store, "shares_commits", True)
    _, receipt = await sending(Tray(service.campaign, Workers()), game)
    assert (receipt.status, service.audit().game.position) == ("accepted", 4)
