"""Words for open games, the archive, ratings and tournaments."""

import re
from collections.abc import Callable

from pbem.engine.render.report import Attachment, Block, Example, Link, Paragraph, Section, listed
from pbem.history.formats import installed
from pbem.service import paging
from pbem.service.audit import histories
from pbem.service.club import archive, entering, list_text, ratings, tournament_text
from pbem.service.club.tournament import Tournament
from pbem.service.commands.command import CommandCall, Word
from pbem.service.commands.words.starting import ruleset_named
from pbem.service.errors import Denied, Missing, NotMeant
from pbem.service.lobby import joining, listings
from pbem.service.lobby.listings import ArchivedGame

_ID = "(?P<id>[a-z2-7]{8})"
_AFTER = rf"(?:,? ?after (?P<after>{paging.CURSOR}))?"
_OF_A_RULESET = rf"(?:(?:of |for |in )?(?P<ruleset>.{{1,60}}?))??{_AFTER}\??"
_TOURNAMENT = rf"(?:the )?tournament(?: {_ID})?"


def _names_a_ruleset(found: re.Match[str]) -> bool:
    """Several words that are no game's name are chat. One may be a slip."""
    return not found["ruleset"] or bool(ruleset_named(found["ruleset"])) or " " not in found["ruleset"]


def _ruleset(call: CommandCall) -> str | None:
    if call["ruleset"] and not ruleset_named(call["ruleset"]):
        reason = f'There is no game called "{call["ruleset"]}". This server has {listed(installed())}.'
        raise NotMeant("no_such_ruleset", reason)
    return ruleset_named(call["ruleset"])


def _show(call: CommandCall, title: str, blocks: list[Block], words: str, following: str | None) -> str:
    more = [Example(" ".join(f"{words} after {following}".split()), "for the next page")] * bool(following)
    call.uow.answers.append(Section(title, [*(blocks or [Paragraph("There are none.")]), *more]))
    return "The list follows."


def _open_games(call: CommandCall) -> str:
    games, following = joining.open_games(call.uow, ruleset := _ruleset(call), call["after"])
    blocks: list[Block] = []
    for game in games:
        about = f"{list_text.heading(game)}: {list_text.open_game(game, call.uow.zone)}"
        blocks += [Paragraph(about), Example(f"join {game.id}")]
    if not games and not call["after"]:
        own = f"new {ruleset or next(iter(installed()))} with an open seat"
        blocks = [Paragraph("No game has an open seat just now."), Example(own, "to offer one")]
    return _show(call, "Open games", blocks, f"open games {ruleset or ''}", following)


def _join(call: CommandCall) -> str:
    if not (id := (call["id"] or call.named or "").lower()):
        raise Denied("which_game", 'Add the id of the game, which the words "open games" list.', "open games")
    try:
        return joining.welcome(joining.join(call.uow, id, call["name"]))
    except Missing as error:
        # Many an English word has the form of an id.
        raise (NotMeant(error.code, error.reason, error.suggestion) if call.home else error) from None


def _archive(call: CommandCall) -> str:
    service, ruleset = call.uow.service, _ruleset(call)
    games, following = listings.page(service, ArchivedGame, ruleset, call["after"], paging.SHORT_PAGE)
    blocks: list[Block] = []
    for game in games:
        about = f"{list_text.heading(game)}: {list_text.archived_game(game, call.uow.zone)}"
        blocks += [Paragraph(about), Example(f"archived game {game.id}")]
    return _show(call, "The archive", blocks, f"archive {ruleset or ''}", following)


def _archived(call: CommandCall) -> str:
    uow, id = call.uow, call.named or ""
    if not archive.is_public(uow.service, id):
        raise Missing("no_such_game", "That game is not in the archive.", "archive")
    file = Attachment(f"{id}.jsonl", b"".join(histories.exported(uow.open(id))).decode(), template=False)
    url = uow.service.config.url(f"/games/{id}/history")
    words = Paragraph('Its whole history is attached. The command "pbem replay" makes a page that steps through it.')
    uow.answers.append(Section(f"Game {id}", [*([Link("Replay it", url)] if url else []), words, file]))
    return "It follows."


def _ratings(call: CommandCall) -> str:
    for ruleset in [chosen] if (chosen := _ruleset(call)) else installed():
        table = ratings.table(call.uow, ruleset, call["after"])
        section = list_text.ratings(table)
        _show(call, section.title, list(section.blocks), f"ratings {ruleset}", table.next)
    return "The list follows."


def _record(call: CommandCall) -> str:
    who = call.args.get("player", "").removeprefix("id ")
    try:
        record = ratings.record(call.uow, ratings.id_of(call.uow, who) if who else "me")
    except Missing as error:
        raise NotMeant(error.code, error.reason, "ratings") from None
    call.uow.answers += list_text.record(record, call.uow.zone)
    return "It follows."


