from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.service.core import Service, ServiceConfig
from pbem.service.errors import Forbidden, Untimely
from pbem.service.lobby import joining
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork
from tests.support.club import ask, create, erase, mail, person, resign
from tests.support.system import to


def listed(system, **more):
    return joining.open_games(UnitOfWork(system.service, person("Zoe")), None, None, **more)[0]


def test_a_stranger_finds_a_game_by_mail_and_takes_its_seat(system):
    mail(system, "Ada", "new treasure with an open seat\ntitle Friday night\noption turn 2 days")
    [listing] = mail(system, "Ben", "open games")
    assert "Friday night (Treasure): 1 of 2 seats is open. Ada is in. 2 days a turn" in listing.words
    assert "ada@" not in listing.text
    letters = system.answer(listing, listing.examples[0])
    system.id = system.store.games.newest()[0].id
    assert (system.game.status, system.game.names, listed(system)) == ("playing", ("Ada", "Ben"), [])
    assert {letter.to for letter in letters} == {"ada@example.org", "ben@example.org"}


@pytest.mark.parametrize(
    ("text", "free"),
    [
        ("new open treasure game", 1),
        ("New open game of Treasure", 1),
        ("new treasure with anyone", 1),
        ("I'd like to play treasure with anyone.", 1),
        ("new treasure with two open seats and a bot", 2),
        ("new treasure with ben@example.org, open, open", 2),
        ("new treasure with ben@example.org\nadd 3 open seats", 3),
    ],
)
def test_the_ways_to_offer_seats(system, text, free):
    mail(system, "Ada", text)
    assert [game.open_seats for game in listed(system)] == [free]


@pytest.mark.parametrize("words", ["join {}", "Join game {}", "JOIN {} please", "I'd like to join {}", "join {}."])
def test_the_ways_to_join(system, words):
    id = create(system, "Ada", "new treasure with anyone")
    mail(system, "Ben", words.format(id.upper() if words.startswith("JOIN") else id))
    assert system.game.status == "playing"


@pytest.mark.both_databases
def test_of_those_who_race_for_the_last_seat_one_wins_and_the_others_are_told_why(system):
    id = create(system, "Ada", "new treasure with anyone")

    def join(name):
        # Each as a process of its own would, with no lock in common.
        service = Service(system.store, lambda: system.time, config=system.config)
        try:
            return transact(service, person(name), lambda uow: joining.join(uow, id)).game.names[1]
        except Untimely as error:
            return error.reason

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(join, ["Ben", "Cy", "Di", "Eve", "Fay", "Gus"]))
    winner = system.game.names[1]
    assert sorted(answers) == sorted([winner, *[f"Someone else has taken the last seat of game {id}."] * 5])
    assert system.store.games.seats(id)[1].email == f"{winner.lower()}@example.org"


def test_a_join_that_was_overtaken_is_not_stored(system):
    id = create(system, "Ada", "new treasure with anyone")

    def slow(uow):
        joining.join(uow, id)
        if system.game.status == "inviting":
            ask(system, "Cy", f"join {id}")

    with pytest.raises(Untimely, match="last seat"):
        transact(system.service, person("Ben"), slow)
    assert system.game.names == ("Ada", "Cy")


def test_the_organiser_is_never_shown_the_address_of_someone_who_joined(system):
    id = create(system, "Ada", "new treasure with two open seats and cy@example.org")
    ask(system, "Ben", f"join {id}")
    ask(system, "Ada", f"resend game {id}")
    words = to("Ada", system.letters()).words
    assert ("Ben is in." in words, "ben@" in words, "cy@example.org" in words) == (True, False, True)


def test_a_seat_that_is_given_back_or_whose_player_is_erased_is_open_again(system):
    id = create(system, "Ada", "new treasure with 3 open seats")
    ask(system, "Cy", f"join {id}")
    ask(system, "Ben", f"join {id} as Benny")
    assert listed(system)[0].players == ["Ada", "Cy", "Benny"]
    letter = to("Ben", system.letters())
    assert "You have left" in to("Ben", system.answer(letter, "decline")).words
    erase(system, "Cy")
    assert [(game.players, game.open_seats) for game in listed(system)] == [(["Ada"], 3)]
    assert [seat.email for seat in system.store.games.seats(id)] == ["ada@example.org", None, None, None]


def test_nobody_takes_two_seats_and_a_game_master_takes_none(system):
    id = create(system, "Ada", "new treasure with 3 open seats\nnot playing")
    ask(system, "Ben", f"join {id}")
    assert "already" in ask(system, "Ben", f"join {id}", fails=True)
    assert "already" in ask(system, "Ben+2", f"join {id}", fails=True)
    assert "game's master" in ask(system, "Ada", f"join {id}", fails=True)
    assert 'Two seats are called "' in ask(system, "Cy", f"join {id} as ben", fails=True)


def test_the_list_tells_of_a_game_master_who_needs_no_vote(system):
    create(system, "Ada", "new treasure with 2 open seats\nnot playing\noption master decides")
    assert "Ada is its game master, and can decide" in ask(system, "Ben", "open games")


def test_a_rival_cannot_take_a_strangers_seat_for_being_late(system):
    ask(system, "Ben", f"join {create(system, 'Ada', 'new treasure with anyone')}")
    system.time += 73 * 3600
    assert "3 days to object" in ask(system, "Ada", "replace Ben with bot")


def test_a_second_player_of_the_same_name_gets_a_number(system):
    id = create(system, "Ada", "new treasure with anyone")
    transact(system.service, person("Other")._replace(name="Ada"), lambda uow: joining.join(uow, id))
    assert system.game.names == ("Ada", "Ada 2")


