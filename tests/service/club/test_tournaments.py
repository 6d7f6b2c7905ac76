import pytest

from pbem.history.events import Rewind, Timing
from pbem.service.club import entering, rounds, scoring
from pbem.service.errors import Missing
from pbem.service.lobby.plans import Plan
from pbem.service.lobby.seat_specs import BadGame
from pbem.service.play.voting import votes
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage import StorageError
from tests.support.club import ask, beats, create, erase, hold, mail, person, rated, resign, send, state
from tests.support.system import to

NAMES = ["Ada", "Ben", "Cy", "Di", "Eve"]


def running(system, id):
    return [game for game in state(system, id).games if not game.outcomes]


def play_round(system, id):
    """Whoever is first in the alphabet wins."""
    for game in running(system, id):
        system.id = game.id
        resign(system, max(game.players))
    return [letter for letter in system.letters() if "Cup" in letter.subject]


def play_out(system, id):
    while running(system, id):
        letters = play_round(system, id)
    return letters


def points(system, id):
    return [(each.name, each.points) for each in state(system, id).standings]


def invited(system, text="new round robin of treasure with ben@example.org, cy@example.org and di@example.org"):
    letters = mail(system, "Ada", f"{text}\ntitle Cup")
    return entering.own_tournaments(UnitOfWork(system.service, person("Ada")))[0][0].id, letters


@pytest.mark.both_databases
def test_a_round_robin_runs_by_itself_and_writes_to_everyone_each_round(system):
    id = hold(system, NAMES)
    system.letters()
    for round in range(2, 6):
        letters = play_round(system, id)
        assert {to(name, letters).subject for name in NAMES} == {f"[pbem] Cup: round {round}"}
        assert sum("You have a bye." in letter.words for letter in letters) == 1
    letters = play_round(system, id)
    assert all("Ada has won it." in to(name, letters).words for name in NAMES)
    assert points(system, id) == list(zip(NAMES, [4, 3, 2, 1, 0], strict=True))
    assert (state(system, id).status, rated(system)["Cy"][1], system.wait(24 * 9, 72)) == ("finished", 4, [])


def test_a_swiss_is_seeded_by_rating_and_its_bye_is_worth_a_point(system):
    beats(system, "Eve", "Ada")
    id = hold(system, NAMES, "swiss")
    first = state(system, id)
    assert ([game.players for game in first.games], first.byes[0].name) == ([["Eve", "Cy"], ["Di", "Ben"]], "Ada")
    play_out(system, id)
    assert (state(system, id).rounds, points(system, id)[0], sum(dict(points(system, id)).values())) == (
        3,
        ("Ada", 3),
        9,
    )


@pytest.mark.parametrize(("motion", "each"), [("draw", 0.5), ("abandon", 0)])
def test_players_who_are_level_share_first_place(system, motion, each):
    system.id = state(system, id := hold(system, NAMES[:2])).games[0].id
    send(system, "Ada", f"propose {motion}")
    send(system, "Ben", "vote yes")
    assert any("Ada and Ben share first place." in letter.words for letter in system.letters())
    assert points(system, id) == [("Ada", each), ("Ben", each)]


@pytest.mark.parametrize("format", ["round_robin", "swiss"])
def test_a_tournament_ends_even_if_nobody_ever_plays(system, format):
    id = hold(system, NAMES, format, timing=Timing(misses=1), options={"size": 9})
    system.wait(24 * 30, step=48)
    assert state(system, id).status == "finished"


def test_a_silent_player_forfeits_once_and_later_opponents_win_unplayed(system):
    id = hold(system, NAMES[:4], timing=Timing(misses=1))
    first, other = state(system, id).games
    system.id = other.id
    resign(system, max(other.players))
    system.id = first.id
    assert first.players == ["Ada", "Di"]
    send(system, "Di", "dig a1")
    system.wait(97, step=97)
    play_out(system, id)
    assert points(system, id) == [("Ben", 3), ("Cy", 2), ("Di", 1), ("Ada", 0)]
    assert sum("Ada" in game.players for game in state(system, id).games) == 1


