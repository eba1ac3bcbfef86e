"""Finds the elements that attributes, styles and well-known classes hide."""

import re
from functools import cache

from turbohtml import Element

from webporter.convert.html.css import colours
from webporter.convert.html.css.declarations import Style, inline_declarations
from webporter.convert.html.css.rules import Rule
from webporter.convert.html.css.stylesheet import Stylesheet
from webporter.convert.html.finder import Finder
from webporter.convert.html.visibility import styles
from webporter.convert.html.visibility.backgrounds import Backgrounds
from webporter.convert.html.visibility.conventions import (
    HIDING_CLASSES,
    code_popups,
    is_shown_sometimes,
    text_alternatives,
)

_ANIMATED = (
    "[data-w-id], [data-aos], [data-framer-appear-id], [class*=anim i], [class*=fade i], [class*=reveal i]"
)
_RESTYLED = "[style*='font-size' i], [style*='color' i], div[class], li, a[class], table"
_MADE_VISIBLE = "[style*='visibility:visible' i], [style*='visibility: visible' i]"
_HIDDEN_IN_SVG = ", ".join(("[display=none]", "[visibility=hidden]", "[opacity='0']", "[font-size='0']"))
# These two only spare the parsing of what cannot hide anything.
_INLINE_SUSPECT = re.compile(r"none|hidden|collapse|color|opacity|clip|scale|zoom|font|\\|-\d|\d{4}")
# It starts with a colon, which is quick to find, and first looks at the last letter of the property.
_RULE_SUSPECT = re.compile(
    r""":(?:(?<=[yphter\s]:)(?:
        (?<=y:)(?:(?<=display:)\s*+[n\\] | (?<=visibility:)\s*+[hc] | (?<=opacity:)\s*+[0.])
        | (?<=t:)(?:
            (?<=height:)(?<!line-height:)\s*+[01](?:px)?[;}!\ ] | (?<=font:)\s*+0 | (?<=left:)\s*+\d{4})
        | (?<=h:)(?:(?<=clip-path:) | (?<=width:)\s*+[01](?:px)?[;}!\ ])
        | (?<=font-size:)\s*+(?:0[^.] | 1px | 0?\.[01])
        | (?<=[{;\ ]color:)\s*+(?:transparent | \#0000 | [a-z]+\([^)]*[,\ /]0\))
        | (?<=clip:) | (?<=\s:)(?=[^{}]{0,999}+\})
    ) | \s*+(?:
        -(?:\d\d+[erv] | 999 | \d{4}) | scale[xy]?\(0 | translate[xy]?\([0,\ ]*-\d{3} | opacity\(
        | 100%;\s*+white-
    ))""",
    re.VERBOSE,
)
_COLOURED = re.compile(r"color(?<![a-z-]color)\s*+:")
_COLOUR_ON_COLOUR = re.compile(
    r"color: ?+([^;!{}]{3,30}+)[^}]{0,320}:(?:(?<=[; ]color:)|(?<=background:)|(?<=background-color:))"
    r" ?+\1[;!}\s]"
)
_BEFORE_SCRIPTS = re.compile(r"cloak|no-?js|loading|^(?:html|body|div|main|\*)$")
_GONE_ANYWAY = ("[hidden]", "template", "script", "style", "datalist", "html", "body")
_SHOWN_EMPTY = ("img", "iframe", "input", "td", "th")
_MOST_DECLARATIONS = 30
_COLOUR = frozenset({"color", "background"})
_ANIMATION = frozenset({"opacity", "animation"})


