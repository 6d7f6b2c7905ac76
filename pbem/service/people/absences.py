"""Going away and coming back. An absence that is booked ahead is a row until it starts, and only then an event."""

from datetime import UTC, datetime, timedelta

from pbem.engine.records import Seat
from pbem.history import deadlines, events
from pbem.history.reports.announcements import span, when
from pbem.service.errors import Denied, Untimely
from pbem.service.people.tokens import new_code
from pbem.service.play.notices import post_message
from pbem.service.scheduling.reminders import HOUR, playing, prompts_of, within_reach
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage.rows import Awaited

BOOKINGS_A_DAY = 10


def booked(update: GameUpdate, seat: Seat | None) -> dict[str, tuple[datetime, datetime]]:
    """The start and end of each, by the code of its row."""
    commit = update.uow.changes
    return {
        row.code: (datetime.fromtimestamp(row.expires, UTC), datetime.fromisoformat(row.detail))
        for row in (*update.service.directory.awaited_in(update.row.id), *commit.awaited)
        if (row.kind, row.game, row.seat) == ("absence", update.row.id, seat) and row.code not in commit.answered
    }


def go_away(update: GameUpdate, start: datetime, until: datetime) -> str:
    """It takes the place of any booked absence that it overlaps."""
    seat, game, now, zone = playing(update), update.game, update.now, update.uow.zone
    within_reach(update, until)
    if start <= game.admin.away.get(seat, now):
        start = now
    overlapped = {code: b - a for code, (a, b) in booked(update, seat).items() if a < until and start < b}
    is_later = start > now
    left = _left(update, seat, ending_now=not is_later) + sum(overlapped.values(), timedelta())
    if until - start > left:
        reason = f"This game allows {span(game.timing.away_days * 24)} away in all, and you have {_roughly(left)} left."
        since = f"from {start.astimezone(zone):%Y-%m-%d} " * is_later
        advice = f"away {since}for {span(left // HOUR)}" if left >= HOUR else "propose pause"
        raise Denied("budget", f"{reason} For longer, the others can agree to a pause.", advice)
    if is_later:
        _book(update, seat, start, until)
    else:
        declare(update, seat, until)
    _unbook(update, list(overlapped))
    state = f"will stand still from {when(start, zone)}" if is_later else "stands still"
    instead = " That replaces what you had booked for those days." * bool(overlapped)
    return f"Your clock {state} until {when(until, zone)}.{instead} {_balance(update, seat)}"


def _book(update: GameUpdate, seat: Seat, start: datetime, until: datetime) -> None:
    uow, id = update.uow, update.row.id
    uow.ration(f"bookings of {id}/{seat}", BOOKINGS_A_DAY, f"You may book {BOOKINGS_A_DAY} absences a day.")
    row = Awaited(new_code(), "absence", "", until.isoformat(), update.now.timestamp(), start.timestamp(), id, seat)
    uow.changes.awaited.append(row)
    post_message(update, f"{update.game.names[seat]} will be away from {when(start)} until {when(until)}.")


def _unbook(update: GameUpdate, codes: list[str]) -> None:
    commit = update.uow.changes
    commit.answered += codes
    commit.awaited = [row for row in commit.awaited if row.code not in codes]


def begin(update: GameUpdate, booking: Awaited) -> None:
    game, seat, until = update.game, booking.seat, datetime.fromisoformat(booking.detail)
    assert seat is not None
    if game.status != "finished" and seat not in game.play.pending.out:
        # The server may have been down for all of it.
        until = min(until, update.now + _left(update, seat, ending_now=True))
        if until > max(update.now, game.admin.away.get(seat, update.now)):
            declare(update, seat, until)


def come_back(update: GameUpdate) -> str:
    seat = playing(update)
    if not away_until(update, seat):
        if booked(update, seat):
            raise Untimely("not_away", "You are not away yet, but have an absence booked.", "cancel my absence")
        raise Untimely("not_away", "You are not away.")
    declare(update, seat, None)
    return f"Your clock runs again. {_balance(update, seat)}"


def cancel(update: GameUpdate) -> str:
    """Those that are booked, or if there are none, the one that has begun."""
    if not (codes := list(booked(update, seat := playing(update)))):
        return come_back(update)
    _unbook(update, codes)
    post_message(update, f"{update.game.names[seat]} has called off what they had booked as time away.")
    return f"You have no absence booked any more. {_balance(update, seat)}"


def end(update: GameUpdate, start: datetime | None, until: datetime) -> str:
    """This absence and no other: one that is booked from `start`, or with none the one that has begun."""
    seat = playing(update)
    if not start:
        if away_until(update, seat) not in (None, until):
            raise Untimely("other_absence", "Your absence has changed since that page, so nothing was done.")
        return come_back(update)
    if not (codes := [code for code, period in booked(update, seat).items() if period == (start, until)]):
        fate = "has begun" if away_until(update, seat) == until else "is no longer booked"
        raise Untimely("not_booked", f"That absence {fate}, so nothing was done.")
    _unbook(update, codes)
    post_message(update, f"{update.game.names[seat]} will not be away from {when(start)} after all.")
    return f"That absence is cancelled. {_balance(update, seat)}"


def away_until(update: GameUpdate, seat: Seat) -> datetime | None:
    until = update.game.admin.away.get(seat)
    return until if until and until > update.now else None


def _left(update: GameUpdate, seat: Seat, *, ending_now: bool = False) -> timedelta:
    """After all that is booked, and with the present absence running its course unless it is `ending_now`."""
    game, now = update.game, update.now
    spent = game.admin.time_away_if(seat, now, now if ending_now else max(now, game.admin.away.get(seat, now)))
    ahead = sum((until - start for start, until in booked(update, seat).values()), timedelta())
    return max(timedelta(), timedelta(days=game.timing.away_days) - spent - ahead)


def _balance(update: GameUpdate, seat: Seat) -> str:
    return f"You have {_roughly(_left(update, seat))} away left."


def declare(update: GameUpdate, seat: Seat, until: datetime | None) -> None:
    """A deadline moves by just what the budget is charged or refunded, so coming and going gains nothing."""
    table, now = update.game.admin, update.now
    timing, was_to_start = update.game.timing, max(now, table.away.get(seat, now))
    new = [
        deadlines.restarted_at(timing, table.deadlines[p.id], was_to_start, until or now)
        for p in prompts_of(update, seat)
    ]
    update.record(events.AbsenceDeclared(1, update.change.next, now, seat, until, tuple(new)))


def _roughly(time: timedelta) -> str:
    return span(time.days * 24 if time.days > 1 else time // HOUR)
