"""One request: who is calling, and what they sent, checked."""

import hashlib
import hmac
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import msgspec
from aiohttp import web

from pbem.history.referee import made_up
from pbem.service.club import archive
from pbem.service.core import Service
from pbem.service.lobby.bot_levels import THE_LEVELS
from pbem.service.people import access, tokens
from pbem.service.transactions import batching
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.batching import Batcher
from pbem.service.transactions.committing import transact
from pbem.service.transactions.idempotency import Idempotency, digest
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.web.callers import bearer_token
from pbem.web.problems import ApiError

T = TypeVar("T")
BATCHER = web.AppKey("batcher", Batcher)


def actor_for(service: Service, operator_token: str, token: str, entropy: str = "") -> Actor | None:
    store, now = service.store, service.clock()
    if hmac.compare_digest(token.encode(errors="replace"), operator_token.encode()):
        return Actor("http", operator=True, entropy=entropy)
    if seat := tokens.check_seat_token(store, token, now):
        return Actor("http", email=seat.email and seat.email.lower(), seat=(seat.game, seat.seat), entropy=entropy)
    if player := access.check(service, token, "api"):
        return Actor("http", email=player.email, proof="letter", entropy=entropy)
    row = tokens.check_watch_token(store, token, now)
    return Actor("http", watches=row.id) if row else None


def is_admitted(service: Service, actor: Actor, game: str) -> bool:
    if actor.operator or game in (actor.watches, actor.seat and actor.seat[0]):
        return True
    return bool(actor.email and actor.proof != "seat" and service.directory.has_game(actor.email, game))


@dataclass
class Call:
    """Its methods may block, so handlers run off the event loop."""

    service: Service
    operator_token: str
    request: web.Request
    raw: bytes
    _actor: Actor | None = None

    @property
    def actor(self) -> Actor:
        # Before Python 3.12, cached_property would make every request wait for this one's query.
        self._actor = self._actor or self.identified()
        return self._actor

    def identified(self) -> Actor:
        if not (token := bearer_token(self.request)):
            raise ApiError(401, "no_token", 'Send a token, in the header "Authorization: Bearer TOKEN".')
        entropy = self.request.headers.get("Idempotency-Key") or made_up()
        if not (actor := actor_for(self.service, self.operator_token, token, entropy)):
            raise ApiError(401, "bad_token", "This token is wrong, revoked or has run out, or its seat changed hands.")
        return actor

    @property
    def game_id(self) -> str:
        return self.request.match_info["id"].encode(errors="replace").decode()

    def admit(self) -> None:
        """To the game that the path names."""
        if not is_admitted(self.service, self.actor, self.game_id):
            raise ApiError(403, "other_game", "This token is not one for this game.")

    def at_game(self, work: Callable[[GameUpdate], T]) -> T:
        """Anyone may watch a game that is in the archive."""
        is_outsider = not (bearer_token(self.request) and is_admitted(self.service, self.actor, self.game_id))
        if is_outsider and archive.is_public(self.service, self.game_id):
            self._actor = Actor("http", watches=self.game_id)
        if is_outsider:
            self.admit()
        # Reading takes no lock, so a long turn holds up nobody's look at the board.
        return transact(self.service, self.actor, lambda uow: work(uow.open(self.game_id)))

    def write(
        self, work: Callable[[UnitOfWork], tuple[int, object]], actor: Actor | None = None, *, is_open: bool = False
    ) -> tuple[int, object]:
        """Once for each Idempotency-Key. `work` returns the status and the body, and if `is_open` admits the caller."""
        if (game := self.request.match_info.get("id")) and not is_open:
            self.admit()
        idempotency = self.idempotency(anonymous=actor is not None)

        def just_once(uow: UnitOfWork) -> tuple[int, object]:
            if idempotency and (earlier := idempotency.earlier_answer(self.service.store)):
                return msgspec.json.decode(earlier, type=tuple[int, msgspec.Raw])
            answer = work(uow)
            uow.changes.handled = (
                idempotency.answered(msgspec.json.encode(answer)) if idempotency and answer[0] < 300 else None
            )
            return answer

        return batching.write(self.service, actor or self.actor, just_once, game)

    def text(self, name: str) -> str | None:
        text = self.request.query.get(name)
        return None if text is None else text.encode(errors="replace").decode()

    def number(self, name: str, least: int = 0) -> int | None:
        text = self.request.query.get(name)
        if text is not None and not (re.fullmatch(r"[0-9]{1,9}", text) and int(text) >= least):
            raise ApiError(400, "bad_query", f'"{name}" must be a whole number from {least} up.')
        return None if text is None else int(text)

    def flag(self, name: str) -> bool:
        text = self.request.query.get(name, "false").lower()
        if text not in ("true", "false", "1", "0", ""):
            raise ApiError(400, "bad_query", f'"{name}" must be true or false.')
        return text in ("true", "1", "")

    def body(self, type: type[T]) -> T:
        too_deep = ApiError(400, "bad_json", f"The JSON is nested more than {MAX_DEPTH} levels deep.")
        try:
            data = msgspec.json.decode(self.raw.removeprefix(b"\xef\xbb\xbf"))
        except RecursionError:
            raise too_deep from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ApiError(400, "bad_json", f"The body is not JSON in UTF-8: {error}.") from None
        if _depth(data) > MAX_DEPTH:
            raise too_deep
        try:
            return msgspec.convert(data, type)
        except msgspec.ValidationError as error:
            advice = f" {THE_LEVELS}." if str(error).endswith(".level`") else ""
            raise ApiError(422, "bad_body", f"The body does not fit its schema: {error}.{advice}") from None

    def idempotency(self, *, anonymous: bool = False) -> Idempotency | None:
        if not (key := self.request.headers.get("Idempotency-Key")):
            return None
        try:
            asked = msgspec.json.encode(msgspec.json.decode(self.raw.removeprefix(b"\xef\xbb\xbf")), order="sorted")
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            asked = hashlib.sha256(self.raw).digest()
        # Callers with no token are told apart by what they ask.
        caller = asked if anonymous else (self.actor.operator, self.actor.seat or self.actor.email)
        return Idempotency(digest("http", caller, key), digest(self.request.path, asked))


MAX_DEPTH = 20


def _depth(data: object) -> int:
    depth, level = 0, [data]
    while level:
        depth += 1
        level = [
            item
            for node in level
            if isinstance(node, dict | list)
            for item in (node.values() if isinstance(node, dict) else node)
        ]
    return depth
