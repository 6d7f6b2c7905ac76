"""Steps that are called off if the action that they belong to is taken back halfway."""

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Context, Count, Step
from pbem.games.warlords.model.state import State


class Undoable(Step, frozen=True, kw_only=True):
    """`part_of` is its action's id. It is noted only while a card could take that action back."""

    part_of: Count = 0

    def proceed(self, context: Context[State]) -> Consequences:
        raise NotImplementedError

    def run(self, context: Context[State]) -> Consequences:
        if not self.part_of:
            return self.proceed(context)
        return [] if self.part_of in context.state.taken_back else parts_of(self.part_of, self.proceed(context))


def parts_of(action: int, consequences: Consequences) -> list[Consequence]:
    return [replace(item, part_of=action) if isinstance(item, Undoable) else item for item in consequences]
