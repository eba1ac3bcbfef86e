"""Plain tags for what ARIA roles express."""

from turbohtml import Element, Text

from webporter.convert.html.elements import whole_number

_WITH_ROLE = "[role]:is([role=heading], [role=table], [role=grid], [role=list], [role=listitem])"
_TABLE_ROLES = {
    "rowgroup": "tbody",
    "row": "tr",
    "columnheader": "th",
    "rowheader": "th",
    "cell": "td",
    "gridcell": "td",
}


def apply_roles(body: Element) -> None:
    for element in body.select(_WITH_ROLE):
        if element.tag in ("div", "span", "p"):
            _apply_role(element)


def _apply_role(element: Element) -> None:
    match element.attr("role"):
        case "heading":
            element.tag = f"h{min(whole_number(element.attr('aria-level'), 2), 6) or 2}"
        case "list":
            element.tag = "ul"
        case "listitem":
            element.tag = "li"
        case _:
            _apply_table_roles(element)


def _apply_table_roles(table: Element) -> None:
    """Only where rows and cells hold all of the text, since a table shows nothing else."""
    parts: list[tuple[Element, str]] = []
    parents: list[tuple[Element, tuple[str, ...]]] = [(table, ("tbody", "tr"))]
    while parents:
        parent, allowed = parents.pop()
        for child in parent:
            tag = _TABLE_ROLES.get(child.attr("role") or "") if isinstance(child, Element) else None
            if isinstance(child, Element) and tag and tag in allowed:
                parts.append((child, tag))
                if tag in ("tbody", "tr"):
                    parents.append((child, ("tr",) if tag == "tbody" else ("td", "th")))
            elif isinstance(child, Element | Text) and child.text.strip():
                return
    for element, tag in ((table, "table"), *parts):
        element.tag = tag
