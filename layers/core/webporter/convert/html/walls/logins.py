"""Recognises a page that is only a login form, or a demand to sign in."""

import re

from turbohtml import Element

from webporter.convert.html.challenges import MOST_TEXT
from webporter.convert.html.elements import is_short

_SHORT_TEXT = 100
_NOTICE_TEXT = 400
_LOGIN_PAGE_TEXT = 10_000
_LANDMARKS = "nav, header, footer, [role=navigation], [role=banner], [role=contentinfo]"
_CHROME = f"{_LANDMARKS}, a, button, label"
_SIGN_IN = re.compile(
    r"\b(?:(?:log|sign)[ -]?(?:in|on)|authenticat\w+|password (?:required|protected)|enter (?:\w+ )?password"
    r"|anmeld\w+|connexion|iniciar sesión|entrar|accedi|вход|войти)\b|ログイン|登录|登入|로그인",
    re.IGNORECASE,
)
_MUST_SIGN_IN = re.compile(
    r"(?:log|sign)[ -]?in to (?:continue|view|see|read|access)|(?:login|sign[ -]in) (?:is )?required"
    r"|(?:must|need to|have to) be (?:logged|signed)[ -]in to (?:view|see|read|access)",
    re.IGNORECASE,
)
_OPENS_WITH_DEMAND = re.compile(r"(?:sorry\W+)?(?:please|you (?:must|need|have to))", re.IGNORECASE)
_NAME_FIELDS = "form input:is([type=email i], [autocomplete*=username i], [name*=user i], [name*=login i])"


def is_login(body: Element, title: str) -> bool:
    # A site's menus and footer can be long, so a page that is titled as a login may say more.
    if not is_short(body, _LOGIN_PAGE_TEXT if _SIGN_IN.search(title) else MOST_TEXT):
        return False
    # Some frameworks wrap the whole page in its form.
    if body.select_one("pre") or len(_own_text(body, _CHROME)) > MOST_TEXT:
        return False
    heading = body.select_one("h1") or body.select_one("h2")
    is_named = bool(_SIGN_IN.search(f"{title} {heading.text if heading else ''}"))
    if body.select_one("input[type=password i]"):
        if is_named:
            return len(_own_text(body, f"{_CHROME}, form")) < _NOTICE_TEXT
        text = _own_text(body, f"{_CHROME}, h1, h2")
        return not text or (len(text) < _NOTICE_TEXT and _is_all_form(body, text))
    # Single sign-on asks for the name first, or only offers a button.
    text = _own_text(body, f"{_CHROME}, h1, h2")
    if is_named and len(text) < _SHORT_TEXT and body.select_one(_NAME_FIELDS):
        return True
    whole = _own_text(body, _LANDMARKS)
    if len(whole) >= 2 * _SHORT_TEXT or not _MUST_SIGN_IN.search(whole):
        return False
    return (
        not text
        or bool(_OPENS_WITH_DEMAND.match(text))
        or (is_named and bool(body.select_one("form, a, button")))
    )


def _is_all_form(body: Element, text: str) -> bool:
    """Whatever the page says, it says in the password's form or as a demand to sign in."""
    return bool(_MUST_SIGN_IN.search(text)) or (
        not _own_text(body, f"{_CHROME}, h1, h2, form") and len(text) < _SHORT_TEXT
    )


def _own_text(body: Element, without: str) -> str:
    copy = Element("div")
    copy.set_inner_html(body.inner_html)
    return " ".join(" ".join(copy.remove(without).strings).split())
