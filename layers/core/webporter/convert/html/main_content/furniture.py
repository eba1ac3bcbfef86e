"""Says why a block is left out. The more is held against it, the higher it must score to stay."""

from typing import NamedTuple

from webporter.convert.html.main_content.blocks import HEADINGS, LABEL, PARAGRAPH, UNITS, YEAR
from webporter.convert.html.main_content.names import FURNITURE, SURE_FURNITURE, Kind
from webporter.convert.html.main_content.region import LARGEST_PANEL, Region, Zone
from webporter.convert.html.main_content.survey import Survey, Target


class _Bar(NamedTuple):
    """The chance of being content that a block needs, by where it lies."""

    in_story: float
    at_edge_of_story: float
    away_from_story: float
    inside: float  # These two are for pages of posts, cards or panels.
    outside: float


_PLAIN = _Bar(0.1, 0.3, 0.4, 0.1, 0.15)
_UNIT = _Bar(0.0, 0.05, 0.4, 0.05, 0.15)  # A table, list, figure, code block, caption or note.
_LINK_LIST = _Bar(0.5, 0.8, 0.8, 0.15, 1.0)
_LINK = _Bar(0.7, 0.7, 0.8, 0.25, 1.0)
_LINK_WITH_NUMBER = _Bar(0.7, 0.7, 0.8, 0.03, 1.0)  # A rating, a model, a price.
_NAMED = _Bar(0.8, 0.85, 0.85, 0.3, 0.4)
_MENU = _Bar(0.8, 0.85, 0.85, 0.5, 1.0)
_NAMED_PROSE = _Bar(0.4, 0.5, 0.7, 0.25, 0.35)  # A name misleads more often than a full paragraph does.
_PITCH = _Bar(0.5, 0.4, 0.5, 0.2, 0.3)
_TWO_PITCHES = _Bar(0.6, 0.85, 0.85, 0.4, 0.5)
_ADVERT = _Bar(1.0, 1.0, 1.0, 0.5, 1.0)  # Three pitches, or one in a link or a named box.

COMMENTS = "named as comments"
_NAMED_AS = {
    Kind.NAVIGATION: "named as navigation",
    Kind.FOOTER: "named as a footer",
    Kind.COMMENTS: COMMENTS,
    Kind.TEASERS: "named as teasers for other pages",
    Kind.SHARING: "named as a share bar",
    Kind.PROMOTION: "named as an advert or sign-up box",
    Kind.SIDEBAR: "named as a sidebar",
    Kind.CONTROLS: "named as controls",
    Kind.BYLINE: "named as a biography or tags",
}
_LINKS = "links to elsewhere on the site"
_FRAME = Kind.NAVIGATION | Kind.FOOTER | Kind.SHARING
_PART_OF_TEXT = Kind.CAPTION | Kind.NOTE | Kind.LEAD
_DATA = ("pre", "table", "dl")
_SHORTEST_TEASER = 20  # A shorter heading that is a link names an entry of a list.


def reason_to_drop(page: Survey, region: Region, n: int) -> str | None:
    block, zone, kinds = page.blocks[n], region.zones[n], region.kinds[n]
    if kinds & Kind.PROFILE and _is_profile(page, region, n):
        return "a poster's signature or statistics"
    if zone is Zone.TEASERS:
        return "teasers, by their heading"
    in_article = zone is Zone.TEXT or (zone is Zone.EDGE and page.kinds[n] & Kind.ARTICLE)
    if kinds & Kind.NOTE or (in_article and not block.linked):
        kinds &= ~Kind.SIDEBAR  # This aside is a box of facts.
    if zone is Zone.ITEM or (block.tag in _DATA and _is_own_data(page, region, n, kinds)):
        return None
    reason, bar = _evidence(page, n, kinds)
    if zone is Zone.DOCUMENT:  # Here a "comment" or "share" may be the subject of a section.
        scores_low = region.chances[n] < 0.1 and kinds & FURNITURE != Kind.SIDEBAR
        is_confirmed = kinds & Kind.NAVIGATION or block.linked or page.pitches[n] or scores_low
        return reason if kinds & SURE_FURNITURE and is_confirmed and not region.likely[n] else None
    if n in region.story or (region.story and kinds & Kind.COMMENTS):  # A story's comments go as one.
        is_suspect = bool(reason) or zone is Zone.OUTSIDE
        needed = {Zone.TEXT: bar.in_story, Zone.EDGE: bar.at_edge_of_story}.get(zone, bar.away_from_story)
    else:
        is_suspect = bool(kinds & _FRAME or (reason and n < (page.headline or 0)))
        needed = bar.outside if zone is Zone.OUTSIDE else bar.inside
    if region.likely[n] and not is_suspect:
        return None
    if n in region.story and block.is_control and not reason:
        return "a control"
    if region.chances[n] >= needed or _is_detail(page, region, n):
        return None
    return reason or ("outside the content" if zone is Zone.OUTSIDE else "scored as furniture")


