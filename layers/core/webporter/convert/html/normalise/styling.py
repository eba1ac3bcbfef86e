"""Plain tags for the styles that carry meaning: struck or raised text, kept line breaks, a list's letters."""

import re

from turbohtml import Element, Text, escape, parse_fragment

from webporter.convert.html.css.declarations import Style, inline_declarations
from webporter.convert.html.css.rules import Rule
from webporter.convert.html.css.stylesheet import Stylesheet
from webporter.convert.html.finder import Finder

_MEANINGFUL = re.compile(
    r"-(?:through|space(?:-collapse)? *: *(?:pre|break-)|align *: *su|(?<=er-)(?:alpha|latin|roman|greek))"
)
_PROPERTIES = frozenset({"text-decoration", "white-space", "vertical-align", "list-style"})
# Utility classes, whose sheets we don't have.
_STRUCK_CLASSES = "line-through text-decoration-line-through"
_PREFORMATTED_CLASSES = (
    "whitespace-pre whitespace-pre-wrap whitespace-pre-line whitespace-break-spaces pre-wrap pre-line "
    "ws-pre-wrap text-pre-wrap"
)
_UTILITIES = {
    **{name: {"text-decoration": "line-through"} for name in _STRUCK_CLASSES.split()},
    **{name: {"white-space": "pre-wrap"} for name in _PREFORMATTED_CLASSES.split()},
}
_SAY_SO_THEMSELVES = ("pre", "textarea", "sup", "sub", "del", "s")
_STRUCTURES = ("table", "thead", "tbody", "tr", "ul", "ol")


def apply_styles(finder: Finder, stylesheet: Stylesheet) -> list[Element]:
    """Gives the elements that keep their white space, which may be code or may be prose."""
    styled: dict[Element, Style] = {}
    for name, meaning in _UTILITIES.items():
        styled.update(dict.fromkeys(finder.with_class(name), meaning))
    for element in finder.select("[style]"):
        source = (element.attr("style") or "").lower()
        if _MEANINGFUL.search(source):
            styled[element] = inline_declarations(element).style
        if (
            element.tag == "span"
            and "display:block" in source.replace(" ", "")
            and not element.closest("pre")
        ):
            element.tag = "div"
    for rule in stylesheet.declaring(_MEANINGFUL):
        for element, _ in stylesheet.styled_by(rule, skipping=_SAY_SO_THEMSELVES):
            if element.tag not in _SAY_SO_THEMSELVES and element.text.strip():
                style = stylesheet.style_of(element, _meaningful_properties(rule))
                styled[element] = {**styled.get(element, {}), **style}
    for element, style in styled.items():
        _apply(element, style)
    return [
        element
        for element, style in styled.items()
        if style.get("white-space", style.get("white-space-collapse", "")).startswith(("pre", "break-"))
        and not element.closest("pre")
    ]


def _meaningful_properties(rule: Rule) -> frozenset[str]:
    declared = rule.declarations.style
    return frozenset(name for name in _PROPERTIES if any(key.startswith(name) for key in declared))


def _apply(element: Element, style: Style) -> None:
    if "line-through" in style.get("text-decoration", "") and element.tag not in _STRUCTURES:
        element.wrap_children(Element("del"))  # An old price would pass for the price.
    elif "line-through" in style.get("text-decoration", ""):
        for cell in element.select("td, li"):
            cell.wrap_children(Element("del"))
    if element.tag == "span" and (shift := style.get("vertical-align", "")) in ("super", "sub"):
        element.tag = shift[:3]
    if element.tag in ("ol", "ul", "li") and (marker := style.get("list-style-type")):
        element.attrs["data-marker"] = marker
    if font := style.get("font-family"):
        element.attrs["style"] = f"font-family:{font}"


def keep_line_breaks(preformatted: list[Element]) -> None:
    done: set[Element] = set()
    for element in preformatted:
        if element.closest("pre") or not done.isdisjoint(element.ancestors):
            continue
        done.add(element)
        for text in [node for node in element.descendants if isinstance(node, Text) and "\n" in node.data]:
            if not text.closest("pre, math, code") and not _lays_out_blocks(text):
                text.replace_with(parse_fragment(escape(text.data).replace("\n", "<br>"), "span"))


def _lays_out_blocks(text: Text) -> bool:
    return text.data.isspace() and isinstance(text.parent, Element) and text.parent.tag in _STRUCTURES
