"""An LSP client that drives the server over real pipes.

with Client() as client:
    document = client.open(text)
    hover = document.request("textDocument/hover", position=document.position_of("%sum"))
"""

import json
import os
import re
import select
import subprocess
import time

from .program import PATIENCE, PROGRAM

LINE_END = re.compile(r"\r\n|\r|\n")
NO_VALIDATOR = {"validator": {"enable": False}}
CONTENT_MODIFIED, INVALID_PARAMS = -32801, -32602


class RpcError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]
        self.message = error["message"]


def frame(body):
    """A message as it goes on the wire. `body` is bytes, or a message without its "jsonrpc"."""
    if not isinstance(body, bytes):
        body = json.dumps({"jsonrpc": "2.0", **body}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Client:
    """Starts and initializes a server. Leaving a `with` block checks that it exits cleanly."""

    def __init__(self, capabilities=None, settings=None, *, initialize=True, command=None, **popen):
        self.process = subprocess.Popen(
            command or [PROGRAM], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **popen
        )
        self.inbox = []  # what the server sent and nobody has taken yet
        self.configuration = None  # the answer to workspace/configuration
        self.encoding = "utf-16"
        self.header_time = None  # when the last message began to arrive
        self._input = bytearray()
        self._last_id = 0
        self._opened = 0
        if initialize:
            self.initialize(capabilities, settings)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            if not failure and self.process.poll() is None:
                self.request("shutdown")
                self.notify("exit")
                status = self.process.wait(PATIENCE)
                assert status == 0, f"the server exited with {status}"
        finally:
            self.process.kill()
            self.process.wait()
            self.process.stdout.close()
            self.process.stdin.raw.close()

    def initialize(self, capabilities=None, settings=None, **more):
        params = {"capabilities": capabilities or {}, "initializationOptions": settings, **more}
        self.initialized = self.request("initialize", params)
        self.capabilities = self.initialized["capabilities"]
        self.encoding = self.capabilities.get("positionEncoding", "utf-16")
        self.notify("initialized", {})

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def _fill(self):
        output = self.process.stdout.fileno()
        assert select.select([output], [], [], PATIENCE)[0], "the server is silent"
        data = os.read(output, 1 << 18)
        assert data, f"the server ended with {self.process.wait(PATIENCE)}"
        self._input += data

    def read_body(self):
        while (end := self._input.find(b"\r\n\r\n")) < 0:
            self._fill()
        self.header_time = time.perf_counter()
        start = end + 4
        stop = start + int(re.search(rb"Content-Length: (\d+)", self._input[:end])[1])
        while len(self._input) < stop:
            self._fill()
        body = self._input[start:stop]
        del self._input[:stop]
        return body

    def receive(self):
        """The next message. A request of the server's is answered too."""
        message = json.loads(self.read_body().decode())
        if "method" in message and "id" in message:
            asks = message["method"] == "workspace/configuration"
            self.write(
                frame({"id": message["id"], "result": [self.configuration] if asks else None})
            )
        return message

    def take(self, matches):
        """The first message, already here or still to come, that `matches` accepts."""
        for index, message in enumerate(self.inbox):
            if matches(message):
                return self.inbox.pop(index)
        while not matches(message := self.receive()):
            self.inbox.append(message)
        return message

    def expect(self, method):
        """The parameters of the server's next notification or request of this method."""
        return self.take(lambda message: message.get("method") == method).get("params")

    def notify(self, method, params=None):
        self.write(frame({"method": method, "params": params}))

    def new_request(self, method, params=None):
        self._last_id += 1
        return {"id": self._last_id, "method": method, "params": params}

    def result(self, identifier):
        reply = self.take(lambda message: "method" not in message and message["id"] == identifier)
        if "error" in reply:
            raise RpcError(reply["error"])
        return reply["result"]

    def request(self, method, params=None):
        """The result. An error reply raises RpcError."""
        message = self.new_request(method, params)
        self.write(frame(message))
        return self.result(message["id"])

    def open(self, text, uri=None, language="spvasm"):
        self._opened += 1
        document = Document(self, uri or f"file:///module{self._opened}.spvasm", text)
        item = {"uri": document.uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return document


class Document:
    """The editor's side of an open buffer. Offsets index `text`."""

    def __init__(self, client, uri, text):
        self.client = client
        self.uri = uri
        self.text = text
        self.version = 1

    def _codec(self):
        return ("utf-8", 1) if self.client.encoding == "utf-8" else ("utf-16-le", 2)

    def position(self, offset):
        lines = LINE_END.split(self.text[:offset])
        codec, unit = self._codec()
        units = len(lines[-1].encode(codec, "surrogatepass")) // unit
        return {"line": len(lines) - 1, "character": units}

    def offset(self, position):
        starts = [0, *(end.end() for end in LINE_END.finditer(self.text))]
        if position["line"] >= len(starts):
            return len(self.text)
        start = starts[position["line"]]
        codec, unit = self._codec()
        line = LINE_END.split(self.text[start:], 1)[0].encode(codec, "surrogatepass")
        return start + len(line[: position["character"] * unit].decode(codec, "surrogatepass"))

    def range(self, start=0, end=None):
        """By default, of the whole text."""
        end = len(self.text) if end is None else end
        return {"start": self.position(start), "end": self.position(end)}

    def position_of(self, needle, shift=0):
        return self.position(self.text.index(needle) + shift)

    def range_of(self, needle):
        start = self.text.index(needle)
        return self.range(start, start + len(needle))

    def text_at(self, span):
        return self.text[self.offset(span["start"]) : self.offset(span["end"])]

    def request(self, method, **params):
        return self.client.request(method, {"textDocument": {"uri": self.uri}, **params})

    def change(self, *changes):
        """Sends content changes as they are, without applying them to `text`."""
        self.version += 1
        identifier = {"uri": self.uri, "version": self.version}
        params = {"textDocument": identifier, "contentChanges": changes}
        self.client.notify("textDocument/didChange", params)

    def edit(self, start, end, text):
        self.change({"range": self.range(start, end), "text": text})
        self.text = self.text[:start] + text + self.text[end:]

    def replace(self, old, new):
        """Edits the first occurrence."""
        start = self.text.index(old)
        self.edit(start, start + len(old), new)

    def edited(self, edits):
        """The text after a list of TextEdits or a WorkspaceEdit. Changes nothing."""
        if isinstance(edits, dict):
            changes = edits.get("documentChanges")
            edits = changes[0]["edits"] if changes else edits["changes"][self.uri]
        pieces, done = [], 0
        for edit in sorted(edits, key=lambda edit: self.offset(edit["range"]["start"])):
            start = self.offset(edit["range"]["start"])
            assert start >= done, "the edits overlap"
            pieces += [self.text[done:start], edit["newText"]]
            done = self.offset(edit["range"]["end"])
        return "".join(pieces) + self.text[done:]

    def diagnostics(self, until=lambda diagnostics: True):
        """The next list published for the current version that `until` accepts."""

        def matches(message):
            if message.get("method") != "textDocument/publishDiagnostics":
                return False
            params = message["params"]
            current = (params["uri"], params.get("version")) == (self.uri, self.version)
            return current and until(params["diagnostics"])

        return self.client.take(matches)["params"]["diagnostics"]

    def close(self):
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.uri}})


def label_of(hint):
    """The text of an inlay hint, be its label one string or parts."""
    label = hint["label"]
    return label if isinstance(label, str) else "".join(part["value"] for part in label)
