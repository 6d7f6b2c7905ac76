"""Carry out the lines that describe a game or a tournament, once they are all read."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.render.report import listed
from pbem.history.events import ChangePace, Master, Timing
from pbem.history.formats import installed
from pbem.history.reports.announcements import span
from pbem.history.reports.seen import Reader
from pbem.service.club import entering, tournament_text
from pbem.service.commands.command import Draft
from pbem.service.errors import Denied
from pbem.service.lobby import amending, creating, invitation_text
from pbem.service.lobby.limits import changed_pace, check_choices
from pbem.service.lobby.seat_specs import BadGame, NewSeat, name_from, numbering_bots
from pbem.service.play.voting import votes
from pbem.service.scheduling import dates
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork

_SPANS = {"turn": "turn_hours", "response": "response_hours", "grace": "grace_hours", "away": "away_days"}
_SWITCHES = {"on": True, "yes": True, "off": False, "no": False}
_MASTERS: dict[str, Master] = {"proposes": "proposes", "propose": "proposes", "decides": "decides", "decide": "decides"}
PACE_OPTIONS = "turn 3 days, response 1 day, grace 1 day, weekends on, away 21 days, misses 3, dropout bot"


def option_names(ruleset: str) -> tuple[str, ...]:
    return installed()[ruleset].ruleset.types.options.__struct_encode_fields__


def _sorted_options(draft: Draft) -> tuple[dict[str, object], dict[str, object]]:
    known = option_names(draft.ruleset)
    rules: dict[str, object] = {}
    pace: dict[str, object] = {}
    for name, text in draft.options.items():
        value = _SWITCHES.get(text.lower(), text.lower())
        if re.fullmatch(r"\d{1,9}|true|false", text.lower()):
            value = json.loads(text.lower())
        if name in known:
            rules[name] = value
        elif name in _SPANS:
            length = dates.read_span("0 hours" if value in (0, False, "none") else text)
            if length is None:
                raise BadGame(f'The option {name} is a length of time, such as "2 days" or "12 hours".')
            unit, seconds = ("days", 24 * 3600) if name == "away" else ("hours", 3600)
            pace[_SPANS[name]], rest = divmod(int(length.total_seconds()), seconds)
            if rest:
                raise BadGame(f'The option {name} is a whole number of {unit}, which "{text[:40]}" is not.')
        elif name in ("weekends", "misses", "dropout"):
            pace[name] = value
        elif name == "title":
            draft.title = text
        elif name in ("anonymous", "public") and isinstance(value, bool):
            setattr(draft, f"is_{name}", value)
        else:
            raise BadGame(f'There is no option "{name[:40]}". There are {", ".join(known)}, and these: {PACE_OPTIONS}.')
    check_choices(installed()[draft.ruleset].ruleset.types.options, rules)
    return rules, pace


def pace_options(timing: Timing) -> dict[str, str]:
    """The pace as `option` would set it."""
    spans = {name: span(getattr(timing, field) * (24 if name == "away" else 1)) for name, field in _SPANS.items()}
    rest = {"weekends": "on" if timing.weekends else "off", "misses": str(timing.misses), "dropout": timing.dropout}
    return spans | rest


def change_pace(update: GameUpdate, changes: dict[str, str], reason: str = "") -> str:
    """Of a game that has begun, which takes a vote."""
    if fixed := [name for name in changes if name not in pace_options(update.game.timing)]:
        raise Denied("begun", f'The game has begun, so only its pace can change, and "{fixed[0][:40]}" cannot.')
    _, pace = _sorted_options(Draft(update.row.ruleset, options=changes))
    return votes.propose(update, ChangePace(changed_pace(update.game.timing, pace)), reason)


def _master(draft: Draft, usual: Master) -> Master:
    """Takes the option out of the draft."""
    typed = draft.options.pop("master", usual).lower()
    if not (master := _MASTERS.get(typed)):
        raise BadGame('The option master is "proposes", for the players to vote on, or "decides", with no vote.')
    return master


def found_game(uow: UnitOfWork, draft: Draft) -> str:
    """Once all of a text's lines are read."""
    master = _master(draft, "proposes")
    email, (options, pace) = uow.email, _sorted_options(draft)
    timing = changed_pace(Timing(zone=uow.person(email).zone or "UTC"), pace)
    own = NewSeat(draft.name or uow.actor.name or name_from(email), email)
    listed_self = any((seat.email or "").lower() == email for seat in draft.seats)
    seats = numbering_bots([own] * (draft.plays and not listed_self) + draft.seats)
    if draft.tournament:
        _check_for_tournament(draft, pace, master)
        terms = entering.TournamentSpec(
            draft.title, draft.ruleset, draft.tournament, seats, options, timing, draft.rounds, host=own.name
        )
        it = entering.create(uow, terms)
        uow.answers += tournament_text.report(it.state(), uow.zone)
        return entering.announcement(it)
    if draft.rounds is not None:
        raise BadGame('Only a Swiss tournament takes "rounds". A game\'s own options follow the word "option".')
    if draft.is_open and not any(seat.open for seat in seats):
        seats += [NewSeat(open=True)] * max(1, installed()[draft.ruleset].ruleset.seats[0] - len(seats))
    elif not draft.seats:
        advice = f"new {draft.ruleset} with Ben <ben@example.org> and a bot"
        raise Denied("alone", 'Say whom to invite, or write "with an open seat" for anyone.', advice)
    _check_dropout(draft.substitutes, pace)
    spec = creating.GameSpec(draft.ruleset, seats, options, timing, draft.substitutes, master=master, organiser=own)
    spec.title, spec.is_anonymous, spec.is_public = draft.title, draft.is_anonymous, draft.is_public
    return founded(creating.new_game(uow, spec))


