"""What an invitation says: who plays, the options, the pace, and how long it may take."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import msgspec

from pbem.engine.records import Seat
from pbem.engine.render.report import Block, Example, Items, Paragraph, Section, counted, listed
from pbem.history.game import Game
from pbem.history.reports.announcements import pace, when
from pbem.history.reports.seen import Reader
from pbem.service.lobby.bot_levels import a_bot
from pbem.service.lobby.plans import Plan
from pbem.service.lobby.seat_specs import likely_meant

CHANGES = "To change it"


def options(game: Game, *, usual: bool = True) -> Iterator[str]:
    """Without `usual`, only those that are not at their defaults."""
    chosen = game.play.setup.options
    kind = msgspec.inspect.type_info(type(chosen))
    assert isinstance(kind, msgspec.inspect.StructType)
    for option in kind.fields:
        value, about = getattr(chosen, option.name), getattr(option.type, "extra_json_schema", None) or {}
        shown = "unset" if value is None else value if isinstance(value, str) else msgspec.json.encode(value).decode()
        if usual or value != option.default:
            yield f"The option {option.encode_name} is {shown}. {about.get('description', '')}".strip()


def _length(game: Game) -> str:
    rules, timing = game.play.ruleset, game.timing
    turns = rules.likely_turns(game.play.setup)
    if turns is None:
        return "The game gives no estimate of its length."

    def lasting(hours: float) -> str:
        days = max(1, round(turns * hours / 24 * (1 if timing.weekends else 7 / 5)))
        return (
            counted(days, "day")
            if days < 21
            else counted(days // 7, "week")
            if days < 90
            else counted(days // 30, "month")
        )

    return (
        f"Expect about {turns} turns, one after another: {lasting(timing.turn_hours / 3)} if people take a third of "
        f"their time, and {lasting(timing.turn_hours)} if they take it all."
    )


def headline(game: Game, plan: Plan, seat: Seat | None) -> str:
    if plan.called_off:
        return f"It goes on as game {plan.successor}." if plan.successor else "The game is called off."
    if seat is not None and plan.answers[seat] != "accepted":
        declined = plan.answers[seat] == "declined"
        return "You have declined." if declined else f"{plan.host} invites you to play {game.play.ruleset.name}."
    if free := plan.answers.count("open"):
        return f"Waiting for {counted(free, 'more player')} to join."
    if plan.names and "invited" in plan.answers:
        return f"Waiting for {counted(plan.answers.count('invited'), 'player')} to accept."
    waiting = listed(name for name, answer in zip(game.names, plan.answers, strict=True) if answer == "invited")
    return f"Waiting for {waiting} to accept." if waiting else "Waiting for the organiser to fill a seat."


def report(
    game: Game, plan: Plan, reader: Reader, addresses: Sequence[str | None] = (), title: str = ""
) -> list[Section]:
    """With the seats' `addresses`, it is for the organiser. Its examples name the game, to work in any reply."""
    seat, first = reader.seat, headline(game, plan, reader.seat)
    if plan.called_off:
        return [Section("", [Paragraph(plan.called_off)])]
    if seat is not None and plan.answers[seat] == "declined":
        return [Section("", [Paragraph(f'{first} Should you change your mind in time, reply "accept".')])]
    expires = when(datetime.fromtimestamp(plan.expires, UTC), reader.zone)
    opening: list[Block] = [Paragraph(f"{first} The invitations expire on {expires}.")]
    opening += [Paragraph(f'Its title is "{title}".')] * bool(title)
    if "open" in plan.answers:
        opening += [Paragraph(f'It is listed among the open games, and "join {game.id}" takes a seat.')]
    if plan.names:
        opening += [Paragraph("It is anonymous: who has which seat is told only when it is over.")]
    if plan.is_public:
        opening += [Paragraph("Its players agree to its whole history being public once it is over.")]
    if seat is not None and plan.answers[seat] == "invited":
        opening += [Paragraph("Reply with one word:"), Example("accept"), Example("decline")]
        opening += (
            []
            if plan.fork
            else [Example("accept as NAME", f"to play under another name than {(plan.names or game.names)[seat]}")]
        )
    about: list[Block] = [Paragraph(f"In short: {game.play.ruleset.summary}"), Items(list(options(game)))]
    length = f"It is a fork of game {plan.fork[0]}, from position {plan.fork[1]}." if plan.fork else _length(game)
    return [
        Section("", opening),
        Section("The players", _players(game, plan, seat, () if plan.discreet else addresses)),
        Section(CHANGES, changes(game, plan) if addresses else []),
        Section(game.play.ruleset.name, about),
        Section("The organiser", [Paragraph(powers(game, plan))]),
        Section("The pace", [Paragraph(pace(game.timing)), Paragraph(length)]),
    ]


def powers(game: Game, plan: Plan) -> str:
    """Whether the organiser's word needs the players' vote."""
    acts = "a ruling, a rewind, a pause, a new pace or a result"
    if plan.master == "operator":
        return f"The operator of this server organises the game, and needs no vote for {acts}."
    if not plan.master:
        return f"{plan.host} organises the game and plays in it, and needs everyone's vote for {acts}."
    if game.created.master == "decides":
        word = f"They can decide on {acts} alone, with no vote by the players."
    else:
        word = f"They can propose {acts}, but it takes effect only if all the players vote for it."
    return f"{plan.host} is the game master: they have no seat, and see no secrets while the game runs. {word}"


def _players(game: Game, plan: Plan, reader: Seat | None, addresses: Sequence[str | None]) -> list[Block]:
    states = {"invited": "has not answered", "accepted": "is in", "declined": "has declined", "open": "is free"}
    lines, doubts = [], list[Block]()
    for seat, (name, answer) in enumerate(zip(game.names, plan.answers, strict=True)):
        email = addresses[seat] if addresses and not plan.names and seat not in plan.opened else None
        who = " (you)" if seat == reader else f" ({email})" if email else ""
        # Who was in first would show which seat is the organiser's.
        state = "is anonymous" if plan.names and seat != reader and answer != "declined" else states[answer]
        state = f"is {a_bot(game.admin.bots[seat])}" if seat in game.admin.bots else state
        lines.append(f"{name}{who} {state}.")
        if (
            email
            and answer == "invited"
            and (meant := likely_meant(email, [a for s, a in enumerate(addresses) if s not in plan.opened]))
        ):
            doubts += [
                Paragraph(f"Is {email} spelt right? If not:"),
                Example(f"replace {name} with {name} <{meant}> in game {game.id}"),
            ]
    return [Items(lines), *doubts]


def changes(game: Game, plan: Plan) -> list[Block]:
    name = next(name for name, answer in zip(game.names, plan.answers, strict=True) if answer != "accepted")
    count, seats = len(game.names), game.play.ruleset.seats
    lines = {f"replace {name} with ADDRESS": "for a wrong address, or another player"}
    if not plan.fork:
        lines |= {f"remove {name}": ""} if count - 1 in seats else {}
        lines |= {"invite ADDRESS": ""} if count + 1 in seats else {}
        lines |= {"option turn 2 days": "or any other option below"}
    examples = (Example(f"{order} in game {game.id}", note) for order, note in lines.items())
    return [*examples, Example(f"cancel game {game.id}")]
