"""What a page says about itself in its <meta> tags and JSON-LD, which points to the content."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from turbohtml import Document, unescape

_HOST = re.compile(r"(?:https?:)?//(?:www\.)?([^/:?#]+)", re.IGNORECASE)
# Each genre's types in schema.org and Open Graph, and the words in addresses that point to it.
_GENRES = {
    "article": ({"newsarticle", "article", "blogposting", "reportagenewsarticle", "og:article"}, None),
    "product": ({"product", "productgroup", "og:product"}, re.compile("/products?/")),
    "listing": (
        {"collectionpage", "searchresultspage", "itemlist"},
        re.compile("/(?:collections?|categor\\w+|tags?)/"),
    ),
    "thread": (
        {"qapage", "discussionforumposting"},
        re.compile(
            r"(?<![a-z-])forums?(?![a-z-])|(?:thread|topic|question|comment|discussion)s?(?:/\d|\.php)"
            r"|/issues/\d+$|/threads/|/thread-\d|/t/[^/]+/\d"
        ),
    ),
}
_MOST_VALUES = 2_000
_MOST_PROSE = 50_000
_PROSE_KEYS = frozenset({"articleBody", "description", "text", "reviewBody", "abstract"})
_FACT_KEYS = frozenset({"ratingValue", "streetAddress", "sku"})
# Every page of a site has these, so they say nothing of this one.
_ABOUT_THE_SITE = frozenset({"publisher", "isPartOf", "breadcrumb", "potentialAction", "brand"})


@dataclass(slots=True)
class Statements:
    title: str = ""
    site: str = ""  # Its host, without "www.".
    description: str = ""
    author: str = ""
    genres: set[str] = field(default_factory=set)
    dates: list[str] = field(default_factory=list)  # Those that the reply gives, as YYYY-MM-DD.
    prose: str = ""
    prices: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)  # Short values, such as a rating or an event's place.

    @property
    def is_product(self) -> bool:
        """A listing may state each of its products too."""
        return "product" in self.genres and "listing" not in self.genres

    @property
    def is_thread(self) -> bool:
        return "thread" in self.genres


def read_statements(
    tree: Document, json_ld: list[object], title: str, url: str, dates: Iterable[str | None] = ()
) -> Statements:
    found, metas = Statements(title, dates=[date for date in dates if date]), dict[str, str]()
    for meta in tree.iter_elements("meta"):
        name = meta.attr("property") or meta.attr("name") or meta.attr("itemprop") or ""
        metas.setdefault(name.lower(), meta.attr("content") or "")
    found.description = " ".join((metas.get("og:description") or metas.get("description") or "").split())
    found.author = metas.get("author", "").strip()
    canonical = tree.select_one("link[rel=canonical]")
    address = metas.get("og:url") or (canonical and canonical.attr("href")) or url
    found.site = host_of(address) or host_of(url)
    types = _read_json(json_ld, found) | {"og:" + metas.get("og:type", "").lower()}
    if outermost := tree.select_one("[itemtype*=QAPage], [itemtype$=Product], html[itemtype]"):
        types.add((outermost.attr("itemtype") or "").rpartition("/")[2].lower())
    for genre, (own_types, words) in _GENRES.items():
        if types & own_types or (words and words.search(address[:500].lower())):
            found.genres.add(genre)
    found.prices += filter(None, map(metas.get, ("product:price:amount", "og:price:amount", "price")))
    found.prose = " ".join(unescape(found.prose[:_MOST_PROSE]).split())
    return found


def host_of(url: str) -> str:
    return found[1].lower() if (found := _HOST.match(url)) else ""


def _name_of(person: object) -> str:
    if isinstance(person, list):
        person = next(iter(person), None)
    name = person.get("name") if isinstance(person, dict) else person
    return name.strip() if isinstance(name, str) else ""


def _read_json(root: object, found: Statements) -> set[str]:
    """Adds its prose, prices and facts to `found`, and gives its types."""
    types: set[str] = set()
    values: list[Any] = [root]
    for value in islice(values, _MOST_VALUES):  # Outer values first.
        if isinstance(value, list):
            values += value
        elif isinstance(value, dict):
            for key, inner in value.items():
                if key == "@type":
                    types.update(str(name).lower() for name in (inner if type(inner) is list else [inner]))
                elif key == "author":
                    found.author = found.author or _name_of(inner)
                elif isinstance(inner, list | dict):
                    values += [] if key in _ABOUT_THE_SITE else [inner]
                elif key in ("price", "lowPrice"):
                    found.prices.append(str(inner))
                elif key in _PROSE_KEYS and len(found.prose) < _MOST_PROSE:
                    found.prose += f" {inner}"
                elif key in _FACT_KEYS or (key == "name" and value.get("@type") == "Place"):
                    found.facts.append(str(inner))
    return types
