"""What the text of a selector tells without matching it."""

import re
from functools import cached_property

NAME = re.compile(r"[.#](?:[\w-]++|\\.)++")  # A class or an id.

_BRACKETED = r"\[[^\[\]]*+\]|\((?:[^()]++|\([^()]*+\))*+\)"
_IN_LIST = re.compile(rf"(?:[^,()\[\]\\]++|\\.|{_BRACKETED})++")
_ARGUMENTS = re.compile(rf"(?<!\\)(?:{_BRACKETED})")
_COMBINATOR = re.compile(r"[\s>+~]+")
_TO_LAST_COMPOUND = re.compile(r".*[\s>+~]", re.DOTALL)
_TAG = re.compile(r"(?<![^\s>+~])[a-zA-Z][\w-]*")
_PSEUDO_ELEMENT = re.compile(r"(?<!\\):(?::|before|after|first-l)")
# States that a reader or a script can change, and :has(), which may take quadratic time.
_STATE = re.compile(
    r"(?<!\\):(?!root|is\(|where\(|(?:first|last|only)-|nth-[a-z-]+\(\d+\))"
    r"[\w-]+(?:\((?:[^()]++|\([^()]*+\))*+\))?"
)
_MOST_COMPOUNDS = 12


def split_list(selectors: str) -> list[str]:
    is_plain = "(" not in selectors and "[" not in selectors and "\\" not in selectors
    found = selectors.split(",") if is_plain or "," not in selectors else _IN_LIST.findall(selectors)
    return list(map(str.strip, found))


def subjects(selector: str) -> list[str]:
    """What an element must be called to match: classes and an id, or else a tag, or else "*"."""
    last = _bare(selector)
    if before := _TO_LAST_COMPOUND.match(last):
        last = last[before.end() :]
    return names_in(last) or _TAG.findall(last.lower()) or ["*"]


def _bare(selector: str) -> str:
    return _ARGUMENTS.sub("", selector) if "(" in selector or "[" in selector else selector


def names_in(selector: str) -> list[str]:
    """The classes and ids that it needs, which leaves out those in brackets."""
    names = NAME.findall(_bare(selector))
    return [name.replace("\\", "") for name in names] if "\\" in selector else names


class Selector:
    def __init__(self, text: str) -> None:
        self.text = text
        self._bare = _bare(text)
        self.names = names_in(self._bare)
        self.is_usable = len(_COMBINATOR.split(self._bare)) <= _MOST_COMPOUNDS and not (
            ":" in text and _PSEUDO_ELEMENT.search(text)
        )
        self.in_any_state = _STATE.sub(":is(*)", text) if ":" in text else text
        self.has_state = self.in_any_state != text or "~" in self._bare

    @cached_property
    def specificity(self) -> tuple[int, int, int]:
        ids = sum(name[0] == "#" for name in self.names)
        others = self.text.count("[") + self._bare.count(":") - self._bare.count(":where")
        return ids, len(self.names) - ids + others, len(_TAG.findall(self._bare))
