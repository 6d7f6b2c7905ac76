"""The open vote as one reader is shown it, with what a rewind would undo."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice

from pbem.engine.records import Seat, Told
from pbem.engine.render.report import Block, Example, Items, Paragraph, Section, counted, listed
from pbem.history import events
from pbem.history.chain import Link
from pbem.history.events import outcome_of
from pbem.history.game import Game
from pbem.history.reports import story
from pbem.history.reports.announcements import because, pace, proposal, proposer, when
from pbem.history.reports.seen import Reader
from pbem.service.audit import going_back
from pbem.service.core import Service

SEEN_SINCE = "What has been seen since"
_MOST_UNDONE = 8
_MOST_SEEN = 25


def sections(service: Service, game: Game, reader: Reader) -> tuple[Section, Section]:
    """The vote, and for a rewind the rolls and secrets that cannot be unseen. Either may be empty."""
    if not (vote := game.admin.voting.open):
        return Section("", []), Section("", [])
    awaited, seat = game.admin.voting.awaited, reader.seat
    rewind = Stakes(service, game, seat, vote.motion.to) if isinstance(vote.motion, events.Rewind) else None
    names = listed("you" if voter == seat else game.names[voter] for voter in awaited)
    voided = " Any new move voids it." if isinstance(vote.motion, events.Rewind | events.Ruling) else ""
    opening = "You propose" if vote.seat == seat else f"{proposer(game.names, vote.seat)} proposes"
    limits = f" {pace(vote.motion.timing)}" if isinstance(vote.motion, events.ChangePace) else ""
    blocks: list[Block] = [
        Paragraph(f"{opening} {proposal(game.names, vote.motion, reader.zone)}.{limits}{because(vote.reason)}"),
        *(rewind.undone() if rewind else ()),
        Paragraph(f"It needs a yes from {names} by {when(vote.until, reader.zone)}; silence is a no.{voided}"),
    ]
    if seat in awaited:
        blocks += [Example("vote yes"), Example("vote no")]
    elif seat == vote.seat:
        blocks += [Example("vote no", "to withdraw it")]
    return Section("The vote", blocks), Section(SEEN_SINCE, rewind.seen_since() if rewind else [])


class Stakes:
    """What a rewind would change, as far as one seat knows. To say whose secrets it holds would give some away."""

    def __init__(self, service: Service, game: Game, seat: Seat | None, to: int) -> None:
        self._game, self._seat, self._to = game, seat, to
        self._game_at, kept = partial(service.game, game.id), game.admin.live(to)
        self._links = service.store.events.links(
            game.id, min([to, *(at for _, at in game.admin.rewinds)]), game.position
        )
        self._lost, self._regained = dict[int, list[Told]](), dict[int, list[Told]]()
        for link in self._links:
            stays = any(link.position in stretch for stretch in kept)
            if stays == game.is_undone(link.position) and (outcome := outcome_of(game.format.decode(link.body))):
                known = [told for told in outcome.facts if told.reaches(seat)]
                (self._regained if stays else self._lost)[link.position] = known

    def undone(self) -> list[Block]:
        where, moves = going_back.described(self._game_at(self._to)), counted(len(self._lost), "move")
        lost = self._listed(f"This would be undone ({moves}):", self._told(self._lost.values()), _MOST_UNDONE)
        again = self._told(self._regained.values())
        return [
            Paragraph(f"The game would go back to {where}."),
            *(lost or [Paragraph(f"It would undo {moves}, of which you saw nothing.")]),
            *self._listed("This was undone before, and would stand again:", again, _MOST_UNDONE),
        ]

    def seen_since(self) -> list[Block]:
        links: Sequence[Link] = [link for link in self._links if link.position >= min(self._lost, default=0)]
        lost = (each for each in story.happenings(links, self._game_at) if each.link.position in self._lost)
        rolls = islice((line.text for each in lost for line in each.rolls(Reader(self._seat))), _MOST_SEEN + 1)
        secrets = self._told([told for told in move if told.to is not None] for move in self._lost.values())
        return [
            *self._listed("These rolls have been seen, and would be made afresh:", list(rolls), _MOST_SEEN, " dice"),
            *self._listed("These secrets have been shown to you:", secrets, _MOST_SEEN),
            Paragraph("Each of the others has seen their own secrets too, and cannot unsee them."),
        ]

    def _told(self, moves: Iterable[list[Told]]) -> list[str]:
        return story.told_to(self._game, self._seat, [told.fact for move in moves for told in move])

    def _listed(self, title: str, lines: list[str], most: int, only: str = "") -> list[Block]:
        more = [f'The rest is in the history: "log{only} from {self._to + 1}".'] * (len(lines) > most)
        return [Paragraph(title), Items([*lines[:most], *more])] if lines else []
