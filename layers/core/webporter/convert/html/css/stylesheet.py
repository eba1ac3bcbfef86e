"""The cascade over the page's <style> elements, for the few elements and properties that matter to text.

turbohtml's `computed_style` knows no at-rules, clipping or transforms, and cannot say what a hover or a
script would change. Linked sheets are not fetched.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from turbohtml import Document, Element, SelectorSyntaxError

from webporter.convert.html.css.declarations import Style, inline_declarations
from webporter.convert.html.css.rules import Rule, Rules
from webporter.convert.html.css.selectors import Selector, names_in, subjects
from webporter.convert.html.finder import Finder

_MOST_STEPS = 600_000  # A step is the matching of one element against one selector.
_STEPS_A_RULE = 10


class Stylesheet:
    def __init__(self, tree: Document, finder: Finder) -> None:
        self._finder = finder
        self._steps_left = _MOST_STEPS
        self._by_property: dict[str, dict[str, list[tuple[str, Rule]]]] = {}
        self._by_subject: dict[tuple[str, str], list[tuple[Selector, Rule]]] = {}
        sheets = (sheet for sheet in tree.select("style") if not sheet.closest("noscript, template"))
        self.rules = Rules(dict.fromkeys((sheet.text, sheet.attr("media") or "") for sheet in sheets))
        self._outer_names = {*_names_of(finder.body), *_names_of(tree.root or finder.body)}
        self.is_linked = bool(
            tree.select_one("link[rel~=stylesheet i], script[src], meta[name=color-scheme]")
        )

    @property
    def is_exhausted(self) -> bool:
        """Some rules were not applied, since that would have taken too long."""
        return self._steps_left < 0

    def declaring(self, pattern: re.Pattern[str], *, conditional: bool = False) -> Iterator[Rule]:
        """`Rules.search`, for as long as there are steps left."""
        for rule in self.rules.search(pattern, conditional=conditional):
            self._steps_left -= _STEPS_A_RULE
            if self.is_exhausted:
                return
            yield rule

    def styled_by(self, rule: Rule, skipping: tuple[str, ...] = ()) -> Iterator[tuple[Element, Selector]]:
        """The elements that a rule applies to on any screen and whatever the reader does."""
        for text in () if rule.is_conditional else rule.selectors:
            if text in skipping or self.is_exhausted or not all(map(self._has, names_in(text))):
                continue
            selector, subject = Selector(text), subjects(text)[0]
            if selector.has_state or not selector.is_usable:
                continue
            if subject[0] in ".#":
                yield from ((each, selector) for each in self._named(subject) if self._matches(each, text))
                continue
            try:
                found = self._finder.body.select(text)
            except SelectorSyntaxError:
                continue
            self._steps_left -= len(found) + self._elements // 20
            yield from ((each, selector) for each in found)

    def style_of(self, element: Element, properties: frozenset[str]) -> Style:
        """Right for these properties only."""
        applying = [
            (selector.specificity, rule.order, rule.declarations)
            for selector, rule in self._candidates(element, properties)
            if not (rule.is_conditional or selector.has_state) and self._matches(element, selector.text)
        ]
        blocks = [block for *_, block in sorted(applying, key=lambda each: each[:2])]
        blocks.append(inline_declarations(element))
        style = {name: value for block in blocks for name, value in block.style.items()}
        return style | {name: block.style[name] for block in blocks for name in block.important}

    def later_styles(self, element: Element, properties: frozenset[str], names: list[str]) -> Iterator[Style]:
        """What another width or a hover would add, or a script that sets a class beside one of `names`."""
        for selector, rule in self._candidates(element, properties):
            if self._matches(element, selector.in_any_state):
                is_later = rule.is_conditional or selector.has_state
            else:  # `.a~*` is for whatever follows `.a`.
                is_later = any(map(selector.names.count, names)) and not selector.text.endswith("~*")
            if is_later:
                yield rule.declarations.style

    def _candidates(self, element: Element, properties: frozenset[str]) -> list[tuple[Selector, Rule]]:
        names = () if self.is_exhausted else ("*", element.tag, *_names_of(element))
        return [each for setting in properties for name in names for each in self._setting(setting, name)]

    def _setting(self, of_property: str, name: str) -> list[tuple[Selector, Rule]]:
        """The selectors for elements of this name, in the rules that mention a property."""
        if (known := self._by_subject.get((of_property, name))) is not None:
            return known
        if of_property not in self._by_property:
            self._by_property[of_property] = self._index(of_property)
        listed = self._by_property[of_property].get(name, ())
        self._steps_left -= len(listed)
        found = [(selector, rule) for text, rule in listed if (selector := Selector(text)).is_usable]
        return self._by_subject.setdefault((of_property, name), found)

    def _index(self, of_property: str) -> dict[str, list[tuple[str, Rule]]]:
        """Those selectors by their subjects. Half a cascade would mislead, so it is whole or empty."""
        index = defaultdict(list)
        for rule in self.declaring(re.compile(re.escape(of_property)), conditional=True):
            self._steps_left -= len(rule.selectors)
            for text in rule.selectors:
                for name in subjects(text):
                    index[name].append((text, rule))
        return {} if self.is_exhausted else index

    def _has(self, name: str) -> bool:
        return (
            name[1:] in (self._finder.classes if name[0] == "." else self._by_id) or name in self._outer_names
        )

    def _named(self, name: str) -> list[Element]:
        return self._finder.with_class(name[1:]) if name[0] == "." else self._by_id.get(name[1:], [])

    @cached_property
    def _by_id(self) -> dict[str | None, list[Element]]:
        index = defaultdict(list)
        for element in self._finder.body.select("[id]"):
            index[element.attr("id")].append(element)
        return index

    def _matches(self, element: Element, selector: str) -> bool:
        self._steps_left -= 1
        try:
            return element.matches(selector)
        except SelectorSyntaxError:
            return False

    @cached_property
    def _elements(self) -> int:
        return len(self._finder.body.select("*"))


def _names_of(element: Element) -> list[str]:
    names = [f".{name}" for name in (element.attr("class") or "").split()]
    return [*names, f"#{name}"] if (name := element.attr("id")) else names
