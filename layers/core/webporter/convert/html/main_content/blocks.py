"""Cuts a page into blocks of text, each kept or dropped as one, and the boxes that hold them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice

from turbohtml import Element, Node, Text

from webporter.convert.html.elements import children, text_length

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LISTS = frozenset({"ul", "ol", "dl", "menu"})
UNITS = LISTS | {"table", "figure", "pre", "blockquote"}  # One block each, whatever wraps their parts.
COLONS = (":", "：")
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
LABEL = 40  # Text up to this size is a label, not prose.
PARAGRAPH = 80  # The size of the shortest one.
_BLOCK_TAGS = UNITS.union(
    HEADINGS,
    ("div", "section", "article", "main", "nav", "aside", "header", "footer", "form", "fieldset", "dialog"),
    ("p", "figcaption", "details", "summary", "address", "center", "hgroup", "li", "dt", "dd"),
    ("caption", "thead", "tbody", "tfoot", "tr", "td", "th"),
)
_ANY_BLOCK = ",".join(sorted(_BLOCK_TAGS))
_ADDED_NOTES = "[data-accepted], [data-embed], [data-diagram]"  # From `normalise`.
ACCEPTED = "accepted-answer"
_LINK_BOX_NAME = re.compile("nav|menu|footer|sidebar|related|recomm|popular|trending|share|social|tags")
_DIGIT = re.compile(r"\d")
_CONTACT = re.compile(r"mailto:\w|tel:")
_MOST_LINKED = 400
_MOST_OPTIONS = 1000  # Characters. A longer drop-down is a menu: of forums, of countries.
_FEWEST_CARDS = 6
_DEEPEST = 100  # Each level may measure all the text below it.
_LONGEST_ITEM = 500
# In UTF-8, the characters from U+3000 to U+D7FF start with one of the other bytes.
_NOT_DENSE = bytes([*range(0xE3), *range(0xEE, 0x100)])


@dataclass(slots=True, eq=False)
class Box:
    """An element that holds `blocks[start:end]`."""

    element: Element
    parent: Box | None
    tag: str
    names: str
    start: int
    end: int = 0


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, heading, unit, menu or run of loose text."""

    nodes: list[Node]
    box: Box
    tag: str
    names: str
    text: str
    size: int  # Its weight: the length of its text, but less for a long menu.
    linked: int  # How much of `size` is the text of links.
    href: str  # Of the link that it lies in, or the longest of those that it holds.
    links: int = 0

    @property
    def is_button(self) -> bool:
        return "button" in (self.tag, self.box.tag)

    @property
    def is_control(self) -> bool:
        return self.is_button or "label" in (self.tag, self.box.tag)

    @property
    def has_digit(self) -> bool:
        return bool(_DIGIT.search(self.text))


@dataclass(slots=True)
class Layout:
    """Blocks and boxes in page order. A gap has no text, and comes just before the block that it numbers."""

    blocks: list[Block]
    boxes: list[Box]
    gaps: list[tuple[list[Node], Box, int]]
    code_elements: int


def text_size(text: str) -> int:
    """Length in Latin letters, of which a Chinese, Japanese or Korean character says about three."""
    if text.isascii():
        return len(text)
    return len(text) + 2 * len(text.encode(errors="replace").translate(None, _NOT_DENSE))


def read_layout(body: Element) -> Layout:
    page_length = cache(partial(text_length, body))
    root = Box(body, None, "body", "", 0)
    layout = Layout([], [root], [], len(body.select("pre, code, kbd, samp, tt, var")))
    stack: list[tuple[Box, Iterator[Node], str]] = [(root, iter(body), "")]
    while stack:
        box, nodes, href = stack[-1]
        run: list[Node] = []
        for node in nodes:
            if type(node) is not Element:
                if type(node) is Text and (run or not node.data.isspace()):
                    run.append(node)
                continue
            tag, holds_blocks = node.tag, node.select_one(_ANY_BLOCK) is not None
            if not holds_blocks and tag not in _BLOCK_TAGS:
                run.append(node)
                continue
            if run:
                _add(layout, run, box, "".join([part.text for part in run]), href)
                run = []
            if not holds_blocks:
                _add(layout, [node], box, node.text, href)
            elif not any(node.stripped_strings):
                layout.gaps.append(([node], box, len(layout.blocks)))
            elif _is_one_block(node, tag, names := _names(node), page_length) or len(stack) > _DEEPEST:
                _add(layout, [node], box, " ".join(node.stripped_strings), href)
            else:
                layout.boxes.append(inner := Box(node, box, tag, names, len(layout.blocks)))
                stack.append((inner, iter(node), (tag == "a" and node.attr("href")) or href))
                break
        else:
            if run:
                _add(layout, run, box, "".join([part.text for part in run]), href)
            box.end = len(layout.blocks)
            stack.pop()
    layout.boxes[1:] = [box for box in layout.boxes[1:] if box.start < box.end]
    _forget_section_ids(layout)
    return layout


