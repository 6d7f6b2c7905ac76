"""Going away and coming back. An absence that is booked ahead is a row until it starts, and only then an event."""

from datetime import UTC, datetime, timedelta

from pbem.campaign.denials import Denied, Untimely
from pbem.campaign.sitting import Sitting
from pbem.campaign.timekeeping import HOUR, playing, prompts_of, within_reach
from pbem.campaign.tokens import new_code
from pbem.engine.records import Seat
from pbem.history import deadlines, events
from pbem.history.announcements import span, when
from pbem.storage.rows import Awaited

BOOKINGS_A_DAY = 10


def booked(sitting: Sitting, seat: Seat | None) -> dict[str, tuple[datetime, datetime]]:
    """The start and end of each, by the code of its row."""
    commit = sitting.visit.commit
    return {
        row.code: (datetime.fromtimestamp(row.expires, UTC), datetime.fromisoformat(row.detail))
        for row in (*sitting.campaign.directory.awaited_in(sitting.row.id), *commit.awaited)
        if (row.kind, row.game, row.seat) == ("absence", sitting.row.id, seat) and row.code not in commit.answered
    }


def go_away(sitting: Sitting, start: datetime, until: datetime) -> str:
    """It takes the place of any booked absence that it overlaps."""
    seat, game, now, zone = playing(sitting), sitting.game, sitting.now, sitting.visit.zone
    within_reach(sitting, until)
    if start <= game.table.away.get(seat, now):
        start = now
    overlapped = {code: b - a for code, (a, b) in booked(sitting, seat).items() if a < until and start < b}
    is_later = start > now
    left = _left(sitting, seat, ending_now=not is_later) + sum(overlapped.values(), timedelta())
    if until - start > left:
        reason = f"This game allows {span(game.timing.away_days * 24)} away in all, and you have {_roughly(left)} left."
        since = f"from {start.astimezone(zone):%Y-%m-%d} " * is_later
        advice = f"away {since}for {span(left // HOUR)}" if left >= HOUR else "propose pause"
        raise Denied("budget", f"{reason} For longer, the others can agree to a pause.", advice)
    if is_later:
        _book(sitting, seat, start, until)
    else:
        declare(sitting, seat, until)
    _unbook(sitting, list(overlapped))
    state = f"will stand still from {when(start, zone)}" if is_later else "stands still"
    instead = " That replaces what you had booked for those days." * bool(overlapped)
    return f"Your clock {state} until {when(until, zone)}.{instead} {_balance(sitting, seat)}"


def _book(sitting: Sitting, seat: Seat, start: datetime, until: datetime) -> None:
    visit, id = sitting.visit, sitting.row.id
    visit.ration(f"bookings of {id}/{seat}", BOOKINGS_A_DAY, f"You may book {BOOKINGS_A_DAY} absences a day.")
    row = Awaited(new_code(), "absence", "", until.isoformat(), sitting.now.timestamp(), start.timestamp(), id, seat)
    visit.commit.awaited.append(row)
    sitting.post(f"{sitting.game.names[seat]} will be away from {when(start)} until {when(until)}.")


def _unbook(sitting: Sitting, codes: list[str]) -> None:
    commit = sitting.visit.commit
    commit.answered += codes
    commit.awaited = [row for row in commit.awaited if row.code not in codes]


def begin(sitting: Sitting, booking: Awaited) -> None:
    game, seat, until = sitting.game, booking.seat, datetime.fromisoformat(booking.detail)
    assert seat is not None
    if game.status != "finished" and seat not in game.play.pending.out:
        # The server may have been down for all of it.
        until = min(until, sitting.now + _left(sitting, seat, ending_now=True))
        if until > max(sitting.now, game.table.away.get(seat, sitting.now)):
            declare(sitting, seat, until)


def come_back(sitting: Sitting) -> str:
    seat = playing(sitting)
    if not _is_away(sitting, seat):
        later = ' The words "cancel my absence" drop what you have booked.' * bool(booked(sitting, seat))
        raise Untimely("not_away", f"You are not away.{later}")
    declare(sitting, seat, None)
    return f"Your clock runs again. {_balance(sitting, seat)}"


def cancel(sitting: Sitting) -> str:
    """Those that are booked, or if there are none, the one that has begun."""
    if not (codes := list(booked(sitting, seat := playing(sitting)))):
        return come_back(sitting)
    _unbook(sitting, codes)
    sitting.post(f"{sitting.game.names[seat]} has called off what they had booked as time away.")
    return f"You have no absence booked any more. {_balance(sitting, seat)}"


def _is_away(sitting: Sitting, seat: Seat) -> bool:
    return sitting.game.table.away.get(seat, sitting.now) > sitting.now


def _left(sitting: Sitting, seat: Seat, *, ending_now: bool = False) -> timedelta:
    """After all that is booked, and with the present absence running its course unless it is `ending_now`."""
    game, now = sitting.game, sitting.now
    spent = game.table.time_away_if(seat, now, now if ending_now else max(now, game.table.away.get(seat, now)))
    ahead = sum((until - start for start, until in booked(sitting, seat).values()), timedelta())
    return max(timedelta(), timedelta(days=game.timing.away_days) - spent - ahead)


def _balance(sitting: Sitting, seat: Seat) -> str:
    return f"You have {_roughly(_left(sitting, seat))} away left."


def declare(sitting: Sitting, seat: Seat, until: datetime | None) -> None:
    """A deadline moves by just what the budget is charged or refunded, so coming and going gains nothing."""
    table, now = sitting.game.table, sitting.now
    timing, was_to_start = sitting.game.timing, max(now, table.away.get(seat, now))
    new = [
        deadlines.restarted_at(timing, table.deadlines[p.id], was_to_start, until or now)
        for p in prompts_of(sitting, seat)
    ]
    sitting.record(events.AbsenceDeclared(1, sitting.change.next, now, seat, until, tuple(new)))


def _roughly(time: timedelta) -> str:
    return span(time.days * 24 if time.days > 1 else time // HOUR)
