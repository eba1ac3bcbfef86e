"""Finds the stretches of a page that hold its content."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from itertools import accumulate, compress, count, takewhile
from typing import NamedTuple

from webporter.convert.html.main_content.blocks import HEADINGS, PARAGRAPH, Box
from webporter.convert.html.main_content.documents import SHORT_PAGE, manual, menus, plain_page
from webporter.convert.html.main_content.names import FURNITURE, SURE_FURNITURE, Kind
from webporter.convert.html.main_content.rows import Row, announced_teasers, find_rows, own_parts, staying
from webporter.convert.html.main_content.survey import Survey

_AFTER_THE_TEXT = Kind.COMMENTS | Kind.TEASERS | Kind.FOOTER
# A product's modal holds its sizes, and its "promo" or "subscription" a price.
_PART_OF_OFFER = Kind.CONTROLS | Kind.PROMOTION | Kind.SIDEBAR
_SHORTEST_STORY = 300
_LONGEST_INTRODUCTION = 3000
_SURE = 0.8
_MOST_HEADER_BLOCKS = 30
LARGEST_PANEL = 30  # Blocks.


class Zone(Enum):
    DOCUMENT = auto()  # A manual or a plain page, where every line counts.
    ITEM = auto()  # Part of a card or post, in a row of them that stays.
    TEXT = auto()  # Between two paragraphs of one text.
    EDGE = auto()  # Between the headline and the text, just after the text, or among cards and panels.
    TEASERS = auto()  # A row of cards under a heading that says they lead elsewhere.
    OUTSIDE = auto()


class Region(NamedTuple):
    """The first four have an entry for each block."""

    zones: list[Zone]
    chances: list[float]
    likely: list[bool]  # What the model takes for content.
    kinds: list[int]  # Less those of boxes around most of the content, which mislead: "with-toc".
    rows: list[Row]  # Those that stay.
    story: range  # Where one text is the content, as against posts, cards or a product's details.

    @property
    def has_story(self) -> bool:
        """The story is the page's whole subject, and not only an introduction."""
        return len(self.story) == len(self.zones)


def find_region(page: Survey, chances: list[float]) -> Region:
    likely = _likely(page, chances)
    sizes = [0, *accumulate([block.size * kept for block, kept in zip(page.blocks, likely, strict=True)])]
    shares = {box: (sizes[box.end] - sizes[box.start]) / sizes[-1] for box in page.boxes}
    kinds = _local_kinds(page, shares)
    runs = _paragraph_runs(page, likely)
    story = _story(page, chances, runs, sizes[-1])
    is_article = (bool(story) or "article" in page.statements.genres) and not page.statements.is_product
    if replies := _replies(page, kinds, is_article=is_article):
        kinds, story = [kind & ~Kind.COMMENTS for kind in kinds], None
    content = _content(page, shares, sizes[-1])
    span = _span(page, content, likely)
    has_story = story is not None and _is_whole_subject(page, runs[story])
    if not has_story:  # Here "meta" is a product's maker or a post's author.
        harmless = Kind.BYLINE | _PART_OF_OFFER * page.statements.is_product
        kinds = [kind & ~harmless if n in span else kind for n, kind in enumerate(kinds)]
    every_row = list(find_rows(page))
    rows = list(staying(page, every_row, chances, kinds, has_story=has_story))
    document = manual(page, kinds, likely, content, span)
    zones = [Zone.OUTSIDE] * len(likely)
    # Each takes blocks from those before it.
    for zone, numbers in (
        (Zone.EDGE, () if has_story else span),
        (Zone.EDGE, _edges(page, kinds, runs, story)),
        *[(Zone.TEXT, _text(page, chances, run)) for run in runs.values()],
        (Zone.TEXT, _short_page(page, kinds)),
        *[(Zone.TEXT, row.numbers) for row in rows],
        *[(Zone.ITEM, own_parts(page, chances, kinds, row, has_story=has_story)) for row in rows],
        (Zone.ITEM, _rest_of_posts(page, kinds, likely) if replies or page.statements.is_thread else ()),
        (Zone.DOCUMENT, replies),
        (Zone.DOCUMENT, plain_page(page, kinds, shares)),
        *[(Zone.TEASERS, announced_teasers(page, row, sizes)) for row in every_row],
        (Zone.DOCUMENT, document),
        (Zone.OUTSIDE, menus(page, likely, document)),
    ):
        for n in numbers:
            zones[n] = zone
    text = range(runs[story][0], runs[story][-1] + 1) if story else range(0)
    return Region(zones, chances, likely, kinds, rows, range(len(zones)) if has_story else text)


def _likely(page: Survey, chances: list[float]) -> list[bool]:
    """The less sure the scores, the lower the bar; and half of the expected content always clears it."""
    masses = [chance * block.size for chance, block in zip(chances, page.blocks, strict=True)]
    scored = sorted(zip(chances, masses, strict=True), reverse=True)
    reached = list(accumulate([mass for _, mass in scored]))
    sureness = sum([chance * mass for chance, mass in scored]) / reached[-1]
    median = next(
        chance for (chance, _), mass in zip(scored, reached, strict=True) if 2 * mass >= reached[-1]
    )
    bar = min(median, 0.05 + 0.55 * sureness)
    return [chance >= bar for chance in chances]


def _local_kinds(page: Survey, shares: dict[Box, float]) -> list[int]:
    kinds: dict[Box | None, int] = {None: 0}
    for box in page.boxes:
        name = page.box_names.get(box)
        kinds[box] = kinds[box.parent] | (name.kinds if name and shares[box] <= 0.5 else 0)
    # A heading's own classes are for styling: "anchorWithStickyNavbar".
    return [
        kinds[block.box] | (0 if block.tag in HEADINGS else name.kinds)
        for block, name in zip(page.blocks, page.names, strict=True)
    ]


