"""One request: who is calling, and what they sent, checked."""

import hmac
import re
from dataclasses import dataclass
from typing import TypeVar

import msgspec
from aiohttp import web

from pbem.campaign.campaign import Campaign
from pbem.campaign.once import Once, digest
from pbem.campaign.tokens import Bearer, check_seat_token
from pbem.engine.records import Seat
from pbem.history.game import Game
from pbem.web.problems import ApiError

T = TypeVar("T")


@dataclass(frozen=True)
class Call:
    """Its methods may block, so handlers run off the event loop."""

    campaign: Campaign
    operator_token: str
    request: web.Request
    raw: bytes

    def caller(self) -> Bearer | None:
        """A seat, or None for the operator."""
        scheme, _, token = self.request.headers.get("Authorization", "").strip().partition(" ")
        if scheme.lower() != "bearer" or not (token := token.strip()):
            raise ApiError(401, "no_token", 'Send a token, in the header "Authorization: Bearer TOKEN".')
        if hmac.compare_digest(token.encode(errors="replace"), self.operator_token.encode()):
            return None
        if not (bearer := check_seat_token(self.campaign.store, token)):
            raise ApiError(401, "bad_token", "This token is neither a seat's nor the operator's.")
        return bearer

    def viewer(self) -> Seat | None:
        """The caller's seat in the game that the path names. The operator sees what the public does."""
        caller = self.caller()
        if caller and caller.game != self.game_id:
            raise ApiError(403, "other_game", "This token belongs to a seat in another game.")
        return caller.seat if caller else None

    def seat(self) -> Seat:
        if (seat := self.viewer()) is None:
            raise ApiError(403, "no_seat", "This needs a seat's token, and the operator has no seat.")
        return seat

    @property
    def game_id(self) -> str:
        return self.request.match_info["id"].encode(errors="replace").decode()

    def game(self, at: int | None = None) -> Game:
        return self.campaign.game(self.game_id, at)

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
        try:
            data = msgspec.json.decode(self.raw.removeprefix(b"\xef\xbb\xbf"))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ApiError(400, "bad_json", f"The body is not JSON in UTF-8: {error}.") from None
        if _depth(data) > MAX_DEPTH:
            raise ApiError(400, "bad_json", f"The body is nested more than {MAX_DEPTH} levels deep.")
        try:
            return msgspec.convert(data, type)
        except msgspec.ValidationError as error:
            raise ApiError(422, "bad_body", f"The body does not fit its schema: {error}.") from None

    def once(self) -> Once | None:
        if not (key := self.request.headers.get("Idempotency-Key")):
            return None
        asked = msgspec.json.encode(msgspec.json.decode(self.raw.removeprefix(b"\xef\xbb\xbf")), order="sorted")
        return Once(digest("http", self.caller(), key), digest(self.request.path, asked))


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
