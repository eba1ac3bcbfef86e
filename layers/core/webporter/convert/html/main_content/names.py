"""What an element's tag, class, id and role say that it is."""

import re
from enum import IntEnum
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

_WORD = re.compile("[A-Z]?[a-z]{2,}|[A-Z][a-z]|[A-Z]{2,}(?![a-z])")
# A hash such as "adF2E", or a style such as "top-[--nav-height]", spells words by chance.
_GENERATED = re.compile(r"(?<![^\W_])[a-zA-Z]*+\d++[a-zA-Z][^\W_]*+|\[\S*+")
_STEM = 6  # Letters.


class Kind(IntEnum):
    """Bits, since an element may be several of these or lie inside several."""

    NAVIGATION = 1
    FOOTER = 2
    COMMENTS = 4
    TEASERS = 8
    SHARING = 16
    PROMOTION = 32
    SIDEBAR = 64
    CONTROLS = 128
    BYLINE = 256
    CAPTION = 512
    LEAD = 1024
    NOTE = 2048
    MAIN = 4096
    ARTICLE = 8192
    PROFILE = 16384


# A word of six letters or more stands for all that start with it. A tag opens with "<".
_WORDS = {
    Kind.NAVIGATION: "<nav navigat nav navi navbar menu menue submenu breadcrumb pagination pager skip "
    "topbar masthead toc crumbs subnav",
    Kind.FOOTER: "<footer footer fusszeile colophon copyright",
    Kind.COMMENTS: "comment kommentar respond disqus reply replies",
    Kind.TEASERS: "related recommend similar popular trending recent latest upsell outbrain taboola recirc "
    "next prev previous teaser readmore mostread yarpp verwandt empfehlung",
    Kind.SHARING: "share shares sharing sharedaddy shariff sharebar social follow addthis addtoany teilen",
    Kind.PROMOTION: "promo promot advert ad ads adv sponsor newsletter subscri signup cta donate cookie "
    "consent gdpr onetrust werbung anzeige abo",
    Kind.SIDEBAR: "<aside aside sidebar complementary rail seitenleiste",
    Kind.CONTROLS: "toolbar search suche modal popup dialog tooltip login drawer filter facet sort",
    Kind.BYLINE: "author autor byline bio meta metadata postmeta timestamp tags",
    Kind.PROFILE: "signature flair extras statistics reactions",
    Kind.CAPTION: "<figure <figcaption caption bildunterschrift",
    Kind.LEAD: "lead lede standfirst dek deck intro subtitle subheadline summary abstract "
    "vorspann einleitung chapo",
    Kind.NOTE: "admonition note notecard warning caution tip important footnote correction infobox factbox",
    Kind.MAIN: "<main",
    Kind.ARTICLE: "<article",
}
_KINDS = {word: kind.value for kind, words in _WORDS.items() for word in words.split()}
FURNITURE = Kind.CAPTION - 1
SURE_FURNITURE = Kind.NAVIGATION | Kind.FOOTER | Kind.SIDEBAR | Kind.PROMOTION | Kind.SHARING | Kind.CONTROLS


class Name(NamedTuple):
    stems: tuple[str, ...]
    kinds: int
    template: str  # Elements made from one template share this.


@lru_cache(maxsize=8192)
def read_name(tag: str, names: str) -> Name:
    words = [f"<{tag}", *" ".join(_WORD.findall(_GENERATED.sub("", names))).lower().split()]
    stems = (words[0], *dict.fromkeys([word[:_STEM] for word in words[1:]]))
    kinds = reduce(or_, map(_kind, words), Kind.MAIN.value if names.endswith(" main") else 0)
    return Name(stems, kinds, tag + names.lstrip().partition(" ")[0].rstrip("0123456789"))


@lru_cache(maxsize=8192)
def _kind(word: str) -> int:
    starts = (word[:length] for length in range(_STEM, min(len(word), 20)))
    return next(filter(None, map(_KINDS.get, (word, *starts))), 0)
