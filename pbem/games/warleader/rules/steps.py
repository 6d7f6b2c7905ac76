"""The kind of step that can be followed without dice, which is how a whole mail is checked before any is rolled."""

from pbem.engine import Consequences, Context, Step
from pbem.games.warleader.model.state import State


class Foreseeable(Step, frozen=True):
    def follows(self, state: State) -> Consequences:
        """What comes of this step if no shot or blow lands and every spell works."""
        raise NotImplementedError

    def run(self, context: Context[State]) -> Consequences:
        return self.follows(context.state)
