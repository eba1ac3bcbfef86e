"""Lines that change how the whole page must be read: it is out of date, withdrawn, paid for or cut short."""

import re

_CAVEAT = re.compile(
    r"no longer (?:\w+ ){0,2}(?:maintained|updated|supported|available|current|valid|developed|accepting)"
    r"|\b(?:is|was|been|now) (?:archived|deprecated|retracted|withdrawn|superseded|discontinued|cancell?ed"
    r"|obsolete|outdated|out of date|unmaintained)"
    r"|\b(?:old|older|outdated|unsupported|unreleased|development|pre-?release) (?:\w+ )?version of"
    r"|\b(?:more than|over) \w+ (?:years?|months?) old|\bretracted article"
    r"|\b(?:currently|temporarily) (?:unavailable|out of stock|sold out)"
    r"|\b(?:was|is) sponsored by|\bpaid (?:post|partnership)"
    r"|\bto (?:continue|keep) reading|\bto read the (?:rest|full)|\bfor (?:paid |paying )?subscribers only"
    r"|\bis for (?:paid |paying )?subscribers"
    # German and French
    r"|nicht mehr (?:aktuell|aktualisiert|gepflegt|gültig|lieferbar|verfügbar)|\bveraltet|\bälter als"
    r"|\bweiterlesen mit|\bum weiterzulesen|\bnur für abonnent|\bréservée? aux abonnés"
)
_ABOUT_THE_READER = re.compile("browser|explorer|cookie")
_LONGEST = 400


def is_caveat(text: str) -> bool:
    if len(text) > _LONGEST:
        return False
    return bool(_CAVEAT.search(lower := text.lower())) and not _ABOUT_THE_READER.search(lower)
