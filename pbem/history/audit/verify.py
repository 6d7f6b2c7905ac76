"""Check a history with no server: schemas, the chain, the seeds, every roll, and every move against the rules.

It takes one pass, and trusts nothing in the file that it can work out for itself.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

import msgspec
from msgspec import structs

from pbem.engine.dice import Shuffle, Stream, commitment, unpacked
from pbem.engine.render.report import Items, Paragraph, Section, counted, listed, listing
from pbem.history import events
from pbem.history.audit import receipts
from pbem.history.audit.disputes import Finding, Timeline
from pbem.history.audit.export import BadExport, BadPosition, Export, signature_of
from pbem.history.audit.fairness import Fairness
from pbem.history.audit.luck import Luck
from pbem.history.audit.senders import Senders
from pbem.history.chain import GENESIS, Link, chained
from pbem.history.events import Event, Outcome, outcome_of, type_of
from pbem.history.formats import Format, UnknownRuleset, format_of
from pbem.history.game import Game
from pbem.history.procedure import Procedure, Unsound, require
from pbem.history.reports.announcements import announcement, in_zone, when
from pbem.history.reports.briefing import headline
from pbem.history.reports.seen import changes_play
from pbem.history.rerun import made_again
from pbem.history.schemas import SchemaViolation

# What an operator can do to a game. An audit lists each, so that players can hold it against their letters.
_NOTABLE = (
    events.PaceChanged,
    events.OrganiserActed,
    events.Rewound,
    events.RulingMade,
    events.Forked,
    events.Reseeded,
    events.SeatChanged,
    events.DiceRetired,
)
# The clocks of two servers differ a little.
_CLOCK_SLIP = timedelta(hours=1)


@dataclass
class Audit:
    """What a sound history holds."""

    game: Game
    dice: int = 0
    shuffles: int = 0
    rerun: int = 0
    # Positions that could not be run again, by the version of the rules they claim.
    other_versions: dict[int, list[int]] = field(default_factory=dict)
    notable: list[str] = field(default_factory=list)
    luck: Luck = field(default_factory=Luck)
    fairness: Fairness = field(default_factory=Fairness)
    senders: Senders = field(default_factory=Senders)
    timeline: Timeline = field(default_factory=Timeline)
    # The position that last ended the game.
    ended_at: int = 0

    def sections(self, findings: Sequence[Finding] = (), zone: tzinfo = UTC) -> list[Section]:
        """`findings` are what became of a player's receipts."""
        game, rules = self.game, self.game.play.ruleset
        lines = [
            f"{counted(game.position, 'event')} fit their schemas and form one chain, up to the hash {game.head}",
            f"{self.dice} dice and {counted(self.shuffles, 'shuffle')} follow from the seed that was committed to.",
            f"{counted(self.rerun, 'outcome')} came out as recorded when the rules were run again.",
            *(
                f"NOT run again: {counted(len(positions), 'outcome')} from position {positions[0]} on, made under "
                f"version {version} of the rules. This is version {rules.version}."
                for version, positions in self.other_versions.items()
            ),
        ]
        if signature := self.timeline.signature:
            signed = when(signature.at, zone)
            lines.append(f"The key {receipts.fingerprint(signature.key)} signed this export on {signed}.")
        notable = [in_zone(line, zone) for line in self.notable]
        verdict = "intact, but not all of it could be run again" if self.other_versions else "sound"
        if failed := sum(finding.verdict != "holds" for finding in findings):
            verdict = f"in order by itself, but does NOT bear out {counted(failed, 'receipt')}: see the end"
        return [
            Section("", [Paragraph(self._result()), Paragraph(f"Its history is {verdict}."), Items(lines)]),
            self.senders.section(game, zone),
            Section("Changes from outside", [Items(notable) if notable else Paragraph("There were none.")]),
            self.fairness.section(game),
            self.luck.section(game.names),
            listing("Receipts", map(str, findings)),
        ]

    def _result(self) -> str:
        game = self.game
        players = listed(name + " (a bot)" * (seat in game.admin.bots) for seat, name in enumerate(game.names))
        opening = f"{game.play.ruleset.name} game {game.id}, between {players},"
        if not (ending := game.play.pending.ending):
            return f"{opening} is still running, so nobody has won."
        sent = " The operator sent the move that ended it." * (self.ended_at in self.senders.by_operator)
        return f"{opening} is finished. {headline(game, None)} {ending.reason}{sent}"


