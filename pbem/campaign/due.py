"""Work that nobody asks for: bots' moves, deadlines, and retrying what a bug held up."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import msgspec

from pbem.campaign.campaign import Campaign
from pbem.campaign.orders import attempt, holding
from pbem.campaign.receipts import Receipt
from pbem.engine.desk import as_lines
from pbem.engine.orders import Line, Refused, Resign
from pbem.engine.pending import Prompt
from pbem.history.briefing import MISSES_ALLOWED
from pbem.history.chain import DamagedHistory
from pbem.history.events import Door
from pbem.history.game import Game
from pbem.history.referee import Change, Submission, extending
from pbem.storage import Conflict, StorageError
from pbem.storage.rows import Alert, Commit, Held, Notice

log = logging.getLogger(__name__)

# How long a game that cannot even be loaded is left alone.
QUARANTINE = 24 * 3600


def sweep(campaign: Campaign) -> bool:
    """Give each due game one move, and say whether there were any. One damaged game does not stop the rest."""
    progress = False
    for id in campaign.store.due_games(campaign.clock()):
        try:
            progress |= advance(campaign, id)
        except StorageError:
            raise
        except Exception as error:
            log.exception("Game %s cannot go on.", id)
            cause = error if isinstance(error, DamagedHistory) else f"It failed with {type(error).__name__}."
            alert = Alert(f"Game {id} cannot go on", f'{cause} The log has more, and "pbem retry" tries it again.')
            campaign.store.postpone(id, campaign.clock() + QUARANTINE)
            campaign.store.commit(Commit(alerts=[alert], stuck=id))
    return progress


def advance(campaign: Campaign, id: str, *, deadlines: bool = True) -> bool:
    """Play one bot's move or one overdue default, if there is one."""
    with campaign.lock(id):
        # Mail that arrived before a deadline is handled before it.
        now = campaign.store.handled_until(campaign.heard_until)
        game = campaign.game(id)
        held = {hold.prompt for hold in campaign.store.held(id)}
        for prompt in (prompt for prompt in game.play.pending.prompts if prompt.id not in held):
            is_bot = prompt.question.seat in game.created.bots
            if is_bot:
                _store(campaign, *_play_for(campaign, game, prompt, "bot"))
            elif not deadlines or game.table.deadlines[prompt.id].timestamp() >= now:
                continue
            elif _was_cut_off(campaign, game, prompt):
                _store(campaign, *_extending(campaign, game, [prompt]))
            else:
                _store(campaign, *_play_for(campaign, game, prompt, "deadline"))
            return True
    return False


def _was_cut_off(campaign: Campaign, game: Game, prompt: Prompt) -> bool:
    """Nobody is timed out while a letter to them has not left, or a fault has stopped their game's mail."""
    email = campaign.store.seats(game.id)[prompt.question.seat].email
    return game.id in campaign.store.stuck() or bool(email and campaign.store.is_waiting_to_send(email))


def _extending(campaign: Campaign, game: Game, prompts: list[Prompt]) -> tuple[Commit, Change]:
    store, change = campaign.store, extending(Change(game), prompts, campaign.now())
    return campaign.commit_for(game, change, campaign.row(game.id), store.seats(game.id), store.held(game.id)), change


def forgive_downtime(campaign: Campaign) -> None:
    """At a start: a deadline that fell while no server ran begins afresh, since nobody could have answered."""
    for id in campaign.store.due_games(campaign.clock(), limit=-1):
        with _sparing_the_rest(id), campaign.lock(id):
            game = campaign.game(id)
            people = [prompt for prompt in game.play.pending.prompts if prompt.question.seat not in game.created.bots]
            if overdue := [prompt for prompt in people if game.table.deadlines[prompt.id] < campaign.now()]:
                _store(campaign, *_extending(campaign, game, overdue))


@contextmanager
def _sparing_the_rest(id: str) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except Exception:
        log.exception("Game %s could not be brought up to date.", id)


