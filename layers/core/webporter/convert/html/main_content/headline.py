"""Finds the heading that names the page, as against a logo or a teaser."""

import re

from webporter.convert.html.main_content.blocks import HEADINGS, PARAGRAPH, Block

_TITLE_SEPARATOR = re.compile(r": | [-–—·•»›/] |[|｜：]")
_SHORTEST_TITLE = 25  # A shorter part may be the site's name.


def find_headline(blocks: list[Block], title: str) -> int | None:
    title = title[:200].lower()
    wanted = _triples(title)
    # A short name is little like a title that is mostly the site's: "Ferryq: Manual: 2.0: RETRY".
    parts = {part.strip() for part in _TITLE_SEPARATOR.split(title)}
    prose = [block.size - block.linked if block.size > PARAGRAPH else 0 for block in blocks]
    best, best_score, above, total = None, 0.0, 0, sum(prose) + 1
    for n, block in enumerate(blocks):
        if block.tag == "h1" or (block.tag in HEADINGS and _opens_or_ends(block.text, title)):
            found = _triples(block.text[:200].lower())
            likeness = len(wanted & found) / (len(wanted | found) or 1)
            early = above <= total / 10 and not block.linked
            if block.tag == "h1" or likeness > 0.3 or (early and block.text.lower() in parts):
                is_logo = block.linked and likeness < 0.5
                leads_prose = sum(prose[n + 1 : n + 15]) > 200
                score = likeness + (0.6 if block.tag == "h1" and not is_logo else 0.1) + 0.2 * leads_prose
                if (score := score - 0.3 * above / total) > best_score:
                    best, best_score = n, score
        above += prose[n]
    return _title_as_plain_text(blocks, parts) if best is None else best


def _opens_or_ends(text: str, title: str) -> bool:
    return text[:12].lower() in title or text[-12:].lower() in title


def _title_as_plain_text(blocks: list[Block], parts: set[str]) -> int | None:
    """Some pages only style their headline."""
    if len(wanted := max(sorted(parts), key=len)) < _SHORTEST_TITLE:
        return None
    found = (n for n, block in enumerate(blocks) if block.text[:201].lower() == wanted and not block.linked)
    return next(found, None)


def _triples(text: str) -> set[str]:
    """Of letters, since not every script puts spaces between words."""
    return {text[n : n + 3] for n in range(len(text) - 2)}
