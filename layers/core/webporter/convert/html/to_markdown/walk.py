"""Walks a pruned tree and hands markdownify one flat line at a time.

markdownify recurses and pays for every node, so wrappers never reach it. The walk keeps its own stack, and
can stop anywhere with everything so far written.
"""

from collections.abc import Callable

from turbohtml import Element, Text

from webporter.convert.draft import MOST_CHARS, Draft
from webporter.convert.html.elements import children
from webporter.convert.html.normalise.code.language import LANGUAGE
from webporter.convert.html.to_markdown import tables
from webporter.convert.html.to_markdown.grid import Allowance, Grid
from webporter.convert.html.to_markdown.links import Links
from webporter.convert.html.to_markdown.markers import Markers
from webporter.convert.html.to_markdown.output import Output
from webporter.convert.html.to_markdown.phrases import EMPHASIS, Phrases, Visit
from webporter.convert.html.to_markdown.writer import Writer
from webporter.runtime.deadline import Deadline, timed_out
from webporter.text.invisible import without_invisible

_DEEPEST = 20  # Each level writes its text again, to indent it.
_WRAPPERS = (
    "address article aside center details dialog div dl fieldset figure footer form header hgroup legend "
    "main nav section tbody tfoot thead tr"
)
_CODE_SPACES = str.maketrans({"\xa0": " ", "\r": "\n"})


