"""The server's CPU time for each request about a real game, early in it and with ten times the history."""

import http.cookiejar
import json
import re
import statistics
import urllib.parse
import urllib.request
from collections import defaultdict

from tools.benchmarks import live

# The ruleset, its options, the seats, the early position, and how often the bot plays. Other moves only end the turn,
# which spins out a game that the bots would settle too soon.
GAMES = {
    "Warlords, 4 seats": ("warlords", {"pace": "full"}, 4, 20, 1),
    "lshtg, 2 seats, small": ("lshtg", {"map": "small"}, 2, 4, 3),
    "lshtg, 5 seats, full": ("lshtg", {}, 5, 10, 1),
    "Warleader, cold-kilns": ("warleader", {"scenario": "cold-kilns", "turns": 50}, 2, 5, 7),
}
# How many moves in a row are timed.
TIMED = 5
# A game may end too soon.
TRIES = 9
HISTORY = {
    "log": "/api/v1/games/{id}/log?after={recent}",
    "events": "/api/v1/games/{id}/events?after={recent}",
    "position": "/api/v1/games/{id}?at={recent}",
    "diff": "/api/v1/games/{id}/diff?from={recent}",
    "history page": "/games/{id}/history",
}
# Late in a game there is more to describe. These ask about the same early position both times.
SAME = {
    "early position": "/api/v1/games/{id}?at={early}",
    "early diff": "/api/v1/games/{id}/diff?from={earlier}&to={early}",
    "early history page": "/games/{id}/history?at={early}",
}
OTHERS = {
    "game": "/api/v1/games/{id}",
    "game page": "/games/{id}",
    "choices": "/api/v1/games/{id}/choices",
    "picture.svg": "/api/v1/games/{id}/picture.svg",
    "oldest page of the log": "/api/v1/games/{id}/log",
    "log of a turn": "/api/v1/games/{id}/log?turn={turn}",
}


class Player:
    def __init__(self, server, token):
        self.root, self.token = server.url.removesuffix("/api/v1"), token
        self.browser = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        )

    def fetch(self, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        request = urllib.request.Request(self.root + path, body, headers if path.startswith("/api") else {})
        with self.browser.open(request) as answer:
            return answer.read()

    def call(self, path, body=None):
        return json.loads(self.fetch(f"/api/v1{path}", body and json.dumps(body).encode()))

    def sign_in(self):
        seal = re.search(r'name="seal" value="([^"]+)"', self.fetch("/sign-in").decode())[1]
        self.fetch("/sign-in", urllib.parse.urlencode({"seal": seal, "act": "code", "code": self.token}).encode())
        return self


def costs(server, ruleset, options, seats, early, every):
    """Milliseconds by request, for the early positions and for the late ones, if the game lasts that long."""

    def timed(name, work, *arguments):
        start = live.cpu_of(server)
        result = work(*arguments)
        if stage is not None:
            found[stage][name].append(1000 * (live.cpu_of(server) - start))
        return result

    names = [{"name": name} for name in ("Ada", "Ben", "Cy", "Dee", "Eve")[:seats]]
    created = Player(server, "operator").call("/games", {"ruleset": ruleset, "options": options, "seats": names})
    players = {seat["name"]: Player(server, seat["token"]).sign_in() for seat in created["seats"]}
    game, found, moves = f"/games/{created['id']}", (defaultdict(list), defaultdict(list)), 0
    while (state := players["Ada"].call(game))["status"] == "playing" and state["position"] <= 10 * early:
        position, ends = state["position"], (early + TIMED // 2, 10 * early)
        stage = next((stage for stage, end in enumerate(ends) if end - TIMED < position <= end), None)
        likeliest = [players[name] for name in (*state["waiting_for"], *players) if name in players]
        player = next(player for player in likeliest if player.call(game)["prompts"])
        if stage is not None:
            turn = max(1, player.call(f"{game}/log?after={position - 1}")["entries"][0]["turn"] // 2)
            at = min(position, early)
            places = {"recent": max(2, position - 3), "turn": turn, "early": at, "earlier": max(2, at - 3)}
            for name, path in (HISTORY | SAME | OTHERS).items():
                timed(name, player.fetch, path.format(id=created["id"], **places))
        hint = player.call(f"{game}/hint")
        is_idle = moves % every and position > 2 + seats and "end" in hint["orders"].splitlines()
        orders = {"prompt": hint["prompt"], "orders": "end" if is_idle else hint["orders"]}
        timed("dry run", player.call, f"{game}/orders?dry_run=true", orders)
        timed("orders", player.call, f"{game}/orders", orders)
        moves += 1
    return found


def late_in_a_game(seconds, games=GAMES):
    with live.subject("quiet") as server:
        for title, set_up in games.items():
            tries = (costs(server, *set_up) for _ in range(TRIES))
            early, late = next((found for found in tries if len(found[1]["log"]) == TIMED), ({}, {}))
            if not late:
                yield f"{title} was not measured: none of {TRIES} games lasted to position {10 * set_up[3]}"
                continue
            yield f"{title}, at position {set_up[3]} and at {10 * set_up[3]}:"
            for name in late:
                before, after = statistics.median(early[name]), statistics.median(late[name])
                ratio = f"; {after / before:.1f} times" * (name in HISTORY | SAME)
                yield f"  {name}: {before:.1f} ms, then {after:.1f} ms (at most {max(late[name]):.0f}){ratio}"


def finished_log(seconds):
    """Once a game is over its log explains every roll, for which each move's rules are run again."""

    def first_page(server):
        seats = [{"name": "Ada"}, {"name": "Ben"}]
        created = Player(server, "operator").call("/games", {"ruleset": "warlords", "seats": seats})
        game, players = f"/games/{created['id']}", [Player(server, seat["token"]) for seat in created["seats"]]
        while player := next((player for player in players if player.call(game)["prompts"]), None):
            hint = player.call(f"{game}/hint")
            player.call(f"{game}/orders", {"prompt": hint["prompt"], "orders": hint["orders"]})
        start = live.cpu_of(server)
        entries = players[0].call(f"{game}/log")["entries"]
        return 1000 * (live.cpu_of(server) - start), len(entries)

    with live.subject("quiet") as server:
        pages = sorted(first_page(server) for _ in range(TIMED))
    yield "The first page of a finished game of Warlords: " + ", ".join(
        f"{cpu:.0f} ms for {n} entries" for cpu, n in pages
    )