def test_whoever_withdraws_finishes_their_game_and_is_paired_no_more(system):
    id = hold(system, NAMES[:4], "swiss")
    letter = next(each for each in system.letters() if each.to.startswith("ada") and "Cup" in each.subject)
    assert "no further round" in system.answer(letter, letter.examples[0])[0].words
    play_out(system, id)
    assert [game.round for game in state(system, id).games if "Ada" in game.players] == [1]
    assert [each.name for each in state(system, id).standings if each.withdrawn] == ["Ada"]


@pytest.mark.both_databases
def test_standings_follow_a_rewind_and_a_rebuild_changes_and_sends_nothing(system):
    play_out(system, id := hold(system, NAMES[:3]))
    before = state(system, id)
    system.store.results.drop()
    assert (system.letters(), state(system, id)) == ([], before)
    system.id = next(game.id for game in before.games if set(game.players) == {"Ada", "Ben"})
    system.as_operator(lambda update: votes.propose(update, Rewind(2), "a slip"))
    system.letters()
    assert (state(system, id).status, dict(points(system, id))["Ada"]) == ("playing", 1)
    resign(system, "Ada")
    assert "Ben has won it." in to("Cy", system.letters()).words
    assert (state(system, id).status, len(state(system, id).games)) == ("finished", 3)


def test_a_round_begins_once_even_if_its_commit_seemed_to_fail(system, monkeypatch):
    id, commit = hold(system, NAMES[:4]), system.store.commit
    for game in running(system, id):
        system.id = game.id
        resign(system, game.players[0])
    scoring.catch_up(system.service)

    def lost_answer(changes):
        commit(changes)
        raise StorageError("The connection is lost.")

    monkeypatch.setattr(system.store, "commit", lost_answer)
    with pytest.raises(StorageError):
        rounds.tend_all(system.service)
    system.start()
    assert sum(letter.subject.endswith("round 2") for letter in system.letters()) == 4
    assert system.store.games.count() == 4


def test_a_players_tournament_invites_first(system):
    id, letters = invited(system)
    with pytest.raises(Missing):
        entering.find(UnitOfWork(system.service, person("Zoe")), id)
    assert ["cy@" in to("Ben", letters).text, system.store.games.count()] == [False, 0]
    system.answer(to("Ben", letters), "Yes please!")
    system.answer(to("Cy", letters), "decline")
    assert state(system, id).status == "inviting"
    ask(system, "Di", f"accept tournament {id} as Diana")
    assert [each.name for each in state(system, id).players] == ["Ada", "Ben", "Diana"]
    assert "cy@example.org" not in [letter.to for letter in system.letters()]
    assert "has begun already" in ask(system, "Cy", f"accept tournament {id}", fails=True)
    assert "has begun already" in ask(system, "Ada", "cancel tournament", fails=True)
    assert "Round 1" in ask(system, "Zoe", f"tournament {id}")


@pytest.mark.parametrize(("accepting", "status"), [([], "cancelled"), (["Ben"], "playing")])
def test_after_a_week_it_begins_with_those_who_accepted_if_they_are_enough(system, accepting, status):
    id, letters = invited(system)
    for name in accepting:
        system.answer(to(name, letters), "accept")
    system.wait(7 * 24 - 1, step=48)
    assert state(system, id).status == "inviting"
    system.wait(2)
    assert (state(system, id).status, system.store.directory.awaited_from("cy@example.org")) == (status, [])


def test_invitations_sent_while_the_clock_was_ahead_still_expire_in_a_week(system):
    system.time += 400 * 24 * 3600
    id, _ = invited(system)
    system.time -= 400 * 24 * 3600
    system.store.heartbeat.set_back(system.time)
    system.wait(8 * 24, step=96)
    assert state(system, id).status == "cancelled"


def test_only_its_organiser_starts_it_early(system):
    id, _ = invited(system)
    assert "Fewer than two" in ask(system, "Ada", "start tournament", fails=True)
    ask(system, "Ben", "accept tournament")
    assert "Only the organiser" in ask(system, "Ben", f"start tournament {id}", fails=True)
    assert "with the 2 players" in ask(system, "Ada", f"start tournament {id}")


def test_its_organiser_has_no_power_over_its_games(system):
    invited(system, "new treasure tournament with ben@example.org")
    ask(system, "Ben", "accept tournament")
    assert "Only the organiser" in ask(system, "Ada", "replace Ben with bot", fails=True)


