import io
from random import Random

import pytest

from pbem.history.audit import export
from pbem.history.events import Rewind
from pbem.service.club import ratings, results, scoring
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.people import accounts, substitutions
from pbem.service.play.voting import votes
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage import StorageError, Store
from pbem.storage.copying import TABLES
from tests.support.club import address, ask, beats, erase, mail, person, rated, record, resign, send
from tests.support.system import HOUR, System


def rewind(system, id):
    system.id = id
    system.as_operator(lambda update: votes.propose(update, Rewind(2), "a slip"))


def rebuilt(system):
    scoring.rebuild(system.service)
    return rated(system)


@pytest.mark.parametrize("ruleset", ["warlords", "lshtg", "warleader"])
def test_a_resignation_counts_before_any_move_and_only_in_its_own_ruleset(system, ruleset):
    system.create(ruleset)
    resign(system, "Ben")
    assert (rated(system, ruleset), rated(system)) == ({"Ada": (1605, 1), "Ben": (1395, 1)}, {})


def test_with_many_seats_the_order_of_going_out_decides(system):
    beats(system, "Ada", "Di", "Cy", "Ben")
    table = rated(system)
    assert list(table) == ["Ada", "Ben", "Cy", "Di"]
    assert sum(rating - 1500 for rating, _ in table.values()) == 0
    assert [(game.place, game.outcome) for game in record(system, "Cy").recent] == [(3, "lost")]


@pytest.mark.both_databases
def test_equal_ratings_share_a_rank_wherever_a_page_ends(system):
    for winner, loser in ("Ada", "Ben"), ("Cy", "Di"), ("Eve", "Flo"):
        beats(system, winner, loser)
    system.work()
    for size in range(1, 7):
        pages = [ratings.table(uow := UnitOfWork(system.service, OPERATOR), "treasure", size=size)]
        while pages[-1].next:
            pages.append(ratings.table(uow, "treasure", pages[-1].next, size))
        assert [each.rank for page in pages for each in page.ratings] == [1, 1, 1, 4, 4, 4]


def test_a_draw_draws_ratings_together(system):
    beats(system, "Ada", "Ben")
    system.time += 60
    system.create("treasure")
    send(system, "Ada", "propose draw")
    send(system, "Ben", "vote yes")
    ada = record(system, "Ada")
    assert (ada.wins, ada.draws, ada.losses, 1500 < ada.rating < 1605) == (1, 1, 0, True)


def test_bots_forks_imports_and_abandoned_games_are_not_rated(system, tmp_path):
    system.create("treasure", "Ada", "Ben", "Bot")
    resign(system, "Ben", "Ada")
    system.create("treasure")
    send(system, "Ada", "propose abandon")
    send(system, "Ben", "vote yes")
    system.id = system.as_operator(lambda update: creating.fork(update, 2, invite=True)).row.id
    for name in ("Ada", "Ben"):
        ask(system, name, f"accept in game {system.id}")
    resign(system, "Ben")
    (tmp_path / "other").mkdir()
    beats(other := System(tmp_path / "other"), "Ada", "Ben")
    read, people = export.read(io.BytesIO(other.export())), [NewSeat(name, address(name)) for name in ("Ada", "Ben")]
    transact(system.service, OPERATOR, lambda uow: creating.imported(uow, read, other.audit(), people))
    other.store.close()
    assert [row.status for row in system.store.games.newest()] == ["finished"] * 4
    assert rated(system) == rebuilt(system) == {}


def test_losing_a_seat_by_silence_is_a_loss_whatever_the_bot_then_does(system):
    system.create("treasure", timing={"misses": 1})
    send(system, "Ada", "dig a1")
    system.wait(97, step=97)
    assert system.game.admin.bots.keys() == {1}
    if system.game.status != "finished":
        resign(system, "Ada")
    ben = record(system, "Ben")
    assert (ben.losses, ben.turns, ben.missed_turns, record(system, "Ada").wins) == (1, 1, 1, 1)


@pytest.mark.parametrize(("last", "winner"), [("sam", "Ada"), ("ben", "Ben")])
def test_a_substitute_is_not_rated_but_a_player_who_gets_the_seat_back_is(system, last, winner):
    system.create("treasure")
    for heir in NewSeat("Bot", bot=True), NewSeat("Heir", address(last)):
        system.as_operator(lambda update, heir=heir: substitutions.replace_player(update, 1, heir))
    resign(system, "Ada")
    assert (next(iter(rated(system))), system.store.results.ratings_of(address("Sam"))) == (winner, [])


def test_promptness_leaves_out_time_away(system):
    system.create("treasure", size=9)
    send(system, "Ben", "away for 10 days")
    system.time += 80 * HOUR
    send(system, "Ada", "dig a1")
    system.time += (240 - 80 + 6) * HOUR
    send(system, "Ben", "dig a1")
    if system.game.status != "finished":
        resign(system, "Ben")
    ada, ben = record(system, "Ada"), record(system, "Ben")
    assert [(each.turns, each.hours_a_turn, each.late_turns) for each in (ada, ben)] == [(1, 80, 1), (1, 6, 0)]