def _tournaments(call: CommandCall) -> str:
    found, following = entering.own_tournaments(call.uow, call["after"])
    blocks: list[Block] = []
    for each in found:
        about = f"{each.name}, {tournament_text.kind(each)}. {tournament_text.stage(each)}"
        blocks += [Paragraph(about), Example(f"tournament {each.id}")]
    return _show(call, "Your tournaments", blocks, "my tournaments", following)


def _meant(call: CommandCall) -> Tournament:
    """It needs no id in a reply about it or one of its games, or from someone who has only one."""
    uow = call.uow
    if id := call["id"].lower() or call.tournament or (call.home and uow.open(call.home).row.tournament):
        return entering.find(uow, id)
    own = entering.own_tournaments(uow)[0]
    if len(likely := [each for each in own if each.status in ("inviting", "playing")] or own[:1]) != 1:
        ids = listed([each.id for each in likely[:8]], "or")
        raise Denied("which_tournament", f"Add the tournament's id: {ids}." if likely else "You are in no tournament.")
    return entering.find(uow, likely[0].id)


def _tournament(call: CommandCall) -> str:
    try:
        call.uow.answers += tournament_text.report(_meant(call).state(), call.uow.zone)
    except Missing as error:
        raise NotMeant(error.code, error.reason, error.suggestion) from None
    return "It follows."


def _doing(act: Callable[[Tournament], str]) -> Callable[[CommandCall], str]:
    return lambda call: act(_meant(call))


def _listing(*nouns: str) -> tuple[str, ...]:
    return tuple(f"{verb}{noun}" for verb in ("", "list ", "list the ", "show ", "show me the ") for noun in nouns)


CLUB: list[Word] = [
    Word(
        (*_listing("open games"), "any open games", "any open games?", "open games?"),
        _OF_A_RULESET,
        _open_games,
        "open games [GAME]",
        "List the games with a seat that anyone may take.",
        only_if=_names_a_ruleset,
    ),
    Word(
        ("join", "i'd like to join", "i would like to join", "i want to join"),
        rf"(?:(?:game )?{_ID}(?:,? as (?P<name>.+?))?)?",
        _join,
        "join ID [as NAME]",
        'Take an open seat. Until the game begins, "decline" gives it back.',
        near=r"game \S+$",
        soft=True,
        decisive=True,
    ),
    Word(
        ("publish", "make public"),
        "(?:(?:the |this )?game|it)?",
        lambda call: archive.publish(call.update),
        "publish",
        "Agree to the game being public once it is over. All its players must.",
    ),
    Word(
        ("unpublish", "make private"),
        "(?:(?:the |this )?game|it)?",
        lambda call: archive.unpublish(call.update),
        "unpublish",
        "Keep the game out of the archive.",
    ),
    Word(("archived game",), "", _archived, "archived game ID", "Get a public game's history.", heavy=True),
    Word(
        _listing("archive"),
        _OF_A_RULESET,
        _archive,
        "archive [GAME]",
        "List the public games.",
        only_if=_names_a_ruleset,
    ),
    Word(
        _listing("ratings", "leaderboard"),
        _OF_A_RULESET,
        _ratings,
        "ratings [GAME]",
        "List the players, best first.",
        only_if=_names_a_ruleset,
    ),
    Word(
        ("my record", "my rating", "my ratings"), "", _record, "my record", "Show your ratings, results and promptness."
    ),
    Word(("record of",), r"(?P<player>\S+(?: \S+){0,3})", _record, "record of NAME", "Show another player's record."),
    Word(
        ("my tournaments", *_listing("tournaments")),
        _AFTER,
        _tournaments,
        "my tournaments",
        'List your tournaments. "new round robin of GAME with ..." or "new Swiss ..." holds one.',
    ),
    Word(("tournament",), _ID, _tournament, "tournament ID", "Show a tournament's standings and games."),
    Word(("standings",), rf"(?:(?:of |for |in )?(?:tournament )?{_ID})?", _tournament, soft=True),
    Word(
        ("accept", "join", "enter"),
        rf"{_TOURNAMENT}(?:,? as (?P<name>.+))?",
        lambda call: entering.answer(_meant(call), True, call["name"]),
        "accept tournament ID [as NAME]",
        'Accept a tournament\'s invitation. Also "decline tournament ID".',
        decisive=True,
    ),
    Word(("decline",), _TOURNAMENT, _doing(lambda it: entering.answer(it, False)), decisive=True),
    Word(
        ("withdraw from", "leave"),
        _TOURNAMENT,
        _doing(entering.withdraw),
        "withdraw from tournament ID",
        "Play no further round.",
        decisive=True,
    ),
    Word(
        ("start", "begin"),
        _TOURNAMENT,
        _doing(entering.start),
        "start tournament ID",
        'Begin your tournament with those who have accepted. Also "cancel tournament ID".',
        decisive=True,
    ),
    Word(("cancel", "call off"), _TOURNAMENT, _doing(entering.cancel), decisive=True),
]
