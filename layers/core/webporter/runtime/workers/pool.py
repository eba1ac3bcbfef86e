"""The function's side: starts workers when they are needed, and kills one that overruns or breaks."""

import mmap
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from webporter.runtime.deadline import Deadline, timed_out
from webporter.runtime.sockets import DeadlineSocket
from webporter.runtime.workers.frames import frame, read_frame

# How many bodies of at least each size are converted at once. Large ones leave room, and memory, for small.
PLACES = ((2 << 20, 2), (256 << 10, 6), (0, 8))
MOST_IDLE = 4
MOST_IDLE_BYTES = 160 << 20  # Python seldom gives memory back, so a worker that has grown is replaced.
# Once every core has a worker, a page waits this long for one: most take less time than starting another.
CORES, QUEUE_SECONDS = os.cpu_count() or 1, 0.4
# Or glibc gives a page's memory back, and the next page waits for the system to hand it over again.
MALLOC_SETTINGS = f"glibc.malloc.mmap_threshold={16 << 20}:glibc.malloc.trim_threshold={32 << 20}"
BOOT = "import sys; sys.path[:] = sys.argv[1:]; from webporter.convert.worker import main; main()"


class Worker:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        # No credential goes along. Lambda's Python needs this one variable to find its own library.
        environment = {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"}
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-W", "ignore", "-c", BOOT, *filter(None, sys.path)],
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                env={**environment, "GLIBC_TUNABLES": MALLOC_SETTINGS},
                process_group=0,  # Ctrl-C is for the parent, and the worker ends when its channel does.
            )
        self._channel = DeadlineSocket(fileno=ours.detach())
        self._largest_body = 0
        self._results = self._channel.makefile("rb")

    def run(self, job: dict[str, Any], body: bytes, deadline: Deadline) -> tuple[dict[str, Any], bytes]:
        self._channel.deadline = deadline
        self._largest_body = max(self._largest_body, len(body))
        for part in frame(job, body):
            self._channel.sendall(part)
        return read_frame(self._results.read)

    @property
    def resident_bytes(self) -> int:
        try:
            return int(Path(f"/proc/{self.process.pid}/statm").read_bytes().split()[1]) * mmap.PAGESIZE
        except OSError:  # macOS has no /proc. A conversion takes about this much.
            return self._largest_body * 50

    def kill(self) -> None:
        self.process.kill()
        self._results.close()
        self._channel.close()
        self.process.wait()


class Workers:
    """One worker for each conversion under way."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._busy = self._expected = 0
        self._lock = threading.Condition()
        self._places = [(least_bytes, threading.Semaphore(count)) for least_bytes, count in PLACES]

    def warm(self) -> None:
        """Starts a worker for each job that is expected, up to one a core, so that it loads meanwhile."""
        with self._lock:
            if len(self._idle) + self._busy < min(max(1, self._expected), CORES, MOST_IDLE):
                self._idle.insert(0, Worker())

    @contextmanager
    def expecting(self) -> Iterator[None]:
        with self._lock:
            self._expected += 1
        try:
            self.warm()
            yield
        finally:
            with self._lock:
                self._expected -= 1

    def run(self, job: dict[str, Any], body: bytes, deadline: Deadline) -> tuple[dict[str, Any], bytes]:
        with ExitStack() as held:
            for least_bytes, places in self._places:
                if len(body) >= least_bytes:
                    if not places.acquire(timeout=deadline.remaining):
                        raise timed_out("waiting for a converter")
                    held.callback(places.release)
            return self._run(job, body, deadline)

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().kill()

    def _run(self, job: dict[str, Any], body: bytes, deadline: Deadline) -> tuple[dict[str, Any], bytes]:
        """Twice at most: a worker can die of something other than this page, or before it."""
        for first in (True, False):
            deadline.check("converting the page")
            worker = self._take(deadline, reuse=first)
            outcome = None
            try:
                outcome = worker.run(job, body, deadline)
                return outcome
            except OSError, EOFError, ValueError:
                continue
            finally:
                self._give_back(
                    worker, reusable=outcome is not None and worker.resident_bytes < MOST_IDLE_BYTES
                )
        deadline.check("converting the page")
        return {"fault": f"the worker ended with status {worker.process.returncode}"}, b""

    def _take(self, deadline: Deadline, *, reuse: bool) -> Worker:
        with self._lock:
            patience = min(QUEUE_SECONDS, deadline.remaining / 4)
            self._lock.wait_for(lambda: self._idle or self._busy < CORES, patience)
            worker = self._idle.pop() if reuse and self._idle else Worker()
            self._busy += 1
            return worker

    def _give_back(self, worker: Worker, *, reusable: bool) -> None:
        with self._lock:
            self._busy -= 1
            self._lock.notify()
            if reusable and len(self._idle) < MOST_IDLE:
                self._idle.append(worker)
                return
        worker.kill()
