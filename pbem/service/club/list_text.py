"""The club's lists in words, for letters, the pages and the command line."""

from collections.abc import Mapping
from datetime import tzinfo

import msgspec

from pbem.engine.render.report import Block, Items, Paragraph, Row, Section, Table, counted, listed
from pbem.history.formats import installed, plain
from pbem.history.reports.announcements import span, when
from pbem.service.club.ratings import PlayerRecord, RatedGame, Rating, Ratings, RulesetRecord
from pbem.service.lobby.listings import ArchivedGame, OpenGame

_MASTERS = {
    "proposes": "{} is its game master.",
    "decides": "{} is its game master, and can decide on rulings and results with no vote.",
}


def ruleset_name(id: str) -> str:
    """Its package may have been removed since."""
    return installed()[id].ruleset.name if id in installed() else id


def chosen_options(ruleset: str, options: Mapping[str, object]) -> str:
    """Those that are not at their defaults."""
    usual = plain(installed()[ruleset].options({})) if ruleset in installed() else {}
    chosen = {name: value for name, value in options.items() if value != usual.get(name)}
    shown = (value if isinstance(value, str) else msgspec.json.encode(value).decode() for value in chosen.values())
    return listed(f"{name} {value}" for name, value in zip(chosen, shown, strict=True))


def heading(game: OpenGame | ArchivedGame) -> str:
    return f"{game.title} ({ruleset_name(game.ruleset)})" if game.title else ruleset_name(game.ruleset)


def open_game(game: OpenGame, zone: tzinfo) -> str:
    timing, options = game.timing, chosen_options(game.ruleset, game.options)
    sentences = [
        f"{game.open_seats} of {game.seats} seats {'is' if game.open_seats == 1 else 'are'} open.",
        f"{listed(game.players)} {'is' if len(game.players) == 1 else 'are'} in." if game.players else "",
        f"{span(timing.turn_hours)} a turn and {span(timing.response_hours)} a response"
        f"{'' if timing.weekends else ', not counting weekends'}.",
        f"Options: {options}." if options else "The usual options.",
        _MASTERS[game.master].format(game.organiser) if game.master else "",
        "Rated." if game.rated else "Not rated.",
        "Anonymous until the end." * game.anonymous,
        "Public once it is over." * game.public,
        f"Open until {when(game.expires, zone)}.",
    ]
    return " ".join(filter(None, sentences))


def archived_game(game: ArchivedGame, zone: tzinfo) -> str:
    winners = listed(game.winners)
    result = f"{winners} won" if len(game.winners) == 1 else f"{winners} drew" if winners else "Nobody won"
    return f"{listed(game.players)} played. {result}, on {when(game.ended, zone).partition(',')[0]}."


def ordinal(rank: int) -> str:
    return f"{rank}{'th' if rank % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(rank % 10, 'th')}"


def rating(of: Rating | RulesetRecord) -> str:
    return f"{of.rating}{'?' * of.provisional}"


def ratings(table: Ratings) -> Section:
    lines = [
        f"{ordinal(each.rank)}, {each.name}: {rating(each)}, after {counted(each.games, 'game')} (id {each.player})."
        for each in table.ratings
    ]
    blocks: list[Block] = [Items(lines) if lines else Paragraph("Nobody is rated here yet.")]
    return Section(f"Ratings: {ruleset_name(table.ruleset)}", blocks)


def promptness(record: RulesetRecord) -> str:
    if (hours := record.hours_a_turn) is None:
        return "No turn was played."
    usual = "under an hour" if hours < 1 else counted(round(hours), "hour") if hours < 48 else f"{hours / 24:.1f} days"
    on_time = f"{record.turns - record.late_turns} of {counted(record.turns, 'turn')} in time"
    return f"A turn took {usual} on average, with {on_time} and {record.missed_turns or 'none'} missed."


def record(player: PlayerRecord, zone: tzinfo) -> list[Section]:
    def row(game: RatedGame) -> Row:
        day, others, now = (
            when(game.ended, zone).partition(",")[0],
            listed(game.opponents),
            f"{game.rating} ({game.change:+})",
        )
        outcome = game.outcome.capitalize() + f", place {game.place}" * (len(game.opponents) > 1)
        return Row(f"{outcome} against {others} in game {game.id}, on {day}: {now}.", [others, outcome, now, day])

    def section(each: RulesetRecord) -> Section:
        tally = f"won {each.wins}, drew {each.draws}, lost {each.losses}"
        opening = f"{player.name} is rated {rating(each)} after {counted(each.games, 'game')}: {tally}."
        recent = Table(["Against", "Result", "Rating", "Ended"], list(map(row, each.recent)))
        return Section(ruleset_name(each.ruleset), [Paragraph(f"{opening} {promptness(each)}"), recent])

    return list(map(section, player.rulesets)) or [Section("", [Paragraph("You have finished no rated game yet.")])]
