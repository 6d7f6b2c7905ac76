from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from pbem.campaign.dates import read_moment, read_span, read_zone
from pbem.campaign.denials import Denied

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
        ("Wednesday", "Wednesday 23 December 2026 or Wednesday 30 December 2026"),
    ],
)
def test_a_date_is_read_refused_or_asked_about(text, expected):
    try:
        assert f"{read(text):%m-%d %H:%M}" == expected
    except Denied as denied:
        assert expected in denied.reason
        assert read(denied.suggestion.removeprefix("away until ")) > NOW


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
        ("UTC+2", "Etc/GMT-2"),
        ("GMT-05:00", "Etc/GMT+5"),
    ],
)
def test_time_zones(text, zone):
    assert read_zone(text) == zone


@pytest.mark.parametrize("text", ["IST", "Berln", "../../etc/passwd"])
def test_an_unclear_zone_is_asked_about(text):
    with pytest.raises(Denied, match="does not name one time zone"):
        read_zone(text)
