"""The `convert` command: a local file through the converter, with none of the service loaded."""

import os
from contextlib import closing
from typing import IO, TYPE_CHECKING

import click

from webporter.cli.calls import content_option, plain_option
from webporter.cli.terminal import show, spinner, tell
from webporter.contract.errors import WebporterError
from webporter.contract.options import Content
from webporter.contract.replies import NOTICE_MARK

if TYPE_CHECKING:
    from webporter.values.document import Document, View
    from webporter.values.download import Download

SECONDS = 120


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@click.option("--url", metavar="BASE", default="", help="Where the file came from, for its relative links.")
@content_option
@click.option("--explain", is_flag=True, help="List what the main content of a web page leaves out, and why.")
@plain_option
def convert(file: str, url: str, content: Content, explain: bool, plain: bool) -> None:
    """Turn a local web page, PDF or other document into Markdown.

    FILE may be - for standard input. Nothing leaves this machine.
    """
    if explain and content != "main":
        raise click.UsageError(f"--explain describes --content main, not {content}.")
    with click.open_file(file, "rb") as opened:
        source = read_file(opened, file, url)
    with spinner("Converting"):
        document = converted(source, "left_out" if explain else content)
    if explain and document.origin != "html":
        show("Nothing is left out: main content is chosen only in web pages.")
    else:
        show(document.text, markdown=document.is_markdown and not (plain or explain or content == "raw"))
    for notice in filter(None, (*document.omissions, document.unfinished)):
        tell(f"{NOTICE_MARK} {notice}")
    if document.left_out:
        tell(f"{NOTICE_MARK} {document.left_out} To read it all, use --content whole.")


def read_file(file: IO[bytes], name: str, url: str) -> Download:
    from webporter.convert.sniffing import type_of_name
    from webporter.runtime.limits import too_large
    from webporter.runtime.settings import read_settings
    from webporter.urls.targets import typed_target
    from webporter.values.download import Download

    limit = read_settings(os.environ).max_download_bytes
    body = file.read(limit + 1)
    if len(body) > limit:
        raise too_large(limit)
    if not body or body.isspace():
        raise WebporterError("unreadable", f"{'Standard input' if name == '-' else name} is empty.")
    headers = {"content-type": type_of_name(name)}
    return Download(typed_target(url).url if url else "", headers, body, limit)


def converted(file: Download, view: View) -> Document:
    from webporter.convert.converter import Converter
    from webporter.runtime.deadline import Deadline
    from webporter.runtime.trace import Trace
    from webporter.values.document import Refresh

    with closing(Converter()) as converter:
        made = converter.convert(file, [view], Deadline.after(SECONDS), Trace())
    if isinstance(made, Refresh):
        raise WebporterError("redirected", f"The file only leads to {made.location}.", url=made.location)
    return made[view]
