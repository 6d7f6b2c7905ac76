"""`make tournament`: a Swiss tournament of scripted players on real servers, with a fake clock and kills.

The standings that it expects are worked out here, from the winners that each game reports for itself.
"""

import json
import re
import time
from collections import Counter, defaultdict
from random import Random

import click

from pbem.service.club import scoring
from pbem.service.core import Service
from tools.tournament.site import Site, until


class Players:
    """They dig at random. Some games are resigned or drawn, one player falls silent and one withdraws."""

    def __init__(self, site, count, random):
        self.site, self.random, self.letters = site, random, {}
        self.names = [f"Player{number:02}" for number in range(count)]
        self.silent, self.leaver = random.sample(self.names, 2)
        for name in self.names:
            site.call("/sign-ins", body={"email": address(name)})
        until(lambda: len(self.read_mail()) == count)
        self.tokens = {letter.to: re.search(r"player-\S+", letter.text)[0] for letter in self.letters.values()}

    def read_mail(self):
        """A letter that a kill made the server send again has the same Message-ID."""
        self.letters |= {letter.message["Message-ID"]: letter for letter in self.site.relay.taken()}
        return self.letters.values()

    def call(self, name, path, body=None):
        return self.site.call(path, self.tokens[address(name)], body)

    def play(self, game):
        path, names = f"/games/{game['id']}", game["players"]
        if self.silent in names and game["round"] > 1:
            active = names[names[0] == self.silent]
            self.move(active, path)
            while self.site.call(path)["status"] != "finished":
                self.site.tick()
        elif (chance := self.random.random()) < 0.15:
            self.call(names[0], f"{path}/commands", {"text": "propose draw"})
            self.call(names[1], f"{path}/votes", {"agree": True})
        elif chance < 0.4:
            self.call(self.random.choice(names), f"{path}/orders", {"orders": "resign confirm"})
        while waiting := self.site.call(path)["waiting_for"]:
            self.move(waiting[0], path)

    def move(self, name, path):
        open = self.call(name, f"{path}/choices")
        digs = [choice["order"] for choice in open["choices"] if choice["verb"] == "dig"]
        self.call(name, f"{path}/orders", {"prompt": open["prompt"], "orders": self.random.choice(digs)})


def address(name):
    return f"{name.lower()}@example.org"


def run(database, count, seed):
    with Site() as site:
        players = Players(site.open(database), count, random := Random(seed))
        entrants = [{"name": name, "email": address(name)} for name in players.names]
        terms = {"name": "Cup", "ruleset": "treasure", "format": "swiss", "players": entrants}
        terms["timing"] = {"turn_hours": 1, "grace_hours": 0, "misses": 1}
        path = f"/tournaments/{site.call('/tournaments', body=terms)['id']}"
        for round in range(1, site.call(path)["rounds"] + 1):
            until(lambda: site.call(path)["round"] == round)  # noqa: B023
            games = [game for game in site.call(path)["games"] if game["round"] == round]
            if round == 3:
                players.call(players.leaver, f"{path}/actions", {"action": "withdraw"})
            # The silent player's game comes last, since waiting it out would forfeit the others.
            *others, last = sorted(games, key=lambda game: players.silent in game["players"])
            doomed = random.choice(others)
            for game in (*others, last):
                players.play(game)
                # The second falls while the round is being scored, paired or written about.
                if game in (doomed, last):
                    time.sleep(random.uniform(0, 0.25 if game == last else 0.02))
                    site.kill()
        until(lambda: site.call(path)["status"] == "finished")
        return check(site, players, path)


def check(site, players, path):
    it, points, met, seats = site.call(path), Counter(), defaultdict(list), Counter()
    for game in it["games"]:
        state = site.call(f"/games/{game['id']}")
        assert (state["status"], state["seats"]) == ("finished", game["players"])
        for name, other, seat in (*state["seats"], 1), (*reversed(state["seats"]), -1):
            # The rules end a game with no winner if nobody finds the treasure.
            share = 0.5 if len(state["winners"]) != 1 else float(name in state["winners"])
            points[name], seats[name] = points[name] + share, seats[name] + seat
            met[name].append(other)
    byes = Counter(bye["name"] for bye in it["byes"])
    points.update(byes)
    expected = {name: (points[name], sum(points[other] for other in met[name])) for name in players.names}
    shown = {each["name"]: (each["points"], each["buchholz"]) for each in it["standings"]}
    assert shown == expected, "points and tie-breaks"
    assert list(shown.values()) == sorted(expected.values(), reverse=True), "best first"
    assert all(len(set(others)) == len(others) for others in met.values()), "no two meet twice"
    assert max(byes.values(), default=0) <= 1 and max(map(abs, seats.values())) <= 2, "byes and first seats"
    rounds = {name: len(met[name]) + byes[name] for name in players.names}
    left = {
        players.leaver: 3,
        players.silent: 2 + (it["byes"][:1] == [{"round": 2, "name": players.silent, "opponent": None}]),
    }
    assert rounds == dict.fromkeys(players.names, it["rounds"]) | left, "everyone plays each round until they leave"
    assert site.store.games.count() == len(it["games"]), "no game was started twice"

    ratings = site.call("/ratings?ruleset=treasure")
    assert {each["name"]: each["games"] for each in ratings["ratings"]} == {n: len(m) for n, m in met.items()}
    scoring.rebuild(Service(site.store, site.clock))
    until(lambda: not site.store.results.unscored(1) and not site.store.tournaments.due(site.clock()))
    assert (site.call("/ratings?ruleset=treasure"), site.call(path)) == (ratings, it), "a rebuild changes nothing"

    until(lambda: not site.store.notices.memos() and not any(site.store.backlog(site.clock()).values()))
    got = Counter((letter.to, letter.subject) for letter in players.read_mail() if "Cup: " in letter.subject)
    subjects = {name: [*(f"round {n + 1}" for n in range(rounds[name])), "final standings"] for name in players.names}
    assert got == Counter((address(n), f"[pbem] Cup: {s}") for n, own in subjects.items() for s in own), (
        "one letter each"
    )
    return {
        "games": len(it["games"]),
        "draws": sum("drew" in game["outcomes"] for game in it["games"]),
        "byes": byes.total(),
        "kills": site.kills,
        "letters between rounds": got.total(),
        "winner": f"{it['standings'][0]['name']}, with {it['standings'][0]['points']:g} points",
    }


@click.command()
@click.option("--database", "databases", type=click.Choice(["sqlite", "postgres"]), multiple=True)
@click.option("--players", type=click.IntRange(16, 128), default=32)
@click.option("--seed", default=1)
def main(databases, players, seed):
    for database in databases or ("sqlite", "postgres"):
        click.echo(f"{database}, seed {seed}: {json.dumps(run(database, players, seed), indent=2)}")


main()
