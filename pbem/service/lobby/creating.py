"""Create a game: a new one, a fork of another, or one from an export."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

import msgspec
from msgspec import structs

from pbem.engine.dice import commitment
from pbem.engine.records import Setup
from pbem.engine.shelf import BadSetup
from pbem.history import interventions, referee
from pbem.history.audit.export import Export
from pbem.history.audit.verify import Audit
from pbem.history.deadlines import zone_named
from pbem.history.events import GameCreated, Level, Master, Timing, bot_fields
from pbem.history.formats import UnknownRuleset, format_of
from pbem.history.game import Game
from pbem.history.referee import Change
from pbem.history.schemas import SchemaViolation
from pbem.service.audit import going_back, secrecy
from pbem.service.core import Service
from pbem.service.errors import Denied, Forbidden, Untimely
from pbem.service.lobby import anonymity, invitation_text, invitations
from pbem.service.lobby.plans import Answer, Plan
from pbem.service.lobby.seat_specs import (
    BadGame,
    NewSeat,
    address_of,
    checked_names,
    checked_title,
    name_from,
    open_name,
    with_level_of_name,
)
from pbem.service.people.tokens import new_id
from pbem.service.play import entropy, game_master
from pbem.service.play.notices import notify, post_message
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from pbem.service.transactions.permissions import own_seat, proposer, require_begun
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.storage.rows import GameRow, SeatRow

GAMES_A_DAY = 20
MAX_SUBSTITUTES = 10
FIRST_GAME = 'This is your first game against the bot, so it plays gently. For its best, start one with "a normal bot".'


@dataclass
class GameSpec:
    """A game that somebody wants."""

    ruleset: str
    seats: Sequence[NewSeat]
    options: Mapping[str, Any] = field(default_factory=dict)
    timing: Timing = field(default_factory=Timing)
    substitutes: Sequence[str] = ()
    # Only the operator can do without.
    invite: bool = False
    master: Master = "proposes"
    # The name of an organiser with no seat. The operator can appoint one by giving an address too.
    organiser: NewSeat | None = None
    title: str = ""
    is_anonymous: bool = False
    is_public: bool = False
    tournament: str | None = None

    @classmethod
    def like(cls, update: GameUpdate) -> "GameSpec":
        game, plan, row = update.game, update.plan, update.row
        names = plan.names or game.names if plan else anonymity.real_names(update.service, game)
        bots, free = (
            game.admin.bots,
            [seat for seat, answer in enumerate(plan.answers if plan else ()) if answer == "open"],
        )
        seats = [
            NewSeat(names[s.seat], s.email, s.seat in bots, s.seat in free, bots.get(s.seat)) for s in update.seats
        ]
        options = msgspec.json.decode(msgspec.json.encode(game.play.setup.options))
        spec = cls(
            game.created.ruleset, seats, options, game.timing, row.substitutes.split(), master=game.created.master
        )
        return replace(spec, title="" if row.tournament else row.title, is_anonymous=bool(row.is_anonymous))

    @property
    def addresses(self) -> list[str | None]:
        return [address_of(seat) for seat in self.seats]

    @property
    def reserves(self) -> list[str]:
        """The substitutes' addresses, checked."""
        return [(address_of(NewSeat("", email)) or "").lower() for email in self.substitutes]


def create(
    service: Service, ruleset: str, seats: Sequence[NewSeat], options: Mapping[str, Any], timing: Timing
) -> Game:
    """As the operator, with no invitations."""
    return transact(service, OPERATOR, lambda uow: new_game(uow, GameSpec(ruleset, seats, options, timing))).game


def new_game(uow: UnitOfWork, spec: GameSpec) -> GameUpdate:
    require_creator(uow)
    seats = [*map(with_level_of_name, spec.seats)]
    if not _is_first_against_bots(uow, seats, spec.invite):
        return _as_specified(uow, replace(spec, seats=seats))
    seats = [structs.replace(seat, level="easy") if seat.bot else seat for seat in seats]
    update = _as_specified(uow, replace(spec, seats=seats))
    post_message(update, FIRST_GAME)
    return update


