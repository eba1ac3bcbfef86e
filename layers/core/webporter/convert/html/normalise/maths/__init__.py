"""Makes each formula one <math> element that holds its TeX, however it was typeset."""

import re

from turbohtml import Document, Element, Node, Text, escape, parse_fragment

from webporter.convert.html.elements import classes, is_small, next_element, previous_element
from webporter.convert.html.finder import Finder
from webporter.convert.html.normalise.maths.images import tex_of_image
from webporter.convert.html.normalise.maths.katex import tex_of_katex
from webporter.convert.html.normalise.maths.mathjax import mathml_of_mathjax
from webporter.convert.html.normalise.maths.mathml import UNREADABLE, tex_of

_MATHML = r"math, mml\:math, m\:math"
# MathJax 2 puts these before the script that holds their source.
_PREVIEWS = (
    ":is(span, div):is(.MathJax_Preview, .MathJax, .MathJax_Display, .MathJax_SVG, .MathJax_SVG_Display, "
    ".MathJax_CHTML, .MJXc-display)"
)
_FORMULAS = (
    f"{_MATHML}, script, mjx-container, span:is(.katex-display, .katex, .katex-html, .ql-formula), "
    f".mwe-math-element, {_PREVIEWS}, svg:has(> g > [data-mml-node=math])"
)
# These may also be a page's topic, so only delimited TeX counts.
_SOURCES = ".math, .arithmatex, .math-container, math-renderer"
_SOURCE_ATTRIBUTES = ("data-math", "data-latex", "data-tex", "data-formula", "data-expr", "data-equation")
_TYPESETTERS = (  # Apart, since turbohtml looks up a single selector's tag in an index.
    "script:is([src*=mathjax i], [src*=katex i], [type*=mathjax], [id*=mathjax i])",
    "link[href*=katex i]",
)
_DELIMITED = re.compile(r"\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$(.+)\$|(\\begin\{.+)", re.DOTALL)
_IN_PROSE = re.compile(
    r"(\\\((?:(?!\\[()]).)+\\\)|\\\[(?:(?!\\[\[\]]).)+\\\]|\$\$[^$]+\$\$"
    r"|\$(?=[^$\n]*[\\^_])[^$\s][^$\n]*(?<! )\$)",
    re.DOTALL,
)
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)
_COMMENT = re.compile(r"(?<!\\)%[^\n]*+")
_MOST_PROSE_PARTS = 50_000


def typesets_in_browser(tree: Document) -> bool:
    return any(map(tree.select_one, _TYPESETTERS))


def gather_maths(finder: Finder, *, has_tex_in_prose: bool) -> None:
    formulas = list(finder.outermost(_FORMULAS))
    for script in (each for each in formulas if each.tag == "script"):
        while (preview := previous_element(script)) and preview.matches(_PREVIEWS):
            preview.extract()
    for element in (each for each in formulas if each.parent):
        if tex := _tex(element):
            _rewrite(element, tex, display=_is_display(element))
        elif element.tag == "script" or element.matches(_MATHML):
            element.extract()
        elif element.select_one("span, svg, mjx-math") and not element.find("img"):
            element.tag, element.text = "span", "[formula not readable]"
    for element in finder.select(_SOURCES):
        if element.tag != "math" and is_small(element) and (tex := _source(element)):
            number = element.select_one(".eqno")
            label = f" \\tag{{{number.text.strip().strip('()¶#')}}}" if number else ""
            _rewrite(element, tex + label, display=_is_display(element))
    for image in finder.select("img"):
        if tex := tex_of_image(image):
            _rewrite(image, _undelimited(tex) or tex, display=_is_display(image))
    if has_tex_in_prose:
        _mark_prose_formulas(finder.body)


def _rewrite(element: Element, tex: str, *, display: bool) -> None:
    tex = " ".join((_COMMENT.sub("", tex) if "\n" in tex else tex).split())
    tex = wrapped[1].strip() if (wrapped := _STYLE_WRAPPER.fullmatch(tex)) else tex
    element.tag, element.text = "math", tex
    element.attrs["display"] = "block" if display else "inline"


def _tex(element: Element) -> str:
    """From the best source that there is: the author's TeX, MathML, and last the drawing."""
    if element.tag == "script":
        is_mathml = "mml" in (element.attr("type") or "")
        return _tex(parse_fragment(element.text)) if is_mathml else element.text
    if annotation := element.select_one("annotation[encoding*=tex i]:not([encoding*=text i])"):
        return annotation.text
    if stated := _stated(element):
        return _undelimited(stated) or stated
    holder = element if element.attr("data-mathml") else element.select_one("[data-mathml]")
    source = parse_fragment(holder.attr("data-mathml") or "") if holder else element
    if math := source if source.matches(_MATHML) else source.select_one(_MATHML):
        return math.attr("alttext") or tex_of(math)
    if element.matches(".katex-html") or element.select_one(".katex-html, .mord"):
        tex = tex_of_katex(element)
    else:
        tex = tex_of(rebuilt) if (rebuilt := mathml_of_mathjax(element)) else _source(element)
    return "" if tex == UNREADABLE else tex


def _stated(element: Element) -> str:
    """Editors keep the source in an attribute, often of a wrapper that holds only this formula."""
    if element.has_class("ql-formula"):
        return element.attr("data-value") or ""
    holder: Node | None = element
    for _ in range(3):
        if not isinstance(holder, Element):
            break
        if source := next(filter(None, map(holder.attr, _SOURCE_ATTRIBUTES)), ""):
            return "" if source in ("true", "inline", "display", "block") else source
        holder = None if previous_element(holder) or next_element(holder) else holder.parent
    return ""


def _source(element: Element) -> str:
    # Sphinx puts an equation's number before it.
    return _undelimited("".join(node.text for node in element if "eqno" not in classes(node)))


def _undelimited(source: str) -> str:
    return found[found.lastindex or 0] if (found := _DELIMITED.fullmatch(source.strip())) else ""


def _is_display(element: Element) -> bool:
    return (
        element.tag == "div"
        or "display" in f"{classes(element)} {element.attr('type')}"
        or element.attr("display") in ("block", "true")
        or element.select_one("[display=block]") is not None
    )


def _mark_prose_formulas(body: Element) -> None:
    """Where the page typesets in the browser, TeX stands in the text and must not be escaped as Markdown."""
    texts = [
        node
        for node in body.descendants
        if isinstance(node, Text) and ("\\" in node.data or "$" in node.data)
    ]
    room = _MOST_PROSE_PARTS
    for node in texts:
        if node.closest("pre, code, script, style, math") or len(parts := _IN_PROSE.split(node.data)) == 1:
            continue
        if (room := room - len(parts)) < 0:
            return  # The rest stays as escaped text.
        markup = "".join(
            _formula_markup(part) if index % 2 else escape(part) for index, part in enumerate(parts)
        )
        node.replace_with(parse_fragment(markup, "span"))


def _formula_markup(delimited: str) -> str:
    edge = 1 if delimited[0] == "$" != delimited[1] else 2
    display = "block" if delimited.startswith(("$$", "\\[")) else "inline"
    return f'<math display="{display}">{escape(delimited[edge:-edge])}</math>'
