"""An OAuth2 provider on loopback. It replaces a refresh token at each use, and revokes all if one comes again."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_urlsafe
from urllib.parse import parse_qsl

CLIENT, USER = "client-1", "host@example.net"


class TokenServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.issued, self.valid, self.refresh_token, self.refreshes = [], set(), None, 0
        # Answers to give at /token before its own, each a status and a body.
        self.scripted = []
        self.lifetime, self.rotates, self.delay, self.secret = 3600, True, 0, None
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        self.server_close()

    @property
    def options(self):
        urls = [f"--oauth-device-url={self.url}/device", f"--oauth-token-url={self.url}/token"]
        return [*urls, f"--oauth-client-id={CLIENT}", "--oauth-scope=mail offline_access"]

    def revoke(self):
        self.valid, self.refresh_token = set(), None

    def _new(self):
        self.issued.append(token_urlsafe(900))
        return self.issued[-1]

    def answer(self, path, form):
        if path == "/introspect":
            return 200, {"active": form["token"] in self.valid, "email": USER}
        if (form["client_id"], form.get("client_secret")) != (CLIENT, self.secret):
            return 401, {"error": "invalid_client"}
        if path == "/device":
            page = {"verification_uri": f"{self.url}/page", "user_code": "WXYZ-1234"}
            return 200, {"device_code": "the-device-code", "expires_in": 60, "interval": 0, **page}
        if self.scripted:
            return self.scripted.pop(0)
        if is_refresh := form["grant_type"] == "refresh_token":
            self.refreshes += 1
            if form["refresh_token"] != self.refresh_token:
                self.revoke()
                return 400, {"error": "invalid_grant", "error_description": f"{form['refresh_token']}\r\nis revoked."}
        else:
            assert form["device_code"] == "the-device-code"
        tokens = {"access_token": self._new(), "token_type": "Bearer", "expires_in": self.lifetime}
        self.valid.add(tokens["access_token"])
        if self.rotates or not is_refresh:
            self.refresh_token = tokens["refresh_token"] = self._new()
        time.sleep(self.delay)
        return 200, tokens


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        status, body = self.server.answer(self.path, form)
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *details):
        pass
