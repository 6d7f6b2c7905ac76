"""Work out which HTML elements are struck out or hidden, by their tags, their own style and the style sheets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from pbem.mail.reading.errors import UnreadableMail

TOO_MUCH = "The mail has too much formatting to read. Please send it as plain text."
# A quick look at the source, which most mail fails.
MAY_STRIKE = re.compile(r"<(?:s|strike|del)[\s/>]|line-through", re.I)
_ZERO = r"0*+\.?0*+(?<=0)(?:[a-z]{2,3}|%)?(?![\w.])"
MAY_HIDE = re.compile(rf"display\s*:\s*none|hidden|(?:opacity|font-size)\s*:\s*{_ZERO}", re.I)
FORMATTING_TAGS = "[abisu]|big|code|em|font|nobr|small|strike|strong|tt"

_DECLARATION = re.compile(
    r"(?:^|;) ?(display|visibility|opacity|overflow|(?:max-)?height|white-space|font-size|text-decoration)"
    r"(?:-line)? ?: ?([^;!]*)"
)
_COMPOUND = re.compile(r"(>?) ?((?:[^ >\[]|\[[^\]]*\])+)")
_LONGEST_SHEETS = 300_000
_MOST_STEPS = 200
_MOST_MATCHES = 200_000


class Look(NamedTuple):
    struck: bool = False
    hidden: bool = False
    # Set in type of no size, which an element inside may undo.
    shrunk: bool = False
    preformatted: bool = False
    # The steps of selectors that an element inside may take next: at any depth, or as a child.
    reached: frozenset[int] = frozenset()
    reached_by_parent: frozenset[int] = frozenset()


class _Step(NamedTuple):
    """The `p` or the `.old` of `.old p`."""

    number: int
    first: bool
    child: bool
    # Those of the rule, on a selector's last step.
    declarations: dict[str, str]


class Styles:
    """Selectors are matched a step at a time, since the parser's own matching backtracks for minutes on a deep page."""

    def __init__(self, page: LexborHTMLParser) -> None:
        self._steps: dict[int, list[_Step]] = defaultdict(list)
        sheets = [node.text() for node in page.css("style") if _is_for_screens(node.attributes.get("media") or "")]
        sheets = [sheet for sheet in dict.fromkeys(sheets) if MAY_STRIKE.search(sheet) or MAY_HIDE.search(sheet)]
        if sum(map(len, sheets)) > _LONGEST_SHEETS:
            raise UnreadableMail(TOO_MUCH)
        number = matches = 0
        for selector, declarations in (rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet))):
            compounds = _COMPOUND.findall(selector)
            for index, (child, compound) in enumerate(compounds):
                nodes = _matching(page, compound)
                number, matches = number + 1, matches + len(nodes)
                if number > _MOST_STEPS or matches > _MOST_MATCHES:
                    raise UnreadableMail(TOO_MUCH)
                step = _Step(number, not index, bool(child), declarations if index == len(compounds) - 1 else {})
                for node in nodes:
                    self._steps[node.mem_id].append(step)

    def look(self, node: LexborNode, parent: Look) -> Look:
        attributes = node.attributes
        steps = [
            step
            for step in self._steps.get(node.mem_id, ())
            if step.first or step.number in (parent.reached_by_parent if step.child else parent.reached)
        ]
        style = {"text-decoration": "line-through"} if node.tag in ("s", "strike", "del") else {}
        style |= {"display": "none"} if "hidden" in attributes else {}
        for step in steps:
            style |= step.declarations
        own = attributes.get("style") or ""
        style |= _declarations(own)
        may_set_size = "font" in own.lower() or "class" in attributes or "size" in attributes
        following = frozenset(step.number + 1 for step in steps)
        return Look(
            struck=parent.struck or _strikes(style),
            hidden=_hides(style),
            shrunk=_is_zero(style, "font-size") or (parent.shrunk and not may_set_size),
            preformatted=parent.preformatted or node.tag == "pre" or style.get("white-space", "").startswith("pre"),
            reached=parent.reached | following if following else parent.reached,
            reached_by_parent=following,
        )


def _rules(rules: list[Any]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each selector that strikes or hides, but for those that look at siblings or take arguments."""
    for rule in rules:
        if rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            if _is_for_screens(tinycss2.serialize(rule.prelude)):
                yield from _rules(tinycss2.parse_rule_list(rule.content))
        elif rule.type == "qualified-rule":
            style = _declarations(tinycss2.serialize(rule.content))
            if _strikes(style) or _hides(style) or _is_zero(style, "font-size"):
                selectors = tinycss2.serialize(token for token in rule.prelude if token.type != "comment")
                selectors = " ".join(re.sub(r"\([^()]*\)", "(", selectors).split())
                simple = [one for one in selectors.split(",") if len(one) < 300 and not re.search(r"[(+]|~(?!=)", one)]
                yield from ((selector.strip(), style) for selector in simple)


def _matching(page: LexborHTMLParser, compound: str) -> list[LexborNode]:
    try:
        # Such tags have been renamed before parsing.
        return page.css(re.sub(rf"(?i)^({FORMATTING_TAGS})(?![\w-])", r"[data-tag=\1 i]", compound))
    except SelectolaxError:
        return []


def _is_for_screens(media: str) -> bool:
    """Whatever their size."""
    return any(query.strip() in ("", "all", "screen", "only screen") for query in media.lower().split(","))


def _declarations(text: str) -> dict[str, str]:
    text = " ".join(re.sub(r"(?s)/\*.*?(?:\*/|$)", "", text.lower()).split())
    return {name: value.strip() for name, value in _DECLARATION.findall(text)}


def _strikes(style: dict[str, str]) -> bool:
    return "line-through" in style.get("text-decoration", "")


def _hides(style: dict[str, str]) -> bool:
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or _is_zero(style, "opacity")
        or (style.get("overflow") == "hidden" and (_is_zero(style, "height") or _is_zero(style, "max-height")))
    )


def _is_zero(style: dict[str, str], name: str) -> bool:
    return name in style and bool(re.fullmatch(_ZERO, style[name]))
