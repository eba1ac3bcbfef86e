"""The rules of the page's <style> elements.

turbohtml's `StyleSheet` skips at-rules and parses every declaration, though only a few of a page's hundreds
of rules matter to text. So a sheet is cut into rules here, and turbohtml parses one when it is needed.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Literal

from turbohtml.cssom import StyleDeclaration

from webporter.convert.html.css.declarations import Declarations, read_declarations
from webporter.convert.html.css.selectors import split_list

When = Literal["always", "sometimes", "never"]  # On a screen.

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_BRACE_AS_TEXT = re.compile(r"""content: ?(["'])[^"'{}]{0,99}+[{}][^"']{0,99}+\1""")
_NEEDLESS_ESCAPE = re.compile(r"\\(?<!\\\\)(?=[g-zG-Z]|-[a-zA-Z])")  # `d\isplay` is `display`.
_DEEPEST = 5
_BLOCK = r"[^{}]*+(?:\{" * _DEEPEST + r"[^{}]*+" + r"\}?[^{}]*+)*+" * _DEEPEST
_AT_RULE = re.compile(rf"@(?<!\\@)([a-zA-Z-]++)([^{{}};@]*+)\{{({_BLOCK})\}}?")
_NESTING = re.compile(rf"\{{(?=[^}}]*\{{)({_BLOCK})\}}?")
_INNER_RULE = re.compile(rf"(?<![^{{}};])([^{{}};]*+)\{{({_BLOCK})\}}?")
_MOST_GROWTH = 10  # How many times longer a nested rule may get for its parent's selector.
_EVERY_SCREEN = re.compile(
    r"(?:only |screen|all|and|\s|\( ?min-(?:width|height): ?(?:[12]?\d?\d(?:px)?|\dr?em) ?\)"
    r"|\( ?max-width: ?(?:[3-9]\d{3}|\d{5,})px ?\))*+"
)


class Rule:
    def __init__(self, source: str, *, is_conditional: bool, order: int) -> None:
        head, _, self._block = source.rpartition("{")
        self.selectors = split_list(head.rpartition("{")[2].rpartition(";")[2])
        self.is_conditional = is_conditional or "{" in head
        self.order = order

    @cached_property
    def declarations(self) -> Declarations:
        return read_declarations(StyleDeclaration.parse(self._block))


class Rules:
    """All sheets as one text, with the conditional rules last. A rule is cut out when a search finds it."""

    def __init__(self, sheets: Iterable[tuple[str, str]]) -> None:
        """From each sheet's text and `media` attribute."""
        parts: dict[When, list[str]] = {"always": [], "sometimes": [], "never": []}
        for css, media in sheets:
            for noise in (_COMMENT, _BRACE_AS_TEXT, _NEEDLESS_ESCAPE):
                css = noise.sub("", css)
            for when, text in _ungrouped(css, _when_applies(media)):
                parts[when].append(_unnested(text) if when != "never" else "")
        self._text = "}".join([*parts["always"], *parts["sometimes"], ""])
        self._certain = sum(map(len, parts["always"])) + len(parts["always"])  # Where those end.
        # Of the same length. One wide character would make `str.lower` five times slower.
        self._lower = self._text.encode("latin-1", "replace").lower().decode("latin-1")
        self._made: dict[int, Rule] = {}

    def has(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self._lower))

    def search(self, pattern: re.Pattern[str], *, conditional: bool = False) -> Iterator[Rule]:
        """The rules whose text, in lower case, has the pattern. Conditional ones come only if asked for."""
        text, end, limit = self._text, 0, len(self._text) if conditional else self._certain
        while found := pattern.search(self._lower, end, limit):
            start, end = text.rfind("}", 0, found.start()) + 1, text.index("}", found.start())
            if start not in self._made:
                self._made[start] = Rule(text[start:end], is_conditional=start >= self._certain, order=start)
            yield self._made[start]


def _ungrouped(css: str, when: When, depth: int = 0) -> Iterator[tuple[When, str]]:
    position = 0
    for group in _AT_RULE.finditer(css) if when != "never" and depth < _DEEPEST else ():
        yield when, css[position : group.start()]
        inner = _when_group_applies(group[1].lower(), group[2].lower())
        yield from _ungrouped(group[3], when if inner == "always" else inner, depth + 1)
        position = group.end()
    yield when, css[position:]


def _unnested(css: str, depth: int = 0) -> str:
    """Each rule inside a rule is written out after it, with the full selector (CSS Nesting 1)."""
    pieces, position = [], 0
    for found in _NESTING.finditer(css) if depth < _DEEPEST else ():
        before, position = css[position : found.start()], found.end()
        parent = before.rpartition("}")[2].rpartition(";")[2].strip()
        parent = f":is({parent})" if "," in parent else parent
        inner = [
            f"{_within(parent, rule[1])}{{{rule[2]}}}"
            for rule in _INNER_RULE.finditer(found[1])
            if len(parent) * (rule[1].count(",") + rule[1].count("&") + 1) <= _MOST_GROWTH * len(rule[0])
        ]
        pieces += [before, "{", _INNER_RULE.sub("", found[1]), "}", _unnested("".join(inner), depth + 1)]
    return "".join([*pieces, css[position:]])


def _within(parent: str, selectors: str) -> str:
    return ",".join([each if "&" in each else f"& {each}" for each in split_list(selectors)]).replace(
        "&", parent
    )


def _when_group_applies(kind: str, condition: str) -> When:
    if kind == "media":
        return _when_applies(condition)
    if kind == "layer" or (kind == "supports" and "not" not in condition):
        return "always"
    return "sometimes" if kind in ("supports", "container", "scope") else "never"


@lru_cache
def _when_applies(media: str) -> When:
    queries = [query.strip() for query in media.lower().split(",")]
    if any(query == "not print" or _EVERY_SCREEN.fullmatch(query) for query in queries):
        return "always"
    is_unseen = all(query.removeprefix("only ").startswith(("print", "speech")) for query in queries)
    return "never" if is_unseen else "sometimes"