@pytest.mark.both_databases
def test_a_rewind_takes_a_result_back_and_all_that_followed_from_it(system):
    first = beats(system, "Ada", "Ben")
    beats(system, "Ben", "Cy")
    beats(system, "Cy", "Di")
    before = rated(system)
    rewind(system, first)
    after = rated(system)
    assert ("Ada" in after, after["Ben"], after["Di"] != before["Di"]) == (False, (1605, 1), True)
    assert after == rebuilt(system)
    resign(system, "Ada")
    assert (record(system, "Ben").wins, record(system, "Ada").games) == (2, 1)


def test_however_games_end_and_are_rewound_a_rebuild_changes_nothing(system):
    random, over = Random(3), []
    for _ in range(40):
        if over and random.random() < 0.25:
            rewind(system, over.pop(random.randrange(len(over))))
        else:
            system.time -= random.choice([0, 60, 200])
            over.append(beats(system, *random.sample(["Ada", "Ben", "Cy", "Di", "Eve"], random.choice([2, 2, 3]))))
        if random.random() < 0.6:
            scoring.catch_up(system.service)
    ratings = rated(system)
    assert sum(games for _, games in ratings.values()) == sum(len(system.service.game(id).names) for id in over)
    assert ratings == rebuilt(system)


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_game_counts_once_through_a_crash(system, monkeypatch, is_stored):
    beats(system, "Ada", "Ben")
    store = system.store.results.store

    def crash(*arguments):
        if is_stored:
            store(*arguments)
        raise StorageError("The connection is lost.")

    monkeypatch.setattr(system.store.results, "store", crash)
    with pytest.raises(StorageError):
        system.work()
    system.start()
    assert rated(system) == {"Ada": (1605, 1), "Ben": (1395, 1)}


@pytest.mark.both_databases
def test_erasure_leaves_no_name_or_address_and_changes_nobody_elses_rating(system):
    beats(system, "Zebedee", "Ben")
    beats(system, "Ben", "Cy")
    before = rated(system)
    beats(system, "Zebedee", "Di")
    erase(system, "Zebedee")
    after = rated(system)
    assert after == rebuilt(system) == {"Ben": before["Ben"], "Cy": before["Cy"], "Di": after["Di"]}
    assert record(system, "Ben").recent[1].opponents == ["A former player"]
    for table in ("participants", "results", "ratings", "people"):
        assert "zebedee" not in str(system.store.database.read(f"SELECT * FROM {table}")).lower()


def test_an_erasure_during_the_scoring_is_not_undone_by_it(system, monkeypatch):
    beats(system, "Zebedee", "Ben")
    of = results.of

    def overtaken(service, id):
        monkeypatch.setattr(results, "of", of)
        found = of(service, id)
        erase(system, "Zebedee")
        return found

    monkeypatch.setattr(results, "of", overtaken)
    assert (rated(system), system.store.directory.person(address("Zebedee"))) == ({"Ben": (1395, 1)}, None)


@pytest.mark.both_databases
def test_a_record_follows_a_change_of_address_and_joins_the_one_there(system):
    beats(system, "Ada", "Ben")
    beats(system, "Lovelace", "Cy")
    rated(system)
    transact(system.service, person("Lovelace"), lambda uow: accounts.move(uow, address("Ada"), address("Lovelace")))
    ratings = rated(system)
    assert (ratings["Lovelace"][1], "Ada" in ratings, ratings == rebuilt(system)) == (2, False, True)


def test_a_damaged_game_holds_up_no_other(system):
    damaged = beats(system, "Ada", "Ben")
    beats(system, "Cy", "Di")
    system.store.database.run("DELETE FROM stored_events WHERE originator_id = ? AND originator_version = 2", damaged)
    assert f"[pbem] The result of game {damaged} could not be counted" in [each.subject for each in system.letters()]
    assert list(rated(system)) == ["Cy", "Di"]


def test_a_backup_holds_the_clubs_tables(system, tmp_path):
    beats(system, "Ada", "Ben")
    rated(system)
    system.store.copy_into(copy := Store(tmp_path / "copy"))
    assert copy.results.ratings_of(address("Ada")) == system.store.results.ratings_of(address("Ada")) != []
    names = copy.database.read("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    assert {name for (name,) in names} - set(TABLES) == {"snapshots", "own_games"}
    copy.close()


def test_ratings_and_records_by_mail(system):
    beats(system, "Ada", "Ben")
    system.letters()
    [letter] = mail(system, "Zoe", "ratings treasure\nrecord of ada\nmy record")
    for words in ("1st, Ada: 1605?, after 1 game", "Won against Ben in game", "You have finished no rated game yet."):
        assert words in letter.words
    assert "ada@" not in letter.text
