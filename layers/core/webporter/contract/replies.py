"""The replies and their notices. Standard library only, since the client imports it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from webporter.contract.options import Content, Mode

Cause = Literal[
    "not_configured",
    "no_credentials",
    "access_denied",
    "not_available",
    "not_found",
    "busy",
    "timeout",
    "declined",
    "over_budget",
    "failed",
]
NoticeCode = Literal[
    "partial",
    "left_out",
    "model_unavailable",
    "quote_shortened",
    "answer_cut",
    "query_shortened",
    "weak_match",
    "unchecked",
    "unverified_quote",
    "insecure",
    "link_removed",
    "moved",
    "dated",
    "next_page",
    "not_on_page",
    "ignored_field",
    "not_rendered",
    "other_host",
]


NOTICE_MARK = "[webporter]"


@dataclass(frozen=True, slots=True)
class Notice:
    code: NoticeCode
    message: str
    cause: Cause | None = None  # Why the model or the browser was not used, for programs.


@dataclass(frozen=True, slots=True)
class Source:
    """Where a passage, a match or a quote stands in the converted text of that `url` and `content`."""

    section: str
    start: int
    end: int
    url: str = ""
    content: Content = "main"


@dataclass(frozen=True, slots=True)
class PageError:
    """Why one page of several was not read."""

    code: str
    message: str
    retryable: bool = False
    status: int | None = None
    url: str | None = None
    retry_after: int | None = None

    @classmethod
    def from_json(cls, error: Mapping[str, Any]) -> PageError:
        return cls(**{name: error[name] for name in cls.__slots__ if name in error})


@dataclass(frozen=True, slots=True)
class PageSummary:
    """One page of several."""

    url: str
    title: str = ""
    total_chars: int = 0
    next_start: int | None = None
    version: str = ""
    error: PageError | None = None


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    # Parts of input_tokens that are billed at other rates.
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0


@dataclass(frozen=True, slots=True)
class FetchReply:
    result: str
    url: str
    title: str
    mode: Mode
    content_type: str
    total_chars: int
    next_start: int | None
    cached: bool
    version: str
    sources: tuple[Source, ...]
    notices: tuple[Notice, ...]
    usage: Usage
    timings_ms: dict[str, float]
    rendered: bool = False
    published: str | None = None
    updated: str | None = None
    matches: int | None = None
    pages: tuple[PageSummary, ...] = ()

    @property
    def text(self) -> str:
        """`result` without its notices."""
        return self.result.partition(f"\n\n{NOTICE_MARK} ")[0]


@dataclass(frozen=True, slots=True)
class SearchResult:
    title: str
    url: str
    snippet: str
    published: str | None
    passages: str | None = None
    error: PageError | None = None


@dataclass(frozen=True, slots=True)
class SearchReply:
    result: str
    results: tuple[SearchResult, ...]
    provider: str
    notices: tuple[Notice, ...]
    timings_ms: dict[str, float]


def page_heading(url: str) -> str:
    """The line that opens each page's part of a `result` about several. No blank line may come before it."""
    return f"{NOTICE_MARK} Page: {url}"


def with_notices(text: str, notices: tuple[Notice, ...]) -> str:
    """A reply's `result`, which has to make sense to an agent that reads no other field."""
    lines = [f"{NOTICE_MARK} {' '.join(notice.message.split())}" for notice in notices]
    return f"{text}\n\n" + "\n".join(lines) if lines else text
