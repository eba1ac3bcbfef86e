"""The account of what was left out: in full for `webporter convert --explain`, and in brief for a notice."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from webporter.convert.html.main_content.blocks import PARAGRAPH, Block
from webporter.convert.html.main_content.furniture import COMMENTS
from webporter.convert.html.main_content.repeats import REPEATS

_DOUBT = 0.05  # A paragraph with less chance than this of being content is not worth a word.
_OTHER = "text outside the main content"
_LEAST_MENTIONED = 300  # Characters.


class LeftOut(NamedTuple):
    reason: str
    chance: float | None  # Of being content, if the page was scored.
    place: str
    text: str
    may_matter: bool = False


def left_out_block(block: Block, reason: str, chance: float, pitches: int) -> LeftOut:
    is_text = block.linked < block.size / 2 and not pitches and reason != REPEATS
    is_doubtful = reason == COMMENTS or chance >= (_DOUBT if block.size >= PARAGRAPH else 2 * _DOUBT)
    return LeftOut(reason, chance, place(block), block.text, is_text and is_doubtful)


def in_brief(left_out: Iterable[LeftOut]) -> str | None:
    """Nothing for menus and adverts. It has none of the page's words, since a notice is in our voice."""
    sizes = {"comments": 0, _OTHER: 0}
    for part in left_out:
        sizes["comments" if part.reason == COMMENTS else _OTHER] += len(part.text) * part.may_matter
    if not (named := [name for name, size in sizes.items() if size >= _LEAST_MENTIONED]):
        return None
    size = round(sum(map(sizes.__getitem__, named)), -2)
    return f"The page also has about {size:,} characters of {' and '.join(named)}."


def explain(left_out: Iterable[LeftOut]) -> str:
    """Blocks in page order, under their reason."""
    lines = []
    for reason, parts in groupby(left_out, lambda part: part.reason):
        lines += ["", f"{reason.capitalize()}:"]
        for part in parts:
            lines.append(
                f"  {'' if part.chance is None else f'{part.chance:.2f}  '}[{part.place}]  {part.text}"
            )
    if not lines:
        return "Nothing is left out."
    return "\n".join(
        ["Left out, with each block's chance of being content and its place in the page:", *lines]
    )


def place(block: Block) -> str:
    """The block's element, after the nearest one around it that has a name: "div.post p"."""
    box = block.box
    while box.parent and box.tag == "div" and box.names.isspace():
        box = box.parent
    return " ".join(".".join([part.tag, *part.names.split()[:2]]) for part in (box, block))
