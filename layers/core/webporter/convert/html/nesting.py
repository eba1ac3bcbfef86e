"""Thins out extreme nesting before the parser meets it.

Past 512 open elements the parser stops nesting: it slows down, and scripts and hidden text become page text.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, islice

from turbohtml import Document, Node, XPath, parse

from webporter.convert.html.size import count_tags

_INLINE = set(b"span font strike b i u s em strong small big sup sub code tt label mark ins del".split())
_STRUCTURES = {b"blockquote": 1, b"pre": 1, b"template": 2, b"ul": 2, b"ol": 2, b"dl": 2, b"table": 4}
# These are empty, close themselves or can't hold their own kind.
_FLAT = b"""area base br col embed hr img input link meta param source track wbr html head body title
script style noscript textarea iframe p li dt dd tr td th thead tbody tfoot caption colgroup option optgroup
select rt rp a button form h1 h2 h3 h4 h5 h6 path circle ellipse rect line polygon polyline stop use"""
# How many levels each opens, with the items, rows and cells that it brings. Any other tag opens one.
_LEVELS = dict.fromkeys(_FLAT.split(), 0) | _STRUCTURES
_TAG_NAME = re.compile(rb"<(/?[a-zA-Z][\w-]{0,60}+)[\s>]")
_TAG = re.compile(
    rb"<(?:(script|style)\b.*?(?:</\1|\Z)|!--.*?(?:-->|\Z)"
    rb"|(?P<end>/?)(?P<name>[a-z][\w-]{0,60}+)(?P<rest>\s[^<>]*+)?>)",
    re.IGNORECASE | re.DOTALL,
)
_MAY_HIDE = re.compile(rb"template|hidden|none|font-size|opacity", re.IGNORECASE)
_LOOKS = re.compile(rb"""\s(?:hidden|(?:class|style)\s*=\s*(?:"[^"]*"|'[^']*'|\S+))""", re.IGNORECASE)
_REPEAT_DEPTH, _WRAPPER_DEPTH, _HIDING_DEPTH, _TOO_DEEP = 100, 300, 400, 480
_LEAF_HEIGHT = 60
_SMALL_PAGE, _FEW_TAGS, _SHALLOW = 1_000_000, 100_000, 100
_DEEP_ELEMENTS = XPath("/*" * _SHALLOW)
_MOST_TEMPLATES = 8  # The parser is slow inside many, and one is enough to hide the rest.


def parse_within_depth(source: bytes, parser: Callable[[bytes], Document]) -> Document:
    """A small page is quick to parse however it nests, and its tree is quicker to measure than its source."""
    if len(source) > _SMALL_PAGE and count_tags(source) > _FEW_TAGS:
        return parser(within_depth(source))
    tree = parser(source)
    # A path does not lead into a template.
    in_templates = tree.select("template *") if tree.select_one("template") else ()
    is_shallow = not _DEEP_ELEMENTS(tree) and len(in_templates) < _TOO_DEEP - _SHALLOW
    return tree if is_shallow or (thinned := within_depth(source)) is source else parser(thinned)


def within_depth(source: bytes) -> bytes:
    return _thinned(source) if _is_too_deep(source) else source


@lru_cache(maxsize=1024)
def _step(tag: bytes) -> int:
    """What a start tag, or `/` and an end tag, does to the depth."""
    levels = _LEVELS.get(tag.lstrip(b"/").lower(), 1)
    return -levels if tag.startswith(b"/") else levels


def _is_too_deep(source: bytes) -> bool:
    depths = list(accumulate(map(_step, _TAG_NAME.findall(source))))
    peak = min(max(depths, default=0), 4 * _TOO_DEEP)
    if peak < _TOO_DEEP:
        return False
    # The parser closes many unclosed tags by itself, so ask it how deep the page is at that point.
    index = next(index for index, depth in enumerate(depths) if depth >= peak)
    start = source[: next(islice(_TAG_NAME.finditer(source), index, None)).start()]
    halves = parse(start, positions=False).select("head, body")
    return max(map(_open_elements, halves)) > _HIDING_DEPTH


def _open_elements(node: Node) -> int:
    depth = 0
    while children := node.children:
        node, depth = children[-1], depth + 1
    return depth


def _thinned(source: bytes) -> bytes:
    """Drops only tags that hold much nesting themselves, so the markup of a line is never touched."""
    tall = _tall_tags(source)
    kept_alike: Counter[bytes] = Counter()
    stack: list[tuple[bytes, int, bool]] = []  # Each open tag's likeness and levels, and if it is kept.
    dropped: list[tuple[re.Match[bytes], bytes]] = []
    depth = 0
    for tag, name, closes in _events(source):
        if not closes:
            likeness = name + b"".join(_LOOKS.findall(tag["rest"] or b""))
            kept = tag.start() not in tall or depth < _limit(likeness, is_repeat=kept_alike[likeness] > 0)
            kept = kept and not (name == b"template" and kept_alike[likeness] >= _MOST_TEMPLATES)
            stack.append((likeness, _step(name), kept))
            kept_alike[likeness] += kept
            depth += kept * _step(name)
        for _ in range(closes):
            likeness, levels, kept = stack.pop()
            kept_alike[likeness] -= kept
            depth -= kept * levels
        if not kept:
            dropped.append((tag, b"" if name in _INLINE else b"<hr>"))
    starts = [0, *(tag.end() for tag, _ in dropped)]
    pieces = (
        source[start : tag.start()] + filler for start, (tag, filler) in zip(starts, dropped, strict=False)
    )
    return b"".join(pieces) + source[starts[-1] :]


def _events(source: bytes) -> Iterator[tuple[re.Match[bytes], bytes, int]]:
    """Each tag that nests, with its name and how many open tags it closes."""
    opened: list[bytes] = []
    counts: Counter[bytes] = Counter()
    for tag in _TAG.finditer(source):
        name, closes = (tag["name"] or b"script").lower(), 0
        if _step(name) and not tag["end"]:
            opened.append(name)
            counts[name] += 1
            yield tag, name, 0
        elif tag["end"] and counts[name]:
            closed = b""
            while closed != name:
                counts[closed := opened.pop()] -= 1
                closes += 1
            yield tag, name, closes


def _tall_tags(source: bytes) -> set[int]:
    """Where those tags start that have many levels inside them."""
    tall: set[int] = set()
    stack = [[0, 0, 0]]  # For each open tag: where it starts, its levels, and the most levels inside it.

    def close() -> None:
        start, levels, inside = stack.pop()
        stack[-1][2] = max(stack[-1][2], levels + inside)
        if inside > _LEAF_HEIGHT:
            tall.add(start)

    for tag, name, closes in _events(source):
        if not closes:
            stack.append([tag.start(), _step(name), 0])
        for _ in range(closes):
            close()
    while len(stack) > 1:
        close()
    return tall


def _limit(likeness: bytes, *, is_repeat: bool) -> int:
    """A tag that is just like one around it adds no meaning."""
    if is_repeat:
        return _REPEAT_DEPTH
    return _HIDING_DEPTH if _MAY_HIDE.search(likeness) else _WRAPPER_DEPTH
