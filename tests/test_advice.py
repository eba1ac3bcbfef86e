"""An agent that does just what a notice or an error tells it to must get somewhere."""

import itertools
import re
from typing import get_args

import pytest

from tests.convert.html.main_content import sites
from tests.support.loopback import in_turn, raw, redirect, respond, respond_json, stall
from tests.support.model import model_fails, model_says, use_model
from tests.support.product import FEED, article, event
from webporter.contract.errors import MEANINGS
from webporter.contract.replies import NoticeCode

URL = "https://site.test/"
FACT = "The kiln is fired on Tuesdays."
PAGE = respond(article(FACT))
LONG = (
    "".join(f"## Shelf {number}\n\n{'Jugs and bowls. ' * 30}\n\n" for number in range(40))
    + f"## Kiln\n\n{FACT}\n"
)

# These state a fact, or send the agent to a person, another source or another tool.
NO_CALL_TO_MAKE = {
    *("answer_cut", "dated", "insecure", "link_removed", "moved", "other_host", "query_shortened"),
    *("unchecked", "unverified_quote", "not_rendered"),
    *(
        "blocked_address",
        "blocked_domain",
        "bot_challenge",
        "host_not_found",
        "internal_error",
        "invalid_url",
    ),
    *("login_required", "not_found", "request_too_large", "tls_error", "too_large", "too_many_redirects"),
    *("tool_disabled", "unauthorized", "unreadable", "unsupported_content"),
}
FOLLOWED = set()


def follows(*codes):
    FOLLOWED.update(codes)
    return lambda test: test


def told(outcome, code):
    """The fields that the advice spells out as name=value."""
    messages = [each["message"] for each in outcome.data.get("notices", []) if each["code"] == code]
    assert messages or outcome.code == code, outcome.result
    return dict(re.findall(r"\b([a-z_]+)=(\w+)", messages[-1] if messages else outcome.result))


def last_url(text):
    return re.findall(r"https://\S+", text)[-1]


@follows("left_out")
def test_asking_for_the_whole_page_brings_what_was_left_out(product, site):
    comments = f'<div class="comment"><p>{FACT * 4}</p></div>' * 4
    site.on("/", respond(sites.site(f"<h1>Kilns</h1><div>{sites.prose(12)}</div>", comments)))
    first = (running := product()).fetch(URL)
    assert FACT not in first.result
    assert FACT in running.fetch(URL, **told(first, "left_out")).result


@follows("partial")
@pytest.mark.parametrize("control", ["max-age=600", "private", "no-store", "no-cache"])
@pytest.mark.parametrize(
    ("fields", "goal"), [({}, FACT), ({"mode": "outline"}, "Kiln"), ({"mode": "links"}, "/40")]
)
def test_reading_on_reaches_the_end_even_of_a_page_with_a_clock(product, site, control, fields, goal):
    ticks, links = itertools.count(), "".join(f"[Shelf](/{number}) " for number in range(41))
    site.on(
        "/",
        lambda request: respond(
            f"{links}\n\n{LONG}{next(ticks)}", "text/markdown", headers={"Cache-Control": control}
        )(request),
    )
    running = product()
    got = running.fetch(URL, max_chars=500, **fields)
    for _ in range(100):
        if goal in got.result:
            break
        got = running.fetch(URL, max_chars=500, **fields | told(got, "partial"))
    assert goal in got.result


@follows("weak_match", "not_on_page")
def test_passages_lead_to_the_text_around_them(product, site):
    site.on("/", respond(LONG, "text/markdown"))
    running = product()
    weak = running.fetch(
        URL + "#four", prompt="Quand le four est-il allumé ?", mode="passages", max_chars=900
    )
    assert {"weak_match", "not_on_page"} <= set(weak.notices)
    found = running.fetch(URL, prompt="When is the kiln fired?", mode="passages", max_chars=900)
    start = re.findall(r"start=(\d+)", found.result.partition(FACT)[0])[-1]
    assert FACT in running.fetch(URL, **told(found, "partial") | {"start": start}).result


@follows("page_changed")
def test_where_the_edition_is_gone_one_larger_call_reads_the_page(product, site):
    ticks = itertools.count()
    site.on(
        "/",
        lambda request: respond(f"{LONG}{next(ticks)}", "text/plain", headers={"Cache-Control": "no-store"})(
            request
        ),
    )
    changed = product().fetch(URL, **told(product().fetch(URL, max_chars=500), "partial"))
    assert "larger max_chars" in changed.result
    assert FACT in product().fetch(URL, max_chars=50_000, **told(changed, "page_changed")).result


