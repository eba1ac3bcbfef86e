"""Finds a page's main content and removes the rest. docs/main-content.md gives the method."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from turbohtml import Element

from webporter.convert.html.main_content.blocks import read_layout
from webporter.convert.html.main_content.choice import choose
from webporter.convert.html.main_content.features import describe
from webporter.convert.html.main_content.forest import Forest
from webporter.convert.html.main_content.lexicon import Lexicon
from webporter.convert.html.main_content.pruning import prune
from webporter.convert.html.main_content.report import LeftOut, left_out_block
from webporter.convert.html.main_content.statements import Statements
from webporter.convert.html.main_content.survey import Survey, survey_page

WEIGHTS = Path(__file__).with_name("weights.json")


class Scorer:
    def __init__(self, weights: dict[str, Any]) -> None:
        self._lexicon, self._forest = Lexicon(**weights["lexicon"]), Forest(weights["trees"])

    def chances(self, page: Survey) -> list[float]:
        """Each block's chance of being content."""
        return self._forest.predict(describe(page, self._lexicon.guess(page)))


@cache
def trained_scorer() -> Scorer:
    return Scorer(json.loads(WEIGHTS.read_bytes()))


def keep_main_content(body: Element, statements: Statements, scorer: Scorer | None = None) -> list[LeftOut]:
    """Prune `body` in place to the content that a reader came for."""
    layout = read_layout(body)
    if len(layout.blocks) < 2:
        return []
    page = survey_page(layout, statements)
    chances = (scorer or trained_scorer()).chances(page)
    reasons = choose(page, chances)
    prune(layout, [reason is None for reason in reasons])
    return [
        left_out_block(layout.blocks[n], reason, chances[n], page.pitches[n])
        for n, reason in enumerate(reasons)
        if reason
    ]
