"""Kept blocks that say nothing new: their words stay elsewhere in the reply."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, compress, count

from webporter.convert.html.main_content.blocks import COLONS, HEADINGS, LABEL, PARAGRAPH, Block, Box
from webporter.convert.html.main_content.names import Kind
from webporter.convert.html.main_content.region import Region, Zone
from webporter.convert.html.main_content.rows import Row
from webporter.convert.html.main_content.survey import Survey

REPEATS = "repeats text that stays"
_QUOTATION_MARKS = '"“”„«». '
_SCREEN = re.compile(r"mobile|desktop|tablet|\b(?:sm|md|lg|xl)[:-](?:hidden|none|block|flex|grid)\b")
_MOST_COMPARED = 100_000  # Characters.
_LONGEST_PULL_QUOTE = 250


def drop_repeats(page: Survey, region: Region, keep: list[bool]) -> None:
    # Each step sees what the earlier ones dropped, so that one copy always stays.
    for step in (_second_panels, _controls_of_items, _echoes_of_story):
        for n in step(page, region, keep):
            keep[n] = n == page.headline


def _second_panels(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """A panel given once for each width of screen, or a slide that a carousel shows twice.

    Two plans may list the same features, so it is not enough that the text is the same.
    """
    unique = [0, *accumulate([copies == 1 for copies in page.copies])]
    row_of = {item: row for row in region.rows for item in row.items}
    firsts: dict[tuple[str, ...], Box] = {}
    for box in page.boxes:
        span = slice(box.start, box.end)
        if unique[box.start] != unique[box.end] or not any(keep[span]) or Zone.DOCUMENT in region.zones[span]:
            continue
        texts = tuple([block.text for block in page.blocks[span]])
        first = firsts.setdefault(texts, box)
        if first.end > box.start or sum(map(len, texts)) < PARAGRAPH:
            continue
        is_titled = any(block.tag in HEADINGS for block in page.blocks[span])
        screens = [set(_SCREEN.findall(each.names.lower())) for each in (first, box)]
        is_for_a_screen = screens[0] != screens[1] and (is_titled or first.end == box.start)
        row = row_of.get(range(box.start, box.end))
        is_slide = (
            is_titled and row and row is row_of.get(range(first.start, first.end)) and _is_unbroken(row)
        )
        if is_for_a_screen or is_slide:
            yield from compress(range(box.start, box.end), keep[first.start : first.end])


def _is_unbroken(row: Row) -> bool:
    """Nothing stands between its items, such as a heading that says whose each is."""
    return row.numbers[-1] - row.numbers[0] + 1 == len(row.numbers)


def _controls_of_items(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """One that each item has once, such as "Add to cart" or "Reply". Others may be "Free" and "Booked"."""
    for row in region.rows:
        places = defaultdict(list)
        for item in row.items:
            for n in item:
                block, kinds = page.blocks[n], page.kinds[n]
                acts_on_post = page.statements.is_thread and block.linked and not kinds & Kind.BYLINE
                if block.size < LABEL and (block.is_button or acts_on_post or region.kinds[n] & Kind.SHARING):
                    places[block.text].append((item, n))
        peers = Counter([page.templates[n] for n in row.items[0]])
        for found in places.values():
            (_, first), *others = found
            is_in_each = [item for item, _ in found] == row.items
            if (
                is_in_each
                and keep[first]
                and not _may_be_a_value(page.blocks[first], peers[page.templates[first]])
            ):
                yield from (n for _, n in others)


def _may_be_a_value(control: Block, peers: int) -> bool:
    """It shows a number, is disabled, or is one of several like buttons in its item."""
    buttons = (button for node in control.nodes for button in node.iter_elements("button", True))
    is_disabled = any(button.attr("disabled") is not None for button in buttons)
    return control.has_digit or is_disabled or (control.is_button and peers > 1)


def _echoes_of_story(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """Pull quotes, and second copies of the headline, the lead or a caption."""
    text = "\n".join(["", *[block.text for block in compress(page.blocks, keep)], ""])
    if not region.story or len(text) > _MOST_COMPARED:
        return
    opening = region.zones.index(Zone.TEXT) if Zone.TEXT in region.zones else 0
    for n in reversed(list(compress(count(), keep))):
        block, before = page.blocks[n], page.blocks[n - 1]
        if region.zones[n] is Zone.DOCUMENT:
            continue
        ends_a_sentence = before.tag == "p" and (before.text.endswith(COLONS) or before.text[-1].isalpha())
        is_pull_quote = block.tag == "blockquote" and block.size < _LONGEST_PULL_QUOTE and not ends_a_sentence
        # A short caption may be true of several pictures.
        is_caption = region.kinds[n] & Kind.CAPTION and block.size > PARAGRAPH
        if (n < opening or is_pull_quote or is_caption) and block.size > LABEL and n != page.headline:
            words = block.text.strip(_QUOTATION_MARKS)
            if words and text.count(words) > 1:
                text = text.replace(f"\n{block.text}\n", "\n", 1)
                yield n
