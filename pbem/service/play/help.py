"""The answers to `help`, `hint` and `card`."""

from pbem.engine.orders import UnknownName
from pbem.engine.parsing.requests import REQUESTS
from pbem.engine.records import Seat
from pbem.engine.render.report import WHY, Block, Example, Items, Paragraph, Section
from pbem.history.formats import installed
from pbem.history.game import Game
from pbem.history.reports import briefing
from pbem.service.commands.topics import TOPICS, help_on


def answers(game: Game, seat: Seat, requests: tuple[str, ...]) -> list[Section]:
    """`status` needs nothing here: the report always follows."""
    sections = []
    if "hint" in requests:
        orders = [Example(order, why and f"{WHY} {why}") for order, why in explained_hint(game, seat)]
        sections.append(Section("What the bot would do", orders or [Paragraph("Nothing is being asked of you.")]))
    if cards := [_card(game, request.removeprefix("card ")) for request in requests if request.startswith("card ")]:
        sections.append(Section("Looked up", [block for card in cards for block in card]))
    if "help" in requests:
        sections += _help(game)
    return sections


def _help(game: Game) -> list[Section]:
    """Only what is of use as the game stands."""
    topics = {"inviting": ["starting", "organising"], "finished": ["history", "starting"]}.get(game.status, ["table"])
    more = [Example(f"help {topic}", title) for topic, (title, _) in TOPICS.items() if topic not in topics]
    return [*([_orders(game)] if "table" in topics else []), *help_on(topics), Section("More help", more)]


def nothing_found(game: Game, seat: Seat) -> str:
    """For a text with no orders and none of the service's words."""
    if game.status == "finished":
        return 'The game is over. Write "rematch" for another like it, or "help" for ways to look back on it.'
    if game.status == "inviting":
        return 'Nothing was done. An invitation is answered by a line that is just "accept" or "decline".'
    if seat in game.admin.voting.awaited:
        return 'Nothing was done. A vote is a line that is just "vote yes" or "vote no".'
    others = ' Other players see only what you write after "say:".' * (len(game.people) > 1)
    prompt = game.prompt_for(seat)
    idle = f'"{prompt.question.default}" to answer as silence would, ' if prompt else ""
    return (
        f'No orders were found in your message, so nothing was done. Write "help" for a list of them, {idle}'
        f'"undo" to ask for your last move back, or "resign" to give up.{others}'
    )


def example(game: Game, seat: Seat) -> list[Block]:
    """An order that would work, for an answer that has no better one to offer."""
    sections = briefing.position(game, seat) if game.prompt_for(seat) else []
    orders = [block.order for section in sections for block in section.blocks if isinstance(block, Example)]
    return [Example(order) for order in orders[:1]]


def hint(game: Game, seat: Seat) -> str:
    return "\n".join(order for order, _ in explained_hint(game, seat))


def commented_hint(game: Game, seat: Seat) -> str:
    """For an order box. Each reason is above its order, so that the last line is still an order."""
    return "\n".join(f"{WHY} {why}\n{order}" if why else order for order, why in explained_hint(game, seat))


def explained_hint(game: Game, seat: Seat) -> list[tuple[str, str]]:
    """The normal bot's orders, each with its reason."""
    if not (prompt := game.prompt_for(seat)):
        return []
    rules, desk, default = game.play.ruleset, game.desk(seat), prompt.question.default
    orders = list(rules.bot(desk))
    # In the word that the question itself offers: "pass" or "ready" rather than "end".
    texts = [default] if orders == [game.grammar.parse(default)] else map(str, orders)
    return [(text, " ".join(why.split())) for text, why in zip(texts, rules.explain(desk, orders), strict=True)]


def _card(game: Game, name: str) -> list[Block]:
    assert game.grammar.lookup
    try:
        return [Paragraph(game.grammar.lookup(name))]
    except UnknownName as error:
        return [
            Paragraph(error.reason),
            *([Example(f"{game.grammar.lookup_word} {error.nearest}")] if error.nearest else []),
        ]


def _orders(game: Game) -> Section:
    grammar = game.grammar
    forms = [
        f'Form "{verb.usage}": {verb.summary}' + (f" (also {'/'.join(verb.words[1:])})" if verb.words[1:] else "")
        for verb in grammar.verbs
    ]
    if grammar.condition_usage:
        forms.append(f'Form "if CONDITION then ORDER else ORDER": a condition is one of {grammar.condition_usage}.')
    opening = (
        "Write one order a line, in any letter case. Parts in [brackets] may be left out. "
        "If one line is in doubt, none is carried out, and you are asked."
    )
    services = [f'Word "{word}": {summary}' for word, summary in REQUESTS.items() if word != "card" or grammar.lookup]
    services = [line.replace("card", grammar.lookup_word) for line in services]
    return Section("All the orders", [Paragraph(opening), Items(forms), Items(services)])


def introduction() -> Section:
    rulesets = {id: format.ruleset for id, format in installed().items()}
    games = [f"The game {rules.name} ({id}), for {rules.seat_range}: {rules.summary}" for id, rules in rulesets.items()]
    first = max(rulesets, key=lambda id: installed()[id].is_shipped)
    blocks: list[Block] = [
        Paragraph("This is a referee for slow games by mail. You get a letter, and you reply with your orders."),
        Items(games),
        Paragraph("To begin, send a line like one of these, with the game that you want:"),
        Example(f"new {first} with a bot"),
        Example(f"new {first} with Ben <ben@example.org>", "your friend is sent an invitation"),
    ]
    return Section("", blocks)


def welcome() -> list[Section]:
    """`help` for someone who writes about no game in particular."""
    how = Paragraph('Write one thing a line. A line about one of your games ends with "in game" and its id.')
    return [introduction(), Section("", [how]), *help_on(["starting", "mail", "organising"])]