def _check_dropout(substitutes: Sequence[str], pace: dict[str, object]) -> None:
    """Only here can a "bot" that was asked for be told from the default, which gives way."""
    if substitutes and pace.get("dropout") == "bot":
        raise BadGame(creating.unwanted_substitutes("bot"))


def _check_for_tournament(draft: Draft, pace: dict[str, object], master: str) -> None:
    if draft.substitutes or pace.get("dropout", "forfeit") != "forfeit":
        raise BadGame(entering.unwanted_dropout(str(pace.get("dropout", "replacement"))))
    if draft.is_anonymous or draft.is_public or draft.is_open or master == "decides":
        raise BadGame("Only a single game can be open, anonymous or public, or have a game master who decides.")


def founded(update: GameUpdate) -> str:
    update.uow.about = {update.row.id}
    if not (plan := update.plan):
        return f"Game {update.row.id} has begun, and its first letter comes separately."
    reader, addresses = Reader(update.seat, zone=update.uow.zone), [row.email for row in update.seats]
    update.uow.answers += invitation_text.report(update.game, plan, reader, addresses, update.row.title)
    if plan.opened or plan.names:
        return f"Game {update.row.id} begins as soon as its seats are filled."
    invited = [name for name, answer in zip(update.game.names, plan.answers, strict=True) if answer == "invited"]
    return f"Game {update.row.id} begins as soon as {listed(invited)} accept{'s' * (len(invited) == 1)}."


def amend_game(update: GameUpdate, draft: Draft) -> str:
    if not update.plan:
        return change_pace(update, draft.options)
    spec = creating.GameSpec.like(update)
    spec.master = _master(draft, spec.master)
    options, pace = _sorted_options(draft := replace(draft, ruleset=spec.ruleset))
    if draft.is_anonymous or draft.is_public or {"anonymous", "public"} & set(draft.options) - set(options):
        reason = 'Whether a game is anonymous or public is settled when it is created. Its players can "publish" it.'
        raise BadGame(reason)
    spec.title = draft.title or spec.title
    spec.seats = numbering_bots([*spec.seats, *draft.seats])
    spec.options, spec.timing = {**spec.options, **options}, changed_pace(spec.timing, pace)
    spec.substitutes = [*spec.substitutes, *draft.substitutes]
    _check_dropout(spec.substitutes, pace)
    return amending.amend(update, spec)
