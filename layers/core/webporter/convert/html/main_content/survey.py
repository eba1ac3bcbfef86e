"""Gathers what is known of each block before any learned weight is applied."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate

from turbohtml import Element, Node

from webporter.convert.html.main_content.blocks import UNITS, Block, Box, Layout
from webporter.convert.html.main_content.headline import find_headline
from webporter.convert.html.main_content.names import Kind, Name, read_name
from webporter.convert.html.main_content.pitches import count_pitches
from webporter.convert.html.main_content.statements import Statements, host_of

_WRAPPER_SHARE = 0.9  # The names of a box with more of the page than this describe the page: "has-sidebar".
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|csv|zip|gz|epub)(?:$|[?#])", re.IGNORECASE)
_LEADS_ELSEWHERE = Kind.NAVIGATION | Kind.SHARING | Kind.TEASERS
_CLICKABLE = "a, button, [role=button], [onclick], [data-options]"
_PLACES = Kind.MAIN | Kind.ARTICLE
_PRICE = re.compile(r"[$€£¥₹₩₽](?: ?\d|(?<=[\d-].)|(?<=[\d-] .))|EUR|USD|CHF|GBP")


class Target(IntEnum):
    """Where a block's link leads."""

    ELSEWHERE = 1  # Another site, or a file.
    THIS_PAGE = 2
    THIS_SITE = 3


@dataclass(slots=True)
class Survey:
    """Each list has an entry for each block."""

    blocks: list[Block]
    boxes: list[Box]
    size: int
    statements: Statements
    headline: int | None
    box_names: dict[Box, Name]  # Only of boxes whose names say something of the blocks inside.
    names: list[Name]
    kinds: list[int]  # Its own and those of the boxes around it.
    templates: list[int]  # The same for the same part of each card or post.
    box_templates: dict[Box | None, int]
    copies: list[int]  # How many blocks have its text.
    stated: list[bool]  # The page's description or structured data repeats it.
    prices: list[int]
    pitches: list[int]  # How many words it has of those that sites use to address the reader.
    targets: list[int]
    code_elements: int


def survey_page(layout: Layout, statements: Statements) -> Survey:
    blocks = layout.blocks
    sizes = [0, *accumulate([block.size for block in blocks])]
    most = _WRAPPER_SHARE * sizes[-1]
    box_names: dict[Box, Name] = {}
    kinds: dict[Box | None, int] = {None: 0}
    templates: dict[Box | None, int] = {None: 0}
    for box in layout.boxes:
        kinds[box], templates[box] = kinds[box.parent], templates[box.parent]
        if box.tag != "div" or not box.names.isspace():
            name = _confirmed(read_name(box.tag, box.names), [box.element])
            if sizes[box.end] - sizes[box.start] <= most:
                box_names[box] = name
                kinds[box] |= name.kinds
                templates[box] = hash((templates[box], name.template))
            else:
                kinds[box] |= name.kinds & _PLACES
    names = [_confirmed(read_name(block.tag, block.names), block.nodes) for block in blocks]
    texts = [block.text for block in blocks]
    copies, said = Counter(texts), f"{statements.description} {statements.prose}"
    return Survey(
        blocks,
        layout.boxes,
        sizes[-1],
        statements,
        find_headline(blocks, statements.title),
        box_names,
        names,
        [kinds[block.box] | name.kinds for block, name in zip(blocks, names, strict=True)],
        [hash((templates[block.box], name.template)) for block, name in zip(blocks, names, strict=True)],
        templates,
        [copies[text] for text in texts],
        [len(text) > 50 and text[5:45] in said for text in texts],
        [
            len(_PRICE.findall(block.text)) if block.size < 100 or block.tag in UNITS else 0
            for block in blocks
        ],
        count_pitches(texts, f"{statements.title} {statements.description}"),
        [_target(block.href, statements.site) if block.linked else 0 for block in blocks],
        layout.code_elements,
    )


def _confirmed(name: Name, nodes: Sequence[Node]) -> Name:
    """With nothing to click, a "menu" is a restaurant's and a "share" is a company's."""
    if name.kinds & _LEADS_ELSEWHERE and not any(
        isinstance(node, Element) and (node.select_one(_CLICKABLE) or node.closest(_CLICKABLE))
        for node in nodes
    ):
        return name._replace(kinds=name.kinds & ~_LEADS_ELSEWHERE)
    return name


def _target(href: str, site: str) -> int:
    if href.startswith("#"):
        return Target.THIS_PAGE
    if _FILE.search(href):
        return Target.ELSEWHERE
    if host := host_of(href):
        return Target.THIS_SITE if site and f".{host}".endswith(f".{site}") else Target.ELSEWHERE
    return Target.ELSEWHERE if href.startswith("mailto:") else Target.THIS_SITE