def audit(export: Export, heads: Sequence[str] = (), progress: Callable[[], None] = lambda: None) -> Audit:
    """Raises BadExport: a BadPosition, where there is one to name. Each of `heads` must begin some event's hash."""
    header, links = export.header, export.links
    try:
        auditor = _Auditor(format_of(header.ruleset), export)
    except UnknownRuleset as error:
        raise BadExport(f"The export cannot be checked here. {error}") from None
    for position, link in enumerate(links, 1):
        try:
            auditor.take(position, link)
        except Unsound as fault:
            raise BadPosition(position, str(fault)) from None
        except Exception as error:
            raise BadPosition(position, f"the rules cannot follow it ({type(error).__name__}).") from error
        progress()
    if export.fault:
        raise export.fault
    found = auditor.finish()
    for head in heads:
        if not any(link.hash.startswith(head) for link in links):
            raise BadExport(f"No position has the hash {head}. The history was cut short, rewritten, or is another's.")
    return found


class _Auditor:
    def __init__(self, format: Format, export: Export) -> None:
        self.format, self.header = format, export.header
        self.procedure, self.head = Procedure(), GENESIS
        self.found: Audit | None = None
        self.unchecked = 0
        self.latest: datetime | None = None
        self.kept: dict[int, Game] = {}
        self.targets = set(_glimpsed(export.links, "to", int, "rewound"))
        named = [*_glimpsed(export.links, "seed", str, "seed_revealed"), self.header.seed]
        named += _glimpsed(export.links, "retired", str, "forked", "reseeded")
        seeds = [bytes.fromhex(seed) for seed in named if len(seed) == 64 and not seed.strip("0123456789abcdef")]
        self.seeds = {commitment(seed): seed for seed in seeds}

    def take(self, position: int, link: Link) -> None:
        event = self._decoded(position, link)
        if self.found is None:
            require(isinstance(event, events.GameCreated), "a history begins with game_created.")
            assert isinstance(event, events.GameCreated)
            require(event.ruleset == self.header.ruleset, "its ruleset is not the header's.")
            self.found = Audit(Game.before(event))
        found, game = self.found, self.found.game
        self.procedure.check(game, event)
        base = self.kept[event.to].copy() if isinstance(event, events.Rewound) else game
        if outcome := outcome_of(event):
            self._check_outcome(found, base, event, outcome)
        found.senders.add(game, event)
        found.timeline.add(event, link.hash)
        found.game = game.folded(event, link, base)
        found.fairness.add(event, found.game)
        if found.game.play.pending.ending and changes_play(event):
            found.ended_at = position
        if position in self.targets:
            self.kept[position] = found.game.copy()
        if self.latest and event.at < self.latest - _CLOCK_SLIP:
            found.notable.append(
                f"Position {position}: The server's clock went back, from {when(self.latest)} to {when(event.at)}."
            )
        self.latest = event.at
        if isinstance(event, _NOTABLE) or _is_of_an_official(game, event):
            text = announcement(game.names, event) or "A stream of dice was retired unused."
            found.notable.append(f"Position {position}: {text}")

    def _decoded(self, position: int, link: Link) -> Event:
        require(link.position == position, f"the event here says it is number {link.position}; one is lost or moved.")
        self.head = chained(self.head, link.salt, link.body)
        require(link.hash == self.head, "its hash does not follow from its content and the hash before it.")
        try:
            self.format.check("event", json.loads(link.body))
            event = self.format.decode(link.body)
        except (SchemaViolation, msgspec.ValidationError) as error:
            raise Unsound(f"it does not fit its schema: {error}.") from None
        require((event.position, type_of(event)) == (position, link.type), "its line and its content disagree.")
        return event

    def _check_outcome(self, found: Audit, base: Game, event: Event, outcome: Outcome) -> None:
        game, dice_sources = found.game, found.game.admin.dice_sources.after(event)
        stream = game.admin.dice_sources.streams + 1
        require(outcome.stream in (None, stream), f"its dice should be stream {stream}, not {outcome.stream}.")
        require(bool(outcome.stream) or not outcome.rolls, "it has rolls, but no stream of dice.")
        if not (seed := self.seeds.get(dice_sources.commitment)):
            # The fault is best named where the wrong seed is given.
            self.unchecked = self.unchecked or event.position
            return
        self._check_rolls(found, Stream(seed, dice_sources.added, stream), outcome)
        if outcome.rules_version != game.play.ruleset.version:
            found.other_versions.setdefault(outcome.rules_version, []).append(event.position)
            return
        again = made_again(game, base, event, Stream(seed, dice_sources.added, stream)).event
        redone = outcome_of(again)
        assert redone
        for part in ("rolls", "stream", "facts", "results", "pending"):
            require(getattr(redone, part) == getattr(outcome, part), f"run again, the rules give other {part}.")
        require(structs.replace(again, outcome=outcome) == event, "it misstates what it answered, or who may know.")
        found.rerun += 1

    def _check_rolls(self, found: Audit, dice: Stream, outcome: Outcome) -> None:
        try:
            rolls = unpacked(outcome.rolls)
        except ValueError as error:
            raise Unsound(f"{error}.") from None
        for number, roll in enumerate(rolls, 1):
            if isinstance(roll, Shuffle):
                recorded, drawn = roll.order, tuple(dice.shuffle(len(roll.order)))
                found.shuffles += 1
            else:
                recorded, drawn = roll.faces, tuple(dice.throw(roll.sides) for _ in roll.faces)
                found.dice += len(drawn)
                found.luck.add(roll)
            if recorded != drawn:
                raise Unsound(f"roll {number} is recorded as {_few(recorded)}, but the seed gives {_few(drawn)}.")

    def finish(self) -> Audit:
        header, count = self.header, self.found.game.position if self.found else 0
        if not self.found or count < max(2, header.events):
            raise BadPosition(count + 1, f"the file ends here, and its header promises {max(2, header.events)} events.")
        game = self.found.game
        if count > header.events:
            raise BadPosition(header.events + 1, f"the header promises only {header.events} events.")
        if owed := self.procedure.owed(game):
            raise BadPosition(count + 1, f"the file ends here, but {owed} must follow.")
        if (game.head, game.id) != (header.head, header.game):
            raise BadPosition(count, "the header names another last hash, or another game.")
        if commitment(bytes.fromhex(header.seed)) != game.admin.dice_sources.commitment:
            raise BadExport("The header's seed is not the one that the game committed to.")
        if self.unchecked:
            raise BadPosition(self.unchecked, "the file does not hold the seed of its dice.")
        self.found.timeline.signature = signature_of(header)
        return self.found


def _is_of_an_official(game: Game, event: Event) -> bool:
    """Whether the organiser or the operator did it, or it settles what they proposed."""
    match event:
        case events.VoteOpened(seat=str()) | events.Resumed(by=str()) | events.DeadlinesExtended(cause="organiser"):
            return True
        case events.VoteClosed() if vote := game.admin.voting.open:
            return isinstance(vote.seat, str) and event.verdict != "decided"
    return False


def _few(numbers: tuple[int, ...]) -> str:
    return ",".join(map(str, numbers[:12])) + "..." * (len(numbers) > 12)


def _glimpsed(links: Sequence[Link], name: str, kind: type, *types: str) -> list[Any]:
    """A field of events that have not been checked yet."""
    bodies = (json.loads(link.body) for link in links if link.type in types)
    return [body[name] for body in bodies if isinstance(body, dict) and isinstance(body.get(name), kind)]