def _is_first_against_bots(uow: UnitOfWork, seats: Sequence[NewSeat], invite: bool) -> bool:
    """Whether people start it for themselves and name no level. A game that the operator sets up is as it is given."""
    people, email = [seat for seat in seats if not seat.bot], uow.actor.email
    if len(people) != 1 or len(seats) == 1 or people[0].open or any(seat.level for seat in seats):
        return False
    if (people[0].email or "").lower() != (email or ""):
        return False
    # An operator who tries out a new server's pages has no address to be known by.
    return (
        not uow.service.directory.has_played_alone(email) if email else invite and not uow.service.store.games.count()
    )


def _as_specified(uow: UnitOfWork, spec: GameSpec, own: int | None = None) -> GameUpdate:
    # The operator's own order is kept, since only by that can they tell the seats' tokens apart.
    if spec.is_anonymous and (uow.actor.email or not uow.actor.operator):
        order = secrets.SystemRandom().sample(range(len(spec.seats)), len(spec.seats))
        spec, own = replace(spec, seats=[spec.seats[seat] for seat in order]), None if own is None else order.index(own)
    return _plan(uow, drafted(uow, spec), spec, None, own)


def drafted(uow: UnitOfWork, spec: GameSpec) -> GameCreated:
    """Its first event, but for the id and the seed."""
    try:
        format = format_of(spec.ruleset)
        options = format.options(spec.options)
    except UnknownRuleset as error:
        raise BadGame(str(error)) from None
    except SchemaViolation as error:
        raise BadGame(f"The options are wrong: {error}.") from None
    rules, count = format.ruleset, len(spec.seats)
    _check_addresses(uow, spec)
    if count not in rules.seats:
        raise BadGame(f"{rules.name} takes {rules.seat_range} seats, not {count}.")
    if not zone_named(spec.timing.zone):
        raise BadGame(f"{spec.timing.zone!a} is not a time zone such as Europe/Berlin.")
    if len(spec.substitutes) > MAX_SUBSTITUTES:
        raise BadGame(f"A game has {MAX_SUBSTITUTES} substitutes at most.")
    if spec.substitutes and spec.timing.dropout == "forfeit":
        raise BadGame(unwanted_substitutes("forfeit"))
    names = _seat_names(spec)
    try:
        setup = Setup(names, options, rules.data(options, count, uow.service.shelf_of(rules.id)))
    except BadSetup as error:
        raise BadGame(str(error)) from None
    bots = {number: seat.level or "normal" for number, seat in enumerate(spec.seats) if seat.bot}
    timing = structs.replace(spec.timing, dropout="replacement") if spec.substitutes else spec.timing
    created = GameCreated(1, 1, uow.now, "", rules.id, setup, (), timing, "", spec.master)
    return structs.replace(created, **bot_fields(bots))


def _check_addresses(uow: UnitOfWork, spec: GameSpec) -> None:
    """The operator may play every seat from one mailbox."""
    if spec.invite or not uow.actor.operator:
        check_no_address_twice(uow, spec.addresses)


def check_no_address_twice(uow: UnitOfWork, addresses: Sequence[str | None]) -> None:
    known = [email.lower() for email in addresses if email]
    if twice := next((email for email in known if known.count(email) > 1), None):
        if twice == uow.actor.email:
            raise BadGame(f"{twice} is your own address, and you have a seat already. Name only the other players.")
        raise BadGame(f"Two seats have the same address, {twice}.")


def unwanted_substitutes(dropout: str) -> str:
    return f'With "dropout {dropout}" no seat is ever offered to a substitute. Name none, or use "dropout replacement".'


def _seat_names(spec: GameSpec) -> tuple[str, ...]:
    given = [seat.name for seat in spec.seats if not seat.open]
    if spec.is_anonymous:
        for name in given:
            checked_names([name])
        return checked_names([seat.name if seat.bot else f"Player {at + 1}" for at, seat in enumerate(spec.seats)])
    return checked_names([open_name(at, given) if seat.open else seat.name for at, seat in enumerate(spec.seats)])


