"""A page that only sends its reader on, with a <meta> refresh or the header of that name."""

from typing import NamedTuple

from turbohtml import Document, Element, escape, parse

from webporter.convert.html.elements import is_short
from webporter.values.download import Download

_STUB_TEXT = 300
_LONGEST_WAIT = 30  # Seconds. A slower refresh is a session time-out or a slide show.
_MOST_FALLBACKS = 10


class Directive(NamedTuple):
    target: str
    most_text: int  # A page that says more has content of its own.


def find_refresh(tree: Document, download: Download, base: str) -> Directive | None:
    found = _refresh_in(tree, base) if tree.select_one("meta[http-equiv]") else None
    if not found and (header := download.headers.get("refresh")):
        found = _refresh_in(parse(f'<meta http-equiv=refresh content="{escape(header)}">'), base)
    most_text = _STUB_TEXT if found and found[0] <= _LONGEST_WAIT else 0
    if not found:
        # Meant for readers without scripts. Any text at all is better than what it leads to.
        fallbacks = "".join(each.text[:1000] for each in tree.select("noscript")[:_MOST_FALLBACKS])
        found = _refresh_in(parse(fallbacks), base) if "refresh" in fallbacks.lower() else None
    if not found:
        return None
    target = found[1]
    reloads = target.partition("#")[0] in (download.url.partition("#")[0], base)
    # Without a base, a local file's relative target leads nowhere.
    return None if reloads or ":" not in target else Directive(target, most_text)


def _refresh_in(tree: Document, base: str) -> tuple[float, str] | None:
    try:
        return tree.meta_refresh(base)
    except ValueError:  # Its target is no URL.
        return None


def refresh_target(directive: Directive | None, body: Element) -> str | None:
    return directive.target if directive and is_short(body, directive.most_text) else None
