"""What conversion makes of a download."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

# A request's `content`, or an account of what `main` leaves out and why.
View = Literal["main", "whole", "raw", "left_out"]
Origin = Literal["html", "pdf", "office", "feed", "notebook", "openapi", "markdown", "json", "csv", "text"]


@dataclass(frozen=True, slots=True)
class Document:
    """A page as the agent reads it. Every offset anywhere counts characters of `text`."""

    text: str
    version: str  # A hash of `text`.
    title: str
    content_type: str
    origin: Origin
    anchors: Mapping[str, int] = field(default_factory=dict)  # A #fragment's name, to its offset.
    unfinished: str | None = None  # If time ran out, a sentence on how far conversion got.
    omissions: tuple[str, ...] = ()  # A sentence for each thing that is missing whatever the time.
    left_out: str | None = None  # A sentence on the prose that `main` lacks and `whole` has.
    published: str | None = None
    updated: str | None = None
    next_page: str | None = None
    needs_scripts: bool = False  # It has text of its own, but scripts would add to it.

    @property
    def is_markdown(self) -> bool:
        return self.origin not in ("json", "csv", "text")

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Document:
        fields = fields | {"omissions": tuple(fields["omissions"])}
        return cls(**fields)

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(frozen=True, slots=True)
class Refresh:
    """A page with no content of its own that sends the reader on."""

    location: str