def _evidence(page: Survey, n: int, kinds: int) -> tuple[str | None, _Bar]:
    block, pitches = page.blocks[n], page.pitches[n]
    is_link = block.linked > 0.55 * block.size
    if named := kinds & FURNITURE:
        reason = _NAMED_AS[Kind(named & -named)]
        if named & _FRAME and is_link:
            return reason, _MENU
        is_prose = block.size > 2 * PARAGRAPH and block.linked < block.size / 5
        return reason, _ADVERT if pitches else _NAMED_PROSE if is_prose else _NAMED
    if is_link:
        if pitches:
            return _LINKS, _ADVERT
        if block.tag in HEADINGS:
            if page.targets[n] == Target.THIS_SITE and block.size >= _SHORTEST_TEASER:
                return _LINKS, _LINK_LIST
        elif page.targets[n] != Target.ELSEWHERE:
            if block.tag in UNITS or block.links > 2:
                return _LINKS, _LINK_LIST
            return _LINKS, _LINK_WITH_NUMBER if block.size < 2 * PARAGRAPH and block.has_digit else _LINK
    is_unit = block.tag in UNITS or kinds & _PART_OF_TEXT
    # A caption or a full paragraph may have Facebook or e-mail as its subject.
    if block.size > 3 * PARAGRAPH and block.linked < block.size / 10:
        pitches = min(pitches - 1, 2)
    elif is_unit:
        pitches -= 2 if block.tag == "figure" else 1
    if pitches > 0:
        return "worded as a promotion", {1: _PITCH, 2: _TWO_PITCHES}.get(pitches, _ADVERT)
    return None, _UNIT if is_unit else _PLAIN


def _is_profile(page: Survey, region: Region, n: int) -> bool:
    """A single line there may be the poster's name or the post's date."""
    is_one_line = page.blocks[n].size <= LABEL and page.blocks[n].tag != "dl"
    return page.statements.is_thread and not is_one_line and region.chances[n] < _NAMED.in_story


def _is_own_data(page: Survey, region: Region, n: int, kinds: int) -> bool:
    """Among the content, the name of a wrapper tells its subject: "cookie-table", "modal-example"."""
    block, zone = page.blocks[n], region.zones[n]
    is_unlinked = block.linked < block.size / 2
    if zone is Zone.OUTSIDE:  # A product's sizes or a service's plans may stand anywhere.
        named = kinds & FURNITURE & ~(Kind.CONTROLS * page.statements.is_product)
        return is_unlinked and n not in region.story and not named
    if kinds & (SURE_FURNITURE if zone is Zone.EDGE else Kind.NAVIGATION):
        return False
    return is_unlinked or not kinds & FURNITURE


def _is_detail(page: Survey, region: Region, n: int) -> bool:
    """A short line of fact, which scores low for being short: a size, a verdict, a time and place.

    Among cards and panels any plain line is one. Elsewhere it needs a number, or a small box of such lines.
    """
    block, zone, stated = page.blocks[n], region.zones[n], page.statements
    if zone is Zone.OUTSIDE and not (
        stated.is_product and n > (page.headline or 0) and region.chances[n] > 0.05
    ):
        return False
    if block.size >= PARAGRAPH and block.tag not in UNITS:  # The model judges prose well.
        return False
    is_among_panels = zone is not Zone.OUTSIDE and n not in region.story
    if not _is_plain(page, region, n):
        # A maker's or poster's name is mostly a link.
        is_name = block.size < LABEL and block.tag not in UNITS and not block.is_control
        is_doubted = page.pitches[n] or region.kinds[n] & FURNITURE
        return is_name and is_among_panels and not is_doubted and (stated.is_product or stated.is_thread)
    if is_among_panels or block.has_digit or "@" in block.text:
        return True
    box = block.box
    while box.parent and box.end - box.start < 3:
        box = box.parent
    return box.end - box.start <= LARGEST_PANEL and all(
        _is_plain(page, region, m) for m in range(box.start, box.end)
    )


def _is_plain(page: Survey, region: Region, n: int) -> bool:
    block = page.blocks[n]
    named = region.kinds[n] & FURNITURE & ~Kind.SIDEBAR
    if named == Kind.BYLINE and block.has_digit and not YEAR.search(block.text):
        named = 0  # A recipe's "meta" is its time and servings.
    return not (block.linked or page.pitches[n] or named or block.is_control)
