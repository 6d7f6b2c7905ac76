"""Players who try again until they get an answer, and note each move that was acknowledged."""

import http.client
import json
import smtplib
import time
from random import choice

from pbem.service.people.tokens import REPLY_TOKEN
from tools.faults.world import OPERATOR

PATIENCE = 180


class Table:
    """Game after game of Treasure. Ada plays by mail alone, so a lost letter or reply stops her. Ben uses HTTP."""

    def __init__(self, world, number, random):
        self.world, self.number, self.random = world, number, random
        # Each move is its game, its prompt, its order, and the message sent with it.
        self.games, self.moves, self.retries, self.abandoned = [], [], 0, False

    def play(self, closing):
        while not closing.is_set():
            self._play_one()

    def _until(self, attempt, what):
        end = time.monotonic() + PATIENCE
        while not (result := attempt()):
            assert time.monotonic() < end and not self.abandoned, f"Waited in vain for {what}"
            time.sleep(0.05)
        return result

    def _call(self, path, token, body=None, key=None):
        def attempt():
            connection = http.client.HTTPConnection("127.0.0.1", choice(self.world.workers).http, 60)
            headers = {"Authorization": f"Bearer {token}", **({"Idempotency-Key": key} if key else {})}
            try:
                connection.request("POST" if body else "GET", f"/api/v1{path}", body and json.dumps(body), headers)
                response = connection.getresponse()
                answer = json.loads(response.read())
                if response.status != 503:
                    assert response.status < 300, (path, body, answer)
                    return answer
            except (OSError, http.client.HTTPException):
                pass
            finally:
                connection.close()
            self.retries += 1
            return None

        return self._until(attempt, f"an answer to {path}")

    def _post(self, message):
        def attempt():
            try:
                with smtplib.SMTP("127.0.0.1", choice(self.world.workers).smtp, "localhost", 60) as smtp:
                    smtp.send_message(message)
                    return True
            except OSError as error:
                assert getattr(error, "smtp_code", 0) < 500, error
                self.retries += 1

        self._until(attempt, "a mail to be taken")

    def _letter(self, to, wanted):
        def attempt():
            return next((x for x in reversed(self.world.relay.arrived) if x.to == to and wanted(x)), None)

        return self._until(attempt, f"a letter to {to}")

    def _play_one(self):
        name = f"{self.number}.{len(self.games)}"
        ada, ben = (f"{who}{name}@example.org" for who in ("ada", "ben"))
        seats = [{"name": "Ada", "email": ada}, {"name": "Ben", "email": ben}]
        spec = {"ruleset": "treasure", "seats": seats, "options": {"size": 9, "rounds": 4}}
        created = self._call("/games", OPERATOR, spec, name)
        id, tokens = created["id"], [seat["token"] for seat in created["seats"]]
        self.games.append(id)
        while True:
            for seat in self.random.sample([0, 1], 2):
                if (state := self._call(f"/games/{id}", tokens[seat]))["status"] == "finished":
                    for email in (ada, ben):
                        self._letter(email, lambda letter: "The seed of the dice was" in letter.words)
                    return
                if not state["prompts"]:
                    time.sleep(0.05)
                elif (id, prompt := state["prompts"][0]["id"]) not in (move[:2] for move in self.moves[-4:]):
                    self._move(id, prompt, ada if seat == 0 else None, tokens[seat])
                else:
                    self._until(lambda: self._is_answered(id, prompt, tokens[seat]), f"{prompt} of {id}")  # noqa: B023

    def _is_answered(self, id, prompt, token):
        return prompt not in (asked["id"] for asked in self._call(f"/games/{id}", token)["prompts"])

    def _move(self, id, prompt, email, token):
        order, said = f"dig {self.random.choice('abcdefghi')}{self.random.randint(1, 9)}", f"Move {len(self.moves)}"
        if email:
            letter = self._letter(email, lambda x: "".join(REPLY_TOKEN.search(x.reply_to).group(2, 3)) == prompt)
            self._post(letter.reply(f"say {said}\n{order}"))
        else:
            self._call(f"/games/{id}/orders", token, {"prompt": prompt, "orders": f"say {said}\n{order}"}, prompt)
        self.moves.append((id, prompt, order, said))