class Walk:
    def __init__(self, links: Links, writer: Writer, deadline: Deadline) -> None:
        self._deadline = deadline
        self._stopped = False
        self._output = Output(writer)
        self._markers: list[Markers] = []  # One for each open list.
        self._allowance = Allowance()
        self._listings: list[str] = []  # Code from the cells of the open table.
        phrases = Phrases(self._output, links)
        groups: dict[str, Callable[[Element], Visit | None]] = {
            _WRAPPERS: self._wrapper,
            "p figcaption caption summary": self._paragraph,
            "h1 h2 h3 h4 h5 h6": self._heading,
            "ul ol menu dir": self._list,
            "li": self._item,
            "dt dd": self._definition,
            "blockquote": self._quote,
            "pre": self._listing,
            "table": self._table,
            "td th": self._loose_cell,
            "br": lambda _: self._output.line_break(),
            "hr": lambda _: self._output.end_line(),
            " ".join(EMPHASIS): phrases.emphasis,
            "sup sub": phrases.shifted,
            "a": phrases.link,
            "code kbd samp tt": phrases.code,
            "img": phrases.image,
            "math": phrases.formula,
            "q": phrases.quotation,
            "rt": phrases.ruby_text,
            "input button label option": phrases.spaced,
        }
        self._handlers = {tag: handler for tags, handler in groups.items() for tag in tags.split()}

    def through(self, body: Element) -> Draft:
        output = self._output
        visits: list[Visit] = [iter(body)]
        while visits:
            for node in visits[-1]:
                if self._stopped:
                    continue  # Each open handler still runs to its end, and so closes its block.
                if type(node) is Text:
                    # Most text only lays out the source, between blocks.
                    if not (data := node.data).isspace() or output.line.runs:
                        output.text(data)
                elif type(node) is Element and (visit := self._enter(node)):
                    visits.append(visit)
                    break
            else:
                visits.pop()
        page = output.close()
        text = page.text
        if self._stopped and not text:
            raise timed_out("converting the page")
        extent = f"after the first {len(text):,} characters of the page."
        if is_full := self._stopped and output.size > MOST_CHARS:
            output.omit(f"The text reached its size limit {extent}")
        unfinished = f"Time ran out {extent}" if self._stopped and not is_full else None
        return Draft(
            text, "html", anchors=page.anchors, unfinished=unfinished, omissions=tuple(output.omissions)
        )

    def _must_stop(self) -> bool:
        self._stopped = self._stopped or self._deadline.expired or self._output.size > MOST_CHARS
        return self._stopped

    def _enter(self, element: Element) -> Visit | None:
        output = self._output
        if self._must_stop():
            return None
        if name := element.attr("id"):
            output.anchor(name)
            if name.startswith("user-content-"):  # GitHub's prefix, which its links leave out.
                output.anchor(name.removeprefix("user-content-"))
        if output.line.runs and type(before := element.previous_sibling) is Element:
            output.line.seam = before, element
        return self._handlers.get(element.tag, iter)(element)

    def _wrapper(self, element: Element) -> Visit:
        self._output.boundary()
        yield from element
        self._output.boundary()

    def _paragraph(self, element: Element) -> Visit:
        self._output.end_line()
        yield from element
        self._output.end_line()

    def _heading(self, element: Element) -> Visit:
        self._output.end_line()
        self._output.heading = element.tag
        yield from element
        self._output.end_line()
        self._output.heading = ""

    def _definition(self, element: Element) -> Visit:
        self._output.end_line()
        self._output.role = element.tag
        if element.tag == "dt":
            self._output.stacks[-1].end_definition()
        yield from element
        self._output.end_line()
        self._output.role = "p"

    def _list(self, element: Element) -> Visit:
        self._output.end_line()
        self._markers.append(Markers(element))
        yield from element
        self._markers.pop()
        self._output.end_line()

    def _item(self, element: Element) -> Visit:
        output = self._output
        marker = self._markers[-1].take(element) if self._markers else None
        if self._is_too_deep():
            output.end_line()
            output.text(f"{marker}." if isinstance(marker, int) else marker or "")
            output.line.space()
            yield from element
            output.end_line()
            return
        output.open()
        yield from element
        inner, outer = output.close(), output.stacks[-1]
        if not inner.last:
            return
        text, anchors = inner.text, inner.anchors
        if isinstance(marker, str):  # Markdown has no lettered lists, so the letter follows a bullet.
            gap = " " if inner.first == "p" else "\n\n"
            text, anchors = f"{marker}{gap}{text}", [(name, line + gap.count("\n")) for name, line in anchors]
        number = marker if isinstance(marker, int) else None
        # Only a list that starts at 1 may interrupt a paragraph (CommonMark 5.2).
        under_item = outer.last == "p" and len(self._markers) > 1 and number in (None, 1)
        output.block(output.writer.item(text, number), anchors, "li", tight=outer.last == "li" or under_item)

    def _is_too_deep(self) -> bool:
        if len(self._output.stacks) <= _DEEPEST:
            return False
        self._output.omit(f"Lists and quotes that are nested over {_DEEPEST} deep are not indented further.")
        return True

    def _quote(self, element: Element) -> Visit:
        output = self._output
        if output.in_cell or self._is_too_deep():
            yield from self._paragraph(element)
            return
        output.open()
        yield from element
        if (inner := output.close()).last:
            # Older pages use a quote only to indent a listing, and its marks would spoil the code.
            text = (
                inner.text if inner.last == "code" and inner.blocks == 1 else output.writer.quote(inner.text)
            )
            output.block(text, inner.anchors, "quote")

    def _listing(self, element: Element) -> Visit:
        output = self._output
        output.end_line()
        yield from (child for child in element if isinstance(child, Element))  # Its anchors.
        code = without_invisible(element.text).replace("\r\n", "\n").translate(_CODE_SPACES).rstrip()
        if not code:
            return
        code = code[code.rfind("\n", 0, len(code) - len(code.lstrip())) + 1 :]
        fenced = output.writer.listing(code, element.attr(LANGUAGE) or "")
        if output.in_cell:
            # A cell cannot keep lines or indents, so the exact code follows the table.
            output.text(code, ("code", ""))
            output.end_line()
            self._listings += [fenced] if "\n" in code or "  " in code else []
        else:
            output.listing(fenced)

    def _loose_cell(self, element: Element) -> Visit:
        """A cell of a layout table, or of a table inside a cell."""
        if not self._output.in_cell:
            yield from self._wrapper(element)
            return
        if self._output.line.runs:
            self._output.text(" / ")
        yield from element

    def _table(self, table: Element) -> Visit:
        output, groups = self._output, tables.row_groups(table)
        if output.in_cell or not tables.holds_data(table, groups):
            yield from self._paragraph(table)
            return
        output.end_line()
        yield from children(table, ("caption",))
        grid = Grid(self._allowance)
        output.in_cell = True
        for group in groups:
            grid.start_group()
            for row in group:
                if not self._must_stop():
                    yield from self._row(row, grid)
        output.in_cell = False
        self._write_grid(grid, headed=tables.is_header(groups[0][0]))
        for fenced in self._listings:
            output.listing(fenced)
        self._listings = []

    def _write_grid(self, grid: Grid, *, headed: bool) -> None:
        output = self._output
        lines, rest = grid.laid_out(headed=headed)
        if lines:
            # The rule under the header is a line too.
            anchors = [(name, line + bool(line)) for line, (_, names) in enumerate(lines) for name in names]
            output.block(output.writer.table([texts for texts, _ in lines]), anchors, "table")
        if rest:
            output.omit(
                "A table's spans are too large to lay out, so its later rows are lines of cells, "
                "without their columns."
            )
        for row in rest:
            text = output.writer.paragraph(" / ".join(filter(None, row.texts)))
            output.block(text, [(name, 0) for name in row.names], "p")

    def _plain_text(self, cell: Element) -> str | None:
        """Most cells hold only text, which needs none of the walk."""
        if (
            len(cell) != 1
            or type(text := cell[0]) is not Text
            or cell.attr("id")
            or not self._output.is_unmarked
        ):
            return None
        return self._output.plain(text.data).replace("|", "\\|")

    def _row(self, row: Element, grid: Grid) -> Visit:
        output, cells = self._output, []
        names = [name] if (name := row.attr("id")) else []
        for cell in tables.cells_of(row):
            if (plain := self._plain_text(cell)) is not None:
                cells.append((cell, plain))
                continue
            output.open()
            yield cell
            inner = output.close()
            if self._stopped:
                return  # Half a row would pass for one with empty cells.
            names += [name for name, _ in inner.anchors]
            lines = (line.strip() for line in inner.text.replace("|", "\\|").split("\n"))
            cells.append((cell, "<br>".join(filter(None, lines))))
        grid.add_row(cells, names)
