"""What the tests of cards that change shape share."""


def figures(game, id):
    now = game.traits(id)
    return game[id].life, now.strength.figure, now.speed.figure


def next_round(game):
    return game.when("ada", "end").when("ben", "end")
