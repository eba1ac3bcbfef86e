"""What the model is told about a page, beside its text."""

from collections.abc import Iterator
from contextlib import suppress

from webporter.contract.errors import WebporterError
from webporter.contract.replies import Notice
from webporter.fetch.open.page import OpenedPage
from webporter.fetch.sources.code_hosts import raw_file
from webporter.urls.targets import Target, linked_target, typed_target

LONGEST_URL = 2000


def page_notices(opened: OpenedPage) -> Iterator[Notice]:
    final, document = typed_target(opened.copy.url), opened.document
    yield from opened.copy.provenance.notices
    yield from opened.notices
    if _path(final) not in (_path(opened.asked), _path(raw_file(opened.asked))):
        yield Notice("moved", f"The URL redirects, so this is {final.url}")
    for missing in filter(None, (*document.omissions, document.unfinished)):
        yield Notice("partial", missing)
    if document.left_out and "whole" not in opened.views:
        yield Notice("left_out", f"{document.left_out} To read it all, send content=whole.")
    dates = {
        "published": document.published,
        "updated": document.updated != document.published and document.updated,
    }
    if stated := " and ".join(f"{event} on {date}" for event, date in dates.items() if date):
        yield Notice("dated", f"The page says that it was {stated}.")
    if location := opened.copy.next_page or document.next_page:
        with suppress(WebporterError):
            onward = linked_target(location, final).url
            if onward != final.url and len(onward) <= LONGEST_URL:
                yield Notice("next_page", f"The next page is {onward}")


def _path(target: Target) -> tuple[str, str]:
    path, _, query = target.path_and_query.partition("?")
    return path.rstrip("/"), query
