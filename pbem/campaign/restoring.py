"""After a restore, players know what the dice did next, and tokens that were ended since would work again.

So every unfinished game gets a new seed, and every token a new key.
"""

import secrets
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from textwrap import shorten

import msgspec
from msgspec import structs

from pbem.campaign.campaign import Campaign
from pbem.campaign.sitting import Sitting
from pbem.campaign.visit import SERVICE, Visit, carry_out, zone_of
from pbem.engine.dice import commitment
from pbem.engine.records import Seat
from pbem.engine.report import Example, Items
from pbem.history import events, interventions, referee
from pbem.history.announcements import when
from pbem.history.seen import Reader
from pbem.storage import StorageError
from pbem.storage.rows import Commit, GameRow, new_key

_VOID = (
    "All earlier letters, links and tokens are void. Please reply to this "
    'letter. A browser must sign in again, and a program needs a new token, which a reply of "sign in" brings. '
    "If you had committed to a secret for the dice, commit to a new one."
)
# Prompts' ids have nine digits at most, and a game has fewer positions than this.
_POSITIONS = 10**6


def renew_all(campaign: Campaign) -> tuple[int, list[str]]:
    """Returns how many games were running, and what kept any from being reseeded. Those are marked as stuck."""
    store, failures = campaign.store, []
    offered = {row.id: _offered_seats(campaign, row.id) for row in store.games() if row.status != "finished"}
    saved = max([store.last_beat(), *(row.changed for row in store.games())])
    _void_tokens(campaign)
    for id, seats in offered.items():
        try:
            carry_out(campaign, SERVICE, partial(_renew, id, seats, saved), id)
        except StorageError:
            raise
        except Exception as error:
            store.commit(Commit(stuck=id))
            if id not in store.damaged():
                failures.append(f"Game {id} keeps its old seed, since it failed with {type(error).__name__}.")
    return sum(row.status in ("playing", "paused") for row in store.games()), failures


def renew_one(campaign: Campaign, id: str) -> None:
    """A game that has lost its last events."""

    def work(visit: Visit) -> None:
        sitting = visit.at(id)
        sitting.row = _with_new_ids(sitting.row)
        for row in list(sitting.seats):
            sitting.hand_over(row.seat, row.email)
        if sitting.game.status != "finished":
            _renew(id, set(), 0, visit)
        elif not sitting.game.table.dealing.seed:
            sitting.record(events.SeedRevealed(1, sitting.change.next, sitting.now, sitting.row.seed.hex()))

    carry_out(campaign, SERVICE, work, id)


def _offered_seats(campaign: Campaign, game: str) -> set[int | None]:
    return {row.seat for row in campaign.directory.awaited_in(game) if row.kind in ("seat", "release")}


def _void_tokens(campaign: Campaign) -> None:
    """From the rows alone, so that a game which cannot be loaded keeps no token either."""
    store, commit = campaign.store, Commit()
    store.drop_access()
    for person in campaign.directory.people():
        commit.new_keys += [(person.email, "key", new_key()), (person.email, "mail_key", new_key())]
    for row in store.games():
        commit.games.append((_with_new_ids(row), ()))
        commit.rekeyed += [replace(seat, key=new_key(), mail_key=new_key()) for seat in store.seats(row.id)]
    store.commit(commit)


def _with_new_ids(row: GameRow) -> GameRow:
    """At random, since one backup may be restored twice."""
    return replace(row, key=new_key(), prompt_offset=_POSITIONS + secrets.randbelow(998 * _POSITIONS))


def _renew(id: str, offered: set[int | None], saved: float, visit: Visit) -> None:
    sitting = visit.at(id)
    losses = [_what_is_lost(sitting, row.seat, saved) for row in sitting.seats]
    retired, seed = sitting.row.seed, secrets.token_bytes(32)
    sitting.row = replace(sitting.row, seed=seed)
    if plan := sitting.plan:
        plan.draft = msgspec.json.encode(structs.replace(plan.created, commitment=commitment(seed)))
        # They may have been revealed since.
        plan.commitments, plan.early = {}, [*plan.entropy]
    else:
        dice = referee.dice_for(sitting.game, seed, new_seed=True)
        sitting.record(
            interventions.reseeded(sitting.game, dice, "restore", retired.hex(), commitment(seed), visit.now)
        )
    for row in sitting.seats:
        if not plan or plan.answers[row.seat] != "declined":
            sitting.send_report(row.seat, f"{losses[row.seat]} {_VOID}")
    _ask_organiser(sitting, offered)


def _what_is_lost(sitting: Sitting, seat: Seat, saved: float) -> str:
    """The backup cannot know of later moves, so this names the last that are kept."""
    game, campaign, zone = sitting.game, sitting.campaign, zone_of(sitting.campaign, sitting.seats[seat].email) or UTC
    words = (
        f"The game was restored from a backup{f' of {when(datetime.fromtimestamp(saved, UTC), zone)}' * bool(saved)}."
    )
    if not game.position:
        return f"{words} Any later answer to the invitation is lost, and so is any move."
    last = campaign.seen(game, Reader(seat), game.position - 1)[0]
    words += f" It is back at position {game.position}, of {when(last.at, zone)}. Every later move and message is lost."
    if position := game.table.last_answers.get(seat):
        own = campaign.seen(game, Reader(seat), position - 1, position)[0]
        orders = shorten("; ".join(own.orders), 150, placeholder=" ...")
        return f'{words} The last of your moves that is kept is of {when(own.at, zone)}: "{orders}".'
    return f"{words} None of your moves is kept."


def _ask_organiser(sitting: Sitting, offered: set[int | None]) -> None:
    """Only they can know whether a seat had changed hands since."""
    game, lines = sitting.game, []
    for row, name in zip(sitting.seats, game.names, strict=True):
        holder = "a bot" if row.seat in game.table.bots else _hint_at(row.email) if row.email else "no address"
        lines.append(f"{name}: {holder}.{' The offer of this seat to another is void.' * (row.seat in offered)}")
    text = (
        f"{game.play.ruleset.name} game {game.id} was restored from a backup, to how it was on "
        f"{when(datetime.fromtimestamp(sitting.row.changed, UTC))}. Any later change of a seat is undone. Please check "
        "who has each seat, and replace anyone who had left."
    )
    example = Example(f"replace {game.names[-1]} with NAME@example.org in game {game.id}")
    subject = f"Please check the seats of game {game.id}"
    if sitting.row.organiser:
        sitting.tell_organiser(subject, text, Items(lines), example)
    else:
        sitting.visit.alert(subject, " ".join([text, *lines]))


def _hint_at(email: str) -> str:
    """Enough to tell two people apart. The organiser of a rematch was never given the addresses."""
    user, _, domain = email.rpartition("@")
    return f"{user[:2]}...@{domain}"
