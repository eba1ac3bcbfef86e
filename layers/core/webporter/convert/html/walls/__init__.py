"""Tells a page with no content of its own (a challenge, a login, an app's shell) from a short one."""

from turbohtml import Element

from webporter.contract.errors import WebporterError
from webporter.convert.html.challenges import MOST_TEXT, is_challenge
from webporter.convert.html.elements import is_short
from webporter.convert.html.walls.logins import is_login
from webporter.convert.html.walls.phrases import asks_for_scripts
from webporter.convert.html.walls.shells import Scripting, need_for_scripts
from webporter.values.download import Download

__all__ = ["Scripting", "asks_for_scripts", "refuse_walls"]


def refuse_walls(download: Download, body: Element, title: str, scripting: Scripting) -> bool:
    """Raises for a wall. Otherwise, whether scripts would add to the page's own text."""
    rendered = download.provenance.rendered
    if is_short(body, MOST_TEXT) and is_challenge(download.headers, download.body):
        raise WebporterError("bot_challenge", "The site sent a bot challenge in place of the page.")
    if is_login(body, title):
        raise WebporterError("login_required", "The site sent a login form in place of the page.")
    need = need_for_scripts(body, title, scripting, rendered=rendered)
    if need == "all":
        cause = "stayed empty after its scripts ran" if rendered else "is empty until JavaScript fills it"
        raise WebporterError("javascript_required", f"The page {cause}.")
    return need == "part" and not rendered