class Findings:
    def __init__(self, finder: Finder, stylesheet: Stylesheet) -> None:
        body = finder.body
        self._stylesheet = stylesheet
        self._backgrounds = Backgrounds(stylesheet)
        self.folded = body.select("[hidden], [popover]")  # Hidden, but a script might show them.
        self.alternatives = list(text_alternatives(finder))
        self.unseen = {*code_popups(finder), *self.alternatives}
        self.blanked: list[tuple[Element, str]] = []  # Each with a selector for the children that do show.
        is_suspect = cache(lambda source: _INLINE_SUSPECT.search(source.lower()))  # Pages repeat styles.
        for element in body.select("[style], font[color], text"):
            if element.tag == "text" and element.closest(_HIDDEN_IN_SVG):
                self.unseen.add(element)
            elif element.tag == "font" or is_suspect(element.attr("style") or ""):
                self._judge_inline(element, inline_declarations(element).style)
        self._folded_by_rules: set[Element] = set()
        for rule in stylesheet.declaring(_RULE_SUSPECT):
            self._judge_rule(rule)
        for rule in stylesheet.declaring(_COLOURED if self._backgrounds.are_all_known else _COLOUR_ON_COLOUR):
            self._judge_colour(rule)
        for name, hidden_by in HIDING_CLASSES.items():
            self.folded += [
                each for each in finder.with_class(name) if not self._overrides(each, name, hidden_by)
            ]

    def _judge_inline(self, element: Element, style: Style) -> None:
        if styles.is_folded(style) or (styles.is_faded(style) and not element.matches(_ANIMATED)):
            is_inherited = style.get("visibility") == "hidden" and style.get("display") != "none"
            if is_inherited and element.select_one(_MADE_VISIBLE):
                self.blanked.append((element, _MADE_VISIBLE))
            else:
                self.folded.append(element)
        elif styles.is_out_of_sight(style):
            self.unseen.add(element)
        elif styles.has_unreadable_text(style) or self._blends_in(element, style):
            # A wrapper often has no font size only to close the gaps between children that have one.
            self.blanked.append((element, _RESTYLED))

    def _judge_rule(self, rule: Rule) -> None:
        styled = [
            (element, selector)
            for element, selector in self._stylesheet.styled_by(rule, skipping=_GONE_ANYWAY)
            if (len(element) or element.tag in _SHOWN_EMPTY)
            and not (element in self.unseen or element in self._folded_by_rules)
        ]
        if not styled or not _hides(style := rule.declarations.style, is_leaf=True):
            return
        properties, hides_children = _deciding(style), _hides(style, is_leaf=False)
        for element, selector in styled:
            # Custom elements are hidden by tag until their script has run, but keep their room.
            if _BEFORE_SCRIPTS.search(selector.text) or not (selector.names or "display" in style):
                continue
            is_leaf = not hides_children and _is_leaf(element)
            if not (hides_children or is_leaf) or is_shown_sometimes(element):
                continue
            now = self._stylesheet.style_of(element, properties)
            later = self._stylesheet.later_styles(element, properties, selector.names)
            if _hides(now, is_leaf=is_leaf) and all(
                _hides({**now, **each}, is_leaf=is_leaf) for each in later
            ):
                self._folded_by_rules.add(element)
                self.folded.append(element)

    def _judge_colour(self, rule: Rule) -> None:
        for element, selector in self._stylesheet.styled_by(rule):
            if _is_leaf(element) and element.text.strip():
                style = self._stylesheet.style_of(element, _COLOUR)
                if (styles.has_unreadable_text(style) or self._blends_in(element, style)) and not any(
                    self._stylesheet.later_styles(element, _COLOUR, selector.names)
                ):
                    self.folded.append(element)

    def _overrides(self, element: Element, name: str, hidden_by: str) -> bool:
        """The page's own styles show what this class would hide."""
        if is_shown_sometimes(element):
            return True
        later = self._stylesheet.later_styles(element, frozenset({hidden_by}), [f".{name}"])
        return any(
            style.get(hidden_by, "none") not in ("none", "hidden")
            for style in (inline_declarations(element).style, *later)
        )

    def _blends_in(self, element: Element, style: Style) -> bool:
        colour = styles.colour_of(style)
        if not colour or styles.background_of(style):
            return False
        return colours.are_alike(colour, self._backgrounds.behind(element))


def _is_leaf(element: Element) -> bool:
    """Children with a class may have rules of their own, and scripts fade whole sections in."""
    if element.tag == "img" or element.select_one(":not(b, i, em, strong, br, span), [class], [style]"):
        return False
    return not element.matches(_ANIMATED)


def _deciding(style: Style) -> frozenset[str]:
    """The fewest of its properties that hide by themselves. Only those need the cascade."""
    if style.get("display") == "none":
        return frozenset({"display"})
    needed = dict(style)
    for name in sorted(style, key=lambda name: name in ("visibility", "clip"))[:_MOST_DECLARATIONS]:
        if _hides(rest := {key: needed[key] for key in needed if key != name}, is_leaf=True):
            needed = rest
    return frozenset(needed) | (_ANIMATION if "opacity" in needed else frozenset())


def _hides(style: Style, *, is_leaf: bool) -> bool:
    if styles.is_folded(style) or styles.is_out_of_sight(style):
        return True
    return is_leaf and (styles.is_faded(style) or styles.has_unreadable_text(style))
