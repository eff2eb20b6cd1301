"""A server that gets its messages in bursts answers as one that gets them one at a time."""

import random
import time
import unittest
from dataclasses import dataclass

from bench import inputs
from support import corpus, program
from support.lsp import CONTENT_MODIFIED, NO_VALIDATOR, Client, frame, label_of

CANCELLED = -32800
TOKENS, DELTA = "textDocument/semanticTokens/full", "textDocument/semanticTokens/full/delta"
RETRIED = [TOKENS, DELTA, "textDocument/inlayHint", "textDocument/codeAction", "spirv/facts"]
AT_POSITION = [
    *(f"textDocument/{name}" for name in ("hover", "hover", "completion", "signatureHelp")),
    *(f"textDocument/{name}" for name in ("definition", "typeDefinition", "references")),
    *(f"textDocument/{name}" for name in ("documentHighlight", "prepareCallHierarchy")),
    *(f"textDocument/{name}" for name in ("prepareRename", "rename", "selectionRange")),
    "spirv/graph",
]
IN_RANGE = [
    *(f"textDocument/{name}" for name in ("inlayHint", "codeAction") * 3),
    *(f"textDocument/{name}" for name in ("semanticTokens/range", "rangeFormatting")),
]
OF_DOCUMENT = [
    *(f"textDocument/{name}" for name in ("documentSymbol", "foldingRange", "codeLens")),
    *("textDocument/formatting", "spirv/facts", "spirv/target", "workspace/symbol"),
    *(TOKENS, DELTA, DELTA, DELTA),
]
FOLLOW_UPS = {
    "textDocument/codeAction": "codeAction/resolve",
    "textDocument/codeLens": "codeLens/resolve",
    "textDocument/prepareCallHierarchy": "callHierarchy/incomingCalls",
}
CAPABILITIES = {
    "general": {"staleRequestSupport": {"retryOnContentModified": RETRIED}},
    "textDocument": {
        "publishDiagnostics": {"tagSupport": {"valueSet": [1]}},
        "codeAction": {
            "codeActionLiteralSupport": {},
            "dataSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
    },
}


@dataclass
class Step:
    method: str
    uri: str
    params: dict
    is_request: bool = True
    is_cancelled: bool = False
    item: tuple = None  # the earlier step, and the index in its answer, that this one is about


def lines_from(first, last):
    return {"start": {"line": first, "character": 0}, "end": {"line": last, "character": 0}}


class Author:
    """Makes up what an editor might send. `texts` has the lines of the open documents."""

    def __init__(self, seed, originals):
        self.dice = random.Random(seed)
        self.originals = originals
        self.texts, self.versions, self.undo = {}, {}, {}
        self.last_version = 0

    def notification(self, name, uri, item=(), **params):
        self.last_version = self.versions[uri] = self.last_version + 1
        params["textDocument"] = {"uri": uri, "version": self.last_version, **dict(item)}
        return Step(f"textDocument/{name}", uri, params, is_request=False)

    def open(self, uri):
        self.texts[uri], self.undo[uri] = self.originals[uri].splitlines(keepends=True), []
        return self.notification("didOpen", uri, {"text": self.originals[uri]})

    def close(self, uri):
        del self.texts[uri]
        return self.notification("didClose", uri)

    def edit(self, uri):
        """Most edits are undone soon, so that the text keeps meaning something."""
        dice, lines, undo = self.dice, self.texts[uri], self.undo[uri]
        if dice.randrange(len(undo) + 1):
            first, count, new = undo.pop()
        else:
            first, other = dice.randrange(len(lines)), dice.randrange(len(lines))
            count = min(dice.choice([0, 1, 1, 1, 2, 3000]), len(lines) - first - 1)
            new = dice.choice([[], lines[other : other + 1], ["OpCapability Int64\n"]])
            undo.append((first, len(new), lines[first : first + count]))
        lines[first : first + count] = new
        change = {"range": lines_from(first, first + count), "text": "".join(new)}
        change = change if dice.randrange(10) else {"text": "".join(lines)}
        return self.notification("didChange", uri, contentChanges=[change])

    def question(self, uri):
        dice, lines = self.dice, self.texts[uri]
        line = dice.randrange(len(lines))
        if not dice.randrange(3):
            line = next((n for n in range(line, len(lines)) if "OpLoopMerge" in lines[n]), line)
        position = {"line": line, "character": dice.randrange(len(lines[line]))}
        params = {
            "textDocument": {"uri": uri},
            "position": position,
            "positions": [position],
            "range": lines_from(line, line + dice.choice([0, 0, 60, 60, 900, 5000])),
            "kind": dice.choice(["cfg", "dom", "postdom", "calls"]),
            "newName": "%renamed",
            "query": dice.choice(["main", "int"]),
        }
        method = dice.choice(dice.choice([AT_POSITION, IN_RANGE, OF_DOCUMENT]))
        return Step(method, uri, params, is_cancelled=not dice.randrange(5))

    def step(self, answered):
        """`answered` has earlier steps, each with the number of items that it gave."""
        dice = self.dice
        uri, roll = dice.choice(list(self.originals)), dice.randrange(100)
        if uri not in self.texts or roll < 2:
            return self.open(uri)
        if roll < 4:
            return self.close(uri)
        if roll < 20:
            return self.edit(uri)
        if roll < 30 and answered:
            earlier, count = dice.choice(answered)
            item = (earlier, dice.randrange(count))
            return Step(FOLLOW_UPS[earlier.method], earlier.uri, {}, True, roll < 22, item)
        return self.question(uri)


def without_handles(value):
    """What a server puts in an item to know it again is its own affair."""
    if isinstance(value, list):
        return [without_handles(item) for item in value]
    return {**value, "data": None} if isinstance(value, dict) else value


class Session:
    """One server, and what it has answered."""

    def __init__(self, client):
        self.client = client
        self.results = {}  # by the id() of a step
        self.tokens, self.last_tokens = {}, {}  # by result id; and the last of those by URI

    def send(self, step):
        params = step.params
        if step.item:
            item = self.results[id(step.item[0])][step.item[1]]
            params = {"item": item} if step.method.startswith("callHierarchy") else item
        elif step.method == DELTA:
            params = {**params, "previousResultId": self.last_tokens.get(step.uri, "")}
        message = {"method": step.method, "params": params}
        message = self.client.new_request(**message) if step.is_request else message
        self.client.write(frame(message))
        return message

    def outcome(self, step, message):
        """An error code, or the result in a form that is the same for every server."""
        reply = self.client.take(lambda got: "method" not in got and got["id"] == message["id"])
        if "error" in reply:
            return reply["error"]["code"]
        result = self.results[id(step)] = reply["result"]
        if step.method == "textDocument/inlayHint":  # these wait for the idle checks
            result = [hint for hint in result if not label_of(hint).startswith("diverges")]
        if step.method not in (TOKENS, DELTA):
            return without_handles(result) if FOLLOW_UPS.get(step.method) or step.item else result
        data = result.get("data")
        if data is None:
            data = list(self.tokens[message["params"]["previousResultId"]])
            for edit in result["edits"]:
                data[edit["start"] : edit["start"] + edit["deleteCount"]] = edit["data"]
        self.tokens[result["resultId"]], self.last_tokens[step.uri] = data, result["resultId"]
        return data

    def diagnostics(self, uri, version):
        def matches(message):
            params = message.get("params", {})
            return (params.get("uri"), params.get("version")) == (uri, version)

        return self.client.take(matches)["params"]["diagnostics"]

    def one_at_a_time(self, steps):
        self.last_tokens.clear()
        for step in steps:
            message = self.send(step)
            yield self.outcome(step, message) if step.is_request else None

    def in_a_burst(self, steps, dice):
        """The short naps only vary where in the server's work a message arrives."""
        sent, cancels = [], []
        for step in steps:
            sent.append(self.send(step))
            cancels += [sent[-1]["id"]] if step.is_cancelled else []
            time.sleep(dice.choice([0, 0, 0.0005, 0.002, 0.006]))
            if cancels and dice.randrange(2):
                self.client.notify("$/cancelRequest", {"id": cancels.pop()})
        for step, message in zip(steps, sent, strict=True):
            yield self.outcome(step, message) if step.is_request else None


def may_be_ended(step, later, code):
    changes = any(s.method == "textDocument/didChange" and s.uri == step.uri for s in later)
    return (code == CANCELLED and step.is_cancelled) or (
        code == CONTENT_MODIFIED and changes and step.method in RETRIED
    )


class Order(unittest.TestCase):
    def check_bursts(self, seed, originals, bursts, capabilities=CAPABILITIES):
        author = Author(seed, originals)
        with (
            Client(capabilities, NO_VALIDATOR) as first,
            Client(capabilities, NO_VALIDATOR) as second,
        ):
            calm, busy = Session(first), Session(second)
            answered, checked, history = [], set(), []
            for burst in range(bursts):
                steps = [author.step(answered[-4:]) for _ in range(author.dice.randrange(4, 40))]
                history += steps  # keeps their id()s apart
                expected = list(calm.one_at_a_time(steps))
                for index, got in enumerate(busy.in_a_burst(steps, author.dice)):
                    step = steps[index]
                    if may_be_ended(step, steps[index:], got):
                        continue
                    where = f"seed {seed}, burst {burst}, step {index}: {step.method}"
                    self.assertTrue(got == expected[index], f"{where}\n{str(got)[:300]}")
                    if step.method in FOLLOW_UPS and isinstance(got, list) and got:
                        answered.append((step, len(got)))
                for state in {(uri, author.versions[uri]) for uri in author.texts} - checked:
                    checked.add(state)
                    self.assertEqual(busy.diagnostics(*state), calm.diagnostics(*state))

    def test_answers_and_diagnostics_do_not_depend_on_timing(self):
        for seed in range(2 * program.SCALE):
            shape = list(inputs.SHAPES)[(seed + 1) % len(inputs.SHAPES)]
            originals = {
                "file:///big": inputs.module(shape, 20_000, 1).read_text(),
                "file:///middling": inputs.module("many", 2_000, 1).read_text(),
                "file:///small": corpus.tour(),
            }
            self.check_bursts(seed, originals, 12)
