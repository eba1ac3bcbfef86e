"""Blocks that stay whatever their score: the headline, the lead, the price, and what completes kept text."""

import re
from collections.abc import Iterator
from itertools import compress

from webporter.convert.html.main_content.blocks import (
    ACCEPTED,
    COLONS,
    HEADINGS,
    LABEL,
    LISTS,
    PARAGRAPH,
    YEAR,
    Block,
)
from webporter.convert.html.main_content.caveats import is_caveat
from webporter.convert.html.main_content.names import FURNITURE, Kind
from webporter.convert.html.main_content.region import LARGEST_PANEL, Region, Zone
from webporter.convert.html.main_content.survey import Survey, Target

_NEAR = 12  # Blocks.
_LONGEST_NAME = 30  # A teaser's title is longer.
_BY_NAME = re.compile(r"(?i:(?:written |posted )?by|(?:eingestellt |geschrieben )?von|par|por):? ?[A-ZÀ-Ý]")
_MAY_HOLD_BYLINE = Kind.BYLINE | Kind.FOOTER
_MAY_HOLD_TERMS = Kind.SIDEBAR | Kind.PROMOTION
_SIZES_OF_TERMS = range(20, 400)
_COPYRIGHT = re.compile(r"©|\(c\)|copyright", re.IGNORECASE)
_TITLE_TAGS = HEADINGS | {"summary", "dt", "caption"}
_ABOUT_OTHER_PAGES = Kind.FOOTER | Kind.TEASERS


def restore_facts(page: Survey, region: Region, keep: list[bool]) -> None:
    # Each step sees what the earlier ones restored.
    for step in (
        _headline_and_lead,
        _byline,
        _notes_under_article,
        _stated_values,
        _terms,
        _rest_of_panels,
        _announced_lists,
        _embeds,
        _titles,
        _caveats,
    ):
        for n in step(page, region, keep):
            keep[n] = True


def _near_headline(page: Survey, above: int = 0, below: int = _NEAR) -> range:
    if page.headline is None:
        return range(0)
    return range(max(0, page.headline - above), min(page.headline + below, len(page.blocks)))


def _after_content(keep: list[bool]) -> range:
    end = len(keep) - keep[::-1].index(True)
    return range(end, min(end + 3, len(keep)))


