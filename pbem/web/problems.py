"""Every failure leaves as an RFC 9457 problem document."""

import logging
from http import HTTPStatus

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from pbem.engine.orders import Problem
from pbem.history.audit.export import BadExport
from pbem.history.chain import DamagedHistory
from pbem.history.formats import UnknownRuleset
from pbem.service.core import NoSuchGame
from pbem.service.errors import Denied, Forbidden, Missing, TooOften, Untimely
from pbem.service.transactions.fair_queue import Busy
from pbem.service.transactions.idempotency import KeyReused
from pbem.storage import StorageError
from pbem.web.api.bodies import Offer, ProblemDocument

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_KNOWN: dict[type[Exception], tuple[int, str]] = {
    NoSuchGame: (404, "no_such_game"),
    UnknownRuleset: (404, "no_such_ruleset"),
    DamagedHistory: (503, "damaged"),
    KeyReused: (422, "key_reused"),
}
_DENIALS: dict[type[Exception], int] = {Forbidden: 403, Missing: 404, Untimely: 409, TooOften: 429}


def denial_status(error: Denied) -> int:
    return next((status for kind, status in _DENIALS.items() if isinstance(error, kind)), 422)


class ApiError(Exception):
    def __init__(
        self, status: int, code: str, detail: str, errors: tuple[Problem, ...] = (), offer: Offer | None = None
    ) -> None:
        super().__init__(detail)
        detail = detail.encode(errors="replace").decode()
        self.document = ProblemDocument("about:blank", HTTPStatus(status).phrase, status, code, detail, errors, offer)


@web.middleware
async def as_problems(request: web.Request, handler: Handler) -> web.StreamResponse:
    headers = {}
    try:
        return await handler(request)
    except ApiError as error:
        problem = error
    except Denied as error:
        advice = f' Try "{error.suggestion}".' if error.suggestion else ""
        problem = ApiError(denial_status(error), error.code, error.reason + advice)
    except Busy as error:
        problem, headers = ApiError(429, "too_many_requests", str(error)), {"Retry-After": str(error.seconds)}
    except BadExport as error:
        problem = ApiError(422, "bad_export", f"{error} Nothing was imported.")
    except web.HTTPException as error:
        headers = {"Allow": error.headers["Allow"]} if "Allow" in error.headers else {}
        details = {404: "There is no such route. /openapi.json lists them.", 405: "This route takes another method."}
        problem = ApiError(
            error.status, HTTPStatus(error.status).name.lower(), details.get(error.status) or error.text or ""
        )
    except web.RequestPayloadError:
        problem = ApiError(400, "bad_encoding", "The body does not match its Content-Encoding or Content-Length.")
    except StorageError:
        log.exception("The database failed.")
        problem = ApiError(503, "storage", "The database failed. Send the same request again later.")
    except Exception as error:
        if known := _KNOWN.get(type(error)):
            problem = ApiError(*known, str(error))
        else:
            log.exception("A request failed.")
            problem = ApiError(500, "fault", "A fault in the server stopped this request. The operator's log has it.")
    if problem.document.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    body = msgspec.json.encode(problem.document)
    return web.Response(body=body, status=problem.document.status, content_type=MEDIA_TYPE, headers=headers)
