"""Turns scores into a choice: the region, less its furniture and repeats, plus the facts that must stay."""

from webporter.convert.html.main_content.facts import restore_facts
from webporter.convert.html.main_content.furniture import reason_to_drop
from webporter.convert.html.main_content.names import FURNITURE
from webporter.convert.html.main_content.region import find_region
from webporter.convert.html.main_content.repeats import REPEATS, drop_repeats
from webporter.convert.html.main_content.survey import Survey


def choose(page: Survey, chances: list[float]) -> list[str | None]:
    """For each block, why it is left out, or None if it stays."""
    region = find_region(page, chances)
    reasons = [reason_to_drop(page, region, n) for n in range(len(chances))]
    keep = [reason is None for reason in reasons]
    if not any(keep) or all(kinds & FURNITURE for kinds in region.kinds):
        return [None] * len(keep)  # Nothing stands out from the rest.
    restore_facts(page, region, keep)
    reasons = [None if stays else reason for stays, reason in zip(keep, reasons, strict=True)]
    drop_repeats(page, region, keep)
    return [None if stays else reason or REPEATS for stays, reason in zip(keep, reasons, strict=True)]
