"""Words about a person's webhooks."""

from pbem.engine.render.report import Diagram, Example, Paragraph, Section
from pbem.service.commands.command import CommandCall, Word
from pbem.service.webhooks import registering


def _add(call: CommandCall) -> str:
    hook = registering.add(uow := call.uow, call["url"])
    if hook.format != "json":
        return registering.confirmation(hook)
    # The answer may be part of a report, which gets forwarded.
    blocks = Paragraph(f"The calls of webhook {hook.name} are signed with this secret:"), Diagram([hook.secret])
    uow.memo(uow.email, "Your webhook's secret", [Section("", [*blocks])], None)
    return f"Webhook {hook.name} is added. A letter of its own brings its secret."


def _list(call: CommandCall) -> str:
    hooks = registering.own(call.uow)
    lines = [Example(f"remove webhook {hook.name}", registering.described(call.uow, hook)) for hook in hooks]
    call.uow.answers.append(Section("Your webhooks", [*lines] or [Paragraph("You have none.")]))
    return "The list follows."


WEBHOOKS: list[Word] = [
    Word(
        ("add webhook", "add a webhook"),
        # A mail program may put the address in brackets, or repeat it in them.
        r"<?(?P<url>[^\s<>]+)>?(?: ?<\S+>)?",
        _add,
        "add webhook URL",
        "Have your chat or your program told when a game needs you.",
        near="",
    ),
    Word(("my webhooks", "list webhooks", "list my webhooks"), "", _list, "my webhooks", "List your webhooks."),
    Word(
        ("remove webhook", "delete webhook"),
        r"(?P<name>[a-z2-7]{8})",
        lambda call: registering.remove(call.uow, call["name"].lower()),
        "remove webhook ID",
        "Remove one of your webhooks.",
        near="",
    ),
]
