"""The worker's side: converts one download after another until its channel closes."""

import gc
import resource
import select
import signal
import sys
import traceback
from contextlib import suppress
from typing import Any

from webporter.contract.errors import WebporterError
from webporter.convert.dispatch import convert
from webporter.runtime.deadline import Deadline
from webporter.runtime.workers.frames import frame, read_frame
from webporter.values.document import Document, Refresh, View
from webporter.values.download import Download, Provenance

MEMORY_BYTES = 1 << 30
SECONDS_TO_BE_KILLED = 3
WARM_UP = Download("", {"content-type": "text/html"}, b"<h1>Ready</h1><p>The converter is loaded.</p>")


def main() -> None:
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Building a tree sets the collector off again and again, so it runs between pages instead.
    gc.disable()
    jobs, results = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    if not select.select([jobs], [], [], 0)[0]:
        convert(WARM_UP, ["main"], Deadline.after(5))  # Imports while the first page is still on its way.
    modules = 0
    with suppress(EOFError, ConnectionError):
        while True:
            gc.collect(0)  # Only what is new since the last page.
            if len(sys.modules) > modules:
                modules = len(sys.modules)
                gc.freeze()  # What an import made is never garbage, and scanning it takes milliseconds.
            results.writelines(frame(*_timed_outcome(*read_frame(jobs.read))))
            results.flush()


def _timed_outcome(job: dict[str, Any], body: bytes) -> tuple[dict[str, Any], bytes]:
    """A parent that was itself killed cannot end a C call that never returns, but an unhandled alarm can."""
    signal.setitimer(signal.ITIMER_REAL, Deadline(job["deadline"]).remaining + SECONDS_TO_BE_KILLED)
    try:
        return _outcome(job, body)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _outcome(job: dict[str, Any], body: bytes) -> tuple[dict[str, Any], bytes]:
    try:
        provenance = Provenance(rendered=job["rendered"])
        download = Download(job["url"], job["headers"], body, job["max_bytes"], provenance)
        made = convert(download, job["views"], Deadline(job["deadline"]))
        return ({"refresh": made.location}, b"") if isinstance(made, Refresh) else _packed(made)
    except WebporterError as error:
        return {"error": [error.code, error.message]}, b""
    except MemoryError:
        return {"error": ["too_large", "The page needs more memory than a conversion may use."]}, b""
    except Exception as error:  # Where, but not the message, which may quote the page.
        last = traceback.extract_tb(error.__traceback__)[-1]
        return {"fault": f"{type(error).__name__} in {last.name}, line {last.lineno}"}, b""


def _packed(documents: dict[View, Document]) -> tuple[dict[str, Any], bytes]:
    """Views that are one and the same Document cross over once."""
    described, texts = [], []
    for document in {id(each): each for each in documents.values()}.values():
        fields = document.as_json()
        texts.append(fields.pop("text").encode(errors="replace"))
        views = [view for view, each in documents.items() if each is document]
        described.append((views, len(texts[-1]), fields))
    return {"documents": described}, b"".join(texts)
