"""Opening, typing and asking, in the middle of a file."""

import itertools
import json
import re
import time

from .timing import Samples, Session, sample

VIEW_LINES = 60
REST_SECONDS = 0.1


def place(line, character=0):
    return {"line": line, "character": character}


def span(line, start, end):
    return {"start": place(line, start), "end": place(line, end)}


def after_rests(edits):
    """The same edits, each after the time that a person takes between two keys."""
    for edit in edits:
        time.sleep(REST_SECONDS)
        yield edit


def toggle(line, start, old, new):
    """An edit and its undoing, without end."""
    there = {"range": span(line, start, start + len(old)), "text": new}
    end = place(line + 1) if new.endswith("\n") else place(line, start + len(new))
    return itertools.cycle(
        [there, {"range": {"start": place(line, start), "end": end}, "text": old}]
    )


class File:
    """A module, and the places in it that are edited and asked about."""

    def __init__(self, path):
        self.path = path
        self.text = path.read_text()
        self.lines = self.text.split("\n")
        self.whole = {"start": place(0), "end": place(len(self.lines))}
        # An addition of constants in disguise, so that a change to it shows in the hints.
        middle = len(self.lines) // 2
        load = (
            self.find(r"OpLoad %int %k\w*$", middle)[0] if "OpLoad %int %k" in self.text else middle
        )
        self.line, self.operand = self.find(r"OpIAdd %u?int %\w+ (%u?int_\d+)$", load)
        self.zero = self.operand[1].split("_")[0] + "_0"
        self.cursor = place(self.line, self.operand.start(1) + 1)
        self.view = {
            "start": place(self.line - VIEW_LINES // 2),
            "end": place(self.line + VIEW_LINES // 2),
        }

    def find(self, pattern, start=0):
        for line in itertools.chain(range(start, len(self.lines)), range(start)):
            if found := re.search(pattern, self.lines[line]):
                return line, found
        raise LookupError(f"{self.path} has no {pattern}; try another seed")

    def swap(self, pattern, start, new):
        line, found = self.find(pattern, start)
        return toggle(line, found.start(1), found[1], new(found[1]))

    def keystrokes(self):
        return toggle(self.line, self.operand.start(1), self.operand[1], self.zero)

    def slips(self):
        return toggle(self.line, self.operand.start(1), self.operand[1], "%undefined")

    def harder_edits(self):
        near = self.line - VIEW_LINES // 2
        return {
            "a global constant": self.swap(rf"{self.operand[1]} = .* (\d+)$", 0, lambda n: n + "0"),
            "a label": self.swap(r"(%\w+) = OpLabel", near, lambda name: name + "x"),
            "a branch": self.swap(
                r"OpBranchConditional %\w+ (%\w+ %\w+)", near, lambda s: " ".join(s.split()[::-1])
            ),
            "a line added at the top": toggle(
                self.find("OpCapability")[0], 0, "", "OpCapability Int64\n"
            ),
            "an opening quote": toggle(self.line, self.operand.start(1), "", '"'),
        }

    def requests(self):
        """(name, method, parameters)"""
        cursor = {"position": self.cursor}
        line, call = self.find(r"(%\w+) = OpFunction ", self.line)
        on_type = {"position": place(self.line, self.operand.start() + len("OpIAdd %i"))}
        uses = {"context": {"includeDeclaration": True}}
        typed = {"context": {"triggerKind": 2, "triggerCharacter": "%"}}
        layout = {"options": {"tabSize": 4, "insertSpaces": True}}
        here = {"range": span(self.line, 0, 20), "context": {"diagnostics": []}}
        rows = [
            ("hover", "", {"position": place(self.line, self.lines[self.line].index("%") + 1)}),
            ("definition", "", cursor),
            ("typeDefinition", "", cursor),
            ("references", " (a constant)", {**cursor, **uses}),
            ("references", " (`%int`)", {**on_type, **uses}),
            ("documentHighlight", "", cursor),
            ("completion", "", {**cursor, **typed}),
            ("signatureHelp", "", cursor),
            ("prepareRename", "", cursor),
            ("rename", "", {**cursor, "newName": "%renamed"}),
            ("codeAction", "", here),
            ("selectionRange", "", {"positions": [self.cursor]}),
            ("prepareCallHierarchy", "", {"position": place(line, call.start(1) + 1)}),
            ("inlayHint", " (view)", {"range": self.view}),
            ("inlayHint", " (file)", {"range": self.whole}),
            ("codeLens", "", {}),
            ("semanticTokens/range", "", {"range": self.view}),
            ("semanticTokens/full", "", {}),
            ("documentSymbol", "", {}),
            ("foldingRange", "", {}),
            ("rangeFormatting", "", {"range": self.view, **layout}),
            ("formatting", "", layout),
        ]
        return [(name + note, f"textDocument/{name}", params) for name, note, params in rows] + [
            ("workspace/symbol", "workspace/symbol", {"query": "work1"}),
            ("spirv/graph", "spirv/graph", {**cursor, "kind": "cfg"}),
            ("spirv/target", "spirv/target", {}),
            ("spirv/facts", "spirv/facts", {}),
        ]


class Ours(Session):
    """Each measure ends with the hints of the view."""

    def __init__(self, file):
        super().__init__()
        self.file = file
        self.open_time = self.time(self.opening(file.text) + self.hints())
        self.settle()

    def hints(self):
        return self.asking("textDocument/inlayHint", range=self.file.view)

    def edit_time(self, change):
        elapsed = self.time(self.changing(change) + self.hints())
        self.settle()
        return elapsed

    def edit_times(self, edits, most=100, seconds=5):
        samples = sample(lambda: self.edit_time(next(edits)), most, seconds)
        if len(samples) % 2:
            self.edit_time(next(edits))
        return samples

    def keystroke_times(self):
        edits, shown = self.file.keystrokes(), []
        for _ in range(2):
            self.edit_time(next(edits))
            shown.append([hint["label"] for hint in json.loads(self.answers[0])["result"]])
        assert shown[0] != shown[1], "the hints did not follow the edit"
        return self.edit_times(edits)

    def diagnostics_after_keystrokes(self):
        """The times to the errors as a slip is made and mended, and to all the diagnostics as a
        value changes."""

        def times(edits, stage):
            return Samples(
                self.diagnostics_times(self.changing(next(edits)))[stage] for _ in range(10)
            )

        return times(self.file.slips(), 0), times(self.file.keystrokes(), 1)

    def waits_behind_checks(self):
        """Times a definition every millisecond, from a global edit until its diagnostics."""
        edits, samples = self.file.harder_edits()["a global constant"], Samples()
        for _ in range(4):
            self.time(self.changing(next(edits)) + self.hints())
            while self.published != self.version:
                time.sleep(0.001)
                samples.append(
                    self.time(self.asking("textDocument/definition", position=self.file.cursor))
                )
        return samples


class Peer(Session):
    """Each measure ends with a hover. It takes only whole texts."""

    def __init__(self, file, path):
        super().__init__([path])
        self.file = file
        self.open_time = self.time(self.opening(file.text) + self.hover())

    def hover(self):
        return self.asking("textDocument/hover", position=self.file.cursor)

    def keystroke_times(self):
        lines = list(self.file.lines)
        lines[self.file.line] = (
            self.file.operand.string[: self.file.operand.start(1)] + self.file.zero
        )
        texts = itertools.cycle(["\n".join(lines), self.file.text])
        return sample(lambda: self.time(self.changing({"text": next(texts)}) + self.hover()), 20, 5)
