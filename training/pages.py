"""Reads labelled pages and marks each block with the share of it that is main content."""

import json
import lzma
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from webporter.convert.charsets import parse_html
from webporter.convert.html.body import readable_body
from webporter.convert.html.json_ld import read_json_ld
from webporter.convert.html.main_content.blocks import read_layout
from webporter.convert.html.main_content.names import Kind
from webporter.convert.html.main_content.statements import read_statements
from webporter.convert.html.main_content.survey import Survey, survey_page
from webporter.convert.html.metadata import page_metadata
from webporter.convert.html.visibility import page_title

_NOT_A_NAME = {"co", "com", "org", "ac", "gov", "net", "edu"}
_LIGHTEST = 0.004
_STRESS = {"article": 2.0, "news": 5.0}  # They are a larger part of what agents read than of the data.


@dataclass
class Page:
    site: str
    kind: str
    html: str
    truth: str
    survey: Survey
    labels: np.ndarray
    weights: np.ndarray


def words(text: str) -> list[str]:
    return re.findall(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+", text.lower())


def read_pages(path: Path) -> Iterator[Page]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        yield from map(labelled_page, map(json.loads, lines))


def labelled_page(record: dict[str, str]) -> Page:
    tree, kind, truth = parse_html(record["html"]), record.get("kind", "news"), record["truth"]
    json_ld, url = read_json_ld(tree), record["url"]
    metadata = page_metadata(tree, json_ld, url)
    dates = metadata["published"], metadata["updated"]
    statements = read_statements(tree, json_ld, page_title(tree), url, dates)
    survey = survey_page(read_layout(readable_body(tree).body), statements)
    blocks = [words(block.text) for block in survey.blocks]
    labels = _label(blocks, truth)
    weights = _weigh(np.array([len(block) for block in blocks]), labels, len(words(truth)))
    weights[_unfairly_omitted(survey, labels)] = 0
    return Page(
        _site(record["url"]), kind, record["html"], truth, survey, labels, weights * _STRESS.get(kind, 1)
    )


def _unfairly_omitted(survey: Survey, labels: np.ndarray) -> list[int]:
    """The truths often omit the headline, the lead and captions. That must not teach us to drop them."""
    content = [n for n, block in enumerate(survey.blocks) if labels[n] > 0.5 and block.size > 80]
    if not content:
        return []
    start = content[0] if survey.headline is None else survey.headline
    return [
        n
        for n in range(start, content[-1])
        if labels[n] < 0.5
        and survey.blocks[n].linked < survey.blocks[n].size / 2
        and (
            n == start
            or survey.kinds[n] & Kind.CAPTION
            or (n < content[0] and (survey.stated[n] or survey.kinds[n] & Kind.LEAD))
        )
    ]


def _site(url: str) -> str:
    """The name alone, so that a site's subdomains and country domains are held out together."""
    names = [name for name in (urlsplit(url).hostname or "").split(".")[:-1] if name not in _NOT_A_NAME]
    return names[-1] if names else ""


def _triples(run: list[str]) -> list[tuple[str, ...]]:
    return list(zip(run, run[1:], run[2:], strict=False))


def _label(blocks: list[list[str]], truth: str) -> np.ndarray:
    """Each word of the truth is claimed once: of two copies, by the one with more content around it."""
    unclaimed, unclaimed_triples = Counter(words(truth)), Counter(_triples(words(truth)))
    lines = {tuple(words(line)) for line in truth.splitlines()}
    hits = [triple in unclaimed_triples for triple in _triples([word for block in blocks for word in block])]
    ends = np.cumsum([len(block) for block in blocks], dtype=int)

    def support(n: int) -> int:
        start, end = ends[n] - len(blocks[n]), ends[n]
        return (
            sum(hits[max(0, start - 12) : start])
            + sum(hits[max(0, end - 2) : end + 10])
            + min(end - start, 30)
        )

    labels = np.zeros(len(blocks))
    for n in sorted(range(len(blocks)), key=support, reverse=True):
        block = blocks[n]
        if len(block) >= 3:
            matched = _claim(block, unclaimed_triples)
        else:
            in_context = any(hits[max(0, ends[n] - len(block) - 2) : ends[n]])
            matched = block if in_context or tuple(block) in lines else []
        claimed = Counter(matched) & unclaimed
        unclaimed.subtract(claimed)
        labels[n] = claimed.total() / max(1, len(block))
    return labels


def _claim(block: list[str], unclaimed: Counter[tuple[str, ...]]) -> list[str]:
    triples = _triples(block)
    covered = {n + step for n, triple in enumerate(triples) if unclaimed[triple] > 0 for step in range(3)}
    if len(covered) < 0.3 * len(block):  # Stock phrases.
        return []
    unclaimed.subtract(triples)
    return [block[n] for n in covered]


def _weigh(lengths: np.ndarray, labels: np.ndarray, wanted: int) -> np.ndarray:
    """About what a mistake on each block costs its page's F1. A page that lacks its truth teaches nothing."""
    if lengths @ labels <= wanted / 2:
        return np.zeros(len(lengths))
    weights = lengths / (wanted + 100)
    return np.minimum(weights / max(1, weights.sum() / 2), 0.15)


def sample(page: Page) -> tuple[np.ndarray, np.ndarray]:
    """Numbers and weights of blocks. Most weigh next to nothing, so a few of those stand for the rest."""
    luck = np.random.default_rng(len(page.truth)).random(len(page.weights))
    (chosen,) = np.nonzero(luck < page.weights / _LIGHTEST)
    return chosen, np.maximum(page.weights[chosen], _LIGHTEST)
