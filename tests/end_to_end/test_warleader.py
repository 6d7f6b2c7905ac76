import re
import shutil

from tests.end_to_end.server import PATIENCE, Server
from tests.end_to_end.whole_games import PEOPLE, play_by_mail, played
from tests.support.paths import ROOT

EXAMPLE = ROOT / "docs/examples/warleader"


def create(server, **options):
    created = server.get("/api/v1/games", body={"ruleset": "warleader", "seats": PEOPLE, "options": options})
    server.game = f"/api/v1/games/{created['id']}"


def test_two_people_fight_a_whole_battle_with_one_mail_a_player_turn(tmp_path, relay):
    with Server(tmp_path, relay) as server:
        create(server)
        final, moves = play_by_mail(server, relay)
        game = server.get(server.game)
        assert game["status"] == "finished"
        assert len(played(server)) == moves == 2 + 2 * game["view"]["turn"]["number"]
        for letter in final.values():
            assert re.search(r"collapsed|After the last turn", letter.words)
            assert "== The map: Drovers' Ford" in letter.files["full-report.txt"]
        assert any(fact["type"] == "attack_made" for event in played(server) for fact in event["facts"])


def test_typed_orders_a_woken_defender_and_a_module_that_is_deleted_in_mid_game(tmp_path, relay):
    def letter_to(name, phrase):
        while True:
            letter = relay.letters.get(timeout=PATIENCE)
            if letter.to.startswith(name) and phrase in letter.words:
                return letter

    shutil.copytree(EXAMPLE, tmp_path / "modules/warleader")
    with Server(tmp_path, relay) as server:
        create(server, scenario="saltmarsh/low-tide")
        deploying = letter_to("ben", "deploy the Tide Folk")
        shutil.rmtree(tmp_path / "modules")
        server.mail(deploying.reply("Hi Ada,\n\nDeploy the Tidecaller at C10\nask contact\n\nBen"))
        server.mail(letter_to("ada", "deploy the Weir League").reply("deploy Lancers at I10"))
        server.mail(letter_to("ada", "turn 1 of 5, please").reply("move Lancers to D10\nmove Reeve to A1\nend"))
        refusal = letter_to("ada", "None of your orders")
        assert "move Reeve toward 5A1" in refusal.examples
        server.mail(refusal.reply("move Lancers to D10\nend"))
        server.mail(letter_to("ben", "has made contact").reply("cast Undertow on the Lancers"))
        told = letter_to("ben", "Undertow")
        assert "Your Tidecaller tried Undertow on Lancers" in told.files["full-report.txt"]
        assert re.search(r"AF \d+ .*against DF .*: Edge -?\d+\. Blood \d, Bone \d", told.files["full-report.txt"])
        assert len(played(server)) == 4
