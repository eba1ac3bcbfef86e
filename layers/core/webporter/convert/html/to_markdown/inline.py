"""One line of text: runs with their styles, shaped so that Markdown reads them as they were meant."""

import unicodedata
from itertools import groupby
from string import punctuation

from turbohtml import Element

from webporter.convert.html.to_markdown.spacing import are_apart
from webporter.convert.html.to_markdown.writer import Node
from webporter.text.invisible import without_invisible

Style = tuple[str, str]  # A tag, and its URL or mark if it has one.
Styles = tuple[Style, ...]  # Outermost first.
Run = tuple[str, Styles]

_ATTRIBUTES = {"a": "href", "math": "mark"}
_EMPHASIS = ("strong", "em", "del")
_BREAK: Styles = (("br", ""),)


class Line:
    """Collapses white space as a browser does, and keeps it outside the styles that it borders."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.gap = ""  # What parts the last run from the next: "", " " or "\n".
        self.seam: tuple[Element, Element] | None = (
            None  # Set where one element has just ended and another begins.
        )

    def add(self, text: str, styles: Styles) -> bool:
        """Says whether there was anything to see."""
        text = without_invisible(text.replace("\n", " "))
        if text[:1].isspace():
            self.space()
        words = text.strip()
        if "  " in words or not words.isprintable():  # No other white space is printable.
            words = " ".join(words.split())
        if not words:
            return False
        if self.runs:
            self._join(words, styles)
        self.runs.append((words, styles))
        self.gap, self.seam = " " if text[-1].isspace() else "", None
        return True

    def space(self) -> None:
        self.gap = self.gap or " "

    def _join(self, words: str, styles: Styles) -> None:
        last, last_styles = self.runs[-1]
        if self.gap == "\n":
            self.runs.append(("\n", _BREAK))
        elif self.gap or (self.seam and are_apart(last, words, *self.seam)):
            shared = 0
            for old, new in zip(last_styles, styles, strict=False):
                if old != new or old[0] in ("code", "img", "math", "note"):
                    break
                shared += 1
            self.runs.append((" ", styles[:shared]))

    def parts(self) -> list[Node | str]:
        return _nodes(self.runs, 0)


def _nodes(runs: list[Run], depth: int) -> list[Node | str]:
    if len(runs) == 1 and len(runs[0][1]) == depth:
        return [runs[0][0]]
    if len(runs) == 1 and (style := runs[0][1][depth])[0] == "a":  # As every item of a menu is.
        return [Node("a", _nodes(runs, depth + 1), href=style[1])]
    groups = [(key, list(group)) for key, group in groupby(runs, lambda run: run[1][depth : depth + 1])]
    nodes: list[Node | str] = []
    text: list[str] = []
    for index, (key, group) in enumerate(groups):
        if not key:
            text += [words for words, _ in group]
            continue
        tag, value = key[0]
        parts: list[Node | str]
        if tag in ("br", "img"):
            parts = [Node(tag, alt=group[0][0], src=value)]
        else:
            parts = _nodes(group, depth + 1)
            before = text[-1][-1] if text else _edge(nodes)
            after = _first(*groups[index + 1]) if index + 1 < len(groups) else " "
            if tag == "sup":
                parts = [Node(tag, parts, runs_on="yes" * after.isalnum())]
            elif tag not in _EMPHASIS or _flanks(before, parts, after):
                parts = [Node(tag, parts, **({_ATTRIBUTES[tag]: value} if tag in _ATTRIBUTES else {}))]
            elif any(("del", "") in styles[depth:] for _, styles in group):
                # Struck text that lost its marks would say the opposite.
                parts = [" ", Node(tag, parts), " "]
        _append(nodes, text, parts)
    return [*nodes, "".join(text)] if text else nodes


def _append(nodes: list[Node | str], text: list[str], parts: list[Node | str]) -> None:
    """Neighbouring text is joined, so that it is escaped as a whole."""
    for part in parts:
        if isinstance(part, str):
            text.append(part)
            continue
        joined = "".join(text)
        text.clear()
        if part.name in ("a", "note") and joined.endswith("!"):
            nodes += filter(None, (joined[:-1], Node("bang")))
        elif joined:
            nodes.append(joined)
        elif part.name == "code" and nodes and not isinstance(nodes[-1], str) and nodes[-1].name == "code":
            nodes.append(" ")  # Their backticks would run together.
        nodes.append(part)


def _edge(nodes: list[Node | str]) -> str:
    """A stand-in for the last character of the markup so far. Empty after emphasis, which needs a gap."""
    if not nodes:
        return " "
    return "" if isinstance(nodes[-1], Node) and nodes[-1].name in _EMPHASIS else "."


def _first(key: Styles, group: list[Run]) -> str:
    return group[0][0][0] if not key or key[0][0] in _EMPHASIS else "."


def _flanks(before: str, parts: list[Node | str], after: str) -> bool:
    """CommonMark 6.2: marks with punctuation inside need a space or punctuation outside."""
    first, last = parts[0], parts[-1]
    opens = _is_gap(before) or (isinstance(first, str) and first[0].isalnum())
    closes = _is_gap(after) or (isinstance(last, str) and last[-1].isalnum())
    return bool(before) and opens and closes


def _is_gap(character: str) -> bool:
    return character in f" {punctuation}" or unicodedata.category(character).startswith("P")