def _is_one_block(element: Element, tag: str, names: str, page_length: Callable[[], int]) -> bool:
    if tag in UNITS:
        return tag == "pre" or not _lays_out_page(element, tag, page_length)
    if tag in ("nav", "footer", "aside") or _LINK_BOX_NAME.search(names.lower()):
        # Boxes of links are most of a page's elements, and no part of one needs a verdict of its own.
        if element.select_one("h1, main, pre, table"):
            return False
        length = text_length(element)
        return length - sum(map(text_length, element.iter_elements("a"))) < min(max(length / 2, 60), 600)
    return tag in HEADINGS


def _lays_out_page(unit: Element, tag: str, page_length: Callable[[], int]) -> bool:
    """Whether a list or table holds the page's columns, the posts of a thread or the cards of a listing."""
    if unit.select_one("h1"):
        return True
    if tag == "dl" or (length := text_length(unit)) < _LONGEST_ITEM or length < page_length() / 10:
        return False
    if tag == "table":
        is_data = unit.select_one("th") and not unit.select_one("table")
        parts: Sequence[Node] = [] if is_data else unit.select("td")
    else:
        parts = [item for item in unit if item.select_one("div, article, section")]
        if sum(1 for part in parts if part.select_one("img") and part.select_one("a")) >= _FEWEST_CARDS:
            return not _stands_in_text(unit)
    is_large = length >= page_length() / 5 and any(text_length(part) > _LONGEST_ITEM for part in parts)
    return is_large and not _stands_in_text(unit)


def _stands_in_text(unit: Element) -> bool:
    """Whether it, or a wrapper around it alone, has paragraphs beside it."""
    for outer in islice(unit.ancestors, 4):
        paragraphs = children(outer, ("p",))
        if paragraphs or len(outer) > 3:
            return sum(text_size(paragraph.text.strip()) for paragraph in paragraphs) > _LONGEST_ITEM
    return False


def _names(element: Element) -> str:
    attr = element.attr
    # Sites with generated class names often say what a part is in these.
    part = attr("role") or attr("itemprop") or attr("data-testid") or attr("data-component")
    return f"{attr('class') or ''} {attr('id') or ''} {part or ''}"[:200]


def _add(layout: Layout, nodes: list[Node], box: Box, text: str, href: str) -> None:
    text = " ".join(text.split())
    if not text:
        layout.gaps.append((nodes, box, len(layout.blocks)))
        return
    # Loose text goes by the name of the inline element that holds most of it.
    named = nodes[0] if len(nodes) == 1 else max(nodes, key=text_length)
    tag, names = "text", ""
    if type(named) is Element:
        tag = named.tag
        # The id of a heading or term tells of its topic.
        names = (named.attr("class") or "")[:200] if tag in HEADINGS or tag == "dt" else _names(named)
        if named.matches(_ADDED_NOTES):
            names = ACCEPTED if "data-accepted" in named.attrs else "note"
    size = text_size(text)
    if href:
        layout.blocks.append(Block(nodes, box, tag, names, text, size, size, href))
        return
    linked = 0
    if links := [a for node in nodes for a in node.iter_elements("a", True) if _leads_away(a)]:
        labels = [link.text for link in links]
        linked = min(size, text_size(" ".join(" ".join(labels).split())))
        href = links[labels.index(max(labels, key=len))].attr("href") or ""
    elif size > _MOST_OPTIONS:
        options = sum([text_length(menu) for node in nodes for menu in node.select("[data-options]")])
        if options > _MOST_OPTIONS:
            linked, names = min(size, options), "menu"
    # However long a menu is, it must not outweigh a short text.
    if linked > max(_MOST_LINKED, size / 2) and tag != "table":
        size, linked = size * _MOST_LINKED // linked, _MOST_LINKED
    layout.blocks.append(Block(nodes, box, tag, names, text, size, linked, href, len(links)))


def _leads_away(link: Element) -> bool:
    """An address or a telephone number is a fact, though it be a link."""
    return bool(href := link.attr("href")) and not _CONTACT.match(href or "")


def _forget_section_ids(layout: Layout) -> None:
    """Where ids are made from headings, "comments" or "cookies" is a topic and not a kind of furniture."""
    blocks = layout.blocks
    sections = [
        box
        for box in layout.boxes[1:]
        if blocks[box.start].tag in HEADINGS
        and (name := _letters(box.element.attr("id") or ""))
        and name in _letters(blocks[box.start].text)
    ]
    if len(sections) > 1:
        for box in sections:
            box.names = box.element.attr("class") or ""


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text[:200])).lower()
