"""Cuts a page that is too heavy to convert, before the parser meets it."""

from typing import NamedTuple

from webporter.runtime.deadline import Deadline

_MOST_TAGS = 1_200_000  # Start and end tags. Memory follows their number, not the page's bytes.
_SECONDS_A_TAG = 6e-6  # For the steps that cannot stop midway. Writing takes the rest of the time.
_ALWAYS_TRIED = 50_000


class Part(NamedTuple):
    source: bytes
    omissions: tuple[str, ...] = ()
    unfinished: str | None = None


def count_tags(source: bytes) -> int:
    """`replace` skips from one to the next, and so is several times quicker than `count`."""
    return len(source) - len(source.replace(b"<", b""))


def convertible_part(source: bytes, deadline: Deadline) -> Part:
    in_time = max(int(deadline.remaining / 2 / _SECONDS_A_TAG), _ALWAYS_TRIED)
    most = min(in_time, _MOST_TAGS)
    if len(source) <= most or count_tags(source) <= most:
        return Part(source)
    end = 0
    while (most := most - source.count(b"<", end, end + 4096)) >= 0:
        end += 4096
    # After a whole row or paragraph if one is near, since half of one could mislead.
    ends = [source.rfind(tag, max(end - 100_000, 0), end) for tag in (b"<tr", b"<TR")]
    if max(ends) <= 0:
        ends = [source.rfind(tag, max(end - 100_000, 0), end) for tag in (b"<p", b"<li", b"<div", b"<br")]
    end = max(ends) if max(ends) > 0 else source.rfind(b"<", 0, end)
    share = f"only the first {max(100 * end // len(source), 1)}% of its HTML"
    if in_time < _MOST_TAGS:
        return Part(source[:end], unfinished=f"The page is so large that there was time for {share}.")
    return Part(
        source[:end], (f"The page has so many tags that {share} was read; content=raw has the rest.",)
    )
