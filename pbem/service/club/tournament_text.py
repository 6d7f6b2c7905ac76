"""A tournament in words, for its letters, its page and the command line."""

from datetime import tzinfo

from pbem.engine.render.report import Block, Items, Paragraph, Row, Section, Table, counted, listed
from pbem.history.reports.announcements import pace, when
from pbem.service.club.list_text import chosen_options, ordinal, ruleset_name
from pbem.service.club.tournament import Bye, Standing, TournamentGame, TournamentState, TournamentSummary

FORMATS = {"round_robin": "round robin", "swiss": "Swiss tournament"}
_STATES = {"invited": "has not answered", "declined": "has declined", "playing": "is in", "withdrawn": "has left"}


def kind(it: TournamentSummary) -> str:
    return f"a {FORMATS[it.format]} of {ruleset_name(it.ruleset)}"


def stage(it: TournamentSummary) -> str:
    words = {"inviting": "Its invitations are out.", "finished": "It is over.", "cancelled": "It was called off."}
    return words.get(it.status, f"Round {it.round} of {it.rounds} is under way.")


def headline(it: TournamentState, zone: tzinfo) -> str:
    if it.expires:
        return f"It begins once all have answered, or on {when(it.expires, zone)} with those who have accepted."
    if it.status != "finished":
        return stage(it)
    first = [each.name for each in it.standings if each.rank == 1]
    return f"{first[0]} has won it." if len(first) == 1 else f"{listed(first)} share first place."


def terms(it: TournamentState) -> list[Block]:
    rounds = (
        "Everyone plays everyone once." if it.format == "round_robin" else "Each round pairs players of like scores."
    )
    rounds += f" There {'is' if it.rounds == 1 else 'are'} {counted(it.rounds, 'round')}." if it.rounds else ""
    options = chosen_options(it.ruleset, it.options)
    return [
        Paragraph(f"It is {kind(it)}{f', with {options}' * bool(options)}. {rounds}"),
        Paragraph("A win is worth 1 point, and a draw half a point. The games are rated."),
        Paragraph(f"{pace(it.timing)} Whoever loses that way is out of the tournament."),
    ]


def players(it: TournamentState) -> list[Block]:
    return [Items([f"{each.name} {_STATES[each.state]}." for each in it.players])]


def standings(it: TournamentState) -> list[Block]:
    def row(each: Standing) -> Row:
        name, tally = f"{each.name}{' (left)' * each.withdrawn}", f"{each.wins}-{each.draws}-{each.losses}"
        ties = each.buchholz if it.format == "swiss" else each.sonneborn_berger
        points = f"{each.points:g} point{'s' * (each.points != 1)}"
        # What the games do not account for.
        byes = round(each.points - each.wins - each.draws / 2)
        games, more = (
            f"won {each.wins}, drew {each.draws}, lost {each.losses}",
            f", {counted(byes, 'bye')}" * bool(byes),
        )
        line = f"{ordinal(each.rank)}, {name}: {points} ({games}{more})."
        return Row(line, [f"{each.rank}. {name}", f"{each.points:g}", tally + more, f"{ties:g}"])

    ties = "Buchholz" if it.format == "swiss" else "S-B"
    return [Table(["Player", "Points", "W-D-L", ties], list(map(row, it.standings)))] if it.standings else []


def game_line(game: TournamentGame) -> str:
    one, other = game.players
    if "won" in game.outcomes:
        return f"{one} beat {other}." if game.outcomes[0] == "won" else f"{one} lost to {other}."
    state = "are playing" if not game.outcomes else "drew" if "drew" in game.outcomes else "abandoned their game"
    return f"{one} and {other} {state}."


def bye_line(bye: Bye) -> str:
    return f"{bye.name} wins unplayed, since {bye.opponent} has left." if bye.opponent else f"{bye.name} has a bye."


def round_of(it: TournamentState, round: int) -> Section:
    lines = [f"Game {game.id}: {game_line(game)}" for game in it.games if game.round == round]
    return Section(f"Round {round}", [Items([*lines, *(bye_line(bye) for bye in it.byes if bye.round == round)])])


def report(it: TournamentState, zone: tzinfo) -> list[Section]:
    return [
        Section(it.name, [Paragraph(headline(it, zone)), *terms(it)]),
        Section("The standings", standings(it)) if it.standings else Section("The players", players(it)),
        *(round_of(it, round) for round in range(it.round, 0, -1)),
    ]
