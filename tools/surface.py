"""All that a program or a player may rely on, as lines that a later version may add to and never take from."""

import inspect
from dataclasses import fields
from importlib import import_module

from pbem.cli import main
from pbem.cli.settings import Settings
from pbem.service.commands.topics import WORDS
from pbem.web.api.routes import ROUTES
from tests.support.matches import SHIPPED, played

# The modules that a game may import. Of each, only the names in its `__all__` are public.
PUBLIC = {
    name: import_module(name)
    for name in (
        "pbem.engine",
        "pbem.engine.boards",
        "pbem.engine.parsing",
        "pbem.engine.parsing.english",
        "pbem.engine.parsing.shared",
        "pbem.engine.render",
        "pbem.playtest",
    )
}


def _arguments(name, function):
    yield name
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return
    for place, parameter in enumerate(parameters):
        is_named = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        yield f"{name}({'' if parameter.kind is parameter.KEYWORD_ONLY else place} {parameter.name * is_named})"


def _python():
    for module in PUBLIC.values():
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if not getattr(value, "__module__", "").startswith("pbem."):
                yield path
                continue
            yield from _arguments(path, value)
            for member, method in inspect.getmembers(value) if isinstance(value, type) else ():
                if not member.startswith("_") and (inspect.isfunction(method) or isinstance(method, property)):
                    yield from _arguments(f"{path}.{member}", method)


def surface():
    lines = {*_python(), *(f"setting {field.name}" for field in fields(Settings))}
    for name, command in main.commands.items():
        flags = (flag for parameter in command.params for flag in parameter.opts if flag.startswith("-"))
        lines |= {f"pbem {name}", *(f"pbem {name} {flag}" for flag in flags)}
    for route in ROUTES:
        lines |= {f"{route.method} {route.path}{query}" for query in ("", *(f"?{name}" for name in route.query))}
    lines |= {f"word {opener}" for word in WORDS for opener in word.openers}
    for ruleset in SHIPPED:
        game = played(ruleset, 0).game
        lines |= {f"{ruleset} order {word}" for verb in game.grammar.verbs for word in verb.words}
        lines |= {f"{ruleset} option {name}" for name in game.play.setup.options.__struct_fields__}
    return lines
