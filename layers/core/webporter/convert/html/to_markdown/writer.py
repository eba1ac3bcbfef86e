"""markdownify, set up for readers that are models: nothing is escaped that need not be."""

import re
from collections.abc import Sequence
from typing import Any

from bs4.element import Tag
from markdownify import ATX, MarkdownConverter

# Markup anywhere in a line. snake_case, 2 * 3, [1], a < b and R&D stay as they are.
_INLINE_MARKUP = re.compile(
    r"[\\`*_<&~(](?:(?<=\\)(?![\w ])|(?<=\\)(?=_)|(?<=`)|(?<=\*)(?:(?<! \*)|(?! ))"
    r"|(?<=_)(?:(?<![^\W_]_)|(?![^\W_]))|(?<=<)(?![ \d=])|(?<=&)(?=#?\w{1,32};)"
    r"|(?<=~)(?!(?<=\(~)\w|(?<= ~)[^~])|(?<=\]\())"
)
# Markup only at the start of a line. The backslash goes after what the group matches.
_BLOCK_MARKUP = re.compile(
    r"^(\d{1,9}(?=[.)](?: |$))|(?=#{1,6}(?: |$)|>|[-+](?: |$)|[-=|: ]++$|: |\[(?:[^\]\\\n]|\\.){1,999}+\]:))",
    re.MULTILINE,
)
_BARE_TILDE = re.compile(r"(?<=[ (])~")
_BRACKETS = re.compile(r"[\[\]]")
_BACKTICKS = re.compile("`{3,}")
_CLOSING_HASHES = re.compile(r"#(?<![^ ]#)#*+$")
_TAG_START = re.compile(r"<(?=[a-zA-Z/!?])")


def _backslashed(found: re.Match[str]) -> str:
    return f"\\{found[0]}"


class Node(Tag):
    """An element of the small trees that markdownify is given, one line of text at a time.

    It has only what the hooks read. With no links to its parent or siblings, it is quick to make and is freed
    without the garbage collector.
    """

    parent: Any = None

    def __init__(self, name: str, parts: Sequence[Node | str] = (), **attributes: str) -> None:
        self.name, self.parts, self.attrs = name, parts, attributes  # type: ignore[assignment]

    def find_previous_siblings(self, *_: Any, **__: Any) -> Any:
        return ()


class Writer(MarkdownConverter):
    # markdownify's stubs leave out the hooks.
    _base: Any = MarkdownConverter

    def __init__(self) -> None:
        super().__init__(heading_style=ATX, bullets="-", sub_symbol="<sub>", strip_pre=None)
        self._hooks: Any = self
        self._plain = Node("td")
        self._bullet = Node("li")
        self._numbered = Node("li")
        self._numbered.parent = Node("ol")

    def line(self, tag: str, parts: list[Node | str]) -> str:
        return self.convert_soup(Node(tag, parts)).strip()

    def item(self, text: str, number: int | None) -> str:
        # markdownify counts an item's earlier siblings, so one item stands in for all, alone in its list.
        self._numbered.parent.attrs["start"] = str(number)
        item = self._bullet if number is None else self._numbered
        return str(self._hooks.convert_li(item, text, set())).rstrip("\n")

    def quote(self, text: str) -> str:
        return str(self._hooks.convert_blockquote(None, text, set())).strip("\n")

    def listing(self, code: str, language: str) -> str:
        self._hooks.options["code_language"] = language
        return self.convert_pre(self._plain, code, set())

    def paragraph(self, text: str) -> str:
        return self.convert_p(self._plain, text, set())

    def table(self, rows: list[list[str]]) -> str:
        """Spans are already laid out, so one plain element stands in for every cell and row."""
        cell, plain, inside = self._hooks.convert_td, self._plain, {"table"}
        lines = (
            self.convert_tr(plain, "".join([cell(plain, text, inside) for text in row]), inside)
            for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])
        )
        return str(self._hooks.convert_table(plain, "".join(lines), set())).strip("\n")

    def process_tag(self, node: Node, parent_tags: set[str]) -> str:
        """White space is already settled, which leaves only the escaping and the element's hook."""
        inside, text = {node.name, *parent_tags}, ""
        for part in node.parts:
            if not isinstance(part, str):
                text += self.process_tag(part, inside)
            else:
                text += part if "code" in inside else self.escape(part, inside)
        hook = self._hooks.get_conv_fn_cached(node.name)
        return hook(node, text, parent_tags) if hook else text

    def escape(self, text: str, parent_tags: set[str]) -> str:
        if "math" in parent_tags:
            return _TAG_START.sub("< ", text)
        text = _INLINE_MARKUP.sub(_backslashed, text)
        if "del" in parent_tags:
            text = _BARE_TILDE.sub(_backslashed, text)
        return _BRACKETS.sub(_backslashed, text) if "a" in parent_tags else text

    def convert_p(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "\n" not in text and not _BLOCK_MARKUP.match(text):
            return text
        return _BLOCK_MARKUP.sub(lambda found: f"{found[1]}\\", text)

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """markdownify's fence is three backticks, which the code could close."""
        more = "`" * max((len(run) - 2 for run in _BACKTICKS.findall(text)), default=0)
        return f"{more}{self._base.convert_pre(self, el, text, parent_tags).strip()}{more}"

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """markdownify would search the table from every row, to guess which is the header."""
        return f"|{text}\n"

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: set[str]) -> str:
        text = _CLOSING_HASHES.sub(_backslashed, text)
        return str(self._base.convert_hN(self, n, el, text, parent_tags))

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # A relative URL in angle brackets would be a tag.
        self._hooks.options["autolinks"] = text.startswith(("http://", "https://"))
        return str(self._base.convert_a(self, el, text, parent_tags))

    def convert_bang(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """An exclamation mark that would make an image of the link after it."""
        return "\\!"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        el.attrs["alt"] = self.escape(str(el["alt"]), {"a"})
        return str(self._base.convert_img(self, el, text, set()))

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"^{text}" if text.lstrip("-−").isalnum() and not el.get("runs_on") else f"^({text})"

    def convert_math(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"{el['mark']}{text}{el['mark']}"

    def convert_note(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"[^{text}]"