def rematch(parent: GameUpdate) -> GameUpdate:
    """The same people, options and pace. Bots take the seats that have no address."""
    who, own, spec = proposer(parent), parent.seat, GameSpec.like(parent)
    spec.master = spec.master if who == "organiser" else "proposes"
    spec.organiser = NewSeat(parent.row.organiser_name) if who == "organiser" else None
    if parent.game.status != "finished":
        raise Untimely("running", "A rematch waits until this game is over.")
    spec.seats = [
        seat if seat.email or number == own else NewSeat(seat.name, bot=True, level=seat.level)
        for number, seat in enumerate(spec.seats)
    ]
    require_creator(uow := parent.uow)
    update = _as_specified(uow, replace(spec, substitutes=(), invite=who == "operator"), own)
    if own is None:
        game_master.record(parent, "rematched")
    if update.plan:
        update.plan.discreet = True
    return update


def fork(
    parent: GameUpdate, at: int, *, invite: bool = False, against_bots: bool = False, level: Level | None = None
) -> GameUpdate:
    """The operator's starts at once and writes to nobody, unless it is to `invite` the same people.

    With no `level`, its bots keep theirs.
    """
    uow, game, seat = parent.uow, parent.before, parent.seat
    require_begun(parent)
    if not uow.actor.operator:
        own_seat(parent)
        if not secrecy.is_open(parent.service, game):
            raise Forbidden("running", "A fork would show what is hidden, so it must wait until the game is over.")
        require_creator(uow)
    if not 1 <= at <= game.position:
        raise Denied("no_such_position", f"The positions run from 1 to {game.position}.")
    writes = invite or not uow.actor.operator
    past = parent.service.game(game.id, at)
    if writes and past.play.pending.ending:
        earlier = going_back.before_last_move(parent)
        reason = f"The game was over at position {at}, so a fork there would leave nothing to play."
        raise Denied("over_there", reason, f"fork at {earlier.position}" if earlier else None)
    secrecy.operator_saw(parent, "forked the game, and can see all its secrets in the copy")
    addresses = [row.email if writes and (row.seat == seat or not against_bots) else None for row in parent.seats]
    stays = game.people if uow.actor.operator else [s for s in game.people if addresses[s] or s == seat]
    bots = {s: level or game.admin.bots.get(s, "normal") for s in game.play.setup.seats if s not in stays}
    spec = GameSpec(game.created.ruleset, list(map(NewSeat, game.names, addresses)), invite=invite)
    draft = structs.replace(game.created, timing=past.timing, master="proposes", **bot_fields(bots))
    return _plan(uow, draft, spec, (game.id, at), seat)


def require_creator(uow: UnitOfWork) -> None:
    actor = uow.actor
    if actor.operator:
        return
    if not uow.service.config.may_create(actor.email or ""):
        raise Forbidden("not_allowed", "The operator of this server has not allowed your address to create games.")
    uow.ration(f"games of {actor.email or actor.seat}", GAMES_A_DAY, f"You may create {GAMES_A_DAY} games a day.")


