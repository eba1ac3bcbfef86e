"""Small questions that several steps ask of an element."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice

from turbohtml import Element, Node

_INTEGER = re.compile(r"\s*+([-+]?[0-9]{1,18})")


def text_length(node: Node) -> int:
    """Characters of text, leaving out the white space that lays out the source."""
    return sum(map(len, node.stripped_strings))


def is_short(node: Node, most: int) -> bool:
    """Whether `text_length` is `most` or less. Stops counting early."""
    return all(length <= most for length in accumulate(map(len, node.stripped_strings)))


def classes(element: Node | None) -> str:
    return (element.attr("class") or "").lower() if isinstance(element, Element) else ""


def outermost(root: Node, selector: str) -> Iterator[Element]:
    """Matches that are inside no other match, so that work on each is linear however they nest."""
    inner: set[Element] = set()
    for element in (found := root.select(selector)):
        if element not in inner:
            inner.update(element.select(selector) if len(found) > 1 and len(element) else ())
            yield element


def whole_number(text: str | None, default: int) -> int:
    """As HTML reads one: `2px` and `2.5` are 2."""
    found = _INTEGER.match(text) if text else None
    return int(found[1]) if found else default


def is_small(element: Element, most: int = 40) -> bool:
    """Few enough descendants to be a control or a label. Stops counting early."""
    return next(islice(element.descendants, most, None), None) is None


def children(parent: Node, tags: tuple[str, ...]) -> list[Element]:
    return [child for child in parent if isinstance(child, Element) and child.tag in tags]


def previous_element(node: Node | None) -> Element | None:
    return _nearest(node.previous_siblings) if node else None


def next_element(node: Node | None) -> Element | None:
    return _nearest(node.next_siblings) if node else None


def _nearest(siblings: Iterator[Node]) -> Element | None:
    return next((sibling for sibling in islice(siblings, 8) if isinstance(sibling, Element)), None)
