"""`make pictures`: let bots play each game for a while, and keep the picture that the first seat would be sent."""

from dataclasses import replace
from pathlib import Path

from msgspec import structs

from pbem.history.formats import format_of
from pbem.history.reports.seen import Reader, seen_by
from pbem.playtest.match import Match
from pbem.service.pictures.rasteriser import png_of

NAMES = "Ada", "Ben", "Cy", "Di"
# Seats, seed, and the turn to stop at.
GAMES = {"warlords": (4, 2, 9), "lshtg": (2, 1, 16), "warleader": (2, 1, 2)}


def draw(ruleset: str, seats: int, seed: int, turn: int) -> bytes:
    match = Match(format_of(ruleset), seats, seed, {})
    rules = match.game.play.ruleset
    while (seat := match.asked[0]) != 0 or rules.turn(match.game.desk(seat).view) < turn:
        match.play(seat, rules.bot(match.game.desk(seat)))
    game, desk = match.game, match.game.desk(0)
    lately = match.links[game.admin.last_answers[0] - 1 :]
    facts = [fact for link in lately for fact in seen_by(Reader(0), game, link).facts]
    picture = rules.picture(replace(desk, setup=structs.replace(desk.setup, names=NAMES[:seats])), facts)
    assert picture
    return png_of(picture.svg)


if __name__ == "__main__":
    for ruleset, moment in GAMES.items():
        Path(__file__).with_name(f"{ruleset}.png").write_bytes(draw(ruleset, *moment))