def _plan(
    uow: UnitOfWork, draft: GameCreated, spec: GameSpec, fork: tuple[str, int] | None, own: int | None
) -> GameUpdate:
    addresses, invite, substitutes = spec.addresses, spec.invite, spec.reserves
    actor, now, id, seed = uow.actor, uow.now, new_id(), secrets.token_bytes(32)
    names = [" ".join(seat.name.split()) for seat in spec.seats] if spec.is_anonymous else [*draft.setup.names]
    known = [email.lower() for email in addresses if email]
    if own is None and actor.email in known:
        own = [(email or "").lower() for email in addresses].index(actor.email or "")
    _check_addresses(uow, spec)
    host, organised_by = _organiser(uow, spec.organiser)
    host_seat = next((seat for seat, email in enumerate(addresses) if (email or "").lower() == organised_by), own)
    if host_seat is not None and draft.master == "decides":
        raise BadGame('Only an organiser with no seat can decide things without a vote, as "master decides" asks.')
    answers: list[Answer] = []
    for seat, email in enumerate(addresses):
        if not (email or actor.operator or seat in draft.bots or seat == own or spec.seats[seat].open):
            raise BadGame(f"{names[seat]} needs a mail address, to be sent an invitation.")
        is_asked = email and seat != own and (invite or not actor.operator)
        if spec.is_public and email and seat != own and not is_asked:
            raise BadGame(f"A game is public only if its players agree, so {names[seat]} must be invited.")
        answers.append("open" if spec.seats[seat].open else "invited" if is_asked else "accepted")
    for email in (
        *(email for email, answer in zip(addresses, answers, strict=True) if answer == "invited"),
        *substitutes,
    ):
        invitations.ration(uow, email or "")
    plan = Plan(
        draft.ruleset,
        msgspec.json.encode(structs.replace(draft, game=id, commitment=commitment(seed))),
        answers,
        [None] * len(names),
        host if host_seat is None else names[host_seat],
        now.timestamp(),
        (now + timedelta(days=invitations.DAYS)).timestamp(),
        fork,
        discreet=bool(fork),
        master=None if host_seat is not None else "organiser" if organised_by else "operator",
        opened=[seat for seat, answer in enumerate(answers) if answer == "open"],
        names=names if spec.is_anonymous else [],
        is_public=spec.is_public,
    )
    row = GameRow(
        id, draft.ruleset, seed, secrets.token_bytes(32), now.timestamp(), organised_by, " ".join(substitutes)
    )
    row = row._replace(title=checked_title(spec.title), is_anonymous=spec.is_anonymous, tournament=spec.tournament)
    update = seated(uow, row, plan.game(), addresses)
    update.plan, update.founder = plan, own
    if own is not None:
        entropy.add_on_accepting(update, own)
        entropy.commit_unasked(update)
        plan.early = [*plan.entropy]
    invitations.begin_if_ready(update)
    if organised_by and organised_by != actor.email and not update.plan:
        post_message(update, invitation_text.powers(update.game, plan))
    for seat in (seat for seat, answer in enumerate(answers) if answer == "invited"):
        notify(update, seat)
    return update


def _organiser(uow: UnitOfWork, given: NewSeat | None) -> tuple[str, str | None]:
    """Their name and their address."""
    actor, email = uow.actor, ((address_of(given) if given else None) or "").lower() or uow.actor.email
    if email != actor.email and not actor.operator:
        raise Forbidden("not_operator", "Only the operator can make someone else a game's organiser.")
    usual = actor.name or (name_from(email) if email else "The operator" if actor.operator else "A player")
    return checked_names([given.name if given and given.name else usual])[0], email


def seated(uow: UnitOfWork, row: GameRow, game: Game, addresses: Sequence[str | None]) -> GameUpdate:
    told = [max(0, game.admin.last_answers.get(seat, 1) - 1) for seat in game.play.setup.seats]
    seats = [SeatRow.new(row.id, s, email, told[s]) for s, email in enumerate(addresses)]
    uow.changes.seats += seats
    uow.updates[row.id] = GameUpdate(uow, row, game, seats)
    return uow.updates[row.id]


def imported(uow: UnitOfWork, export: Export, audit: Audit, people: Sequence[NewSeat]) -> GameUpdate:
    """Only a history that has passed its audit. `people` gives addresses to seats, by name."""
    game, seed = audit.game, bytes.fromhex(export.header.seed)
    if uow.service.store.games.row(game.id):
        raise Untimely("exists", f"Game {game.id} is on this server already. A fork makes a copy of it.")
    checked_names(game.names)
    addresses: list[str | None] = [None] * len(game.names)
    for person in people:
        seats = [seat for seat in game.people if game.names[seat].casefold() == person.name.casefold()]
        if not seats or not person.email:
            names = ", ".join(game.names[seat] for seat in game.people) or "none"
            raise BadGame(
                f'Give a seat as "NAME <ADDRESS>", unlike {person.name!a}. The people of this game are: {names}.'
            )
        addresses[seats[0]] = address_of(person)
    running = game.status != "finished"
    row = GameRow(
        game.id,
        game.created.ruleset,
        secrets.token_bytes(32) if running else seed,
        secrets.token_bytes(32),
        uow.now.timestamp(),
    )
    update = seated(uow, row, game, addresses)
    update.change = Change(game, (), tuple(export.links))
    if running:
        dice = referee.dice_for(game, row.seed, new_seed=True)
        try:
            update.record(interventions.reseeded(game, dice, "import", seed.hex(), commitment(row.seed), uow.now))
        except Exception as error:
            raise BadGame(f"The rules here cannot carry on from its last position ({type(error).__name__}).") from error
    return update
