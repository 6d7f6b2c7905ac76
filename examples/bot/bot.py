"""A bot for any game on a pbem server. It finds its turns by the stream, and plays from the choices.

    PBEM_TOKEN=... python bot.py http://127.0.0.1:8080

With a player's token it plays all that player's games, and accepts every invitation. With a seat's it plays that seat.
It needs only Python.
"""

import json
import os
import random
import sys
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

API = f"{sys.argv[1].rstrip('/')}/api/v1"
HEADERS = {"Authorization": f"Bearer {os.environ['PBEM_TOKEN']}", "Content-Type": "application/json"}
ORDERS_A_TURN = 6


def call(path, body=None):
    with urlopen(Request(API + path, body and json.dumps(body).encode(), HEADERS), timeout=60) as answer:
        return json.load(answer)


def choose(choices):
    """The whole of its skill: it likes a fight. Put your own here."""
    likely = [choice for choice in choices if not choice["unlikely"] and (choice["piece"] or choice["card"])]
    attacks = [choice for choice in likely if choice["target"]]
    return random.choice(attacks or likely)["order"] if likely else None


def play(game):
    """One order at a time, so that it sees how the dice fall. The prompt's default ends the turn."""
    for left in range(ORDERS_A_TURN, -1, -1):
        listed = call(f"/games/{game}/choices")
        if not listed["prompt"]:
            return
        order = (left and choose(listed["choices"])) or call(f"/games/{game}")["prompts"][0]["default"]
        call(f"/games/{game}/orders", {"prompt": listed["prompt"], "orders": order})
        print(game, order, flush=True)


def act(news):
    try:
        if news["status"] == "inviting" and news["asked"]:
            call(f"/games/{news['game']}/commands", {"text": "accept"})
        elif news["prompt"]:
            play(news["game"])
    except HTTPError as error:
        # The game has moved on meanwhile, and the stream will say how.
        if error.code != 409:
            raise


while True:
    # A stream opens with how each game stands, so a bot that has been cut off misses no turn.
    try:
        with urlopen(Request(f"{API}/stream", headers=HEADERS), timeout=60) as stream:
            for line in stream:
                if line.startswith(b"data:"):
                    act(json.loads(line[5:]))
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError) and error.code == 401:
            sys.exit("The server refuses this token.")
        print("Trying again after:", error, file=sys.stderr)
    time.sleep(3)
