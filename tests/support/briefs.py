"""What a letter says in place of the whole report."""

from pbem.engine.render.report import Section, as_text


def brief_of(desk, earlier, facts=()):
    """As plain text, the summary first."""
    brief = desk.ruleset.brief(desk, earlier, facts, desk.ruleset.report(desk))
    return f"{brief.summary}\n\n{as_text([Section('', brief.story), *brief.position])}"


def after(game, name, *moves):
    """The letter to a player after these moves, each the arguments of `when`, on one line."""
    scenario = getattr(game, "scenario", game)
    seat, facts = scenario.seat(name), []

    def desk():
        return scenario.desk(seat if scenario is not game else name)

    earlier = desk()
    for move in moves:
        game.when(*move)
        facts += [told.fact for told in scenario.last.facts if told.reaches(seat)]
    return " ".join(brief_of(desk(), earlier, facts).split())
