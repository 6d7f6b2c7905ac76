"""Whether a game has any secret, found without `scramble`. Only a game that has none may do without that hook."""

from collections.abc import Sequence

from pbem.engine.run import Play
from pbem.history.chain import Link
from pbem.history.events import outcome_of
from pbem.history.game import Game
from pbem.playtest.faults import reader_name, shortened
from pbem.playtest.leaks.paths import differences, written
from pbem.playtest.leaks.twins import playing


class SignsOfSecrets:
    def __init__(self) -> None:
        # In words; empty while there has been none.
        self.first = ""

    def note_views(self, play: Play) -> None:
        """A view hides nothing if the whole state can be imagined from it."""
        for reader in (*playing(play), None):
            imagined = play.ruleset.imagine(play.setup, play.ruleset.view(play.state, reader))
            if not self.first and imagined != play.state:
                path = next(differences(play.state, imagined), ())
                self.first = f"the view of {reader_name(reader)} hides state{written(path)}"

    def note_facts(self, game: Game, links: Sequence[Link]) -> None:
        outcomes = filter(None, (outcome_of(game.format.decode(link.body)) for link in links))
        for told in (told for outcome in outcomes for told in outcome.facts):
            if not self.first and told.to is not None:
                self.first = f"the fact {shortened(told.fact)} is secret"
