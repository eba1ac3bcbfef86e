"""Words in which a site addresses its reader: to sign up, consent, share, pay or read something else."""

import re

_LONGEST_PITCH = 450
# Such a page speaks of newsletters, cookies and consent throughout.
_LEGAL_PAGE = re.compile(
    r"privacy (?:policy|notice|statement)|cookie policy|terms (?:of|and|&)|datenschutz|impressum"
)
_TEASER_HEADING = re.compile(
    r"(?:related|similar|recommended|sponsored)(?: (?:articles|posts|stories|news|products|items))?\W*$"
    r"|(?:you|customers) (?:\w+ ){0,4}also|you (?:may|might) like|most (?:read|viewed)|read next"
    r"|das könnte (?:sie|dich|dir|ihnen|euch)|(?:ähnliche|verwandte|weitere) (?:beiträge|artikel|produkte)"
    r"|meistgelesen|mehr zum thema|auch interessant|lesen sie auch|[àa] lire aussi"
)
_PITCH = re.compile(
    # The leading space lets the search skip to the start of each word.
    r" (?:newsletter|subscri|sign up|follow us|inbox|e-?mail(?!:? \S+@)|whatsapp|facebook|instagram"
    r"|log ?in\b|click here|affiliate|commission|advertis|donat|download (?:the|our)|our (?:app|journalism)"
    r"|cookie|javascript|your browser|privacy|rights reserved"
    r"|read (?:more|also|next)|(?:also|more|related|recommended)\b[a-z ]{0,9}:"
    r"|min(?:ute)?s? read\b|reading time"
    # German
    r"|abonn|anmeld|folgen sie|klicken|provision|anzeige\b|werbung|spende|unterstützen sie"
    r"|datenschutz|privatsphäre|externe[nr]? inhalt|drittanbieter|einverstanden|einwilligung|zustimm"
    r"|lesen sie|auch (?:lesen|interessant)|mehr zum|zum thema|lesezeit|lesedauer"
    # Other languages
    r"|lire aussi|à lire|suscr|lee también|leggi anche|les også|läs också|lees ook)"
)


def announces_teasers(heading: str) -> bool:
    return bool(_TEASER_HEADING.match(heading.lower()))


def count_pitches(texts: list[str], subject: str) -> list[int]:
    """How many different ones each text has. On a page about cookies, "cookie" is not one."""
    if _LEGAL_PAGE.search(subject[:100].lower()):
        return [0] * len(texts)
    find = _PITCH.findall
    own = set(find(f" {subject[:1000].lower()}"))
    return [
        len(set(found) - own) if len(text) < _LONGEST_PITCH and (found := find(f" {text.lower()}")) else 0
        for text in texts
    ]
