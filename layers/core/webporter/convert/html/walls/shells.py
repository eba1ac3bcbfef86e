"""How much of a page its scripts have yet to fill in, judged by its own text and the gaps in it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from turbohtml import Document, Element, Text

from webporter.convert.html.elements import is_small, outermost, text_length
from webporter.convert.html.walls.phrases import PLACEHOLDER, SCRIPTS_ARE_OFF, asks_for_scripts

Need = Literal["none", "part", "all"]

# The most characters of prose with which a page may need scripts, for each strength of evidence.
_WITH_BINDINGS = 1500
_WITH_GAP = 600
_WITH_SLOT = 300
_FEW_LINKS = 40  # In characters: about a "Skip to content" and a "Sign in".
_MENU = 300
_MESSAGE = 60
_LOGO_NAME = 30  # A longer description is of a picture that is content.
_MOST_ELEMENTS = 5000

_FURNITURE_TAGS = {"nav", "header", "footer", "aside", "dialog", "button"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "dialog", "alertdialog", "search"}
_FURNITURE_NAMES = re.compile(
    r"(?:^|\s)(?:(?:site|page|main|global|app)[-_]?)?(?:header|footer|nav|navbar|menu|sidebar|topbar|logo)(?:\s|$)"
    r"|copyright"
)
_CONSENT_NAMES = re.compile("cookie|consent|gdpr")
_SMALL_PRINT = re.compile(
    r"\b(?:uses?|using|accept|allow|stores?|sets?|verwende[nt]|utili[sz]\w+) (?:\w+ ){0,2}cookies\b"
    r"|\bcookie (?:policy|settings|preferences)|©|all rights reserved",
    re.IGNORECASE,
)
_AROUND_SMALL_PRINT = "footer, [role=dialog], [id*=consent i], div[id*=cookie i]"
_CONTROLS = {"a", "label", "summary"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "th", "caption", "legend"}
_CONTAINERS = {"div", "section", "article", "ul", "ol", "dl", "p", "pre", "table", "tbody"}

_MOUNT_POINTS = (
    "main, [role=main], #root, #app, #__next, #__nuxt, #___gatsby, #svelte, #react-root, #app-root, "
    "#main-app, #q-app, #swagger-ui, app-root, redoc, router-view, [ng-view], [ui-view], "
    "[data-reactroot], [spec-url], [aria-busy=true]"
)
_WAITING_NAMES = re.compile(
    r"skeleton|spinner|shimmer|animate-pulse|(?<![a-z])(?:pre)?load(?:er|ing)(?![a-z])"
)
# Attributes that say outright that a script supplies the element's text.
_BOUND = (
    "[x-text], [x-html], [v-text], [v-html], [ng-bind], [ng-bind-html], [ng-include], [data-bind*='text:'], "
    "[data-bind*='foreach:'], [hx-trigger*=load], [hx-trigger*=revealed], [data-hx-trigger*=load], "
    "turbo-frame[src], include-fragment[src]"
)
_TEMPLATES = "#app, [v-scope], [v-for], [v-if], [ng-app], [data-ng-app], [ng-controller], [ng-repeat]"
_CONDITIONAL = "[x-show], [v-if], [v-else], [v-show], [ng-if], [ng-show], [ng-hide]"
_OWN_FRAME = "a[data-embed]:not([href*='//'])"  # The link that `normalise` leaves.
_SCRIPTS = "script:not([type*=json]), noscript"
_FILLED_TEMPLATES = "template:is([x-for], [x-if], [v-for], [v-if], [is^=dom-])"
_AROUND_WIDGETS = "nav, header, footer, aside, dialog, form"
_EXPRESSION = re.compile(r"\{\{[^{}]{1,200}\}\}")


@dataclass(slots=True)
class _Survey:
    """What a page holds outside its furniture. Text is counted in characters."""

    prose: int = 0
    headings: int = 0
    links: int = 0
    pictures: int = 0  # And frames: content that is not text of its own.
    bindings: int = 0  # Template expressions and bound elements.
    gaps: int = 0  # Empty mount points, placeholders, spinners and pleas for JavaScript.
    slots: int = 0  # Other empty elements that a script could fill.


@dataclass(frozen=True, slots=True)
class Scripting:
    """What a page's source says of its scripts. Neither is left once only the visible page is."""

    has_scripts: bool
    has_templates: bool

    @classmethod
    def of(cls, tree: Document) -> Scripting:
        templates = (each for each in tree.select(_FILLED_TEMPLATES) if not each.closest(_AROUND_WIDGETS))
        return cls(tree.select_one(_SCRIPTS) is not None, next(templates, None) is not None)


def need_for_scripts(body: Element, title: str, scripting: Scripting, *, rendered: bool) -> Need:
    if not (scripting.has_scripts or rendered) or _has_paragraphs(body):
        return "none"
    if (found := _survey(body, title)) is None:
        return "none"
    found.gaps += scripting.has_templates
    evidence = found.bindings or found.gaps
    if not (found.prose or found.headings or found.links):
        is_bare = not found.pictures and (found.slots or text_length(body) < (1 if rendered else _WITH_SLOT))
        return "all" if evidence or is_bare else "part"
    if rendered:  # A slot that is still empty is no promise of more.
        return "all" if evidence and not found.prose and found.links < _FEW_LINKS else "none"
    if (heading := body.select_one("h1, h2")) and SCRIPTS_ARE_OFF.search(heading.text.strip()):
        return "all" if found.prose < _WITH_SLOT and not body.select_one("pre, code, article") else "none"
    # With no heading, a few links are a menu that is not marked as one.
    most_links = (
        (_FEW_LINKS if found.headings else _MENU) if evidence else (1 if found.headings else _FEW_LINKS)
    )
    if not found.prose and found.links < most_links and (evidence or found.slots):
        return "all"
    if found.bindings > 1 and found.prose < min(25 * found.bindings, 100):
        return "all"  # The odd label of a template, or its message for a failure.
    if not (found.prose or found.links or found.pictures):
        return "part"  # A heading with nothing under it.
    text = found.prose + (found.headings + found.links) // 2
    if found.bindings or (found.gaps and text < _WITH_GAP) or (found.slots and text < _WITH_SLOT):
        return "part"
    return "none"


