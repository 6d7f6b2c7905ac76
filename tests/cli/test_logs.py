from pbem.service.people.tokens import memo_token, new_code, player_token, reply_token, seat_token, watch_token
from pbem.service.transactions.unit_of_work import enrolled
from pbem.storage import StorageError
from tests.cli.logs import logged


def test_no_kind_of_token_and_no_password_reaches_the_log(system):
    id = system.create("treasure")
    seat, person = system.store.games.seats(id)[0], enrolled(system.service, "ada@example.org")
    tokens = [seat_token(seat), reply_token(seat, "2a"), watch_token(system.store.games.row(id)), new_code()]
    for token in (*tokens, memo_token(person), player_token(person, system.time)):
        text = logged(f"550 <pbem+{token}@example.org>\nand {token.upper()} in game {id}")["message"]
        assert token[-14:] not in text.lower()
        assert text.endswith(f"in game {id}")
    text = logged("hunter2! at smtps://ada:other@mail.example.org with Bearer abc")["message"]
    assert text == "[hidden] at smtps://[hidden]@mail.example.org with Bearer [hidden]"


def test_an_errors_place_is_logged_but_not_its_words_which_may_name_a_card():
    try:
        {}["Fireball"]
    except KeyError as error:
        entry = logged("It failed.", error)
    assert (entry["error"], entry["level"], "Fireball" in str(entry)) == ("KeyError", "error", False)
    assert "test_logs.py" in entry["trace"][0]
    assert logged("It failed.", StorageError("disk full"))["error"] == "StorageError: disk full"
