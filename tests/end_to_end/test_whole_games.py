import contextlib
import http.client
import itertools
import random
import threading
import time

from tests.end_to_end.server import PATIENCE, Server
from tests.end_to_end.whole_games import PEOPLE, play_by_mail, played


def test_two_people_play_a_whole_game_by_replying_to_letters(tmp_path, relay):
    with Server(tmp_path, relay) as server:
        server.create(*PEOPLE)
        final, moves = play_by_mail(server, relay)
        game = server.get(server.game)
        [winner] = game["winners"]
        assert "You have won!" in final[f"{winner.lower()}@example.org"].subject
        assert all(game["head"] in letter.text and "Warlord has fallen" in letter.words for letter in final.values())
        assert len(played(server)) == moves > 4


def test_two_clients_play_a_whole_game_over_http(tmp_path):
    with Server(tmp_path) as server:
        tokens, moves = server.create(*PEOPLE), 0
        for token in itertools.cycle(tokens):
            game = server.get(server.game, token)
            if game["status"] == "finished":
                break
            if game["prompts"]:
                answer = server.get(f"{server.game}/orders", token, server.get(f"{server.game}/hint", token))
                assert answer["position"] > game["position"]
                moves += 1
        assert len(game["winners"]) == 1
        assert len(played(server)) == moves > 4
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0


def test_a_mail_game_survives_kills_duplicates_and_a_relay_outage(tmp_path, relay):
    chance, replies = random.Random(1), itertools.count(1)
    with Server(tmp_path, relay) as server:

        def mishap(reply):
            if (number := next(replies)) in (2, 4, 5, 7, 8, 10):
                if number == 5:
                    relay.stop()
                # Anywhere from straight after the 250 to after the next letter has gone.
                time.sleep(chance.random() ** 2 * 0.2)
                server.kill()
                server.start()
                server.mail(reply)
                if number == 5:
                    relay.start()

        server.create(*PEOPLE)
        _, moves = play_by_mail(server, relay, mishap)
        assert next(replies) > 10
        assert len(played(server)) == moves


def test_an_http_game_survives_kills_in_the_middle_of_requests(tmp_path):
    chance, acknowledged = random.Random(2), []
    with Server(tmp_path) as server:
        token, _ = server.create(PEOPLE[0], {"name": "Bot", "bot": True})
        position = 0
        while (game := server.get(f"{server.game}?after={position}&wait={PATIENCE}", token))["status"] == "playing":
            position = game["position"]
            if not game["prompts"]:
                continue
            hint, early = server.get(f"{server.game}/hint", token), None
            if len(acknowledged) < 5:
                killer = threading.Timer(chance.random() * 0.06, server.kill)
                killer.start()
                with contextlib.suppress(OSError, http.client.HTTPException):
                    early = server.get(f"{server.game}/orders", token, hint, key=hint["prompt"])
                killer.join()
                server.start()
                assert not early or server.get(server.game)["position"] >= early["position"]
            acknowledged.append(server.get(f"{server.game}/orders", token, hint, key=hint["prompt"]))
            assert early in (None, acknowledged[-1])
        own = [event for event in server.events(token) if event.get("seat") == 0]
        assert len(own) == len(acknowledged) > 2
