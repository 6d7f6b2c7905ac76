from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from pbem.service.errors import Denied
from pbem.service.people.time_zones import read_zone
from pbem.service.scheduling.dates import read_moment, read_period, read_span

# A Wednesday.
NOW = datetime(2026, 12, 23, 12, tzinfo=UTC)


def read(text, zone=UTC):
    return read_moment(text, NOW, zone, "away until")


@pytest.mark.parametrize(
    "text",
    [
        "5 January",
        "Jan 5",
        "January 5th, 2027",
        "the 5th of Jan",
        "the 5th",
        "2027-01-05",
        "5.1.",
        "05.01.2027",
        "5. Jan",
        "Tuesday 5 January",
        "Tue, 5/1",
        "Tues 1/5/2027",
        "5 jan 27",
    ],
)
def test_a_day_lasts_to_its_end(text):
    assert read(text) == datetime(2027, 1, 5, 23, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tomorrow", "12-24 23:59"),
        ("tomorrow at noon", "12-24 12:00"),
        ("Friday", "12-25 23:59"),
        ("this Thursday 6pm", "12-24 18:00"),
        ("next Monday", "12-28 23:59"),
        ("next Wednesday", "12-30 23:59"),
        ("Sat 18:30", "12-26 18:30"),
        ("28/12", "12-28 23:59"),
        ("12/28", "12-28 23:59"),
        ("2/2", "02-02 23:59"),
        ("12/1/2026", "past"),
        ("31 February", "does not read"),
        ("January", "does not read"),
        ("Monday 5 January", "does not read"),
        ("further notice", "does not read"),
        ("5 Jan 18:00 PST", "does not read"),
        ("9" * 30, "does not read"),
        ("5/1", "Tuesday 5 January 2027 or Saturday 1 May 2027"),
        ("next Friday", "Friday 25 December 2026 or Friday 1 January 2027"),
        ("Wednesday", "12-30 23:59"),
        ("tonight", "12-23 23:59"),
        ("next week", "12-28 23:59"),
        ("the end of next week", "01-03 23:59"),
        ("end of the week", "12-27 23:59"),
        ("Thursday next week", "12-31 23:59"),
        ("the weekend", "12-26 23:59"),
        ("next month", "01-01 23:59"),
        ("the end of the month", "12-31 23:59"),
        ("next weekend", "does not read"),
        ("this Wednesday", "Wednesday 23 December 2026 or Wednesday 30 December 2026"),
    ],
)
def test_a_date_is_read_refused_or_asked_about(text, expected):
    try:
        assert f"{read(text):%m-%d %H:%M}" == expected
    except Denied as denied:
        assert expected in denied.reason
        assert read(denied.suggestion.removeprefix("away until ")) > NOW


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("until Friday", "12-23 12:00 to 12-25 23:59"),
        ("5 days", "12-23 12:00 to 12-28 12:00"),
        ("for the next two weeks", "12-23 12:00 to 01-06 12:00"),
        ("next week", "12-28 00:00 to 01-03 23:59"),
        ("for the rest of the week", "12-23 12:00 to 12-27 23:59"),
        ("over the weekend", "12-26 00:00 to 12-27 23:59"),
        ("tomorrow", "12-24 00:00 to 12-24 23:59"),
        ("on Friday", "12-25 00:00 to 12-25 23:59"),
        ("from Friday 6pm until Monday", "12-25 18:00 to 12-28 23:59"),
        ("Mon-Fri", "12-28 00:00 to 01-01 23:59"),
        ("from today to 5 Jan", "12-23 12:00 to 01-05 23:59"),
        ("from 20 Dec to 5 Jan", "12-23 12:00 to 01-05 23:59"),
        ("from 4 Jan for a week", "01-04 00:00 to 01-11 00:00"),
        ("for a week from 4 Jan", "01-04 00:00 to 01-11 00:00"),
        *(
            (text, "01-04 00:00 to 01-10 23:59")
            for text in (
                "from 4 Jan to 10 Jan",
                "4-10 January",
                "4 Jan - 10 Jan",
                "Jan 4-10",
                "January 4 to 10",
                "between the 4th and the 10th of January",
                "from 2027-01-04 to 2027-01-10",
                "4.1. - 10.1.",
            )
        ),
        ("2027-01-04", "01-04 00:00 to 01-04 23:59"),
        ("from 4 Jan", "when it ends"),
        ("from 4/1 to 10 Jan", "Monday 4 January 2027 or Thursday 1 April 2027"),
        ("from Wednesday to Friday", "Wednesday 23 December 2026 or Wednesday 30 December 2026"),
        ("for a few days", "not a length of time"),
    ],
)
def test_a_period_is_read_refused_or_asked_about(text, expected):
    try:
        assert "{:%m-%d %H:%M} to {:%m-%d %H:%M}".format(*read_period(text, NOW, UTC, "away")) == expected
    except Denied as denied:
        assert expected in denied.reason
        assert read_period(denied.suggestion.removeprefix("away "), NOW, UTC, "away")[1] > NOW


def test_a_date_is_in_the_writers_zone_and_its_summer_time():
    assert read("tomorrow", ZoneInfo("Pacific/Auckland")) == datetime(2026, 12, 25, 10, 59, tzinfo=UTC)
    assert read("1 July 9am", ZoneInfo("Europe/Berlin")) == datetime(2027, 7, 1, 7, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("3 days", 72),
        ("a week", 168),
        ("Two weeks", 336),
        ("12h", 12),
        ("1.5 days", 36),
        ("a fortnight", 336),
        ("ever", None),
    ],
)
def test_lengths_of_time(text, hours):
    assert read_span(text) == (hours and timedelta(hours=hours))


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("Europe/Berlin", "Europe/Berlin"),
        ("new york", "America/New_York"),
        ("São Paulo", "America/Sao_Paulo"),
        ("PST", "America/Los_Angeles"),
        ("UTC+2", "UTC+02:00"),
        ("UTC+5:30", "UTC+05:30"),
        ("gmt +5.75", "UTC+05:45"),
        ("\N{MINUS SIGN}0330", "UTC-03:30"),
        ("UTC+14", "UTC+14:00"),
        ("Mumbai", "Asia/Kolkata"),
        ("India", "Asia/Kolkata"),
        ("Beijing time", "Asia/Shanghai"),
        ("San Francisco", "America/Los_Angeles"),
        ("Manchester", "Europe/London"),
        ("Birmingham, Alabama", "America/Chicago"),
        ("the Netherlands", "Europe/Amsterdam"),
        ("GMT-05:00", "UTC-05:00"),
    ],
)
def test_time_zones(text, zone):
    assert read_zone(text) == zone


@pytest.mark.parametrize("text", ["IST", "Berln", "../../etc/passwd"])
def test_an_unclear_zone_is_asked_about(text):
    with pytest.raises(Denied, match="does not name one time zone"):
        read_zone(text)


@pytest.mark.parametrize("text", ["Australia", "USA", "Brazil", "Washington", "Cambridge"])
def test_a_name_that_has_several_zones_lists_them(text):
    with pytest.raises(Denied, match=r"could be \w+/.* or \w+/"):
        read_zone(text)