def test_a_private_game_looks_like_no_game(system):
    id = create(system, "Ada", "new treasure with ben@example.org")
    assert ask(system, "Cy", f"join {id}", fails=True).replace(id, "aaaaaaaa") == ask(
        system, "Cy", "join aaaaaaaa", fails=True
    )


def test_an_open_game_leaves_the_list_when_it_expires_or_is_called_off(system):
    first = create(system, "Ada", "new treasure with anyone")
    ask(system, "Ada", "cancel game")
    create(system, "Ada", "new treasure with anyone")
    assert [game.id for game in listed(system)] == [system.id]
    assert "called the game off" in ask(system, "Ben", f"join {first}", fails=True)
    assert "not all filled in time" in system.wait(8 * 24, step=24)[-1].words
    assert listed(system) == []


def test_the_organiser_opens_a_declined_seat_retitles_the_game_and_starts_without_a_seat(system):
    create(system, "Ada", "new treasure with ben@example.org and cy@example.org")
    ask(system, "Ben", "decline")
    ask(system, "Ada", "replace Ben with an open seat")
    ask(system, "Ada", "add an open seat\ntitle Big game tomorrow\noption turn 1 day")
    [game] = listed(system)
    assert (game.title, game.open_seats, game.timing.turn_hours) == ("Big game tomorrow", 2, 24)
    ask(system, "Ada", "remove Cy and Open seat 4")
    assert "it has begun" in ask(system, "Di", f"join {game.id}")
    assert system.store.games.newest()[0].title == "Big game tomorrow"


def test_a_job_title_in_a_signature_is_no_games_title(system):
    mail(system, "Ada", "new treasure with anyone\n\n-- \nAda Lovelace\nTitle: Head of Engines")
    assert listed(system)[0].title == ""


@pytest.mark.parametrize(
    "talk", ["join together", "Tournament tomorrow", "Ratings matter", "record of mine", "title fight!", "Standings"]
)
def test_talk_that_looks_like_the_clubs_words_costs_no_turn(system, talk):
    system.create("treasure")
    system.answer(to("Ada", system.letters()), f"dig a1\n{talk}")
    assert system.played() == ["dig a1"]


@pytest.mark.both_databases
def test_pages_hold_each_game_once_even_if_all_were_made_in_one_second(system):
    ids = {create(system, name, "new treasure with anyone") for name in ("Ada", "Ben", "Cy", "Di", "Eve")}
    uow, seen, after = UnitOfWork(system.service, person("Zoe")), [], None
    for _ in range(3):
        games, after = joining.open_games(uow, "treasure", after, 2)
        seen += [game.id for game in games]
    assert (sorted(seen), after, joining.open_games(uow, "warlords", None)) == (sorted(ids), None, ([], None))


@pytest.mark.parametrize(
    ("config", "is_let_in"),
    [
        (ServiceConfig(creators=("ada@example.org", "@club.example")), False),
        (ServiceConfig(creators=("operator",)), True),
        (ServiceConfig(creators=("ada@example.org",), members=("@example.org",)), True),
        (ServiceConfig(members=("@club.example",)), False),
    ],
)
def test_the_operator_says_who_may_look_and_join(system, config, is_let_in):
    id = create(system, "Ada", "new treasure with anyone")
    system.service.config = config
    if not is_let_in:
        with pytest.raises(Forbidden):
            listed(system)
    ask(system, "Ben", f"join {id}", fails=not is_let_in)


def test_anonymous_seats_are_told_only_at_the_end(system):
    id = create(system, "Ada", "new treasure with an open seat and Benedict <ben@example.org>\nanonymous")
    [game] = listed(system)
    assert (game.organiser, game.players) == (None, [])
    ask(system, "Cy", f"join {id} as Cyrus")
    ask(system, "Ada", f"resend game {id}")
    letters = system.letters()
    assert "has not answered" not in to("Ada", letters).words
    letters += system.answer(to("Ben", letters), "accept")
    system.send(0, "dig a1")
    letters += system.letters()
    assert system.game.names == ("Player 1", "Player 2", "Player 3")
    for letter in letters:
        others = {"ben": "Benedict", "cy": "Cyrus"}.items()
        assert [
            n for who, n in others if not letter.to.startswith(who) and (n in letter.text or f"{who}@" in letter.text)
        ] == []
    assert b"Cyrus" not in system.export()
    resign(system, "Player 1", "Player 2")
    cy = [seat.email for seat in system.store.games.seats(id)].index("cy@example.org")
    assert f"Player {cy + 1} was Cyrus." in to("Ada", system.letters()).words
    erase(system, "Cy")
    assert [message.text for message in system.store.directory.messages(id) if "Cyrus" in message.text] == []


def test_the_organisers_anonymous_seat_is_not_always_the_same(system):
    games = [create(system, "Ada", "new anonymous treasure with 5 open seats") for _ in range(16)]
    assert len({seat.seat for id in games for seat in system.store.games.seats(id) if seat.email}) > 1


@pytest.mark.parametrize("dropout", ["forfeit", "bot"])
def test_a_substitute_and_another_dropout_contradict_each_other(system, dropout):
    new, option, substitute = (
        "new treasure with ben@example.org",
        f"option dropout {dropout}",
        "substitute sam@example.org",
    )
    refusal = f'With "dropout {dropout}" no seat is ever offered'
    assert refusal in ask(system, "Ada", f"{new}\n{option}\n{substitute}", fails=True)
    create(system, "Ada", f"{new}\n{substitute}")
    assert refusal in ask(system, "Ada", option, fails=True)
    assert system.game.timing.dropout == "replacement"


def test_a_substitute_cannot_be_added_to_a_game_of_forfeits(system):
    create(system, "Ada", "new treasure with ben@example.org\noption dropout forfeit")
    ask(system, "Ada", "substitute sam@example.org", fails=True)
    assert system.game.timing.dropout == "forfeit"