def _replies(page: Survey, kinds: list[int], *, is_article: bool) -> list[int]:
    """Comments are content, but for those under an article that has enough text of its own."""
    prose = [n for n, block in enumerate(page.blocks) if block.size - block.linked >= max(20, block.size / 2)]
    replies = [n for n in prose if kinds[n] & FURNITURE == Kind.COMMENTS and not page.pitches[n]]
    if not replies or page.statements.is_thread or not is_article:
        return replies
    own = sum([page.blocks[n].size for n in prose if not kinds[n] & FURNITURE])
    return replies if own < _SHORTEST_STORY < sum([page.blocks[n].size for n in replies]) / 2 else []


def _rest_of_posts(page: Survey, kinds: list[int], likely: list[bool]) -> Iterator[int]:
    """Where posts nest or are too few to make a row: their authors, and posts too short to score."""
    bodies = {page.templates[n] for n in compress(count(), likely) if page.blocks[n].size >= PARAGRAPH}
    for n in range(page.headline or 0, len(kinds)):
        is_body = page.templates[n] in bodies and not (page.pitches[n] or page.blocks[n].linked)
        is_author = page.kinds[n] & Kind.COMMENTS and (
            page.kinds[n] & Kind.BYLINE or page.blocks[n].has_digit
        )
        if (is_body or is_author) and not kinds[n] & FURNITURE & ~Kind.BYLINE:
            yield n


def _content(page: Survey, shares: dict[Box, float], likely_size: int) -> range:
    """The smallest box with nearly all likely content, widened for as long as that adds mostly more."""
    sizes = [0, *accumulate([block.size for block in page.blocks])]
    box = next(box for box in reversed(page.boxes) if shares[box] >= 0.9)
    while outer := box.parent:
        added = sizes[outer.end] - sizes[box.end] + sizes[box.start] - sizes[outer.start]
        if 2 * (shares[outer] - shares[box]) * likely_size < added:
            break
        box = outer
    return range(box.start, box.end)


def _span(page: Survey, content: range, likely: list[bool]) -> range:
    """From the headline, or the first likely block if that is earlier, to the end of the last panel."""
    first, *_, last = [n for n in content if likely[n]] * 2
    start = first if page.headline is None else min(first, page.headline)
    box, end = page.blocks[last].box, last + 1
    while box.parent and box.start > start and box.end - box.start <= LARGEST_PANEL:
        box, end = box.parent, box.end
    return range(start, end)


def _short_page(page: Survey, kinds: list[int]) -> range:
    """All below the headline, where there is too little to judge."""
    rest = [block.size for block, kind in zip(page.blocks, kinds, strict=True) if not kind & SURE_FURNITURE]
    return range(page.headline or 0, len(kinds)) if sum(rest) < SHORT_PAGE else range(0)


def _paragraph_runs(page: Survey, likely: list[bool]) -> dict[Box, list[int]]:
    """The likely paragraphs of each box that has them as children."""
    runs: defaultdict[Box, list[int]] = defaultdict(list)
    for n in compress(count(), likely):
        block = page.blocks[n]
        if block.size - block.linked >= PARAGRAPH and block.linked < block.size / 2:
            box = block.box
            while box.end - box.start == 1 and box.parent:
                box = box.parent
            runs[box].append(n)
    return runs


def _text(page: Survey, chances: list[float], paragraphs: list[int]) -> range:
    """Scores fall towards the end of a page, but a text goes on for as long as its paragraphs do."""
    last = paragraphs[-1]

    def goes_on(n: int) -> bool:
        is_plain = not (page.pitches[n] or page.blocks[n].linked)
        return is_plain and page.templates[n] == page.templates[last] and chances[n] > 0.1

    rest = takewhile(goes_on, range(last + 1, page.blocks[last].box.end))
    return range(paragraphs[0], max(rest, default=last) + 1)


def _story(page: Survey, chances: list[float], runs: dict[Box, list[int]], likely_size: int) -> Box | None:
    """The box whose paragraphs are, beyond doubt, most of the content. A long post or blurb is not one."""
    genres = page.statements.genres
    if page.statements.is_thread or (genres and "article" not in genres):
        return None
    for box, paragraphs in runs.items():
        size = sum([page.blocks[n].size for n in paragraphs])
        mass = sum([page.blocks[n].size * chances[n] for n in paragraphs])
        if size >= max(likely_size / 2, _SHORTEST_STORY) and mass >= _SURE * size:
            return box
    return None


def _is_whole_subject(page: Survey, paragraphs: list[int]) -> bool:
    """An article, a dated text or a long one. Another may only introduce a table, cards or a product."""
    is_marked = page.statements.dates or page.kinds[paragraphs[0]] & Kind.ARTICLE
    return bool(is_marked) or sum([page.blocks[n].size for n in paragraphs]) > _LONGEST_INTRODUCTION


def _edges(page: Survey, kinds: list[int], runs: dict[Box, list[int]], story: Box | None) -> list[int]:
    """From the headline to the text, and on from the text to the end of the box that holds both."""
    if not runs:
        return []
    box = story or min(runs, key=lambda box: runs[box][0] <= (page.headline or 0))  # The first below it.
    first, last, headline = runs[box][0], runs[box][-1], page.headline
    start = box.start if box.parent else first
    if headline is not None and 0 < first - headline < _MOST_HEADER_BLOCKS:
        start = min(start, headline)
        while box.parent and box.start > headline:
            box = box.parent
    after = range(last + 1, min(box.end, last + _MOST_HEADER_BLOCKS))
    return [*range(start, first), *takewhile(lambda n: not kinds[n] & _AFTER_THE_TEXT, after)]
