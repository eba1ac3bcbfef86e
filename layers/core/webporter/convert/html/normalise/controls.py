"""Writes out what form controls show, and removes the buttons that only copy or edit."""

import re
from itertools import islice

from turbohtml import Comment, Element, Text

from webporter.convert.html.elements import classes, is_small, next_element, outermost, previous_element
from webporter.convert.html.finder import Finder

_BUTTONS = "button, clipboard-copy, [class*=copy i], .mw-editsection"
_BUTTON_TAGS = ("button", "a", "span", "div", "clipboard-copy")
_BUTTON_LABEL = re.compile(
    r"(?:copy(?: code| to clipboard| link)?|copied!?|\[?edit(?: source)?\]?|\s)*+", re.IGNORECASE
)
_COPY_BUTTON = re.compile(
    r"copy[-_]*(?:btn|button|code|link|icon|to)|(?:btn|button|code)[-_]*copy|clipboard|editsection"
)
_SECOND_COPY = re.compile(r"(?<![a-z])(?:plain|copy|raw)")  # Highlighters keep one in a <textarea>.
_BOXES = (
    "input:is([type=checkbox i], [type=radio i][checked]), [role=checkbox], li:is([data-checked], "
    "[data-list$=checked]), ul:is(.inline-task-list, [data-checked]) > li, .chcklst-box, .checkbox-on, "
    ".checkbox-off"
)
_TICKED = (
    "[checked], [aria-checked=true], [data-checked=true], [data-checked=true] > li, [data-list=checked], "
    ".checked, .checkbox-on"
)
# Pages also use a box as a switch for a menu or a tab, where no one sees it.
_SWITCH = re.compile(
    r"toggle|menu|nav|drawer|burger|(?<![a-z])tab(?!le)|accordion|collaps|modal|note|search|more|slide"
)


def spell_controls(finder: Finder) -> None:
    for field in finder.select("textarea, select, input[readonly][value]"):
        if field.tag == "select":
            _list_options(field)
        else:
            _show_text(field)
    boxes = [
        box for box in finder.select(_BOXES) if not box.select_one(":scope > input, :scope > label > input")
    ]
    answered = {_group_of(box) for box in boxes if box.matches(_TICKED)}
    for box in boxes:
        if _shows_a_state(box, answered):
            _write_state(box)
    for button in finder.select(_BUTTONS):
        if _only_copies(button):
            button.clear()


def _list_options(select: Element) -> None:
    labels, group = [], None
    for option in outermost(select, "option"):
        if label := " ".join((option.text.strip() or option.attr("label") or "").split()):
            if option.parent != group and isinstance(group := option.parent, Element) and group.attr("label"):
                label = f"{group.attr('label')}: {label}"
            if option.attr("value") != "" and option.attr("disabled") is not None:
                label += " (unavailable)"
            elif option.attr("value") != "" and option.attr("selected") is not None:
                label += " (selected)"
            labels.append(label)
    select.tag, select.text = "span", f" (Options: {'; '.join(labels)}) " if labels else ""
    select.attrs["data-options"] = ""


def _show_text(field: Element) -> None:
    """Paste sites and installers show text in a field."""
    if field.tag == "input":
        if (field.attr("type") or "text").lower() in ("text", "url", "number", "email"):
            field.tag, field.text = "code", field.attr("value") or ""
    elif _SECOND_COPY.search(classes(field)) or field.attr("aria-hidden") is not None:
        field.extract()
    else:
        field.tag = "pre" if "\n" in field.text.strip() or field.attr("readonly") is not None else "div"


def _group_of(box: Element) -> Element | None:
    return box.closest("fieldset, form, ul, ol, table, body")


def _shows_a_state(box: Element, answered: set[Element | None]) -> bool:
    """An empty box says something in a task list, or beside boxes that are ticked."""
    if box.tag != "input" or box.attr("disabled") is not None:
        return True
    if _SWITCH.search(f"{classes(box)} {box.attr('id')} {box.attr('name')}".lower()):
        return False
    if box.closest("li, td") is None and _group_of(box) not in answered:
        return False
    labels = (box.closest("label"), box.next_sibling, next_element(box))
    is_labelled = any(each and not isinstance(each, Comment) and each.text.strip() for each in labels)
    return is_labelled or box.closest("td, li") in (box.parent, box.parent and box.parent.parent)


def _write_state(box: Element) -> None:
    """Editors put the box beside a block, but its mark belongs on the line of its words."""
    mark = "[x] " if box.matches(_TICKED) else "[ ] "
    item = box.closest("li, td")
    words = (node for node in (item or box).descendants if isinstance(node, Text) and node.data.strip())
    if item and (first := next(words, None)) and (item == box or _comes_before(box, first)):
        first.insert_before(Text(mark))
    else:
        box.insert_before(Text(f" {mark}"))


def _comes_before(box: Element, text: Text) -> bool:
    return text in islice(box.following, 30)


def _only_copies(element: Element) -> bool:
    if (
        element.tag not in _BUTTON_TAGS
        or not is_small(element)
        or not element.text.strip()
        or element.select_one("img, code, pre")
        or element.matches("button:is([aria-expanded], [role=tab])")
    ):
        return False
    if (
        isinstance(before := element.previous_sibling, Text)
        and before.data.strip()
        and element.tag == "button"
    ):
        return False  # A sentence that names the button.
    label, names = element.text.strip().lower(), classes(element)
    beside = (previous_element(element), next_element(element))
    is_on_listing = any(side and (side.tag == "pre" or side.find("pre")) for side in beside)
    if element.tag == "button":
        is_labelled = label in ("copy", "copied", "copied!") or (
            label.startswith("copy ") and len(label) < 25
        )
        return is_labelled or (is_on_listing and "copy" in names)
    is_button = element.tag == "clipboard-copy" or _COPY_BUTTON.search(names) or is_on_listing
    return bool(is_button and _BUTTON_LABEL.fullmatch(label))
