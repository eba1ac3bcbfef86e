"""Lines that change how the whole page must be read: it is out of date, withdrawn, paid for or cut short."""

import re

_CAVEAT = re.compile(
    # The leading space lets the search skip to the start of each word.
    r" (?:no longer (?:\w+ ){0,2}(?:maintained|updated|supported|available|current|valid|developed|accepting)"
    r"|(?:is|was|been|now) (?:archived|deprecated|retracted|withdrawn|superseded|discontinued|cancell?ed"
    r"|obsolete|outdated|out of date|unmaintained|sponsored by|for (?:paid |paying )?subscribers)"
    r"|(?:old|older|outdated|unsupported|unreleased|development|pre-?release) (?:\w+ )?version of"
    r"|(?:more than|over) \w+ (?:years?|months?) old|retracted article|paid (?:post|partnership)"
    r"|(?:currently|temporarily) (?:unavailable|out of stock|sold out)"
    r"|to (?:continue reading|keep reading|read the (?:rest|full))|subscribers only"
    r"|(?:article|story|post|headline) (?:was|has been) (?:amended|corrected)|correction:"
    # German and French
    r"|nicht mehr (?:aktuell|aktualisiert|gepflegt|gültig|lieferbar|verfügbar)|veraltet|älter als"
    r"|weiterlesen mit|um weiterzulesen|nur für abonnent|réservée? aux abonnés)"
)
_ABOUT_THE_READER = re.compile("(?:your|this) (?:web )?browser|internet explorer|cookie")
_LONGEST = 400


def is_caveat(text: str) -> bool:
    if len(text) > _LONGEST:
        return False
    return bool(_CAVEAT.search(lower := f" {text.lower()}")) and not _ABOUT_THE_READER.search(lower)
