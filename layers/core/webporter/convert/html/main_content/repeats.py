"""Kept blocks that say nothing new: their words stay elsewhere in the reply."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, compress, count

from webporter.convert.html.main_content.blocks import HEADINGS, LABEL, PARAGRAPH, Block, Box
from webporter.convert.html.main_content.names import Kind
from webporter.convert.html.main_content.region import Region, Zone
from webporter.convert.html.main_content.survey import Survey

REPEATS = "repeats text that stays"
_QUOTATION_MARKS = '"“”„«». '
_SCREEN_WIDTH = re.compile(r"mobile|desktop|tablet|phone|hidden|hide|-none\b", re.IGNORECASE)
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
        is_for_a_width = _SCREEN_WIDTH.search(f"{first.names} {box.names}") and first.names != box.names
        if (is_for_a_width and (is_titled or first.end == box.start)) or (
            is_titled and first.parent is box.parent
        ):
            yield from compress(range(box.start, box.end), keep[first.start : first.end])


def _controls_of_items(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """Such as "Add to cart" and "Reply". Other words that items share may be "Out of stock"."""
    is_thread = page.statements.is_thread
    for row in region.rows:
        controls = defaultdict(list)
        for n in row.numbers:
            block, kinds = page.blocks[n], region.kinds[n]
            acts_on_post = is_thread and block.linked and not page.kinds[n] & Kind.BYLINE
            if keep[n] and block.size < LABEL and (block.is_control or acts_on_post or kinds & Kind.SHARING):
                controls[block.text].append(n)
        for first, *others in controls.values():
            if len(others) + 1 >= len(row.items) and not _shows_a_state(page.blocks[first]):
                yield from others


def _shows_a_state(control: Block) -> bool:
    return control.has_digit or any(
        button.attr("disabled") is not None
        for node in control.nodes
        for button in node.iter_elements("button", True)
    )


def _echoes_of_story(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """Pull quotes, and second copies of the headline, the lead or a caption."""
    text = "\n".join(["", *[block.text for block in compress(page.blocks, keep)], ""])
    if not region.has_story or len(text) > _MOST_COMPARED:
        return
    for n in reversed(list(compress(count(), keep))):
        block, zone = page.blocks[n], region.zones[n]
        is_echo = (
            zone in (Zone.EDGE, Zone.OUTSIDE)
            or (zone is Zone.TEXT and block.tag == "blockquote" and block.size < _LONGEST_PULL_QUOTE)
            or region.kinds[n] & Kind.CAPTION
        )
        if is_echo and block.size > LABEL and n != page.headline:
            words = block.text.strip(_QUOTATION_MARKS)
            if words and text.count(words) > 1:
                text = text.replace(f"\n{block.text}\n", "\n", 1)
                yield n
