"""How long a short request waits while the server works on a whole file."""

import json
import time

from support.lsp import NO_VALIDATOR, frame

from .editing import place, span
from .timing import Samples, Session

SMALL_URI, SMALL_TEXT = "file:///small.spvasm", "%int = OpTypeInt 32 1\n"
RUNS = 5


class Busy(Session):
    """A server with a small document, in which a person keeps asking for a definition."""

    def __init__(self):
        super().__init__(settings=NO_VALIDATOR)
        self.time(self.opening(SMALL_TEXT, SMALL_URI) + self.definition())

    def definition(self):
        params = {"textDocument": {"uri": SMALL_URI}, "position": place(0, 1)}
        return frame(self.new_request("textDocument/definition", params))

    def longest_wait(self, work):
        """Sends `work`, which ends with a request, and then one definition after another until that
        is answered. A wait ends with the first byte of either answer: the rest is the pipe's."""
        self.write(work)
        longest = 0
        while True:
            question = self.definition()
            start = time.perf_counter()
            self.write(question)
            while not (answer := self._next_answer()):
                pass
            longest = max(longest, self.header_time - start)
            assert b'"error":{' not in answer[:60], answer[:300]
            if SMALL_URI.encode() not in answer[:200]:
                return longest * 1000


def asking(method, params):
    return lambda session: session.asking(method, **params)


def applying(title, at):
    def work(session):
        context = {"diagnostics": [], "triggerKind": 1}
        session.time(session.asking("textDocument/codeAction", range=at, context=context))
        actions = [a for a in json.loads(session.answers[0])["result"] if a["title"] == title]
        return actions and frame(session.new_request("codeAction/resolve", actions[0]))

    return work


def works(file):
    """(name, a function from a session with the file open to the bytes that start the work)"""

    def replacing(session):
        return session.changing({"text": file.text.replace("%", "%x")}) + ending(session)

    def ending(session):
        return session.asking("textDocument/definition", position=file.cursor)

    last, _ = file.find(r"%\w+ = OpLoad", len(file.lines) - 20)
    header = span(file.find("OpLoopMerge")[0], 0, 0)
    numbered = span(file.find(r"%\d+ = OpTypeFunction")[0], 0, 20)
    yield "opening it again", lambda session: session.opening(file.text) + ending(session)
    yield "replacing all its text", replacing
    end = place(last, file.lines[last].index("%") + 1)
    yield "hover at its end", asking("textDocument/hover", {"position": end})
    for name, method, params in file.requests():
        yield name, asking(method, params)
    yield (
        "codeAction (a loop)",
        asking("textDocument/codeAction", {"range": header, "context": {"diagnostics": []}}),
    )
    for title in ["Peel the first iteration", "Peel the last iteration"]:
        yield title, applying(title, header)
    for title in [
        *["Name all numeric ids", "Fold all constants", "Apply all simplifications"],
        *["Reuse all equal values", "Remove all dead instructions"],
    ]:
        yield title, applying(title, numbered)


def longest_waits(file):
    """Each run has a server of its own, which has only just opened the file."""

    def run(work):
        with Busy() as session:
            opened = session.asking("textDocument/definition", position=file.cursor)
            session.time(session.opening(file.text) + opened)
            start = work(session)
            return session.longest_wait(start) if start else None

    for name, work in works(file):
        # An action that would change nothing is not offered.
        if (first := run(work)) is not None:
            yield name, Samples([first, *(run(work) for _ in range(RUNS - 1))])
