"""A URL parsed once, as a browser would, into the value used for policy, DNS, TLS and cache keys."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

import ada_url

from webporter.contract.errors import WebporterError
from webporter.urls.hosts import is_host, www_twin

# Not `example.com:8080/path`, whose host only looks like a scheme.
_HAS_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+([/?#]|$))", re.IGNORECASE)
_PATH = re.compile(r"(?:~|\.{0,2})/(?!/)")
_UNSEEN = "\ufeff\u200b\u200e\u200f\u202a\u202c\u2060"  # Copied along with a URL, from a file or a chat.
_PLAIN_SCHEME = re.compile("^http:", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Target:
    secure: bool
    host: str
    given_port: int | None
    path_and_query: str
    fragment: str = ""  # As it stands in a URL, without its `#`.

    @property
    def port(self) -> int:
        return (443 if self.secure else 80) if self.given_port is None else self.given_port

    @property
    def on_usual_port(self) -> bool:
        return self.port == (443 if self.secure else 80)

    @property
    def authority(self) -> str:
        return self.host if self.on_usual_port else f"{self.host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{'https' if self.secure else 'http'}://{self.authority}"

    @property
    def url(self) -> str:
        return self.origin + self.path_and_query

    @property
    def url_with_fragment(self) -> str:
        return f"{self.url}#{self.fragment}" if self.fragment else self.url

    def is_same_site(self, other: Target) -> bool:
        """The same host and port, give or take `www.` and https."""
        same_port = other.port == self.port or (other.on_usual_port and self.on_usual_port)
        return same_port and other.host in (self.host, www_twin(self.host))

    def over_https(self) -> Target:
        return replace(self, secure=True)


def typed_target(typed: str) -> Target:
    """A URL as a person or an agent writes it: no scheme means https."""
    typed = typed.strip().strip(_UNSEEN).strip()
    if _PATH.match(typed):  # The parser would take its first folder for a host.
        raise WebporterError("invalid_url", "The URL is only a path, with no host.")
    text = typed if _HAS_SCHEME.match(typed) else "https://" + typed.removeprefix("//")
    target = _parsed(text, None)
    if not target.secure and target.given_port is None:
        # The parser drops `:80`, but a caller who wrote it has chosen http.
        return replace(target, given_port=_parsed(_PLAIN_SCHEME.sub("https:", text), None).given_port)
    return target


def is_route(fragment: str) -> bool:
    """Whether it looks like a page of a single-page app."""
    return fragment.startswith(("/", "!"))


def linked_target(location: str, base: Target) -> Target:
    """Where a redirect leads. It keeps the fragment unless it names its own (RFC 9110, 10.2.2)."""
    target = _parsed(location, base.url)
    if target.origin == base.origin:
        target = replace(target, given_port=base.given_port)
    return replace(target, fragment=target.fragment or base.fragment)


@lru_cache(maxsize=32)  # The stages of one request parse its URL several times.
def _parsed(text: str, base: str | None) -> Target:
    whose = "The redirect's URL" if base else "The URL"
    try:
        url = ada_url.URL(text, base)
    except ValueError:
        raise WebporterError("invalid_url", f"{whose} cannot be parsed.") from None
    if url.protocol not in ("http:", "https:"):
        raise WebporterError("invalid_url", f"{whose} is not http or https.")
    if url.username or url.password:
        raise WebporterError("invalid_url", f"{whose} holds a user name or password.")
    host = url.hostname.removesuffix(".")
    if not is_host(host):
        raise WebporterError("invalid_url", f"{whose} has no valid host name.")
    port = int(url.port) if url.port else None
    return Target(url.protocol == "https:", host, port, url.pathname + url.search, url.hash[1:])
