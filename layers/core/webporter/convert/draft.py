"""What each converter hands back, and the last step that makes it a Document."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from webporter.text.invisible import defused, one_line
from webporter.values.document import Document, Origin

# Expansion (long base URLs, nested quotes, compressed PDF text) stops here, just above 25 MiB of text.
MOST_CHARS = 27_000_000
MOST_ANCHORS = 200_000
VERSION_CHARS = 24  # Too long to guess, since a version opens the edition that it names.
_LONGEST_TITLE = 300
_LONGEST_ANCHOR = 8192  # No URL is long enough to name a longer one.


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    origin: Origin
    title: str = ""
    # Names with line numbers, in order. Unlike offsets, these survive indenting and defusing.
    anchors: Sequence[tuple[str, int]] = ()
    # These pass to the Document as they are.
    unfinished: str | None = None
    omissions: tuple[str, ...] = ()
    left_out: str | None = None
    published: str | None = None
    updated: str | None = None
    next_page: str | None = None
    needs_scripts: bool = False

    def within_size(self) -> Draft:
        """Cut after the last line that fits in `MOST_CHARS`."""
        if len(self.text) <= MOST_CHARS:
            return self
        text = self.text[: self.text.rfind("\n", 0, MOST_CHARS) + 1 or MOST_CHARS]
        lines = text.count("\n")
        omission = f"The text stops at its limit of {MOST_CHARS:,} characters."
        anchors = [(name, line) for name, line in self.anchors if line < lines]
        return replace(self, text=text, anchors=anchors, omissions=(*self.omissions, omission))

    def document(self, content_type: str) -> Document:
        text = defused(self.text)
        title, omissions = one_line(self.title), self.omissions
        if len(self.anchors) > MOST_ANCHORS:
            omissions += (f"Only the first {MOST_ANCHORS:,} anchors can be reached by a #fragment.",)
        return Document(
            text=text,
            version=hashlib.sha256(text.encode()).hexdigest()[:VERSION_CHARS],
            title=title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1] + "…",
            content_type=content_type,
            origin=self.origin,
            anchors=self._offsets(text),
            unfinished=self.unfinished,
            omissions=omissions,
            left_out=self.left_out,
            published=self.published,
            updated=self.updated,
            next_page=self.next_page,
            needs_scripts=self.needs_scripts,
        )

    def _offsets(self, text: str) -> dict[str, int]:
        offsets: dict[str, int] = {}
        offset = line = 0
        for name, wanted in self.anchors[:MOST_ANCHORS]:
            while line < wanted:
                offset, line = text.find("\n", offset) + 1, line + 1
            if len(name) <= _LONGEST_ANCHOR:
                offsets.setdefault(name, offset)
        return offsets