def _play_for(campaign: Campaign, game: Game, prompt: Prompt, door: Door) -> tuple[Commit, Change]:
    question, seat = prompt.question, prompt.question.seat
    try:
        if door == "bot":
            orders = game.play.ruleset.bot(game.desk(seat))
        elif question.pace == "turn" and game.table.misses.get(seat, 0) + 1 >= MISSES_ALLOWED:
            orders = [Resign()]
        else:
            orders = [game.grammar.parse(question.default)]
        return attempt(campaign, game, Submission(seat, door, as_lines(orders)))
    except StorageError:
        raise
    except Exception as error:
        # A bot that crashes, or orders of the ruleset's own that it refuses, are bugs like any other.
        return holding(campaign, game, Submission(seat, door, []), Change(game), error), Change(game)


def _store(campaign: Campaign, commit: Commit, change: Change) -> None:
    if commit.hold and commit.hold.door in ("bot", "deadline"):
        # Nobody sent these orders, so nobody would otherwise learn why the game has stopped.
        reason = "A fault in the referee has stopped the game for now. The operator has been told."
        receipt = msgspec.json.encode(Receipt("answered", change.game.position, reason))
        if commit.alerts:
            commit.notices += [Notice(seat.game, seat.seat, receipt) for seat in campaign.store.seats(change.game.id)]
    try:
        campaign.store.commit(commit)
    except Conflict:
        return
    campaign.remember(change.game)


def _retry(campaign: Campaign, held: Held) -> bool:
    """Run a held submission again, and say whether it is out of the way."""
    with campaign.lock(held.game):
        game = campaign.game(held.game)
        prompt, door = game.prompt_for(held.seat), cast(Door, held.door)
        if door in ("bot", "deadline") and prompt:
            commit, change = _play_for(campaign, game, prompt, door)
        else:
            commit, change = _resubmit(campaign, game, held, door)
        if not commit.hold:
            commit.released.append(held.seat)
        _store(campaign, commit, change)
        return not commit.hold


def _resubmit(campaign: Campaign, game: Game, held: Held, door: Door) -> tuple[Commit, Change]:
    lines = [Line(line["line"], line["text"], game.format.order(line["order"])) for line in json.loads(held.lines)]
    try:
        commit, change = attempt(campaign, game, Submission(held.seat, door, lines, held.entropy))
        receipt = Receipt("accepted", change.game.position, "The fault is fixed, and your orders have been run.")
    except Refused as refused:
        prompt = game.prompt_for(held.seat)
        change = extending(Change(game), [prompt] if prompt else [], campaign.now())
        others = [other for other in campaign.store.held(game.id) if other.seat != held.seat]
        commit = campaign.commit_for(game, change, campaign.row(game.id), [], others)
        reason = "The fault is fixed, but the rules refuse the orders that were kept. Please send new ones."
        receipt = Receipt("refused", game.position, reason, tuple(refused.problems))
    if not commit.hold:
        commit.notices.append(Notice(game.id, held.seat, msgspec.json.encode(receipt)))
    return commit, change


def retry_all(campaign: Campaign) -> tuple[int, int]:
    """Try everything that was set aside. Returns how many held submissions there were, and how many went through."""
    campaign.store.retry_mail()
    for id in campaign.store.stuck():
        with _sparing_the_rest(id), campaign.lock(id):
            game = campaign.game(id)
            people = [prompt for prompt in game.play.pending.prompts if prompt.question.seat not in game.created.bots]
            # The new deadlines also bring everyone who is asked a fresh letter.
            commit, change = _extending(campaign, game, people)
            commit.unstuck = id
            _store(campaign, commit, change)
    held, cleared = campaign.store.held(), 0
    for hold in held:
        with _sparing_the_rest(hold.game):
            # An earlier retry may have ended the game, and released this one.
            cleared += hold not in campaign.store.held(hold.game) or _retry(campaign, hold)
    return len(held), cleared