def _has_paragraphs(body: Element) -> bool:
    """Settles most pages at a glance."""
    length = 0
    for paragraph in body.iter_elements("p"):
        size = len(paragraph.text.strip())
        if (
            size > 40
            and not paragraph.closest(_AROUND_SMALL_PRINT)
            and (length := length + size) > _WITH_BINDINGS
        ):
            return True
    return False


def _survey(body: Element, title: str) -> _Survey | None:
    """None for a page that plainly has content."""
    found = _Survey()
    waiting: list[tuple[Element, str]] = [(body, "prose")]
    without_text: list[tuple[Element, bool]] = []  # Judged last, since most pages turn out to have content.
    for _ in range(_MOST_ELEMENTS):
        if not waiting:
            for element, has_children in without_text:
                _count_gap(found, element, has_children=has_children)
            return found
        if found.prose > _WITH_BINDINGS:
            break
        element, kind = waiting.pop()
        nodes = element.children
        children = [child for child in nodes if isinstance(child, Element)]
        text = " ".join("".join([child.data for child in nodes if isinstance(child, Text)]).split())
        if text:
            _count_text(found, element, text, kind, title)
        if kind == "prose" and (not text or PLACEHOLDER.fullmatch(text)):
            without_text.append((element, bool(children)))
        waiting += [(child, _kind(child, kind)) for child in reversed(children) if not _is_furniture(child)]
    return None


def _kind(element: Element, around: str) -> str:
    if around in ("code", "links"):
        return around
    if element.tag in ("pre", "code"):
        return "code"
    return "links" if element.tag in _CONTROLS else "headings" if element.tag in _HEADINGS else around


def _is_furniture(element: Element) -> bool:
    named_as = _named_as(f"{element.attr('id') or ''} {element.attr('class') or ''}"[:300])
    if named_as == "consent":  # A class such as "cookies-accepted" can be on the whole page.
        return not element.select_one("main, article, h1")
    if named_as or element.tag in _FURNITURE_TAGS or element.attr("role") in _FURNITURE_ROLES:
        # So can an unclosed tag.
        if element.select_one("main, article, h1 ~ p"):
            return False
        length = text_length(element)
        return (
            length < _WITH_BINDINGS
            or length - sum(map(text_length, outermost(element, "a"))) < _WITH_BINDINGS
        )
    return False


@lru_cache(maxsize=1024)  # Pages repeat their classes.
def _named_as(names: str) -> Literal["consent", "furniture"] | None:
    if _CONSENT_NAMES.search(names := names.lower()):
        return "consent"
    return "furniture" if _FURNITURE_NAMES.search(names) else None


def _count_text(found: _Survey, element: Element, text: str, kind: str, title: str) -> None:
    if kind == "code":
        found.prose += len(text)
        return
    if "{{" in text:
        rest, expressions = _EXPRESSION.subn("", text)
        if expressions and (not rest.strip() or element.closest(_TEMPLATES)):
            found.bindings += expressions
            text = rest.strip()
    if kind != "links" and len(text) < 200 and (PLACEHOLDER.fullmatch(text) or _is_plea(element, text)):
        found.gaps += 1
    elif element.matches(_OWN_FRAME):
        found.pictures += 1
    elif kind == "links":
        found.links += len(text)
    elif kind == "headings" or text == title:
        found.headings += len(text)
    elif len(text) < _MESSAGE and element.matches(_CONDITIONAL):
        found.bindings += 1  # Such as "It failed": a script says whether it shows.
    elif any(map(str.isalnum, text)) and not (len(text) < _WITH_GAP and _SMALL_PRINT.search(text)):
        found.prose += len(text)


def _is_plea(element: Element, text: str) -> bool:
    """Under a headline or in an article, JavaScript is the subject."""
    return asks_for_scripts(text) and not element.matches("h1 ~ p, article *, li")


def _count_gap(found: _Survey, element: Element, *, has_children: bool) -> None:
    tag = element.tag
    if tag == "img":
        found.pictures += len(element.attr("alt") or "") > _LOGO_NAME
    elif tag == "thead" and not _has_rows(element):
        found.gaps += 1
    elif has_children and not (is_small(element) and _is_blank(element)):
        return
    elif element.matches(_BOUND):
        found.bindings += 1
    elif element.matches(_MOUNT_POINTS) or _WAITING_NAMES.search(
        f"{element.attr('id')} {element.attr('class')}".lower()
    ):
        found.gaps += 1
    elif "-" in tag or (tag in _CONTAINERS and element.attrs):
        found.slots += 1


def _has_rows(table_head: Element) -> bool:
    table = table_head.closest("table")
    return not table or table.select_one("td, tbody th") is not None


def _is_blank(element: Element) -> bool:
    return not element.text.strip() and not element.select_one(
        "img:not([src*=logo i], [alt*=logo i]), iframe, video, input"
    )
