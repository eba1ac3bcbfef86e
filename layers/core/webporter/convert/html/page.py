"""An HTML page, step by step: parse, keep what is visible, name a wall, select, render."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import islice

from turbohtml import Document, Element

from webporter.contract.errors import WebporterError
from webporter.convert.charsets import decode, parse_html
from webporter.convert.draft import Draft
from webporter.convert.html.articles import add_article, structured_article
from webporter.convert.html.body import readable_body
from webporter.convert.html.elements import is_small, outermost
from webporter.convert.html.json_ld import read_json_ld
from webporter.convert.html.main_content import keep_main_content
from webporter.convert.html.main_content.report import LeftOut, explain, in_brief
from webporter.convert.html.main_content.statements import Statements, read_statements
from webporter.convert.html.metadata import page_metadata
from webporter.convert.html.refresh import find_refresh, refresh_target
from webporter.convert.html.size import convertible_part
from webporter.convert.html.to_markdown import Renderer
from webporter.convert.html.visibility import page_title
from webporter.convert.html.walls import Scripting, refuse_walls
from webporter.convert.sniffing import Format
from webporter.convert.xhtml import parse_xhtml
from webporter.runtime.deadline import Deadline
from webporter.values.document import Refresh, View
from webporter.values.download import Download

_MOST_SELECTED = 50_000  # Elements.
_SECONDS_AN_ELEMENT = 40e-6  # About twice what selection takes.
_NAVIGATION = "nav, [role=navigation], [role=banner], [role=contentinfo], body > footer"


def read_page(
    download: Download, found: Format, views: Sequence[View], deadline: Deadline
) -> dict[View, Draft] | Refresh:
    """One parse and one pass over what is visible, however many views are wanted."""
    part = convertible_part(download.body, deadline)
    tree = _parse(part.source, found)
    title, base = page_title(tree), tree.base_url(download.url)
    # These are read from what is about to go.
    json_ld, refresh = read_json_ld(tree), find_refresh(tree, download, base)
    metadata = page_metadata(tree, json_ld, base)
    dates = metadata["published"], metadata["updated"]
    statements = read_statements(tree, json_ld, title, download.url, dates)
    scripting = Scripting.of(tree)
    body, omissions = readable_body(tree)
    if location := refresh_target(refresh, body):
        return Refresh(location)
    add_article(body, structured_article(json_ld))
    needs_scripts = refuse_walls(download, body, title, scripting)
    deadline.check("converting the page")
    renderer = Renderer(download.url, base, deadline)
    drafts: dict[View, Draft] = {}
    # The whole page is last, so that it is the one to be cut short if time runs out.
    for view in (ordered := sorted(set(views), key=lambda view: view == "whole")):
        own = body if view == ordered[-1] else deepcopy(body)  # Selection prunes it.
        left_out, hurried = ([], None) if view == "whole" else _select(own, statements, deadline)
        if view == "left_out":
            draft = Draft(explain(left_out), "html")
        else:
            draft = _rendered(own, renderer, required=not drafts)
        drafts[view] = replace(
            draft,
            title=title,
            unfinished=draft.unfinished or part.unfinished or hurried,
            omissions=(*part.omissions, *omissions, *draft.omissions),
            left_out=None if view == "left_out" else in_brief(left_out),
            needs_scripts=needs_scripts,
            **metadata,
        )
    return drafts


def _rendered(body: Element, renderer: Renderer, *, required: bool) -> Draft:
    try:
        draft = renderer.render(body)
    except WebporterError as error:
        if required or error.code != "timeout":
            raise
        return Draft("", "html", unfinished="Time ran out before the rest of the page was converted.")
    if not draft.text:
        raise WebporterError("unreadable", "The page has no text.")
    return draft


def _select(body: Element, statements: Statements, deadline: Deadline) -> tuple[list[LeftOut], str | None]:
    """Selection cannot stop midway, so a page too big for it loses only its marked navigation.

    Where it is time that was short, the result is not the page's usual text, and this says so.
    """
    elements = sum(1 for _ in islice(body.iter_elements(), _MOST_SELECTED + 1))
    too_big = elements > _MOST_SELECTED
    if not too_big and elements * _SECONDS_AN_ELEMENT < deadline.remaining:
        return keep_main_content(body, statements), None
    left_out = []
    for landmark in outermost(body, _NAVIGATION):
        if is_small(landmark, elements // 4):
            text = " ".join(landmark.extract().text.split())
            left_out.append(LeftOut("named as navigation", None, landmark.tag, text))
    return (
        left_out,
        None if too_big else "Time ran out before the main content could be picked from the page.",
    )


def _parse(body: bytes, found: Format) -> Document:
    if found.kind == "xhtml":
        return parse_xhtml(decode(body, found.charset))
    return parse_html(body, found.charset)