@pytest.mark.both_databases
def test_erasure_resigns_the_game_and_takes_the_name_from_the_standings(system):
    id = hold(system, ["Ada", "Ben", "Cy", "Zebedee"])
    erase(system, "Zebedee")
    system.letters()
    play_out(system, id)
    assert points(system, id) == [("Ada", 3), ("Ben", 2), ("Cy", 1), ("A former player", 0)]
    for table in ("tournaments", "entrants", "results"):
        assert "zebedee" not in str(system.store.database.read(f"SELECT * FROM {table}")).lower()


@pytest.mark.parametrize(
    ("names", "more", "reason"),
    [
        (["Ada"], {}, "takes 2 to 32 players, not 1"),
        (["Ada", "ADA"], {}, "the same address"),
        (NAMES, {"rounds": 3}, "Only a Swiss"),
        (NAMES, {"format": "swiss", "rounds": 6}, "1 to 5 rounds"),
        (NAMES, {"timing": Timing(dropout="replacement")}, "forfeits"),
        (NAMES, {"options": {"colour": 1}}, "options are wrong"),
    ],
)
def test_a_tournament_that_cannot_be_held_is_refused_at_once(system, names, more, reason):
    with pytest.raises(BadGame, match=reason):
        hold(system, names, **more)
    assert system.letters() == []


@pytest.mark.parametrize(
    ("text", "format", "count"),
    [
        ("new Swiss tournament of Treasure with ben@example.org, cy@example.org\nrounds 2", "swiss", 2),
        ("Could we have a round-robin treasure tournament with ben@example.org?", "round_robin", None),
        ("new tournament: treasure with ben@example.org", "round_robin", None),
    ],
)
def test_the_ways_to_ask_for_one(system, text, format, count):
    found = state(system, invited(system, text)[0])
    assert (found.name, found.format, found.rounds) == ("Cup", format, count)


def test_whoever_has_not_answered_gets_one_reminder_and_may_answer_it(system):
    ask(system, "Ada", "new round robin of treasure with ben@example.org and cy@example.org")
    id = system.store.tournaments.inviting("cy@example.org")[0].id
    system.answer(to("Ben", system.letters()), "accept")
    assert system.wait(5 * 24 - 1, step=48) == []
    [reminder] = system.wait(2)
    assert (reminder.to, "a reminder" in reminder.subject) == ("cy@example.org", True)
    assert system.wait(46, step=24) == []
    system.answer(reminder, "accept")
    assert len(state(system, id).standings) == 3


def test_an_invitation_is_answered_as_a_games_is_and_no_game_takes_the_answer(system):
    game = create(system, "Ada", "new treasure with ben@example.org")
    id, letters = invited(system)
    declined = to("Ben", system.answer(to("Ben", letters), "Not this time, sorry"))
    assert state(system, id).players[1].state == "declined"
    system.answer(declined, "accept as Benny\ntimezone Paris")
    system.answer(to("Cy", letters), "decline")
    system.answer(to("Cy", letters), "I have changed my mind.\naccept")
    assert [(each.name, each.state) for each in state(system, id).players[1:3]] == [
        ("Benny", "playing"),
        ("Cy", "playing"),
    ]
    assert system.store.directory.person("ben@example.org").zone == "Europe/Paris"
    assert Plan.of(system.service.row(game)).answers == ["accepted", "invited"]


def test_the_standings_name_the_bye_that_a_point_came_from(system):
    id = hold(system, ["Ada", "Ben", "Cy"], "swiss")
    answer = ask(system, "Ada", f"tournament {id}")
    assert (answer.count("1 point (won 0, drew 0, lost 0, 1 bye)"), answer.count("1 bye")) == (1, 1)


def test_an_invitation_does_not_run_out_before_its_letter_has_left(system):
    id = hold(system, ["Ada", "Ben"], invite=True)
    system.work()
    system.time += 8 * 24 * 3600
    system.work()
    assert state(system, id).status == "inviting"


def test_the_invitation_names_an_organiser_who_does_not_play(system):
    text = "new round robin of treasure with ben@example.org and cy@example.org\nnot playing\ncall me Ann of Cleves"
    assert "Ann of Cleves invites you" in to("Ben", invited(system, text)[1]).words
