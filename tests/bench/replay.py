"""Types a line, with the requests that a real editor was recorded to make after each character."""

import json
import re
from pathlib import Path

from support.lsp import frame

from .editing import place, span
from .timing import Samples

EDITORS = {"Neovim": "neovim.txt", "VS Code": "vscode.txt"}
# The request whose answer holds the item to resolve.
RESOLVES = {"codeLens/resolve": "spirv/codeLensRange", "completionItem/resolve": "completion"}


def recording(editor):
    """(character, requests). A request for a range has its number of lines in brackets."""
    lines = (Path(__file__).parent / "recordings" / EDITORS[editor]).read_text().splitlines()
    return [(line[0], line[2:].split()) for line in lines[1:]]


class Typist:
    def __init__(self, session):
        self.session = session
        self.line = session.file.line + 1
        self.known = {name: (method, params) for name, method, params in session.file.requests()}
        self.results = {}

    def message(self, name, column):
        if name in RESOLVES:
            result = self.results[RESOLVES[name]]
            items = result["items"] if isinstance(result, dict) else result
            return frame(self.session.new_request(name, items[0])) if items else b""
        if ranged := re.fullmatch(r"(.*)\[(\d+)\]", name):
            method = ranged[1] if name.startswith("spirv/") else f"textDocument/{ranged[1]}"
            half = int(ranged[2]) // 2
            around = {"start": place(max(0, self.line - half)), "end": place(self.line + half)}
            return self.session.asking(method, range=around)
        method, params = self.known[name]
        moved = {"position": place(self.line, column)} if "position" in params else {}
        return self.session.asking(method, **{**params, **moved})

    def ask(self, names, column, change=b""):
        """Milliseconds until all are answered."""
        asked = [(name, data) for name in names if (data := self.message(name, column))]
        elapsed = self.session.time(change + b"".join(data for _, data in asked), len(asked))
        answers = sorted(map(json.loads, self.session.answers), key=lambda answer: answer["id"])
        for (name, _), answer in zip(asked, answers, strict=True):
            self.results[name.partition("[")[0]] = answer["result"]
        return elapsed


def replay(session, editor):
    """The time from each character to the last answer about it."""
    typist, samples = Typist(session), Samples()
    line = typist.line
    session.edit_time({"range": span(line, 0, 0), "text": "\n"})
    for column, (character, names) in enumerate(recording(editor)):
        change = session.changing({"range": span(line, column, column), "text": character})
        first = typist.ask([name for name in names if name not in RESOLVES], column + 1, change)
        then = typist.ask([name for name in names if name in RESOLVES], column + 1)
        if names:
            samples.append(first + then)
    session.edit_time({"range": {"start": place(line), "end": place(line + 1)}, "text": ""})
    return samples
