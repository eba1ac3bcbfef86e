"""Recognises pages where every line counts: manuals, and plain pages with next to no furniture."""

from itertools import takewhile

from webporter.convert.html.main_content.blocks import HEADINGS, LISTS, PARAGRAPH, UNITS, Box
from webporter.convert.html.main_content.names import FURNITURE, Kind
from webporter.convert.html.main_content.survey import Survey

SHORT_PAGE = 800
_ORDINARY_TAGS = HEADINGS | UNITS | {"p", "li", "dt", "dd", "summary", "figcaption", "text"}


def manual(page: Survey, kinds: list[int], likely: list[bool], content: range, span: range) -> range:
    """`span` and any later code, and the notes and ordinary text that follow them in `content`."""
    if page.statements.is_thread or not _is_technical(page, kinds, likely, content):
        return range(0)
    listings = [n for n in content if page.blocks[n].tag == "pre" and not kinds[n] & FURNITURE]
    end = max(span.stop, max(listings, default=0) + 1)
    rest = takewhile(
        lambda n: kinds[n] & Kind.NOTE or (page.blocks[n].tag in _ORDINARY_TAGS and not kinds[n] & FURNITURE),
        range(end, content.stop),
    )
    return range(span.start, max(rest, default=end - 1) + 1)


def menus(page: Survey, likely: list[bool], document: range) -> list[int]:
    """Lists of links between a manual's title and its first text."""
    opening = takewhile(lambda n: not likely[n] or page.blocks[n].size < PARAGRAPH, document)
    return [n for n in opening if page.blocks[n].tag in LISTS and page.blocks[n].linked and not likely[n]]


def _is_technical(page: Survey, kinds: list[int], likely: list[bool], content: range) -> bool:
    """Code throughout, or a little of it in one ordinary text, as against cards that mention code."""
    numbers = [n for n in content if not kinds[n] & FURNITURE]
    blocks = [page.blocks[n] for n in numbers]
    signs = page.code_elements + sum([block.tag in ("dl", "dt") for block in blocks])
    likely_size = sum([page.blocks[n].size for n in numbers if likely[n]])
    return signs >= max(20, len(blocks) / 2) or (
        signs >= 3
        and likely_size >= 0.7 * sum([block.size for block in blocks])
        and sum([block.tag in _ORDINARY_TAGS for block in blocks]) >= 0.8 * len(blocks)
    )


def plain_page(page: Survey, kinds: list[int], shares: dict[Box, float]) -> range:
    """A body, <main> or <article> that is too short to judge, or is all ordinary elements."""
    for box in page.boxes:
        if box.tag in ("body", "main", "article") and shares[box] > 0.5:
            inside = slice(box.start, box.end)
            if any(kind & FURNITURE for kind in kinds[inside]) or (box.parent and any(page.pitches[inside])):
                continue
            blocks = page.blocks[inside]
            widgets = sum([block.tag not in _ORDINARY_TAGS for block in blocks])
            if sum([block.size for block in blocks]) < SHORT_PAGE or widgets <= 4 + len(blocks) / 20:
                return range(box.start, box.end)
    return range(0)
