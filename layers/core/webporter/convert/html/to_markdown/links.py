"""Where links and images lead, as absolute URLs that are safe inside Markdown."""

import re
from urllib.parse import quote

from ada_url import join_url
from turbohtml import Element, Text

from webporter.convert.html.elements import classes, whole_number
from webporter.text.invisible import one_line

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
_UNREADABLE_SCHEMES = {"javascript", "data", "blob", "vbscript", "about"}
_BREAKS_MARKDOWN = re.compile(r"[^!-;=?-\[\]^_a-{}~]")  # All but printable ASCII, and < > \ ` |
_BALANCED = re.compile(r"(?:[^()]++|\([^()]*+\))*+")
_IGNORED = str.maketrans("", "", "\t\n\r")
LONGEST_URL = 8192
_PERMALINK_MARKS = {"", "#", "¶", "§", "🔗", "⚓", "↩", "↑", "^", "permalink"}
_PERMALINK_CLASS = re.compile("headerlink|anchor|permalink|hash-link")
_ICON_OR_WORD = re.compile(r"\W{1,2}|link|anchor")
_NOTE_LABEL = re.compile(r"\[?(\w{1,4}|note \d{1,3})\]?")
_NOTE_MARKUP = "sup > *, [role=doc-noteref], [class*=footnote-ref], a.footnote, [data-footnote-ref]"
_FORMULA = re.compile(r"(?<![a-z])(?:(?:la)?tex|math|formula|equation|eqn|eq(?=\d))(?![a-z])")
_DECORATION = re.compile("icon|spacer|blank|logo|avatar|emoji|smil|align(?:left|right)")
_IMAGE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src", "srcset", "data-srcset")


class Links:
    def __init__(self, url: str, base: str) -> None:
        self._base = base if _SCHEME.match(base) else ""
        self._known: dict[str | None, str] = {}
        self._here = f"{url.partition('#')[0]}#"

    def absolute(self, reference: str | None) -> str:
        """Empty where there is nothing to follow. Without a base, a relative URL stays relative."""
        if reference not in self._known:
            self._known[reference] = self._resolved(reference)
        return self._known[reference]

    def _resolved(self, reference: str | None) -> str:
        url = (reference or "").strip().translate(_IGNORED)
        if url in ("", "#") or len(url) > LONGEST_URL:
            return ""
        if self._base:
            try:
                url = join_url(self._base, url)
            except ValueError:
                return ""
        if (scheme := _SCHEME.match(url)) and scheme[1].lower() in _UNREADABLE_SCHEMES:
            return ""
        url = _BREAKS_MARKDOWN.sub(lambda found: quote(found[0], errors="replace"), url)
        return url if _BALANCED.fullmatch(url) else url.replace("(", "%28").replace(")", "%29")

    def stays_here(self, link: Element, url: str) -> bool:
        return (link.attr("href") or "").startswith("#") or url.startswith(self._here)

    def image_source(self, image: Element) -> str:
        """Lazy loaders keep the real source aside and put a placeholder in `src`."""
        for name in _IMAGE_SOURCES:
            value = image.attr(name) or ""
            if url := self.absolute(
                value.strip().partition(" ")[0].rstrip(",") if "srcset" in name else value
            ):
                return url
        return ""


def is_permalink(link: Element) -> bool:
    """For a link within the page: a mark beside a heading, or the way back from a footnote."""
    label = one_line(link.text).rstrip("\ufe0e\ufe0f").lower()
    if label in _PERMALINK_MARKS or label.startswith(("permalink to", "permanent link", "direct link to")):
        return True
    return bool(_PERMALINK_CLASS.search(classes(link)) and _ICON_OR_WORD.fullmatch(label))


def note_label(link: Element) -> str | None:
    """For a link within the page: its label, if it refers to a footnote."""
    label = _NOTE_LABEL.fullmatch(link.text.strip())
    return label[1] if label and (link.matches(_NOTE_MARKUP) or link.find("sup")) else None


def is_tracker(image: Element) -> bool:
    return max(whole_number(image.attr(side), 100) for side in ("width", "height")) <= 1


def stand_in_for(image: Element) -> str:
    """What to call an image without alt text, where it is a formula or takes the place of words."""
    before, after = image.previous_sibling, image.next_sibling
    words_before = before.data.rstrip() if isinstance(before, Text) else ""
    names = f"{classes(image)} {(image.attr('src') or '').partition('?')[0][-60:]}".lower()
    if _FORMULA.search(f"{classes(image)} {classes(image.parent)}") or (
        words_before and _FORMULA.search(names)
    ):
        return "formula"
    is_in_sentence = (
        " " in words_before.lstrip() and words_before[-1] not in ".!?" and isinstance(after, Text)
    )
    return (
        "image" if is_in_sentence and after and after.text.strip() and not _DECORATION.search(names) else ""
    )