@follows("redirected", "next_page")
def test_a_url_that_is_named_can_be_fetched(product, internet, site):
    other = internet.https("other.test")
    site.on("/", redirect("https://other.test/a b"))
    other.on("/a%20b", respond("One.", "text/plain", headers={"Link": "<2>; rel=next"}))
    other.on("/2", PAGE)
    running = product()
    assert FACT in running.fetch(last_url(running.fetch(last_url(running.fetch(URL).result)).result)).result


@follows("ignored_field", "invalid_request")
def test_a_field_can_be_corrected(product, site):
    site.on("/", respond(LONG, "text/markdown"))
    running = product()
    [meant] = re.findall(r"did you mean (\w+)", running.fetch(URL, start_index=10**6).result)
    [total] = re.findall(r"only (\d+) characters", running.fetch(URL, **{meant: 10**6}).result)
    assert running.fetch(URL, **{meant: int(total) - 40}).result.rstrip().endswith(FACT)


@follows("http_error", "connection_failed", "timeout")
@pytest.mark.parametrize(
    "fault", [respond("", status=503), raw(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nx"), stall(5)]
)
def test_a_failure_that_says_to_try_again_is_not_remembered(product, site, fault):
    site.on("/", in_turn(fault, PAGE))
    running = product()
    assert "Try again" in running.fetch(URL, timeout=2).result
    assert FACT in running.fetch(URL, timeout=25).result


@follows("domain_check_failed", "search_unavailable")
def test_a_service_that_was_down_is_asked_again(product, site, feed, server):
    site.on("/", PAGE)
    feed.on("/dns-query", in_turn(respond("", status=500), feed.routes["/dns-query"]))
    server.on("/search", in_turn(respond("{"), respond_json({"results": []})))
    running = product(**FEED, SEARXNG_URL=server.url)
    assert [running.fetch(URL).code for _ in range(2)] == ["domain_check_failed", None]
    assert [running.search("kilns").code for _ in range(2)] == ["search_unavailable", None]


@follows("rate_limited")
def test_the_wait_that_is_named_is_long_enough(product, site, dynamodb, later):
    later(0)
    site.on("/", PAGE)
    running = product(FETCH_RATE="1")
    later([running.fetch(URL) for _ in range(2)][1].error["retry_after"])
    assert FACT in running.fetch(URL).result


@follows("verbatim_not_allowed", "model_unavailable")
def test_a_withheld_page_can_be_asked_about(product, site, server, monkeypatch):
    site.on("/", PAGE)
    use_model(
        server, in_turn(model_fails(400, "invalid_request_error"), model_says("On Tuesdays.")), monkeypatch
    )
    running = product(VERBATIM="preapproved", MODEL_PROVIDER="anthropic")
    fields = {"prompt": "When?", "timeout": 25, **told(running.fetch(URL), "verbatim_not_allowed")}
    assert "Try again" in running.fetch(URL, **fields).result
    assert running.fetch(URL, **fields).result == "On Tuesdays."


@follows("quote_shortened")
def test_a_quote_that_was_cut_can_be_read_where_the_notice_says(product, site, server, monkeypatch):
    rule = " ".join(f"Rule {number} binds each potter." for number in range(12))
    site.on("/", respond(f"{LONG}\n{rule}\n", "text/markdown"))
    use_model(server, model_says(f'"{rule}"'), monkeypatch)
    running = product(MODEL_PROVIDER="anthropic")
    cut = running.fetch(URL, prompt="Rules?", mode="answer", timeout=25)
    assert "Rule 11 binds" in running.fetch(URL, max_chars=500, **told(cut, "quote_shortened")).result


@follows("javascript_required")
def test_a_shell_names_the_field_that_kept_the_browser_away(product, site):
    site.on("/", respond("<div id=root>Loading…</div><script src=app.js></script>"))
    running = product()
    assert "Leave render out" in running.fetch(URL, render="never").result
    assert running.invoke("fetch", event({"url": URL})).error["cause"] == "not_configured"


def test_every_code_is_followed_here_or_has_no_call_to_make():
    assert {*MEANINGS, *get_args(NoticeCode)} == FOLLOWED | NO_CALL_TO_MAKE
