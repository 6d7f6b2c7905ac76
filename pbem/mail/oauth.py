"""Ask a provider for OAuth2 tokens: first by the device flow (RFC 8628), then by refreshing (RFC 6749, section 6)."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Annotated, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, build_opener

import msgspec

from pbem.mail.redaction import hide
from pbem.mail.servers import LoginFailed, is_loopback, words_of

T = TypeVar("T")
TIMEOUT = 20
SIGN_IN = 'Run "pbem authorise" and sign in as the mailbox; a running server carries on by itself.'
_CLIENT = "Check oauth_client_id and oauth_client_secret, and that the provider allows that client the device flow."
_ADDRESSES = "Check oauth_device_url and oauth_token_url. If they are right, the provider is in trouble."
_REMEDIES = {
    **dict.fromkeys(
        ["invalid_grant", "interaction_required", "consent_required", "login_required"],
        f"The permission has been revoked, or has run out. {SIGN_IN}",
    ),
    **dict.fromkeys(["access_denied", "authorization_declined", "expired_token"], SIGN_IN),
    **dict.fromkeys(["invalid_client", "unauthorized_client", "invalid_request"], _CLIENT),
    "invalid_scope": "Check oauth_scope.",
}
_Token = Annotated[str, msgspec.Meta(pattern=r"^[!-~]+\Z")]


class Refused(LoginFailed):
    def __init__(self, words: str, code: str) -> None:
        super().__init__(words, _REMEDIES.get(code, _ADDRESSES))
        self.code = code


class Tokens(msgspec.Struct):
    access_token: _Token
    refresh_token: str | None = None
    expires_in: float = 3600


class _Invitation(msgspec.Struct):
    device_code: str
    user_code: str
    expires_in: float
    verification_uri: str = ""
    # As some providers spell it.
    verification_url: str = ""
    interval: float = 5


class _Refusal(msgspec.Struct):
    error: str = ""
    error_description: str | None = None


def endpoint(url: str) -> str:
    parts = urlsplit(url)
    is_safe = parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname or ""))
    if not (is_safe and parts.hostname and re.fullmatch(r"[!-~]+", url)) or parts.username:
        raise ValueError("it should be a URL that starts with https://")
    return url


def preset(name: str) -> dict[str, str]:
    """The settings that a provider's name stands for."""
    if not (found := re.fullmatch(r"microsoft(?:/([\w.-]+))?", name, re.I | re.A)):
        raise ValueError(
            'it should be "microsoft" or "microsoft/TENANT"; for another provider, leave it out and set '
            "oauth_device_url, oauth_token_url and oauth_scope"
        )
    base, api = f"https://login.microsoftonline.com/{found[1] or 'common'}/oauth2/v2.0", "https://outlook.office.com"
    scope = f"{api}/IMAP.AccessAsUser.All {api}/SMTP.Send offline_access"
    return {"oauth_device_url": f"{base}/devicecode", "oauth_token_url": f"{base}/token", "oauth_scope": scope}


@dataclass(frozen=True)
class Provider:
    """Every failure is a LoginFailed, with no token in its words."""

    device_url: str
    token_url: str
    scope: str
    client_id: str
    client_secret: str | None = field(default=None, repr=False)

    def authorise(self, show: Callable[[str, str], None]) -> Tokens:
        """Shows a page's address and a code, and waits until the mailbox's owner has entered it there."""
        invitation = self._post(self.device_url, _Invitation, scope=self.scope)
        hide(invitation.device_code)
        show(words_of(invitation.verification_uri or invitation.verification_url), words_of(invitation.user_code))
        until, interval = time.monotonic() + invitation.expires_in, max(invitation.interval, 0.1)
        failure = LoginFailed("The code was not entered in time.", SIGN_IN)
        while time.monotonic() + interval < until:
            time.sleep(interval)
            try:
                tokens = self._tokens(
                    "urn:ietf:params:oauth:grant-type:device_code", device_code=invitation.device_code
                )
            except Refused as error:
                if error.code not in ("authorization_pending", "slow_down"):
                    raise
                interval += 5 * (error.code == "slow_down")
            except LoginFailed as error:
                failure, interval = error, interval * 2
            else:
                if not tokens.refresh_token:
                    remedy = 'Add "offline_access", or its word for that, to oauth_scope.'
                    raise LoginFailed("The provider gave no refresh token, so the login would not last.", remedy)
                return tokens
        raise failure

    def refresh(self, refresh_token: str) -> Tokens:
        hide(refresh_token)
        return self._tokens("refresh_token", refresh_token=refresh_token)

    def _tokens(self, grant_type: str, **form: str) -> Tokens:
        tokens = self._post(self.token_url, Tokens, grant_type=grant_type, **form)
        hide(tokens.access_token, tokens.refresh_token)
        return tokens

    def _post(self, url: str, kind: type[T], **form: str) -> T:
        hide(self.client_secret)
        form |= {"client_id": self.client_id} | ({"client_secret": self.client_secret} if self.client_secret else {})
        host = urlsplit(url).hostname or ""
        opener = build_opener(ProxyHandler({} if is_loopback(host) else None))
        opener.addheaders = [("Accept", "application/json"), ("User-Agent", "pbem")]
        try:
            try:
                response = opener.open(url, urlencode(form).encode(), TIMEOUT)
            except HTTPError as error:
                response = error
            with response:
                status, body = response.status, response.read(1_000_000)
        except (OSError, HTTPException, ValueError) as error:
            raise LoginFailed(f"{host} cannot be asked for a token: {words_of(error)}", _ADDRESSES) from None
        try:
            if (refusal := msgspec.json.decode(body, type=_Refusal)).error and status < 500 and status != 429:
                words = words_of(f"{refusal.error} {refusal.error_description or ''}")
                raise Refused(f"{host} gives no token: {words}", refusal.error)
            return msgspec.json.decode(body, type=kind, strict=False)
        except (msgspec.DecodeError, UnicodeError):
            raise LoginFailed(f"{host} answers with status {status} and no token.", _ADDRESSES) from None
