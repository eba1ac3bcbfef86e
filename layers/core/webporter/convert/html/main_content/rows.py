"""Judges a row of like items as one, so that no card loses its title and no thread its last post."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import and_
from typing import NamedTuple

from webporter.convert.html.main_content.names import FURNITURE, Kind
from webporter.convert.html.main_content.pitches import announces_teasers
from webporter.convert.html.main_content.survey import Survey

_FEWEST_ITEMS = 3
_FEWEST_IN_LISTING = 6
_LEAST_CHANCE = 0.03


class Row(NamedTuple):
    """The cards of a listing, the posts of a thread, reviews, plans or questions."""

    items: list[range]
    numbers: list[int]  # Of all their blocks.
    fields: set[int]  # The templates that most items have: a title, a price, an author.


def find_rows(page: Survey) -> Iterator[Row]:
    """Outer ones first."""
    siblings: defaultdict[object, list[range]] = defaultdict(list)
    for box in page.boxes:
        siblings[box.parent, page.box_templates[box]].append(range(box.start, box.end))
    for items in siblings.values():
        if len(items) >= _FEWEST_ITEMS and (row := _as_row(page, items)):
            yield row


def staying(
    page: Survey, rows: list[Row], chances: list[float], kinds: list[int], *, has_story: bool
) -> Iterator[Row]:
    taken: set[int] = set()
    for row in rows:
        if row.numbers[0] not in taken:
            size = sum([page.blocks[n].size for n in row.numbers])
            chance = sum([page.blocks[n].size * chances[n] for n in row.numbers]) / size
            named = reduce(and_, [kinds[n] for n in row.numbers]) & FURNITURE
            if chance >= _chance_needed(page, row, size, named, has_story=has_story):
                taken.update(row.numbers)
                yield row


def announced_teasers(page: Survey, row: Row, likely_above: list[int]) -> list[int]:
    """Its heading and its blocks, if they follow most of the content under a heading like "Related posts".

    Forums put "Recommended posts" over the thread itself.
    """
    heading = row.numbers[0] - 1
    if heading < 0 or page.statements.is_thread or 2 * likely_above[heading] < likely_above[-1]:
        return []
    if not announces_teasers(page.blocks[heading].text):
        return []
    is_linked = all(any(block.linked for block in page.blocks[item.start : item.stop]) for item in row.items)
    return [heading, *row.numbers] if is_linked else []


def own_parts(
    page: Survey, chances: list[float], kinds: list[int], row: Row, *, has_story: bool
) -> Iterator[int]:
    """All but share bars and teasers: the sections of a story make a row too, with teasers in them."""
    for n in row.numbers:
        block, is_field = page.blocks[n], page.templates[n] in row.fields
        is_link = block.linked > block.size / 2
        if has_story:
            is_suspect = not is_field or (is_link and page.pitches[n])
        else:
            is_named = kinds[n] & FURNITURE & ~Kind.SIDEBAR and (block.linked or page.pitches[n])
            is_suspect = not is_field and (is_named or (is_link and chances[n] < _LEAST_CHANCE))
        is_teaser = kinds[n] & Kind.TEASERS and chances[n] < _LEAST_CHANCE
        if not (is_suspect or is_teaser or (kinds[n] & Kind.SHARING and is_link)):
            yield n


def _as_row(page: Survey, items: list[range]) -> Row | None:
    """A page's sections share a wrapper too, but little of what is inside."""
    counts = Counter([template for item in items for template in set(page.templates[item.start : item.stop])])
    fields = {template for template, count in counts.items() if 2 * count > len(items)}
    if 2 * sum([counts[field] for field in fields]) <= counts.total():
        return None
    return Row(items, [n for item in items for n in item], fields)


def _chance_needed(page: Survey, row: Row, size: int, named: int, *, has_story: bool) -> float:
    stated, items = page.statements, row.items
    # On a page about one thing, cards that link elsewhere are teasers.
    has_subject = stated.is_product or stated.is_thread or (has_story and "article" in stated.genres)
    if not has_subject and len(items) >= _FEWEST_IN_LISTING:
        is_priced = 2 * sum([any(page.prices[item.start : item.stop]) for item in items]) > len(items)
        if size / page.size > (0.08 if is_priced else 1 if named else 0.25):
            return 0.07  # The page is there to list these.
    if named and has_story:
        return 0.7
    if sum([page.blocks[n].linked for n in row.numbers]) > 0.15 * size:
        return 0.4 if named or has_subject or has_story else 0.17
    return 0.2 if named or has_story else 0.12
