"""Where a rewind or a fork can sensibly go."""

from pbem.engine.render.report import listed
from pbem.history.game import Game
from pbem.history.reports import briefing
from pbem.service.transactions.unit_of_work import GameUpdate


def is_same_play(one: Game, other: Game) -> bool:
    return (one.play.pending, one.play.state) == (other.play.pending, other.play.state)


def before_last_move(update: GameUpdate) -> Game | None:
    """The game before the actor's own last answer or, failing that, before it last changed."""
    game = update.game
    own = 0 if update.seat is None else game.admin.last_answers.get(update.seat, 0)
    for position in range((own or game.position) - 1, 1, -1):
        past = update.service.game(game.id, position)
        if not past.play.pending.ending and not is_same_play(past, game):
            return past
    return None


def described(game: Game) -> str:
    """Words to follow "goes back to"."""
    where = f"turn {turn}" if (turn := game.turn) else "before the first turn"
    waiting = briefing.waiting_for(game)
    return f"{where}, with {listed(waiting)} to play" if waiting else where
