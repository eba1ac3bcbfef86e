"""Fits the lexicon, then trees on what the lexicon says of sites that it has not seen."""

import zlib
from collections import defaultdict
from dataclasses import asdict, replace
from typing import Any

import lightgbm
import numpy as np

from training import glossary
from training.pages import Page, sample
from training.regression import Regression
from webporter.convert.html.main_content.features import describe
from webporter.convert.html.main_content.forest import Trees
from webporter.convert.html.main_content.lexicon import Lexicon

FOLDS = 5
TREES = 150
LEAF_BITS = 5
BOOSTING = {
    "objective": "cross_entropy",
    "num_leaves": 20,
    "learning_rate": 0.08,
    "feature_fraction": 0.25,
    "min_data_in_leaf": 50,
    "lambda_l2": 100,
    "max_bin": 31,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}
_FOREIGN_EVERY = 4


def fold(page: Page, salt: str = "") -> int:
    return zlib.crc32(f"{salt}{page.site}".encode()) % FOLDS


def fit(pages: list[Page]) -> dict[str, Any]:
    """The content of weights.json."""
    pages = [page for page in pages if page.weights.any()]
    regression = Regression(pages)
    rows, labels, weights = [], [], []
    for held in range(FOLDS):
        unseen = [page for page in pages if fold(page, "lexicon") == held]
        lexicon = regression.fit(without={page.site for page in unseen})
        foreign = _as_if_foreign(lexicon)
        for n, page in enumerate(unseen):
            names, matrix = feature_matrix(
                page, lexicon if n % _FOREIGN_EVERY or page.kind == "news" else foreign
            )
            chosen, chosen_weights = sample(page)
            rows.append(matrix[chosen])
            labels.append(page.labels[chosen])
            weights.append(chosen_weights)
    weight = np.concatenate(weights)
    data = lightgbm.Dataset(
        np.vstack(rows), np.concatenate(labels), weight=weight / weight.mean(), feature_name=names
    )
    return {
        "lexicon": asdict(regression.fit(without=set())),
        "trees": export(lightgbm.train(BOOSTING, data, TREES)),
    }


def _as_if_foreign(lexicon: Lexicon) -> Lexicon:
    """Most of the data is English, so some pages teach as if hardly a word of theirs were known."""
    known = set(glossary.WORDS.values())
    return replace(lexicon, words={k: v for k, v in lexicon.words.items() if k in known or not k.isalpha()})


def feature_matrix(page: Page, lexicon: Lexicon) -> tuple[list[str], np.ndarray]:
    tables = describe(page.survey, lexicon.guess(page.survey))
    parts = [np.array(list(columns.values()), np.float32).T[list(rows)] for columns, rows in tables]
    return [name for table in tables for name in table.columns], np.hstack(parts)


def export(booster: lightgbm.Booster) -> Trees:
    names = booster.feature_name()
    splits: dict[str, dict[float, list[int]]] = {name: defaultdict(list) for name in names}
    values: list[float] = []

    def visit(node: dict[str, Any]) -> int:
        if "leaf_value" in node:
            values.append(node["leaf_value"])
            return 1
        first = len(values)
        left, right = visit(node["left_child"]), visit(node["right_child"])
        splits[names[node["split_feature"]]][float(f"{node['threshold']:.5g}")] += [first, left, right]
        return left + right

    bias = 0.0
    for tree in booster.dump_model()["tree_info"]:
        count = visit(tree["tree_structure"])
        lowest = min(values[-count:])
        bias += lowest
        values[-count:] = [value - lowest for value in values[-count:]]
    step = max(values) / (2**LEAF_BITS - 1)
    steps = [round(value / step) for value in values]
    return {
        "bias": bias,
        "step": step,
        "leaves": len(values),
        "planes": [
            f"{sum((n >> bit & 1) << leaf for leaf, n in enumerate(steps)):x}" for bit in range(LEAF_BITS)
        ],
        "cuts": {name: sorted(cuts) for name, cuts in splits.items()},
        "splits": {name: [cuts[cut] for cut in sorted(cuts)] for name, cuts in splits.items()},
    }