def _headline_and_lead(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    def is_plain(n: int) -> bool:
        block = page.blocks[n]
        return not (
            region.kinds[n] & FURNITURE or page.pitches[n] or block.is_control or block.tag == "figure"
        )

    if not (near := _near_headline(page)):
        return
    yield (headline := near[0])
    for n in _near_headline(page, above=1, below=2):  # A kicker or a subtitle.
        block, shares_box = page.blocks[n], page.blocks[n].box is page.blocks[headline].box
        if is_plain(n) and not block.linked and (shares_box or (n > headline and block.size > LABEL)):
            yield n
    for n in near[1:]:
        block = page.blocks[n]
        is_stated = block.text[:LABEL] in page.statements.description
        if block.size - block.linked >= PARAGRAPH and (is_stated or is_plain(n)):
            yield n
            return


def _byline(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """Who wrote the page and, where the reply gives no date, when."""
    if not (near := _near_headline(page, below=_NEAR // 2)):
        return
    lines = {
        n: block
        for n in (*near[1:], *_near_headline(page, above=3, below=0), *_after_content(keep))
        if (block := page.blocks[n]).size < 2 * PARAGRAPH
        and not (region.kinds[n] & FURNITURE & ~_MAY_HOLD_BYLINE or _COPYRIGHT.search(block.text))
    }
    yield from [n for n, line in lines.items() if _names_author(line, page.statements.author)][:1]
    if not page.statements.dates:
        yield from [n for n, line in lines.items() if YEAR.search(line.text)][:1]


def _names_author(line: Block, stated: str) -> bool:
    is_name = " " in line.text and line.text.istitle() and not line.has_digit
    return bool(
        (stated and stated in line.text)
        or _BY_NAME.match(line.text)
        or (is_name and "author" in f"{line.names} {line.box.names}".lower())
    )


def _notes_under_article(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """An <article>'s own footer holds its corrections."""
    for n in _after_content(keep):
        block = page.blocks[n]
        is_in_own_footer = page.kinds[n] & Kind.ARTICLE and region.kinds[n] & FURNITURE == Kind.FOOTER
        if is_in_own_footer and block.size > LABEL and not (block.linked or page.pitches[n]):
            yield n


def _stated_values(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """Prices by the headline. And the nearest block that shows each value of the structured data."""
    yield from (n for n, block in enumerate(page.blocks) if block.names == ACCEPTED)
    for n in _near_headline(page, above=_NEAR * page.statements.is_product):
        if (
            page.prices[n]
            and page.blocks[n].has_digit
            and page.blocks[n].size < 100
            and not region.kinds[n] & FURNITURE
        ):
            yield n
    patterns = [_price_pattern(price) for price in page.statements.prices[:1]]
    patterns += [
        rf"(?<![\w.]){re.escape(fact)}(?!\w)" for fact in page.statements.facts[:6] if 2 < len(fact) < 100
    ]
    if not patterns:
        return
    nearest = sorted(range(len(keep)), key=lambda n: abs(n - (page.headline or 0) - 2))
    candidates = [
        n for n in nearest if page.blocks[n].size < 600 and not region.kinds[n] & _ABOUT_OTHER_PAGES
    ]
    for pattern in filter(None, patterns):
        found = re.compile(pattern).search
        yield from [n for n in candidates if found(page.blocks[n].text)][:1]


def _price_pattern(price: str) -> str:
    """A price of 1299.50 may be shown as 1,299.50 or 1.299,5."""
    digits = re.sub(r"\D", "", re.sub(r"\.0*$|(\.\d*[1-9])0+$", r"\1", price[:20]))
    return rf"(?<![\d.,]){'[.,’ ]?'.join(digits)}(?![1-9])" if digits.strip("0") else ""


def _terms(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """Beside a story it would be an advert. Elsewhere a box with a number gives a date, deadline or offer."""
    if region.has_story:
        return
    for n, block in enumerate(page.blocks):
        named = region.kinds[n] & (FURNITURE | Kind.PROFILE)
        if named and not named & ~_MAY_HOLD_TERMS and page.pitches[n] < 2 and page.copies[n] < 2:
            is_within = region.zones[n] is not Zone.OUTSIDE or page.kinds[n] & Kind.MAIN
            if is_within and block.size in _SIZES_OF_TERMS and block.has_digit and not block.linked:
                yield n


def _rest_of_panels(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """A number does not stay without its label, nor a score without its teams."""
    for box in page.boxes:
        lines = range(box.start, box.end)
        if not 1 < len(lines) <= LARGEST_PANEL or len(set(keep[box.start : box.end])) == 1:
            continue
        if page.headline not in lines and all(page.blocks[n].size < 1.5 * LABEL for n in lines):
            kinds = {region.kinds[n] for n in lines if keep[n] and page.blocks[n].has_digit}
            is_offer = page.statements.is_product and any(page.prices[n] and keep[n] for n in lines)
            for n in lines:
                is_pitch = page.pitches[n] and not is_offer  # A flavour may be "Cookies and cream".
                is_furniture = region.kinds[n] & Kind.PROFILE or is_pitch or page.blocks[n].is_button
                if not is_furniture and any(not region.kinds[n] & FURNITURE & ~kind for kind in kinds):
                    yield n


def _announced_lists(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """A list of links that ends a kept sentence ("We offer:"), or a list of names under a kept heading."""
    for n, block in enumerate(page.blocks[1:], 1):
        if block.tag in LISTS and region.likely[n - 1] and keep[n - 1] and not region.kinds[n] & FURNITURE:
            before = page.blocks[n - 1]
            is_headed = before.tag in HEADINGS and n - 1 != page.headline
            if before.text.endswith(COLONS) or (is_headed and block.size < _LONGEST_NAME * block.links):
                yield n


def _embeds(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """A page with next to no text of its own is there for the page or player that it embeds."""
    if sum(block.size - block.linked for block in compress(page.blocks, keep)) < 2 * PARAGRAPH:
        for n, block in enumerate(page.blocks):
            links = (link for node in block.nodes for link in node.iter_elements("a", True))
            if any("data-embed" in link.attrs for link in links):
                yield n


def _titles(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """A heading, question or label stays with the text that follows it."""
    for n in range(len(keep) - 2, -1, -1):
        if keep[n + 1] and not keep[n] and not region.kinds[n] & ~region.kinds[n + 1] & FURNITURE:
            block = page.blocks[n]
            labels_tab = block.box.start == n and "tabpanel" in block.box.names
            is_label = labels_tab or _labels_price(page, n) or block.text.endswith(("?", "？", *COLONS))
            is_title = is_label or block.tag in _TITLE_TAGS
            if is_title and n + 1 != page.headline and not _is_teaser(page, region, n):
                yield n


def _labels_price(page: Survey, n: int) -> bool:
    block, price = page.blocks[n], page.blocks[n + 1]
    is_bare_price = page.prices[n + 1] and price.has_digit and price.size < _LONGEST_NAME
    return bool(page.statements.is_product and is_bare_price and block.size < LABEL and not block.linked)


def _is_teaser(page: Survey, region: Region, n: int) -> bool:
    """A title that links to another page, and has none of the story in its own box."""
    stands_alone = n in region.story and page.blocks[n].box.end == n + 1
    return page.targets[n] == Target.THIS_SITE and bool(stands_alone or page.pitches[n])


def _caveats(page: Survey, region: Region, keep: list[bool]) -> Iterator[int]:
    """They stand above the content, in it or just after it."""
    for n, block in enumerate(page.blocks[: _after_content(keep).stop]):
        is_own = not keep[n] and not region.kinds[n] & (Kind.TEASERS | Kind.COMMENTS)
        if is_own and block.linked < 0.6 * block.size and is_caveat(block.text):
            yield n
