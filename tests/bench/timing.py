"""Clocks and tables."""

import statistics
import subprocess
import time

from support import processes
from support.lsp import Client, frame

# What both editors support, as far as it changes the size of an answer.
CAPABILITIES = {
    "experimental": {"symbolLimit": 5000},  # only VS Code asks for the outline by itself
    "workspace": {"workspaceEdit": {"documentChanges": True}},
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "inlayHint": {"resolveSupport": {"properties": ["tooltip", "textEdits"]}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "completion": {"completionItem": {"snippetSupport": True}},
        "codeAction": {
            "dataSupport": True,
            "resolveSupport": {"properties": ["edit"]},
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}},
        },
        "publishDiagnostics": {"relatedInformation": True, "tagSupport": {"valueSet": [1]}},
    },
}
MS = "ms, median / 99th percentile"
URI = "file:///bench.spvasm"


class Session(Client):
    """A client that makes its messages before the clock starts, and parses none until it stops."""

    def __init__(self, command=None, settings=None):
        super().__init__(CAPABILITIES, settings, command=command, stderr=subprocess.DEVNULL)
        self.version = 0
        self.errors_published = 0  # the last version that has its errors
        self.published = 0  # and all its diagnostics

    def __exit__(self, *_):
        super().__exit__(failure=True)  # the peer does not exit when told to

    def opening(self, text, uri=URI):
        self.version += 1
        item = {"uri": uri, "languageId": "spvasm", "version": self.version, "text": text}
        return frame({"method": "textDocument/didOpen", "params": {"textDocument": item}})

    def changing(self, change):
        self.version += 1
        params = {"textDocument": {"uri": URI, "version": self.version}, "contentChanges": [change]}
        return frame({"method": "textDocument/didChange", "params": params})

    def asking(self, method, **params):
        return frame(self.new_request(method, {"textDocument": {"uri": URI}, **params}))

    def _next_answer(self):
        """The next message if it is an answer, else None."""
        body = self.read_body()
        if b'"method"' not in body[:40]:
            return body
        if b'"version":%d,' % self.version in body[:200]:
            self.errors_published = self.version
            if b'"isIncomplete"' not in body[:200]:
                self.published = self.version
        return None

    def time(self, data, answers=1):
        """Milliseconds from the first byte sent to the last byte of the answers."""
        self.answers = []
        start = time.perf_counter()
        self.write(data)
        while len(self.answers) < answers:
            if body := self._next_answer():
                self.answers.append(body)
        elapsed = time.perf_counter() - start
        for body in self.answers:
            assert b'"error":{' not in body[:60], body[:300]
        return elapsed * 1000

    def await_diagnostics(self):
        while self.published != self.version:
            self._next_answer()

    def settle(self):
        """Waits for the work that follows a change, as the pause between two keystrokes would."""
        self.await_diagnostics()
        while not processes.is_asleep(self.process.pid):
            pass

    def diagnostics_times(self, data):
        """Milliseconds from the first byte sent to the errors, and to all the diagnostics."""
        start = time.perf_counter()
        self.write(data)
        while self.errors_published != self.version:
            self._next_answer()
        errors = time.perf_counter()
        self.await_diagnostics()
        end = time.perf_counter()
        self.settle()
        return (errors - start) * 1000, (end - start) * 1000

    def peak_megabytes(self):
        return processes.megabytes(self.process.pid, "VmHWM")


class Samples(list):
    @property
    def median(self):
        return statistics.median(self)

    def __str__(self):
        ordered = sorted(self)
        return f"{figure(self.median)} / {figure(ordered[(len(ordered) * 99 - 1) // 100])}"


def sample(measure, most, seconds):
    """Calls `measure` up to `most` times: at least three, and then until `seconds` have passed."""
    samples, deadline = Samples(), time.monotonic() + seconds
    while len(samples) < most and (len(samples) < 3 or time.monotonic() < deadline):
        samples.append(measure())
    return samples


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def ratio(theirs, ours):
    return f"{figure(theirs / ours)}x"


def table(title, header, rows):
    """Prints Markdown, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def table_of_columns(title, columns):
    """Each column maps the names of rows to its cells."""
    names = dict.fromkeys(name for column in columns.values() for name in column)
    rows = [[name, *(column.get(name, "") for column in columns.values())] for name in names]
    table(title, ["", *columns], rows)
