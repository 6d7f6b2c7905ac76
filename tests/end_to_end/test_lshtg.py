from email.message import EmailMessage

from tests.end_to_end.server import PATIENCE, Server
from tests.end_to_end.whole_games import PEOPLE, played

# The capitals are near enough for a short game, and far enough to need a march.
DUEL = "* 1 . f . 2 *\n$ . . . h . $\n"


def start(server, people=PEOPLE, **options):
    created = server.get("/api/v1/games", body={"ruleset": "lshtg", "seats": people, "options": options})
    server.game = f"/api/v1/games/{created['id']}"
    return [seat["token"] for seat in created["seats"]]


def with_template(letter, edit) -> EmailMessage:
    [file] = [part for part in letter.message.iter_attachments() if (part.get_filename() or "").startswith("orders")]
    reply = letter.reply("Orders attached.")
    reply.add_attachment(edit(file.get_content()), filename=file.get_filename())
    return reply


def test_two_people_play_to_a_conquest_by_mail(tmp_path, relay):
    """Ada builds rams and marches. Ben edits his template once, and leaves the rest to his standing orders."""
    (tmp_path / "modules/lshtg").mkdir(parents=True)
    (tmp_path / "modules/lshtg/duel.txt").write_text(DUEL)
    with Server(tmp_path, relay) as server:
        tokens = start(server, map="duel", rules="balanced")
        capitals = server.get(server.game, tokens[0])["view"]["board"]["capitals"]
        plans = {
            "ada": {
                0: "Hi Ben,\n\nhero Andy\n\nAda",
                1: "unlock Battering Ram\nbuy Home Siege Workshop\nqueue Home 1 Ram, 1 Warrior repeat\nend",
                13: f"army Host all\ncapture {capitals[1]} with Host\nend",
            },
            "ben": {0: "hero Nikhil", 2: "move Nikhil to 4,2\nstance Nikhil hold\nend"},
        }
        rounds, final, sent = {"ada": 0, "ben": 0}, {}, 0
        while len(final) < 2:
            letter = relay.letters.get(timeout=PATIENCE)
            name = letter.to.partition("@")[0]
            assert "not carried out" not in letter.subject, letter.text
            if "won" in letter.subject:
                final[name] = letter
            elif "Reply by" in letter.words:
                if (name, rounds[name]) == ("ben", 1):
                    server.mail(
                        with_template(
                            letter, lambda text: text.replace("// queue Home 1 Warrior repeat", "queue Home 5 Scout")
                        )
                    )
                else:
                    server.mail(letter.reply(plans[name].get(rounds[name], "end")))
                rounds[name] += 1
                sent += 1
        game = server.get(server.game)
        assert game["winners"] == ["Ada"] and "You have won!" in final["ada"].subject
        assert "Ada captured Home" in final["ben"].words and game["head"] in final["ben"].text
        # One mail was a whole turn.
        assert len(played(server)) == sent
        told = [fact for event in server.events(tokens[1]) for fact in event.get("facts", ()) if fact.get("seat") == 1]
        made = [batch.get("count", 1) for fact in told if fact["type"] == "produced" for batch in fact["batches"]]
        assert sum(made) == 5


def test_three_clients_play_simultaneous_rounds_over_http(tmp_path):
    with Server(tmp_path) as server:
        tokens = start(server, [*PEOPLE, {"name": "Cy", "email": "cy@example.org"}], map="small", round_limit=4)
        for _ in range(5):
            assert all(server.get(server.game, token)["prompts"] for token in tokens)
            for token in tokens:
                server.get(f"{server.game}/orders", token, server.get(f"{server.game}/hint", token))
        game = server.get(server.game, tokens[0])
        assert game["status"] == "finished" and game["view"]["round"] == 4
        assert {unit["owner"] for unit in game["view"]["units"]} == {0}
