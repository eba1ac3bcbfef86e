"""Describes each block by named features of itself, the parts of the page around it, and the page."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, compress
from operator import mul, sub, truediv
from typing import NamedTuple

from webporter.convert.html.main_content.blocks import HEADINGS, LABEL, LISTS, Box
from webporter.convert.html.main_content.lexicon import Guesses
from webporter.convert.html.main_content.names import Kind
from webporter.convert.html.main_content.survey import Survey

Columns = dict[str, Sequence[float]]

_FAR = 1e6
_TAGS = (
    {"p": 3, "blockquote": 4, "pre": 5, "table": 6, "figure": 7}
    | dict.fromkeys(LISTS, 2)
    | dict.fromkeys(HEADINGS, 1)
)


class Table(NamedTuple):
    """Block `n` has the values in row `rows[n]` of the columns. Rows that blocks share are scored once."""

    columns: Columns
    rows: Sequence[int]


@dataclass(slots=True, eq=False)
class _Group:
    """A box that holds several blocks, and fewer than the group around it."""

    start: int
    end: int
    outer: int
    prose: float = 0


def describe(page: Survey, guesses: Guesses) -> list[Table]:
    features = _Features(page, guesses)
    return [features.of_page(), features.of_templates(), features.of_groups(), features.of_blocks()]


class _Features:
    """Mass is size times the first guess: how much content a stretch of blocks is likely to hold."""

    def __init__(self, page: Survey, guesses: Guesses) -> None:
        self.page, self.guesses, self.blocks = page, guesses, page.blocks
        self.sizes = [block.size for block in page.blocks]
        self.masses = list(map(mul, self.sizes, guesses.chance, strict=True))
        # Running totals, so that any stretch of blocks is summed at once.
        self.size, self.mass = _running(self.sizes), _running(self.masses)
        self.share = [mass / (self.mass[-1] + 1) for mass in self.mass]
        self.groups, self.homes = self._find_groups()
        self.core = self._find_core()

    def _find_groups(self) -> tuple[list[_Group], list[int]]:
        """Every group, outer ones first, and the innermost group of each block."""
        root, *boxes = self.page.boxes
        groups = [_Group(0, root.end, 0)]
        number: dict[Box | None, int] = {root: 0}
        for box in boxes:
            number[box] = number[box.parent]
            outer = groups[number[box]]
            if 1 < box.end - box.start < outer.end - outer.start:
                groups.append(_Group(box.start, box.end, number[box]))
                number[box] = len(groups) - 1
        return groups, [number[block.box] for block in self.blocks]

    def _find_core(self) -> _Group:
        """The group with most likely prose directly inside: on an article, its body."""
        for block, home, chance in zip(self.blocks, self.homes, self.guesses.chance, strict=True):
            if (prose := (block.size - block.linked - LABEL) * chance) > 0:
                self.groups[home].prose += prose
                self.groups[self.groups[home].outer].prose += prose / 2
        return max(self.groups, key=lambda group: group.prose)

    def of_page(self) -> Table:
        page, size, mass = self.page, self.size[-1], self.mass[-1] + 1
        values = {
            "size": size,
            "mass": mass,
            "linked": sum([block.linked for block in self.blocks]) / size,
            "prices": sum(page.prices) / len(self.blocks),
            "core_prose": self.core.prose / mass,
            "core_share": self.share[self.core.end] - self.share[self.core.start],
            "main_share": sum(compress(self.masses, map(Kind.MAIN.__and__, page.kinds))) / mass,
            "is_article": "article" in page.statements.genres,
            "is_product": "product" in page.statements.genres,
        }
        return Table({f"page_{name}": [value] for name, value in values.items()}, [0] * len(self.blocks))

    def of_templates(self) -> Table:
        counts = Counter(self.page.templates)
        sizes, masses = dict.fromkeys(counts, 0), dict.fromkeys(counts, 0.0)
        for template, size, mass in zip(self.page.templates, self.sizes, self.masses, strict=True):
            sizes[template] += size
            masses[template] += mass
        columns: Columns = {
            "template_count": list(counts.values()),
            "template_share": [mass / (self.mass[-1] + 1) for mass in masses.values()],
            "template_guess": list(map(truediv, masses.values(), sizes.values(), strict=True)),
            "template_block_size": list(map(truediv, sizes.values(), counts.values(), strict=True)),
        }
        rows = {template: row for row, template in enumerate(counts)}
        return Table(columns, [rows[template] for template in self.page.templates])

    def of_groups(self) -> Table:
        def sums(running: Sequence[float]) -> list[float]:
            return [running[group.end] - running[group.start] for group in self.groups]

        def reach(start: int, end: int) -> list[float]:
            """How much of the content must be taken to hold both the group and these blocks."""
            found = [1.0] * len(self.groups)
            for n, group in enumerate(self.groups):
                found[n] = shares[n] if group.start <= start and end <= group.end else found[group.outer]
            return found

        sizes, shares, headline = sums(self.size), sums(self.share), self.page.headline
        columns: Columns = {
            "group_share": shares,
            "group_guess": list(map(truediv, sums(self.mass), sizes, strict=True)),
            "group_block_size": list(map(truediv, sizes, sums(range(len(self.size))), strict=True)),
            "group_prose": [group.prose / (self.core.prose + 1) for group in self.groups],
            "reach_to_core": reach(self.core.start, self.core.end),
            "reach_to_headline": reach(-1, 0) if headline is None else reach(headline, headline + 1),
        }
        return Table(columns, self.homes)

    def of_blocks(self) -> Table:
        blocks, guesses, headline, core = self.blocks, self.guesses, self.page.headline, self.core
        numbers = range(len(blocks))
        first = {block.text: n for n, block in zip(reversed(numbers), reversed(blocks), strict=True)}

        def around(running: list[float], reach: int) -> list[float]:
            padded = [0.0] * reach + running + [running[-1]] * reach
            return list(map(sub, padded[2 * reach + 1 :], padded, strict=False))

        columns: Columns = {
            **guesses._asdict(),
            "size": self.sizes,
            "linked": [block.linked / block.size for block in blocks],
            "tag": [_TAGS.get(block.tag, 0) for block in blocks],
            "is_repeat": [first[block.text] < n for n, block in enumerate(blocks)],
            "stated": self.page.stated,
            "share_above": self.share[:-1],
            "share_below": [1 - share for share in self.share[1:]],
            "blocks_from_headline": [_FAR if headline is None else n - headline for n in numbers],
            "blocks_from_core": [
                n - core.start if n < core.start else n - core.end + 1 if n >= core.end else 0
                for n in numbers
            ],
            "previous_guess": [0, *guesses.chance[:-1]],
            "next_guess": [*guesses.chance[1:], 0],
            "near_guess": list(map(truediv, around(self.mass, 2), around(self.size, 2), strict=True)),
            "far_guess": list(map(truediv, around(self.mass, 8), around(self.size, 8), strict=True)),
        }
        return Table(columns, numbers)


def _running(values: Iterable[float]) -> list[float]:
    return [0, *accumulate(values)]
